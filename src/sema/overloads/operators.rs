//! Operators, which may be the user's: the choice between those and the language's own
//! ([over.match.oper], [over.built]).

use super::conversion_sequences::{ConversionRank, ConversionSequence};
use super::{Call, Callee, Candidate};
use crate::sema::names::lookup::LookupKind;
use crate::sema::prelude::*;

/// What became of an operator's operands.
enum Dispatch {
    Called(Expr),
    Builtin(Vec<Operand>),
}

impl<'a> Checker<'a> {
    pub fn binary(
        &mut self,
        op: &str,
        left: Operand,
        right: Operand,
        at: TokenRange,
    ) -> Checked<Expr> {
        if matches!(op, ".*" | "->*") {
            return Err(self.member_pointer_refusal(at));
        }
        if (self.has_cxx20 || op == "<=>")
            && let Some(rewritten) = self.rewritten_comparison(op, [&left, &right], at)?
        {
            return Ok(rewritten);
        }
        if op == "=" {
            let target = self.resolved_operand(left)?;
            return if self.types().class(target.ty).is_some() {
                self.class_assignment(target, vec![right], at)
            } else {
                self.assignment(target, right, at)
            };
        }
        match self.dispatch(op, vec![left, right], at)? {
            Dispatch::Called(call) => Ok(call),
            Dispatch::Builtin(mut operands) => {
                let right = self.resolved_operand(operands.swap_remove(1))?;
                let left = self.resolved_operand(operands.swap_remove(0))?;
                self.builtin_binary(op, left, right, at)
            }
        }
    }

    /// GNU's `first ?: otherwise`, which evaluates `first` once.
    pub fn first_or(&mut self, first: Expr, otherwise: Expr, at: TokenRange) -> Checked<Expr> {
        let is_variable = matches!(first.kind, ExprKind::Local(_)) && !first.ty.is_volatile;
        if is_variable || self.frame.function.is_none() || self.try_constant(&first).is_some() {
            return self.conditional(first.clone(), first, otherwise, at);
        }
        let ty = self.decay(first.ty);
        let value = self.convert(first.into(), ty)?;
        let (first, declarator) = self.hidden_local("first", ty, value);
        let result = self.conditional(first.clone(), first, otherwise, at)?;
        let ty = self.decay(result.ty);
        let result = self.convert(result.into(), ty)?;
        let declaration = Stmt { kind: StmtKind::Declare(vec![declarator]), at };
        Ok(Expr::prvalue(ExprKind::Statements(vec![declaration], Some(Box::new(result))), ty, at))
    }

    pub fn unary(
        &mut self,
        op: &str,
        operand: Expr,
        is_prefix: bool,
        at: TokenRange,
    ) -> Checked<Expr> {
        let mut operands = vec![operand.into()];
        if !is_prefix {
            operands.push(Expr::integer(0, Type::INT, at).into());
        }
        match self.dispatch(op, operands, at)? {
            Dispatch::Called(call) => Ok(call),
            Dispatch::Builtin(mut operands) => {
                let operand = self.resolved_operand(operands.swap_remove(0))?;
                self.builtin_unary(op, operand, is_prefix, at)
            }
        }
    }

    fn dispatch(&mut self, op: &str, operands: Vec<Operand>, at: TokenRange) -> Checked<Dispatch> {
        let is_users = |operand: &Operand| matches!(operand, Operand::Value(value) if matches!(self.types().kind(value.ty), TypeKind::Class(_) | TypeKind::Enum(_)));
        if !operands.iter().any(is_users) {
            return Ok(Dispatch::Builtin(operands));
        }
        let name = format!("operator{op}");
        let mut call = Call::new(&name, None, &operands, at);
        let mut candidates = self.operator_candidates(op, &mut call)?;
        let builtin = self.builtin_candidate(op, &operands);
        let has_builtin = builtin.is_some();

        candidates.extend(builtin);
        if has_builtin {
            match self.best_index(&candidates) {
                Some(best) if candidates[best].callee == Callee::Builtin => {
                    self.settle_doubts(Some(&candidates[best]), &call)?;
                    return Ok(Dispatch::Builtin(operands));
                }
                _ => drop(candidates.pop()),
            }
        }
        let function =
            self.choose_candidate(candidates, &call)?.function().ok_or(Failure::Silent)?;
        self.call_operator(op, function, operands, at).map(Dispatch::Called)
    }

    pub(super) fn call_operator(
        &mut self,
        op: &str,
        function: FunctionId,
        mut operands: Vec<Operand>,
        at: TokenRange,
    ) -> Checked<Expr> {
        let order = match op {
            "<<" | ">>" | "[]" | "&&" | "||" | "," => Order::LeftToRight,
            "==" | "!=" | "<=" | ">=" => Order::Unspecified,
            _ if op.ends_with('=') => Order::RightToLeft,
            _ => Order::Unspecified,
        };
        let is_member = self.program.functions[function].this.is_some();
        let object =
            if is_member { Some(self.resolved_operand(operands.remove(0))?) } else { None };
        self.build_call(function, object, operands, order, at)
    }

