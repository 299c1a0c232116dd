use crate::manifest::Access;
use crate::pipeline::{self, Input};
use crate::settings::{Settings, Target};

/// For each parameter and then for loaded addresses: `w`ritten, `p`olled, `s`ignalled, or `-`.
fn accesses(source: &str, target: Target) -> String {
    let settings = Settings { is_whole_program: true, ..Settings::default() }.for_target(target);
    let text = format!("#include <cuda/atomic>\n{source}");
    let translation = pipeline::translate(&settings, Input::Text { name: "test.cu", text: &text });
    let kernel = &translation.unwrap_or_else(|error| panic!("{error}")).manifest.kernels[0];
    // Resumable threads add their state, and the report of a deadlock.
    let own = kernel.parameters.len() - if kernel.resumable.is_some() { 2 } else { 0 };
    let all = kernel.parameters[..own].iter().map(|it| it.access).chain([kernel.loaded_access]);
    let letters = |Access { is_written, may_poll, may_signal, .. }| {
        let flags = [(is_written, 'w'), (may_poll, 'p'), (may_signal, 's')];
        let letters: String = flags.iter().filter(|flag| flag.0).map(|flag| flag.1).collect();
        if letters.is_empty() { "-".to_owned() } else { letters }
    };
    all.map(letters).collect::<Vec<_>>().join(" ")
}

#[track_caller]
fn check(cases: &[(&str, &str)]) {
    let mut wrong = String::new();
    for (expected, source) in cases {
        let source = match source.contains("__global__") {
            true => source.to_string(),
            false => format!("__global__ void k(int* a, int* b) {{ {source} }}"),
        };
        for target in [Target::Portable, Target::Nvidia] {
            let found = accesses(&source, target);
            if found != *expected {
                wrong += &format!("{target:?}: `{found}`, not `{expected}`: {source}\n");
            }
        }
    }
    assert!(wrong.is_empty(), "{wrong}");
}

