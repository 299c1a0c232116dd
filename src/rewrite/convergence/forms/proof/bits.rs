//! Known bits, as in LLVM, and for each other bit the threads that agree on it.
//!
//! The low five bits of a thread's rank are its lane. So `(blockIdx.x * 256 + threadIdx.x) / 32` is
//! the same in a warp: the sum has no carry out of those bits, and the quotient drops them.

use crate::ir::{BinaryOp, Scalar};

/// The aligned runs of 2ⁿ threads within which something is the same. The last is the whole block.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Extent(u8);

impl Extent {
    pub const LANE: Self = Self(0);
    pub const WARP: Self = Self(5);
    pub const BLOCK: Self = Self(6);

    /// Of a run of so many lanes, which is a power of two.
    pub fn of_lanes(count: u64) -> Self {
        Self(count.trailing_zeros().min(5) as u8)
    }
}

/// An integer, extended to 64 bits. A value of any other type has no known bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bits {
    zeros: u64,
    ones: u64,
    /// The bits that may differ within a pair of lanes, within four, and so on up to the block.
    varying: [u64; 6],
    /// It is made of indices and sizes without a subtraction, so that only overflow could make it
    /// negative. That is used only to tell how a division rounds.
    is_natural: bool,
}

impl Bits {
    pub fn constant(value: i128) -> Self {
        let ones = value as u64;
        Self { zeros: !ones, ones, varying: [0; 6], is_natural: (0..1 << 16).contains(&value) }
    }

    pub fn unknown(extent: Extent) -> Self {
        Self { zeros: 0, ones: 0, varying: [0; 6], is_natural: false }.varied(extent)
    }

    /// A built-in index or size that is less than 2 to the power of `width`.
    pub fn index(extent: Extent, width: u32) -> Self {
        Self { zeros: !0 << width, is_natural: true, ..Self::unknown(extent) }.normalised()
    }

    /// An index whose low bits are the lane.
    pub fn rank() -> Self {
        Self { varying: [1, 3, 7, 15, 31, !0], ..Self::index(Extent::LANE, 10) }.normalised()
    }

    pub fn as_constant(self) -> Option<u64> {
        (self.zeros | self.ones == !0).then_some(self.ones)
    }

    pub fn is_below(self, limit: u64) -> bool {
        !self.zeros < limit
    }

    pub fn is_boolean(self) -> bool {
        self.is_below(2)
    }

    pub fn uniform(self) -> Self {
        Self { varying: [0; 6], ..self }
    }

    pub fn may_equal(self, other: Self) -> bool {
        self.zeros & other.ones == 0 && self.ones & other.zeros == 0
    }

    pub fn extent(self) -> Extent {
        self.extent_of(!0)
    }

    fn extent_of(self, bits: u64) -> Extent {
        Extent(self.varying.iter().take_while(|&varying| varying & bits == 0).count() as u8)
    }

    /// The largest run of lanes whose length it is a multiple of.
    pub fn alignment(self) -> Extent {
        Extent::of_lanes(!self.zeros)
    }

    /// As a mask: the smallest aligned run that has all the lanes that it may name.
    pub fn span_of_lanes(self) -> Extent {
        let lanes = !self.zeros as u32;
        let (first, last) = (lanes.trailing_zeros() % 32, lanes.checked_ilog2().unwrap_or(0));
        Extent((first ^ last).checked_ilog2().map_or(0, |bit| bit as u8 + 1))
    }

    /// Its unknown bits may differ between runs of this extent too.
    pub fn varied(mut self, extent: Extent) -> Self {
        self.varying[extent.0.into()..].fill(!0);
        self.normalised()
    }

    /// One or the other, in all threads alike.
    pub fn join(self, other: Self) -> Self {
        let (zeros, ones) = (self.zeros & other.zeros, self.ones & other.ones);
        self.combined(other, zeros, ones)
    }

    /// Forgets the bits from the lowest that `before` knew and this does not, so that loops settle.
    pub fn widened(self, before: Self) -> Self {
        let kept = !from_lowest((self.zeros | self.ones) ^ (before.zeros | before.ones));
        Self { zeros: self.zeros & kept, ones: self.ones & kept, ..self }
    }

    pub fn converted(self, to: Scalar) -> Self {
        let spare = 64 - 8 * to.size() as u32;
        let is_signed = to.is_signed();
        let mut bits = self.shifted_left(spare).shifted_right(spare, is_signed);
        bits.is_natural = self.is_natural && to.size() >= 4 || !is_signed && to.size() < 4;
        bits.normalised()
    }

    pub fn complement(self) -> Self {
        Self { zeros: self.ones, ones: self.zeros, is_natural: false, ..self }
    }

    pub fn is_not_zero(self) -> Self {
        self.equals(Self::constant(0)).negation()
    }

    /// Of a `bool`.
    pub fn negation(self) -> Self {
        self.complement().and(Self::constant(1))
    }

    pub fn boolean(known: Option<bool>, extent: Extent) -> Self {
        known.map_or(Self::index(extent, 1), |value| Self::constant(value.into()))
    }

