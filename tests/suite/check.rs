//! `cu2cl check`: what it finds in a project, how it ranks that, and how it finds the project.

use serde_json::{Value, json};

use crate::command::{Folder, cu2cl};

const SOUND: &str = "template <class T> __global__ void fill(T* out) { *out = VALUE; }
    void run(float* out) { fill<<<1, 1>>>(out); }\n";

/// The report, which must agree with the exit status.
fn report_of(folder: &Folder, command: &mut std::process::Command) -> Value {
    let output = command.args(["--json", "--quiet"]).current_dir(folder.path("")).output().unwrap();
    assert_eq!(String::from_utf8_lossy(&output.stderr), "");
    let report: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(output.status.code(), Some((report["passes"] == false).into()), "{report:#}");
    report
}

fn report(folder: &Folder, arguments: &[&str]) -> Value {
    report_of(folder, cu2cl().arg("check").args(arguments))
}

fn each<'v>(list: &'v Value, field: &str) -> Vec<&'v Value> {
    list.as_array().unwrap().iter().map(|item| &item[field]).collect()
}

#[test]
fn every_blocker_of_both_sides_is_listed_and_ranked() {
    let folder = Folder::new()
        .with("include/common.h", "#include <nvml.h>\n#include <cuda_runtime.h>\n")
        .with(
            "a.cu",
            "#include \"common.h\"\n#include <thrust/sort.h>\n\
             __device__ int f(int n) { return n ? f(n - 1) * 2 : 1; }\n\
             __global__ void first(int* p) { *p = f(*p); }\n\
             __global__ void second(int** p) { *p = new int; }\n\
             __global__ void sound(int* p) { *p = 1; }\n\
             void run(int* p) { thrust::sort(p, p + 1); }\n",
        )
        .with("src/b.cpp", "#include \"common.h\"\nvoid f() {\n cudaNoSuchCall(); }\n")
        .with("src/c.cpp", "#include <cublas_v2.h>\nvoid f() {\n cublasSgemm(); }\n")
        .with("src/d.cu", "#include \"../gone/config.h\"\n__global__ void k() { throw SIZE; }\n")
        .with("src/e.cu", "int f() { return missing; }\n")
        .with("src/unrelated.cpp", "not even C++");
    let report = report(&folder, &[]);
    assert_eq!(
        each(&report["files"], "file"),
        ["a.cu", "src/b.cpp", "src/c.cpp", "src/d.cu", "src/e.cu"]
    );
    let blockers = report["blockers"].as_array().unwrap();
    assert_eq!(blockers[0]["message"], "NVML is not provided");
    assert_eq!(blockers[0]["files"], json!(["a.cu", "src/b.cpp"]));
    let mut places = Vec::new();
    for blocker in blockers {
        assert_ne!(blocker["help"], "");
        for place in blocker["places"].as_array().unwrap() {
            let [code, file] = [&blocker["code"], &place["file"]].map(|it| it.as_str().unwrap());
            let name = place["detail"].as_str().filter(|_| code == "missing-library");
            places.push(format!("{file}:{} {code} {}", place["line"], name.unwrap_or("-")));
        }
    }
    places.sort();
    assert_eq!(
        places,
        [
            "a.cu:2 missing-library `<thrust/sort.h>`",
            "a.cu:3 recursion -",
            "a.cu:5 unsupported -",
            "a.cu:7 missing-library `thrust::sort`",
            "include/common.h:1 missing-library `<nvml.h>`",
            "src/b.cpp:3 missing-library `cudaNoSuchCall`",
            "src/c.cpp:3 missing-library `cublasSgemm`",
            "src/d.cu:1 missing-include -",
            "src/d.cu:2 unsupported -",
            "src/e.cu:1 host-compiler -",
        ]
    );
    assert_eq!(report["files"][0]["kernels"], 1);
}

