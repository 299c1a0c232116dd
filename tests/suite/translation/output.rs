//! What the output promises besides its results.

use std::collections::BTreeSet;

use cu2cl::{Target, Translator};

use crate::harness;

/// What clang says of OpenCL C, on standard output and standard error.
fn clang(opencl: &str, options: &[&str]) -> String {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(file.path(), opencl).unwrap();
    let output = harness::clang().args(options).arg(file.path()).output().unwrap();
    String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned()
}

#[test]
fn a_device_without_doubles_keeps_the_other_kernels() {
    let translation = harness::translate(
        "struct Pair { double a, b; };
         __constant__ const Pair unit = {1, 2};
         __device__ double sum(Pair p) { return p.a + p.b; }
         __global__ void wide(float* out) { atomicAdd((double*)out, lgamma(sum(unit))); }
         __global__ void narrow(float* out) { *out = 0.1; }",
    );
    let without = ["-Xclang", "-cl-ext=-cl_khr_fp64,-__opencl_c_fp64"];
    harness::check_with_clang(&translation.opencl, &without);
    let text = clang(&translation.opencl, &[&without[..], &["-E"]].concat());
    assert!(text.contains("void narrow(") && !text.contains("void wide("), "{text}");
}

#[test]
fn editing_a_macro_that_was_relied_on_is_an_error() {
    let opencl = harness::translate(
        "#define SIZE 4
         #define GAIN 3
         struct Row { int cells[SIZE]; };
         __global__ void scale(Row* row) { row->cells[SIZE - 1] *= GAIN; }",
    )
    .opencl;
    assert!(opencl.contains("#define GAIN 3\n"), "{opencl}");
    harness::check_with_clang(&opencl.replace("GAIN 3", "GAIN 5"), &[]);
    let complaint = clang(&opencl.replace("SIZE 4", "SIZE 5"), &["-fsyntax-only"]);
    assert!(complaint.contains("relies on the value of SIZE"), "{opencl}{complaint}");
}

#[test]
fn line_directives_point_a_compiler_into_the_cuda() {
    let source = "// A comment.\n\n__global__ void k(int* out) {\n    if (*out) *out = 1;\n\n\n    *out = 2 / *out;\n}\n";
    let translation =
        Translator::new().line_directives(true).translate_source("a \"b\".cu", source);
    let broken = translation.unwrap().opencl.replace("2 / ", "2 / missing + ");
    let complaint = clang(&broken, &["-fsyntax-only"]);
    assert!(complaint.contains("a \"b\".cu:7:"), "{broken}{complaint}");
}

#[test]
fn any_name_that_clang_defines_can_be_used() {
    let header = ["-cl-no-stdinc", "-include", "opencl-c.h", "-E", "-P"];
    let text = clang("", &header) + &clang("", &[&header[..], &["-dM"]].concat());
    let is_letter = |letter: char| letter.is_ascii_alphanumeric() || letter == '_';
    let called = text.split('(').filter_map(|before| before.rsplit(|c| !is_letter(c)).next());
    let defined =
        text.split("#define ").skip(1).filter_map(|rest| rest.split(|c| !is_letter(c)).next());
    let names: BTreeSet<&str> = (called.chain(defined))
        .filter(|name| {
            name.starts_with(char::is_alphabetic) && !["sizeof", "deprecated"].contains(name)
        })
        .collect();
    assert!(names.contains("get_global_id") && names.contains("M_PI_F"), "{text}");

    let mut source = String::from("struct Tag { int value; };\n");
    let mut calls = String::new();
    for name in &names {
        source += &format!(
            "#undef {name}\n__device__ int {name}(Tag {name}) {{ return {name}.value; }}\n"
        );
        calls += &format!("*out += {name}(tag);\n");
    }
    source += &format!("__global__ void all_names(int* out, Tag tag) {{\n{calls}}}");
    harness::check_with_clang(&harness::translate(&source).opencl, &["-include", "opencl-c.h"]);
}

const UNPORTABLE: &str = r#"__global__ void k(unsigned* out) {
    asm volatile("mov.u32 %0, %smid;" : "=r"(out[0]));
    asm("vavrg4.u32.u32.u32.add %0, %1, %2, %0;" : "+r"(out[1]) : "r"(out[2]), "n"(3));
    asm("{ .reg .f32 x; add.rz.f32 x, 1.0, 2.0; }");
}"#;

#[test]
fn ptx_that_is_not_lowered_is_named() {
    let error = Translator::new().translate_source("test.cu", UNPORTABLE).unwrap_err();
    let names = ["`%smid`", "`vavrg4.u32.u32.u32.add`", "`add.rz.f32`"];
    assert_eq!(error.diagnostics.len(), names.len(), "{error}");
    for (diagnostic, name) in error.diagnostics.iter().zip(names) {
        assert!(diagnostic.code == "inline-ptx" && diagnostic.message.contains(name), "{error}");
    }
}

