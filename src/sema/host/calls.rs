//! Overload resolution and deduction where some operands and parameters have no known type.
//!
//! Host code is taken to be valid, so a lone candidate is the callee whatever its operands are. A
//! template argument that hangs on an unknown operand stays unknown, and never takes its default.

use super::expressions::HostOperand;
use super::{Certainty, HostBody, KernelUse, UsedInstance, Visit};
use crate::sema::declarations::TemplateHead;
use crate::sema::declarations::functions::{FunctionDecl, Signature};
use crate::sema::overloads::conversion_sequences::ConversionSequence;
use crate::sema::overloads::{self, Candidate};
use crate::sema::prelude::*;
use crate::sema::templates::arguments::{distribute, flatten};

/// The template arguments after a function's name.
#[derive(Default)]
pub struct Explicit {
    pub arguments: Option<Vec<TemplateArgument>>,
    /// Why one of them is not known.
    gap: Option<Failure>,
}

pub struct Callee {
    declared: FunctionDeclId,
    /// One for each template parameter.
    arguments: Vec<TemplateArgument>,
    /// Host functions often have none, as they name types that we lack.
    function: Checked<FunctionId>,
}

pub fn unknown_argument(
    checker: &mut Checker,
    parameter: &ast::TemplateParameter,
) -> TemplateArgument {
    let argument = match parameter.kind {
        ast::TemplateParameterKind::Type => {
            TemplateArgument::Type(checker.dependent(Dependent::Unknown))
        }
        _ => TemplateArgument::Unknown,
    };
    match parameter.is_pack {
        true => TemplateArgument::Pack([TemplateArgument::Expansion(Rc::new(argument))].into()),
        false => argument,
    }
}

impl Callee {
    fn is_ruled_out(&self) -> bool {
        matches!(self.function, Err(Failure::Error(.., Cause::Invalid)))
    }
}

impl<'a> Checker<'a> {
    pub(super) fn host_arguments(&mut self, name: &ast::NamePart<'a>) -> Explicit {
        let Some(written) = name.arguments else { return Explicit::default() };
        let (mut arguments, mut gap) = (Vec::new(), None);
        for argument in written.chunks(1) {
            arguments.extend(self.template_arguments(argument).unwrap_or_else(|failure| {
                gap.get_or_insert(failure);
                vec![TemplateArgument::Unknown]
            }));
        }
        for argument in &arguments {
            if let TemplateArgument::Function(function) = *argument {
                self.follow_function(function, name.at);
            }
        }
        Explicit { arguments: Some(arguments), gap }
    }

    /// Follows the functions that a constant of the checker proper names.
    pub(super) fn follow_constant(&mut self, value: &Expr, at: TokenRange) {
        match value.kind {
            ExprKind::Function(function) => self.follow_function(function, at),
            ExprKind::Global(global) if self.host.constants.insert(global) => {
                self.program.globals[global]
                    .value
                    .clone()
                    .inspect(|it| self.follow_constant(it, at));
            }
            _ => value.each_operand(&mut |operand| self.follow_constant(operand, at)),
        }
    }

    fn follow_function(&mut self, function: FunctionId, at: TokenRange) {
        let Some(declared) = self.functions[function].declared else { return };
        let arguments = self.functions[function].arguments.clone();
        self.follow_callee(&Callee { declared, arguments, function: Ok(function) }, None, at);
    }

    pub(super) fn is_kernel(&self, entity: &Entity) -> bool {
        matches!(*entity, Entity::Function(declared)
            if self.function_decls[declared].written.has(Keywords::GLOBAL))
    }

    /// Follows a call, and gives its result.
    pub(super) fn follow_result(
        &mut self,
        found: &[Entity],
        explicit: Explicit,
        object: Option<&Expr>,
        operands: &[HostOperand],
        at: TokenRange,
    ) -> HostOperand {
        let callee = self.follow_overloads(found, explicit, object, Some(operands), at)?;
        let FunctionDecl { written, lambda_body, .. } = self.function_decls[callee.declared];
        let is_library = self.is_library(written.at);
        let result = match callee.function {
            // The checker proper has to read the body to know an `auto` result.
            Ok(function)
                if is_library || written.has(Keywords::CONSTEXPR) && lambda_body.is_none() =>
            {
                self.result_of(function, at)?
            }
            _ => self.recovered_signature(callee.declared, &callee.arguments)?.result,
        };
        if is_library {
            self.follow_object(result);
        }
        self.stand_in(result, at).map_err(|_| {
            let unknown = operands.iter().find_map(|operand| operand.clone().err());
            unknown.unwrap_or_else(|| {
                let message = format!("the result of `{}` has no known type", written.name());
                self.error(Code::Undeclared, at, message)
            })
        })
    }

