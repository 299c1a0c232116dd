//! The standard headers. Each file checks itself, under the host's compiler and in translation.

use std::process::Command;

use cu2cl::Translator;

use crate::harness::{Program, on_every_driver, path, succeed, translate_file};

/// Runs a file that includes `tests/standard_library/check.h` as a kernel.
fn check_on_device(file: &str) {
    on_every_driver(|| {
        let program = Program::build(&translate_file(file));
        let failed_line = program.buffer(&[-1]);
        program.kernel("run").grid([1]).block([1]).run(&[&failed_line, &1i32]);
        assert_eq!(failed_line.read(), [0], "the check on this line of {file} failed");
    });
}

/// Runs it as a C++ program first, which shows that its expectations are C++'s.
pub fn check_on_host_and_device(file: &str) {
    let directory = tempfile::tempdir().unwrap();
    let program = directory.path().join("program");
    let mut compile = Command::new("c++");
    succeed(
        compile.args(["-std=c++17", "-w", "-x", "c++"]).arg(path(file)).arg("-o").arg(&program),
    );
    assert_eq!(succeed(&mut Command::new(program)), "0", "this line of {file} is wrong");
    check_on_device(file);
}

#[test]
fn c_headers() {
    check_on_host_and_device("tests/standard_library/c.cu");
}

#[test]
fn traits_and_limits() {
    check_on_host_and_device("tests/standard_library/traits.cu");
}

#[test]
fn containers_and_algorithms() {
    check_on_host_and_device("tests/standard_library/containers.cu");
}

#[test]
fn references_moves_and_swaps() {
    check_on_host_and_device("tests/standard_library/values.cu");
}

#[test]
fn libcudacxx() {
    check_on_device("tests/standard_library/libcudacxx.cu");
}

#[test]
fn an_index_out_of_range_traps_in_at() {
    let source = "#include <array>
        __global__ void fetch(int* out, int index) { *out = std::array<int, 2>{5, 6}.at(index); }";
    let program = Program::build(&Translator::new().translate_source("at.cu", source).unwrap());
    for (index, value, has_trapped) in [(1, 6, false), (2, 0, true)] {
        let out = program.zeros::<i32>(1);
        let failure = program.kernel("fetch").failure(&[&out, &index]);
        assert_eq!(out.read(), [value]);
        assert_eq!(failure.is_some(), has_trapped);
    }
}

#[test]
fn what_has_no_exact_answer_is_refused() {
    for value in [
        "std::numeric_limits<__int128>::is_integer",
        "cuda::std::numeric_limits<__nv_fp8_e4m3>::is_signed",
        "cuda::std::complex<float>().real() > 0",
    ] {
        let source = format!(
            "#include <cuda_fp8.h>\n#include <cuda/std/limits>
            #include <cuda/std/complex>
            __global__ void k(bool* out) {{ *out = {value}; }}"
        );
        let error = Translator::new().translate_source("input.cu", &source).unwrap_err();
        assert!(matches!(error.diagnostics[0].code, "incomplete-type" | "unsupported"), "{error}");
    }
}
