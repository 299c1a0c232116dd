//! Floating-point arithmetic, and conversions between all types.
//!
//! Each builtin is one function or one operator, so that a second form can replace it.

use super::registers::literal;
use super::{Form, Lowering, Refusal, Result, scalar};
use crate::ir::ptx::Operand;
use crate::ir::{BinaryOp, Expr, ExprKind, Marks, Scalar, Type, build, snippet};

impl Lowering<'_> {
    pub(super) fn float_operation(&mut self, form: &mut Form) -> Result<()> {
        let ty = form.take_type()?;
        let (destination, sources) =
            form.operands.split_first().ok_or_else(Refusal::instruction)?;
        // OpenCL C rounds to nearest only. An exact result is also a good approximation.
        let is_rounded = form.take_one_of(&["rn", "approx", "full"]) == Some("rn");
        let is_single = ty == Scalar::Float;
        let flushes = form.take("ftz") && is_single;
        let (sum, product) = match is_single {
            true => (snippet!("cu2cl_fadd_rn"), snippet!("cu2cl_fmul_rn")),
            false => (snippet!("cu2cl_dadd_rn"), snippet!("cu2cl_dmul_rn")),
        };
        let (helper, opencl, divide) = (Marks::helper, Marks::opencl, snippet!("cu2cl_divide"));
        let (marks, count) = match form.opcode {
            // Naming the rounding forbids fusing.
            "add" | "sub" if is_rounded => (helper(sum), 2),
            "mul" if is_rounded => (helper(product), 2),
            "div" | "rcp" if is_rounded && is_single => (helper(divide), 2),
            "sqrt" if is_rounded && is_single => (helper(snippet!("cu2cl_sqrt")), 1),
            "add" => (opencl("$0 + $1"), 2),
            "sub" => (opencl("$0 - $1"), 2),
            "mul" => (opencl("$0 * $1"), 2),
            "div" | "rcp" => (opencl("$0 / $1"), 2),
            "fma" | "mad" => (opencl("fma"), 3),
            "min" => (opencl("fmin"), 2),
            "max" => (opencl("fmax"), 2),
            "copysign" => (opencl("copysign($1, $0)"), 2),
            "abs" => (opencl("fabs"), 1),
            "neg" => (opencl("-$0"), 1),
            "ex2" => (opencl("exp2"), 1),
            "lg2" => (opencl("log2"), 1),
            name @ ("sqrt" | "rsqrt" | "sin" | "cos" | "tanh") => (opencl(name), 1),
            "testp" => return self.classify(form, ty),
            _ => return Err(Refusal::instruction()),
        };
        let mut operands = Vec::from_iter((form.opcode == "rcp").then(|| self.number(1.0, ty)));
        if operands.len() + sources.len() != count {
            return Err(Refusal::instruction());
        }
        for source in sources {
            operands.push(self.read_flushed(source, ty, flushes)?);
        }
        if form.opcode == "sub" && is_rounded {
            operands[1] = self.unflushed("-$0", vec![operands[1].take()], ty);
        }
        let value = self.pure(Marks { keeps_denormals: !flushes, ..marks }, operands, ty);
        let value = self.finish(value, flushes, form.take("sat"));
        self.write(destination, value)
    }

    pub(super) fn half_operation(&mut self, form: &mut Form) -> Result<()> {
        let is_pair = form.modifiers.pop() != Some("f16");
        form.take("rn");
        let (destination, sources) =
            form.operands.split_first().ok_or_else(Refusal::instruction)?;
        let [single, pair] = match (form.opcode, sources.len()) {
            ("add", 2) => [snippet!("cu2cl_half_add"), snippet!("cu2cl_half2_add")],
            ("sub", 2) => [snippet!("cu2cl_half_sub"), snippet!("cu2cl_half2_sub")],
            ("mul", 2) => [snippet!("cu2cl_half_mul"), snippet!("cu2cl_half2_mul")],
            ("fma", 3) => [snippet!("cu2cl_half_fma"), snippet!("cu2cl_half2_fma")],
            _ => return Err(Refusal::instruction()),
        };
        let (helper, bits) = if is_pair { (pair, Scalar::UInt) } else { (single, Scalar::UShort) };
        let operands =
            sources.iter().map(|source| self.read(source, bits)).collect::<Result<_>>()?;
        let value = self.pure(Marks::helper(helper), operands, bits);
        self.write(destination, value)
    }

    fn classify(&mut self, form: &mut Form, ty: Scalar) -> Result<()> {
        let [destination, source] = form.operands()?;
        let operand = self.read(source, ty)?;
        let [finite, infinite, nan, normal] = ["isfinite", "isinf", "isnan", "isnormal"]
            .map(|test| self.opencl(test, vec![operand.clone()], Scalar::Bool));
        let zero = self.unflushed("$0 == $1", vec![operand, self.number(0.0, ty)], Scalar::Bool);
        let normal = normal.binary(BinaryOp::Or, zero);
        let value = match form.modifiers.pop() {
            Some("finite") => finite,
            Some("infinite") => infinite,
            Some("number") => self.not(nan),
            Some("notanumber") => nan,
            Some("normal") => normal,
            Some("subnormal") => finite.binary(BinaryOp::And, self.not(normal)),
            _ => return Err(Refusal::instruction()),
        };
        self.write(destination, value)
    }

    fn number(&self, value: f64, ty: Scalar) -> Expr {
        self.expr(ExprKind::Float(value, None), Type::Scalar(ty))
    }

    /// An operation that sees denormal numbers even under `-ftz`.
    fn unflushed(&mut self, template: &str, operands: Vec<Expr>, result: Scalar) -> Expr {
        self.pure(Marks { keeps_denormals: true, ..Marks::opencl(template) }, operands, result)
    }

    /// `.ftz` reads a subnormal `float` as zero.
    pub(super) fn read_flushed(
        &mut self,
        source: &Operand,
        ty: Scalar,
        flushes: bool,
    ) -> Result<Expr> {
        let value = self.read(source, ty)?;
        Ok(self.finish(value, flushes, false))
    }

    fn finish(&mut self, mut value: Expr, flushes: bool, saturates: bool) -> Expr {
        if flushes && value.ty == Type::FLOAT {
            value = self.pure(Marks::helper(snippet!("cu2cl_flush")), vec![value], Scalar::Float);
        }
        match value.ty {
            Type::Scalar(ty) if saturates => {
                value = self.opencl("fmax", vec![value, self.number(0.0, ty)], ty);
                self.opencl("fmin", vec![value, self.number(1.0, ty)], ty)
            }
            _ => value,
        }
    }

    pub(super) fn convert(&mut self, form: &mut Form) -> Result<()> {
        let [destination, source] = form.operands()?;
        let (Some(from), Some(to)) = (form.modifiers.pop(), form.modifiers.pop()) else {
            return Err(Refusal::instruction());
        };
        let (flushes, saturates) = (form.take("ftz"), form.take("sat"));
        let mut value = match from {
            "f16" | "bf16" => {
                let bits = self.read(source, Scalar::UShort)?;
                let marks = match from {
                    "f16" => Marks::helper(snippet!("cu2cl_ptx_from_f16")),
                    _ => Marks::opencl("as_float((uint)$0 << 16)"),
                };
                self.pure(marks, vec![bits], Scalar::Float)
            }
            _ => {
                self.read_flushed(source, scalar(from).ok_or_else(Refusal::instruction)?, flushes)?
            }
        };
        let Type::Scalar(from) = value.ty else { unreachable!("operands are read as numbers") };

        let to_integer = form.take_one_of(&["rni", "rzi", "rmi", "rpi"]);
        let rounding = match to_integer.or_else(|| form.take_one_of(&["rn", "rz", "rm", "rp"])) {
            Some("rz" | "rzi") => ("_rtz", "trunc"),
            Some("rm" | "rmi") => ("_rtn", "floor"),
            Some("rp" | "rpi") => ("_rtp", "ceil"),
            _ => ("_rte", "rint"),
        };
        let Some(to) = scalar(to) else {
            let is_plain =
                from == Scalar::Float && rounding.0 == "_rte" && to_integer.is_none() && !saturates;
            let helper = match to {
                "f16" if is_plain => snippet!("cu2cl_ptx_to_f16"),
                "bf16" if is_plain => snippet!("cu2cl_ptx_to_bf16"),
                _ => return Err(Refusal::instruction()),
            };
            value = self.pure(Marks::helper(helper), vec![value], Scalar::UShort);
            return self.write(destination, value);
        };
        let (name, mode) = (to.name(), rounding.0);
        let template = match (from.is_float(), to.is_float()) {
            _ if from == Scalar::Bool || to == Scalar::Bool => return Err(Refusal::instruction()),
            (false, false) if !saturates => {
                return self.write(destination, value.cast(Type::Scalar(to)));
            }
            (false, false) => format!("convert_{name}_sat"),
            (true, false) => format!("convert_{name}_sat{mode}"),
            (true, true) if to_integer.is_some() => rounding.1.to_owned(),
            _ if from == to => {
                value = self.finish(value, false, saturates);
                return self.write(destination, value);
            }
            (_, true) => format!("convert_{name}{mode}"),
        };
        let is_whole = to.is_float() && from.is_float() && to_integer.is_some();
        let marks = Marks {
            has_fixed_types: to == Scalar::Double && !is_whole,
            keeps_denormals: from.is_float() && !flushes,
            ..Marks::opencl(&template)
        };
        let operand = value.clone();
        value = self.pure(marks, vec![value], if is_whole { from } else { to });
        value = value.cast(Type::Scalar(to));
        // A NaN gives zero, but only the sign bit where 64 bits are involved.
        if from.is_float() && !to.is_float() && (from.size() == 8 || to.size() == 8) {
            let is_nan = self.opencl("isnan", vec![operand], Scalar::Bool);
            value = build::conditional(is_nan, literal(1 << (8 * to.size() - 1), to), value);
        }
        value = self.finish(value, flushes, saturates && to.is_float());
        self.write(destination, value)
    }
}
