//! What is left alone, and what gets flags.

use cu2cl::manifest::Capability;
use cu2cl::{Translation, Translator};

use crate::harness;

pub fn kernel(body: &str) -> String {
    format!(
        "__device__ const int& least(const int& a, const int& b) {{ return b < a ? b : a; }}
         __device__ int twice(int x) {{ return 2 * x; }}
         __device__ int first(int x, unsigned mask) {{ x++; return __shfl_sync(mask, x, 0); }}
         __device__ int if_odd(int x) {{ if (x & 1) x = first(x, ~0u); return x; }}
         __device__ bool is_set(volatile int* flag) {{ int seen = *flag; return seen != 0; }}
         __global__ void k(int* data, int n, int* other) {{ __shared__ int tile[64]; int t = threadIdx.x;\n{body}\n}}"
    )
}

fn translate(body: &str) -> Translation {
    harness::translate(&kernel(body))
}

fn has_voting_loop(translation: &Translation) -> bool {
    translation.opencl.contains("} while (cu2cl_any_active(")
}

#[test]
fn uniform_code_gets_no_flags() {
    for body in [
        "for (int i = t; i < n; i += 64) tile[t] += data[i]; __syncthreads();",
        "if (blockIdx.x == 1) return; __syncthreads();",
        "__syncthreads(); if (t > n) return; data[t] = 1;",
        "int i; for (i = t; i < n; i++) data[i] = 0; for (i = 0; i < n; i++) __syncthreads();",
        "for (int i = data[blockIdx.x]; i < least(n, 8); i++) __syncthreads();",
        "data[twice(t)] = 0; if (twice(n) > 4) __syncthreads(); else { __syncthreads(); }",
        "if (t == 0) tile[0] = n; __syncthreads(); if (tile[0]) __syncthreads();",
        "again: __syncthreads(); if (--n > 0) goto again;",
    ] {
        let translation = translate(body);
        assert!(!translation.opencl.contains("bool "), "{}", translation.opencl);
        assert!(translation.warnings.is_empty());
    }
}

#[test]
fn only_loops_that_threads_leave_apart_vote() {
    let fixed = "if (t > n) return; for (int i = 16; i > 0; i /= 2) __syncthreads();";
    assert!(!has_voting_loop(&translate(fixed)));
    assert!(has_voting_loop(&translate("for (int i = t; i < n; i += 64) __syncthreads();")));
}

#[test]
fn scratch_is_sized_by_launch_bounds() {
    let translation = harness::translate(
        "__device__ int next(int x) { return __shfl_down_sync(~0u, x, 1); }
         __global__ void __launch_bounds__(64) small(int* p) { *p = next(*p); }
         __global__ void large(int* p) { *p = next(*p); }",
    );
    let kernels = translation.manifest.kernels.iter();
    let limits: Vec<_> = kernels.map(|kernel| (kernel.max_block, kernel.local_bytes)).collect();
    assert_eq!(limits, [(Some(64), 4 * 64), (Some(1024), 1024)]);
}

#[test]
fn a_warp_barrier_beside_another_barrier_is_dropped() {
    let calls = |body| translate(body).opencl.matches("cu2cl_syncwarp(0").count();
    assert_eq!(calls("__syncwarp(); __syncthreads(); __syncwarp();"), 0);
    assert_eq!(calls("__syncwarp(); __syncwarp(); data[t] = 0; __syncwarp();"), 2);
}

/// With the second form that shuffles have in whole programs.
fn serial(source: &str) -> Translation {
    Translator::new().serial_warps(true).translate_source("test.cu", source).unwrap()
}

#[test]
fn each_ladder_has_a_form_for_one_lane() {
    let path = harness::path("tests/warps/ladders.cu");
    let opencl = Translator::new().serial_warps(true).translate_file(path).unwrap().opencl;
    let (with_doubles, _) = opencl.split_once("#ifndef cl_khr_fp64").unwrap();
    assert_eq!(with_doubles.matches("if (cu2cl_meet(").count(), 16);
    let two = "n = __shfl_sync(~0u, t, 1); n = __shfl_sync(~0u, n, 2);";
    let with_loads = "for (int i = 0; i < 4; i++) n += __shfl_sync(~0u, data[i], i);";
    assert!([two, with_loads].iter().all(|body| !serial(&kernel(body)).opencl.contains("staging")));
}

#[test]
fn staging_is_only_for_kernels_that_then_fit_on_every_device() {
    let extra_bytes = |bounds: &str, shared: &str| {
        let translation = serial(&format!(
            "__device__ int sum(int x) {{
                 for (int step = 16; step > 0; step /= 2) x += __shfl_xor_sync(~0u, x, step);
                 return x;
             }}
             __device__ char* tile() {{ {shared}; return bytes; }}
             __global__ void {bounds} k(int* p) {{ *p = __syncthreads_count(sum(tile()[*p])); }}"
        ));
        let kernel = &translation.manifest.kernels[0];
        let Some((_, rest)) = translation.opencl.split_once("staging[CU2CL_SERIAL_WARPS ? ") else {
            return 0;
        };
        assert!(kernel.local_bytes + kernel.extra_cpu_local_bytes <= 32 * 1024);
        4 * rest.split_once(' ').unwrap().0.parse::<u64>().unwrap()
    };
    assert_eq!(extra_bytes("", "__shared__ char bytes[2000]"), 20 * 1024);
    assert_eq!(extra_bytes("", "__shared__ char bytes[2048]"), 0);
    assert_eq!(extra_bytes("__launch_bounds__(256)", "__shared__ char bytes[24576]"), 20 * 256);
    assert_eq!(extra_bytes("__launch_bounds__(256)", "extern __shared__ char bytes[]"), 0);
    let huge = "__global__ void __launch_bounds__(2000000000) k() { __syncthreads(); }";
    assert_eq!(serial(huge).manifest.kernels[0].extra_cpu_local_bytes, 0);
}

#[test]
fn every_kernel_with_a_barrier_asks_for_cbs() {
    let capabilities = |body| translate(body).manifest.kernels.remove(0).capabilities;
    assert_eq!(
        capabilities("n = tile[63 - t]; __syncthreads(); tile[t] = n;"),
        [Capability::PoclCbs]
    );
    assert_eq!(capabilities("data[t] = n;"), []);
}
