//! The paths for the hardware of AMD and Intel. AMD's are compiled and read. The others run on
//! Intel's runtime for CPUs, which has the same extensions as its GPUs.

use std::process::Command;
use std::{env, fs};

use cu2cl::{Target, Translator};

use crate::harness::{self, Program};

/// Its assembly, in which OpenCL's functions stay calls.
fn for_amd(source: &str, processor: &str) -> String {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(file.path(), harness::translate(source).opencl).unwrap();
    let mut clang = harness::clang();
    clang.args(["-target", "amdgcn-amd-amdhsa", &format!("-mcpu={processor}"), "-nogpulib"]);
    clang.args(["-Werror", "-O3", "-mllvm", "-amdgpu-internalize-symbols", "-S", "-o-"]);
    harness::succeed(clang.arg(file.path()))
}

const PROCESSORS: [&str; 2] = ["gfx90a", "gfx1100"];

#[test]
fn amd_takes_blocks_of_1024_or_the_launch_bounds() {
    for (bounds, most) in [("", 1024), ("__launch_bounds__(128)", 128)] {
        let source = format!("__global__ void {bounds} k(int* out) {{ *out = 1; }}");
        let code = for_amd(&source, "gfx1100");
        assert!(code.contains(&format!(".max_flat_workgroup_size: {most}\n")), "{code}");
    }
}

#[test]
fn amds_warps_need_no_barrier_or_scratch() {
    let source = "__global__ void k(unsigned* data) {
        unsigned x = data[threadIdx.x];
        for (int i = 0; i < data[threadIdx.x / 32]; i++) x += __shfl_xor_sync(~0u, x, i);
        __syncwarp();
        data[threadIdx.x] = __ballot_sync(~0u, x) + __match_any_sync(~0u, x) + __reduce_add_sync(~0u, x);
    }";
    assert!(harness::translate(source).opencl.contains("cu2cl_any_warp_active"));
    for processor in PROCESSORS {
        let code = for_amd(source, processor);
        assert!(code.contains("ds_bpermute_b32") && !code.contains("_Z7barrier"), "{code}");
        assert!(code.contains(".group_segment_fixed_size: 0\n"), "{code}");
    }
}

#[test]
fn only_a_kernel_without_barriers_lets_work_items_return() {
    let exits = |call: &str| {
        let source = format!(
            "__device__ void meet() {{ {call}; }}
             __global__ void k(int* x) {{ if (x[threadIdx.x]) return; meet(); *x = __activemask(); }}"
        );
        harness::translate(&source).opencl.contains("CU2CL_EXIT(active = false)")
    };
    assert!(exits("__any_sync(~0u, 1)"));
    assert!(!["__syncwarp()", "__syncthreads()", "__syncthreads_or(1)"].into_iter().any(exits));
}

#[test]
fn amd_uses_its_own_instructions() {
    let source = "#include <cuda_fp16.h>
        __global__ void k(__half2* pairs, float* reals, int* words) {
            __shared__ float sum;
            pairs[0] = __hfma2(pairs[1], pairs[2], pairs[3]) * pairs[4];
            pairs[5] = __floats2half2_rn(reals[0] * reals[1], reals[2] * reals[1]);
            reals[3] = atomicAdd(&sum, reals[4]);
            words[0] = __dp4a(words[1], words[2], words[3]);
        }";
    for processor in PROCESSORS {
        let code = for_amd(source, processor);
        for instruction in ["v_pk_mul_f16", "v_cvt_f16_f32", "ds_add_rtn_f32", "v_dot4"] {
            assert!(code.contains(instruction), "{instruction} in {code}");
        }
        // It adds +0 to a product, which may be -0.
        assert!(!code.contains("v_fma_mixlo"), "{code}");
    }
}

#[test]
fn amds_fences_and_volatile_loads_pass_its_caches() {
    let source =
        "__global__ void k(volatile int* data) { data[1] = data[data[0]]; __threadfence(); }";
    for (processor, invalidation) in [("gfx90a", "buffer_wbinvl1"), ("gfx1100", "buffer_gl1_inv")] {
        let code = for_amd(source, processor);
        let loads: Vec<_> = code.lines().filter(|line| line.contains("global_load")).collect();
        assert!(loads.len() == 2 && loads.iter().all(|load| load.contains(" glc")), "{code}");
        assert!(code.contains(invalidation), "{code}");
    }
}

#[test]
fn an_address_with_its_sign_extended_as_on_intels_gpus_is_not_taken_for_a_tag() {
    let program = Program::new(
        "__global__ void k(unsigned long* out, unsigned long address) {
             __shared__ int tile[4];
             int* either = address ? (int*)address : tile;
             out[0] = __isGlobal(either), out[1] = __isShared(either);
             out[2] = (unsigned long)(either + 1);
         }",
    );
    let (out, address) = (program.zeros::<u64>(3), 0xffff_8000_0000_1000_u64);
    program.kernel("k").run(&[&out, &address]);
    assert_eq!(out.read(), [1, 0, address + 4]);
}

