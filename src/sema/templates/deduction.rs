//! Deducing template arguments by matching patterns against types ([temp.deduct.call],
//! [temp.deduct.type]).
//!
//! Matching only proposes arguments. Whoever asked then substitutes them and checks the result, so
//! a pattern may let through what does not really fit.

use crate::sema::prelude::*;

pub type DeducedArguments = [Option<TemplateArgument>];

/// Set in the index of a placeholder that stands for an element of a pack.
pub(super) const PACK: u32 = 1 << 31;

fn deduce(slots: &mut DeducedArguments, index: u32, argument: TemplateArgument) -> Option<()> {
    let Some(slot) = slots.get_mut((index & !PACK) as usize) else { return Some(()) };
    is_same(slot.get_or_insert_with(|| argument.clone()), &argument).then_some(())
}

/// Values are the same whatever their types, which the parameter decides.
fn is_same(a: &TemplateArgument, b: &TemplateArgument) -> bool {
    match (a, b) {
        (TemplateArgument::Value(a, _), TemplateArgument::Value(b, _)) => a == b,
        _ => a == b,
    }
}

impl<'a> Checker<'a> {
    /// Matches exactly. Parameters in `actual` are types like any other.
    pub fn unify(
        &mut self,
        pattern: Type,
        actual: Type,
        slots: &mut DeducedArguments,
    ) -> Option<()> {
        use TypeKind::*;
        if !self.is_dependent(pattern) {
            return (pattern == actual).then_some(());
        }
        let is_array =
            |kind: &TypeKind| matches!(kind, Array(..) | Dependent(self::Dependent::Array(..)));
        let (expected, found) = (self.kind(pattern), self.kind(actual));
        match expected {
            Dependent(self::Dependent::Unknown) => return Some(()),
            Dependent(self::Dependent::Undeclared(undeclared)) => {
                return self.may_be(undeclared, actual).then_some(());
            }
            Dependent(self::Dependent::Parameter(index)) => {
                actual.is_as_qualified_as(pattern).then_some(())?;
                let mut rest = actual;
                rest.is_const &= !pattern.is_const;
                rest.is_volatile &= !pattern.is_volatile;
                rest.is_restrict &= !pattern.is_restrict;
                return deduce(slots, index, TemplateArgument::Type(rest));
            }
            _ if is_array(&expected) => {}
            _ => (pattern.is_as_qualified_as(actual) && actual.is_as_qualified_as(pattern))
                .then_some(())?,
        }
        let mut elements = |checker: &mut Self, a: Type, b: Type| {
            checker.unify(a.qualified_like(pattern), b.qualified_like(actual), slots)
        };
        match (expected, found) {
            (Pointer(a), Pointer(b)) => self.unify(a, b, slots),
            (Reference { to: a, is_rvalue: x }, Reference { to: b, is_rvalue: y }) if x == y => {
                self.unify(a, b, slots)
            }
            (Array(a, x), Array(b, y)) if x == y => elements(self, a, b),
            (Dependent(self::Dependent::Array(a, index)), Array(b, Some(length))) => {
                elements(self, a, b)?;
                deduce(slots, index, TemplateArgument::Value(length.into(), Type::SIZE))
            }
            (
                Dependent(self::Dependent::Array(a, index)),
                Dependent(self::Dependent::Array(b, other)),
            ) => {
                elements(self, a, b)?;
                deduce(slots, index, TemplateArgument::Parameter(other))
            }
            (Function(a), Function(b))
                if a.is_variadic == b.is_variadic && a.qualifiers == b.qualifiers =>
            {
                match (a.exceptions, b.exceptions) {
                    (Exceptions::Parameter(index), Exceptions::Parameter(other)) => {
                        deduce(slots, index, TemplateArgument::Parameter(other))?
                    }
                    (Exceptions::Parameter(index), actual) => deduce(
                        slots,
                        index,
                        TemplateArgument::Value((actual == Exceptions::Never).into(), Type::BOOL),
                    )?,
                    // A call may drop `noexcept`.
                    (pattern, actual) => {
                        (pattern == actual || pattern == Exceptions::Possible).then_some(())?
                    }
                }
                self.unify(a.result, b.result, slots)?;
                self.unify_arguments(
                    &self.as_arguments(&a.parameters),
                    &self.as_arguments(&b.parameters),
                    slots,
                )
            }
            (Class(a), Class(b)) if let Some([owner, member]) = self.classes[a].member_pointer => {
                let actual = self.classes[b].member_pointer?;
                self.unify(owner, actual[0], slots)?;
                self.unify(member, actual[1], slots)
            }
            (Class(a), Class(b)) => {
                let ((x, patterns), (y, actuals)) =
                    (self.classes[a].instance.clone()?, self.classes[b].instance.clone()?);
                (x == y).then_some(())?;
                self.unify_arguments(&patterns, &actuals, slots)
            }
            (Dependent(self::Dependent::Applied(index, list)), found) => {
                let (template, actuals) = match found {
                    Class(class) => {
                        self.classes[class].instance.clone().map(|(template, all)| {
                            (TemplateArgument::Template(template), all.to_vec())
                        })?
                    }
                    Dependent(self::Dependent::Applied(other, list)) => (
                        TemplateArgument::Parameter(other),
                        self.templates.argument_lists[list as usize].clone(),
                    ),
                    _ => return None,
                };
                deduce(slots, index, template)?;
                self.unify_arguments(
                    &self.templates.argument_lists[list as usize].clone(),
                    &actuals,
                    slots,
                )
            }
            _ => None,
        }
    }

