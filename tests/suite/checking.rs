//! What the source means: claims that the host's compiler agrees with, and errors at their lines.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use cu2cl::{Severity, Translator};

use crate::harness;

fn files(folder: &str) -> Vec<PathBuf> {
    let entries = fs::read_dir(harness::path(folder)).unwrap().map(|entry| entry.unwrap().path());
    let files: Vec<_> = entries.filter(|path| path.extension().unwrap() == "cu").collect();
    assert!(!files.is_empty());
    files
}

fn translator_for(file: &Path) -> Translator {
    let mut translator = Translator::new();
    translator.standard(if file.ends_with("cxx20.cu") { 202002 } else { 201703 });
    translator
}

#[test]
fn claims_hold_here_and_under_the_host_compiler() {
    for file in files("tests/checking/valid") {
        let standard = if file.ends_with("cxx20.cu") { "-std=gnu++20" } else { "-std=c++17" };
        harness::succeed(
            Command::new("c++").args([standard, "-w", "-fsyntax-only", "-x", "c++"]).arg(&file),
        );
        let translation =
            translator_for(&file).translate_file(&file).unwrap_or_else(|error| panic!("{error}"));
        assert_eq!(translation.manifest.kernels[0].name, "claims");
    }
}

#[test]
fn claims_about_nvcc_hold() {
    for file in files("tests/checking/nvcc") {
        let translation =
            translator_for(&file).translate_file(&file).unwrap_or_else(|error| panic!("{error}"));
        assert_eq!(translation.manifest.kernels[0].name, "claims");
    }
}

/// A line that ends in `// code` has an error of that code, and no other line has any.
#[test]
fn errors_are_at_the_marked_lines() {
    for file in files("tests/checking/refused") {
        let text = fs::read_to_string(&file).unwrap();
        let marked: BTreeSet<_> = text
            .lines()
            .zip(1..)
            .filter_map(|(line, number)| Some((number, line.split_once("// ")?.1)))
            .collect();
        let error = translator_for(&file).translate_file(&file).err().unwrap();
        let errors = error.diagnostics.iter().filter(|one| one.severity == Severity::Error);
        let found: BTreeSet<_> =
            errors.map(|one| (one.location.as_ref().unwrap().line, one.code)).collect();
        assert_eq!(found, marked, "{error}");
    }
}

fn kernels(translator: &Translator, source: &str) -> Vec<String> {
    let translation =
        translator.translate_source("test.cu", source).unwrap_or_else(|error| panic!("{error}"));
    translation.manifest.kernels.into_iter().map(|kernel| kernel.source_name).collect()
}

#[test]
fn instances_come_from_launches_declarations_and_requests() {
    let source = "
        template <class T, int N = 1> __global__ void fill(T* out) { *out = N; }
        template __global__ void fill<char, 2>(char*);
        const int size = 3;
        template <class T> void generic(T* data) { fill<<<1, 1>>>(data); }
        void run(float* data) {
            const int size = 4;
            fill<<<1, 1>>>(data);
            fill<int, size><<<1, 1>>>(nullptr);
        }";
    let mut found = kernels(Translator::new().instantiate("fill<short, size>"), source);
    found.sort();
    assert_eq!(found, ["fill<char, 2>", "fill<float, 1>", "fill<int, 4>", "fill<short, 3>"]);
}

#[test]
fn an_auto_parameter_makes_a_kernel_a_template() {
    let source = "
        __global__ void fill(auto* out) { *out = 1; }
        void run(float* data) { fill<<<1, 1>>>(data); }
        void hand_over() { cudaFuncSetCacheConfig(fill<int>, cudaFuncCachePreferL1); }";
    let mut found = kernels(Translator::new().standard(202002), source);
    found.sort();
    assert_eq!(found, ["fill<float>", "fill<int>"]);
}

#[test]
fn kernels_that_are_not_chosen_are_not_checked() {
    let source = "
        namespace image { __global__ void blur(int* out) { *out = 1; } }
        __global__ void broken() { nonsense(); }";
    assert_eq!(kernels(Translator::new().kernel("bl*"), source), ["image::blur"]);
}

#[test]
fn cases_inside_other_statements_and_steps_of_void_pointers_run() {
    harness::on_every_driver(|| {
        let program = harness::Program::new(
            "__global__ void count(void* memory) {
                int n = threadIdx.x + 1, rounds = (n + 2) / 3, steps = 0;
                switch (n % 3) {
                    case 0: do { steps++;
                    case 2: steps++;
                    case 1: steps++;
                    } while (--rounds > 0);
                }
                void* place = memory + 2 * threadIdx.x;
                place += 2 * threadIdx.x;
                *(int*)place = steps * 100 + (place - memory);
            }",
        );
        let out = program.zeros::<i32>(7);
        program.kernel("count").grid([1]).block([7]).run(&[&out]);
        assert_eq!(out.read(), [100, 204, 308, 412, 516, 620, 724]);
    });
}

#[test]
fn the_library_keeps_calling_its_own_version_of_a_replaced_builtin() {
    let source = "
        #include <cuda_fp16.h>
        __device__ __half __hmax_nan(__half a, __half b) { return __hisnan(a) ? a : __hmax(a, b); }
        __global__ void larger(__half* out) { *out = __hmax_nan(out[1], out[2]); }";
    assert_eq!(kernels(&Translator::new(), source), ["larger"]);
}

#[test]
fn shifts_by_the_width_or_more_move_every_bit_out() {
    harness::on_every_driver(|| {
        let program = harness::Program::new(
            "__global__ void shift(long long* out, int full) {
                unsigned word = 5;
                word >>= full;
                for (int i = 0; i < 33; i++) out[0] = (1u << i) - 1;
                out[1] = word;
                out[2] = -8 >> (full + 1);
                out[3] = 1LL << full;
                out[4] = 1LL << 2 * full;
                out[5] = 6 << full % 32;
            }",
        );
        let out = program.zeros::<i64>(6);
        program.kernel("shift").grid([1]).block([1]).run(&[&out, &32i32]);
        assert_eq!(out.read(), [u32::MAX.into(), 0, -1, 1 << 32, 0, 6]);
    });
}

#[test]
fn a_kernels_name_has_the_namespaces_of_its_template_arguments() {
    let source = "
        namespace a { struct T {}; }
        namespace b { struct T {}; }
        template <class T> __global__ void k(T) {}
        template __global__ void k(a::T);
        template __global__ void k(b::T);";
    let kernels = harness::translate(source).manifest.kernels;
    assert_eq!([&kernels[0].name, &kernels[1].name], ["k_a_T", "k_b_T"]);
}

#[test]
fn a_lone_fetch_finds_the_library_parts_behind_it() {
    for fetch in ["tex1Dfetch<float>(texture, 1)", "tex2DLod<float>(texture, 1, 2, 3)"] {
        let source = format!(
            "__global__ void read(cudaTextureObject_t texture, float* out) {{ *out = {fetch}; }}"
        );
        assert_eq!(kernels(&Translator::new(), &source), ["read"]);
    }
}
