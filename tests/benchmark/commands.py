"""lave's other commands, and generated inputs for them."""

import random

import shapes

# In an order in which each finds the files that it needs.
COMMANDS = {
    "build --listing --symbols": "build main.asm --listing --symbols -o built",
    "size": "size main.asm",
    "export": "export main.asm -o exported",
    "pack, disc": "pack -o disc.ssd files",
    "pack, tape": "pack -o tape.uef files",
    "image ls": "image ls disc.ssd",
    "image get": "image get disc.ssd -o unpacked",
    "image put": "image put disc.ssd files/F0 --replace",
    "verify --against": "verify new.bin --against old.bin",
    "image rm": "image rm disc.ssd F0",
    "patch make, BPS": "patch make old.bin new.bin -o change.bps",
    "patch apply, BPS": "patch apply change.bps old.bin -o from-bps.bin",
    "patch make, IPS": "patch make old.bin new.bin -o change.ips",
    "patch apply, IPS": "patch apply change.ips old.bin -o from-ips.bin",
    "gfx export": "gfx export nes old.bin -o tiles.png",
    "gfx import": "gfx import nes tiles.png -o tiles.bin",
    "basic tokenise": "basic tokenise program.bas -o program.tok",
    "basic list": "basic list program.tok",
    "basic run": "basic run program.bas -o saved",
}

SIZES = {
    "small": {"lines": 100, "files": 1, "kibibytes": 8, "basic_lines": 10},
    "large": {"lines": 100_000, "files": 31, "kibibytes": 1024, "basic_lines": 800},
}


def basic_program(lines):
    body = [f"DIM C% {5 * lines}", "FOR I%=0 TO 2 STEP 2:P%=C%:[OPT I%",
            *(f"LDA #{i % 256}:JSR last" for i in range(lines)),
            ".last RTS:]:NEXT", 'OSCLI "SAVE CODE "+STR$~C%+" "+STR$~P%']
    return "".join(f"{number} {line}\n" for number, line in enumerate(body, 1))


def write_inputs(folder, lines, files, kibibytes, basic_lines):
    rng = random.Random(1)
    (folder / "main.asm").write_text(shapes.game(lines)["main.asm"])
    (folder / "program.bas").write_text(basic_program(basic_lines))
    (folder / "files").mkdir()
    for index in range(files):
        (folder / f"files/F{index}").write_bytes(rng.randbytes(6 * 1024))
        (folder / f"files/F{index}.inf").write_text(f"$.F{index} 1900 1900\n")
    old = rng.randbytes(kibibytes * 1024)
    (folder / "old.bin").write_bytes(old)
    (folder / "new.bin").write_bytes(old[:1000] + b"\xea\xea\xea" + old[1000:])
