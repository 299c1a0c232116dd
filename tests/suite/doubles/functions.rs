//! The elementary functions against the host's library.

use std::f64::consts::PI;

use super::{evaluate, operands};

/// With the units in the last place by which the two may differ. Ours are within one of the truth,
/// so all above 1 is the host's.
type Case = (&'static str, u64, fn(f64, f64) -> f64);

unsafe extern "C" {
    safe fn exp10(x: f64) -> f64;
    safe fn erf(x: f64) -> f64;
    safe fn erfc(x: f64) -> f64;
    safe fn tgamma(x: f64) -> f64;
    safe fn asinh(x: f64) -> f64;
    safe fn acosh(x: f64) -> f64;
    safe fn atanh(x: f64) -> f64;
}

#[track_caller]
fn check(cases: &[Case]) {
    let operands = operands(3000);
    let expressions: Vec<_> = cases.iter().map(|case| case.0).collect();
    for ((call, units, on_host), results) in cases.iter().zip(evaluate(&expressions, &operands)) {
        for (&[x, y, _], got) in operands.iter().zip(results) {
            let due = on_host(x, y);
            assert!(
                got.to_bits().abs_diff(due.to_bits()) <= *units || got.is_nan() && due.is_nan(),
                "{call} of {x:e}, {y:e} is {due:e}, not {got:e}"
            );
        }
    }
}

fn quiet(x: f64) -> f64 {
    if x.is_nan() { f64::NAN } else { x }
}

#[test]
fn powers_and_logarithms() {
    check(&[
        ("exp(x)", 1, |x, _| x.exp()),
        ("exp2(x)", 1, |x, _| x.exp2()),
        ("exp10(x)", 2, |x, _| exp10(x)),
        ("expm1(x)", 1, |x, _| x.exp_m1()),
        ("log(x)", 1, |x, _| x.ln()),
        ("log2(x)", 1, |x, _| x.log2()),
        ("log10(x)", 2, |x, _| x.log10()),
        ("log1p(x)", 1, |x, _| x.ln_1p()),
        // Only a quiet NaN to the power of zero is 1 on every host.
        ("pow(x, y)", 1, |x, y| quiet(x).powf(quiet(y))),
        ("rsqrt(x)", 1, |x, _| 1.0 / x.sqrt()),
        ("cbrt(x)", 4, |x, _| x.cbrt()),
        ("hypot(x, y)", 1, f64::hypot),
    ]);
}

/// The sine of `x` half turns and so many right angles.
fn sine_of_half_turns(x: f64, right_angles: i64) -> f64 {
    let quadrant = (x % 2.0 * 2.0).round();
    let angle = (x % 2.0 - quadrant / 2.0) * PI;
    let values = [angle.sin(), angle.cos(), -angle.sin(), -angle.cos()];
    values[(quadrant as i64 + right_angles).rem_euclid(4) as usize] + 0.0
}

#[test]
fn trigonometry() {
    check(&[
        ("sin(x)", 1, |x, _| x.sin()),
        ("cos(x)", 1, |x, _| x.cos()),
        ("tan(x)", 1, |x, _| x.tan()),
        ("(sincos(x, &y, &z), z)", 1, |x, _| x.cos()),
        ("sinpi(x)", 2, |x, _| match sine_of_half_turns(x, 0) {
            0.0 => 0f64.copysign(x),
            sine => sine,
        }),
        ("cospi(x)", 2, |x, _| sine_of_half_turns(x, 1)),
        ("asin(x)", 1, |x, _| x.asin()),
        ("acos(x)", 1, |x, _| x.acos()),
        ("atan(x)", 1, |x, _| x.atan()),
        ("atan2(x, y)", 1, f64::atan2),
    ]);
}

#[test]
fn hyperbolic() {
    check(&[
        ("sinh(x)", 2, |x, _| x.sinh()),
        ("cosh(x)", 2, |x, _| x.cosh()),
        ("tanh(x)", 2, |x, _| x.tanh()),
        ("asinh(x)", 2, |x, _| asinh(x)),
        ("acosh(x)", 2, |x, _| acosh(x)),
        ("atanh(x)", 2, |x, _| atanh(x)),
    ]);
}

#[test]
fn gamma_and_error() {
    check(&[
        ("erf(x)", 1, |x, _| erf(x)),
        ("erfc(x)", 5, |x, _| erfc(x)),
        ("tgamma(x)", 9, |x, _| tgamma(x)),
    ]);
}

#[test]
fn results_that_are_doubles_are_exact() {
    let cases = [
        ("pow(x, y)", 59049.0),
        ("pow(-y, x)", -1000.0),
        ("exp10(y)", 1e10),
        ("exp2(-y)", 1.0 / 1024.0),
        ("log10(y * y * y)", 3.0),
        ("log2(z)", 9.0),
        ("cbrt(z)", 8.0),
        ("hypot(x, x + 1)", 5.0),
    ];
    let results = evaluate(&cases.map(|it| it.0), &[[3.0, 10.0, 512.0]]);
    for ((expression, due), got) in cases.into_iter().zip(results) {
        assert_eq!(got, [due], "{expression}");
    }
}

/// No double is nearer to a multiple of a right angle. The value is from arithmetic on 2,000 bits.
#[test]
fn the_hardest_angle_keeps_all_its_digits() {
    let angle = 6381956970095103.0 * 2f64.powi(797);
    assert_eq!(evaluate(&["cos(x)"], &[[angle; 3]]), [[-4.687165924254628e-19]]);
}
