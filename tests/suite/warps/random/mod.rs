//! Random divergent control flow around warp operations agrees with a lock-step model.
//!
//! `CU2CL_TEST_SEEDS=100..200` tries other programs.

mod generator;
mod model;
mod tree;

use std::ops::Range;

use crate::harness::{self, Program};
use model::Machine;

/// Two dimensions, and a last warp that is short.
const BLOCK: [usize; 2] = [10, 7];
const BLOCKS: usize = 2;

fn seeds() -> Range<u64> {
    let Ok(text) = std::env::var("CU2CL_TEST_SEEDS") else { return 0..5 };
    let (start, end) = text.split_once("..").expect("a range, such as 100..200");
    start.parse().unwrap()..end.parse().unwrap()
}

fn check(seed: u64) {
    let source = generator::generate(seed);
    let mut random = fastrand::Rng::with_seed(seed);
    let table = [(); tree::TABLE_LENGTH].map(|()| random.u32(..100));
    let threads = BLOCK[0] * BLOCK[1];

    let mut translation = harness::translate(&source.to_string());
    let is_serial = u8::from(!seed.is_multiple_of(4));
    translation.opencl.insert_str(0, &format!("#define CU2CL_SERIAL_WARPS {is_serial}\n"));
    let program = Program::build(&translation);
    for [a, b] in [[3, 6], [1, 7], [random.u32(..), random.u32(..)]] {
        let out = program.zeros::<u32>(BLOCKS * threads);
        let launch = program.kernel("wander").grid([BLOCKS]).block(BLOCK);
        launch.run(&[&a, &b, &program.buffer(&table), &out]);
        let machines = (0..BLOCKS as u32).map(|block| Machine {
            source: &source,
            block,
            table: &table,
            out: vec![0; threads],
        });
        let expected: Vec<u32> = machines.flat_map(|machine| machine.run_kernel([a, b])).collect();
        assert!(out.read() == expected, "seed {seed} with arguments {a}, {b}:\n{source}");
    }
}

#[test]
fn agrees_with_the_lock_step_model() {
    harness::on_every_driver(|| seeds().for_each(check));
}

#[test]
#[ignore = "for long runs, without Oclgrind"]
fn on_the_installed_driver_alone() {
    seeds().for_each(check);
}
