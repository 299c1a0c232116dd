//! Barriers and warp operations under divergence, cooperative groups and CUB.

mod analysis;
mod forms;
mod random;
mod resumable;
mod shapes;

use std::ops::Range;
use std::process::Command;
use std::{env, fs};

use cu2cl::{Target, Translator};

use crate::harness::{self, Program};

/// Of the random programs. `CU2CL_TEST_SEEDS=100..200` tries others.
fn seeds() -> Range<u64> {
    let Ok(text) = env::var("CU2CL_TEST_SEEDS") else { return 0..5 };
    let (start, end) = text.split_once("..").expect("a range, such as 100..200");
    start.parse().unwrap()..end.parse().unwrap()
}

/// Runs every kernel of a file in `tests/warps`; `expect.cuh` there says how they check themselves.
fn check_kernels(file: &str) {
    check_translated_kernels(&Translator::new(), file, "");
}

/// The same with the second form of shuffles, and with `prelude` before the OpenCL C.
fn check_kernels_with(file: &str, prelude: &str) {
    check_translated_kernels(Translator::new().serial_warps(true), file, prelude);
}

fn check_translated_kernels(translator: &Translator, file: &str, prelude: &str) {
    let file = format!("tests/warps/{file}");
    let text = fs::read_to_string(harness::path(&file)).unwrap();
    let translation = translator.translate_file(harness::path(&file));
    let mut translation = translation.unwrap_or_else(|error| panic!("{error}"));
    translation.opencl.insert_str(0, prelude);
    let program = Program::build(&translation);
    let shapes: Vec<&str> = text.lines().filter_map(|it| it.strip_prefix("// Block: ")).collect();
    assert_eq!(shapes.len(), program.manifest.kernels.len());
    for (kernel, shape) in program.manifest.kernels.iter().zip(shapes) {
        let shape: Vec<usize> = shape.split(' ').map(|size| size.parse().unwrap()).collect();
        // The sub-groups of Intel's runtime for CPUs end with each row.
        let is_split = harness::build_options().is_some() && !shape[0].is_multiple_of(32);
        let shape = if is_split { vec![shape.iter().product(), 1, 1] } else { shape };
        let report = program.zeros::<i32>(2);
        let launch = program.kernel(&kernel.name).grid([2]);
        launch.block::<3>(shape.try_into().unwrap()).run(&[&report]);
        let [checks, line] = report.read()[..] else { unreachable!() };
        assert!(checks > 0, "{} checked nothing", kernel.name);
        assert!(line == 0, "{file}:{line} is wrong in {}", kernel.name);
    }
}

#[test]
fn shuffles_votes_and_reductions() {
    harness::on_every_driver(|| check_kernels("operations.cu"));
}

/// Oclgrind otherwise sees only the narrow scratch.
#[test]
fn the_scratch_for_pocl() {
    let as_pocl = "#undef POCL_DEVICE_ADDRESS_BITS\n#define POCL_DEVICE_ADDRESS_BITS 64\n";
    harness::on_every_driver(|| check_kernels_with("operations.cu", as_pocl));
}

#[test]
fn ladders_by_one_lane_for_all() {
    harness::on_every_driver(|| check_kernels_with("ladders.cu", "#define CU2CL_SERIAL_WARPS 1\n"));
}

#[test]
fn ladders_by_every_lane() {
    check_kernels_with("ladders.cu", "#define CU2CL_SERIAL_WARPS 0\n");
}

#[test]
fn divergence() {
    harness::on_every_driver(|| check_kernels("divergence.cu"));
}

#[test]
fn branches_after_barriers_that_may_be_skipped() {
    check_kernels("joins.cu");
}

#[test]
fn volatile_memory_in_lock_step() {
    harness::on_every_driver(|| check_kernels("lock_step.cu"));
}

