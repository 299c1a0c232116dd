//! Makes a second form of all that needs doubles, for devices that lack them. It is exact: a
//! `ulong` holds a double's bits, and integers compute with them.
//!
//! ```text
//! // Before                    // After, in `Module::without_doubles`
//! double y = x[0] / x[1];      cu2cl_double y = cu2cl_soft_divide(x[0], x[1]);
//! ```
//!
//! It is made last, from the finished module. So both forms have the same names, layouts and
//! parameters, and share whatever has no doubles.

use rustc_hash::FxHashMap;

use super::helpers::{self, software};
use super::{fold, narrow, replace_double};
use crate::ir::{
    Alias, AliasId, BinaryOp, Builtin, BuiltinId, Expr, ExprKind, Function, FunctionId, Marks,
    Module, Origin, Scalar, Spaces, StmtKind, Type, UnaryOp, Use, Variable, build, snippet,
};
use crate::marks::{Extension, Intrinsic, Standard, Template};
use crate::rewrite::Context;
use crate::rewrite::semantics::operations;

/// For each root, the first operation that has no such form, or else the first that is computed in
/// software, if there is any.
pub fn run(module: &mut Module, context: &mut Context) -> FxHashMap<FunctionId, Use> {
    let settings = context.settings;
    let extensions = module.extensions();
    let mut roots = module.roots.clone();
    roots.retain(|&root| extensions.needs(root, Extension::Fp64));
    if roots.is_empty() || settings.abilities.has_doubles || settings.abilities.takes_ptx {
        return FxHashMap::default();
    }

    let mut other = Module { roots, ..module.clone() };
    let origin = Origin { is_library: true, ..Origin::default() };
    let alias = Alias { name: "cu2cl_double".into(), scalar: Scalar::ULong, origin };
    let mut softener = Softener {
        alias: other.aliases.alloc(alias),
        module: &mut other,
        fuses: settings.floats.allows_contraction(),
    };
    softener.all();
    debug_assert_eq!(other.validate(Spaces::Inferred), Ok(()), "with software doubles");

    let mut uses = other.first_uses(|marks| marks.is_software_double);
    let refused = other.first_uses(|marks| marks.extension == Some(Extension::Fp64));
    other.roots.retain(|root| !refused.contains_key(root));
    uses.extend(refused);
    module.without_doubles = (!other.roots.is_empty()).then(|| other.into());
    uses
}

struct Softener<'m> {
    module: &'m mut Module,
    /// What the new form calls `double`.
    alias: AliasId,
    fuses: bool,
}

