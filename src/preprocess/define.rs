//! Macro definitions, parsed once into the form that substitution walks.

use std::cell::Cell;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::{Macros, Preprocessor};
use crate::diagnostics::{Code, Problem};
use crate::lex::Lexeme;
use crate::source::Span;

pub struct Macro<'a> {
    /// The name in the `#define`.
    pub span: Span,
    pub kind: MacroKind,
    pub body: Vec<Element<'a>>,
    /// The parameters and body as written, to compare with a redefinition.
    written: Vec<Lexeme<'a>>,
    /// How many of those tokens are the body.
    body_length: usize,
    /// It comes from the embedded headers.
    pub is_embedded: bool,
    /// Its expansion is being read, so its name does not expand.
    pub is_active: Cell<bool>,
}

impl Macro<'_> {
    pub fn bodiless(kind: MacroKind, span: Span) -> Rc<Self> {
        let (body, written, is_active) = Default::default();
        let is_embedded = kind == MacroKind::Deferred;
        Rc::new(Self { span, kind, body, written, body_length: 0, is_embedded, is_active })
    }

    /// Each token, and whether a space that counts stands before it.
    fn spelling(&self) -> impl Iterator<Item = (&str, bool)> {
        let body_start = self.written.len() - self.body_length;
        let lexemes = self.written.iter().enumerate();
        lexemes.map(move |(index, it)| (it.token.text, it.follows_space && index > body_start))
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum MacroKind {
    Object,
    /// The parameter that takes the variable arguments is counted, and is last.
    Function {
        parameters: usize,
        is_variadic: bool,
    },
    /// Defined, and never replaced: its body is its name, or it is an operator of `#if`.
    Inert,
    Computed(Computed),
    /// Not parsed yet. Its span is the whole of its `#define`.
    Deferred,
    /// The host compiler's, and not parsed yet: a change of its reading, or else one that it computes.
    Host(Option<usize>),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Computed {
    Line,
    File,
    FileName,
    BaseFile,
    Counter,
    IncludeLevel,
}

/// A piece of a macro's body, and the token with which it begins.
pub struct Element<'a> {
    pub first: Lexeme<'a>,
    pub kind: ElementKind<'a>,
}

pub enum ElementKind<'a> {
    Token,
    Parameter(usize),
    /// `__VA_OPT__(…)`.
    Optional(Vec<Element<'a>>),
    /// `#` and its operand.
    Stringify(Box<Element<'a>>),
    Paste,
}

/// The macros that no `#define` could give.
pub fn computed_macros<'a>() -> Macros<'a> {
    let computed = [
        ("__LINE__", Computed::Line),
        ("__FILE__", Computed::File),
        ("__FILE_NAME__", Computed::FileName),
        ("__BASE_FILE__", Computed::BaseFile),
        ("__COUNTER__", Computed::Counter),
        ("__INCLUDE_LEVEL__", Computed::IncludeLevel),
    ];
    let computed = computed.map(|(name, computed)| (name, MacroKind::Computed(computed)));
    let operators = super::queries::GCC_OPERATORS.map(|name| (name, MacroKind::Inert));
    let bodiless = |(name, kind)| (name, Macro::bodiless(kind, Span::default()));
    computed.into_iter().chain(operators).map(bodiless).collect()
}

impl<'a> Preprocessor<'a, '_> {
    /// `line` is all that follows `#define`.
    pub(super) fn define(&mut self, line: &[Lexeme<'a>], directive: Span) {
        let is_embedded = line.first().is_some_and(|name| self.sources.is_library(name.token.span));
        if !is_embedded && let Some((name, rest)) = line.split_first() {
            self.set_aside(rest);
            self.note_change(name.token.text, false);
        }
        if !is_embedded || !self.is_users_macro(line[0].token.text) {
            self.add_macro(line, directive, is_embedded);
        }
    }

    pub(super) fn add_macro(&mut self, line: &[Lexeme<'a>], directive: Span, is_embedded: bool) {
        let (name, definition) = match parse_definition(line, directive) {
            Ok(definition) => (line[0].token.text, Rc::new(Macro { is_embedded, ..definition })),
            Err(problem) => return self.report(problem),
        };
        self.macro_names.insert(definition.span, name);
        let Some(earlier) = self.macros.insert(name, Rc::clone(&definition)) else { return };
        let is_users = |span| span != Span::default() && !self.sources.is_library(span);
        if is_users(earlier.span)
            && is_users(definition.span)
            && !earlier.spelling().eq(definition.spelling())
        {
            let message = format!("the macro `{name}` is defined again, differently");
            let problem = Problem::new(Code::MacroRedefined, definition.span, message);
            self.report(problem.note(earlier.span, "the earlier definition"));
        }
    }

    pub(super) fn undefine(&mut self, line: &[Lexeme<'a>], directive: Span) {
        match macro_name(line, directive) {
            Ok(name) => {
                self.macros.remove(name.token.text);
                self.undefine_as_host(name.token.text);
                self.note_change(name.token.text, true);
            }
            Err(problem) => self.report(problem),
        }
    }
}

fn invalid(span: Span, message: impl Into<String>) -> Problem {
    Problem::new(Code::InvalidDirective, span, message)
}

/// The name with which `line` must begin.
pub fn macro_name<'a>(line: &[Lexeme<'a>], directive: Span) -> Result<Lexeme<'a>, Problem> {
    match line.first() {
        Some(name) if name.is_identifier() && !name.is("defined") => Ok(*name),
        Some(other) => {
            // A no-break space would not show.
            let shown =
                match other.token.text.chars().find(|it| it.is_whitespace() && !it.is_ascii()) {
                    Some(space) => format!("U+{:04X}", u32::from(space)),
                    None => format!("`{}`", other.token.text),
                };
            Err(invalid(other.token.span, format!("{shown} cannot name a macro")))
        }
        None => Err(invalid(directive, "expected the name of a macro")),
    }
}

fn parse_definition<'a>(line: &[Lexeme<'a>], directive: Span) -> Result<Macro<'a>, Problem> {
    let name = macro_name(line, directive)?;
    let mut parser = DefinitionParser { rest: &line[1..], parameters: None, is_variadic: false };
    if parser.rest.first().is_some_and(|first| first.is("(") && !first.follows_space) {
        parser.parameter_list()?;
    }
    let kind = match (&parser.parameters, parser.rest) {
        (Some(all), _) => {
            MacroKind::Function { parameters: all.len(), is_variadic: parser.is_variadic }
        }
        (None, [only]) if only.is(name.token.text) => MacroKind::Inert,
        (None, _) => MacroKind::Object,
    };
    let body_length = parser.rest.len();
    let body = parser.elements(None)?;
    let written = line[1..].to_vec();
    Ok(Macro {
        span: name.token.span,
        kind,
        body,
        written,
        body_length,
        is_embedded: false,
        is_active: Cell::new(false),
    })
}

