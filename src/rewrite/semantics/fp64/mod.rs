//! Doubles on devices that lack `cl_khr_fp64`: exact in [`software`], or as floats on request.

mod demote;
mod fold;
mod helpers;
mod narrow;
pub mod software;

use std::rc::Rc;

pub use demote::demote;
pub use helpers::{conversion, rounding_of};

use crate::ir::{Pointer, Scalar, Type};

/// The type with another scalar in the place of `double`.
fn replace_double(ty: &Type, by: Scalar) -> Type {
    match ty {
        _ if *ty.base() != Type::DOUBLE => ty.clone(),
        Type::Array(element, length) => Type::Array(Rc::new(replace_double(element, by)), *length),
        Type::Pointer(pointer) => {
            let pointee = replace_double(&pointer.pointee, by);
            Type::Pointer(Rc::new(Pointer { pointee, ..**pointer }))
        }
        _ => Type::Scalar(by),
    }
}
