"""Seeded random BBC BASIC programs, for comparing lave with a real BASIC.

Each program fills memory from START to END with its results, including the number and line of every
error, and then saves it as OUT. In an emulator, which is read directly, it only sets DONE.
"""

import random

START, CODE, END = 0x5000, 0x6800, 0x7000
DONE, IN_EMULATOR = 0x8E, 0x8F
SIZE = 9000  # characters, which leaves a Model B room for the variables

# The first variable lies three bytes above LOMEM, so PROCr can copy all five of its bytes.
PRELUDE = f"""\
1 HIMEM=&{START:X}:r=0:W%=HIMEM:@%=&90A:r=RND(-SEED)
2 a=1.5:b=-0.37:c=1234.5678:i%=7:j%=-300:k%=123456:s$="":t$="Elite":u$="6502"
3 DIM v(5),w%(2,3),x$(3),blk 20:!blk=0
4 ON ERROR PROCi(ERR):PROCi(ERL):GOTO L%+1
5 GOTO 100
10 DEF PROCr(r):!W%=LOMEM!3:W%?4=LOMEM?7:W%=W%+5:ENDPROC
11 DEF PROCi(N%):!W%=N%:W%=W%+4:ENDPROC
12 DEF PROCs(r$):$W%=LEFT$(r$,40):W%!41=LEN r$:W%=W%+42:ENDPROC
13 DEF FNsum(a,n%) IF n%<=0 THEN =a ELSE =a+FNsum(a/3,n%-1)
14 DEF FNtwice(s$) LOCAL t$:t$=s$+s$:=t$
15 DEF FNmacro(n%):[OPT Z%:LDA #n% AND 255:JSR n%:]:=""
16 DEF FNopt(n%):[OPT Z%:EQUW n%:]:=Z%
17 PROCi(17):RETURN
18 PROCi(18):RETURN
19 DATA 1.25,-7,&FF,3E4, padded ,"a,b",,99
"""

OPERANDS = "a b c i% j% k% PI TRUE &80000000 v(2) w%(1,2) RND(1) RND(100) RND ?blk blk!0".split()
FUNCTIONS = "SIN COS TAN ATN ASN ACS LN LOG EXP SQR DEG RAD ABS INT SGN".split()
IMPLIED = "BRK CLC CLD CLI CLV DEX DEY INX INY NOP PHA PHP PLA PLP RTI RTS SEC SED SEI".split()
IMPLIED += "TAX TAY TSX TXA TXS TYA".split()
LOADS = "ADC AND CMP EOR LDA ORA SBC".split()
SHIFTS = "ASL LSR ROL ROR".split()
MISTAKES = ["LDA #256", "BNE P%+130", "STA (&100),Y", "JMP none", "LDX 1,X"]
BRANCHES = "BCC BCS BEQ BMI BNE BPL BVC BVS".split()


