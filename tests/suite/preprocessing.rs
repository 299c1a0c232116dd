//! The preprocessor, against the host compiler's and on input that must be refused.

use std::fs;
use std::path::Path;
use std::process::Command;

use cu2cl::Translator;

use crate::command::{Folder, cu2cl};
use crate::harness::{path, succeed};

/// Without the white space outside string literals, which two preprocessors lay out differently.
fn squeezed(text: &str) -> String {
    let (mut is_quoted, mut is_escaped) = (false, false);
    let mut text = text.to_owned();
    text.retain(|character| {
        is_quoted ^= character == '"' && !is_escaped;
        is_escaped = character == '\\' && !is_escaped;
        is_quoted || !character.is_whitespace()
    });
    text
}

fn preprocess(source: impl AsRef<[u8]>) -> String {
    let folder = Folder::new().with("input.cu", source);
    folder.run(&["-E", "input.cu"]).success()
}

#[test]
fn tokens_equal_those_of_gcc() {
    insta::glob!("../preprocessing", "valid/*.cu", |file| {
        let run = |command: &mut Command| {
            command.current_dir(file.parent().unwrap()).arg(file.file_name().unwrap());
            squeezed(&succeed(command.args(["-E", "-Iinclude/first", "-Iinclude/second"])))
        };
        let expected = run(Command::new("g++").args(["-std=gnu++20", "-P", "-w", "-xc++"]));
        assert_eq!(run(&mut cu2cl()), expected);
    });
}

#[test]
fn errors_are_all_reported() {
    insta::glob!("../preprocessing", "invalid/*.cu", |file| {
        let mut command = cu2cl();
        let output = command.current_dir(file.parent().unwrap()).arg(file.file_name().unwrap());
        let output = output.output().unwrap();
        assert_eq!(output.status.code(), Some(1));
        insta::with_settings!({ snapshot_path => path("tests/preprocessing/snapshots") }, {
            insta::assert_snapshot!(String::from_utf8(output.stderr).unwrap());
        });
    });
}

#[test]
fn tokens_split_as_the_standard_says() {
    let tokens = preprocess("x+++y a<::b> c<::> <% %> 1e+5+1 k<<<1>>> a and not b größe");
    assert_eq!(tokens, "x ++ + y a < :: b > c [ ] { } 1e+5 + 1 k << < 1 >> > a && ! b größe\n");
}

#[test]
fn pragmas_that_matter_become_tokens() {
    let source = "#define N 4\n#pragma unroll N\na _Pragma(\"unroll\") b\n#pragma omp for\n\
        #pragma pack(push, outer, 2)\n#pragma pack(push, 1)\n#pragma pack(pop, outer)\n";
    let expected = "#pragma unroll 4\na\n#pragma unroll\nb\n#pragma pack(2)\n#pragma pack(1)\n#pragma pack(0)\n";
    assert_eq!(preprocess(source), expected);
}

#[test]
fn a_packing_that_is_not_understood_is_refused() {
    for pragma in ["pack(0x2)", "pack(push, 1, label)", "pack(3)"] {
        let error = Translator::new().translate_source("input.cu", &format!("#pragma {pragma}"));
        assert_eq!(error.unwrap_err().diagnostics[0].code, "invalid-directive");
    }
}

#[test]
fn cuda_is_predefined() {
    let source = "#if defined(__global__) && __CUDACC__ && defined(__CUDA_RUNTIME_H__)\n\
        __global__ __CUDA_ARCH__ __cplusplus\n#endif";
    assert_eq!(preprocess(source), "__global__ 750 201703L\n");
}

#[test]
fn a_literal_that_is_not_utf8_is_refused_only_in_device_code() {
    let host = b"void greet() { puts(\"caf\xe9\"); }\n";
    let kernel = b"__global__ void k(char* p) { *p = \"caf\xe9\"[3]; }";
    let folder = Folder::new().with("host.cu", host).with("both.cu", [&host[..], kernel].concat());
    folder.run(&["host.cu"]).success();
    let errors = folder.run(&["both.cu", "--keep-going", "--message-format=short"]).failure();
    assert_eq!(
        errors,
        "both.cu:2:35: error[invalid-token]: a literal in device code is not UTF-8\n"
    );
}

