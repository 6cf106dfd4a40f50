"""lave basic. tests/emulator/test_basic_roms.py compares its results with real BASIC's."""

import shutil

from support import ROOT, LaveTest

SAVE = 'OSCLI "SAVE OUT 3000 "+STR$~P%'


class BasicTest(LaveTest):
    def run_lines(self, *lines, options=(), status=0):
        """Lines without numbers count from 1."""
        self.write("p.bas", "".join(line + "\n" for line in lines))
        return self.lave("basic", "run", "p.bas", "-o", "out", *options, status=status)

    def printed(self, *lines, options=()):
        return self.run_lines(*lines, options=options).stdout

    def assembled(self, source, options=()):
        self.run_lines("FOR Z%=0 TO 2 STEP 2:P%=&3000", f"[OPT Z%:{source}", "]:NEXT", SAVE,
                       options=options)
        return self.read("out/OUT").hex(" ").upper()

    def tokenise(self, name, text):
        self.write("listing.txt", text)
        self.lave("basic", "tokenise", "listing.txt", "-o", name)


class Language(BasicTest):
    def test_expressions(self):
        cases = {
            "2+3*4^2": "50",
            "-2^2": "4",
            "-7 DIV 2": "-3",
            "-7 MOD 2": "-1",
            "&80000000 DIV 256": "0",
            "INT-2.5": "-3",
            "~&7FFFFFFF+1": "80000000",
            "65536*65536": "4.2949673E9",
            "NOT 1 OR 1<2 EOR 3": "-4",
            '"a""b"+CHR$65': 'a"bA',
            'MID$("elite",2,3)+LEFT$("xy",1)+RIGHT$("xy",1)+STRING$(2,"-")': "litxy--",
            'INSTR("banana","an",3);ASC"";LEN"abc";VAL" -1.5x"': "4-13-1.5",
            'EVAL("SQR(16)+&"+"A");STR$~255;SGN-3;ABS-3': "14FF-13",
            '"ab"<"abc";2>=2.5;1<>1;TRUE<=FALSE': "-100-1",
            "~PAGE;~HIMEM;TOP=LOMEM;INKEY(1);INKEY(-1);INKEY$(1)": "19007C00-1-10",
            "RND(-5);RND(1)=RND(0);RND(1)<1": "-5-1-1",
        }
        lines = [f"PRINT;{expression}" for expression in cases]
        self.assertEqual(self.printed(*lines).splitlines(), list(cases.values()))

    def test_print_layout(self):
        text = self.printed(
            'PRINT 1,"a";2:PRINT~255 16', 'PRINT "x";TAB(3);"y";SPC2;COUNT;TAB(1);"z";TAB(0,5)"w";',
            "VDU 31,65,66,23;65;0;0;0;67,10:COLOUR 1:CLS:SOUND 1,2,3,4", "@%=&20205:PRINT PI",
        )
        self.assertEqual(text, "         1a2\n        FF        10\nx  y  6\n z\nwC\n 3.14\n")

    def test_variables_arrays_and_indirection(self):
        text = self.printed(
            "DIM a(2,3),n%(1),s$(1),b% 9:LET a(2,3)=1.5:n%(1)=7.9:s$(1)=\"s\"",
            '!b%=&44434241:b%?4=13:PRINT;a(2,3);n%(1);s$(1);$b%;b%?1',
            '$b%="hi":PRINT;~b%!0 AND &FFFFFF;" ";b%-LOMEM',
            "CLEAR:A%=3:DIM b% -1:PRINT;A%;b%-LOMEM",
        )
        self.assertEqual(text, "1.57sABCD66\nD6968 109\n38\n")

    def test_control(self):
        text = self.printed(
            "FOR I%=1 TO 2:FOR J=1 TO 0 STEP -0.5:PRINT;I%;J;\" \";:NEXT,:FORK=5TO1:PRINT;K:NEXT K",
            "REPEAT I%=I%-1:UNTIL I%=0:GOSUB 9:ON2GOSUB(1+(1)),9:ON3GOTO1,1 ELSE PRINT \"on\"",
            'IF 0 IF 1 PRINT "no" ELSE PRINT "first else"',
            "IF 1 THEN 6 ELSE 5",
            "STOP",
            "x=1:PROCp(2,x):PRINT;x;FNf(5):READ a,b$:RESTORE 13:READ c$:PRINT;a;b$;c$",
            "TIME=0:REPEAT UNTIL TIME>100:IF R%=0 R%=1:GOTO (4+4)",
            "END",
            'PRINT "sub":RETURN',
            "DEF PROCp(x,y):LOCAL z$:PRINT;x;y;z$:ENDPROC",
            "DEF FNf(n) IF n=0 =1 ELSE =n*FNf(n-1)",
            "DATA 1+1, two",
            'DATA "th,ree"',
        )
        lines = ["11 10.5 10 21 20.5 20 5", "sub", "sub", "on", "first else", "21"]
        self.assertEqual(text.splitlines(), lines + ["1120", "2twoth,ree"])

    def test_input_takes_each_answer_and_then_empty_lines(self):
        text = self.printed(
            'INPUT "Go" a,b$:INPUT LINE c$:k$=GET$:INPUT d', "PRINT;a;b$;c$;k$;d;GET",
            options=["--input", "5,x", "--input", "p,q", "--input", "Y"],
        )
        self.assertEqual(text, "Go5,x\n?p,q\n?\n5xp,qY013\n")

    def test_definitions(self):
        options = ["-D", "A%=&10", "-D", 'name$="x"']
        self.assertEqual(self.printed("PRINT;A%;name$", options=options), "16x\n")
        self.assertIn("in -D A%=", self.run_lines("END", options=["-D", "A%="], status=1).stderr)

    def test_a_trapped_error_fails_the_run_only_if_it_is_reported(self):
        self.assertEqual(self.printed("ON ERROR PRINT;ERR;\" \";ERL:END", "READ a"), "42 2\n")
        result = self.run_lines("ON ERROR REPORT:END", "PRINT 1/0", status=1)
        self.assertEqual(result.stdout, "\nDivision by zero\n")
        self.assertIn("p.bas:2:6: error: Division by zero", result.stderr)

    def test_errors_name_the_cause_and_the_basic_line(self):
        cases = {
            "count=1:PRINT cuont": "No such variable: 'cuont'; did you mean 'count'?",
            'A%="x"': "Type mismatch",
            "x 1": "Mistake: expected '='",
            "PRINT (1": "Missing )",
            'PRINT "a': 'Missing "',
            "PRINT &g": "Bad HEX",
            "A%=1E10": "Too big",
            'a$=STRING$(200,"ab")': "String too long",
            "DIM a(3):a(4)=0": "Subscript: 4 is not from 0 to 3",
            "a(1)=0": "Array",
            "DIM a(1),a(1)": "Bad DIM",
            "DIM a 40000": "DIM space",
            "GOTO 7": "No such line: 7",
            "NEXT": "No FOR",
            "FOR I=1 TO 2:NEXT A%": "Can't Match FOR",
            "FOR I=1 TO 2:GOTO 250": "Too many FORs",
            "GOSUB 250": "Too many GOSUBs",
            "UNTIL 0": "No REPEAT",
            "RETURN": "No GOSUB",
            "ENDPROC": "No PROC",
            "=1": "No FN",
            "LOCAL a": "Not LOCAL",
            "PROCnone": "no line starts DEF PROCnone",
            "ON 2 GOTO 250": "ON range",
            "STOP": "STOP",
            "DIM a 9000:MODE 0": "Bad MODE",
            "DRAW 1,1": "lave does not support DRAW",
            "PRINT ADVAL(1)": "lave does not support ADVAL",
            "*RUN X": "lave does not support the command *RUN X",
            "A%=200:CALL &FFF4": "lave does not support OSBYTE &C8",
            "CALL &FFD1": "the code calls &FFD1",
            "PRINT ?&C000": "in ROM; supply a copy with --rom",
            "PRINT !&20E": "in the system's workspace",
            'MODE 4:PRINT "x":*SAVE PIC 5800 8000': "on the screen",
            "*LOAD NONE": "Not found: drive 0 has no file '$.NONE'",
            "*SAVE X 3000": "Bad address",
            "*DRIVE 9": "Bad drive",
            "BPUT#OPENIN\"NONE\",0": "Channel",
            "P%=PAGE:[OPT 2:RTS:]": "would overwrite the program",
            "LOMEM=PAGE:a=1": "lie inside the program",
            "P%=&3000:[OPT 2:LDA #-1:]": "Byte",
            "P%=&3000:[OPT 2:BNE P%+130:]": "Out of range: the branch goes 1 byte too far",
            "P%=&3000:[OPT 2:LDX 1,X:]": "Index",
            "P%=&3000:[OPT 2:JMP later:]": "No such variable: 'later'",
            "P%=&3000:[OPT 2:XYZ:]": "Syntax error",
            "?&3000=2:CALL &3000": "&02 is no instruction",
            "CALL &3000": "BRK at &3000",
        }
        for line, message in cases.items():
            with self.subTest(line):
                errors = self.run_lines("10 *SAVE EARLY 3000 +1", f"250 {line}", status=1).stderr
                self.assertRegex(errors, r"^p.bas:250:\d+: error: ")
                self.assertIn(message, errors)
                self.assertFalse((self.folder / "out").exists())

    def test_a_second_processor_cannot_save_the_other_ones_screen(self):
        self.assertEqual(self.printed("MODE 0:PRINT;~HIMEM", options=["--page", "800"]), "B800\n")
        result = self.run_lines("*SAVE PIC FFFF5800+100", options=["--page", "800"], status=1)
        self.assertIn("in the I/O processor", result.stderr)

    def test_an_error_in_a_call_shows_the_caller(self):
        errors = self.run_lines("10 PROCa(1)", "20 DEF PROCa(x):PROCa(\"s\")", status=1).stderr
        self.assertIn("p.bas:20:20: error: Arguments: argument 1 should be a number", errors)
        self.assertIn("p.bas:10:7: note: called from here", errors)

    def test_limits(self):
        endless = ["GOTO 1", "ON ERROR GOTO 1\nx", "!&3000=&30004C:CALL &3000", "RUN",
                   'CHAIN "p.bas"', 'REPEAT OSCLI"SAVE X 0 7000":UNTIL 0']
        for line in endless:
            errors = self.run_lines(line, options=["--limit", "100000"], status=1).stderr
            self.assertIn("still running after 100000 steps", errors)
        for lines in (["x=FNa", "DEF FNa=FNa"], ['a$="EVAL a$":x=EVAL a$']):
            self.assertIn("nest at most 2000 deep", self.run_lines(*lines, status=1).stderr)


