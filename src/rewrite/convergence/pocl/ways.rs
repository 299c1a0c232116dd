//! Ends each way that has a branch with `cu2cl_end_way()`, a barrier that the optimiser can neither
//! copy nor merge with another. The branch's sides then meet before the way joins another.
//!
//! All work-items go such a way together: it is a side of a statement that has barriers, or ends in
//! a jump past some.

use std::mem;

use super::super::module_info::continues;
use super::{Barriers, is_arithmetic};
use crate::ir::build::{declare, variable};
use crate::ir::{Block, Expr, ExprKind, Function, Stmt, StmtKind, Type};
use crate::source::Span;

impl Barriers<'_> {
    pub(super) fn end_ways(&self, function: &mut Function) {
        let statements = &mut function.body.statements;
        let end =
            statements.iter().rposition(|it| self.are_in_statement(it)).map_or(0, |it| it + 1);
        let tail = Block::from(statements.split_off(end));
        self.end_ways_in(&mut function.body, false);
        let tail = match function.kernel.is_none() && count_returns(&function.body) > 0 {
            true => self.with_one_way_out(tail, function),
            false => tail,
        };
        function.body.statements.extend(tail.statements);
    }

    /// `joins` says that the block's own end joins another way.
    fn end_ways_in(&self, block: &mut Block, joins: bool) {
        use StmtKind::{Break, Continue, Goto, Label, Return};
        let is_shared = self.are_in_block(block);
        let mut statements = mem::take(&mut block.statements).into_iter().peekable();
        let mut has_branch = false;
        while let Some(mut statement) = statements.next() {
            let is_joined = statements.peek().is_some_and(|next| self.is_join(next));
            let has_barriers = self.are_in_statement(&statement);
            match &mut statement.kind {
                StmtKind::Block(body) => self.end_ways_in(body, false),
                StmtKind::If { then, otherwise, .. } => {
                    for side in otherwise.iter_mut().chain([then]) {
                        self.end_ways_in(side, has_barriers && is_joined);
                    }
                }
                StmtKind::Loop(repeat) if has_barriers => {
                    let joins = continues(&repeat.body);
                    self.end_ways_in(&mut repeat.body, joins);
                }
                _ => {}
            }
            match statement.kind {
                // Threads may make these jumps by themselves.
                Goto(_) if !is_shared => {}
                Label(_) if !is_joined => {}
                Break | Continue | Goto(_) | Label(_) | Return(_) => {
                    if mem::take(&mut has_branch) {
                        self.end_way(block);
                    }
                }
                _ => has_branch |= self.may_branch(&statement),
            }
            block.statements.push(statement);
        }
        if joins && has_branch {
            self.end_way(block);
        }
    }

    /// What follows a function's last barrier joins its earlier `return`s in the caller.
    fn with_one_way_out(&self, mut tail: Block, function: &mut Function) -> Block {
        const LABEL: &str = "cu2cl_end";
        let plain = |kind| Stmt::new(kind, Span::default());
        let is_simple = |statement: &Stmt| match &statement.kind {
            StmtKind::Return(Some(value)) => is_arithmetic(&value.clone().into_statement()),
            StmtKind::Return(None) => true,
            _ => !self.may_branch(statement),
        };
        if tail.statements.iter().all(is_simple) {
            return tail;
        }
        let result = (function.result != Type::Void).then(|| {
            let id = function.locals.alloc(variable("result", function.result.clone()));
            tail.statements.insert(0, declare(id, None));
            Expr::local(id, function.result.clone())
        });
        tail.expand_statements(&mut |mut statement, output| {
            if let StmtKind::Return(value) = &mut statement.kind {
                let assignment = result.clone().zip(value.take()).map(|(to, it)| to.assign(it));
                output.extend(assignment.map(Expr::into_statement));
                statement.kind = StmtKind::Goto(LABEL.to_owned());
            }
            output.push(statement);
        });
        let is_jump = |it: &Stmt| matches!(&it.kind, StmtKind::Goto(name) if name == LABEL);
        tail.statements.pop_if(|last| is_jump(last));
        let mut has_jumps = false;
        tail.walk_statements(&mut |statement| has_jumps |= is_jump(statement));
        tail.statements.extend(has_jumps.then(|| plain(StmtKind::Label(LABEL.to_owned()))));
        self.end_way(&mut tail);
        tail.statements.extend(result.map(|result| plain(StmtKind::Return(Some(result)))));
        tail
    }

    fn may_branch(&self, statement: &Stmt) -> bool {
        !is_arithmetic(statement)
            && !matches!(&statement.kind, StmtKind::Expr(expr) if self.is_barrier(expr))
    }

    fn is_join(&self, statement: &Stmt) -> bool {
        matches!(statement.kind, StmtKind::Expr(Expr { kind: ExprKind::Builtin(id, _), .. }) if id == self.support.join)
    }

    fn are_in_statement(&self, statement: &Stmt) -> bool {
        let mut found = false;
        statement.each_expression(&mut |expr| found |= self.are_in(expr));
        let are_in_any = |list: &[Stmt]| list.iter().any(|it| self.are_in_statement(it));
        found
            || match &statement.kind {
                StmtKind::Block(body) | StmtKind::Switch { body, .. } => {
                    are_in_any(&body.statements)
                }
                StmtKind::If { then, otherwise, .. } => {
                    otherwise.iter().chain([then]).any(|side| are_in_any(&side.statements))
                }
                StmtKind::Loop(repeat) => {
                    are_in_any(repeat.init.as_slice()) || are_in_any(&repeat.body.statements)
                }
                _ => false,
            }
    }

    fn end_way(&self, way: &mut Block) {
        way.statements.pop_if(|last| self.is_join(last));
        let call = ExprKind::Builtin(self.support.end_way, Vec::new());
        way.statements.push(Expr::new(call, Type::Void, Span::default()).into_statement());
    }
}

/// How many of its `return`s are inside other statements.
fn count_returns(block: &Block) -> usize {
    let is_return = |statement: &Stmt| matches!(statement.kind, StmtKind::Return(_));
    let mut count = 0;
    block.walk_statements(&mut |statement| count += usize::from(is_return(statement)));
    count - block.statements.iter().filter(|it| is_return(it)).count()
}
