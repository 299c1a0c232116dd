//! What is left alone, what gets flags, and what is refused.

use cu2cl::manifest::Capability;
use cu2cl::{Translation, Translator};

use crate::harness;

fn kernel(body: &str) -> String {
    format!(
        "__device__ const int& least(const int& a, const int& b) {{ return b < a ? b : a; }}
         __device__ int twice(int x) {{ return 2 * x; }}
         __global__ void k(int* data, int n) {{ __shared__ int tile[64]; int t = threadIdx.x;\n{body}\n}}"
    )
}

fn translate(body: &str) -> Translation {
    harness::translate(&kernel(body))
}

fn has_voting_loop(translation: &Translation) -> bool {
    translation.manifest.kernels[0].capabilities.contains(&Capability::PoclCbs)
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
    assert_eq!(limits, [(Some(64), 9 * 64), (Some(1024), 9 * 1024)]);
}

#[test]
fn barriers_on_both_sides_of_a_branch_on_data_get_a_warning() {
    let translation = translate("if (data[t]) __syncthreads(); else { __syncthreads(); }");
    let codes: Vec<_> = translation.warnings.iter().map(|warning| warning.code).collect();
    assert_eq!(codes, ["portability"]);
}

fn warnings(body: &str) -> Vec<&'static str> {
    translate(body).warnings.iter().map(|warning| warning.code).collect()
}

#[test]
fn whole_warp_shuffles_on_both_sides_get_a_warning_if_lanes_test_their_own_data() {
    let sides = "t = __shfl_sync(~0u, t, 31); else t = __shfl_sync(~0u, t, 1);";
    assert_eq!(warnings(&format!("if (data[t] > 0) {sides}")), ["portability"]);
    let choice = "int x = data[t]; n = x ? __shfl_sync(~0u, t, 31) : __shfl_sync(~0u, t, 1);";
    assert_eq!(warnings(choice), ["portability"]);
    for by_warps in [
        "if (data[t / 32])",
        "if (__any_sync(~0u, data[t]))",
        "int x = data[t]; x = __shfl_sync(~0u, x, 0); if (x)",
    ] {
        assert!(warnings(&format!("{by_warps} {sides}")).is_empty(), "{by_warps}");
    }
}

#[test]
fn volatile_global_memory_gets_no_barriers_beside_locks_and_messages() {
    for body in [
        "while (atomicCAS(data, 0, 1)) {} g[1] = g[2]; g[0] = 0;",
        "if (t == 0) g[blockIdx.x] = n; __threadfence(); n = g[t];",
        "if (t == 0) g[0] = 1; while (g[0] == 0) {}",
    ] {
        let opencl = translate(&format!("volatile int* g = data; {body}")).opencl;
        assert!(!opencl.contains("barrier("), "{opencl}");
    }
    let doubtful = "volatile int* g = data; g[t] += g[t + 16]; __threadfence();";
    assert_eq!(warnings(doubtful), ["portability"]);
}

#[test]
fn what_cannot_be_run_in_turn_is_refused() {
    for (body, words) in [
        ("if (t < 32) __syncthreads(); else { __syncthreads(); }", "depends on `threadIdx`"),
        ("if (t % 32 < 16) __syncwarp(); else { n = __shfl_sync(~0u, n, 0); }", "splits a warp"),
        ("again: __syncthreads(); if (--t > 0) goto again;", "leads backwards"),
        ("volatile int* flag = tile; while (*flag == 0) {}", "waits for another thread"),
        ("while (atomicAdd(tile, 0) == 0) __threadfence_block();", "waits for another thread"),
    ] {
        let error = Translator::new().translate_source("test.cu", &kernel(body)).unwrap_err();
        let [diagnostic] = &error.diagnostics[..] else { panic!("{error}") };
        assert_eq!(diagnostic.code, "divergence");
        assert!(diagnostic.message.contains(words), "{error}");
    }
}

#[test]
fn a_do_loop_around_a_barrier_asks_for_cbs_unless_it_runs_once() {
    let capabilities = |condition: &str| {
        let source =
            format!("__global__ void k(int n) {{ do __syncthreads(); while ({condition}); }}");
        crate::harness::translate(&source).manifest.kernels.remove(0).capabilities
    };
    assert_eq!(capabilities("--n > 0"), [Capability::PoclCbs]);
    assert_eq!(capabilities("0"), []);
}
