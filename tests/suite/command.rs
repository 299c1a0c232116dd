//! The `cu2cl` command: its options, files, messages and exit statuses.

use std::fs;
use std::io::Write;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::PathBuf;
use std::process::{Command, Output, Stdio};

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::harness::succeed;

const FILL: &str = "__global__ void fill(int* out) { out[threadIdx.x] = 7; }\n";
const BROKEN: &str = "__global__ void broken(int* out) { *out = missing; }\n";

pub fn cu2cl() -> Command {
    Command::new(env!("CARGO_BIN_EXE_cu2cl"))
}

/// A scratch folder to run the command in.
pub struct Folder(TempDir);

pub struct Run(Output);

impl Folder {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn with(self, name: &str, content: impl AsRef<[u8]>) -> Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
        self
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(&self.0);
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Run {
        Run(cu2cl().current_dir(&self.0).args(arguments).output().unwrap())
    }

    fn file_count(&self) -> usize {
        fs::read_dir(&self.0).unwrap().count()
    }
}

impl Run {
    /// Standard output, after status 0.
    #[track_caller]
    pub fn success(self) -> String {
        assert_eq!(self.0.status.code(), Some(0), "{}", String::from_utf8_lossy(&self.0.stderr));
        String::from_utf8(self.0.stdout).unwrap()
    }

    /// Standard error, after status 1.
    #[track_caller]
    pub fn failure(self) -> String {
        assert_eq!(self.0.status.code(), Some(1));
        String::from_utf8_lossy(&self.0.stderr).into_owned()
    }
}

#[test]
fn files_and_standard_streams_give_the_same_text() {
    let folder = Folder::new().with("fill.cu", FILL);
    let printed = folder.run(&["fill.cu"]).success();
    assert!(printed.contains("__kernel void fill(__global int* out)"), "{printed}");
    assert_eq!(folder.run(&["fill.cu", "-o", "fill.cl"]).success(), "");
    assert_eq!(folder.read("fill.cl"), printed);

    let mut child = cu2cl().arg("-").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(FILL.as_bytes()).unwrap();
    let piped = Run(child.wait_with_output().unwrap()).success();
    assert_eq!(piped.replace("<stdin>", "fill.cu"), printed);
}

#[test]
fn preprocessor_options_apply_in_order() {
    let folder = Folder::new()
        .with("in.cu", "A B C F(2) D FORCED __CUDA_ARCH__ __cplusplus")
        .with("include/first.h", "#define FORCED B");
    let options =
        "-E in.cu -DA -UB -DB=2=3 -DC -UC -DF(x)=x+1 -Iinclude --include first.h --std c++20";
    let mut options: Vec<_> = options.split(' ').collect();
    options.push("-DD=4\n#error a value is one line");
    let expected = "1 2 = 3 C 2 + 1 4 # error a value is one line 2 = 3 860 202002L\n";
    for arch in ["sm_86", "compute_86", "86", "860"] {
        assert_eq!(folder.run(&[&options[..], &["--arch", arch]].concat()).success(), expected);
    }
}

#[test]
fn an_architectures_suffix_defines_its_macros() {
    let source = "__CUDA_ARCH_FAMILY_SPECIFIC__ __CUDA_ARCH_SPECIFIC__ __CUDA_ARCH_FEAT_SM100_ALL";
    let folder = Folder::new().with("in.cu", source);
    let text = |arch| folder.run(&["-E", "in.cu", "--arch", arch]).success();
    assert_eq!(text("sm_100a"), "1000 1000 1\n");
    assert!(text("sm_100f").starts_with("1000 __CUDA_ARCH_SPECIFIC__ __"));
}

#[test]
fn misuse_has_status_2() {
    for misuse in [&["--arch", "pascal"], &["--max-block", "0"], &["--fp64", "half"]] {
        assert_eq!(Folder::new().run(&[&["in.cu"], &misuse[..]].concat()).0.status.code(), Some(2));
    }
}

