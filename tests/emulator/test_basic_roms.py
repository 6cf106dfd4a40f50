"""Compares lave with the real BASIC ROMs in jsbeeb, on random programs, and boots sources/basic.

BASIC_SEEDS=FIRST:COUNT chooses other programs, or more of them.
"""

import math
import os
import sys
from pathlib import Path

import basic_random
from basic_random import DONE, END, IN_EMULATOR, START
from emulator import Bbc
from programs import SOURCES

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "e2e"))
from support import LaveTest  # noqa: E402

FIRST_SEED, SEEDS = map(int, os.environ.get("BASIC_SEEDS", "0:8").split(":"))


class RandomPrograms(LaveTest):
    def run_in_emulator(self, bbc, page, program):
        bbc.write(page, program)
        bbc.write(START, bytes(END - START))
        bbc.write(DONE, b"\0")
        bbc.write(IN_EMULATOR, b"\1")
        bbc.paste("OLD\rRUN\r")
        bbc.run_until_memory(DONE, b"\1", frames=2000)
        bbc.run(2)
        return bbc.read(START, END - START)

    def compare(self, model, version, page, seeds):
        self.write("empty.txt", "")
        self.lave("pack", "-o", "blank.ssd", "empty.txt=EMPTY,0,0")
        with Bbc(self.folder / "blank.ssd", model) as bbc:
            bbc.run(100)
            for seed in seeds:
                self.write("p.bas", basic_random.program(seed, basic_4=version == 4))
                self.lave("basic", "tokenise", "p.bas", "-o", "p.tok")
                options = ["--basic", version, "--page", f"{page:X}"]
                self.lave("basic", "run", "p.bas", "-o", "out", *options)
                ours = self.read("out/OUT")
                real = self.run_in_emulator(bbc, page, self.read("p.tok"))
                self.assertGreater(len(real[:0x1800].rstrip(b"\0")), 500)
                first = next((i for i, (a, b) in enumerate(zip(ours, real)) if a != b), 0)
                around = slice(max(first - 8, 0), first + 24)
                with self.subTest(seed=seed, address=f"{START + first:X}"):
                    self.assertEqual(ours[around].hex(" "), real[around].hex(" "))
                    self.assertEqual(ours, real)

    def test_basic_2_on_a_model_b(self):
        self.compare("b", 2, 0x1900, range(FIRST_SEED, FIRST_SEED + SEEDS))

    def test_basic_4_on_a_master(self):
        self.compare("master", 4, 0xE00, range(FIRST_SEED, FIRST_SEED + (SEEDS + 3) // 4))


class Example(LaveTest):
    def test_boots_and_draws_its_message_on_a_wave(self):
        self.lave("build", SOURCES / "basic", "variant=choppy", "-o", "out")
        (image,) = self.folder.rglob("wave.ssd")
        with Bbc(image) as bbc:
            bbc.boot()
            bbc.run(200)
            screen = bbc.read(0x7C00, 40 * 25)
        rows = [int(12.5 - 8 * math.sin(2 * math.pi * 3 * x / 40)) for x in range(37)]
        shown = bytes(screen[40 * row + x] for x, row in enumerate(rows))
        self.assertEqual(shown, b"ASSEMBLED BY BBC BASIC, CA65 AND LD65")
