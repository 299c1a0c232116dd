//! Address spaces, the kernel contract, and demoted doubles.

mod random;

use std::fmt::Write;

use cu2cl::manifest::{Capability, ParameterKind};
use cu2cl::{Translation, Translator};

use crate::harness::{self, ByValue, Program};

/// Runs every kernel of a file that is written with `check.h`.
fn run_checks(file: &str) {
    check_kernels(&harness::translate_file(&format!("tests/address_spaces/{file}")));
}

fn check_kernels(translation: &Translation) {
    harness::check_with_clang(&translation.opencl, &[]);
    assert!(!translation.manifest.kernels.is_empty());
    harness::on_every_driver(|| {
        let program = Program::build(translation);
        for kernel in &translation.manifest.kernels {
            let (input, report) = (program.buffer(&Vec::from_iter(0..16)), program.zeros::<i32>(2));
            program.kernel(&kernel.name).block([1]).run(&[&input, &report]);
            let report = report.read();
            assert!(report[0] > 0, "{} checked nothing", kernel.name);
            assert!(report[1] == 0, "the check on line {} failed", report[1]);
        }
    });
}

/// The code and message of each error.
fn errors(translator: &mut Translator, source: &str) -> Vec<String> {
    let error = translator.translate_source("test.cu", source).expect_err("it should be refused");
    let text = error.to_string();
    text.lines().filter(|line| line.starts_with("error")).map(str::to_owned).collect()
}

#[test]
fn spaces_follow_the_flow_of_data() {
    run_checks("flow.cu");
}

#[test]
fn tagged_pointers_work_like_any_other() {
    run_checks("tagged.cu");
}

#[test]
fn pointers_survive_as_integers_and_bytes() {
    run_checks("bytes.cu");
}

#[test]
fn variables_reach_every_function_that_uses_them() {
    run_checks("variables.cu");
}

#[test]
fn pointers_of_one_space_need_no_tag() {
    let opencl = harness::translate(
        "struct View { float* data; };
        __device__ float first(View view) { return *view.data; }
        __global__ void k(float* out) {
            __shared__ float tile[8];
            float* p = tile;
            *p = 1;
            p = out;
            *p = first({tile}) + first({out}) + *(float*)(((size_t)tile + 15) & ~15ul);
        }",
    )
    .opencl;
    for name in ["first_local(", "first_global(", "View_local", "View_global", "p_global"] {
        assert!(opencl.contains(name), "no {name} in\n{opencl}");
    }
    assert!(!opencl.contains("load_"), "{opencl}");
}

#[test]
fn a_function_is_copied_once_for_each_space_however_often_it_is_reached() {
    let mut source = "__device__ int f0(int* p) { return *p; }\n".to_owned();
    for level in 1..=200 {
        let callee = level - 1;
        writeln!(
            source,
            "__device__ int f{level}(int* p) {{ return f{callee}(p) + f{callee}(p + 1); }}"
        )
        .unwrap();
    }
    source += "__global__ void k(int* out) { __shared__ int s[256]; *out = f200(out) + f200(s); }";
    assert_eq!(harness::translate(&source).opencl.matches("return ").count(), 2 * 201);
}

#[test]
fn kernels_take_what_the_contract_says() {
    let manifest = harness::translate_file("tests/address_spaces/parameters.cu").manifest;
    let index = |name| manifest.variables.iter().position(|variable| variable.name == name);
    let member = |offset| ParameterKind::MemberPointer { parameter: 0, offset };
    let kinds: Vec<_> = manifest.kernels[0].parameters.iter().map(|p| p.kind.clone()).collect();
    let counter = ParameterKind::Variable { variable: index("counter").unwrap() };
    let value = ParameterKind::Value;
    let dynamic = ParameterKind::DynamicShared;
    assert_eq!(kinds, [value.clone(), value, member(8), member(16), member(32), dynamic, counter]);
    assert!(index("unused").is_some());
    let follows =
        |kernel: &cu2cl::manifest::Kernel| kernel.capabilities == [Capability::SharedVirtualMemory];
    assert_eq!(
        Vec::from_iter(manifest.kernels.iter().map(follows)),
        [false, false, true, false, false]
    );
}

#[test]
fn added_parameters_carry_their_values() {
    let translation = harness::translate_file("tests/address_spaces/parameters.cu");
    harness::check_with_clang(&translation.opencl, &[]);
    assert!(
        translation.opencl.contains("__global const int* restrict c8"),
        "{}",
        translation.opencl
    );
    harness::on_every_driver(|| {
        let program = Program::build(&translation);
        let (even, odd) = (program.buffer(&[1, 2, 3, 4]), program.buffer(&[10, 20, 30, 40]));
        let out = program.zeros::<i32>(4);
        // `negate` is set and `scale` is 3; the pointers are filled in by the kernel.
        let job = ByValue([1u64, 0, 0, 3, 0]);
        program.kernel("everything").block([4]).shared(16).run(&[&job, &1u8, &even, &odd, &out]);
        assert_eq!(out.read(), [120 + 115, 9 + 215, 60 + 115, 3 + 206].map(|value| -2 * value));

        program.kernel("nine_constants").block([1]).run(&[&out]);
        assert_eq!(out.read()[0], 46);

        let (small, wide) = (1u64, ByValue([20, 0, 0, 0, 0, 0, 0, 0]));
        program.kernel("aligned").block([1]).run(&[&out, &small, &wide, &300u64]);
        assert_eq!(out.read()[0], 321);

        let nodes = program.zeros::<u64>(4);
        nodes.write(&[nodes.address() + 16, 1, 0, 77]);
        let head = program.buffer(&[nodes.address()]);
        program.kernel("follows").block([1]).run(&[&head, &out]);
        assert_eq!(out.read()[0], 77);
    });
}

