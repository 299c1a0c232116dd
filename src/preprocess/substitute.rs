//! Builds a macro's replacement from its body and arguments, with `#`, `##` and `__VA_OPT__`.
//!
//! An empty operand is a placemarker, a token with no text, until all pasting is done.

use super::Preprocessor;
use super::define::{Element, ElementKind, Macro, MacroKind};
use super::limits::Limit;
use crate::diagnostics::{Code, Problem};
use crate::lex::{Lexeme, TokenKind, single_token};
use crate::source::Span;

/// One use of a macro.
struct Call<'a, 'c> {
    span: Span,
    expansion: u32,
    arguments: &'c [Vec<Lexeme<'a>>],
    /// The arguments that have been needed in expanded form.
    expanded: Vec<Option<Vec<Lexeme<'a>>>>,
    /// The parameter that takes the variable arguments.
    variadic: Option<usize>,
}

impl<'a> Call<'a, '_> {
    fn span_of(&self, element: &Element) -> Span {
        Span { expansion: self.expansion, ..element.first.token.span }
    }

    fn argument(&self, parameter: usize) -> &[Lexeme<'a>] {
        self.arguments.get(parameter).map_or(&[], Vec::as_slice)
    }
}

impl<'a> Preprocessor<'a, '_> {
    pub(super) fn replacement(
        &mut self,
        definition: &Macro<'a>,
        span: Span,
        arguments: &[Vec<Lexeme<'a>>],
    ) -> Vec<Lexeme<'a>> {
        let (parameters, is_variadic) = match definition.kind {
            MacroKind::Function { parameters, is_variadic } => (parameters, is_variadic),
            _ => (0, false),
        };
        let is_object_like = definition.kind == MacroKind::Object;
        let mut call = Call {
            span,
            expansion: self.sources.add_expansion(span, definition.span, is_object_like),
            arguments,
            expanded: vec![None; parameters],
            variadic: is_variadic.then(|| parameters - 1),
        };
        let mut lexemes = Vec::with_capacity(definition.body.len());
        self.substitute(&definition.body, &mut call, &mut lexemes);
        if let Some(first) = lexemes.first_mut() {
            first.follows_space = false;
        }
        remove_placemarkers(&mut lexemes);
        lexemes
    }

    fn substitute(
        &mut self,
        body: &[Element<'a>],
        call: &mut Call<'a, '_>,
        out: &mut Vec<Lexeme<'a>>,
    ) {
        let is_paste = |element: &&Element| matches!(element.kind, ElementKind::Paste);
        for (index, element) in body.iter().enumerate() {
            if self.is_stopped {
                return;
            }
            if is_paste(&element) {
                continue;
            }
            let paste = body[..index].last().filter(is_paste);
            let is_operand = paste.or(body.get(index + 1).filter(is_paste)).is_some();
            let start = out.len();
            self.append(element, is_operand, call, out);
            self.spend(out.len() - start, call.span);
            if out.len() > Limit::Tokens.value() {
                return self.exceed(Limit::Tokens, call.span);
            }
            let Some(paste) = paste else { continue };
            match element.kind {
                // GNU's `, ## __VA_ARGS__` pastes nothing, and drops the comma with the arguments.
                ElementKind::Parameter(parameter)
                    if Some(parameter) == call.variadic && out[start - 1].is(",") =>
                {
                    if parameter >= call.arguments.len() {
                        out.remove(start - 1);
                    } else if let Some(first) = call.argument(parameter).first() {
                        out[start].follows_space = first.follows_space;
                    }
                }
                _ => {
                    let right = out.remove(start);
                    out[start - 1] =
                        self.paste(out[start - 1], right, call.span_of(paste), call.span);
                }
            }
        }
    }

    /// Appends at least one token, which may be a placemarker.
    fn append(
        &mut self,
        element: &Element<'a>,
        is_operand: bool,
        call: &mut Call<'a, '_>,
        out: &mut Vec<Lexeme<'a>>,
    ) {
        let (start, span) = (out.len(), call.span_of(element));
        match &element.kind {
            ElementKind::Token | ElementKind::Paste => {
                out.push(Lexeme::new(element.first.token.kind, element.first.token.text, span));
            }
            &ElementKind::Parameter(parameter) if is_operand => {
                out.extend(call.argument(parameter))
            }
            &ElementKind::Parameter(parameter) => {
                out.extend(self.expanded_argument(parameter, call));
                if let (Some(before), Some(first)) = (out[..start].last(), out.get(start)) {
                    self.keep_copies_apart(before.token.span, first.token.span, call.span);
                }
            }
            ElementKind::Optional(inner) => {
                if call.variadic.is_some_and(|it| !self.expanded_argument(it, call).is_empty()) {
                    self.substitute(inner, call, out);
                }
            }
            ElementKind::Stringify(operand) => {
                let mut lexemes = Vec::new();
                self.append(operand, true, call, &mut lexemes);
                remove_placemarkers(&mut lexemes);
                for lexeme in &lexemes {
                    self.consume_unshared(lexeme.token.span, call.span);
                }
                out.push(self.new_token(TokenKind::String, &stringify(&lexemes), span));
            }
        }
        if out.len() == start {
            out.push(Lexeme::new(TokenKind::Other, "", span));
        }
        out[start].follows_space = element.first.follows_space;
    }

    fn expanded_argument<'c>(
        &mut self,
        parameter: usize,
        call: &'c mut Call<'a, '_>,
    ) -> &'c [Lexeme<'a>] {
        let (argument, span) = (call.arguments.get(parameter), call.span);
        call.expanded[parameter]
            .get_or_insert_with(|| self.expand_all(argument.cloned().unwrap_or_default(), span))
    }

    fn paste(&mut self, left: Lexeme<'a>, right: Lexeme<'a>, span: Span, call: Span) -> Lexeme<'a> {
        let follows_space = left.follows_space;
        if left.is("") || right.is("") {
            return Lexeme { follows_space, ..if left.is("") { right } else { left } };
        }
        self.consume_unshared(left.token.span, call);
        self.consume_unshared(right.token.span, call);
        let (first, second) = (left.token.text, right.token.text);
        let text = [first, second].concat();
        let Some(kind) = single_token(&text) else {
            let message = format!("pasting `{first}` and `{second}` does not give one token");
            self.report(Problem::new(Code::InvalidMacroUse, span, message).help("remove the `##`"));
            return left;
        };
        Lexeme { follows_space, ..self.new_token(kind, &text, span) }
    }
}

