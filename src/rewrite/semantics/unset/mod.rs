//! Gives a value to each variable that may be read before it is set.
//!
//! ```text
//! // Before                  // After
//! int x;                     int x = 0;
//! if (i < n) x = data[i];    if (i < n) x = data[i];
//! x *= 2;                    x *= 2;
//! ```
//!
//! CUDA code does that on purpose: one lane sets `base`, and all pass it to `__shfl_sync`; or the
//! threads past the end of the data load nothing, compute like the others, and store nothing. nvcc
//! lets them use whatever their register holds. Compilers built on clang take such a use for
//! unreachable, and conclude that every thread set the variable.

mod fills;
mod flow;

use std::mem;

use rustc_hash::FxHashSet;

use crate::ir::build::zero;
use crate::ir::{
    Block, Expr, ExprKind, LocalId, Marks, Module, Space, StmtKind, Type, build, snippet,
};
use crate::rewrite::Context;
use flow::Setters;

/// Zeroing registers costs nothing, but zeroing more memory than this takes time. There it is enough
/// that the compiler cannot tell which part is set.
const LARGEST_ZEROED_IN_MEMORY: u64 = 128;
const LARGEST_IN_REGISTERS: u64 = 1024;

pub fn run(module: &mut Module, _: &mut Context) {
    let leave_unset = module.add_builtin(Marks::helper(snippet!("cu2cl_leave_unset_$space")));
    let mut setters = Setters::default();
    for id in module.callee_first(&module.roots) {
        let read_early = flow::read_early(module, id, &mut setters);
        if read_early.is_empty() {
            continue;
        }
        let in_memory = indexed_at_run_time(&module.functions[id].body);
        let mut body = mem::take(&mut module.functions[id].body);
        let function = &module.functions[id];
        body.expand_statements(&mut |mut statement, output| {
            let mut large = Vec::new();
            let declaration = match &mut statement.kind {
                StmtKind::Loop(repeat) => repeat.init.as_mut().map(|init| (&mut init.kind, false)),
                kind => Some((kind, true)),
            };
            if let Some((StmtKind::Declare(variables), has_room)) = declaration {
                for (local, value) in variables.iter_mut().filter(|it| read_early.contains(&it.0)) {
                    let ty = &function.locals[*local].ty;
                    let largest = match in_memory.contains(local) {
                        true => LARGEST_ZEROED_IN_MEMORY,
                        false => LARGEST_IN_REGISTERS,
                    };
                    match module.size_and_alignment(ty).0 {
                        0 => {}
                        size if size > largest && has_room => large.push(*local),
                        _ => *value = Some(zero(ty.clone())),
                    }
                }
            }
            output.push(statement);
            output.extend(large.into_iter().map(|local| {
                let variable = build::local(function, local);
                let pointer = Type::pointer_to(variable.ty.clone(), Space::Private);
                let address = match variable.ty {
                    Type::Array(..) => build::decay(variable, Space::Private),
                    _ => build::address_of(variable, pointer),
                };
                let call = ExprKind::Builtin(leave_unset, vec![address]);
                Expr::new(call, Type::Void, function.locals[local].span).into_statement()
            }));
        });
        module.functions[id].body = body;
    }
}

/// The arrays with an index that unrolling is unlikely to make constant, such as a stack's.
fn indexed_at_run_time(body: &Block) -> FxHashSet<LocalId> {
    let mut changing = FxHashSet::default();
    body.walk_statements(&mut |statement| {
        let StmtKind::Expr(expr) = &statement.kind else { return };
        expr.walk(&mut |part| {
            if let ExprKind::Assign(_, target, _) | ExprKind::Step { target, .. } = &part.kind
                && let ExprKind::Local(id) = target.kind
            {
                changing.insert(id);
            }
        });
    });
    let mut arrays = FxHashSet::default();
    body.walk_expressions(&mut |expr| {
        let ExprKind::Index(pointer, index) = &expr.kind else { return };
        let ExprKind::Decay(array) = &pointer.kind else { return };
        let ExprKind::Local(array) = array.kind else { return };
        index.walk(&mut |part| match part.kind {
            ExprKind::Local(id) if !changing.contains(&id) => {}
            ExprKind::Local(_) | ExprKind::Index(..) | ExprKind::WorkItem(..) => {
                arrays.insert(array);
            }
            _ => {}
        });
    });
    arrays
}
