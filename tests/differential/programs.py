"""Seeded random programs in the BeebAsm dialect.

They are valid, bar the odd one that overflows something, and they avoid the cases in which lave
differs from BeebAsm on purpose (docs/beebasm.md).
"""

import random

IMPLIED = "BRK CLC CLD CLI CLV DEX DEY INX INY NOP PHA PHP PLA PLP RTI RTS SEC SED SEI TAX TAY TSX TXA TXS TYA"
LOADS = "ADC AND CMP EOR LDA ORA SBC"
BRANCHES = "BCC BCS BEQ BMI BNE BPL BVC BVS"
# Each template's {b} is a byte, {z} a known zero-page address, {a} any address.
INSTRUCTIONS = [
    (IMPLIED, ""),
    (LOADS + " CPX CPY LDX LDY", "#{b}"),
    (LOADS + " STA ASL LSR ROL ROR INC DEC BIT CPX CPY LDX LDY STX STY JMP JSR", "{a}"),
    (LOADS + " STA ASL LSR ROL ROR INC DEC LDY", "{a},X"),
    (LOADS + " STA LDX", "{a} , y"),
    (LOADS + " STA", "({b},X)"),
    (LOADS + " STA", "({b}),Y"),
    ("ASL LSR ROL ROR", "A"),
    ("STX", "{z},Y"),
    ("STY", "{z},X"),
    ("JMP", "(({a}) AND &FFFE)"),
]
INSTRUCTIONS_65C02 = [
    ("PHX PHY PLX PLY INA DEA", ""),
    ("INC DEC", "a"),
    ("BIT", "#{b}"),
    ("STZ CLR TRB TSB", "{a}"),
    ("STZ BIT", "{a},X"),
    (LOADS + " STA", "({b})"),
    ("JMP", "({a},X)"),
]
BASIC_WORDS = """PRINT P. GOTO G. GOSUB IF THEN ELSE FOR TO TOP NEXT REM DATA PAGE TIME TIMER PROC FN
DEF END ENDPROC ENDING RESTORE ON LET AND OR RND PI LEFT$( count a% A$ ` _x &FF &DEF &ff 10 32767
1.5 "PRINT" " * : , ; = + ( ) ' [ ] \\ E. L. RE. TR.""".split()


class Scope:
    def __init__(self, parent=None, labels=()):
        self.known = list(parent.known) if parent else []  # numbers that are defined already
        self.strings = list(parent.strings) if parent else []
        self.labels = (list(parent.labels) if parent else []) + list(labels)  # some lie ahead


