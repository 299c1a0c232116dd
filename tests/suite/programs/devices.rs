//! Other devices than PoCL's: the choice among them, their limits, and those with only plain buffers.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use super::*;

/// Its output and its messages.
fn run_disguised(directory: &TempDir, settings: &[(&str, &str)]) -> (String, String) {
    let mut command = bounded(directory);
    let (_, output, messages) = outcome(disguised(&mut command).envs(settings.iter().copied()));
    (output, messages)
}

#[test]
fn addresses_and_large_parameters_work_with_and_without_shared_virtual_memory() {
    let program = build(&fixture("runtime/addresses.cu"), &[]);
    let several_arenas = [("KINDS", "d"), ("NO_SVM", "1"), ("MAX_ALLOCATION", "1048576")];
    for settings in [&[][..], &[("CU2CL_SVM", "off")], &several_arenas] {
        assert_eq!(
            run_disguised(&program, settings),
            ("passed\n".into(), String::new()),
            "{settings:?}"
        );
    }
}

#[test]
fn the_host_may_write_managed_memory_beside_a_kernel() {
    let program = build(&fixture("runtime/both_sides.cu"), &[]);
    for memory in ["NO_SVM", "ONLY_COARSE", "FINE"] {
        let outcome = run_disguised(&program, &[("KINDS", "d"), (memory, "1")]);
        assert_eq!(outcome, ("passed\n".into(), String::new()), "{memory}");
    }
}

#[test]
#[ignore = "needs PoCL 7.1, whose vendors folder CU2CL_TEST_POCL7 names"]
fn intels_host_allocations_hold_managed_memory_on_pocl_7() {
    let program = build(&fixture("runtime/both_sides.cu"), &[]);
    let vendors = env::var("CU2CL_TEST_POCL7").unwrap();
    let settings = [("KINDS", "r"), ("ONLY_COARSE", "1"), ("OCL_ICD_VENDORS", &vendors)];
    assert_eq!(run_disguised(&program, &settings), ("passed\n".into(), String::new()));
}

#[test]
fn shared_memory_is_counted_as_in_cuda_and_too_much_is_named() {
    let program = build(&fixture("runtime/shared_sizes.cu"), &[]);
    assert_eq!(succeed(&mut bounded(&program)), "1024 512 40960 cudaSuccess\n");
    let (output, messages) = run_disguised(&program, &[("SMALL_LOCAL", "1")]);
    assert_eq!(output, "1024 512 40960 cudaErrorLaunchOutOfResources\n");
    assert!(messages.contains("bytes of shared memory, and c has 32768"), "{messages}");
}

#[test]
fn the_largest_allocation_can_be_had_and_is_named() {
    let program = build(&fixture("runtime/limits.cu"), &[]);
    for (memory, is_concurrent) in [("fine", 1), ("coarse", 0), ("off", 0)] {
        let (output, messages) =
            run_disguised(&program, &[("CU2CL_SVM", memory), ("MAX_ALLOCATION", "1048576")]);
        assert_eq!(output, format!("c {is_concurrent} cudaErrorMemoryAllocation cudaSuccess\n"));
        assert!(messages.contains("at most 1048576 bytes in one allocation"), "{messages}");
    }
}

#[test]
fn the_best_device_is_chosen_and_a_better_one_that_is_skipped_is_named() {
    let program = build(&fixture("runtime/limits.cu"), &[]);
    let run = |kinds, chosen| {
        let three = ("POCL_DEVICES", "pthread pthread pthread");
        let (output, messages) =
            run_disguised(&program, &[three, ("KINDS", kinds), ("CU2CL_DEVICE", chosen)]);
        (output.replace(" cudaSuccess", ""), messages)
    };
    assert_eq!(run("cid", ""), ("d 1\n".into(), String::new()));
    let (output, messages) = run("cni", "");
    assert_eq!(output, "i 1\n");
    assert!(messages.contains("n cannot be used: its addresses do not have 64 bits"), "{messages}");
    assert_eq!(run("cni", "0"), ("c 1\n".into(), String::new()));
    assert_eq!(run("cid", "pocl"), run("cid", ""));
    assert!(run("cni", "1").1.contains("no OpenCL device that can run programs"));
    let (_, messages) = run_disguised(&program, &[("EMPTY_PLATFORM", "1")]);
    assert!(messages.contains("running on c;") && messages.contains("no device"), "{messages}");
}

