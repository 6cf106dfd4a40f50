#!/usr/bin/env python3
"""Times lave against BeebAsm, in one run, and prints the results as Markdown tables.

    bench.py --peer path/to/beebasm [TREE...] [--source 'FOLDER ARGUMENT...']...

A TREE is a project whose Makefile runs $(BEEBASM). A --source is a folder and the assembler's
arguments in it. All are copied first. Each figure is a median, and the two sides take turns.
"""

import argparse
import json
import os
import re
import shlex
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import commands
import shapes

CORES = len(os.sched_getaffinity(0))
MISMATCH = 3
PYTHON = os.path.realpath(sys.executable)
# Keeps what lave hands to ca65 or ld65, so that the tool can be timed by itself.
RECORDER = """#!{python} -S
import os, re, sys
folder = "{folder}/%s-%d" % (os.path.basename(sys.argv[0]), os.getpid())
os.mkdir(folder)
def keep(path):
    copy = os.path.join(folder, os.path.basename(path))
    data = sys.stdin.buffer.read() if path == "/dev/stdin" else open(path, "rb").read()
    open(copy, "wb").write(re.sub(rb'(?<=incbin ")/proc/[^"]*', lambda m: keep(m[0].decode()).encode(), data))
    return copy
# ld65's object file is not ready until its configuration has arrived.
words = [keep(word) if word == "/dev/stdin" else word for word in sys.argv[1:]]
command = ["{tool}"] + [keep(word) if word.startswith("/proc/") else word for word in words]
open(folder + "/command", "w").write("\\n".join(command))
os.execv(command[0], command[:1] + words)
"""


def table(title, heads, rows):
    print(f"\n### {title}\n\n| {' | '.join(heads)} |\n|{'---|' * len(heads)}")
    for row in rows:
        print(f"| {' | '.join(row)} |", flush=True)


def ratios(ours, *theirs):
    return f"{ours:.1f} ms, " + " / ".join(f"{each / ours:.1f}x" for each in theirs)


class Bench:
    def __init__(self, options, scratch):
        self.lave = str(options.lave.resolve())
        self.peer = str(options.peer.resolve())
        self.runs = options.runs
        self.scratch = scratch
        self.cache = scratch / "cache"
        self.env = {**os.environ, "LAVE_CACHE": str(self.cache)}
        self.copies = 0

    def copy(self, folder):
        self.copies += 1
        return Path(shutil.copytree(folder, self.scratch / f"copy{self.copies}" / folder.resolve().name,
                                    symlinks=True, ignore=shutil.ignore_patterns(".git", "lave-out")))

    def run(self, command, folder, check=True, env=None, expected=0):
        """Milliseconds, or None if the command failed."""
        with open(self.scratch / "output", "wb") as output:
            start = time.perf_counter()
            failed = subprocess.call(command, cwd=folder, env=env or self.env, stdout=output, stderr=output) != expected
            elapsed = (time.perf_counter() - start) * 1000
        if failed and check:
            sys.exit(f"{shlex.join(command)} failed in {folder}:\n{(self.scratch / 'output').read_text()[-2000:]}")
        return None if failed else elapsed

    def medians(self, *trials):
        return [statistics.median(times) for times in zip(*([trial() for trial in trials] for _ in range(self.runs)))]

    def empty(self, *folders):
        for folder in (self.cache, *folders):
            shutil.rmtree(folder, ignore_errors=True)

    def peak_megabytes(self, command, folder):
        """Of the largest process among the command and its children."""
        self.run(["/usr/bin/time", "-f", "%M", "-o", str(self.scratch / "peak"), *command], folder)
        return int((self.scratch / "peak").read_text()) / 1024


