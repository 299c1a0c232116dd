#!/usr/bin/env python3
"""Compares the length of a translation with that of the device code that it comes from.

Usage: count_lines.py CU2CL FILE [OPTION...]

Prints three counts of the lines that hold code: those of the output apart from support code, those
of the source's functions that were translated, and the same with a template counted for each of its
copies in the output. The source's structs, macros and constants are not counted; the
output's are.
"""

import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

SUPPORT = r"^// (?:---- Support code|The rest is for devices without doubles)"
COMMENT_OR_STRING = re.compile(r'//[^\n]*|/\*.*?\*/|("(?:\\.|[^"\\\n])*")', re.DOTALL)


def without_comments(text: str) -> str:
    return COMMENT_OR_STRING.sub(lambda it: it[1] or "\n" * it[0].count("\n"), text)


def translate(*options: str) -> str:
    command = [*sys.argv[1:], *options]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def output_lines() -> int:
    with tempfile.TemporaryDirectory() as folder:
        text = translate("--support-header", f"{folder}/support.h")
    text = re.split(SUPPORT, text, flags=re.MULTILINE)[0].split('#include "support.h"')[1]
    text = re.split(r"^// ---- \S+ -+$", text, maxsplit=1, flags=re.MULTILINE)[-1]
    return sum(1 for line in without_comments(text).splitlines() if line.strip())


def functions() -> Iterator[tuple[str, int]]:
    """The file and line at which each function of the output starts in the source."""
    # For this target no function has a second form, with flags or as a state machine.
    text = translate("--line-directives", "--target", "nvidia")
    file, number = "", 0
    for line in without_comments(text).splitlines():
        if directive := re.match(r'#line (\d+)(?: "(.*)")?', line):
            file, number = directive[2] or file, int(directive[1])
            continue
        is_head = re.match(r"(?!typedef|__attribute__|__constant .*=|CU2CL)\w.*\(", line)
        if is_head and Path(file).is_file():
            yield file, number
        number += 1


def length(file: str, start: int) -> int:
    lines = without_comments(Path(file).read_text(errors="replace")).splitlines()[start - 1 :]
    depth = count = 0
    for line in lines:
        count += bool(line.strip())
        depth += line.count("{") - line.count("}")
        if depth == 0 and line.rstrip("; \t").endswith("}"):
            break
    return count


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    places = list(functions())
    once, each = (sum(length(*place) for place in it) for it in (set(places), places))
    print(output_lines(), once, each)
