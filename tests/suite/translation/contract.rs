//! Kernels take their arguments as the contract says, from a host that knows only the manifest.

use crate::harness::{self, ByValue, Program};

#[derive(Clone, Copy)]
#[repr(C)]
struct View {
    is_reversed: bool,
    data: u64,
    length: i32,
}

#[test]
fn own_and_added_arguments_arrive() {
    harness::on_every_driver(|| {
        let program = Program::new(
            "struct View { bool is_reversed; const float* data; int length; };
             __constant__ float gain[2];
             __device__ int launches;
             __global__ void copy(float* out, View view, bool negate, size_t big, float3 shift) {
                 extern __shared__ float tile[];
                 int t = threadIdx.x;
                 tile[t] = view.data[t] * gain[t % 2] + shift.z + (big >> 40);
                 __syncthreads();
                 float value = tile[view.is_reversed ? view.length - 1 - t : t];
                 out[t] = negate ? -value : value;
                 if (t == 0) launches++;
             }",
        );
        let (data, out) = (program.buffer(&[1.0_f32, 2.0, 3.0, 4.0]), program.zeros::<f32>(4));
        program.variable::<f32>("gain").write(&[10.0, 100.0]);
        let view = ByValue(View { is_reversed: true, data: 0, length: 4 });
        let shift = ByValue([0.0_f32, 0.0, 0.5]);
        for _ in 0..2 {
            let launch = program.kernel("copy").block([4]).shared(16);
            launch.run(&[&out, &view, &true, &(3_u64 << 40), &shift, &data]);
        }
        assert_eq!(out.read(), [-403.5, -33.5, -203.5, -13.5]);
        assert_eq!(program.variable::<i32>("launches").read(), [2]);
    });
}

#[test]
fn a_grid_has_three_dimensions() {
    harness::on_every_driver(|| {
        let program = Program::new(
            "__global__ void number(int* out) {
                 int x = blockIdx.x * blockDim.x + threadIdx.x, y = threadIdx.y + blockDim.y * blockIdx.y;
                 int z = blockIdx.z * blockDim.z + threadIdx.z;
                 out[(z * gridDim.y * blockDim.y + y) * gridDim.x * blockDim.x + x] = 100 * z + 10 * y + x;
             }",
        );
        let out = program.zeros::<i32>(6 * 4 * 2);
        program.kernel("number").grid([3, 1, 2]).block([2, 4, 1]).run(&[&out]);
        let expected: Vec<i32> = (0..48).map(|i| i / 24 * 100 + i / 6 % 4 * 10 + i % 6).collect();
        assert_eq!(out.read(), expected);
    });
}

#[test]
fn kernels_have_readable_names() {
    let translation = harness::translate(
        "__device__ int image_blur() { return 1; }
         __global__ void fill(int* out) { *out = image_blur(); }
         __global__ void fill(float* out) {}
         __global__ void normalize() {}
         namespace image { __global__ void blur() {} }
         template <class T, int N> __global__ void reduce(T*) {}
         template __global__ void reduce<float, 256>(float*);",
    );
    let names: Vec<&str> =
        translation.manifest.kernels.iter().map(|kernel| &*kernel.name).collect();
    assert_eq!(
        names,
        ["fill_int_ptr", "fill_float_ptr", "normalize_", "image_blur", "reduce_float_256"]
    );
}

#[test]
fn a_kernel_does_not_lose_its_name_to_another() {
    let source = "namespace a { __global__ void b(int* out) {} }
                  __global__ void a_b(int* out, bool flag) {}";
    let error =
        cu2cl::Translator::new().keep_going(true).translate_source("test.cu", source).unwrap_err();
    assert!(error.to_string().contains("`a_b` and `a::b` would both be named `a_b`"), "{error}");
    let [kernel] = &error.partial.unwrap().manifest.kernels[..] else { panic!("not one kernel") };
    assert_eq!([&kernel.name, &kernel.source_name], ["a_b", "a_b"]);
}

#[test]
fn instances_for_different_lambdas_are_numbered() {
    let translation = harness::translate(
        "template <class F> __global__ void k(F f, int* out) { *out = f(); }
         constexpr auto one = [] { return 1; };
         constexpr auto two = [] { return 2; };
         template __global__ void k(decltype(one), int*);
         template __global__ void k(decltype(two), int*);",
    );
    let names = Vec::from_iter(translation.manifest.kernels.iter().map(|kernel| &kernel.name));
    assert_eq!(names, ["k_lambda", "k_lambda_2"]);
}