    pub(super) fn callee_value(&mut self, callee: &Callee, at: TokenRange) -> HostOperand {
        let function = callee.function.clone()?;
        match self.functions[function].is_result_pending {
            true => Err(Failure::Silent),
            false => self.function_value(function, at).map(Operand::Value),
        }
    }

    /// Chooses a function and follows it. Without operands it is only named.
    pub(super) fn follow_overloads(
        &mut self,
        found: &[Entity],
        explicit: Explicit,
        object: Option<&Expr>,
        operands: Option<&[HostOperand]>,
        at: TokenRange,
    ) -> Checked<Callee> {
        let unknown = operands.into_iter().flatten().filter_map(|it| it.as_ref().err());
        let gaps: Vec<_> = explicit.gap.iter().chain(unknown).collect();
        if gaps.iter().any(|gap| matches!(gap, Failure::PackExhausted)) {
            return Err(Failure::PackExhausted);
        }
        // An argument that is written and is not known has its cause further back.
        let is_inherited = explicit.gap.is_none()
            && explicit.arguments.as_ref().is_some_and(|it| self.has_unknown(it));
        let gap = gaps
            .into_iter()
            .find(|gap| matches!(gap, Failure::Error(..)) && !is_inherited)
            .cloned();
        let (all, explicit) = (self.canonical_functions(found), explicit.arguments.as_deref());
        let mut callees: Vec<_> =
            all.iter().filter_map(|&it| self.host_candidate(it, explicit, operands, at)).collect();
        if let (&[only], []) = (&all[..], &callees[..]) {
            callees.extend(self.host_candidate(only, explicit, None, at));
        }
        if callees.iter().any(|callee| !callee.is_ruled_out()) {
            callees.retain(|callee| !callee.is_ruled_out());
        }
        let best = match (&callees[..], operands) {
            ([_], _) => Some(0),
            (_, Some(operands)) => self.best_callee(&callees, object, operands),
            (_, None) => None,
        };
        if let Some(best) = best {
            let callee = callees.swap_remove(best);
            self.follow_callee(&callee, gap, at);
            return Ok(callee);
        }
        let why = gap.unwrap_or_else(|| {
            self.error(Code::AmbiguousCall, at, "it is not clear which overload this means")
        });
        let possible = callees.iter().map(|callee| callee.declared).collect();
        for declared in if callees.is_empty() { all } else { possible } {
            self.follow_any_instance(declared, Some(why.clone()), at);
        }
        Err(why)
    }

    /// Follows a function that may be called, with whatever template arguments.
    pub(super) fn follow_any_instance(
        &mut self,
        declared: FunctionDeclId,
        gap: Option<Failure>,
        at: TokenRange,
    ) {
        let header = self.function_decls[declared].header.unwrap_or_default();
        let arguments: Vec<_> = header.iter().map(|it| unknown_argument(self, it)).collect();
        self.follow_callee(
            &Callee { declared, arguments, function: Err(Failure::Dependent) },
            gap,
            at,
        );
    }

    fn host_candidate(
        &mut self,
        declared: FunctionDeclId,
        explicit: Option<&[TemplateArgument]>,
        operands: Option<&[HostOperand]>,
        at: TokenRange,
    ) -> Option<Callee> {
        if operands.is_some_and(|operands| !self.accepts_arity(declared, operands.len())) {
            return None;
        }
        let Some(header) = self.function_decls[declared].header else {
            explicit.is_none().then_some(())?;
            let function = self.instance(declared, Vec::new());
            return Some(Callee { declared, arguments: Vec::new(), function });
        };
        let mut slots = distribute(header, explicit.unwrap_or_default())?;
        self.forget_partial_arguments(header, &mut slots);
        self.deduce_from_known(declared, operands.unwrap_or_default(), &mut slots)?;
        let (arguments, failure) =
            match self.complete_function_arguments(declared, slots.clone(), at) {
                Ok(arguments) => (arguments, None),
                Err(failure) => {
                    let given = header.iter().zip(slots);
                    let filled =
                        given.map(|(it, slot)| slot.unwrap_or_else(|| unknown_argument(self, it)));
                    (filled.collect(), Some(failure))
                }
            };
        let function = match failure {
            Some(failure) => Err(failure),
            None if self.has_unknown(&arguments) => Err(Failure::Dependent),
            None => self.instance(declared, arguments.clone()),
        };
        Some(Callee { declared, arguments, function })
    }

