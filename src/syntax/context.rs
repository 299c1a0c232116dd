//! What all parts of the parser share, and the one place where the grammar is run.

use std::rc::Rc;

use bumpalo::Bump;
use lalrpop_util::ParseError;
use rustc_hash::FxHashMap;

use super::actions::{Builder, Parsed, range};
use super::ast::*;
use super::classifier::{Classifier, Until};
use super::grammar::PhraseParser;
use super::host::HostStatements;
use super::names::{NameLookup, Role};
use super::scopes::{ScopeId, Scopes};
use super::terminal::Entry;
use crate::diagnostics::{Code, Problem};
use crate::lex::TokenKind;
use crate::outline::{Outline, Word};
use crate::preprocess::{TokenRange, Tokens};

/// How deeply namespaces, classes and template arguments may nest, as each level recurses.
const DEEPEST_RECURSION: u32 = 256;

pub type ParseResult<T> = Result<T, Box<Problem>>;

/// A place among the tokens, which may be between the halves of a `>>`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cursor {
    pub index: u32,
    pub is_split: bool,
}

impl Cursor {
    pub fn at(index: u32) -> Self {
        Self { index, is_split: false }
    }

    /// The end of a range that reaches up to here.
    pub fn end(self) -> u32 {
        self.index + u32::from(self.is_split)
    }
}

pub struct Body<'a> {
    pub at: TokenRange,
    pub scope: ScopeId,
    pub parsed: Option<Result<&'a FunctionBody<'a>, Vec<Problem>>>,
    /// It is marked neither `__device__` nor `__global__`.
    pub is_host: bool,
    /// As far as it can be read, if it has been read as host code.
    pub as_host_code: Option<&'a FunctionBody<'a>>,
}

impl Body<'_> {
    pub fn new(at: TokenRange, scope: ScopeId, keywords: Keywords) -> Self {
        let is_host = !keywords.has(Keywords::DEVICE | Keywords::GLOBAL);
        Self { at, scope, parsed: None, is_host, as_host_code: None }
    }
}

pub struct Context<'a> {
    pub arena: &'a Bump,
    pub tokens: &'a Tokens<'a>,
    pub builder: Rc<Builder<'a>>,
    pub scopes: Scopes<'a>,
    pub bodies: Vec<Body<'a>>,
    pub problems: Vec<Problem>,
    /// There are some only while host code is being parsed.
    pub host_statements: Option<HostStatements<'a>>,
    /// The names of the current phrase. Looking ahead reads them twice, and they nest.
    pub readings: FxHashMap<(u32, Role), ParseResult<NameLookup<'a>>>,
    /// The text is read as if its last token closed this brace.
    pub unclosed_brace: Option<Problem>,
    pub outline: Outline<'a>,
    words: Vec<Word>,
    /// Where each `#pragma pack` takes effect, and its limit.
    packs: Vec<(u32, Option<u32>)>,
    recursion: u32,
    open_phrases: u32,
}

/// Runs the grammar for an entry, and unwraps the result of the same name.
macro_rules! phrase {
    ($context:ident, $entry:ident, $start:expr, $until:expr, $scope:expr) => {
        $context.parse(Entry::$entry, $start, $until, $scope).map(|(parsed, end)| match parsed {
            Parsed::$entry(node) => (node, end),
            _ => unreachable!("the first terminal chooses the phrase"),
        })
    };
}

impl<'a> Context<'a> {
    pub fn new(arena: &'a Bump, tokens: &'a Tokens<'a>) -> ParseResult<Self> {
        let (outline, unclosed_brace) = super::brackets::outline(tokens)?;
        let mut known = FxHashMap::default();
        let words = tokens.all.iter().map(|token| match token.kind {
            TokenKind::Identifier => {
                *known.entry(token.text).or_insert_with(|| Word::of(token.text))
            }
            _ => Word::None,
        });
        let packs = (0..).zip(&tokens.all).filter(|(_, token)| token.kind == TokenKind::PragmaPack);
        let packs = packs
            .map(|(index, token)| (index, token.text.parse().ok().filter(|&bytes| bytes != 0)));
        Ok(Self {
            arena,
            tokens,
            builder: Rc::new(Builder::new(arena, tokens)),
            scopes: Scopes::new(tokens.user.start),
            bodies: Vec::new(),
            problems: Vec::new(),
            host_statements: None,
            readings: FxHashMap::default(),
            unclosed_brace,
            outline,
            words: words.collect(),
            packs: packs.collect(),
            recursion: 0,
            open_phrases: 0,
        })
    }

