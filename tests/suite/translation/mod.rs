//! CUDA C translated and run: each file in `tests/translation` checks its own results, as
//! `expect.cuh` there explains.

mod contract;
mod examples;
mod expressions;
mod output;
mod readability;

use std::fs;

use crate::harness::{self, Program};

fn check(name: &str) {
    let path = format!("tests/translation/{name}.cu");
    harness::on_every_driver(|| {
        let program = Program::build(&harness::translate_file(&path));
        for kernel in &program.manifest.kernels {
            program.kernel(&kernel.name).grid([2]).block([8]).shared(256).run(&[&1]);
        }
        let outcomes = program.variable::<u32>("outcomes").read();
        let source = fs::read_to_string(harness::path(&path)).unwrap();
        let expectations = source.lines().zip(1..).filter(|(line, _)| line.contains("EXPECT("));
        let failures: Vec<String> = expectations
            .filter(|&(_, number)| outcomes[number] != 1)
            .map(|(line, number)| {
                let verdict = if outcomes[number] == 0 { "is not reached" } else { "fails" };
                format!("{path}:{number} {verdict}: {}", line.trim())
            })
            .collect();
        assert!(outcomes.contains(&1) && failures.is_empty(), "{}", failures.join("\n"));
    });
}

macro_rules! files {
    ($($name:ident)*) => {$(
        #[test]
        fn $name() {
            check(stringify!($name));
        }
    )*};
}

files!(aggregates arithmetic macros names ptx qualifiers references statements vectors);