struct DefinitionParser<'a, 'l> {
    rest: &'l [Lexeme<'a>],
    parameters: Option<FxHashMap<&'a str, usize>>,
    is_variadic: bool,
}

impl<'a> DefinitionParser<'a, '_> {
    fn take(&mut self) -> Option<Lexeme<'a>> {
        self.rest.split_off_first().copied()
    }

    fn take_if(&mut self, text: &str) -> bool {
        self.rest.first().is_some_and(|next| next.is(text)) && self.take().is_some()
    }

    fn parameter_list(&mut self) -> Result<(), Problem> {
        let opening = self.rest[0].token.span;
        self.take();
        let mut parameters = FxHashMap::default();
        while !self.take_if(")") {
            if !parameters.is_empty() && (self.is_variadic || !self.take_if(",")) {
                return Err(invalid(opening, "expected `)` to end the macro's parameters"));
            }
            let Some(parameter) = self.take().filter(|it| it.is_identifier() || it.is("..."))
            else {
                return Err(invalid(opening, "expected the name of a macro parameter"));
            };
            self.is_variadic = parameter.is("...") || self.take_if("...");
            let name = if parameter.is("...") { "__VA_ARGS__" } else { parameter.token.text };
            if parameters.insert(name, parameters.len()).is_some() {
                return Err(invalid(
                    parameter.token.span,
                    format!("two parameters are named `{name}`"),
                ));
            }
        }
        self.parameters = Some(parameters);
        Ok(())
    }

    /// The rest of the body, or of the `__VA_OPT__` at the given place.
    fn elements(&mut self, optional: Option<Span>) -> Result<Vec<Element<'a>>, Problem> {
        let (mut elements, mut depth) = (Vec::new(), 0_isize);
        loop {
            let first = match (self.take(), optional) {
                (Some(next), Some(_)) if next.is(")") && depth == 0 => break,
                (Some(next), _) => next,
                (None, Some(span)) => {
                    return Err(invalid(span, "expected `)` to end `__VA_OPT__`"));
                }
                (None, None) => break,
            };
            depth += isize::from(first.is("(")) - isize::from(first.is(")"));
            elements.push(self.element(first, optional.is_some())?);
        }
        let mut ends = elements.first().into_iter().chain(elements.last());
        match ends.find(|element| matches!(element.kind, ElementKind::Paste)) {
            Some(paste) => Err(invalid(paste.first.token.span, "`##` needs a token on each side")),
            None => Ok(elements),
        }
    }

    fn element(&mut self, first: Lexeme<'a>, is_in_optional: bool) -> Result<Element<'a>, Problem> {
        let span = first.token.span;
        let kind = match (first.token.text, &self.parameters) {
            ("##" | "%:%:", _) => ElementKind::Paste,
            ("#" | "%:", Some(_)) => {
                let operand = self.take().filter(Lexeme::is_identifier);
                match operand.map(|operand| self.element(operand, is_in_optional)).transpose()? {
                    Some(operand) if !matches!(operand.kind, ElementKind::Token) => {
                        ElementKind::Stringify(Box::new(operand))
                    }
                    _ => return Err(invalid(span, "`#` must be followed by a macro parameter")),
                }
            }
            ("__VA_OPT__", _) if self.is_variadic => {
                if is_in_optional || !self.take_if("(") {
                    return Err(invalid(span, "`__VA_OPT__` needs parentheses and does not nest"));
                }
                ElementKind::Optional(self.elements(Some(span))?)
            }
            (text, Some(parameters)) => {
                parameters.get(text).map_or(ElementKind::Token, |&it| ElementKind::Parameter(it))
            }
            (_, None) => ElementKind::Token,
        };
        Ok(Element { first, kind })
    }
}
