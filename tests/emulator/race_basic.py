#!/usr/bin/env python3
"""Times BASIC programs in lave, with an empty cache, and in real BASIC on an emulated Model B.

Then checks that each file that lave saved is the same on the emulator's disc. The emulator's time
leaves out its start. The programs must ignore the answers to their prompts.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from emulator import Bbc

AT_PROMPT = 0x8E
SCRATCH = 0x1900


def run_in_lave(lave: str, arguments: list[str], folder: Path) -> float:
    with tempfile.TemporaryDirectory() as cache:
        command = [lave, "basic", "run", *arguments, "-o", folder]
        environment = {**os.environ, "LAVE_CACHE": cache}
        start = time.perf_counter()
        subprocess.run(command, env=environment, stdout=subprocess.DEVNULL, check=True)
        return time.perf_counter() - start


def enter(bbc: Bbc, line: str) -> None:
    """Gives BASIC the line, then offers an assignment until the prompt runs it."""
    bbc.write(AT_PROMPT, b"\0")
    bbc.paste(line + "\r")
    while bbc.read(AT_PROMPT) != b"\1":
        bbc.run(10)
        if bbc.read(AT_PROMPT) != b"\1":
            bbc.paste(f"?&{AT_PROMPT:X}=1\r")


def differences(bbc: Bbc, sidecar: Path) -> int:
    ours = sidecar.with_suffix("").read_bytes()
    bbc.write(SCRATCH, bytes(~byte & 0xFF for byte in ours))
    enter(bbc, f"*LOAD {sidecar.read_text().split()[0]} {SCRATCH:X}")
    return sum(a != b for a, b in zip(ours, bbc.read(SCRATCH, len(ours))))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lave", default="lave")
    parser.add_argument("--page", default="1900", help="hexadecimal")
    parser.add_argument("disc")
    parser.add_argument("programs", nargs="+", metavar="program")
    arguments = parser.parse_args()

    with tempfile.TemporaryDirectory() as scratch, Bbc(arguments.disc) as bbc:
        bbc.run(100)
        emulated = 0.0
        for program in arguments.programs:
            enter(bbc, f"MODE 7:PAGE=&{arguments.page}")
            # lave starts each program in empty memory, and a program may save some of it.
            page = int(arguments.page, 16)
            bbc.write(page + 0x100, bytes(0x7B00 - page))
            start = time.perf_counter()
            enter(bbc, f'CHAIN "{program}"')
            emulated += time.perf_counter() - start

        words = [arguments.disc, *arguments.programs, "--page", arguments.page]
        folders = [Path(scratch, str(run)) for run in range(11)]
        ours = statistics.median(run_in_lave(arguments.lave, words, out) for out in folders)
        print(f"lave {ours * 1000:.1f} ms, jsbeeb {emulated:.1f} s: {emulated / ours:.0f} times")

        enter(bbc, "MODE 7:PAGE=&7A00")
        enter(bbc, "NEW")
        counts = {file.stem: differences(bbc, file) for file in sorted(folders[0].glob("*.inf"))}
    for name, count in counts.items():
        print(f"{name}: {count} bytes differ")
    sys.exit(any(counts.values()))


if __name__ == "__main__":
    main()