#[test]
fn only_pocl_leaves_loops_with_barriers_rolled() {
    let source = "__global__ void k(float* x) {
        float value = x[threadIdx.x];
        #pragma unroll
        for (int i = 0; i < 100; i++) x[i * 32 + threadIdx.x] = __shfl_sync(~0u, value, i);
        #pragma unroll 4
        for (int i = 0; i < 100; i++) x[i] += value;
    }";
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(file.path(), harness::translate(source).opencl).unwrap();
    for (driver, expected) in [("-DOTHER", 2), ("-DPOCL_DEVICE_ADDRESS_BITS=64", 1)] {
        let text = harness::succeed(harness::clang().args(["-E", driver]).arg(file.path()));
        let (_, kernel) = text.split_once("void k(").unwrap();
        assert_eq!(kernel.matches("#pragma unroll").count(), expected, "{kernel}");
    }
    let nvidia = Translator::new().target(Target::Nvidia).translate_source("a.cu", source);
    assert!(!nvidia.unwrap().opencl.contains("CU2CL_UNROLL"));
}

/// Runs other tests again on Intel's runtime, with the paths for GPUs forced.
#[test]
#[ignore = "needs Intel's runtime for CPUs, with CU2CL_TEST_INTEL naming its prefix"]
fn on_intel() {
    let prefix = env::var("CU2CL_TEST_INTEL").expect("CU2CL_TEST_INTEL is not set");
    let names = [
        "vendors::sub_groups_take_the_place_of_scratch",
        "vendors::a_program_confirms_sub_groups_for_each_block",
        "vendors::the_devices_half_agrees_with_software",
        "device_library::integer_intrinsics",
        "device_library::narrow_floats",
        "warps::shuffles_votes_and_reductions",
        "warps::cooperative_groups",
        "warps::volatile_memory_in_lock_step",
    ];
    let mut tests = Command::new(env::current_exe().unwrap());
    tests.args(["--exact", "--include-ignored"]).args(names);
    tests.env("OCL_ICD_VENDORS", format!("{prefix}/etc/OpenCL/vendors"));
    tests.env(harness::ON_ANOTHER_DRIVER, "1");
    tests.env("LD_PRELOAD", format!("{prefix}/lib/libstdc++.so.6"));
    tests.env("CU2CL_BUILD_OPTIONS", "-DCU2CL_SUB_GROUPS -DCU2CL_EXACT_HALF -DCU2CL_DOT_PRODUCTS");
    assert!(harness::succeed(&mut tests).contains(&format!(" {} passed", names.len())));
}

#[test]
#[ignore = "`on_intel` runs it"]
fn sub_groups_take_the_place_of_scratch() {
    let mut translation = harness::translate(
        "__global__ void k(int* out) {
             int rank = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
             out[rank] = __shfl_down_sync(~0u, rank + 1, 1);
         }",
    );
    translation.opencl.insert_str(0, "#undef barrier\n#define barrier(flags)\n");
    let program = Program::build(&translation);
    for block in [[40, 1, 1], [96, 3, 2]] {
        let threads: usize = block.iter().product();
        let out = program.zeros::<u32>(threads);
        program.kernel("k").block(block).run(&[&out]);
        let expected = (1..=threads as u32).map(|next| match next {
            _ if next % 32 == 0 => next,
            _ if next == threads as u32 => 0,
            _ => next + 1,
        });
        assert_eq!(out.read(), expected.collect::<Vec<_>>(), "{block:?}");
    }
}

/// That driver ends a sub-group with each row, as `tests/intel/rows.py` shows.
#[test]
#[ignore = "`on_intel` runs it"]
#[cfg(feature = "cli")]
fn a_program_confirms_sub_groups_for_each_block() {
    let source = harness::path("tests/programs/runtime/sub_groups.cu");
    assert_eq!(harness::run_whole_program(&source, &[]), "0 0 0 0 0 ");
}

/// Each `half` meets a sample of the others, or all with `CU2CL_TEST_HALF_STEP=1`.
#[test]
#[ignore = "`on_intel` runs it"]
fn the_devices_half_agrees_with_software() {
    let step: u32 = env::var("CU2CL_TEST_HALF_STEP").map_or(512, |it| it.parse().unwrap());
    let mut translation = harness::translate_file("tests/device_library/kernels/half_digests.cu");
    let source = translation.opencl.clone();
    let [hardware, software] = [
        format!("{source}\n#ifndef CU2CL_HAS_HALF\n#error\n#endif\n"),
        format!("#undef CU2CL_EXACT_HALF\n{source}"),
    ]
    .map(|text| {
        translation.opencl = text;
        let program = Program::build(&translation);
        let digests = program.zeros::<u32>(1 << 16);
        program.kernel("digest").grid([256]).block([256]).run(&[&digests, &step]);
        digests.read()
    });
    let wrong = (0..1 << 16).find(|&bits| hardware[bits] != software[bits]);
    assert_eq!(wrong, None, "the results differ for these bits");
}
