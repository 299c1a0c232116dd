//! Floating-point results that CUDA fixes and OpenCL leaves to the device.
//!
//! ```text
//! // Before        // After
//! *out = x / y;    *out = cu2cl_divide(x, y);
//! ```

mod denormals;
mod division;
mod extremes;
pub mod tiny;

use crate::headers::Snippet;
use crate::ir::{BuiltinId, Expr, ExprKind, HAS_DENORMALS, Marks, Module, StmtKind, Type, UnaryOp};
use crate::marks::Extension;
use crate::rewrite::Context;
use crate::settings::Settings;

const EXACT_DIVISION: &str = "-cl-fp32-correctly-rounded-divide-sqrt -DCU2CL_EXACT_DIVISION";
const FLUSH: &str = "-cl-denorms-are-zero -DCU2CL_DENORMS_ARE_ZERO";

/// Flushing goes first, since it knows the operations by their plain forms.
pub fn run(module: &mut Module, context: &mut Context) {
    let Settings { floats, abilities, .. } = *context.settings;
    denormals::run(module, floats);
    division::run(module, floats, abilities);
    if !abilities.has_cudas_floats {
        extremes::run(module);
    }
}

/// What a driver must be told, so that it does the work that the output would do itself otherwise.
pub struct BuildOptions {
    pub always: Vec<String>,
    /// For a device that can round division and square root correctly.
    pub exact_division: Option<String>,
    /// For a driver that flushes only `float`.
    pub float_flush: Option<String>,
    /// For a device with denormal floats, if the file has a second form for the others.
    pub denormals: Option<String>,
}

pub fn build_options(module: &Module, settings: &Settings) -> BuildOptions {
    let Settings { floats, abilities, .. } = *settings;
    let (mut always, mut float_flush) = (Vec::new(), None);
    if floats.flushes_to_zero() {
        if abilities.has_cudas_floats || !has_denormals_to_keep(module) {
            always.extend(FLUSH.split(' ').map(str::to_owned));
        } else {
            float_flush = Some(FLUSH.to_owned());
        }
    }
    let is_precise = floats.has_precise_division() || floats.has_precise_square_root();
    BuildOptions {
        always,
        exact_division: is_precise.then(|| EXACT_DIVISION.to_owned()),
        float_flush,
        denormals: module.without_denormals.as_ref().map(|_| format!("-D{HAS_DENORMALS}")),
    }
}

/// A CPU flushes everything or nothing.
fn has_denormals_to_keep(module: &Module) -> bool {
    let extensions = module.extensions();
    let builtins = module.reach(&module.roots).builtins;
    module.roots.iter().any(|&root| extensions.needs(root, Extension::Fp64))
        || builtins.iter().any(|&id| module.builtins[id].marks.keeps_denormals)
}

/// Visits each expression that the device evaluates, operands first.
fn rewrite_expressions(module: &mut Module, mut rewrite: impl FnMut(&mut Module, &mut Expr)) {
    for id in module.callee_first(&module.roots) {
        let mut body = std::mem::take(&mut module.functions[id].body);
        body.walk_statements_mut(&mut |statement| {
            if !matches!(statement.kind, StmtKind::Case(_)) {
                statement.each_expression_mut(&mut |expr| {
                    expr.walk_mut(&mut |part| rewrite(module, part));
                });
            }
        });
        module.functions[id].body = body;
    }
}

/// The builtin for a snippet, which is made once.
fn helper(module: &mut Module, snippet: &'static Snippet) -> BuiltinId {
    pure_builtin(module, Marks::helper(snippet))
}

fn pure_builtin(module: &mut Module, marks: Marks) -> BuiltinId {
    module.builtin_for(marks.pure())
}

fn call(builtin: BuiltinId, arguments: Vec<Expr>) -> Expr {
    let span = arguments[0].span;
    Expr::new(ExprKind::Builtin(builtin, arguments), Type::FLOAT, span)
}

/// The magnitude of a literal, also behind names, signs and conversions.
fn magnitude(module: &Module, expr: &Expr) -> Option<f64> {
    let value = match &expr.kind {
        _ if !expr.ty.as_scalar()?.is_float() => module.literal_value(expr)? as f64,
        ExprKind::Float(value, _) => *value,
        ExprKind::Constant(id) => magnitude(module, &module.constants[*id].value)?,
        ExprKind::Cast { operand, .. } | ExprKind::Unary(UnaryOp::Negate, operand) => {
            magnitude(module, operand)?
        }
        _ => return None,
    };
    Some(if expr.ty == Type::FLOAT { f64::from(value as f32) } else { value }.abs())
}

/// Whether a compiler works it out, exactly and with denormals, as nvcc does.
fn is_constant(expr: &Expr) -> bool {
    use ExprKind::{Binary, Cast, Constant, Float, Integer, SizeOf, Unary};
    let mut are_constant = matches!(
        expr.kind,
        Integer(..) | Float(..) | Constant(_) | SizeOf(_) | Cast { .. } | Unary(..) | Binary(..)
    );
    expr.each_operand(&mut |operand| are_constant = are_constant && is_constant(operand));
    are_constant
}
