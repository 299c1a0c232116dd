#!/usr/bin/env python3
"""Measures the translator: against nvcc on a folder of programs, and as its input grows."""

import argparse
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

RUNS = 5


@dataclass
class Cost:
    seconds: float
    mebibytes: float


def measure(command: list[str], runs: int = RUNS) -> Cost:
    """The median wall time of several runs, and the peak memory, which GNU time reports."""
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        times.append(time.perf_counter() - start)
    report = subprocess.run(
        ["time", "-f", "%M", *command], check=True, capture_output=True, text=True
    )
    return Cost(statistics.median(times), int(report.stderr.splitlines()[-1]) / 1024)


def kernels(count: int) -> str:
    return "".join(
        f"__global__ void k{i}(float* a, int n) {{\n"
        f"    __shared__ float tile[64];\n"
        f"    int i = blockIdx.x * blockDim.x + threadIdx.x;\n"
        f"    if (i >= n) return;\n"
        f"    tile[threadIdx.x] = a[i] * {i}.0f;\n"
        f"    __syncthreads();\n"
        f"    float sum = 0;\n"
        f"    for (int j = 0; j < 64; j++) sum += sqrtf(tile[j]);\n"
        f"    a[i] = sum;\n"
        f"}}\n"
        for i in range(count)
    )


def statements(count: int) -> str:
    body = "".join(
        f"    float* p{i} = a + {i};\n    if (*p{i} > 0) *p{i} += a[threadIdx.x];\n"
        for i in range(count)
    )
    return f"__global__ void k(float* a) {{\n{body}}}\n"


def instances(count: int) -> str:
    calls = "".join(f"    a[{i}] = Scale<{i}>().of(a);\n" for i in range(count))
    return (
        "template <int N> struct Scale {\n"
        "    template <class T> __device__ T of(const T* a) const { return a[N] * N; }\n"
        f"}};\n__global__ void k(float* a) {{\n{calls}}}\n"
    )


def expansions(count: int) -> str:
    uses = "".join(f"    STEP({i});\n" for i in range(count))
    return (
        "#define TILE 16\n#define AT(i) a[(i) * TILE]\n#define STEP(i) AT(i) += AT(i + 1)\n"
        f"__global__ void k(float* a) {{\n{uses}}}\n"
    )


def calls(count: int) -> str:
    chain = "".join(
        f"__device__ float f{i + 1}(float* a) {{ return f{i}(a + 1) + *a; }}\n"
        for i in range(count)
    )
    return (
        f"__constant__ float bias;\n__device__ float f0(float* a) {{ return *a + bias; }}\n{chain}"
        f"__global__ void k(float* a) {{ float own[2] = {{}}; *a = f{count}(a) + f{count}(own); }}\n"
    )


GROWING: list[Callable[[int], str]] = [kernels, statements, instances, expansions, calls]


def growth(cu2cl: str, scratch: Path) -> None:
    print(f"{'':12}{'1,000: ms':>11}{'MiB':>6}{'10,000: ms':>12}{'MiB':>6}{'time':>7}{'memory':>8}")
    for generate in GROWING:
        costs = []
        for count in (1000, 10000):
            source = scratch / "grown.cu"
            source.write_text(generate(count))
            costs.append(measure([cu2cl, str(source), "-o", str(scratch / "out")], runs=3))
        small, large = costs
        print(
            f"{generate.__name__:12}{small.seconds * 1000:11.0f}{small.mebibytes:6.0f}"
            f"{large.seconds * 1000:12.0f}{large.mebibytes:6.0f}"
            f"{large.seconds / small.seconds:7.1f}{large.mebibytes / small.mebibytes:8.1f}",
            flush=True,
        )


def growth_in_instructions(cu2cl: str, scratch: Path) -> None:
    """Unlike time, these counts do not depend on the caches or on what else the machine does."""
    source, counts = scratch / "grown.cu", scratch / "counts"
    callgrind = ["valgrind", "--quiet", "--tool=callgrind", f"--callgrind-out-file={counts}"]
    for generate in GROWING:
        totals = []
        for count in (200, 2000):
            source.write_text(generate(count))
            subprocess.run([*callgrind, cu2cl, source, "-o", scratch / "out"], check=True)
            totals.append(int(counts.read_text().partition("summary:")[2].split()[0]))
        print(f"{generate.__name__:12}{totals[1] / totals[0]:5.1f}", flush=True)


def against_nvcc(cu2cl: str, folder: Path, flags: list[str], scratch: Path) -> None:
    ours, theirs = [], []
    for source in sorted(folder.glob("*.cu")):
        common = [str(source), *flags, "-o", str(scratch / "out")]
        ours.append(measure([cu2cl, *common]))
        start = time.perf_counter()
        subprocess.run(["nvcc", "--ptx", "-arch=sm_90", "-w", *common], check=True)
        theirs.append(time.perf_counter() - start)
    mine = statistics.geometric_mean(cost.seconds for cost in ours)
    other = statistics.geometric_mean(theirs)
    print(
        f"{len(ours)} files: cu2cl {mine * 1000:.1f} ms, nvcc {other * 1000:.0f} ms, "
        f"{other / mine:.0f} times quicker; at most {max(c.mebibytes for c in ours):.0f} MiB"
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, help="programs to time beside nvcc")
    parser.add_argument("-I", dest="includes", action="append", default=[])
    parser.add_argument("--cu2cl", default="target/release/cu2cl")
    parser.add_argument("--instructions", action="store_true", help="count them, under valgrind")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        if options.folder:
            flags = [f"-I{folder}" for folder in options.includes]
            against_nvcc(options.cu2cl, options.folder, flags, Path(scratch))
        elif options.instructions:
            growth_in_instructions(options.cu2cl, Path(scratch))
        else:
            growth(options.cu2cl, Path(scratch))
    return 0


if __name__ == "__main__":
    sys.exit(main())