#[test]
fn headers_are_found_as_nvcc_finds_them() {
    let folder = Folder::new()
        .with("src/main.cu", "#include \"math.h\"\n#include <own.h>\n#include \"unistd.h\"\n#include <absent.h>\n#include \"cuda.h\"\n#include <cublas_v2.h>\n")
        .with("src/math.h", "beside")
        .with("include/own.h", "#include \"../src/math.h\"")
        .with("toolkit/cuda_runtime_api.h", "")
        .with("toolkit/cuda.h", "#error CUDA's own header was read")
        .with("toolkit/cublas_v2.h", "#error CUDA's own header was read");
    let tokens = folder.run(&["-E", "src/main.cu", "-Itoolkit", "-Iinclude"]).success();
    assert_eq!(squeezed(&tokens), "besidebeside");
}

/// The messages of the `unread-header` errors that the source gives.
fn doubts(translator: &Translator, source: &str) -> Vec<String> {
    let Err(error) = translator.translate_source("input.cu", source) else { return Vec::new() };
    assert!(error.diagnostics.iter().all(|it| it.code == "unread-header"), "{error}");
    error.diagnostics.into_iter().map(|it| it.message).collect()
}

#[test]
fn what_an_unread_header_may_change_in_device_code_is_refused() {
    let real = "#ifdef WIDE\ntypedef double Real;\n#else\ntypedef float Real;\n#endif";
    for (before, statement) in [
        ("", "\n#if WIDE\n*p = 2;\n#endif\n"),
        ("", "\n#ifdef _WIDE_\n*p = 2;\n#endif\n"),
        (&format!("{real}\nusing Value = Real;"), "*p = sizeof(Value);"),
        ("#ifndef WIDE\ntypedef float Real, *Pointer;\n#endif", "*p = sizeof(Real);"),
        ("#ifndef WIDE\ntypedef float (*Row)[2];\n#endif", "*p = sizeof(*Row());"),
        ("#ifndef WIDE\n#define SIZE(n) n\n#endif", "*p = SIZE(1);"),
        ("#ifndef WIDE\n#if 1\n#define N 1\n#endif\n#endif", "*p = N;"),
        ("#ifdef WIDE\n#define N 2\n#endif\n#ifndef N\n#define N 1\n#endif", "*p = N;"),
        ("#define N 1\n#ifdef WIDE\n#undef N\n#define N 2\n#endif", "*p = N;"),
        ("#ifdef WIDE\n#define abs(x) x\n#endif", "*p = abs(-1);"),
        (
            "__device__ int f(const int&) { return 1; }\n\
             #ifdef WIDE\n__device__ int f(int&&) { return 2; }\n#endif",
            "*p = f(0);",
        ),
    ] {
        let source =
            format!("#include <config.h>\n{before}\n__global__ void k(int* p) {{ {statement} }}");
        let found = doubts(&Translator::new(), &source);
        assert!(found.iter().any(|it| it.contains("which `<config.h>` might define")), "{source}");
        let settled =
            doubts(Translator::new().undefine("WIDE").undefine("_WIDE_").undefine("N"), &source);
        assert_eq!(settled, [""; 0], "{source}");
    }
}

#[test]
fn an_unread_header_may_specialise_the_templates_before_it() {
    let template = "template <class T> struct Tile { static const int size = 1; };";
    let found = |first: &str, second: &str| {
        let kernel = "__global__ void k(int* p) { *p = Tile<int>::size; }";
        doubts(&Translator::new(), &format!("{first}\n{second}\n{kernel}"))
    };
    let expected = "`<tuning.h>` was not found, and might specialise the template `Tile`";
    assert_eq!(found(template, "#include <tuning.h>"), [expected]);
    assert_eq!(found("#include <tuning.h>", template), [""; 0]);
    assert_eq!(found(template, "#include <boost/timer.hpp>"), [""; 0]);
}

#[test]
fn an_unread_header_may_overload_a_function_whose_call_converts() {
    let found = |before: &str, call: &str, after: &str| {
        let source = format!(
            "{before}\n__device__ int f(long) {{ return 1; }}\n\
             __device__ int g(const int* p) {{ return *p; }}\n\
             struct S {{ __device__ int m(long) {{ return 1; }} \
                         __device__ operator float() {{ return 1; }} }};\n\
             __device__ int operator+(S, double) {{ return 1; }}\n\
             __global__ void k(int* p) {{ *p = {call}; }}\n{after}"
        );
        doubts(&Translator::new(), &source)
    };
    let include = "#include <more.h>";
    let expected = "`<more.h>` was not read, and might overload `f` for the arguments (int)";
    assert_eq!(found(include, "f(0)", ""), [expected]);
    for call in ["sizeof(f(0))", "S() + 1.0f", "sqrtf(S())"] {
        assert_eq!(found(include, call, "").len(), 1, "{call}");
    }
    for call in ["f(0L)", "g(p)", "S().m(0)", "sqrtf(*p)"] {
        assert_eq!(found(include, call, ""), [""; 0], "{call}");
    }
    assert_eq!(found("", "f(0)", include), [""; 0]);
    assert_eq!(found("#include <mpi.h>", "f(0)", ""), [""; 0]);
}