#[test]
fn a_write_is_found_on_any_path() {
    check(&[
        ("- w -", "b[a[0]] = a[1];"),
        ("w w -", "++*(threadIdx.x ? a : b);"),
        ("w - -", "memcpy(a, b, 8);"),
        ("w - -", "sincosf(*b, (float*)a, (float*)a + 1);"),
        ("w - w", "*(int*)((size_t)a + 4) = *b;"),
        ("- w -", "__shared__ int* p; p = b; __syncthreads(); *p = *a;"),
        ("- w -", "auto f = [&](int i) { b[i] = a[i]; }; f(1);"),
        ("w - -", "int* p; memcpy(&p, &a, 8); *p = *b;"),
        ("w - -", r#"asm volatile("st.global.u32 [%0], %1;" :: "l"((const int*)a), "r"(*b));"#),
        ("- w -", r#"asm("ld.global.u32 %0, [%1];" : "=r"(*b) : "l"(a));"#),
        ("w -", "__global__ void k(const int* a) { *const_cast<int*>(a) = 1; }"),
        ("- w", "__global__ void k(int** rows) { rows[0][0] = 1; }"),
        ("- w", "union U { int* p; long n; }; __global__ void k(U u) { *u.p = 1; }"),
        (
            "- w w",
            "union U { int* p; long n; }; __global__ void k(U u, int* a) { *(*a ? a : u.p) = 1; }",
        ),
        ("- w -", "__device__ int x, y; __global__ void k() { y = x; }"),
        (
            "- - w -",
            "struct View { int* p; int n[2]; __device__ int& at(int i) { return p[i * n[i]]; } };
             struct Both { View in, out; };
             __device__ View pick(View v) { return v; }
             __global__ void k(Both b) { pick(b.out).at(0) = pick(b.in).at(1); }",
        ),
    ]);
}

#[test]
fn a_wait_is_found_on_any_path() {
    check(&[
        ("p w -", "while (!*(volatile int*)a) {} *b = 1;"),
        ("p - -", "for (int i = 0; i < *b; i++) if (*(volatile int*)a) break;"),
        ("p - -", "for (int i = 0; !((volatile int*)a)[i % 8]; i++) {}"),
        ("p - -", "for (int i = 0; !((volatile int*)a)[i];) if (++i == 8) i = 0;"),
        ("p - -", "for (int i = 0; i < 8;) if (((volatile int*)a)[i]) i++;"),
        ("p - -", "for (int i = 0; i < 8; i += ((volatile int*)a)[i]) {}"),
        ("p - -", "for (int i = 0; i < 8;) { if (!((volatile int*)a)[i]) continue; i++; }"),
        ("p - -", "for (int i = 0; i < 8; i++) while (!__ldcg(a + i)) {}"),
        ("p - -", "for (;;) for (int i = 0; i < 8; i++) if (((volatile int*)a)[i]) return;"),
        ("wp - -", "while (atomicSub(a, 1) <= 0) atomicAdd(a, 1);"),
        ("wp - -", "while (atomicAdd(a + 1, *b) >= 4) atomicAdd(&a[1], -*b);"),
        (
            "wp - -",
            "cuda::atomic_ref<int, cuda::thread_scope_device> free(*a);
             while (free.fetch_sub(1) <= 0) free.fetch_add(1);",
        ),
        (
            "wp - -",
            r#"int v; do asm volatile("atom.exch.b32 %0, [%1], 1;" : "=r"(v) : "l"(a)); while (v);"#,
        ),
        ("p - -", "bool done = false; while (!done) if (__ldcv(a) == *b) done = true;"),
        ("p - -", "for (;;) { if (!__ldcg(a)) continue; return; }"),
        ("p - -", "again: if (!*(volatile int*)a) goto again;"),
        ("p - -", "while (!*a) __threadfence();"),
        ("wp - -", "while (atomicAdd(a, 0) < *b) {}"),
        ("wp - -", "while (atomicCAS(a, 0, 1)) {}"),
        ("wp - -", "for (int i = 0; i < 9; i++) while (atomicExch(a + i, 1)) {}"),
        (
            "wp - -",
            "cuda::atomic_ref<int, cuda::thread_scope_device> lock(*a);
             for (int e = 0; !lock.compare_exchange_weak(e, 1);) e = 0;",
        ),
        ("wp - -", "while (!cuda::atomic_ref<int, cuda::thread_scope_device>(*a).load()) {}"),
        (
            "p - -",
            "__shared__ int seen;
             do { if (!threadIdx.x) seen = *(volatile int*)a; __syncthreads(); } while (!seen);",
        ),
        (
            "p - -",
            r#"int v; do asm volatile("ld.acquire.gpu.u32 %0, [%1];" : "=r"(v) : "l"(a)); while (!v);"#,
        ),
        (
            "p - -",
            "__device__ bool is_set(volatile int* p) { if (*p) return true; return false; }
             __global__ void k(int* a, int* b) { if (is_set(b)) while (!is_set(a)) {} }",
        ),
        (
            "- p",
            "struct Box { volatile int full; };
             __global__ void k(Box** boxes) { while (!boxes[0]->full) {} }",
        ),
        ("p -", "__managed__ volatile int go; __global__ void k() { while (!go) {} }"),
    ]);
}

#[test]
fn loops_that_need_nobody_are_no_waits() {
    check(&[
        ("- w -", "for (int i = 0; i < a[0]; i++) b[i] = ((volatile int*)a)[i];"),
        ("- w -", "for (int n = *(volatile int*)a; n; n--) b[n] = 0;"),
        ("- w -", "volatile int* p = a; int i = 0, n = *b; while (i < n && p[i]) i++; *b = i;"),
        (
            "- - -",
            "for (int i = threadIdx.x; i < *b; i += blockDim.x) if (__ldcg(a + 2 * i)) break;",
        ),
        ("- - -", "for (volatile int* p = a; *p++;) {}"),
        ("w - -", "while (atomicAdd(a, 1) < *b) atomicSub(a + 1, 1);"),
        ("w w -", "for (int i; (i = atomicAdd(a, 1)) < 9;) b[i] = 0;"),
        (
            "w - -",
            "int old = *a, was; do old = atomicCAS(a, was = old, old * *b); while (old != was);",
        ),
        ("w - -", "int old; do old = *a; while (atomicCAS(a, old, old * 2) != old);"),
        ("w - -", "int old; do old = *(volatile int*)a; while (atomicCAS(a, old, 7) != old);"),
        ("w - -", "for (int at = *b; atomicCAS(a + at, 0, 1);) at = (at + 1) % 9;"),
        ("w - -", "cuda::atomic_ref<int, cuda::thread_scope_device>(*a).fetch_max(*b);"),
        (
            "w - -",
            "for (int i = 0; i < *b; i++) cuda::atomic_ref<int, cuda::thread_scope_device>(*a)++;",
        ),
        ("- w -", "for (int i = 0; a[i]; i++) { b[i] = 1; __threadfence(); }"),
        ("- w -", "for (int i = 0; i < 9; i++) { if (*(volatile int*)a) continue; b[i] = 1; }"),
    ]);
}

#[test]
fn a_signal_is_a_write_that_is_meant_to_be_seen_early() {
    check(&[
        ("ws w -", "*(volatile int*)a = 1; *b = 1;"),
        ("ws - -", "*a = *b; __threadfence_system();"),
        ("ws w -", "atomicExch_system(a, 1); atomicExch(b, 1);"),
        ("ws w -", "*b = 1; cuda::atomic_ref<int>(*a).store(1, cuda::memory_order_release);"),
        ("w w -", "*b = cuda::atomic_ref<int>(*a).load();"),
        ("ws - -", r#"asm volatile("st.release.sys.u32 [%0], %1;" :: "l"(a), "r"(*b));"#),
        ("w - -", "*a = *b; __threadfence();"),
    ]);
}

#[test]
fn a_long_loop_is_judged_like_a_short_one() {
    let reads: String = (0..2000).map(|n| format!("sum += b[{n}];")).collect();
    let retry = format!(
        "int old, sum; do {{ sum = old = *a; {reads} }} while (atomicCAS(a, old, sum) != old);"
    );
    check(&[("w - -", &retry)]);
}

#[test]
fn calls_past_the_limit_lose_nothing() {
    let mut source = "__device__ int f0(volatile int* p, int* q) { return *q = *p; }\n".to_owned();
    for level in 1..40 {
        let inner = format!("f{}(p, q)", level - 1);
        source += &format!(
            "__device__ int f{level}(volatile int* p, int* q) {{ return {inner} + {inner}; }}\n"
        );
    }
    source += "__global__ void k(int* a, int* b) { int x = 0; f39(&x, &x); while (f39(a, b)) {} }";
    assert_eq!(accesses(&source, Target::Portable), "p w -");
}
