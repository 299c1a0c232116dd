//! Translates the fixtures, and all kernels of the published crate dfdx.

use std::path::{Path, PathBuf};
use std::process::Command;

fn main() {
    cu2cl::Build::new()
        .files(["kernels/contract.cu", "kernels/left/scale.cu", "kernels/right/scale.cu"])
        .define("FACTOR", "3")
        .instantiate("triple<int>")
        .compile("fixtures");

    let mut resumable = cu2cl::Translator::new();
    resumable.resumable(true);
    cu2cl::Build::from(resumable).file("kernels/waits.cu").compile("resumable");

    let operations = package_folder("dfdx").join("src/tensor_ops");
    let mut files: Vec<_> = entries(&operations).flat_map(|folder| entries(&folder)).collect();
    files.retain(|file| file.extension().is_some_and(|extension| extension == "cu"));
    files.sort();
    assert_eq!(files.len(), 49);
    cu2cl::Build::new().files(files).include(operations.join("utilities")).compile("dfdx");
}

/// What a folder holds; nothing for a file.
fn entries(path: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    path.read_dir().into_iter().flatten().map(|entry| entry.unwrap().path())
}

fn package_folder(name: &str) -> PathBuf {
    let output = Command::new(env!("CARGO")).args(["metadata", "--format-version=1"]).output();
    let output = output.unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let metadata: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    let packages = metadata["packages"].as_array().unwrap();
    let package = packages.iter().find(|package| package["name"] == name).unwrap();
    Path::new(package["manifest_path"].as_str().unwrap()).with_file_name("")
}
