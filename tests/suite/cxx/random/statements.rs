//! Random statements. Every loop and backward jump is bounded by a counter that nothing else names.

use super::{Generator, INTEGERS};

impl Generator {
    pub fn statements(&mut self, most: u32, depth: u32) -> String {
        let outer = self.scope.clone();
        let statements =
            (0..self.random.u32(most / 2..=most)).map(|_| self.statement(depth) + "\n").collect();
        self.scope = outer;
        statements
    }

    fn block(&mut self, depth: u32) -> String {
        format!("{{\n{}}}", self.statements(3, depth - 1))
    }

    /// A block in which these jumps are allowed too.
    fn block_with(&mut self, jumps: &[&str], depth: u32) -> String {
        let outer = self.scope.jumps.len();
        self.scope.jumps.extend(jumps.iter().map(|jump| jump.to_string()));
        let block = self.block(depth);
        self.scope.jumps.truncate(outer);
        block
    }

    fn statement(&mut self, depth: u32) -> String {
        match self.random.u32(..20) {
            0..6 if depth > 0 => self.compound(depth),
            6 | 7 => format!("log({});", self.pure(3)),
            8 | 9 => format!("log({});", self.effectful(2)),
            10..13 => self.declaration(depth),
            13..16 => self.copy(),
            16 | 17 => match self.random.choice(&self.scope.jumps).cloned() {
                Some(jump) => format!("if ({} & 1) {jump};", self.pure(1)),
                None => format!("{};", self.tracked(2)),
            },
            18 => format!("if (({} & 15) == 9) return {};", self.pure(1), self.effectful(1)),
            _ => format!("{};", self.effectful(2)),
        }
    }

    /// An assignment of something other than a number.
    fn copy(&mut self) -> String {
        match self.random.u32(..9) {
            0..3 => format!("{} = {};", self.pointer_place(), self.pointer(2)),
            3 => format!("exchange({}, {});", self.pointer_place(), self.pointer_place()),
            4 => format!("{} = {};", self.pick(&["view", "other"]), self.view(1)),
            5 => format!("wandering = &{};", self.object(1)),
            6 => format!("handle = &{};", self.pick(&["roaming", "list[1]", "view.second"])),
            7 => format!("{} = {};", self.vector_place(), self.vector(2)),
            _ => {
                let part = self.pick(&["Whole", "Base", "Side", "Empty"]);
                format!("static_cast<{part}&>({}) = {};", self.object(1), self.object(1))
            }
        }
    }

    fn declaration(&mut self, depth: u32) -> String {
        let name = self.name("v");
        let (head, value, named) = match self.random.u32(..11) {
            0 | 1 => (self.pick(INTEGERS), self.effectful(2), &mut self.scope.integers),
            2 => ("int&", self.cell(2), &mut self.scope.integers),
            3 => ("int*", self.pointer(2), &mut self.scope.pointers),
            4 => ("Tracked", self.tracked(2), &mut self.scope.tracked),
            5 => ("Tracked&&", self.new_tracked(1), &mut self.scope.tracked),
            6 => ("auto&&", self.holder(1) + ".first", &mut self.scope.tracked),
            7 => {
                return format!("Tracked {name}[] = {{{}, {}}};", self.tracked(1), self.tracked(1));
            }
            8 => {
                let [a, b] = [(); 2].map(|()| self.effectful(1));
                return format!(
                    "auto [{name}, {name}b] = Couple{{unsigned({a}), unsigned({b})}}; log({name} - {name}b);"
                );
            }
            _ if depth > 0 => ("auto", self.lambda(depth), &mut self.scope.lambdas),
            _ => return format!("Guard {name}(log, {});", self.pure(1)),
        };
        named.push(name.clone());
        format!("{head} {name} = {value};")
    }

    fn lambda(&mut self, depth: u32) -> String {
        let [own, parameter] = ["own", "argument"].map(|prefix| self.name(prefix));
        let (outer, value) = (self.scope.clone(), self.pure(1));
        // Nothing keeps a pointer into these, which could outlive the copy.
        let copied = self.pick(&["counter", "given", "other", "pun", "pixel", "kept"]);
        let ty = self.pick(&["auto", "short", "unsigned"]);
        self.scope.jumps.clear();
        self.scope.integers.extend([own.clone(), parameter.clone()]);
        let body = self.statements(2, depth - 1);
        self.scope = outer;
        format!(
            "[&, {copied}, {own} = +{value}]({ty} {parameter}) mutable -> int {{\n{body}return {own} ^= {parameter};\n}}"
        )
    }

    fn compound(&mut self, depth: u32) -> String {
        let (name, test) = (self.name("n"), self.effectful(2));
        let choice = self.random.u32(..11);
        let body = match choice {
            0..5 => self.block_with(&["break", "continue"], depth),
            5 => self.block_with(&["break"], depth),
            6 => self.block_with(&[&format!("goto {name}")], depth),
            7 => self.block_with(&[&format!("if ({name}++ < 2) goto {name}")], depth),
            _ => self.block(depth),
        };
        match choice {
            0 => format!("for (int {name} = 0; {name} < 3; {test}, {name}++) {body}"),
            1 => format!("{{ int {name} = 3; while ({name}-- && ({test} & 7)) {body} }}"),
            2 => format!("{{ int {name} = 2; do {body} while (({test} & 7) && {name}--); }}"),
            3 => format!(
                "{{ int {name} = 3; while (Tracked {name}b = {}) if ({name}--) {body} else break; }}",
                self.tracked(1)
            ),
            4 => format!(
                "for (int& {name} : Span<int>{{{}}}) {{ {name} ^= 5; {body} }}",
                self.pointer(1)
            ),
            5 => {
                let [second, third] = [(); 2].map(|()| self.block_with(&["break"], depth));
                format!(
                    "switch ({test} & 3) {{ case 0: {body} default: {second} break; case 2: {third} }}"
                )
            }
            6 => {
                format!("{{ Guard {name}(log, 5); if ({test} & 1) goto {name}; {body} }} {name}:;")
            }
            7 => format!(
                "{{ int {name} = 0; {name}: Guard {name}b(log, 6); {body} if (!{name}++) goto {name}; }}"
            ),
            8 => format!("if (Tracked {name} = {}; {test} & 1) {body}", self.tracked(1)),
            _ => format!("if ({test} & 1) {body} else {}", self.block(depth)),
        }
    }
}