    pub fn as_arguments(&self, types: &[Type]) -> Vec<TemplateArgument> {
        let argument = |&ty: &Type| match *self.types().kind(ty) {
            TypeKind::Dependent(Dependent::Expansion(pattern)) => {
                TemplateArgument::Expansion(Rc::new(TemplateArgument::Type(pattern)))
            }
            _ => TemplateArgument::Type(ty),
        };
        types.iter().map(argument).collect()
    }

    pub fn unify_arguments(
        &mut self,
        patterns: &[TemplateArgument],
        actuals: &[TemplateArgument],
        slots: &mut DeducedArguments,
    ) -> Option<()> {
        for (index, pattern) in patterns.iter().enumerate() {
            if let TemplateArgument::Expansion(pattern) = pattern {
                let rest = actuals.get(index..)?;
                return self.deduce_pack(pattern, rest.len(), slots, |checker, element, slots| {
                    match &rest[element] {
                        TemplateArgument::Expansion(actual) => {
                            checker.unify_argument(pattern, actual, slots)
                        }
                        actual => checker.unify_argument(pattern, actual, slots),
                    }
                });
            }
            self.unify_argument(pattern, actuals.get(index)?, slots)?;
        }
        (patterns.len() == actuals.len()).then_some(())
    }

    fn unify_argument(
        &mut self,
        pattern: &TemplateArgument,
        actual: &TemplateArgument,
        slots: &mut DeducedArguments,
    ) -> Option<()> {
        match (pattern, actual) {
            (_, TemplateArgument::Expansion(_)) => None,
            (TemplateArgument::Unknown, _) => Some(()),
            (TemplateArgument::Type(pattern), TemplateArgument::Type(actual)) => {
                self.unify(*pattern, *actual, slots)
            }
            (TemplateArgument::Type(pattern), _) => matches!(
                self.kind(*pattern),
                TypeKind::Dependent(
                    Dependent::Unknown | Dependent::Undeclared(UndeclaredType::Foreign)
                )
            )
            .then_some(()),
            (TemplateArgument::Parameter(index), _) => deduce(slots, *index, actual.clone()),
            _ => is_same(pattern, actual).then_some(()),
        }
    }

