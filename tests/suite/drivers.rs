//! What CUDA fixes and OpenCL leaves to the driver: rounding, denormals, `restrict`, unset
//! variables and the scope of fences.

use cu2cl::{Target, Translation, Translator};

use crate::harness::{self, Program};

#[track_caller]
fn run_checks(translation: &Translation) {
    let program = Program::build(translation);
    let failed = program.zeros::<i32>(100);
    program.kernel("check").run(&[&failed]);
    let failed = failed.read();
    assert_eq!(failed[1..=failed[0] as usize], [0; 0], "the checks on these lines failed");
}

#[test]
fn negative_zero_is_less_than_positive_zero() {
    let translation = harness::translate_file("tests/device_library/kernels/zeros.cu");
    harness::on_every_driver(|| run_checks(&translation));
}

fn denormals(translator: &mut Translator, flushes: bool) -> Translation {
    translator.define("FLUSHES", if flushes { "1" } else { "0" });
    let path = harness::path("tests/device_library/kernels/denormals.cu");
    translator.translate_file(path).unwrap_or_else(|error| panic!("{error}"))
}

#[test]
fn floats_are_flushed_on_request_and_doubles_never() {
    harness::on_every_driver(|| {
        run_checks(&denormals(Translator::new().define("DOUBLES", "1"), false));
        run_checks(&denormals(Translator::new().flush_to_zero(true), true));
        run_checks(&denormals(Translator::new().define("DOUBLES", "1").fast_math(true), true));
        run_checks(&denormals(Translator::new().flush_to_zero(false).fast_math(true), false));
    });
}

#[test]
fn a_product_is_rounded_where_fusing_is_forbidden() {
    let source = r#"__global__ void plain(float* x) { x[2] = x[0] * x[0] - x[1]; }
        __global__ void ptx(float* x) {
            asm("{ .reg .f32 p; mul.rn.f32 p, %1, %1; sub.rn.f32 %0, p, %2; }"
                : "=f"(x[2]) : "f"(x[0]), "f"(x[1]));
        }"#;
    for (kernel, fmad) in [("plain", false), ("ptx", true)] {
        let mut translator = Translator::new();
        let translation =
            translator.fast_math(true).contraction(fmad).translate_source("a.cu", source);
        let program = Program::build(&translation.unwrap());
        let factor = 1.0 + f32::EPSILON;
        let values = program.buffer(&[factor, factor * factor, 1.0]);
        program.kernel(kernel).run(&[&values]);
        assert_eq!(values.read()[2], 0.0, "{kernel}");
    }
}

/// The device is made to look like one whose own quotients and roots are up to 3 units off.
#[test]
fn division_and_roots_are_exact_where_the_device_is_not() {
    let mut translation = harness::translate(
        "__global__ void compute(float* x, float* y) {
             int i = blockIdx.x;
             x[i] /= y[i];
             y[i] = sqrtf(fabsf(y[i]));
         }",
    );
    translation.manifest.exact_division_option = None;
    for (exact, inexact) in [("q = a / b", "q = off(a / b)"), ("= sqrt(a)", "= off(sqrt(a))")] {
        assert!(translation.opencl.contains(exact));
        translation.opencl = translation.opencl.replace(exact, inexact);
    }
    let prelude = "#undef __x86_64__\n#undef __aarch64__\nfloat off(float x) {
        return isnormal(x) ? as_float(as_int(x) + (int)(get_global_id(0) % 7) - 3) : x; }\n";
    translation.opencl.insert_str(0, prelude);

    let edges = [0.0, -0.0, 1.0, 3.0, -2.0, 1e-45, 4e-45, 1e-39, f32::MAX, f32::INFINITY, f32::NAN];
    let mut pairs: Vec<_> = edges.iter().flat_map(|&x| edges.map(|y| (x, y))).collect();
    let mut state = 1_u64;
    let mut random = || {
        state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (state >> 32) as u32
    };
    for _ in 0..100_000 {
        let [x, y] = [random(), random()];
        let [k, q] = [x, y].map(|bits| (bits % 4000) as f32);
        pairs.push((f32::from_bits(x), f32::from_bits(y)));
        pairs.push((k * q, k));
        // These quotients are just denormal.
        pairs.push((f32::from_bits(x >> 8), f32::from_bits(0x3f80_0000 + (y >> 8))));
    }
    let (x, y): (Vec<f32>, Vec<f32>) = pairs.iter().copied().unzip();
    let program = Program::build(&translation);
    let (x, y) = (program.buffer(&x), program.buffer(&y));
    program.kernel("compute").grid([pairs.len()]).run(&[&x, &y]);
    let is_same = |a: f32, b: f32| a.to_bits() == b.to_bits() || a.is_nan() && b.is_nan();
    for (((x, y), quotient), root) in pairs.into_iter().zip(x.read()).zip(y.read()) {
        assert!(is_same(quotient, x / y), "{x:e} / {y:e} gave {quotient:e}");
        assert!(is_same(root, y.abs().sqrt()), "the root of {y:e} was {root:e}");
    }
}

