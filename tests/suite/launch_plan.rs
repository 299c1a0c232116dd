//! The manifest's plan, and that each launcher follows it.

use std::process::Command;
use std::{env, fs};

use cu2cl::manifest::{
    BlockShape, Condition, Lifetime, Manifest, MessagePart, Step, Subject, Test,
};
use cu2cl::{Translation, Translator};
use serde_json::Value;

use crate::bindings::copies;
use crate::command::Folder;
use crate::harness::{self, Program, succeed};

const NEEDS: &str = "tests/bindings/kernels/needs.cu";
const WAITS: &str = "tests/bindings/kernels/waits.cu";
const DEADLOCK: &str = "waits.cu:34: deadlock: thread [0, 0, 0] of block [0, ";

/// Whether `whole` has all that `part` has.
fn has_all_of(whole: &Value, part: &Value) -> bool {
    match (whole, part) {
        (Value::Object(_), Value::Object(fields)) => {
            fields.iter().all(|(name, it)| whole.get(name).is_some_and(|own| has_all_of(own, it)))
        }
        (Value::Array(own), Value::Array(items)) => {
            own.len() == items.len() && own.iter().zip(items).all(|(own, it)| has_all_of(own, it))
        }
        _ => whole == part,
    }
}

#[test]
fn a_stored_manifest_of_format_1_opens_whole() {
    let stored = fs::read_to_string(harness::path("tests/bindings/format_1.json")).unwrap();
    let manifest: Manifest = serde_json::from_str(&stored).unwrap();
    let written = serde_json::to_value(&manifest).unwrap();
    assert!(has_all_of(&written, &serde_json::from_str(&stored).unwrap()), "{written:#}");
    assert!(manifest.variables.iter().all(|variable| variable.lifetime == Lifetime::Module));
}

#[test]
fn a_manifest_is_read_as_it_was_written() {
    let written = harness::translate_file(NEEDS).manifest.to_json();
    assert_eq!(serde_json::from_str::<Manifest>(&written).unwrap().to_json(), written);
}

#[test]
fn the_messages_of_failures_read_the_fields_of_the_report() {
    let manifest = harness::translate_file(NEEDS).manifest;
    let report = manifest.structs.iter().find(|it| it.name.ends_with("FailureReport")).unwrap();
    let field_at = |offset| {
        let field = report.fields.iter().rfind(|field| field.offset <= offset).unwrap();
        format!("{}+{}", field.name, offset - field.offset)
    };
    let Step::Fail { offset, message, .. } = &manifest.variables[0].after_launch[0] else {
        panic!()
    };
    let fields = message.iter().filter_map(|part| match *part {
        MessagePart::Number { offset } => Some(field_at(offset)),
        MessagePart::Text { offset, size } => {
            Some(format!("{}..{}", field_at(offset), field_at(offset + size - 1)))
        }
        _ => None,
    });
    assert_eq!(field_at(*offset), "kind+0");
    assert_eq!(
        fields.collect::<Vec<_>>().join(" "),
        "file+0..file+255 line+0 condition+0..condition+511 block+0 block+4 block+8 thread+0 thread+4 thread+8"
    );
}

/// The options for a GPU that rounds correctly, and says these things of itself.
fn options(translation: &Translation, platform: &str, version: &str, c_version: &str) -> String {
    let holds = |condition: &Condition| {
        let (text, bits) = match (condition.of, condition.query) {
            (Subject::Platform, opencl3::platform::platform::CL_PLATFORM_NAME) => (platform, 0),
            (Subject::Device, query) => {
                use opencl3::device::*;
                match query {
                    CL_DEVICE_VERSION => (version, 0),
                    CL_DEVICE_OPENCL_C_VERSION => (c_version, 0),
                    CL_DEVICE_TYPE => ("", CL_DEVICE_TYPE_GPU),
                    CL_DEVICE_SINGLE_FP_CONFIG => ("", CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT),
                    _ => panic!("{condition:?}"),
                }
            }
            _ => panic!("{condition:?}"),
        };
        match &condition.test {
            Test::Contains(part) => text.contains(part),
            Test::Lacks(part) => !text.contains(part),
            Test::HasBits(wanted) => bits & wanted == *wanted,
            _ => panic!("{condition:?}"),
        }
    };
    let chosen = translation.manifest.options.iter().filter(|it| it.when.iter().all(holds));
    chosen.map(|option| option.text.as_str()).collect::<Vec<_>>().join(" ")
}

