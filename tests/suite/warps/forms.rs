//! Which kernels stay readable, for which blocks, and why the others are resumable.

use cu2cl::Translator;
use cu2cl::manifest::{BlockShape, Capability};

use super::analysis::kernel;
use crate::harness;

/// `@` stands for a shuffle of the whole warp, and `$` for the block's barrier.
fn form(body: &str) -> String {
    let body =
        body.replace('@', "n = __shfl_xor_sync(~0u, n, 1);").replace('$', "__syncthreads();");
    let body = format!("volatile int *s = tile, *g = data; int u = blockIdx.x + 5; {body}");
    let prelude = if body.contains("cg::") {
        "#include <cooperative_groups.h>\nnamespace cg = cooperative_groups;\n"
    } else if body.contains("Atomic") {
        "#include <cuda/atomic>\nusing Atomic = cuda::atomic_ref<int, cuda::thread_scope_device>;\n"
    } else if body.contains("__half") {
        "#include <cuda_fp16.h>\n#include <cuda_bf16.h>\n"
    } else {
        ""
    };
    let translation = harness::translate(&(prelude.to_owned() + &kernel(&body)));
    assert!(translation.warnings.is_empty());
    let kernel = &translation.manifest.kernels[0];
    if kernel.capabilities.contains(&Capability::DistinctBuffers) {
        return "readable in distinct buffers".to_owned();
    }
    let Some(resumable) = &kernel.resumable else {
        return match kernel.block_shape {
            BlockShape::Any => "readable",
            BlockShape::OneRowOrWholeWarps => "readable in one row",
            _ => "readable in whole warps",
        }
        .to_owned();
    };
    let because = translation.opencl.split_once("resumable, because ").unwrap().1;
    let reason = because.split_once(" (line ").unwrap().0;
    format!("{reason}{}", if resumable.may_park { ", and parks" } else { "" })
}

#[track_caller]
fn check(expected: &str, bodies: &[&str]) {
    let forms = bodies.iter().map(|body| (form(body), body));
    let wrong: Vec<_> = forms
        .filter(|(form, _)| form != expected)
        .map(|(form, body)| format!("{form}: {body}"))
        .collect();
    assert!(wrong.is_empty(), "not `{expected}`:\n{}", wrong.join("\n"));
}

#[test]
fn lanes_that_may_meet_from_different_places_are_resumable() {
    check(
        "lanes that take different branches may meet at a warp operation",
        &[
            "if (t * 5 % 7 < 3) @ else @",
            "if ((t + 1) / 32) @ else @",
            "if ((t - 64) / 32) @ else @",
            "if (data[t] > 0) @ else @",
            "if (t < 16) @ if (t >= 16) @",
            "if (t < u) { @ return; } @",
            "n = data[t] ? first(t, ~0u) : first(n, ~0u);",
            "if (data[t] && first(t, ~0u)) n++; first(n, ~0u);",
            "switch (t % 3) { case 0: @ break; default: @ }",
            "for (int i = t; i < 48; i += 32) @ @",
            "for (int i = 0; i < 4; i++) if (t % 4 == i) @",
            "for (int i = 0; i < 4; i++) { if (t == i) continue; @ }",
            "for (;;) { @ if (data[t]) break; } @",
            "int i = 0; while (i <= t) i++; if (i < 9) @ else @",
            "int x = 0; if (t == 3) x = u; if (x) @ else @",
            "int x = 0, *p = &x; if (t == 3) *p = 1; if (x) @ else @",
            "int x[2] = {}; x[t & 1] = 1; if (x[0]) @ else @",
            "int x = 0; ((int**)tile)[t] = &x; *((int**)tile)[t] = t; if (x) @ else @",
            "int2* p = (int2*)data; if (*(t & 1 ? &p->x : &p->y)) @ else @",
            "assert(blockDim.x == 4); if (threadIdx.y) @ else @",
            "if (t > u) goto end; @ end: @",
            "if (t < u) n = first(t, 0xff); else n = first(n, 0xff);",
            "n = if_odd(t); first(n, ~0u);",
            "unsigned m = __ballot_sync(~0u, t < u); if (t >= u) return; if (t & 1) first(t, m); else first(n, m);",
            "unsigned m = __activemask(); if (t & 1) first(t, m); else first(n, m);",
            "auto octet = cg::tiled_partition<8>(cg::this_thread_block());
         if (octet.thread_rank() < 4) octet.sync(); else octet.sync();",
        ],
    );
}

