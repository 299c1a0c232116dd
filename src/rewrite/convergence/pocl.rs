//! PoCL 7.1's default method miscompiles `do … while` around a barrier, even where every work-item
//! takes the same turns. Kernels that have such a loop ask for its `cbs` method.

use rustc_hash::FxHashSet;

use super::program::holds_barrier;
use crate::ir::{FunctionId, LoopForm, Module, StmtKind};

/// `order` has callees first.
pub fn mark_kernels(module: &mut Module, order: &[FunctionId]) {
    let (mut waiting, mut affected) = (FxHashSet::default(), FxHashSet::default());
    for &id in order {
        let function = &module.functions[id];
        let mut is_affected = function.callees().iter().any(|callee| affected.contains(callee));
        function.body.walk_statements(&mut |statement| {
            if let StmtKind::Loop(repeat) = &statement.kind
                && repeat.form == LoopForm::DoWhile
            {
                let repeats = repeat
                    .condition
                    .as_ref()
                    .is_none_or(|test| module.literal_value(test) != Some(0));
                is_affected |= repeats && holds_barrier(module, &repeat.body, &waiting);
            }
        });
        waiting.extend(holds_barrier(module, &function.body, &waiting).then_some(id));
        affected.extend(is_affected.then_some(id));
        if let Some(kernel) = &mut module.functions[id].kernel {
            kernel.needs_pocl_cbs = is_affected;
        }
    }
}
