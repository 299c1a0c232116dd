//! Loops that only another thread can end.

use rustc_hash::{FxHashMap, FxHashSet};

use super::super::module_info::holds_barrier;
use crate::ir::{
    BinaryOp, Block, Expr, ExprKind, FunctionId, LocalId, Loop, Module, StmtKind, UnaryOp,
};
use crate::marks::Atomic;
use crate::source::Span;

/// How a loop looks at what other threads write.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Poll {
    /// It only reads, until another thread has done something.
    Wait,
    /// It swaps a value in, and may be taking a lock.
    Swap,
}

#[derive(Default)]
pub struct Waits {
    /// The functions without loops that poll, such as an atomic's `load`.
    polls: FxHashMap<FunctionId, Poll>,
    /// Each function's loops that poll, by their conditions.
    pub loops: FxHashMap<FunctionId, Vec<(Poll, Span)>>,
}

impl Waits {
    /// `order` has callees before their callers.
    pub fn find(module: &Module, order: &[FunctionId]) -> Self {
        let (mut waits, mut with_barriers) = (Self::default(), FxHashSet::default());
        for &id in order {
            let body = &module.functions[id].body;
            let mut poll = None;
            body.walk_expressions(&mut |expr| poll = poll.max(waits.poll(module, expr)));
            let (mut loops, mut has_loops) = (Vec::new(), false);
            body.walk_statements(&mut |statement| {
                if let StmtKind::Loop(repeat) = &statement.kind {
                    has_loops = true;
                    let polled = poll.and_then(|_| waits.polled_by(module, repeat));
                    // At a barrier the block's other threads get their turn.
                    let yields = || holds_barrier(module, &repeat.body, &with_barriers);
                    loops.extend(polled.filter(|(poll, _)| *poll == Poll::Swap || !yields()));
                }
            });
            // The report of a trap swaps a value in, but nothing waits for the outcome.
            let is_report = module.functions[id].origin.marks.reports_trap;
            waits.polls.extend(poll.filter(|_| !has_loops && !is_report).map(|poll| (id, poll)));
            waits.loops.insert(id, loops);
            with_barriers.extend(holds_barrier(module, body, &with_barriers).then_some(id));
        }
        waits
    }

    fn poll(&self, module: &Module, expr: &Expr) -> Option<Poll> {
        use Atomic::*;
        let literal = |value| module.literal_value(value);
        match (atomic(module, expr), &expr.kind) {
            (Some((Add | Subtract | Or | Xor | Max, [_, value])), _) => {
                (literal(value) == Some(0)).then_some(Poll::Wait)
            }
            (Some((CompareAndSwap, [_, expected, value])), _)
                if literal(expected).is_some_and(|it| it != 0 || literal(value) == Some(0)) =>
            {
                Some(Poll::Wait)
            }
            (Some((CompareAndSwap | Exchange, _)), _) => Some(Poll::Swap),
            (_, ExprKind::Call(callee, _)) => self.polls.get(callee).copied(),
            _ => (expr.ty.as_scalar().is_some() && module.is_volatile(expr)).then_some(Poll::Wait),
        }
    }

