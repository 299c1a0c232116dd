//! C++ in device code. Each program in `tests/cxx` logs the same numbers on the device as when the
//! host's compiler builds it, and so do random ones.

mod expressions;
mod generator;

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use cu2cl::Translator;

use crate::harness::{self, Program};

/// As in `log.h`.
const THREADS: usize = 8;
const LOG_LENGTH: usize = 512;

fn on_host(source: &Path) -> Vec<i64> {
    let directory = tempfile::tempdir().unwrap();
    let program = directory.path().join("program");
    let mut compiler = Command::new(env::var_os("CXX").unwrap_or_else(|| "c++".into()));
    harness::succeed(
        compiler.args(["-std=c++17", "-w", "-x", "c++"]).arg(source).arg("-o").arg(&program),
    );
    harness::succeed(&mut Command::new(program)).lines().map(|line| line.parse().unwrap()).collect()
}

fn on_device(source: &Path) -> Vec<i64> {
    let translation =
        Translator::new().translate_file(source).unwrap_or_else(|error| panic!("{error}"));
    let program = Program::build(&translation);
    let (entries, memory) =
        (program.zeros::<i64>(THREADS * LOG_LENGTH), program.zeros::<i32>(THREADS * 64));
    program.kernel("run").block([THREADS]).run(&[&entries, &memory]);
    entries.read()
}

fn compare(source: &Path) {
    let (expected, found) = (on_host(source), on_device(source));
    assert!(expected.iter().any(|&entry| entry != 0), "{} logs nothing", source.display());
    assert_eq!(expected.len(), found.len());
    for (index, (expected, found)) in expected.iter().zip(found).enumerate() {
        let (thread, entry) = (index / LOG_LENGTH, index % LOG_LENGTH);
        assert_eq!(found, *expected, "entry {entry} of thread {thread} in {}", source.display());
    }
}

macro_rules! programs {
    ($($name:ident)*) => {$(
        #[test]
        fn $name() {
            harness::on_every_driver(|| compare(&harness::path(concat!("tests/cxx/", stringify!($name), ".cu"))));
        }
    )*};
}

programs!(constants layout lifetimes loops order references templates);

/// `CU2CL_RANDOM_PROGRAMS` sets how many programs there are, and `CU2CL_RANDOM_SEED` the first's
/// seed. A program that fails is kept, and the failure names its file.
#[test]
fn random_programs() {
    let setting =
        |name, default| env::var(name).map_or(default, |text| text.parse::<u64>().unwrap());
    let first = setting("CU2CL_RANDOM_SEED", 0);
    let directory = tempfile::tempdir().unwrap().keep();
    fs::copy(harness::path("tests/cxx/log.h"), directory.join("log.h")).unwrap();
    let failures: Vec<u64> = (first..first + setting("CU2CL_RANDOM_PROGRAMS", 3))
        .filter(|&seed| {
            let source = directory.join(format!("{seed}.cu"));
            fs::write(&source, generator::program(seed)).unwrap();
            std::panic::catch_unwind(|| compare(&source)).is_err()
        })
        .collect();
    assert!(failures.is_empty(), "the seeds {failures:?} fail; see {}", directory.display());
    fs::remove_dir_all(directory).unwrap();
}

fn refusal(source: &str) -> String {
    Translator::new().translate_source("test.cu", source).expect_err("it is refused").to_string()
}

#[test]
fn undefined_behaviour_is_not_constant() {
    for (body, reason) in [
        ("return 1 / (n - 1);", "divides by zero"),
        ("return 2147483647 + n;", "does not fit"),
        ("return 1 << (n + 31);", "shift"),
        ("int a[1] = {}; return a[n];", "past the end"),
        ("const int* p = nullptr; { int x = n; p = &x; } return *p;", "lifetime has ended"),
        ("union { int a; float b; } u = {n}; return u.b;", "inactive member"),
        ("return f(n + 1);", "more than 512 deep"),
        ("int a[1 << 28] = {}; a[(1 << 28) - 1] = n; return 1;", "20,000,000 steps"),
    ] {
        let message = refusal(&format!(
            "constexpr __device__ int f(int n) {{ {body} }}
             __global__ void k(int* out) {{ constexpr int x = f(1); *out = x; }}"
        ));
        assert!(message.contains(reason), "{body}\n{message}");
    }
}

#[test]
fn a_chosen_bit_field_is_refused() {
    let message = refusal(
        "struct S { int a : 3, b : 3; }; __global__ void k(S* s, int c) { (c ? s->a : s->b) = 1; }",
    );
    assert!(message.contains("a bit-field as the result of `?:`"), "{message}");
}

#[test]
fn a_macro_is_safe_to_edit_or_guarded() {
    let opencl = harness::translate(
        "#define FREE 3\n#define SIZE 4\n#define SCALE 0.25f\nconstexpr float twice = 2 * SCALE;
         __global__ void k(float* out) {
             __shared__ float tile[SIZE];
             tile[0] = FREE * SCALE;
             *out = tile[0] + twice;
         }",
    )
    .opencl;
    let edited = |from: &str, to: &str| {
        assert!(opencl.contains(from), "{opencl}");
        let file = tempfile::NamedTempFile::new().unwrap();
        fs::write(file.path(), opencl.replace(from, to)).unwrap();
        harness::clang().arg("-fsyntax-only").arg(file.path()).output().unwrap().status.success()
    };
    assert!(edited("#define FREE 3", "#define FREE 5"));
    assert!(!edited("#define SIZE 4", "#define SIZE 5"));
    assert!(!opencl.contains("SCALE"), "{opencl}");
}
