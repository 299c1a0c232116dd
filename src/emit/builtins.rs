//! Calls of the library's builtins, written from their `opencl` templates.

use super::Printer;
use super::conversions::Demand;
use super::layout::{self, BREAK, CLOSE, OPEN};
use super::operators::{Precedence, Text};
use crate::ir::{BuiltinId, Expr, ExprKind, Scalar, Type};

impl Printer<'_> {
    pub(super) fn builtin(&self, id: BuiltinId, arguments: &[Expr]) -> Text {
        let template = self.module.builtins[id].template(arguments);
        let template = template.expect("passes replace every builtin that has no template");
        // A lone word is a function, unless it is a macro such as `NAN`.
        let is_word = template.chars().all(|letter| letter.is_alphanumeric() || letter == '_');
        if is_word && (!arguments.is_empty() || template.contains(char::is_lowercase)) {
            let arguments = arguments.iter().map(|it| one_argument(self.overloading(it).item()));
            return Text::primary(template + &layout::list("(", arguments, ")"));
        }
        let mut pieces = template.split('$');
        let mut before = pieces.next().unwrap_or_default();
        let mut text = breakable(before);
        for piece in pieces {
            let after = piece.trim_start_matches(|character: char| character.is_ascii_digit());
            let index: usize =
                piece[..piece.len() - after.len()].parse().expect("a valid template");
            let argument = self.overloading(&arguments[index]);
            if before.is_empty() && after.is_empty() && text.is_empty() {
                return argument;
            }
            text += &one_argument(argument.at(precedence_between(before, after)));
            text += &breakable(after);
            before = after;
        }
        Text::new(text, precedence_of(&template))
    }

    /// An argument with precisely its type, which chooses among a function's overloads.
    pub(super) fn overloading(&self, argument: &Expr) -> Text {
        let keeps_its_type = !matches!(
            argument.kind,
            ExprKind::Integer(..)
                | ExprKind::Constant(_)
                | ExprKind::Cast { .. }
                | ExprKind::Conditional(..)
                | ExprKind::Comma(..)
        );
        match argument.ty {
            Type::Scalar(scalar)
                if scalar.size() < 4 && scalar != Scalar::Bool && !keeps_its_type =>
            {
                let operand = match &argument.kind {
                    ExprKind::Cast { operand, .. } if operand.ty.as_scalar().is_some() => operand,
                    _ => argument,
                };
                self.expression(operand, Demand::LowBits).cast(scalar.name())
            }
            Type::INT if is_promotion(argument) => {
                self.expression(argument, Demand::Value).cast("int")
            }
            _ => self.typed(argument),
        }
    }
}

/// Any builtin may be a macro, ours or a driver's, and braces do not keep a macro's argument whole.
fn one_argument(text: String) -> String {
    let (mut depth, mut quote) = (0, None);
    let mut characters = text.chars();
    while let Some(character) = characters.next() {
        match (character, quote) {
            ('\\', _) => _ = characters.next(),
            (_, Some(closing)) if character == closing => quote = None,
            ('"' | '\'', None) => quote = Some(character),
            ('(', None) => depth += 1,
            (')', None) => depth -= 1,
            (',', None) if depth == 0 => return format!("({text})"),
            _ => {}
        }
    }
    text
}

/// Whether this `int` is printed as a narrower type, for C to promote. An argument is not promoted.
fn is_promotion(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Cast { operand, .. } if operand.ty == expr.ty => is_promotion(operand),
        ExprKind::Cast { operand, is_explicit: false } => {
            operand.ty.as_scalar().is_some_and(|scalar| scalar.size() < 4)
        }
        ExprKind::Comma(_, value) => is_promotion(value),
        _ => false,
    }
}

/// A piece of a template, with the marks that let its calls be wrapped.
fn breakable(piece: &str) -> String {
    (piece.replace('(', &format!("({OPEN}")).replace(')', &format!("{CLOSE})")))
        .replace(", ", &format!(",{BREAK}"))
}

/// What an argument must be to stand between these pieces of a template.
fn precedence_between(before: &str, after: &str) -> Precedence {
    if before.trim_end().ends_with(['(', '[', ',']) && after.starts_with([')', ']', ',']) {
        Precedence::Assignment
    } else if before.ends_with(['-', '&']) || after.starts_with(['[', '.', '-', '+']) {
        Precedence::Postfix
    } else {
        Precedence::Unary
    }
}

/// A safe bound, from the characters outside all brackets.
fn precedence_of(template: &str) -> Precedence {
    let mut depth = 0;
    let mut outside = String::new();
    for character in template.replace("->", ".").chars() {
        match character {
            '(' | '[' => depth += 1,
            ')' | ']' => depth -= 1,
            _ if depth == 0 => outside.push(character),
            _ => {}
        }
    }
    let is_operator = |character: char| !character.is_alphanumeric() && !"_$.".contains(character);
    let operand = outside.trim_start_matches(['-', '~', '!', '*', '&']);
    if outside.contains(',') {
        Precedence::Comma
    } else if operand.contains(is_operator) {
        Precedence::Assignment
    } else if template.starts_with(is_operator) {
        Precedence::Unary
    } else {
        Precedence::Postfix
    }
}
