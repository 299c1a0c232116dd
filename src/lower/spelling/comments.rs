//! The author's comments and blank lines, each given to the statement or declaration it is about.

use std::ops::Range;

use crate::ir::{self, Comments, Marks};
use crate::lex::TokenKind;
use crate::lower::Lowerer;
use crate::preprocess::{Comment, TokenRange, Tokens};
use crate::sema::checked::tree::{Stmt, StmtKind};
use crate::source::Span;

/// The indices of the comments that come just before these tokens.
fn before(tokens: &Tokens, positions: Range<u32>) -> Range<usize> {
    let index = |position| tokens.comments.partition_point(|comment| comment.before < position);
    index(positions.start)..index(positions.end.max(positions.start))
}

fn just_before<'t>(tokens: &'t Tokens, position: u32) -> &'t [Comment<'t>] {
    &tokens.comments[before(tokens, position..position.saturating_add(1))]
}

fn texts<'t>(comments: impl IntoIterator<Item = &'t Comment<'t>>) -> Vec<String> {
    comments.into_iter().map(|comment| comment.text.to_owned()).collect()
}

/// The comments that open the user's file, unless they are about its first declaration.
pub fn opening_comments(tokens: &Tokens) -> Comments {
    let comments = just_before(tokens, tokens.user.start);
    let last_blank = || comments.iter().rposition(|comment| comment.text.is_empty());
    let end = comments.iter().position(|it| !it.is_in_main).or_else(last_blank).unwrap_or(0);
    Comments {
        before: texts(comments[..end].iter().skip_while(|comment| comment.text.is_empty())),
        after: None,
    }
}

pub fn of_macro(tokens: &Tokens, definition: Span) -> Comments {
    let comments = tokens.macro_comments.get(&definition).into_iter().flatten();
    let (after, before): (Vec<_>, Vec<_>) =
        comments.filter(|comment| !comment.text.is_empty()).partition(|comment| comment.trailing);
    Comments { before: texts(before), after: texts(after).pop() }
}

impl<'p> Lowerer<'p> {
    pub fn origin(&self, source_name: &str, at: TokenRange, marks: &Marks) -> ir::Origin {
        ir::Origin {
            source_name: source_name.to_owned(),
            span: self.span(at),
            position: at.start,
            is_library: self.is_library(at),
            is_named_by_host: false,
            comments: self.declaration_comments(at),
            marks: marks.clone(),
        }
    }

    /// The paragraph above a declaration. Earlier ones may be about directives, which are gone.
    fn declaration_comments(&self, at: TokenRange) -> Comments {
        if self.is_library(at) {
            return Comments::default();
        }
        let above: Vec<&Comment> =
            just_before(self.tokens, at.start).iter().filter(|comment| !comment.trailing).collect();
        let mut paragraphs = above.rsplit(|comment| comment.text.is_empty());
        let mut paragraph = paragraphs.next().unwrap_or_default();
        if paragraph.is_empty() && at.start != self.tokens.user.start {
            // A heading of several lines is often set off by a blank one.
            let is_heading = |lines: &&[&Comment]| {
                lines.len() > 1 || lines.iter().any(|line| line.text.contains('\n'))
            };
            paragraph = paragraphs.next().filter(is_heading).unwrap_or_default();
        }
        Comments { before: texts(paragraph.iter().copied()), after: self.line_comment(at) }
    }

    pub fn field_comments(&self, at: TokenRange) -> Comments {
        if self.is_library(at) {
            return Comments::default();
        }
        let above = just_before(self.tokens, at.start).iter().filter(|comment| !comment.trailing);
        Comments {
            before: texts(above.filter(|comment| !comment.text.is_empty())),
            after: self.line_comment(at),
        }
    }

    /// The comment at the end of a declaration's line.
    fn line_comment(&self, at: TokenRange) -> Option<String> {
        let has_separator = matches!(self.token_text(at.end), ";" | ",");
        let comment = just_before(self.tokens, at.end + u32::from(has_separator)).first();
        let is_block = self.token_text(at.end.wrapping_sub(1)) == "}" && !has_separator;
        comment
            .filter(|comment| comment.trailing && !comment.text.is_empty() && !is_block)
            .map(|comment| comment.text.to_owned())
    }

