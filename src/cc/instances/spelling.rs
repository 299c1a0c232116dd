//! Turns what a demangler prints into C++ that names the same thing wherever it stands.

use std::fmt;
use std::iter::Peekable;

use crate::outline::Word;
use crate::settings::UNNAMED_NAMESPACE;

/// A token, or brackets with what is between their commas.
pub struct Piece<'t> {
    /// The token, or the opening bracket.
    pub text: &'t str,
    pub items: Vec<Item<'t>>,
    follows_space: bool,
}

pub type Item<'t> = Vec<Piece<'t>>;

/// Who is to read a spelling.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reader {
    Person,
    Device,
}

/// What C++ has no name for at the end of a file.
#[derive(Debug, PartialEq, Eq)]
pub enum Unnameable {
    Lambda,
    UnnamedType,
    LocalClass,
    /// A floating-point number, an object, or a part of one.
    Value,
}

impl fmt::Display for Unnameable {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Self::Lambda => {
                "takes a lambda from host code, which is not translated\n\
                 help: pass a class with a `__device__ operator()`, declared outside any function"
            }
            Self::UnnamedType => "takes a type that has no name\nhelp: give the type a name",
            Self::LocalClass => {
                "takes a type that is local to a function\n\
                 help: declare the type outside any function"
            }
            Self::Value => {
                "takes a template argument that is no integer, enumerator, function or variable\n\
                 help: pass a class that has it as a `static constexpr` member"
            }
        })
    }
}

const UNNAMED: &str = "(anonymous namespace)";

/// `None` if the brackets do not match.
pub fn parse(demangled: &str) -> Option<Item<'_>> {
    let mut rest = demangled;
    let tokens = std::iter::from_fn(|| {
        let start = rest.trim_start();
        let follows_space = start.len() < rest.len();
        let text;
        (text, rest) = start.split_at(token_length(start)?);
        Some(Piece { text, items: Vec::new(), follows_space })
    });
    let mut tokens = tokens.filter(|it| !it.text.starts_with("[abi:")).peekable();
    let whole = item(&mut tokens)?;
    tokens.next().is_none().then_some(whole)
}

fn is_in_word(letter: char) -> bool {
    letter.is_alphanumeric() || matches!(letter, '_' | '$')
}

fn token_length(text: &str) -> Option<usize> {
    let first = text.chars().next()?;
    let word = text.find(|it| !is_in_word(it)).unwrap_or(text.len());
    Some(match first {
        _ if text.starts_with(UNNAMED) => UNNAMED.len(),
        _ if text.starts_with("[abi:") => text.find(']')? + 1,
        _ if text.starts_with("operator()") => "operator()".len(),
        _ if &text[..word] == "operator" => text.find('(')?,
        _ if text.starts_with("::") || text.starts_with("&&") => 2,
        _ => word.max(first.len_utf8()),
    })
}

fn closer(opener: &str) -> Option<&'static str> {
    [("<", ">"), ("(", ")"), ("[", "]"), ("{", "}")].iter().find(|it| it.0 == opener).map(|it| it.1)
}

fn item<'t>(tokens: &mut Peekable<impl Iterator<Item = Piece<'t>>>) -> Option<Item<'t>> {
    let mut pieces = Vec::new();
    while let Some(mut piece) = tokens.next_if(|it| !matches!(it.text, "," | ">" | ")" | "]" | "}"))
    {
        while let Some(closer) = closer(piece.text) {
            // An empty pack leaves a stray comma.
            piece.items.extend(Some(item(tokens)?).filter(|it| !it.is_empty()));
            match tokens.next()?.text {
                "," => {}
                other if other == closer => break,
                _ => return None,
            }
        }
        pieces.push(piece);
    }
    Some(pieces)
}

type Spelled = Result<String, Unnameable>;

impl Reader {
    /// A name as the rewriter qualifies it.
    pub fn name(self, qualified: &str) -> String {
        match self {
            Self::Device => format!("::{qualified}"),
            Self::Person => qualified.replace(&format!("{UNNAMED_NAMESPACE}::"), ""),
        }
    }

    /// A template argument, with its type if its parameter is `auto`.
    pub fn argument(self, pieces: &[Piece], ty: Option<&[Piece]>) -> Spelled {
        let is_literal = pieces.last().is_some_and(Piece::is_number);
        let value = match pieces {
            // Without its cast, the least `int` would be a `long`.
            [minus, number] if minus.text == "-" && self != Self::Person => {
                return Ok(format!("(int)-{}", number.text));
            }
            [_, bits] if bits.text == "[" && pieces[0].text == "(" => return self.unnameable(),
            [address, entity @ ..] if address.text == "&" => match unparenthesised(entity) {
                // This is how clang mangles an array's decay.
                [array @ .., dot, part] if dot.text == "." => {
                    let is_first =
                        part.items.iter().flatten().last().is_some_and(|it| it.text == "0");
                    if is_first { self.pieces(array)? } else { self.unnameable()? }
                }
                entity => format!("&{}", self.pieces(function_name(entity).unwrap_or(entity))?),
            },
            _ => self.pieces(function_name(pieces).unwrap_or(pieces))?,
        };
        Ok(match ty.filter(|_| !is_literal && self != Self::Person) {
            // Neither a function's overload nor a pointer's type shows in the address.
            Some(ty) => format!("({})({value})", self.pieces(ty)?),
            None => value,
        })
    }

    fn unnameable(self) -> Spelled {
        if self == Self::Person { Ok("…".into()) } else { Err(Unnameable::Value) }
    }

