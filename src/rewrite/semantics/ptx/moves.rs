//! Instructions that move, pack, compare and select.

use super::integers::{combine, widened};
use super::registers::{convert, literal};
use super::{Form, Lowering, Refusal, Result, integer};
use crate::ir::ptx::Operand;
use crate::ir::{BinaryOp, Expr, ExprKind, Scalar, Type, UnaryOp};

impl Lowering<'_> {
    pub(super) fn move_or_compare(&mut self, form: &mut Form) -> Result<()> {
        let ty = form.take_type()?;
        let opcode = form.opcode;
        match opcode {
            "mov" => self.transfer(form.operands()?, ty),
            // Addresses in global memory are the same in both forms.
            "cvta" if ty.size() == 8 && form.take("global") => {
                form.take("to");
                self.transfer(form.operands()?, ty)
            }
            "selp" => {
                let [destination, a, b, predicate] = form.operands()?;
                let predicate = self.read(predicate, Scalar::Bool)?;
                self.select(destination, predicate, [a, b], ty)
            }
            "slct" => {
                let [destination, a, b, sign] = form.operands()?;
                let sign = self.read_flushed(sign, ty, form.take("ftz"))?;
                let zero = literal(0, Scalar::Int).cast(Type::Scalar(ty));
                let condition = sign.binary(BinaryOp::GreaterEqual, zero);
                self.select(destination, condition, [a, b], form.take_type()?)
            }
            "set" | "setp" => self.compare(form, ty),
            _ => Err(Refusal::instruction()),
        }
    }

    fn transfer(&mut self, [destination, source]: &[Operand; 2], ty: Scalar) -> Result<()> {
        let part_type = |parts: &[Operand]| match parts.len() as u64 {
            count @ (2 | 4) if count <= ty.size() && !ty.is_float() => {
                Ok(integer(ty.size() / count, false))
            }
            _ => Err(Refusal::instruction()),
        };
        let whole = integer(ty.size().max(4), false);
        let offset = |index: usize, part: Scalar| {
            literal(index as i128 * 8 * part.size() as i128, Scalar::Int)
        };
        match (destination, source) {
            (Operand::List(parts), _) => {
                let (part, value) = (part_type(parts)?, convert(self.read(source, ty)?, whole));
                let value = self.temporary("whole", value.ty.clone(), Some(value));
                parts.iter().enumerate().try_for_each(|(index, destination)| {
                    let shifted = match index {
                        0 => value.clone(),
                        _ => value.clone().binary(BinaryOp::ShiftRight, offset(index, part)),
                    };
                    self.write(destination, convert(shifted, part))
                })
            }
            (_, Operand::List(parts)) => {
                let part = part_type(parts)?;
                let mut value = convert(self.read(&parts[0], part)?, whole);
                for (index, source) in parts.iter().enumerate().skip(1) {
                    let next = convert(self.read(source, part)?, whole);
                    value = value.binary(
                        BinaryOp::BitOr,
                        next.binary(BinaryOp::ShiftLeft, offset(index, part)),
                    );
                }
                self.write(destination, convert(value, ty))
            }
            _ => {
                let value = self.read(source, ty)?;
                self.write(destination, value)
            }
        }
    }

    fn select(
        &mut self,
        destination: &Operand,
        condition: Expr,
        [a, b]: [&Operand; 2],
        ty: Scalar,
    ) -> Result<()> {
        let (a, b) = (self.read(a, ty)?, self.read(b, ty)?);
        let choice = ExprKind::Conditional(condition.into(), a.into(), b.into());
        self.write(destination, self.expr(choice, Type::Scalar(ty)))
    }

    fn compare(&mut self, form: &mut Form, ty: Scalar) -> Result<()> {
        let [destination, a, b, rest @ ..] = form.operands else {
            return Err(Refusal::instruction());
        };
        let result = (form.opcode == "set").then(|| form.take_type()).transpose()?;
        let (flushes, logic) = (form.take("ftz"), form.take_one_of(&["and", "or", "xor"]));
        let [a, b] = [a, b].map(|source| self.read_flushed(source, ty, flushes));
        let (a, b) = (a?.cast(Type::Scalar(widened(ty))), b?.cast(Type::Scalar(widened(ty))));
        let test = self.comparison(form.modifiers.pop().unwrap_or_default(), a, b)?;

        // `p|q` takes the test and its opposite.
        let mut outcomes = vec![(destination, test.clone())];
        if let Operand::List(pair) = destination {
            let test = self.simple("test", test);
            outcomes = pair.iter().zip([test.clone(), self.not(test)]).collect();
        }
        let other = match rest {
            [] => None,
            [predicate] => {
                let predicate = self.read(predicate, Scalar::Bool)?;
                Some(self.temporary("other", Type::BOOL, Some(predicate)))
            }
            _ => return Err(Refusal::instruction()),
        };
        for (destination, mut test) in outcomes {
            if let (Some(logic), Some(other)) = (logic, &other) {
                test = combine(logic, test, other.clone()).ok_or_else(Refusal::instruction)?;
            }
            match result {
                None => self.write(destination, test)?,
                Some(ty) if ty.is_float() => {
                    self.write(destination, test.cast(Type::Scalar(ty)))?
                }
                Some(ty) => self.select(
                    destination,
                    test,
                    [&Operand::Integer(-1), &Operand::Integer(0)],
                    ty,
                )?,
            }
        }
        Ok(())
    }

    /// A test whose name ends in `u` also holds if an operand is a NaN.
    fn comparison(&mut self, name: &str, a: Expr, b: Expr) -> Result<Expr> {
        use BinaryOp::{Equal, Greater, GreaterEqual, Less, LessEqual, NotEqual, Or};
        let is_float = a.ty.as_scalar().is_some_and(Scalar::is_float);
        let (test, is_negated) = match (name, is_float) {
            ("eq", _) => (a.binary(Equal, b), false),
            ("ne", false) | ("neu", true) => (a.binary(NotEqual, b), false),
            ("lt" | "lo" | "geu", _) => (a.binary(Less, b), name == "geu"),
            ("le" | "ls" | "gtu", _) => (a.binary(LessEqual, b), name == "gtu"),
            ("gt" | "hi" | "leu", _) => (a.binary(Greater, b), name == "leu"),
            ("ge" | "hs" | "ltu", _) => (a.binary(GreaterEqual, b), name == "ltu"),
            ("ne" | "equ", true) => {
                let is_less = a.clone().binary(Less, b.clone());
                (is_less.binary(Or, a.binary(Greater, b)), name == "equ")
            }
            ("nan" | "num", true) => {
                let [a, b] = [a, b].map(|it| self.opencl("isnan", vec![it], Scalar::Bool));
                (a.binary(Or, b), name == "num")
            }
            _ => return Err(Refusal::instruction()),
        };
        Ok(if is_negated { self.not(test) } else { test })
    }

    pub(super) fn not(&self, test: Expr) -> Expr {
        self.expr(ExprKind::Unary(UnaryOp::Not, test.into()), Type::BOOL)
    }
}