#[test]
fn lanes_that_cannot_meet_elsewhere_stay_readable() {
    check(
        "readable",
        &[
            "if (t < u) @",
            "if (t >= u) return; @ @",
            "if (t < u) @ $ @",
            "for (int i = t; i < u; i += 64) @",
            "for (int i = 0; i < u; i++) if (t < u) @",
            "for (int i = 0; i < u; i++) { if (data[t + i]) @ __syncwarp(); }",
            "if (t < 16) n = first(t, 0xffff); else n = first(t, 0xffff0000);",
            "if (t & 1) n = __shfl(n, 0); else n = __shfl(n, 1);",
            "if (t & 1) first(t, __activemask()); else first(n, __activemask());",
            "for (int i = 0; i < u; i++) { unsigned m = __ballot_sync(~0u, t + i < u); if (t + i >= u) continue; first(t, m); }",
            "if (__any_sync(~0u, data[t])) @ else @",
            "if (first(data[t], ~0u)) @ else @",
            "if (least(u, 8) > 6) @ else @",
            "for (int i = 0; i < u; i++) { assert(data[t]); @ }",
            "auto warp = cg::tiled_partition<32>(cg::this_thread_block());
         for (int i = warp.meta_group_rank(); i < u; i += warp.meta_group_size()) @ @",
            "auto octet = cg::tiled_partition<8>(cg::this_thread_block());
         if (data[octet.meta_group_rank()]) n = octet.shfl(n, 0); else n = octet.shfl(n, 1);",
            "cg::thread_group group = cg::tiled_partition(cg::this_thread_block(), 16);
         if (t < 16) group.sync(); $",
        ],
    );
}

#[test]
fn a_proof_that_counts_on_the_rows_says_so() {
    check(
        "readable in one row",
        &[
            "if (t < 64) @ else @",
            "if (data[t / warpSize]) @ else @",
            "if (threadIdx.y) @ else @",
            "struct { int lane, warp; } at{t % 32, t >> 5}; if (at.warp == u) @ else @",
        ],
    );
    check(
        "readable in whole warps",
        &[
            "for (int warp = (blockIdx.x * blockDim.x + t) / 32; warp < u; warp += 8) @ @",
            "for (int i = t; i < 32 * u; i += blockDim.x) @ @",
        ],
    );
}

#[test]
fn threads_that_skip_a_barrier_must_only_exit() {
    check(
        "a barrier may wait for threads that took another branch",
        &[
            "if (t < 32) $ else { $ }",
            "if (data[t]) $ else { $ }",
            "if (t < 32) $ $",
            "for (int i = t; i < u; i += 64) $ $",
            "for (int i = 0; i < u; i++) { if (t == i) continue; $ }",
            "if (t < 32) { $ data[t] = tile[t]; } if (t >= 32) tile[t - 32] = n;",
        ],
    );
    check(
        "readable",
        &[
            "if (t > u) return; $ $",
            "if (t < 32) { $ data[t] = tile[t]; } else tile[t - 32] = n;",
            "if (t < u) $ if (t < u) { $ data[t] = 1; }",
            "if (__syncthreads_or(data[t])) $ else { $ }",
            "for (int i = u + t; i < 2 * u + t; i += n) $ data[t] = 1;",
        ],
    );
}

#[test]
fn a_goto_backwards_needs_a_block_that_stays_together() {
    check("readable", &["again: $ if (--u > 0) goto again;"]);
    check(
        "a `goto` leads backwards or into a block, and threads may diverge",
        &["again: $ if (--t > 0) goto again;"],
    );
}

#[test]
fn loops_that_may_wait_are_resumable() {
    check(
        "a loop may wait for another thread",
        &[
            "while (*s == 0) n++;",
            "while (!is_set(s)) {}",
            "while (!*tile) __threadfence_block();",
            "while (atomicCAS(tile, 1, 1) != 1) {}",
            "again: if (!*s) goto again;",
            "while (!*s) if (u > 9) $",
            "while (!*tile) __syncwarp();",
        ],
    );
    check(
        "a loop may wait for another thread, and parks",
        &[
            "while (g[0] == 0) {}",
            "while (!*data) __nanosleep(u *= 2);",
            r#"while (!*data) asm volatile("" ::: "memory");"#,
            "for (int i = 0; i < n; i++) if (*g) break;",
            "for (;;) { int seen = atomicOr(data, 0); if (seen == t) break; }",
            "do { $ if (t == 0) *tile = *g; $ } while (!*tile);",
            "while (atomicCAS(data + t % 8, 0, 1)) t++; atomicExch(data + t % 8, 0);",
            "while (atomicExch(data + t % 8, 1)) t++; g[t % 8] = 0;",
            "for (;;) { int old = *g; if (old > 0 && atomicCAS(data, old, old - 1) == old) break; }",
            "int old = *data, free; do old = atomicCAS(data, free = old & ~1, old | 1); while (old != free);",
            "while (t >= 0) { int next = g[t]; if (next != -2) t = next; }",
            "if (t == 0) g[1] = 2; while (t != 2) t = g[t];",
            "while (t >= 0) t = g[t]; if (t == 32) g[1] = -1; $",
            "while (g[t] >= 0) t += n; if (t == 32) g[1] = -1;",
        ],
    );
}

