//! Builds the static library that programs link.
//!
//! A process must have one runtime, however many of its libraries hold CUDA code, and yet a program
//! must need no file of ours. So the runtime is a shared object, and the static library holds its
//! bytes with `loader.cpp`, which loads them unless the process has a runtime already.

use std::fmt::Write;
use std::fs;
use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;
use object::{Object, ObjectSymbol, SymbolKind};

use super::{Files, Runtime, sources, write_files};
use crate::cc::compiler::Compiler;

pub const LOADER: &str = include_str!("../../runtime/loader.cpp");

/// Every release has the same, so that each finds the others.
const SONAME: &str = "libcu2cl-runtime.so";
const EXPORTS: &str = "{ global: cuda*; cu2cl*; __cu2cl_*; local: *; };\n";

/// The flags of a program that its runtime must share.
pub fn relevant_flags(host_flags: &[String]) -> Vec<String> {
    let prefixes =
        ["-fsanitize", "-stdlib", "-static-lib", "--sysroot", "--target", "--gcc-toolchain"];
    let is_relevant = |flag: &&String| prefixes.iter().any(|prefix| flag.starts_with(prefix));
    host_flags.iter().filter(is_relevant).cloned().collect()
}

/// What the library needs, when a C compiler links.
pub fn system_libraries(host_flags: &[String]) -> impl Iterator<Item = &'static str> + use<> {
    let has = |wanted: &str| host_flags.iter().any(|flag| flag == wanted);
    let standard = match (has("-stdlib=libc++"), has("-static-libstdc++")) {
        (true, _) => "-lc++",
        (false, true) => "-l:libstdc++.a",
        (false, false) => "-lstdc++",
    };
    [standard, "-lm", "-ldl", "-lpthread"].into_iter()
}

pub fn build(runtime: &Runtime, compiler: &Compiler, flags: &[String]) -> Result<Vec<u8>> {
    if io::stderr().is_terminal() {
        eprintln!("cu2cl: compiling the runtime, which later builds take from the cache");
    }
    let folder = runtime.scratch.join("runtime");
    let path = |name: &str| folder.join(name);
    let command = |source: &str, output: &str| {
        let mut command = compiler.command();
        command.args(["-std=c++17", "-fPIC", "-pthread"]).args(flags);
        command.arg("-I").arg(runtime.include_directory());
        command.arg("-I").arg(path("source"));
        command.arg(path(source)).arg("-o").arg(path(output));
        command
    };

    let mut files = sources();
    files.insert("runtime.cpp".into(), whole_source(&files, &runtime.version)?.into());
    files.insert("exports".into(), EXPORTS.into());
    files.insert("loader.cpp".into(), LOADER.into());
    write_files(&files, &folder)?;
    let mut shared = command("runtime.cpp", "runtime.so");
    shared.args(["-O1", "-shared", &format!("-Wl,-Bsymbolic,-soname,{SONAME}")]);
    shared.args(["-Xlinker", "--version-script", "-Xlinker"]).arg(path("exports"));
    compiler.run(shared.args(system_libraries(flags)))?;

    let description = describe(&fs::read(path("runtime.so"))?, &runtime.version)?;
    write_files(&Files::from([("embedded.h".into(), description.into())]), &folder)?;
    compiler.run(command("loader.cpp", "loader.o").args(["-O2", "-w", "-c"]))?;
    compiler.run(Command::new("ar").arg("rcs").args([path("runtime.a"), path("loader.o")]))?;
    Ok(fs::read(path("runtime.a"))?)
}

/// As one file the runtime compiles several times quicker, as the standard headers are read once.
fn whole_source(sources: &Files, version: &str) -> Result<String> {
    let is_part = |path: &&PathBuf| path.extension() == Some("cpp".as_ref());
    let mut text = String::new();
    for part in sources.keys().filter(is_part) {
        writeln!(text, "#include \"{}\"", part.display())?;
    }
    writeln!(text, "extern \"C\" const char __cu2cl_runtime_version[] = \"{version}\";")?;
    Ok(text)
}

/// The macros that `loader.cpp` needs.
fn describe(shared_object: &[u8], version: &str) -> Result<String> {
    let mut text = format!(
        "#define CU2CL_SONAME \"{SONAME}\"\n#define CU2CL_VERSION \"{version}\"\n\
         #define CU2CL_EXPORTS(F)"
    );
    for symbol in object::File::parse(shared_object)?.dynamic_symbols() {
        if symbol.is_definition() && symbol.is_global() && symbol.kind() == SymbolKind::Text {
            write!(text, " F({})", symbol.name()?)?;
        }
    }
    text.push_str("\n#define CU2CL_IMAGE \"");
    shared_object.iter().try_for_each(|byte| write!(text, "\\{byte:o}"))?;
    Ok(text + "\"\n")
}
