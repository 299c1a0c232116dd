//! Makes a divergent program from a seed. Uniform and varying values are both common, since the
//! compiler treats them differently and must not take one for the other.
//!
//! CUDA fixes who is together at an operation without a mask only loosely. So a program either has
//! those, and barriers only where all threads come, or else has threads that wait for each other.

use fastrand::Rng;

use super::tree::*;

const FUNCTIONS: usize = 3;

/// The programs of a seed. Some may deadlock.
pub fn generate(seed: u64) -> impl Iterator<Item = Source> {
    let mut random = Rng::with_seed(seed);
    let is_waiting = !seed.is_multiple_of(3);
    let masks = [Lanes::All, Lanes::All, Lanes::Half, Lanes::EveryOther];
    let lanes = if is_waiting { random.choice(masks).unwrap() } else { Lanes::Present };
    let [meets, sends, locks] = [2, 4, 4].map(|odds| is_waiting && random.u8(..odds) == 0);
    std::iter::repeat_with(move || {
        let mut random = random.fork();
        let operation = (is_waiting && random.bool()).then(|| random.u8(..));
        let mut generator =
            Generator { random, function: 0, labels: 0, lanes, operation, meets, sends, locks };
        let functions = (0..FUNCTIONS).map(|function| generator.function(function)).collect();
        Source { functions, counts: generator.random.bool() }
    })
}

struct Generator {
    random: Rng,
    function: usize,
    labels: usize,
    lanes: Lanes,
    /// Chooses the program's only kind of warp operation, so that lanes meet wherever they are.
    operation: Option<u8>,
    /// Whether barriers may stand anywhere, and whether there are messages and locks.
    meets: bool,
    sends: bool,
    locks: bool,
}

/// What may be written at a place.
#[derive(Clone, Copy, Default)]
struct Place {
    depth: usize,
    loops: usize,
    may_break: bool,
    label: Option<usize>,
    is_outermost: bool,
}

impl Generator {
    fn is_kernel(&self) -> bool {
        self.function + 1 == FUNCTIONS
    }

    fn function(&mut self, function: usize) -> Vec<Stmt> {
        self.function = function;
        let depth = function + 1;
        let place = Place { depth, is_outermost: self.is_kernel(), ..Place::default() };
        let mut body: Vec<Stmt> = (0..2).map(|_| self.statement(place)).collect();
        let mix = |a, b| Expr::Binary("+", Box::new(a), Box::new(b));
        let all = (0..VARIABLES).map(Expr::Variable).reduce(mix).unwrap();
        let last = mix(all, self.expr(1, place));
        body.push(if self.is_kernel() { Stmt::Record(last) } else { Stmt::Return(Some(last)) });
        body
    }

    fn block(&mut self, place: Place) -> Vec<Stmt> {
        let place = Place { depth: place.depth - 1, is_outermost: false, ..place };
        (0..self.random.usize(1..=2)).map(|_| self.statement(place)).collect()
    }

    fn statement(&mut self, place: Place) -> Stmt {
        let variable = self.random.usize(..VARIABLES);
        match self.random.u8(..12) {
            0 => return self.ladder(place),
            1..=3 if self.meets || place.is_outermost => {
                return Stmt::Meet(variable, self.random.usize(1..THREADS));
            }
            4 | 5 if self.sends => {
                return Stmt::Message(variable, self.random.usize(1..BLOCKS * THREADS));
            }
            6 if self.locks => {
                let (lock, way) = (self.random.usize(..LOCKS), self.random.usize(..3));
                return Stmt::Locked { lock, way, value: self.expr(0, place) };
            }
            _ => {}
        }
        match self.random.u8(..if place.depth == 0 { 8 } else { 18 }) {
            0 => Stmt::Record(self.expr(2, place)),
            1 | 2 => Stmt::Assign(variable, self.expr(2, place)),
            3 | 4 => Stmt::Assign(variable, self.collective(1, place)),
            5..=7 => {
                let mut then = vec![self.jump(place)];
                if self.random.bool() {
                    then.insert(0, Stmt::Assign(variable, self.expr(1, place)));
                }
                let rarely = Expr::Binary("<", self.small(4, place).into(), Expr::Number(1).into());
                Stmt::If(rarely, then, Vec::new())
            }
            8 | 9 => Stmt::If(self.small(2, place), self.block(place), Vec::new()),
            10 | 11 => Stmt::If(self.small(2, place), self.block(place), self.block(place)),
            12..=15 => Stmt::Loop {
                form: self
                    .random
                    .choice([LoopForm::For, LoopForm::While, LoopForm::DoWhile])
                    .unwrap(),
                counter: VARIABLES + place.loops,
                limit: self.small(4, place),
                body: self.block(Place { loops: place.loops + 1, may_break: true, ..place }),
            },
            16 => {
                let mut case = || {
                    let mut case = self.block(Place { may_break: true, ..place });
                    case.extend(self.random.bool().then_some(Stmt::Break));
                    case
                };
                let cases = vec![case(), case(), case()];
                Stmt::Switch(self.small(4, place), cases)
            }
            _ => {
                self.labels += 1;
                let label = self.labels;
                Stmt::Labelled(self.block(Place { label: Some(label), ..place }), label)
            }
        }
    }

