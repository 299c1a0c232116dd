//! Random programs: classes of random layout, and functions of random statements that use them.

use fastrand::Rng;

pub const INTEGERS: &[&str] = &[
    "bool",
    "char",
    "unsigned char",
    "short",
    "unsigned short",
    "int",
    "unsigned",
    "long long",
    "unsigned long",
];

const FUNCTIONS: usize = 4;

pub struct Generator {
    pub random: Rng,
    /// The integers in scope that may be written.
    pub variables: Vec<String>,
    names: u32,
    loops: u32,
}

pub fn program(seed: u64) -> String {
    let mut generator =
        Generator { random: Rng::with_seed(seed), variables: Vec::new(), names: 0, loops: 0 };
    let (base_fields, own_fields) = (generator.fields("a"), generator.fields("b"));
    let functions: String = (0..FUNCTIONS).map(|index| generator.function(index)).collect();
    let calls: String = (0..FUNCTIONS)
        .map(|index| format!("log(f{index}(log, seed, shared[seed], global));\n"))
        .collect();
    include_str!("../../cxx/random.cu.in")
        .replace("@BASE_FIELDS@", &base_fields)
        .replace("@OWN_FIELDS@", &own_fields)
        .replace("@FUNCTIONS@", &functions)
        .replace("@CALLS@", &calls)
}

impl Generator {
    pub fn pick(&mut self, choices: &[&'static str]) -> &'static str {
        choices[self.random.usize(..choices.len())]
    }

    fn name(&mut self, prefix: &str) -> String {
        self.names += 1;
        format!("{prefix}{}", self.names)
    }

    fn fields(&mut self, prefix: &str) -> String {
        let field = |index| match self.random.u32(..3) {
            0 => {
                let (ty, bits) = self
                    .random
                    .choice([
                        ("int", 31),
                        ("unsigned", 31),
                        ("signed char", 8),
                        ("unsigned short", 16),
                    ])
                    .unwrap();
                format!("{ty} {prefix}{index} : {};\n", self.random.u32(1..=bits))
            }
            _ => format!("{} {prefix}{index};\n", self.pick(INTEGERS)),
        };
        (0..4).map(field).collect()
    }

    fn function(&mut self, index: usize) -> String {
        self.variables = vec!["seed".to_owned(), "counter".to_owned()];
        let body = self.statements(8, 3);
        format!(
            "__device__ int f{index}(Log& log, int seed, int* near, int* far) {{\nLOCALS\n{body}return DIGEST;\n}}\n"
        )
    }

    fn statements(&mut self, most: u32, depth: u32) -> String {
        let visible = self.variables.len();
        let statements =
            (0..self.random.u32(most / 2..=most)).map(|_| self.statement(depth) + "\n").collect();
        self.variables.truncate(visible);
        statements
    }

    fn block(&mut self, depth: u32) -> String {
        format!("{{\n{}}}", self.statements(4, depth - 1))
    }

    fn loop_body(&mut self, depth: u32) -> String {
        self.loops += 1;
        let body = self.block(depth);
        self.loops -= 1;
        body
    }

    fn statement(&mut self, depth: u32) -> String {
        if depth > 0 && self.random.u32(..3) == 0 {
            return self.compound(depth);
        }
        match self.random.u32(..12) {
            0 | 1 => format!("log({});", self.pure(3)),
            2 | 3 => format!("log({});", self.effectful(3)),
            4 => format!("{} = {};", self.target(2), self.effectful(2)),
            5 => {
                let (ty, value) = match self.random.bool() {
                    true => ("int&", self.cell(2)),
                    false => (self.pick(INTEGERS), self.effectful(2)),
                };
                let name = self.name("v");
                self.variables.push(name.clone());
                format!("{ty} {name} = {value};")
            }
            6 => format!("Guard {}(log, {});", self.name("guard"), self.pure(1)),
            7 => format!(
                "roaming = {} ? {} : roaming;",
                self.pure(1),
                self.pick(&["own", "near", "far"])
            ),
            8 => format!(
                "{}({}) = {};",
                self.pick(&["static_cast<Whole&>", "static_cast<Base&>"]),
                self.object(),
                self.object()
            ),
            9 if self.loops > 0 => {
                format!("if ({} & 1) {};", self.pure(1), self.pick(&["break", "continue"]))
            }
            10 => format!("if (({} & 15) == 9) return {};", self.pure(2), self.effectful(1)),
            _ => format!("{};", self.effectful(2)),
        }
    }

    fn compound(&mut self, depth: u32) -> String {
        let (name, test) = (self.name("n"), self.effectful(2));
        match self.random.u32(..6) {
            0 => format!("if ({test} & 1) {} else {}", self.block(depth), self.block(depth)),
            1 => format!(
                "for (int {name} = 0; {name} < 3; {test}, {name}++) {}",
                self.loop_body(depth)
            ),
            2 => format!(
                "{{ int {name} = 3; while ({name}-- && ({test} & 7)) {} }}",
                self.loop_body(depth)
            ),
            3 => format!(
                "{{ int {name} = 2; do {} while (({test} & 7) && {name}--); }}",
                self.loop_body(depth)
            ),
            4 => {
                let [a, b, c] = [(); 3].map(|()| self.block(depth));
                format!("switch ({test} & 3) {{ case 0: {a} default: {b} break; case 2: {c} }}")
            }
            _ => {
                let guard = self.name("guard");
                format!(
                    "{{ Guard {guard}(log, 5); if ({test} & 1) goto {name}; {} }} {name}:;",
                    self.block(depth)
                )
            }
        }
    }
}
