"""Generated sources of various shapes. Each function takes a size and gives {file name: text}."""

import random

LINES_PER_BANK = 6000


def instruction(rng, labels):
    return rng.choice([
        f"LDA #{rng.randrange(256)}", f"STA &{rng.randrange(256):02X}", f"LDA &{rng.randrange(0x200, 0x800):X},X",
        f"JSR {rng.choice(labels)}", f"ADC (&{rng.randrange(255):02X}),Y", "INX", "CLC", "ASL A",
        f"EQUB {rng.randrange(256)}, LO({rng.choice(labels)})",
    ])


def banks(count, per_bank, line):
    """`count` calls of `line(bank, index)`, in banks that share their addresses."""
    text = []
    for bank, first in enumerate(range(0, count, per_bank)):
        text.append("ORG &8000")
        text += (line(bank, index) for index in range(min(per_bank, count - first)))
        text += [f'SAVE "bank{bank}", &8000, P%', "CLEAR &8000, &10000"]
    return "\n".join(text) + "\n"


def game(lines):
    """A banked game with no macros: a label every ten lines, and a comment on every other one."""
    rng = random.Random(lines)

    def line(bank, index):
        if index % 10 == 0:
            return f".r{bank}_{index}"
        near = [f"r{bank}_{10 * rng.randrange(index // 10 + 1)}"]
        return f" {instruction(rng, near):24}" + "\\ what this line is for" * (index % 2)

    return {"main.asm": banks(lines, LINES_PER_BANK, line)}


def labels(count):
    return {"main.asm": banks(count, LINES_PER_BANK, lambda bank, index: f".l{bank}_{index} EQUW l{bank}_{index // 2}")}


def macros(calls):
    head = "MACRO put a, b\n IF a > b\n  LDA #a\n ELSE\n  LDX #b EOR 7\n ENDIF\nENDMACRO\n"
    return {"main.asm": head + banks(calls, LINES_PER_BANK, lambda bank, i: f"put {(i + bank) % 251}, {i % 241}")}


def tables(entries):
    return {"main.asm": banks(entries // 256, 60, lambda bank, i: f"FOR n, 0, 255\n EQUB 127.5 + 127 * SIN(n / {i + bank + 9})\nNEXT")}


def includes(count):
    files = {f"part{i}.asm": f".part{i}\n LDA #{i % 256}\n JMP part{i // 2}\n" for i in range(count)}
    return {**files, "main.asm": banks(count, 3000, lambda bank, i: f'INCLUDE "part{bank * 3000 + i}.asm"')}


def saved_files(count):
    return {"main.asm": "".join(f'ORG &2000\nLDA #{i % 256}\nJMP {i}\nSAVE "file{i}", &2000, P%\nCLEAR &2000, P%\n' for i in range(count))}


def ten_lines(_):
    return {"main.asm": 'ORG &2000\n.start\nLDX #0\n.loop\nTXA\nJSR &FFEE\nINX\nBNE loop\nRTS\nSAVE "code", start, P%\n'}
