//! Random expressions of arithmetic types.
//!
//! Signed arithmetic has narrow operands, and divisors and shifts are masked. A product that is
//! rounded is never added to, so that no fusing can show. Effects occur only in operands that C++17
//! puts in order. Compilers differ on how they promote a bit-field that is the result of `?:`, `,`
//! or `=`, so such a result is promoted beforehand or converted.

use super::{Generator, INTEGERS};

impl Generator {
    fn literal(&mut self) -> String {
        match self.random.u32(..7) {
            0 => format!("{:#x}", self.random.u32(..)),
            1 => format!("{}ull", self.random.u64(..)),
            2 => format!("(-{}ll)", self.random.u64(..1 << 40)),
            3 => self
                .pick(&["'a'", "true", "LIMIT", "MASK", "Second", "sizeof(Whole)", "folded"])
                .to_owned(),
            4 => {
                self.pick(&["int(Narrow::High)", "alignof(Whole)", "(-2147483647 - 1)"]).to_owned()
            }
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
        match self.random.u32(..20) {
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
            10 => format!("({} ? +{a} : +{b})", self.pure(depth - 1)),
            11 => format!("int({})", self.real(depth - 1)),
            12 => format!("blend<{}, {}>({a}, {b})", self.pick(INTEGERS), self.random.u32(..3)),
            13 => format!("(Wrapped<{}>({a}) + {b}).value", self.pick(INTEGERS)),
            14 => format!("peek({a} ? table + 1 : {})", self.pointer(depth - 1)),
            15 => format!("total({a}, {b}, {})", self.pure(0)),
            16 => format!("bits({})", self.rounded(&a, &b)),
            17 => format!("({} == {})", self.pointer(depth - 1), self.pointer(0)),
            18 => format!("{}.y", self.vector(depth - 1)),
            _ => self.target(depth - 1),
        }
    }

    /// A `float` or `double` that takes one or two roundings.
    fn rounded(&mut self, a: &str, b: &str) -> String {
        let [ty, other] = [(); 2].map(|()| self.pick(&["float", "double"]));
        match self.random.u32(..4) {
            0 => format!("{ty}({a}) {} {b}", self.pick(&["+", "-", "*"])),
            1 => format!("{ty}({a}) / (({b} & 127) + 1)"),
            2 => {
                format!("{ty}({other}({a}) * {})", self.pick(&["0.1", "1e-3f", "-0.0f", "0x1.8p3"]))
            }
            _ => format!("{a} & 1 ? {ty}({b}) : -{other}({a})"),
        }
    }

    /// A small multiple of a quarter, which is never rounded.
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
        match self.random.u32(..20) {
            0..3 => {
                let target = self.target(1);
                self.assignment(&target, &a)
            }
            3 => {
                let target = format!("{}[{a} & 3]", self.pointer(1));
                self.assignment(&target, &b)
            }
            4 => {
                let [first, second] = [1, 0].map(|depth| self.object(depth));
                let target = format!("({a} & 1 ? {first} : {second}).{}", self.field());
                self.assignment(&target, &b)
            }
            5 => {
                let steps = ["counter++", "--counter", "(counter += 7)", "(++counter *= 3)"];
                self.pick(&steps).to_owned()
            }
            6 => format!("int({}.{})", self.object(1), self.pick(&["tick++", "turn--", "turn++"])),
            7 | 8 => format!("({a} {} +{b})", self.pick(&["&&", "||", ","])),
            9 => format!("({a} ? +{b} : +{})", self.effectful(depth - 1)),
            10 => format!("({a} >> ({b} & 7))"),
            11 => format!("log({a})"),
            12 => format!("Guard(log, {a}).id"),
            13 => format!("Couple{{unsigned({a}), unsigned({b})}}.digest()"),
            14 => {
                let callee = self.pick(&["churn", "churn", "(counter & 1 ? churn : scramble)"]);
                format!("{callee}({}, {})", self.cell(1), self.pure(1))
            }
            15 => format!("([&] {{ return +{a}; }}())"),
            16 => format!("int({}.id)", self.tracked(depth)),
            17 => format!("({} = {})[{a} & 3]", self.pointer_place(), self.pointer(1)),
            _ => match self.random.choice(&self.scope.lambdas) {
                Some(lambda) => format!("{lambda}(+{a})"),
                None => format!("same(+{a})"),
            },
        }
    }

    fn assignment(&mut self, target: &str, value: &str) -> String {
        let change = match self.random.u32(..8) {
            0..3 => format!("= {value}"),
            3 | 4 => format!("{} {value}", self.pick(&["^=", "|=", "&="])),
            5 => format!("{} (unsigned long){value}", self.pick(&["+=", "-=", "*="])),
            6 => format!("{} ({value} & 7) + 1", self.pick(&["/=", "%=", ">>="])),
            _ => format!("*= {value} & 1 ? 0.25f : 0.5f"),
        };
        format!("{}({target} {change})", self.pick(&["(long long)", "(unsigned)", "(short)"]))
    }
}