    /// Takes the comments before these tokens that are not yet placed and pass a test.
    fn take_comments(
        &mut self,
        positions: Range<u32>,
        test: impl Fn(&Comment) -> bool,
    ) -> Vec<String> {
        let Some(commented) = &mut self.frame.spelling.commented else { return Vec::new() };
        let comments = &self.tokens.comments;
        let taken = before(self.tokens, positions)
            .filter(|&index| test(&comments[index]) && commented.insert(index));
        texts(taken.map(|index| &comments[index]))
    }

    pub fn statement_comments(&mut self, statement: &Stmt) -> Comments {
        let TokenRange { start, end } = statement.at;
        let is_text = |comment: &Comment| !comment.text.is_empty();
        let is_trailing = |comment: &Comment| comment.trailing && is_text(comment);
        let mut before = self.take_comments(self.with_pragma(start)..start + 1, |_| true);
        let body = match &statement.kind {
            StmtKind::If { then: body, .. } | StmtKind::Switch { body, .. } => Some(&**body),
            StmtKind::Loop(repeat) => Some(&repeat.body),
            StmtKind::Block(_) => return Comments { before, after: None },
            _ => None,
        };
        let mut after = match body {
            Some(body) => {
                let inside = body.at.start + u32::from(self.token_text(body.at.start) == "{");
                let mut after = self.take_comments(start + 1..inside + 1, is_trailing);
                // One beside the closing brace is about the whole statement.
                if self.token_text(end - 1) == "}" && after.is_empty() {
                    after = self.take_comments(end..end + 1, is_trailing);
                }
                after
            }
            // The comments in a lambda belong to its function.
            None if (start..end).any(|index| self.token_text(index) == "]")
                && (start..end).any(|index| self.token_text(index) == "{") =>
            {
                self.take_comments(end..end + 1, is_trailing)
            }
            None => {
                before.extend(self.take_comments(start + 1..end, is_text));
                self.take_comments(end..end + 1, is_trailing)
            }
        };
        let last = after.pop();
        before.append(&mut after);
        Comments { before, after: last }
    }

    /// Where a statement starts, counting a `#pragma unroll` before it.
    fn with_pragma(&self, start: u32) -> u32 {
        let earlier = &self.tokens.all[..(start as usize).min(self.tokens.all.len())];
        if earlier.last().is_none_or(|token| token.kind != TokenKind::PragmaEnd) {
            return start;
        }
        let pragma = earlier.iter().rposition(|token| {
            matches!(token.kind, TokenKind::PragmaUnroll | TokenKind::PragmaPack)
        });
        pragma.map_or(start, |index| index as u32)
    }

    /// Gives a statement's comments to the statements that it became, from this index on.
    pub fn attach(&mut self, mut comments: Comments, first: usize) {
        if first == self.frame.statements.len() {
            if comments.before.is_empty() && comments.after.is_none() {
                return;
            }
            comments.before.extend(comments.after.take());
            self.emit(ir::StmtKind::Empty);
        }
        let statements = &mut self.frame.statements[first..];
        statements[0].comments.before.splice(0..0, comments.before);
        if let Some(after) = comments.after {
            let last = statements.iter().rposition(|it| !matches!(it.kind, ir::StmtKind::Empty));
            let last = &mut statements[last.unwrap_or(0)];
            last.comments.before.extend(last.comments.after.replace(after));
        }
    }

    /// Emits the comments between a block's last statement and its closing brace.
    pub fn closing_comments(&mut self, block: TokenRange) {
        if self.token_text(block.start) == "{" {
            let before =
                self.take_comments(block.end - 1..block.end, |comment| !comment.text.is_empty());
            self.attach(Comments { before, after: None }, self.frame.statements.len());
        }
    }

    /// Lowers the second side of an `if`. The comments above its `else` open it.
    pub fn else_block(&mut self, otherwise: &'p Stmt) -> ir::Block {
        let keyword = otherwise.at.start.saturating_sub(1);
        let before = self.take_comments(keyword..keyword + 1, |comment| !comment.text.is_empty());
        let mut block = self.block(otherwise);
        if !before.is_empty() {
            let comments = Comments { before, after: None };
            let note = ir::Stmt { comments, ..ir::Stmt::new(ir::StmtKind::Empty, self.frame.span) };
            match &mut block.statements[..] {
                [ir::Stmt { kind: ir::StmtKind::If { then, .. }, .. }] if block.is_bare => {
                    then.statements.insert(0, note)
                }
                _ => block.statements.insert(0, note),
            }
        }
        block
    }
}
