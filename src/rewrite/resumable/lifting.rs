//! Takes the operations that may wait out of expressions, since only a statement can be resumed.
//!
//! C leaves the order of operands open, so those that do not wait simply come last.

use super::scheduler;
use super::states::Splitter;
use crate::ir::{BinaryOp, Block, Expr, ExprKind, Type, build, has_effects};

impl Splitter<'_, '_> {
    /// Evaluates an expression whose value is unused.
    pub fn effect(&mut self, expr: Expr) {
        let rest = self.lifted(expr);
        if has_effects(&rest) {
            self.push(rest.into_statement());
        }
    }

    /// What is left of an expression once its waits are over.
    pub fn lifted(&mut self, mut expr: Expr) -> Expr {
        if !self.may_wait(&expr) {
            return expr;
        }
        let ty = expr.ty.clone();
        match expr.kind {
            ExprKind::Comma(first, second) => {
                self.effect(*first);
                self.lifted(*second)
            }
            ExprKind::Binary(BinaryOp::And, first, second) if self.may_wait(&second) => {
                self.choice(*first, [*second, build::boolean(false)], ty)
            }
            ExprKind::Binary(BinaryOp::Or, first, second) if self.may_wait(&second) => {
                self.choice(*first, [build::boolean(true), *second], ty)
            }
            ExprKind::Conditional(condition, then, otherwise)
                if self.may_wait(&then) || self.may_wait(&otherwise) =>
            {
                self.choice(*condition, [*then, *otherwise], ty)
            }
            _ => {
                expr.each_operand_mut(&mut |operand| *operand = self.lifted(operand.take()));
                self.operation(expr)
            }
        }
    }

    fn choice(&mut self, condition: Expr, sides: [Expr; 2], ty: Type) -> Expr {
        let chosen = (ty != Type::Void).then(|| self.temporary("chosen", ty, None));
        let [then, otherwise] = sides.map(|side| {
            let effect = match &chosen {
                Some(chosen) => chosen.clone().assign(side),
                None => side,
            };
            Block { statements: vec![effect.into_statement()], is_bare: true }
        });
        let span = condition.span;
        self.branch(condition, then, Some(otherwise), span);
        chosen.unwrap_or_else(|| build::zero(Type::Void))
    }

    /// The value of an operation whose operands do not wait.
    fn operation(&mut self, mut expr: Expr) -> Expr {
        let Some(waits) = self.copier.waits_of(self.module, &expr) else { return expr };
        self.waits.needs_convergence |= waits.needs_convergence;
        let (ty, span) = (expr.ty.clone(), expr.span);
        if let ExprKind::Builtin(id, arguments) = expr.kind {
            let marks = &self.module.builtins[id].marks;
            let kind = scheduler::collective(marks).expect("no other builtin waits");
            let (shuffle, scheduler) = (marks.shuffle, &mut self.copier.scheduler);
            let arguments = [self.thread.clone()].into_iter().chain(arguments).collect();
            let wait = scheduler.wait_at(self.module, kind, shuffle, arguments);
            self.suspend(wait, span);
            if ty == Type::Void {
                return build::zero(ty);
            }
            let outcome = self.copier.scheduler.outcome(self.module, self.thread, ty.clone());
            return self.temporary("outcome", ty, Some(outcome));
        }

        expr.each_operand_mut(&mut |argument| {
            if !self.is_stable(argument) {
                *argument = self.temporary("argument", argument.ty.clone(), Some(argument.take()));
            }
        });
        if ty == Type::Void {
            self.call_until_done(expr.into_statement(), waits.count);
            return build::zero(ty);
        }
        let result = self.function.locals.alloc(build::variable("result", ty.clone()));
        self.call_until_done(build::declare(result, Some(expr)), waits.count);
        Expr::local(result, ty)
    }

    /// Whether an argument has the same value, and no effect, each time that its call is made again.
    fn is_stable(&self, argument: &Expr) -> bool {
        use ExprKind::*;
        match &argument.kind {
            Integer(..) | Float(..) | Null | Constant(_) | SizeOf(_) | WorkItem(..) => true,
            Local(id) => !self.addressed.contains(id),
            Cast { operand, .. } => self.is_stable(operand),
            AddressOf(place) | Decay(place) => {
                matches!(place.kind, Local(_) | Global(_) | String(_))
            }
            _ => false,
        }
    }

    fn temporary(&mut self, name: &str, ty: Type, value: Option<Expr>) -> Expr {
        let id = self.function.locals.alloc(build::variable(name, ty.clone()));
        self.push(build::declare(id, value));
        Expr::local(id, ty)
    }
}
