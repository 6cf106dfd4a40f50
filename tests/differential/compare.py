#!/usr/bin/env python3
"""Compares two assemblers on seeded random programs: their files, their output, and what they refuse.

    compare.py --oracle path/to/beebasm --count 20000 -- build/lave asm

Without --oracle, prints a digest of the one assembler's results.
"""

import argparse
import hashlib
import itertools
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from programs import Program


def write(program, folder):
    for name, contents in program.files.items():
        (folder / name).write_bytes(contents)


def assemble(command, program):
    """The output and files of a run, or None if the program is refused."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        write(program, folder)
        run = subprocess.run(command + program.arguments, cwd=folder, capture_output=True,
                             env={**os.environ, "LAVE_CACHE_MIB": "0"}, timeout=60)
        if run.returncode not in (0, 1):
            raise RuntimeError(f"{command[0]} ended with status {run.returncode}: {run.stderr[-2000:]}")
        files = {path.name: path.read_bytes() for path in folder.iterdir() if path.name not in program.files}
    return None if run.returncode else (run.stdout, sorted(files.items()))


def digest(command, seeds):
    results = [assemble(command, Program(seed)) for seed in seeds]
    return hashlib.sha256(repr(results).encode()).hexdigest()


def compare(command, oracle, first, count, keep):
    same = refused = different = 0
    for seed in itertools.count(first):
        if same + different == count:
            break
        program = Program(seed)
        try:
            expected = assemble(oracle, program)
        except RuntimeError as crash:
            print(f"seed {seed}: passed over, as {crash}", flush=True)
            continue
        actual = assemble(command, program)
        if actual != expected:
            different += 1
            why = "is refused by only one" if None in (actual, expected) else "files" if actual[1] != expected[1] else "output"
            print(f"seed {seed}: {why}: {' '.join(program.arguments)}", flush=True)
            if keep:
                (keep / str(seed)).mkdir(parents=True, exist_ok=True)
                write(program, keep / str(seed))
        else:
            same += expected is not None
            refused += expected is None
    print(f"{same} the same, {different} different; {refused} more refused by both")
    return different == 0


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--oracle", help="an assembler with BeebAsm's command line")
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=1000)
    parser.add_argument("--keep", type=Path, help="a folder for the programs that differ")
    parser.add_argument("command", nargs="+")
    options = parser.parse_args()

    def resolved(name):
        return os.path.abspath(shutil.which(name) or name)

    command = [resolved(options.command[0]), *options.command[1:]]
    if not options.oracle:
        print(digest(command, range(options.first, options.first + options.count)))
        return 0
    return 0 if compare(command, [resolved(options.oracle)], options.first, options.count, options.keep) else 1


if __name__ == "__main__":
    sys.exit(main())
