//! Statements ([stmt.stmt]), and the state of the body that they are in. An error costs only its own
//! statement.

pub mod locals;
mod loops;
mod structured_bindings;
mod switches;

use rustc_hash::FxHashSet;

use super::prelude::*;
use switches::Switch;

/// What is known of the function body being checked.
#[derive(Default)]
pub struct BodyState<'a> {
    pub failures: Vec<Failure>,
    calls: Vec<(FunctionId, TokenRange)>,
    loop_depth: u32,
    /// The first function of the name whose arguments are being checked.
    pub callee: Option<FunctionDeclId>,
    /// The enclosing `switch` statements, innermost last.
    switches: Vec<Switch>,
    labels: FxHashSet<&'a str>,
    gotos: Vec<(&'a str, TokenRange)>,
}

impl BodyState<'_> {
    pub fn add_failure(&mut self, failure: Failure) {
        self.failures.push(failure);
    }

    pub fn has_failed(&self) -> bool {
        !self.failures.is_empty()
    }

    pub fn add_call(&mut self, function: FunctionId, at: TokenRange) {
        self.calls.push((function, at));
    }

    /// The errors in the body, and what it tried to call.
    pub fn finish(self) -> (Vec<Failure>, Vec<(FunctionId, TokenRange)>) {
        (self.failures, self.calls)
    }
}

impl<'a> Checker<'a> {
    /// Records a failure, and gives a stand-in so that checking can go on.
    fn recover<T>(&mut self, result: Checked<T>) -> Option<T> {
        result.map_err(|failure| self.frame.body.failures.push(failure)).ok()
    }

    pub fn statement(&mut self, syntax: &'a ast::Stmt<'a>, out: &mut Vec<Stmt>) {
        let result = self.without_doubt(|checker| checker.try_statement(syntax, out));
        if let Some(Some(kind)) = self.recover(result) {
            out.push(Stmt { kind, at: syntax.at });
        }
    }

    /// The body of a branch, loop or function, which is a scope of its own.
    pub fn inner_statement(&mut self, syntax: &'a ast::Stmt<'a>) -> Stmt {
        let mut out = Vec::new();
        if matches!(syntax.kind, ast::StmtKind::Declaration(_) | ast::StmtKind::Label(..)) {
            self.in_block(|checker| checker.statement(syntax, &mut out));
        } else {
            self.statement(syntax, &mut out);
        }
        match &out[..] {
            [only]
                if !matches!(
                    only.kind,
                    StmtKind::Declare(_) | StmtKind::DeclareGlobal(_) | StmtKind::Label(_)
                ) =>
            {
                out.swap_remove(0)
            }
            _ => Stmt { kind: StmtKind::Block(out), at: syntax.at },
        }
    }

    fn try_statement(
        &mut self,
        syntax: &'a ast::Stmt<'a>,
        out: &mut Vec<Stmt>,
    ) -> Checked<Option<StmtKind>> {
        use ast::StmtKind::*;
        let (at, state) = (syntax.at, &mut self.frame.body);
        Ok(Some(match syntax.kind {
            Empty => return Ok(None),
            Expr(expr) => StmtKind::Expr(self.expression(expr)?),
            Declaration(&ast::Declaration {
                kind: ast::DeclarationKind::Simple(simple), ..
            }) => return self.local_declaration(simple, at, out).map(|()| None),
            Declaration(declaration) => return self.declare(declaration, &[], at).map(|()| None),
            Block(statements) => {
                let mut inner = Vec::new();
                self.in_block(|checker| {
                    statements.iter().for_each(|statement| checker.statement(statement, &mut inner))
                });
                StmtKind::Block(inner)
            }
            // A long chain of `else if` must not make every lookup longer.
            If { init: None, condition: ast::Condition::Expr(_), .. } => {
                return self.selection(syntax);
            }
            If { .. } | Switch { .. } => return self.in_block(|checker| checker.selection(syntax)),
            While(..) | DoWhile(..) | For { .. } | RangeFor { .. } => {
                self.in_block(|checker| checker.loop_statement(syntax, None))?
            }
            Unroll(count, inner)
                if matches!(inner.kind, While(..) | DoWhile(..) | For { .. } | RangeFor { .. }) =>
            {
                // nvcc ignores a count that is not a positive constant.
                let count = count
                    .and_then(|count| u32::try_from(self.constant_integer(count).ok()?.1).ok())
                    .filter(|&count| count > 0);
                self.in_block(|checker| checker.loop_statement(inner, Some(count)))?
            }
            Unroll(_, inner) => return self.try_statement(inner, out),
            Case(value, inner) => {
                self.nested_case(value, at, out)?;
                self.statement(inner, out);
                return Ok(None);
            }
            Label(name, inner) => {
                self.label(name, at, out)?;
                self.statement(inner, out);
                return Ok(None);
            }
            Goto(name) => {
                state.gotos.push((name, at));
                StmtKind::Goto(name.to_owned())
            }
            Break if state.loop_depth + state.switches.len() as u32 > 0 => StmtKind::Break,
            Continue if state.loop_depth > 0 => StmtKind::Continue,
            Break | Continue => {
                return self.fail(Code::InvalidStatement, at, "this jump is outside any loop");
            }
            Return(value) => StmtKind::Return(self.returned(value, at)?),
            Asm(asm) => StmtKind::Asm(Box::new(self.asm(asm)?)),
            Unread(unread) => return self.fail(Code::Syntax, at, unread.why),
            Try => {
                return self.refuse(
                    at,
                    "an exception handler",
                    "device code cannot throw; remove the `try`",
                );
            }
        }))
    }

