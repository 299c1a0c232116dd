//! The values and types of literals ([lex.literal]).

use rustc_apfloat::ieee::{Double, Single, X87DoubleExtended};
use rustc_apfloat::{Float, FloatConvert};

use crate::sema::names::lookup::LookupKind;
use crate::sema::prelude::*;

/// The type of an integer literal: the first that its suffix allows and its value fits.
fn integer_type(value: u64, suffix: &str, is_decimal: bool) -> Option<Scalar> {
    use Scalar::*;
    let (is_unsigned, least) = match suffix.to_ascii_lowercase().as_str() {
        "" => (false, Int),
        "u" => (true, Int),
        "l" => (false, Long),
        "ul" | "lu" => (true, Long),
        "ll" => (false, LongLong),
        "ull" | "llu" => (true, LongLong),
        _ => return None,
    };
    let is_allowed = |scalar: &Scalar| {
        if scalar.is_signed() { !is_unsigned } else { is_unsigned || !is_decimal }
    };
    let fitting = [Int, UInt, Long, ULong, LongLong, ULongLong]
        .into_iter()
        .filter(is_allowed)
        .find(|scalar| *scalar >= least && scalar.wrap(value.into()) == value.into());
    Some(fitting.unwrap_or(if least == LongLong { ULongLong } else { ULong }))
}

/// The value of a floating literal without its suffix, and whether its type holds digits that the
/// `f64` lacks. nvcc reads a `long double` in the host's 80 bits, and rounds that for the device.
fn floating_value(digits: &str, scalar: Scalar) -> Option<(f64, bool)> {
    fn read<F: Float + FloatConvert<Double>>(digits: &str) -> Option<(f64, bool)> {
        let mut is_rounded = false;
        let value = digits.parse::<F>().ok()?.convert(&mut is_rounded).value;
        Some((f64::from_bits(value.to_bits() as u64), is_rounded))
    }
    match scalar {
        _ if digits.ends_with(['e', 'E', '+', '-']) => None,
        Scalar::Float => read::<Single>(digits),
        Scalar::Double => read::<Double>(digits),
        _ => read::<X87DoubleExtended>(digits),
    }
}

/// The code units of a literal's text between its quotes; bytes of UTF-8 unless it `is_wide`.
fn unescape(text: &str, is_wide: bool) -> Option<Vec<u32>> {
    let mut units = Vec::new();
    let mut rest = text.chars().peekable();
    while let Some(mut character) = rest.next() {
        if character == '\\' {
            let letter = *rest.peek()?;
            let (radix, most) = match letter {
                '0'..='7' => (8, 3),
                'x' => (16, usize::MAX),
                'u' => (16, 4),
                'U' => (16, 8),
                _ => (0, 0),
            };
            if radix != 8 {
                rest.next();
            }
            let digits: String =
                std::iter::from_fn(|| rest.next_if(|digit| digit.is_digit(radix.max(2))))
                    .take(most)
                    .collect();
            character = match letter {
                '0'..='7' | 'x' => {
                    units.push(u32::from_str_radix(&digits, radix).ok()?);
                    continue;
                }
                'u' | 'U' => char::from_u32(u32::from_str_radix(&digits, radix).ok()?)?,
                'a' => '\x07',
                'b' => '\x08',
                'e' => '\x1b',
                'f' => '\x0c',
                'n' => '\n',
                'r' => '\r',
                't' => '\t',
                'v' => '\x0b',
                other => other,
            };
        }
        if is_wide {
            units.push(character.into());
        } else {
            units.extend(character.encode_utf8(&mut [0; 4]).bytes().map(u32::from));
        }
    }
    Some(units)
}

impl<'a> Checker<'a> {
    /// The call that a literal such as `1.5_real` stands for.
    pub(super) fn user_literal(
        &mut self,
        (digits, suffix): (&str, &str),
        at: TokenRange,
    ) -> Checked<Expr> {
        let name = self.plain_name(self.arena.alloc_str(&format!("operator\"\"{suffix}")), at);
        let (found, mut value) =
            (self.require(name, LookupKind::Ordinary)?, self.number(digits, at)?);
        if matches!(value.kind, ExprKind::Integer(_)) {
            value = self.converted(value, Type::scalar(Scalar::ULongLong), false);
        }
        let mut operators = self.canonical_functions(&found);
        operators
            .retain(|&declared| self.pattern(declared).is_ok_and(|it| it.parameters == [value.ty]));
        let [operator] = operators[..] else {
            return self.refuse(
                at,
                "a user-defined literal that takes its digits as text",
                "call a function instead",
            );
        };
        self.call_found(
            name.last.text,
            &[Entity::Function(operator)],
            None,
            None,
            vec![value.into()],
            at,
        )
    }

