//! The integration tests, in one binary so that they link once.

mod address_spaces;
mod bindings;
mod checking;
mod command;
mod cxx;
mod device_library;
mod harness;
mod parsing;
mod preprocessing;
mod programs;
mod standard_library;
mod translation;
mod warps;