impl Softener<'_> {
    fn all(&mut self) {
        let reach = self.module.reach(&self.module.roots);
        for id in reach.functions {
            let mut function = std::mem::take(&mut self.module.functions[id]);
            self.function(&mut function);
            self.module.functions[id] = function;
        }
        for id in reach.globals {
            let mut global = self.module.globals[id].clone();
            self.variable(&mut global.variable);
            if let Some(initializer) = &mut global.initializer {
                let bytes = global.image.as_ref().map_or(&[][..], |image| &image.bytes);
                self.initializer(initializer, bytes);
            }
            self.module.globals[id] = global;
        }
        for id in reach.structs {
            let mut record = self.module.structs[id].clone();
            if record.has_opencl_twin() && record.fields[0].variable.ty == Type::DOUBLE {
                record.name = format!("ulong{}", record.fields.len());
                record.origin.marks.opencl = Some(Template::new(&record.name));
            }
            record.fields.iter_mut().for_each(|field| self.variable(&mut field.variable));
            self.module.structs[id] = record;
        }
        for alias in self.module.aliases.values_mut().filter(|it| it.scalar == Scalar::Double) {
            if alias.name == alias.scalar.name() {
                alias.name = Scalar::ULong.name().into();
            }
            alias.scalar = Scalar::ULong;
        }
    }

    fn function(&mut self, function: &mut Function) {
        operations::write_out_assignments(self.module, function, Scalar::Double);
        function.body.walk_statements_mut(&mut |statement| {
            if let StmtKind::Case(Some((label, value))) = &mut statement.kind
                && fold::has_doubles(self.module, label)
            {
                *label = Expr::integer(*value, label.ty.clone());
            }
            statement.each_expression_mut(&mut |expr| {
                expr.walk_mut(&mut |part| {
                    if takes_double(part) {
                        operations::write_out_operator(self.module, part);
                    }
                    fold::node(self.module, part);
                    narrow::node(self.module, part);
                });
                self.expression(expr);
            });
        });
        function.locals.values_mut().for_each(|variable| self.variable(variable));
        if *function.result.base() == Type::DOUBLE {
            function.result = replace_double(&function.result, Scalar::ULong);
            function.result_alias.get_or_insert(self.alias);
        }
    }

    fn variable(&self, variable: &mut Variable) {
        if *variable.ty.base() == Type::DOUBLE {
            variable.ty = replace_double(&variable.ty, Scalar::ULong);
            variable.alias.get_or_insert(self.alias);
        }
        for bound in &mut variable.bounds {
            bound.take_if(|bound| fold::has_doubles(self.module, bound));
        }
    }

    /// It must stay constant, so its numbers are read from the bytes that it comes to. Missing
    /// ones are zero.
    fn initializer(&mut self, expr: &mut Expr, bytes: &[u8]) {
        let has_doubles = expr.ty.as_scalar().is_some() && fold::has_doubles(self.module, expr);
        match (&mut expr.kind, &expr.ty) {
            (ExprKind::Composite(parts), ty) => {
                for (index, part) in parts.iter_mut().enumerate() {
                    let offset = match ty.as_struct() {
                        Some(id) => self.module.structs[id].fields[index].offset,
                        None => index as u64 * self.module.size_and_alignment(&part.ty).0,
                    };
                    self.initializer(part, bytes.get(offset as usize..).unwrap_or_default());
                }
            }
            (ExprKind::Union(_, part), _) => self.initializer(part, bytes),
            (_, &Type::Scalar(scalar)) if has_doubles => *expr = number(scalar, bytes),
            _ => {
                expr.walk_mut(&mut |part| fold::node(self.module, part));
                self.expression(expr);
            }
        }
        expr.ty = replace_double(&expr.ty, Scalar::ULong);
    }

    /// An operation goes before its operands, whose types say what it is.
    fn expression(&mut self, expr: &mut Expr) {
        if let Some(replacement) = self.operation(expr) {
            *expr = Expr { span: expr.span, ..replacement };
        }
        if let ExprKind::Builtin(id, operands) = &mut expr.kind {
            *id = self.builtin(*id, operands, &expr.ty);
        }
        expr.each_operand_mut(&mut |operand| self.expression(operand));
        expr.ty = replace_double(&expr.ty, Scalar::ULong);
    }

    fn operation(&mut self, expr: &mut Expr) -> Option<Expr> {
        let ty = expr.ty.clone();
        if self.fuses
            && ty == Type::DOUBLE
            && let Some(operands) = operations::take_fused(expr)
        {
            return Some(self.call(software(snippet!("cu2cl_soft_fma"), ""), operands.into(), ty));
        }
        match &mut expr.kind {
            ExprKind::Float(value, _) if ty == Type::DOUBLE => {
                Some(build::hexadecimal(value.to_bits(), Type::ULONG))
            }
            ExprKind::SizeOf(measured) => {
                *measured = replace_double(measured, Scalar::ULong);
                None
            }
            ExprKind::Unary(UnaryOp::Negate, operand) if ty == Type::DOUBLE => Some(self.call(
                software(snippet!("cu2cl_soft_negate"), ""),
                vec![operand.take()],
                ty,
            )),
            ExprKind::Binary(op, left, right) if left.ty == Type::DOUBLE => {
                Some(self.binary(*op, left.take(), right.take()))
            }
            ExprKind::Cast { operand, .. } => match (operand.ty.as_scalar()?, ty.as_scalar()?) {
                (Scalar::Double, Scalar::Double) => None,
                (Scalar::Double, Scalar::Bool) => {
                    Some(self.binary(BinaryOp::NotEqual, operand.take(), build::zero(Type::DOUBLE)))
                }
                (from @ Scalar::Double, to) | (from, to @ Scalar::Double) => {
                    Some(self.call(helpers::conversion(from, to, None), vec![operand.take()], ty))
                }
                _ => None,
            },
            _ => None,
        }
    }

    fn binary(&mut self, op: BinaryOp, left: Expr, right: Expr) -> Expr {
        use BinaryOp::*;
        let (snippet, operands) = match op {
            Add => (snippet!("cu2cl_soft_add"), vec![left, right]),
            Subtract => (snippet!("cu2cl_soft_subtract"), vec![left, right]),
            Multiply => (snippet!("cu2cl_soft_multiply"), vec![left, right]),
            Divide => (snippet!("cu2cl_soft_divide"), vec![left, right]),
            Less => (snippet!("cu2cl_soft_less"), vec![left, right]),
            LessEqual => (snippet!("cu2cl_soft_less_equal"), vec![left, right]),
            Greater => (snippet!("cu2cl_soft_less"), vec![right, left]),
            GreaterEqual => (snippet!("cu2cl_soft_less_equal"), vec![right, left]),
            Equal => (snippet!("cu2cl_soft_equal"), vec![left, right]),
            NotEqual => return build::not(self.binary(Equal, left, right)),
            _ => unreachable!("doubles have no other operator"),
        };
        let is_number = matches!(op, Add | Subtract | Multiply | Divide);
        self.call(
            software(snippet, ""),
            operands,
            if is_number { Type::DOUBLE } else { Type::BOOL },
        )
    }

    fn call(&mut self, marks: Marks, operands: Vec<Expr>, ty: Type) -> Expr {
        let span = operands[0].span;
        Expr::new(ExprKind::Builtin(self.module.builtin_for(marks), operands), ty, span)
    }

    /// One that has no counterpart goes on needing the extension.
    fn builtin(&mut self, id: BuiltinId, operands: &[Expr], result: &Type) -> BuiltinId {
        let Builtin { name, marks } = &self.module.builtins[id];
        let has_doubles =
            operands.iter().map(|it| &it.ty).chain([result]).any(|it| *it == Type::DOUBLE)
                || marks.support.iter().any(|snippet| snippet.needs_doubles);
        let takes_any_type = marks.intrinsic == Some(Intrinsic::FreshLoad);
        if !has_doubles || takes_any_type || marks.is_software_double {
            return id;
        }
        let types = operands.first().and_then(|first| first.ty.as_scalar()).zip(result.as_scalar());
        let replacement = match marks.standard() {
            Some(Standard::AsDouble) => Some(Marks::opencl("as_ulong")),
            Some(function) if function.is_bit_cast() => return id,
            _ => helpers::counterpart(marks, types),
        };
        match replacement {
            Some(marks) if marks.extension.is_none() => self.module.builtin_for(marks),
            // A refusal quotes the name.
            _ => {
                let unchanged = || Marks { extension: Some(Extension::Fp64), ..marks.clone() };
                let builtin =
                    Builtin { name: name.clone(), marks: replacement.unwrap_or_else(unchanged) };
                self.module.builtins.alloc(builtin)
            }
        }
    }
}

fn takes_double(expr: &Expr) -> bool {
    let mut found = false;
    expr.each_operand(&mut |operand| found |= operand.ty == Type::DOUBLE);
    found
}

/// The literal for the first bytes.
fn number(scalar: Scalar, bytes: &[u8]) -> Expr {
    let bytes = bytes.iter().take(scalar.size() as usize);
    let bits = bytes.rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte));
    let ty = Type::Scalar(scalar);
    match scalar {
        Scalar::Double => build::hexadecimal(bits, Type::ULONG),
        Scalar::Float => {
            let value = f32::from_bits(bits as u32).into();
            Expr::new(ExprKind::Float(value, None), ty, Default::default())
        }
        _ if scalar.contains(bits.into()) => Expr::integer(bits.into(), ty),
        _ => Expr::integer(i128::from(bits) - (1 << (8 * scalar.size())), ty),
    }
}
