//! Literals, written as the author wrote them wherever OpenCL C reads them the same.

use std::rc::Rc;

use crate::ir::{self, Notation, build};
use crate::lex::{Token, TokenKind};
use crate::lower::Lowerer;
use crate::preprocess::TokenRange;
use crate::sema::checked::tree::{Expr, ExprKind};
use crate::sema::checked::types::{Scalar, Type};

/// A literal of another type in place of a cast, where that reads better: `0.5f` for a `0.5` that
/// becomes a `float` at once, and a null pointer for `0`.
pub fn converted(value: &ir::Expr, to: &ir::Type) -> Option<ir::Expr> {
    let kind = match &value.kind {
        ir::ExprKind::Null | ir::ExprKind::Integer(0, _) if to.as_pointer().is_some() => {
            ir::ExprKind::Null
        }
        ir::ExprKind::Float(number, Some(digits))
            if *to == ir::Type::FLOAT && digits.parse() == Ok(*number as f32) =>
        {
            ir::ExprKind::Float(f64::from(*number as f32), Some(digits.clone()))
        }
        ir::ExprKind::Unary(ir::UnaryOp::Negate, operand) if *to == ir::Type::FLOAT => {
            ir::ExprKind::Unary(ir::UnaryOp::Negate, Box::new(converted(operand, to)?))
        }
        _ => return None,
    };
    Some(ir::Expr::new(kind, to.clone(), value.span))
}

impl<'p> Lowerer<'p> {
    /// The range inside a pair of parentheses.
    pub fn inside(&self, at: TokenRange) -> Option<TokenRange> {
        let is_enclosed = at.end > at.start + 2
            && self.token_text(at.start) == "("
            && self.token_text(at.end - 1) == ")";
        is_enclosed.then(|| TokenRange { start: at.start + 1, end: at.end - 1 })
    }

    fn only_token(&self, at: TokenRange) -> Option<&'p Token<'p>> {
        match self.inside(at) {
            Some(inside) => self.only_token(inside),
            None => self.tokens.all.get(at.start as usize).filter(|_| at.end == at.start + 1),
        }
    }

    pub fn is_number(&self, expr: &Expr) -> bool {
        self.only_token(expr.at).is_some_and(|token| token.kind == TokenKind::Number)
    }

    pub(super) fn notation(&self, expr: &Expr, value: i128) -> Notation {
        let Some(token) = self.only_token(expr.at) else { return Notation::Decimal };
        if token.kind == TokenKind::Character
            && expr.ty.is(Type::scalar(Scalar::Char))
            && value >= 0
        {
            return Notation::Character;
        }
        match token.text.strip_prefix("0x").or(token.text.strip_prefix("0X")) {
            Some(rest) if value >= 0 => Notation::Hexadecimal {
                digits: rest.bytes().filter(u8::is_ascii_hexdigit).count().min(16) as u8,
                is_upper: rest.bytes().any(|digit| matches!(digit, b'A'..=b'F')),
            },
            _ => Notation::Decimal,
        }
    }

    pub(super) fn digits(&self, expr: &Expr, value: f64) -> Option<Rc<str>> {
        let token = self.only_token(expr.at).filter(|token| token.kind == TokenKind::Number)?;
        let digits = token.text.trim_end_matches(['f', 'F']);
        let is_single = expr.ty.is(Type::scalar(Scalar::Float));
        let read = if is_single { digits.parse::<f32>().map(f64::from) } else { digits.parse() };
        (read == Ok(value) && value.is_finite() && digits.contains(['.', 'e', 'E']))
            .then(|| digits.into())
    }

    /// An array of this type that a string initialises.
    pub fn characters(&mut self, string: &'p Expr, ty: ir::Type) -> ir::Expr {
        let (ExprKind::String(bytes), ir::Type::Array(element, length)) = (&string.kind, &ty)
        else {
            return build::zero(ty);
        };
        let is_signed = element.as_scalar().is_some_and(ir::Scalar::is_signed);
        let characters = bytes.iter().take(*length as usize).map(|&byte| {
            let value = if is_signed { i128::from(byte as i8) } else { byte.into() };
            let notation =
                if is_signed && byte.is_ascii() { Notation::Character } else { Notation::Decimal };
            ir::Expr::new(
                ir::ExprKind::Integer(value, notation),
                (**element).clone(),
                self.frame.span,
            )
        });
        ir::Expr::new(ir::ExprKind::Composite(characters.collect()), ty, self.frame.span)
    }
}