    /// Of integers of the type `ty`, except for a shift's count.
    pub fn binary(self, op: BinaryOp, right: Self, ty: Scalar) -> Self {
        use BinaryOp::*;
        let is_signed = ty.is_signed();
        let count = right.as_constant().filter(|&count| count < 8 * ty.size()).map(|it| it as u32);
        let is_positive = |bits: Self| !is_signed || bits.zeros >> 63 == 1 || bits.is_natural;
        let unknown = Self::unknown(self.extent().min(right.extent()));
        let natural = Self { is_natural: self.is_natural && right.is_natural, ..unknown };
        let result = match (op, count) {
            (Equal, _) => return self.equals(right),
            (NotEqual, _) => return self.equals(right).negation(),
            (Less, _) => return self.is_less(right, is_signed),
            (GreaterEqual, _) => return self.is_less(right, is_signed).negation(),
            (Greater, _) => return right.is_less(self, is_signed),
            (LessEqual, _) => return right.is_less(self, is_signed).negation(),
            (Add, _) => self.add(right, 0),
            (Subtract, _) => self.add(right.complement(), 1),
            (Multiply, _) => self.multiply(right),
            (Divide | Remainder, _) if is_positive(self) => self.divide(op, right, is_signed),
            (BitAnd | And, _) => self.and(right),
            (BitOr | Or, _) => {
                self.combined(right, self.zeros & right.zeros, self.ones | right.ones)
            }
            (BitXor, _) => {
                let known = (self.zeros | self.ones) & (right.zeros | right.ones);
                let ones = self.ones ^ right.ones;
                self.combined(right, known & !ones, known & ones)
            }
            (ShiftLeft, Some(count)) => {
                Self { is_natural: self.is_natural && count < 16, ..self.shifted_left(count) }
            }
            (ShiftRight, Some(count)) => self.shifted_right(count, is_signed),
            (ShiftLeft, None) => Self { zeros: self.low_zeros(), ..unknown },
            (Divide | Remainder | ShiftRight, _) => natural,
        };
        result.converted(ty)
    }

    fn normalised(mut self) -> Self {
        self.varying = self.varying.map(|varying| varying & !(self.zeros | self.ones));
        self
    }

    fn combined(self, other: Self, zeros: u64, ones: u64) -> Self {
        let varying = std::array::from_fn(|level| self.varying[level] | other.varying[level]);
        Self { zeros, ones, varying, is_natural: self.is_natural && other.is_natural }.normalised()
    }

    fn low_zeros(self) -> u64 {
        !from_lowest(!self.zeros)
    }

    fn and(self, other: Self) -> Self {
        let both = self.combined(other, self.zeros | other.zeros, self.ones & other.ones);
        Self { is_natural: self.is_natural || other.is_natural, ..both }
    }

    fn shifted_left(self, count: u32) -> Self {
        let (zeros, ones) = (!(!self.zeros << count), self.ones << count);
        Self { zeros, ones, varying: self.varying.map(|it| it << count), ..self }
    }

    fn shifted_right(self, count: u32, is_signed: bool) -> Self {
        let shift =
            |bits: u64| if is_signed { (bits as i64 >> count) as u64 } else { bits >> count };
        let (zeros, ones) = (!shift(!self.zeros), shift(self.ones));
        Self { zeros, ones, varying: self.varying.map(shift), ..self }
    }

    fn add(self, other: Self, carry: u64) -> Self {
        // A carry is known where the least and the greatest operands give the same.
        let carries = |a: u64, b: u64, carry: u64| a.wrapping_add(b).wrapping_add(carry) ^ a ^ b;
        let least = carries(self.ones, other.ones, carry);
        let unknown_carries = least ^ carries(!self.zeros, !other.zeros, carry);
        let known = (self.zeros | self.ones) & (other.zeros | other.ones) & !unknown_carries;
        let ones = self.ones ^ other.ones ^ least;
        let mut sum = self.combined(other, known & !ones, known & ones);
        let passes_on = unknown_carries >> 1;
        sum.varying = sum.varying.map(|it| it | carries(it & passes_on, passes_on, 0));
        sum.normalised()
    }

    fn multiply(self, other: Self) -> Self {
        let (own, others) = (self.zeros.trailing_ones(), other.zeros.trailing_ones());
        let is_natural = self.is_natural && other.is_natural;
        let product = match (self.as_constant(), other.as_constant()) {
            (Some(a), Some(b)) => Self::constant(a.wrapping_mul(b).into()),
            _ if own + others >= 64 => Self::constant(0),
            (Some(a), _) if a.is_power_of_two() => other.shifted_left(own),
            (_, Some(b)) if b.is_power_of_two() => self.shifted_left(others),
            _ => {
                let varying = std::array::from_fn(|level| {
                    from_lowest(self.varying[level] << others | other.varying[level] << own)
                });
                Self { zeros: !(!0 << (own + others)), ones: 0, varying, is_natural }
            }
        };
        Self { is_natural, ..product }
    }