#[test]
fn an_unread_header_may_overload_a_template_that_fits_exactly() {
    let source = "#include <more.h>\n\
                  template <class T> __device__ int pick(T) { return 1; }\n\
                  template <class T> __global__ void fill(T* p) { *p = max(*p, T(1)); }\n\
                  void host(int* p) { fill<<<1, 1>>>(p); }\n\
                  __global__ void k(int* p) { *p = pick(1); }";
    let expected = "`<more.h>` was not read, and might overload `pick` for the arguments (int)";
    assert_eq!(doubts(&Translator::new(), source), [expected]);

    let folder = Folder::new().with("k.cu", source).with("empty/more.h", "");
    assert!(folder.run(&["k.cu", "-Iempty"]).success().contains("__kernel void k("));
}

#[test]
fn an_installed_header_overloads_nothing_unless_it_leads_to_device_code() {
    let rest = "__device__ int f(long) { return 1; }\n__global__ void k(int* p) { *p = f(0); }";
    let folder = Folder::new()
        .with("system/host.h", "#include \"host.h\"\n#include <stdio.h>\nint g(int);")
        .with("system/outer.h", "# include <inner/inner.h>")
        .with("system/inner/inner.h", "__device__ int f(int) { return 2; }")
        .with("host.cu", format!("#include <host.h>\n{rest}"))
        .with("outer.cu", format!("#include <outer.h>\n{rest}"));
    let messages = |file| {
        let output = cu2cl().current_dir(folder.path("")).env("CPATH", "system").arg(file).output();
        String::from_utf8(output.unwrap().stderr).unwrap()
    };
    assert_eq!(messages("host.cu"), "");
    assert!(messages("outer.cu").contains("`<outer.h>` was not read, and might overload `f`"));
}

#[test]
fn headers_for_the_host_refuse_nothing() {
    let source = "#include <config.h>\n#include <unistd.h>\n#ifndef GUARD_H\n#define GUARD_H\n\
        #ifdef VERBOSE\n#define LOG(text) puts(text)\n#else\n#define LOG(text)\n#endif\n\
        #if _POSIX_VERSION && __has_include(<sys/sysctl.h>)\nvoid host() { LOG(\"\"); }\n#endif\n\
        __global__ void k(int* p) {\n#if defined(_WIN32) || __clang__\n*p = 2;\n#endif\n}\n#endif";
    assert_eq!(doubts(&Translator::new(), source), [""; 0]);
}

#[test]
fn a_condition_gets_gccs_answer_or_is_refused() {
    let kernel = |condition: &str| {
        format!(
            "#include <unistd.h>\n#include <cerrno>\n#include <thrust/version.h>\n\
             __global__ void k(int* p) {{\n#if {condition}\n*p = 12345;\n#endif\n}}"
        )
    };
    for condition in [
        "__SIZEOF_INT128__ == 16 && __SSE2__ && __GLIBC__ == 2 && __cpp_lib_void_t && __cpp_rtti",
        "__has_include(<immintrin.h>) && __has_include(<sys/time.h>) && __has_include(<span>)",
        "!__has_include(<windows.h>) && !__has_include(<intrin.h>) && !defined(__cpp_concepts)",
        "(defined(linux) || defined(__linux__)) && !(defined(EDOM) && defined(_WIN32))",
        "__has_cpp_attribute(nodiscard) >= 201603 && !__has_cpp_attribute(clang::musttail)",
        "__has_builtin(__builtin_popcount) && !__has_builtin(__builtin_nontemporal_load)",
    ] {
        let translation = Translator::new().translate_source("input.cu", &kernel(condition));
        assert!(translation.unwrap().opencl.contains("12345"), "{condition}");
    }
    for condition in [
        "__GLIBCXX__ > 20200101",
        "defined(_SC_PAGESIZE)",
        "defined(EDOM) && 1",
        "0 || !defined(EDOM) || defined(_WIN32)",
        "THRUST_VERSION >= 200000",
        "__has_include(<sys/sysctl.h>)",
        "__has_builtin(__builtin_ia32_rdtsc)",
    ] {
        assert_eq!(doubts(&Translator::new(), &kernel(condition)).len(), 1, "{condition}");
    }
}

