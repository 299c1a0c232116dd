//! Takes collectives out of expressions that only some work-items evaluate.

use super::super::levels::Level;
use super::Masker;
use super::output::Output;
use crate::ir::build::{declare, not, zero};
use crate::ir::{BinaryOp, Expr, ExprKind, LocalId, Type};

impl Masker<'_, '_> {
    /// An expression that all work-items may evaluate, with the right value in the active ones.
    /// What has to be done first goes to `output`.
    pub(super) fn for_all(&mut self, expr: &Expr, output: &mut Output) -> Expr {
        let holds_collective = self.collectives.in_expression(expr).is_some();
        if !holds_collective && (self.guard().is_none() || self.info.is_speculatable(expr)) {
            return expr.clone();
        }
        if self.info.group_of(expr).is_some() {
            return self.collective(expr, output);
        }
        let is_strict = matches!(
            expr.kind,
            ExprKind::Cast { .. }
                | ExprKind::Unary(..)
                | ExprKind::Builtin(..)
                | ExprKind::Call(..)
        );
        if self.is_convergent(expr)
            || matches!(expr.kind, ExprKind::Composite(_) | ExprKind::Union(..))
            || (holds_collective && is_strict && self.info.is_speculatable_operation(expr))
        {
            let rebuilt = with_operands(expr, |operand| self.for_all(operand, output));
            return self.joined(expr, rebuilt);
        }
        let rest = self.lift(expr, output);
        if self.guard().is_none() || self.info.is_speculatable(&rest) {
            return rest;
        }
        let (active, otherwise) = (Box::new(self.activity()), Box::new(zero(expr.ty.clone())));
        Expr::new(
            ExprKind::Conditional(active, Box::new(rest), otherwise),
            expr.ty.clone(),
            expr.span,
        )
    }

    /// Whether all work-items evaluate the expression, and reach its collectives together.
    pub(super) fn is_convergent(&self, expr: &Expr) -> bool {
        let mut is_convergent = self.guard().is_none();
        if is_convergent && self.collectives.in_expression(expr).is_some() {
            if let Some(condition) = self.condition_of_collective(expr) {
                is_convergent = self.facts.value(condition).is_uniform();
            }
            expr.each_operand(&mut |it| is_convergent = is_convergent && self.is_convergent(it));
        }
        is_convergent
    }

