//! What makes the output read like a hand port. `tests/translation/references.cu` checks its results.

use std::fs;

use cu2cl::{Target, Translator};

use crate::harness::{self, Program};

#[track_caller]
fn assert_has(opencl: &str, pieces: &[&str]) {
    pieces.iter().for_each(|piece| assert!(opencl.contains(piece), "no `{piece}` in:\n{opencl}"));
}

#[track_caller]
fn assert_lacks(opencl: &str, pieces: &[&str]) {
    pieces.iter().for_each(|piece| assert!(!opencl.contains(piece), "`{piece}` in:\n{opencl}"));
}

fn complaint(opencl: &str, options: &[&str]) -> String {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(file.path(), opencl).unwrap();
    let output = harness::clang().arg("-fsyntax-only").args(options).arg(file.path()).output();
    String::from_utf8(output.unwrap().stderr).unwrap()
}

const MEAN: &str = "
    #include <cassert>
    __global__ void mean(float* out, float count) {
        assert(count > 0);
        out[threadIdx.x] = __shfl_xor_sync(~0u, threadIdx.x, 1) / count * (1.0 / count);
    }";

#[test]
fn support_code_follows_the_authors() {
    let opencl = harness::translate(MEAN).opencl;
    let (own, support) = opencl.split_once("// ---- Support code").unwrap();
    assert_has(own, &["__kernel void mean(", "float cu2cl_divide(float x, float y);"]);
    assert_has(support, &["float cu2cl_divide(float x, float y) {", "void cuda_copy_text("]);
    assert_lacks(own, &["cuda_copy_text", "cu2cl_exchange"]);
    assert_lacks(&harness::translate_file("tests/warps/ladders.cu").opencl, &["SERIAL", "staging"]);
}

#[test]
fn the_authors_macros_do_not_reach_the_support_code() {
    let opencl = harness::translate(
        "#include <cuda_fp16.h>
         #define a 2
         #define width 8
         __global__ void fused(__half* p) { p[a] = __hfma(p[0], p[1], p[3]); }
         #define rest 3
         __global__ void k(float* out) { *out = __shfl_sync(~0u, *out, rest, width) / out[1]; }",
    )
    .opencl;
    assert_has(&opencl, &["#define width 8", "#define rest 3", "#undef a\n"]);
    harness::check_with_clang(&opencl, &["-Xclang", "-cl-ext=-cl_khr_fp16"]);
    harness::check_with_clang(&opencl, &["-target", "spir64"]);
}

#[test]
fn the_nvidia_target_has_no_code_for_other_devices() {
    let translation = Translator::new().target(Target::Nvidia).translate_source("a.cu", MEAN);
    let opencl = translation.unwrap().opencl;
    assert_lacks(&opencl, &["AMDGCN", "x86", "POCL", "__NV_CL_C_VERSION", "frexp"]);
    harness::check_with_clang(&opencl, &["-target", "nvptx64-nvidia-nvcl"]);
}

#[test]
fn translations_share_a_support_header() {
    let translate = |target, source| {
        let mut translator = Translator::new();
        translator.target(target).support_header("support.h");
        translator.translate_source("a.cu", source).unwrap()
    };
    let mut mean = translate(Target::Portable, MEAN);
    let other = translate(Target::Portable, "__global__ void k(float* p) { atomicAdd(p, 1); }");
    assert_eq!(mean.support_header, other.support_header);
    assert_lacks(&mean.opencl, &["float cu2cl_divide(", "AMDGCN", "ulong cu2cl_soft_"]);

    let folder = tempfile::tempdir().unwrap();
    let header = mean.support_header.clone().unwrap();
    fs::write(folder.path().join("support.h"), &header).unwrap();
    let include = ["-I", folder.path().to_str().unwrap()];
    let without_doubles = ["-Xclang", "-cl-ext=-cl_khr_fp64,-__opencl_c_fp64"];
    harness::check_with_clang(&other.opencl, &include);
    harness::check_with_clang(&mean.opencl, &[include, without_doubles].concat());
    let for_nvidia = complaint(&translate(Target::Nvidia, MEAN).opencl, &include);
    assert_has(&for_nvidia, &["another version or target"]);

    mean.opencl = mean.opencl.replace("#include \"support.h\"", &header);
    let program = Program::build(&mean);
    let out = program.zeros::<f32>(4);
    program.kernel("mean").block([4]).run(&[&out, &2.0_f32]);
    assert_eq!(out.read(), [0.25, 0.0, 0.75, 0.5]);
}

