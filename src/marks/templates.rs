//! The OpenCL C that a builtin stands for.

use super::named::Named;

/// A function of OpenCL C, or an expression in `$0`, `$1`…, each used once. It has exactly the
/// builtin's declared type. `$space`, here and in the snippets that it needs, is the first pointer
/// argument's address space: `global`, `local`, `private` or `constant`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Template {
    Standard(Standard),
    /// Any other, which the compiler only prints.
    Text(Box<str>),
}

impl Template {
    pub fn new(text: &str) -> Self {
        Standard::find(text).map_or_else(|| Self::Text(text.into()), Self::Standard)
    }

    pub(super) fn parse(text: &str) -> Result<Self, String> {
        let is_hole = |rest: &str| {
            rest.starts_with(|digit: char| digit.is_ascii_digit()) || rest.starts_with("space")
        };
        if text.is_empty() || !text.split('$').skip(1).all(is_hole) {
            return Err(format!("`{text}` is no OpenCL C with `$0`, `$1`… and `$space`"));
        }
        Ok(Self::new(text))
    }

    pub fn text(&self) -> &str {
        match self {
            Self::Standard(function) => function.name(),
            Self::Text(text) => text,
        }
    }
}

named! {
    /// The extensions of OpenCL that the output may need, in alphabetical order.
    pub enum Extension {
        Fp64 = "cl_khr_fp64",
        Int64BaseAtomics = "cl_khr_int64_base_atomics",
        Int64ExtendedAtomics = "cl_khr_int64_extended_atomics",
    }
}

named! {
    /// The operators, functions and constants of OpenCL C whose meaning the compiler knows.
    pub enum Standard {
        Add = "$0 + $1",
        Subtract = "$0 - $1",
        Multiply = "$0 * $1",
        Divide = "$0 / $1",
        Negate = "-$0",
        Equal = "$0 == $1",
        Abs = "abs",
        Min = "min",
        Max = "max",
        Clz = "clz",
        Popcount = "popcount",
        AsInt = "as_int",
        AsUint = "as_uint",
        AsLong = "as_long",
        AsUlong = "as_ulong",
        AsFloat = "as_float",
        AsDouble = "as_double",
        Infinity = "INFINITY",
        Nan = "NAN",
        Isfinite = "isfinite",
        Isinf = "isinf",
        Isnan = "isnan",
        Isnormal = "isnormal",
        Signbit = "signbit",
        Fabs = "fabs",
        Copysign = "copysign",
        Fmin = "fmin",
        Fmax = "fmax",
        Fdim = "fdim",
        Nextafter = "nextafter",
        Floor = "floor",
        Ceil = "ceil",
        Trunc = "trunc",
        Round = "round",
        Rint = "rint",
        Fma = "fma",
        Fmod = "fmod",
        Remainder = "remainder",
        Sqrt = "sqrt",
        Rsqrt = "rsqrt",
        Cbrt = "cbrt",
        Hypot = "hypot",
        Pow = "pow",
        Exp = "exp",
        Exp2 = "exp2",
        Exp10 = "exp10",
        Expm1 = "expm1",
        Log = "log",
        Log2 = "log2",
        Log10 = "log10",
        Log1p = "log1p",
        Logb = "logb",
        Ilogb = "ilogb",
        Sin = "sin",
        Cos = "cos",
        Tan = "tan",
        Sinpi = "sinpi",
        Cospi = "cospi",
        Asin = "asin",
        Acos = "acos",
        Atan = "atan",
        Atan2 = "atan2",
        Sinh = "sinh",
        Cosh = "cosh",
        Tanh = "tanh",
        Asinh = "asinh",
        Acosh = "acosh",
        Atanh = "atanh",
        Erf = "erf",
        Erfc = "erfc",
        Tgamma = "tgamma",
        Lgamma = "lgamma",
    }
}

impl Standard {
    /// Whether it gives its operand's bits as another type.
    pub fn is_bit_cast(self) -> bool {
        use Standard::*;
        matches!(self, AsInt | AsUint | AsLong | AsUlong | AsFloat | AsDouble)
    }
}