    /// The first operand of `&&`, `||` or `?:`, if it decides whether a collective is reached.
    pub(super) fn condition_of_collective<'e>(&self, expr: &'e Expr) -> Option<&'e Expr> {
        let holds = |arm| self.collectives.in_expression(arm).is_some();
        match &expr.kind {
            ExprKind::Binary(BinaryOp::And | BinaryOp::Or, condition, arm) if holds(arm) => {
                Some(condition)
            }
            ExprKind::Conditional(condition, then, otherwise)
                if holds(then) || holds(otherwise) =>
            {
                Some(condition)
            }
            _ => None,
        }
    }

    /// True for the work-items that are active and meet the condition.
    pub(super) fn test(&mut self, condition: &Expr, output: &mut Output) -> Expr {
        if self.guard().is_none() {
            return self.for_all(condition, output);
        }
        let rest = self.lift(condition, output);
        self.if_active(rest)
    }

    pub(super) fn if_active(&self, condition: Expr) -> Expr {
        match self.guard() {
            Some(_) => self.activity().binary(BinaryOp::And, condition),
            None => condition,
        }
    }

    /// Evaluates an expression for its effects.
    pub(super) fn discard(&mut self, expr: &Expr, output: &mut Output) {
        let rest = self.lift(expr, output);
        if !self.info.is_speculatable(&rest) {
            output.guarded(self.guard(), rest.into_statement());
        }
    }

    /// Moves an expression's collectives to `output`, and gives what is left for the active
    /// work-items to evaluate.
    pub(super) fn lift(&mut self, expr: &Expr, output: &mut Output) -> Expr {
        if self.collectives.in_expression(expr).is_none() {
            return expr.clone();
        }
        if self.info.group_of(expr).is_some() {
            let call = self.collective(expr, output);
            if expr.ty == Type::Void {
                output.push(call.into_statement());
                return zero(Type::Void);
            }
            let value = self.variable("received", expr.ty.clone());
            output.push(declare(value, Some(call)));
            return Expr::new(ExprKind::Local(value), expr.ty.clone(), expr.span);
        }
        if let ExprKind::Comma(first, second) = &expr.kind {
            self.discard(first, output);
            return self.lift(second, output);
        }
        match self.condition_of_collective(expr) {
            Some(condition) => self.lift_choice(expr, condition, output),
            None => with_operands(expr, |operand| self.lift(operand, output)),
        }
    }

    fn lift_choice(&mut self, expr: &Expr, condition: &Expr, output: &mut Output) -> Expr {
        let test = self.test(condition, output);
        let holds = self.declare_flag("holds", test, output);
        let decision = Box::new(Expr::local(holds, Type::BOOL));
        let kind = match &expr.kind {
            ExprKind::Conditional(_, then, otherwise) => {
                let then = self.under(holds, None, |this| this.lift(then, output));
                let otherwise = self.lift_unless(holds, otherwise, output);
                ExprKind::Conditional(decision, Box::new(then), Box::new(otherwise))
            }
            ExprKind::Binary(op, _, arm) => {
                let arm = match op {
                    BinaryOp::And => self.under(holds, None, |this| this.lift(arm, output)),
                    _ => self.lift_unless(holds, arm, output),
                };
                ExprKind::Binary(*op, decision, Box::new(arm))
            }
            other => other.clone(),
        };
        Expr::new(kind, expr.ty.clone(), expr.span)
    }

    fn lift_unless(&mut self, holds: LocalId, arm: &Expr, output: &mut Output) -> Expr {
        if self.collectives.in_expression(arm).is_none() {
            return arm.clone();
        }
        let test = self.if_active(not(Expr::local(holds, Type::BOOL)));
        let fails = self.declare_flag("fails", test, output);
        self.under(fails, None, |this| this.lift(arm, output))
    }

    /// A call that all work-items make, which is told who is active.
    fn collective(&mut self, call: &Expr, output: &mut Output) -> Expr {
        let mut rebuilt = with_operands(call, |argument| self.for_all(argument, output));
        match (&call.kind, &mut rebuilt.kind) {
            (ExprKind::Call(_, written), ExprKind::Call(callee, arguments)) => {
                let divergences = written.iter().map(|it| self.argument_divergence(it)).collect();
                *callee = self.callees.request(*callee, self.guard().is_some(), divergences);
                arguments.extend(self.guard().map(|_| self.activity()));
            }
            (_, ExprKind::Builtin(id, arguments)) => {
                let takes_flag = self.info.collective(*id).is_some_and(|it| it.exchanges_values());
                arguments.extend(takes_flag.then(|| self.activity()));
            }
            _ => {}
        }
        self.joined(call, rebuilt)
    }

    fn argument_divergence(&self, argument: &Expr) -> Level {
        let is_for_all = self.guard().is_none() || self.info.is_speculatable(argument);
        self.facts.value(argument).max(if is_for_all { Level::Fixed } else { Level::Agreed })
    }
}

/// The same operation on other operands. The analysis knows only the old ones, so `rebuild` is
/// given those and not clones.
fn with_operands(expr: &Expr, mut rebuild: impl FnMut(&Expr) -> Expr) -> Expr {
    let mut operands = Vec::new();
    expr.each_operand(&mut |operand| operands.push(rebuild(operand)));
    let (mut rebuilt, mut operands) = (expr.clone(), operands.into_iter());
    rebuilt.each_operand_mut(&mut |old| operands.next().into_iter().for_each(|new| *old = new));
    rebuilt
}