#[test]
fn a_support_header_needs_a_name_that_can_be_included() {
    let error = Translator::new().support_header("a\"\n.h").translate_source("a.cu", MEAN);
    assert_eq!(error.unwrap_err().diagnostics[0].code, "invalid-option");
}

#[test]
fn sizes_keep_their_names_and_refuse_an_edit() {
    let opencl = harness::translate(
        "template <int ROWS, int STEP> __global__ void k(float* out) {
             constexpr int cells = ROWS * 4;
             __shared__ float tile[cells];
             tile[threadIdx.x] = out[STEP];
             out[ROWS] = tile[0];
         }
         template __global__ void k<8, 8>(float*);",
    )
    .opencl;
    assert_has(&opencl, &["void k_8_8(", "{ ROWS = 8, STEP = 8 }", "tile[cells]", "= out[STEP];"]);
    harness::check_with_clang(&opencl, &[]);
    for (old, new) in [("STEP = 8", "STEP = 4"), ("cells = ROWS * 4", "cells = ROWS * 2")] {
        assert_has(&complaint(&opencl.replace(old, new), &[]), &["error: 'translate_again'"]);
    }
}

#[test]
fn an_instance_carries_only_what_tells_it_from_its_siblings() {
    let translation = harness::translate(
        "namespace maths { inline namespace v2 {
             template <class T, int N, bool IS_PACKED = true> struct Vector {
                 T parts[N];
                 __device__ T first() const { return parts[0]; }
             };
             typedef Vector<int, 2> Point;
             template <class T, int STEP> __device__ T next(T x) { return x + STEP; }
         } }
         using namespace maths;
         template <class T> struct Box { T value; };
         template <class T> struct Deep : Box<T> {};
         __global__ void k(Vector<float, 3>* a, Vector<float, 4>* b, Vector<float, 4, false>* c, Point* p,
                           Deep<Box<Box<Box<Box<Box<Box<Box<Box<Box<Box<Box<Box<int>>>>>>>>>>>>>* deep) {
             a->parts[0] = next<float, 1>(b->first()) + c->first() + p->first();
         }",
    );
    let names = ["} maths_Vector_3;", "} maths_Vector_4;", "} maths_Vector_4_false;", "} Deep;"];
    assert_has(&translation.opencl, &names);
    assert_has(&translation.opencl, &["maths_next(maths_Vector_4_first(", "maths_Point_first("]);
    let structs = translation.opencl.lines().filter_map(|line| line.strip_prefix("} Box"));
    let is_whole = |word: &str| ["", "Box", "int"].contains(&word) || word.parse::<u32>().is_ok();
    assert!(structs.flat_map(|it| it.split(['_', ';'])).all(is_whole), "{}", translation.opencl);
    // Bindings are named for these.
    assert_eq!(translation.manifest.structs[0].name, "maths_Vector_float_3_true");
}

#[test]
fn calls_nest_and_members_keep_their_names() {
    let opencl = harness::translate_file("tests/translation/references.cu").opencl;
    let pieces = [
        "Pair_add_Pair(Pair_add_Pair(a, a), Pair_construct(1, 1))",
        "m.rows[0].y += m.rows[1].x;",
        "union { int x, first; };",
        "Pair_add_crosswise(&b, &b);",
    ];
    assert_has(&opencl, &pieces);
    assert_lacks(&opencl, &[".anonymous"]);
}

#[test]
fn the_librarys_functions_are_not_pasted() {
    let opencl = harness::translate(
        "#include <cassert>
         #include <cooperative_groups.h>
         #include <cuda_bf16.h>
         __device__ int checked(int i) { assert(i >= 0); return i; }
         __global__ void k(float* out, const __nv_bfloat16* in) {
             auto block = cooperative_groups::this_thread_block();
             int i = checked(block.thread_index().y);
             out[block.thread_rank()] = in[i];
         }",
    )
    .opencl;
    let store = "out[cg_block_thread_rank()] = cuda_nv_bfloat16_to_float(in[i]);";
    assert_has(&opencl, &[store, "int i = checked(get_local_id(1), assertions);"]);
}