#[test]
fn loops_that_need_nobody_stay_readable() {
    check(
        "readable",
        &[
            "while ((t = atomicAdd(data, 1)) < n) tile[t] = 0;",
            "int old = *data, seen; do { seen = old; old = atomicCAS(data, seen, seen * 3); } while (old != seen);",
            "for (int old = *g; old < n;) { int seen = atomicCAS(data, old, n); if (seen == old) break; old = seen; }",
            "tile[t] = 0; $ while (atomicCAS(tile + t % 64, 0, n)) t++;",
            "while (g[t] != t) t = g[t];",
            "for (int next; t > (next = g[t]);) { g[n] = next; n = t; t = next; }",
            "do { $ n = *s; $ } while (n);",
            "int count; do { count = t << 27 | (s[n] + 1 & 0xffff); s[n] = count; } while (s[n] != count);",
        ],
    );
}

const PARKS: &str = "a loop may wait for another thread, and parks";

#[test]
fn a_swap_is_no_wait_only_if_its_success_ends_the_loop() {
    check(
        PARKS,
        &[
            "int old; do old = *g; while (atomicCAS(data, old, old | 1) != old || (old & 1));",
            "int old; do old = *g; while (atomicCAS(data, old, old > 0 ? old - 1 : old) != old || old == 0);",
            "int was; do was = max(*g, 1); while (atomicCAS(data, was, was - 1) != was);",
            "int v = 0; do v = atomicCAS(data, v, v); while (v != 5);",
            "int v = 0; while ((v = atomicCAS(data, v, v)) < gridDim.x) {}",
            "Atomic a(*data); int old = a.load(); while (!a.compare_exchange_weak(old, old | 1) || (old & 1)) {}",
            "for (int old = *data;;) { int free = old < 0 ? 0 : old; old = atomicCAS(data, free, free + 1); if (old == free) break; }",
            "for (int old = 0;;) { int was = old; old = atomicCAS(data, was, 1); if (old == was && old == 0) break; }",
            "int old, was; do { old = 0; do old = atomicCAS(data, was = old, old | 1); while (old != was); } while (old & 1);",
        ],
    );
    check("readable", &[
        "auto p = (unsigned long long*)data; unsigned long long old = *p, assumed;
         do { assumed = old; old = atomicCAS(p, assumed, __double_as_longlong(n + __longlong_as_double(assumed))); } while (assumed != old);",
        "float old = *(float*)data, was;
         do { was = old; old = __int_as_float(atomicCAS(data, __float_as_int(was), __float_as_int(was * n))); } while (old != was);",
        "int old = *data, was; do { was = old; if (was >= n) break; old = atomicCAS(data, was, n); } while (was != old);",
        "int old = *data, was; do { was = old; old = atomicCAS(data, was, n); } while (was != old && old < n);",
        "union { int i; float f; } old, was; old.i = *data; do { was = old; old.i = atomicCAS(data, was.i, was.f * 2); } while (old.i != was.i);",
        "for (bool done = false; !done;) { int old = *g; if (atomicCAS(data, old, old * 3) == old) done = true; }",
        "auto p = (unsigned short*)data; unsigned short old = *p, was; do { was = old; old = atomicCAS(p, was, was + 1); } while (was != old);",
            "int old = *data, was; do { was = old; old = t & 1 ? old & 0xffff | n << 16 : old & ~0xffff | n;
         old = atomicCAS(data, was, old); } while (was != old);",
        "Atomic a(*data); int old = a.load(); while (!a.compare_exchange_weak(old, old * 3)) {} a.fetch_max(n);",
        "atomicAdd((__half*)data, __half(1.f)); atomicAdd((__nv_bfloat16*)data, __nv_bfloat16(1.f)); atomicAdd((double*)data, 1.);",
    ]);
}

