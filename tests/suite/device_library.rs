//! CUDA's device library: edge cases on every driver, sweeps against the host's arithmetic, and
//! the table of builtins in the documentation.

use std::fmt::Write;
use std::fs;

use cu2cl::{Target, Translator};

use crate::harness::{self, Buffer, Program};

fn build(name: &str) -> Program {
    Program::build(&harness::translate_file(&format!("tests/device_library/kernels/{name}.cu")))
}

#[track_caller]
fn assert_none_failed(failed: &Buffer<i32>) {
    let failed = failed.read();
    assert_eq!(failed[1..=failed[0] as usize], [0; 0], "the checks on these lines failed");
}

fn run_checks(name: &str, threads: usize) {
    harness::on_every_driver(|| {
        let program = build(name);
        let failed = program.zeros(100);
        program.kernel("check").block([threads]).run(&[&failed]);
        assert_none_failed(&failed);
    });
}

#[test]
fn integer_intrinsics() {
    run_checks("integers", 1);
}

#[test]
fn math_and_conversions() {
    run_checks("math", 1);
}

#[test]
fn casts_to_integers_clamp() {
    run_checks("casts", 1);
}

/// Not under Oclgrind, whose saturating conversions mistake NaN.
#[test]
fn a_float_nan_becomes_a_zero_word() {
    let program = build("casts");
    let failed = program.zeros(100);
    program.kernel("check_nan").block([1]).run(&[&failed]);
    assert_none_failed(&failed);
}

#[test]
fn packed_integers_match_their_lanes() {
    run_checks("packed", 1);
}

#[test]
fn loads_keep_their_values() {
    run_checks("loads", 1);
}

#[test]
fn narrow_floats() {
    run_checks("narrow_floats", 1);
}

#[test]
fn random_numbers() {
    run_checks("random", 1);
}

#[test]
fn atomics() {
    run_checks("atomics", 64);
}

/// The layout that `docs/builtins.md` gives hosts.
#[derive(Clone, Copy, Default)]
#[repr(C)]
struct TextureDescription {
    texels: u64,
    pitches: [u64; 2],
    next_level: u64,
    size: [i32; 3],
    channels: i32,
    channel_bytes: i32,
    channel_kind: i32,
    address_mode: [i32; 3],
    filter_mode: i32,
    read_mode: i32,
    is_srgb: i32,
    has_normalized_coordinates: i32,
    border: [f32; 4],
    mipmap_filter_mode: i32,
    mipmap_bias: f32,
    mipmap_levels: [f32; 2],
    is_seamless: i32,
}

#[test]
fn textures_and_surfaces() {
    harness::on_every_driver(|| {
        let program = build("textures");
        let ramp = program.buffer(&[0f32, 10., 20., 30., 100., 110., 120., 130.]);
        let pairs = program.buffer(&[-128i8, 127, 0, 64]);
        let floats = |mode, filter_mode, has_normalized_coordinates| TextureDescription {
            texels: ramp.address(),
            pitches: [16, 32],
            size: [4, 2, 1],
            channels: 1,
            channel_bytes: 4,
            channel_kind: 2,
            address_mode: [mode; 3],
            filter_mode,
            has_normalized_coordinates,
            border: [7.0; 4],
            ..TextureDescription::default()
        };
        let bytes = |read_mode| TextureDescription {
            texels: pairs.address(),
            size: [2, 1, 1],
            channels: 2,
            channel_bytes: 1,
            read_mode,
            ..TextureDescription::default()
        };
        let descriptions = [
            floats(1, 0, 0),
            floats(3, 1, 0),
            floats(0, 1, 1),
            floats(2, 0, 1),
            bytes(0),
            bytes(1),
        ]
        .map(|description| program.buffer(&[description]));
        let [a, b, c, d, e, f] = descriptions.each_ref().map(Buffer::address);
        let failed = program.zeros(100);
        program.kernel("check").run(&[&failed, &a, &b, &c, &d, &e, &f]);

        let counting = program.buffer(&[0f32, 1., 2., 3., 4., 5., 6., 7., 100.]);
        let block = |first: u64, size: [i32; 3], next_level| {
            let row = 4 * size[0] as u64;
            program.buffer(&[TextureDescription {
                texels: counting.address() + 4 * first,
                pitches: [row, row * size[1] as u64],
                next_level,
                size,
                mipmap_filter_mode: 1,
                mipmap_levels: [0.0, 9.0],
                ..floats(1, 1, 1)
            }])
        };
        let (cube, coarse) = (block(0, [1, 1, 6], 0), block(8, [1; 3], 0));
        let volume = block(0, [2; 3], coarse.address());
        program.kernel("check_volumes").run(&[&failed, &cube.address(), &volume.address()]);
        assert_none_failed(&failed);
    });
}

