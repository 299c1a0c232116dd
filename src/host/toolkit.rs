//! `cu2cl toolkit`: a folder shaped like CUDA's, for build files that expect one.

use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result, ensure};

use super::compiler::Compiler;
use super::driver::write;
use crate::runtime::{self, Runtime};

/// The runtime itself. It also shows that a folder is one of ours.
const ARCHIVE: &str = "lib64/libcu2cl.a";

/// Linker scripts, which bring in the C++ library when plain `gcc` links.
const LIBRARIES: [&str; 6] = [
    "libcudart.so",
    "libcudart_static.a",
    "libcudart.a",
    "libcudadevrt.a",
    "libculibos.a",
    "libcuda.so",
];

/// Build files read the release from these lines, and CMake knows its compiler by the first.
pub fn version() -> String {
    format!(
        "nvcc: NVIDIA (R) Cuda compiler driver's command line, as taken by cu2cl {}, which is not NVIDIA's\n\
         Cuda compilation tools, release 13.0, V13.0.88\n",
        env!("CARGO_PKG_VERSION")
    )
}

pub fn create(directory: &Path) -> Result<String> {
    let is_empty = fs::read_dir(directory).map_or(true, |mut entries| entries.next().is_none());
    ensure!(
        is_empty || directory.join(ARCHIVE).exists(),
        "{} holds other files\nhelp: name a new or empty folder",
        directory.display()
    );
    let scratch = tempfile::tempdir().context("cannot make a temporary folder")?;
    let library = Runtime::unpack(scratch.path())?.library(&Compiler::new(None, false), &[])?;

    // CMake looks for `nvvm/libdevice` to know that it has found a toolkit's root.
    for folder in ["bin", "lib64", "nvvm/libdevice"].map(|it| directory.join(it)) {
        fs::create_dir_all(&folder).with_context(|| format!("cannot make {}", folder.display()))?;
    }
    let root = directory.canonicalize()?;
    fs::copy(library, root.join(ARCHIVE))?;
    runtime::write_headers(&root.join("include"))?;
    // The linker looks for a script's files in the script's own folder.
    let others: Vec<_> = Runtime::system_libraries(&[]).collect();
    for name in LIBRARIES {
        write(&root.join("lib64").join(name), format!("INPUT(libcu2cl.a {})\n", others.join(" ")))?;
    }
    _ = fs::remove_file(root.join("lib"));
    symlink("lib64", root.join("lib"))?;
    // A copy, so that the compiler goes on matching the runtime beside it when cu2cl is updated.
    let copy = tempfile::NamedTempFile::new_in(root.join("bin"))?.into_temp_path();
    fs::copy(env::current_exe()?, &copy)?;
    copy.persist(root.join("bin/nvcc"))?;
    Ok(format!("To build with it, put {} first in PATH.\n", root.join("bin").display()))
}

/// The lines that `nvcc -v` starts with, from which CMake learns the toolkit's folders.
pub fn describe_folders() -> Option<String> {
    let root = own_root()?;
    let (root, path) = (root.display(), env::var("PATH").unwrap_or_default());
    Some(format!(
        "#$ _HERE_={root}/bin\n#$ TOP={root}\n#$ PATH={path}\n\
         #$ INCLUDES=\"-I{root}/include\"\n#$ LIBRARIES={}\n",
        library_flag()?
    ))
}

/// `-L` and the toolkit's libraries, when running as a toolkit's nvcc.
pub fn library_flag() -> Option<String> {
    Some(format!("-L{}/lib64", own_root()?.display()))
}

fn own_root() -> Option<PathBuf> {
    let root = env::current_exe().ok()?.ancestors().nth(2)?.to_owned();
    root.join(ARCHIVE).exists().then_some(root)
}
