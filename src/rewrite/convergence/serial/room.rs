//! Which kernels have room for the staging buffer, which the output calls `staging`.
//!
//! Hosts hold the manifest's `local_bytes` and the dynamic shared memory against what a device has,
//! and know nothing of staging. So a kernel gets it only if it then fits on every device.

use rustc_hash::FxHashSet;

use super::super::scratch;
use crate::ir::{FunctionId, GlobalId, Module, Storage};
use crate::rewrite::interface::variables;

/// The `__local` memory that OpenCL promises.
const LEAST_LOCAL_BYTES: u64 = 32 * 1024;
/// What a variable's alignment may be raised to when a kernel declares it.
const RAISED_ALIGNMENT: u64 = 16;

/// The functions that are reached from a root with no room.
pub fn functions_without_room(module: &Module, max_block: u32) -> FxHashSet<FunctionId> {
    let uses = variables::uses(module);
    let has_room = |root: FunctionId| {
        let Some(kernel) = &module.functions[root].kernel else { return false };
        let shared = uses[&root].iter().map(|&id| most_local_bytes(module, id));
        shared.fold(scratch::most_bytes(kernel, max_block), u64::saturating_add)
            <= LEAST_LOCAL_BYTES
    };
    let without_room: Vec<_> =
        module.roots.iter().copied().filter(|&root| !has_room(root)).collect();
    module.callee_first(&without_room).into_iter().collect()
}

/// How much `__local` memory a variable can take, with the padding before it.
fn most_local_bytes(module: &Module, id: GlobalId) -> u64 {
    let global = &module.globals[id];
    match global.storage {
        Storage::ExternShared => u64::MAX,
        Storage::Shared => {
            let (size, alignment) = module.size_and_alignment(&global.variable.ty);
            let alignment = global.variable.alignment.unwrap_or(alignment);
            size.saturating_add(alignment.max(RAISED_ALIGNMENT))
        }
        _ => 0,
    }
}