    /// The quotient or the remainder of a number that is not negative.
    fn divide(self, op: BinaryOp, divisor: Self, is_signed: bool) -> Self {
        let (is_quotient, low) = (op == BinaryOp::Divide, divisor.low_zeros());
        let known = divisor.as_constant().filter(|&it| it != 0 && (!is_signed || it >> 63 == 0));
        match (self.as_constant(), known) {
            (Some(a), Some(b)) => Self::constant(if is_quotient { a / b } else { a % b }.into()),
            (_, Some(b)) if b.is_power_of_two() && is_quotient => {
                self.shifted_right(b.ilog2(), false)
            }
            (_, Some(b)) if b.is_power_of_two() => self.and(Self::constant(low.into())),
            _ => {
                // The bits that the divisor lacks pass into the remainder, and bear on nothing
                // else.
                let high = Self::unknown(self.extent_of(!low).min(divisor.extent()));
                let is_natural = self.is_natural && (divisor.is_natural || !is_quotient);
                let kept = Self::constant(if is_quotient { 0 } else { low.into() });
                let (high, low) = (high.and(kept.complement()), self.and(kept));
                Self { is_natural, ..high.combined(low, high.zeros & low.zeros, low.ones) }
            }
        }
    }

    fn equals(self, other: Self) -> Self {
        let are_known = self.as_constant().and(other.as_constant()).is_some();
        let known = if self.may_equal(other) { are_known.then_some(true) } else { Some(false) };
        Self::boolean(known, self.extent().min(other.extent()))
    }

    fn is_less(self, other: Self, is_signed: bool) -> Self {
        let sign = u64::from(is_signed) << 63;
        let range = |bits: Self| {
            let least = bits.ones & !sign | bits.zeros & sign;
            (least, !bits.zeros & !sign | !bits.ones & sign)
        };
        let ((least, greatest), (lower, upper)) = (range(self), range(other));
        let known = if greatest < lower { Some(true) } else { (least >= upper).then_some(false) };
        // No low bit can make it less where the other has a zero, or this a one.
        let deciding = from_lowest(!(other.zeros | self.ones) | sign);
        Self::boolean(known, self.extent_of(deciding).min(other.extent_of(deciding)))
    }
}

/// The lowest bit that is set, and all above it.
fn from_lowest(bits: u64) -> u64 {
    bits | bits.wrapping_neg()
}

#[cfg(test)]
mod tests {
    use super::{Bits, Extent};
    use crate::ir::{BinaryOp, BinaryOp::*, Scalar};

    /// What is said of an `int`, and what it is in each of 64 threads.
    type Sample = (Bits, Vec<i32>);

    fn evaluate(op: BinaryOp, a: i32, b: i32) -> Option<i32> {
        match op {
            Add => a.checked_add(b),
            Subtract => a.checked_sub(b),
            Multiply => a.checked_mul(b),
            Divide => a.checked_div(b),
            Remainder => a.checked_rem(b),
            ShiftLeft => a.checked_mul(1_i32.checked_shl(b as u32).filter(|&it| it > 0)?),
            ShiftRight => a.checked_shr(b as u32),
            BitAnd => Some(a & b),
            BitOr => Some(a | b),
            BitXor => Some(a ^ b),
            Equal => Some((a == b).into()),
            Less => Some((a < b).into()),
            _ => Some((a <= b).into()),
        }
    }

    #[test]
    fn all_that_is_said_of_random_expressions_holds() {
        let ops = [
            Add, Subtract, Multiply, Divide, Remainder, ShiftLeft, ShiftRight, BitAnd, BitOr,
            BitXor, Equal, Less, LessEqual,
        ];
        let constants = [0, 1, 2, 3, 5, 8, 16, 31, 32, 48, 96, -1, -32];
        let mut seed = 1_u64;
        let mut below = |limit: usize| {
            seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            (seed >> 33) as usize % limit
        };
        for _ in 0..400 {
            let mut samples =
                Vec::from(constants.map(|it| (Bits::constant(it.into()), vec![it; 64])));
            let rank: Sample = (Bits::rank(), (0..64).collect());
            let data = (Bits::unknown(Extent::BLOCK), vec![below(99) as i32 - 49; 64]);
            let size = (Bits::index(Extent::BLOCK, 11), vec![below(99) as i32; 64]);
            samples.extend([rank.clone(), rank.clone(), rank, data, size]);
            for _ in 0..40 {
                let op = ops[below(ops.len())];
                let (a, b) =
                    (&samples[samples.len() - 1 - below(8)], &samples[below(samples.len())]);
                let (a, b) = if below(4) == 0 { (b, a) } else { (a, b) };
                let values = a.1.iter().zip(&b.1).map(|(&a, &b)| evaluate(op, a, b));
                let Some(values) = values.collect::<Option<Vec<_>>>() else { continue };
                let bits = a.0.binary(op, b.0, Scalar::Int);
                for (thread, &value) in values.iter().enumerate() {
                    let differs = |level| (value ^ values[thread >> level << level]) as u64;
                    let holds = bits.may_equal(Bits::constant(value.into()))
                        && (0..6).all(|level| differs(level + 1) & !bits.varying[level] == 0);
                    assert!(holds, "{op:?} of {a:x?} and {b:x?} is not {bits:x?}");
                }
                samples.push((bits, values));
            }
        }
    }
}
