//! Whole programs: `cu2cl cc`, the runtime and the toolkit.
#![cfg(feature = "cli")]

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use tempfile::{TempDir, tempdir};

use crate::harness::{path, run_whole_program, succeed};

/// What the program in `tests/programs/project` prints.
const PROJECT_OUTPUT: &str = "105 108 cudaSuccess\n";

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

#[test]
fn kernels_and_variables_of_every_form_reach_the_device() {
    for options in [&["-O2"][..], &["-ccbin", "clang++-19"]] {
        assert_eq!(run_whole_program(&fixture("declarations.cu"), options), "passed\n");
    }
}

#[test]
fn a_cublas_handle_builds_and_a_call_that_computes_is_named() {
    let source = "#include <cublasLt.h>
        int main() {
            cublasHandle_t handle;
            return cublasCreate(&handle) || cublasSscal(handle, 0, nullptr, nullptr, 1);
        }";
    let messages = refusal(source);
    assert!(messages.contains("cublasSscal_has_no_OpenCL_version"), "{messages}");
    assert!(!messages.contains("cublasCreate"), "{messages}");
}

#[test]
fn graphs_allocate_branch_and_are_updated() {
    assert_eq!(run_whole_program(&fixture("graphs.cu"), &[]), "passed\n");
}

#[test]
fn textures_and_surfaces_are_bound() {
    assert_eq!(run_whole_program(&fixture("textures.cu"), &[]), "passed\n");
}

#[test]
fn a_specialised_kernel_wraps_around_a_texture() {
    let directory = build(&fixture("wrapped_texture.cu"), &[]);
    assert_eq!(succeed(program(&directory).env("CU2CL_SPECIALISE", "always")), "passed\n");
}

#[test]
fn specialised_kernels_follow_their_constants_blocks_and_pointers() {
    let directory = build(&fixture("specialised.cu"), &[]);
    for wish in ["always", "never"] {
        let mut command = program(&directory);
        assert_eq!(
            outcome(command.env("CU2CL_SPECIALISE", wish)),
            (true, "passed\n".into(), String::new())
        );
    }
}

#[test]
fn launches_stay_in_order_with_copies_fills_and_allocations() {
    let directory = build(&fixture("frequent_launches.cu"), &[]);
    for change in ["none", "streams", "managed", "mapped"] {
        assert_eq!(succeed(program(&directory).args([change, "2000", "1"])), "passed\n");
    }
}

fn check_runtime(options: &[&str], environment: &[(&str, &str)]) {
    let directory = build(&fixture("runtime.cu"), options);
    for granularity in ["fine", "coarse"] {
        let mut command = program(&directory);
        command.env("CU2CL_SVM", granularity).envs(environment.iter().copied());
        assert_eq!(outcome(&mut command), (true, "passed\n".into(), String::new()));
    }
}

#[test]
fn the_runtime_behaves_as_cuda_does() {
    check_runtime(&[], &[]);
}

#[test]
fn the_runtime_is_clean_under_the_address_sanitizer() {
    // PoCL leaks.
    check_runtime(&["-Xcompiler", "-fsanitize=address"], &[("ASAN_OPTIONS", "detect_leaks=0")]);
}

#[test]
fn the_runtime_is_clean_under_the_thread_sanitizer() {
    // The driver is not instrumented, so the sanitizer cannot see all of its synchronisation.
    let environment = [("TSAN_OPTIONS", "ignore_noninstrumented_modules=1:detect_deadlocks=0")];
    check_runtime(&["-ccbin", "clang++-19", "-Xcompiler", "-fsanitize=thread"], &environment);
}

#[test]
fn the_example_shows_both_kinds_of_errors() {
    let expected = "at once: cudaErrorInvalidValue\n\
                    after launching: cudaSuccess\n\
                    handler: halve, launched at line 23: cudaErrorAssert\n\
                    handler: halve, launched at line 25: cudaErrorAssert\n\
                    after waiting: cudaErrorAssert\n\
                    after a reset: cudaSuccess\n";
    assert_eq!(run_whole_program(&path("examples/program/errors.cu"), &[]), expected);
}