    fn has_unknown(&self, arguments: &[TemplateArgument]) -> bool {
        arguments.iter().any(|argument| self.is_dependent_argument(argument))
    }

    /// A pack with an unknown part may have any length.
    fn forget_partial_arguments(
        &mut self,
        header: TemplateHead<'a>,
        slots: &mut [Option<TemplateArgument>],
    ) {
        for (parameter, slot) in header.iter().zip(slots) {
            if let Some(argument) = slot.as_mut().filter(|it| self.is_dependent_argument(it)) {
                *argument = unknown_argument(self, parameter);
            }
        }
    }

    /// `None` if an operand does not fit its parameter.
    fn deduce_from_known(
        &mut self,
        declared: FunctionDeclId,
        operands: &[HostOperand],
        slots: &mut [Option<TemplateArgument>],
    ) -> Option<()> {
        let FunctionDecl { header, scope, .. } = self.function_decls[declared];
        let header = header.unwrap_or_default();
        let placeholders = self.placeholders(header, slots);
        let Ok(pattern) = self.recovered_signature(declared, &placeholders) else {
            return Some(());
        };
        let mut blind = Vec::new();
        for (index, &parameter) in pattern.parameters.iter().enumerate() {
            let is_pack =
                matches!(self.kind(parameter), TypeKind::Dependent(Dependent::Expansion(_)));
            let given = operands.iter().skip(index).take(if is_pack { usize::MAX } else { 1 });
            let written = &self.function_decls[declared].parameters()[pattern.positions[index]].ty;
            match given.cloned().collect::<Checked<Vec<_>>>() {
                Ok(known)
                    if let [Operand::Value(only)] = &known[..]
                        && let Some(&element) = self.host.elements.get(&only.ty.unqualified())
                        && let scope = self.bind_header(header, scope, &placeholders)
                        && let Some(wanted) =
                            self.in_scope(scope, |it| it.thrust_element(&written.specifiers)) =>
                {
                    self.unify(wanted, element, slots)?
                }
                Ok(known) => self.deduce_from_operands(&[parameter], &known, slots)?,
                Err(_) => blind.push(written),
            }
        }
        for (parameter, slot) in header.iter().zip(slots) {
            // The parameter that `auto` stands for has no token.
            let spells = |ty: &&ast::TypeName, name| {
                self.parser.outline().has(ty.at.indices(), &[name])
                    || matches!(ty.specifiers.ty, ast::TypeSpecifier::Named(it) if it.last.text == name)
            };
            if slot.is_none()
                && parameter.name.is_some_and(|name| blind.iter().any(|ty| spells(ty, name)))
            {
                *slot = Some(unknown_argument(self, parameter));
            }
        }
        Some(())
    }

    /// What is not known of a conversion counts as an exact match.
    fn best_callee(
        &mut self,
        callees: &[Callee],
        object: Option<&Expr>,
        operands: &[HostOperand],
    ) -> Option<usize> {
        let (mut indices, mut candidates) = (Vec::new(), Vec::new());
        for (index, Callee { declared, arguments, function }) in callees.iter().enumerate() {
            let Ok(signature) = self.recovered_signature(*declared, arguments) else { continue };
            if let Some(conversions) = self.known_conversions(&signature, object, operands) {
                let callee = function
                    .clone()
                    .map_or(overloads::Callee::Builtin, overloads::Callee::Function);
                let parameters = signature.parameters.clone();
                indices.push(index);
                candidates.push(Candidate { callee, parameters, conversions, after: None });
            }
        }
        self.best_index(&candidates).map(|best| indices[best])
    }

    fn known_conversions(
        &mut self,
        signature: &Signature,
        object: Option<&Expr>,
        operands: &[HostOperand],
    ) -> Option<Vec<ConversionSequence>> {
        let mut conversions = Vec::new();
        if let Some(object) = object {
            conversions.push(match signature.this {
                Some(this) => self.object_conversion(object, this, signature.rvalue_qualifier)?,
                None => ConversionSequence { is_neutral: true, ..ConversionSequence::default() },
            });
        }
        for (index, operand) in operands.iter().enumerate() {
            conversions.push(match (operand, signature.parameters.get(index)) {
                (Ok(operand), Some(&parameter)) if !self.is_dependent(parameter) => {
                    let sequence = self.without_doubt(|checker| {
                        Ok(checker
                            .unevaluated(|it| it.implicit_conversion(operand, parameter, true)))
                    });
                    sequence.unwrap_or(Some(ConversionSequence::default().user(None)))?
                }
                // A type that we know is not one that we lack.
                (Ok(_), Some(&parameter)) if self.is_undeclared(parameter) => {
                    ConversionSequence::default().user(None)
                }
                _ => ConversionSequence::default(),
            });
        }
        Some(conversions)
    }