    /// A type or a name.
    pub fn pieces(self, pieces: &[Piece]) -> Spelled {
        let mut text = String::new();
        for (index, piece) in pieces.iter().enumerate() {
            let before = index.checked_sub(1).map(|index| &pieces[index]);
            if self != Self::Person {
                piece.require_nameable(before)?;
            }
            if piece.follows_space && before.is_some() {
                text.push(' ');
            }
            let starts_name = piece.is_name()
                && before.is_none_or(|it| it.text != "::" && it.text != "<" && !it.is_name());
            match piece.text {
                UNNAMED if self == Self::Device => {
                    text += if starts_name { "::" } else { "" };
                    text += UNNAMED_NAMESPACE;
                }
                UNNAMED => {}
                "::" if before.is_some_and(|it| it.text == UNNAMED) && self != Self::Device => {}
                "restrict" => text += "__restrict__",
                _ if let Some(closer) = closer(piece.text) => {
                    let spell = |item: &Item| match piece.text {
                        "<" => self.argument(item, None),
                        _ => self.pieces(item),
                    };
                    let items = piece.items.iter().map(spell).collect::<Result<Vec<_>, _>>()?;
                    text += &format!("{}{}{closer}", piece.text, items.join(", "));
                }
                word if starts_name && self != Self::Person => text += &format!("::{word}"),
                number if piece.is_number() && number.parse::<i64>().is_err() => {
                    text += &format!("{number}ull");
                }
                word => text += word,
            }
        }
        Ok(text)
    }
}

impl Piece<'_> {
    fn is_number(&self) -> bool {
        self.text.bytes().all(|byte| byte.is_ascii_digit())
    }

    fn is_name(&self) -> bool {
        let word = Word::of(self.text);
        let is_keyword =
            word != Word::Name || word.is_simple_type(self.text) || self.text == "restrict";
        self.text == UNNAMED
            || self.text.starts_with(|it: char| is_in_word(it) && !it.is_ascii_digit())
                && !is_keyword
    }

    fn require_nameable(&self, before: Option<&Self>) -> Result<(), Unnameable> {
        let first = self.items.first().and_then(|item| item.first()).map(|it| it.text);
        match self.text {
            "{" if first == Some("lambda") => Err(Unnameable::Lambda),
            "{" if first == Some("unnamed") => Err(Unnameable::UnnamedType),
            "{" => Err(Unnameable::Value),
            // clang's name for a lambda or an unnamed class, and g++'s for the latter.
            word if word.starts_with("$_") => Err(Unnameable::Lambda),
            "." => Err(Unnameable::UnnamedType),
            _ if before.is_some_and(|it| it.text == "(") && self.text == "::" => {
                Err(Unnameable::LocalClass)
            }
            _ => Ok(()),
        }
    }
}

fn unparenthesised<'p, 't>(pieces: &'p [Piece<'t>]) -> &'p [Piece<'t>] {
    match pieces {
        [Piece { text: "(", items, .. }] if items.len() == 1 => &items[0],
        _ => pieces,
    }
}

/// The name in a function's declaration: `add<3>` in `unsigned int add<3>(int)`. A function's type
/// has a space before its parameters.
fn function_name<'p, 't>(pieces: &'p [Piece<'t>]) -> Option<&'p [Piece<'t>]> {
    let end = pieces.iter().rposition(|it| it.text == "(").filter(|&end| end > 0)?;
    let last = &pieces[end - 1];
    let is_function = !pieces[end].follows_space
        && (last.is_name() || last.text == "<")
        && pieces[end..].iter().all(|it| it.text != "::");
    let start = pieces[..end].iter().rposition(|it| it.follows_space).unwrap_or(0);
    is_function.then(|| &pieces[start..end])
}

/// Of all that makes these pieces unnameable, a lambda is the one to tell of: it is local too.
pub fn has_lambda(pieces: &[Piece]) -> bool {
    pieces.iter().any(|piece| {
        piece.require_nameable(None) == Err(Unnameable::Lambda)
            || piece.items.iter().any(|item| has_lambda(item))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn spelled(reader: Reader, demangled: &str) -> Spelled {
        reader.pieces(&parse(demangled).unwrap())
    }

    #[test]
    fn arguments_become_source() {
        for (demangled, source) in [
            ("<&n::add(int, int), int&, int (A)>", "<&::n::add, int&, int (::A)>"),
            ("<&unsigned int mix<2, a<b> >(int)>", "<&::mix<2, ::a<::b>>>"),
            ("<, &table, , A::s(int), >", "<&::table, ::A::s>"),
            ("<&operator<(A, A), &A::operator()(int) const>", "<&::operator<, &::A::operator()>"),
            ("<-2147483648, (E)-1>", "<(int)-2147483648, (::E)-1>"),
            ("<(long)-9223372036854775808>", "<(long)-9223372036854775808ull>"),
            ("<A[abi:v1] const* restrict, B A::*>", "<::A const* __restrict__, ::B A::*>"),
            ("<a::(anonymous namespace)::T>", "<::a::__cu2cl_unnamed::T>"),
            ("<&(table.<int at offset 0>)>", "<::table>"),
        ] {
            assert_eq!(spelled(Reader::Device, demangled).unwrap(), source);
        }
    }

    #[test]
    fn what_has_no_name_is_refused() {
        for (demangled, why) in [
            ("<main::{lambda(int)#1}>", Unnameable::Lambda),
            ("<A::{unnamed type#1}>", Unnameable::UnnamedType),
            ("<f(int)::Local>", Unnameable::LocalClass),
            ("<(float)[3f800000]>", Unnameable::Value),
            ("<Point{1, 2}>", Unnameable::Value),
            ("<&(table.<int at offset 4>)>", Unnameable::Value),
        ] {
            assert_eq!(spelled(Reader::Device, demangled), Err(why));
        }
    }
}
