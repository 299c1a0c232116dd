#!/usr/bin/env python3
"""Compares the code that clang makes for AMD's GPUs from cu2cl's output and from HIP.

Nothing is run. For each CUDA program in a folder, it counts the static instructions, barriers and
bytes of local memory of all kernels. It needs HIP's headers (Debian's libamdhip64-dev) and ROCm's
device libraries (conda-forge's rocm-device-libs). Exits with 1 if cu2cl's code has more barriers or
local memory, or over 1.5 times the instructions, or over 1.15 times in the geometric mean.
"""

import argparse
import re
import statistics
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

PROCESSORS = ("gfx1100", "gfx90a")
WORST, MEAN = 1.5, 1.15
# What the manifest asks for on AMD's driver, and what that driver adds.
OPENCL = (
    "-x cl --target=amdgcn-amd-amdhsa -cl-std=CL1.2 -DCU2CL_HAS_DENORMALS"
    " -mllvm -amdgpu-internalize-symbols"
)
EXACT_DIVISION = "-cl-fp32-correctly-rounded-divide-sqrt -DCU2CL_EXACT_DIVISION"
HIP = "-x hip --cuda-device-only -nogpuinc -std=c++17 -D__HIP_PLATFORM_AMD__"
# What porting does by hand. HIP's warps may have 64 lanes, and its shuffles take no mask.
PORTING = """
#include <__clang_hip_runtime_wrapper.h>
#include <hip/hip_runtime.h>
#include <hip/hip_fp16.h>
#define __shfl_sync(mask, value, lane) __shfl(value, lane, 32)
#define __shfl_up_sync(mask, value, delta) __shfl_up(value, delta, 32)
#define __shfl_down_sync(mask, value, delta) __shfl_down(value, delta, 32)
#define __shfl_xor_sync(mask, value, bits) __shfl_xor(value, bits, 32)
inline __device__ __half2 __shfl_xor(__half2 value, int bits, int width) {
    int word;
    __builtin_memcpy(&word, &value, 4);
    word = __shfl_xor(word, bits, width);
    __builtin_memcpy(&value, &word, 4);
    return value;
}
inline __device__ __half2 __hmax2(__half2 a, __half2 b) {
    return __half2_raw{__builtin_elementwise_max(__half2_raw(a).data, __half2_raw(b).data)};
}
"""


@dataclass
class Size:
    instructions: int
    barriers: int
    local_bytes: int

    def __str__(self) -> str:
        return f"{self.instructions} / {self.barriers} / {self.local_bytes}".rjust(20)


def measure(command: list[str]) -> Size:
    done = subprocess.run([*command, "-S", "-o-"], check=True, stdout=subprocess.PIPE, text=True)
    # These only pad, or tell the hardware when to issue.
    lines = re.findall(
        r"^\t((?:[sv]|ds|global|flat|scratch|buffer)_\w+)", done.stdout, re.MULTILINE
    )
    names = [name for name in lines if name not in ("s_nop", "s_code_end", "s_delay_alu")]
    sizes = re.findall(r"\.group_segment_fixed_size: (\d+)", done.stdout)
    return Size(len(names), names.count("s_barrier"), sum(map(int, sizes)))


def port(folders: list[Path], target: Path) -> None:
    """Renames CUDA's runtime to HIP's."""
    (target / "porting.h").write_text(PORTING)
    for file in (file for folder in folders for file in folder.iterdir() if file.is_file()):
        text = re.sub(r"#include <cuda\w*\.h>", "", file.read_text())
        (target / file.name).write_text(re.sub(r"\bcuda(?=[A-Z])", "hip", text))


def compare(options: argparse.Namespace, scratch: Path) -> bool:
    port([options.folder, *options.include], scratch)
    clang = [options.clang, "-O3", "-w", f"--rocm-device-lib-path={options.device_libraries}"]
    hip = [*clang, *HIP.split(), f"-I{options.hip_headers}", f"-include{scratch / 'porting.h'}"]
    opencl = [*clang, *OPENCL.split(), *EXACT_DIVISION.split()]
    ratios: dict[str, list[float]] = {processor: [] for processor in PROCESSORS}
    is_met = True
    print(f"{'instructions / barriers / local bytes':38}{'cu2cl':>8}{'HIP':>20}")
    for source in sorted(options.folder.glob("*.cu")):
        includes = [f"-I{folder}" for folder in options.include]
        keep = ["--keep", "--keep-dir", str(scratch), "-o", f"{scratch}/unused.o"]
        subprocess.run([options.cu2cl, "cc", "-c", source, *includes, *keep], check=True)
        for processor in PROCESSORS:
            ours = measure([*opencl, f"-mcpu={processor}", f"{scratch / source.stem}.cl"])
            theirs = measure([*hip, f"--offload-arch={processor}", str(scratch / source.name)])
            ratio = ours.instructions / theirs.instructions
            ratios[processor].append(ratio)
            is_met &= ours.barriers <= theirs.barriers and ours.local_bytes <= theirs.local_bytes
            print(f"{source.stem:18}{processor:8}{ours}{theirs}{ratio:7.2f}", flush=True)
    for processor, found in ratios.items():
        mean = statistics.geometric_mean(found)
        print(f"{processor}: {mean:.2f} in the geometric mean, {max(found):.2f} at worst")
        is_met &= mean <= MEAN and max(found) <= WORST
    return is_met


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", type=Path)
    parser.add_argument("-I", dest="include", type=Path, action="append", default=[])
    parser.add_argument("--device-libraries", required=True, help="the folder of ocml.bc")
    parser.add_argument("--hip-headers", default="/usr/include", help="the folder above hip/")
    parser.add_argument("--clang", default="clang-19")
    parser.add_argument("--cu2cl", default="target/debug/cu2cl")
    options = parser.parse_args()
    if not any(options.folder.glob("*.cu")):
        parser.error("the folder has no .cu file")
    with tempfile.TemporaryDirectory() as scratch:
        return not compare(options, Path(scratch))


if __name__ == "__main__":
    sys.exit(main())
