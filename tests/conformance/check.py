#!/usr/bin/env python3
"""Checks cu2cl against what nvcc does with the same programs.

  translate  each program becomes OpenCL C that clang accepts as OpenCL C 1.2
  reject     each file in reject/ is refused, at the lines marked `// error: WORD`
  execute    each program, built by `cu2cl cc`, prints what nvcc's build printed
  amd        clang builds each of its kernels for two GPUs of AMD's (needs ROCm's device libraries,
             in the folder that HIP_DEVICE_LIB_PATH names)
  intel      ocloc builds each for a GPU of Intel's, with warps on sub-groups
  record     writes expected/ from nvcc's builds (needs an NVIDIA GPU)

A program's line `// flags: …` is added to its build. With a line `// env: NAME=value`, it must
pass both without and with that setting. With a line `// refusal: allowed`, a coded error from the
build also passes, or an exit with an error and the runtime's message; if the program has a
setting, only under that.
"""

import argparse
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

HERE = Path(__file__).resolve().parent
INCLUDES = [f"-I{HERE / 'include'}"]
NVCC = ["nvcc"]
CLANG = os.environ.get("CLANG") or shutil.which("clang-19") or "clang"
AMD_GPUS = ("gfx90a", "gfx1100")
# What manifests ask for on Arc.
INTEL_OPTIONS = (
    "-cl-std=CL3.0 -DCU2CL_SUB_GROUPS -DCU2CL_EXACT_HALF -DCU2CL_FLOAT_ATOMICS"
    " -DCU2CL_HAS_DENORMALS"
)
TIME_LIMIT_S = int(os.environ.get("TIME_LIMIT_S", "120"))
RELATIVE_TOLERANCE = 1e-4
FLOAT = re.compile(r"-?\d+\.\d+(e[-+]\d+)?")
REFUSAL = re.compile(r"error\[(?!internal)[a-z0-9-]+\]|^cu2cl: (?!.*no OpenCL)", re.MULTILINE)


class Failure(Exception):
    """One program fell short; the message says how."""

    messages = ""


