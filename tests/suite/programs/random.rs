//! Random structs of library types, which the host and the device pass to each other and describe.

use std::fmt::Write;

use fastrand::Rng;

use super::fixture;
use crate::harness::{check_random_programs, run_whole_program};

const SCALARS: &[&str] = &[
    "bool",
    "char",
    "unsigned short",
    "int",
    "long long",
    "float",
    "double",
    "__half",
    "__nv_bfloat16",
];
const VECTOR_ELEMENTS: &[&str] =
    &["char", "uchar", "short", "ushort", "int", "uint", "long", "ulonglong", "float", "double"];
const PAIRS: &[&str] = &["__half2", "__nv_bfloat162", "cuFloatComplex", "cuDoubleComplex"];
/// Not `is_standard_layout`, for which nvcc's own device code can disagree with its host's.
const TRAITS: &[&str] = &[
    "is_trivially_copyable",
    "is_trivially_default_constructible",
    "is_trivially_destructible",
    "is_copy_assignable",
    "is_aggregate",
    "is_empty",
    "is_class",
    "is_arithmetic",
    "is_floating_point",
    "is_signed",
];
const RELATIONS: &[&str] = &["is_same", "is_convertible", "is_constructible", "is_assignable"];
const PROBES: &[&str] = &["Narrow", "Library", "Generic", "Sum"];
/// Keeps a struct within the room for a kernel's parameters.
const MOST_LEAVES: usize = 48;

#[test]
fn both_sides_see_the_same_types() {
    check_random_programs(&fixture("expect.h"), generate, |seed, source| {
        let compiler = if seed % 2 == 0 { "c++" } else { "clang++-19" };
        let options = ["-ccbin", compiler, "--expt-relaxed-constexpr", "-w"];
        assert_eq!(run_whole_program(source, &options), "passed\n");
    });
}

#[derive(Clone)]
struct Type {
    name: String,
    /// Each number in an object, which `@` stands for.
    leaves: Vec<String>,
}

impl Type {
    /// Its leaves, where its object is `path`.
    fn at(&self, path: &str) -> impl Iterator<Item = String> {
        self.leaves.iter().map(move |leaf| leaf.replace('@', path))
    }
}

struct Generator {
    random: Rng,
    /// Every type so far, each under a name of its own.
    types: Vec<Type>,
    definitions: String,
    facts: String,
}

fn generate(seed: u64) -> String {
    let random = Rng::with_seed(seed);
    let mut generator =
        Generator { random, types: Vec::new(), definitions: String::new(), facts: String::new() };
    (0..16).for_each(|_| _ = generator.any(2));
    let whole = generator.within_limit(|it| it.structure(3));
    generator.define(&whole.name, "Whole");
    let names: Vec<_> = generator.types.iter().map(|ty| ty.name.clone()).collect();
    for name in &names {
        generator.fact(&format!("sizeof({name})"));
        generator.fact(&format!("alignof({name})"));
        TRAITS.iter().for_each(|it| generator.fact(&format!("std::{it}<{name}>::value")));
        PROBES.iter().for_each(|it| generator.fact(&format!("{it}<{name}>::value")));
        let other = &names[generator.random.usize(..names.len())];
        RELATIONS
            .iter()
            .for_each(|it| generator.fact(&format!("std::{it}<{name}, {other}>::value")));
    }
    let leaves: String = whole.at("whole").map(|leaf| format!("    EXCHANGE({leaf});\n")).collect();
    include_str!("../../programs/random.cu.in")
        .replace("@TYPES@", &generator.definitions)
        .replace("@FACTS@", &generator.facts)
        .replace("@LEAVES@", &leaves)
}