    pub(super) fn operator_candidates(
        &mut self,
        op: &str,
        call: &mut Call,
    ) -> Checked<Vec<Candidate>> {
        let mut candidates = Vec::new();
        if let [Operand::Value(object), rest @ ..] = call.operands {
            // An incomplete class has no operators, but its address can be taken.
            let found = self.members_named(object.ty, call.name).or_else(|failure| {
                if matches!(op, "&" | ",") { Ok(Vec::new()) } else { Err(failure) }
            })?;
            let mut member_call = Call::new(call.name, Some(object), rest, call.at);
            candidates = self.candidates(&found, &mut member_call);
            (call.rejected, call.doubts) = (member_call.rejected, member_call.doubts);
        }
        if op == "[]" {
            return Ok(candidates);
        }
        let mut found = self.lookup_unqualified(call.name, call.at.start, LookupKind::Ordinary)?;
        if found.iter().any(|entity| matches!(entity, Entity::Function(declared) if self.class_of_scope(self.function_decls[*declared].context).is_some())) {
            found = self.in_scope(self.enclosing_namespace(self.frame.scope), |checker| checker.lookup_unqualified(call.name, call.at.start, LookupKind::Ordinary))?;
        }
        found.retain(|entity| !matches!(entity, Entity::Failed { arity: None, .. }));
        let has_class = call.operands.iter().any(|operand| matches!(operand, Operand::Value(value) if self.types().class(value.ty).is_some()));
        let free = if has_class && candidates.is_empty() {
            self.free_candidates(found, None, true, call)?
        } else {
            found.extend(self.lookup_for_call(call));
            self.candidates(&found, call)
        };
        // With no class among the operands, only an operator of the enumeration itself counts.
        let takes_enum = |candidate: &Candidate| {
            candidate.parameters.iter().any(|&ty| {
                matches!(
                    self.types().kind(self.types().referent(ty).unwrap_or(ty)),
                    TypeKind::Enum(_)
                )
            })
        };
        candidates.extend(free.into_iter().filter(|candidate| has_class || takes_enum(candidate)));
        Ok(candidates)
    }

    /// How well the language's own operator fits, if it can take these operands at all.
    pub(super) fn builtin_candidate(
        &mut self,
        op: &str,
        operands: &[Operand],
    ) -> Option<Candidate> {
        let takes_anything = op == "," || (op == "&" && operands.len() == 1);
        let is_assignment = op.ends_with('=') && !matches!(op, "==" | "!=" | "<=" | ">=")
            || matches!(op, "++" | "--");
        let mut conversions = Vec::new();
        for (index, operand) in operands.iter().enumerate() {
            let Operand::Value(value) = operand else { return None };
            conversions.push(match self.kind(value.ty) {
                _ if takes_anything => ConversionSequence {
                    kind: super::conversion_sequences::SequenceKind::Ellipsis,
                    ..ConversionSequence::default()
                },
                TypeKind::Class(_) => {
                    let converts = if matches!(op, "!" | "&&" | "||") {
                        !self.user_conversions(operand, Type::BOOL, true).is_empty()
                    } else {
                        !self.scalar_conversions(value).is_empty()
                    };
                    (converts && !(is_assignment && index == 0))
                        .then(|| ConversionSequence::default().user(None))?
                }
                _ if self
                    .promotion(value)
                    .is_some_and(|promoted| !value.ty.is(Type::scalar(promoted))) =>
                {
                    ConversionSequence::of(ConversionRank::Promotion, 1)
                }
                _ => ConversionSequence::default(),
            });
        }
        Some(Candidate {
            callee: Callee::Builtin,
            parameters: Vec::new(),
            conversions,
            after: None,
        })
    }

    pub fn fold(
        &mut self,
        op: &str,
        left: Option<&'a ast::Expr<'a>>,
        right: Option<&'a ast::Expr<'a>>,
        at: TokenRange,
    ) -> Checked<Expr> {
        // The side that holds no pack comes back as one open element.
        let mut side = |side: Option<&'a ast::Expr<'a>>| {
            side.map(|side| self.expand_if(true, side.at, |checker| checker.operand(side)))
                .transpose()
        };
        let (left, right) = (side(left)?, side(right)?);
        // An error in that side makes it look like an empty pack, if it names one.
        if let (Some((_, false)), Some((_, false))) = (&left, &right) {
            let message = "one side of this fold must be a valid expression that expands no pack";
            return Err(self.error(Code::InvalidTemplate, at, message).because(Cause::Unknown));
        }
        let folds_right = left.as_ref().is_some_and(|(_, is_open)| !is_open);
        let mut operands: Vec<_> =
            [left, right].into_iter().flatten().flat_map(|(operands, _)| operands).collect();
        if folds_right {
            operands.reverse();
        }
        let mut operands = operands.into_iter();
        let Some(first) = operands.next() else {
            return match op {
                "&&" | "||" => Ok(Expr::integer((op == "&&").into(), Type::BOOL, at)),
                "," => Ok(self.converted(Expr::integer(0, Type::INT, at), Type::VOID, true)),
                _ => self.fail(
                    Code::InvalidTemplate,
                    at,
                    format!("a fold of `{op}` over an empty pack has no value"),
                ),
            };
        };
        let first = self.resolved_operand(first)?;
        operands.try_fold(first, |folded, next| {
            if folds_right {
                self.binary(op, next, folded.into(), at)
            } else {
                self.binary(op, folded.into(), next, at)
            }
        })
    }
}