class Tree:
    def __init__(self, bench, folder):
        self.bench = bench
        self.name = folder.resolve().name
        self.ours, self.theirs, self.quiet = (bench.copy(folder) for _ in range(3))
        makefile = self.quiet / "Makefile"
        makefile.write_text(re.sub(r" -v\b", "", makefile.read_text()))
        self.command = [bench.lave, "build", f"PYTHON={PYTHON}"] if "$(PYTHON)" in makefile.read_text() else [bench.lave, "build"]

    def make(self, folder, *settings, assembler=None):
        return self.bench.run(["make", f"BEEBASM={assembler or self.bench.peer}", f"PYTHON={PYTHON}", *settings], folder)

    def build(self, *words, cold=False, check=True):
        if cold:
            self.bench.empty(self.ours / "lave-out")
        return self.bench.run([*self.command, *words], self.ours, check)

    def edits(self):
        """Times builds that each delete a different instruction from the source with the most."""
        pattern = re.compile(rb"^[ \t]+(CLC|SEC|TAX|TAY|TXA|TYA)\b.*\n", re.M)
        sources = sorted(self.ours.rglob("*.asm"), key=lambda path: -len(pattern.findall(path.read_bytes())))
        for source in sources:
            original = source.read_bytes()
            matches = list(pattern.finditer(original))
            failures = 0
            for match in matches[len(matches) // 3:]:
                self.build()
                source.write_bytes(original[:match.start()] + original[match.end():])
                elapsed = self.build("--modded", check=False)
                changed = b"Modded" in (self.bench.scratch / "output").read_bytes()
                source.write_bytes(original)
                failures += not elapsed
                if failures > 5:
                    break
                if elapsed and changed:
                    yield elapsed

    def unchanged(self):
        self.build()
        return self.build()

    def drop_in(self):
        self.bench.empty()
        return self.make(self.theirs, assembler=self.bench.lave)

    def variants(self):
        """Those that the Makefile itself can be asked for, and that lave's --all builds."""
        self.build("--all", "--json")
        builds = json.loads((self.bench.scratch / "output").read_text())["builds"]
        return [f"variant={build['variant']}" for build in builds]

    def outside_commands(self):
        """What a cold build runs: make, the scripts, ca65 and ld65."""
        bench = self.bench
        folder = Path(tempfile.mkdtemp(dir=bench.scratch))
        for name in ("ca65", "ld65"):
            (folder / name).write_text(RECORDER.format(python=PYTHON, folder=folder, tool=shutil.which(name)))
            (folder / name).chmod(0o755)
        bench.empty()
        bench.run(self.command, self.ours, env={**bench.env, "PATH": f"{folder}:{os.environ['PATH']}"})
        tools = [path.read_text().split("\n") for path in sorted(folder.glob("*/command"))]
        plan = subprocess.check_output(["make", "-n", f"PYTHON={PYTHON}"], cwd=self.theirs, text=True)
        scripts = [[PYTHON, "-S", *shlex.split(line)[1:]] for line in plan.splitlines()
                   if line.startswith(PYTHON) and "crc32.py" not in line]
        return tools, scripts

    def measure(self):
        bench = self.bench
        edits = self.edits()
        variants = self.variants()
        tools, scripts = self.outside_commands()
        (self.make_time, self.quiet_time, self.cold, self.edit, self.warm, self.dropped_in, self.make_all, self.quiet_all,
         self.all_cold, self.all_warm, self.plan_time, self.script_time, self.tool_time, self.make_floor) = bench.medians(
            lambda: self.make(self.theirs),
            lambda: self.make(self.quiet),
            lambda: self.build(cold=True),
            lambda: next(edits),
            self.unchanged,
            self.drop_in,
            lambda: sum(self.make(self.theirs, variant) for variant in variants),
            lambda: sum(self.make(self.quiet, variant) for variant in variants),
            lambda: self.build("--all", cold=True),
            lambda: self.build("--all"),
            lambda: self.make(self.theirs) and bench.run(["make", "-n"], self.theirs),
            lambda: sum(bench.run(script, self.theirs) for script in scripts),
            lambda: sum(bench.run(tool, self.theirs) for tool in tools),
            lambda: self.make(self.theirs, assembler=shutil.which("true")),
        )
        bench.empty()
        child = max([bench.peak_megabytes(command, self.theirs) for command in tools], default=0)
        script = max([bench.peak_megabytes(command, self.theirs) for command in scripts], default=0)
        self.memory = bench.peak_megabytes(self.command, self.ours) + CORES * child + script
        self.floor = self.plan_time + max(self.script_time, (self.script_time + self.tool_time) / CORES)
        self.variant_count = len(variants)
        return self


def report_trees(trees):
    table("lave build: ratios to make with the listing / without it",
          ["Tree", "make, with / without -v", "Empty cache", "One instruction deleted", "Nothing changed"],
          ([t.name, f"{t.make_time:.0f} / {t.quiet_time:.0f} ms",
            *(ratios(ours, t.make_time, t.quiet_time) for ours in (t.cold, t.edit, t.warm))] for t in trees))
    table("The floor: the outside processes of a build from an empty cache",
          ["Tree", "make -n", "Script", "ca65 and ld65", f"Floor on {CORES} cores", "Memory, at most"],
          ([t.name, *(f"{ms:.1f} ms" for ms in (t.plan_time, t.script_time, t.tool_time)),
            ratios(t.floor, t.make_time, t.quiet_time), f"{t.memory:.0f} MB"] for t in trees))
    table("lave build --all, and make BEEBASM=lave",
          ["Tree", "Variants", "--all, empty cache", "--all, nothing changed", "make BEEBASM=lave", "make BEEBASM=true"],
          ([t.name, str(t.variant_count), *(ratios(ours, t.make_all, t.quiet_all) for ours in (t.all_cold, t.all_warm)),
            ratios(t.dropped_in, t.make_time), ratios(t.make_floor, t.make_time)] for t in trees))


def generate(bench, shape, size):
    folder = Path(tempfile.mkdtemp(dir=bench.scratch))
    for name, text in shape(size).items():
        (folder / name).write_text(text)
    return folder


def assemble(bench, command, folder, cold):
    """A cold run starts with no cache and no outputs."""
    before = set(folder.rglob("*"))
    bench.empty()
    elapsed = bench.run(command, folder)
    if not cold:
        elapsed = bench.run(command, folder)
    for output in set(folder.rglob("*")) - before:
        output.unlink()
    return elapsed


def source_row(bench, name, folder, arguments):
    ours = [bench.lave, "asm", *arguments]
    peer, cold, warm = bench.medians(lambda: assemble(bench, [bench.peer, *arguments], folder, True),
                                     lambda: assemble(bench, ours, folder, True),
                                     lambda: assemble(bench, ours, folder, False))
    return [name, f"{peer:.1f} ms", ratios(cold, peer), ratios(warm, peer)]


def report_sources(bench, sources):
    generated = [("Ten lines", shapes.ten_lines, 10), ("100,000 lines, no macros", shapes.game, 100_000),
                 ("50,000 macro calls", shapes.macros, 50_000), ("200,000 table entries", shapes.tables, 200_000),
                 ("1,000 includes", shapes.includes, 1000), ("300 saved files", shapes.saved_files, 300)]
    cases = [(name, generate(bench, shape, size), ["-i", "main.asm"]) for name, shape, size in generated]
    for folder, *arguments in map(shlex.split, sources):
        cases.append((Path(arguments[arguments.index("-i") + 1]).name, bench.copy(Path(folder)), arguments))
    table("lave asm", ["Source", "BeebAsm", "Empty cache", "Nothing changed"], (source_row(bench, *case) for case in cases))


def growth_row(bench, name, shape, size):
    command = [bench.lave, "asm", "-i", "main.asm"]
    small, large = generate(bench, shape, size), generate(bench, shape, size * 10)
    times = bench.medians(lambda: assemble(bench, command, small, True), lambda: assemble(bench, command, large, True))
    memory = [bench.empty() or bench.peak_megabytes(command, folder) for folder in (small, large)]
    return [f"{size:,} {name}", f"{times[0]:.1f} ms", f"{times[1] / times[0]:.1f}x", f"{memory[0]:.0f} MB", f"{memory[1] / memory[0]:.1f}x"]


def report_growth(bench):
    cases = [("lines", shapes.game, 100_000), ("labels", shapes.labels, 20_000), ("macro calls", shapes.macros, 50_000),
             ("includes", shapes.includes, 500), ("saved files", shapes.saved_files, 200)]
    table("Ten times the size, from an empty cache", ["Source", "Time", "At ten times", "Memory", "At ten times"],
          (growth_row(bench, *case) for case in cases))


def time_commands(bench, size):
    folder = Path(tempfile.mkdtemp(dir=bench.scratch))
    commands.write_inputs(folder, **size)
    times = []
    for line in commands.COMMANDS.values():
        bench.empty()
        times.append(bench.run([bench.lave, *line.split()], folder, expected=MISMATCH * line.startswith("verify")))
    return times


def report_commands(bench):
    columns = [map(statistics.median, zip(*(time_commands(bench, size) for _ in range(bench.runs))))
               for size in commands.SIZES.values()]
    table("The other commands, from an empty cache", ["Command", *map(str.title, commands.SIZES)],
          ([name, *(f"{ms:.1f} ms" for ms in times)] for name, *times in zip(commands.COMMANDS, *columns)))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--peer", type=Path, required=True, help="BeebAsm, built for release")
    parser.add_argument("--lave", type=Path, default=Path(__file__).parents[2] / "build/lave")
    parser.add_argument("--runs", type=int, default=9)
    parser.add_argument("--source", action="append", default=[])
    parser.add_argument("--only", choices=["trees", "sources", "growth", "commands"])
    parser.add_argument("trees", nargs="*", type=Path)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(options, Path(scratch))
        if options.trees and options.only in (None, "trees"):
            report_trees([Tree(bench, folder).measure() for folder in options.trees])
        if options.only in (None, "sources"):
            report_sources(bench, options.source)
        if options.only in (None, "growth"):
            report_growth(bench)
        if options.only in (None, "commands"):
            report_commands(bench)


if __name__ == "__main__":
    main()
