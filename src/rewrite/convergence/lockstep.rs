//! Code that counts on how a block's threads are scheduled.
//!
//! Old CUDA lets the lanes of a warp talk through `volatile` shared memory with no barrier, as in
//! `s[t] += s[t + 16]; s[t] += s[t + 8];`. All lanes load before any stores, and all store before
//! any goes on. Warp barriers around each such store say the same.
//!
//! A thread that spins until another of its block writes may wait for ever, since a device can run
//! work-items one after another from barrier to barrier. That is refused.

use std::mem;

use rustc_hash::FxHashSet;

use super::exposure::variable_of;
use crate::diagnostics::{Code, Problem};
use crate::ir::{
    Block, BuiltinId, Expr, ExprKind, Function, FunctionId, LocalId, Loop, Module, Notation, Stmt,
    StmtKind, Storage, Type, Variable, mark,
};
use crate::source::Span;

/// Whether an lvalue is `volatile` memory.
pub fn is_volatile(module: &Module, place: &Expr) -> bool {
    match &place.kind {
        ExprKind::Global(id) => module.globals[*id].variable.is_volatile,
        ExprKind::Dereference(pointer) | ExprKind::Index(pointer, _) => match &pointer.kind {
            ExprKind::Decay(array) if is_volatile(module, array) => true,
            _ => pointer.ty.as_pointer().is_some_and(|pointer| pointer.is_volatile),
        },
        ExprKind::Member(whole, index) => {
            let fields = whole.ty.as_struct().map(|id| &module.structs[id].fields);
            fields.is_some_and(|it| it[*index].variable.is_volatile) || is_volatile(module, whole)
        }
        _ => false,
    }
}

/// Adds the barriers and reports the spin-waits. `order` has callees before their callers.
pub fn run(
    module: &mut Module,
    order: &[FunctionId],
    barrier: BuiltinId,
    problems: &mut Vec<(FunctionId, Problem)>,
) {
    if !module.globals.values().any(is_shared) {
        return;
    }
    let mut shared_arguments: FxHashSet<(FunctionId, usize)> = FxHashSet::default();
    for &id in order.iter().rev() {
        let mut function = mem::take(&mut module.functions[id]);
        let parameters = function.parameters.iter().enumerate();
        let given = parameters.filter(|&(index, _)| shared_arguments.contains(&(id, index)));
        let shared = Shared::find(module, &function, given.map(|(_, &local)| local).collect());

        let (mut accesses, mut plain_stores) = (0, 0);
        function.body.walk_expressions(&mut |expr| match &expr.kind {
            ExprKind::Call(callee, arguments) => {
                let given = arguments.iter().enumerate().filter(|(_, it)| shared.may_point_to(it));
                shared_arguments.extend(given.map(|(index, _)| (*callee, index)));
            }
            ExprKind::Assign(None, target, _) => {
                plain_stores += u32::from(shared.is_polled(target))
            }
            _ => accesses += u32::from(shared.is_polled(expr)),
        });
        function.body.walk_statements(&mut |statement| {
            if let StmtKind::Loop(repeat) = &statement.kind
                && let Some(span) = shared.spin_wait(repeat)
            {
                problems.push((id, spin_wait_problem(span)));
            }
        });
        if accesses > plain_stores {
            let Function { body, locals, .. } = &mut function;
            Fencer { shared, barrier, locals }.block(body);
        }
        module.functions[id] = function;
    }
}

fn is_shared(global: &crate::ir::Global) -> bool {
    matches!(global.storage, Storage::Shared | Storage::ExternShared)
}

fn spin_wait_problem(span: Span) -> Problem {
    let message = "this loop waits for another thread of the block to write shared memory";
    Problem::new(Code::Divergence, span, message)
        .help("have the writer and the reader meet at `__syncthreads()` or `__syncwarp()`")
}

/// The pointers of one function that may lead to shared memory.
struct Shared<'m> {
    module: &'m Module,
    pointers: FxHashSet<LocalId>,
}

impl<'m> Shared<'m> {
    fn find(module: &'m Module, function: &Function, pointers: FxHashSet<LocalId>) -> Self {
        let mut shared = Self { module, pointers };
        loop {
            let known = shared.pointers.len();
            function.body.walk_statements(&mut |statement| shared.note_copies(statement));
            if shared.pointers.len() == known {
                return shared;
            }
        }
    }

    fn note_copies(&mut self, statement: &Stmt) {
        let mut copy = |id: Option<LocalId>, value: &Expr| {
            if self.may_point_to(value) {
                self.pointers.extend(id);
            }
        };
        if let StmtKind::Declare(variables) = &statement.kind {
            for (id, value) in variables {
                value.iter().for_each(|value| copy(Some(*id), value));
            }
        }
        statement.each_expression(&mut |expr| {
            expr.walk(&mut |part| {
                if let ExprKind::Assign(None, target, value) = &part.kind {
                    copy(variable_of(target), value);
                }
            });
        });
    }

    fn may_point_to(&self, pointer: &Expr) -> bool {
        match &pointer.kind {
            _ if pointer.ty.as_pointer().is_none() => false,
            ExprKind::Local(id) => self.pointers.contains(id),
            ExprKind::AddressOf(place) | ExprKind::Decay(place) => self.may_hold(place),
            ExprKind::Call(..) | ExprKind::Member(..) | ExprKind::Dereference(_) => true,
            _ => {
                let mut any = false;
                pointer.each_operand(&mut |operand| any = any || self.may_point_to(operand));
                any
            }
        }
    }