class Writer:
    def __init__(self, seed, basic_4):
        self.random = random.Random(seed)
        self.basic_4 = basic_4
        self.pick = self.random.choice
        self.between = self.random.randint

    def one_of(self, *makers):
        return self.pick(makers)()

    def literal(self):
        digits = str(self.between(0, 10 ** self.between(1, 12)))
        cut = self.between(0, len(digits))
        return self.pick(
            [
                digits,
                str(self.between(0, 20)),
                f"{digits[:cut]}.{digits[cut:]}",
                f"{self.random.uniform(0, 4):.{self.between(1, 9)}f}",
                f"{self.random.random():.6f}",
                f"{self.random.uniform(0, 10):.4f}E{self.between(-38, 37)}",
                f"&{self.between(0, 16 ** self.between(1, 8) - 1):X}",
            ]
        )

    def number(self, depth=3):
        if not depth:
            return self.one_of(self.literal, self.literal, lambda: self.pick(OPERANDS))
        x, y = self.number(depth - 1), self.number(self.between(0, depth - 1))
        return self.pick(
            [
                f"({x}{self.pick('+-*/')}{y})",
                f"{x} {self.pick('+-*/')}{y}",
                f"{x} {self.pick(['DIV', 'MOD', 'AND', 'OR', 'EOR'])} {y}",
                f"(({x}){self.pick(['<', '<=', '=', '<>', '>', '>='])}({y}))",
                f"{self.pick(FUNCTIONS)}({x})",
                f"{self.pick(FUNCTIONS)}({x})",
                f"(ABS({x})^{self.pick(['2', '-3', '0.5', '1.7', 'b', 'i%', '(1/3)', '70.25'])})",
                f"(-({x}))",
            ]
        )

    def string(self, depth=2):
        if not depth:
            word = "".join(self.random.choices("abAB 12.E-", k=self.between(0, 12)))
            return self.pick([f'"{word}"', '"say ""x"""', "s$", "t$", "u$", "x$(1)"])
        x, y, n, m = self.string(depth - 1), self.string(0), self.between(-1, 9), self.between(0, 5)
        return self.pick(
            [
                f"{x}+{y}",
                f"LEFT$({x},{n})",
                f"RIGHT$({x},{n})",
                f"MID$({x},{n})",
                f"MID$({x},{n},{m})",
                f"STRING$({m},{x})",
                f"FNtwice({x})",
                f"CHR$({self.between(33, 126)})",
                f"STR$~({self.between(-99, 99999)})",
            ]
        )

    def format(self):
        return f"&{self.between(0, 1)}0{self.between(0, 2)}0{self.between(0, 11):X}0A"

    def arithmetic(self):
        target = self.pick(["a", "b", "c", "i%", "j%", "k%", "v(2)", "w%(1,2)", "!blk"])
        return self.pick(
            [
                f"PROCr({self.number()})",
                f"PROCr({self.number(2)})",
                f"{target}={self.number(2)}:PROCr({target})",
                f"@%={self.format()}:PROCs(STR$({self.number(1)}))",
                f'PROCr(EVAL("{self.number(2)}"))',
                f'PROCr(VAL("{self.pick(["", "-", " +"])}{self.literal()}"))',
                f"PROCr(FNsum({self.number(0)},{self.between(0, 6)}))",
            ]
        )

    def table(self):
        function, start = self.pick(FUNCTIONS[:12]), self.random.uniform(-1, 1)
        scale = 1 if function in ("ASN", "ACS") else 10 ** self.between(-2, 2)
        if function in ("LN", "LOG", "SQR"):
            start = abs(start)
        step = f"{self.random.uniform(0.01, 0.1) * scale:.5f}"
        first = f"{start * scale:.5f}"
        return self.pick(
            [
                f"FOR x={first} TO {first}+4*{step} STEP {step}:PROCr({function} x):NEXT",
                f"FOR I%=1 TO 5:PROCi(8192*LOG(I%*{self.between(1, 64)})/LOG2):NEXT",
            ]
        )

    def strings(self):
        target = self.pick(["s$", "t$", "u$", "x$(1)", f"n{self.between(0, 99)}$"])
        x, y = self.string(), self.string(1)
        return self.pick(
            [
                f"{target}={x}:PROCs({target}):DIM Q% -1:PROCi(Q%)",
                f"PROCi(INSTR({x}+t$,LEFT$({self.string(0)},1),{self.between(0, 4)}))",
                f"PROCi({x}{self.pick(['<', '=', '>', '<>'])}{y}):PROCi(ASC({y}))",
                f"PROCi(LEN({x})):PROCi(VAL({y})>1)",
            ]
        )

    def control(self):
        n, name = self.between(0, 4), f"q{self.between(0, 999)}"
        return self.pick(
            [
                f"IF {self.between(0, 1)} IF {self.between(0, 1)} PROCi(1) ELSE PROCi(2):PROCi(3)",
                f"FOR I%={n} TO 1 STEP {self.pick([-1, 2])}:FOR J=1 TO 2:PROCi(I%*J):NEXT,",
                f"I%=0:REPEAT I%=I%+1:UNTIL I%>{n}:PROCi(I%)",
                f"ON {n} GOSUB 17,18 ELSE PROCi(-1)",
                f"ON {n} GOSUB 17,18,17:PROCi(0)",
                "READ r$:PROCs(r$)",
                "RESTORE 19:READ a,j%:PROCr(a*j%)",
                f"DIM {name}{self.pick(['%', '', '$'])}({n},1),{name} {n}:PROCi({name})",
                f"PROCr(v({self.between(-1, 7)}))",
            ]
        )

    def instruction(self):
        zero, wide = f"&{self.between(0, 255):X}", f"&{self.between(256, 0xFFFF):X}"
        address = self.pick([zero, wide, "near", "P%+3", f"{zero}+256*{self.between(0, 1)}"])
        load, gap = self.pick(LOADS), self.pick(["", " "])
        memory = [address, f"{address},X", f"{address},Y", f"({zero},X)", f"({zero}),Y"]
        choices = [
            self.pick(IMPLIED),
            self.pick(IMPLIED).lower(),
            f"{load} #{self.between(0, 255)}",
            f"{load}{gap}{self.pick(memory)}",
            f"{load.lower()} {self.pick(memory)}",
            f"STA {self.pick(memory)}",
            f"{self.pick(SHIFTS)}{gap}{self.pick(['A', address, address + ',X'])}",
            f"{self.pick(['INC', 'DEC', 'LDY'])} {self.pick(memory[:2])}",
            f"LDX {self.pick(['#1', address, address + ',Y', f'({zero})+1'])}",
            f"{self.pick(['CPX', 'CPY', 'BIT', 'STX', 'STY', 'JSR', 'JMP'])} {address}",
            self.pick([f"STX {zero},Y", f"STY {zero},X", f"JMP ({wide})"]),
            f"{self.pick(BRANCHES)} {self.pick(['near', f'P%+{self.between(-126, 129)}'])}",
            f"EQU{self.pick('BWD')} {self.between(-70000, 70000)} spare",
            self.pick(['EQUS "a:b"', f"EQUS FNmacro({wide})", f"OPT FNopt({wide})", "\\ note"]),
        ]
        if self.basic_4:
            choices += [
                self.pick(["PHX", "PHY", "PLX", "PLY", "INA", "DEA", "INC A", "DEC A", "BRA near"]),
                f"{self.pick(['STZ', 'CLR', 'BIT'])} {self.pick(memory[:2])}",
                self.pick([f"TSB {address}", f"TRB {address}", f"JMP ({wide},X)", "BIT #3"]),
                f"{load} ({zero})",
            ]
        return self.pick(choices)

    def assembler(self):
        body = [self.instruction() for _ in range(6)]
        body.insert(self.between(0, 6), ".near")
        if self.between(0, 9) == 0:
            body.append(self.pick(MISTAKES))
        passes, origin = self.pick([("0 TO 2", "W%"), ("4 TO 6", "&2E00")])
        return (
            f"near={origin}:FOR Z%={passes} STEP 2:P%={origin}:O%=W%:"
            f"[OPT Z%:{':'.join(body)}:]:NEXT:W%=W%+30:PROCi(P%)"
        )

    def running_instruction(self):
        zero, index = f"&7{self.between(2, 7)}", self.pick("XY")
        load = self.pick(LOADS)
        choices = [
            f"{load} #{self.between(0, 255)}",
            f"{self.pick(['ADC', 'SBC'])} #{self.between(0, 255)}",
            f"{load} {self.pick([zero, '(&70),Y', f'&{START:X},{index}'])}",
            f"{self.pick(SHIFTS)} {self.pick(['A', zero])}",
            f"{self.pick('INC DEC STA STX STY LDX LDY CPX CPY BIT'.split())} {zero}",
            self.pick("CLC SEC SED CLD CLV DEX DEY INX INY TAX TAY TXA TYA".split()),
            self.pick(["PHA:PLP", "PHP:PLA", f"{self.pick(BRANCHES)} P%+3:INX"]),
        ]
        if self.basic_4:
            extras = [f"TSB {zero}", f"TRB {zero}", f"STZ {zero}", "PHX:PLY", "PHY:PLX", "INA"]
            choices.append(self.pick(extras + ["DEA", "BIT #&C1", f"{load} (&70)"]))
        return self.pick(choices)

    def machine_code(self):
        body = ":".join(self.running_instruction() for _ in range(9))
        registers = ":".join(f"{name}%={self.between(0, 255)}" for name in "AXYC")
        return (
            f"!&70=&{START:X}:!&74=0:P%=&{CODE:X}:[OPT 2:CLV:{body}:CLI:CLD:RTS:]:"
            f"{registers}:PROCi(USR &{CODE:X}):PROCi(!&72):PROCi(!&74)"
        )


def program(seed, basic_4=False):
    """The listing. BASIC 4 has its own arithmetic, so its programs only assemble and call."""
    writer = Writer(seed, basic_4)
    kinds = [writer.assembler, writer.machine_code]
    if not basic_4:
        kinds += [writer.arithmetic] * 5 + [writer.table, writer.strings] * 2 + [writer.control]
    body = []
    while sum(map(len, body)) < SIZE:
        line = writer.pick(kinds)()
        if len(line) < 220:
            body.append(f"L%={100 + len(body)}:{line}")
    body += [f"?&{DONE:X}=1:IF ?&{IN_EMULATOR:X} END", f"*SAVE OUT {START:X} {END:X}"]
    numbered = "".join(f"{100 + i} {line}\n" for i, line in enumerate(body))
    return PRELUDE.replace("SEED", str(seed + 1)) + numbered
