//! The type traits that a library cannot compute by itself ([meta]).

use crate::marks::Trait::{self, *};
use crate::sema::expressions::initializers::Init;
use crate::sema::prelude::*;

/// The longest `std::make_integer_sequence`.
const SEQUENCE_LIMIT: i128 = 1 << 16;

impl<'a> Checker<'a> {
    pub(super) fn computed_trait(
        &self,
        attributes: impl Iterator<Item = &'a ast::Attribute<'a>>,
    ) -> Checked<Option<Trait>> {
        Ok(self.marks(attributes)?.computed_trait)
    }

    pub(super) fn type_trait(
        &mut self,
        which: Trait,
        arguments: &[TemplateArgument],
        at: TokenRange,
    ) -> Checked<Type> {
        match (which, arguments) {
            _ if arguments.iter().any(|argument| self.is_dependent_argument(argument)) => {
                Err(Failure::Dependent)
            }
            (UnderlyingType, &[TemplateArgument::Type(ty)])
                if let TypeKind::Enum(id) = self.kind(ty) =>
            {
                self.complete_enum(id)?;
                Ok(Type::scalar(self.exact_underlying(id)))
            }
            (
                MakeIntegerSequence,
                &[
                    TemplateArgument::Template(template),
                    TemplateArgument::Type(ty),
                    TemplateArgument::Value(length @ 0..=SEQUENCE_LIMIT, _),
                ],
            ) => {
                let values = (0..length).map(|value| TemplateArgument::Value(value, ty));
                self.template_type(
                    template,
                    [TemplateArgument::Type(ty)].into_iter().chain(values).collect(),
                    at,
                )
            }
            _ => self.fail(
                Code::InvalidTemplate,
                at,
                format!("`{}` cannot take these arguments", which.name()),
            ),
        }
    }

    pub(super) fn value_trait(
        &mut self,
        which: Trait,
        arguments: &[TemplateArgument],
        at: TokenRange,
    ) -> Checked<bool> {
        let types: Vec<_> = arguments
            .iter()
            .filter_map(
                |argument| if let TemplateArgument::Type(ty) = argument { Some(*ty) } else { None },
            )
            .collect();
        let Some((&first, rest)) = types.split_first() else {
            return self.fail(
                Code::InvalidTemplate,
                at,
                format!("`{}` needs a type", which.name()),
            );
        };
        let class = self.types().class(first).filter(|_| !self.is_member_pointer(first));
        let is_union = |checker: &mut Self, class: ClassId| {
            // The key is known once a definition is chosen, whatever its members are.

            let _ = checker.declare_members(class);
            checker.classes[class].syntax.is_some_and(|syntax| syntax.key == "union")
        };
        if matches!(which, IsAssignable | IsTriviallyAssignable | IsTriviallyConstructible) {
            let object = self.types().referent(first).unwrap_or(first);
            if let Some(class) = self.types().class(object) {
                // An incomplete class is an error only where the trait needs more of it.
                let _ = self.complete_class(class, at);
            }
            self.expect_real_layout(&format!("`{}`", which.name()), object, at)?;
        }
        Ok(match (which, rest) {
            (IsSame, &[second]) => first == second,
            (IsEnum, _) => matches!(self.kind(first), TypeKind::Enum(_)),
            (IsMemberPointer, _) => self.is_member_pointer(first),
            (IsFunction, _) => self.types().function(first).is_some(),
            (IsClass, _) => class.is_some_and(|class| !is_union(self, class)),
            (IsUnion, _) => class.is_some_and(|class| is_union(self, class)),
            (IsBaseOf, &[derived]) => {
                class.is_some() && self.base_distance(derived, first).is_some()
            }
            (IsConvertible, &[to]) if first.is(Type::VOID) || to.is(Type::VOID) => first.is(to),
            (IsConvertible, &[to]) if self.types().element(to).is_some() => false,
            (IsConvertible, &[to]) => self.is_valid(&[first], at, |checker, mut values| {
                checker.expect_destructible(to, at)?;
                checker.convert(values.swap_remove(0), to)
            })?,
            (IsConstructible | IsAssignable, _) if types.iter().any(|ty| ty.is(Type::VOID)) => {
                false
            }
            (IsConstructible, _) => self.is_valid(rest, at, |checker, values| {
                checker.expect_destructible(first, at)?;
                checker.initialize(first, Init::Parentheses(values), at)
            })?,
            (IsAssignable, [_]) => self.is_valid(&types, at, |checker, mut values| {
                checker.binary("=", values.remove(0), values.remove(0), at)
            })?,
            (IsPolymorphic, _) => match class {
                Some(class) => self.is_polymorphic(class, at)?,
                None => false,
            },
            (IsTriviallyConstructible, []) => {
                self.class_trait(IsTriviallyDefaultConstructible, first, at)?
            }
            (IsTriviallyConstructible, _) => {
                self.value_trait(IsConstructible, arguments, at)?
                    && self.class_trait(IsTriviallyDestructible, first, at)?
                    && self.is_valid(rest, at, |checker, values| {
                        let built = checker.initialize(first, Init::Parentheses(values), at)?;
                        checker.expect_trivial(built)
                    })?
            }
            (IsTriviallyAssignable, [_]) => {
                self.value_trait(IsAssignable, arguments, at)?
                    && self.is_valid(&types, at, |checker, mut values| {
                        let assigned =
                            checker.binary("=", values.remove(0), values.remove(0), at)?;
                        checker.expect_trivial(assigned)
                    })?
            }
            _ => self.class_trait(which, first, at)?,
        })
    }

