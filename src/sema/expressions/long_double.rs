//! nvcc folds `long double` constants in the host's 80 bits, though the device has only 64. We keep
//! 64, and refuse what the others could change.

use crate::sema::constant::number::{Number, only_scales};
use crate::sema::prelude::*;

impl Checker<'_> {
    pub(super) fn refuse_extended_constant(
        &mut self,
        op: BinaryOp,
        left: &Expr,
        right: &Expr,
        at: TokenRange,
    ) -> Checked<()> {
        if left.ty.is(Type::LONG_DOUBLE)
            && !self.frame.is_unevaluated
            && let Some(ExprKind::Float(a)) = self.try_constant(left).map(|it| it.kind)
            && let Some(ExprKind::Float(b)) = self.try_constant(right).map(|it| it.kind)
            && !only_scales(op, a, b)
        {
            return self.refuse(
                at,
                "an operation on two `long double` constants",
                "drop the suffix `L`",
            );
        }
        Ok(())
    }

    pub(super) fn refuse_extended_conversion(&mut self, value: &Expr, to: Type) -> Checked<()> {
        if value.ty.is(Type::LONG_DOUBLE)
            && !self.frame.is_unevaluated
            && let Some(to) = self.program.arithmetic(to).filter(|&to| to < Scalar::Double)
            && let Some(ExprKind::Float(number)) = self.try_constant(value).map(|it| it.kind)
            && [number.next_down(), number.next_up()]
                .iter()
                .any(|&near| Number::Float(near).convert(to) != Number::Float(number).convert(to))
            && self.may_be_rounded(value)
        {
            let what = "a conversion that rests on the last digits of a `long double` constant";
            return self.refuse(
                value.at,
                what,
                "write the constant in the type that it converts to",
            );
        }
        Ok(())
    }

    fn may_be_rounded(&mut self, constant: &Expr) -> bool {
        match constant.kind {
            _ if !constant.ty.is(Type::LONG_DOUBLE) => matches!(
                self.try_constant(constant).map(|it| it.kind),
                Some(ExprKind::Integer(value)) if value as f64 as i128 != value
            ),
            ExprKind::Float(value) => self.constants.rounded_literals.contains(&value.abs()),
            ExprKind::Call { .. } => true,
            _ => {
                let mut is_rounded = false;
                constant.each_operand(&mut |operand| is_rounded |= self.may_be_rounded(operand));
                is_rounded
            }
        }
    }
}
