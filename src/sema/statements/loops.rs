//! Loops, and the loop that a range-for stands for ([stmt.iter]).

use super::locals::Declarators;
use crate::sema::declarations::DeclaratorDecl;
use crate::sema::expressions::initializers::Init;
use crate::sema::overloads::Call;
use crate::sema::prelude::*;

/// How a range-for walks its range.
struct RangeLoop {
    /// Declared before the loop.
    setup: Declarators,
    init: Declarators,
    condition: Expr,
    step: Expr,
    element: Expr,
}

impl<'a> Checker<'a> {
    pub(super) fn loop_statement(
        &mut self,
        syntax: &'a ast::Stmt<'a>,
        unroll: Option<Option<u32>>,
    ) -> Checked<StmtKind> {
        let mut init = Vec::new();
        let (form, condition, step, body) = match syntax.kind {
            ast::StmtKind::While(condition, body) => (LoopForm::While, Some(condition), None, body),
            ast::StmtKind::DoWhile(body, condition) => {
                (LoopForm::DoWhile, Some(ast::Condition::Expr(condition)), None, body)
            }
            ast::StmtKind::For { init: first, condition, step, body } => {
                self.statement(first, &mut init);
                (LoopForm::For, condition, step, body)
            }
            ast::StmtKind::RangeFor { variable, range, body } => {
                return self.range_for(variable, range, body, unroll);
            }
            _ => return Err(Failure::Silent),
        };
        let mut declared = Vec::new();
        let mut condition =
            condition.and_then(|condition| self.constant_condition(condition, &mut declared));
        let step = step.map(|step| self.expression(step)).transpose();
        let step = self.recover(step).flatten();
        let mut body = self.loop_body(body);
        if !declared.is_empty()
            && let Some(test) = condition.take()
        {
            let at = test.at;
            if step.is_some() {
                return self.refuse(
                    at,
                    "a declaration in the condition of a `for` that has a step",
                    "declare the variable before the loop",
                );
            }
            let leave = Box::new(Stmt { kind: StmtKind::Break, at });
            declared.push(Stmt {
                kind: StmtKind::If {
                    condition: self.builtin_unary("!", test, true, at)?,
                    then: leave,
                    otherwise: None,
                },
                at,
            });
            body = Self::prefixed(declared, body);
            condition = (form == LoopForm::While).then(|| Expr::integer(1, Type::BOOL, at));
        }
        Ok(StmtKind::Loop(Box::new(Loop { form, init, condition, step, body, unroll })))
    }

    fn loop_body(&mut self, syntax: &'a ast::Stmt<'a>) -> Stmt {
        self.frame.body.loop_depth += 1;
        let body = self.inner_statement(syntax);
        self.frame.body.loop_depth -= 1;
        body
    }

    fn prefixed(mut statements: Vec<Stmt>, body: Stmt) -> Stmt {
        let at = body.at;
        match body.kind {
            StmtKind::Block(inner) => statements.extend(inner),
            _ => statements.push(body),
        }
        Stmt { kind: StmtKind::Block(statements), at }
    }

    fn range_for(
        &mut self,
        variable: &'a ast::Simple<'a>,
        range: &'a ast::Expr<'a>,
        body: &'a ast::Stmt<'a>,
        unroll: Option<Option<u32>>,
    ) -> Checked<StmtKind> {
        let range = match self.operand(range)? {
            Operand::List(operands, at) if !operands.is_empty() => {
                let first = self.resolved_operand(operands[0].clone())?;
                let element = self.decay(first.ty);
                self.list_array(element, operands, at)?
            }
            operand => self.resolved_operand(operand)?,
        };
        let at = range.at;
        let RangeLoop { setup, init, condition, step, element } = self.range_loop(range)?;
        let mut declarators = Vec::new();
        let item = variable.declarators.first().ok_or(Failure::Silent)?;
        self.automatic_variable(
            DeclaratorDecl { specifiers: &variable.specifiers, item, at: variable.at },
            Some(Init::Copy(element.into())),
            &mut declarators,
        )?;
        let body = Self::prefixed(
            vec![Stmt { kind: StmtKind::Declare(declarators), at: variable.at }],
            self.loop_body(body),
        );
        let declare = |declarators| Stmt { kind: StmtKind::Declare(declarators), at };
        let repetition = StmtKind::Loop(Box::new(Loop {
            form: LoopForm::For,
            init: vec![declare(init)],
            condition: Some(condition),
            step: Some(step),
            body,
            unroll,
        }));
        Ok(if setup.is_empty() {
            repetition
        } else {
            StmtKind::Block(vec![declare(setup), Stmt { kind: repetition, at }])
        })
    }

    fn range_loop(&mut self, mut range: Expr) -> Checked<RangeLoop> {
        let (at, mut setup) = (range.at, Vec::new());
        if !matches!(range.kind, ExprKind::Local(_) | ExprKind::Global(_)) {
            let (ty, value) = match range.kind {
                ExprKind::Materialize { value, .. } => (range.ty, *value),
                _ if range.category == Category::Prvalue => (range.ty, range),
                _ => (self.program.types.reference(range.ty, false), range),
            };
            let (local, declarator) = self.hidden_local("range", ty, value);
            setup.push(declarator);
            range = local;
        }
        if let Some((_, Some(length))) = self.types().element(range.ty) {
            let ty = if i32::try_from(length).is_ok() { Type::INT } else { Type::LONG };
            let (index, declarator) = self.hidden_local("index", ty, Expr::integer(0, ty, at));
            return Ok(RangeLoop {
                setup,
                init: vec![declarator],
                condition: self.builtin_binary(
                    "<",
                    index.clone(),
                    Expr::integer(length.into(), ty, at),
                    at,
                )?,
                step: self.builtin_unary("++", index.clone(), false, at)?,
                element: self.builtin_binary("[]", range, index, at)?,
            });
        }
        let (cursor, first) = self.range_bound("begin", "cursor", &range)?;
        let (end, last) = self.range_bound("end", "end", &range)?;
        setup.push(first);
        let condition = self.binary("!=", cursor.clone().into(), end.into(), at)?;
        Ok(RangeLoop {
            setup,
            init: vec![last],
            condition: self.condition(condition)?,
            step: self.unary("++", cursor.clone(), true, at)?,
            element: self.unary("*", cursor, true, at)?,
        })
    }

    /// A variable that holds the result of `range.begin()` or `begin(range)`, or likewise `end`.
    fn range_bound(
        &mut self,
        function: &str,
        name: &str,
        range: &Expr,
    ) -> Checked<(Expr, (LocalId, Option<Expr>))> {
        let (at, members) = (range.at, self.members_named(range.ty, function)?);
        let value = if members.is_empty() {
            let operands = vec![range.clone().into()];
            let mut call = Call::new(function, None, &operands, at);
            let candidates = self.free_candidates(Vec::new(), None, true, &mut call)?;
            let chosen =
                self.choose_candidate(candidates, &call)?.function().ok_or(Failure::Silent)?;
            self.build_call(chosen, None, operands, Order::Unspecified, at)?
        } else {
            self.call_found(function, &members, None, Some(range.clone()), Vec::new(), at)?
        };
        let ty = self.decay(value.ty);
        let value = self.convert(value.into(), ty)?;
        Ok(self.hidden_local(name, ty, value))
    }
}
