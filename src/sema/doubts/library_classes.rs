//! The library's classes stand in for real ones, which may have more members. What is not found in
//! one is therefore not known to be absent, unless its header marks it `complete`.

use crate::operators::operator_symbol;
use crate::sema::overloads::Call;
use crate::sema::prelude::*;

/// In a mark, the name of the constructors.
pub const CONSTRUCTORS: &str = "constructor";
/// In a mark, the name of the conversion functions.
const CONVERSIONS: &str = "operator";

impl<'a> Checker<'a> {
    /// Whether the real class may have a member or an operator of this name that ours lacks.
    pub fn may_lack_member(&self, class: ClassId, name: &str) -> bool {
        let (Class { marks, at, .. }, info) = (&self.program.classes[class], &self.classes[class]);
        let Some(members) = info.syntax.and_then(|syntax| syntax.members) else { return false };
        if let Some(lacking) = &marks.complete_but {
            return lacking.iter().any(|it| it == name);
        }
        if marks.is_vector || marks.is_wide_integer {
            return false;
        }
        // A trait is no more than its base.
        if self.is_library(*at) && (!members.is_empty() || info.bases.is_empty()) {
            return true;
        }
        match name {
            CONSTRUCTORS => info.inherited.iter().any(|&base| self.may_lack_member(base, name)),
            "operator=" => false,
            _ => info.bases.iter().any(|&(base, _)| self.may_lack_member(base, name)),
        }
    }

    /// Refuses a question about a complete type whose answer may not be nvcc's. The library itself
    /// may measure its classes.
    pub fn expect_real_size(&self, ty: Type, at: TokenRange) -> Checked<()> {
        if self.is_library(at) {
            Ok(())
        } else {
            self.expect_real_layout("the size or alignment", ty, at)
        }
    }

    pub fn expect_real_layout(&self, question: &str, ty: Type, at: TokenRange) -> Checked<()> {
        let class = self.types().class(self.types().innermost(ty));
        if !class.is_some_and(|class| self.classes[class].special_members.has_own_layout) {
            return Ok(());
        }
        let what =
            format!("{question} of `{}`, whose data is not the same as under nvcc,", self.show(ty));
        self.refuse(at, &what, "write the answer out, or make the object where it is used")
    }

    fn type_may_lack(&self, ty: Type, name: &str) -> bool {
        self.types().class(ty).is_some_and(|class| self.may_lack_member(class, name))
    }

    /// A failure to find `name` in `ty`, as what it shows: that there is none, or that we lack it.
    pub fn unless_lacking(&self, failure: Failure, ty: Type, name: &str) -> Failure {
        if !self.type_may_lack(ty, name) || failure.is_unknown() {
            return failure;
        }
        let class = self.show(ty.unqualified());
        failure.because(Cause::Unknown).help(format!(
            "cu2cl's `{class}` may have only some of the real one's members; do without this one"
        ))
    }

    /// The same for a call that no function takes.
    pub fn unless_lacking_overload(&self, failure: Failure, call: &Call) -> Failure {
        let operands = call.operands.iter().filter_map(|operand| match operand {
            Operand::Value(value) if operator_symbol(call.name).is_some() => Some(value),
            _ => None,
        });
        let objects = call.object.into_iter().chain(operands.filter(|_| call.object.is_none()));
        objects.fold(failure, |failure, it| self.unless_lacking(failure, it.ty, call.name))
    }

    /// The class whose real members may convert `operand` to `to`, and their name.
    pub fn lacking_conversion(&self, operand: &Operand, to: Type) -> Option<(Type, &'static str)> {
        let bare = self.types().referent(to).unwrap_or(to);
        if !bare.is_const && matches!(self.kind(to), TypeKind::Reference { is_rvalue: false, .. }) {
            return None;
        }
        match operand {
            _ if self.type_may_lack(bare, CONSTRUCTORS) => Some((bare, CONSTRUCTORS)),
            Operand::Value(value) if self.type_may_lack(value.ty, CONVERSIONS) => {
                Some((value.ty, CONVERSIONS))
            }
            _ => None,
        }
    }

    /// Whether the arguments of a call could find a function of the standard library's that ours
    /// lacks. A name that the user declares anywhere is the user's own.
    pub fn may_lack_function(&self, name: &str, operands: &[Operand]) -> bool {
        let is_standard = |operand: &Operand| {
            let Operand::Value(value) = operand else { return false };
            self.types().class(value.ty).is_some_and(|class| {
                let Class { naming, at, .. } = &self.program.classes[class];
                self.is_library(*at) && naming.scopes.iter().any(|scope| scope == "std")
            })
        };
        let mut all = self.function_decls.iter().map(|declared| declared.written);
        operands.iter().any(is_standard)
            && !all.any(|it| it.name() == name && !self.is_library(it.at))
    }
}
