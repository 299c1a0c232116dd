#!/usr/bin/env python3
"""Builds each program here with nvcc and with cu2cl, and compares their results and times."""

import argparse
import math
import os
import statistics
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

TARGETS = ("nvidia", "portable")
# Digests of floating-point results differ by rounding alone.
TOLERANCE = 1e-4


@dataclass
class Measurement:
    milliseconds: float
    digest: float


def build(compiler: list[str], source: Path, program: Path) -> Path:
    """A source whose first line is `// flags: …` is built with those."""
    flags = source.read_text().splitlines()[0].partition("// flags:")[2].split()
    subprocess.run([*compiler, "-O2", "-w", *flags, source, "-o", program], check=True)
    return program


def run(program: Path, **variables: str) -> dict[str, Measurement]:
    environment = os.environ | variables
    output = subprocess.run(program, env=environment, check=True, stdout=subprocess.PIPE, text=True)
    rows = (line.split() for line in output.stdout.splitlines())
    return {name: Measurement(float(time), float(digest)) for name, time, digest in rows}


def compare(cc: list[str], sources: list[Path], scratch: Path) -> bool:
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        nvcc = ["nvcc", "-arch=native"]
        theirs = pool.map(lambda s: build(nvcc, s, scratch / f"{s.stem}.nvcc"), sources)
        ours = pool.map(lambda s: build(cc, s, scratch / s.stem), sources)
    ratios: dict[str, list[float]] = {target: [] for target in TARGETS}
    all_agree = True
    print(f"{'':22}{'nvcc, ms':>10}" + "".join(f"{target:>10}" for target in TARGETS))
    for reference, program in zip(theirs, ours, strict=True):
        expected = run(reference)
        found = {t: run(program, CU2CL_DEVICE="NVIDIA", CU2CL_TARGET=t) for t in TARGETS}
        for name, baseline in expected.items():
            row = f"{name:22}{baseline.milliseconds:10.3f}"
            for target in TARGETS:
                measured = found[target][name]
                ratios[target].append(measured.milliseconds / baseline.milliseconds)
                row += f"{ratios[target][-1]:10.2f}"
                if not math.isclose(measured.digest, baseline.digest, rel_tol=TOLERANCE):
                    row += f" (gives {measured.digest}, not {baseline.digest})"
                    all_agree = False
            print(row, flush=True)
    for label, summary in (("geometric mean", statistics.geometric_mean), ("worst", max)):
        print(f"{label:32}" + "".join(f"{summary(ratios[t]):10.2f}" for t in TARGETS))
    return all_agree


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="programs to run; all by default")
    parser.add_argument("--cu2cl", default="target/release/cu2cl")
    parser.add_argument("--quick", action="store_true", help="only try them, small, on any device")
    parser.add_argument("--resumable", action="store_true", help="give every kernel that form")
    options = parser.parse_args()
    cc = [options.cu2cl, "cc", *(["--resumable"] if options.resumable else [])]
    here = Path(__file__).parent
    sources = [here / f"{name}.cu" for name in options.names] or sorted(here.glob("*.cu"))
    with tempfile.TemporaryDirectory() as scratch:
        if not options.quick:
            return not compare(cc, sources, Path(scratch))
        for source in sources:
            program = build(cc, source, Path(scratch) / source.stem)
            for name, measured in run(program, QUICK="1").items():
                print(f"{name:22}{measured.digest:.9g}", flush=True)
    return 0


if __name__ == "__main__":
    sys.exit(main())