#[test]
fn a_long_build_tells_a_terminal_that_it_is_at_work() {
    let program = build(&fixture("runtime/limits.cu"), &[]);
    let mut command = Command::new("script");
    command.args(["--quiet", "--return", "--command", "timeout 300 ./a.out", "/dev/null"]);
    disguised(&mut command).env("BUILT", "built").current_dir(&program);
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    assert_eq!(lines.next().unwrap(), "cu2cl: the driver of c is still compiling kernels");
    fs::write(program.path().join("built"), "").unwrap();
    assert_eq!(lines.next().unwrap(), "c 1 cudaSuccess cudaSuccess");
    assert!(child.wait().unwrap().success());
}

#[test]
fn a_driver_that_fails_to_load_is_named() {
    let directory = build(&fixture("runtime/limits.cu"), &[]);
    let vendors = tempdir().unwrap();
    fs::write(vendors.path().join("broken.icd"), "libabsent.so\n").unwrap();
    for has_another in [false, true] {
        if has_another {
            fs::copy("/etc/OpenCL/vendors/pocl.icd", vendors.path().join("pocl.icd")).unwrap();
        }
        for mut command in [program(&directory), cu2cl("devices", directory.path())] {
            command.env("OCL_ICD_VENDORS", vendors.path()).env_remove("CU2CL_DEVICE");
            let (succeeded, output, messages) = outcome(&mut command);
            let text = output + &messages;
            assert_eq!(succeeded, has_another, "{text}");
            assert!(
                text.contains("broken.icd failed to load: libabsent.so: cannot open"),
                "{text}"
            );
        }
    }
}

#[test]
fn a_device_with_other_extensions_gets_another_binary() {
    let program = build(&fixture("runtime/limits.cu"), &[]);
    let cache = program.path().to_str().unwrap();
    for (hidden, binaries) in
        [("cl_khr_fp64", 1), ("cl_khr_3d_image_writes", 2), ("cl_khr_fp64", 2)]
    {
        run_disguised(
            &program,
            &[("CU2CL_CACHE", cache), ("POCL_KERNEL_CACHE", "0"), ("HIDDEN_EXTENSION", hidden)],
        );
        assert_eq!(fs::read_dir(format!("{cache}/binaries")).unwrap().count(), binaries);
    }
}

fn under_oclgrind(directory: &TempDir) -> (String, String) {
    let mut command = Command::new("timeout");
    command.args(["300", "oclgrind", "--data-races"]).arg(directory.path().join("a.out"));
    let (succeeded, output, messages) = outcome(command.env_remove("CU2CL_DEVICE"));
    assert!(succeeded, "{messages}");
    (output, messages)
}

#[test]
fn oclgrind_finds_races_and_bad_accesses_at_their_lines() {
    let directory = build(&path("examples/program/faults.cu"), &[]);
    let (_, messages) = under_oclgrind(&directory);
    let mut found = Vec::new();
    for line in messages.lines() {
        if let Some(place) = line.strip_prefix("\tAt line ") {
            assert!(place.ends_with("faults.cu:"), "{messages}");
            found.extend(place.split(' ').next());
        } else if !line.is_empty() && !line.starts_with('\t') {
            found.extend(line.split(" at ").next());
        }
    }
    found.sort();
    found.dedup();
    let kinds = ["Invalid read of size 4", "Invalid write of size 4", "Read-write data race"];
    assert_eq!(found, [&["11", "12", "15", "6"][..], &kinds].concat(), "{messages}");
    assert_eq!(messages.matches("Invalid").count(), 2, "{messages}");
    assert!(messages.contains("(source not available)"), "{messages}");
}

fn assert_sound(names: &[&str], options: &[&str]) {
    let folder = path("tests/conformance");
    let include = format!("-I{}", folder.join("include").display());
    for name in names {
        let source = folder.join(format!("programs/{name}.cu"));
        let directory = build(&source, &[&[&*include], options].concat());
        let expected = fs::read_to_string(folder.join(format!("expected/{name}.txt"))).unwrap();
        assert_eq!(under_oclgrind(&directory), (expected, String::new()), "{name}");
    }
}

#[test]
fn oclgrind_finds_nothing_in_sound_programs() {
    let names = [
        "exact_pinned_pointer_table",
        "host_pinned_managed",
        "memory_linked",
        "reported_printf_strings",
    ];
    assert_sound(&names, &[]);
}

#[test]
fn oclgrind_finds_no_race_among_resumable_threads() {
    let names = ["core_barriers", "waits_big_tile_sync", "waits_ptx_barriers"];
    assert_sound(&names, &["--resumable"]);
}
