//! Overloads that a header which was not read might add.
//!
//! One of them beats the chosen function by a better conversion of some argument, or, if that is a
//! template, by being none or a more specialised one ([over.match.best]). So a call stands if it
//! chooses a plain function and all its arguments have the rank Exact Match. A header is taken not
//! to add an overload that differs from the file's own only in qualifiers or in the kind of reference.

use crate::sema::overloads::conversion_sequences::{
    ConversionRank, ConversionSequence, SequenceKind,
};
use crate::sema::overloads::{Call, Candidate};
use crate::sema::prelude::*;

impl Checker<'_> {
    pub fn expect_no_unread_overload(&self, best: &Candidate, call: &Call) -> Checked<()> {
        let mut headers = self.tokens.unread_headers.iter().filter(|it| it.may_have_device_code);
        let Some(header) = headers.find(|it| it.before <= call.at.start || self.is_in_template())
        else {
            return Ok(());
        };
        let Some(declared) = best.function().and_then(|it| self.functions[it].declared) else {
            return Ok(());
        };
        let declared = &self.function_decls[declared];
        if !self.is_namespace(declared.context)
            || declared.guide.is_some()
            || self.is_library(call.at)
        {
            return Ok(());
        }
        // CUDA's own functions are overloaded for classes, such as `__half`, and not for scalars.
        let is_builtin = self.is_library(declared.written.at);
        let can_be_beaten = |sequence: &ConversionSequence| match is_builtin {
            true => sequence.kind == SequenceKind::UserDefined,
            false => {
                sequence.kind != SequenceKind::Standard
                    || sequence.rank != ConversionRank::ExactMatch
            }
        };
        let converted = best.conversions.iter().position(can_be_beaten);
        let is_users_template = !is_builtin && declared.header.is_some();
        if converted.is_none() && !is_users_template {
            return Ok(());
        }
        let message = format!(
            "`<{}>` was not read, and might overload `{}` for the arguments ({})",
            header.name,
            call.name,
            self.show_operands(call.operands)
        );
        let mut help =
            "give the header's folder with `-I`; an empty file will do if it has no device code"
                .to_owned();
        if let Some(index) = converted.filter(|_| !is_users_template)
            && let Some(&parameter) = best.parameters.get(index)
        {
            let ty = self.types().referent(parameter).unwrap_or(parameter).unqualified();
            help += &format!(". Or cast argument {} to `{}`", index + 1, self.show(ty));
        }
        Err(self.error(Code::UnreadHeader, call.at, message).because(Cause::Unknown).help(help))
    }
}
