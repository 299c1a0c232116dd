//! Random lvalues, pointers and values of classes. Only `tracked` has effects.

use super::Generator;

impl Generator {
    /// An index below four.
    pub fn index(&mut self, depth: u32) -> String {
        match depth {
            0 => self.random.u32(..4).to_string(),
            _ => format!("{} & 3", self.pure(depth - 1)),
        }
    }

    /// An `int*` that may be written.
    pub fn pointer_place(&mut self) -> String {
        let members = ["view.first", "view.second", "other.first", "link.next->cells"];
        match self.random.u32(..6) {
            0..3 => self.random.choice(&self.scope.pointers).unwrap().clone(),
            3 => self.pick(&["list[0]", "list[counter & 1]", "(*handle)"]).to_owned(),
            _ => self.pick(&members).to_owned(),
        }
    }

    /// A pointer to four `int`, or an array of them.
    pub fn pointer(&mut self, depth: u32) -> String {
        let inner = depth.saturating_sub(1);
        match self.random.u32(..if depth == 0 { 4 } else { 10 }) {
            0 | 1 => self.random.choice(&self.arrays).unwrap().to_string(),
            2 | 3 => self.pointer_place(),
            4 | 5 => {
                let [a, b] = [(); 2].map(|()| self.pointer(inner));
                format!("({} ? +{a} : {b})", self.pure(inner))
            }
            6 => format!("passed({})", self.pointer(inner)),
            7 => format!("flipped({}).first", self.view(inner)),
            8 => {
                let through = self.pick(&["char*", "unsigned long"]);
                format!("((int*)(({through}){} + 8) - 2)", self.pointer(inner))
            }
            _ => format!("({}.cells + 0)", self.object(inner)),
        }
    }

    pub fn view(&mut self, depth: u32) -> String {
        match self.random.u32(..4) {
            0 => format!("View{{{}, 2, {}}}", self.pointer(depth), self.pointer(depth)),
            1 => format!("({} ? view : other)", self.pure(depth)),
            _ => self.pick(&["view", "other"]).to_owned(),
        }
    }

    /// An `int` that may be written, in any address space.
    pub fn cell(&mut self, depth: u32) -> String {
        let inner = depth.saturating_sub(1);
        match self.random.u32(..if depth == 0 { 4 } else { 9 }) {
            0..4 => format!("{}[{}]", self.pointer(depth), self.index(depth)),
            4 => format!("({} ? {} : {})", self.pure(inner), self.cell(inner), self.cell(inner)),
            5 => format!("larger({}, {})", self.cell(inner), self.cell(inner)),
            6 => format!("Span<int>{{{}}}[{}]", self.pointer(inner), self.index(inner)),
            7 => format!("{}.{}", self.vector_place(), self.pick(&["x", "y", "z", "w"])),
            _ => format!("{}.at({})", self.object(inner), self.index(inner)),
        }
    }

    /// An integer of any type that may be written; perhaps a bit-field.
    pub fn target(&mut self, depth: u32) -> String {
        match self.random.u32(..9) {
            0 | 1 => self.cell(depth),
            2..5 => self.random.choice(&self.scope.integers).unwrap().clone(),
            5 => {
                let whole = self.pick(&["pun", "pun", "((Pun*)far)[1]", "(*(Pun*)roaming)"]);
                let parts = ["word", "bytes[counter & 3]", "halves[1]", "parts.low", "parts.high"];
                format!("{whole}.{}", self.pick(&parts))
            }
            6 => self.pick(&["pixel.x", "pixel.w", "((uchar4*)near)->y", "kept.id"]).to_owned(),
            _ => format!("{}.{}", self.object(depth), self.field()),
        }
    }

    pub fn field(&mut self) -> &'static str {
        self.pick(&["a0", "a1", "a2", "a3", "b0", "b1", "b2", "b3", "tick", "turn"])
    }

    /// A `Whole` that may be written.
    pub fn object(&mut self, depth: u32) -> String {
        let inner = depth.saturating_sub(1);
        match self.random.u32(..if depth == 0 { 1 } else { 6 }) {
            0..3 => self.pick(&["mine", "theirs", "(*stored)", "(*tiled)", "(*wandering)"]).into(),
            3 => format!("({} ? {} : {})", self.pure(0), self.object(inner), self.object(inner)),
            4 => format!("either({}, {}, {})", self.pure(0), self.object(inner), self.object(0)),
            _ => {
                let base = self.pick(&["Base", "Side", "Empty"]);
                format!("(*static_cast<Whole*>(static_cast<{base}*>(&{})))", self.object(inner))
            }
        }
    }

    pub fn vector_place(&mut self) -> &'static str {
        self.pick(&["quad", "quad", "(*(int4*)own)", "((int4*)near)[1]", "(*(int4*)far)"])
    }

    pub fn vector(&mut self, depth: u32) -> String {
        match self.random.u32(..if depth == 0 { 1 } else { 4 }) {
            0 => self.vector_place().to_owned(),
            1 => format!("make_int4({})", [(); 4].map(|()| self.pure(depth - 1)).join(", ")),
            2 => format!("({} ^ {})", self.vector(depth - 1), self.vector(depth - 1)),
            _ => format!("({} ? {} : {})", self.pure(0), self.vector(depth - 1), self.vector(0)),
        }
    }

    /// A `Tracked` of any category.
    pub fn tracked(&mut self, depth: u32) -> String {
        let variable = self.random.choice(&self.scope.tracked).unwrap().clone();
        let inner = depth.saturating_sub(1);
        match self.random.u32(..if depth == 0 { 2 } else { 8 }) {
            0 => variable,
            1 => format!("static_cast<Tracked&&>({variable})"),
            2 => format!("({variable} = {})", self.tracked(inner)),
            3 => format!("({}, {})", self.effectful(inner), self.tracked(inner)),
            4 => format!("{}.second", self.holder(inner)),
            _ => self.new_tracked(inner),
        }
    }

    /// A prvalue of `Tracked`.
    pub fn new_tracked(&mut self, depth: u32) -> String {
        match self.random.u32(..if depth == 0 { 2 } else { 6 }) {
            0 => format!("Tracked(log, {})", self.effectful(depth)),
            1 => format!("passed({})", self.tracked(depth)),
            2 => format!("({} << {})", self.tracked(depth), self.effectful(depth - 1)),
            3 => format!("[&] {{ return {}; }}()", self.new_tracked(depth - 1)),
            _ => {
                let (test, new) = (self.effectful(depth - 1), self.new_tracked(depth - 1));
                format!("({test} & 1 ? {new} : {})", self.tracked(0))
            }
        }
    }

    pub fn holder(&mut self, depth: u32) -> String {
        format!("Holder{{{}, {}}}", self.tracked(depth), self.tracked(depth))
    }
}