    /// A token's spelling; empty past either end.
    pub fn text(&self, index: u32) -> &'a str {
        self.outline.text(index as usize)
    }

    pub fn text_before(&self, index: u32) -> &'a str {
        self.text(index.wrapping_sub(1))
    }

    pub fn text_at(&self, cursor: Cursor) -> &'a str {
        if cursor.is_split { ">" } else { self.text(cursor.index) }
    }

    pub fn kind(&self, index: u32) -> TokenKind {
        self.outline.kind(index as usize)
    }

    pub fn word(&self, index: u32) -> Word {
        self.words.get(index as usize).copied().unwrap_or(Word::None)
    }

    pub fn is_name(&self, index: u32) -> bool {
        self.word(index) == Word::Name
    }

    /// The index after a token, or after the whole group if the token opens a bracket.
    pub fn after(&self, index: u32) -> u32 {
        self.outline.after(index as usize) as u32
    }

    /// The tokens between the bracket at `index` and its partner.
    pub fn inside(&self, index: u32) -> TokenRange {
        range(index + 1, self.after(index) - 1)
    }

    /// The index after the pragma that starts at `index`, if one does.
    pub fn after_pragma(&self, index: u32) -> Option<u32> {
        match self.kind(index) {
            TokenKind::PragmaPack | TokenKind::PragmaEnd => Some(index + 1),
            TokenKind::PragmaUnroll => (index..self.tokens.all.len() as u32)
                .find(|&end| self.kind(end) == TokenKind::PragmaEnd)
                .map(|end| end + 1),
            _ => None,
        }
    }

    pub fn pack_at(&self, index: u32) -> Option<u32> {
        self.packs[..self.packs.partition_point(|&(start, _)| start < index)].last()?.1
    }

    pub fn expect(&self, index: u32, text: &str) -> ParseResult<()> {
        if self.text(index) == text {
            Ok(())
        } else {
            Err(self.expected(index, &format!("`{text}`")))
        }
    }

    pub fn expected(&self, index: u32, what: &str) -> Box<Problem> {
        let is_past_end = index == self.tokens.user.end || index as usize >= self.tokens.all.len();
        let (place, message) = match is_past_end {
            true => (index.saturating_sub(1), format!("expected {what} after this")),
            false => (index, format!("expected {what} before `{}`", self.text(index))),
        };
        Problem::new(Code::Syntax, self.tokens.span(range(place, place + 1)), message).into()
    }

    /// Runs one level of recursion, if the stack may take another.
    pub fn nested<T>(
        &mut self,
        index: u32,
        step: impl FnOnce(&mut Self) -> ParseResult<T>,
    ) -> ParseResult<T> {
        if self.recursion == DEEPEST_RECURSION {
            let message = format!(
                "namespaces, classes or template arguments nest more than {DEEPEST_RECURSION} deep"
            );
            let span = self.tokens.span(range(index, index + 1));
            return Err(Problem::new(Code::LimitExceeded, span, message).into());
        }
        self.recursion += 1;
        let result = step(self);
        self.recursion -= 1;
        result
    }

    /// A declaration that is neither a namespace nor a template, and the index after it.
    pub fn plain_declaration(
        &mut self,
        start: u32,
        limit: u32,
        scope: ScopeId,
    ) -> ParseResult<(&'a Declaration<'a>, u32)> {
        let (declaration, end) = phrase!(self, Declaration, start, Until::Complete(limit), scope)?;
        Ok((declaration, end.index))
    }

    pub fn function_body(
        &mut self,
        at: TokenRange,
        scope: ScopeId,
    ) -> ParseResult<&'a FunctionBody<'a>> {
        Ok(phrase!(self, Body, at.start, Until::Index(at.end), scope)?.0)
    }

    pub fn statement(&mut self, at: TokenRange, scope: ScopeId) -> ParseResult<&'a Stmt<'a>> {
        Ok(phrase!(self, Statement, at.start, Until::Index(at.end), scope)?.0)
    }

    pub fn expression(&mut self, at: TokenRange, scope: ScopeId) -> ParseResult<&'a Expr<'a>> {
        Ok(phrase!(self, Expression, at.start, Until::Index(at.end), scope)?.0)
    }

    pub fn enumerators(
        &mut self,
        at: TokenRange,
        scope: ScopeId,
    ) -> ParseResult<&'a [Enumerator<'a>]> {
        Ok(phrase!(self, Enumerators, at.start, Until::Index(at.end), scope)?.0)
    }

    pub fn type_id(
        &mut self,
        start: u32,
        until: Until,
        scope: ScopeId,
    ) -> ParseResult<(&'a TypeName<'a>, Cursor)> {
        phrase!(self, Type, start, until, scope)
    }

    pub fn template_arguments(
        &mut self,
        start: u32,
        until: Until,
        scope: ScopeId,
    ) -> ParseResult<(&'a [TemplateArgument<'a>], Cursor)> {
        phrase!(self, TemplateArguments, start, until, scope)
    }

    /// The parameters from `start` to the closing `>`, which it declares in `header`, and any
    /// `requires` clause after them.
    pub fn template_parameters(
        &mut self,
        start: u32,
        header: ScopeId,
    ) -> ParseResult<(&'a [TemplateParameter<'a>], Cursor)> {
        let (list, end) = self.parameters(start, Until::Angle, header)?;
        if self.text_at(end) != "requires" {
            return Ok((list, end));
        }
        let (clause, end) = self.requires_clause(end.index, header)?;
        let mut list = list.to_vec();
        if let Some(last) = list.last_mut() {
            last.clause = Some(clause);
        }
        Ok((self.builder.slice(list), Cursor::at(end)))
    }

    pub fn parameters(
        &mut self,
        start: u32,
        until: Until,
        scope: ScopeId,
    ) -> ParseResult<(&'a [TemplateParameter<'a>], Cursor)> {
        phrase!(self, TemplateParameters, start, until, scope)
    }

    fn parse(
        &mut self,
        entry: Entry,
        start: u32,
        until: Until,
        scope: ScopeId,
    ) -> ParseResult<(Parsed<'a>, Cursor)> {
        self.open_phrases += 1;
        let result = self.nested(start, |context| {
            let builder = Rc::clone(&context.builder);
            let mut classifier = Classifier::new(context, entry, start, until, scope);
            let result = PhraseParser::new().parse(&builder, &mut classifier);
            let (stop, end, undeclared) = classifier.finish();
            let (index, expected) = match result {
                Ok(parsed) => return Ok((parsed, end)),
                Err(ParseError::User { error }) => return Err(error),
                Err(ParseError::UnrecognizedToken { token, expected }) => (token.0, expected),
                Err(ParseError::UnrecognizedEof { expected, .. }) => (stop, expected),
                Err(ParseError::ExtraToken { token }) => (token.0, Vec::new()),
                Err(ParseError::InvalidToken { location }) => (location, Vec::new()),
            };
            Err(match undeclared {
                Some(name) => context.undeclared(name),
                None => context.unexpected(index, &expected),
            })
        });
        self.open_phrases -= 1;
        if self.open_phrases == 0 {
            self.readings = FxHashMap::default();
            self.builder.finish()?;
        }
        result
    }

    fn undeclared(&self, name: &Name) -> Box<Problem> {
        let parts: Vec<_> = name.qualifiers.iter().chain([&name.last]).map(|p| p.text).collect();
        let message = format!("`{}` is not declared", parts.join("::"));
        Problem::new(Code::Undeclared, self.tokens.span(name.at), message).into()
    }

    /// The grammar may expect dozens of terminals; this names the likeliest.
    fn unexpected(&self, index: u32, expected: &[String]) -> Box<Problem> {
        let span = self.tokens.span(range(index, index + 1));
        let text = self.text(index);
        if self.kind(index) == TokenKind::Other && !text.is_empty() {
            let message = format!("stray `{}` in the program", text.escape_debug());
            return Problem::new(Code::InvalidToken, span, message).into();
        }
        let likeliest = [
            ("literal", "an expression"),
            (";", "`;`"),
            (")", "`)`"),
            ("]", "`]`"),
            ("}", "`}`"),
            (":", "`:`"),
            ("declared", "a name"),
            ("value", "a name"),
            ("type", "a type"),
            ("{block", "`{`"),
            ("(", "`(`"),
            ("while", "`while`"),
            ("string", "a string"),
            (",", "`,`"),
        ];
        let is_expected = |terminal| expected.iter().any(|name| name.trim_matches('"') == terminal);
        match likeliest.into_iter().find(|(terminal, _)| is_expected(*terminal)) {
            // The line that lacks its semicolon is the one to show.
            Some((";", _)) if index > 0 => {
                let message = format!("expected `;` after `{}`", self.text_before(index));
                Problem::new(Code::Syntax, self.tokens.span(range(index - 1, index)), message)
                    .into()
            }
            Some((_, what)) => self.expected(index, what),
            None => Problem::new(Code::Syntax, span, format!("unexpected `{text}`")).into(),
        }
    }
}
