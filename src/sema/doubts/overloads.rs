//! Overloads of which we cannot tell whether they are viable. Each is given the best conversions that
//! it could have, and is an error unless the function chosen wins even so.

use crate::sema::declarations::functions::FunctionDecl;
use crate::sema::overloads::conversion_sequences::{
    ConversionRank, ConversionSequence, SequenceKind,
};
use crate::sema::overloads::{Call, Candidate};
use crate::sema::prelude::*;

/// An overload that may be viable.
pub struct DoubtfulCandidate {
    failure: Failure,
    declared: Option<FunctionDeclId>,
    /// None of its true conversions is better.
    conversions: Vec<ConversionSequence>,
}

impl<'a> Checker<'a> {
    /// Device code that runs cannot mean a host function.
    pub fn may_be_meant(&mut self, declared: FunctionDeclId) -> bool {
        self.frame.is_unevaluated
            || self.function_decls[declared].guide.is_some()
            || self.is_library(self.function_decls[declared].written.at)
            || self.keywords(declared).has(Keywords::DEVICE | Keywords::CONSTEXPR)
    }

    /// Takes note of an overload that does not parse.
    pub fn doubt_unread(&self, failure: &Failure, arity: Option<ast::Arity>, call: &mut Call) {
        let count = call.operands.len();
        if arity.is_none_or(|arity| (arity.least..=arity.most).contains(&count)) {
            let conversions =
                vec![ConversionSequence::default(); count + usize::from(call.object.is_some())];
            call.doubts.push(DoubtfulCandidate {
                failure: failure.clone(),
                declared: None,
                conversions,
            });
        }
    }

    /// Takes note of an overload that is no candidate because of `failure`.
    pub fn reject_candidate(
        &mut self,
        declared: FunctionDeclId,
        failure: Failure,
        call: &mut Call,
    ) {
        // A guide that a constructor implies does not see the names of an instance.
        let is_implied = matches!(
            self.function_decls[declared].guide,
            Some(crate::sema::templates::guides::DeductionGuide::Implicit { .. })
        );
        if failure.is_unknown()
            && (!is_implied || failure.is_refusal())
            && self.may_be_meant(declared)
            && self.accepts_arity(declared, call.operands.len())
            && let Some(conversions) = self.best_case(declared, call)
        {
            call.doubts.push(DoubtfulCandidate { failure, declared: Some(declared), conversions });
        } else {
            call.rejected.push((self.function_decls[declared].written.place(), failure));
        }
    }

    /// Takes note of a function of the user's that a conversion which the library lacks could make
    /// viable.
    pub fn doubt_conversions(
        &mut self,
        declared: FunctionDeclId,
        function: FunctionId,
        call: &mut Call,
    ) {
        let signature = self.functions[function].signature.clone();
        let pairs = || call.operands.iter().zip(signature.parameters.iter().copied());
        if !call.may_convert
            || self.is_library(self.function_decls[declared].written.at)
            || pairs().all(|(operand, to)| self.lacking_conversion(operand, to).is_none())
            || !self.may_be_meant(declared)
            || !self.accepts_arity(declared, call.operands.len())
        {
            return;
        }
        let (mut conversions, mut failure) =
            (Vec::from_iter(call.object.map(|_| ConversionSequence::default())), None);
        for (operand, to) in pairs() {
            conversions.push(
                match (
                    self.implicit_conversion(operand, to, true),
                    self.lacking_conversion(operand, to),
                ) {
                    (Some(sequence), _) => sequence,
                    (None, Some((class, name))) => {
                        let message = format!("this argument may convert to `{}`", self.show(to));
                        let error = self.error(Code::TypeMismatch, operand.at(), message);
                        failure = Some(self.unless_lacking(error, class, name));
                        ConversionSequence::default().user(None)
                    }
                    (None, None) => return,
                },
            );
        }
        call.doubts.extend(failure.map(|failure| DoubtfulCandidate {
            failure,
            declared: Some(declared),
            conversions,
        }));
    }

    pub fn accepts_arity(&mut self, declared: FunctionDeclId, count: usize) -> bool {
        self.redeclarations(declared).iter().any(|&other| {
            let parameters = self.function_decls[other].parameters();
            let is_open = parameters.iter().any(|it| it.ty.declarator.is_pack)
                || self.function_decls[other].written.signature().is_some_and(|it| it.is_variadic);
            let is_void = matches!(parameters, [only] if only.ty.declarator.derivations.is_empty() && matches!(only.ty.specifiers.ty, ast::TypeSpecifier::Fundamental(["void"])));
            is_open || count == parameters.len() - usize::from(is_void) || parameters.get(count).is_some_and(|next| next.default.is_some())
        })
    }

