//! Makes a second form of the whole file, for devices that may take denormal floats for zero. It
//! has them all the same, by the functions of `support/tiny_*.cl`.
//!
//! ```text
//! // Before                // After, in `Module::without_denormals`
//! y[i] += a * exp(x);      y[i] = cu2cl_tiny_multiply_add(a, cu2cl_tiny_exp(x), y[i]);
//! ```
//!
//! It is made last, from the finished module and its software doubles. So all forms have the same
//! names, layouts and parameters.

use super::{call, helper, is_constant};
use crate::ir::{
    BinaryOp, BuiltinId, Expr, ExprKind, Marks, Module, Scalar, StmtKind, Type, UnaryOp, build,
    snippet,
};
use crate::marks::Standard;
use crate::rewrite::Context;
use crate::rewrite::semantics::{fp64, operations};
use crate::settings::{FloatOptions, Settings};

pub fn run(module: &mut Module, context: &mut Context) {
    let Settings { floats, abilities, software_denormals, is_whole_program, .. } =
        *context.settings;
    if !(software_denormals || is_whole_program) || abilities.has_cudas_floats {
        return;
    }
    let mut is_needed = false;
    for id in module.callee_first(&module.roots) {
        let body = &module.functions[id].body;
        body.walk_expressions(&mut |expr| is_needed |= needs_denormals(module, expr, floats));
    }
    if !is_needed {
        return;
    }
    let mut other = Module { comments: Default::default(), ..module.clone() };
    let is_complete = rewrite(&mut other, floats)
        && other.without_doubles.as_mut().is_none_or(|module| rewrite(module, floats));
    // Without it, those devices refuse the kernels.
    module.without_denormals = is_complete.then(|| other.into());
}

/// Whether a device that flushes could give this operation another result than CUDA's.
pub fn needs_denormals(module: &Module, expr: &Expr, options: FloatOptions) -> bool {
    let is_float = |expr: &Expr| expr.ty == Type::FLOAT;
    match &expr.kind {
        ExprKind::Builtin(id, operands) => {
            let marks = &module.builtins[*id].marks;
            let takes_float = operands.iter().any(is_float);
            (marks.keeps_denormals || !options.flushes_to_zero())
                && (takes_float && marks.heeds_denormals()
                    || (takes_float || is_float(expr)) && counterpart(marks).is_some()
                    || is_float(expr) && operands.iter().any(|it| it.ty == Type::DOUBLE))
        }
        _ if options.flushes_to_zero() => false,
        ExprKind::Assign(Some(_), _, value) => is_float(value),
        ExprKind::Binary(_, operand, _) | ExprKind::Unary(UnaryOp::Negate, operand) => {
            is_float(operand) && !is_constant(expr)
        }
        ExprKind::Cast { operand, .. } => {
            use Scalar::{Bool, Double, Float};
            let types = operand.ty.as_scalar().zip(expr.ty.as_scalar());
            matches!(types, Some((Float, Double | Bool) | (Double, Float))) && !is_constant(expr)
        }
        _ => false,
    }
}

fn counterpart(marks: &Marks) -> Option<Marks> {
    match marks.approximates {
        Some(Standard::Divide) => Some(Marks::helper(snippet!("cu2cl_tiny_divide"))),
        Some(function) => counterpart(&Marks::opencl(function.name())),
        None => operations::counterpart(marks, "cu2cl_tiny_"),
    }
}

/// Whether it gives the same for all tiny operands of one sign, and never a denormal number.
fn sees_only_the_sign(function: Standard) -> bool {
    use Standard::*;
    matches!(function, Floor | Ceil | Trunc | Round | Rint | Cos | Cospi | Acos | Cosh | Acosh)
}

/// Tells whether every operation has such a form.
fn rewrite(module: &mut Module, options: FloatOptions) -> bool {
    let functions = module.callee_first(&module.roots);
    let mut rewriter = Rewriter { module, options, is_complete: true };
    for id in functions {
        let mut function = std::mem::take(&mut rewriter.module.functions[id]);
        if !options.flushes_to_zero() {
            operations::write_out_assignments(rewriter.module, &mut function, Scalar::Float);
        }
        function.body.walk_statements_mut(&mut |statement| {
            if !matches!(statement.kind, StmtKind::Case(_)) {
                statement.each_expression_mut(&mut |expr| rewriter.expression(expr));
            }
        });
        rewriter.module.functions[id] = function;
    }
    rewriter.is_complete
}

struct Rewriter<'m> {
    module: &'m mut Module,
    options: FloatOptions,
    is_complete: bool,
}

