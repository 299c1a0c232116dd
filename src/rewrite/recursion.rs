//! Refuses recursion, which OpenCL C forbids.

use rustc_hash::FxHashMap;

use super::Context;
use crate::diagnostics::{Code, Problem};
use crate::ir::{ExprKind, FunctionId, Module, post_order};

pub fn refuse(module: &mut Module, context: &mut Context) {
    let order = module.callee_first(&module.roots);
    let rank: FxHashMap<_, _> = order.iter().zip(0usize..).map(|(&id, rank)| (id, rank)).collect();
    for &caller in &order {
        module.functions[caller].body.walk_expressions(&mut |expr| {
            // Callees come first, unless the call closes a cycle.
            if let ExprKind::Call(callee, _) = expr.kind
                && rank[&callee] >= rank[&caller]
            {
                let name =
                    |id: FunctionId| format!("`{}`", module.functions[id].origin.source_name);
                let cycle = path(module, callee, caller).into_iter().chain([callee]).map(name);
                let cycle = cycle.collect::<Vec<_>>().join(" calls ");
                let problem =
                    Problem::new(Code::Recursion, expr.span, format!("recursion: {cycle}")).help(
                        "use a loop, with an array as its stack, or a template that counts down",
                    );
                context.problems.push((caller, problem));
            }
        });
    }
}

/// A chain of calls from one function to another, with both ends.
fn path(module: &Module, from: FunctionId, to: FunctionId) -> Vec<FunctionId> {
    let mut caller_of = FxHashMap::default();
    post_order([from], |caller| {
        let callees = if caller == to { Vec::new() } else { module.functions[caller].callees() };
        for &callee in callees.iter().filter(|&&callee| callee != from) {
            caller_of.entry(callee).or_insert(caller);
        }
        callees
    });
    let mut path: Vec<_> =
        std::iter::successors(Some(to), |id| caller_of.get(id).copied()).collect();
    path.reverse();
    path
}
