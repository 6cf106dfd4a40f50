"""`lave asm` as a stand-in for BeebAsm: its flags, its text output, its discs and its files."""

import os
import shutil
import stat
import subprocess

from support import LAVE, LaveTest

PROGRAM = 'ORG &2000\n.start\nLDA #1\n{\n.loop BNE loop\n}\n.end\nSAVE "code", start, end\n'


class CommandLine(LaveTest):
    def setUp(self):
        super().setUp()
        self.write("main.asm", PROGRAM)

    def test_three_ways_to_call_it(self):
        os.symlink(LAVE, self.scratch / "beebasm")
        for command in ([LAVE, "asm"], [LAVE], [self.scratch / "beebasm"]):
            subprocess.run([*command, "-i", "main.asm"], cwd=self.folder, env=self.env, check=True)
            self.assertEqual(self.read("code").hex(), "a901d0fe")
            (self.folder / "code").unlink()

    def test_wrong_usage(self):
        for arguments, message in [((), "-i"), (("main.asm",), "unexpected"), (("-i",), "needs a value"),
                                   (("-i", "main.asm", "-x"), "unknown option"), (("-i", "main.asm", "-di", "a"), "-do"),
                                   (("-i", "main.asm", "-title", "x" * 13), "12"), (("-i", "main.asm", "-opt", "x"), "number")]:
            self.assertIn(message, self.lave("asm", *arguments, status=2).stderr)
        self.assertIn("did you mean 'build'", self.lave("biuld", status=2).stderr)
        self.assertIn("examples:", self.lave("help", "asm").stdout)
        self.assertRegex(self.lave("--version").stdout, r"^lave \d+\.\d+")

    def test_definitions(self):
        self.write("main.asm", 'C =? 9\nEQUB A, B, C, D\nEQUS S\nSAVE 0, P%')
        self.lave("-i", "main.asm", "-o", "out", "-D", "A", "-D", "B=0x10", "-D", "C=-2", "-D", "D=%11", "-S", 'S="=')
        self.assertEqual(self.read("out"), b'\xff\x10\xfe\x03"=')
        for flags in (("-D", "A=x"), ("-D", "A%=1"), ("-S", "A"), ("-D", "PI=3")):
            self.assertIn(flags[1], self.lave("-i", "main.asm", *flags, status=1).stderr)

    def test_listing_and_print(self):
        self.write("blob", b"1234")
        self.write("main.asm", 'MACRO m:ASL A:ENDMACRO\nORG &2000\n.top LDA (&70),Y:BNE top\nEQUW 3:EQUS "hi"\nINCBIN "blob"\n'
                               'SKIP 2\nm\nPRINT "at", ~P%, 1/3, 1E10, FILELINE$\nSAVE "out", top, P%\n')
        printed = "at&200F 0.333333 1e+10 main.asm:8\n"
        listing = (".top\n     2000   B1 70      LDA (&70),Y\n     2002   D0 FC      BNE &2000\n     2004   03 00\n"
                   '     2006   68 69 \n     2008   31 32 33 ... INCBIN "blob"\n     200C\nMacro m:\n'
                   f"     200E   0A         ASL A\nEnd macro m\n{printed}Saving file 'out'\n")
        self.assertEqual(self.lave("-i", "main.asm").stdout, printed)
        self.assertEqual(self.lave("-i", "main.asm", "-q", "-v").stdout, listing)
        self.assertEqual(self.lave("-i", "main.asm", "-D", "VERBOSE").stdout, listing)
        self.assertEqual(self.lave("-i", "main.asm", "-D", "VERBOSE", "-v", "-q").stdout, printed)

    def test_label_dumps(self):
        self.assertEqual(self.lave("-i", "main.asm", "-d").stdout, "[{'start':8192L,'end':8196L}]\n")
        self.lave("-i", "main.asm", "-dd", "-labels", "labels")
        self.assertEqual(self.read("labels"), b"[{'.start':8192L,'._0.loop':8194L,'.end':8196L}]\n")

    def test_a_scope_that_opens_where_its_parent_did_shares_its_path(self):
        self.write("main.asm", "{ .outer } .outer { {} { .inner } }")
        self.assertEqual(self.lave("-i", "main.asm", "-dd").stdout, "[{'.outer':0L,'.outer':0L,'.outer.inner':0L}]\n")

    def test_places_for_visual_studio_and_spaced_mnemonics(self):
        self.write("main.asm", "MACRO stash\nENDMACRO\nstash\nLDA#1")
        self.assertRegex(self.lave("-i", "main.asm", "-w", "-vc", status=1).stderr, r"^main.asm\(4\): error")

    def test_time_follows_source_date_epoch(self):
        self.write("main.asm", 'PRINT TIME$, "|", TIME$("%Y")')
        for epoch, text in (("86400", "Fri,02 Jan 1970.00:00:00|1970\n"), ("1000000000", "Sun,09 Sep 2001.01:46:40|2001\n")):
            self.assertEqual(self.lave("-i", "main.asm", env={"SOURCE_DATE_EPOCH": epoch, "TZ": "EST5"}).stdout, text)

    def test_make_follows_the_dependency_file(self):
        self.write("a $b.asm", "NOP")
        self.write("main.asm", 'INCLUDE "a $b.asm"\nSAVE "code", 0, P%')
        self.write("Makefile", f"code: main.asm\n\t{LAVE} -i main.asm -deps code.d\n-include code.d\n")

        def make(*flags):
            return subprocess.run(["make", "-s", *flags], cwd=self.folder, env=self.env).returncode

        self.assertEqual((make(), make("-q")), (0, 0))
        os.utime(self.folder / "code", (1, 1))
        os.utime(self.folder / "main.asm", (1, 1))
        self.assertEqual((make("-q"), make(), make("-q")), (1, 0, 0))

    def test_a_failed_run_changes_nothing(self):
        self.write("code", "old")
        for tail in ("ASSERT 0", 'SAVE "missing/code", 0, 1'):
            self.write("main.asm", PROGRAM + tail)
            self.lave("-i", "main.asm", status=1)
            self.assertEqual(sorted(self.files()), ["code", "main.asm"])
            self.assertEqual(self.read("code"), b"old")

    def test_links_and_devices_are_written_through(self):
        os.symlink("real", self.folder / "code")
        self.write("real", "old")
        self.lave("-i", "main.asm", "-d", "-labels", "/dev/null")
        self.assertEqual(self.read("real").hex(), "a901d0fe")
        self.assertTrue(stat.S_ISCHR(os.stat("/dev/null").st_mode))

    def test_without_cc65_the_error_says_what_to_install(self):
        self.assertIn("install cc65", self.lave("-i", "main.asm", env={"PATH": "/nowhere"}, status=1).stderr)

    def test_ca65_makes_the_opcodes_and_checks_the_labels(self):
        def with_edit(script, status):
            wrapper = self.scratch / "ca65"
            wrapper.write_text(f'#!/bin/sh\nsed "{script}" "$3" > "$0.s" && exec {shutil.which("ca65")} "$1" "$2" "$0.s"\n')
            wrapper.chmod(0o755)
            return self.lave("-i", "main.asm", env={"PATH": f"{self.scratch}:{os.environ['PATH']}"}, status=status)

        with_edit("s/^LDA/LDX/", 0)
        self.assertEqual(self.read("code").hex(), "a201d0fe")
        self.assertIn("ssertion", with_edit("s/^LDA.*/NOP/; s/^BNE.*/JMP 0/", 1).stderr)