#[test]
fn a_thread_that_fails_reports_and_goes_no_further() {
    let program = build("failures");
    let (values, out) = (program.zeros::<i32>(4), program.zeros::<i32>(1));
    let failure = program.kernel("read_too_far").block([5]).failure(&[&values, &out]).unwrap();
    let expected = "failures.cu:4: assertion `index < 4 && \"in range\"` failed \
                    in block [0, 0, 0], thread [4, 0, 0]";
    assert!(failure.ends_with(expected), "{failure}");

    let failure = program.kernel("trap").failure(&[&out]).unwrap();
    assert_eq!(failure, "a trap in block [0, 0, 0], thread [0, 0, 0]");
    assert_eq!(out.read(), [0]);

    for way in 0..5 {
        let failure = program.kernel("use_a_result").failure(&[&values, &way]).unwrap();
        assert!(failure.contains("assertion"), "way {way}: {failure}");
        assert_eq!(values.read(), [0; 4], "way {way}");
    }
}

#[cfg(feature = "cli")]
fn output_of(name: &str) -> String {
    let source = harness::path(&format!("tests/device_library/programs/{name}.cu"));
    harness::run_whole_program(&source, &[])
}

#[test]
#[cfg(feature = "cli")]
fn rounding_is_exact() {
    assert_eq!(output_of("rounding"), "cudaSuccess\n");
}

#[test]
#[cfg(feature = "cli")]
fn special_functions_are_accurate() {
    assert_eq!(output_of("special_functions"), "cudaSuccess\n");
}

#[test]
#[cfg(feature = "cli")]
fn printf_prints_as_the_host_does() {
    let output = output_of("printf");
    let (device, host) = output.split_once("--\n").unwrap();
    assert_eq!(device, host);
}

#[test]
fn printing_a_float_needs_no_double() {
    let source = r#"__global__ void show(float x) { printf("%f %g\n", x, sqrtf(x)); }"#;
    assert_eq!(harness::translate(source).manifest.kernels[0].extensions, [""; 0]);
}

#[test]
fn printf_stays_one_call_with_only_literal_strings() {
    let source = r#"__device__ const char* const sizes[2] = {"small", "large"};
        __global__ void show(int n, char* text) {
            const char* name = n > 1 ? "many" : "few";
            printf("%s %s\n", n ? "yes" : "no", name);
            printf("%s\n", sizes[n]);
            printf("<%.2s>", text);
        }"#;
    let translation = harness::translate(source);
    assert!(translation.warnings.is_empty());
    let opencl = translation.opencl;
    harness::check_with_clang(&opencl, &[]);
    for call in [
        r#"name[0] == 'f'"#,
        r#"printf("%s %s\n", "yes", "few")"#,
        r#"printf("%s %s\n", "no", "many")"#,
        r#"printf("%s\n", "large")"#,
        r#"printf("<%c%c>", (int)text[0], (int)text[1])"#,
    ] {
        assert!(opencl.contains(call), "{opencl}");
    }
}

