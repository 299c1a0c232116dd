//! Integer arithmetic, logic and bit manipulation.
//!
//! PTX wraps where C's signed types may not, so whatever does not depend on the sign is computed
//! unsigned. Operands of 16 bits are widened to 32, and the result is cut back.

use super::registers::{convert, literal};
use super::{Form, Lowering, Refusal, Result, integer};
use crate::headers::Snippet;
use crate::ir::ptx::Operand;
use crate::ir::{BinaryOp, Expr, ExprKind, Marks, Scalar, Type, UnaryOp, snippet};

impl Lowering<'_> {
    pub(super) fn integer_operation(&mut self, form: &mut Form) -> Result<()> {
        // This modifier alone comes after the types.
        let is_summed = form.opcode == "vabsdiff4" && form.take("add");
        let ty = form.take_type()?;
        let (destination, sources) =
            form.operands.split_first().ok_or_else(Refusal::instruction)?;
        let value = match form.opcode {
            _ if ty == Scalar::Bool => self.predicate_logic(form.opcode, sources)?,
            "addc" | "subc" | "madc" => return self.carried(form, ty),
            "add" | "sub" | "mad" if form.modifiers.contains(&"cc") => {
                return self.carried(form, ty);
            }
            "mul" | "mad" | "mul24" | "mad24" => self.multiply_add(form, sources, ty)?,
            "shl" | "shr" => self.shift(form.opcode == "shl", sources, ty)?,
            "dp4a" | "dp2a" => self.dot_product(form, sources, ty)?,
            "vabsdiff4" if ty == Scalar::UInt => self.byte_differences(form, sources, is_summed)?,
            "popc" | "clz" | "bfind" => self.count(form, sources, ty)?,
            "bfe" | "bfi" | "brev" | "lop3" | "prmt" | "shf" => {
                self.rearrange(form, sources, ty)?
            }
            _ => convert(self.arithmetic(form, sources, ty)?, ty),
        };
        self.write(destination, value)
    }

    /// Exactly `N` operands, read as `ty` and converted to `work`.
    pub(super) fn sources<const N: usize>(
        &mut self,
        sources: &[Operand],
        ty: Scalar,
        work: Scalar,
    ) -> Result<[Expr; N]> {
        let values = sources.iter().map(|source| Ok(convert(self.read(source, ty)?, work)));
        values.collect::<Result<Vec<Expr>>>()?.try_into().map_err(|_| Refusal::instruction())
    }

    fn predicate_logic(&mut self, opcode: &str, sources: &[Operand]) -> Result<Expr> {
        if let ("not", [source]) = (opcode, sources) {
            return self.read(&Operand::Not(source.clone().into()), Scalar::Bool);
        }
        let [a, b] = self.sources(sources, Scalar::Bool, Scalar::Bool)?;
        combine(opcode, a, b).ok_or_else(Refusal::instruction)
    }

    fn arithmetic(&mut self, form: &mut Form, sources: &[Operand], ty: Scalar) -> Result<Expr> {
        let (exact, wrapping) = (widened(ty), integer(ty.size().max(4), false));
        let opcode = form.opcode;
        let op = match opcode {
            "add" | "sub" if ty == Scalar::Int && form.take("sat") => {
                let operands = self.sources::<2>(sources, ty, ty)?;
                return Ok(self.opencl(&format!("{}_sat", form.opcode), operands.into(), ty));
            }
            "min" | "max" => {
                let operands = self.sources::<2>(sources, ty, exact)?;
                return Ok(self.opencl(form.opcode, operands.into(), exact));
            }
            "abs" => {
                let operand = self.sources::<1>(sources, ty, exact)?;
                return Ok(self.opencl("abs", operand.into(), wrapping));
            }
            "sad" => {
                let operands = self.sources::<3>(sources, ty, exact)?;
                return Ok(self.opencl("abs_diff($0, $1) + $2", operands.into(), wrapping));
            }
            "neg" | "not" => {
                let [a] = self.sources(sources, ty, wrapping)?;
                let op = if form.opcode == "neg" { UnaryOp::Negate } else { UnaryOp::Complement };
                return Ok(self.expr(ExprKind::Unary(op, a.into()), Type::Scalar(wrapping)));
            }
            "cnot" => {
                let [a] = self.sources(sources, ty, wrapping)?;
                return Ok(a.binary(BinaryOp::Equal, literal(0, wrapping)));
            }
            "add" => BinaryOp::Add,
            "sub" => BinaryOp::Subtract,
            "div" => BinaryOp::Divide,
            "rem" => BinaryOp::Remainder,
            "and" => BinaryOp::BitAnd,
            "or" => BinaryOp::BitOr,
            "xor" => BinaryOp::BitXor,
            _ => return Err(Refusal::instruction()),
        };
        let work =
            if matches!(op, BinaryOp::Divide | BinaryOp::Remainder) { exact } else { wrapping };
        let [a, b] = self.sources(sources, ty, work)?;
        Ok(a.binary(op, b))
    }

    fn multiply_add(&mut self, form: &mut Form, sources: &[Operand], ty: Scalar) -> Result<Expr> {
        let (factors, addend) = sources.split_at_checked(2).ok_or_else(Refusal::instruction)?;
        let (product, result) = self.product(form, factors, ty)?;
        let Type::Scalar(work) = product.ty else { unreachable!("a product is a number") };
        if form.opcode.starts_with("mul") && addend.is_empty() {
            return Ok(convert(product, result));
        }
        let [addend] = self.sources(addend, result, work)?;
        Ok(convert(product.binary(BinaryOp::Add, addend), result))
    }

    /// The `.lo`, `.hi` or `.wide` part of a product, unsigned, and the type that it stands for.
    pub(super) fn product(
        &mut self,
        form: &mut Form,
        factors: &[Operand],
        ty: Scalar,
    ) -> Result<(Expr, Scalar)> {
        let part = form.take_one_of(&["lo", "hi", "wide"]).ok_or_else(Refusal::instruction)?;
        let result = if part == "wide" { integer(2 * ty.size(), ty.is_signed()) } else { ty };
        let work = integer(result.size().max(4), false);
        let product = match part {
            _ if form.opcode.ends_with("24") => {
                let factors = self.sources::<2>(factors, ty, Scalar::UInt)?;
                let shift = if part == "hi" { " >> 16" } else { "" };
                let name = ty.name();
                let low = |number| format!("(({name})(${number} << 8) >> 8)");
                let template = format!("(uint)((long){} * {}{shift})", low(0), low(1));
                self.opencl(&template, factors.into(), Scalar::UInt)
            }
            "hi" => {
                let factors = self.sources::<2>(factors, ty, ty)?;
                convert(self.opencl("mul_hi", factors.into(), ty), work)
            }
            _ => {
                let [a, b] = self.sources(factors, ty, work)?;
                a.binary(BinaryOp::Multiply, b)
            }
        };
        Ok((product, result))
    }

    /// PTX clamps the count, where OpenCL C would take its low bits.
    fn shift(&mut self, is_left: bool, sources: &[Operand], ty: Scalar) -> Result<Expr> {
        let [value, count] = sources else { return Err(Refusal::instruction()) };
        let work = if is_left { integer(ty.size().max(4), false) } else { widened(ty) };
        let (value, count) =
            (convert(self.read(value, ty)?, work), self.read(count, Scalar::UInt)?);
        let (op, symbol) =
            if is_left { (BinaryOp::ShiftLeft, "<<") } else { (BinaryOp::ShiftRight, ">>") };
        let bits = 8 * work.size();
        let template = match count.kind {
            ExprKind::Integer(known, _) if known < bits.into() => {
                return Ok(convert(value.binary(op, count), ty));
            }
            _ if work.is_signed() => format!("$0 >> min($1, {}u)", bits - 1),
            _ => format!("$1 < {bits} ? $0 {symbol} $1 : 0"),
        };
        Ok(convert(self.opencl(&template, vec![value, count], work), ty))
    }

    fn dot_product(&mut self, form: &mut Form, sources: &[Operand], right: Scalar) -> Result<Expr> {
        let left = form.take_type()?;
        let lanes = |ty: Scalar, size, operand| {
            format!("as_{}{}({operand})", integer(size, ty.is_signed()).name(), 4 / size)
        };
        let bytes = lanes(right, 1, "$1");
        let (a, b) = match (form.opcode, form.take_one_of(&["lo", "hi"])) {
            ("dp4a", None) => (
                format!("convert_int4({})", lanes(left, 1, "$0")),
                format!("convert_int4({bytes})"),
            ),
            ("dp2a", Some(half)) => (
                format!("(int4)(convert_int2({}), 0, 0)", lanes(left, 2, "$0")),
                format!("(int4)(convert_int2({bytes}.{half}), 0, 0)"),
            ),
            _ => return Err(Refusal::instruction()),
        };
        let operands = self.sources::<3>(sources, Scalar::UInt, Scalar::UInt)?;
        Ok(self.pure(dot(&a, &b), operands.into(), Scalar::UInt))
    }

    fn byte_differences(
        &mut self,
        form: &mut Form,
        sources: &[Operand],
        is_summed: bool,
    ) -> Result<Expr> {
        form.modifiers.retain(|ty| *ty != "u32");
        let differences = "abs_diff(as_uchar4($0), as_uchar4($1))";
        let marks = match is_summed {
            true => dot(&format!("convert_int4({differences})"), "(int4)(1)"),
            false => Marks::opencl(&format!("as_uint({differences})")),
        };
        let operands = self.sources::<3>(sources, Scalar::UInt, Scalar::UInt)?;
        Ok(self.pure(marks, operands.into(), Scalar::UInt))
    }

    fn count(&mut self, form: &mut Form, sources: &[Operand], ty: Scalar) -> Result<Expr> {
        let last = 8 * ty.size() - 1;
        // `bfind` looks for the highest bit that differs from the sign.
        let bits = if ty.is_signed() { format!("($0 ^ ($0 >> {last}))") } else { "$0".to_owned() };
        let gives_shift = form.take("shiftamt");
        let template = match form.opcode {
            "popc" => "popcount".to_owned(),
            "clz" => "clz".to_owned(),
            _ if gives_shift => format!("{bits} ? clz({bits}) : -1"),
            _ => format!("{last} - clz({bits})"),
        };
        let operand = self.sources::<1>(sources, ty, ty)?;
        Ok(convert(self.opencl(&template, operand.into(), ty), Scalar::UInt))
    }

    fn rearrange(&mut self, form: &mut Form, sources: &[Operand], ty: Scalar) -> Result<Expr> {
        let (name, bits) = (ty.name(), 8 * ty.size());
        let field = |helper: &'static Snippet, operands| {
            Marks::opencl(&format!("({name}){}({operands})", helper.name)).needing(helper)
        };
        let reverse = snippet!("cu2cl_reverse_bits");
        // The builtin, how many operands have the instruction's type, and how many there are.
        let (marks, typed, count) = match (form.opcode, bits) {
            ("bfe", 32 | 64) if ty.is_signed() => {
                (field(snippet!("cu2cl_ptx_bfe_signed"), "$0, $1, $2"), 1, 3)
            }
            ("bfe", 32 | 64) => (field(snippet!("cu2cl_ptx_bfe"), "$0, $1, $2"), 1, 3),
            ("bfi", 32 | 64) => (field(snippet!("cu2cl_ptx_bfi"), "$0, $1, $2, $3"), 2, 4),
            ("brev", 32) => (Marks::helper(reverse), 1, 1),
            ("brev", 64) => {
                let halves = "upsample(cu2cl_reverse_bits($0), cu2cl_reverse_bits($0 >> 32))";
                (Marks::opencl(halves).needing(reverse), 1, 1)
            }
            ("lop3", 32) => (Marks::helper(snippet!("cu2cl_ptx_lop3")), 4, 4),
            ("prmt", 32) => (Marks::helper(snippet!("cu2cl_ptx_prmt")), 3, 3),
            ("shf", 32) => {
                let count = match form.take_one_of(&["clamp", "wrap"]) {
                    Some("clamp") => "min($2, 32u)",
                    _ => "($2 & 31)",
                };
                let shift = if form.take("r") {
                    format!(">> {count}")
                } else {
                    format!("<< {count} >> 32")
                };
                form.take("l");
                (Marks::opencl(&format!("(uint)(upsample($1, $0) {shift})")), 3, 3)
            }
            _ => return Err(Refusal::instruction()),
        };
        if sources.len() != count {
            return Err(Refusal::instruction());
        }
        let operands = (sources.iter().enumerate())
            .map(|(index, source)| self.read(source, if index < typed { ty } else { Scalar::UInt }))
            .collect::<Result<_>>()?;
        Ok(self.pure(marks, operands, ty))
    }
}

/// `and`, `or` or `xor` of two predicates.
pub fn combine(operation: &str, a: Expr, b: Expr) -> Option<Expr> {
    match operation {
        "and" => Some(a.binary(BinaryOp::And, b)),
        "or" => Some(a.binary(BinaryOp::Or, b)),
        "xor" => Some(a.cast(Type::INT).binary(BinaryOp::NotEqual, b.cast(Type::INT))),
        _ => None,
    }
}

/// The type in which C computes with a `ty`, keeping its sign.
pub fn widened(ty: Scalar) -> Scalar {
    if ty.is_float() { ty } else { integer(ty.size().max(4), ty.is_signed()) }
}

/// The third operand plus the dot product of two `int4`.
fn dot(a: &str, b: &str) -> Marks {
    Marks::opencl(&format!("cu2cl_ptx_dot({a}, {b}, $2)")).needing(snippet!("cu2cl_ptx_dot"))
}
