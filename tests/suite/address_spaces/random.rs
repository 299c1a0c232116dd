//! Random programs that juggle pointers, checked against a model of where each one points.

use std::fmt::Write;

use fastrand::Rng;

use crate::harness;

/// The arrays, one in each space. Element `i` of array `a` holds `10 * a + i`.
const ARRAYS: [&str; 4] = ["in", "tile", "own", "table"];
/// Every way to name a stored pointer. The structs' members come first.
const PLACES: [&str; 11] =
    ["s.a", "s.b", "t.a", "t.b", "u.a", "u.b", "p", "q", "r", "list[0]", "list[1]"];
/// How many kinds of step there are; the last few turn pointers into integers or bytes.
const STEPS: usize = 14;
const TYPED_STEPS: usize = 11;

const PRELUDE: &str = r#"
#include <cstring>
#define CHECK(condition) (report[0]++, report[1] = (condition) ? report[1] : __LINE__)
typedef const int* P;
struct Two { P a; int gap; P b; };
__constant__ const int table[4] = {30, 31, 32, 33};
__device__ P same(P p) { return p; }
__device__ P pick(int first, P a, P b) { return first ? a : b; }
__device__ void set(P* place, P value) { *place = value; }
__device__ void exchange(P& a, P& b) { P kept = a; a = b; b = kept; }
__device__ Two flipped(Two two) { return {two.b, 0, two.a}; }
__device__ P& member(void* two, int second) { return second ? ((Two*)two)->b : ((Two*)two)->a; }
__device__ size_t number(P p) { return (size_t)p; }
"#;

struct Generator {
    rng: Rng,
    kinds: usize,
    /// The value that each place points to.
    model: [usize; PLACES.len()],
}

impl Generator {
    fn place(&mut self) -> (usize, &'static str) {
        let index = self.rng.usize(..PLACES.len());
        (index, PLACES[index])
    }

    /// A pointer, and the value that it points to.
    fn pointer(&mut self) -> (String, usize) {
        if self.rng.bool() {
            let (index, place) = self.place();
            return (place.to_owned(), self.model[index]);
        }
        let (array, index) = (self.rng.usize(..ARRAYS.len()), self.rng.usize(..4));
        (format!("({} + {index})", ARRAYS[array]), 10 * array + index)
    }

    fn steps(&mut self, count: usize) -> String {
        let mut text = String::new();
        for _ in 0..count {
            let step = self.step(count / 3);
            let (index, place) = self.place();
            writeln!(text, "{step}\nCHECK(*{place} == {});", self.model[index]).unwrap();
        }
        text
    }

    /// One statement, with at most so many inside it. `in[0]` is false, and `in[1]` is true.
    fn step(&mut self, inner: usize) -> String {
        let ((to, place), (pointer, value)) = (self.place(), self.pointer());
        let ((other, other_value), choice) = (self.pointer(), self.rng.usize(..2));
        let chosen = if choice == 1 { value } else { other_value };
        let [target, source] = [(); 2].map(|()| self.rng.usize(..3));
        let [target_name, source_name] = [target, source].map(|index| ["s", "t", "u"][index]);
        let members = [self.model[2 * source], self.model[2 * source + 1]];
        let (text, value) = match self.rng.usize(..self.kinds) {
            0 | 1 => (format!("{place} = {pointer};"), value),
            2 => (format!("{place} = same({pointer});"), value),
            3 => (format!("{place} = pick(in[{choice}], {pointer}, {other});"), chosen),
            4 => (format!("set(&{place}, {pointer});"), value),
            5 => (format!("{place} = member(&{source_name}, in[{choice}]);"), members[choice]),
            6 => {
                let (from, second) = self.place();
                self.model.swap(to, from);
                return format!("exchange({place}, {second});");
            }
            7 => {
                self.model[2 * target..][..2].copy_from_slice(&[members[1], members[0]]);
                return format!("{target_name} = flipped({source_name});");
            }
            8 => return format!("if (in[{choice}]) {{\n{}}}", self.branch(choice == 1, inner)),
            9 => {
                return format!(
                    "for (int i = 0; i < in[{choice}]; i++) {{\n{}}}",
                    self.branch(choice == 1, inner)
                );
            }
            10 => {
                let (first, second) = (self.branch(choice == 0, inner), self.steps(inner));
                return format!("switch (in[{choice}]) {{\ncase 0:;\n{first}default:;\n{second}}}");
            }
            11 => (format!("{place} = (P)number({pointer});"), value),
            12 => (format!("{{ size_t n = (size_t){pointer} + 8; {place} = (P)(n - 8); }}"), value),
            _ => (format!("{{ P from = {pointer}; memcpy(&{place}, &from, 8); }}"), value),
        };
        self.model[to] = value;
        text
    }

    fn branch(&mut self, is_taken: bool, count: usize) -> String {
        let before = self.model;
        let text = self.steps(count);
        if !is_taken {
            self.model = before;
        }
        text
    }
}

fn function(seed: u64, kinds: usize) -> String {
    let mut generator = Generator { rng: Rng::with_seed(seed), kinds, model: [0; PLACES.len()] };
    let mut text = format!(
        "__device__ __noinline__ void f{seed}(int* in, int* tile, int* report) {{
        int own[4] = {{20, 21, 22, 23}}; Two s, t; __shared__ Two u; P p, q, r, list[2];\n"
    );
    // Most places start in one space, so that some pointers stay plain.
    let array = generator.rng.usize(..ARRAYS.len());
    for (index, place) in PLACES.iter().enumerate() {
        generator.model[index] = 10 * array + index % 4;
        writeln!(text, "{place} = {} + {};", ARRAYS[array], index % 4).unwrap();
    }
    text + &generator.steps(9) + "}\n"
}

#[test]
fn pointers_end_where_the_model_says() {
    let mut source = PRELUDE.to_owned();
    for (kernel, kinds) in (0..).zip([TYPED_STEPS, STEPS]) {
        let seeds = 8 * kernel..8 * (kernel + 1);
        source.extend(seeds.clone().map(|seed| function(seed, kinds)));
        let calls: String = seeds.map(|seed| format!("f{seed}(in, tile, report);")).collect();
        writeln!(
            source,
            "__global__ void k{kernel}(int* in, int* report) {{
            __shared__ int tile[4]; for (int i = 0; i < 4; i++) tile[i] = 10 + i; {calls} }}"
        )
        .unwrap();
    }
    super::check_kernels(&harness::translate(&source));
}
