//! Times translated warp code beside hand-written OpenCL C, on the first OpenCL device.

#[allow(dead_code, unused_imports)]
#[path = "../../tests/suite/harness/mod.rs"]
mod harness;

use std::time::{Duration, Instant};

use cu2cl::Translator;
use harness::Program;

const COUNT: usize = 1 << 23;
const BLOCKS: usize = COUNT / 8192;
const RUNS: usize = 20;

/// The best time of a kernel, and its results.
fn measure(program: &Program, kernel: &str) -> (Duration, Vec<f32>) {
    let values: Vec<f32> = (0..COUNT).map(|index| (index % 1009) as f32 / 256.0).collect();
    let (input, out) = (program.buffer(&values), program.zeros::<f32>(COUNT));
    let times = (0..RUNS).map(|_| {
        let start = Instant::now();
        program.kernel(kernel).grid([BLOCKS]).block([256]).run(&[&out, &input, &(COUNT as i32)]);
        start.elapsed()
    });
    (times.min().unwrap(), out.read())
}

fn main() {
    let mut translation = harness::translate_file("benches/warps/kernels.cu");
    let translated = Program::build(&translation);
    let source = harness::path("benches/warps/kernels.cu");
    let serial =
        Program::build(&Translator::new().serial_warps(true).translate_file(source).unwrap());
    translation.opencl = include_str!("by_hand.cl").into();
    let by_hand = Program::build(&translation);
    for kernel in ["reduce", "softmax"] {
        let (time, results) = measure(&translated, kernel);
        let (time_in_programs, same_results) = measure(&serial, kernel);
        assert!(results == same_results);
        let (time_by_hand, expected) = measure(&by_hand, kernel);
        assert!(results.iter().zip(&expected).all(|(a, b)| (a - b).abs() <= 1e-4 * b.abs()));
        println!(
            "{kernel}: translated {time:.1?}, in a whole program {time_in_programs:.1?}, \
 by hand {time_by_hand:.1?}"
        );
    }
}
