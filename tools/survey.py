#!/usr/bin/env python3
"""Translates every CUDA file with kernels under a directory, and ranks the causes of failure.

A file passes if cu2cl translates it and clang accepts the result as OpenCL C 1.2. Where only the
host code knows a kernel template's instances, `cu2cl cc` translates those. Include directories are
guessed from the files' own #include lines. Options after `--`, such as -DNAME, go to cu2cl.
With --nvcc, the files that nvcc refuses too, over the same name, are counted apart.
The exit status is 1 if cu2cl crashes, hangs or writes OpenCL C that does not build, or if the
share that passes is below --at-least.
"""

import argparse
import enum
import functools
import json
import os
import re
import subprocess
import sys
import tempfile
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

REPOSITORY = Path(__file__).resolve().parent.parent
STANDARD_HEADERS = [
    REPOSITORY / "src/headers/include",
    REPOSITORY / "src/headers/standard",
    Path("/usr/include"),
]
INCLUDE = re.compile(rb'^\s*#\s*include\s*([<"])([^>"\n]+)', re.MULTILINE)
RENDERED_ERROR = re.compile(r"^error\[([a-z0-9-]+)\]: (.*)(?:\n.*?─ (.*):(\d+):\d+)?", re.MULTILINE)
NVCC_ERROR = re.compile(r"(?:error|fatal) *: (.*)")
QUOTED = re.compile(r"`([^`]+)`")
MISSING_HEADER = re.compile(r"<(\S+)>")

# What cu2cl does not set out to translate, as it shows in an error's message, or among the
# missing headers that may declare an undeclared name.
OUT_OF_SCOPE = {
    "Thrust": r"\bthrust\b",
    "CUTLASS": r"\bcutlass\b|\bcute\b",
    "PyTorch": r"`(at|c10|torch)\b|\b(ATen|c10|torch)/",
    "tensor cores": r"tensor core|\bw?mma\b|ldmatrix|movmatrix",
    "asynchronous copies": r"asynchronous cop|cp\.async|memcpy_async|pipeline|cuda::barrier",
    "grid-wide groups": r"whole grid|grid_group|this_grid",
    "launches from the device": r"launch(es)? from|<<<",
    "device allocation": r"allocation on the device|`new`|`delete`",
    "recursion": r"^recursion:",
    "virtual calls": r"\bvirtual\b",
}


class Verdict(enum.Enum):
    PASSES = "passes"
    UNINSTANTIATED = "translates, but its kernel templates are untried, as no host code was built"
    REFUSED = "refused"
    REFUSED_BY_BOTH = "refused, and nvcc cannot build it either"
    OUT_OF_SCOPE = "out of scope"
    FAULT = "crash, hang or bad OpenCL C"


@dataclass(frozen=True)
class Result:
    verdict: Verdict
    cause: str = ""
    example: str = ""


@dataclass(frozen=True)
class Unit:
    source: Path
    include_directories: list[Path]
    included: set[Path]


