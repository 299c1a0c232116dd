//! Random programs: classes of random layout, and functions of random statements that use them.
//!
//! Nothing in them is undefined or unspecified, but for reading a union or a vector as another
//! type, which CUDA code does and all its compilers allow.

mod numbers;
mod objects;
mod statements;

use fastrand::Rng;

use super::{assert_logs, clang, compare, compiler, on_host};
use crate::harness;

const INTEGERS: &[&str] = &[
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
const BIT_FIELDS: [(&str, u32); 6] = [
    ("bool", 1),
    ("signed char", 8),
    ("unsigned short", 16),
    ("int", 32),
    ("unsigned", 32),
    ("long long", 64),
];
const FUNCTIONS: usize = 4;

#[test]
fn programs_log_the_same_as_on_the_host() {
    harness::check_random_programs(&harness::path("tests/cxx/log.h"), program, |_, source| {
        let expected = compare(clang(), source);
        assert_logs(source, true, &expected);
        let agree = expected == on_host(compiler("CXX", "c++"), source);
        assert!(agree, "the host's compilers differ on {}", source.display());
    });
}

struct Generator {
    random: Rng,
    names: u32,
    scope: Scope,
    /// The arrays that this function points into. With few, its pointers need no tags.
    arrays: Vec<&'static str>,
}

/// What a statement may name.
#[derive(Clone, Default)]
struct Scope {
    /// Integers that may be written.
    integers: Vec<String>,
    /// Variables that point to four `int`.
    pointers: Vec<String>,
    tracked: Vec<String>,
    /// Lambdas from an integer to an integer.
    lambdas: Vec<String>,
    /// The `break`, `continue` and `goto` statements that are allowed.
    jumps: Vec<String>,
}

fn program(seed: u64) -> String {
    let mut generator = Generator {
        random: Rng::with_seed(seed),
        names: 0,
        scope: Scope::default(),
        arrays: Vec::new(),
    };
    let mut bases = ["Base", "Side", "Empty"];
    generator.random.shuffle(&mut bases);
    let (functions, calls): (String, String) =
        (0..FUNCTIONS).map(|index| generator.function(index)).unzip();
    include_str!("../../../cxx/random.cu.in")
        .replace("@BASES@", &bases.join(", "))
        .replace("@BASE_FIELDS@", &generator.fields("a"))
        .replace("@OWN_FIELDS@", &generator.fields("b"))
        .replace("@FUNCTIONS@", &functions)
        .replace("@CALLS@", &calls)
}

impl Generator {
    fn pick(&mut self, choices: &[&'static str]) -> &'static str {
        choices[self.random.usize(..choices.len())]
    }

    fn name(&mut self, prefix: &str) -> String {
        self.names += 1;
        format!("{prefix}{}", self.names)
    }

    fn fields(&mut self, prefix: &str) -> String {
        let field = |index| {
            let (ty, bits) = self.random.choice(BIT_FIELDS).unwrap();
            let width = self.random.u32(1..=bits);
            match self.random.u32(..10) {
                0..4 => format!("{ty} {prefix}{index} : {width};\n"),
                4 => format!("{ty} : {}, {prefix}{index} : {width};\n", width / 3),
                5 => format!("alignas(8) {ty} {prefix}{index};\n"),
                _ => format!("{} {prefix}{index};\n", self.pick(INTEGERS)),
            }
        };
        (0..4).map(field).collect()
    }

    /// A function, and a call of it.
    fn function(&mut self, index: usize) -> (String, String) {
        let (array, given) = self
            .random
            .choice([("near", "shared[seed] + 4"), ("far", "global + 4"), ("row", "rows[seed]")])
            .unwrap();
        self.arrays = vec!["own", "near", "far", "row", "mine.cells", "tiled->cells", "(&quad.x)"];
        self.random.shuffle(&mut self.arrays);
        self.arrays.truncate(self.random.usize(..5));
        self.arrays.push(array);
        self.scope = Scope {
            integers: vec!["seed".into(), "counter".into()],
            pointers: vec!["roaming".into(), "given".into()],
            tracked: vec!["kept".into()],
            ..Scope::default()
        };
        let body = self.statements(8, 3);
        (
            format!("__device__ int f{index}(PARAMETERS) {{\nLOCALS\n{body}return DIGEST;\n}}\n"),
            format!("log(f{index}(log, seed, shared[seed], global, {given}));\n"),
        )
    }
}