#[test]
fn a_thread_that_traps_among_barriers_goes_no_further() {
    let translation = harness::translate(
        "__device__ void meet(int t) { if (t == 2) __trap(); __syncthreads(); }
         __global__ void direct(int* out) {
             int t = threadIdx.x;
             __syncthreads();
             if (t == 1) __trap();
             out[t] = 1;
             __syncthreads();
         }
         __global__ void in_callee(int* out) { meet(threadIdx.x); out[threadIdx.x] = 1; }",
    );
    harness::on_every_driver(|| {
        let program = Program::build(&translation);
        for (kernel, thread) in [("direct", 1), ("in_callee", 2)] {
            let out = program.zeros::<i32>(4);
            let failure = program.kernel(kernel).block([4]).failure(&[&out]).unwrap();
            assert_eq!(failure, format!("a trap in block [0, 0, 0], thread [{thread}, 0, 0]"));
            assert_eq!(out.read()[thread], 0, "{kernel}");
        }
    });
}

#[test]
fn cooperative_groups() {
    harness::on_every_driver(|| check_kernels("groups.cu"));
}

/// Not under Oclgrind, here and for pipelines and the grid: it takes accesses that atomics and
/// fences order for races.
#[test]
fn barriers_latches_and_semaphores() {
    check_kernels("barriers.cu");
}

#[test]
fn copies_that_a_thread_waits_for_itself() {
    harness::on_every_driver(|| check_kernels("copies.cu"));
    let kernels = harness::translate_file("tests/warps/copies.cu").manifest.kernels;
    assert!(kernels.iter().all(|kernel| kernel.resumable.is_none()));
}

#[test]
fn pipelines_of_a_block() {
    check_kernels("pipelines.cu");
}

#[test]
fn barriers_and_locks_of_the_grid() {
    check_kernels("grid.cu");
}

#[test]
fn the_nvidia_target_waits_and_copies_with_the_hardware() {
    let cases = [
        ("barriers.cu", &["barrier.sync", "mbarrier.arrive_drop"][..]),
        ("copies.cu", &["cp.async.ca", "cp.async.commit_group", "cp.async.wait_group"]),
        ("pipelines.cu", &["cp.async.ca", "cp.async.wait_all"]),
        ("grid.cu", &["membar.gl"]),
    ];
    for (file, instructions) in cases {
        let path = harness::path("tests/warps").join(file);
        let translation =
            Translator::new().target(Target::Nvidia).arch(800).translate_file(path).unwrap();
        assert!(instructions.iter().all(|it| translation.opencl.contains(it)), "{file}");
        assert!(translation.manifest.kernels.iter().all(|kernel| kernel.resumable.is_none()));
    }
}

#[test]
fn cub() {
    harness::on_every_driver(|| check_kernels("cub.cu"));
}

#[test]
fn the_nvidia_target_needs_no_flags_or_scratch() {
    for file in ["operations.cu", "divergence.cu", "ladders.cu", "groups.cu", "cub.cu"] {
        let path = harness::path("tests/warps").join(file);
        let translation = Translator::new().target(Target::Nvidia).translate_file(path).unwrap();
        assert!(translation.opencl.contains("shfl.sync"));
        assert!(!translation.opencl.contains("bool active"));
        assert!(translation.manifest.kernels.iter().all(|kernel| kernel.max_block.is_none()));
    }
}

/// PoCL's later versions build work-groups in other ways, so the other tests here are run again.
#[test]
#[ignore = "needs PoCL 7.1, with CU2CL_TEST_POCL7 naming its OpenCL/vendors folder"]
fn on_pocl_7() {
    let vendors = env::var_os("CU2CL_TEST_POCL7").expect("CU2CL_TEST_POCL7 is not set");
    let mut tests = Command::new(env::current_exe().unwrap());
    tests.env(harness::ON_ANOTHER_DRIVER, "1");
    tests.arg("warps::").env("OCL_ICD_VENDORS", &vendors).env("POCL_WORK_GROUP_METHOD", "cbs");
    assert!(harness::succeed(&mut tests).contains("agrees_with_the_model ... ok"));
}