#[test]
fn the_systems_macros_have_gccs_values() {
    let headers = ["features.h", "time.h", "unistd.h"];
    let includes: String = headers.iter().map(|name| format!("#include <{name}>\n")).collect();
    let mut checks = String::new();
    for name in headers {
        let text = fs::read_to_string(path(&format!("src/headers/standard/{name}"))).unwrap();
        let definitions =
            text.lines().filter_map(|it| it.strip_prefix("#define ")?.split_once(' '));
        for (name, value) in definitions.filter(|(name, _)| !name.contains('(')) {
            checks += &format!("static_assert({name} == {value}, \"{name}\");\n");
        }
    }
    checks +=
        "#if !__GNUC_PREREQ(4, 8) || __GNUC_PREREQ(99, 0) || !__GLIBC_PREREQ(1, 0)\n#error\n#endif";
    let source = format!("{includes}{checks}\n");
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("macros.cpp"), &source).unwrap();
    let mut compiler = Command::new("c++");
    succeed(compiler.args(["-fsyntax-only", "macros.cpp"]).current_dir(folder.path()));
    assert!(!preprocess(&source).contains("_POSIX_VERSION =="));
}

#[test]
fn a_test_for_the_platform_stops_nothing_but_device_code_that_it_shapes() {
    let source = |value: &str| {
        format!(
            "#include <unistd.h>\n#ifndef _POSIX_VERSION\n#error no POSIX\n#endif\n\
             #if defined(_SC_PAGESIZE) && __GLIBC_PREREQ(2, 17)\n#define PAGE 4096\n\
             #else\n#error unknown platform\n#define PAGE 1\n#endif\n\
             __global__ void k(int* p) {{ *p = {value}; }}"
        )
    };
    let translation = Translator::new().translate_source("input.cu", &source("_POSIX_TIMERS"));
    assert!(translation.unwrap().opencl.contains("200809"));
    assert_eq!(doubts(&Translator::new(), &source("PAGE")).len(), 1);
    let own = Translator::new()
        .translate_source("input.cu", "#include <own.h>\n#if !TILE\n#error\n#endif");
    assert_eq!(own.unwrap_err().diagnostics[0].code, "error-directive");
}

/// Random soups of directives and macro calls give tokens or errors, and nothing else.
#[test]
fn no_soup_of_tokens_breaks_the_preprocessor() {
    let fixtures = fs::read_dir(path("tests/preprocessing/valid")).unwrap();
    let mut files: Vec<_> =
        fixtures.map(|it| it.unwrap().path()).filter(|it| Path::is_file(it)).collect();
    files.sort();
    let texts: Vec<_> = files.iter().map(|file| fs::read_to_string(file).unwrap()).collect();
    let mut random = fastrand::Rng::with_seed(1);
    for round in 0..300 {
        let text = &texts[round % texts.len()];
        let mut pieces: Vec<_> = text.split_inclusive(|it: char| !it.is_alphanumeric()).collect();
        for _ in 0..random.usize(1..20) {
            let (from, to) = (random.usize(..pieces.len()), random.usize(..pieces.len()));
            pieces[to] = pieces[from];
        }
        let source = pieces.concat();
        if let Err(error) = Translator::new().translate_source("input.cu", &source) {
            assert!(error.diagnostics.iter().all(|it| it.code != "internal"), "{error}\n{source}");
        }
    }
}

#[test]
fn the_byte_order_is_defined() {
    let source = "#include <endian.h>\n#if BYTE_ORDER != BIG_ENDIAN\n__BYTE_ORDER\n#endif";
    assert_eq!(preprocess(source), "1234\n");
}

#[test]
fn only_unknown_headers_are_blamed_for_an_undeclared_name() {
    let source = "#include <array>\n#include <config.h>\n__global__ void k() { missing(); }";
    let error = Translator::new().translate_source("input.cu", source).unwrap_err();
    assert!(format!("{:?}", error.diagnostics).contains("not found (<config.h>)"), "{error}");
}
