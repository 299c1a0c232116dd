//! Whole programs: `cu2cl cc` stands where nvcc stood.
//!
//! The host compiler preprocesses a CUDA file, [`text`] turns that into plain C++, and the host
//! compiler compiles it. [`instances`] reads from the object which kernels it launches,
//! [`device_code`] translates those, and [`table`] packs the result for the runtime.

pub mod compiler;
#[cfg(feature = "cli")]
mod runtime;

mod device_code;
mod devices;
mod driver;
mod instances;
mod linking;
mod members;
mod options;
mod system_macros;
mod table;
mod text;
mod toolkit;

use std::ffi::OsString;
use std::fmt;
use std::io::{self, Write};
use std::path::Path;

use anyhow::Result;

use crate::console::messages::warn;
pub use compiler::Compiler;
pub use devices::numbered as numbered_device;
pub use driver::in_parallel;
pub use driver::trial::{HostCode, try_host};
pub use options::borrowed::{list_item, parse_in, values_after};
pub use options::{Goal, Language, Options};
pub use runtime::declares;
pub use toolkit::Script;
use toolkit::Toolkit;

/// Each of these gives the exit status.
pub fn cc(arguments: Vec<OsString>) -> u8 {
    finish(options::parse(arguments).and_then(|options| {
        if let Some(toolkit) = Toolkit::own().filter(|_| options.is_verbose) {
            eprint!("{}", toolkit.describe(options.settings.arch));
        }
        match options.goal {
            Goal::Help => print(include_str!("usage.txt").to_owned()),
            Goal::Version => print(toolkit::version()),
            _ => driver::build(&options),
        }
    }))
}

pub fn devices() -> u8 {
    finish(devices::list().and_then(print))
}

pub fn toolkit(directory: &Path) -> u8 {
    finish(toolkit::create(directory).and_then(print))
}

/// A failure whose messages are already printed.
#[derive(Debug)]
struct Reported;

impl fmt::Display for Reported {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("see the errors above")
    }
}

impl std::error::Error for Reported {}

fn print(text: String) -> Result<u8> {
    io::stdout().write_all(text.as_bytes())?;
    Ok(0)
}

/// Prints the error, if there is one that has not been shown.
pub fn finish(outcome: Result<u8>) -> u8 {
    outcome.unwrap_or_else(|error| {
        if !error.is::<Reported>() {
            eprintln!("error: {error:#}");
        }
        1
    })
}
