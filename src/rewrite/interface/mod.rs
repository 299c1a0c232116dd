//! Passes that settle what a kernel takes and uses, and describe it for hosts.

pub mod access;
pub mod arenas;
pub mod describe;
mod driver_needs;
pub mod extension_uses;
mod hidden;
pub mod large_parameters;
pub mod parameters;
pub mod placement;
pub mod shared;
pub mod variables;
