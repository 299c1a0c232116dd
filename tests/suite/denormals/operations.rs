//! The operations that have one right result, bit for bit against the host's.

use std::cmp::Ordering;

use cu2cl::Translator;

use super::{evaluate, operands, translator};

type Case = (&'static str, fn(f32, f32, f32) -> f32);

unsafe extern "C" {
    safe fn remquof(x: f32, y: f32, quotient: &mut i32) -> f32;
    safe fn frexpf(x: f32, exponent: &mut i32) -> f32;
    safe fn modff(x: f32, whole: &mut f32) -> f32;
    safe fn ldexpf(x: f32, exponent: i32) -> f32;
    safe fn nextafterf(x: f32, y: f32) -> f32;
    safe fn fdimf(x: f32, y: f32) -> f32;
    safe fn logbf(x: f32) -> f32;
}

fn is_same(got: f32, due: f32) -> bool {
    got.to_bits() == due.to_bits() || got.is_nan() && due.is_nan()
}

#[track_caller]
fn check(translator: &Translator, cases: &[Case]) {
    let operands = operands(5000);
    let expressions: Vec<_> = cases.iter().map(|case| case.0).collect();
    let results = evaluate(translator, &expressions, &operands);
    let wrong = cases.iter().zip(results).filter_map(|((expression, on_host), results)| {
        operands.iter().zip(results).find_map(|(&[x, y, z], got)| {
            let due = on_host(x, y, z);
            (!is_same(got, due))
                .then(|| format!("{expression} of {x:e}, {y:e}, {z:e} is {due:e}, not {got:e}\n"))
        })
    });
    let wrong: String = wrong.collect();
    assert!(wrong.is_empty(), "{wrong}");
}

#[test]
fn arithmetic() {
    check(
        translator().contraction(false),
        &[
            ("x + y", |x, y, _| x + y),
            ("x -= y", |x, y, _| x - y),
            ("-x * y", |x, y, _| -x * y),
            ("x * 0.25f", |x, _, _| x * 0.25),
            ("x / y", |x, y, _| x / y),
            ("x / 4", |x, _, _| x / 4.0),
            ("sqrtf(x)", |x, _, _| x.sqrt()),
            ("fmaf(x, y, z)", f32::mul_add),
            ("x * y + z", |x, y, z| x * y + z),
            ("__fadd_rn(__fmul_rn(x, y), z)", |x, y, z| x * y + z),
            ("__fdividef(x, y)", |x, y, _| x / y),
            ("(y += [&] { y = z; return x; }(), y)", |x, _, z| z + x),
        ],
    );
}

#[test]
fn a_product_in_a_sum_is_rounded_once_or_twice() {
    let operands = operands(5000);
    let results = evaluate(&translator(), &["z - x * y"], &operands).remove(0);
    for (&[x, y, z], got) in operands.iter().zip(results) {
        let is_right = is_same(got, (-x).mul_add(y, z)) || is_same(got, z - x * y);
        assert!(is_right, "{z:e} - {x:e} * {y:e} gave {got:e}");
    }
}

#[test]
fn comparisons() {
    check(
        &translator(),
        &[
            (
                "(x < y) + 2 * (x <= y) + 4 * (x > y) + 8 * (x >= y) + 16 * (x == y) + 32 * (x != y)",
                {
                    |x, y, _| match x.partial_cmp(&y) {
                        Some(Ordering::Less) => 35.0,
                        Some(Ordering::Equal) => 26.0,
                        Some(Ordering::Greater) => 44.0,
                        None => 32.0,
                    }
                },
            ),
            ("x ? y : x > 0", |x, y, _| if x != 0.0 { y } else { 0.0 }),
            ("x < 1 ? x : 1", |x, _, _| if x < 1.0 { x } else { 1.0 }),
            ("fpclassify(x) == 3", |x, _, _| x.is_subnormal().into()),
            ("fminf(x, y)", |x, y, _| {
                if x == y && x.is_sign_negative() || x < y || y.is_nan() { x } else { y }
            }),
            ("fmaxf(x, y)", |x, y, _| {
                if x == y && y.is_sign_negative() || x > y || y.is_nan() { x } else { y }
            }),
            ("__saturatef(x)", |x, _, _| if x > 0.0 { x.min(1.0) } else { 0.0 }),
        ],
    );
}

fn float_below(x: f64) -> f32 {
    if f64::from(x as f32) > x { (x as f32).next_down() } else { x as f32 }
}

#[test]
fn conversions() {
    check(
        &translator(),
        &[
            ("x * 0.1 * y", |x, y, _| (f64::from(x) * 0.1 * f64::from(y)) as f32),
            ("x * 0.5", |x, _, _| x * 0.5),
            ("__double2float_rd((double)x * y)", |x, y, _| {
                float_below(f64::from(x) * f64::from(y))
            }),
            ("__fmul_rd(x, y)", |x, y, _| float_below(f64::from(x) * f64::from(y))),
            ("__float2int_ru(x)", |x, _, _| x.ceil() as i32 as f32),
            ("__float2int_rd(x)", |x, _, _| x.floor() as i32 as f32),
        ],
    );
    check(
        translator().demote_fp64(true),
        &[
            ("__double2float_rn(x)", |x, _, _| x),
            ("__longlong_as_double(__double_as_longlong(x))", |x, _, _| x),
        ],
    );
}

#[test]
fn parts_and_remainders() {
    check(
        &translator(),
        &[
            ("floorf(x)", |x, _, _| x.floor()),
            ("ceilf(x)", |x, _, _| x.ceil()),
            ("truncf(x)", |x, _, _| x.trunc()),
            ("roundf(x)", |x, _, _| x.round()),
            ("rintf(x)", |x, _, _| x.round_ties_even()),
            ("copysignf(fabsf(x), y)", |x, y, _| x.copysign(y)),
            ("fdimf(x, y)", |x, y, _| fdimf(x, y)),
            ("nextafterf(x, y)", |x, y, _| nextafterf(x, y)),
            ("ldexpf(x, bits(y) % 300)", |x, y, _| ldexpf(x, y.to_bits() as i32 % 300)),
            ("scalblnf(x, bits(y))", |x, y, _| ldexpf(x, y.to_bits() as i32)),
            ("logbf(x)", |x, _, _| logbf(x)),
            ("isfinite(x) && x ? ilogbf(x) : logbf(x)", |x, _, _| logbf(x)),
            ("frexpf(x, &n)", |x, _, _| frexpf(x, &mut 0)),
            ("(y = frexpf(x, &n), ldexpf(y, n))", |x, _, _| x),
            ("modff(x, &y)", |x, _, _| modff(x, &mut 0.0)),
            ("(modff(x, &y), y)", |x, _, _| x.trunc()),
            ("fmodf(x, y)", |x, y, _| x % y),
            ("remainderf(x, y)", |x, y, _| remquof(x, y, &mut 0)),
            ("(remquof(x, y, &n), n & 7)", |x, y, _| {
                let mut quotient = 0;
                remquof(x, y, &mut quotient);
                (quotient & 7) as f32
            }),
        ],
    );
}

#[test]
fn atomic_sums_keep_them_only_in_shared_memory() {
    const SUM: &str = "[&] { __shared__ float sum; sum = x; atomicAdd(&sum, y); return sum; }()";
    const IN_GLOBAL: &str =
        "(out[blockIdx.x] = x, atomicAdd(out + blockIdx.x, y), out[blockIdx.x])";
    fn flushed(x: f32) -> f32 {
        if x.is_subnormal() { 0f32.copysign(x) } else { x }
    }
    check(
        &translator(),
        &[(SUM, |x, y, _| x + y), (IN_GLOBAL, |x, y, _| flushed(flushed(x) + flushed(y)))],
    );
}

#[test]
fn what_ftz_leaves_alone_keeps_them_too() {
    for flushes in [false, true] {
        check(
            translator().flush_to_zero(flushes),
            &[
                ("__fmaf_ieee_rn(x, y, z)", f32::mul_add),
                (r#"F2("add.f32", x, y)"#, |x, y, _| x + y),
                (r#"F2("sub.rn.f32", x, y)"#, |x, y, _| x - y),
                (r#"F2("mul.f32", F1("neg.f32", x), y)"#, |x, y, _| -x * y),
                (r#"F1("rcp.rn.f32", x)"#, |x, _, _| 1.0 / x),
                (r#"F1("cvt.rpi.f32.f32", x)"#, |x, _, _| x.ceil()),
                (r#"TEST("testp.subnormal.f32 p, %1", "f"(x))"#, |x, _, _| x.is_subnormal().into()),
            ],
        );
    }
}
