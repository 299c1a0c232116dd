//! Turns tokens into terminals that have one reading each.
//!
//! It keeps a frame for each open bracket, lambda and controlled statement. A frame knows what kind
//! of place it is and how far the current declaration or expression has got. That, the scopes and a
//! look ahead decide whether `T` is a type, whether `*` makes a pointer, and what a `(` opens. The
//! classifier also declares names as it passes them, so nothing hangs on when the grammar reduces.

mod declarators;
mod frame;
mod punctuation;
mod shapes;
mod words;

use std::collections::VecDeque;

use super::ast::{ExprKind, Name};
use super::context::{Context, Cursor, ParseResult};
use super::scopes::{ScopeId, ScopeKind};
use super::terminal::{Entry, Terminal};
use crate::lex::TokenKind;
use frame::{Frame, Place, Progress, State};

/// Where a phrase ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Until {
    Index(u32),
    /// After one declaration, and at this index at the latest.
    Complete(u32),
    /// After the `>` that closes it.
    Angle,
    /// Before a `(`.
    Parenthesis,
}

type Spanned<'a> = (u32, Terminal<'a>, u32);

pub struct Classifier<'c, 'a> {
    context: &'c mut Context<'a>,
    cursor: Cursor,
    until: Until,
    /// The innermost frame, and those around it.
    frame: Frame<'a>,
    outer: Vec<Frame<'a>>,
    ready: VecDeque<Spanned<'a>>,
    /// Attributes at the start of a statement, which count only if it is a declaration.
    held: Option<Spanned<'a>>,
    /// The index of the token that ended the phrase.
    stop: Option<u32>,
    /// An unknown name in the current statement: the likely cause of a syntax error there.
    undeclared: Option<&'a Name<'a>>,
}

impl<'c, 'a> Classifier<'c, 'a> {
    pub fn new(
        context: &'c mut Context<'a>,
        entry: Entry,
        start: u32,
        until: Until,
        scope: ScopeId,
    ) -> Self {
        let (place, state) = match entry {
            Entry::Declaration => match context.scopes.kind(context.scopes.home(scope)) {
                ScopeKind::Class => (Place::Member, State::Start),
                ScopeKind::Block => (Place::Block, State::Start),
                _ => (Place::Namespace, State::Start),
            },
            Entry::Body => (Place::Body, State::Start),
            Entry::Statement => (Place::Block, State::Start),
            Entry::Expression => (Place::List, State::Operand),
            Entry::Type => (Place::Type, State::Specifiers),
            Entry::TemplateArguments => (Place::TemplateArguments, State::Start),
            Entry::TemplateParameters => (Place::TemplateParameters, State::Start),
            Entry::Enumerators => (Place::Enumerators, State::Start),
        };
        Self {
            context,
            cursor: Cursor::at(start),
            until,
            frame: Frame { home: Some(scope), ..Frame::new(place, state, scope) },
            outer: Vec::new(),
            ready: VecDeque::from([(start, Terminal::Entry(entry), start)]),
            held: None,
            stop: None,
            undeclared: None,
        }
    }

    /// Where the phrase stopped, where the next starts, and the name to blame for an error.
    pub fn finish(self) -> (u32, Cursor, Option<&'a Name<'a>>) {
        (self.stop.unwrap_or(self.cursor.index), self.cursor, self.undeclared)
    }

    /// Reads one token or more, and makes any number of terminals ready.
    fn step(&mut self) -> ParseResult<()> {
        let index = self.cursor.index;
        let text = self.context.text_at(self.cursor);
        match self.until {
            Until::Index(end) | Until::Complete(end) if index >= end => self.stop = Some(index),
            Until::Parenthesis if text == "(" => self.stop = Some(index),
            Until::Angle if self.outer.is_empty() && matches!(text, ">" | ">>") => {
                self.stop = Some(index);
                let is_split = text == ">>";
                self.cursor = Cursor { index: index + u32::from(!is_split), is_split };
            }
            _ if index as usize >= self.context.tokens.all.len() => {
                return Err(self.context.expected(index, "`>`"));
            }
            _ if self.starts_host_statement(text) => {
                let scope = self.frame.home(&mut self.context.scopes);
                let statement = self.context.host_statement(index, scope);
                self.emit(Terminal::Statement(statement), Cursor::at(statement.at.end));
            }
            _ if self.context.starts_attribute(index) => return self.attributes(),
            _ => match self.context.kind(index) {
                TokenKind::Identifier => return self.word(text),
                TokenKind::Punctuator => return self.punctuator(text),
                TokenKind::Number => {
                    self.operand(Terminal::Literal(ExprKind::Number(text)), index + 1)
                }
                TokenKind::Character => {
                    self.operand(Terminal::Literal(ExprKind::Character(text)), index + 1);
                }
                TokenKind::String => self.string(),
                TokenKind::PragmaUnroll | TokenKind::PragmaPack | TokenKind::PragmaEnd => {
                    self.pragma()
                }
                TokenKind::Other => self.take(Terminal::Plain(""), State::Operand),
            },
        }
        Ok(())
    }

