//! Random divergent control flow around barriers, warp operations, locks and waits agrees with a
//! model, in the form that the compiler chooses and in the resumable one.

mod generator;
mod meetings;
mod model;
mod tree;

use cu2cl::Translator;
use cu2cl::manifest::BlockShape;

use super::seeds;
use crate::harness::{self, Program};
use tree::{BLOCK, BLOCKS, LOCKS, MESSAGES, THREADS};

fn check(seed: u64) {
    let mut random = fastrand::Rng::with_seed(seed);
    let table = [(); tree::TABLE_LENGTH].map(|()| random.u32(..100));
    let arguments = [[3, 6], [1, 7], [random.u32(..), random.u32(..)]];
    let ending = generator::generate(seed).find_map(|source| {
        let results = arguments.iter().map(|&it| model::run(&source, &table, it));
        Some((results.collect::<Option<Vec<_>>>()?, source.to_string()))
    });
    let (expected, source) = ending.expect("the generator never ends");

    for is_forced in [false, true] {
        let translation = Translator::new()
            .resumable(is_forced)
            .serial_warps(true)
            .translate_source("a.cu", &source);
        let mut translation = translation.unwrap_or_else(|error| panic!("{error}\n{source}"));
        let is_resumable = translation.manifest.kernels[0].resumable.is_some();
        // A row of these blocks is no whole warp, so hosts take the resumable form.
        if translation.manifest.kernels[0].block_shape != BlockShape::Any {
            continue;
        }
        println!("seed {seed}, resumable: {is_resumable}");
        let is_serial = u8::from(!seed.is_multiple_of(4));
        translation.opencl.insert_str(0, &format!("#define CU2CL_SERIAL_WARPS {is_serial}\n"));
        let program = Program::build(&translation);
        for ([a, b], expected) in arguments.iter().zip(&expected) {
            let out = program.zeros::<u32>(BLOCKS * THREADS);
            let memory = program.zeros::<u32>(2 * LOCKS + BLOCKS * THREADS * (2 + MESSAGES));
            let launch = program.kernel("wander").grid([BLOCKS]).block(BLOCK);
            launch.run(&[a, b, &program.buffer(&table), &out, &memory]);
            let found = [&out.read(), &memory.read()[..LOCKS]].concat();
            assert!(found == *expected, "with {a} and {b}:\n{source}");
        }
        if is_resumable {
            break;
        }
    }
}

#[test]
fn agrees_with_the_model() {
    harness::on_every_driver(|| seeds().for_each(check));
}

#[test]
#[ignore = "for long runs, without Oclgrind"]
fn on_the_installed_driver_alone() {
    seeds().for_each(check);
}
