//! `--emit ir`, and what each pass changes.
//!
//! Each pass has a `tests/passes/PASS.cu`, whose first line may be `// flags: …`. Its snapshot is
//! the difference that the pass makes to the intermediate form.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::process::{Command, Output};

use crate::harness::{check_with_clang, path, succeed};

fn cu2cl(source: &Path) -> Command {
    let text = fs::read_to_string(source).unwrap_or_else(|it| panic!("{}: {it}", source.display()));
    let flags = text.lines().next().and_then(|line| line.strip_prefix("// flags:"));
    let mut command = Command::new(env!("CARGO_BIN_EXE_cu2cl"));
    command.arg(source).args(flags.unwrap_or_default().split_whitespace());
    command
}

fn emit(source: &Path, what: &str) -> Output {
    cu2cl(source).args(["--emit", what]).output().unwrap()
}

fn ir_after(source: &Path, pass: &str) -> String {
    succeed(cu2cl(source).arg(format!("--emit=ir={pass}")))
}

/// The passes in order, as the error for an unknown one lists them.
fn passes() -> Vec<String> {
    let output = emit(&path("tests/passes/lower.cu"), "ir=unknown");
    assert_eq!(output.status.code(), Some(2));
    let message = String::from_utf8(output.stderr).unwrap();
    let list = message.lines().find_map(|line| line.split_once("one of: ")).expect(&message).1;
    list.split(", ").map(str::to_owned).collect()
}

/// A unified diff, without the lines that name files and positions.
fn difference(before: &str, after: &str) -> String {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("before"), before).unwrap();
    fs::write(folder.path().join("after"), after).unwrap();
    let mut diff = Command::new("diff");
    let output = diff.args(["-U12", "before", "after"]).current_dir(&folder).output().unwrap();
    assert_eq!(output.status.code(), Some(1), "the pass changes nothing in:\n{before}");
    let text = String::from_utf8(output.stdout).unwrap();
    let lines =
        text.lines().skip(3).map(|it| if it.starts_with("@@") { "…" } else { it.trim_end() });
    lines.collect::<Vec<_>>().join("\n")
}

#[test]
fn each_pass_has_a_snapshot_of_what_it_changes() {
    let (passes, folder) = (passes(), path("tests/passes"));
    let sources = fs::read_dir(&folder).unwrap().filter_map(|entry| {
        Some(entry.unwrap().file_name().to_str()?.strip_suffix(".cu")?.to_owned())
    });
    assert_eq!(BTreeSet::from_iter(sources), passes.iter().cloned().collect());
    for (index, pass) in passes.iter().enumerate() {
        let source = folder.join(format!("{pass}.cu"));
        let after = ir_after(&source, pass);
        let shown = match passes[..index].last() {
            Some(previous) => difference(&ir_after(&source, previous), &after),
            None => after,
        };
        insta::with_settings!({
            snapshot_path => &folder,
            prepend_module_to_snapshot => false,
            omit_expression => true,
        }, {
            insta::assert_snapshot!(pass.as_str(), shown);
        });
        check_with_clang(&succeed(&mut cu2cl(&source)), &[]);
    }
}

#[test]
fn the_architecture_lists_the_passes_in_order() {
    let page = fs::read_to_string(path("docs/architecture.md")).unwrap();
    let rows = page.lines().skip_while(|line| !line.starts_with("| Pass |")).skip(2);
    let listed: Vec<_> =
        rows.map_while(|row| Some(row.strip_prefix("| `")?.split_once('`')?.0)).collect();
    assert_eq!(listed, passes()[1..]);
}

#[test]
fn plain_ir_is_that_after_the_last_pass() {
    let source = path("tests/passes/names.cu");
    let last = ir_after(&source, passes().last().unwrap());
    assert_eq!(succeed(cu2cl(&source).args(["--emit", "ir"])), last);
    let with_manifest = cu2cl(&source).args(["--emit", "ir", "--manifest", "-"]).output().unwrap();
    assert_eq!(with_manifest.status.code(), Some(2));
}

#[test]
fn the_ir_prints_before_the_pass_that_refuses_it() {
    let folder = tempfile::tempdir().unwrap();
    let source = folder.path().join("recursive.cu");
    let text = "__device__ int f(int n) { return n ? f(n - 1) : 0; }
                __global__ void k(int* x) { *x = f(*x); }";
    fs::write(&source, text).unwrap();
    assert!(ir_after(&source, "lower").contains("f(n - 1)"));
    let refused = emit(&source, "ir=recursion");
    assert_eq!((refused.status.code(), &refused.stdout[..]), (Some(1), &[][..]));
    assert!(String::from_utf8_lossy(&refused.stderr).contains("error[recursion]"));
}
