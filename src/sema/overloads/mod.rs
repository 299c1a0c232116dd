//! Overload resolution ([over.match]): the candidates, the viable ones, and the best of those.

mod comparisons;
pub mod conversion_sequences;
mod operators;

use std::cmp::Ordering;

use super::classes::special_members::SpecialMember;
use super::doubts::overloads::DoubtfulCandidate;
use super::expressions::OverloadSet;
use super::prelude::*;
use conversion_sequences::{ConversionSequence, SequenceKind};

/// How many candidates an error lists.
const NOTE_LIMIT: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Callee {
    Function(FunctionId),
    Implicit(SpecialMember),
    /// An operator of the language.
    Builtin,
}

pub struct Candidate {
    pub callee: Callee,
    pub parameters: Vec<Type>,
    /// Of the object, if the call has one, and then of each argument.
    pub conversions: Vec<ConversionSequence>,
    /// Of a conversion function's result.
    pub after: Option<ConversionSequence>,
}

/// What is asked of an overload set.
pub struct Call<'c> {
    pub name: &'c str,
    pub object: Option<&'c Expr>,
    pub operands: &'c [Operand],
    pub explicit: Option<&'c [TemplateArgument]>,
    /// Whether arguments may go through users' conversions.
    pub may_convert: bool,
    pub at: TokenRange,
    /// Where the rejected candidates are, and why each was rejected.
    pub rejected: Vec<(TokenRange, Failure)>,
    pub doubts: Vec<DoubtfulCandidate>,
}

impl<'c> Call<'c> {
    pub fn new(
        name: &'c str,
        object: Option<&'c Expr>,
        operands: &'c [Operand],
        at: TokenRange,
    ) -> Self {
        Self {
            name,
            object,
            operands,
            explicit: None,
            may_convert: true,
            at,
            rejected: Vec::new(),
            doubts: Vec::new(),
        }
    }
}

impl Candidate {
    pub fn function(&self) -> Option<FunctionId> {
        if let Callee::Function(function) = self.callee { Some(function) } else { None }
    }
}

impl<'a> Checker<'a> {
    /// One declaration for each function among those found.
    pub fn canonical_functions(&mut self, found: &[Entity]) -> Vec<FunctionDeclId> {
        let mut all = Vec::new();
        for entity in found {
            if let Entity::Function(declared) = *entity {
                let first = self.redeclarations(declared)[0];
                if !all.contains(&first) {
                    all.push(first);
                }
            }
        }
        all
    }

    pub fn candidates(&mut self, found: &[Entity], call: &mut Call) -> Vec<Candidate> {
        for entity in found {
            if let Entity::Failed { failure, arity } = entity {
                self.doubt_unread(failure, *arity, call);
            }
        }
        let mut candidates = Vec::new();
        for declared in self.canonical_functions(found) {
            let (operands, mut specialized) = (call.operands, None);
            let candidate = self.without_doubt(|checker| {
                let function = checker.specialize(
                    declared,
                    call.explicit,
                    call.at,
                    |checker, pattern, slots| {
                        checker.deduce_from_operands(&pattern.parameters, operands, slots)
                    },
                )?;
                specialized = Some(function);
                checker.viable(function, call)
            });
            match candidate {
                Ok(candidate) => candidates.push(candidate),
                Err(failure) => {
                    if let (Some(function), Failure::Silent) = (specialized, &failure) {
                        self.doubt_conversions(declared, function, call);
                    }
                    self.reject_candidate(declared, failure, call)
                }
            }
        }
        candidates
    }

    pub fn viable(&mut self, function: FunctionId, call: &Call) -> Checked<Candidate> {
        let signature = self.functions[function].signature.clone();
        let (given, wanted) = (call.operands.len(), signature.parameters.len());
        if (given > wanted && !signature.is_variadic)
            || (given..wanted).any(|index| self.default_of(function, index).is_none())
        {
            return Err(Failure::Silent);
        }
        let mut conversions = Vec::new();
        if let Some(object) = call.object {
            let sequence = signature.this.map_or(
                Some(ConversionSequence { is_neutral: true, ..ConversionSequence::default() }),
                |this| self.object_conversion(object, this, signature.rvalue_qualifier),
            );
            conversions.push(sequence.ok_or(Failure::Silent)?);
        }
        conversions
            .extend(self.argument_conversions(&signature.parameters, call).ok_or(Failure::Silent)?);
        Ok(Candidate {
            callee: Callee::Function(function),
            parameters: signature.parameters.clone(),
            conversions,
            after: None,
        })
    }

    fn argument_conversions(
        &mut self,
        parameters: &[Type],
        call: &Call,
    ) -> Option<Vec<ConversionSequence>> {
        let sequence = |(index, operand)| match parameters.get(index) {
            Some(&parameter) => self.implicit_conversion(operand, parameter, call.may_convert),
            None => Some(ConversionSequence {
                kind: SequenceKind::Ellipsis,
                ..ConversionSequence::default()
            }),
        };
        call.operands.iter().enumerate().map(sequence).collect()
    }

