//! Whole programs: `cu2cl cc`, the runtime and the toolkit.
#![cfg(feature = "cli")]

mod building;
mod cache;
mod crossing;
mod devices;
mod files;
mod interface;
mod launches;
mod libraries;
mod one_view;
mod random;
mod runtime;
mod streams;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;
use std::{env, fs};

use tempfile::{TempDir, tempdir};

use crate::harness::{path, run_whole_program, succeed};

fn fixture(name: &str) -> PathBuf {
    path("tests/programs").join(name)
}

fn cu2cl(subcommand: &str, directory: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_cu2cl"));
    command.arg(subcommand).current_dir(directory);
    command
}

/// Builds `a.out` in a new folder.
fn build(source: &Path, options: &[&str]) -> TempDir {
    let directory = tempdir().unwrap();
    succeed(cu2cl("cc", directory.path()).arg(source).args(options));
    directory
}

fn program(directory: &TempDir) -> Command {
    Command::new(directory.path().join("a.out"))
}

/// A hang is a failure.
fn bounded(directory: &TempDir) -> Command {
    let mut command = Command::new("timeout");
    command.args(["--signal=KILL", "300"]).arg(directory.path().join("a.out"));
    command
}

/// Makes PoCL pass for other drivers, as `other_devices.cpp` says.
pub fn disguised(command: &mut Command) -> &mut Command {
    static LAYER: LazyLock<PathBuf> = LazyLock::new(|| {
        let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
        let mut compiler = Command::new("c++");
        compiler.args(["-std=c++17", "-shared", "-fPIC"]).current_dir(&folder);
        succeed(compiler.arg(fixture("runtime/other_devices.cpp")));
        let layer = Path::new(env!("CARGO_TARGET_TMPDIR")).join("other_devices.so");
        fs::rename(folder.path().join("a.out"), &layer).unwrap();
        layer
    });
    command.env("OPENCL_LAYERS", &*LAYER).env_remove("CU2CL_DEVICE")
}

/// The values of `CU2CL_SVM`.
const MEMORIES: [&str; 3] = ["fine", "coarse", "off"];

/// On devices that do not reach the host's memory as a CPU does.
fn with_own_memory<'c>(command: &'c mut Command, memory: &str) -> &'c mut Command {
    disguised(command).env("KINDS", "rr").env("CU2CL_SVM", memory)
}

/// Whether it succeeded, its output and its messages.
fn outcome(command: &mut Command) -> (bool, String, String) {
    let output = command.output().unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
    (output.status.success(), stdout, stderr)
}

/// The messages of a build of this text, which must fail and leave no program.
fn refusal(source: &str) -> String {
    let directory = tempdir().unwrap();
    fs::write(directory.path().join("bad.cu"), source).unwrap();
    let (succeeded, _, messages) = outcome(cu2cl("cc", directory.path()).arg("bad.cu"));
    assert!(!succeeded && !directory.path().join("a.out").exists(), "{messages}");
    messages
}
