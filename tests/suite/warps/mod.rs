//! Barriers and warp operations under divergence, cooperative groups and CUB.

mod analysis;
mod random;

use std::process::Command;
use std::{env, fs, thread};

use cu2cl::{Target, Translator};

use crate::harness::{self, Program};

/// Runs every kernel of a file in `tests/warps`; `expect.cuh` there says how they check themselves.
fn check_kernels(file: &str) {
    let file = format!("tests/warps/{file}");
    let text = fs::read_to_string(harness::path(&file)).unwrap();
    let program = Program::build(&harness::translate_file(&file));
    let shapes: Vec<&str> = text.lines().filter_map(|it| it.strip_prefix("// Block: ")).collect();
    assert_eq!(shapes.len(), program.manifest.kernels.len());
    for (kernel, shape) in program.manifest.kernels.iter().zip(shapes) {
        let shape: Vec<usize> = shape.split(' ').map(|size| size.parse().unwrap()).collect();
        let report = program.zeros::<i32>(2);
        let launch = program.kernel(&kernel.name).grid([2]);
        launch.block::<3>(shape.try_into().unwrap()).run(&[&report]);
        let [checks, line] = report.read()[..] else { unreachable!() };
        assert!(checks > 0, "{} checked nothing", kernel.name);
        assert!(line == 0, "{file}:{line} is wrong in {}", kernel.name);
    }
}

fn on_three_drivers(f: impl FnOnce()) {
    if std::env::var_os("ONE").is_some() { f() } else { crate::harness::on_every_driver(f) }
}

#[test]
fn shuffles_votes_and_reductions() {
    on_three_drivers(|| check_kernels("operations.cu"));
}

#[test]
fn divergence() {
    on_three_drivers(|| check_kernels("divergence.cu"));
}

#[test]
fn cooperative_groups() {
    on_three_drivers(|| check_kernels("groups.cu"));
}

#[test]
fn cub() {
    on_three_drivers(|| check_kernels("cub.cu"));
}

#[test]
fn the_nvidia_target_needs_no_flags_or_scratch() {
    for file in ["operations.cu", "divergence.cu", "groups.cu", "cub.cu"] {
        let path = harness::path("tests/warps").join(file);
        let translation = Translator::new().target(Target::Nvidia).translate_file(path).unwrap();
        assert!(translation.opencl.contains("shfl.sync"));
        assert!(!translation.opencl.contains("bool active"));
        assert!(translation.manifest.kernels.iter().all(|kernel| kernel.max_block.is_none()));
    }
}