/// The space before a placemarker goes to the next token.
fn remove_placemarkers(lexemes: &mut Vec<Lexeme>) {
    let mut owes_space = false;
    lexemes.retain_mut(|lexeme| {
        lexeme.follows_space |= owes_space;
        owes_space = lexeme.is("") && lexeme.follows_space;
        !lexeme.is("")
    });
}

/// The tokens' text, with one space wherever there was any.
pub fn spell(lexemes: &[Lexeme]) -> String {
    join(lexemes, |lexeme, text| text.push_str(lexeme.token.text))
}

fn stringify(lexemes: &[Lexeme]) -> String {
    let inner = join(lexemes, |lexeme, text| match lexeme.token.kind {
        TokenKind::Other if lexeme.is("\\") => text.push('\\'),
        _ => escape(lexeme.token.text, text),
    });
    // A backslash at the very end would escape the closing quote.
    let backslashes = inner.bytes().rev().take_while(|&byte| byte == b'\\').count();
    format!("\"{}\"", &inner[..inner.len() - backslashes % 2])
}

/// `text` as a string literal.
pub fn quote(text: &str) -> String {
    let mut literal = String::from('"');
    escape(text, &mut literal);
    literal + "\""
}

fn escape(text: &str, out: &mut String) {
    for character in text.chars() {
        match character {
            '"' | '\\' | '\n' | '\r' => out.extend(character.escape_default()),
            _ => out.push(character),
        }
    }
}

/// Stops early at a length that the caller's budget will refuse.
fn join(lexemes: &[Lexeme], append: impl Fn(&Lexeme, &mut String)) -> String {
    let mut text = String::new();
    for lexeme in lexemes {
        if text.len() > Limit::Bytes.value() {
            break;
        }
        if lexeme.follows_space && !text.is_empty() {
            text.push(' ');
        }
        append(lexeme, &mut text);
    }
    text
}