class Survey:
    def __init__(self, options: argparse.Namespace, flags: list[str]) -> None:
        self.options = options
        self.flags = flags
        self.by_name: dict[str, list[Path]] = defaultdict(list)
        for path in sorted(options.directory.rglob("*")):
            if path.is_file():
                self.by_name[path.name].append(path)

    def units(self) -> list[Unit]:
        """The .cu files that have or include a kernel, and that no other one includes."""
        sources = sorted(self.options.directory.rglob("*.cu"))
        units = [self.follow_includes(source) for source in sources if source.is_file()]
        fragments = {path for unit in units for path in unit.included}
        return [
            unit
            for unit in units
            if unit.source not in fragments
            and any(b"__global__" in contents(path) for path in {unit.source, *unit.included})
        ]

    def follow_includes(self, source: Path) -> Unit:
        directories: list[Path] = []
        pending, seen = [source], {source}
        while pending:
            path = pending.pop()
            for bracket, spelling in INCLUDE.findall(contents(path)):
                name = os.fsdecode(spelling)
                known = ([path.parent] if bracket == b'"' else []) + directories
                directory = next((it for it in known if (it / name).is_file()), None)
                if directory is None:
                    directory = self.nearest_directory(name, source)
                    if directory is None:
                        continue
                    directories.append(directory)
                header = (directory / name).resolve()
                if header not in seen:
                    seen.add(header)
                    pending.append(header)
        return Unit(source, directories, seen - {source})

    def nearest_directory(self, name: str, source: Path) -> Path | None:
        if any((directory / name).exists() for directory in STANDARD_HEADERS):
            return None
        depth = len(Path(name).parts)
        matches = [it for it in self.by_name[Path(name).name] if it.match(name)]
        return max(
            (match.parents[depth - 1] for match in matches),
            key=lambda directory: len(os.path.commonpath([directory, source])),
            default=None,
        )

    def run(self, command: list[str], text: str = "") -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            command,
            input=text,
            capture_output=True,
            errors="replace",
            timeout=self.options.timeout,
            check=False,
        )

    def judge(self, unit: Unit) -> Result | None:
        """What becomes of one file, or None if it turns out to have no kernel."""
        source = unit.source
        flags = [*self.flags, *(f"-I{directory}" for directory in unit.include_directories)]
        try:
            result = self.translate(source, flags)
            if result and result.verdict is Verdict.REFUSED and self.options.nvcc:
                return self.ask_nvcc(result, source, flags)
            return result
        except subprocess.TimeoutExpired as expired:
            return Result(Verdict.FAULT, f"{Path(expired.cmd[0]).name} timed out", str(source))

    def preludes(self, option: str) -> list[str]:
        return [word for path in self.options.include for word in (option, path)]

    def ask_nvcc(self, refused: Result, source: Path, flags: list[str]) -> Result:
        with tempfile.TemporaryDirectory() as folder:
            command = [self.options.nvcc, "-c", str(source), "-o", f"{folder}/object.o"]
            try:
                run = self.run([*command, *self.preludes("-include"), *flags])
            except subprocess.TimeoutExpired:
                return replace(refused, example=f"{refused.example}; nvcc timed out")
        # Failing for another reason, such as a header that only nvcc needs, proves nothing.
        reasons = NVCC_ERROR.findall(run.stdout + run.stderr)
        names = QUOTED.findall(refused.example)
        reason = next((it for it in reasons if any(name in it for name in names)), None)
        if reason is None:
            return refused
        example = f"{refused.example}; nvcc: {reason}"
        return replace(refused, verdict=Verdict.REFUSED_BY_BOTH, example=example)

    def translate(self, source: Path, flags: list[str]) -> Result | None:
        command = [self.options.cu2cl, str(source), "--message-format", "json"]
        run = self.run([*command, *self.preludes("--include"), *flags])
        diagnostics = [json.loads(it) for it in run.stderr.splitlines() if it.startswith("{")]
        if errors := [it for it in diagnostics if it["severity"] == "error"]:
            return refusal(errors, source)
        if run.returncode != 0:
            return Result(Verdict.FAULT, f"exit status {run.returncode}", str(source))
        result = self.build(run.stdout, source)
        if result.verdict is Verdict.FAULT:
            return result
        if any(it["code"] == "no-instance" for it in diagnostics):
            if self.options.without_host:
                return Result(Verdict.UNINSTANTIATED, "--without-host", str(source))
            return self.translate_with_host(source, flags)
        return result if "__kernel void" in run.stdout else None

    def translate_with_host(self, source: Path, flags: list[str]) -> Result:
        """Lets the host's compiler choose the instances of the kernel templates."""
        with tempfile.TemporaryDirectory() as folder:
            outputs = ["-o", f"{folder}/object.o", "--keep", "--keep-dir", folder]
            command = [self.options.cu2cl, "cc", "-c", str(source), *outputs]
            run = self.run([*command, *self.preludes("-include"), *flags])
            kept = Path(folder, f"{source.stem}.cl")
            opencl = kept.read_text() if kept.exists() else ""
        errors = [
            {"code": code, "message": message, "location": {"file": file, "line": line}}
            for code, message, file, line in RENDERED_ERROR.findall(run.stderr)
        ]
        if errors:
            return refusal(errors, source)
        if run.returncode != 0:
            reason = run.stderr.partition("error: ")[2].partition("\n")[0]
            return Result(Verdict.UNINSTANTIATED, generalise(reason), str(source))
        return self.build(opencl, source)

    def build(self, opencl: str, source: Path) -> Result:
        clang = [self.options.clang, "-x", "cl", "-cl-std=CL1.2", "-fsyntax-only", "-w", "-"]
        run = self.run(clang, opencl)
        if run.returncode == 0:
            return Result(Verdict.PASSES)
        message = run.stderr.partition("error: ")[2].partition("\n")[0]
        return Result(Verdict.FAULT, f"clang: {generalise(message)}", f"{source}: {message}")


@functools.cache
def contents(path: Path) -> bytes:
    return path.read_bytes()