#[test]
fn what_cannot_be_translated_is_named() {
    for (statement, code, named) in [
        ("printf(text, n)", "printf", "not a string literal"),
        (r#"printf("%d %d", n)"#, "printf", "fewer arguments"),
        (r#"printf("%s\n", text)"#, "printf", "in one piece"),
        (r#"const char* p = "a"; *(char**)&p = text; printf("%s", p)"#, "printf", "in one piece"),
        (r#"printf("%.20s %.20s", text, text + n)"#, "printf", "too many forms"),
        (r#"printf("%*s", n, "a")"#, "printf", "only at run time"),
        (r#"printf("%n", &n)"#, "printf", "`%n`"),
        (r#"printf("%.*f", n, 1.0f)"#, "printf", "only at run time"),
        (r#"printf("%*d", n, 1)"#, "printf", "only at run time"),
        ("text = (char*)malloc(n)", "unsupported", "allocation on the device"),
        ("tex2DGrad<float>(n, 0, 0, float2(), float2())", "unsupported", "gradients"),
    ] {
        let source = format!("__global__ void kernel(char* text, int n) {{ {statement}; }}");
        let error = Translator::new().translate_source("test.cu", &source).unwrap_err();
        let diagnostic = &error.diagnostics[0];
        assert!(diagnostic.code == code && diagnostic.message.contains(named), "{error}");
    }
}

/// A kernel for each row of the table, which calls each function with each list of arguments, as
/// far as those calls are wanted.
fn kernels_for_the_table(is_wanted: impl Fn(&str) -> bool) -> String {
    let page = fs::read_to_string(harness::path("docs/builtins.md")).unwrap();
    let mut source = String::from("#include \"tests/device_library/table.h\"\n");
    for (number, row) in page.lines().enumerate() {
        let quoted =
            |cell: usize| row.split('|').nth(cell).unwrap_or("").split('`').skip(1).step_by(2);
        let lists: Vec<_> =
            quoted(3).filter_map(|list| list.strip_prefix('(')?.strip_suffix(')')).collect();
        if lists.is_empty() {
            continue;
        }
        writeln!(source, "__global__ void line_{}(char* bytes) {{", number + 1).unwrap();
        for name in quoted(2) {
            for list in &lists {
                let types = list.split(", ").filter(|ty| !ty.is_empty());
                let arguments: Vec<_> = types.map(|ty| format!("Any<{ty}>::from(bytes)")).collect();
                let call = format!("    {name}({});\n", arguments.join(", "));
                source.extend(is_wanted(&call).then_some(call));
            }
        }
        source += "}\n";
    }
    source
}

#[test]
fn every_documented_builtin_translates_and_builds() {
    let source = kernels_for_the_table(|_| true);
    assert!(source.lines().count() > 1000, "the table was not read");
    let translate = |translator: &mut Translator| {
        let result = translator.include(harness::path("")).translate_source("table.cu", &source);
        result.unwrap_or_else(|error| panic!("{error}")).opencl
    };
    let portable = translate(Translator::new().arch(900));
    harness::check_with_clang(&portable, &["-Wno-unused-value"]);
    let nvidia = translate(Translator::new().arch(900).target(Target::Nvidia).fast_math(true));
    for opencl in [portable, nvidia] {
        harness::check_with_clang(
            &opencl,
            &["-Wno-unused-value", "-target", "nvptx64", "-D__NV_CL_C_VERSION", "-DCU2CL_NV_SM=80"],
        );
    }
}

#[test]
fn builtins_that_neither_take_nor_give_a_double_need_none() {
    let all = kernels_for_the_table(|_| true);
    let source = kernels_for_the_table(|call| {
        let name = call.split('(').next().unwrap();
        let has_float_twin = all.contains(&format!("{name}f("));
        let is_directed_double =
            name.contains("_r") && (name.contains(" __d") || name.contains("fma_"));
        !(call.to_lowercase().contains("double") || has_float_twin || is_directed_double)
    });
    assert!(source.contains(" tex2D<float4>(") && source.contains(" sinf("));
    assert_eq!(kernels_that_need_doubles(&source, true), [""; 0]);
}

#[test]
fn all_builtins_but_one_have_a_form_without_doubles() {
    let source = kernels_for_the_table(|call| !call.contains("lgamma("));
    assert_eq!(kernels_that_need_doubles(&source, false), [""; 0]);
}

#[test]
fn all_builtins_have_a_form_without_denormals() {
    let mut translator = Translator::new();
    translator.arch(900).include(harness::path("")).software_denormals(true);
    translator.flush_to_zero(false).require_fp64(true);
    // Fast math changes only the standard functions.
    for is_fast in [false, true] {
        let source = kernels_for_the_table(|call| !is_fast || !call.contains("__"));
        let translation = translator.fast_math(is_fast).translate_source("table.cu", &source);
        let opencl = translation.unwrap().opencl;
        assert!(opencl.contains("cu2cl_tiny_"), "some builtin lacks its snippet");
        harness::check_with_clang(&opencl, &["-Wno-unused-value"]);
    }
}

fn kernels_that_need_doubles(source: &str, requires_them: bool) -> Vec<String> {
    let mut translator = Translator::new();
    translator.arch(900).include(harness::path("")).require_fp64(requires_them);
    let cu2cl::Translation { opencl, manifest, .. } =
        translator.translate_source("table.cu", source).unwrap();
    harness::check_with_clang(&opencl, &["-w", "-Xclang", "-cl-ext=-cl_khr_fp64,-__opencl_c_fp64"]);
    let needs_them = |extensions: &[String]| extensions.iter().any(|name| name == "cl_khr_fp64");
    manifest.kernels.into_iter().filter(|it| needs_them(&it.extensions)).map(|it| it.name).collect()
}
