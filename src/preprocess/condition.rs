//! Evaluates the conditions of `#if` and its kin, in 64 bits with or without a sign.

use super::Preprocessor;
use super::define::macro_name;
use super::doubts::Doubt;
use super::queries::is_operator;
use crate::diagnostics::{Code, Problem};
use crate::lex::{Lexeme, Token, TokenKind};
use crate::source::Span;

#[derive(Default)]
pub struct ConditionValue<'a> {
    pub is_true: bool,
    pub doubt: Option<Doubt<'a>>,
}

#[derive(Clone, Copy, Default)]
struct Value {
    bits: u64,
    is_unsigned: bool,
}

impl From<bool> for Value {
    fn from(truth: bool) -> Self {
        Self { bits: truth.into(), is_unsigned: false }
    }
}

impl<'a> Preprocessor<'a, '_> {
    /// `operand` is all that follows the directive's name.
    pub(super) fn condition(
        &mut self,
        directive: &Lexeme<'a>,
        operand: &[Lexeme<'a>],
    ) -> ConditionValue<'a> {
        let Token { text: word, span, .. } = directive.token;
        let outside = self.doubts.met.take();
        let outcome = self.isolated(operand.to_vec(), |preprocessor| {
            let mut evaluator = Evaluator { preprocessor, span, next: None, doubt: None };
            let is_true = if word.ends_with("def") {
                evaluator.is_defined(macro_name(operand, span)?) != word.ends_with("ndef")
            } else {
                evaluator.whole()?.bits != 0
            };
            Ok(ConditionValue { is_true, doubt: evaluator.doubt.or(preprocessor.doubts.met) })
        });
        self.doubts.met = outside;
        outcome.map_err(|problem| self.report(problem)).unwrap_or_default()
    }
}

struct Evaluator<'a, 's, 'p> {
    preprocessor: &'p mut Preprocessor<'a, 's>,
    /// The directive's name.
    span: Span,
    next: Option<Lexeme<'a>>,
    /// That of the value being computed.
    doubt: Option<Doubt<'a>>,
}

type Evaluated = Result<Value, Problem>;

impl<'a> Evaluator<'a, '_, '_> {
    fn whole(&mut self) -> Evaluated {
        self.advance();
        let value = self.expression(0, true)?;
        match self.next {
            Some(_) => Err(self.expected("an operator")),
            None => Ok(value),
        }
    }

    fn advance(&mut self) {
        self.next = self.preprocessor.next_expanded().map(|lexeme| {
            self.preprocessor.consume_unshared(lexeme.token.span, Span::default());
            Lexeme { token: lexeme.token.with_usual_spelling(), ..lexeme }
        });
    }

    fn expected(&self, what: &str) -> Problem {
        let (span, found) = match self.next {
            Some(next) => (next.token.span, format!("`{}`", next.token.text)),
            None => (self.span, "the end of the line".to_owned()),
        };
        let message = format!("expected {what} in the condition, found {found}");
        Problem::new(Code::InvalidDirective, span, message)
    }

    fn expect(&mut self, text: &str) -> Result<(), Problem> {
        if !self.next.is_some_and(|next| next.is(text)) {
            return Err(self.expected(&format!("`{text}`")));
        }
        self.advance();
        Ok(())
    }

    /// Operators that bind at least as tightly as `least`. A part that is not live may divide by zero.
    fn expression(&mut self, least: u8, is_live: bool) -> Evaluated {
        let (span, next) = (self.span, self.next);
        let result = self.preprocessor.nested(span, |preprocessor| {
            let mut inner = Evaluator { preprocessor, span, next, doubt: None };
            (inner.operators(least, is_live), inner.next, inner.doubt)
        });
        let (value, doubt);
        (value, self.next, doubt) = result.ok_or_else(|| self.expected("less nesting"))?;
        self.doubt = self.doubt.or(doubt);
        value
    }