#[test]
fn an_invalid_quotient_or_root_is_cudas_nan() {
    let program = Program::new("__global__ void k(float* x) { x[0] /= x[0]; x[1] = sqrtf(x[1]); }");
    let values = program.buffer(&[0f32, -1.0]);
    program.kernel("k").run(&[&values]);
    assert_eq!(values.read().into_iter().map(f32::to_bits).collect::<Vec<_>>(), [0x7fff_ffff; 2]);
}

#[test]
fn the_overrides_of_fast_math_choose_each_operation() {
    let source = "__global__ void k(float* x) { x[0] = x[1] / x[2] + sqrtf(x[3]) / 2; }";
    for (division, root) in [(false, false), (true, false), (false, true)] {
        let mut translator = Translator::new();
        translator.precise_division(division).precise_square_root(root).fast_math(true);
        let translation = translator.translate_source("a.cu", source).unwrap();
        let (_, rest) = translation.opencl.split_once("__kernel void").unwrap();
        let (kernel, _) = rest.split_once("\n}").unwrap();
        // The driver's option for exact roots also stops its division from flushing.
        let divisions = usize::from(division || root);
        assert_eq!(kernel.matches("cu2cl_divide").count(), divisions, "{kernel}");
        assert_eq!(kernel.contains("cu2cl_sqrt"), root, "{kernel}");
        assert_eq!(translation.manifest.exact_division_option.is_some(), division || root);
    }
}

#[test]
fn threads_meet_through_restrict_pointers() {
    let program = Program::new(
        "__device__ void sum_up(int* __restrict__ row) {
             int t = threadIdx.x;
             #pragma unroll
             for (int d = 1; d < 8; d *= 2) {
                 int left = t >= d ? row[t - d] : 0;
                 __syncthreads();
                 row[t] += left;
                 __syncthreads();
             }
         }
         __global__ void in_callee(int* data) { sum_up(data); }
         __global__ void in_kernel(int* __restrict__ data) { sum_up(data); }",
    );
    for kernel in ["in_callee", "in_kernel"] {
        let data = program.buffer(&[1; 8]);
        program.kernel(kernel).block([8]).run(&[&data]);
        assert_eq!(data.read(), [1, 2, 3, 4, 5, 6, 7, 8], "{kernel}");
    }
}

#[test]
fn restrict_stays_where_it_is_safe() {
    for (statements, stays) in [
        ("p[1] += p[0];", true),
        ("__syncthreads(); const int* q = p + 1; *other = *q + first(p) + __ldg(p);", true),
        ("__syncthreads(); p[threadIdx.x] = 1;", true),
        ("__syncthreads(); int* q = next(p); *q = first(p);", false),
        ("__threadfence(); *other = *p; *(float*)p = 1;", false),
        ("__syncwarp(); Holder holder = {p}; holder.clear(); *other = *p;", false),
        ("atomicAdd(p, 1);", false),
    ] {
        let source = format!(
            "__device__ int first(const int* p) {{ return *p; }}
             __device__ int* next(int* p) {{ return p + 1; }}
             struct Holder {{ int* p; __device__ void clear() {{ *p = 0; }} }};
             __global__ void k(int* __restrict__ p, int* other) {{ {statements} }}"
        );
        for target in [Target::Portable, Target::Nvidia] {
            let translation = Translator::new().target(target).translate_source("a.cu", &source);
            assert_eq!(translation.unwrap().opencl.contains("restrict p"), stays, "{statements}");
        }
    }
}

