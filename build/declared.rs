//! What a declaration of the library declares, by its tokens alone.
//!
//! This need follow only the forms that the library is written in.

use crate::lex::{Token, TokenKind};
use crate::outline::{DeclarationKind, Outline};

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Function,
    Class,
    /// An alias, an enumeration, a variable, a concept or what `using` names.
    Other,
}

pub struct Declared<'a> {
    pub tokens: &'a [Token<'a>],
    /// The namespaces around it, the outermost first.
    pub scope: Vec<&'a str>,
    /// An operator, a specialisation or the brace of a namespace has none.
    pub names: Vec<(&'a str, Kind)>,
}

/// Together they cover all of `tokens`, in order.
pub fn outline<'a>(tokens: &'a [Token<'a>]) -> Vec<Declared<'a>> {
    let mut open: Vec<Vec<&str>> = Vec::new();
    let outline = Outline::new(tokens);
    let all = outline.declarations(outline.all()).map(|declaration| {
        let tokens = &tokens[declaration.tokens];
        let mut names = Vec::new();
        if declaration.kind == DeclarationKind::Namespace {
            open.push(tokens[1..].iter().filter(|it| is_name(it)).map(|it| it.text).collect());
        } else if tokens[0].text == "}" {
            open.pop();
        } else {
            names = declared_names(without_header(tokens));
        }
        Declared { tokens, scope: open.concat(), names }
    });
    all.collect()
}

pub fn is_name(token: &Token) -> bool {
    token.kind == TokenKind::Identifier
}

pub fn is_attribute(tokens: &[Token]) -> bool {
    matches!(tokens, [first, second, ..] if (first.text, second.text) == ("[", "["))
}

pub fn has(tokens: &[Token], words: &[&str]) -> bool {
    tokens.iter().any(|token| words.contains(&token.text))
}

/// What follows any `template <…>` and attributes.
pub fn without_header<'t, 'a>(tokens: &'t [Token<'a>]) -> &'t [Token<'a>] {
    let outline = Outline::new(tokens);
    let (start, _) = outline.template_headers(outline.after_attributes(0)).unwrap_or_default();
    &tokens[outline.after_attributes(start)..]
}

fn declared_names<'a>(tokens: &[Token<'a>]) -> Vec<(&'a str, Kind)> {
    let outline = Outline::new(tokens);
    let words: Vec<_> = outline.top_level(outline.all()).map(|index| tokens[index]).collect();
    if has(&words, &["operator", "static_assert", "namespace"]) {
        return Vec::new();
    }
    let (mut names, mut is_initialiser) = (Vec::new(), false);
    for (place, pair) in words.windows(2).enumerate() {
        let before = words[..place].last().map_or("", |word| word.text);
        let is_class = matches!(before, "struct" | "class" | "union");
        let kind = match (pair[0].text, pair[1].text) {
            (_, "=" | ":") if is_initialiser => continue,
            ("," | "{", _) => {
                is_initialiser = false;
                continue;
            }
            ("=" | ":", _) => {
                is_initialiser = true;
                continue;
            }
            _ if is_initialiser || !is_name(&pair[0]) || pair[0].text == "enum" => continue,
            (_, "(") => Kind::Function,
            (_, "{" | ":" | ";" | "*") if is_class && words[0].text != "enum" => Kind::Class,
            (_, "{" | ":" | ";" | "," | "=" | "[") => Kind::Other,
            _ => continue,
        };
        names.push((pair[0].text, kind));
        if kind == Kind::Function {
            break;
        }
    }
    if has(&words, &["enum"]) && !has(&words, &["class"]) {
        let enumerators =
            tokens.windows(2).filter(|it| matches!(it[0].text, "{" | ",") && is_name(&it[1]));
        names.extend(enumerators.map(|pair| (pair[1].text, Kind::Other)));
    }
    names
}
