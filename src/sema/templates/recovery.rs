//! Recovery types: what a pattern has where it cannot be resolved, like clang's `RecoveryExpr`. One
//! matches whatever it might stand for. The substitution that follows a match then meets the failure
//! again, and tells its cause.

use crate::sema::names::lookup::LookupKind;
use crate::sema::prelude::*;

/// A bare name may come from `using namespace std`.
fn is_library_class(name: &ast::Name) -> bool {
    let path: Vec<_> = name.qualifiers.iter().map(|part| part.text).collect();
    let namespace = if path.is_empty() { "std".to_owned() } else { path.join("::") };
    include_str!("library_classes.txt").lines().map(|line| line.split(' ')).any(|mut words| {
        words.next() == Some(&namespace) && words.any(|word| word == name.last.text)
    })
}

impl<'a> Checker<'a> {
    /// Turns a failure in a pattern into a dependent part.
    pub fn dependent_on_error<T>(&self, result: Checked<T>) -> Checked<T> {
        let is_placeholder = |entity: &Entity| match entity {
            Entity::Argument(argument) => self.is_dependent_argument(argument),
            _ => matches!(entity, Entity::Pack { is_open: true, .. }),
        };
        let is_pattern = |scope: ScopeId| {
            matches!(self.scopes.kind(scope), ScopeKind::Template)
                && self.scopes.entities(scope).any(|(_, it)| is_placeholder(it))
        };
        match result {
            Err(Failure::Error(..)) if self.frame.recovers => Err(Failure::Dependent),
            Err(failure)
                if failure.is_refusal()
                    && self.enclosing_scopes(self.frame.scope).any(is_pattern) =>
            {
                Err(Failure::Dependent)
            }
            other => other,
        }
    }

    /// The recovery type for a type's name that is declared in no header that we read.
    pub fn recovery_type(&mut self, name: &'a ast::Name<'a>) -> Option<Type> {
        let undeclared_type = self.frame.recovers.then(|| self.undeclared_type(name))??;
        Some(self.dependent(Dependent::Undeclared(undeclared_type)))
    }

    fn undeclared_type(&mut self, name: &'a ast::Name<'a>) -> Option<UndeclaredType> {
        let is_plain = |part: &ast::NamePart| part.arguments.is_none() && part.ty.is_none();
        if !name.qualifiers.iter().all(is_plain) || name.last.ty.is_some() {
            return None;
        }
        match self.require(name, LookupKind::Ordinary).as_deref() {
            Err(failure) if failure.code() != Some(Code::Undeclared) => None,
            Err(_) if is_library_class(name) => Some(UndeclaredType::Class),
            // A member of a type of the user's may be any other.
            Err(_) => (is_plain(&name.last) && self.starts_outside_user_types(name))
                .then_some(UndeclaredType::Foreign),
            Ok(&[Entity::Typedef(typedef)]) => {
                self.typedef_type(typedef).err()?;
                let (target, scope, at) = self.aliased_name(typedef)?;
                self.in_new_frame(scope, at, |checker| Ok(checker.undeclared_type(target))).ok()?
            }
            Ok(_) => None,
        }
    }

    fn starts_outside_user_types(&mut self, name: &'a ast::Name<'a>) -> bool {
        let mut within = name.is_global.then_some(Scopes::GLOBAL);
        for part in name.qualifiers.iter().chain([&name.last]) {
            match self.lookup_part(within, part, LookupKind::Ordinary).as_deref() {
                Ok([]) => return true,
                Ok(&[Entity::Namespace(scope)]) => within = Some(scope),
                _ => break,
            }
        }
        false
    }

    pub fn is_users_type(&self, ty: Type) -> bool {
        match *self.types().kind(ty) {
            TypeKind::Class(class) => {
                !self.is_library(self.program.classes[class].at)
                    && (self.classes[class].syntax.is_some()
                        || self.classes[class].instance.is_some())
            }
            TypeKind::Enum(id) => !self.is_library(self.enums[id].syntax.at),
            _ => false,
        }
    }

    /// Whether a type that we lack may be one that we have.
    pub(super) fn may_be(&self, undeclared_type: UndeclaredType, actual: Type) -> bool {
        self.kind(actual) == TypeKind::Dependent(Dependent::Undeclared(undeclared_type))
            || undeclared_type == UndeclaredType::Foreign
                && !self.is_dependent(actual)
                && !self.is_users_type(actual)
    }

    /// Whether template arguments that are written in `scope` may be the first of `actual`.
    pub fn may_start(
        &mut self,
        written: &'a [ast::TemplateArgument<'a>],
        scope: ScopeId,
        actual: &[TemplateArgument],
        at: TokenRange,
    ) -> bool {
        let pattern = self.in_new_frame(scope, at, |checker| {
            checker.frame.recovers = true;
            checker.template_arguments(written)
        });
        pattern.ok().is_none_or(|pattern| {
            actual
                .get(..pattern.len())
                .is_some_and(|first| self.unify_arguments(&pattern, first, &mut []).is_some())
        })
    }

    /// Whether anything can be deduced from a parameter of this type.
    pub(super) fn is_deducible(&self, ty: Type) -> bool {
        let is_deducible = |argument: &TemplateArgument| match argument {
            TemplateArgument::Type(ty) => self.is_deducible(*ty),
            _ => {
                matches!(argument, TemplateArgument::Parameter(_) | TemplateArgument::Expansion(_))
            }
        };
        match self.types().kind(ty) {
            TypeKind::Dependent(Dependent::Unknown | Dependent::Undeclared(_)) => false,
            TypeKind::Pointer(to) | TypeKind::Reference { to, .. } | TypeKind::Array(to, _) => {
                self.is_deducible(*to)
            }
            TypeKind::Class(class) if let Some((_, arguments)) = &self.classes[*class].instance => {
                self.is_dependent(ty) && arguments.iter().any(is_deducible)
            }
            _ => self.is_dependent(ty),
        }
    }
}
