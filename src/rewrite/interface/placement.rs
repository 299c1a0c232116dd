//! Decides in which address space each of CUDA's non-automatic variables lives.
//!
//! ```text
//! // Before                                   // After
//! __shared__ int step;                        __local int step;
//! __device__ int total;                       __global int total;
//! __constant__ int scale;                     __constant int scale;
//! __constant__ const int steps[] = {1, 2};    __constant int steps[] = {1, 2};  // Frozen
//! ```

use rustc_hash::FxHashSet;

use super::variables;
use crate::ir::{Expr, ExprKind, Global, GlobalId, Module, Space, Storage, Type};
use crate::rewrite::Context;
use crate::settings::Abilities;

/// The least that OpenCL promises a kernel: `__constant` arguments, and bytes in all.
const CONSTANT_ARGUMENTS: usize = 8;
const CONSTANT_BYTES: u64 = 64 * 1024;

/// Sets each variable's space, and returns those that a host may read or write. `device_constants`
/// are frozen already, but a host knows them.
pub fn run(
    module: &mut Module,
    context: &mut Context,
    device_constants: &[GlobalId],
) -> Vec<GlobalId> {
    let images = module.globals.values().flat_map(|global| &global.image);
    let in_images: FxHashSet<_> =
        images.flat_map(|image| &image.addresses).map(|&(_, target, _)| target).collect();
    let mut unseen = FxHashSet::default();
    for id in module.globals.iter().map(|(id, _)| id).collect::<Vec<_>>() {
        let global = &module.globals[id];
        if global.storage == Storage::Frozen && !device_constants.contains(&id) {
            unseen.insert(id);
        }
        // A program-scope variable has no address that a host could store, nor can it hold one.
        let is_linked = in_images.contains(&id) || holds_pointers(module, &global.variable.ty);
        let (storage, space) = match global.storage {
            // It is a block's that may be parked.
            storage if storage.is_shared() && global.variable.space == Space::Global => continue,
            Storage::Shared | Storage::ExternShared => (global.storage, Space::Local),
            Storage::Device | Storage::Managed => (global.storage, Space::Global),
            _ if in_images.contains(&id) => (Storage::Constant, Space::Global),
            _ if !is_linked && is_never_written(global, context) => {
                (Storage::Frozen, Space::Constant)
            }
            // A `__constant` argument must be a buffer of its own.
            _ if context.settings.uses_arenas => (Storage::Constant, Space::Global),
            _ => (Storage::Constant, Space::Constant),
        };
        (module.globals[id].storage, module.globals[id].variable.space) = (storage, space);
    }
    let used = respect_limits(module, context.settings.abilities);
    let is_for_host = |&(id, global): &(GlobalId, &Global)| match global.storage {
        Storage::Shared | Storage::ExternShared => false,
        Storage::Frozen if unseen.contains(&id) || global.is_unknown_to_host => false,
        _ => !global.origin.is_library || used.contains(&id) || in_images.contains(&id),
    };
    module.globals.iter().filter(is_for_host).map(|(id, _)| id).collect()
}

/// Moves to global memory the constant variables that pointers point to.
pub fn move_addressed_constants(module: &mut Module) {
    let mut addressed = Vec::new();
    for function in module.callee_first(&module.roots) {
        module.functions[function].body.walk_statements(&mut |statement| {
            statement.each_expression(&mut |expr| find_addressed(expr, &mut addressed));
        });
    }
    for id in addressed {
        if module.globals[id].variable.space == Space::Constant {
            move_to_global_memory(&mut module.globals[id]);
        }
    }
}

fn find_addressed(expr: &Expr, found: &mut Vec<GlobalId>) {
    match &expr.kind {
        ExprKind::Index(pointer, index) if matches!(pointer.kind, ExprKind::Decay(_)) => {
            pointer.each_operand(&mut |array| find_addressed(array, found));
            return find_addressed(index, found);
        }
        ExprKind::AddressOf(place) | ExprKind::Decay(place) => {
            found.extend(place.underlying_global())
        }
        _ => {}
    }
    expr.each_operand(&mut |operand| find_addressed(operand, found));
}

fn is_never_written(global: &Global, context: &Context) -> bool {
    let no_host_writes = global.is_unknown_to_host || context.settings.freeze_constants;
    global.storage == Storage::Frozen
        || global.initializer.is_some() && (global.variable.is_const || no_host_writes)
}

pub fn holds_pointers(module: &Module, ty: &Type) -> bool {
    match ty.without_arrays() {
        Type::Struct(id) => module.structs[*id]
            .fields
            .iter()
            .any(|field| holds_pointers(module, &field.variable.ty)),
        other => other.as_pointer().is_some(),
    }
}

/// Moves to global memory what would not fit some kernel, and returns all variables in use.
///
/// A driver may make an argument of each program-scope variable, though NVIDIA's does not. Those go
/// first, as hosts pass the others alike in either space, and the smallest first, as they may fold.
fn respect_limits(module: &mut Module, abilities: Abilities) -> FxHashSet<GlobalId> {
    let mut uses = variables::uses(module);
    let mut used = FxHashSet::default();
    for root in module.roots.clone() {
        let (mut arguments, mut bytes) = (0, 0);
        let mut globals = uses.remove(&root).unwrap_or_default();
        globals.sort_by_key(|&id| match &module.globals[id] {
            Global { storage: Storage::Frozen, variable, .. } => {
                module.size_and_alignment(&variable.ty).0
            }
            _ => u64::MAX,
        });
        for id in globals {
            used.insert(id);
            let global = &module.globals[id];
            if global.variable.space != Space::Constant {
                continue;
            }
            let size = module.size_and_alignment(&global.variable.ty).0;
            let count =
                usize::from(global.storage != Storage::Frozen || !abilities.has_free_tables);
            if arguments + count > CONSTANT_ARGUMENTS || bytes + size > CONSTANT_BYTES {
                move_to_global_memory(&mut module.globals[id]);
            } else {
                (arguments, bytes) = (arguments + count, bytes + size);
            }
        }
    }
    used
}

fn move_to_global_memory(global: &mut Global) {
    (global.storage, global.variable.space) = (Storage::Constant, Space::Global);
}