class Assembler(BasicTest):
    def test_syntax(self):
        cases = {
            ".a LDA#1:lda a,X:AND(&70),Y:ORA(&70,X):EOR 5,Y": "A9 01 BD 00 30 31 70 01 70 59 05 00",
            "BNE on\\ \"comment:.on JMP(on):LDX(2)*3,Y spare": "D0 00 6C 02 30 B6 06",
            'EQUB 257:EQUW -2:EQUD 1:EQUS "a:"': "01 FE FF 01 00 00 00 61 3A",
        }
        for source, expected in cases.items():
            self.assertEqual(self.assembled(source), expected)

    def test_versions(self):
        options = ["-D", "ADDR=5", "-D", "A=6"]
        self.assertEqual(self.assembled("ASL ADDR:INC A", options), "0A E6 06")
        self.assertEqual(self.assembled("ASL ADDR:INC A", options + ["--basic", "4"]), "06 05 1A")
        self.assertEqual(self.assembled("ASL ADDR:INC A:STZ 1", options), "06 05 1A 64 01")
        self.assertEqual(self.assembled("INC A"), "1A")
        errors = self.run_lines("P%=&3000:[PHX:]", options=["--basic", "2"], status=1).stderr
        self.assertIn("a 65C02 instruction needs BASIC 4", errors)

    def test_offset_assembly_and_macros(self):
        self.run_lines(
            "FOR Z%=4 TO 6 STEP 2:P%=&900:O%=&3000",
            "[OPT Z%:JMP end:EQUS FNa:OPT FNb:.end:]:NEXT",
            "*SAVE D.Code 3000+5 FFFF0903 FFFF0900",
            "END",
            'DEF FNa:[OPT Z%:NOP:]:=""',
            "DEF FNb:?O%=7:O%=O%+1:P%=P%+1:=Z%",
        )
        self.assertEqual(self.files("out"), {
            "D.Code": bytes.fromhex("4C 05 09 EA 07"),
            "D.Code.inf": b"D.Code FFFF0900 FFFF0903 00000005 00\n",
        })

    def test_code_can_be_read_back_and_changed(self):
        self.run_lines("P%=&3000:[OPT 2:LDA #1:LDX #2:]", "?&3001=?&3002:?&3002=?&3002 EOR 2", SAVE)
        self.assertEqual(self.read("out/OUT"), bytes.fromhex("A9 A2 A0 02"))

    def test_listing(self):
        listed = "   20 3000               OPT %d\n   20 3000  A9 01        .a LDA #1\n"
        self.assertEqual(self.printed("20 P%=&3000:[OPT 1:.a LDA #1:]"), listed % 1)
        self.assertEqual(self.printed("20 P%=&3000:[OPT 2:.a LDA #1:]"), "")
        self.assertEqual(self.printed("20 P%=&3000:[OPT 2:.a LDA #1:]", options=["--listing"]),
                         listed % 2)


