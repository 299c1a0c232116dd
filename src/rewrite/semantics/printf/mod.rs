//! Rewrites CUDA's `printf`.
//!
//! ```text
//! // Before               // After
//! printf("%lld\n", n);    printf("%ld\n", n);
//! ```
//!
//! In a whole program, calls leave [`records`] that the runtime formats, as in CUDA. Other hosts
//! know of no such buffer, so their kernels print in a [`direct`] way, by OpenCL's `printf`.

mod choices;
mod direct;
mod format;
mod records;
mod strings;

use crate::diagnostics::{Code, Problem};
use crate::ir::{Builtin, BuiltinId, Expr, ExprKind, Marks, Module, Pointer, Scalar, Space, Type};
use crate::marks::Intrinsic;
use crate::rewrite::Context;

pub fn run(module: &mut Module, context: &mut Context) {
    let builtins = module.builtins.iter();
    let printfs: Vec<_> = builtins.filter(|(_, it)| is_printf(it)).map(|(id, _)| id).collect();
    match context.settings.is_whole_program {
        _ if printfs.is_empty() => {}
        true => records::run(module, &printfs, context),
        false => direct::run(module, &printfs, context),
    }
}

pub fn is_printf(builtin: &Builtin) -> bool {
    builtin.marks.intrinsic == Some(Intrinsic::Printf)
}

/// A part of printing.
fn helper(module: &mut Module, marks: Marks) -> BuiltinId {
    module.builtins.alloc(Builtin { name: "printf".into(), marks: marks.doing(Intrinsic::Printf) })
}

fn text_pointer(space: Space) -> Type {
    let pointee = Type::Scalar(Scalar::Char);
    Type::Pointer(Pointer { pointee, space, is_const: true, ..Pointer::default() }.into())
}

/// The `float` that this argument promotes. Printing it as it is needs no `cl_khr_fp64`.
fn promoted_float(argument: &Expr) -> Option<&Expr> {
    match &argument.kind {
        ExprKind::Cast { operand, .. }
            if operand.ty == Type::FLOAT && argument.ty == Type::DOUBLE =>
        {
            Some(operand)
        }
        _ => None,
    }
}

/// Local memory may start at zero, where CUDA's addresses never do.
fn may_be_null(pointer: &Expr) -> bool {
    !matches!(pointer.kind, ExprKind::AddressOf(_) | ExprKind::Decay(_))
        && pointer.ty.as_pointer().is_none_or(|pointer| pointer.space != Space::Local)
}

fn given_a_class(argument: &Expr) -> Problem {
    Problem::new(Code::Printf, argument.span, "`printf` is given a class")
        .help("convert it to a number, or print its members")
}
