//! Generates the parser. LALRPOP leaves it alone while the grammar's checksum is unchanged.

// The other two folders are embedded, so a new file there must rebuild the crate.
fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=grammar");
    println!("cargo::rerun-if-changed=src/headers");
    println!("cargo::rerun-if-changed=src/runtime");
    lalrpop::Configuration::new().set_out_dir(std::env::var("OUT_DIR")?).process_dir("grammar")
}