    fn label(&mut self, name: &'a str, at: TokenRange, out: &mut Vec<Stmt>) -> Checked<()> {
        if !self.frame.body.labels.insert(name) {
            return self.fail(
                Code::InvalidStatement,
                at,
                format!("the label `{name}` is defined twice"),
            );
        }
        out.push(Stmt {
            kind: StmtKind::Label(name.to_owned()),
            at: TokenRange { start: at.start, end: at.start + 2 },
        });
        Ok(())
    }

    pub fn check_labels(&mut self) {
        for (name, at) in std::mem::take(&mut self.frame.body.gotos) {
            if !self.frame.body.labels.contains(name) {
                let failure =
                    self.error(Code::Undeclared, at, format!("there is no label `{name}`"));
                self.frame.body.failures.push(failure);
            }
        }
    }

    /// A condition's value. A variable that it declares goes to `out`.
    fn checked_condition(
        &mut self,
        condition: ast::Condition<'a>,
        out: &mut Vec<Stmt>,
    ) -> Checked<Expr> {
        match condition {
            ast::Condition::Expr(expr) => self.expression(expr),
            ast::Condition::Declaration(simple) => {
                self.local_declaration(simple, simple.at, out)?;
                let name = simple
                    .declarators
                    .first()
                    .and_then(|item| item.declarator.name)
                    .ok_or(Failure::Silent)?;
                match self
                    .bindings(self.frame.scope, name.last.text)
                    .first()
                    .map(|binding| &binding.entity)
                {
                    Some(&Entity::Local(local)) => Ok(self.own_local(local, name.at)),
                    _ => Err(Failure::Silent),
                }
            }
        }
    }

    fn constant_condition(
        &mut self,
        condition: ast::Condition<'a>,
        out: &mut Vec<Stmt>,
    ) -> Option<Expr> {
        let value = self.checked_condition(condition, out).and_then(|value| self.condition(value));
        self.recover(value)
    }

    /// `if` or `switch`, in a block with what they declare.
    fn selection(&mut self, syntax: &'a ast::Stmt<'a>) -> Checked<Option<StmtKind>> {
        let mut out = Vec::new();
        let (ast::StmtKind::If { init, .. } | ast::StmtKind::Switch { init, .. }) = syntax.kind
        else {
            return Ok(None);
        };
        init.inspect(|init| self.statement(init, &mut out));
        let kind = match syntax.kind {
            ast::StmtKind::If { is_constexpr: true, condition, then, otherwise, .. } => {
                let condition =
                    self.constant_condition(condition, &mut out).ok_or(Failure::Silent)?;
                let taken =
                    if self.integer_value(&condition)? != 0 { Some(then) } else { otherwise };
                taken.map(|taken| self.inner_statement(taken).kind)
            }
            ast::StmtKind::If { condition, then, otherwise, .. } => {
                let condition = self.constant_condition(condition, &mut out);
                let (then, otherwise) = (
                    Box::new(self.inner_statement(then)),
                    otherwise.map(|otherwise| Box::new(self.inner_statement(otherwise))),
                );
                condition.map(|condition| StmtKind::If { condition, then, otherwise })
            }
            ast::StmtKind::Switch { condition, body, .. } => {
                let value = self.checked_condition(condition, &mut out)?;
                Some(self.switch(value, body)?)
            }
            _ => None,
        };
        if out.is_empty() {
            return Ok(kind);
        }
        out.extend(kind.map(|kind| Stmt { kind, at: syntax.at }));
        Ok(Some(StmtKind::Block(out)))
    }

