#!/usr/bin/env python3
"""Compares the tokens of `cu2cl -E` with those of g++, for the .cu files that `cu2cl check` finds.

g++ gets cu2cl's predefined macros and built-in headers in place of its own, and an empty file for
each header that neither finds. So a difference is one of preprocessing, and not of what a system's
headers hold. Pragmas are left out. The exit status is 1 if any file differs.
"""

import argparse
import json
import re
import subprocess
import sys
import tempfile
from collections import Counter
from itertools import pairwise
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parent.parent
HEADERS = REPOSITORY / "src/headers"
GCC = ["g++", "-E", "-xc++", "-std=gnu++17", "-w", "-undef", "-nostdinc"]
ARCHITECTURE = ["-D__CUDA_ARCH__=750", "-D__CUDA_ARCH_LIST__=750"]
LINE_MARKER = re.compile(r'# \d+ "(.*)"')
TOKEN = re.compile(
    r"""(?:u8|[uUL])?(?:R"([^(\s]*)\(.*?\)\1"|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*')"""
    r"|\.?\d(?:[eEpP][-+]|'\w|[\w.])*|[\w$]+|\.\.\.|->\*?|<<=?|>>=?"
    r"|--|\+\+|&&|\|\||::|[-+*/%^&|<>=!]=|\S",
    re.DOTALL,
)
# cu2cl prints these words as the operators that they are.
OPERATORS = {"and": "&&", "or": "||", "not": "!", "xor": "^", "bitand": "&", "bitor": "|"}


def output_of(command: list[str]) -> str | None:
    done = subprocess.run(command, capture_output=True, errors="replace", check=False)
    return None if done.returncode else done.stdout


def tokens_of(text: str) -> list[str]:
    """Without directives, and without what line markers place in a built-in header."""
    lines, is_built_in = [], False
    for line in text.split("\n"):
        if marker := LINE_MARKER.match(line):
            is_built_in = marker[1].startswith(str(HEADERS))
        elif not is_built_in and not line.lstrip().startswith("#pragma"):
            lines.append(line)
    return [OPERATORS.get(it[0], it[0]) for it in TOKEN.finditer("\n".join(lines))]


def units(directory: Path, cu2cl: str) -> list[tuple[str, list[str]]]:
    """Each file, with the options that `cu2cl check` has guessed for it."""
    command = [cu2cl, "check", str(directory), "--kernels-only", "--json", "--quiet"]
    report = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=False).stdout)
    return [
        (it["file"], [f"-I{value}" for name, value in pairwise(it["arguments"]) if name == "-I"])
        for it in report["files"]
        if it["file"].endswith(".cu")
    ]


def reference(source: str, flags: list[str]) -> str | None:
    with tempfile.TemporaryDirectory() as stubs:
        forced = [f"-include{it}" for it in ("cu2cl/predefined.h", "cu2cl/gcc.h", "cuda_runtime.h")]
        folders = [f"-I{it}" for it in (HEADERS / "include", HEADERS / "standard", stubs)]
        command = [*GCC, *ARCHITECTURE, *flags, *folders, *forced, source]
        for name in (output_of([*command, "-M", "-MG"]) or "").split()[1:]:
            stub = (Path(stubs) / name).resolve()
            if stub.is_relative_to(stubs):
                stub.parent.mkdir(parents=True, exist_ok=True)
                stub.touch()
        return output_of(command)


def compare(source: str, flags: list[str], cu2cl: str) -> tuple[str, str]:
    """A verdict, and the place of a difference."""
    ours, theirs = output_of([cu2cl, "-E", source, *flags]), reference(source, flags)
    if ours is None and theirs is None:
        return "refused by both", ""
    if ours is None or theirs is None:
        return f"refused by {'cu2cl' if ours is None else 'g++'} alone", source
    found, expected = tokens_of(ours), tokens_of(theirs)
    if found == expected:
        return "equal", ""
    unequal = (at for at, (a, b) in enumerate(zip(found, expected, strict=False)) if a != b)
    start = max(next(unequal, min(len(found), len(expected))) - 4, 0)
    ours, theirs = (" ".join(tokens[start : start + 12]) for tokens in (found, expected))
    return "different", f"{source}\n    cu2cl: {ours}\n    g++:   {theirs}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("directories", nargs="+", type=lambda text: Path(text).resolve())
    parser.add_argument("--cu2cl", default=str(REPOSITORY / "target/release/cu2cl"))
    options = parser.parse_args()

    verdicts: Counter[str] = Counter()
    for directory in options.directories:
        for source, flags in units(directory, options.cu2cl):
            verdict, place = compare(source, flags, options.cu2cl)
            verdicts[verdict] += 1
            if place:
                print(f"{verdict}: {place}", flush=True)
    print(", ".join(f"{count} {verdict}" for verdict, count in verdicts.most_common()))
    return int(bool(verdicts.keys() - {"equal", "refused by both"}))


if __name__ == "__main__":
    sys.exit(main())
