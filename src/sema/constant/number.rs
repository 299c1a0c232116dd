//! Arithmetic as the device does it. What C++ leaves undefined is an error, with its reason.

use crate::sema::checked::tree::{BinaryOp, UnaryOp};
use crate::sema::checked::types::Scalar;

/// A value of an arithmetic type: within its range, or rounded to its precision.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Number {
    Integer(i128),
    Float(f64),
}

pub type Computed = Result<Number, &'static str>;

const OVERFLOW: &str = "the result does not fit its type";
const NOT_ARITHMETIC: &str = "the operator does not apply to these operands";

impl From<bool> for Number {
    fn from(value: bool) -> Self {
        Self::Integer(value.into())
    }
}

impl Number {
    pub fn zero(scalar: Scalar) -> Self {
        if scalar.is_float() { Self::Float(0.0) } else { Self::Integer(0) }
    }

    fn rounded(value: f64, scalar: Scalar) -> Self {
        Self::Float(if scalar == Scalar::Float { f64::from(value as f32) } else { value })
    }

    pub(super) fn is_true(self) -> bool {
        self != Self::Integer(0) && self != Self::Float(0.0)
    }

    pub fn convert(self, to: Scalar) -> Computed {
        Ok(match (self, to) {
            (_, Scalar::Bool) => self.is_true().into(),
            // Going through `double` would round twice.
            (Self::Integer(value), Scalar::Float) => Self::Float(f64::from(value as f32)),
            (Self::Integer(value), Scalar::Double | Scalar::LongDouble) => {
                Self::Float(value as f64)
            }
            (Self::Integer(value), _) => Self::Integer(to.wrap(value)),
            (Self::Float(value), _) if to.is_float() => Self::rounded(value, to),
            (Self::Float(value), _) => {
                let whole = value as i128;
                if value.is_nan() || to.wrap(whole) != whole {
                    return Err(OVERFLOW);
                }
                Self::Integer(whole)
            }
        })
    }

    /// The bytes of a value of this type, lowest first.
    pub fn to_bits(self, scalar: Scalar) -> u64 {
        match self {
            Self::Integer(value) => value as u64 & (u64::MAX >> (64 - 8 * scalar.size())),
            Self::Float(value) if scalar != Scalar::Float => value.to_bits(),
            // The processor's conversion would make a signalling NaN quiet.
            Self::Float(value) if value.is_nan() => {
                let bits = value.to_bits();
                (bits >> 63 << 31) | 0x7f80_0000 | (bits >> 29 & 0x7f_ffff)
            }
            Self::Float(value) => (value as f32).to_bits().into(),
        }
    }

    pub(super) fn from_bits(bits: u64, scalar: Scalar) -> Self {
        let single = f32::from_bits(bits as u32);
        match scalar {
            Scalar::Double | Scalar::LongDouble => Self::Float(f64::from_bits(bits)),
            Scalar::Float if single.is_nan() => Self::Float(f64::from_bits(
                (bits >> 31 << 63) | 0x7ff << 52 | (bits & 0x7f_ffff) << 29,
            )),
            Scalar::Float => Self::Float(single.into()),
            _ => Self::Integer(scalar.wrap(bits.into())),
        }
    }

    /// The operation, whose result has the type `result`.
    pub fn unary(self, op: UnaryOp, result: Scalar) -> Computed {
        match (op, self) {
            (UnaryOp::Not, _) => Ok((!self.is_true()).into()),
            (UnaryOp::Negate, Self::Float(value)) => Ok(Self::Float(-value)),
            (UnaryOp::Negate, Self::Integer(value)) => fitted(-value, result),
            (UnaryOp::Complement, Self::Integer(value)) => Ok(Self::Integer(result.wrap(!value))),
            (UnaryOp::Complement, Self::Float(_)) => Err(NOT_ARITHMETIC),
        }
    }

    /// The operation, whose result has the type `result`.
    pub fn binary(self, op: BinaryOp, right: Self, result: Scalar) -> Computed {
        match (self, right) {
            (Self::Integer(a), Self::Integer(b)) => {
                compare(op, a, b).map_or_else(|| integers(op, a, b, result), |is| Ok(is.into()))
            }
            (Self::Float(a), Self::Float(b)) => {
                compare(op, a, b).map_or_else(|| floats(op, a, b, result), |is| Ok(is.into()))
            }
            _ => Err(NOT_ARITHMETIC),
        }
    }
}

/// The outcome, if the operator is a comparison.
pub fn compare<T: PartialOrd>(op: BinaryOp, a: T, b: T) -> Option<bool> {
    Some(match op {
        BinaryOp::Equal => a == b,
        BinaryOp::NotEqual => a != b,
        BinaryOp::Less => a < b,
        BinaryOp::LessEqual => a <= b,
        BinaryOp::Greater => a > b,
        BinaryOp::GreaterEqual => a >= b,
        _ => return None,
    })
}

fn fitted(value: i128, scalar: Scalar) -> Computed {
    let wrapped = scalar.wrap(value);
    if wrapped != value && scalar.is_signed() {
        Err(OVERFLOW)
    } else {
        Ok(Number::Integer(wrapped))
    }
}

fn integers(op: BinaryOp, a: i128, b: i128, result: Scalar) -> Computed {
    use BinaryOp::*;
    let value = match op {
        Divide | Remainder if b == 0 => return Err("it divides by zero"),
        ShiftLeft | ShiftRight if b < 0 || b >= i128::from(8 * result.size()) => {
            return Err("the shift is negative or as wide as its type");
        }
        Add => a + b,
        Subtract => a - b,
        Multiply => a.wrapping_mul(b),
        Divide => a / b,
        Remainder => a % b,
        ShiftLeft => result.wrap(a << b),
        ShiftRight => a >> b,
        BitAnd | And => a & b,
        BitOr | Or => a | b,
        BitXor => a ^ b,
        _ => return Err(NOT_ARITHMETIC),
    };
    fitted(value, result)
}

/// Whether the operation only multiplies by a power of two, which rounds nothing.
pub fn only_scales(op: BinaryOp, a: f64, b: f64) -> bool {
    let is_power = |value: f64| value.is_normal() && value.to_bits() << 12 == 0;
    let scales = |value: f64, by: f64| is_power(by) && (value.is_normal() || value == 0.0);
    op == BinaryOp::Multiply && scales(b, a)
        || matches!(op, BinaryOp::Multiply | BinaryOp::Divide) && scales(a, b)
}

/// A `double` holds enough digits that rounding its result to `float` equals computing in `float`.
fn floats(op: BinaryOp, a: f64, b: f64, result: Scalar) -> Computed {
    if result == Scalar::LongDouble && !only_scales(op, a, b) {
        return Err("nvcc computes a constant `long double` with more digits than a `double` has");
    }
    let value = match op {
        BinaryOp::Add => a + b,
        BinaryOp::Subtract => a - b,
        BinaryOp::Multiply => a * b,
        BinaryOp::Divide => a / b,
        _ => return Err(NOT_ARITHMETIC),
    };
    // Processors disagree on the sign of a new NaN, and the output must not depend on ours.
    Ok(Number::rounded(if value.is_nan() { f64::NAN } else { value }, result))
}
