//! Keeps a thread's frame small, by moving its largest variables to global memory.
//!
//! A frame is copied at each change of thread, and on a CPU a whole work-group's lie on one stack.

use rustc_hash::FxHashMap;

use crate::ir::{FunctionId, Module, Space};

const MOST_BYTES: u64 = 1024;
/// That of `resume_at`, which always stays.
const LEAST_LIMIT: u64 = 4;

pub fn limit_frame(module: &mut Module, thread: FunctionId) {
    let (order, mut limit) = (module.callee_first(&[thread]), MOST_BYTES);
    while limit >= LEAST_LIMIT && frame_bytes(module, &order) > MOST_BYTES {
        for &id in &order {
            for local in module.functions[id].declared_locals() {
                let size = module.size_and_alignment(&module.functions[id].locals[local].ty).0;
                let variable = &mut module.functions[id].locals[local];
                if variable.is_saved && size > limit {
                    (variable.is_saved, variable.space) = (false, Space::Global);
                }
            }
        }
        limit /= 2;
    }
}

/// Of the last of these functions, which come after their callees. Padding is not counted.
fn frame_bytes(module: &Module, order: &[FunctionId]) -> u64 {
    let (mut totals, mut total) = (FxHashMap::default(), 0);
    for &id in order {
        let function = &module.functions[id];
        let saved = function.locals.values().filter(|variable| variable.is_saved);
        let own = saved.map(|variable| module.size_and_alignment(&variable.ty).0);
        let nested = function.callees().into_iter().map(|callee| totals[&callee]);
        total = own.chain(nested).fold(0, u64::saturating_add);
        totals.insert(id, total);
    }
    total
}
