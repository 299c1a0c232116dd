//! Expressions that must or may be constant ([expr.const]): the way into the interpreter.

use crate::sema::constant::{self, Definitions};
use crate::sema::prelude::*;

#[derive(Default)]
pub struct Constants {
    /// The error in the last function that the interpreter could not run.
    invalid_body: Option<Failure>,
    /// The values of the `long double` literals that have more digits than these.
    pub(super) rounded_literals: Vec<f64>,
}

impl<'a> Checker<'a> {
    /// The constant form of an expression whose value the program's meaning depends on.
    pub fn constant(&mut self, expr: &Expr) -> Checked<Expr> {
        self.limits.check()?;
        self.program.evaluated.push(expr.at);
        self.constants.invalid_body = None;
        constant::evaluate(self, expr).map_err(|why| {
            if let Some(failure) = self.constants.invalid_body.take() {
                return self.noted(failure, expr.at, "this constant needs it");
            }
            if why.is_limit {
                self.overflow(expr.at, format!("cannot evaluate this constant: {}", why.reason));
                return self.limits.check().err().unwrap_or(Failure::Silent);
            }
            let failure = self.error(
                Code::NotConstant,
                expr.at,
                format!("expected a constant expression: {}", why.reason),
            );
            if why.at == expr.at {
                failure
            } else {
                self.noted(failure, why.at, "evaluation stops here")
            }
        })
    }

    pub fn try_constant(&mut self, expr: &Expr) -> Option<Expr> {
        constant::evaluate(self, expr)
            .inspect_err(|why| {
                if why.is_limit {
                    self.limits.note_exhausted_fold()
                }
            })
            .ok()
    }

    pub fn integer_value(&mut self, expr: &Expr) -> Checked<i128> {
        match self.constant(expr)?.kind {
            ExprKind::Integer(value) => Ok(value),
            ExprKind::Zero => Ok(0),
            _ => self.fail(Code::NotConstant, expr.at, "expected an integer constant"),
        }
    }

    /// A constant integer or enumerator as written, and its value.
    pub fn constant_integer(&mut self, expr: &'a ast::Expr<'a>) -> Checked<(Expr, i128)> {
        let expr = self.expression(expr)?;
        let expr = self.scalar_value(expr)?;
        let value = self.integer_value(&expr)?;
        Ok((expr, value))
    }
}

impl Definitions for Checker<'_> {
    fn program(&mut self) -> &mut CheckedProgram {
        &mut self.program
    }

    fn body(&mut self, function: FunctionId) -> Option<Rc<Body>> {
        if let Err(failure) = self.check_body(function) {
            self.constants.invalid_body = Some(failure);
            return None;
        }
        self.program.functions[function].body.clone()
    }

    fn is_readable(&mut self, global: GlobalId) -> bool {
        self.globals[global].is_readable && self.program.globals[global].value.is_some()
    }
}
