//! Threads that wait for one another, and the form that lets them.

use cu2cl::Translator;

use super::{check_kernels, check_translated_kernels};
use crate::harness;

#[test]
fn threads_meet_and_wait_anywhere() {
    check_kernels("waits.cu");
}

#[test]
fn the_form_serves_kernels_that_do_not_need_it() {
    harness::on_every_driver(|| {
        for file in ["operations.cu", "divergence.cu", "lock_step.cu", "groups.cu"] {
            check_translated_kernels(Translator::new().resumable(true), file, "");
        }
    });
}
