"""The dialect, through `lave asm`. Each expected value is worked out from docs/language.md."""

import sys

from support import LAVE, ROOT, LaveTest

sys.path.insert(0, str(ROOT / "tests/differential"))
import compare  # noqa: E402

# Source assembled at &2000, and the bytes that it gives.
BYTES = {
    "modes": ("LDA #1:LDA 2:LDA 2,X:LDA 2,Y:LDA &300:LDA (4,X):LDA (4),Y:LDX 5,Y:ASL A:JMP (&300)",
              "a901 a502 b502 b90200 ad0003 a104 b104 b605 0a 6c0003"),
    "65C02": ("CPU 1:STZ 1:CLR &300,X:INA:DEC A:LDA (2):BIT #3:JMP (&300,X):BRA P%:JMP (&3FF)",
              "6401 9e0003 1a 3a b202 8903 7c0003 80fe 6cff03"),
    "A is a symbol without that mode": ("A = 7:LDA A:INC A", "a507 e607"),
    "a macro body follows the CPU": ("A = 7:MACRO up:INC A:ENDMACRO:up:CPU 1:up", "e607 1a"),
    "no spaces, any case": ("x=5:stax:ldx#x MOD3:forn,1,2\nequbn\nnext", "8505 a202 01 02"),
    "names are not reserved": ("ORG = 1:RTS = 2:.X EQUB ORG, RTS:JMP X", "01 02 4c0020"),
    "branch limits": (".b SKIP 126:BNE b:BEQ P%+129", "00" * 126 + "d080 f07f"),
    "forward references": ("JMP f:LDA #HI(f):STX z,Y:EQUW f:.f z = 9", "4c0920 a920 9609 0920"),
    "a quoted separator after one": ("EQUB LO(f), ';', \":,\":EQUB EVAL(\"f\") AND 255:.f", "05 3b 3a2c 05"),
    "small negative immediate": ("LDA #-3", "a9fd"),
    "brackets": ("LDA [1+2]*3:LDA #(1+2)*3", "a509 a909"),
    "literals": ("EQUB 010, &1f, $F0, %1_01, 25E-1*2, .5*4, 'a', '''", "0a 1f f0 05 05 02 61 27"),
    "precedence": ("EQUB -2^2, 2^3^2, 1+2<<3, 1 OR 2 EOR 3, >&1234+1, 7 DIV 2*2, 1<2=-1", "04 40 11 00 13 06 ff"),
    "integers": ("EQUB -7 DIV 2, -7 MOD 2, -1>>40, 4<<-1, INT(-2.7), NOT(1), &FFFFFFFF=-1", "fd ff 00 02 fe fe 00"),
    "fractions survive": ("half = 7/2:EQUB half*2, half", "07 03"),
    "wrapping": ("EQUB -200:EQUW -2, &FFFF1234:EQUD -2", "38 feff 3412 feffffff"),
    "P% moves in a list": ("EQUW P%, *", "0020 0220"),
    "maths": ("EQUB SQR(81), ABS(-3), SGN(-9), LOG(1000)+.5, DEG(ATN(1))+.5, 100*SIN(RAD(30))+.5, EXP(LN(8))+.5", "09 03 ff 03 2d 32 08"),
    "strings": ('EQUS "a""b", UPPER$("c")+LOWER$("D"), MID$("wxyz",2,2), LEFT$("ab",1), RIGHT$("ab",1), STRING$(2,"-")',
                "612262 4364 7879 61 62 2d2d"),
    "string conversions": ('EQUS STR$(1.5), STR$~(255), CHR$(65):EQUB LEN("abc"), ASC("A"), VAL("12x"), "a"<"ab"', "312e35 4646 41 03 41 0c ff"),
    "a tab is a space": ('EQUS "a\tb"', "612062"),
    "MAPCHAR": ("MAPCHAR 'a','c',1:MAPCHAR 'z',9:EQUS \"abcz\":EQUB 'a'", "01020309 61"),
    "RND": ("RANDOMIZE 1:EQUB RND(256), RND(256)", "30 83"),
    "ASM": ('n = 3:ASM "LDA #"+STR$(n+1):ASM "inx"', "a904 e8"),
    "padding": ("NOP:ALIGN 4:NOP:SKIP 1:SKIPTO &2008:NOP", "ea000000 ea 00 0000 ea"),
    "conditions": ("IF 0.5\nEQUB 1\nIF 1\nrubbish ' \"ENDIF\"\nELSE\nENDIF\nELIF 2\nEQUB 2\nELSE\nEQUB 3\nENDIF", "02"),
    "loops": ("FOR n,5,0\nEQUB n\nNEXT\nFOR n,0,1,0.1\nEQUB n*10\nNEXT", "05 0001020304050607070909"),
    "nested loops on one line": ("FOR a,1,1:FOR b,2,2:EQUB a,b:NEXT:NEXT", "0102"),
    "scopes": (".x {JMP x:.x:.*g {.^up}JMP up}JMP x:JMP g", "4c0320 4c0320 4c0020 4c0320"),
    "defaults": ("a=1:a=?2:{a=?3:EQUB a}EQUB a", "03 01"),
    "a copy keeps the outer value": ("v=1:{c=v:EQUB c,v:v=2}", "01 02"),
    "macros": ('MACRO down n, s\nIF n\nEQUS s:down n-1, s+"+"\nENDIF\nENDMACRO\ndown 2, "x"', "78 782b"),
    "macros see their caller": ("MACRO show:EQUB k:ENDMACRO:k=1:show:{k=2:show}show", "01 02 01"),
    "a repeated call still sees its address": ("MACRO at:EQUB LO(P%):ENDMACRO:at:at:at", "00 01 02"),
    "a repeated call still sees MAPCHAR": ("MACRO t:EQUS \"a\":ENDMACRO:t:MAPCHAR 'a',1:t", "61 01"),
    "a repeated call with a local": ("MACRO m x:y=x*2:EQUB y, f:ENDMACRO:m 1:f=7:m 1:m 1:m f", "0207 0207 0207 0e07"),
    "a repeated call that hides a name": ("v=1:MACRO m:EQUB v:v=2:ENDMACRO:m:m", "02 02"),
    "a macro named like a directive": ("MACRO clear_all:EQUB 9:ENDMACRO:clear_all", "09"),
    "COPYBLOCK": ("NOP:.to SKIP 3:ORG &400:JMP P%:COPYBLOCK &400,P%,to:ORG to+3", "ea 4c0004"),
    "COPYBLOCK parts an instruction": ("LDA &1234:LDX #5:COPYBLOCK &2003,&2004,&2001", "ada212 a205"),
    "CLEAR": ("LDA #1:CLEAR &2000,P%:ORG &2001:INX", "00e8"),
    "ORG jumps a guard": ("GUARD &2001:NOP:.g:ORG g+1:NOP", "ea00ea"),
}

