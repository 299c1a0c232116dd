//! C++ in device code. Each program in `tests/cxx` logs the same numbers on the device as when the
//! host's compiler builds it, and so do random ones, even if their threads are suspended at each.

mod random;

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use cu2cl::Translator;

use crate::harness::{self, Program};

/// As in `log.h`.
const THREADS: usize = 8;
const LOG_LENGTH: usize = 512;

/// The compiler that an environment variable names, or else the usual one.
fn compiler(variable: &str, usual: &str) -> Command {
    Command::new(env::var_os(variable).unwrap_or_else(|| usual.into()))
}

fn clang() -> Command {
    let mut clang = compiler("CLANG", "clang-19");
    clang.arg("--driver-mode=g++");
    clang
}

fn is_cxx20(source: &Path) -> bool {
    source.ends_with("cxx20.cu")
}

fn on_host(mut compiler: Command, source: &Path) -> Vec<i64> {
    let directory = tempfile::tempdir().unwrap();
    let program = directory.path().join("program");
    let standard = if is_cxx20(source) { "-std=c++20" } else { "-std=c++17" };
    harness::succeed(
        compiler.args([standard, "-w", "-x", "c++"]).arg(source).arg("-o").arg(&program),
    );
    harness::succeed(&mut Command::new(program)).lines().map(|line| line.parse().unwrap()).collect()
}

fn on_device(source: &Path, is_resumable: bool) -> Vec<i64> {
    let mut translator = Translator::new();
    if is_resumable {
        translator.resumable(true).define("SUSPENDS", "1");
    }
    translator.standard(if is_cxx20(source) { 202002 } else { 201703 });
    let translation = translator.translate_file(source).unwrap_or_else(|error| panic!("{error}"));
    let program = Program::build(&translation);
    let (entries, memory) =
        (program.zeros::<i64>(THREADS * LOG_LENGTH), program.zeros::<i32>(THREADS * 64));
    program.kernel("run").block([THREADS]).run(&[&entries, &memory]);
    entries.read()
}

/// Checks the device's log against the host's, and returns it.
fn compare(compiler: Command, source: &Path) -> Vec<i64> {
    let expected = on_host(compiler, source);
    assert!(expected.iter().any(|&entry| entry != 0), "{} logs nothing", source.display());
    assert_logs(source, false, &expected);
    expected
}

fn assert_logs(source: &Path, is_resumable: bool, expected: &[i64]) {
    let found = on_device(source, is_resumable);
    assert_eq!(expected.len(), found.len());
    for (index, (expected, found)) in expected.iter().zip(found).enumerate() {
        let (thread, entry) = (index / LOG_LENGTH, index % LOG_LENGTH);
        assert_eq!(found, *expected, "entry {entry} of thread {thread} in {}", source.display());
    }
}

macro_rules! programs {
    ($($name:ident)*) => {
    $(
        #[test]
        fn $name() {
            let source = harness::path(concat!("tests/cxx/", stringify!($name), ".cu"));
            harness::on_every_driver(|| drop(compare(compiler("CXX", "c++"), &source)));
        }
    )*

    mod resumable {$(
        #[test]
        fn $name() {
            let source = super::harness::path(concat!("tests/cxx/", stringify!($name), ".cu"));
            super::assert_logs(&source, true, &super::on_host(super::compiler("CXX", "c++"), &source));
        }
    )*}};
}

programs!(captures classes constants cxx20 exceptions extensions layout lifetimes loops order references templates);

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
fn an_assigned_bit_field_is_not_an_object() {
    let message = refusal(
        "struct S { int a : 3, b : 3; }; __global__ void k(S* s, int c) { (s->a = c) += 1; }",
    );
    assert!(message.contains("an assignment to a bit-field"), "{message}");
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

#[test]
fn instances_read_as_if_ported() {
    let opencl = harness::translate(
        "struct Sum { __device__ int operator()(int a, int b) const { return a + b; } };
         template <int Size> __global__ void fold(int* data) {
             Sum combine;
             auto twice = [](int x) { return 2 * x; };
             if (Size >= 512) data[0] = 512;
             if (Size >= 64) data[0] = combine(data[0], twice(data[1]));
         }
         template __global__ void fold<128>(int*);",
    )
    .opencl;
    let kernel =
        "fold_128(__global int* data) {\n    data[0] = Sum_call(data[0], fold_twice(data[1]));\n}";
    assert!(opencl.contains(kernel), "{opencl}");
}