    /// The outermost frame is that of the statement being read.
    fn starts_host_statement(&self, text: &str) -> bool {
        self.context.host_statements.is_some()
            && (self.frame.place, self.frame.state) == (Place::Block, State::Start)
            && !self.outer.is_empty()
            && text != "}"
    }

    fn string(&mut self) {
        let indices =
            (self.cursor.index..).take_while(|&i| self.context.kind(i) == TokenKind::String);
        let pieces = self.context.builder.slice(indices.map(|i| self.context.text(i)).collect());
        self.operand(Terminal::String(pieces), self.cursor.index + pieces.len() as u32);
    }

    /// Only `#pragma unroll` before a loop reaches the grammar.
    fn pragma(&mut self) {
        let start = self.cursor.index;
        let end = self.context.after_pragma(start).unwrap_or(start + 1);
        let is_unroll = self.context.kind(start) == TokenKind::PragmaUnroll;
        if is_unroll && matches!(self.context.text(end), "for" | "while" | "do") {
            let count = super::actions::range(start + 1, end - 1);
            let count = self.context.expression(count, self.frame.scope).ok();
            self.emit(Terminal::Unroll(count), Cursor::at(end));
        } else {
            self.cursor = Cursor::at(end);
        }
    }

    fn attributes(&mut self) -> ParseResult<()> {
        let start = self.cursor.index;
        let mut list = Vec::new();
        let end = self.context.attributes(start, self.frame.scope, &mut list)?;
        let terminal = Terminal::Attributes(self.context.builder.slice(list));
        match (self.frame.state, self.frame.place) {
            (_, Place::Enumerators) => {}
            (State::Start, _) => self.held = Some((start, terminal, end)),
            (State::Specifiers | State::Typed | State::Declared, _) | (_, Place::Member) => {
                self.emit(terminal, Cursor::at(end));
            }
            _ => {}
        }
        self.cursor = Cursor::at(end);
        Ok(())
    }

    /// The spelling of the token `offset` places ahead.
    fn peek(&self, offset: u32) -> &'a str {
        self.context.text(self.cursor.index + offset)
    }

    /// Makes one terminal of the tokens up to `end`.
    fn emit(&mut self, terminal: Terminal<'a>, end: Cursor) {
        let held = self.held.take();
        if matches!(terminal, Terminal::Keyword(_) | Terminal::Type(_) | Terminal::Declared(_)) {
            self.ready.extend(held);
        }
        self.ready.push_back((self.cursor.index, terminal, end.end()));
        self.cursor = end;
    }

    /// Makes a terminal of one token.
    fn take(&mut self, terminal: Terminal<'a>, state: State) {
        self.emit(terminal, Cursor::at(self.cursor.index + 1));
        self.frame.state = state;
    }

    fn take_plain(&mut self, state: State) {
        self.take(Terminal::Plain(self.peek(0)), state);
    }

    fn operand(&mut self, terminal: Terminal<'a>, end: u32) {
        self.emit(terminal, Cursor::at(end));
        self.frame.state = State::Operator;
    }

    fn push(&mut self, place: Place, state: State) {
        let inner = Frame::new(place, state, self.frame.scope);
        self.outer.push(std::mem::replace(&mut self.frame, inner));
    }

    fn pop(&mut self) -> Option<Frame<'a>> {
        let outer = self.outer.pop()?;
        Some(std::mem::replace(&mut self.frame, outer))
    }

    /// Starts the next parameter, declaration or statement of this frame.
    fn restart(&mut self) {
        self.frame.state = State::Start;
        self.frame.progress = Progress::default();
    }

    /// Leaves the statements that end together with the one just read.
    fn end_statement(&mut self) {
        loop {
            self.restart();
            match self.frame.place {
                Place::Then if self.peek(0) == "else" => {
                    self.frame.place = Place::Controlled;
                    return;
                }
                Place::Then | Place::Controlled => self.pop(),
                // Its `while (…);` is read like a loop of its own.
                Place::Do => {
                    self.pop();
                    return self.restart();
                }
                _ => return,
            };
        }
    }
}

impl<'a> Iterator for Classifier<'_, 'a> {
    type Item = ParseResult<Spanned<'a>>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.ready.is_empty() && self.stop.is_none() {
            // The grammar has accepted the statement before, so its names are not to blame.
            if self.frame.state == State::Start && self.frame.place.holds_statements() {
                self.undeclared = None;
            }
            if let Err(problem) = self.step() {
                return Some(Err(problem));
            }
        }
        self.ready.pop_front().map(Ok)
    }
}