    /// `&&` or `||`. An operand that is `decisive` for certain leaves no doubt, whatever the other is.
    fn logical(&mut self, left: bool, decisive: bool, level: u8, is_live: bool) -> Evaluated {
        let left_doubt = self.doubt.take();
        let right = self.expression(level + 1, is_live && left != decisive)?.bits != 0;
        let operands = [(left, left_doubt), (right, self.doubt)];
        let is_settled = operands.contains(&(decisive, None));
        self.doubt = left_doubt.or(self.doubt).filter(|_| !is_settled);
        Ok(if left == decisive { left } else { right }.into())
    }

    fn operators(&mut self, least: u8, is_live: bool) -> Evaluated {
        let mut left = self.operand(is_live)?;
        while let Some(Lexeme { token, .. }) = self.next
            && let Some(level) = precedence(token.text).filter(|&level| level >= least)
        {
            self.advance();
            let holds = left.bits != 0;
            left = match token.text {
                "?" => {
                    let first = self.expression(0, is_live && holds)?;
                    self.expect(":")?;
                    let second = self.expression(level, is_live && !holds)?;
                    let bits = if holds { first.bits } else { second.bits };
                    Value { bits, is_unsigned: first.is_unsigned || second.is_unsigned }
                }
                "&&" | "||" => self.logical(holds, token.text == "||", level, is_live)?,
                operator => {
                    let right = self.expression(level + 1, is_live)?;
                    if matches!(operator, "/" | "%") && right.bits == 0 && is_live {
                        let message = "division by zero in the condition";
                        return Err(Problem::new(Code::InvalidDirective, token.span, message));
                    }
                    binary(operator, left, right)
                }
            };
        }
        Ok(left)
    }

    fn operand(&mut self, is_live: bool) -> Evaluated {
        let Some(lexeme) = self.next else { return Err(self.expected("a value")) };
        let value = match (lexeme.token.kind, lexeme.token.text) {
            (TokenKind::Punctuator, operator @ ("+" | "-" | "~" | "!")) => {
                self.advance();
                let value = self.expression(u8::MAX, is_live)?;
                return Ok(match operator {
                    "+" => value,
                    "-" => Value { bits: value.bits.wrapping_neg(), ..value },
                    "~" => Value { bits: !value.bits, ..value },
                    _ => (value.bits == 0).into(),
                });
            }
            (TokenKind::Punctuator, "(") => {
                self.advance();
                let value = self.expression(0, is_live)?;
                return self.expect(")").map(|()| value);
            }
            (TokenKind::Number, text) => {
                integer(text).ok_or_else(|| self.expected("an integer"))?
            }
            (TokenKind::Character, text) => {
                character(text).ok_or_else(|| self.expected("one character"))?
            }
            (TokenKind::Identifier, _) => self.name(lexeme)?,
            _ => return Err(self.expected("a value")),
        };
        self.advance();
        Ok(value)
    }

    /// The value of a name, with its operand if it is an operator.
    fn name(&mut self, name: Lexeme<'a>) -> Evaluated {
        let (word, span) = (name.token.text, name.token.span);
        let value = match word {
            "true" | "false" => word == "true",
            "defined" => {
                let operand = match self.parenthesised()? {
                    Some(inner) => inner,
                    None => self.preprocessor.next_unexpanded().into_iter().collect(),
                };
                self.is_defined(macro_name(&operand, span)?)
            }
            _ if is_operator(word) && self.preprocessor.is_defined(word) => {
                let operand = self.parenthesised()?.unwrap_or_default();
                let answer = self.preprocessor.query(word, operand, span);
                self.doubt = self.doubt.or(answer.err());
                return Ok(Value { bits: answer.unwrap_or(0), is_unsigned: false });
            }
            _ => {
                self.is_defined(name);
                // An unread header may have given the name parameters.
                if self.doubt.is_some() || !self.preprocessor.output.unread_headers.is_empty() {
                    self.parenthesised()?;
                }
                false
            }
        };
        Ok(value.into())
    }