class Program:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.count = 0
        self.macros = []
        self.is_65c02 = self.chance(0.3)
        self.lists = self.chance(0.4)
        self.files = {"blob": bytes(self.below(256) for _ in range(self.below(9)))}
        self.arguments = ["-i", "main.asm", "-D", f"GIVEN={self.below(999)}", "-S", "WORD=a=b"]
        self.arguments += [self.pick(["-d", "-dd"])] + ["-v"] * self.lists
        self.has_disc = self.chance(0.3)
        if self.has_disc:
            self.arguments += ["-do", "out.ssd", *self.pick([["-boot", "P0"], ["-opt", "2", "-title", "A TITLE 123"]])]
        self.files["main.asm"] = self.join(self.top_level()).encode()

    # Everything comes from random(), whose sequence is the same in every version of Python.
    def below(self, limit):
        return int(self.random.random() * limit)

    def chance(self, probability):
        return self.random.random() < probability

    def pick(self, choices):
        return choices[self.below(len(choices))]

    def cased(self, word):
        return word.lower() if self.chance(0.2) else word

    def name(self, stem):
        self.count += 1
        return f"{stem}{self.count}{self.pick(['', '', '', '%', '_'])}"

    def join(self, statements):
        text = ""
        for statement in statements:
            alone = statement.upper().startswith(("NEXT", "INCLUDE"))
            ends = ["\n", "\n\t", "\r\n", " \\ a: 'comment\n", ' ; "another\n']
            text += statement + self.pick(ends if alone else ends + [":", " : "])
        return text + "\n"

    def literal(self):
        value = self.below(self.pick([4, 16, 256, 3000]))
        forms = [f"{value}", f"&{value:X}", f"${value:x}", f"%{value:b}", f"{value}.{self.below(100)}"]
        return self.pick(forms + [f"0{value}", f"{value}E-1", f"1_{value % 10}", "'x'", "PI", "TRUE", "CPU"])

    def string(self, scope, depth=2):
        if depth <= 0 or self.chance(0.5):
            text = "".join(self.pick(["a", "B", "z", " ", "7", '""', "\t", "~"]) for _ in range(self.below(6)))
            return self.pick([f'"{text}"'] * 3 + scope.strings)
        inner = self.string(scope, depth - 1)
        number = self.number(scope, depth - 1)
        return self.pick([
            f"{inner}+{self.string(scope, depth - 1)}", f"UPPER$({inner})", f"lower$({inner})",
            f'LEFT$({inner}+"ab",2)', f'RIGHT$("ab"+{inner},{self.below(3)})',
            f'MID$({inner}+"a",{1 + self.below(2)},{self.below(9)})', f"STRING$({self.below(3)},{inner})",
            f"STR$({number})", f"STR$~({number})", f"CHR$(64+(({number}) AND 31))",
        ])

    def number(self, scope, depth=3, forward=False):
        """An expression whose value is well inside 32 bits."""
        if depth <= 0 or self.chance(0.25):
            names = scope.known + (scope.labels if forward else [])
            return self.pick([self.literal(), self.pick(names), self.pick(names), self.pick(["P%", "*", "1"])])
        x, y = (self.number(scope, depth - 1, forward) for _ in range(2))
        if self.chance(0.55):
            operator = self.pick("+ - + - = == <> != < <= > >= AND OR EOR".split())
            chain = f"{x} {self.cased(operator)} {y}"
            return self.pick([chain, chain, f"({chain})", f"({chain})" if forward else f"[{chain}]"])
        if self.chance(0.15):
            text = self.string(scope, depth - 1)
            return self.pick([f"LEN({text})", f'ASC({text}+"q")', f'VAL("{self.below(99)}.5x")',
                              f"({text} {self.pick(['<', '=', '>='])} {self.string(scope, 1)})",
                              f'EVAL("{self.pick(scope.known)}+"+"{self.below(9)}")'])
        return self.pick([
            f"LO({x})*LO({y})", f"-({x})", f"<({x})", f">({x})", f"hi({x})", f"NOT({x})", f"INT({x})",
            f"({x})/(ABS({y})+1)", f"({x}) DIV (LO({y})+1)", f"({x})MOD(LO({y})+1)", f"({x}) % -7",
            f"LO({x})<<(({y}) MOD 9)", f"({x})>>(({y}) AND 63)", f"-LO({x})^2", f"2^(({x}) MOD 9)^1",
            f"SGN({x})", f"SIN({x})*200", f"COS(RAD({x}))*99", f"DEG(ATN({x}))", f"SQR(ABS({x}))",
            f"LN(ABS({x})+1)", f"LOG(ABS({x})+1)*9", f"EXP(({x}) MOD 7)", f"ASN(SIN({x}))+ACS(0.5)",
            f"TAN(({x}) MOD 2)", f"RND(LO({x})+1)", "RND(1)*50",
        ])

    def byte(self, scope, forward=True):
        number = self.number(scope, 2, forward)
        return self.pick([f"LO({number})", f"HI({number})", f"0+({number}) AND 255", f"{self.below(256)}"])

    def address(self, scope):
        # A forward reference takes three bytes, so it must come to more than a byte.
        return self.pick([
            f"{self.pick(scope.labels)}+{self.below(3)}", self.byte(scope, False), f"{self.below(65536)}",
            f"&100 OR ({self.number(scope, 2, True)}) AND &FFF",
        ])

    def instruction(self, scope):
        mnemonics, template = self.pick(INSTRUCTIONS + INSTRUCTIONS_65C02 * self.is_65c02)
        operand = template.format(b=self.byte(scope), z=self.below(256), a=self.address(scope))
        return f"{self.cased(self.pick(mnemonics.split()))} {operand}".strip()

    def data(self, scope):
        directive = self.pick(["EQUB", "EQUS", "EQUW", "EQUD"])
        items = []
        for _ in range(1 + self.below(3)):
            number = self.number(scope, 3, True)
            if directive in ("EQUB", "EQUS"):
                items.append(self.pick([self.byte(scope), self.string(scope), f"-ABS({number})"]))
            else:
                items.append(number if directive == "EQUD" else f"({number}) MOD 65536")
        return f"{self.cased(directive)} {', '.join(items)}"

    def simple(self, scope):
        kind = self.below(20)
        if kind < 8:
            return [self.instruction(scope)]
        if kind < 13:
            return [self.data(scope)]
        if kind == 13:
            label = self.name("near")
            branch = f"{self.pick(BRANCHES.split() + ['BRA'] * self.is_65c02)} {label}"
            return self.pick([[branch, "NOP", f".{label}"], [f".{label} INX", branch]])
        if kind == 14 and not self.lists:
            return [f'PRINT "at", ~P%, {self.number(scope, 3, True)}, {self.string(scope)}']
        if kind == 15:
            return [f'ASM "LDA #"+STR$({self.byte(scope, False)})']
        first = 32 + self.below(80)
        return [self.pick([
            f"SKIP {self.below(5)}", f"ALIGN {1 << self.below(4)}", f"SKIPTO P%+{self.below(4)}",
            f"MAPCHAR {first}, {first + self.below(9)}, {self.below(256)}", f"MAPCHAR 'a', {self.below(256)}",
            f"RANDOMIZE {self.below(10**9)}", 'INCBIN "blob"', f"ASSERT {self.pick(scope.labels)} > 0",
        ])]

    def assignment(self, scope):
        if self.chance(0.2):
            name = self.name("text")
            statement = f"{name} = {self.string(scope)}"
            scope.strings.append(name)
            return [statement]
        name = self.name("value")
        statements = [f"{name} {self.pick(['=', '=?'])} ({self.number(scope)})/2", f"{name} =? 1"]
        scope.known.append(name)
        return statements[: 1 + self.below(2)]

    def nested(self, scope, depth):
        kind = self.below(4)
        if kind == 0:
            # The block hides a label, and refers to its own before it is defined.
            hides = self.pick([name for name in scope.labels if name not in scope.known] or [self.name("own")])
            outer = [f".{self.pick('*^' if depth == 3 else '^')}{self.name('out')}"] * self.chance(0.3)
            return ["{", *outer, *self.block(scope, depth - 1, [hides]), "}"]
        if kind == 1:
            inner = Scope(scope)
            inner.known.append(self.name("n"))
            bounds = self.pick(["0, 2", "3, 1", "2, 0, -1", "0, 0.3, 0.1", "-1, 1, 1.5"])
            return [f"FOR {inner.known[-1]}, {bounds}", *self.block(inner, depth - 1), self.cased("NEXT")]
        if kind == 2 and self.macros:
            name, count = self.pick(self.macros)
            return [f"{name} {', '.join(self.number(scope, 2) for _ in range(count))}".strip()]
        branches = [f"IF {self.number(scope)}"] + [f"ELIF {self.number(scope)}"] * self.below(2) + ["ELSE"] * self.below(2)
        statements = []
        for branch in branches:
            statements += [branch, *self.statements(Scope(scope), depth - 1, 2)]
        return statements + ["ENDIF"]

    def statements(self, scope, depth, most):
        statements = []
        for _ in range(self.below(most + 1)):
            kind = self.below(10)
            if kind == 0:
                statements += self.assignment(scope)
            elif kind < 3 and depth > 0:
                statements += self.nested(scope, depth)
            else:
                statements += self.simple(scope)
        return statements

    def block(self, parent, depth, labels=()):
        labels = [*labels, self.name("place")]
        scope = Scope(parent, labels)
        statements = []
        for label in labels:
            statements += [*self.statements(scope, depth, 4), f".{label}"]
            scope.known.append(label)
        return statements + self.statements(scope, depth, 3)

    def macro(self, top):
        name = self.name("m_")
        scope = Scope(top)
        parameters = [self.name("p") for _ in range(self.below(3))]
        scope.known += parameters
        body = self.block(scope, 1)
        if parameters and self.chance(0.3):
            smaller = ", ".join(f"({p} AND 3) - 1" for p in parameters)
            body += [f"IF ({parameters[0]} AND 3) > 0", f"{name} {smaller}", "ENDIF"]
        self.macros.append((name, len(parameters)))
        return [f"MACRO {name} {', '.join(parameters)}", *body, "ENDMACRO"]

    def basic_listing(self):
        lines, number = [], 0
        for _ in range(self.below(6)):
            number += 1 + self.below(300)
            words = [self.pick(BASIC_WORDS) for _ in range(self.below(9))]
            text = "".join(word + (" " if word[-1] in ".057" else self.pick(["", " "])) for word in words)
            start = self.pick([f"{number}", f"  {number} ", "", "  "]) + ("" if text[:1].isalpha() else "X")
            lines.append(start + text + self.pick(["\n", "\r\n", "\r"]))
        return "".join(lines).encode()

    def overlay(self, top, index, label):
        origin = self.pick([0x1900, 0x8000, 0x1900 + self.below(64), 0xC000])
        start, end = f"start{index}", f"end{index}"
        statements = [f"ORG {origin}", f".{start}", *self.block(top, 3), f".{label}", "RTS", f".{end}"]
        if self.chance(0.3):
            # These may cut instructions in two, and may read what only the first pass left.
            source = f"{start}+{self.below(4)}"
            statements.append(f"COPYBLOCK {source}, {source}+{self.below(40)}, {start}+{self.below(60)}")
        statements.append(f'SAVE "P{index}", {start}+{self.below(2)}, {end}+{self.below(40)}, {label}')
        if self.has_disc and self.chance(0.5):
            self.files[f"prog{index}"] = self.basic_listing()
            statements.append(self.pick([f'PUTBASIC "prog{index}"', f'PUTTEXT "prog{index}", "T.{index}", &FF1900',
                                         f'PUTFILE "prog{index}", {label}, 5']))
        return statements + [f"CLEAR &1900, {self.pick(['&10000', '&FF00'])}"]

    def top_level(self):
        labels = [self.name("far") for _ in range(1 + self.below(3))]
        top = Scope(labels=labels)
        top.known.append("GIVEN")
        top.strings.append("WORD")
        statements = [f"RANDOMIZE {self.below(10**9)}", f"CPU {int(self.is_65c02)}", "ORG &70"]
        for _ in range(self.below(3)):
            statements += [f".{self.name('zp')}"]
            top.known.append(statements[-1][1:])
            statements += [f"SKIP {self.below(3)}"]
        included = []
        for _ in range(self.below(4)):
            included += self.assignment(top) + self.macro(top)
        self.files["macros.asm"] = self.join(included).encode()
        statements.append('INCLUDE "macros.asm"')
        for index, label in enumerate(labels):
            statements += self.overlay(top, index, label)
        return statements
