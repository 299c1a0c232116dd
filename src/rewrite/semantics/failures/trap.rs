//! Defines the functions that report a trap for code that no source names the library's `__trap` in:
//! PTX's `trap`, and a call through a pointer to no function.

use crate::ir::{
    Expr, ExprKind, FunctionId, Global, GlobalId, Marks, Module, Origin, Space, Storage, Type,
    Variable, build,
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
        let word = report_address(module);
        let operands = vec![word, Expr::integer(0, Type::UINT), Expr::integer(TRAPPED, Type::UINT)];
        let swap = Intrinsic::Atomic(Atomic::CompareAndSwap);
        let builtin = module.add_builtin(Marks::opencl("atomic_cmpxchg").doing(swap));
        let exchange = expr(ExprKind::Builtin(builtin, operands), Type::UINT);
        module.functions[id].body = vec![exchange.into_statement()].into();
    }
}

/// Of the report's first word, which is zero until a thread fails.
pub fn report_address(module: &mut Module) -> Expr {
    let id = report(module);
    let ty = module.globals[id].variable.ty.clone();
    let report = Expr::new(ExprKind::Global(id), ty.clone(), Span::default());
    match ty {
        Type::Struct(_) => {
            let pointer = Type::pointer_to(Type::UINT, Space::Private);
            build::address_of(build::member(report, 0, Type::UINT), pointer)
        }
        _ => build::decay(report, Space::Private),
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
