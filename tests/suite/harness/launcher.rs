//! The launcher that the Rust bindings hold, as a user's crate gets it.
#![allow(dead_code, reason = "the crate `tests/bindings` uses the rest")]

#[path = "../../../src/bindings/embedded/checks.rs"]
mod checks;
#[path = "../../../src/bindings/embedded/launch.rs"]
pub mod launch;
#[path = "../../../src/bindings/embedded/pending.rs"]
mod pending;
#[path = "../../../src/bindings/embedded/program.rs"]
pub mod program;
#[path = "../../../src/bindings/embedded/resumable.rs"]
mod resumable;

use cu2cl::launch_plan as plan;
