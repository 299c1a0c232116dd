//! Floating-point arithmetic, and conversions between all types.

use super::{Form, Lowering, Refusal, Result, scalar};
use crate::ir::ptx::Operand;
use crate::ir::{Expr, Marks, Scalar, Type, snippet};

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
            "add" if is_rounded => (helper(sum), 2),
            "sub" if is_rounded => (opencl(&format!("{}($0, -$1)", sum.name)).needing(sum), 2),
            "mul" if is_rounded => (helper(product), 2),
            "div" if is_rounded && is_single => (helper(divide), 2),
            "rcp" if is_rounded && is_single => (opencl("cu2cl_divide(1, $0)").needing(divide), 1),
            "sqrt" if is_rounded && is_single => (helper(snippet!("cu2cl_sqrt")), 1),
            "add" => (opencl("$0 + $1"), 2),
            "sub" => (opencl("$0 - $1"), 2),
            "mul" => (opencl("$0 * $1"), 2),
            "div" => (opencl("$0 / $1"), 2),
            "fma" | "mad" => (opencl("fma"), 3),
            "min" => (opencl("fmin"), 2),
            "max" => (opencl("fmax"), 2),
            "copysign" => (opencl("copysign($1, $0)"), 2),
            "abs" => (opencl("fabs"), 1),
            "neg" => (opencl("-$0"), 1),
            "rcp" => (opencl("1 / $0"), 1),
            "ex2" => (opencl("exp2"), 1),
            "lg2" => (opencl("log2"), 1),
            name @ ("sqrt" | "rsqrt" | "sin" | "cos" | "tanh") => (opencl(name), 1),
            "testp" => return self.classify(form, ty),
            _ => return Err(Refusal::instruction()),
        };
        if sources.len() != count {
            return Err(Refusal::instruction());
        }
        let operands = sources.iter().map(|source| self.read_flushed(source, ty, flushes));
        let operands = operands.collect::<Result<_>>()?;
        let value = self.pure(Marks { keeps_denormals: true, ..marks }, operands, ty);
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
        let template = match form.modifiers.pop() {
            Some("finite") => "isfinite($0) != 0",
            Some("infinite") => "isinf($0) != 0",
            Some("number") => "!isnan($0)",
            Some("notanumber") => "isnan($0) != 0",
            Some("normal") => "isnormal($0) || $0 == 0",
            Some("subnormal") => "isfinite($0) && !isnormal($0) && $0 != 0",
            _ => return Err(Refusal::instruction()),
        };
        let operand = self.read(source, ty)?;
        let value = self.opencl(template, vec![operand], Scalar::Bool);
        self.write(destination, value)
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
                // The sum turns -0 into +0.
                self.opencl("fmin(fmax($0, 0), 1) + 0", vec![value], ty)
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
        let name = to.name();
        let template = match (from.is_float(), to.is_float()) {
            _ if from == Scalar::Bool || to == Scalar::Bool => return Err(Refusal::instruction()),
            (false, false) if !saturates => {
                return self.write(destination, value.cast(Type::Scalar(to)));
            }
            (false, false) => format!("convert_{name}_sat"),
            // A NaN gives zero, but only the sign bit where 64 bits are involved.
            (true, false) if from.size() == 8 || to.size() == 8 => {
                let sign = 1_u64 << (8 * to.size() - 1);
                format!(
                    "({name})(isnan($0) ? ({name}){sign:#x} : convert_{name}_sat{}($0))",
                    rounding.0
                )
            }
            (true, false) => format!("convert_{name}_sat{}", rounding.0),
            (true, true) if to_integer.is_some() => format!("({name}){}($0)", rounding.1),
            (_, true) => format!("convert_{name}{}", rounding.0),
        };
        let marks = Marks { has_fixed_types: to == Scalar::Double, ..Marks::opencl(&template) };
        value = self.pure(marks, vec![value], to);
        value = self.finish(value, flushes, saturates && to.is_float());
        self.write(destination, value)
    }
}