    fn returned(
        &mut self,
        value: Option<&'a ast::Expr<'a>>,
        at: TokenRange,
    ) -> Checked<Option<Expr>> {
        let function = self.frame.function.ok_or(Failure::Silent)?;
        let operand = value.map(|value| self.operand(value)).transpose()?;
        let pattern = self.functions[function].signature.result;
        if self.is_dependent(pattern) {
            let deduced = match (&operand, value) {
                (Some(Operand::Value(expr)), Some(syntax))
                    if self.returns_decltype_auto(function) =>
                {
                    self.decltype_of(syntax, expr)
                }
                (Some(operand), _) => self.deduce_auto(pattern, operand)?,
                (None, _) => Type::VOID,
            };
            if self.functions[function].is_result_pending {
                self.set_result(function, deduced);
            } else if !self.result_of(function, at)?.is(deduced) {
                return self.fail(
                    Code::TypeMismatch,
                    at,
                    format!("this returns a `{}`, unlike an earlier `return`", self.show(deduced)),
                );
            }
        }
        let result = self.result_of(function, at)?;
        match operand {
            None if result.is(Type::VOID) => Ok(None),
            // nvcc only warns, and the value is then anything.
            None => self.value_initialize(result, at).map(Some),
            Some(Operand::Value(value)) if result.is(Type::VOID) && value.ty.is(Type::VOID) => {
                Ok(Some(value))
            }
            Some(operand) if result.is(Type::VOID) => self.fail(
                Code::TypeMismatch,
                operand.at(),
                "this function returns `void`, so it cannot return a value",
            ),
            Some(Operand::Value(value))
                if self.is_movable_local(&value) && self.types().referent(result).is_none() =>
            {
                let moved = value.clone().moved();
                self.convert(moved.into(), result)
                    .or_else(|failure| match failure.is_unknown() {
                        true => Err(failure),
                        false => self.convert(value.into(), result),
                    })
                    .map(Some)
            }
            Some(operand) => self.convert(operand, result).map(Some),
        }
    }

    fn returns_decltype_auto(&self, function: FunctionId) -> bool {
        self.functions[function].declared.is_some_and(|declared| {
            let written = self.function_decls[declared].written;
            let specifiers = written
                .signature()
                .and_then(|signature| signature.trailing_return)
                .map_or(written.specifiers, |ty| &ty.specifiers);
            matches!(specifiers.ty, ast::TypeSpecifier::DecltypeAuto)
        })
    }

    /// Whether `return` moves from it: a variable of a class that does not copy bytewise.
    fn is_movable_local(&self, value: &Expr) -> bool {
        let ExprKind::Local(local) = value.kind else { return false };
        self.types()
            .class(self.program.locals[local].ty)
            .is_some_and(|class| !self.classes[class].special_members.has_trivial_copy)
    }

    pub fn statement_expression(
        &mut self,
        block: &'a ast::Stmt<'a>,
        at: TokenRange,
    ) -> Checked<Expr> {
        let (ast::StmtKind::Block(all), Some(_)) = (block.kind, self.frame.function) else {
            return self.fail(
                Code::InvalidStatement,
                at,
                "statements can stand in an expression only inside a function",
            );
        };
        self.in_block(|checker| {
            let (statements, last) = match all {
                [rest @ .., ast::Stmt { kind: ast::StmtKind::Expr(last), .. }] => {
                    (rest, Some(*last))
                }
                _ => (all, None),
            };
            let mut out = Vec::new();
            statements.iter().for_each(|statement| checker.statement(statement, &mut out));
            let mut value = last.map(|last| checker.expression(last)).transpose()?;
            let ty = value.as_ref().map_or(Type::VOID, |value| checker.decay(value.ty));
            if !ty.is(Type::VOID) {
                value = value.map(|value| checker.convert(value.into(), ty)).transpose()?;
            }
            Ok(Expr::prvalue(ExprKind::Statements(out, value.map(Box::new)), ty, at))
        })
    }

    fn asm(&mut self, syntax: &'a ast::Asm<'a>) -> Checked<Asm> {
        let clobbers =
            syntax.clobbers.iter().map(|clobber| self.text_of(clobber)).collect::<Checked<_>>()?;
        let mut asm = Asm {
            is_volatile: syntax.is_volatile,
            text: self.text_of(syntax.text)?,
            outputs: Vec::new(),
            inputs: Vec::new(),
            clobbers,
        };
        for (constraint, operand) in syntax.outputs {
            let target = self.expression(operand)?;
            if target.category != Category::Lvalue || target.ty.is_const {
                return self.fail(
                    Code::NotAssignable,
                    target.at,
                    "an output of `asm` must be a place that can be changed",
                );
            }
            asm.outputs.push((self.text_of(constraint)?, target));
        }
        for (constraint, operand) in syntax.inputs {
            let (constraint, value) = (self.text_of(constraint)?, self.expression(operand)?);
            let value = self.value(value)?.loaded();
            let value = if constraint == "n" {
                Expr::integer(self.integer_value(&value)?, value.ty, value.at)
            } else {
                value
            };
            asm.inputs.push((constraint, value));
        }
        Ok(asm)
    }
}