def call(command: list[str], status: int = 0, **env: str) -> subprocess.CompletedProcess[str]:
    try:
        done = subprocess.run(
            command,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=TIME_LIMIT_S,
            env=os.environ | env,
            check=False,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise Failure(str(error)) from error
    if done.returncode != status:
        lines = done.stderr.strip().splitlines() or ["no message"]
        reason = next((line for line in lines if "error" in line), lines[0])
        failure = Failure(f"{Path(command[0]).name} exited with {done.returncode}: {reason[:200]}")
        failure.messages = done.stderr
        raise failure
    return done


def directive(source: Path, name: str) -> list[str]:
    line = re.search(rf"^// {name}: (.+)", source.read_text(), re.MULTILINE)
    return line[1].split() if line else []


def build(compiler: list[str], source: Path, program: Path) -> str:
    flags = directive(source, "flags")
    if not any(flag.startswith("-std") for flag in flags):
        flags.append("-std=c++17")
    if compiler[0] == "nvcc" and not any(flag.startswith(("-arch", "-gencode")) for flag in flags):
        flags.append("-arch=native")
    call([*compiler, "-O2", *INCLUDES, str(source), *flags, "-o", str(program)])
    return str(program)


def compare(got: str, expected: str) -> None:
    """Words and integers must be equal. Floats may differ by a share of their own size, plus a
    tenth of that share of their line's median, which forgives cancellation near zero."""
    got_lines, expected_lines = got.splitlines(), expected.splitlines()
    for number, (got_line, line) in enumerate(zip(got_lines, expected_lines), 1):
        got_words, words = got_line.split(), line.split()
        if len(got_words) != len(words):
            raise Failure(f"line {number}: got {got_line[:80]!r}, expected {line[:80]!r}")
        sizes = [abs(float(word)) for word in words if FLOAT.fullmatch(word)] or [0.0]
        floor = RELATIVE_TOLERANCE / 10 * statistics.median_low(sizes)
        for place, (a, b) in enumerate(zip(got_words, words)):
            if a == b or {a, b} == {"nan", "-nan"}:
                continue
            if not (
                FLOAT.fullmatch(a)
                and FLOAT.fullmatch(b)
                and abs(float(a) - float(b)) <= RELATIVE_TOLERANCE * abs(float(b)) + floor
            ):
                raise Failure(f"line {number} ({words[0]}), word {place}: got {a}, expected {b}")
    if len(got_lines) != len(expected_lines):
        raise Failure(f"got {len(got_lines)} lines, expected {len(expected_lines)}")


def expected_file(source: Path) -> Path:
    return source.parent.parent / "expected" / f"{source.stem}.txt"


def translate(cu2cl: str, source: Path, scratch: Path) -> None:
    output = scratch / f"{source.stem}.cl"
    call([cu2cl, str(source), *INCLUDES, "-o", str(output)])
    if "__kernel void" not in output.read_text():
        raise Failure("the output has no kernel")
    call(
        [
            CLANG,
            "-x",
            "cl",
            "-cl-std=CL1.2",
            "-target",
            "spir64",
            "-fsyntax-only",
            "-Werror=incompatible-pointer-types",
            "-Werror=int-conversion",
            str(output),
        ]
    )


def reject(cu2cl: str, source: Path, scratch: Path) -> None:
    output = scratch / f"{source.stem}.cl"
    command = [cu2cl, str(source), "--message-format", "short", "-o", str(output)]
    messages = call(command, status=1).stderr
    if output.exists():
        raise Failure("an output file was written")
    for number, line in enumerate(source.read_text().splitlines(), 1):
        if mark := re.search(r"// error: (.+)", line):
            word = mark[1].strip()
            pattern = rf"{re.escape(source.name)}:{number}:\d+: error.*{re.escape(word)}"
            if not re.search(pattern, messages, re.IGNORECASE):
                raise Failure(f"no error at line {number} that mentions {word!r}")


def is_allowed_refusal(source: Path, failure: Failure) -> bool:
    return bool(directive(source, "refusal") and REFUSAL.search(failure.messages))


def execute(cu2cl: str, source: Path, scratch: Path) -> None:
    settings = dict(setting.split("=", 1) for setting in directive(source, "env"))
    expected = expected_file(source).read_text()
    if settings:
        compare(call([build([cu2cl, "cc"], source, scratch / source.stem)]).stdout, expected)
    try:
        program = build([cu2cl, "cc"], source, scratch / source.stem)
        compare(call([program], 0, **settings).stdout, expected)
    except Failure as failure:
        if not is_allowed_refusal(source, failure):
            raise


def kept_translation(cu2cl: str, source: Path, scratch: Path) -> Path:
    """That of the whole program, since only its host code names some templates' instances.
    It is empty after an allowed refusal."""
    keep = ["-c", "--keep", "--keep-dir", str(scratch)]
    translation = scratch / f"{source.stem}.cl"
    try:
        build([cu2cl, "cc", *keep], source, scratch / f"{source.stem}.o")
    except Failure as failure:
        if not is_allowed_refusal(source, failure):
            raise
        translation.write_text("")
    return translation


def require_kernels(translation: Path, built: list[str], device: str) -> int:
    """A build succeeds without the kernels that need an extension which the device lacks."""
    kernels = set(re.findall(r"^__kernel void (\w+)", translation.read_text(), re.MULTILINE))
    if missing := kernels - set(built):
        raise Failure(f"the build for {device} lacks {', '.join(sorted(missing))}")
    return len(kernels)


def amd(cu2cl: str, source: Path, scratch: Path) -> int:
    translation = kept_translation(cu2cl, source, scratch)
    options = ["-x", "cl", "-cl-std=CL1.2", "--target=amdgcn-amd-amdhsa", "-O2", "-S", "-o-"]
    options += ["-DCU2CL_HAS_DENORMALS", "-mllvm", "-amdgpu-internalize-symbols", str(translation)]
    for gpu in AMD_GPUS:
        code = call([CLANG, *options, f"-mcpu={gpu}"]).stdout
        count = require_kernels(translation, re.findall(r"\.amdhsa_kernel (\w+)", code), gpu)
    return count


def intel(cu2cl: str, source: Path, scratch: Path) -> int:
    translation, folder = kept_translation(cu2cl, source, scratch), scratch / source.stem
    options = ["-device", "dg2", "--format", "zebin", "-options", INTEL_OPTIONS]
    call(["ocloc", "compile", "-file", str(translation), "-out_dir", str(folder), *options])
    binary = "".join(file.read_text("latin-1") for file in folder.glob("*.bin"))
    return require_kernels(translation, re.findall(r"\.text\.(\w+)", binary, re.ASCII), "dg2")


def record(_cu2cl: str, source: Path, scratch: Path) -> None:
    """Records only output that repeats, and that does not hinge on fused multiply-add."""
    program = build(NVCC, source, scratch / source.stem)
    output = call([program]).stdout
    compare(call([program]).stdout, output)
    unfused = build([*NVCC, "-fmad=false"], source, scratch / f"{source.stem}_unfused")
    compare(call([unfused]).stdout, output)
    expected_file(source).parent.mkdir(exist_ok=True)
    expected_file(source).write_text(output)


def check_all(
    check: Callable[[str, Path, Path], int | None], cu2cl: str, sources: list[Path], scratch: Path
) -> bool:
    """A check may give the number of kernels that it has built."""
    kernels: list[int] = []

    def passes(source: Path) -> bool:
        try:
            kernels.append(check(cu2cl, source, scratch) or 0)
        except Failure as failure:
            print(f"FAIL {source.stem}: {failure}", flush=True)
            return False
        return True

    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        passed = sum(pool.map(passes, sources))
    counted = f", with {sum(kernels)} kernels" if any(kernels) else ""
    print(f"{check.__name__}: {passed} of {len(sources)} pass{counted}")
    return passed == len(sources) and (any(kernels) or check not in (amd, intel))


def main() -> int:
    checks: dict[str, Callable[[str, Path, Path], int | None]] = {
        check.__name__: check for check in (translate, reject, execute, amd, intel, record)
    }
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("mode", choices=checks)
    parser.add_argument("names", nargs="*", help="beginnings of file names (default: all)")
    parser.add_argument("--cu2cl", default=os.environ.get("CU2CL", "target/debug/cu2cl"))
    parser.add_argument("--from", dest="folder", type=Path, help="another folder of .cu files")
    options = parser.parse_args()

    folder = options.folder or HERE / ("reject" if options.mode == "reject" else "programs")
    sources = [
        source
        for source in sorted(folder.resolve().glob("*.cu"))
        if source.name.startswith(tuple(options.names) or "")
    ]
    if not sources:
        parser.error("no program has such a name")
    with tempfile.TemporaryDirectory() as scratch:
        return not check_all(checks[options.mode], options.cu2cl, sources, Path(scratch))


if __name__ == "__main__":
    sys.exit(main())