class MachineCode(BasicTest):
    def test_usr_and_call_with_parameters(self):
        text = self.printed(
            "P%=&3000:[OPT 2:.sum SED:ADC #&19:CLD:JSR P%+4:RTS:INX:PHX:PLY:RTS",
            ".bump LDA &601:STA &70:LDA &602:STA &71:LDA (&70):ASL A:STA (&70):RTS:]",
            "A%=&23:X%=4:C%=1:n%=21:CALL bump,n%:PRINT;~USR sum;\" \";n%",
        )
        self.assertEqual(text, "30050543 42\n")

    def test_an_error_from_brk_can_be_trapped(self):
        text = self.printed('P%=&3000:[OPT 2:BRK:EQUB 99:EQUS "Oh":BRK:]',
                            "ON ERROR PRINT;ERR:END", "CALL &3000")
        self.assertEqual(text, "99\n")

    def test_system_calls(self):
        self.write("rom", bytes(range(256)) * 64)
        text = self.printed(
            "A%=65:CALL &FFEE:CALL &FFE7:A%=&83:PRINT;~USR &FFF4 AND &FFFF00",
            "A%=&AC:!&70=USR &FFF4 DIV 256 AND &FFFF:A%=5:X%=&70:Y%=0:CALL &FFF1:PRINT;~?&74",
            '$&900="SAVE ONE 900+4":X%=0:Y%=9:CALL &FFF7',
            '$&900="ONE":!&70=&900:!&72=&3000:!&76=0:A%=255:X%=&70:Y%=0:CALL &FFDD',
            '$&900="TWO":!&7A=&3001:!&7E=&3003:A%=0:CALL &FFDD',
            "A%=&C0:X%=0:Y%=9:Y%=USR &FFCE AND 255:A%=USR &FFD7+1:CALL &FFD4:A%=0:CALL &FFCE",
            options=["--rom", "rom"],
        )
        self.assertEqual(text, "A\n190000\n2B\n")
        self.assertEqual((self.read("out/ONE"), self.read("out/TWO")), (b"SAVE", b"AB"))