#[test]
fn unchecked_failures_are_printed_once_with_their_places() {
    let (_, output, messages) = outcome(&mut program(&build(&fixture("unchecked.cu"), &[])));
    assert_eq!(output, "checked\nhost\ndevice\n");
    let reports: Vec<_> = messages.lines().filter(|it| it.contains("unchecked error")).collect();
    let expected = [
        "unchecked.cu:13: the launch of greet failed with cudaErrorInvalidValue: a block of 2000x1x1",
        "unchecked.cu:14: cudaMemcpy failed with cudaErrorInvalidValue: it passes the end",
        "unchecked.cu:16: kernel greet failed with cudaErrorAssert",
    ];
    assert_eq!(reports.len(), expected.len(), "{messages}");
    assert!(reports.iter().zip(expected).all(|(line, part)| line.contains(part)), "{messages}");
}

#[test]
fn a_kernel_for_nvidia_alone_warns_and_fails_at_its_launch() {
    let directory = tempdir().unwrap();
    let (built, _, warning) = outcome(cu2cl("cc", directory.path()).arg(fixture("unrunnable.cu")));
    assert!(built && warning.contains("`special` will run only on NVIDIA's devices"), "{warning}");
    let (_, output, messages) = outcome(program(&directory).env("CU2CL_TARGET", "portable"));
    assert_eq!(output, "passed\n");
    assert!(
        messages.contains("kernel special cannot run") && messages.contains("pmevent"),
        "{messages}"
    );
}

#[test]
fn a_launch_of_a_host_function_ends_the_program() {
    let folder = tempdir().unwrap();
    let source = folder.path().join("forgot.cu");
    fs::write(&source, "void k() {}\nint main() { k<<<1, 1>>>(); }").unwrap();
    let (succeeded, _, messages) = outcome(&mut program(&build(&source, &[])));
    assert!(!succeeded && messages.contains("forgot.cu:2: the function before"), "{messages}");
}

#[test]
fn errors_point_at_the_users_lines() {
    let kernel = "template <class F>\n__global__ void k(F f) {\n f();\n}\n";
    let messages = refusal(&format!("{kernel}int main() {{\n k<<<1,\n 1>>>(missing);\n}}"));
    assert!(messages.contains("bad.cu:7:"), "{messages}");
    let messages = refusal(&format!("{kernel}int main() {{ k<<<1, 1>>>(5); }}"));
    assert!(messages.contains("bad.cu:3:"), "{messages}");
    let messages = refusal(&format!("{kernel}int main() {{ k<<<1, 1>>>([] __device__ {{}}); }}"));
    assert!(messages.contains("takes a lambda from host code"), "{messages}");
}

#[test]
fn one_command_builds_several_files_and_the_program_chooses_its_device() {
    let directory = tempdir().unwrap();
    let sources = ["main.c", "scale.cu", "shift.cu"].map(|name| fixture("project").join(name));
    fs::write(directory.path().join("options"), "-D FACTOR=3\r\n--keep -run").unwrap();
    assert_eq!(
        succeed(cu2cl("cc", directory.path()).args(sources).arg("@options")),
        PROJECT_OUTPUT
    );
    assert!(fs::read_to_string(directory.path().join("scale.cl")).unwrap().contains("__kernel"));

    let list = succeed(&mut cu2cl("devices", directory.path()));
    let name = list.strip_prefix("0: ").unwrap().split(" (").next().unwrap();
    for wish in ["0", &name.to_uppercase()] {
        assert_eq!(succeed(program(&directory).env("CU2CL_DEVICE", wish)), PROJECT_OUTPUT);
    }
    let (_, output, messages) = outcome(program(&directory).env("CU2CL_DEVICE", "abacus"));
    assert_eq!(output, "1 2 cudaErrorNoDevice\n");
    assert!(messages.starts_with("cu2cl: CU2CL_DEVICE=abacus matches no"), "{messages}");
    let no_drivers = tempdir().unwrap();
    let (.., messages) = outcome(program(&directory).env("OCL_ICD_VENDORS", no_drivers.path()));
    assert!(messages.contains("found no OpenCL device; install"), "{messages}");
}

