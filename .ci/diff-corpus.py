#!/usr/bin/env python3
"""Holds `diff --run` and the optimizer against each other, on real compute, vertex and fragment shaders.

usage: diff-corpus.py SPIRULA FOLDER [--every N]

Each shader that can be run must agree with its -O and -Os forms. At least 90% must run, and at least 80% of those must
differ from a copy in which one live arithmetic op is another. An op counts as live if the optimizer keeps it.
"""

import argparse
import array
import collections
import concurrent.futures
import os
import random
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

OP_ENTRY_POINT = 15
VERTEX, FRAGMENT, COMPUTE = 0, 4, 5
# IAdd, FAdd, ISub, FSub, IMul, FMul and FDiv, each with an op that takes the same operands.
MISTAKES = {128: 130, 129: 131, 130: 128, 131: 129, 132: 128, 133: 129, 136: 133}


def instructions(words: "array.array[int]") -> Iterator[tuple[int, int]]:
    """The position and the opcode of each."""
    at = 5
    while at < len(words):
        yield at, words[at] & 0xFFFF
        at += words[at] >> 16


def can_be_compared(shader: Path) -> bool:
    words = array.array("I", shader.read_bytes())
    models = [words[at + 1] for at, opcode in instructions(words) if opcode == OP_ENTRY_POINT]
    return any(model in (VERTEX, FRAGMENT, COMPUTE) for model in models)


def with_mistake(binary: bytes, seed: str) -> bytes | None:
    words = array.array("I", binary)
    places = [(at, opcode) for at, opcode in instructions(words) if opcode in MISTAKES]
    if not places:
        return None
    at, opcode = random.Random(seed).choice(places)
    words[at] += MISTAKES[opcode] - opcode
    return words.tobytes()


def examine(spirula: str, shader: Path, name: str) -> tuple[str, str]:
    """What became of a shader, and what there is to say about it."""

    def call(*words: str | Path) -> tuple[int, str]:
        done = subprocess.run([spirula, *words], capture_output=True, text=True, errors="replace", check=False)
        return done.returncode, (done.stdout + done.stderr).strip()

    with tempfile.TemporaryDirectory() as folder:
        other = Path(folder) / "other.spv"
        for level in ("-Os", "-O"):
            status, said = call("opt", level, shader, "-o", other)
            status, said = (1, said) if status else call("diff", "--run", shader, other)
            if status:
                return "cannot be run" if status == 2 and level == "-Os" else "WRONG", f"{level}: {said}"
        changed = with_mistake(other.read_bytes(), name)
        if changed is None:
            return "has no arithmetic", ""
        other.write_bytes(changed)
        return "mistake found" if call("diff", "--run", shader, other)[0] == 1 else "mistake missed", ""


def main() -> int:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("spirula")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--every", type=int, default=1)
    args = parser.parse_args()
    shaders = [path for path in sorted(args.folder.rglob("*.spv")) if can_be_compared(path)][:: args.every]
    names = [str(shader.relative_to(args.folder)) for shader in shaders]
    with concurrent.futures.ThreadPoolExecutor(os.cpu_count()) as pool:
        outcomes = list(pool.map(examine, [args.spirula] * len(shaders), shaders, names))
    for name, (outcome, said) in zip(names, outcomes, strict=True):
        if said or outcome == "mistake missed":
            print(f"{name}: {outcome} {said}")
    counts = collections.Counter(outcome for outcome, _ in outcomes)
    run, found = len(shaders) - counts["cannot be run"], counts["mistake found"]
    changed = found + counts["mistake missed"]
    print(f"{run}/{len(shaders)} run, {counts['WRONG']} differ when optimized, {found}/{changed} mistakes found")
    return int(not shaders or counts["WRONG"] > 0 or run < 0.9 * len(shaders) or found < 0.8 * changed)


if __name__ == "__main__":
    sys.exit(main())
