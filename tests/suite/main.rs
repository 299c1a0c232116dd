//! The integration tests, in one binary so that they link once.

mod address_spaces;
mod bindings;
mod check;
mod checking;
mod command;
mod conformance;
mod cxx;
mod denormals;
mod device_library;
mod doubles;
mod drivers;
mod harness;
mod instances;
mod launch_plan;
mod layers;
mod limits;
mod parsing;
mod passes;
mod preprocessing;
mod programs;
mod saved_forms;
mod standard_library;
mod translation;
mod vendors;
mod warps;