    /// The best conversions that a function could have, unless it is surely not viable.
    fn best_case(
        &mut self,
        declared: FunctionDeclId,
        call: &Call,
    ) -> Option<Vec<ConversionSequence>> {
        let FunctionDecl { header, .. } = self.function_decls[declared];
        let header = header.unwrap_or_default();
        let mut slots = crate::sema::templates::arguments::distribute(
            header,
            call.explicit.unwrap_or_default(),
        )?;
        let arguments = self.placeholders(header, &slots);
        let signature = self.recovered_signature(declared, &arguments).ok();
        let mut conversions = Vec::new();
        if let Some(object) = call.object {
            conversions.push(
                match signature.as_ref().and_then(|it| Some((it.this?, it.rvalue_qualifier))) {
                    Some((this, rvalue_qualifier)) => {
                        self.object_conversion(object, this, rvalue_qualifier)?
                    }
                    None => ConversionSequence::default(),
                },
            );
        }
        let mut is_open = signature.is_none();
        for (index, operand) in call.operands.iter().enumerate() {
            let parameter = signature.as_ref().and_then(|it| it.parameters.get(index).copied());
            is_open |= parameter.is_some_and(|ty| {
                matches!(self.kind(ty), TypeKind::Dependent(Dependent::Expansion(_)))
            });
            conversions.push(match parameter {
                _ if is_open => ConversionSequence::default(),
                Some(parameter) => {
                    self.best_conversion(operand, parameter, call.may_convert, &mut slots)?
                }
                None => ConversionSequence {
                    kind: SequenceKind::Ellipsis,
                    ..ConversionSequence::default()
                },
            });
        }
        Some(conversions)
    }

    fn best_conversion(
        &mut self,
        operand: &Operand,
        parameter: Type,
        may_convert: bool,
        slots: &mut [Option<TemplateArgument>],
    ) -> Option<ConversionSequence> {
        let bare = self.types().referent(parameter).unwrap_or(parameter);
        let by_user = may_convert.then(|| ConversionSequence::default().user(None));
        let Operand::Value(value) = operand else {
            if !self.is_dependent(parameter)
                && let Ok(sequence) = self.without_doubt(|checker| {
                    Ok(checker.implicit_conversion(operand, parameter, may_convert))
                })
            {
                return sequence;
            }
            return Some(ConversionSequence {
                is_list: self.initializer_list_element(bare).is_some(),
                ..ConversionSequence::default()
            });
        };
        let is_object = self.types().class(value.ty).is_some();
        if !self.is_dependent(parameter) {
            let is_class =
                self.types().class(bare).is_some_and(|it| self.classes[it].syntax.is_some());
            return match self.without_doubt(|checker| {
                Ok(checker.implicit_conversion(operand, parameter, may_convert))
            }) {
                Ok(sequence) => sequence,
                Err(_) if is_class && !is_object => by_user,
                Err(_) => Some(ConversionSequence::of(ConversionRank::Conversion, 0)),
            };
        }
        self.without_doubt(|checker| Ok(checker.deduce_from_operand(parameter, operand, slots)))
            .unwrap_or(Some(()))?;
        match self.kind(bare) {
            TypeKind::Dependent(Dependent::Undeclared(UndeclaredType::Class)) => {
                let takes_temporary = bare.is_const
                    || !matches!(
                        self.kind(parameter),
                        TypeKind::Reference { is_rvalue: false, .. }
                    );
                by_user.filter(|_| takes_temporary || is_object)
            }
            TypeKind::Dependent(Dependent::Undeclared(UndeclaredType::Foreign))
                if self.is_users_type(value.ty) =>
            {
                if is_object {
                    by_user
                } else {
                    Some(ConversionSequence::of(ConversionRank::Promotion, 1))
                }
            }
            TypeKind::Pointer(_) if self.program.arithmetic(value.ty).is_some() => self
                .is_null_constant(value)
                .then(|| ConversionSequence::of(ConversionRank::Conversion, 0)),
            _ => Some(ConversionSequence::default()),
        }
    }

    /// Fails if an overload in doubt could be chosen instead of `best`. One that could only make the
    /// call ambiguous is not viable in a valid program.
    pub fn settle_doubts(&mut self, best: Option<&Candidate>, call: &Call) -> Checked<()> {
        for doubt in &call.doubts {
            if !best.is_some_and(|best| self.wins_despite(best, doubt)) {
                let note = match call.name {
                    "" => "this conversion may use that function",
                    _ => "this call may be of that function",
                };
                return Err(self.noted(doubt.failure.clone(), call.at, note));
            }
        }
        Ok(())
    }

    fn wins_despite(&mut self, best: &Candidate, doubt: &DoubtfulCandidate) -> bool {
        let orders = || best.conversions.iter().zip(&doubt.conversions).map(|(a, b)| a.compare(b));
        if orders().any(|order| order.is_lt()) {
            return true;
        }
        orders().all(|order| order.is_eq())
            && self.primary_template_of(best).is_none_or(|template| {
                doubt.declared.is_some_and(|other| {
                    self.function_decls[other].header.is_some()
                        && self.is_more_specialized(template, other, best.conversions.len(), false)
                })
            })
    }

    /// Leaves a doubt if a conversion function that cannot be declared may give a type that we know.
    pub fn conversion_or_doubt<T>(
        &mut self,
        declared: FunctionDeclId,
        result: Checked<T>,
    ) -> Option<T> {
        let Err(failure) = &result else { return result.ok() };
        if !failure.is_unknown() || !self.may_be_meant(declared) {
            return None;
        }
        let arguments =
            self.placeholders(self.function_decls[declared].header.unwrap_or_default(), &[]);
        let is_foreign = self.recovered_signature(declared, &arguments).is_ok_and(|it| {
            let ty = self.types().referent(it.result).unwrap_or(it.result);
            self.kind(ty) == TypeKind::Dependent(Dependent::Undeclared(UndeclaredType::Class))
        });
        if is_foreign { None } else { self.or_doubt(result) }
    }
}