impl Rewriter<'_> {
    fn expression(&mut self, expr: &mut Expr) {
        let is_needed = needs_denormals(self.module, expr, self.options);
        if is_needed {
            operations::write_out_operator(self.module, expr);
            if self.options.allows_contraction()
                && let Some(operands) = operations::take_fused(expr)
            {
                let mut operands = Vec::from(operands);
                operands.iter_mut().for_each(|operand| self.expression(operand));
                *expr = call(helper(self.module, snippet!("cu2cl_tiny_multiply_add")), operands);
                return;
            }
        }
        expr.each_operand_mut(&mut |operand| self.expression(operand));
        if is_needed {
            *expr = Expr { span: expr.span, ..self.operation(expr.take()) };
        }
    }

    fn operation(&mut self, Expr { kind, ty, span, .. }: Expr) -> Expr {
        match kind {
            ExprKind::Binary(op, left, right) => self.binary(op, *left, *right),
            ExprKind::Unary(_, operand) => {
                call(helper(self.module, snippet!("cu2cl_tiny_negate")), vec![*operand])
            }
            ExprKind::Cast { operand, .. } if ty == Type::BOOL => {
                self.binary(BinaryOp::NotEqual, *operand, build::zero(Type::FLOAT))
            }
            ExprKind::Cast { operand, .. } => self.conversion(*operand, None),
            ExprKind::Builtin(id, operands) => Expr { span, ..self.builtin(id, operands, ty) },
            _ => unreachable!("nothing else needs denormals, once assignments are written out"),
        }
    }

    fn binary(&mut self, op: BinaryOp, left: Expr, right: Expr) -> Expr {
        use BinaryOp::*;
        let (snippet, operands, ty) = match op {
            Add => (snippet!("cu2cl_tiny_add"), [left, right], Type::FLOAT),
            Subtract => (snippet!("cu2cl_tiny_subtract"), [left, right], Type::FLOAT),
            Multiply => (snippet!("cu2cl_tiny_multiply"), [left, right], Type::FLOAT),
            Divide => (snippet!("cu2cl_tiny_divide"), [left, right], Type::FLOAT),
            Less => (snippet!("cu2cl_tiny_less"), [left, right], Type::BOOL),
            LessEqual => (snippet!("cu2cl_tiny_less_equal"), [left, right], Type::BOOL),
            Greater => (snippet!("cu2cl_tiny_less"), [right, left], Type::BOOL),
            GreaterEqual => (snippet!("cu2cl_tiny_less_equal"), [right, left], Type::BOOL),
            Equal => (snippet!("cu2cl_tiny_equal"), [left, right], Type::BOOL),
            NotEqual => return build::not(self.binary(Equal, left, right)),
            _ => unreachable!("floats have no other operator"),
        };
        build::call_builtin(helper(self.module, snippet), operands.into(), ty)
    }

    fn builtin(&mut self, id: BuiltinId, mut operands: Vec<Expr>, ty: Type) -> Expr {
        let marks = &self.module.builtins[id].marks;
        if let Some(marks) = counterpart(marks) {
            return self.apply(marks, operands, ty);
        }
        match (fp64::rounding_of(marks), [&operands[0].ty, &ty]) {
            (Some(_), [&Type::FLOAT, &Type::FLOAT]) => return operands.remove(0),
            (rounding, [&Type::DOUBLE, _] | [_, &Type::DOUBLE]) => {
                return self.conversion(operands.remove(0), rounding);
            }
            _ => {}
        }
        let is_to_integer = fp64::rounding_of(marks).is_some() && ty != Type::FLOAT;
        self.is_complete &= is_to_integer
            || marks.standard().or(marks.approximates).is_some_and(sees_only_the_sign);
        let normal = helper(self.module, snippet!("cu2cl_tiny_normal"));
        for operand in operands.iter_mut().filter(|it| it.ty == Type::FLOAT) {
            *operand = call(normal, vec![operand.take()]);
        }
        build::call_builtin(id, operands, ty)
    }

    /// From `float` to the device's own `double` or back, as software doubles do it.
    fn conversion(&mut self, operand: Expr, rounding: Option<&str>) -> Expr {
        let (float, double) = (Scalar::Float, Scalar::Double);
        if operand.ty == Type::FLOAT {
            let bits =
                self.apply(fp64::conversion(float, double, None), vec![operand], Type::ULONG);
            self.apply(Marks::opencl("as_double"), vec![bits], Type::DOUBLE)
        } else {
            let bits = self.apply(Marks::opencl("as_ulong"), vec![operand], Type::ULONG);
            self.apply(fp64::conversion(double, float, rounding), vec![bits], Type::FLOAT)
        }
    }

    fn apply(&mut self, marks: Marks, operands: Vec<Expr>, ty: Type) -> Expr {
        build::call_builtin(self.module.builtin_for(marks), operands, ty)
    }
}
