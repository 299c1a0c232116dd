//! Tests that tell at run time which of a few known things a string is.

use super::strings::Strings;
use crate::ir::{BinaryOp, Expr, ExprKind, Notation, Type, build};

/// One of several values, picked by conditions.
pub enum Choice<T> {
    One(T),
    Either(Expr, Box<Self>, Box<Self>),
}

impl<T> Choice<T> {
    pub fn either(condition: Expr, then: Self, otherwise: Self) -> Self {
        Self::Either(condition, then.into(), otherwise.into())
    }

    pub fn map<U>(self, convert: &impl Fn(T) -> U) -> Choice<U> {
        match self {
            Self::One(value) => Choice::One(convert(value)),
            Self::Either(condition, then, otherwise) => {
                Choice::either(condition, then.map(convert), otherwise.map(convert))
            }
        }
    }

    /// A tree of `?:`, with what `leaf` makes of each value.
    pub fn expression<E>(&self, leaf: &mut dyn FnMut(&T) -> Result<Expr, E>) -> Result<Expr, E> {
        match self {
            Self::One(value) => leaf(value),
            Self::Either(condition, then, otherwise) => {
                let (then, otherwise) = (then.expression(leaf)?, otherwise.expression(leaf)?);
                Ok(build::conditional(condition.clone(), then, otherwise))
            }
        }
    }
}

/// A string in a form that OpenCL can print.
pub enum Text {
    Literal(Vec<u8>),
    Letters(Vec<Expr>),
    Null,
}

/// How many letters `%s` may print.
#[derive(Clone, Copy)]
pub enum Precision<'e> {
    None,
    Known(u64),
    /// An `int`, which is none if it is negative.
    Computed(&'e Expr),
}

/// The author's own choice between literals, if it is one.
pub fn written(pointer: &Expr) -> Option<Choice<Text>> {
    match &pointer.kind {
        ExprKind::Decay(operand) | ExprKind::Cast { operand, .. } => written(operand),
        ExprKind::String(bytes) => Some(Choice::One(Text::Literal(
            bytes.iter().copied().take_while(|&it| it != 0).collect(),
        ))),
        ExprKind::Conditional(condition, then, otherwise) => {
            Some(Choice::either((**condition).clone(), written(then)?, written(otherwise)?))
        }
        _ => None,
    }
}

/// Tells apart the literals that `pointer` can be, if it can be nothing else but null.
pub fn by_contents(pointer: &Expr, strings: &Strings) -> Option<Choice<Text>> {
    if strings.is_unknown || strings.largest_array > 0 {
        return None;
    }
    let literals: Vec<_> = strings.literals.iter().map(Vec::as_slice).collect();
    Some(match literals[..] {
        [] => Choice::One(Text::Null),
        _ => or_null(pointer, strings, among(pointer, &literals)),
    })
}

/// Has a case for each length, if none can be over `longest`.
pub fn by_length(
    pointer: &Expr,
    strings: &Strings,
    precision: Precision,
    longest: u64,
) -> Option<Choice<Text>> {
    let sizes = strings.literals.iter().map(|literal| literal.len() as u64 + 1);
    let size =
        if strings.is_unknown { u64::MAX } else { sizes.fold(strings.largest_array, u64::max) };
    // With a precision, an array need not end with a zero.
    let most = match precision {
        Precision::None => size.saturating_sub(1),
        Precision::Known(precision) => size.min(precision),
        Precision::Computed(_) => size,
    };
    let first =
        |count| Choice::One(Text::Letters((0..count).map(|it| letter(pointer, it)).collect()));
    let shorter = |longer, length| {
        let mut ends = not(letter(pointer, length));
        if let Precision::Computed(precision) = precision {
            let is_reached = precision.clone().binary(BinaryOp::Equal, build::int(length));
            ends = is_reached.binary(BinaryOp::Or, ends);
        }
        Choice::either(ends, first(length), longer)
    };
    (most <= longest).then(|| or_null(pointer, strings, (0..most).rev().fold(first(most), shorter)))
}

/// The literals are in order, so those that agree with the first come first. A letter is read only
/// where all have one, or their final zero.
fn among(pointer: &Expr, literals: &[&[u8]]) -> Choice<Text> {
    let (first, last) = (literals[0], literals[literals.len() - 1]);
    if literals.len() == 1 {
        return Choice::One(Text::Literal(first.to_vec()));
    }
    let index = first.iter().zip(last).take_while(|(a, b)| a == b).count();
    let byte = |literal: &[u8]| literal.get(index).copied().unwrap_or(0);
    let (same, others) = literals.split_at(literals.partition_point(|it| byte(it) == byte(first)));
    let wanted = ExprKind::Integer((byte(first) as i8).into(), Notation::Character);
    let wanted = Expr::new(wanted, Type::INT, pointer.span);
    let is_same = letter(pointer, index as u64).binary(BinaryOp::Equal, wanted);
    Choice::either(is_same, among(pointer, same), among(pointer, others))
}

fn or_null(pointer: &Expr, strings: &Strings, text: Choice<Text>) -> Choice<Text> {
    if (strings.may_be_null || strings.is_unknown) && super::may_be_null(pointer) {
        Choice::either(not(pointer.clone()), Choice::One(Text::Null), text)
    } else {
        text
    }
}

/// As an `int`.
fn letter(pointer: &Expr, index: u64) -> Expr {
    build::index(pointer.clone(), build::int(index)).cast(Type::INT)
}

fn not(value: Expr) -> Expr {
    build::not(value.cast(Type::BOOL))
}
