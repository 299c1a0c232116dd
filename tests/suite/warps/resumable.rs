//! Threads that wait for one another, and the form that lets them.

use cu2cl::Translator;

use super::{check_kernels, check_translated_kernels};
use crate::harness::{self, Program};

#[test]
fn threads_meet_and_wait_anywhere() {
    check_kernels("waits.cu");
}

#[test]
fn a_variable_that_the_state_cannot_align_is_refused() {
    let source = "__global__ void k(int* out) {
        alignas(256) int kept[2] = {out[0], out[1]};
        __syncthreads();
        *out = kept[out[2]];
    }";
    let error = Translator::new().resumable(true).translate_source("a.cu", source).unwrap_err();
    assert!(error.to_string().contains("`kept` is aligned to more than 128 bytes"), "{error}");
}

#[test]
fn frames_that_are_large_together_do_not_overflow_a_cpus_stack() {
    let source = "template <int N> __device__ __noinline__ int keep(int at) {
            int kept[128];
            for (int i = 0; i < 128; i++) kept[i] = at + i;
            __syncthreads();
            if constexpr (N > 1) return kept[at % 128] + keep<N - 1>(at); else return kept[at % 128];
        }
        __global__ void k(int* out) { out[threadIdx.x] = keep<24>(threadIdx.x); }";
    let translation = Translator::new().resumable(true).translate_source("a.cu", source).unwrap();
    let program = Program::build(&translation);
    let out = program.zeros::<i32>(1024);
    program.kernel("k").block([1024]).run(&[&out]);
    assert_eq!(out.read(), Vec::from_iter((0..1024).map(|at| 24 * (at + at % 128))));
}

#[test]
fn an_array_that_is_partly_unset_may_be_kept_in_global_memory() {
    let source = "__global__ void k(int* out) {
        int stack[999];
        for (int i = 0; i < out[0]; i++) stack[i] = i + 5;
        __syncthreads();
        out[1] = stack[out[0] - 1];
    }";
    let translation = Translator::new().resumable(true).translate_source("a.cu", source).unwrap();
    let program = Program::build(&translation);
    let out = program.buffer(&[3, 0]);
    program.kernel("k").run(&[&out]);
    assert_eq!(out.read(), [3, 7]);
}

#[test]
fn the_form_serves_kernels_that_do_not_need_it() {
    harness::on_every_driver(|| {
        for file in ["operations.cu", "divergence.cu", "lock_step.cu", "groups.cu"] {
            check_translated_kernels(Translator::new().resumable(true), file, "");
        }
    });
}
