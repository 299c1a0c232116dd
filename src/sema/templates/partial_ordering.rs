//! Which of two function templates is more specialised ([temp.func.order]).

use crate::operators::operator_symbol;
use crate::sema::prelude::*;

impl<'a> Checker<'a> {
    /// Whether the first function template is more specialised than the second, judged by the
    /// parameters that take `count` arguments.
    pub fn is_more_specialized(
        &mut self,
        first: FunctionDeclId,
        second: FunctionDeclId,
        count: usize,
        is_reversed: bool,
    ) -> bool {
        let (Some(mut a), Some(b)) = (
            self.ordering_parameters(first, second, count, is_reversed),
            self.ordering_parameters(second, first, count, is_reversed),
        ) else {
            return false;
        };
        if is_reversed {
            a.reverse();
        }
        let (narrows, widens) = (self.accepts(second, &b, &a), self.accepts(first, &a, &b));
        if narrows != widens || !narrows {
            return narrows;
        }
        let mut verdicts =
            a.iter().zip(&b).filter_map(|(&a, &b)| match (self.kind(a), self.kind(b)) {
                (
                    TypeKind::Reference { is_rvalue: x, .. },
                    TypeKind::Reference { is_rvalue: y, .. },
                ) if x != y => Some(y),
                (TypeKind::Reference { to: x, .. }, TypeKind::Reference { to: y, .. })
                    if x.is_as_qualified_as(y) != y.is_as_qualified_as(x) =>
                {
                    Some(x.is_as_qualified_as(y))
                }
                _ => None,
            });
        let has_pack = |checker: &Self, declared: FunctionDeclId| {
            checker.function_decls[declared].written.signature().is_some_and(|signature| {
                signature.parameters.iter().any(|one| one.ty.declarator.is_pack)
            })
        };
        verdicts.next().unwrap_or_else(|| has_pack(self, second) && !has_pack(self, first))
    }

    /// A member that is compared with a non-member, or in reverse, counts its object as a parameter.
    fn ordering_parameters(
        &mut self,
        declared: FunctionDeclId,
        other: FunctionDeclId,
        count: usize,
        is_reversed: bool,
    ) -> Option<Vec<Type>> {
        let signature = self.pattern(declared).ok()?;
        let mut parameters = signature.parameters.clone();
        let is_other_free = self.pattern(other).ok()?.this.is_none();
        if let Some(this) = signature.this.filter(|_| {
            (is_other_free || is_reversed)
                && operator_symbol(self.function_decls[declared].written.name()).is_some()
        }) {
            parameters.insert(0, self.program.types.reference(this, false));
        }
        parameters.truncate(count);
        Some(parameters)
    }

    fn accepts(&mut self, template: FunctionDeclId, patterns: &[Type], actuals: &[Type]) -> bool {
        let bare =
            |checker: &Self, ty: Type| checker.types().referent(ty).unwrap_or(ty).unqualified();
        let strip = |checker: &Self, types: &[Type]| -> Vec<_> {
            let argument = |argument| match argument {
                TemplateArgument::Type(ty) => TemplateArgument::Type(bare(checker, ty)),
                TemplateArgument::Expansion(inner) if let TemplateArgument::Type(ty) = *inner => {
                    TemplateArgument::Expansion(Rc::new(TemplateArgument::Type(bare(checker, ty))))
                }
                other => other,
            };
            checker.as_arguments(types).into_iter().map(argument).collect()
        };
        let (mut patterns, actuals) = (strip(self, patterns), strip(self, actuals));
        // Parameters that depend on nothing take no part.
        for (pattern, actual) in patterns.iter_mut().zip(&actuals) {
            if !self.is_dependent_argument(pattern) && !self.is_dependent_argument(actual) {
                *pattern = TemplateArgument::Unknown;
            }
        }
        let count = self.function_decls[template].header.map_or(0, <[_]>::len);
        self.unify_arguments(&patterns, &actuals, &mut vec![None; count]).is_some()
    }
}
