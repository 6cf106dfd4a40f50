"""A cached build is always the build that a cold cache gives."""

import os
import random
import shutil

from game import GameTest


class Cache(GameTest):
    def setUp(self):
        super().setUp()
        self.tools = self.scratch / "tools"
        self.tools.mkdir()
        self.env["PATH"] = f"{self.tools}:{os.environ['PATH']}"
        self.install_ca65("")

    def install_ca65(self, edit):
        wrapper = self.tools / "ca65"
        wrapper.write_text(f'#!/bin/sh\necho run >> "$0.log"\nsed "{edit}" "$3" > "$0.$$" && exec {shutil.which("ca65")} "$1" "$2" "$0.$$"\n')
        wrapper.chmod(0o755)

    def overwrite(self, name, contents):
        """An edit that leaves the file's time as it was."""
        before = os.stat(self.folder / name)
        os.utime(self.write(name, contents), ns=(before.st_atime_ns, before.st_mtime_ns))

    def outcome(self, settings, cache):
        shutil.rmtree(self.folder / "lave-out", ignore_errors=True)
        result = self.lave("build", "--modded", *settings, env={"LAVE_CACHE": str(self.scratch / cache)})
        return result.stdout, result.stderr, self.files("lave-out")

    def test_random_edits(self):
        rng = random.Random(1)
        game, script = self.read("src/game.asm").decode(), self.read("tools/scramble.py").decode()
        # Long enough for its encoding to be cached by itself.
        self.write("src/extra.asm", "INX\n" * 300)
        self.edit("src/loader.asm", "SAVE", 'INCLUDE "SRC/extra.asm"\nSAVE')
        settings = []
        edits = [
            lambda: self.overwrite("src/game.asm", game.replace("&70", f"&7{rng.randrange(3)}")),
            lambda: self.overwrite("src/game.asm", game.replace(" CLC ", " CLC" + ":NOP" * rng.randrange(3))),
            lambda: self.overwrite("src/game.asm", game.replace(".secret\n LDA table,Y", " LDA table,Y\n.secret").replace("BNE secret", "BNE secret-3")),
            lambda: self.overwrite("src/extra.asm", rng.choice(["INX\n", "INY\n", "DEX\n"]) * 300),
            lambda: self.overwrite("src/picture.bin", bytes([rng.randrange(3)]) + bytes(range(101, 160))),
            lambda: self.overwrite("tools/scramble.py", script.replace("0x55", f"0x5{rng.randrange(3)}")),
            lambda: self.overwrite("refs/plain/LEVEL.bin", rng.choice(["level one", "level two"])),
            lambda: self.write("SRC/extra.asm", "TAX\n") if rng.randrange(2) else shutil.rmtree(self.folder / "SRC", ignore_errors=True),
            lambda: settings.__setitem__(slice(None), rng.choice([[], ["lives=max"], ["variant=deluxe"], ["--listing"]])),
            lambda: self.install_ca65(rng.choice(["", "s/^INX/INY/", "s/^CLC/CLV/"])),
        ]
        seen = set()
        for turn in range(60):
            (edits[turn] if turn < len(edits) else rng.choice(edits))()
            cached = self.outcome(settings, "cache")
            self.assertEqual(cached, self.outcome(settings, f"cold{turn}"), f"turn {turn}")
            seen.add(repr(cached))
        self.assertGreater(len(seen), 30)

    def test_nothing_runs_when_nothing_changed(self):
        self.lave("build")
        runs = (self.tools / "ca65.log").read_text()
        written = os.stat(self.folder / self.IMAGE)
        self.lave("build")
        self.assertEqual((self.tools / "ca65.log").read_text(), runs)
        self.assertEqual(os.stat(self.folder / self.IMAGE).st_ino, written.st_ino)

    def test_a_damaged_entry_is_a_miss(self):
        rng = random.Random(2)
        good = self.outcome([], "cache")
        for damage in (lambda data: data[:len(data) // 2], lambda data: b"", lambda data: data[:-9] + rng.randbytes(9)):
            for entry in (self.scratch / "cache").iterdir():
                entry.write_bytes(damage(entry.read_bytes()))
            self.assertEqual(self.outcome([], "cache"), good)
