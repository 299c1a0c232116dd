//! The runtime API.

use std::collections::BTreeSet;

use super::*;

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

fn check_runtime(options: &[&str], environment: &[(&str, &str)]) {
    let directory = build(&fixture("runtime.cu"), options);
    for memory in MEMORIES {
        let mut command = program(&directory);
        with_own_memory(&mut command, memory).envs(environment.iter().copied());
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
fn the_documented_api_is_the_declared_one_and_links() {
    let functions = |file: &str, end: char| -> BTreeSet<String> {
        let text = fs::read_to_string(path(file)).unwrap();
        let words = text.split_inclusive(|it: char| !it.is_alphanumeric());
        let names = words.filter_map(|word| word.strip_suffix(end));
        names
            .filter(|name| name.starts_with("cuda") && !name.starts_with("cudaError"))
            .map(str::to_owned)
            .collect()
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
