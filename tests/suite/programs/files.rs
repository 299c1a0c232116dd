//! The files that `cu2cl cc` reads and writes.

use std::os::unix::fs::symlink;

use super::*;
use crate::command::Folder;

const SOURCE: &str = r#"#include "both.h"
    #ifndef __CUDA_ARCH__
    #include "host.h"
    #elif __CUDA_ARCH__ >= 800
    #include "new #1 $.h"
    #else
    #include "old.h"
    #endif
    __global__ void k(int* p) { *p = 1; }"#;
const HEADERS: [&str; 4] = ["both.h", "host.h", "old.h", "new #1 $.h"];
const TWO_ARCHITECTURES: [&str; 2] = ["-arch=sm_75", "-gencode=arch=compute_80,code=sm_80"];

fn project() -> Folder {
    HEADERS.iter().fold(Folder::new().with("a.cu", SOURCE), |it, name| it.with(name, "// mine\n"))
}

#[test]
fn no_output_replaces_what_the_build_reads() {
    let folder = project().with("a.a", "precious").with("options", "-O2").with("sub/a.cpp", "");
    let folder = folder.with("like_a_rule.h", "a.o: b").with("b.c", "#include \"like_a_rule.h\"");
    symlink("both.h", folder.path("link.h")).unwrap();
    fs::hard_link(folder.path("a.cu"), folder.path("twin")).unwrap();
    let lines = [
        "a.a -lib",
        "a.a -lib -o ./a.a",
        "a.a -dlink -o a.a",
        "a.a -o a.a",
        "a.cu -c -o twin",
        "a.cu -c -MD -MF a.cu",
        "a.cu -c -MMD -MF old.h",
        "a.cu -c -Xcompiler -MD,-MF,host.h",
        "a.cu -c -MD -MF a.o",
        "a.cu -M -o both.h",
        "a.cu -E -o link.h",
        "a.cu -o host.h",
        "b.c -E -o like_a_rule.h",
        "a.cu -c @options -o options",
        "a.cu sub/a.cpp -c",
    ];
    for line in lines {
        let arguments: Vec<_> = ["cc"].into_iter().chain(line.split(' ')).collect();
        let messages = folder.run(&arguments).failure();
        assert!(messages.contains("is also an input"), "{line}: {messages}");
    }
    folder.run(&["cc", "-lib", "missing.o"]).failure();
    assert_eq!([folder.read("a.a"), folder.read("a.cu")], ["precious", SOURCE]);
    assert!(HEADERS.iter().all(|name| folder.read(name) == "// mine\n"));
}

#[test]
fn keep_replaces_only_its_own_unedited_files() {
    let folder = project().with("a.cl", "by hand");
    let keep = || folder.run(&["cc", "-c", "--keep", "a.cu"]).success();
    keep();
    keep();
    assert_eq!(folder.read("a.cl"), "by hand");
    assert!(folder.read("a.1.cl").contains("__kernel void") && !folder.path("a.2.cl").exists());
    let edited = folder.read("a.1.cl").replace("= 1", "= 2");
    fs::write(folder.path("a.1.cl"), &edited).unwrap();
    keep();
    assert_eq!(folder.read("a.1.cl"), edited);
    assert!(folder.read("a.2.cl").contains("*p = 1"));
}

#[test]
fn a_rule_lists_the_headers_of_the_host_and_of_every_architecture() {
    let folder = project();
    let cc =
        |options: &[&str]| folder.run(&[&["cc", "a.cu"], &TWO_ARCHITECTURES[..], options].concat());
    let files = "a.cu \\\n  both.h \\\n  host.h \\\n  old.h \\\n  new\\ \\#1\\ $$.h\n";
    assert_eq!(cc(&["-MM", "-odir", "out"]).success(), format!("out/a.o: {files}"));
    cc(&["-c", "-MMD"]).success();
    assert_eq!(folder.read("a.d"), format!("a.o: {files}"));

    let rule = cc(&["-M", "-MP", "-MT", "all"]).success();
    assert!(rule.starts_with("all: a.cu") && rule.contains("\nold.h:\n"), "{rule}");
    assert!(rule.contains("/stdio.h") && !rule.contains("cuda_runtime.h"), "{rule}");
    fs::remove_file(folder.path("host.h")).unwrap();
    assert!(cc(&["-M"]).failure().contains("host.h"));
}

#[test]
fn an_object_goes_to_a_stream_whole() {
    let folder = Folder::new().with("a.c", "int a;");
    let script = "{ echo before; \"$0\" cc -c a.c -o /dev/stdout; echo after; } > log";
    succeed(folder.command("sh").args(["-c", script, env!("CARGO_BIN_EXE_cu2cl")]));
    folder.run(&["cc", "-c", "a.c"]).success();
    let [log, object] = ["log", "a.o"].map(|name| fs::read(folder.path(name)).unwrap());
    assert!(log == [&b"before\n"[..], &object, b"after\n"].concat());
}

#[test]
fn a_file_in_utf_16_is_named() {
    let wide: Vec<_> = "\u{feff}int a;".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (name, argument) in [("a.cu", "a.cu"), ("host.h", "a.cu"), ("old.h", "a.cu"), ("o", "@o")] {
        let messages = project().with(name, &wide).run(&["cc", "-c", argument]).failure();
        let last = messages.lines().last().unwrap();
        assert!(last.contains(name) && last.contains("encoded in UTF-16LE"), "{messages}");
    }
}
