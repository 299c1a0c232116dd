//! Chooses the kernels whose threads must be resumable.

use crate::ir::{ExprKind, Module, Reason, Resumable, StmtKind};
use crate::marks::Collective::{GridBarrier, NamedArrival, NamedBarrier, NamedVote, Poll};
use crate::rewrite::Context;
use crate::settings::Target;

pub fn choose(module: &mut Module, context: &mut Context) {
    if context.settings.target == Target::Nvidia {
        return;
    }
    for root in module.roots.clone() {
        let mut form = context.settings.resumable.then(Resumable::default);
        let mut may_park = false;
        for id in module.callee_first(&[root]) {
            let mut body = std::mem::take(&mut module.functions[id].body);
            body.walk_expressions(&mut |expr| {
                if let ExprKind::Builtin(id, _) = expr.kind
                    && let Some(
                        kind @ (NamedBarrier | NamedArrival | NamedVote | GridBarrier | Poll),
                    ) = module.builtins[id].marks.collective()
                {
                    let (reason, span) = (Reason::Operation, expr.span);
                    let form =
                        form.get_or_insert(Resumable { reason, span, ..Resumable::default() });
                    form.needs_all_blocks |= kind == GridBarrier;
                }
            });
            if context.settings.resumable {
                body.walk_statements_mut(&mut |statement| {
                    let mut polls = false;
                    statement.walk_expressions(&mut |expr| {
                        polls |= module.is_volatile(expr)
                            || matches!(expr.kind, ExprKind::Builtin(id, _) if module.builtins[id].marks.atomic().is_some());
                    });
                    may_park |= polls && matches!(statement.kind, StmtKind::Loop(_) | StmtKind::Label(_));
                    if let StmtKind::Loop(repeat) = &mut statement.kind {
                        repeat.may_wait = polls;
                    }
                });
                module.functions[id].has_waiting_gotos = body.has_labels()
                    && body.contains_expression(|expr| matches!(expr.kind, ExprKind::Builtin(id, _) if module.builtins[id].marks.atomic().is_some()));
                may_park |= module.functions[id].has_waiting_gotos;
            }
            module.functions[id].body = body;
        }
        if let Some(kernel) = &mut module.functions[root].kernel {
            kernel.resumable =
                form.map(|it| Resumable { may_park: may_park || it.needs_all_blocks, ..it });
        }
    }
}