# Source that assembles with a warning, since BeebAsm silently gives other bytes.
WARNINGS = {
    "FOR n,1,2:EQUB n:NEXT:RTS": ("010260", "every trip"),
    "EQUS CHR$(13), CHR$(200)": ("0dc8", "junk"),
    "EQUB 1+<-5": ("fc", "before a sign"),
    "EQUB &FFFFFF80": ("80", "BeebAsm emits 0"),
    "MACRO skip2:NOP:ENDMACRO:skip2": ("ea", "SKIP 2"),
}

# Source, then the line and column of its error, and part of the message.
ERRORS = [
    (".start\nJMP strat", "2:5", "'strat' is not defined; did you mean 'start'?"),
    ("{\n.inner\n}\nJMP inner", "4:5", "not defined in this scope"),
    ("a = b\nb = 1", "1:5", "an assignment cannot refer forward"),
    ("IF later\nENDIF\nlater=1", "1:4", "IF cannot refer forward"),
    ("a=1\na=1", "2:1", "'a' is already defined"),
    ("P% = 1", "1:1", "ORG sets the address"),
    ("LAD #1", "1:1", "did you mean 'LDA'"),
    ("loop:\n", "1:1", "a label is written '.loop'"),
    ("PHX", "1:1", "needs CPU 1"),
    ("LDA (1)", "1:5", "needs CPU 1"),
    ("STA #1", "1:5", "there is no instruction 'STA #value'"),
    ("ASL", "1:1", "write A for the accumulator"),
    ("NOP 1", "1:5", "takes no operand"),
    ("LDA (1+2)*3", "1:10", "group with [ ]"),
    (".a JMP .a", "1:8", "a dot only where it is defined"),
    ("LDA 1,Z", "1:7", "expected X or Y"),
    ("LDA #256", "1:6", "must fit in a byte"),
    ("LDA #-129", "1:7", "must fit in a byte"),
    ("LDA -1", "1:6", "cannot be negative"),
    ("JMP (&12345)", "1:6", "at most &FFFF"),
    ("LDA (256),Y", "1:6", "zero-page"),
    ("JMP (&20FF)", "1:6", "high byte from &2000"),
    ("BNE P%+130", "1:5", "out of range by 1 byte"),
    ("ORG 999\nBNE P%-130", "2:5", "out of range by 4 bytes"),
    ("ORG 999\nLDA v\nv = 1", "2:5", "took 3 bytes in the first pass"),
    ("CLEAR 0,&1000\nORG 999\nLDA v\n.end\nv = 1", "4:1", "'end' moved from &03EA"),
    ("GUARD 2\nEQUD 0\nNOP", "2:1", "crosses the guard at &0002 by 3 bytes"),
    ("SKIP 5\nORG 3\nEQUD 0", "3:1", "overlaps 2 bytes already assembled, from &0003"),
    ("ORG &FFFF\nLDA #1", "2:1", "past the end of memory by 1 byte"),
    ("GUARD 9\nCOPYBLOCK 0,4,7", "2:1", "crosses the guard at &0009 by 2 bytes"),
    ("COPYBLOCK 0,4,&FFFE", "1:1", "past the end of memory"),
    ("CLEAR 5,4", "1:9", "before its start"),
    ("NOP:NOP:SKIPTO 1", "1:9", "passes &0001 by 1 byte"),
    ("SKIP 1-P%-2", "1:6", "cannot go back"),
    ("ALIGN 3", "1:7", "power of two"),
    ("EQUB 256", "1:6", "does not fit in a byte"),
    ("EQUW &10000", "1:6", "two bytes"),
    ("EQUD 2^32", "1:6", "32-bit integer"),
    ("EQUB &100000000", "1:6", "more than 32 bits"),
    ("EQUB 1__0", "1:7", "between two digits"),
    ("EQUB 1/0", "1:7", "division by zero"),
    ("EQUB &80000000 DIV -1", "1:16", "overflows"),
    ("EQUB SQR(-1)", "1:6", "SQR cannot take"),
    ("EQUB 0^-1", "1:7", "out of range"),
    ("EQUB SNI(1)", "1:6", "did you mean 'SIN'"),
    ('EQUS "a"+1', "1:9", "cannot be combined"),
    ('EQUS LEFT$("a",2)', "1:6", "a length of 2"),
    ("EQUS LEN(1)", "1:6", "needs a string"),
    ('EQUS "open', "1:6", "no closing quote"),
    ("EQUS “quoted”", "1:6", "not ASCII text"),
    ("EQUB 1 2", "1:8", "found '2'"),
    ("ORG 1,2", "1:8", "takes 1 value, not 2"),
    ('ASM "NOP:NOP"', "1:5", "one instruction"),
    ('EQUB EVAL("1+")', "1:6", "in EVAL"),
    ("ASSERT 1, e < 1\nNOP:.e", "1:11", "assertion is false"),
    ('SOURCELINE 40, "high.c"\n\nERROR "stop here"', "high.c:41:1", "stop here"),
    ("ELSE", "1:1", "has no IF"),
    ("IF 1\nELSE\nELIF 1\nENDIF", "3:1", "cannot follow ELSE"),
    ("IF 0\n", "1:1", "no ENDIF"),
    ("FOR n,1,2\n}", "2:1", "has no '{'"),
    ("{\n", "1:1", "has no '}'"),
    ("FOR n,1,2\n.*out\nNEXT", "2:1", "outside its loop"),
    ("MACRO m\nMACRO n\nENDMACRO", "2:1", "inside another"),
    ("MACRO m a\nENDMACRO\nm", "3:1", "takes 1 value, not 0"),
    ("MACRO ldax\nENDMACRO", "1:7", "unless -w"),
    ('INCLUDE "absent.asm"', "1:9", "cannot read 'absent.asm'"),
    ('INCBIN "."', "1:8", "Is a directory"),
    ("SAVE 0, 1", "1:1", "-o gives none"),
    ('SAVE "main.asm", 0, 1', "1:1", "overwrite an input"),
    ('SAVE "no/folder", 0, 1', "1:1", "cannot write"),
    # Limits
    ('INCLUDE "main.asm"', "1:1", "include itself"),
    ("MACRO m\nm\nENDMACRO\nm", "2:1", "without end"),
    ('s = "EVAL(s)"\nEQUB EVAL(s)', "2:6", "EVAL nests"),
    ("FOR n,1E20,1E21\nNEXT", "1:1", "would never end"),
    ("FOR n,0,1,0\nNEXT", "1:1", "would never end"),
    ("FOR n,0,1E15\nNEXT", "2:1", "million steps"),
    ("EQUB " + "1+" * 600000 + "1", r"1:\d+", "more than 1000000 values"),
    ("EQUB " + "(" * 300, "1:263", "nests more than"),
    ("MACRO m s\nm s+s\nENDMACRO\nm \"x\"", "2:4", "at most 16 MiB"),
]


