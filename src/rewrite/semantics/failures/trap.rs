//! Defines the functions that report a trap for code that no source names the library's `__trap` in:
//! PTX's `trap`, and a call through a pointer to no function.

use crate::ir::{
    Expr, ExprKind, FunctionId, Global, GlobalId, Marks, Module, Origin, Space, Storage, Type,
    Variable,
};
use crate::marks::Buffer;
use crate::marks::{Atomic, Intrinsic};
use crate::source::Span;

/// What `shared/failure_report.h` takes, and the value of its first word.
const REPORT_WORDS: u64 = 256;
const TRAPPED: i128 = 2;

/// Gives a body to each of these functions that has the mark `reports_trap`.
pub fn define(module: &mut Module, functions: &[FunctionId]) {
    for &id in functions {
        if !module.functions[id].origin.marks.reports_trap {
            continue;
        }
        let expr = |kind, ty| Expr::new(kind, ty, Span::default());
        let report = report(module);
        let ty = module.globals[report].variable.ty.clone();
        let report = expr(ExprKind::Global(report), ty.clone());
        let address =
            expr(ExprKind::AddressOf(report.into()), Type::pointer_to(ty, Space::Private));
        let word = address.cast(Type::pointer_to(Type::UINT, Space::Private));
        let operands = vec![word, Expr::integer(0, Type::UINT), Expr::integer(TRAPPED, Type::UINT)];
        let swap = Intrinsic::Atomic(Atomic::CompareAndSwap);
        let builtin = module.add_builtin(Marks::opencl("atomic_cmpxchg").doing(swap));
        let exchange = expr(ExprKind::Builtin(builtin, operands), Type::UINT);
        module.functions[id].body = vec![exchange.into_statement()].into();
    }
}

/// The library's buffer, or one like it.
fn report(module: &mut Module) -> GlobalId {
    let is_report = |global: &Global| global.origin.marks.buffer == Some(Buffer::Assertions);
    let existing = module.globals.iter().find(|(_, global)| is_report(global)).map(|(id, _)| id);
    existing.unwrap_or_else(|| {
        let name = Buffer::Assertions.name().to_owned();
        let ty = Type::Array(Type::UINT.into(), REPORT_WORDS);
        let marks = Marks { buffer: Some(Buffer::Assertions), ..Marks::default() };
        module.globals.alloc(Global {
            variable: Variable { name: name.clone(), ty, ..Variable::default() },
            storage: Storage::Device,
            initializer: None,
            image: None,
            is_unknown_to_host: false,
            origin: Origin { source_name: name, is_library: true, marks, ..Origin::default() },
        })
    })
}
