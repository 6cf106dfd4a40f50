"""A small project in the shape of the Elite trees: a Makefile with variants, a loader that knows
the game's addresses as numbers, a script that scrambles by offset, and reference binaries."""

import shutil

from support import LaveTest

FILES = {
    "Makefile": """\
BEEBASM?=beebasm
PYTHON?=python
ifeq ($(lives), max)
  start-lives=9
else
  start-lives=3
endif
ifeq ($(variant), deluxe)
  number=2
  folder=deluxe
else
  number=1
  ifeq ($(tape), yes)
    folder=on-tape
  else
    folder=plain
  endif
endif
all:
\techo VARIANT=$(number) > src/options.asm
\techo LIVES=$(start-lives) >> src/options.asm
\t$(BEEBASM) -i src/loader.asm -v > out/log.txt
\t$(BEEBASM) -i src/game.asm -v >> out/log.txt
\t$(BEEBASM) -i src/level.asm -v >> out/log.txt
\t$(PYTHON) tools/scramble.py $(number)
\t$(BEEBASM) -i src/disc.asm -do discs/game-$(folder).ssd -title "A GAME"
ifneq ($(verify), no)
\t@$(PYTHON) tools/crc32.py refs/$(folder) out
endif
""",
    "src/loader.asm": "entry = &3016\nORG &1900\n.start LDX #0\nJSR entry\nJMP &3016\nSAVE \"out/LOADER.bin\", start, P%\n",
    "src/game.asm": """\
INCLUDE "src/options.asm"
LEVEL = &3080
MACRO filler count
 FOR n, 1, count
  EQUB n*7 AND 255
 NEXT
ENDMACRO
ORG &3000
.first
 LDA #LIVES
 LDX #VARIANT
 CLC \\ early
 JSR draw
.table
 filler 14
.entry
 LDY #0
.secret
 LDA table,Y
 STA &70
 INY
 BNE secret
 SEC \\ late
.draw
 LDA LEVEL
 INCBIN "src/picture.bin"
 RTS
.finish
PRINT "secret_end = ", ~finish
SAVE "out/GAME.plain.bin", first, finish
""",
    "src/picture.bin": bytes(range(100, 160)),
    "src/level.asm": 'ORG &3080\nEQUS "level one"\nSAVE "out/LEVEL.bin", &3080, P%\n',
    "src/disc.asm": 'PUTFILE "out/LOADER.bin", "Loader", &1900\nPUTFILE "out/GAME.bin", "Game", &FF3000, &FF3016\n',
    "tools/scramble.py": """\
from __future__ import print_function
import sys
load = 0x3000
start = 0x3018  # secret
secret_end = 0x3061
key = 0x55
data = bytearray(open("out/GAME.plain.bin", "rb").read())
for n in range(start, secret_end):
    data[n - load] ^= key
open("out/GAME.bin", "wb").write(data)
print("scrambled", sys.argv[1])
""",
    "tools/crc32.py": "raise SystemExit('lave compares the files itself')\n",
    "out/README.md": "",
    "discs/README.md": "",
}


def scrambled(plain, start, end):
    return bytes(byte ^ 0x55 if start <= 0x3000 + i < end else byte for i, byte in enumerate(plain))


def game_bytes(variant):
    return (bytes([0xA9, 3, 0xA2, variant, 0x18, 0x20, 0x21, 0x30]) + bytes(n * 7 for n in range(1, 15))
            + bytes.fromhex("a000 b90830 8570 c8 d0f8 38 ad8030") + FILES["src/picture.bin"] + b"\x60")


class GameTest(LaveTest):
    IMAGE = "lave-out/plain/game-plain.ssd"

    def setUp(self):
        super().setUp()
        for name, contents in FILES.items():
            self.write(name, contents)
        for folder, variant in (("plain", 1), ("on-tape", 1), ("deluxe", 2)):
            self.write(f"refs/{folder}/LOADER.bin", bytes.fromhex("a200 201630 4c1630"))
            self.write(f"refs/{folder}/LEVEL.bin", b"level one")
            self.write(f"refs/{folder}/GAME.plain.bin", game_bytes(variant))
            self.write(f"refs/{folder}/GAME.bin", scrambled(game_bytes(variant), 0x3018, 0x3061))

    def edit(self, name, old, new):
        text = self.read(name).decode()
        self.assertIn(old, text)
        self.write(name, text.replace(old, new, 1))

    def built(self, name, variant="plain"):
        return self.read(f"lave-out/{variant}/out/{name}")

    def project_files(self):
        return {path: data for path, data in self.files().items() if not path.startswith("lave-out")}

    def images(self):
        return sorted(path for path in self.files() if path.endswith((".ssd", ".nes")))

    def forget(self):
        shutil.rmtree(self.scratch / "cache", ignore_errors=True)
        shutil.rmtree(self.folder / "lave-out", ignore_errors=True)