    /// A member brought in from a base counts as the derived class's own, so only qualifiers rank.
    pub fn object_conversion(
        &mut self,
        object: &Expr,
        this: Type,
        rvalue_qualifier: Option<bool>,
    ) -> Option<ConversionSequence> {
        let fits = match rvalue_qualifier {
            Some(is_rvalue) => Self::binds_directly(object, this, is_rvalue),
            None => this.is_as_qualified_as(object.ty),
        };
        fits.then_some(ConversionSequence {
            binding: Some((object.ty.unqualified().qualified_like(this), rvalue_qualifier)),
            ..ConversionSequence::default()
        })
    }

    pub fn implicit_candidate(
        &mut self,
        class: ClassId,
        special: SpecialMember,
        call: &Call,
    ) -> Option<Candidate> {
        let parameters = self.special_parameters(class, special);
        (self.classes[class].special_members.is_implicit[special as usize]
            && parameters.len() == call.operands.len())
        .then_some(())?;
        let mut conversions = self.argument_conversions(&parameters, call)?;
        if let Some(object) = call.object {
            conversions.insert(0, self.object_conversion(object, object.ty.unqualified(), None)?);
        }
        Some(Candidate { callee: Callee::Implicit(special), parameters, conversions, after: None })
    }

    pub fn primary_template_of(&self, candidate: &Candidate) -> Option<FunctionDeclId> {
        self.functions[candidate.function()?]
            .declared
            .filter(|&declared| self.function_decls[declared].header.is_some())
    }

    fn is_better(&mut self, a: &Candidate, b: &Candidate) -> bool {
        self.preference(a, b, false).unwrap_or_else(|| {
            a.parameters == b.parameters && self.precedence(a) > self.precedence(b)
        })
    }

    /// Whether the language prefers `a`, if it can tell them apart. One of two comparisons may take
    /// its operands in reverse.
    fn preference(&mut self, a: &Candidate, b: &Candidate, is_reversed: bool) -> Option<bool> {
        let orders = || a.conversions.iter().zip(&b.conversions).map(|(a, b)| a.compare(b));
        if orders().any(|order| order == Ordering::Greater) {
            return Some(false);
        }
        if orders().any(|order| order == Ordering::Less) {
            return Some(true);
        }
        if let Some(order) =
            a.after.zip(b.after).map(|(a, b)| a.compare(&b)).filter(|order| order.is_ne())
        {
            return Some(order.is_lt());
        }
        let count = a.conversions.len();
        match (self.primary_template_of(a), self.primary_template_of(b)) {
            (None, Some(_)) => return Some(true),
            (Some(_), None) => return Some(false),
            (Some(x), Some(y)) if self.is_more_specialized(x, y, count, is_reversed) => {
                return Some(true);
            }
            (Some(x), Some(y)) if self.is_more_specialized(y, x, count, is_reversed) => {
                return Some(false);
            }
            _ => {}
        }
        let declared = |candidate: &Candidate| self.functions[candidate.function()?].declared;
        let (x, y) = declared(a).zip(declared(b))?;
        self.is_more_constrained(x, y).or_else(|| {
            Some(
                self.function_decls[x].guide?.priority() > self.function_decls[y].guide?.priority(),
            )
        })
    }

    /// Chooses between functions of one signature: a derived class's hides its base's, a user's
    /// stands in for a builtin outside the library, and a friend's definition is the function declared outside.
    fn precedence(&mut self, candidate: &Candidate) -> (usize, bool, bool, bool) {
        let Some((function, Some(declared))) =
            candidate.function().map(|function| (function, self.functions[function].declared))
        else {
            return Default::default();
        };
        let class = self.class_of_scope(self.function_decls[declared].context);
        let depth = std::iter::successors(class, |&class| {
            self.classes[class].bases.first().map(|(base, _)| *base)
        })
        .count();
        let is_library = self.is_library(self.function_decls[declared].written.at);
        let caller = self.frame.function.map(|caller| self.program.functions[caller].at);
        let is_near = caller.map_or(!is_library, |caller| {
            is_library == self.is_library(caller)
                && self.is_same_unit(caller, self.function_decls[declared].written.at)
        });
        (
            depth,
            !self.is_host_only(function),
            is_library || self.defining_declaration(declared).is_some(),
            is_near,
        )
    }

    pub fn best_index(&mut self, candidates: &[Candidate]) -> Option<usize> {
        let best = (0..candidates.len()).reduce(|best, next| {
            if self.is_better(&candidates[next], &candidates[best]) { next } else { best }
        })?;
        (0..candidates.len())
            .all(|other| other == best || self.is_better(&candidates[best], &candidates[other]))
            .then_some(best)
    }

    pub fn best_candidate(&mut self, mut candidates: Vec<Candidate>) -> Option<Candidate> {
        self.best_index(&candidates).map(|index| candidates.swap_remove(index))
    }

