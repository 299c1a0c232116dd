//! What is left alone, what gets flags, and what is refused.

use cu2cl::manifest::Capability;
use cu2cl::{Translation, Translator};

use crate::harness;

fn kernel(body: &str) -> String {
    format!(
        "__device__ const int& least(const int& a, const int& b) {{ return b < a ? b : a; }}
         __device__ int twice(int x) {{ return 2 * x; }}
         __device__ int first(int x, unsigned mask) {{ x++; return __shfl_sync(mask, x, 0); }}
         __device__ int if_odd(int x) {{ if (x & 1) x = first(x, ~0u); return x; }}
         __device__ bool is_set(volatile int* flag) {{ int seen = *flag; return seen != 0; }}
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
fn lanes_that_may_meet_at_different_operations_get_a_warning() {
    let shuffle = "n = __shfl_sync(~0u, n, 0);";
    for body in [
        "if (t * 5 % 7 < 3) @ else @",
        "if ((t + 1) / 32) @ else @",
        "if (threadIdx.y) @ else @",
        "if (t < 16) @ if (t >= 16) @",
        "if (t < n) { @ return; } @",
        "switch (t % 3) { case 0: @ break; default: @ }",
        "for (int i = t; i < 48; i += 32) @ @",
        "for (int i = 0; i < 4; i++) { if (t == i) continue; @ } @",
        "if (t > n) goto end; @ end: @",
        "if (t < n) n = first(t, 0xffffffff); else @",
        "if (t < n) n = first(t, 0xff); else n = first(n, 0xff);",
        "n = if_odd(t); @",
    ] {
        assert_eq!(warnings(&body.replace('@', shuffle)), ["portability"], "{body}");
    }
    for body in [
        "if (t < 64) @ else @",
        "int warp = (blockIdx.x * blockDim.x + t) >> 5; for (; warp < n; warp += 8) @ @",
        "if (t < n) @",
        "if (t >= n) return; @ @",
        "if (t < n) @ __syncthreads(); @",
        "if (t < 16) n = first(t, 0xffff); else n = first(t, 0xffff0000);",
        "unsigned low = __ballot_sync(~0u, t < n); if (t < n) first(t, low); else first(t, ~low);",
    ] {
        assert!(warnings(&body.replace('@', shuffle)).is_empty(), "{body}");
    }
}

#[test]
fn loops_that_wait_for_another_thread_get_a_warning() {
    let with_flags = |body| format!("volatile int *s = tile, *g = data; {body}");
    for body in [
        "while (*s == 0) n++;",
        "while (!is_set(s)) {}",
        "while (g[0] == 0) {}",
        "for (;;) { int seen = atomicOr(data, 0); if (seen == t) break; }",
        "while (atomicCAS(tile, 1, 1) != 1) {}",
        "if (t % 32 == 0) while (atomicExch(tile, 1)) {} __syncwarp(); atomicExch(tile, 0);",
    ] {
        assert_eq!(warnings(&with_flags(body)), ["portability"], "{body}");
    }
    for body in [
        "while ((t = atomicAdd(data, 1)) < n) tile[t] = 0;",
        "int old = *data, seen; do { seen = old; old = atomicCAS(data, seen, seen * 3); } while (old != seen);",
        "while (g[t] != t) t = g[t];",
        "for (int i = 0; i < n; i++) if (*g) break;",
        "do { __syncthreads(); n = *s; __syncthreads(); } while (n);",
    ] {
        assert!(warnings(&with_flags(body)).is_empty(), "{body}");
    }
}

#[test]
fn volatile_stores_get_no_barriers_inside_locks() {
    for memory in ["data", "tile"] {
        let translation = translate(&format!(
            "volatile int* v = {memory}; while (atomicCAS({memory}, 0, 1)) {{}} v[1] += v[2]; v[0] = 0;"
        ));
        assert!(!translation.opencl.contains("barrier("), "{}", translation.opencl);
        assert!(translation.warnings.is_empty());
    }
    let beside_a_lock = "volatile int* g = data + 1; g[t] = n; n = g[t ^ 1];
                         while (atomicCAS(data, 0, 1)) {} atomicExch(data, 0);";
    assert_eq!(warnings(beside_a_lock), ["portability"]);
    let for_the_block = "volatile int* s = tile; if (t == 0) while (atomicCAS(data, 0, 1)) {}
                         __syncthreads(); s[t] += s[t ^ 1]; if (t == 0) atomicExch(data, 0);";
    assert!(translate(for_the_block).opencl.contains("cu2cl_syncwarp("));
}

#[test]
fn a_warp_barrier_beside_another_barrier_is_dropped() {
    let calls = |body| translate(body).opencl.matches("cu2cl_syncwarp(0").count();
    assert_eq!(calls("__syncwarp(); __syncthreads(); __syncwarp();"), 0);
    assert_eq!(calls("__syncwarp(); __syncwarp(); data[t] = 0; __syncwarp();"), 2);
}

#[test]
fn each_ladder_has_a_form_for_one_lane() {
    let opencl = harness::translate_file("tests/warps/ladders.cu").opencl;
    assert_eq!(opencl.matches("if (cu2cl_meet(").count(), 16);
    let two = "n = __shfl_sync(~0u, t, 1); n = __shfl_sync(~0u, n, 2);";
    let with_loads = "for (int i = 0; i < 4; i++) n += __shfl_sync(~0u, data[i], i);";
    assert!([two, with_loads].iter().all(|body| !translate(body).opencl.contains("parcels")));
}

#[test]
fn parcels_are_only_for_kernels_that_then_fit_on_every_device() {
    let extra_bytes = |bounds: &str, shared: &str| {
        let translation = harness::translate(&format!(
            "__device__ int sum(int x) {{
                 for (int step = 16; step > 0; step /= 2) x += __shfl_xor_sync(~0u, x, step);
                 return x;
             }}
             __device__ char* tile() {{ {shared}; return bytes; }}
             __global__ void {bounds} k(int* p) {{ *p = __syncthreads_count(sum(tile()[*p])); }}"
        ));
        let kernel = &translation.manifest.kernels[0];
        let extra = kernel.extra_cpu_local_bytes;
        let declaration = format!("parcels[CU2CL_SERIAL_WARPS ? {} : 1]", extra / 4);
        assert_eq!(translation.opencl.contains("parcels"), extra > 0);
        assert_eq!(translation.opencl.contains(&declaration), extra > 0);
        assert!(kernel.local_bytes + extra <= 32 * 1024);
        extra
    };
    assert_eq!(extra_bytes("", "__shared__ char bytes[2000]"), 20 * 1024);
    assert_eq!(extra_bytes("", "__shared__ char bytes[2048]"), 0);
    assert_eq!(extra_bytes("__launch_bounds__(256)", "__shared__ char bytes[24576]"), 20 * 256);
    assert_eq!(extra_bytes("__launch_bounds__(256)", "extern __shared__ char bytes[]"), 0);
    let huge = "__global__ void __launch_bounds__(2000000000) k() { __syncthreads(); }";
    assert_eq!(harness::translate(huge).manifest.kernels[0].extra_cpu_local_bytes, 0);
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
