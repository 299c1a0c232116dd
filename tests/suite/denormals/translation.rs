//! Which files get the second form, and which devices.

use cu2cl::{Target, Translator};

use super::{HAS_DENORMALS, build_flushing, translator};
use crate::harness;

const SQUARE: &str = "__global__ void square(float* x) { *x *= *x; }";

#[test]
fn the_first_form_is_the_same_with_and_without_the_second() {
    let path = harness::path("tests/doubles/constructs.cu");
    let both = translator().translate_file(&path).unwrap();
    let first = Translator::new().translate_file(&path).unwrap();
    // The first line names the options.
    let (_, code) = first.opencl.split_once('\n').unwrap();
    assert!(both.opencl.contains(code) && !code.contains("cu2cl_tiny"));
    assert!(both.manifest.kernels[0].requirements.is_empty());
    let refusal = &first.manifest.kernels[0].requirements[0].refusal;
    assert!(
        refusal.contains("--software-denormals") && refusal.contains("--ftz true"),
        "{refusal}"
    );
}

#[test]
fn a_file_that_cannot_meet_one_has_no_second_form() {
    let copy = "__global__ void k(float* x, int n) { x[n] = isnan(*x) ? n : x[(int)x[1]]; }";
    for translation in [
        translator().translate_source("a.cu", copy),
        translator().flush_to_zero(true).translate_source("a.cu", SQUARE),
        translator().target(Target::Nvidia).translate_source("a.cu", SQUARE),
    ] {
        let translation = translation.unwrap();
        assert!(!translation.opencl.contains("cu2cl_tiny"), "{}", translation.opencl);
        assert!(translation.manifest.options.iter().all(|option| option.text != HAS_DENORMALS));
    }
}

/// Without this, the other tests might pass on a driver that keeps denormals anyway.
#[test]
#[cfg(target_arch = "x86_64")]
fn the_first_form_does_lose_them_on_pocl_when_it_flushes() {
    let mut translation = translator().translate_source("a.cu", SQUARE).unwrap();
    for (prelude, due) in [("", 1e-20 * 1e-20), ("#define CU2CL_HAS_DENORMALS\n", 0.0)] {
        translation.opencl.insert_str(0, prelude);
        let program = build_flushing(translation.clone());
        let value = program.buffer(&[1e-20_f32]);
        program.kernel("square").run(&[&value]);
        assert_eq!(value.read(), [due]);
    }
}