impl Generator {
    fn pick(&mut self, choices: &[&'static str]) -> &'static str {
        choices[self.random.usize(..choices.len())]
    }

    fn fact(&mut self, expression: &str) {
        writeln!(self.facts, "    LOG({expression});").unwrap();
    }

    fn define(&mut self, spelling: &str, name: &str) {
        writeln!(self.definitions, "using {name} = {spelling};").unwrap();
    }

    fn add(&mut self, spelling: &str, leaves: Vec<String>) -> Type {
        let name = format!("T{}", self.types.len());
        self.define(spelling, &name);
        self.types.push(Type { name, leaves });
        self.types[self.types.len() - 1].clone()
    }

    fn within_limit(&mut self, mut make: impl FnMut(&mut Self) -> Type) -> Type {
        let mut types = std::iter::repeat_with(|| make(self));
        types.find(|ty| (1..=MOST_LEAVES).contains(&ty.leaves.len())).unwrap()
    }

    fn any(&mut self, depth: u32) -> Type {
        let components = |count| ["@.x", "@.y", "@.z", "@.w"].map(String::from)[..count].to_vec();
        let library = self.pick(&["std", "cuda::std"]);
        match self.random.u32(..if depth == 0 { 6 } else { 12 }) {
            0 | 1 => {
                let scalar = self.pick(SCALARS);
                self.add(scalar, vec!["@".into()])
            }
            2 | 3 => {
                let (element, count) = (self.pick(VECTOR_ELEMENTS), self.random.usize(1..=4));
                self.add(&format!("{element}{count}"), components(count))
            }
            4 => {
                let pair = self.pick(PAIRS);
                self.add(pair, components(2))
            }
            5 => match self.pick(&["Empty", "Small", "dim3"]) {
                "dim3" => self.add("dim3", components(3)),
                other => self.add(other, Vec::new()),
            },
            6 => {
                let (element, length) = (self.part(depth), self.random.usize(1..=3));
                let leaves =
                    (0..length).flat_map(|it| Vec::from_iter(element.at(&format!("@[{it}]"))));
                self.add(&format!("{library}::array<{}, {length}>", element.name), leaves.collect())
            }
            7 => {
                let (first, second) = (self.part(depth), self.part(depth));
                let leaves = first.at("@.first").chain(second.at("@.second")).collect();
                self.add(&format!("{library}::pair<{}, {}>", first.name, second.name), leaves)
            }
            8 | 9 => {
                let (mut names, mut leaves) = (Vec::new(), Vec::new());
                for index in 0..self.random.usize(1..=4) {
                    let element = self.part(depth);
                    leaves.extend(element.at(&format!("{library}::get<{index}>(@)")));
                    names.push(element.name);
                }
                self.add(&format!("{library}::tuple<{}>", names.join(", ")), leaves)
            }
            _ => self.structure(depth),
        }
    }

    /// A new type or, more often as they grow in number, an earlier small one.
    fn part(&mut self, depth: u32) -> Type {
        let earlier = self.types.get(self.random.usize(..40)).filter(|ty| ty.leaves.len() <= 8);
        earlier.cloned().unwrap_or_else(|| self.any(depth - 1))
    }

    fn structure(&mut self, depth: u32) -> Type {
        let (mut members, mut leaves, mut addressed) = (String::new(), Vec::new(), Vec::new());
        for index in 0..self.random.usize(2..=5) {
            let (ty, member) = (self.part(depth), format!("m{index}"));
            let name = &ty.name;
            let (declaration, path) = match self.random.u32(..8) {
                0 => (format!("alignas(32) {name} {member}"), format!("@.{member}")),
                1 => (format!("{name} {member}[2]"), format!("@.{member}[1]")),
                2 => {
                    leaves.push(format!("@.b{index}"));
                    let bits = self.random.u32(7..20);
                    (format!("unsigned b{index} : {bits}; {name} {member}"), format!("@.{member}"))
                }
                _ => (format!("{name} {member}"), format!("@.{member}")),
            };
            members += &format!("{declaration}; ");
            leaves.extend(ty.at(&path));
            addressed.push(member);
        }
        let mut base = self.pick(&["", "", "Empty", "float3", "std::pair<int, char>"]).to_owned();
        if !base.is_empty() {
            base.insert_str(0, ": ");
        }
        let name = format!("S{}", self.types.len());
        writeln!(self.definitions, "struct {name} {base} {{ {members}}};").unwrap();
        addressed.iter().for_each(|member| self.fact(&format!("offsetof({name}, {member})")));
        self.add(&name, leaves)
    }
}
