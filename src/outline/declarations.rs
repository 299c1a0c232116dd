//! Cuts tokens into declarations. In a function's body, the same rules give its statements roughly.

use std::ops::Range;

use super::{Outline, Word};
use crate::lex::TokenKind;

#[derive(Clone, Debug, Default)]
pub struct Declaration {
    pub tokens: Range<usize>,
    /// All before its `;`, or before the body of a function or namespace. A constructor's
    /// initializers belong to its body.
    pub head: Range<usize>,
    pub kind: DeclarationKind,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum DeclarationKind {
    /// Or `extern "C" {…}`. Its brace follows the head.
    Namespace,
    /// A definition, with the brace that opens its body.
    Function { body: usize },
    #[default]
    Other,
}

/// Visits every token, and knows the innermost declaration around it.
pub struct Walk<'o> {
    outline: &'o Outline<'o>,
    rest: Range<usize>,
    current: Declaration,
    enclosing: Vec<Declaration>,
    is_at_brace: bool,
}

impl Outline<'_> {
    /// The declaration that `range` starts with. It has at least one token.
    pub fn declaration(&self, range: Range<usize>) -> Declaration {
        let Range { start, end: limit } = range;
        let declaration = |head_end: usize, end: usize, kind| Declaration {
            tokens: start..end.min(limit).max(start + 1),
            head: start..head_end,
            kind,
        };
        let other = |head_end, end| declaration(head_end, end, DeclarationKind::Other);
        if self.is_access_label(start) {
            return other(start + 1, start + 2);
        }
        let (mut is_function, mut is_class, mut has_no_body) = (false, false, false);
        for index in self.top_level(range) {
            match self.text(index) {
                ";" => return other(index, index + 1),
                ")" | "]" | "}" => return other(index, index),
                "{" if self.opens_requirements(index) => {}
                "{" if self.is_namespace_head(start..index) => {
                    return declaration(index, self.after(index), DeclarationKind::Namespace);
                }
                text @ ("{" | ":" | "try") if is_function && !has_no_body => {
                    match self.function_body(index) {
                        Ok(Range { start: body, end }) => {
                            return declaration(index, end, DeclarationKind::Function { body });
                        }
                        Err(_) => has_no_body = text == ":",
                    }
                }
                "{" => {
                    let next = self.after(index);
                    // Declarators may follow a class, and punctuation may follow an initializer.
                    let is_last = self.is_identifier(next) || self.text(next) == "[";
                    if index == start || next == index + 1 || is_last && !is_class {
                        return other(index, next);
                    }
                    is_class = false;
                }
                "(" if self.is_pointer_declarator(index) => has_no_body |= !is_function,
                "(" => is_function = true,
                "=" => has_no_body = true,
                // Not in a template's header whose end was not found.
                "struct" | "class" | "union" | "enum" => {
                    is_class |= !matches!(self.before(index), "<" | ",")
                }
                // What an undefined macro left before these is a declaration of its own.
                _ if index > start && self.only_starts_declarations(index) => {
                    return other(index, index);
                }
                _ => {}
            }
        }
        other(limit, limit)
    }

    /// Together they cover all of `range`, in order. A namespace stands for just its head and its
    /// brace; its members follow, and then its closing brace.
    pub fn declarations(&self, mut range: Range<usize>) -> impl Iterator<Item = Declaration> {
        std::iter::from_fn(move || {
            let mut declaration = (!range.is_empty()).then(|| self.declaration(range.clone()))?;
            if declaration.kind == DeclarationKind::Namespace {
                declaration.tokens.end = declaration.head.end + 1;
            }
            range.start = declaration.tokens.end;
            Some(declaration)
        })
    }

    pub fn walk(&self, range: Range<usize>) -> Walk<'_> {
        let (current, enclosing) = Default::default();
        Walk { outline: self, rest: range, current, enclosing, is_at_brace: false }
    }

    /// From the brace to the last handler of the body that starts at `start`, perhaps with `try` or
    /// a constructor's initializers. The error is where the brace is missing.
    pub fn function_body(&self, start: usize) -> Result<Range<usize>, usize> {
        let mut brace = start + usize::from(self.text(start) == "try");
        if self.text(brace) == ":" {
            // A member's initializer follows its name; the body follows an initializer.
            while !(self.text(brace) == "{" && matches!(self.before(brace), ")" | "}" | "...")
                || matches!(self.text(brace), ";" | "}" | ""))
            {
                brace = self.after(brace);
            }
        }
        if self.text(brace) != "{" {
            return Err(brace);
        }
        let mut end = self.after(brace);
        while (self.text(end), self.text(end + 1)) == ("catch", "(")
            && self.text(self.after(end + 1)) == "{"
        {
            end = self.after(self.after(end + 1));
        }
        Ok(brace..end)
    }

    fn is_namespace_head(&self, Range { start, end }: Range<usize>) -> bool {
        match (self.text(start), self.text(start + 1)) {
            ("namespace", _) | ("inline", "namespace") => true,
            ("extern", _) => end == start + 2 && self.kind(start + 1) == TokenKind::String,
            _ => false,
        }
    }

    fn is_access_label(&self, index: usize) -> bool {
        matches!(self.text(index), "public" | "protected" | "private")
            && self.text(index + 1) == ":"
    }

    /// Whether this opens the `(*p)` of `int (*p)(int)`, as opposed to the `(*f())` of a function.
    fn is_pointer_declarator(&self, open: usize) -> bool {
        matches!(self.text(open + 1), "*" | "&" | "&&")
            && self.outermost(open + 1..self.partner(open)).all(|it| self.text(it) != "(")
    }

    fn only_starts_declarations(&self, index: usize) -> bool {
        match self.text(index) {
            "namespace" => !matches!(self.before(index), "using" | "inline"),
            "template" => {
                self.text(index + 1) == "<"
                    && (self.before(index) == ")" || self.word(index - 1) == Word::Name)
            }
            _ => self.is_access_label(index),
        }
    }
}

impl Walk<'_> {
    /// Braces belong to the declaration around them.
    pub fn declaration(&self) -> &Declaration {
        &self.current
    }

    /// Passes over what the last token opens, and its partner.
    pub fn skip_group(&mut self) {
        self.rest.start = self.outline.after(self.rest.start - 1);
        self.is_at_brace = false;
    }
}

impl Iterator for Walk<'_> {
    type Item = usize;

    fn next(&mut self) -> Option<usize> {
        let index = self.rest.next()?;
        let text = self.outline.text(index);
        if std::mem::replace(&mut self.is_at_brace, text == "{") {
            self.enclosing.push(std::mem::take(&mut self.current));
        }
        if text == "}"
            && let Some(outer) = self.enclosing.pop()
        {
            self.current = outer;
        } else if index >= self.current.tokens.end {
            self.current = self.outline.declaration(index..self.rest.end);
        }
        Some(index)
    }
}
