//! Random expressions with no undefined or unspecified behaviour.
//!
//! Signed arithmetic has narrow operands, divisors and shifts are masked, and floating-point values
//! are small multiples of a quarter, so that no rounding or fusing can show. Effects occur only in
//! operands that C++17 puts in order.

use super::generator::{Generator, INTEGERS};

impl Generator {
    /// An index below four.
    pub fn index(&mut self, depth: u32) -> String {
        if depth == 0 {
            self.random.u32(..4).to_string()
        } else {
            format!("{} & 3", self.pure(depth - 1))
        }
    }

    /// An `int` that may be written, in any address space.
    pub fn cell(&mut self, depth: u32) -> String {
        let inner = depth.saturating_sub(1);
        match self.random.u32(..if depth == 0 { 4 } else { 7 }) {
            0..=3 => {
                format!("{}[{}]", self.pick(&["own", "near", "far", "roaming"]), self.index(depth))
            }
            4 => format!("({} ? {} : {})", self.pure(inner), self.cell(inner), self.cell(inner)),
            5 => format!("larger({}, {})", self.cell(inner), self.cell(inner)),
            _ => format!("{}.at({})", self.object(), self.index(inner)),
        }
    }

    /// An integer of any type that may be written; perhaps a bit-field.
    pub fn target(&mut self, depth: u32) -> String {
        match self.random.u32(..3) {
            0 => self.cell(depth),
            1 => self.random.choice(&self.variables).unwrap().clone(),
            _ => format!("{}.{}{}", self.object(), self.pick(&["a", "b"]), self.random.u32(..4)),
        }
    }

    pub fn object(&mut self) -> &'static str {
        self.pick(&["mine", "theirs", "(*stored)"])
    }

    fn literal(&mut self) -> String {
        match self.random.u32(..5) {
            0 => format!("{:#x}", self.random.u32(..)),
            1 => format!("{}ull", self.random.u64(..)),
            2 => format!("(-{}ll)", self.random.u64(..1 << 40)),
            3 => self
                .pick(&["'a'", "true", "LIMIT", "MASK", "Second", "sizeof(Whole)", "folded"])
                .to_owned(),
            _ => self.random.u32(..20).to_string(),
        }
    }

    /// An integer, of any type, whose evaluation has no effect.
    pub fn pure(&mut self, depth: u32) -> String {
        if depth == 0 {
            return match self.random.u32(..5) {
                0 => self.literal(),
                1 => format!("table[{}]", self.index(0)),
                _ => self.target(0),
            };
        }
        let (a, b) = (self.pure(depth - 1), self.pure(depth / 2));
        match self.random.u32(..15) {
            0 | 1 => {
                format!("({a} {} {b})", self.pick(&["&", "|", "^", "<", ">=", "==", "&&", "||"]))
            }
            2 => format!("((unsigned long long){a} {} {b})", self.pick(&["+", "-", "*"])),
            3 => format!("(unsigned({a}) {} (int){b})", self.pick(&["+", "-", "*"])),
            4 => format!("((short){a} {} (unsigned char){b})", self.pick(&["+", "-", "*"])),
            5 => format!("({a} {} (({b} & 127) + 1))", self.pick(&["/", "%"])),
            6 => format!("({a} >> ({b} & 31))"),
            7 => format!("((unsigned char){a} << ({b} & 15))"),
            8 => format!("({}{a})", self.pick(&["~", "!", "-(short)", "-(unsigned)"])),
            9 => format!("static_cast<{}>({a})", self.pick(INTEGERS)),
            10 => format!("({} ? {a} : {b})", self.pure(depth - 1)),
            11 => format!("int({})", self.real(depth - 1)),
            12 => format!("blend<{}, {}>({a}, {b})", self.pick(INTEGERS), self.random.u32(..3)),
            13 => format!("(Wrapped<{}>({a}) + {b}).value", self.pick(INTEGERS)),
            _ => format!(
                "peek({} ? table + 1 : {})",
                a,
                self.pick(&["own", "near", "far", "roaming"])
            ),
        }
    }

    fn real(&mut self, depth: u32) -> String {
        let quarter = self.pick(&["0.25f", "0.25", "-1.5f"]);
        let simple = format!("((signed char){} * {quarter})", self.pure(depth / 2));
        match self.random.u32(..if depth == 0 { 1 } else { 4 }) {
            0 => simple,
            1 => format!("({simple} {} {})", self.pick(&["+", "-"]), self.real(depth - 1)),
            2 => format!("({simple} < 2 ? {} : 3)", self.real(depth - 1)),
            _ => format!("float({simple} * {})", self.random.i32(-9..9)),
        }
    }

    /// An integer whose evaluation may have effects.
    pub fn effectful(&mut self, depth: u32) -> String {
        if depth == 0 {
            return self.pure(1);
        }
        let (a, b) = (self.effectful(depth - 1), self.effectful(depth / 2));
        match self.random.u32(..13) {
            0 => format!("({} = {a})", self.target(1)),
            1 => format!("({} {} {a})", self.target(1), self.pick(&["^=", "|=", "&="])),
            2 => format!("({}[{a} & 3] ^= {b})", self.pick(&["own", "near", "far"])),
            3 => self
                .pick(&["counter++", "--counter", "(counter += 7)", "(++counter *= 3)"])
                .to_owned(),
            4 => format!("({a} {} {b})", self.pick(&["&&", "||", ","])),
            5 => format!("({a} ? {b} : {})", self.effectful(depth - 1)),
            6 => format!("(+{a} >> ({b} & 7))"),
            7 => format!("log({a})"),
            8 => format!("Guard(log, {a}).id"),
            9 => format!("Couple{{unsigned({a}), unsigned({b})}}.digest()"),
            10 => format!("churn({}, {})", self.cell(1), self.pure(1)),
            11 => format!("([&] {{ return +{a}; }}())"),
            _ => format!("same(+{a})"),
        }
    }
}