    /// A test that can end the loop, if only what it polls can change its outcome.
    fn polled_by(&self, module: &Module, repeat: &Loop) -> Option<(Poll, Span)> {
        let assignments = assignments(repeat);
        let varies = |values: &Vec<Option<Expr>>| {
            values.iter().any(|it| it.as_ref().is_none_or(|it| module.literal_value(it).is_none()))
        };
        let changes = |expr: &Expr, except: &FxHashMap<LocalId, Poll>| {
            let mut changes = false;
            expr.walk(&mut |part| {
                changes |= matches!(part.kind, ExprKind::Local(id)
                    if assignments.get(&id).is_some_and(varies) && !except.contains_key(&id));
            });
            changes
        };
        let poll_in = |expr: &Expr, polled: &FxHashMap<LocalId, Poll>| {
            let mut poll = None;
            expr.walk(&mut |part| {
                poll = poll.max(match part.kind {
                    ExprKind::Local(id) => polled.get(&id).copied(),
                    _ => self.poll(module, part),
                });
            });
            poll.filter(|_| !changes(expr, polled))
        };
        let none = FxHashMap::default();
        let polled = assignments.iter().filter_map(|(id, values)| {
            let polls = values.iter().map(|value| poll_in(value.as_ref()?, &none));
            Some((*id, polls.collect::<Option<Vec<_>>>()?.into_iter().max()?))
        });
        let polled: FxHashMap<_, _> = polled.collect();
        let first_poll = |condition: &Expr| {
            let mut parts = tests(condition).into_iter();
            parts.find_map(|test| Some((poll_in(test, &polled)?, test.span)))
        };

        let mut found = repeat.condition.as_ref().and_then(first_poll);
        let mut is_counted = false;
        if let Some(condition) = &repeat.condition {
            condition.walk(&mut |part| {
                let values = part.local_under_members().and_then(|id| assignments.get(&id));
                is_counted |= values.is_some_and(|values| values.iter().any(Option::is_none));
            });
        }
        repeat.body.walk_statements(&mut |statement| {
            if let StmtKind::If { condition, then, otherwise } = &statement.kind
                && !is_counted
                && [Some(then), otherwise.as_ref()].into_iter().flatten().any(may_end_loop)
            {
                found = found.or_else(|| first_poll(condition));
            }
        });
        found
    }
}

/// What an atomic function does, and its arguments.
pub fn atomic<'e>(module: &Module, call: &'e Expr) -> Option<(Atomic, &'e [Expr])> {
    let (marks, arguments) = match &call.kind {
        ExprKind::Builtin(id, list) => (&module.builtins[*id].marks, list),
        ExprKind::Call(id, list) => (&module.functions[*id].origin.marks, list),
        _ => return None,
    };
    Some((marks.atomic()?, arguments))
}

/// What a loop gives to each variable. A step or a compound assignment has no value of its own.
fn assignments(repeat: &Loop) -> FxHashMap<LocalId, Vec<Option<Expr>>> {
    let mut found = FxHashMap::<_, Vec<_>>::default();
    let mut note = |expr: &Expr| {
        let (target, value) = match &expr.kind {
            ExprKind::Assign(op, target, value) => {
                (target, op.is_none().then(|| (**value).clone()))
            }
            ExprKind::Step { target, .. } => (target, None),
            _ => return,
        };
        target
            .local_under_members()
            .into_iter()
            .for_each(|id| found.entry(id).or_default().push(value.clone()));
    };
    [&repeat.condition, &repeat.step].into_iter().flatten().for_each(|it| it.walk(&mut note));
    repeat.body.walk_expressions(&mut note);
    repeat.body.walk_statements(&mut |statement| {
        if let StmtKind::Declare(variables) = &statement.kind {
            for (id, value) in variables.iter().filter(|(_, value)| value.is_some()) {
                found.entry(*id).or_default().push(value.clone());
            }
        }
    });
    found
}

/// The parts of a condition between `&&`, `||`, `!` and commas.
fn tests(condition: &Expr) -> Vec<&Expr> {
    match &condition.kind {
        ExprKind::Binary(BinaryOp::And | BinaryOp::Or, first, second) => {
            [tests(first), tests(second)].concat()
        }
        ExprKind::Unary(UnaryOp::Not, test) | ExprKind::Comma(_, test) => tests(test),
        _ => vec![condition],
    }
}

/// Whether it jumps, or sets a variable such as `done`.
fn may_end_loop(side: &Block) -> bool {
    side.statements.iter().any(|statement| match &statement.kind {
        StmtKind::Break | StmtKind::Continue | StmtKind::Return(_) | StmtKind::Goto(_) => true,
        StmtKind::Expr(Expr { kind: ExprKind::Assign(None, target, _), .. }) => {
            target.local_under_members().is_some()
        }
        _ => false,
    })
}
