//! `if` and `switch`. Where work-items may choose differently, all of them run the sides in turn.

use super::super::uniformity::{Exit, labels};
use super::Masker;
use super::output::Output;
use crate::ir::build::{boolean, declare, not};
use crate::ir::{BinaryOp, Block, Expr, LocalId, Stmt, StmtKind, Type, build};
use crate::source::Span;

impl<'m> Masker<'_, 'm> {
    pub(super) fn branch(
        &mut self,
        span: Span,
        condition: &Expr,
        then: &'m Block,
        otherwise: Option<&'m Block>,
        output: &mut Output,
    ) {
        if self.facts.value(condition).is_uniform() {
            let condition = self.for_all(condition, output);
            let (then, otherwise) = (self.block(then), otherwise.map(|block| self.block(block)));
            return output.push(Stmt::new(StmtKind::If { condition, then, otherwise }, span));
        }
        let test = self.test(condition, output);
        let in_then = self.declare_flag("in_then", test, output);
        let Some(otherwise) = otherwise else { return self.side(in_then, then, output) };
        let test = self.if_active(not(Expr::local(in_then, Type::BOOL)));
        let in_else = self.declare_flag("in_else", test, output);

        // A barrier waits for those who skip it on their way out, so their side goes first.
        let mut sides = [(in_then, then), (in_else, otherwise)];
        sides.sort_by_key(|(_, block)| self.holds_barrier(block));
        for (flag, block) in sides {
            self.side(flag, block, output);
        }
    }

    fn side(&mut self, flag: LocalId, block: &'m Block, output: &mut Output) {
        let statements = self.under(flag, None, |this| this.block(block)).statements;
        if statements.iter().any(|statement| matches!(statement.kind, StmtKind::Declare(_))) {
            output.push(build::statement(StmtKind::Block(statements.into())));
        } else {
            statements.into_iter().for_each(|statement| output.push(statement));
        }
    }

    pub(super) fn switch(
        &mut self,
        statement: &'m Stmt,
        value: &Expr,
        body: &'m Block,
        output: &mut Output,
    ) {
        let exit = Exit::Break(statement.id());
        let selector = self.for_all(value, output);
        if self.facts.exit(exit).is_uniform() {
            self.enter(exit, None, output);
            let mut cases = Output::default();
            self.statements(&body.statements, &mut cases);
            self.scopes.pop();
            let kind = StmtKind::Switch { value: selector, body: cases.into_statements().into() };
            return output.push(Stmt::new(kind, statement.span));
        }

        let mut cases = Output::default();
        let chosen = self.variable("chosen", value.ty.clone());
        cases.push(declare(chosen, Some(selector)));
        let chosen = Expr::local(chosen, value.ty.clone());
        let in_case = self.declare_flag("in_case", boolean(false), &mut cases);
        for label in labels(&body.statements) {
            self.enter(Exit::Label(label), Some(&format!("before_{label}")), &mut cases);
        }
        for inner in &body.statements {
            cases.begin(inner);
            let begins = match &inner.kind {
                StmtKind::Case(Some((value, _))) => compare(&chosen, BinaryOp::Equal, value),
                StmtKind::Case(None) => matches_no_case(&chosen, body),
                // Those who jumped here have cleared the label's flag.
                StmtKind::Label(_) => {
                    let flag = self.scopes.pop().and_then(|scope| scope.flag);
                    flag.map_or(boolean(false), |flag| not(Expr::local(flag, Type::BOOL)))
                }
                _ => {
                    self.under(in_case, Some(exit), |this| this.statement(inner, &mut cases));
                    continue;
                }
            };
            let flag = Expr::local(in_case, Type::BOOL);
            let is_in = flag.clone().binary(BinaryOp::Or, self.if_active(begins));
            cases.push(flag.assign(is_in).into_statement());
        }
        output.push(Stmt::new(StmtKind::Block(cases.into_statements().into()), statement.span));
    }
}

fn compare(chosen: &Expr, op: BinaryOp, case: &Expr) -> Expr {
    chosen.clone().binary(op, case.clone().cast(chosen.ty.clone()))
}

fn matches_no_case(chosen: &Expr, body: &Block) -> Expr {
    let differences = body.statements.iter().filter_map(|statement| match &statement.kind {
        StmtKind::Case(Some((value, _))) => Some(compare(chosen, BinaryOp::NotEqual, value)),
        _ => None,
    });
    differences.reduce(|all, next| all.binary(BinaryOp::And, next)).unwrap_or(boolean(true))
}
