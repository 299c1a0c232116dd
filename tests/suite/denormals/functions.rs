//! The elementary functions against the host's on doubles, where an argument or a result is tiny.

use std::f64::consts::PI;

use super::{evaluate, operands, translator};

/// With the units in the last place by which the two may differ.
type Case = (&'static str, u32, fn(f64, f64) -> f64);

unsafe extern "C" {
    safe fn erf(x: f64) -> f64;
    safe fn erfc(x: f64) -> f64;
    safe fn tgamma(x: f64) -> f64;
    safe fn lgamma(x: f64) -> f64;
}

#[track_caller]
fn check(cases: &[Case]) {
    let mut operands = operands(500);
    // Here exponentials, powers and the others fall through the denormal numbers.
    let steps = (0..1000).map(|step| step as f32 / 999.0);
    for (from, to) in [(-150.0, -125.0), (-105.0, -86.0), (-46.0, -33.0), (9.0, 10.2)] {
        operands
            .extend(steps.clone().map(|step| from + step * (to - from)).map(|x| [x, -24.0, 0.0]));
    }
    operands.extend(steps.map(|step| [-0.3, (72.0 + 16.0 * step).round(), 0.0]));

    let is_tiny = |x: f64| (1e-47..1e-30).contains(&x.abs());
    let expressions: Vec<_> = cases.iter().map(|case| case.0).collect();
    let results = evaluate(&translator(), &expressions, &operands);
    let wrong = cases.iter().zip(results).filter_map(|((call, units, on_host), results)| {
        operands.iter().zip(results).find_map(|(&[x, y, _], got)| {
            let exact = on_host(x.into(), y.into());
            let due = exact as f32;
            let is_ours =
                is_tiny(exact) || is_tiny(x.into()) || call.contains('y') && is_tiny(y.into());
            let is_near =
                got.to_bits().abs_diff(due.to_bits()) <= *units || got.is_nan() && due.is_nan();
            (is_ours && !is_near)
                .then(|| format!("{call} of {x:e}, {y:e} is {due:e}, not {got:e}\n"))
        })
    });
    let wrong: String = wrong.collect();
    assert!(wrong.is_empty(), "{wrong}");
}

fn quiet(x: f64) -> f64 {
    if x.is_nan() { f64::NAN } else { x }
}

#[test]
fn powers_and_logarithms() {
    check(&[
        ("expf(x)", 2, |x, _| x.exp()),
        ("exp2f(x)", 2, |x, _| x.exp2()),
        ("exp10f(x)", 2, |x, _| 10f64.powf(x)),
        ("expm1f(x)", 1, |x, _| x.exp_m1()),
        ("logf(x)", 1, |x, _| x.ln()),
        ("log2f(x)", 1, |x, _| x.log2()),
        ("log10f(x)", 2, |x, _| x.log10()),
        ("log1pf(x)", 1, |x, _| x.ln_1p()),
        ("powf(x, y)", 4, |x, y| quiet(x).powf(quiet(y))),
        ("rsqrtf(x)", 2, |x, _| 1.0 / x.sqrt()),
        ("__frsqrt_rn(x)", 0, |x, _| 1.0 / x.sqrt()),
        ("cbrtf(x)", 1, |x, _| x.cbrt()),
        ("hypotf(x, y)", 3, f64::hypot),
        ("norm3df(x, y, 0)", 3, f64::hypot),
        ("__expf(x)", 2, |x, _| x.exp()),
        ("__log2f(x)", 1, |x, _| x.log2()),
    ]);
}

#[test]
fn trigonometry() {
    check(&[
        ("sinf(x)", 1, |x, _| x.sin()),
        ("cosf(x)", 1, |x, _| x.cos()),
        ("tanf(x)", 1, |x, _| x.tan()),
        ("(sincosf(x, &z, &x), z)", 1, |x, _| x.sin()),
        ("sinpif(x)", 1, |x, _| if x.abs() < 1.0 { (x * PI).sin() } else { 1.0 }),
        ("asinf(x)", 1, |x, _| x.asin()),
        ("acosf(x)", 1, |x, _| x.acos()),
        ("atanf(x)", 1, |x, _| x.atan()),
        ("atan2f(x, y)", 3, f64::atan2),
        ("sinhf(x)", 1, |x, _| x.sinh()),
        ("coshf(x)", 1, |x, _| x.cosh()),
        ("tanhf(x)", 1, |x, _| x.tanh()),
        ("asinhf(x)", 1, |x, _| x.asinh()),
        ("atanhf(x)", 1, |x, _| x.atanh()),
    ]);
}

#[test]
fn gamma_and_error() {
    check(&[
        ("erff(x)", 2, |x, _| erf(x)),
        ("erfcf(x)", 4, |x, _| erfc(x)),
        // Some drivers' own are coarse before the result is tiny.
        ("tgammaf(x < -33 || x > -1 && x < 1 ? x : NAN)", 16, |x, _| {
            tgamma(if x < -33.0 || x.abs() < 1.0 { x } else { f64::NAN })
        }),
        ("lgammaf(x)", 2, |x, _| lgamma(x)),
    ]);
}
