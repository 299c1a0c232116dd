//! Barriers in every place that a loop or a branch has for them. The threads share nothing, so each
//! kernel must do what it does without its barriers. Drivers go wrong where a branch on the thread
//! comes next to one.

mod random;

use std::fmt::Write;

use crate::harness::{self, Program};

const PRELUDE: &str = "
    #define WORK if (t & 1) out[t] += 6; else sum += out[t]; if (t > 9) out[t] *= 3
    __device__ bool meet(bool value) { MEET; return value; }
    __device__ bool may_meet(bool skips) { if (skips) return false; MEET; return true; }
    __device__ int may_work(int* out, int t, bool skips) {
        if (skips) return 1;
        MEET;
        if (t & 4) return 2;
        if (t > 9) out[t] += 5;
        return 3;
    }
";

const SHAPES: &[&str] = &[
    "for (; MEET, i < n; i++) { WORK; }",
    "for (; i < n; i++, MEET) { WORK; }",
    "for (;;) { MEET; if (i++ >= n) break; WORK; }",
    "for (bool go = true; go;) { MEET; go = i++ < n; if (go) { WORK; } }",
    "for (; i < n; i++) { if (i == 2) continue; MEET; WORK; }",
    "for (; i < 9; i++) { if (i % 3) { MEET; WORK; } WORK; }",
    "for (; i < 9; i++) { WORK; if (may_meet(i < n)) break; }",
    "while (meet(i++ < n)) { WORK; }",
    "while (ANY(i++ < n)) { if (i == 2) continue; WORK; }",
    "while (i++ < n && meet(i < 4)) { WORK; }",
    "do { if (i == 2) continue; MEET; WORK; } while (++i < n);",
    "do { WORK; } while (meet(++i < n));",
    "again: MEET; if (i++ < n) { WORK; goto again; }",
    "if (n > 1 || meet(n == 0)) { WORK; }",
    "if (n & 1 ? meet(true) : n > 2) { WORK; }",
    "bool met = may_meet(n & 1); if (met) { WORK; }",
    "switch (n) { case 0: MEET; WORK; case 1: WORK; break; default: MEET; }",
    "do { switch (n) { case 0: WORK; MEET; case 1: if (n > 1 || meet(n != 1)) return;
                        if (sum & 4) out[t] += 4; break; default: WORK; } } while (++i < n);",
    "for (; i < 3; i++) { if (meet(i > 1)) { if (meet(n != 1)) continue; } else { WORK; } MEET; }",
    "for (int u = 0; i < 3; i++) {
         if (meet(u > 4)) { if (meet(n != 1)) continue; } else { if (t & 4) out[t] += u; WORK; }
         for (int j = 0; meet(j < 3); j++) { u += 10; WORK; }
     }",
    "if (n > 1) { MEET; WORK; MEET; } else { WORK; MEET; }",
    "for (; i < 3; i++) sum += may_work(out, t, n & 1); MEET;",
    "for (; MEET, i < n; i++) { WORK; if (ANY(n == 1)) continue; if (t == 0) out[t] += 3; }",
    "while (meet(i++ < n)) { WORK; for (int j = 0; meet(j++ < n);) {
         WORK; if (ANY(n == 1)) continue; if (t == 0) out[t] += 4; } }",
    "if (n & 1) { do { WORK; } while (meet(++i < 3));
                  do { if (t == 0) out[t] += 9; MEET; WORK; } while (meet(++i < 6)); } MEET;",
    "while (meet(i++ < 3)) { WORK; MEET; WORK; } if (t == 0) out[t] += 3; else sum += out[t];",
    "for (bool go = true; go;) { MEET; go = i++ < 3; if (go) { if (may_meet(n & 1)) continue; WORK; } }
     if (meet(n != 1)) { MEET; }",
    // The threads leave at different times, or jump among themselves.
    "while (meet(i++ < n)) { WORK; }
     if (t & 1) { int j = 0; while (j++ < t / 32) if (t % 4 == 1) goto out; } out: if (ANY(n > 1)) { WORK; }",
    "while (meet(i++ < n + t / 64)) { WORK; }",
    "MEET; if (t & 2) { more: out[t]++; if (out[t] < t) goto more; }",
];

#[test]
fn barriers_change_nothing_for_threads_that_share_nothing() {
    check(SHAPES);
}

/// Later versions of PoCL get this right only with the method that the kernel asks for.
#[test]
fn votes_may_be_the_conditions_of_nested_loops() {
    check(&[
        "while (ANY(i++ < 3)) { if (sum & 4) out[t] *= 3; for (int j = 0; ANY(j++ < n);) { MEET; }
             if (t > 9) out[t] += 9; } if (ANY(n > 1)) { if (t & 1) out[t] += 4; }",
    ]);
}

#[test]
fn random_barriers_change_nothing_for_threads_that_share_nothing() {
    for seed in super::seeds() {
        println!("seed {seed}");
        check(&[&random::generate(seed)]);
    }
}

fn check(shapes: &[&str]) {
    let mut kernels = PRELUDE.to_owned();
    for (index, shape) in shapes.iter().enumerate() {
        let thread = "threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z)";
        let body = format!("int t = {thread}, i = 0, sum = t; {shape} WORK; out[t] += sum;");
        writeln!(kernels, "__global__ void shape_{index}(int* out, int n) {{ {body} }}").unwrap();
    }
    let [with, without] =
        [("__syncthreads()", "__syncthreads_or"), ("(void)0", "")].map(|(meet, any)| {
            Program::build(&harness::translate(&format!(
                "#define MEET {meet}\n#define ANY {any}{kernels}"
            )))
        });
    for (index, shape) in shapes.iter().enumerate() {
        for n in [0, 1, 5] {
            let [found, expected] = [&with, &without].map(|program| {
                let out = program.buffer(&[1; 42]);
                program.kernel(&format!("shape_{index}")).block([7, 3, 2]).run(&[&out, &n]);
                out.read()
            });
            assert_eq!(found, expected, "{shape} with n = {n}");
        }
    }
}
