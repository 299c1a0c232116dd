//! CUDA's own rules: which kernels there are, what they reach, and device linking.

pub mod device_linking;
mod instances;
mod kernels;
mod reach;
pub mod requests;
