#!/usr/bin/env python3
"""Damages CUDA files at random, and keeps those on which cu2cl crashes, hangs or panics."""

import argparse
import random
import re
import subprocess
import sys
import time
from pathlib import Path

TOKEN = re.compile(r'\s+|\w+|"(?:[^"\\\n]|\\.)*"|.', re.DOTALL)
BRACKETS = frozenset("()[]{}")
EXTRAS = ["0", "-1", "0x7fffffffffffffff", "1e999", "&", "*", "...", "::", "void", "auto", "#"]
TIME_LIMIT_S = 5


def damage(tokens: list[str], chance: random.Random) -> str:
    """Mostly swaps a word or sign for another, which gets further than a broken bracket does."""
    tokens = tokens.copy()
    places = [i for i, token in enumerate(tokens) if not token.isspace() and token not in BRACKETS]
    for _ in range(chance.randint(1, 3)):
        place, kind = chance.choice(places), chance.random()
        if kind < 0.6:
            is_word = tokens[place].isidentifier()
            others = (tokens[i] for i in chance.choices(places, k=20))
            tokens[place] = next((it for it in others if it.isidentifier() == is_word), "")
        elif kind < 0.8:
            tokens[place] = chance.choice([tokens[place], ""]) + f" {chance.choice(EXTRAS)} "
        elif kind < 0.9:
            start = chance.choice(places)
            tokens[place] += " " + "".join(tokens[start : start + chance.randint(1, 30)])
        else:
            tokens[chance.randrange(len(tokens))] = ""
    return "".join(tokens)


def fault(command: list[str], text: str) -> str | None:
    try:
        done = subprocess.run(
            command, input=text.encode(), capture_output=True, timeout=TIME_LIMIT_S, check=False
        )
    except subprocess.TimeoutExpired:
        return "no answer in time"
    if done.returncode not in (0, 1):
        return f"exit status {done.returncode}"
    found = re.search(r"error\[internal\].{0,120}", done.stderr.decode(errors="replace"))
    return found[0] if found else None


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--cu2cl", default="target/release/cu2cl")
    parser.add_argument("--seconds", type=float, default=60)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--keep", type=Path, default=Path("target/fuzz"), help="where faults go")
    options = parser.parse_args()

    chance = random.Random(options.seed)
    samples = [(path, TOKEN.findall(path.read_text(errors="replace"))) for path in options.files]
    faults: set[str] = set()
    runs, end = 0, time.monotonic() + options.seconds
    while time.monotonic() < end:
        path, tokens = chance.choice(samples)
        text, runs = damage(tokens, chance), runs + 1
        found = fault([options.cu2cl, "-", f"-I{path.parent}", "--message-format=short"], text)
        if found and found not in faults:
            faults.add(found)
            options.keep.mkdir(parents=True, exist_ok=True)
            kept = options.keep / f"{options.seed}_{runs}.cu"
            kept.write_text(text)
            print(f"{kept}: {found}", flush=True)
    print(f"{runs} runs, {len(faults)} kinds of fault")
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main())
