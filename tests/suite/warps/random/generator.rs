//! Makes a divergent program from a seed. Uniform and varying values are both common, since the
//! compiler treats them differently and must not take one for the other.

use fastrand::Rng;

use super::tree::{Expr, LoopForm, Source, Stmt, VARIABLES};

const FUNCTIONS: usize = 3;

pub fn generate(seed: u64) -> Source {
    let mut generator = Generator { random: Rng::with_seed(seed), function: 0, labels: 0 };
    Source((0..FUNCTIONS).map(|function| generator.function(function)).collect())
}

struct Generator {
    random: Rng,
    function: usize,
    labels: usize,
}

/// What may be written at a place.
#[derive(Clone, Copy, Default)]
struct Place {
    depth: usize,
    loops: usize,
    may_break: bool,
    label: Option<usize>,
    /// Only one side of a branch may hold a barrier of the whole block.
    may_count: bool,
}

impl Generator {
    fn is_kernel(&self) -> bool {
        self.function + 1 == FUNCTIONS
    }

    fn function(&mut self, function: usize) -> Vec<Stmt> {
        self.function = function;
        let depth = function + 1;
        let place = Place { depth, may_count: self.is_kernel(), ..Place::default() };
        let mut body: Vec<Stmt> = (0..2).map(|_| self.statement(place)).collect();
        let mix = |a, b| Expr::Binary("+", Box::new(a), Box::new(b));
        let all = (0..VARIABLES).map(Expr::Variable).reduce(mix).unwrap();
        let last = mix(all, self.expr(1, place));
        body.push(if self.is_kernel() { Stmt::Record(last) } else { Stmt::Return(Some(last)) });
        body
    }

    fn block(&mut self, place: Place) -> Vec<Stmt> {
        let place = Place { depth: place.depth - 1, ..place };
        (0..self.random.usize(1..=2)).map(|_| self.statement(place)).collect()
    }

    fn statement(&mut self, place: Place) -> Stmt {
        let variable = self.random.usize(..VARIABLES);
        let without_count = Place { may_count: false, ..place };
        match self.random.u8(..10) {
            0 | 1 => return self.ladder(place),
            2 => {
                let is_in_warp = !place.may_count || self.random.bool();
                let distance = self.random.u32(1..if is_in_warp { 32 } else { 128 });
                return Stmt::Pass { variable, distance, is_in_warp };
            }
            _ => {}
        }
        match self.random.u8(..if place.depth == 0 { 8 } else { 18 }) {
            0 => Stmt::Record(self.expr(2, place)),
            1 if place.may_count => Stmt::Count(variable, self.small(2, place)),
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
            10 | 11 => Stmt::If(self.small(2, place), self.block(place), self.block(without_count)),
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
                    let mut case = self.block(Place { may_break: true, ..without_count });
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
                    this.shuffle(value, step)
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

    fn shuffle(&mut self, value: Expr, step: Expr) -> Expr {
        let name = self.random.choice(["__shfl", "__shfl_up", "__shfl_down", "__shfl_xor"]);
        let width = self.random.choice([32, 32, 16, 4]).unwrap();
        Expr::Shuffle(name.unwrap(), value.into(), step.into(), width)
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
                Expr::Binary(op, operand(self), operand(self))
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
            3 => Expr::Sum(operand),
            4 => Expr::Match(Expr::Remainder(operand, 3).into()),
            5 | 6 => Expr::Ballot(Expr::Remainder(operand, 3).into()),
            7 => {
                let step = self.expr(0, place);
                self.shuffle(*operand, step)
            }
            _ => {
                let step = Expr::Number(self.random.u32(1..32));
                self.shuffle(*operand, step)
            }
        }
    }
}