    fn expect_trivial(&self, operation: Expr) -> Checked<Expr> {
        if self.is_trivial(&operation) { Ok(operation) } else { Err(Failure::Silent) }
    }

    /// Whether it calls nothing but the members that the compiler writes out.
    fn is_trivial(&self, operation: &Expr) -> bool {
        let mut is_trivial = match operation.kind {
            ExprKind::Call { function, .. } | ExprKind::Construct { constructor: function, .. } => {
                let body = self.program.functions[function].body.as_ref();
                body.filter(|_| self.functions[function].declared.is_none()).is_some_and(|body| {
                    let StmtKind::Block(statements) = &body.block.kind else { return false };
                    body.initializers.iter().all(|(_, value)| self.is_trivial(value))
                        && statements.iter().all(|it| !matches!(&it.kind, StmtKind::Expr(step) if !self.is_trivial(step)))
                })
            }
            ExprKind::Load(_)
                if let Some(class) = self.types().class(self.types().innermost(operation.ty)) =>
            {
                !self.classes[class].special_members.seems_nontrivial
            }
            _ => true,
        };
        operation.each_operand(&mut |operand| is_trivial &= self.is_trivial(operand));
        is_trivial
    }

    /// Whether an operation can be done with values of these types, as `std::declval` gives them.
    fn is_valid(
        &mut self,
        types: &[Type],
        at: TokenRange,
        operation: impl FnOnce(&mut Self, Vec<Operand>) -> Checked<Expr>,
    ) -> Checked<bool> {
        let value = |&ty: &Type| {
            let reference = self.program.types.reference(ty, true);
            self.of_declared_type(ExprKind::Indeterminate, reference, at).into()
        };
        let values = types.iter().map(value).collect();
        self.in_new_frame(Scopes::GLOBAL, at, |checker| {
            let operation =
                |checker: &mut Self| checker.unevaluated(|checker| operation(checker, values));
            match checker.substituting(Some(""), operation) {
                Err(failure) if failure.is_unknown() => Err(failure),
                result => Ok(result.is_ok()),
            }
        })
    }

    fn class_trait(&mut self, which: Trait, ty: Type, at: TokenRange) -> Checked<bool> {
        let class = self.types().class(self.types().innermost(ty));
        if let Some(class) = class {
            self.complete_class(class, at)?;
        }
        if !matches!(which, HasNoData | IsTriviallyDestructible) {
            self.expect_real_layout(&format!("`{}`", which.name()), ty, at)?;
        }
        if matches!(which, IsEmpty | HasNoData) {
            self.expect_exact_emptiness(ty, at)?;
        }
        let facts =
            class.map(|class| (&self.program.classes[class], self.classes[class].special_members));
        let asks_for_triviality = matches!(
            which,
            IsTrivial
                | IsTriviallyCopyable
                | IsTriviallyDestructible
                | IsTriviallyDefaultConstructible
        );
        let name = which.name();
        if asks_for_triviality && facts.is_some_and(|(_, it)| it.has_host_objects) {
            let what = format!("`{name}` of `{}`, which only the host can build,", self.show(ty));
            return self.refuse(at, &what, "write the answer as `true` or `false`");
        }
        let is_object = !matches!(
            self.kind(ty),
            TypeKind::Void | TypeKind::Function(_) | TypeKind::Reference { .. }
        );
        Ok(match which {
            IsAggregate => self.is_aggregate(ty),
            IsTrivial => {
                facts.is_none_or(|(_, it)| it.has_trivial_default)
                    && self.class_trait(IsTriviallyCopyable, ty, at)?
            }
            IsStandardLayout => is_object && facts.is_none_or(|(_, it)| it.has_standard_layout),
            IsEmpty | HasNoData => {
                self.types().class(ty).is_some()
                    && facts.is_some_and(|(class, _)| class.data_size == 0 && !class.is_union)
            }
            IsTriviallyCopyable => {
                is_object
                    && facts.is_none_or(|(class, special_members)| {
                        class.is_trivially_copyable
                            && special_members.has_trivial_assignment
                            && !special_members.seems_nontrivial
                    })
            }
            IsTriviallyDestructible => {
                (is_object || self.types().referent(ty).is_some())
                    && facts.is_none_or(|(class, _)| !class.needs_destruction)
                    && self.is_valid(&[], at, |checker, _| {
                        checker
                            .expect_destructible(ty, at)
                            .map(|()| Expr::integer(0, Type::INT, at))
                    })?
            }
            IsTriviallyDefaultConstructible => {
                is_object
                    && facts.is_none_or(|(class, special_members)| {
                        special_members.has_trivial_default && !class.needs_destruction
                    })
                    && self.value_trait(IsConstructible, &[TemplateArgument::Type(ty)], at)?
            }
            _ => {
                return self.fail(
                    Code::InvalidTemplate,
                    at,
                    format!("there is no trait `{name}` of these arguments"),
                );
            }
        })
    }
}