class Files(BasicTest):
    def test_channels(self):
        text = self.printed(
            'f=OPENOUT "DATA":BPUT#f,1:PRINT#f,258,-10.0,"ab":CLOSE#f',
            'f=OPENUP "data":PTR#f=1:INPUT#f,a%,b,c$:PRINT;a%;b;c$;EOF#f;EXT#f;PTR#f',
            "PTR#f=17:CLOSE#0",
            'f=OPENIN "DATA":PRINT;BGET#f;OPENIN "NONE"',
        )
        self.assertEqual(text, "258-10ab-11616\n10\n")
        self.assertEqual(self.read("out/DATA").hex(), "014000000102ff000000a0840002626100")

    def test_commands(self):
        self.run_lines("*FX 4,1", "*| note", "*S.A 3000 3001", "*save B 3000+2", "*DELETE A",
                       "*RENAME B C", "*DIR :2.X", '*SAVE "$.C" 3000+3', "*SAVE ../../up 3000+1")
        files = {name: len(data) for name, data in self.files("out").items() if ".inf" not in name}
        self.assertEqual(files, {"C": 2, "drive2/C": 3, "%2E%2E%2F%2E%2E%2Fup": 1})

    def make_disc(self):
        """Two overlays in directory P, a joiner on drive 2, and a data file."""
        start = "1GOTO9\n2*L.TWO\n3GOTO9\n"
        self.tokenise("one", start + "9LOMEM=&2000:P%=&3000:[OPT2:.top NOP:]:GOTO2\n")
        self.tokenise("two", start + "9[OPT2:JMPtop:]:*SAVE PART 3000+4\n")
        loads = "1*LOAD PART\n2*LOAD :2.$.FONT 3004\n"
        self.tokenise("join", loads + "3?&3005=PAGE DIV256:P%=P%+2:" + SAVE)
        self.write("font", b"F")
        self.lave("pack", "-o", "s.dsd", "one=P.ONE,1100", "two=P.TWO,1100",
                  "--drive2", "join=S.JOIN,800", "--drive2", "font=P.FONT,0")

    def test_overlays_and_several_programs_from_a_disc(self):
        self.make_disc()
        before = self.read("s.dsd")
        command = ["basic", "run", "s.dsd", "P.ONE", "S.JOIN", "-o", "out"]
        self.assertIn(":2.S.JOIN:2:6: error: Not found", self.lave(*command, status=1).stderr)
        for supplied in (":2.P.FONT=FONT", "font=FONT"):
            self.lave(*command, "--file", supplied)
            self.assertEqual(self.read("out/P.OUT"), b"\xea\x4c\x00\x30F\x08")
        self.assertEqual(self.read("s.dsd"), before)
        self.assertIn("Not found", self.lave(*command, "--dir", "$", status=1).stderr)
        self.assertIn("    9[OPT2:JMPtop", self.lave("basic", "list", "s.dsd", "P.TWO").stdout)

    def test_chain_keeps_only_the_resident_integers(self):
        self.write("NEXT.bas", "ON ERROR PRINT;A%;ERR:END\nPRINT a\n")
        self.assertEqual(self.printed('A%=1:a=2:CHAIN "NEXT"'), "126\n")

    def test_a_changed_input_is_never_served_from_the_cache(self):
        self.write("DATA", "a")
        self.write("DATA.inf", "$.DATA 3000 3000")
        self.assertEqual(self.printed("*LOAD DATA", "PRINT;?&3000"), "97\n")
        self.write("DATA", "b")
        self.assertEqual(self.printed("*LOAD DATA", "PRINT;?&3000"), "98\n")

    def test_inputs_are_not_overwritten(self):
        self.write("PROG", "*SAVE PROG 3000+1\n")
        errors = self.lave("basic", "run", "PROG", "-o", ".", status=1).stderr
        self.assertIn("would overwrite an input", errors)
        self.assertEqual(self.read("PROG"), b"*SAVE PROG 3000+1\n")


