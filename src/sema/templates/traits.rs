//! The type traits that a library cannot compute by itself.

use crate::sema::expressions::initializers::Init;
use crate::sema::prelude::*;

/// The longest `std::make_integer_sequence`.
const SEQUENCE_LIMIT: i128 = 1 << 16;

impl<'a> Checker<'a> {
    pub(super) fn trait_name(
        &self,
        attributes: impl Iterator<Item = &'a ast::Attribute<'a>>,
    ) -> Option<String> {
        mark(&self.marks(attributes), "trait")?.first().cloned()
    }

    pub(super) fn type_trait(
        &mut self,
        name: &str,
        arguments: &[Argument],
        at: TokenRange,
    ) -> Checked<Type> {
        match (name, arguments) {
            _ if arguments.iter().any(|argument| self.is_dependent_argument(argument)) => {
                Err(Failure::Dependent)
            }
            ("underlying_type", &[Argument::Type(ty)])
                if let TypeKind::Enum(id) = self.kind(ty) =>
            {
                self.complete_enum(id)?;
                Ok(Type::scalar(self.exact_underlying(id)))
            }
            (
                "make_integer_sequence",
                &[
                    Argument::Template(template),
                    Argument::Type(ty),
                    Argument::Value(length @ 0..=SEQUENCE_LIMIT, _),
                ],
            ) => {
                let values = (0..length).map(|value| Argument::Value(value, ty));
                self.template_type(
                    template,
                    [Argument::Type(ty)].into_iter().chain(values).collect(),
                    at,
                )
            }
            _ => self.fail(
                Code::InvalidTemplate,
                at,
                format!("`{name}` cannot take these arguments"),
            ),
        }
    }

    pub(super) fn value_trait(
        &mut self,
        name: &str,
        arguments: &[Argument],
        at: TokenRange,
    ) -> Checked<bool> {
        let types: Vec<_> = arguments
            .iter()
            .filter_map(|argument| if let Argument::Type(ty) = argument { Some(*ty) } else { None })
            .collect();
        let Some((&first, rest)) = types.split_first() else {
            return self.fail(Code::InvalidTemplate, at, format!("`{name}` needs a type"));
        };
        let class = self.types().class(first).filter(|_| !self.is_member_pointer(first));
        let is_union = |checker: &mut Self, class: ClassId| {
            // The key is known once a definition is chosen, whatever its members are.

            let _ = checker.declare_members(class);
            checker.classes[class].syntax.is_some_and(|syntax| syntax.key == "union")
        };
        Ok(match (name, rest) {
            ("is_same", &[second]) => first == second,
            ("is_enum", _) => matches!(self.kind(first), TypeKind::Enum(_)),
            ("is_member_pointer", _) => self.is_member_pointer(first),
            ("is_function", _) => self.types().function(first).is_some(),
            ("is_class", _) => class.is_some_and(|class| !is_union(self, class)),
            ("is_union", _) => class.is_some_and(|class| is_union(self, class)),
            ("is_base_of", &[derived]) => {
                class.is_some() && self.base_distance(derived, first).is_some()
            }
            ("is_convertible", &[to]) if first.is(Type::VOID) || to.is(Type::VOID) => first.is(to),
            ("is_convertible", &[to]) if self.types().element(to).is_some() => false,
            ("is_convertible", &[to]) => self.is_valid(&[first], at, |checker, mut values| {
                checker.expect_destructible(to, at)?;
                checker.convert(values.swap_remove(0), to)
            })?,
            ("is_constructible" | "is_assignable", _)
                if types.iter().any(|ty| ty.is(Type::VOID)) =>
            {
                false
            }
            ("is_constructible", _) => self.is_valid(rest, at, |checker, values| {
                checker.expect_destructible(first, at)?;
                checker.initialize(first, Init::Parentheses(values), at)
            })?,
            ("is_assignable", [_]) => self.is_valid(&types, at, |checker, mut values| {
                checker.binary("=", values.remove(0), values.remove(0), at)
            })?,
            ("is_polymorphic", _) => match class {
                Some(class) => self.is_polymorphic(class, at)?,
                None => false,
            },
            ("is_trivially_constructible", []) => {
                self.class_trait("is_trivially_default_constructible", first, at)?
            }
            ("is_trivially_constructible", _) => {
                self.value_trait("is_constructible", arguments, at)?
                    && self.class_trait("is_trivially_destructible", first, at)?
                    && self.is_valid(rest, at, |checker, values| {
                        let built = checker.initialize(first, Init::Parentheses(values), at)?;
                        checker.expect_trivial(built)
                    })?
            }
            ("is_trivially_assignable", [_]) => {
                self.value_trait("is_assignable", arguments, at)?
                    && self.is_valid(&types, at, |checker, mut values| {
                        let assigned =
                            checker.binary("=", values.remove(0), values.remove(0), at)?;
                        checker.expect_trivial(assigned)
                    })?
            }
            _ => self.class_trait(name, first, at)?,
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
                !self.classes[class].specials.seems_nontrivial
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
        self.within(self.global_scope, at, |checker| {
            let operation =
                |checker: &mut Self| checker.unevaluated(|checker| operation(checker, values));
            match checker.substituting(Some(""), operation) {
                Err(failure) if failure.is_unknown() => Err(failure),
                result => Ok(result.is_ok()),
            }
        })
    }

    fn class_trait(&mut self, name: &str, ty: Type, at: TokenRange) -> Checked<bool> {
        let class = self.types().class(self.types().innermost(ty));
        if let Some(class) = class {
            self.complete(class, at)?;
        }
        if name == "is_empty" {
            self.expect_exact_emptiness(ty, at)?;
        }
        let facts = class.map(|class| (&self.program.classes[class], self.classes[class].specials));
        if name.starts_with("is_trivial") && facts.is_some_and(|(_, it)| it.has_host_objects) {
            let what = format!("`{name}` of `{}`, which only the host can build,", self.show(ty));
            return self.refuse(at, &what, "write the answer as `true` or `false`");
        }
        let is_object = !matches!(
            self.kind(ty),
            TypeKind::Void | TypeKind::Function(_) | TypeKind::Reference { .. }
        );
        Ok(match name {
            "is_aggregate" => self.is_aggregate(ty),
            "is_trivial" => {
                facts.is_none_or(|(_, it)| it.has_trivial_default)
                    && self.class_trait("is_trivially_copyable", ty, at)?
            }
            "is_standard_layout" => is_object && facts.is_none_or(|(_, it)| it.has_standard_layout),
            "is_empty" => {
                self.types().class(ty).is_some()
                    && facts.is_some_and(|(class, _)| class.data_size == 0 && !class.is_union)
            }
            "is_trivially_copyable" => {
                is_object
                    && facts.is_none_or(|(class, specials)| {
                        class.is_trivially_copyable
                            && specials.has_trivial_assignment
                            && !specials.seems_nontrivial
                    })
            }
            "is_trivially_destructible" => {
                (is_object || self.types().referent(ty).is_some())
                    && facts.is_none_or(|(class, _)| !class.needs_destruction)
                    && self.is_valid(&[], at, |checker, _| {
                        checker
                            .expect_destructible(ty, at)
                            .map(|()| Expr::integer(0, Type::INT, at))
                    })?
            }
            "is_trivially_default_constructible" => {
                is_object
                    && facts.is_none_or(|(class, specials)| {
                        specials.has_trivial_default && !class.needs_destruction
                    })
                    && self.value_trait("is_constructible", &[Argument::Type(ty)], at)?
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
