//! Generates the index of the embedded headers.

mod attributes;
mod declared;
mod host;
mod parts;
mod snippets;
mod tables;

// The library is read with the translator's own preprocessor, of which this needs only a part.
#[allow(unused)]
#[path = "../src/diagnostics"]
mod diagnostics {
    mod code;
    mod problem;
    pub use code::Code;
    pub use problem::Problem;
}
#[allow(unused)]
#[path = "../src/headers/mod.rs"]
mod headers;
#[allow(unused)]
#[path = "../src/index.rs"]
mod index;
#[allow(unused)]
#[path = "../src/lex/mod.rs"]
mod lex;
#[allow(unused)]
#[path = "../src/marks/mod.rs"]
mod marks;
#[allow(unused)]
#[path = "../src/outline/mod.rs"]
mod outline;
#[allow(unused)]
#[path = "../src/preprocess/mod.rs"]
mod preprocess;
#[allow(unused)]
#[path = "../src/settings/mod.rs"]
mod settings;
#[allow(unused)]
#[path = "../src/source/mod.rs"]
mod source;

use std::error::Error;
use std::path::PathBuf;

type Outcome<T> = Result<T, Box<dyn Error>>;

fn main() -> Outcome<()> {
    // These folders are embedded, so a new file there must rebuild the crate.
    println!("cargo::rerun-if-changed=src/headers");
    println!("cargo::rerun-if-changed=src/runtime");
    let output = PathBuf::from(std::env::var("OUT_DIR")?);
    std::fs::write(output.join("headers.rs"), tables::write()?)?;
    Ok(())
}