    pub(super) fn number(&mut self, written: &str, at: TokenRange) -> Checked<Expr> {
        let text = written.replace('\'', "");

        let (radix, body) = match text.get(..2) {
            Some("0x" | "0X") => (16, &text[2..]),
            Some("0b" | "0B") => (2, &text[2..]),
            _ => (10, &text[..]),
        };
        let is_float = body.contains(if radix == 16 { ['.', 'p', 'P'] } else { ['.', 'e', 'E'] });
        let literal = if is_float {
            let (digits, scalar) =
                match (text.strip_suffix(['f', 'F']), text.strip_suffix(['l', 'L'])) {
                    (Some(digits), _) => (digits, Scalar::Float),
                    (_, Some(digits)) => (digits, Scalar::LongDouble),
                    _ => (&text[..], Scalar::Double),
                };
            floating_value(digits, scalar).map(|(value, is_rounded)| {
                self.constants.rounded_literals.extend(is_rounded.then_some(value));
                (ExprKind::Float(value), scalar)
            })
        } else {
            let (digits, suffix) = body
                .split_at(body.find(|c: char| !c.is_digit(radix.max(10))).unwrap_or(body.len()));
            let radix = if radix == 10 && digits.starts_with('0') { 8 } else { radix };
            u64::from_str_radix(digits, radix).ok().and_then(|value| {
                Some((ExprKind::Integer(value.into()), integer_type(value, suffix, radix == 10)?))
            })
        };
        match literal {
            Some((kind, scalar)) => Ok(Expr::prvalue(kind, Type::scalar(scalar), at)),
            None => self.fail(Code::InvalidToken, at, format!("`{written}` is not a valid number")),
        }
    }

    pub(super) fn character(&self, written: &str, at: TokenRange) -> Checked<Expr> {
        let (prefix, quoted) = written.split_once('\'').unwrap_or_default();
        let scalar = match prefix {
            "L" => Scalar::WChar,
            "u" => Scalar::Char16,
            "U" => Scalar::Char32,
            _ => Scalar::Char,
        };
        match quoted
            .strip_suffix('\'')
            .and_then(|text| unescape(text, scalar != Scalar::Char))
            .as_deref()
        {
            Some([unit]) => {
                Ok(Expr::integer(scalar.wrap((*unit).into()), Type::scalar(scalar), at))
            }
            Some(units @ [_, ..]) if scalar == Scalar::Char => {
                let packed = units.iter().fold(0u32, |packed, unit| packed << 8 | unit & 0xff);
                Ok(Expr::integer(Scalar::Int.wrap(packed.into()), Type::INT, at))
            }
            _ => self.fail(Code::InvalidToken, at, format!("{written} is not a valid character")),
        }
    }

    pub(super) fn string_bytes(&self, pieces: &[&str], at: TokenRange) -> Checked<Vec<u8>> {
        let mut bytes = Vec::new();
        for piece in pieces {
            let (prefix, quoted) = piece.split_once('"').unwrap_or_default();
            let text = quoted.strip_suffix('"');
            let units = match prefix {
                "" | "u8" => text.and_then(|text| unescape(text, false)),
                "R" | "u8R" => text.and_then(|text| {
                    Some(
                        text.split_once('(')?
                            .1
                            .rsplit_once(')')?
                            .0
                            .bytes()
                            .map(u32::from)
                            .collect(),
                    )
                }),
                _ => {
                    return self.refuse(
                        at,
                        "a wide string",
                        "use a narrow string, or an array of numbers",
                    );
                }
            };
            let Some(units) = units else {
                return self.fail(
                    Code::InvalidToken,
                    at,
                    "this string has an invalid escape or suffix",
                );
            };
            bytes.extend(units.into_iter().map(|unit| unit as u8));
        }
        Ok(bytes)
    }

    pub(super) fn string(&mut self, mut bytes: Vec<u8>, at: TokenRange) -> Expr {
        bytes.push(0);
        let ty = self
            .program
            .types
            .array(Type::scalar(Scalar::Char).constant(), Some(bytes.len() as u64));
        Expr::lvalue(ExprKind::String(bytes.into()), ty, at)
    }

    /// The text of an expression that must be a string literal.
    pub fn text_of(&self, syntax: &ast::Expr) -> Checked<String> {
        let ast::ExprKind::String(pieces) = syntax.kind else {
            return self.fail(Code::Syntax, syntax.at, "expected a string");
        };
        Ok(String::from_utf8_lossy(&self.string_bytes(pieces, syntax.at)?).into_owned())
    }
}