    fn is_undeclared(&self, ty: Type) -> bool {
        let bare = self.types().referent(ty).unwrap_or(ty);
        matches!(self.kind(bare), TypeKind::Dependent(Dependent::Undeclared(_)))
    }

    fn follow_callee(&mut self, callee: &Callee, gap: Option<Failure>, at: TokenRange) {
        let FunctionDecl { written, header, context, .. } = self.function_decls[callee.declared];
        if self.is_library(written.at) {
            return;
        }
        let is_known = !self.has_unknown(&callee.arguments);
        let own_gap = callee.function.clone().err().filter(|it| matches!(it, Failure::Error(..)));
        let path = self.onward(gap.or(own_gap).filter(|_| !is_known));
        if written.has(Keywords::GLOBAL) {
            let instance = match (&callee.function, path.certainty) {
                _ if header.is_none() => return,
                (&Ok(function), Certainty::Sure | Certainty::Unused) => {
                    UsedInstance::Known(function)
                }
                (_, Certainty::Unused) => return,
                (Err(failure), Certainty::Sure) if is_known && failure.is_unknown() => {
                    UsedInstance::Invalid(failure.clone())
                }
                _ => UsedInstance::Unknown(path.gap.unwrap_or(Failure::Silent)),
            };
            return self.host.uses.kernels.push(KernelUse {
                template: callee.declared,
                at,
                instance,
            });
        }
        let Some(definition) = self.host_definition(callee) else { return };
        let FunctionDecl { written, header, scope, lambda_body, .. } =
            self.function_decls[definition];
        let body = match (lambda_body, written.item.initializer) {
            (Some(body), _) => HostBody::Lambda(body),
            (None, Some(ast::Initializer::Body(body))) if path.certainty != Certainty::Unused => {
                HostBody::Function(body)
            }
            _ => return,
        };
        let mut arguments = header.map_or(Vec::new(), |_| callee.arguments.clone());
        // Nothing would end a recursion whose conditions cannot be decided.
        if let (Some(header), Certainty::Unsure) = (header, path.certainty) {
            arguments = header.iter().map(|it| unknown_argument(self, it)).collect();
        }
        let key = (written.item.at.start, context, arguments.clone(), path.certainty);
        let sure = (key.0, key.1, key.2.clone(), Certainty::Sure);
        if !self.host.visited.contains(&sure) && self.host.visited.insert(key) {
            let scope = header.map_or(scope, |header| self.bind_header(header, scope, &arguments));
            let parameters = self.function_decls[definition].parameters();
            self.host.pending.push_back(Visit { scope, parameters, body, at: written.at, path });
        }
    }

    /// A declaration that names a type which we lack cannot be matched by its signature.
    fn host_definition(&mut self, callee: &Callee) -> Option<FunctionDeclId> {
        let FunctionDecl { header, context, .. } = self.function_decls[callee.declared];
        if let Ok(function) = callee.function
            && let Some(definition) = self.definition(function)
        {
            return Some(definition);
        }
        let count = self.function_decls[callee.declared].parameters().len().max(1);
        let mut outside = self.out_of_line_members(context, self.bound_name(callee.declared));
        outside.retain(|(it, ..)| {
            it.signature().is_some_and(|it| it.parameters.len().max(1) == count)
        });
        let arguments = flatten(&callee.arguments);
        for &(written, scope, own) in &outside {
            let explicit = written.item.declarator.name.and_then(|name| name.last.arguments);
            // An explicit specialisation is a root of its own.
            if own.is_some_and(<[_]>::is_empty)
                && !self.has_unknown(&arguments)
                && explicit.is_some_and(|it| self.may_start(it, scope, &arguments, written.place()))
            {
                return None;
            }
        }
        self.defining_declaration(callee.declared).or_else(|| {
            let length = |header: Option<TemplateHead>| header.map(<[_]>::len);
            let &(written, scope, own) =
                outside.iter().rfind(|it| length(it.2) == length(header))?;
            Some(self.new_declared(written, own, scope, context))
        })
    }
}