class Discs(LaveTest):
    def test_catalogue_and_layout(self):
        self.write("text", "a\r\nb\n\rc\n")
        self.write("prog", "  10 PRINT PAGE:GOTO 1000\n\n END\n")
        self.write("main.asm", 'ORG &1900:NOP\nPUTTEXT "text", "T.Words", &FF0E00\nSAVE "Code", &1900, P%, &FF1901\nPUTBASIC "prog"')
        self.lave("-i", "main.asm", "-do", "a.ssd", "-boot", "Code", "-title", "TWELVE CHARS", "-cycle", "25")
        disc = self.read("a.ssd")
        self.assertEqual(disc[:40], b"TWELVE Cprog   $Code   $Words  T!Boot  $")
        self.assertEqual(disc[256:296].hex(" ", 8), "4841525319203320 001923801600cc05 001901190100c004 000e000e0600cc03 0000ffff1100c002")
        sectors = [disc[i:i + 256].rstrip(b"\0") for i in range(512, len(disc), 256)]
        self.assertEqual(sectors, [b"*BASIC\r*RUN Code\r", b"a\rb\rc\r", b"\xea",
                                   b"\r\0\x0a\x0f \xf1 \x90:\xe5 \x8d\x64\x68\x43\r\0\x0c\x05\xe0\r\xff"])
        self.assertNotIn("Code", self.files())

    def test_a_template_is_added_to(self):
        self.write("main.asm", 'SAVE NAME, 0, 300')
        self.lave("-i", "main.asm", "-S", "NAME=One", "-do", "a.ssd", "-opt", "2")
        self.lave("-i", "main.asm", "-S", "NAME=Two", "-di", "a.ssd", "-do", "b.ssd", "-opt", "1")
        disc = self.read("b.ssd")
        self.assertEqual((disc[8:24], disc[262], len(disc)), (b"Two    $One    $", 0x23, 6 * 256))
        self.assertIn("overwrite", self.lave("-i", "main.asm", "-S", "NAME=x", "-di", "a.ssd", "-do", "./a.ssd", status=1).stderr)
        self.assertIn("not a usable disc", self.lave("-i", "main.asm", "-S", "NAME=x", "-di", "main.asm", "-do", "c.ssd", status=1).stderr)

    def test_what_does_not_fit_is_refused_at_its_line(self):
        for source, message in [('SAVE "a", 0, 1\nSAVE "$.A", 0, 1', "already has a file"), ('\nSAVE "eight888", 0, 1', "not 8"),
                                ('FOR n, 1, 32\nSAVE STR$(n), 0, 1\nNEXT', "31 files"),
                                ('FOR n, 1, 4\nSAVE STR$(n), 0, &10000\nNEXT', "too full for it by 57856 bytes")]:
            self.write("main.asm", source)
            errors = self.lave("-i", "main.asm", "-do", "a.ssd", status=1).stderr
            self.assertRegex(errors, f"^main.asm:2:1: error: .*{message}")
            self.assertNotIn("a.ssd", self.files())