#[test]
fn binaries_are_cached_and_a_damaged_one_is_rebuilt() {
    let directory = build(&fixture("unrunnable.cu"), &[]);
    let run = || {
        let mut command = program(&directory);
        command.env("CU2CL_CACHE", directory.path()).env("POCL_KERNEL_CACHE", "0");
        assert_eq!(succeed(command.env("CU2CL_TARGET", "portable")), "passed\n");
        let mut files = fs::read_dir(directory.path().join("binaries")).unwrap();
        let file = files.next().unwrap().unwrap();
        assert!(files.next().is_none());
        (file.path(), file.metadata().unwrap().modified().unwrap())
    };
    let (binary, written) = run();
    assert_eq!(run().1, written);
    fs::write(&binary, "1\ndamaged").unwrap();
    assert!(fs::read(run().0).unwrap().len() > 100);
}

/// A copy of the project beside a toolkit, and a way to run a build tool there.
fn project_with_toolkit() -> (TempDir, impl Fn(&str, &[&str]) -> String) {
    let directory = tempdir().unwrap();
    let root = directory.path().to_owned();
    for file in fs::read_dir(fixture("project")).unwrap().map(Result::unwrap) {
        fs::copy(file.path(), root.join(file.file_name())).unwrap();
    }
    succeed(cu2cl("toolkit", &root).arg("cuda"));
    let search_path = format!("{}/cuda/bin:{}", root.display(), env::var("PATH").unwrap());
    let run = move |tool: &str, arguments: &[&str]| {
        succeed(Command::new(tool).args(arguments).current_dir(&root).env("PATH", &search_path))
    };
    (directory, run)
}

#[test]
fn make_builds_through_the_toolkit() {
    let (directory, run) = project_with_toolkit();
    run("make", &["-j2"]);
    assert_eq!(succeed(&mut Command::new(directory.path().join("app"))), PROJECT_OUTPUT);
    let rule = fs::read_to_string(directory.path().join("scale.d")).unwrap();
    assert!(rule.starts_with("scale.o: scale.cu") && rule.contains("map.cuh"), "{rule}");
    let (succeeded, _, messages) = outcome(cu2cl("toolkit", directory.path()).arg("."));
    assert!(!succeeded && messages.contains("holds other files"), "{messages}");
}

#[test]
fn cmake_builds_through_the_toolkit() {
    let (directory, run) = project_with_toolkit();
    run("cmake", &["-S", ".", "-B", "build"]);
    run("cmake", &["--build", "build"]);
    assert_eq!(succeed(&mut Command::new(directory.path().join("build/app"))), PROJECT_OUTPUT);
}

#[test]
fn the_documented_api_is_the_declared_one_and_links() {
    let functions = |file: &str, end: char| -> BTreeSet<String> {
        let text = fs::read_to_string(path(file)).unwrap();
        let words = text.split_inclusive(|it: char| !it.is_alphanumeric());
        let names = words.filter_map(|word| word.strip_suffix(end));
        names.filter(|name| name.starts_with("cuda")).map(str::to_owned).collect()
    };
    let declared = functions("src/runtime/include/cuda_runtime_api.h", '(');
    assert_eq!(functions("docs/runtime-api.md", '`'), declared);

    let addresses: String = declared.iter().map(|name| format!("{name},")).collect();
    let source = tempfile::NamedTempFile::with_suffix(".c").unwrap();
    let text =
        format!("#include <cuda_runtime_api.h>\nvoid* all[] = {{{addresses}}};\nint main() {{}}");
    fs::write(source.path(), text).unwrap();
    build(source.path(), &[]);
}

