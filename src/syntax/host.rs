//! Reads host code, which may use types, templates and macros from headers that we never see.
//!
//! Each statement of a block is a phrase of its own, so one that does not parse costs only itself.
//! It becomes [`Unread`], and what stands in its brackets is tried again.

use rustc_hash::FxHashMap;

use super::actions::range;
use super::ast::*;
use super::context::Context;
use super::names::Role;
use super::scopes::ScopeId;
use crate::outline::Word;
use crate::preprocess::TokenRange;

/// The statements of the host body being parsed, by their first tokens. Without them, each failure
/// around a block would read it again.
pub type HostStatements<'a> = FxHashMap<u32, &'a Stmt<'a>>;

impl<'a> Context<'a> {
    pub fn host_body(&mut self, at: TokenRange, scope: ScopeId) -> &'a FunctionBody<'a> {
        self.host_statements = Some(HostStatements::default());
        let body = self.function_body(at, scope).unwrap_or_else(|problem| {
            let scope = self.scopes.block(scope);
            let block = self.unread(at, scope, &problem.message);
            self.arena.alloc(FunctionBody { initializers: &[], block: self.arena.alloc(block) })
        });
        self.host_statements = None;
        body
    }

    /// The statement at `start`. It takes at least one token.
    pub fn host_statement(&mut self, start: u32, scope: ScopeId) -> &'a Stmt<'a> {
        if let Some(known) = self.host_statements.as_ref().and_then(|all| all.get(&start)) {
            return known;
        }
        let at = range(start, self.after_statement(start).max(start + 1));
        let earlier = self.problems.len();
        let parsed = self.statement(at, scope);
        // A member of a local class that does not parse fails the whole class.
        let of_member = self.problems.drain(earlier..).next();
        let statement = match of_member.map_or(parsed, |problem| Err(problem.into())) {
            // The grammar passes over its blocks.
            Ok(Stmt { kind: StmtKind::Try, .. }) => self.unread(at, scope, "it handles exceptions"),
            Ok(statement) => Stmt { at, ..*statement },
            Err(problem) => self.unread(at, scope, &problem.message),
        };
        let statement = &*self.arena.alloc(statement);
        self.host_statements.as_mut().map(|all| all.insert(start, statement));
        statement
    }

    fn after_statement(&self, start: u32) -> u32 {
        /// What may go on after the statement that it controls.
        #[derive(PartialEq)]
        enum Open {
            If,
            Do,
        }
        let (mut index, mut open) = (start, Vec::new());
        loop {
            if let Some(next) = self.after_pragma(index) {
                index = next;
                continue;
            }
            match self.text(index) {
                "if" => {
                    open.push(Open::If);
                    index = self.after(index + 1 + u32::from(self.text(index + 1) == "constexpr"));
                }
                "do" => {
                    open.push(Open::Do);
                    index += 1;
                }
                "for" | "while" | "switch" => index = self.after(index + 1),
                "case" | "default" if let Some(colon) = self.outline.find(index as usize, ":") => {
                    index = colon as u32 + 1;
                }
                _ if self.is_name(index) && self.text(index + 1) == ":" => index += 2,
                _ => {
                    index = self.after_plain_statement(index);
                    loop {
                        match open.pop() {
                            None => return index,
                            Some(Open::Do) => index = self.after_plain_statement(index),
                            Some(Open::If) if self.text(index) == "else" => break,
                            Some(Open::If) => {}
                        }
                    }
                    index += 1;
                }
            }
        }
    }

    fn after_plain_statement(&self, mut index: u32) -> u32 {
        match self.text(index) {
            "{" => return self.after(index),
            "try" if let Ok(end) = self.after_body(index) => return end,
            _ => {}
        }
        // A macro that we lack may stand for the head of a loop.
        if self.is_name(index)
            && self.text(index + 1) == "("
            && self.text(self.after(index + 1)) == "{"
        {
            return self.after(self.after(index + 1));
        }
        while !matches!(self.text(index), ";" | "}" | "") {
            index = self.after(index);
        }
        index + u32::from(self.text(index) == ";")
    }

    fn unread(&mut self, at: TokenRange, scope: ScopeId, why: &str) -> Stmt<'a> {
        let names = self.unread_names(at, scope);
        let inner = self.scopes.block(scope);
        let parts = self.nested(at.start, |context| Ok(context.parts(at, inner, why)));
        let unread = Unread {
            why: self.arena.alloc_str(why),
            names: self.builder.slice(names),
            parts: self.builder.slice(parts.unwrap_or_default()),
        };
        Stmt { kind: StmtKind::Unread(self.arena.alloc(unread)), at }
    }

    /// Declares what a statement or a parameter that does not parse seems to declare.
    fn unread_names(&mut self, at: TokenRange, scope: ScopeId) -> Vec<&'a str> {
        let starts_declaration = match self.word(at.start) {
            Word::Name => self.name(at.start, Role::Any, scope).ok().is_none_or(|reading| {
                (reading.is_type() || reading.entity.is_none())
                    && (self.text(reading.end.index) == "<"
                        || self.declarator_follows(reading.end.index, true))
            }),
            Word::None | Word::Other => {
                matches!(self.text(at.start), "auto" | "typename" | "using")
            }
            _ => true,
        };
        if !starts_declaration {
            return Vec::new();
        }
        let mut recovered = self.recover(at.start, at.end);
        if recovered.names.is_empty() && at.end > at.start + 1 && self.is_name(at.end - 1) {
            recovered.names.push((at.end - 1, false));
        }
        self.declare_recovered(&recovered, scope);
        recovered.names.iter().map(|&(position, _)| self.text(position)).collect()
    }

    /// The blocks, the items in parentheses and the names with template arguments.
    fn parts(&mut self, at: TokenRange, scope: ScopeId, why: &str) -> Vec<Stmt<'a>> {
        let as_statement = |expr: &'a Expr<'a>| Stmt { kind: StmtKind::Expr(expr), at: expr.at };
        let (mut parts, mut index) = (Vec::new(), at.start);
        while index < at.end {
            let mut next = self.after(index);
            match self.text(index) {
                "{" if range(index, next) != at => parts.push(*self.host_statement(index, scope)),
                "(" => {
                    for item in self.outline.split_list(self.inside(index).indices()) {
                        let item = range(item.start as u32, item.end as u32);
                        parts.push(match self.expression(item, scope) {
                            Ok(expr) => as_statement(expr),
                            Err(_) => self.unread(item, scope, why),
                        });
                    }
                }
                "." | "->" => next += u32::from(self.is_name(next)),
                _ if self.starts_name(index)
                    && let Ok(reading) = self.name(index, Role::Any, scope) =>
                {
                    next = reading.end.end();
                    let name = Expr { kind: ExprKind::Name(reading.name), at: reading.name.at };
                    parts.push(as_statement(self.arena.alloc(name)));
                }
                _ => {}
            }
            index = next;
        }
        parts
    }
}