class Language(LaveTest):
    def assemble(self, source, *flags):
        self.write("main.asm", f'ORG &2000\n{source}\nSAVE "out", &2000, P%\n')
        result = self.lave("asm", "-i", "main.asm", *flags)
        return self.read("out").hex(), result.stderr

    def test_bytes(self):
        for name, (source, expected) in BYTES.items():
            with self.subTest(name):
                self.assertEqual(self.assemble(source), (expected.replace(" ", ""), ""))
                self.assertEqual(self.assemble(source, "-v", "-dd")[0], expected.replace(" ", ""))

    def test_warnings(self):
        for source, (expected, message) in WARNINGS.items():
            with self.subTest(source):
                for _ in ("cold", "cached"):
                    actual, errors = self.assemble(source)
                    self.assertEqual(actual, expected)
                    self.assertRegex(errors, r"^main.asm:2:\d+: warning: ")
                    self.assertIn(message, errors)

    def test_errors(self):
        for source, place, message in ERRORS:
            with self.subTest(source[:60]):
                self.write("main.asm", source)
                errors = self.lave("asm", "-i", "main.asm", status=1).stderr
                first = errors.splitlines()[0]
                self.assertRegex(first, f"^(main.asm:)?{place}: error: ")
                self.assertIn(message, first)
                self.assertEqual(errors.count(": error: "), 1, errors)
                self.assertEqual(self.files(), {"main.asm": source.encode()})

    def test_an_error_shows_its_line_and_chain(self):
        self.write("lib.asm", "MACRO put n\n\tLDA #n\nENDMACRO\nFOR i, 255, 257\n put i\nNEXT\n")
        self.write("main.asm", 'INCLUDE "lib.asm"\nJMP nowhere\n')
        self.assertEqual(self.lave("-i", "main.asm", status=1).stderr, (
            "lib.asm:2:7: error: an immediate value must fit in a byte, and this is 256\n\tLDA #n\n\t     ^\n"
            "lib.asm:5:2: note: in macro 'put', called here\n put i\n ^\n"
            'main.asm:1:1: note: in the file included here\nINCLUDE "lib.asm"\n^\n'
            "main.asm:2:5: error: 'nowhere' is not defined\nJMP nowhere\n    ^\n"))

    def test_files_as_people_save_them(self):
        clean = 'INCLUDE "Lib/Part.asm" \\ a comment\nLDX #2\n'
        self.write("Lib/Part.asm", b"\xef\xbb\xbfLDA #1\r\n\x0c\r\n\x1a")
        for source in (clean, clean.replace("\n", "\r"), clean.replace("\n", "\r\n"), clean.replace(" ", "\t"),
                       clean.replace("Lib/Part", "lib\\PART"), "{" + clean + "}"):
            with self.subTest(source):
                self.assertEqual(self.assemble(source), ("a901a202", ""))
        self.write("Lib/part.asm", "")
        self.write("main.asm", 'INCLUDE "lib/PART.asm"')
        self.assertIn("could mean", self.lave("-i", "main.asm", status=1).stderr)
        self.write("main.asm", "NOP".encode("utf-16"))
        self.assertIn("UTF-16", self.lave("-i", "main.asm", status=1).stderr)

    def test_random_programs_give_what_beebasm_gave(self):
        # From: tests/differential/compare.py --count 150 -- beebasm (version 1.11)
        self.assertEqual(compare.digest([LAVE, "asm"], range(150)), "477d78933e8cd50cd2eb6cf60667c7c6f390b3ea76553dfe25286ace6097183c")