    /// The unexpanded tokens between the parentheses that come next, if any do.
    fn parenthesised(&mut self) -> Result<Option<Vec<Lexeme<'a>>>, Problem> {
        if !self.preprocessor.is_call_next() {
            return Ok(None);
        }
        self.preprocessor.next_unexpanded();
        let (mut inner, mut depth) = (Vec::new(), 1);
        loop {
            self.next = self.preprocessor.next_unexpanded();
            let lexeme = self.next.ok_or_else(|| self.expected("`)`"))?;
            depth += i32::from(lexeme.is("(")) - i32::from(lexeme.is(")"));
            if depth == 0 {
                return Ok(Some(inner));
            }
            inner.push(lexeme);
        }
    }

    fn is_defined(&mut self, name: Lexeme<'a>) -> bool {
        self.doubt = self.doubt.or_else(|| self.preprocessor.doubt_of(name.token));
        self.preprocessor.is_defined(name.token.text)
    }
}

fn precedence(operator: &str) -> Option<u8> {
    Some(match operator {
        "," => 0,
        "?" => 1,
        "||" => 2,
        "&&" => 3,
        "|" => 4,
        "^" => 5,
        "&" => 6,
        "==" | "!=" => 7,
        "<" | ">" | "<=" | ">=" => 8,
        "<<" | ">>" => 9,
        "+" | "-" => 10,
        "*" | "/" | "%" => 11,
        _ => return None,
    })
}

fn binary(operator: &str, left: Value, right: Value) -> Value {
    let widen = |bits: u64, is_unsigned| {
        if is_unsigned { i128::from(bits) } else { i128::from(bits as i64) }
    };
    if let "<<" | ">>" = operator {
        // A negative count shifts the other way, as in gcc.
        let (value, count) =
            (widen(left.bits, left.is_unsigned), widen(right.bits, right.is_unsigned));
        let distance = count.abs().min(64);
        let goes_left = (operator == "<<") == (count >= 0);
        let shifted = if goes_left { value << distance } else { value >> distance };
        return Value { bits: shifted as u64, ..left };
    }
    let is_unsigned = left.is_unsigned || right.is_unsigned;
    let (a, b) = (widen(left.bits, is_unsigned), widen(right.bits, is_unsigned));
    let result = match operator {
        "==" => return (a == b).into(),
        "!=" => return (a != b).into(),
        "<" => return (a < b).into(),
        ">" => return (a > b).into(),
        "<=" => return (a <= b).into(),
        ">=" => return (a >= b).into(),
        "|" => a | b,
        "^" => a ^ b,
        "&" => a & b,
        "+" => a + b,
        "-" => a - b,
        "*" => a.wrapping_mul(b),
        "/" => a.checked_div(b).unwrap_or(0),
        "%" => a.checked_rem(b).unwrap_or(0),
        _ => return right,
    };
    Value { bits: result as u64, is_unsigned }
}

fn integer(text: &str) -> Option<Value> {
    let text = text.replace('\'', "").to_ascii_lowercase();
    let number = text.trim_end_matches(['u', 'l', 'z']);
    let (digits, radix) = match number.as_bytes() {
        [b'0', b'x', ..] => (&number[2..], 16),
        [b'0', b'b', ..] => (&number[2..], 2),
        [b'0', ..] => (number, 8),
        _ => (number, 10),
    };
    let bits = u64::from_str_radix(digits, radix).ok()?;
    Some(Value { bits, is_unsigned: text.contains('u') || bits > i64::MAX as u64 })
}

fn character(literal: &str) -> Option<Value> {
    let (prefix, inner) = literal.strip_suffix('\'')?.split_once('\'')?;
    let only = |text: &str| text.parse::<char>().ok().map(u32::from);
    let code = match inner.strip_prefix('\\') {
        None => only(inner)?,
        Some("a") => 7,
        Some("b") => 8,
        Some("t") => 9,
        Some("n") => 10,
        Some("v") => 11,
        Some("f") => 12,
        Some("r") => 13,
        Some(escape) => match escape.strip_prefix(['x', 'u', 'U']) {
            Some(digits) => u32::from_str_radix(digits, 16).ok()?,
            None => u32::from_str_radix(escape, 8).ok().or_else(|| only(escape))?,
        },
    };
    let bits = if prefix.is_empty() { i64::from(code as i8) as u64 } else { code.into() };
    Some(Value { bits, is_unsigned: matches!(prefix, "u" | "U") })
}
