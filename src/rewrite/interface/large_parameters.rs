//! Keeps a whole program's kernels within the bytes of parameters that OpenCL promises. Other hosts
//! count on the signatures, so for them it only warns.
//!
//! ```text
//! // Before                  // After
//! kernel void k(Big big) {   kernel void k(__global uchar* big_argument) {
//!                                Big big = *(__global Big*)big_argument;
//! ```
//!
//! One that is only read is read where it lies, and not copied into each thread.

use std::cmp::Reverse;
use std::rc::Rc;

use super::arenas;
use super::describe::Description;
use crate::diagnostics::{Code, Problem};
use crate::ir::{Block, Expr, ExprKind, Function, LocalId, Module, Scalar, Space, Type, build};
use crate::rewrite::Context;
use crate::settings::Settings;

/// CUDA allows 32,764. Intel's compiler refuses a whole file for one kernel above 2,048.
const PROMISED_BYTES: u64 = 1024;
/// The most pointers in a kernel's structs that may each be a parameter too.
pub const MOST_MEMBER_POINTERS: usize = 96;

pub fn are_limited(settings: &Settings) -> bool {
    settings.is_whole_program && !settings.abilities.takes_large_parameters
}

/// Passes the largest structs in buffers, until the rest fit.
pub fn run(module: &mut Module, description: &mut Description, context: &mut Context) {
    let settings = context.settings;
    if settings.abilities.takes_large_parameters {
        return;
    }
    let room = PROMISED_BYTES - if settings.uses_arenas { arenas::PARAMETER_BYTES } else { 0 };
    for root in module.roots.clone() {
        let mut kernel = std::mem::take(&mut module.functions[root]);
        let mut structs = Vec::new();
        let mut bytes = 0;
        for (index, &id) in kernel.parameters.iter().enumerate() {
            let ty = &kernel.locals[id].ty;
            let (size, alignment) = module.size_and_alignment(ty);
            // With the most padding that can precede it.
            let size = size + alignment.saturating_sub(4) * u64::from(ty.as_pointer().is_none());
            bytes += size;
            structs.extend(ty.as_struct().map(|_| (Reverse(size), index, id)));
        }
        if !settings.is_whole_program && kernel.kernel.is_some() && bytes > room {
            context.problems.push((root, warning(&kernel)));
        }
        structs.sort_by_key(|&(size, ..)| size);
        for (Reverse(size), index, id) in structs {
            if bytes <= room || size <= 8 || !settings.is_whole_program {
                break;
            }
            bytes -= size - 8;
            let buffer = Type::pointer_to(Type::Scalar(Scalar::UChar), Space::Global);
            let buffer = build::replace_parameter(&mut kernel, index, buffer);
            let pointer = Type::pointer_to(kernel.locals[id].ty.clone(), Space::Global);
            let value = build::dereference(build::explicit_cast(buffer, pointer));
            if is_only_read(&kernel.body, id) {
                read_in_place(&mut kernel.body, id, &value);
            } else {
                kernel.body.statements.insert(0, build::declare(id, Some(value)));
            }
            description.pass_in_buffer(root, index);
        }
        module.functions[root] = kernel;
    }
}

/// Whether it is the variable, or a member or element within it.
fn is_within(place: &Expr, id: LocalId) -> bool {
    match &place.kind {
        ExprKind::Member(whole, _) => is_within(whole, id),
        ExprKind::Index(array, _) => is_array_within(array, id),
        _ => place.as_local() == Some(id),
    }
}

/// The arrays of a `const` struct are behind a cast.
fn is_array_within(pointer: &Expr, id: LocalId) -> bool {
    match &pointer.kind {
        ExprKind::Decay(array) => is_within(array, id),
        ExprKind::Cast { operand, .. } => {
            pointer.ty.as_pointer().is_some() && is_array_within(operand, id)
        }
        _ => false,
    }
}

/// Nothing writes to it, and no pointer into it goes further than a subscript.
fn is_only_read(body: &Block, id: LocalId) -> bool {
    let (mut others, mut subscripts) = (0, 0);
    body.walk_expressions(&mut |expr| match &expr.kind {
        ExprKind::AddressOf(place) | ExprKind::Decay(place) if is_within(place, id) => others += 1,
        ExprKind::Index(array, _) if is_array_within(array, id) => subscripts += 1,
        _ if expr.assigned_place().is_some_and(|place| is_within(place, id)) => others += 1,
        _ => {}
    });
    others == subscripts
}

fn read_in_place(body: &mut Block, id: LocalId, whole: &Expr) {
    body.walk_expressions_mut(&mut |expr| {
        if is_array_within(expr, id)
            && let Type::Pointer(pointer) = &mut expr.ty
        {
            Rc::make_mut(pointer).space = Space::Global;
        }
    });
    body.walk_expressions_mut(&mut |expr| {
        if expr.as_local() == Some(id) {
            expr.kind = whole.kind.clone();
        }
    });
}

fn warning(kernel: &Function) -> Problem {
    let message = format!(
        "the parameters of `{}` take more than the {PROMISED_BYTES} bytes that OpenCL promises",
        kernel.origin.source_name
    );
    Problem::new(Code::LargeParameters, kernel.origin.span, message)
}
