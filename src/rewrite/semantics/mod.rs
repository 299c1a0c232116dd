//! Passes that give a construct its CUDA meaning where OpenCL has another, or none.

pub mod conversions;
pub mod failures;
pub mod floats;
pub mod fp64;
mod operations;
pub mod printf;
pub mod ptx;
pub mod recursion;
pub mod restrict;
pub mod shifts;
pub mod unset;
pub mod volatiles;