#[test]
fn a_probe_is_no_wait_only_if_it_moves_on_and_slots_stay_taken() {
    check(
        PARKS,
        &[
            "for (int i = 0; i < n;) if (atomicCAS(&data[i], 1, 2) == 1) i++;",
            "for (int i = 0; i < n;) i += atomicCAS(&data[i], 1, 2) == 1;",
            "for (int i = 0; i < n;) if (atomicCAS(&data[i], 1, 2) == 1) { tile[i]++; atomicExch(&data[i], 1); i++; }",
            "for (int ok = 0, i = 0; !ok; i = (i + 1) % 4) { ok = atomicExch(&data[i], 1) == 2; if (ok) atomicExch(&data[i], 2); }",
            "if (t == 32) data[3] = 1; else while (atomicCAS(&data[u], 1, 2) != 1) u = (u + 1) & 31;",
        ],
    );
    check("readable", &[
        "for (;;) { int was = atomicCAS(&data[u], -1, t); if (was == -1 || was == t) break; u = (u + 1) % n; }",
        "for (int i = 0; i < n; i++) { int at = (u + i) % n; if (atomicCAS(&data[at], 0, t) == 0) return; }",
        "for (bool done = false; !done;) if (atomicCAS(&data[u], 0, t) == 0) done = true; else u++;",
        "int was; do { was = atomicCAS(&data[u], 0, t); if (was != 0) u++; } while (was != 0);",
        "struct Slot { int key, count; } *slots = (Slot*)data;
         for (;; u = (u + 1) % n) if (atomicCAS(&slots[u].key, 0, t) == 0) { slots[u].count = 1; break; }",
    ]);
}

#[test]
fn a_write_through_another_pointer_may_free_a_slot_unless_it_would_race() {
    let probe = "while (atomicCAS(&data[u], 0, t)) u = (u + 1) % n;";
    let with = |rest: &str| format!("{probe} {rest}");
    check("readable", &[&with("other[u] = t;"), &with("atomicAdd(tile, 1);")]);
    check(
        "readable in distinct buffers",
        &[
            &with("atomicExch(other + u, 0); $"),
            &with("__threadfence(); other[u] = 0;"),
            "while (g[t] != t) t = g[t]; atomicMin(other + u, t);",
        ],
    );
    check(PARKS, &[&with("atomicExch(*(int**)other, 0);")]);
}

#[test]
fn a_counter_is_no_wait_only_if_it_moves_towards_an_exit() {
    check(
        PARKS,
        &[
            "const int zero = 0; while (atomicAdd(data, zero) == 0) {}",
            "int zero = 0; while (atomicAdd(data, zero) < 1) {}",
            "while (atomicAdd(data, n) < 1) {}",
            "int add = 1; while (atomicAdd(data, add) + add < n) add = 0;",
            "while (atomicSub(data, 1) <= 0) {}",
            "while (atomicAdd(data, 1) != 0) {}",
            "for (;;) if (atomicAdd(data, 1) < n) break;",
        ],
    );
    check(
        "readable",
        &[
            "while ((t = atomicAdd(data, blockDim.x)) < n) tile[t] = 0;",
            "const int chunk = 4 * 8; while ((t = atomicAdd(data, chunk)) < n) tile[t] = 0;",
            "while ((t = atomicSub(data, 1)) > 0) tile[t] = 0;",
            "while ((t = Atomic(*data).fetch_add(1)) < n) tile[t] = 0;",
            "for (;;) { int i = atomicAdd(data, 1); if (i >= n) break; if (tile[i]) return; }",
            "for (bool done = false; !done;) if (atomicAdd(data, 1) < n) u++; else done = true;",
            "for (;;) { if (t == 0) *tile = atomicAdd(data, 1); $ u = *tile; $ if (u >= n) return; }",
        ],
    );
}

#[test]
fn no_loop_is_exempt_if_the_form_is_asked_for() {
    let source = kernel("while (atomicCAS(&data[t % n], 0, 1)) t++;");
    let translation =
        Translator::new().resumable(true).translate_source("test.cu", &source).unwrap();
    assert!(translation.manifest.kernels[0].resumable.as_ref().unwrap().may_park);
}

#[test]
fn a_function_that_waits_is_refused_without_a_kernel() {
    let source = "__device__ void lock(int* p) { while (atomicCAS(p, 0, 1)) {} }";
    let error = Translator::new().translate_source("test.cu", source).unwrap_err();
    let [diagnostic] = &error.diagnostics[..] else { panic!("{error}") };
    assert_eq!(diagnostic.code, "unsupported");
    assert!(
        diagnostic.message.starts_with("`lock` can be translated only with a kernel"),
        "{error}"
    );
}
