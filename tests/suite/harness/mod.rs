//! What the tests share: translating, running kernels on a driver and under Oclgrind, and building
//! whole programs.
//!
//! ```ignore
//! harness::on_every_driver(|| {
//!     let program = Program::new("__global__ void fill(int* out, int n) { out[0] = n; }");
//!     let out = program.zeros::<i32>(1);
//!     program.kernel("fill").run(&[&out, &7]);
//!     assert_eq!(out.read(), [7]);
//! });
//! ```

mod arguments;
mod program;
mod seeds;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, thread};

pub use arguments::{Buffer, ByValue};
use cu2cl::{Translation, Translator};
pub use program::Program;
pub use seeds::check_random_programs;

/// Set in the copy of a test that runs under Oclgrind.
const UNDER_OCLGRIND: &str = "CU2CL_TEST_UNDER_OCLGRIND";

/// Set in a copy of tests that runs on one more driver, since Oclgrind has seen them already.
pub const ON_ANOTHER_DRIVER: &str = "CU2CL_TEST_ON_ANOTHER_DRIVER";

/// A path in the repository.
pub fn path(relative: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(relative)
}

#[track_caller]
pub fn translate(source: &str) -> Translation {
    Translator::new().translate_source("test.cu", source).unwrap_or_else(|error| panic!("{error}"))
}

/// Translates the file at this path in the repository.
#[track_caller]
pub fn translate_file(relative: &str) -> Translation {
    Translator::new().translate_file(path(relative)).unwrap_or_else(|error| panic!("{error}"))
}

/// More options for the installed driver, in the copy of a test that runs on Intel's.
pub fn build_options() -> Option<String> {
    env::var("CU2CL_BUILD_OPTIONS").ok()
}

/// Runs `test` on the installed driver, and then the whole calling test again under Oclgrind. A
/// race, divergent barrier or bad access there fails it. Call it once in a test.
pub fn on_every_driver(test: impl FnOnce()) {
    test();
    if [UNDER_OCLGRIND, ON_ANOTHER_DRIVER].iter().any(|name| env::var_os(name).is_some()) {
        return;
    }
    let name = thread::current().name().expect("a test's thread has its name").to_owned();
    let log = tempfile::NamedTempFile::new().unwrap();
    let output = succeed(
        Command::new("oclgrind")
            .args(["--data-races", "--check-api", "--max-errors", "5", "--local-mem-size", "65536"])
            // It cannot interpret all that its optimiser makes, nor an inlined `restrict`.
            .args(["--build-options", "-cl-opt-disable -Drestrict="])
            .arg("--log")
            .arg(log.path())
            .arg(env::current_exe().unwrap())
            .args(["--exact", &name, "--include-ignored"])
            // The `opencl3` crate opens a library by name, which Oclgrind's preloading would miss.
            .env("OPENCL_DYLIB_PATH", "liboclgrind-rt.so")
            .env(UNDER_OCLGRIND, "1"),
    );
    assert!(output.contains(" 1 passed"), "the test did not run under Oclgrind:\n{output}");
    let report = fs::read_to_string(log.path()).unwrap();
    assert!(report.is_empty(), "Oclgrind reports:\n{report}");
}

/// A command that reads OpenCL C 1.2. The variable `CLANG` names another than `clang-19`.
pub fn clang() -> Command {
    let mut command = Command::new(env::var_os("CLANG").unwrap_or_else(|| "clang-19".into()));
    command.args(["-x", "cl", "-cl-std=CL1.2", "-target", "spir64"]);
    command
}

/// Checks that clang takes this as OpenCL C 1.2, with no warning. `options` go to clang.
#[track_caller]
pub fn check_with_clang(opencl: &str, options: &[&str]) {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(file.path(), opencl).unwrap();
    let mut command = clang();
    let output = command.args(["-fsyntax-only", "-Werror"]).args(options).arg(file.path()).output();
    let output = output.unwrap_or_else(|error| panic!("cannot run {command:?}: {error}"));
    assert!(output.status.success(), "{opencl}\n{}", String::from_utf8_lossy(&output.stderr));
}

/// Builds a whole program with `cu2cl cc` and these options, runs it, and returns what it printed.
#[cfg(feature = "cli")]
#[track_caller]
pub fn run_whole_program(source: &Path, options: &[&str]) -> String {
    let directory = tempfile::tempdir().unwrap();
    let program = directory.path().join("program");
    let mut build = Command::new(env!("CARGO_BIN_EXE_cu2cl"));
    succeed(build.arg("cc").arg(source).args(options).arg("-o").arg(&program));
    succeed(&mut Command::new(&program))
}

/// Runs a command that must succeed, and returns its standard output.
#[track_caller]
pub fn succeed(command: &mut Command) -> String {
    let output = command.output().unwrap_or_else(|error| panic!("cannot run {command:?}: {error}"));
    let [stdout, stderr] =
        [&output.stdout, &output.stderr].map(|text| String::from_utf8_lossy(text));
    assert!(output.status.success(), "{command:?}: {}\n{stdout}\n{stderr}", output.status);
    stdout.into_owned()
}

#[test]
fn a_race_fails_a_test() {
    let outcome = std::panic::catch_unwind(|| {
        on_every_driver(|| {
            let program = Program::new("__global__ void race(int* out) { *out = threadIdx.x; }");
            program.kernel("race").block([2]).run(&[&program.zeros::<i32>(1)]);
        });
    });
    if env::var_os(UNDER_OCLGRIND).is_none() {
        let message = outcome.unwrap_err().downcast::<String>().unwrap();
        assert!(message.contains("data race"), "{message}");
    }
}
