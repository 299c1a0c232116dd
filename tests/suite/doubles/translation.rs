//! What the second form covers, what it spares, and what it leaves to devices with doubles.

use cu2cl::{Target, Translator};

use super::{NO_DOUBLES, build_without_doubles, operands, translator};
use crate::harness;

#[test]
fn doubles_may_stand_anywhere() {
    let translation = translator().translate_file(harness::path("tests/doubles/constructs.cu"));
    let program = build_without_doubles(translation.unwrap());
    let (failed, memory) = (program.zeros::<i32>(100), program.zeros::<f64>(9));
    program.kernel("check").run(&[&failed, &memory, &1.0_f64, &0]);
    let failed = failed.read();
    assert_eq!(failed[1..=failed[0] as usize], [0; 0], "the checks on these lines failed");
}

#[test]
fn what_floats_can_compute_needs_no_software() {
    type Case = (&'static str, fn(f64, f64) -> f64);
    let cases: [Case; 12] = [
        ("x * 0.5", |x, _| x * 0.5),
        ("(double)x * y", |x, y| x * y),
        ("(float)(x * 3.0) + y", |x, y| f64::from((x * 3.0) as f32) + y),
        ("1.0 - x", |x, _| 1.0 - x),
        ("x /= 255.0", |x, _| x / 255.0),
        ("sqrt(fabs((double)x))", |x, _| x.abs().sqrt()),
        ("floor(-(double)x) + (short)3", |x, _| (-x).floor() + 3.0),
        ("x > 0.0 ? fmax(x, 2.0) : 0.0", |x, _| if x > 0.0 { x.max(2.0) } else { 0.0 }),
        ("(float)(2 * M_PI / 3) * x", |x, _| f64::from(2.094_395_2_f32) * x),
        ("(x > 0.1) + 2 * (x >= 0.1) + 4 * (0.1 > x) + 8 * (0.1 >= x)", |x, _| match x {
            ..0.1 => 12.0,
            0.1.. => 3.0,
            _ => 0.0,
        }),
        ("(x < -0.7) + 2 * (x <= -0.7) + 4 * (x < 1e300)", |x, _| match x {
            ..-0.7 => 7.0,
            ..1e300 => 4.0,
            _ => 0.0,
        }),
        ("isnan((double)x) * s.gain", |x, _| f64::from(x.is_nan()) * 2.0),
    ];
    let mut source = "struct Settings { float gain; double unused; };".to_owned();
    for (index, (expression, _)) in cases.iter().enumerate() {
        source += &format!(
            "__global__ void k{index}(const float2* in, float* out, Settings s) {{
                 auto [x, y] = in[blockIdx.x];
                 out[blockIdx.x] = {expression};
             }}\n"
        );
    }
    let opencl = harness::translate(&source).opencl;
    assert!(!opencl.contains("cu2cl_soft"), "{opencl}");

    let mut pairs: Vec<_> = operands(1000).iter().map(|it| [it[0] as f32, it[1] as f32]).collect();
    pairs.extend(
        [0.1_f32, -0.7].iter().flat_map(|x| [[x.next_down(), *x], [*x; 2], [x.next_up(), *x]]),
    );
    let program = build_without_doubles(translator().translate_source("a.cu", &source).unwrap());
    let (input, output) = (program.buffer(&pairs), program.zeros::<f32>(pairs.len()));
    let settings = harness::ByValue([2_f32, 0.0, 0.0, 0.0]);
    for (index, (expression, on_host)) in cases.into_iter().enumerate() {
        program.kernel(&format!("k{index}")).grid([pairs.len()]).run(&[&input, &output, &settings]);
        for (&[x, y], got) in pairs.iter().zip(output.read()) {
            let due = on_host(x.into(), y.into()) as f32;
            assert!(
                got.to_bits() == due.to_bits() || got.is_nan() && due.is_nan(),
                "{expression} of {x:e}, {y:e} is {due:e}, not {got:e}"
            );
        }
    }
}

