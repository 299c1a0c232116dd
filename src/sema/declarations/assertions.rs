//! `static_assert` ([dcl.pre]).

use crate::sema::prelude::*;

impl<'a> Checker<'a> {
    pub fn check_assertion(
        &mut self,
        condition: &'a ast::Expr<'a>,
        message: Option<&'a ast::Expr<'a>>,
    ) -> Checked<()> {
        let value = self.expression(condition)?;
        let value = self.condition(value)?;
        if self.integer_value(&value)? != 0 {
            return Ok(());
        }
        let reason =
            message.and_then(|message| self.text_of(message).ok()).map(|text| format!(": {text}"));
        self.fail(
            Code::StaticAssertion,
            condition.at,
            format!("static assertion failed{}", reason.unwrap_or_default()),
        )
    }

    /// An assertion that cannot be evaluated is about host code.
    pub fn check_file_assertions(&mut self) {
        for (scope, condition, message) in std::mem::take(&mut self.top_level.assertions) {
            if let Err(failure) = self.in_new_frame(scope, condition.at, |checker| {
                checker.check_assertion(condition, message)
            }) && failure.code() == Some(Code::StaticAssertion)
            {
                self.report(&failure);
            }
        }
    }
}