#[test]
fn each_driver_gets_one_standard_and_its_own_options() {
    let source = "__global__ void k(float* x, double* y) { *x *= 2; __threadfence(); *y *= 2; }";
    let fenced = harness::translate(source);
    let exact = fenced.manifest.exact_division_option.as_ref().unwrap();
    let flushed = Translator::new().fast_math(true).translate_source("k.cu", source).unwrap();
    for (platform, version, c_version, standard, flushes) in [
        ("NVIDIA CUDA", "OpenCL 3.0 CUDA", "OpenCL C 1.2", "-cl-std=CL1.2 ", true),
        (
            "AMD Accelerated Parallel Processing",
            "OpenCL 2.0",
            "OpenCL C 2.0",
            "-cl-std=CL1.2 ",
            true,
        ),
        ("Portable Computing Language", "OpenCL 3.0", "OpenCL C 1.2", "-cl-std=CL1.2 ", false),
        ("Other", "OpenCL 3.0", "OpenCL C 2.0", "-cl-std=CL3.0 ", false),
        ("Other", "OpenCL 2.1", "OpenCL C 2.0", "-cl-std=CL2.0 ", false),
        ("Other", "OpenCL 1.2", "OpenCL C 1.2", "", false),
    ] {
        assert_eq!(options(&fenced, platform, version, c_version), format!("{standard}{exact}"));
        let options = options(&flushed, platform, version, c_version);
        assert_eq!(options.contains("-cl-denorms-are-zero"), flushes, "{platform}: {options}");
    }
    let on_rusticl = options(&fenced, "rusticl", "OpenCL 3.0", "OpenCL C 1.2");
    assert_eq!(on_rusticl, format!("-cl-std=CL3.0 -DCU2CL_DEVICE_FENCES {exact}"));
}

fn translated_needs() -> Folder {
    let folder = copies(&[NEEDS, "tests/bindings/needs.c"]);
    let outputs = ["-o", "needs.cl", "--manifest", "needs.json", "--header", "needs.h"];
    folder.run(&[&["needs.cu"][..], &outputs].concat()).success();
    folder
}

fn messages_of_failure(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(!output.status.success(), "{command:?} succeeded");
    String::from_utf8(output.stderr).unwrap()
}

#[test]
fn a_name_finds_one_kernel_or_variable() {
    let source = "namespace n { __device__ int count; }
        template <class T, int N = 2> __global__ void fill(T* out) { *out = N + n::count; }
        __global__ void twice(int*) {}
        __global__ void twice(float*) { __trap(); }";
    let translation =
        Translator::new().instantiate("fill<unsigned>").translate_source("k.cu", source).unwrap();
    let Manifest { kernels, variables, .. } = &translation.manifest;
    let source_name = |name| Some(kernels[translation.find_kernel(name)?].source_name.as_str());
    for name in ["fill<unsigned>", "fill< unsigned int,2 >", "fill_uint_2"] {
        assert_eq!(source_name(name), Some("fill<unsigned int, 2>"));
    }
    assert_eq!(["fill", "twice"].map(source_name), [None, None]);
    let hidden = &variables[1].name;
    let found = ["n::count", "count", hidden].map(|name| translation.find_variable(name));
    assert_eq!(found, [Some(0), None, None]);
}

#[test]
fn the_rust_launcher_runs_a_kernel_that_computes_in_float() {
    let program = Program::build(&harness::translate_file(NEEDS));
    program.kernel("square").run(&[&program.zeros::<f32>(1)]);
}

#[test]
fn every_launcher_refuses_to_compute_in_float_without_denormals() {
    let folder = translated_needs();
    let layer = harness::path("tests/programs/plain_device.cpp");
    succeed(folder.command("g++").args(["-shared", "-fPIC", "-olayer.so"]).arg(layer));
    succeed(folder.command("gcc").args(["needs.c", "-oc", "-lOpenCL"]));
    let mut rust = Command::new(env::current_exe().unwrap());
    rust.args(["the_rust_launcher_runs_a_kernel_that_computes_in_float", "--nocapture"]);
    for mut launcher in [rust, folder.command("./c")] {
        succeed(&mut launcher);
        let messages = messages_of_failure(launcher.env("OPENCL_LAYERS", folder.path("layer.so")));
        assert!(messages.contains("--software-denormals"), "{launcher:?}: {messages}");
    }
}

#[test]
fn the_rust_launcher_runs_a_kernel_that_needs_cbs() {
    Program::build(&harness::translate_file(NEEDS)).kernel("count_down").block([2]).run(&[&3]);
}