    /// Matches `count` elements against one pattern. The packs in it collect what each gives.
    fn deduce_pack(
        &mut self,
        pattern: &TemplateArgument,
        count: usize,
        slots: &mut DeducedArguments,
        mut element: impl FnMut(&mut Self, usize, &mut DeducedArguments) -> Option<()>,
    ) -> Option<()> {
        let mut packs = Vec::new();
        self.packs_in(pattern, &mut packs);
        let mut collected = vec![Vec::new(); packs.len()];
        packs.retain(|&pack| pack < slots.len());
        let earlier: Vec<_> = packs.iter().map(|&pack| slots[pack].take()).collect();
        for index in 0..count {
            element(self, index, slots)?;
            for (&pack, elements) in packs.iter().zip(&mut collected) {
                elements.extend(slots[pack].take());
            }
        }
        for ((pack, elements), earlier) in packs.into_iter().zip(collected).zip(earlier) {
            slots[pack] = earlier;
            if elements.len() == count {
                deduce(slots, pack as u32, TemplateArgument::Pack(elements.into()))?;
            }
        }
        Some(())
    }

    /// The indices of the pack parameters that a pattern names outside inner expansions.
    fn packs_in(&self, pattern: &TemplateArgument, packs: &mut Vec<usize>) {
        let mut note = |index: u32| {
            if index & PACK != 0 && !packs.contains(&((index & !PACK) as usize)) {
                packs.push((index & !PACK) as usize);
            }
        };
        let inner = match pattern {
            TemplateArgument::Parameter(index) => return note(*index),
            TemplateArgument::Type(ty) => match self.kind(*ty) {
                TypeKind::Dependent(Dependent::Parameter(index)) => return note(index),
                TypeKind::Dependent(Dependent::Array(to, index)) => {
                    note(index);
                    vec![TemplateArgument::Type(to)]
                }
                TypeKind::Dependent(Dependent::Applied(_, list)) => {
                    self.templates.argument_lists[list as usize].clone()
                }
                TypeKind::Pointer(to) | TypeKind::Reference { to, .. } | TypeKind::Array(to, _) => {
                    vec![TemplateArgument::Type(to)]
                }
                TypeKind::Class(class) if let Some(parts) = self.classes[class].member_pointer => {
                    parts.map(TemplateArgument::Type).into()
                }
                TypeKind::Class(class) if self.is_dependent(*ty) => {
                    self.classes[class].instance.iter().flat_map(|(_, all)| all.to_vec()).collect()
                }
                _ => return,
            },
            _ => return,
        };
        inner.iter().for_each(|inner| self.packs_in(inner, packs));
    }

    /// Deduces from a call's arguments.
    pub fn deduce_from_operands(
        &mut self,
        parameters: &[Type],
        operands: &[Operand],
        slots: &mut DeducedArguments,
    ) -> Option<()> {
        let mut rest = operands;
        for (index, &parameter) in parameters.iter().enumerate() {
            if let TypeKind::Dependent(Dependent::Expansion(pattern)) = self.kind(parameter) {
                if index + 1 == parameters.len() {
                    return self.deduce_pack(
                        &TemplateArgument::Type(pattern),
                        rest.len(),
                        slots,
                        |checker, element, slots| {
                            checker.deduce_from_operand(pattern, &rest[element], slots)
                        },
                    );
                }
            } else if let [operand, later @ ..] = rest {
                self.deduce_from_operand(parameter, operand, slots)?;
                rest = later;
            }
        }
        Some(())
    }

