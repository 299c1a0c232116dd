//! What the stages report, and how it reaches users.

mod code;
mod problem;

pub use code::Code;
pub use problem::Problem;