#[test]
fn a_constant_whose_address_another_kernel_loads_is_in_global_memory() {
    harness::on_every_driver(|| {
        let program = Program::new(
            "__constant__ const int table[2] = {4, 5};
            __global__ void publish(const int** slot) { *slot = table + 1; }
            __global__ void follow(const int** slot, int* out) { *out = **slot; }",
        );
        let (slot, out) = (program.zeros::<u64>(1), program.zeros::<i32>(1));
        program.kernel("publish").block([1]).run(&[&slot]);
        program.kernel("follow").block([1]).run(&[&slot, &out]);
        assert_eq!(out.read(), [5]);
    });
}

#[test]
fn writes_that_reach_constant_memory_are_refused() {
    for write in ["clear(table);", "atomicAdd(table, 1);", "int* p = table; p[1]++;"] {
        let source = format!(
            "__constant__ int table[2];
            __device__ void clear(int* p) {{ *p = 0; }}
            __global__ void k() {{ {write} }}"
        );
        let expected = "error[constant-written]: device code writes to constant memory";
        assert_eq!(errors(&mut Translator::new(), &source), [expected]);
    }
}

#[test]
fn atomics_on_private_memory_are_refused() {
    let source = "__global__ void k(int* out) { int own = 0; *out = atomicAdd(&own, 1); }";
    let expected = "error[address-space]: `atomicAdd` is given a thread's own variable";
    assert_eq!(errors(&mut Translator::new(), source), [expected]);
}

#[test]
fn recursion_is_named_and_other_kernels_go_on() {
    let source = "__device__ int odd(int n);
        __device__ int even(int n) { return n ? odd(n - 1) : 1; }
        __device__ int odd(int n) { return n ? even(n - 1) : 0; }
        __global__ void parity(int* out) { *out = even(*out); }
        __global__ void plain(int* out) { *out = 1; }";
    let expected = "error[recursion]: recursion: `even` calls `odd` calls `even`";
    assert_eq!(errors(&mut Translator::new(), source), [expected]);
    let error = Translator::new().keep_going(true).translate_source("test.cu", source).unwrap_err();
    let kernels = error.partial.unwrap().manifest.kernels;
    assert_eq!(Vec::from_iter(kernels.iter().map(|kernel| &kernel.name)), ["plain"]);
}

#[test]
fn a_call_that_cannot_be_reached_is_no_recursion() {
    let source = |end: &str| {
        format!(
            "template <int D> __device__ int count(int x) {{
                 {end}
                 return count<(D > 0 ? D - 1 : 0)>(x + 1);
             }}
             __global__ void k(int* out) {{ *out = count<3>(*out); }}"
        )
    };
    for end in ["if (D == 0) return x;", "if (D == 0) { int y = x; return y; }"] {
        assert!(harness::translate(&source(end)).opencl.contains("count_0(x + 1)"));
    }
    let jumped_to = source("if (x) goto on; if (D == 0) return x; on:");
    let expected = "error[recursion]: recursion: `count<0>` calls `count<0>`";
    assert_eq!(errors(&mut Translator::new(), &jumped_to), [expected]);
}

#[test]
fn a_file_without_kernels_takes_global_pointers_and_its_variables() {
    let source = "__device__ int bias; __device__ int get(int* p) { return *p + bias; }";
    let opencl = harness::translate(source).opencl;
    assert!(opencl.contains("int get(__global int* p, __global int* bias)"), "{opencl}");
}

#[test]
fn demoted_doubles_need_no_extension() {
    let file = harness::path("tests/address_spaces/doubles.cu");
    let translation = Translator::new().demote_fp64(true).translate_file(file).unwrap();
    assert_eq!(Vec::from_iter(translation.warnings.iter().map(|w| w.code)), ["fp64-demoted"]);
    assert!(translation.manifest.kernels[0].extensions.is_empty());
    harness::check_with_clang(&translation.opencl, &["-Xclang", "-cl-ext=-cl_khr_fp64"]);
    harness::on_every_driver(|| {
        let program = Program::build(&translation);
        let out = program.zeros::<f32>(6);
        program.kernel("compute").block([1]).run(&[&out, &-2.5f64]);
        assert_eq!(out.read(), [2.5, -10.0, -9.875, 32.0, 1.0, 1.5]);
    });
}

#[test]
fn doubles_whose_layout_matters_are_not_demoted() {
    for source in [
        "__global__ void k(double* out) { *out = 1; }",
        "struct S { double x; }; __global__ void k(S s, float* out) { *out = s.x; }",
        "__device__ double total; __global__ void k() { total = 1; }",
        "__global__ void k(char* bytes) { *(double*)bytes = 1; }",
        "__global__ void k(long* out) { union { double d; long l; } u = {1}; *out = u.l; }",
    ] {
        let errors = errors(Translator::new().demote_fp64(true), source);
        assert!(
            matches!(&errors[..], [one] if one.starts_with("error[fp64-layout]")),
            "{errors:?}"
        );
    }
}
