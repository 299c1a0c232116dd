//! `cu2cl toolkit`: a folder shaped like CUDA's, for build files that expect one.

use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::{env, fs};

use anyhow::{Context, Result, ensure};

use super::compiler::{Compiler, quote};
use super::driver::write;
use crate::cc::runtime::{self, Runtime};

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

/// The command, where the process's executable is an interpreter.
pub struct Script {
    /// The file that was run.
    pub path: PathBuf,
    /// What a toolkit gets as its `nvcc`.
    pub text: Vec<u8>,
}

static SCRIPT: OnceLock<Script> = OnceLock::new();

impl Script {
    /// Makes it stand for the executable, unless another already does.
    pub fn stand_in(self) {
        SCRIPT.get_or_init(|| self);
    }
}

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
    let others: Vec<_> = runtime::system_libraries(&[]).collect();
    for name in LIBRARIES {
        write(&root.join("lib64").join(name), format!("INPUT(libcu2cl.a {})\n", others.join(" ")))?;
    }
    _ = fs::remove_file(root.join("lib"));
    symlink("lib64", root.join("lib"))?;
    let copy = tempfile::NamedTempFile::new_in(root.join("bin"))?.into_temp_path();
    match SCRIPT.get() {
        Some(script) => {
            fs::write(&copy, &script.text)?;
            fs::set_permissions(&copy, fs::Permissions::from_mode(0o755))?;
        }
        // A copy, so that the compiler goes on matching the runtime beside it when cu2cl is updated.
        None => _ = fs::copy(env::current_exe()?, &copy)?,
    }
    copy.persist(root.join("bin/nvcc"))?;
    Ok(format!("To build with it, put {} first in PATH.\n", root.join("bin").display()))
}

/// The toolkit whose `bin/nvcc` is running.
pub struct Toolkit {
    root: PathBuf,
}

impl Toolkit {
    pub fn own() -> Option<Self> {
        let program = SCRIPT.get().map_or_else(env::current_exe, |it| it.path.canonicalize());
        let root = program.ok()?.ancestors().nth(2)?.to_owned();
        root.join(ARCHIVE).exists().then_some(Self { root })
    }

    pub fn include_directory(&self) -> PathBuf {
        self.root.join("include")
    }

    pub fn library_flag(&self) -> String {
        format!("-L{}/lib64", self.root.display())
    }

    /// The lines that `nvcc -v` starts with. CMake learns the toolkit's folders and default
    /// architecture from them, and takes for the link the command that repeats `LIBRARIES`.
    pub fn describe(&self, arch: u32) -> String {
        let capability = arch / 10;
        let (root, path) = (self.root.display(), env::var("PATH").unwrap_or_default());
        let (includes, libraries) = (format!("\"-I{root}/include\""), quote(&self.library_flag()));
        format!(
            "#$ _HERE_={root}/bin\n#$ TOP={root}\n#$ PATH={path}\n\
             #$ INCLUDES={includes}\n#$ LIBRARIES={libraries}\n#$ DEVICE=-arch compute_{capability}\n"
        )
    }
}