    /// A loop of shuffles and arithmetic, some of which may be uniform or conditional.
    fn ladder(&mut self, place: Place) -> Stmt {
        let (counter, place) = (VARIABLES + place.loops, Place { loops: place.loops + 1, ..place });
        let rung = |this: &mut Self| {
            let (variable, step) = (this.random.usize(..VARIABLES), Expr::Variable(counter));
            let other = match this.random.u8(..8) {
                0 => step,
                1 => this.expr(1, place),
                _ => {
                    let value = this.expr(0, place);
                    this.together(value, step)
                }
            };
            let op = this.random.choice(["+", "^", "*"]).unwrap();
            let own = Expr::Variable(variable);
            let update = Stmt::Assign(variable, Expr::Binary(op, own.into(), other.into()));
            match this.random.u8(..6) {
                0 => Stmt::If(this.small(2, place), vec![update], Vec::new()),
                _ => update,
            }
        };
        let body = (0..self.random.usize(1..=2)).map(|_| rung(self)).collect();
        Stmt::Ladder { counter, first: 1 << self.random.u32(1..5), body }
    }

    fn together(&mut self, value: Expr, step: Expr) -> Expr {
        let kind = self.operation.unwrap_or(self.random.u8(..)) % 10;
        let binary =
            |op, left: Expr, right| Expr::Binary(op, left.into(), Expr::Number(right).into());
        // A lane may read only from those of its mask.
        let within_mask = |step| match self.lanes {
            Lanes::Present | Lanes::All => binary("&", step, 31),
            Lanes::Half => binary("&", step, 15),
            Lanes::EveryOther => binary("&", step, 30),
        };
        let (operation, value, step) = match kind {
            0 => (Operation::Sum, value, step),
            1 => (Operation::Match, Expr::Remainder(value.into(), 3), step),
            2 | 3 => (Operation::Ballot, Expr::Remainder(value.into(), 3), step),
            4 if self.lanes == Lanes::Present => (Operation::Pass, value, within_mask(step)),
            _ if matches!(self.lanes, Lanes::Half | Lanes::EveryOther) => {
                (Operation::Shuffle("__shfl_xor", 32), value, within_mask(step))
            }
            _ => {
                let name = ["__shfl", "__shfl_up", "__shfl_down", "__shfl_xor"][kind as usize % 4];
                (
                    Operation::Shuffle(name, self.random.choice([32, 32, 16, 4]).unwrap()),
                    value,
                    step,
                )
            }
        };
        Expr::Together(self.lanes, operation, value.into(), step.into())
    }

    fn jump(&mut self, place: Place) -> Stmt {
        match (self.random.u8(..6), place.label) {
            (0..=2, Some(label)) => Stmt::Goto(label),
            (1 | 3, _) if place.loops > 0 => Stmt::Continue,
            (0..=4, _) if place.may_break => Stmt::Break,
            _ => Stmt::Return((!self.is_kernel()).then(|| self.expr(1, place))),
        }
    }

    fn small(&mut self, below: u32, place: Place) -> Expr {
        let depth = self.random.usize(..=1);
        Expr::Remainder(self.expr(depth, place).into(), below)
    }

    fn expr(&mut self, depth: usize, place: Place) -> Expr {
        let operand = |this: &mut Self| Box::new(this.expr(depth - 1, place));
        match self.random.u8(..if depth == 0 { 8 } else { 18 }) {
            0 => Expr::Number(self.random.u32(..8)),
            1 => Expr::Thread,
            2 => Expr::Warp,
            3 => Expr::Block,
            4..=7 => Expr::Variable(self.random.usize(..VARIABLES + place.loops)),
            8 => Expr::Load(operand(self)),
            9..=11 => {
                let op = self.random.choice(["+", "^", "<", "*"]).unwrap();
                // C leaves their order open, which decides who meets whom.
                let second = if self.lanes == Lanes::Present { depth - 1 } else { 0 };
                Expr::Binary(op, operand(self), self.expr(second, place).into())
            }
            12 | 13 => {
                let op = self.random.choice(["&&", "||"]).unwrap();
                Expr::Binary(op, self.small(2, place).into(), self.collective(0, place).into())
            }
            14 => Expr::Choice(self.small(2, place).into(), operand(self), operand(self)),
            _ => self.collective(depth - 1, place),
        }
    }

    fn collective(&mut self, depth: usize, place: Place) -> Expr {
        let operand = Box::new(self.expr(depth, place));
        match self.random.u8(..12) {
            0..=2 if self.function > 0 => {
                Expr::Call(self.random.usize(..self.function), operand, self.expr(0, place).into())
            }
            7 => {
                let step = self.expr(0, place);
                self.together(*operand, step)
            }
            _ => {
                let step = Expr::Number(self.random.u32(1..32));
                self.together(*operand, step)
            }
        }
    }
}