#[test]
fn two_roundings_are_not_taken_for_one() {
    for expression in ["x * 0.1", "x * 0.5 + x", "x * (double)n", "x == 0.1", "exp((double)x)"] {
        let source =
            format!("__global__ void k(float* out, float x, int n) {{ *out = {expression}; }}");
        let opencl = harness::translate(&source).opencl;
        assert!(opencl.contains("// `k` first needs that at "), "{opencl}");
    }
}

#[test]
fn the_first_form_is_the_same_with_and_without_the_second() {
    let path = harness::path("tests/doubles/constructs.cu");
    let both = Translator::new().translate_file(&path).unwrap();
    let first = Translator::new().require_fp64(true).translate_file(&path).unwrap();
    let [both_forms, first_form] = [&both, &first].map(|it| it.opencl.split_once('\n').unwrap().1);
    assert!(both_forms.starts_with(first_form) && !first.opencl.contains("cu2cl_soft"));
    assert!(both.opencl.contains("// `check` first needs that at constructs.cu:25."));
    assert_eq!(first.manifest.kernels[0].extensions, ["cl_khr_fp64"]);
    assert_eq!(both.manifest.kernels[0].extensions, [""; 0]);
    let nvidia = Translator::new().target(Target::Nvidia).translate_file(&path).unwrap();
    assert!(!nvidia.opencl.contains("cu2cl_soft"));
}

#[test]
fn a_kernel_with_no_software_form_leaves_the_others_theirs() {
    let translation = harness::translate(
        r#"__global__ void prints(double* x) { printf("%f", *x); }
           __global__ void sums(double* x) { atomicAdd(x, x[1] * 2); }"#,
    );
    let needs: Vec<_> = translation.manifest.kernels.iter().map(|it| &it.extensions[..]).collect();
    assert_eq!(needs, [["cl_khr_fp64"], ["cl_khr_int64_base_atomics"]]);
    harness::check_with_clang(&translation.opencl, &NO_DOUBLES);
}

#[cfg(feature = "cli")]
#[test]
fn a_whole_program_chooses_by_the_device_and_says_what_it_does() {
    let folder = tempfile::tempdir().unwrap();
    let build = |source: &str, output: &str, options: &[&str]| {
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_cu2cl"));
        command.arg("cc").arg(harness::path(source)).args(options).args(["-o", output]);
        harness::succeed(command.current_dir(&folder));
    };
    let run = |specialises| {
        let mut command = std::process::Command::new(folder.path().join("app"));
        command.env("OPENCL_LAYERS", folder.path().join("layer.so"));
        let output = command.env("CU2CL_SPECIALISE", specialises).output().unwrap();
        [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap())
    };
    build("tests/doubles/narrow_device.cpp", "layer.so", &["-shared", "-Xcompiler=-fPIC"]);
    build("tests/doubles/program.cu", "app", &[]);
    for specialises in ["never", "always"] {
        let [output, messages] = run(specialises);
        assert_eq!(output, "halve 1\nresidue 1\nresidue 1\ngamma 0\ncount 0\n1 1\n", "{messages}");
        assert_eq!(messages.matches("in software").count(), 1, "{messages}");
        for part in [
            "kernel residue (program.cu:6) computes them in software",
            "cl_khr_fp64 for `lgamma` on doubles (program.cu:8)",
            "cl_khr_int64_base_atomics for `atomicAdd` on 64 bits (program.cu:9)",
        ] {
            assert!(messages.contains(part), "{part} in {messages}");
        }
    }
    for linking in ["-rdc=false", "-rdc=true"] {
        build("tests/doubles/program.cu", "app", &["--fp64", "demote", linking]);
        let [output, messages] = run("never");
        assert_eq!(output, "halve 1\nresidue 1\nresidue 1\ngamma 1\ncount 0\n0 0\n", "{messages}");
        assert!(!messages.contains("in software"), "{messages}");
    }
}
