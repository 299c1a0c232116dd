//! `switch` and its cases ([stmt.switch]).

use crate::sema::prelude::*;
use rustc_hash::FxHashSet;

/// OpenCL C has no ranges of cases, so each value gets its own.
const CASE_RANGE_LIMIT: i128 = 1024;

pub(super) struct Switch {
    ty: Type,
    cases: FxHashSet<Option<i128>>,
    /// A case inside another statement becomes a label there, and one of these jumps to it.
    jumps: Vec<Stmt>,
}

impl<'a> Checker<'a> {
    pub(super) fn switch(&mut self, value: Expr, body: &'a ast::Stmt<'a>) -> Checked<StmtKind> {
        let value = self.scalar_value(value)?;
        let Some(scalar) = self
            .promotion(&value)
            .or(self.program.arithmetic(value.ty).map(Scalar::promoted))
            .filter(|scalar| !scalar.is_float())
        else {
            return self.fail(
                Code::TypeMismatch,
                value.at,
                format!("a `switch` cannot test a `{}`", self.show(value.ty)),
            );
        };
        let ty = Type::scalar(scalar);
        let statements = if let ast::StmtKind::Block(statements) = body.kind {
            statements
        } else {
            std::slice::from_ref(body)
        };
        let mut out = Vec::new();
        self.frame.body.switches.push(Switch {
            ty,
            cases: FxHashSet::default(),
            jumps: Vec::new(),
        });
        self.in_block(|checker| {
            statements.iter().for_each(|statement| checker.labelled(statement, &mut out))
        });
        out.splice(..0, self.frame.body.switches.pop().into_iter().flat_map(|switch| switch.jumps));
        Ok(StmtKind::Switch {
            value: self.converted(value, ty, false),
            body: Box::new(Stmt { kind: StmtKind::Block(out), at: body.at }),
        })
    }

    /// One of a `switch`'s own statements, with the labels before it.
    fn labelled(&mut self, mut syntax: &'a ast::Stmt<'a>, out: &mut Vec<Stmt>) {
        loop {
            let (result, inner) = match syntax.kind {
                ast::StmtKind::Case(value, inner) => {
                    let at = TokenRange {
                        start: syntax.at.start,
                        end: inner.at.start.max(syntax.at.start + 1),
                    };
                    let cases = self.cases(value, at);
                    (
                        cases.map(|all| out.extend(all.into_iter().map(|kind| Stmt { kind, at }))),
                        inner,
                    )
                }
                ast::StmtKind::Label(name, inner) => (self.label(name, syntax.at, out), inner),
                _ => return self.statement(syntax, out),
            };
            self.recover(result);
            syntax = inner;
        }
    }

    /// One case, or one for each value of a range.
    fn cases(
        &mut self,
        value: Option<&'a ast::Expr<'a>>,
        at: TokenRange,
    ) -> Checked<Vec<StmtKind>> {
        let Some(&ast::Expr { kind: ast::ExprKind::Binary("...", first, last), at: range }) = value
        else {
            let value = value.map(|value| self.constant_integer(value)).transpose()?;
            return Ok(vec![self.case(value, at)?]);
        };
        let (first, last) = (self.constant_integer(first)?, self.constant_integer(last)?);
        if last.1 - first.1 >= CASE_RANGE_LIMIT {
            return self.refuse(
                range,
                &format!("a range of more than {CASE_RANGE_LIMIT} cases"),
                "test for the range with `if`",
            );
        }
        let ty = self.promoted(if first.0.ty.is(Type::INT) { last.0 } else { first.0 }).ty;
        (first.1..=last.1)
            .map(|number| self.case(Some((Expr::integer(number, ty, range), number)), at))
            .collect()
    }

    fn case(&mut self, value: Option<(Expr, i128)>, at: TokenRange) -> Checked<StmtKind> {
        let Some(&Switch { ty, .. }) = self.frame.body.switches.last() else {
            return self.fail(Code::InvalidStatement, at, "this label is outside any `switch`");
        };
        let mut case = None;
        if let Some((expr, number)) = value {
            let number = self.types().scalar(ty).map_or(number, |scalar| scalar.wrap(number));
            case = Some((self.converted(expr, ty, false), number));
        }
        let key = case.as_ref().map(|(_, number)| *number);
        if self.frame.body.switches.last_mut().is_some_and(|switch| !switch.cases.insert(key)) {
            return self.fail(Code::InvalidStatement, at, "the `switch` already has this case");
        }
        Ok(StmtKind::Case(case))
    }

    pub(super) fn nested_case(
        &mut self,
        value: Option<&'a ast::Expr<'a>>,
        at: TokenRange,
        out: &mut Vec<Stmt>,
    ) -> Checked<()> {
        let cases = self.cases(value, at)?;
        let state = &self.frame.body;
        let spelled = |name: &String| state.labels.contains(name.as_str());
        let name = (state.labels.len()..)
            .map(|number| format!("inner_case_{number}"))
            .find(|name| !spelled(name))
            .unwrap_or_default();
        self.label(self.arena.alloc_str(&name), at, out)?;
        if let Some(switch) = self.frame.body.switches.last_mut() {
            switch.jumps.extend(
                cases
                    .into_iter()
                    .chain([StmtKind::Goto(name)])
                    .map(|kind| Stmt { kind, at: TokenRange::default() }),
            );
        }
        Ok(())
    }
}
