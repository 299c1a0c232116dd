//! Streams, graphs, and the memory that the host shares with them.

use super::*;

fn runtime_fixture(name: &str) -> PathBuf {
    fixture("runtime").join(name)
}

fn assert_passes(name: &str, options: &[&str]) {
    let directory = build(&runtime_fixture(name), options);
    for memory in MEMORIES {
        assert_eq!(succeed(with_own_memory(&mut bounded(&directory), memory)), "passed\n");
    }
}

#[test]
fn calls_wait_for_no_more_than_they_must() {
    assert_passes("streams.cu", &[]);
}

#[test]
fn captures_updates_and_events_in_graphs_follow_cudas_rules() {
    assert_passes("capture.cu", &[]);
}

#[test]
fn a_failure_reaches_waiting_streams_and_all_later_calls() {
    assert_passes("sticky.cu", &[]);
}

#[test]
fn parked_blocks_are_taken_up_until_they_end_or_the_program_does() {
    let directory = build(&runtime_fixture("waits.cu"), &["--resumable"]);
    for memory in MEMORIES {
        let mut command = bounded(&directory);
        with_own_memory(&mut command, memory).env("POCL_MAX_PTHREAD_COUNT", "1");
        assert_eq!(succeed(&mut command), "block 2\nblock 1\nblock 0\npassed\n");
    }
    let (succeeded, _, messages) = outcome(bounded(&directory).arg("deadlock"));
    assert!(
        succeeded && messages.contains("waits.cu:34: deadlock: thread [0, 0, 0]"),
        "{messages}"
    );
    succeed(bounded(&directory).arg("endless"));
}

#[test]
fn a_block_may_be_larger_than_a_work_group() {
    let directory = build(&runtime_fixture("large_blocks.cu"), &[]);
    assert_eq!(succeed(bounded(&directory).env("POCL_MAX_WORK_GROUP_SIZE", "64")), "passed\n");
}

#[test]
fn slots_may_be_freed_through_another_parameter() {
    assert_passes("aliased_slots.cu", &[]);
}

#[test]
fn each_file_has_its_own_kind_of_default_stream() {
    for compiler in ["g++", "clang++-19"] {
        let legacy = build(&runtime_fixture("legacy_stream.cu"), &["-c", "-ccbin", compiler]);
        let object = legacy.path().join("legacy_stream.o");
        let options = ["--default-stream=per-thread", "-ccbin", compiler, object.to_str().unwrap()];
        assert_passes("per_thread.cu", &options);
    }
}

#[test]
fn kernels_change_only_what_they_write_and_never_poll_a_copy() {
    let directory = build(&runtime_fixture("host_memory.cu"), &[]);
    for memory in MEMORIES {
        let mut command = bounded(&directory);
        // One thread runs the waiting kernel, and another the copies.
        command.env("CU2CL_SVM", memory).env("POCL_MAX_PTHREAD_COUNT", "2");
        assert_eq!(succeed(&mut command), "pinned: cudaSuccess\nregistered: cudaSuccess\n");

        let (succeeded, output, messages) = outcome(with_own_memory(&mut command, memory));
        assert!(succeeded && messages.contains("kernel await_host may wait"), "{messages}");
        let pinned = if memory == "fine" { "cudaSuccess" } else { "cudaErrorNotSupported" };
        assert_eq!(output, format!("pinned: {pinned}\nregistered: cudaErrorNotSupported\n"));
    }
}

/// Its fine-grained memory includes all the host's, and it has Intel's host allocations.
#[test]
#[ignore = "needs PoCL 7.1, whose vendors folder CU2CL_TEST_POCL7 names"]
fn more_memory_is_shared_on_pocl_7() {
    let directory = build(&runtime_fixture("host_memory.cu"), &[]);
    let vendors = env::var_os("CU2CL_TEST_POCL7").unwrap();
    for (granularity, registered) in [("fine", "cudaSuccess"), ("coarse", "cudaErrorNotSupported")]
    {
        let mut command = bounded(&directory);
        with_own_memory(&mut command, granularity).env("POCL_MAX_PTHREAD_COUNT", "2");
        let output = succeed(command.env("OCL_ICD_VENDORS", &vendors));
        assert_eq!(output, format!("pinned: cudaSuccess\nregistered: {registered}\n"));
    }
}

#[test]
fn managed_and_pinned_memory_serve_two_devices() {
    let directory = build(&runtime_fixture("two_devices.cu"), &[]);
    for memory in MEMORIES {
        let mut command = bounded(&directory);
        command.env("CU2CL_SVM", memory).env("POCL_DEVICES", "pthread pthread");
        assert_eq!(succeed(&mut command), "passed\n");
        assert_eq!(succeed(with_own_memory(&mut command, memory)), "passed\n");
    }
}

#[test]
fn the_reported_capability_is_that_of_the_code() {
    let both = ["-gencode=arch=compute_70,code=sm_70", "-gencode=arch=compute_80,code=sm_80"];
    for (options, expected) in
        [(&[][..], "7.5 750\n"), (&["-arch=sm_86"], "8.6 860\n"), (&both, "7.5 700\n")]
    {
        let directory = build(&runtime_fixture("architectures.cu"), options);
        assert_eq!(succeed(&mut bounded(&directory)), expected);
    }
}

#[test]
fn a_process_ends_whatever_is_under_way() {
    let directory = build(&runtime_fixture("endings.cu"), &[]);
    for way in
        ["signal", "callback", "child", "endless", "handler", "thread", "unfinished", "destructor"]
    {
        // With no cache, the driver is still compiling.
        let output = bounded(&directory).arg(way).env("POCL_KERNEL_CACHE", "0").output().unwrap();
        let printed = String::from_utf8(output.stdout).unwrap();
        assert_eq!((way, output.status.code(), &*printed), (way, Some(7), "destroyed\n"));
    }
}

#[test]
fn an_unloaded_librarys_kernels_go_with_it() {
    let [first, second] = ["-DFACTOR=1", "-DFACTOR=2"].map(|factor| {
        build(&runtime_fixture("plugin.cu"), &[factor, "-shared", "-Xcompiler=-fPIC", "-o", "p.so"])
    });
    let directory = build(&runtime_fixture("reloading.cu"), &[]);
    let paths = [&first, &second, &first].map(|it| it.path().join("p.so"));
    assert_eq!(succeed(bounded(&directory).args(paths)), "10 20 10 ");
}

#[test]
fn the_runtime_suits_a_strict_driver() {
    let options = ["-shared", "-Xcompiler=-fPIC", "-o", "layer.so"];
    let layer_directory = build(&runtime_fixture("strict_driver.cpp"), &options);
    let layer = layer_directory.path().join("layer.so");
    let directory = build(&runtime_fixture("strictly.cu"), &[layer.to_str().unwrap()]);
    for (fault, refusals) in [("none", 0), ("kernel", 0), ("build", 1)] {
        let mut command = bounded(&directory);
        command.arg(fault).env("OPENCL_LAYERS", &layer).env("CU2CL_SVM", "coarse");
        let (_, output, messages) =
            outcome(command.env("CU2CL_CACHE", directory.path().join(fault)));
        assert_eq!(output, "passed\n", "{messages}");
        assert_eq!(messages.matches("refused the OpenCL C").count(), refusals, "{messages}");
    }
}