class Text(BasicTest):
    def test_list_and_tokenise(self):
        self.tokenise("p", "10 P.TIME:GOTO 1000\n1000 REM PRINT\n")
        self.assertEqual(self.read("p")[:17].hex(), "0d000a0e20f1913ae5208d646843" + "0d03e8")
        self.assertEqual(self.lave("basic", "list", "p").stdout,
                         "   10 PRINTTIME:GOTO 1000\n 1000 REM PRINT\n")

    def test_text_as_editors_save_it(self):
        self.tokenise("clean", "10 a`=1\n11 PRINT a`\n")
        for text in ("\ufeff10\u00a0a£=1\r\n\r\n11\tPRINT\ta£", "\r10 a`=1\r11 PRINT a`\r"):
            self.tokenise("saved", text)
            self.assertEqual(self.read("saved"), self.read("clean"))

    def test_bad_files(self):
        self.tokenise("whole", "10 PRINT\n")
        for contents, message in ((self.read("whole")[:-3], "damaged"), (b"a\0b", "neither")):
            self.write("bad", contents)
            self.assertIn(message, self.lave("basic", "list", "bad", status=1).stderr)
            self.assertIn(message, self.lave("basic", "run", "bad", "-o", "o", status=1).stderr)

    def test_usage(self):
        self.write("p", "END")
        run = ["run", "p", "-o", "o"]
        for words in ([], ["list"], ["tokenise", "p"], ["run", "p"], ["run", ".", "-o", "o"],
                      run + ["--page", "1901"], run + ["--himem", "x"], run + ["--drive", "4"],
                      run + ["--dir", "AB"], run + ["--limit", "x"]):
            self.lave("basic", *words, status=2)


class Project(LaveTest):
    def setUp(self):
        super().setUp()
        shutil.copytree(ROOT / "sources" / "basic", self.folder, dirs_exist_ok=True,
                        ignore=shutil.ignore_patterns("lave-out"))

    def test_variants_symbols_listing_and_size(self):
        report = self.lave("build", "--all", "--symbols", "--listing").stdout
        self.assertEqual(report.count("Verified"), 2)
        built = self.files("lave-out/calm")
        self.assertEqual(built["symbols/wave.labels"],
                         b"[{'start':8192L,'letter':8204L,'text':8236L,'rows':8273L}]\n")
        self.assertEqual(built["wave.lst"].count(b"  130 200A  A2 00        LDX #0\n"), 1)
        sizes = self.lave("size").stdout
        self.assertRegex(sizes, r"Wave +&2000 +118 ")
        self.assertRegex(sizes, r"start +&2000 +44 +wave.bas:110")

    def test_a_mismatch_names_the_basic_line(self):
        self.lave("build")
        self.write("right/Wave", self.read("lave-out/calm/Wave"))
        self.write("lave.ini", self.read("lave.ini").replace(b"]\n", b"]\nreferences = right\n", 1))
        source = self.read("wave.bas")
        edits = {
            (b"LDX #0", b"LDX #1"): r"wave.bas:130:7: .*expected LDX #&00 .* built LDX #&01",
            (b"  290 ", b"  285 code%?40=0\n  290 "): r"wave.bas:285:7: .*expected 20",
        }
        for (old, new), message in edits.items():
            self.write("wave.bas", source.replace(old, new))
            self.assertRegex(self.lave("build", status=3).stderr, message)