    pub fn deduce_from_operand(
        &mut self,
        parameter: Type,
        operand: &Operand,
        slots: &mut DeducedArguments,
    ) -> Option<()> {
        if !self.is_deducible(parameter) {
            return Some(());
        }
        let (mut actual, category) = match operand {
            Operand::Value(value) => (value.ty, value.category),
            Operand::List(elements, _) => return self.deduce_from_list(parameter, elements, slots),
            // An overload set says nothing.
            Operand::OverloadSet(_) => match self.resolved_operand(operand.clone()) {
                Ok(function) => (function.ty, function.category),
                Err(_) => return Some(()),
            },
            Operand::Designated(..) => return None,
        };
        let mut pattern = parameter.unqualified();
        if let TypeKind::Reference { to, is_rvalue } = self.kind(parameter) {
            let is_forwarding = is_rvalue
                && to == to.unqualified()
                && matches!(self.kind(to), TypeKind::Dependent(Dependent::Parameter(_)));
            pattern = to;
            actual = if is_forwarding && category == Category::Lvalue {
                self.program.types.reference(actual, false)
            } else {
                actual.qualified_like(to)
            };
            if !self.is_parameter(to) && !self.is_array_pattern(to) {
                pattern = pattern.qualified_like(actual);
            }
        } else {
            actual = self.decay(actual);
        }
        if let (Some(wanted), Some(given)) =
            (self.types().pointee(pattern), self.types().pointee(actual))
        {
            let is_function = self.types().function(given).is_some();
            (pattern, actual) =
                (wanted, if is_function { given } else { given.qualified_like(wanted) });
            if let (Some(wanted), Some(given)) =
                (self.types().pointee(pattern), self.types().pointee(actual))
            {
                actual =
                    self.program.types.pointer(given.qualified_like(wanted)).qualified_like(actual);
            }
        }
        self.unify_with_bases(pattern, actual, slots)
    }

    fn is_parameter(&self, ty: Type) -> bool {
        matches!(self.kind(ty), TypeKind::Dependent(Dependent::Parameter(_)))
    }

    fn is_array_pattern(&self, ty: Type) -> bool {
        matches!(self.kind(ty), TypeKind::Array(..) | TypeKind::Dependent(Dependent::Array(..)))
    }

    fn unify_with_bases(
        &mut self,
        pattern: Type,
        actual: Type,
        slots: &mut DeducedArguments,
    ) -> Option<()> {
        let mut trial = slots.to_vec();
        if self.unify(pattern, actual, &mut trial).is_some() {
            slots.clone_from_slice(&trial);
            return Some(());
        }
        let class = self.types().class(actual).filter(|_| !self.is_parameter(pattern))?;
        self.has_bases(class).then_some(())?;
        self.classes[class].bases.clone().into_iter().find_map(|(base, _)| {
            let base = self.class_type(base).qualified_like(actual);
            self.unify_with_bases(pattern, base, slots)
        })
    }

    fn deduce_from_list(
        &mut self,
        parameter: Type,
        elements: &[Operand],
        slots: &mut DeducedArguments,
    ) -> Option<()> {
        let pattern = self.types().referent(parameter).unwrap_or(parameter);
        let element = match self.kind(pattern) {
            TypeKind::Dependent(Dependent::Array(element, index)) => {
                deduce(slots, index, TemplateArgument::Value(elements.len() as i128, Type::SIZE))?;
                Some(element)
            }
            TypeKind::Array(element, _) => Some(element),
            _ => self.initializer_list_element(pattern),
        };
        element.map_or(Some(()), |element| {
            elements
                .iter()
                .try_for_each(|operand| self.deduce_from_operand(element, operand, slots))
        })
    }

    /// The type that a declaration with `auto` gets from its initialiser.
    pub fn deduce_auto(&mut self, pattern: Type, operand: &Operand) -> Checked<Type> {
        let mut slots = [None];
        self.deduce_from_operand(pattern, operand, &mut slots);
        match slots {
            [Some(TemplateArgument::Type(ty))] if self.is_dependent(ty) => Err(Failure::Dependent),
            [Some(TemplateArgument::Type(ty))] => Ok(self.replace_auto(pattern, ty)),
            _ => self.fail(
                Code::TypeMismatch,
                operand.at(),
                "the type of `auto` cannot be deduced from this",
            ),
        }
    }

    fn replace_auto(&mut self, pattern: Type, ty: Type) -> Type {
        match self.kind(pattern) {
            TypeKind::Pointer(to) => {
                let to = self.replace_auto(to, ty);
                self.program.types.pointer(to).qualified_like(pattern)
            }
            TypeKind::Reference { to, is_rvalue } => {
                let to = self.replace_auto(to, ty);
                self.program.types.reference(to, is_rvalue).restricted_if(pattern.is_restrict)
            }
            _ => ty.qualified_like(pattern),
        }
    }
}
