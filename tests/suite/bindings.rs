//! Hosts in C, C++ and Python, and the builder's own behaviour.
//!
//! The crates `tests/bindings` and `examples/rust` run kernels through the Rust bindings.

use std::fs;

use cu2cl::Build;

use crate::command::{Folder, cu2cl};
use crate::harness::{path, succeed};

const SMOOTHED_SPIKE: &str = "0 1 4 6 4 1 0\n";

/// A folder with copies of these files of the repository.
pub fn copies(files: &[&str]) -> Folder {
    files.iter().fold(Folder::new(), |folder, file| {
        folder.with(file.rsplit('/').next().unwrap(), fs::read(path(file)).unwrap())
    })
}

#[test]
fn the_c_example_builds_and_runs() {
    let folder =
        copies(&["examples/c/Makefile", "examples/c/spike.c", "examples/rust/kernels/smooth.cu"]);
    succeed(folder.command("make").env("CU2CL", cu2cl().get_program()).env("KERNELS", "."));
    assert_eq!(succeed(&mut folder.command("./spike")), SMOOTHED_SPIKE);
}

#[test]
fn the_header_keeps_to_the_kernel_contract_in_c_and_cxx() {
    let folder = copies(&["tests/bindings/host.c", "tests/bindings/kernels/contract.cu"]);
    folder.run(&["contract.cu", "--header", "contract.h"]).success();
    let expected = "values 325.5 17 99 42 8\npointers 36\nshape 234 421\ntotal 321\n";
    for (compiler, standard) in [("gcc", "-std=c99"), ("g++", "-std=c++11")] {
        let options = [standard, "-Wall", "-Wextra", "-Werror", "host.c", "-ohost", "-lOpenCL"];
        succeed(folder.command(compiler).args(options));
        let output = folder.command("./host").output().unwrap();
        let messages = String::from_utf8(output.stderr).unwrap();
        assert!(output.status.success() && output.stdout == expected.as_bytes(), "{messages}");
        assert!(
            messages.contains("`value > 0` failed") && messages.contains("a trap"),
            "{messages}"
        );
    }
}

/// A translated file prints with OpenCL's `printf`, where a whole program leaves it to the host's.
#[test]
fn a_translated_file_prints_as_the_host_does() {
    let folder = copies(&["tests/bindings/printer.cpp", "tests/device_library/programs/printf.cu"]);
    folder.run(&["printf.cu", "-DTRANSLATED", "--header", "printf_kernels.h"]).success();
    succeed(folder.command("g++").args(["printer.cpp", "-oprinter", "-lOpenCL"]));
    let expected = crate::harness::run_whole_program(&folder.path("printf.cu"), &["-DTRANSLATED"]);
    assert_eq!(succeed(&mut folder.command("./printer")), expected.split_once("--\n").unwrap().1);
}

#[test]
fn a_build_returns_the_errors_of_all_files_and_writes_nothing() {
    let folder = Folder::new()
        .with("good.cu", "__global__ void good() {}")
        .with("shared.h", "#error shared")
        .with("one.cu", "#include \"shared.h\"\n__global__ void one() { first(); }")
        .with("two.cu", "__global__ void two() { second(); }");
    let files = ["good.cu", "one.cu", "two.cu", "absent.cu"].map(|name| folder.path(name));
    let error =
        Build::new().files(files).out_dir(folder.path("out")).try_compile("kernels").unwrap_err();
    let codes: Vec<_> = error.diagnostics.iter().map(|diagnostic| diagnostic.code).collect();
    assert_eq!(codes, ["error-directive", "undeclared", "undeclared", "io"]);
    assert!(error.to_string().contains("__global__ void two() { second(); }"));
    assert!(error.dependencies.contains(&folder.path("shared.h")));
    assert!(!folder.path("out").exists());
}

#[test]
fn an_instance_that_no_file_has_is_an_error() {
    let folder = Folder::new().with("a.cu", "__global__ void a() {}").with("b.cu", "");
    let mut build = Build::new();
    build.file(folder.path("a.cu")).file(folder.path("b.cu")).out_dir(folder.path("out"));
    let error = build.instantiate("absent<int>").try_compile("kernels").unwrap_err();
    assert!(error.to_string().contains("absent"), "{error}");
}

/// Cargo reads a build script's standard output, so the test runs itself again to see its own.
#[test]
fn cargo_is_told_of_files_and_warnings() {
    if std::env::var_os("CU2CL_TEST_BUILD_SCRIPT").is_some() {
        return Build::new().file("main.cu").include("include").compile("kernels");
    }
    let folder = Folder::new()
        .with("main.cu", "#include <slow.h>\n__global__ void k() {}")
        .with("include/slow.h", "#warning slow");
    let mut script = folder.command(std::env::current_exe().unwrap().to_str().unwrap());
    script.args(["bindings::cargo_is_told_of_files_and_warnings", "--exact", "--nocapture"]);
    let printed = succeed(script.env("CU2CL_TEST_BUILD_SCRIPT", "1").env("OUT_DIR", "out"));
    let told: Vec<_> =
        printed.lines().filter_map(|line| Some(line.split_once("cargo:")?.1)).collect();
    let warning = "warning=include/slow.h:1:2: warning[warning-directive]: #warning slow";
    assert_eq!(told, ["rerun-if-changed=include/slow.h", "rerun-if-changed=main.cu", warning]);
    assert!(folder.read("out/kernels.rs").contains("pub mod main {"));
}
