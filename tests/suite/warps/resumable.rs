//! Threads that wait for one another, and the form that lets them.

use cu2cl::Translator;

use super::{check_kernels, check_translated_kernels};
use crate::harness;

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
fn the_form_serves_kernels_that_do_not_need_it() {
    harness::on_every_driver(|| {
        for file in ["operations.cu", "divergence.cu", "lock_step.cu", "groups.cu"] {
            check_translated_kernels(Translator::new().resumable(true), file, "");
        }
    });
}
