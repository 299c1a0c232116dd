//! Implicit conversion sequences ([over.best.ics]), and which of two is better ([over.ics.rank]).

use std::cmp::Ordering;

use super::{Call, Candidate};
use crate::sema::prelude::*;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum ConversionRank {
    #[default]
    ExactMatch,
    Promotion,
    Conversion,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum SequenceKind {
    #[default]
    Standard,
    UserDefined,
    Ellipsis,
}

/// An implicit conversion sequence. In a user-defined one, all but `kind` and `user_conversion`
/// describe the second standard conversion.
#[derive(Clone, Copy, Debug, Default)]
pub struct ConversionSequence {
    pub kind: SequenceKind,
    /// The constructor or conversion function.
    pub user_conversion: Option<FunctionId>,
    pub rank: ConversionRank,
    /// Orders conversions of one rank: added qualifiers, steps to a base, `void*`, `bool`.
    pub distance: u32,
    /// What a reference is bound as, and whether it is an rvalue reference, where that counts.
    pub binding: Option<(Type, Option<bool>)>,
    /// It matches anything equally, as the object of a static member does.
    pub is_neutral: bool,
    /// Braces become a `std::initializer_list`, which beats whatever else they could become.
    pub is_list: bool,
}

const TO_VOID: u32 = 1 << 16;
const TO_BOOL: u32 = 1 << 17;

impl ConversionSequence {
    pub fn of(rank: ConversionRank, distance: u32) -> Self {
        Self { rank, distance, ..Self::default() }
    }

    pub fn user(self, user_conversion: Option<FunctionId>) -> Self {
        Self { kind: SequenceKind::UserDefined, user_conversion, ..self }
    }

    fn inheritance(steps: usize) -> Self {
        if steps == 0 {
            Self::default()
        } else {
            Self::of(ConversionRank::Conversion, 4 * steps as u32)
        }
    }

    /// `Less` is better.
    pub fn compare(&self, other: &Self) -> Ordering {
        if self.is_neutral || other.is_neutral {
            return Ordering::Equal;
        }
        if self.is_list != other.is_list {
            return other.is_list.cmp(&self.is_list);
        }
        if self.kind != other.kind || self.user_conversion != other.user_conversion {
            return self.kind.cmp(&other.kind);
        }
        (self.rank, self.distance).cmp(&(other.rank, other.distance)).then_with(|| {
            match (self.binding, other.binding) {
                (Some((_, Some(a))), Some((_, Some(b)))) if a != b => b.cmp(&a),
                (Some((a, _)), Some((b, _))) if a.is(b) => {
                    a.is_as_qualified_as(b).cmp(&b.is_as_qualified_as(a))
                }
                _ => Ordering::Equal,
            }
        })
    }
}

impl<'a> Checker<'a> {
    pub fn is_null_constant(&self, expr: &Expr) -> bool {
        expr.ty.is(Type::NULL_PTR)
            || (matches!(expr.kind, ExprKind::Integer(0)) && self.types().scalar(expr.ty).is_some())
    }

    pub fn is_scoped_enum(&self, ty: Type) -> bool {
        matches!(*self.types().kind(ty), TypeKind::Enum(id) if self.program.enums[id].is_scoped)
    }

    /// The type that integer promotion gives an arithmetic type or a plain enumeration.
    pub fn promotion(&self, expr: &Expr) -> Option<Scalar> {
        if self.is_scoped_enum(expr.ty) {
            return None;
        }
        Some(match (self.types().kind(expr.ty), self.bit_field_width(expr)) {
            (TypeKind::Enum(id), _) => self.enums[*id].promoted,
            (TypeKind::Scalar(_), Some(..32)) => Scalar::Int,
            (TypeKind::Scalar(scalar), Some(32)) => {
                if scalar.is_signed() {
                    Scalar::Int
                } else {
                    Scalar::UInt
                }
            }
            _ => self.types().scalar(expr.ty)?.promoted(),
        })
    }

    /// Whether a pointer to `from` converts to a pointer to `to` by adding qualifiers.
    fn adds_qualifiers(&self, from: Type, to: Type) -> bool {
        to.is_as_qualified_as(from)
            && (from.is(to)
                || match (self.types().pointee(from), self.types().pointee(to)) {
                    (Some(inner), Some(wanted)) => {
                        to.is_const && self.adds_qualifiers(inner, wanted)
                    }
                    _ => false,
                })
    }

    fn drops_restrict(&self, from: Type, to: Type) -> bool {
        let pointees = self.types().pointee(from).zip(self.types().pointee(to));
        from.is_restrict && !to.is_restrict && pointees.is_some_and(|(a, b)| a.is(b))
    }

    /// From any expression to a type that is neither a class nor a reference.
    pub fn standard_conversion(&mut self, expr: &Expr, to: Type) -> Option<ConversionSequence> {
        let from = self.decay(expr.ty);
        if from.is(to) {
            return Some(ConversionSequence::default());
        }
        match (self.kind(from), self.kind(to)) {
            (TypeKind::Scalar(_) | TypeKind::Enum(_), TypeKind::Scalar(scalar)) => {
                let promoted = self.promotion(expr)?;
                let is_underlying = matches!(self.kind(from), TypeKind::Enum(id) if self.enums[id].is_fixed && self.program.enums[id].underlying == scalar);
                let is_promotion =
                    scalar == promoted || (promoted, scalar) == (Scalar::Float, Scalar::Double);
                Some(match () {
                    () if is_underlying => ConversionSequence::of(ConversionRank::Promotion, 0),
                    () if is_promotion => ConversionSequence::of(ConversionRank::Promotion, 1),
                    () => ConversionSequence::of(ConversionRank::Conversion, 0),
                })
            }
            (TypeKind::Pointer(_), TypeKind::Scalar(Scalar::Bool)) => {
                Some(ConversionSequence::of(ConversionRank::Conversion, TO_BOOL))
            }
            (_, TypeKind::Pointer(_) | TypeKind::NullPtr) if self.is_null_constant(expr) => {
                Some(ConversionSequence::of(ConversionRank::Conversion, 0))
            }
            (TypeKind::Pointer(from), TypeKind::Pointer(to)) => {
                let added = u32::from(to.is_const && !from.is_const)
                    + u32::from(to.is_volatile && !from.is_volatile)
                    + u32::from(to.is_restrict && !from.is_restrict);
                if self.adds_qualifiers(from, to) || self.drops_noexcept(from, to) {
                    return Some(ConversionSequence::of(ConversionRank::ExactMatch, added.max(1)));
                }
                if matches!(expr.kind, ExprKind::String(_)) && from.is(to) {
                    return Some(ConversionSequence::of(ConversionRank::Conversion, 0));
                }
                to.is_as_qualified_as(from).then_some(())?;
                if to.is(Type::VOID) {
                    return self.types().function(from).is_none().then_some(
                        ConversionSequence::of(ConversionRank::Conversion, TO_VOID + added),
                    );
                }
                Some(ConversionSequence::of(
                    ConversionRank::Conversion,
                    4 * self.base_distance(from, to)? as u32 + added,
                ))
            }
            _ => None,
        }
    }

    /// The rank of copy-initialising `to`. A user's conversion counts only if `may_convert`.
    pub fn implicit_conversion(
        &mut self,
        operand: &Operand,
        to: Type,
        may_convert: bool,
    ) -> Option<ConversionSequence> {
        if let TypeKind::Reference { to, is_rvalue } = self.kind(to) {
            return self.reference_binding(operand, to, is_rvalue, may_convert);
        }
        match operand {
            Operand::Value(value)
                if self.types().class(value.ty).or(self.types().class(to)).is_none() =>
            {
                self.standard_conversion(value, to)
            }
            Operand::Value(value) if self.drops_noexcept(value.ty, to) => {
                Some(ConversionSequence::of(ConversionRank::ExactMatch, 1))
            }
            Operand::Value(value) if self.is_member_pointer(to) && self.is_null_constant(value) => {
                Some(ConversionSequence::of(ConversionRank::Conversion, 1))
            }
            Operand::Value(value) => match self.base_distance(value.ty, to) {
                Some(steps) => Some(ConversionSequence::inheritance(steps)),
                None if may_convert => self.user_defined_conversion(operand, to),
                None => None,
            },
            Operand::List(elements, _) => self.list_conversion(operand, elements, to, may_convert),
            Operand::OverloadSet(_) if self.types().class(to).is_some() => {
                may_convert.then(|| self.user_defined_conversion(operand, to))?
            }
            Operand::OverloadSet(functions) => {
                let function = self.function_for(functions, to);
                let function = self.or_doubt(function)?;
                self.standard_conversion(&function, to)
            }
            Operand::Designated(..) => None,
        }
    }

    /// Whether a reference to `to` can be bound to a glvalue or temporary of its own class.
    pub fn binds_directly(value: &Expr, to: Type, is_rvalue: bool) -> bool {
        let is_lvalue = value.category == Category::Lvalue;
        to.is_as_qualified_as(value.ty)
            && if is_rvalue { !is_lvalue } else { is_lvalue || (to.is_const && !to.is_volatile) }
    }

    fn reference_binding(
        &mut self,
        operand: &Operand,
        to: Type,
        is_rvalue: bool,
        may_convert: bool,
    ) -> Option<ConversionSequence> {
        let binding = Some((to, Some(is_rvalue)));
        let is_function = self.types().function(to).is_some();
        match operand {
            Operand::Value(value) if let Some(steps) = self.base_distance(value.ty, to) => {
                return (is_function || Self::binds_directly(value, to, is_rvalue)).then_some(
                    ConversionSequence { binding, ..ConversionSequence::inheritance(steps) },
                );
            }
            Operand::Value(value) if self.drops_noexcept(value.ty, to) => {
                return Some(ConversionSequence::of(ConversionRank::ExactMatch, 1));
            }
            Operand::OverloadSet(functions) if is_function => {
                let function = self.function_for(functions, to);
                let function = self.or_doubt(function)?;
                return self.reference_binding(&function.into(), to, is_rvalue, false);
            }
            // A pointer is not copied to shed its `__restrict__`.
            Operand::Value(value) if self.drops_restrict(value.ty, to) => return None,
            _ => {}
        }
        if !is_rvalue && (!to.is_const || to.is_volatile) {
            let reference = self.program.types.reference(to, false);
            return may_convert.then(|| self.user_defined_conversion(operand, reference))?;
        }
        let sequence = self.implicit_conversion(operand, to.unqualified(), may_convert)?;
        // An rvalue reference is not bound to a copy of the lvalue that a conversion function gives.
        let result = sequence
            .user_conversion
            .map(|function| self.kind(self.functions[function].signature.result));
        let is_lvalue = matches!(result, Some(TypeKind::Reference { to: given, is_rvalue: false }) if given.is(to));
        (!is_rvalue || !is_lvalue).then_some(ConversionSequence { binding, ..sequence })
    }

    fn list_conversion(
        &mut self,
        list: &Operand,
        elements: &[Operand],
        to: Type,
        may_convert: bool,
    ) -> Option<ConversionSequence> {
        self.count_list_trial(list.at())?;
        let element = self.types().element(to).map(|(element, _)| element);
        let listed = self.initializer_list_element(to).or(element.filter(|&element| {
            self.types().class(element).is_none() && self.types().element(element).is_none()
        }));
        if let Some(element) = listed {
            let fits = self.types().element(to).is_none_or(|(_, length)| {
                length.is_none_or(|length| elements.len() as u64 <= length)
            });
            let mut worst = fits.then(ConversionSequence::default)?;
            for operand in elements {
                let sequence = self.implicit_conversion(operand, element, true)?;
                worst =
                    if sequence.compare(&worst) == Ordering::Greater { sequence } else { worst };
            }
            return Some(ConversionSequence {
                is_list: self.initializer_list_element(to).is_some(),
                ..worst
            });
        }
        let is_class = self.types().class(to).is_some();
        match elements {
            [only @ Operand::Value(value)]
                if element.is_none()
                    && (!is_class || self.base_distance(value.ty, to).is_some()) =>
            {
                self.implicit_conversion(only, to, may_convert)
            }
            [] if !is_class => Some(ConversionSequence::default()),
            _ if element.is_some() || (is_class && may_convert) => {
                let object = self.convert(list.clone(), to);
                self.or_doubt(object).map(|_| ConversionSequence::default().user(None))
            }
            _ => None,
        }
    }

    fn user_defined_conversion(
        &mut self,
        operand: &Operand,
        to: Type,
    ) -> Option<ConversionSequence> {
        if let Operand::Value(closure) = operand
            && let Some(operator) = self.closure_operator(closure, to)
        {
            return Some(ConversionSequence::default().user(Some(operator)));
        }
        let candidates = self.user_conversions(operand, to, false);
        let fallback = candidates.first().map(|_| ConversionSequence::default().user(None));
        // An ambiguous conversion still makes its function viable.
        self.best_candidate(candidates)
            .map_or(fallback, |best| Some(best.after.unwrap_or_default().user(best.function())))
    }

    /// The viable converting constructors of `to` and conversion functions of the operand.
    pub fn user_conversions(
        &mut self,
        operand: &Operand,
        to: Type,
        is_direct: bool,
    ) -> Vec<Candidate> {
        let mut candidates = Vec::new();
        let mut call = Call {
            may_convert: false,
            ..Call::new("", None, std::slice::from_ref(operand), operand.at())
        };
        if let Some(class) = self.types().class(to)
            && self.has_constructors(class, operand)
        {
            candidates = self.constructor_candidates(class, &mut call, false);
        }
        if let Operand::Value(object) = operand {
            for declared in self.conversion_functions(object.ty) {
                if is_direct || !self.keywords(declared).has(Keywords::EXPLICIT) {
                    candidates.extend(self.conversion_candidate(declared, object, to));
                }
            }
        }
        if !call.doubts.is_empty() {
            let best = self.best_index(&candidates).map(|best| &candidates[best]);
            let verdict = self.settle_doubts(best, &call);
            self.or_doubt(verdict);
        }
        candidates
    }

    /// A class without a layout still has its constructors. Any number may become an unknown type.
    fn has_constructors(&mut self, class: ClassId, operand: &Operand) -> bool {
        let layout = self.complete_class(class, operand.at());
        let is_number =
            matches!(operand, Operand::Value(value) if self.program.arithmetic(value.ty).is_some());
        if is_number && self.is_unusable(class) {
            self.or_doubt(layout);
        }
        self.has_members(class)
    }

    pub fn conversion_functions(&mut self, ty: Type) -> Vec<FunctionDeclId> {
        let Some(class) = self.types().class(ty).filter(|&class| self.has_members(class)) else {
            return Vec::new();
        };
        if let [Entity::Failed { failure, .. }, ..] = &self.unread_members(class, "operator")[..] {
            self.or_doubt::<()>(Err(failure.clone()));
        }
        let mut all = self.own_functions(class, "operator");
        for (base, _) in self.classes[class].bases.clone() {
            let base = self.class_type(base);
            all.extend(self.conversion_functions(base));
        }
        all
    }

    fn conversion_candidate(
        &mut self,
        declared: FunctionDeclId,
        object: &Expr,
        to: Type,
    ) -> Option<Candidate> {
        let bare =
            |checker: &Self, ty: Type| checker.types().referent(ty).unwrap_or(ty).unqualified();
        let function = self.specialize(declared, None, object.at, |checker, pattern, slots| {
            checker.unify(bare(checker, pattern.result), bare(checker, to), slots)
        });
        let function = self.conversion_or_doubt(declared, function)?;
        let mut candidate =
            self.viable(function, &Call::new("", Some(object), &[], object.at)).ok()?;
        let result = self.result_of(function, object.at);
        let result = self.conversion_or_doubt(declared, result)?;
        let is_explicit = self.keywords(declared).has(Keywords::EXPLICIT);
        let after = self.implicit_conversion(
            &self.of_declared_type(ExprKind::Indeterminate, result, object.at).into(),
            to,
            false,
        )?;
        candidate.after = Some(after);
        (!is_explicit || after.rank == ConversionRank::ExactMatch).then_some(candidate)
    }
}