#[test]
fn translation_options_reach_the_manifest() {
    let source = "__constant__ int step = 2;
        template <class T> __global__ void share(T* p) { *p = __shfl_sync(~0u, *p + step, 0); }
        __global__ void other() {}";
    let folder = Folder::new().with("in.cu", source);
    let manifest = |options: &[&str]| -> Value {
        let common = ["in.cu", "-o", "out.cl", "--manifest", "-", "--kernel", "sh*"];
        let arguments = [&common, &["--instantiate", "share<float>"][..], options].concat();
        serde_json::from_str(&folder.run(&arguments).success()).unwrap()
    };
    let plain = manifest(&[]);
    assert_eq!(plain["kernels"].as_array().unwrap().len(), 1);
    assert_eq!(plain["kernels"][0]["source_name"], "share<float>");
    assert_eq!(manifest(&["--max-block", "64"])["kernels"][0]["max_block"], 64);
    let parameters =
        |manifest: &Value| manifest["kernels"][0]["parameters"].as_array().unwrap().len();
    assert_eq!([&plain, &manifest(&["--freeze-constants"])].map(parameters), [2, 1]);
    assert_eq!(manifest(&["--target", "nvidia"])["target"], "nvidia");
}

#[test]
fn an_error_leaves_existing_files_alone() {
    let folder = Folder::new().with("in.cu", [FILL, BROKEN].concat()).with("out.cl", "earlier");
    folder.run(&["in.cu", "-o", "out.cl", "--manifest", "out.json"]).failure();
    assert_eq!((folder.read("out.cl").as_str(), folder.file_count()), ("earlier", 2));

    let folder = folder.with("in.cu", FILL);
    for unwritable in ["absent/out.json", "/dev/full"] {
        let errors = folder.run(&["in.cu", "-o", "out.cl", "--manifest", unwritable]).failure();
        assert!(errors.starts_with(&format!("error[io]: cannot write `{unwritable}`")), "{errors}");
        assert_eq!((folder.read("out.cl").as_str(), folder.file_count()), ("earlier", 2));
    }
    assert!(folder.run(&["in.cu", "-o", "./in.cu"]).failure().contains("is also an input"));
    assert_eq!(folder.read("in.cu"), FILL);
}

#[test]
fn a_closed_pipe_is_an_error() {
    let folder = Folder::new().with("in.cu", FILL);
    let (_, writer) = std::io::pipe().unwrap();
    let errors = Run(cu2cl().arg(folder.path("in.cu")).stdout(writer).output().unwrap()).failure();
    assert!(errors.starts_with("error[io]: cannot write standard output"), "{errors}");
}

#[test]
fn an_output_keeps_its_link_and_permissions() {
    let folder = Folder::new().with("in.cu", FILL).with("real.cl", "");
    fs::set_permissions(folder.path("real.cl"), PermissionsExt::from_mode(0o640)).unwrap();
    symlink("real.cl", folder.path("link.cl")).unwrap();
    folder.run(&["in.cu", "-o", "link.cl"]).success();
    assert!(folder.path("link.cl").is_symlink() && folder.read("real.cl").contains("fill"));
    assert_eq!(folder.path("real.cl").metadata().unwrap().permissions().mode() & 0o777, 0o640);
}

#[test]
fn a_link_to_nothing_stays_and_its_file_is_made() {
    let folder = Folder::new().with("in.cu", FILL);
    symlink("real.cl", folder.path("link.cl")).unwrap();
    folder.run(&["in.cu", "-o", "link.cl"]).success();
    assert!(folder.path("link.cl").is_symlink() && folder.read("real.cl").contains("fill"));
}

#[test]
fn an_output_that_names_an_open_file_joins_its_stream() {
    let folder = Folder::new().with("in.cu", FILL);
    let shell = |script: &str| {
        Run(folder.command("sh").args(["-c", script]).arg(cu2cl().get_program()).output().unwrap())
    };
    let expected = format!("before\n{}after\n", folder.run(&["in.cu"]).success());
    symlink("/dev/stdout", folder.path("link")).unwrap();
    for (name, number) in [("/dev/stdout", 1), ("link", 1), ("/dev/stderr", 2), ("/dev/fd/5", 5)] {
        let steps =
            format!("echo before >&{number}; \"$0\" in.cu -o {name}; echo after >&{number}");
        shell(&format!("{{ {steps}; }} {number}> log")).success();
        assert_eq!(folder.read("log"), expected, "{name}");
    }
    let piped =
        shell("mkfifo pipe; echo before; cat pipe & \"$0\" in.cu -o pipe; wait; echo after");
    assert_eq!(piped.success(), expected);

    for script in ["\"$0\" - -o in.cu < in.cu", "\"$0\" in.cu >> in.cu"] {
        assert!(shell(script).failure().contains("is also an input"), "{script}");
    }
    assert_eq!(folder.read("in.cu"), FILL);
}