def generalise(message: str) -> str:
    """The message without what it quotes, so that like causes add up."""
    return re.sub(r"`[^`]*`|'[^']*'", "_", message)


def out_of_scope(text: str) -> str | None:
    return next((cause for cause, words in OUT_OF_SCOPE.items() if re.search(words, text)), None)


def refusal(errors: list[dict[str, Any]], source: Path) -> Result:
    def example(error: dict[str, Any]) -> str:
        place = error.get("location")
        where = f"{place['file']}:{place['line']}" if place else str(source)
        origin = "" if where.startswith(str(source)) else f" (from {source.name})"
        return f"{where}{origin}: {error['message']}"

    for error in errors:
        if error["code"] == "internal":
            return Result(Verdict.FAULT, error["message"], str(source))
    for error in errors:
        if cause := out_of_scope(f"{error['code']}: {error['message']}"):
            return Result(Verdict.OUT_OF_SCOPE, cause, example(error))
    for error in (it for it in errors if it["code"] == "undeclared"):
        # Thrust's names are qualified, so they show in the message itself.
        headers = MISSING_HEADER.findall(error.get("help") or "")
        if cause := out_of_scope(" ".join(it for it in headers if not it.startswith("thrust/"))):
            guess = f"presumably {cause}: a name is undeclared, and such a header is missing"
            return Result(Verdict.OUT_OF_SCOPE, guess, example(error))
    first = errors[0]
    cause = f"{first['code']}: {generalise(first['message'])}"
    return Result(Verdict.REFUSED, cause, example(first))


def report(results: list[Result], examples: int) -> float:
    """Prints the ranking, and returns the percentage of the files in scope that pass."""
    grouped: dict[Verdict, dict[str, list[str]]] = {it: defaultdict(list) for it in Verdict}
    for result in results:
        grouped[result.verdict][result.cause].append(result.example)
    count = {verdict: sum(map(len, causes.values())) for verdict, causes in grouped.items()}
    for verdict, causes in grouped.items():
        if verdict is Verdict.PASSES or not causes:
            continue
        print(f"{verdict.value}: {count[verdict]}")
        for cause, places in sorted(causes.items(), key=lambda item: -len(item[1])):
            print(f"{len(places):5}  {cause}")
            for place in places[:examples]:
                print(f"         {place}")
    passing = count[Verdict.PASSES] + count[Verdict.UNINSTANTIATED]
    in_scope = len(results) - count[Verdict.OUT_OF_SCOPE]
    share = 100 * passing / max(in_scope, 1)
    print(
        f"{passing} of {in_scope} files in scope pass ({share:.0f} %), "
        f"of {len(results)} with kernels ({100 * passing / len(results):.0f} %); "
        f"{count[Verdict.UNINSTANTIATED]} of them with untried templates"
    )
    if invalid := count[Verdict.REFUSED_BY_BOTH]:
        print(
            f"without the {invalid} that nvcc cannot build either, {passing} of "
            f"{in_scope - invalid} pass ({100 * passing / max(in_scope - invalid, 1):.0f} %)"
        )
    return share


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("directory", type=lambda text: Path(text).resolve())
    parser.add_argument("--cu2cl", default=str(REPOSITORY / "target/release/cu2cl"))
    parser.add_argument("--clang", default="clang")
    parser.add_argument("--nvcc", help="the nvcc to try on each file that cu2cl refuses")
    parser.add_argument("--include", action="append", default=[], help="a file to read first")
    parser.add_argument("--without-host", action="store_true", help="never run `cu2cl cc`")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    parser.add_argument("--timeout", type=float, default=60, help="seconds for each command")
    parser.add_argument("--examples", type=int, default=2, help="places shown for each cause")
    parser.add_argument("--at-least", type=float, default=0, metavar="PERCENT")
    split = sys.argv.index("--") if "--" in sys.argv else len(sys.argv)
    options = parser.parse_args(sys.argv[1:split])

    survey = Survey(options, sys.argv[split + 1 :])
    try:
        with ThreadPoolExecutor(options.jobs) as pool:
            results = [result for result in pool.map(survey.judge, survey.units()) if result]
    except OSError as error:
        parser.error(str(error))
    if not results:
        parser.error(f"no .cu file under {options.directory} has a kernel")
    share = report(results, options.examples)
    has_fault = any(result.verdict is Verdict.FAULT for result in results)
    return int(has_fault or share < options.at_least)


if __name__ == "__main__":
    sys.exit(main())