#[test]
fn the_nvidia_target_keeps_ptx() {
    let translation =
        Translator::new().target(Target::Nvidia).translate_source("test.cu", UNPORTABLE);
    let options = ["-target", "nvptx64-nvidia-nvcl", "-S", "-O1", "-o", "-"];
    let assembly = clang(&translation.unwrap().opencl, &options);
    assert!(assembly.contains(", %smid;") && assembly.contains("vavrg4"), "{assembly}");
    assert!(!assembly.contains("error"), "{assembly}");
}

/// Intel's CPU runtime would take these parameters for a sampler and an image.
#[test]
fn no_type_starts_like_an_opaque_one_of_opencl() {
    let translation = harness::translate(
        "struct sampler_table { int size; }; typedef float image2d_texel;
         __global__ void sampler_test(sampler_table table, image2d_texel* out) { *out = table.size; }",
    );
    let signature = "sampler_test(user_sampler_table table, __global user_image2d_texel* out)";
    assert!(translation.opencl.contains(signature), "{}", translation.opencl);
    assert_eq!(translation.manifest.structs[0].name, "sampler_table");
}

#[test]
fn only_reads_of_a_table_that_cannot_become_literals_are_look_ups() {
    let opencl = harness::translate(
        "constexpr int steps[8] = {3, 1, 4, 1, 5, 9, 2, 6};
         __constant__ const int chosen[8] = {2, 7, 1, 8, 2, 8, 1, 8};
         __device__ int fixed(int turn) { return steps[turn]; }
         __device__ int scattered(int key) { return steps[key]; }
         __global__ void sum(int* out) {
             for (int i = 0; i < 8; i++) *out += fixed(i) + scattered(*out & 7) + chosen[*out & 7];
         }",
    )
    .opencl;
    for read in ["return steps[turn];", "return CU2CL_LOOK_UP(int, steps[key]);", "+ chosen["] {
        assert!(opencl.contains(read), "{read} is not in {opencl}");
    }
}

#[test]
fn no_table_is_looked_up_in_a_file_where_a_kernel_has_a_constant_parameter() {
    let opencl = harness::translate(
        "constexpr int steps[8] = {3, 1, 4, 1, 5, 9, 2, 6};
         __constant__ int weights[4];
         __device__ int weight() { return weights[1]; }
         __global__ void step(int* out) { *out = steps[*out]; }
         __global__ void weigh(int* out) { *out = weight(); }",
    )
    .opencl;
    let directory = tempfile::tempdir().unwrap();
    let file = directory.path().join("tables.cl");
    std::fs::write(&file, opencl).unwrap();
    let for_nvidia = |options: &[&str]| {
        let mut clang = harness::clang();
        harness::succeed(clang.args(["-E", "-D__NV_CL_C_VERSION"]).args(options).arg(&file))
    };
    assert!(!for_nvidia(&[]).contains("cvta.const"));
    assert!(for_nvidia(&["-DCU2CL_NO_CONSTANT_PARAMETERS"]).contains("cvta.const"));
}

#[test]
fn tables_count_among_the_eight_constant_arguments() {
    for (tables, variables) in [(3, 8), (10, 1)] {
        let (mut source, mut sum) = (String::new(), String::new());
        for n in 1..=tables + variables {
            let kind = if n <= tables { "constexpr" } else { "__constant__" };
            source += &format!("{kind} int c{n}[2] = {{0, {n}}};\n");
            sum += &format!(" + c{n}[i]");
        }
        source += &format!("__global__ void add(int* out, int i) {{ *out = 0{sum}; }}");
        let translation = harness::translate(&source);
        assert_eq!(
            translation.opencl.matches("__constant int").count(),
            8,
            "{}",
            translation.opencl
        );
        let program = harness::Program::build(&translation);
        let out = program.zeros::<i32>(1);
        program.kernel("add").run(&[&out, &1]);
        assert_eq!(out.read(), [66]);
    }
}

#[test]
fn parameters_beyond_what_opencl_promises_get_a_warning() {
    for (words, codes) in [(254, &[][..]), (255, &["large-parameters"])] {
        let translation = harness::translate(&format!(
            "struct Table {{ int words[{words}]; }};
            __global__ void pick(Table table, int* out) {{ *out = table.words[*out]; }}"
        ));
        assert_eq!(Vec::from_iter(translation.warnings.iter().map(|it| it.code)), codes);
    }
}

#[test]
fn commas_in_braces_do_not_split_the_argument_of_a_macro() {
    let opencl = harness::translate(
        "constexpr int steps[8] = {3, 1, 4, 1, 5, 9, 2, 6};
         struct Pair { int a, b; };
         __global__ void pairs(float* out, int i) {
             out[0] = steps[Pair{i, abs(i)}.a];
             out[1] = __fdividef(Pair{i, abs(i)}.a, Pair{abs(i), i}.b);
             out[2] = __int_as_float(Pair{i, abs(i)}.a);
             out[3] = __int_as_float('(' + Pair{i, abs(i)}.a);
         }",
    )
    .opencl;
    assert!(opencl.contains("CU2CL_LOOK_UP(int, (steps["), "{opencl}");
    harness::check_with_clang(&opencl, &[]);
}