#[test]
fn keep_going_writes_what_translates_and_names_the_rest() {
    let folder = Folder::new().with("in.cu", [BROKEN, FILL].concat());
    let errors = folder.run(&["in.cu", "--keep-going", "-o", "out.cl"]).failure();
    let last = errors.lines().rfind(|line| line.starts_with("error")).unwrap();
    assert!(last.starts_with("error[kernel-skipped]") && last.contains("`broken`"), "{errors}");
    assert!(folder.read("out.cl").contains("fill") && !folder.read("out.cl").contains("broken"));
}

#[test]
fn messages_come_in_three_formats() {
    let folder = Folder::new()
        .with("in.cu", "#include \"set.h\"\n__global__ void k(int* p) { /* é */ SET(p); }\n")
        .with("set.h", "#define SET(p) *p = missing\n");
    let errors = |options: &[&str]| folder.run(&[&["in.cu"], options].concat()).failure();

    let short = errors(&["--message-format", "short"]);
    assert!(short.starts_with("in.cu:2:37: error[undeclared]: ") && short.contains("`missing`"));
    assert_eq!(short.lines().count(), 1);

    let human = errors(&[]);
    for part in ["SET(p); }", "#define SET(p) *p = missing", "in the macro `SET`", "= help: "] {
        assert!(human.contains(part), "{human}");
    }
    assert!(!human.contains('\x1b') && errors(&["--color", "always"]).contains('\x1b'));

    let message: Value = serde_json::from_str(&errors(&["--message-format", "json"])).unwrap();
    let place = |file, line, column, end| json!({ "file": file, "line": line, "column": column, "end_column": end });
    assert_eq!(message["severity"], "error");
    assert_eq!(message["code"], "undeclared");
    assert_eq!(message["location"], place("in.cu", 2, 37, 40));
    assert_eq!(message["notes"][0]["location"], place("set.h", 1, 21, 28));
    assert_eq!(message["rendered"], human);
}

#[test]
fn a_terminal_gets_colour_unless_no_color_is_set() {
    let folder = Folder::new().with("in.cu", "#warning careful\n");
    let on_terminal = |no_color| {
        let mut script = folder.command("script");
        script.env("CU2CL", cu2cl().get_program()).env("NO_COLOR", no_color);
        succeed(script.args(["--quiet", "--command", "\"$CU2CL\" -E in.cu", "/dev/null"]))
    };
    assert!(on_terminal("").contains('\x1b'));
    assert!(on_terminal("1").contains("warning[warning-directive]: #warning careful"));
}

#[test]
fn explain_prints_a_section_of_the_manual() {
    let folder = Folder::new();
    assert!(folder.run(&["explain"]).success().lines().any(|code| code == "recursion"));
    let text = folder.run(&["explain", "recursion"]).success();
    assert!(text.contains("OpenCL C has no recursion") && text.ends_with("is a constant.\n"));
    assert!(folder.run(&["explain", "E42"]).failure().contains("`E42` is not a code"));
}

#[test]
fn make_and_ninja_read_the_depfile() {
    let header = "odd dir/#1 $é.h";
    let translate = "$$CU2CL in.cu -o out.cl --depfile out.d";
    let folder = Folder::new()
        .with("in.cu", format!("#include \"{header}\"\n"))
        .with(header, FILL)
        .with("Makefile", format!("out.cl: in.cu\n\t{translate}\n-include out.d\n"))
        .with(
            "build.ninja",
            format!("rule t\n command = {translate}\n depfile = out.d\nbuild out.cl: t in.cu\n"),
        );
    for (tool, value) in [("make", "11"), ("ninja", "22")] {
        let build = || succeed(folder.command(tool).env("CU2CL", cu2cl().get_program()));
        build();
        assert!(!build().contains("--depfile"), "{tool} builds again with nothing changed");
        fs::write(folder.path(header), FILL.replace('7', value)).unwrap();
        let output = fs::File::open(folder.path("out.cl")).unwrap();
        let written = folder.path(header).metadata().unwrap().modified().unwrap();
        output.set_modified(written - std::time::Duration::from_nanos(1)).unwrap();
        build();
        assert!(folder.read("out.cl").contains(value), "{tool} missed the header");
    }
}

