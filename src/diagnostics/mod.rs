//! What the stages report, and how it reaches users.

mod code;
mod diagnostic;
mod problem;
mod render;
mod resolve;

pub use code::Code;
pub use diagnostic::{Diagnostic, Location, Note, Severity};
pub use problem::Problem;
pub use resolve::resolve;
