//! Deducing template arguments by matching patterns against types.
//!
//! Matching only proposes arguments. Whoever asked then substitutes them and checks the result, so
//! a pattern may let through what does not really fit.

use crate::sema::prelude::*;

type Slots = [Option<Argument>];

/// Set in the index of a placeholder that stands for an element of a pack.
pub const PACK: u32 = 1 << 31;

fn deduce(slots: &mut Slots, index: u32, argument: Argument) -> Option<()> {
    let Some(slot) = slots.get_mut((index & !PACK) as usize) else { return Some(()) };
    is_same(slot.get_or_insert_with(|| argument.clone()), &argument).then_some(())
}

/// Values are the same whatever their types, which the parameter decides.
fn is_same(a: &Argument, b: &Argument) -> bool {
    match (a, b) {
        (Argument::Value(a, _), Argument::Value(b, _)) => a == b,
        _ => a == b,
    }
}

impl<'a> Checker<'a> {
    /// Matches exactly. Parameters in `actual` are types like any other.
    pub fn unify(&mut self, pattern: Type, actual: Type, slots: &mut Slots) -> Option<()> {
        use TypeKind::*;
        if !self.is_dependent(pattern) {
            return (pattern == actual).then_some(());
        }
        let is_array =
            |kind: &TypeKind| matches!(kind, Array(..) | Dependent(self::Dependent::Array(..)));
        let (expected, found) = (self.kind(pattern), self.kind(actual));
        match expected {
            Dependent(self::Dependent::Unknown) => return Some(()),
            Dependent(self::Dependent::Lacking(lacking)) => {
                return self.may_be(lacking, actual).then_some(());
            }
            Dependent(self::Dependent::Parameter(index)) => {
                actual.is_as_qualified_as(pattern).then_some(())?;
                let mut rest = actual;
                rest.is_const &= !pattern.is_const;
                rest.is_volatile &= !pattern.is_volatile;
                rest.is_restrict &= !pattern.is_restrict;
                return deduce(slots, index, Argument::Type(rest));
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
                deduce(slots, index, Argument::Value(length.into(), Type::SIZE))
            }
            (
                Dependent(self::Dependent::Array(a, index)),
                Dependent(self::Dependent::Array(b, other)),
            ) => {
                elements(self, a, b)?;
                deduce(slots, index, Argument::Parameter(other))
            }
            (Function(a), Function(b))
                if a.is_variadic == b.is_variadic && a.qualifiers == b.qualifiers =>
            {
                match (a.exceptions, b.exceptions) {
                    (Exceptions::Parameter(index), Exceptions::Parameter(other)) => {
                        deduce(slots, index, Argument::Parameter(other))?
                    }
                    (Exceptions::Parameter(index), actual) => deduce(
                        slots,
                        index,
                        Argument::Value((actual == Exceptions::Never).into(), Type::BOOL),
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
                    Class(class) => self.classes[class]
                        .instance
                        .clone()
                        .map(|(template, all)| (Argument::Template(template), all.to_vec()))?,
                    Dependent(self::Dependent::Applied(other, list)) => {
                        (Argument::Parameter(other), self.argument_lists[list as usize].clone())
                    }
                    _ => return None,
                };
                deduce(slots, index, template)?;
                self.unify_arguments(&self.argument_lists[list as usize].clone(), &actuals, slots)
            }
            _ => None,
        }
    }

    pub fn as_arguments(&self, types: &[Type]) -> Vec<Argument> {
        let argument = |&ty: &Type| match *self.types().kind(ty) {
            TypeKind::Dependent(Dependent::Expansion(pattern)) => {
                Argument::Expansion(Rc::new(Argument::Type(pattern)))
            }
            _ => Argument::Type(ty),
        };
        types.iter().map(argument).collect()
    }

    pub fn unify_arguments(
        &mut self,
        patterns: &[Argument],
        actuals: &[Argument],
        slots: &mut Slots,
    ) -> Option<()> {
        for (index, pattern) in patterns.iter().enumerate() {
            if let Argument::Expansion(pattern) = pattern {
                let rest = actuals.get(index..)?;
                return self.deduce_pack(pattern, rest.len(), slots, |checker, element, slots| {
                    match &rest[element] {
                        Argument::Expansion(actual) => {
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
        pattern: &Argument,
        actual: &Argument,
        slots: &mut Slots,
    ) -> Option<()> {
        match (pattern, actual) {
            (_, Argument::Expansion(_)) => None,
            (Argument::Unknown, _) => Some(()),
            (Argument::Type(pattern), Argument::Type(actual)) => {
                self.unify(*pattern, *actual, slots)
            }
            (Argument::Type(pattern), _) => matches!(
                self.kind(*pattern),
                TypeKind::Dependent(Dependent::Unknown | Dependent::Lacking(Lacking::Foreign))
            )
            .then_some(()),
            (Argument::Parameter(index), _) => deduce(slots, *index, actual.clone()),
            _ => is_same(pattern, actual).then_some(()),
        }
    }

    /// Matches `count` elements against one pattern. The packs in it collect what each gives.
    fn deduce_pack(
        &mut self,
        pattern: &Argument,
        count: usize,
        slots: &mut Slots,
        mut element: impl FnMut(&mut Self, usize, &mut Slots) -> Option<()>,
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
                deduce(slots, pack as u32, Argument::Pack(elements.into()))?;
            }
        }
        Some(())
    }

    /// The indices of the pack parameters that a pattern names outside inner expansions.
    fn packs_in(&self, pattern: &Argument, packs: &mut Vec<usize>) {
        let mut note = |index: u32| {
            if index & PACK != 0 && !packs.contains(&((index & !PACK) as usize)) {
                packs.push((index & !PACK) as usize);
            }
        };
        let inner = match pattern {
            Argument::Parameter(index) => return note(*index),
            Argument::Type(ty) => match self.kind(*ty) {
                TypeKind::Dependent(Dependent::Parameter(index)) => return note(index),
                TypeKind::Dependent(Dependent::Array(to, index)) => {
                    note(index);
                    vec![Argument::Type(to)]
                }
                TypeKind::Dependent(Dependent::Applied(_, list)) => {
                    self.argument_lists[list as usize].clone()
                }
                TypeKind::Pointer(to) | TypeKind::Reference { to, .. } | TypeKind::Array(to, _) => {
                    vec![Argument::Type(to)]
                }
                TypeKind::Class(class) if let Some(parts) = self.classes[class].member_pointer => {
                    parts.map(Argument::Type).into()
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
        slots: &mut Slots,
    ) -> Option<()> {
        let mut rest = operands;
        for (index, &parameter) in parameters.iter().enumerate() {
            if let TypeKind::Dependent(Dependent::Expansion(pattern)) = self.kind(parameter) {
                if index + 1 == parameters.len() {
                    return self.deduce_pack(
                        &Argument::Type(pattern),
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
        slots: &mut Slots,
    ) -> Option<()> {
        if !self.is_deducible(parameter) {
            return Some(());
        }
        let (mut actual, category) = match operand {
            Operand::Value(value) => (value.ty, value.category),
            Operand::List(elements, _) => return self.deduce_from_list(parameter, elements, slots),
            // An overload set says nothing.
            Operand::Functions(_) => match self.single(operand.clone()) {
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

    fn unify_with_bases(&mut self, pattern: Type, actual: Type, slots: &mut Slots) -> Option<()> {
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
        slots: &mut Slots,
    ) -> Option<()> {
        let pattern = self.types().referent(parameter).unwrap_or(parameter);
        let element = match self.kind(pattern) {
            TypeKind::Dependent(Dependent::Array(element, index)) => {
                deduce(slots, index, Argument::Value(elements.len() as i128, Type::SIZE))?;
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
            [Some(Argument::Type(ty))] if self.is_dependent(ty) => Err(Failure::Dependent),
            [Some(Argument::Type(ty))] => Ok(self.replace_auto(pattern, ty)),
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

    /// Whether the first function template is more specialised than the second, judged by the
    /// parameters that take `count` arguments.
    pub fn is_more_specialized(
        &mut self,
        first: DeclaredId,
        second: DeclaredId,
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
        let has_pack = |checker: &Self, declared: DeclaredId| {
            checker.declared[declared].written.signature().is_some_and(|signature| {
                signature.parameters.iter().any(|one| one.ty.declarator.is_pack)
            })
        };
        verdicts.next().unwrap_or_else(|| has_pack(self, second) && !has_pack(self, first))
    }

    /// A member that is compared with a non-member, or in reverse, counts its object as a parameter.
    fn ordering_parameters(
        &mut self,
        declared: DeclaredId,
        other: DeclaredId,
        count: usize,
        is_reversed: bool,
    ) -> Option<Vec<Type>> {
        let signature = self.pattern(declared).ok()?;
        let mut parameters = signature.parameters.clone();
        let is_other_free = self.pattern(other).ok()?.this.is_none();
        if let Some(this) = signature.this.filter(|_| {
            (is_other_free || is_reversed)
                && self.declared[declared].written.name().starts_with("operator")
        }) {
            parameters.insert(0, self.program.types.reference(this, false));
        }
        parameters.truncate(count);
        Some(parameters)
    }

    fn accepts(&mut self, template: DeclaredId, patterns: &[Type], actuals: &[Type]) -> bool {
        let bare =
            |checker: &Self, ty: Type| checker.types().referent(ty).unwrap_or(ty).unqualified();
        let strip = |checker: &Self, types: &[Type]| -> Vec<_> {
            let argument = |argument| match argument {
                Argument::Type(ty) => Argument::Type(bare(checker, ty)),
                Argument::Expansion(inner) if let Argument::Type(ty) = *inner => {
                    Argument::Expansion(Rc::new(Argument::Type(bare(checker, ty))))
                }
                other => other,
            };
            checker.as_arguments(types).into_iter().map(argument).collect()
        };
        let (mut patterns, actuals) = (strip(self, patterns), strip(self, actuals));
        // Parameters that depend on nothing take no part.
        for (pattern, actual) in patterns.iter_mut().zip(&actuals) {
            if !self.is_dependent_argument(pattern) && !self.is_dependent_argument(actual) {
                *pattern = Argument::Unknown;
            }
        }
        let count = self.declared[template].header.map_or(0, <[_]>::len);
        self.unify_arguments(&patterns, &actuals, &mut vec![None; count]).is_some()
    }
}
