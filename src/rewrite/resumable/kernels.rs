//! The kernel that runs resumable threads.

use super::Copy;
use super::scheduler::Scheduler;
use crate::ir::{
    Block, Comments, Expr, ExprKind, FunctionId, Loop, LoopForm, Module, Stmt, StmtKind, Type,
    build, snippet,
};
use crate::rewrite::semantics::failures;
use crate::source::SourceMap;

/// Gives a kernel the body that calls `thread`, which is its former self, for each of its threads.
pub fn schedule(
    module: &mut Module,
    id: FunctionId,
    thread: &Copy,
    scheduler: &mut Scheduler,
    sources: &SourceMap,
) {
    let mut kernel = build::head_of(&module.functions[id]);
    module.functions[thread.id].origin.comments = Comments::default();

    kernel.locals.values_mut().for_each(|parameter| parameter.is_restrict = false);
    let variable = kernel.locals.alloc(build::variable("scheduler", scheduler.ty()));
    let address = build::address_of(build::local(&kernel, variable), scheduler.pointer());
    let arguments = kernel.parameters.iter().map(|&it| build::local(&kernel, it));
    let call = ExprKind::Call(thread.id, arguments.chain([address.clone()]).collect());
    let run = Expr::new(call, Type::Void, kernel.origin.span).into_statement();

    let own = || vec![address.clone()];
    let waits = thread.waits.count > 0;
    let (next, end, goes_on) = if waits {
        let arguments = vec![address.clone(), failures::report_address(module)];
        let settle = scheduler.call(module, snippet!("cu2cl_settle"), arguments, Type::Void);
        (
            snippet!("cu2cl_next_thread"),
            settle,
            scheduler.field(module, &build::local(&kernel, variable), "goes_on", Type::BOOL),
        )
    } else {
        let end = scheduler.call(module, snippet!("cu2cl_end_block"), own(), Type::Void);
        (
            snippet!("cu2cl_enter"),
            end,
            scheduler.call(module, snippet!("cu2cl_has_block"), own(), Type::BOOL),
        )
    };
    let next = scheduler.call(module, next, own(), Type::BOOL);
    let threads = repeat(LoopForm::While, next, Block { statements: vec![run], is_bare: !waits });
    // PoCL 3.1 never ends a loop with barriers whose body begins with a loop that diverges.
    let join = scheduler.call(module, snippet!("cu2cl_join"), Vec::new(), Type::Void);
    let rounds = repeat(
        LoopForm::DoWhile,
        goes_on,
        vec![join.into_statement(), threads, end.into_statement()].into(),
    );
    kernel.body = vec![build::declare(variable, None), rounds].into();
    kernel.kernel.iter_mut().for_each(|kernel| kernel.needs_pocl_cbs = waits);
    if let Some(form) = kernel.kernel.as_mut().and_then(|kernel| kernel.resumable.as_mut()) {
        (form.scheduler, form.own_parameters) = (Some(variable), kernel.parameters.len());
        let place = super::place(sources, form.span)
            .map(|(file, line)| format!(" (line {line} of {file})"));
        let (reason, place) = (form.reason.text(), place.unwrap_or_default());
        let comment =
            format!("// Its threads are resumable, because {reason}{}.", place.escape_debug());
        kernel.origin.comments.before.push(comment);
    }
    module.functions[id] = kernel;
}

fn repeat(form: LoopForm, condition: Expr, body: Block) -> Stmt {
    let (init, step, unroll) = (None, None, None);
    let repeat =
        Loop { form, init, condition: Some(condition), step, body, unroll, may_wait: false };
    build::statement(StmtKind::Loop(repeat.into()))
}
