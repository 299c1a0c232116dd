//! Chooses each kernel's form: readable where that is proved exact, and else resumable.
//!
//! ```text
//! // Stays readable                    // Becomes resumable
//! if (t < n) __syncthreads();          if (t < n) __syncthreads(); else __syncthreads();
//! while (atomicAdd(next, 1) < n) …     while (atomicCAS(lock, 0, 1) != 0) {}
//! ```
//!
//! Flags run the sides of a branch in turn, and a driver may run work-items in turn between
//! barriers. So they serve no thread that waits in a loop, which `access` finds, and none that
//! meets others from a different place, which [`proof`] rules out.

mod outline;
mod proof;

use std::cell::OnceCell;

use rustc_hash::FxHashMap;

use super::needs_flags;
use crate::diagnostics::{Code, Problem};
use crate::ir::{FunctionId, Module, Reason, Resumable, StmtKind};
use crate::manifest::BlockShape;
use crate::rewrite::Context;
use crate::rewrite::interface::access::{self, Accesses, Wait, Waits};
use crate::source::Span;
use outline::Outline;
use proof::Doubt;

pub fn choose(
    module: &mut Module,
    context: &mut Context,
    accesses: &mut FxHashMap<FunctionId, Accesses>,
) {
    if context.settings.abilities.schedules_threads {
        return;
    }
    let exempts = !context.settings.resumable || context.settings.is_fallback;
    let (outline, mut waits) = (Outline::new(module), access::find_waits(module, exempts));
    let with_flags = OnceCell::new();
    for root in module.roots.clone() {
        let contents = outline.of(root);
        let Waits { loops: waits, apart } = waits.remove(&root).unwrap_or_default();
        let origin = module.functions[root].origin.span;
        let is_kernel = module.functions[root].kernel.is_some();
        // Where there is no proof, code is still exact if the whole block runs it together.
        let unless_uniform = |module: &mut Module, reason, span| {
            let has_flags = with_flags.get_or_init(|| needs_flags(module)).contains(&root);
            if has_flags { Err((reason, span)) } else { Ok(BlockShape::Any) }
        };
        let readable = match (
            waits.iter().find(|wait| !wait.needs_alias),
            contents.operation,
            contents.unstructured_goto,
        ) {
            _ if is_kernel && context.settings.resumable => {
                Err((Reason::Requested, Span::default()))
            }
            (_, Some(span), _) => Err((Reason::Operation, span)),
            (Some(wait), ..) => Err((Reason::Wait, wait.span)),
            (.., Some(span)) => unless_uniform(module, Reason::Goto, span),
            _ if contents.group.is_none() => Ok(BlockShape::Any),
            _ => match proof::prove(module, &outline, root) {
                Ok(shape) => Ok(shape),
                Err(Doubt::At(reason, span)) => Err((reason, span)),
                Err(Doubt::TooLarge) => unless_uniform(module, Reason::Size, origin),
            },
        };
        waits.iter().for_each(|wait| mark(module, wait));
        match (&mut module.functions[root].kernel, readable) {
            (Some(kernel), Ok(shape)) => {
                kernel.block_shape = shape;
                accesses.entry(root).or_default().keep_apart(&apart);
            }
            (Some(kernel), Err((reason, span))) => {
                let needs_all_blocks = contents.has_grid_barrier;
                let may_park = needs_all_blocks || waits.iter().any(|wait| wait.is_beyond_block);
                kernel.resumable = Some(Resumable {
                    reason,
                    span,
                    may_park,
                    needs_all_blocks,
                    ..Resumable::default()
                });
            }
            (None, Ok(_)) => {}
            (None, Err((reason, span))) => {
                context.problems.push((root, refusal(module, root, reason, span)))
            }
        }
    }
}

fn mark(module: &mut Module, wait: &Wait) {
    let function = &mut module.functions[wait.function];
    function.has_waiting_gotos |= wait.statement.is_none();
    function.body.walk_statements_mut(&mut |statement| {
        let is_it = Some(statement.id()) == wait.statement;
        if let StmtKind::Loop(repeat) = &mut statement.kind {
            repeat.may_wait |= is_it;
        }
    });
}

fn refusal(module: &Module, root: FunctionId, reason: Reason, span: Span) -> Problem {
    let name = &module.functions[root].origin.source_name;
    let message = format!(
        "`{name}` can be translated only with a kernel that calls it, because {}",
        reason.text()
    );
    Problem::new(Code::Unsupported, span, message)
        .help("add the kernel to the file, or use `--target nvidia`")
}