#[test]
#[ignore = "needs PoCL 7.1, with CU2CL_TEST_POCL7 naming its OpenCL/vendors folder"]
fn every_launcher_insists_on_cbs_on_pocl_7() {
    let vendors = env::var_os("CU2CL_TEST_POCL7").expect("CU2CL_TEST_POCL7 is not set");
    let folder = translated_needs();
    succeed(folder.command("gcc").args(["needs.c", "-oc", "-lOpenCL"]));
    folder.run(&["cc", "needs.cu", "-o", "whole"]).success();
    let mut rust = Command::new(env::current_exe().unwrap());
    rust.args(["the_rust_launcher_runs_a_kernel_that_needs_cbs", "--nocapture"]);

    let (c, whole) = (folder.command("./c"), folder.command("./whole"));
    for mut launcher in [rust, c, whole] {
        launcher.env("OCL_ICD_VENDORS", &vendors);
        succeed(launcher.env("POCL_WORK_GROUP_METHOD", "cbs"));
        let messages = messages_of_failure(launcher.env("POCL_WORK_GROUP_METHOD", "loopvec"));
        let refusal = "this driver needs POCL_WORK_GROUP_METHOD=cbs in the environment";
        assert!(messages.contains(refusal), "{launcher:?}: {messages}");
    }
    let mut whole = folder.command("./whole");
    succeed(whole.env("OCL_ICD_VENDORS", &vendors).env_remove("POCL_WORK_GROUP_METHOD"));
}

#[test]
fn the_rust_launcher_runs_resumable_threads() {
    let translation =
        Translator::new().resumable(true).translate_file(harness::path(WAITS)).unwrap();
    harness::on_every_driver(|| {
        let program = Program::build(&translation);
        let out = program.zeros::<i32>(40 * 6);
        program.kernel("reverse").grid([8, 5]).block([3, 2]).run(&[&out]);
        assert_eq!(out.read(), Vec::from_iter((0..240).map(|it| it / 6 * 6 + 5 - it % 6)));
        let turns = program.zeros::<i32>(4);
        program.kernel("relay").grid([3]).block([4]).shared(16).run(&[&turns]);
        assert_eq!(turns.read(), [3, 23, 13, 3]);
        let failure = program.kernel("stick").block([2]).failure(&[]).unwrap();
        assert!(failure.contains(DEADLOCK), "{failure}");
    });
}

#[test]
#[should_panic(expected = "a row of 3 threads is not whole warps; translate it with `--resumable`")]
fn the_rust_launcher_keeps_to_a_block_shape() {
    let mut translation = harness::translate("__global__ void k() {}");
    translation.manifest.kernels[0].block_shape = BlockShape::OneRowOrWholeWarps;
    let program = Program::build(&translation);
    program.kernel("k").block([5]).run(&[]);
    program.kernel("k").block([32, 2]).run(&[]);
    program.kernel("k").block([3, 2]).run(&[]);
}

#[test]
#[should_panic(expected = "two of its pointers are one buffer; translate it with `--resumable`")]
fn the_rust_launcher_keeps_buffers_apart_where_a_proof_counts_on_that() {
    let program = Program::build(&harness::translate(
        "__global__ void k(int* keys, int* counts, const int* a, const int* b) {
             int at = 0;
             while (atomicCAS(keys + at, 0, 1)) at = (at + 1) % 2;
             atomicExch(counts + at, *a + *b + 7);
         }",
    ));
    let [keys, counts, input] = [(); 3].map(|()| program.zeros::<i32>(2));
    program.kernel("k").run(&[&keys, &counts, &input, &input]);
    assert_eq!(counts.read(), [7, 0]);
    program.kernel("k").run(&[&keys, &keys, &input, &input]);
}

#[test]
fn the_header_runs_resumable_threads() {
    let folder = copies(&[WAITS, "tests/bindings/waits.c"]);
    let outputs = ["-o", "waits.cl", "--manifest", "waits.json", "--header", "waits.h"];
    folder.run(&[&["waits.cu", "--resumable"][..], &outputs].concat()).success();
    for (compiler, standard) in [("gcc", "-std=c99"), ("g++", "-std=c++11")] {
        let options = [standard, "-Wall", "-Wextra", "-Werror", "waits.c", "-ohost", "-lOpenCL"];
        succeed(folder.command(compiler).args(options));
        let mut host = folder.command("timeout");
        let output =
            host.args(["300", "./host"]).env("POCL_MAX_PTHREAD_COUNT", "1").output().unwrap();
        let [printed, messages] =
            [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
        assert!(output.status.success() && messages.contains(DEADLOCK), "{printed}{messages}");
        assert_eq!(printed, "3 23 13 3\n1 7 0 0\n1 0 3 2\n");
    }
}
