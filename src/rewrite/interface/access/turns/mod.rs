//! What holds on every way back to the head of a loop, found by running it on [`terms`].
//!
//! ```text
//! do { was = old; old = atomicCAS(p, was, was * 2); } while (old != was);  // It only retries.
//! while (atomicCAS(&keys[at], 0, key)) at++;                               // `at++` advances.
//! ```

mod expressions;
mod terms;

use rustc_hash::FxHashSet;

use crate::ir::{BinaryOp, Block, Expr, ExprKind, Function, Loop, Module, NodeId, Stmt, StmtKind};
use terms::{Path, Term, TermId, Terms};

/// More paths than this are joined.
const MOST_PATHS: usize = 16;

#[derive(Default)]
pub struct Turns {
    /// It goes on only if a compare-and-swap fails.
    pub only_retries: bool,
    /// Each swap expects just what one of the turn before found.
    pub expects_found: bool,
    /// The assignments to what moves on as long as it goes on.
    pub advances: FxHashSet<NodeId>,
}

impl Turns {
    pub fn of(module: &Module, function: &Function, repeat: &Loop) -> Self {
        if repeat.body.has_labels() {
            return Self::default();
        }
        let mut run = Run::new(module, function, false);
        let moved = run.ways_back(repeat).unwrap_or_default().moved;
        let advances = run.assignments.iter().filter(|(_, place)| moved.contains(place));
        let was_found = |term| run.earlier_swaps.iter().any(|swap| swap.found == term);
        Self {
            expects_found: !run.swaps.is_empty()
                && run.swaps.iter().all(|swap| was_found(swap.expected)),
            only_retries: Run::new(module, function, true).ways_back(repeat).is_none(),
            advances: advances.map(|assignment| assignment.0).collect(),
        }
    }
}

struct Run<'m> {
    module: &'m Module,
    swaps_succeed: bool,
    terms: Terms,
    /// The variables whose address is taken.
    addressed: FxHashSet<TermId>,
    /// Those that do not outlast a turn.
    temporaries: FxHashSet<TermId>,
    assignments: FxHashSet<(NodeId, TermId)>,
    /// Of this turn, and of the one before.
    swaps: Vec<Swap>,
    earlier_swaps: Vec<Swap>,
    expressions: usize,
    calls: usize,
    frame: Frame,
}

struct Swap {
    expected: TermId,
    found: TermId,
}

#[derive(Default)]
struct Frame {
    call: usize,
    continued: Vec<Path>,
    returned: Vec<(Path, TermId)>,
}

impl<'m> Run<'m> {
    fn new(module: &'m Module, function: &Function, swaps_succeed: bool) -> Self {
        let mut run = Self {
            module,
            swaps_succeed,
            terms: Terms::default(),
            addressed: FxHashSet::default(),
            temporaries: FxHashSet::default(),
            assignments: FxHashSet::default(),
            swaps: Vec::new(),
            earlier_swaps: Vec::new(),
            expressions: 0,
            calls: 0,
            frame: Frame::default(),
        };
        run.note_addresses(function);
        run
    }

    fn note_addresses(&mut self, function: &Function) {
        function.body.walk_expressions(&mut |expr| {
            if let ExprKind::AddressOf(place) | ExprKind::Decay(place) = &expr.kind
                && let Some(id) = place.underlying_local()
            {
                self.addressed.insert(self.terms.of(Term::Local(self.frame.call, id)));
            }
        });
    }

    /// Runs two turns, as one may set a flag that ends the next.
    fn ways_back(&mut self, repeat: &Loop) -> Option<Path> {
        let mut paths = vec![Path::default()];
        for _ in 0..2 {
            self.earlier_swaps = std::mem::take(&mut self.swaps);
            paths = self.block(paths, &repeat.body);
            paths.append(&mut self.frame.continued);
            paths = paths.into_iter().filter_map(|path| self.turn_back(path, repeat)).collect();
        }
        paths.into_iter().reduce(Path::join)
    }