#[test]
fn a_failed_call_is_noticed_before_its_result_is_used() {
    let translation = harness::translate(
        "__device__ int* checked(int* p) { if (*p == 0) __trap(); return p; }
         __global__ void in_a_list(int* out) { int *p = checked(out), value = *p + 1; *out = value; }
         __global__ void in_a_loop(int* out) { for (int* p = checked(out); *p < 1;) ++*p; }",
    );
    let checks = translation.opencl.matches("checked(out, assertions);\n    if (cu2cl_must_stop(");
    let nested = translation.opencl.matches("assertions);\n        if (cu2cl_must_stop(");
    assert_eq!(checks.count() + nested.count(), 2, "{}", translation.opencl);
}

#[test]
fn a_device_constant_is_no_parameter_unless_that_is_quicker() {
    let translation = harness::translate(
        "struct Cell { int a, b; };
         __device__ const float gain = 2;
         __device__ const int steps[8] = {1, 2, 3};
         __device__ const Cell cells[8] = {{1, 2}};
         __device__ const int total = 1;
         void set(int value) { cudaMemcpyToSymbol(total, &value, 4); }
         __global__ void k(int* out) { *out = gain * steps[*out] + cells[*out].b + total; }",
    );
    let parameters = translation.manifest.kernels[0].parameters.iter();
    assert_eq!(Vec::from_iter(parameters.map(|it| &it.name)), ["out", "cells", "total"]);
    assert_has(&translation.opencl, &["__constant float gain = 2", "CU2CL_LOOK_UP(int, steps["]);
    assert!(translation.manifest.variables.iter().any(|it| it.name == "gain" && it.is_read_only));
}

#[test]
fn the_banner_has_nothing_of_this_machine() {
    let folder = tempfile::tempdir().unwrap();
    let source = "// Mine.\n#include \"other.h\"\n__global__ void k(int* out) { *out = STEP; }";
    fs::write(folder.path().join("a.cu"), source).unwrap();
    fs::write(folder.path().join("other.h"), "// Theirs.\n\n#if 1\n// About this.\n\n#endif\n")
        .unwrap();
    let mut translator = Translator::new();
    translator.include(folder.path()).define("STEP", "1 + 2").fast_math(true);
    let opencl = translator.translate_file(folder.path().join("a.cu")).unwrap().opencl;
    let version = env!("CARGO_PKG_VERSION");
    let banner =
        format!("// Translated from a.cu by cu2cl {version}, with: '-DSTEP=1 + 2' --fast-math");
    assert!(opencl.starts_with(&format!("{banner}\n\n// Mine.\n\n#")), "{opencl}");
    assert_lacks(&opencl, &["Theirs", "About"]);
}

#[test]
fn a_macro_that_a_pass_counts_on_is_guarded() {
    let opencl = harness::translate(
        "#define BITS 32
         #define SCALE 4
         #define LANES 32
         #define GAIN 3
         #define STEP 2
         __global__ void k(int* out, float* real, int n) {
             out[0] = 1 << (unsigned)n % BITS;
             real[0] = real[1] / SCALE;
             for (int i = threadIdx.x % GAIN; i < n; i += STEP) out[i] *= GAIN;
         }
         __global__ void meet(int* out) {
             if (threadIdx.x / LANES == 0) out[0] = __shfl_sync(~0u, out[1], 1);
             else out[2] = __shfl_sync(~0u, out[3], 1);
         }",
    )
    .opencl;
    assert_has(&opencl, &["BITS != 32", "SCALE != 4", "LANES != 32"]);
    assert_lacks(&opencl, &["GAIN != 3", "STEP != 2"]);
}

#[test]
fn a_constant_that_was_relied_on_refuses_an_edit() {
    let opencl = harness::translate(
        "constexpr int TILE = 16, BITS = 32, GAIN = 3;
         template <int N> struct Sum { int count = N; };
         template <int N> __global__ void k(unsigned* out) {
             Sum<TILE> sum;
             out[1] = sum.count / TILE * GAIN + N;
             out[2] = 1 << *out % BITS;
         }
         template __global__ void k<8>(unsigned*);",
    )
    .opencl;
    assert_has(&opencl, &["enum { N = 8 };"]);
    harness::check_with_clang(&opencl.replace("GAIN = 3", "GAIN = 5"), &[]);
    for (old, new) in [("TILE = 16", "TILE = 8"), ("BITS = 32", "BITS = 64")] {
        assert_has(&complaint(&opencl.replace(old, new), &[]), &["error: 'cu2cl_translate_again"]);
    }
}