/// A driver that sees the unset element reach a call concludes that every thread has set it.
#[test]
fn threads_may_compute_with_elements_that_they_never_set() {
    for length in [2, 100, 5000] {
        let program = Program::new(&format!(
            "__device__ __noinline__ int twice(int x) {{ return 2 * x; }}
             __global__ void k(int* data, int count) {{
                 int items[{length}];
                 if (threadIdx.x < count) items[1] = atomicAdd(data + threadIdx.x, 1);
                 int result = twice(items[1]);
                 data[4 + threadIdx.x] = result & (threadIdx.x < count ? -1 : data[threadIdx.x]);
             }}"
        ));
        let data = program.buffer(&[5, 6, 0, 0, 9, 9, 9, 9]);
        program.kernel("k").block([4]).run(&[&data, &2]);
        assert_eq!(data.read(), [6, 7, 0, 0, 10, 12, 0, 0], "{length} elements");
    }
}

#[test]
fn only_what_may_be_unset_is_zeroed() {
    let opencl = harness::translate(
        "struct Pair { int a, b; __device__ void set(int x) { a = b = x; } };
         __global__ void k(int* out, int n) {
             Pair built, by_parts, partial;
             built.set(n);
             by_parts.a = by_parts.b = partial.a = n;
             int filled[2][3], short_of_one[3], large[999], stack[64], top = 0;
             while (top < n) stack[top++] = n;
             for (int i = 0; i < 2; i++) {
                 for (int j = 0; j < 3; j++) filled[i][j] = n;
                 short_of_one[i] = large[i] = n;
             }
             *out = built.b + by_parts.b + partial.b + filled[n][n] + short_of_one[n] + large[n];
             out[1] = stack[top - 1];
         }",
    )
    .opencl;
    for part in [
        "partial = {0}",
        "short_of_one[3] = {0}",
        "leave_unset_private(large)",
        "leave_unset_private(stack)",
    ] {
        assert!(opencl.contains(part), "{part} in {opencl}");
    }
    for part in ["built = {0}", "by_parts = {0}", "filled[2][3] = {0}"] {
        assert!(!opencl.contains(part), "{part} in {opencl}");
    }
}

const LAST_BLOCK: &str = "
    __global__ void total(volatile int* partial, unsigned* count, int* out) {
        int mine = blockIdx.x;
        for (partial[blockIdx.x] = 0; mine > 0; partial[blockIdx.x]++) mine--;
        __threadfence();
        if (atomicInc(count, ~0u) != gridDim.x - 1) return;
        int sum = 0, *target = *count ? &sum : out;
        for (unsigned i = 0; i < gridDim.x; i++) *target += partial[i] + __ldcg((int*)partial + i);
        *out = sum;
        __threadfence_system();
    }";

#[test]
fn the_last_block_sees_what_the_others_wrote() {
    let mut translation = harness::translate(LAST_BLOCK);
    // As a device that is neither a CPU nor NVIDIA's nor AMD's reads it.
    for prelude in ["", "#undef __x86_64__\n#undef __aarch64__\n"] {
        translation.opencl.insert_str(0, prelude);
        let program = Program::build(&translation);
        let (partial, count, out) =
            (program.zeros::<i32>(64), program.zeros::<u32>(1), program.zeros::<i32>(1));
        program.kernel("total").grid([64]).run(&[&partial, &count, &out]);
        assert_eq!(out.read(), [64 * 63]);
    }
}

#[test]
fn later_versions_of_opencl_c_get_fences_of_the_devices_scope() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(file.path(), harness::translate(LAST_BLOCK).opencl).unwrap();
    let as_rusticl = "-cl-std=CL3.0 -U__SPIR__ -Xclang -cl-ext=-__opencl_c_atomic_scope_device \
                      -DCU2CL_DEVICE_FENCES";
    for version in ["-cl-std=CL2.0", "-cl-std=CL3.0", as_rusticl] {
        let options = version.split(' ').chain(["-Werror", "-O1", "-S", "-emit-llvm", "-o-"]);
        let code = harness::succeed(harness::clang().args(options).arg(file.path()));
        let (_, kernel) = code.split_once("@total(").unwrap();
        assert!(kernel.matches("atomic_work_item_fence").count() > 5, "{kernel}");
        assert!(!code.contains("9mem_fence"), "{code}");
    }
}
