//! Runs kernels through the bindings that `build.rs` has cu2cl write.
//!
//! An argument of the right type compiles:
//!
//! ```no_run
//! use cu2cl_bindings_tests::fixtures::{Launch, Stream, right_scale::Module};
//! fn call(module: &Module, stream: &Stream, values: &opencl3::memory::Buffer<f64>) {
//!     unsafe { module.halve(stream, Launch::new(1, 1), values) }.unwrap();
//! }
//! ```
//!
//! One of another type does not:
//!
//! ```compile_fail,E0277
//! use cu2cl_bindings_tests::fixtures::{Launch, Stream, right_scale::Module};
//! fn call(module: &Module, stream: &Stream, values: &opencl3::memory::Buffer<f32>) {
//!     unsafe { module.halve(stream, Launch::new(1, 1), values) }.unwrap();
//! }
//! ```

#[cfg(test)]
mod contract;
#[cfg(test)]
mod device;
#[cfg(test)]
mod published;
#[cfg(test)]
mod waits;

pub mod dfdx {
    include!(concat!(env!("OUT_DIR"), "/dfdx.rs"));
}

pub mod fixtures {
    include!(concat!(env!("OUT_DIR"), "/fixtures.rs"));
}

pub mod resumable {
    include!(concat!(env!("OUT_DIR"), "/resumable.rs"));
}