    fn may_hold(&self, place: &Expr) -> bool {
        match &place.kind {
            ExprKind::Global(id) => is_shared(&self.module.globals[*id]),
            ExprKind::Member(whole, _) => self.may_hold(whole),
            ExprKind::Dereference(pointer) | ExprKind::Index(pointer, _) => {
                self.may_point_to(pointer)
            }
            _ => false,
        }
    }

    /// Whether this is a scalar in `volatile` shared memory.
    fn is_polled(&self, place: &Expr) -> bool {
        place.ty.as_scalar().is_some() && is_volatile(self.module, place) && self.may_hold(place)
    }

    /// The read that a loop repeats, if the loop does nothing else that could end it.
    fn spin_wait(&self, repeat: &Loop) -> Option<Span> {
        let (mut poll, mut makes_progress) = (None, false);
        let mut note = |expr: &Expr| match &expr.kind {
            ExprKind::Builtin(id, arguments) => {
                let builtin = &self.module.builtins[*id];
                let reads_only = matches!(
                    (builtin.name.as_str(), &arguments[..]),
                    ("atomicAdd" | "atomicOr", [_, value]) if is_zero(value)
                );
                if reads_only && self.may_point_to(&arguments[0]) {
                    poll = Some(expr.span);
                } else {
                    let only_waits = ["__nanosleep", "__threadfence", "__threadfence_block"];
                    makes_progress |= mark(&builtin.marks, "pure").is_none()
                        && !only_waits.contains(&builtin.name.as_str());
                }
            }
            ExprKind::Assign(None, target, value) if variable_of(target).is_some() => {
                makes_progress |= reads_assigned_variable(value, target);
            }
            ExprKind::Assign(..) | ExprKind::Step { .. } | ExprKind::Call(..) => {
                makes_progress = true;
            }
            _ if self.is_polled(expr) => poll = Some(expr.span),
            _ => {}
        };
        [&repeat.condition, &repeat.step].into_iter().flatten().for_each(|it| it.walk(&mut note));
        repeat.body.walk_expressions(&mut note);
        poll.filter(|_| !makes_progress)
    }
}

fn is_zero(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Cast { operand, .. } => is_zero(operand),
        kind => matches!(kind, ExprKind::Integer(0, _)),
    }
}

/// Whether a variable's new value may come from an old one, as in following a list. Only an
/// assignment that reads no variable but pointers, or reads at a constant place, does not.
fn reads_assigned_variable(value: &Expr, target: &Expr) -> bool {
    let mut reads = false;
    value.walk(&mut |part| {
        if let ExprKind::Local(id) = part.kind {
            reads |= part.ty.as_pointer().is_none() || variable_of(target) == Some(id);
        }
    });
    reads
}

/// Puts warp barriers around the stores to `volatile` shared memory.
struct Fencer<'a> {
    shared: Shared<'a>,
    barrier: BuiltinId,
    locals: &'a mut la_arena::Arena<Variable>,
}

impl Fencer<'_> {
    fn block(&mut self, block: &mut Block) {
        let mut fenced = Vec::new();
        for mut statement in mem::take(&mut block.statements) {
            match &mut statement.kind {
                StmtKind::Block(body) | StmtKind::Switch { body, .. } => self.block(body),
                StmtKind::Loop(repeat) => self.block(&mut repeat.body),
                StmtKind::If { then, otherwise, .. } => {
                    self.block(then);
                    otherwise.iter_mut().for_each(|block| self.block(block));
                }
                StmtKind::Expr(expr) => {
                    if let Some(loads) = self.split_store(expr) {
                        fenced.extend(loads);
                        fenced.extend([self.barrier(), statement, self.barrier()]);
                        continue;
                    }
                }
                _ => {}
            }
            fenced.push(statement);
        }
        block.statements = fenced;
    }

    /// If the expression is such a store, or a chain of assignments with one, takes out the loads
    /// that must precede it.
    fn split_store(&mut self, expr: &mut Expr) -> Option<Vec<Stmt>> {
        match &mut expr.kind {
            ExprKind::Assign(_, target, value) if self.shared.is_polled(target) => {
                let mut loads = false;
                value.walk(&mut |part| loads |= self.shared.is_polled(part));
                if !loads {
                    return Some(Vec::new());
                }
                let (ty, span) = (value.ty.clone(), value.span);
                let variable =
                    Variable { name: "loaded".into(), ty: ty.clone(), ..Variable::default() };
                let id = self.locals.alloc(variable);
                let loaded = mem::replace(&mut **value, Expr::local(id, ty));
                Some(vec![Stmt::new(StmtKind::Declare(vec![(id, Some(loaded))]), span)])
            }
            ExprKind::Step { target, .. } if self.shared.is_polled(target) => Some(Vec::new()),
            ExprKind::Assign(_, _, inner) | ExprKind::Cast { operand: inner, .. } => {
                self.split_store(inner)
            }
            _ => None,
        }
    }

    fn barrier(&self) -> Stmt {
        let every_bit = Notation::Hexadecimal { digits: 8, is_upper: false };
        let all_lanes =
            Expr::new(ExprKind::Integer(u32::MAX.into(), every_bit), Type::UINT, Span::default());
        let call = ExprKind::Builtin(self.barrier, vec![all_lanes]);
        Expr::new(call, Type::Void, Span::default()).into_statement()
    }
}