    pub fn choose_candidate(
        &mut self,
        mut candidates: Vec<Candidate>,
        call: &Call,
    ) -> Checked<Candidate> {
        self.limits.check()?;
        let best = self.best_index(&candidates);
        self.settle_doubts(best.map(|best| &candidates[best]), call)?;
        match best {
            Some(best) => {
                self.expect_no_unread_overload(&candidates[best], call)?;
                Ok(candidates.swap_remove(best))
            }
            _ if candidates.is_empty() => {
                Err(self.unless_lacking_overload(self.no_match(call), call))
            }
            _ => {
                let message = format!(
                    "the call of `{}` with ({}) is ambiguous",
                    call.name,
                    self.show_operands(call.operands)
                );
                let places = candidates
                    .iter()
                    .filter_map(Candidate::function)
                    .map(|function| self.program.functions[function].at);
                Err(places
                    .take(NOTE_LIMIT)
                    .fold(self.error(Code::AmbiguousCall, call.at, message), |failure, at| {
                        self.noted(failure, at, "one candidate")
                    }))
            }
        }
    }

    fn no_match(&self, call: &Call) -> Failure {
        if call.rejected.iter().any(|(_, why)| matches!(why, Failure::Dependent)) {
            return Failure::Dependent;
        }
        // A lone function that cannot even be declared is better explained by that.
        if let [(_, why)] = &call.rejected[..]
            && matches!(why.code(), Some(Code::Undeclared | Code::Unsupported | Code::Syntax))
        {
            let note = format!("device code calls `{}` here", call.name);
            return self.noted(why.clone(), call.at, note).because(Cause::Invalid);
        }
        let object =
            call.object.filter(|object| object.ty.is_const).map_or("", |_| " on a `const` object");
        let message = format!(
            "no `{}` takes the arguments ({}){object}",
            call.name,
            self.show_operands(call.operands)
        );
        let users = call.rejected.iter().filter(|(at, _)| !self.is_library(*at));
        users.take(NOTE_LIMIT).fold(
            self.error(Code::NoMatchingFunction, call.at, message),
            |failure, (at, why)| match why {
                Failure::Error(problem, ..) => {
                    self.noted(failure, *at, format!("not this one: {}", problem.message))
                }
                _ => self.noted(failure, *at, "this one's parameters do not fit"),
            },
        )
    }

    /// The function among those found whose type is `ty`.
    pub fn function_of_type(
        &mut self,
        found: &[Entity],
        explicit: Option<&[TemplateArgument]>,
        ty: Type,
        at: TokenRange,
    ) -> Option<FunctionId> {
        let wanted = self.types().function(ty)?;
        let (mut candidates, mut doubt) = (Vec::new(), None);
        for declared in self.canonical_functions(found) {
            let function = self.specialize(declared, explicit, at, |checker, pattern, slots| {
                checker.unify_arguments(
                    &checker.as_arguments(&pattern.parameters),
                    &checker.as_arguments(&wanted.parameters),
                    slots,
                )?;
                if checker.is_dependent(wanted.result) {
                    Some(())
                } else {
                    checker.unify(pattern.result, wanted.result, slots)
                }
            });
            if let Err(failure) = &function
                && failure.is_unknown()
                && self.may_be_meant(declared)
                && self.may_have_type(declared, wanted.result, &wanted.parameters)
            {
                doubt = Some(failure.clone());
            }
            if let Ok(function) = function
                && self.functions[function].signature.parameters == wanted.parameters
                && (self.is_dependent(wanted.result) || {
                    let result = self.result_of(function, at);
                    self.or_doubt(result) == Some(wanted.result)
                })
            {
                let conversions = vec![ConversionSequence::default(); wanted.parameters.len()];
                candidates.push(Candidate {
                    callee: Callee::Function(function),
                    parameters: wanted.parameters.clone(),
                    conversions,
                    after: None,
                });
            }
        }
        let best = self.best_candidate(candidates);
        if best.as_ref().is_none_or(|best| self.primary_template_of(best).is_some()) {
            self.or_doubt(doubt.map_or(Ok(()), Err));
        }
        best?.function()
    }

    /// Whether a function that cannot be declared may have this result and these parameters.
    pub fn may_have_type(
        &mut self,
        declared: FunctionDeclId,
        result: Type,
        parameters: &[Type],
    ) -> bool {
        let header = self.function_decls[declared].header.unwrap_or_default();
        let arguments = self.placeholders(header, &[]);
        self.recovered_signature(declared, &arguments).ok().is_none_or(|signature| {
            let (pattern, actual) =
                (self.as_arguments(&signature.parameters), self.as_arguments(parameters));
            let slots = &mut vec![None; header.len()];
            self.unify_arguments(&pattern, &actual, slots).is_some()
                && (self.is_dependent(result)
                    || self.unify(signature.result, result, slots).is_some())
        })
    }

    /// The member of an overload set that can initialise a `to`.
    pub fn function_for(&mut self, functions: &OverloadSet, to: Type) -> Checked<Expr> {
        let ty = self.types().pointee(to).unwrap_or(to);
        match self.function_of_type(
            &functions.found,
            functions.explicit.as_deref(),
            ty,
            functions.at,
        ) {
            Some(function) => self.function_value(function, functions.at),
            None => self.resolved_operand(Operand::OverloadSet(functions.clone())),
        }
    }
}
