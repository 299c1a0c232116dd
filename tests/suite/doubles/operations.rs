//! The operations that have one right result, bit for bit against the host's.

use std::cmp::Ordering;

use super::{evaluate, operands};

type Case = (&'static str, fn(f64, f64, f64) -> f64);

unsafe extern "C" {
    safe fn remquo(x: f64, y: f64, quotient: &mut i32) -> f64;
    safe fn frexp(x: f64, exponent: &mut i32) -> f64;
    safe fn modf(x: f64, whole: &mut f64) -> f64;
    safe fn ldexp(x: f64, exponent: i32) -> f64;
    safe fn nextafter(x: f64, y: f64) -> f64;
    safe fn fdim(x: f64, y: f64) -> f64;
    safe fn logb(x: f64) -> f64;
}

/// Hosts differ in their NaNs, so those have a test of their own.
#[track_caller]
fn check(cases: &[Case]) {
    let operands = operands(5000);
    let expressions: Vec<_> = cases.iter().map(|case| case.0).collect();
    for ((expression, on_host), results) in cases.iter().zip(evaluate(&expressions, &operands)) {
        for (&[x, y, z], got) in operands.iter().zip(results) {
            let due = on_host(x, y, z);
            assert!(
                got.to_bits() == due.to_bits() || got.is_nan() && due.is_nan(),
                "{expression} of {x:e}, {y:e}, {z:e} is {due:e}, not {got:e}"
            );
        }
    }
}

fn of(bits: i64) -> f64 {
    f64::from_bits(bits as u64)
}

#[test]
fn arithmetic() {
    check(&[
        ("x + y", |x, y, _| x + y),
        ("x - y", |x, y, _| x - y),
        ("-x * y", |x, y, _| -x * y),
        ("x / y", |x, y, _| x / y),
        ("sqrt(x)", |x, _, _| x.sqrt()),
        ("fma(x, y, z)", f64::mul_add),
        ("x * y + z", |x, y, z| x * y + z),
        ("__dadd_rn(__dmul_rn(x, y), z)", |x, y, z| x * y + z),
    ]);
}

#[test]
fn comparisons() {
    check(&[
        ("(x < y) + 2 * (x <= y) + 4 * (x > y) + 8 * (x >= y) + 16 * (x == y) + 32 * (x != y)", {
            |x, y, _| match x.partial_cmp(&y) {
                Some(Ordering::Less) => 35.0,
                Some(Ordering::Equal) => 26.0,
                Some(Ordering::Greater) => 44.0,
                None => 32.0,
            }
        }),
        (
            "!x + 2 * isnan(x) + 4 * isinf(x) + 8 * isfinite(x) + 16 * isnormal(x) + 32 * signbit(x)",
            {
                |x, _, _| {
                    let sign = x.is_sign_negative();
                    let tests =
                        [sign, x.is_normal(), x.is_finite(), x.is_infinite(), x.is_nan(), x == 0.0];
                    tests.into_iter().fold(0.0, |sum, holds| 2.0 * sum + f64::from(holds))
                }
            },
        ),
        (
            "fmin(x, y)",
            |x, y, _| if x == y && x.is_sign_negative() || x < y || y.is_nan() { x } else { y },
        ),
        (
            "fmax(x, y)",
            |x, y, _| if x == y && y.is_sign_negative() || x > y || y.is_nan() { x } else { y },
        ),
    ]);
}

#[test]
fn conversions() {
    fn clamped(x: f64, for_nan: i64, converted: i64) -> f64 {
        of(if x.is_nan() { for_nan } else { converted })
    }
    fn float_below(x: f64) -> f32 {
        if f64::from(x as f32) > x { (x as f32).next_down() } else { x as f32 }
    }
    fn double_below(x: i128) -> f64 {
        if x as f64 as i128 > x { (x as f64).next_down() } else { x as f64 }
    }
    check(&[
        ("(float)x", |x, _, _| (x as f32).into()),
        ("__int_as_float(bits(x) >> 32)", |x, _, _| {
            f32::from_bits((x.to_bits() >> 32) as u32).into()
        }),
        ("__double2float_rd(x)", |x, _, _| float_below(x).into()),
        ("__double2float_ru(x)", |x, _, _| (-float_below(-x)).into()),
        ("__double2float_rz(x)", |x, _, _| f64::from(float_below(x.abs())).copysign(x)),
        ("bits(x)", |x, _, _| x.to_bits() as i64 as f64),
        ("(unsigned long long)bits(x)", |x, _, _| x.to_bits() as f64),
        ("(int)bits(x)", |x, _, _| (x.to_bits() as i32).into()),
        ("__ll2double_rd(bits(x))", |x, _, _| double_below((x.to_bits() as i64).into())),
        ("__ull2double_rz(bits(x))", |x, _, _| double_below(x.to_bits().into())),
        ("of((long long)x)", |x, _, _| clamped(x, i64::MIN, x as i64)),
        ("of((long long)(unsigned long long)x)", |x, _, _| clamped(x, i64::MIN, x as u64 as i64)),
        ("(int)x", |x, _, _| if x.is_nan() { i32::MIN } else { x as i32 }.into()),
        ("(unsigned)x", |x, _, _| if x.is_nan() { 1 << 31 } else { x as u32 }.into()),
        ("of(__double2ll_ru(x))", |x, _, _| clamped(x, i64::MIN, x.ceil() as i64)),
        ("__double2uint_rn(x)", |x, _, _| {
            if x.is_nan() { 1 << 31 } else { x.round_ties_even() as u32 }.into()
        }),
        ("__double2int_rd(x)", |x, _, _| {
            if x.is_nan() { i32::MIN } else { x.floor() as i32 }.into()
        }),
    ]);
}

#[test]
fn parts_and_remainders() {
    check(&[
        ("floor(x)", |x, _, _| x.floor()),
        ("ceil(x)", |x, _, _| x.ceil()),
        ("trunc(x)", |x, _, _| x.trunc()),
        ("round(x)", |x, _, _| x.round()),
        ("rint(x)", |x, _, _| x.round_ties_even()),
        ("copysign(fabs(x), y)", |x, y, _| x.copysign(y)),
        ("fdim(x, y)", |x, y, _| fdim(x, y)),
        ("nextafter(x, y)", |x, y, _| nextafter(x, y)),
        ("ldexp(x, bits(y) % 2200)", |x, y, _| ldexp(x, (y.to_bits() as i64 % 2200) as i32)),
        ("scalbln(x, bits(y))", |x, y, _| ldexp(x, (y.to_bits() as i64).clamp(-9999, 9999) as i32)),
        ("logb(x)", |x, _, _| logb(x)),
        ("frexp(x, &n)", |x, _, _| frexp(x, &mut 0)),
        ("(y = frexp(x, &n), ldexp(y, n))", |x, _, _| x),
        ("modf(x, &y)", |x, _, _| modf(x, &mut 0.0)),
        ("(modf(x, &y), y)", |x, _, _| x.trunc()),
        ("fmod(x, y)", |x, y, _| x % y),
        ("remainder(x, y)", |x, y, _| remquo(x, y, &mut 0)),
        ("(remquo(x, y, &n), n & 7)", |x, y, _| {
            let mut quotient = 0;
            remquo(x, y, &mut quotient);
            (quotient & 7).into()
        }),
    ]);
}

#[test]
fn inline_ptx() {
    check(&[
        (r#"D2("add.f64", x, y)"#, |x, y, _| x + y),
        (r#"D2("sub.rn.f64", x, y)"#, |x, y, _| x - y),
        (r#"D2("mul.f64", D1("neg.f64", x), y)"#, |x, y, _| -x * y),
        (r#"D1("rcp.rn.f64", x)"#, |x, _, _| 1.0 / x),
        (r#"D1("cvt.rmi.f64.f64", x)"#, |x, _, _| x.floor()),
        (r#"D1("cvt.sat.f64.f64", x)"#, |x, _, _| if x > 0.0 { x.min(1.0) } else { 0.0 }),
        (r#"PTX(int, "r", "cvt.rpi.s32.f64 %0, %1;", "d"(x))"#, |x, _, _| {
            if x.is_nan() { i32::MIN } else { x.ceil() as i32 }.into()
        }),
        (r#"TEST("setp.ne.f64 p, %1, %2", "d"(x), "d"(y))"#, |x, y, _| {
            x.partial_cmp(&y).is_some_and(Ordering::is_ne).into()
        }),
        (r#"TEST("setp.nan.f64 p, %1, %2", "d"(x), "d"(y))"#, |x, y, _| {
            (x.is_nan() || y.is_nan()).into()
        }),
        (r#"TEST("testp.subnormal.f64 p, %1", "d"(x))"#, |x, _, _| x.is_subnormal().into()),
    ]);
}

#[test]
fn a_compound_assignment_reads_its_target_after_a_call() {
    let expression = "(x += [&] { x = 10; return y; }(), x *= 2 * [&] { return ++x; }(), x)";
    assert_eq!(evaluate(&[expression], &[[1.0, 2.0, 0.0]]), [[338.0]]);
}

#[test]
fn a_nan_is_passed_on_quiet_and_a_new_one_is_cudas() {
    let (signalling, quiet, new) = (0x7ff0_0000_0000_0123, 0x7ff8_0000_0000_0123, 0xfff8 << 48);
    let cases = [
        ("x + y", quiet),
        ("y - x", quiet),
        ("z * x", quiet),
        ("x / y", quiet),
        ("sqrt(x)", quiet),
        ("fma(y, z, x)", quiet),
        ("floor(x)", quiet),
        ("z - z", new),
        ("y * z", new),
        ("y / y", new),
        ("sqrt(-z)", new),
        ("fma(z, z, -z)", new),
    ];
    let operands = [[f64::from_bits(signalling), 0.0, f64::INFINITY]];
    for ((expression, due), got) in cases.iter().zip(evaluate(&cases.map(|it| it.0), &operands)) {
        assert_eq!(got[0].to_bits(), *due, "{expression}");
    }
}
