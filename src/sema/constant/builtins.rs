//! The functions of OpenCL C that constant evaluation computes, for a `fold` mark.

use super::number::Number;
use crate::marks::Standard::{self, *};
use crate::sema::checked::types::Scalar;

/// The result, unless the operation is unknown.
pub fn fold(function: Standard, operands: &[(Number, Scalar)], result: Scalar) -> Option<Number> {
    use Number::{Float, Integer};
    let value = match (function, operands) {
        (Infinity, []) => Float(f64::INFINITY),
        (Nan, []) => Float(f64::NAN),

        (_, &[(value, scalar)]) if function.is_bit_cast() => {
            return Some(Number::from_bits(value.to_bits(scalar), result));
        }
        (_, &[(Integer(a), scalar)]) => Integer(of_integer(function, a, scalar)?),
        (Min, &[(Integer(a), _), (Integer(b), _)]) => Integer(a.min(b)),
        (Max, &[(Integer(a), _), (Integer(b), _)]) => Integer(a.max(b)),
        (_, &[(Float(a), _)]) => Float(of_float(function, a)?),
        (_, &[(Float(a), _), (Float(b), _)]) => Float(of_floats(function, a, b)?),
        _ => return None,
    };
    match value {
        Float(value) if value.is_nan() => Float(f64::NAN).convert(result).ok(),
        _ => value.convert(result).ok(),
    }
}

fn of_integer(function: Standard, value: i128, scalar: Scalar) -> Option<i128> {
    let (bits, width) = (Number::Integer(value).to_bits(scalar), 8 * scalar.size() as u32);
    Some(match function {
        Abs => value.abs(),
        Popcount => bits.count_ones().into(),
        Clz => (bits.leading_zeros() + width - 64).into(),

        _ => return None,
    })
}

fn of_float(function: Standard, x: f64) -> Option<f64> {
    Some(match function {
        Fabs => x.abs(),
        Sqrt => x.sqrt(),
        Rsqrt => x.sqrt().recip(),
        Cbrt => x.cbrt(),
        Floor => x.floor(),
        Ceil => x.ceil(),
        Trunc => x.trunc(),
        Round => x.round(),
        Rint => x.round_ties_even(),
        Exp => x.exp(),
        Exp2 => x.exp2(),
        Expm1 => x.exp_m1(),
        Log => x.ln(),
        Log2 => x.log2(),
        Log10 => x.log10(),
        Log1p => x.ln_1p(),
        Sin => x.sin(),
        Cos => x.cos(),
        Tan => x.tan(),
        Asin => x.asin(),
        Acos => x.acos(),
        Atan => x.atan(),
        Sinh => x.sinh(),
        Cosh => x.cosh(),
        Tanh => x.tanh(),
        _ => return None,
    })
}

fn of_floats(function: Standard, x: f64, y: f64) -> Option<f64> {
    Some(match function {
        // CUDA takes -0 as less than +0.
        Fmin if x == y => f64::from_bits(x.to_bits() | y.to_bits()),
        Fmax if x == y => f64::from_bits(x.to_bits() & y.to_bits()),
        Fmin => x.min(y),
        Fmax => x.max(y),
        Pow => x.powf(y),
        Fmod => x % y,
        Atan2 => x.atan2(y),
        Hypot => x.hypot(y),
        Copysign => x.copysign(y),
        _ => return None,
    })
}
