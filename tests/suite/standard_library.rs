//! The standard headers. Each file checks itself, under the host's compiler and in translation.

use std::process::Command;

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
fn libcudacxx() {
    check_on_device("tests/standard_library/libcudacxx.cu");
}