#[test]
fn relocatable_device_code_is_linked_across_files_and_libraries() {
    const EXPECTED: &str = "70 106 1016 11\n";
    let (main, shapes) = (fixture("linked/main.cu"), fixture("linked/shapes.cu"));
    let directory = tempdir().unwrap();
    let cc = || cu2cl("cc", directory.path());
    succeed(cc().arg("-dc").args([&main, &shapes]));
    succeed(cc().args(["-lib", "shapes.o", "-o", "libshapes.a"]));
    succeed(cc().args(["main.o", "-L.", "-lshapes"]));
    assert_eq!(succeed(&mut program(&directory)), EXPECTED);

    succeed(cc().args(["-dlink", "shapes.o", "main.o", "-o", "device.o"]));
    succeed(cc().args(["main.o", "shapes.o", "device.o"]));
    assert_eq!(succeed(&mut program(&directory)), EXPECTED);

    let (succeeded, _, messages) = outcome(cc().arg("-rdc=true").arg(&main));
    assert!(!succeeded && messages.contains("`total` is declared but not defined"), "{messages}");
}

#[test]
fn the_device_takes_the_hosts_branches() {
    let (directory, headers) = (tempdir().unwrap(), fixture("branches/system"));
    let cc = || {
        let mut command = cu2cl("cc", directory.path());
        command.arg(fixture("branches/main.cu")).args(["-O1", "-Xcompiler", "-pthread", "-run"]);
        command
    };
    let expected = "same 8 6 1 1 1 2 10\n#define KEPT 1\n";
    assert_eq!(succeed(cc().env("CPATH", &headers)), expected);
    // Only the host compiler finds the header in this way.
    let hidden = format!("-idirafter{}", headers.display());
    assert_eq!(succeed(cc().args(["-ccbin", "clang++-19", "-Xcompiler", &hidden])), expected);
}

#[test]
fn a_device_link_takes_only_the_members_that_it_needs() {
    let main = "#include <cstdio>
        __device__ int f(); __device__ int g();
        __global__ void k() { printf(\"%d %d\", f(), g()); }
        int main() { k<<<1, 1>>>(); cudaDeviceSynchronize(); }";
    let files = [
        ("main.cu", main),
        ("own.cu", "__device__ int f() { return 1; }"),
        ("rival.cu", "__device__ int f() { return 2; }"),
        ("needed.cu", "__device__ int g() { return 3; }"),
        ("unused.cu", "__device__ int missing(); __global__ void unused() { missing(); }"),
    ];
    let directory = tempdir().unwrap();
    for (name, text) in files {
        fs::write(directory.path().join(name), text).unwrap();
    }
    let cc = || cu2cl("cc", directory.path());
    succeed(cc().arg("-dc").args(files.map(|(name, _)| name)));
    succeed(cc().args(["-lib", "rival.o", "needed.o", "unused.o", "-o", "lib.a"]));
    assert_eq!(succeed(cc().args(["lib.a", "main.o", "own.o", "-run"])), "1 3");
}

#[test]
fn no_output_replaces_an_input() {
    let directory = tempdir().unwrap();
    let input = directory.path().join("a.a");
    fs::write(&input, "precious").unwrap();
    for goal in [&["-lib"][..], &["-lib", "-o", "./a.a"], &["-dlink", "-o", "a.a"], &["-o", "a.a"]]
    {
        let (succeeded, _, messages) = outcome(cu2cl("cc", directory.path()).arg("a.a").args(goal));
        assert!(!succeeded && messages.contains("is also an input"), "{messages}");
    }
    assert!(!outcome(cu2cl("cc", directory.path()).args(["-lib", "missing.o"])).0);
    assert_eq!(fs::read_to_string(input).unwrap(), "precious");
}

#[test]
fn a_dry_run_builds_nothing_and_options_without_effect_warn() {
    let directory = tempdir().unwrap();
    let options = ["--dryrun", "-t0", "-ftz=true", "-default-stream", "per-thread"];
    let (succeeded, _, messages) =
        outcome(cu2cl("cc", directory.path()).arg(fixture("unchecked.cu")).args(options));
    let parts = ["`-ftz=true` has no effect", "per-thread` has no effect", "#$ "];
    assert!(succeeded && parts.iter().all(|part| messages.contains(part)), "{messages}");
    assert_eq!(fs::read_dir(directory.path()).unwrap().count(), 0);
}
