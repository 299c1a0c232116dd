//! Obeys one directive, and skips the groups that conditionals rule out.

use std::rc::Rc;

use super::doubts::Doubt;
use super::read::{Reader, comments};
use super::substitute::spell;
use super::{Preprocessor, TokenRange};
use crate::diagnostics::Code;
use crate::lex::{Lexeme, Remark, TokenKind};
use crate::source::Span;

/// An `#if` whose `#endif` is still to come.
pub struct Conditional<'a> {
    pub span: Span,
    is_decided: bool,
    has_else: bool,
    /// The index in the output at which it began.
    start: u32,
    pub doubt: Option<Doubt<'a>>,
}

impl<'a> Preprocessor<'a, '_> {
    pub(super) fn reader(&mut self) -> &mut Reader<'a> {
        self.readers.last_mut().expect("a directive stands in an open file")
    }

    /// Obeys the directive whose `#` is the reader's next token.
    pub(super) fn directive(&mut self) {
        let reader = self.reader();
        let (file, start) = (Rc::clone(&reader.file), reader.position);
        let above = reader.take_remarks(false).to_vec();
        reader.skip_line();
        let line = &file.scanned.lexemes[start + 1..reader.position];
        let after = reader.take_remarks(true).to_vec();
        let Some((name, rest)) = line.split_first() else { return };
        let span = name.token.span;
        self.share_out_remarks(line, start == 0, above, &after);
        match name.token.text {
            "define" => self.define(rest, span),
            "undef" => self.undefine(rest, span),
            "include" | "include_next" => self.include(rest, name.is("include_next"), span),
            "if" | "ifdef" | "ifndef" => self.open_conditional(name, rest, start == 0),
            "elif" | "elifdef" | "elifndef" | "else" => self.next_branch(name, rest),
            "endif" => self.close_conditional(span),
            "pragma" => self.pragma(rest, span),
            "error" if self.is_reached_by_ignorance() => {}
            "error" => self.error(Code::ErrorDirective, span, format!("#{}", spell(line))),
            "warning" => self.error(Code::WarningDirective, span, format!("#{}", spell(line))),
            "line" => self.set_line(rest, span),
            "ident" | "sccs" => {}
            _ if name.token.kind == TokenKind::Number => self.set_line(line, span),
            other => {
                self.error(Code::InvalidDirective, span, format!("unknown directive `#{other}`"))
            }
        }
    }

    /// Comments that touch a `#define` or an `#include` are about it. Others are about the code.
    fn share_out_remarks(
        &mut self,
        line: &[Lexeme<'a>],
        opens_file: bool,
        mut above: Vec<Remark<'a>>,
        after: &[Remark<'a>],
    ) {
        let is_main = self.reader().is_main;
        let is_definition = line[0].is("define");
        let is_self_contained = is_definition || line[0].is("include") || line[0].is("undef");
        let shared = if opens_file {
            if is_main { above.len() } else { 0 }
        } else if is_self_contained {
            above.iter().rposition(|it| it.trailing || it.text.is_empty()).map_or(0, |it| it + 1)
        } else {
            above.len()
        };
        let own = above.split_off(shared);
        if self.reader().file.is_header_of_macros() {
            return;
        }
        self.output.comments.extend(comments(&above, self.position(), is_main));
        if let (true, Some(name)) = (is_definition, line.get(1)) {
            let own = if opens_file { &[][..] } else { &own };
            let all: Vec<_> =
                comments(own, 0, is_main).chain(comments(after, 0, is_main)).collect();
            if !all.is_empty() {
                self.output.macro_comments.insert(name.token.span, all);
            }
        }
    }

    fn open_conditional(&mut self, name: &Lexeme<'a>, rest: &[Lexeme<'a>], opens_file: bool) {
        let (span, start) = (name.token.span, self.position());
        let outcome = self.condition(name, rest);
        let doubt = outcome.doubt.filter(|_| !self.opens_guard(rest, opens_file));
        let conditional =
            Conditional { span, is_decided: outcome.is_true, has_else: false, start, doubt };
        self.reader().conditionals.push(conditional);
        if !outcome.is_true {
            self.skip_group();
        }
    }

    /// Whether the next line defines the name that `condition` tests, as an include guard does.
    fn opens_guard(&mut self, condition: &[Lexeme<'a>], opens_file: bool) -> bool {
        let reader = self.reader();
        let mut lines =
            reader.file.scanned.lexemes[reader.position..].chunk_by(|_, it| !it.starts_line);
        let Some([_, word, name, body @ ..]) = lines.next() else { return false };
        word.is("define")
            && condition.iter().any(|tested| tested.is(name.token.text))
            && body.iter().all(|value| opens_file && value.is("1"))
    }

    fn next_branch(&mut self, name: &Lexeme<'a>, rest: &[Lexeme<'a>]) {
        let (span, word) = (name.token.span, name.token.text);
        let Some(mut conditional) = self.reader().conditionals.pop() else {
            return self.error(Code::InvalidDirective, span, format!("`#{word}` without `#if`"));
        };
        if conditional.has_else {
            self.error(Code::InvalidDirective, span, format!("`#{word}` after `#else`"));
        }
        conditional.has_else |= word == "else";
        let is_taken = !conditional.is_decided
            && (word == "else" || {
                let outcome = self.condition(name, rest);
                conditional.doubt = conditional.doubt.or(outcome.doubt);
                outcome.is_true
            });
        conditional.is_decided |= is_taken;
        self.reader().conditionals.push(conditional);
        if !is_taken {
            self.skip_group();
        }
    }

    fn close_conditional(&mut self, span: Span) {
        match self.reader().conditionals.pop() {
            None => self.error(Code::InvalidDirective, span, "`#endif` without `#if`"),
            Some(Conditional { start, doubt: Some(doubt), .. }) => {
                let range = TokenRange { start, end: self.position() };
                self.output.doubtful.push((range, doubt));
            }
            Some(_) => {}
        }
    }

    /// Moves to the directive that ends the current group, or to the end of the file.
    fn skip_group(&mut self) {
        let reader = self.reader();
        let file = Rc::clone(&reader.file);
        let (lexemes, directives) = (&file.scanned.lexemes, &file.scanned.directives);
        let later = &directives[directives.partition_point(|&hash| hash < reader.position)..];
        let mut depth = 0_usize;
        let end = later.iter().position(|&hash| {
            match lexemes.get(hash + 1).filter(|name| !name.starts_line).map(|it| it.token.text) {
                Some("if" | "ifdef" | "ifndef") => depth += 1,
                Some("endif" | "else" | "elif" | "elifdef" | "elifndef") if depth == 0 => {
                    return true;
                }
                Some("endif") => depth -= 1,
                _ => {}
            }
            false
        });
        let skipped = reader.position..end.map_or(lexemes.len(), |end| later[end]);
        reader.position = skipped.end;
        reader.take_remarks(false);
        if let Some(doubt) = reader.conditionals.last().and_then(|open| open.doubt) {
            self.note_skipped(&lexemes[skipped.clone()], doubt);
        }
        self.set_aside(&lexemes[skipped]);
    }

    /// `#line` changes `__LINE__` and `__FILE__`. Diagnostics keep to the real places.
    fn set_line(&mut self, rest: &[Lexeme<'a>], span: Span) {
        let words = self.expand_all(rest.to_vec(), span);
        let Some(number) = words.first().and_then(|word| word.token.text.parse::<u32>().ok())
        else {
            return self.error(Code::InvalidDirective, span, "`#line` needs a line number");
        };
        let last = rest.last().map_or(span, |lexeme| lexeme.token.span);
        let line = self.sources.place(last).map_or(0, |(_, line)| line);
        let reader = self.reader();
        reader.line_shift = i64::from(number) - i64::from(line) - 1;
        if let Some(name) = words.get(1).filter(|word| word.token.kind == TokenKind::String) {
            reader.presumed_name = Some(name.token.text);
        }
    }
}
