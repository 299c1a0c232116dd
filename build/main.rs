//! Generates the parser, and the index of the embedded headers.

mod headers;

use std::error::Error;
use std::path::PathBuf;

fn main() -> Result<(), Box<dyn Error>> {
    // The last two folders are embedded, so a new file there must rebuild the crate.
    println!("cargo::rerun-if-changed=grammar");
    println!("cargo::rerun-if-changed=src/headers");
    println!("cargo::rerun-if-changed=src/runtime");
    let output = PathBuf::from(std::env::var("OUT_DIR")?);
    std::fs::write(output.join("headers.rs"), headers::index()?)?;
    // LALRPOP leaves the parser alone while the grammar's checksum is unchanged.
    lalrpop::Configuration::new().set_out_dir(output).process_dir("grammar")
}