#[test]
fn like_causes_add_up() {
    let folder = Folder::new()
        .with("a.cu", "__global__ void k() { first(); }\n__global__ void j() { throw 1; throw 2; }")
        .with("b.cu", "__global__ void k() { second(); }");
    let report = report(&folder, &["--kernels-only"]);
    let messages = ["`…` is not declared", "an exception cannot be translated"];
    assert_eq!(each(&report["blockers"], "message"), messages);
    let details = each(&report["blockers"][0]["places"], "detail");
    assert_eq!(details, ["`first` is not declared", "`second` is not declared"]);
}

#[test]
fn a_sound_project_passes_and_shows_its_progress() {
    let folder = Folder::new()
        .with("main.cu", "#include \"part.cu\"\n")
        .with("kernels/part.cu", SOUND)
        .with("host.c", "#include <cuda_runtime.h>\nvoid* class;\n");
    let output =
        cu2cl().args(["check", "-DVALUE=1", "-O3"]).current_dir(folder.path("")).output().unwrap();
    let [text, progress] = [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
    assert!(output.status.success(), "{text}");
    assert!(
        text.ends_with("0 blockers; 2 of 2 files without any; 1 kernel translated.\n"),
        "{text}"
    );
    assert!(progress.starts_with("[1/2] ") && progress.contains("\n[2/2] "), "{progress}");
    let text = String::from_utf8(
        cu2cl().args(["check", "--kernels-only"]).arg(folder.path("")).output().unwrap().stdout,
    );
    let text = text.unwrap();
    assert!(text.starts_with("blocker[undeclared]: `VALUE` is not declared (1 file)\n"), "{text}");
    assert!(
        text.contains("part.cu:1:58\n    help: ") && text.ends_with("Host code was not checked.\n"),
        "{text}"
    );
}

#[test]
fn a_compilation_database_gives_each_file_its_options() {
    let commands = json!([
        {"directory": ".", "file": "../k.cu", "command": "/usr/local/cuda/bin/nvcc \
          -forward-unknown-to-host-compiler --options-file flags.rsp -arch=sm_80 -x cu -c ../k.cu -o k.o"},
        {"directory": ".", "file": "../host.cpp",
          "arguments": ["g++", "-I", "../inc", "-DPAIR=1,2", "-Wall", "-c", "../host.cpp"]},
        {"directory": ".", "file": "../plain.cpp", "command": "g++ -c ../plain.cpp"},
    ]);
    let folder = Folder::new()
        .with("build/compile_commands.json", commands.to_string())
        .with("build/flags.rsp", "-I../inc")
        .with(
            "inc/value.h",
            "#include <cuda_runtime.h>\n#define VALUE (__CUDA_ARCH_LIST__ + MORE)\n",
        )
        .with("more/more.h", "#define MORE 1\nstatic_assert(__CUDA_ARCH_LIST__ == 800);\n")
        .with("k.cu", format!("#include <value.h>\n#include <more.h>\n{SOUND}"))
        .with(
            "host.cpp",
            "#include <value.h>\nint pair[] = {PAIR};\nstatic_assert(sizeof pair == 8);\n",
        )
        .with("plain.cpp", "not even C++");
    let report = report(&folder, &["build/compile_commands.json", "-Imore"]);
    assert_eq!(report["blockers"], json!([]));
    assert_eq!(each(&report["files"], "kernels"), [1, 0]);
    assert!(!folder.path("build/k.o").exists());
    let damaged = folder.with("bad.json", "[{").run(&["check", "bad.json"]).failure();
    assert!(damaged.contains("cannot read bad.json"), "{damaged}");
}

#[test]
fn what_only_both_sides_show_is_found() {
    let folder = Folder::new()
        .with("lambda.cu", "template <class F> __global__ void k(F f) { f(); }\nvoid f() { k<<<1, 1>>>([] __device__() {}); }")
        .with("layout.cu", "struct S { int a;\n#ifdef __CUDA_ARCH__\nint b;\n#endif\n};\n__global__ void k(S s, int* p) { *p = s.a; }");
    let report = report(&folder, &[]);
    assert_eq!(each(&report["blockers"], "code"), ["build", "host-lambda"]);
    assert_eq!(report["blockers"][1]["places"][0]["line"], 2);
}

#[test]
fn a_device_function_may_be_in_another_file() {
    let folder = Folder::new()
        .with("a.cu", "__device__ int one();\n__global__ void k(int* p) { *p = one(); }")
        .with("b.cu", "__device__ int two();\n__device__ int one() { return two() - 1; }")
        .with("c.cu", "__device__ int two() { return 2; }");
    let all = report(&folder, &["--kernels-only"]);
    assert_eq!((&all["passes"], &all["files"][0]["kernels"]), (&json!(true), &json!(1)));
    assert_eq!(each(&all["warnings"], "code"), ["relocatable"]);
    assert_eq!(report(&folder, &["--kernels-only", "-rdc=true"])["warnings"], json!([]));
    let some = report(&folder, &["--kernels-only", "a.cu", "b.cu"]);
    assert_eq!(each(&some["blockers"], "code"), ["undefined"]);
}

#[test]
fn inline_ptx_may_block_all_devices_but_nvidias() {
    let source = "__global__ void k(int* p) { asm(\"mov.u32 %0, %%pm0;\" : \"=r\"(*p)); }";
    let folder = Folder::new().with("k.cu", source);
    let portable = report(&folder, &["--kernels-only"]);
    assert!(
        portable["blockers"][0]["message"]
            .as_str()
            .unwrap()
            .ends_with("NVIDIA's devices can run it")
    );
    assert_eq!(report(&folder, &["--kernels-only", "--target", "nvidia"])["passes"], true);
}

#[test]
fn a_device_is_held_against_the_needs() {
    let folder = Folder::new().with(
        "k.cu",
        "__global__ void tile(int* p) { __shared__ int all[10000]; all[*p] = 1; *p = all[p[1]]; }
        __global__ void count(unsigned long long* p) { atomicAdd(p, 1); }
        __global__ void halve(double* p) { *p /= 3; }",
    );
    let needs = |settings: &[(&str, &str)]| {
        let mut command = cu2cl();
        crate::programs::disguised(command.args(["check", "--kernels-only", "--device", "0"]));
        let report = report_of(&folder, command.envs(settings.iter().copied()));
        let unmet = report["needs"].as_array().unwrap().iter().filter(|it| it["is_met"] == false);
        (report["passes"] == true, unmet.map(|it| it["kernels"][0].to_string()).collect::<String>())
    };
    assert_eq!(needs(&[]), (true, String::new()));
    assert_eq!(needs(&[("SMALL_LOCAL", "1")]), (false, "\"tile\"".into()));
    assert_eq!(
        needs(&[("HIDDEN_EXTENSION", "cl_khr_int64_base_atomics")]),
        (false, "\"count\"".into())
    );
    assert_eq!(needs(&[("HIDDEN_EXTENSION", "cl_khr_fp64")]), (true, "\"halve\"".into()));
    assert!(
        each(&report(&folder, &["--kernels-only"])["needs"], "is_met")
            .iter()
            .all(|it| it.is_null())
    );
    assert!(folder.run(&["check", "--device", "99"]).failure().contains("no OpenCL device 99"));
}

#[test]
fn nothing_to_check_is_an_error() {
    let folder = Folder::new().with("k.cu", SOUND).with("empty/plain.c", "");
    assert!(folder.run(&["check", "empty"]).failure().contains("found no file that uses CUDA"));
    assert!(folder.run(&["check", "gone.cu"]).failure().contains("no file or folder gone.cu"));
    assert!(folder.run(&["check", "-ccbin", "./gone"]).failure().contains("cannot run `./gone`"));
}