#[test]
fn nvccs_spellings_mean_what_ours_do() {
    let source = "#include <found.h>\n__global__ void k(float* p) {
        *p = sqrtf(p[1]) + __CUDA_ARCH__ + __cplusplus + ONE + TWO + THREE; }";
    let folder = Folder::new()
        .with("k.cu", source)
        .with("lib/found.h", "#define ONE 1")
        .with("first.h", "#define TWO 2");
    let run = |line: &str| folder.run(&line.split(' ').collect::<Vec<_>>()).success();
    let ours = run(
        "k.cu --arch 800 --std 20 --fast-math --prec-sqrt true -I lib --include first.h -DTHREE=3",
    );
    for nvccs in [
        "-arch=sm_80 -std=c++20 -O3 -use_fast_math -prec-sqrt=true -Ilib -include first.h -DTHREE=3 k.cu",
        "-c -lineinfo -gencode arch=compute_80,code=sm_80 k.cu -std c++20 --use_fast_math -prec-sqrt true \
         -isystem lib --pre-include first.h -Xcompiler -Wall,-DTHREE=3 -Xptxas -v -x cu",
    ] {
        assert_eq!(run(nvccs), ours);
    }
    for misuse in ["-ptx", "-MD", "-arch=pascal", "-lib", "-nonsense", "-arch"] {
        assert_eq!(folder.run(&["k.cu", misuse]).0.status.code(), Some(2), "{misuse}");
    }
}

#[test]
fn several_inputs_share_one_support_header() {
    let folder = Folder::new().with("a.cu", FILL).with("b.cu", FILL);
    folder.run(&["a.cu", "b.cu", "-o", "out/", "--support-header", "out/support.h"]).success();
    assert!(folder.read("out/b.cl").contains("#include \"support.h\"\n"));
    assert!(folder.read("out/support.h").contains("float cu2cl_divide("));
}

#[test]
fn several_inputs_each_get_their_outputs_or_none_does() {
    let folder = Folder::new().with("a.cu", FILL).with("src/b.v2.cu", FILL).with("bad.cu", BROKEN);
    folder.run(&["a.cu", "bad.cu", "-o", "out/"]).failure();
    assert!(!folder.path("out").exists());
    folder
        .run(&["a.cu", "src/b.v2.cu", "-o", "out/", "--manifest", "out/", "--depfile", "out/"])
        .success();
    assert_eq!(folder.read("out/a.cl"), folder.run(&["a.cu"]).success());
    assert_eq!(folder.read("out/b.v2.d"), "out/b.v2.cl out/b.v2.json: src/b.v2.cu\n");
    folder.run(&["bad.cu", "a.cu", "--keep-going"]).failure();
    assert!(folder.path("a.cl").exists() && !folder.path("bad.cl").exists());

    let folder = folder.with("a.h", "// By hand.\n");
    assert!(
        folder
            .run(&["a.cu", "src/b.v2.cu", "--header", "./"])
            .failure()
            .contains("`./a.h` is in the way")
    );
    assert_eq!(folder.read("a.h"), "// By hand.\n");
    for _ in 0..2 {
        folder
            .run(&["a.cu", "-o", "out", "--header", "out", "--manifest", "out", "--depfile", "out"])
            .success();
    }

    let folder = folder.with("src/a.cu", FILL).with("empty.cu", "");
    assert!(folder.run(&["a.cu", "src/a.cu"]).failure().contains("another output"));
    assert!(
        folder
            .run(&["bad.cu", "empty.cu"])
            .failure()
            .contains("empty.cu: the file defines no kernel")
    );
    assert_eq!(folder.run(&["a.cu", "empty.cu", "-o", "one.cl"]).0.status.code(), Some(2));
}

#[test]
fn completions_and_the_manual_page_have_every_command() {
    let folder = Folder::new().with("a.cu", FILL);
    let script = folder.run(&["completions", "bash"]).success();
    let completed =
        "COMP_WORDS=(cu2cl check --ker); COMP_CWORD=2; _cu2cl cu2cl --ker check; echo $COMPREPLY";
    assert_eq!(
        succeed(folder.command("bash").arg("-c").arg(script + completed)),
        "--kernels-only\n"
    );
    let page = folder.run(&["manual"]).success().replace("\\-", "-");
    assert!(
        [".TH cu2cl 1", "--ask-host", "--kernels-only", "toolkit"]
            .iter()
            .all(|it| page.contains(it)),
        "{page}"
    );
}

#[test]
fn a_library_call_runs_the_command_and_gives_its_status() {
    let folder = Folder::new().with("a.cu", FILL);
    let [input, output] = ["a.cu", "a.cl"].map(|name| folder.path(name));
    assert_eq!(cu2cl::cli::run(["cu2cl".into(), input, "-o".into(), output]), 0);
    assert!(folder.read("a.cl").contains("__kernel void fill("));
    assert_eq!(cu2cl::cli::run(["cu2cl", "--no-such-option"]), 2);
}
