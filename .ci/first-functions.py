#!/usr/bin/env python3
"""Rewrites crates/spirula/first-functions.txt: the functions that short runs need, which the linker puts side by side.

usage: first-functions.py SPIRULA SHADER.spv ...

SPIRULA is a release build with its symbols (CARGO_PROFILE_RELEASE_STRIP=false). It needs valgrind and nm.
"""

import collections
import re
import subprocess
import sys
import tempfile
from pathlib import Path

LIST = Path(__file__).resolve().parents[1] / "crates/spirula/first-functions.txt"
# A name that also matches this many bytes of functions that did not run goes after the others.
MOST_IDLE_BYTES = 8192


def pattern(symbol: str) -> str:
    """The symbol without its hashes, which change from build to build."""
    return (
        re.sub(r"17h[0-9a-f]{16}E.*", "17h*", symbol)
        if symbol.startswith("_ZN")
        else re.sub(r"Cs\w{10,11}_", "Cs*_", symbol)
    )


def functions_run(command: list[str], folder: str) -> set[str]:
    record = Path(folder, "record")
    flags = ["--quiet", "--tool=callgrind", "--demangle=no", "--compress-strings=no", f"--callgrind-out-file={record}"]
    subprocess.run(["valgrind", *flags, *command], check=True, stdout=subprocess.DEVNULL)
    return set(re.findall(r"^fn=([^'\n]+)", record.read_text(), re.MULTILINE))


def main() -> None:
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    spirula, shaders = sys.argv[1], sys.argv[2:]
    symbols = subprocess.run(["nm", "--print-size", spirula], check=True, capture_output=True, text=True).stdout
    sizes = {name: int(size, 16) for size, name in re.findall(r"^\w+ (\w+) [tT] (\S+)$", symbols, re.MULTILINE)}
    jobs_of: dict[str, set[int]] = collections.defaultdict(set)
    with tempfile.TemporaryDirectory() as folder:
        text, binary = f"{folder}/out.mlir", f"{folder}/out.spv"
        for shader in shaders:
            jobs = [
                ["opt", "-Os", shader, "-o", binary],
                ["import", shader, "-o", text],
                ["export", text, "-o", binary],
            ]
            for number, job in enumerate(jobs):
                for name in functions_run([spirula, *job], folder) & sizes.keys():
                    jobs_of[name].add(number)
    idle_bytes: collections.Counter[str] = collections.Counter()
    jobs_of_pattern: dict[str, set[int]] = collections.defaultdict(set)
    for name, size in sizes.items():
        if name in jobs_of:
            jobs_of_pattern[pattern(name)] |= jobs_of[name]
        else:
            idle_bytes[pattern(name)] += size
    order = sorted(jobs_of_pattern, key=lambda it: (idle_bytes[it] > MOST_IDLE_BYTES, sorted(jobs_of_pattern[it]), it))
    LIST.write_text("\n".join(["# Written by .ci/first-functions.py, and read by build.rs.", *order, ""]))


if __name__ == "__main__":
    main()