    fn turn_back(&mut self, mut path: Path, repeat: &Loop) -> Option<Path> {
        repeat.step.iter().for_each(|step| _ = self.value(&mut path, step));
        match &repeat.condition {
            Some(condition) => self.given(path, condition),
            None => Some(path),
        }
    }

    fn given(&mut self, mut path: Path, condition: &Expr) -> Option<Path> {
        if let ExprKind::Binary(BinaryOp::And, left, right) = &condition.kind {
            return self.given(path, left).and_then(|path| self.given(path, right));
        }
        let condition = self.value(&mut path, condition);
        self.terms.assume(path, condition, true)
    }

    /// The paths that come to its end.
    fn block(&mut self, mut paths: Vec<Path>, block: &Block) -> Vec<Path> {
        for statement in &block.statements {
            if paths.len() > MOST_PATHS {
                paths = paths.into_iter().reduce(Path::join).into_iter().collect();
            }
            paths = self.statement(paths, statement);
        }
        paths
    }

    fn statement(&mut self, mut paths: Vec<Path>, statement: &Stmt) -> Vec<Path> {
        match &statement.kind {
            StmtKind::Block(body) => return self.block(paths, body),
            StmtKind::If { condition, then, otherwise } => {
                let (mut taken, mut others) = (Vec::new(), Vec::new());
                for mut path in paths {
                    let condition = self.value(&mut path, condition);
                    taken.extend(self.terms.assume(path.clone(), condition, true));
                    others.extend(self.terms.assume(path, condition, false));
                }
                paths = self.block(taken, then);
                paths.extend(otherwise.iter().fold(others, |paths, it| self.block(paths, it)));
            }
            StmtKind::Continue => self.frame.continued.append(&mut paths),
            StmtKind::Break | StmtKind::Goto(_) => paths.clear(),
            StmtKind::Return(result) => {
                for mut path in paths.drain(..) {
                    let result = self.value_or_unknown(&mut path, result.as_ref());
                    self.frame.returned.push((path, result));
                }
            }
            _ => paths.iter_mut().for_each(|path| self.pass(path, statement)),
        }
        paths
    }

    /// A statement that leads on to the next. Of loops and switches only the changes are noted.
    fn pass(&mut self, path: &mut Path, statement: &Stmt) {
        match &statement.kind {
            StmtKind::Expr(expr) => _ = self.value(path, expr),
            StmtKind::Declare(variables) => {
                for (id, initializer) in variables {
                    let value = self.value_or_unknown(path, initializer.as_ref());
                    self.declare(path, Term::Local(self.frame.call, *id), value);
                }
            }
            _ => self.skip(path, statement),
        }
    }

    fn declare(&mut self, path: &mut Path, variable: Term, value: TermId) {
        let place = self.terms.of(variable);
        self.temporaries.insert(place);
        path.memory.insert(place, value);
    }

    fn skip(&mut self, path: &mut Path, statement: &Stmt) {
        let (mut returns, mut continues) = (false, false);
        let mut visit = |part: &Stmt| {
            match &part.kind {
                StmtKind::Return(_) => returns = true,
                StmtKind::Continue => continues = !matches!(statement.kind, StmtKind::Loop(_)),
                StmtKind::Asm(asm) => asm.outputs.iter().for_each(|it| self.spoil(path, &it.1)),
                _ => {}
            }
            part.each_expression(&mut |expr| {
                expr.walk(&mut |expr| match &expr.kind {
                    ExprKind::Call(_, arguments) | ExprKind::Builtin(_, arguments) => {
                        self.spoil_through(path, arguments)
                    }
                    _ => expr.assigned_place().into_iter().for_each(|it| self.spoil(path, it)),
                })
            });
        };
        visit(statement);
        statement.blocks().for_each(|block| block.walk_statements(&mut visit));
        self.frame.continued.extend(continues.then(|| path.clone()));
        self.frame.returned.extend(returns.then(|| (path.clone(), self.terms.unknown(true))));
    }
}
