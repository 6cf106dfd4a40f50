"""Edits that move code: what follows them, what is refused, and how it is all explained."""

import shutil
import subprocess
import sys
import zlib

from game import GameTest, game_bytes, scrambled
from support import ROOT, LaveTest

sys.path.insert(0, str(ROOT / "tests/differential"))
from programs import Program  # noqa: E402


class MovedCode(GameTest):
    def test_an_insertion_is_one_difference(self):
        self.edit("src/game.asm", " SEC \\ late", " NOP:NOP:NOP\n SEC")
        errors = self.lave("build", status=3).stderr
        self.assertIn("src/game.asm:23:2: error: 'GAME.plain.bin' differs (offset &0020, secret+8): 3 bytes inserted here", errors)
        self.assertEqual(errors.count("error"), 1)

    def test_a_difference_in_a_macro_is_placed_at_its_call(self):
        self.edit("src/game.asm", "n*7", "n*7 + (n = 3)")
        self.assertIn("src/game.asm:15:2: error: 'GAME.plain.bin' differs (offset &000A, table+2): expected 15, built 14",
                      self.lave("build", status=3).stderr)

    def test_every_number_that_held_an_address_follows_it(self):
        self.edit("src/game.asm", " CLC \\ early", " CLC:NOP:NOP")
        for _ in ("cold", "cached"):
            report = self.lave("build", "--modded").stdout
            for note in ("start is now 0x301A, not 0x3018, following secret", "secret_end is now 0x3063", "src/loader.asm:1: &3016 is now &3018"):
                self.assertIn(note, report)
            self.assertEqual(self.built("GAME.bin"), scrambled(self.built("GAME.plain.bin"), 0x301A, 0x3063))
            self.assertEqual(self.built("LOADER.bin").hex(), "a2002018304c1830")
            self.assertEqual(self.read(self.IMAGE)[264:268].hex(), "00301830")

    def test_numbers_that_the_user_has_updated_are_left(self):
        self.edit("src/game.asm", " CLC \\ early", " CLC:NOP:NOP")
        for name in ("src/loader.asm", "src/loader.asm", "src/disc.asm"):
            self.edit(name, "3016", "3018")
        self.edit("tools/scramble.py", "0x3018", "0x301A")
        self.edit("tools/scramble.py", "0x3061", "0x3063")
        self.assertNotIn("is now", self.lave("build", "--modded").stdout)

    def test_a_constant_just_off_its_label_keeps_its_distance(self):
        self.edit("tools/scramble.py", "0x3018", "0x3017")
        self.write("refs/plain/GAME.bin", scrambled(game_bytes(1), 0x3017, 0x3061))
        self.assertNotIn("is now", self.lave("build").stdout)
        self.edit("src/game.asm", " CLC \\ early", " CLC:NOP:NOP:NOP:NOP")
        self.assertIn("start is now 0x301B", self.lave("build", "--modded").stdout)

    def test_a_build_that_verifies_by_checksum_is_not_altered(self):
        self.edit("tools/scramble.py", "0x3018", "0x3017")
        self.edit("Makefile", "\t@$(PYTHON) tools/crc32.py refs/$(folder) out\n", "")
        self.write("lave.ini", f"[checksums]\nGAME.bin = {zlib.crc32(scrambled(game_bytes(1), 0x3017, 0x3061)):08x}\n")
        self.assertIn("Verified", self.lave("build").stdout)
        self.edit("src/game.asm", " SEC \\ late", " SEC:NOP")
        self.assertIn("secret_end is now 0x3062", self.lave("build", "--modded").stdout)

    def test_english_in_a_comment_is_not_a_label(self):
        self.edit("tools/scramble.py", "key = 0x55", "key = 0x55\nsize = 0x3100  # pad the first part\nassert size == 0x3100")
        self.edit("src/game.asm", " SEC \\ late", " SEC:NOP")
        self.assertNotIn("size is now", self.lave("build", "--modded").stdout)

    def test_a_constant_that_cannot_be_placed_stops_the_build_until_it_is_bound(self):
        self.edit("tools/scramble.py", "  # secret", "")
        self.lave("build")
        self.edit("src/game.asm", " CLC \\ early", " CLC:NOP")
        self.assertIn("tools/scramble.py:4: error: lave cannot tell what 'start' should be now", self.lave("build", "--modded", status=1).stderr)
        self.write("lave.ini", "[offsets]\nstart = entry + 2\n")
        self.assertIn("start is now 0x3019", self.lave("build", "--modded").stdout)
        self.write("lave.ini", "[offsets]\nstart = keep\n")
        self.assertNotIn("start is now", self.lave("build", "--modded").stdout)
        self.write("lave.ini", "[offsets]\nstart = nothing\n")
        self.assertIn("lave.ini:2: error: 'nothing'", self.lave("build", "--modded", status=1).stderr)

    def test_a_file_that_a_script_needs_whole_is_padded(self):
        self.edit("src/game.asm", 'PRINT "secret_end = ", ~finish\n', "")
        self.edit("src/game.asm", "first, finish", "first, P%")
        self.edit("src/game.asm", " SEC \\ late\n", "")
        self.assertIn("added 1 byte of padding here", self.lave("build", "--modded").stdout)
        self.assertEqual(self.built("GAME.plain.bin")[-2:], b"\x60\x00")
        self.assertEqual(len(self.built("GAME.bin")), len(game_bytes(1)))

    def add_self_check(self, step):
        self.edit("src/game.asm", " RTS\n", f" RTS\n.check LDX #0:TXA\n.add {step}:EOR first,X:INX:CPX #finish-first:BNE add\n"
                  " CMP table:BNE check \\ hang\n")

    def test_a_sum_that_its_own_checksum_can_change_does_not_hang_the_game(self):
        self.add_self_check("NOP")
        for _ in ("cold", "cached"):
            self.assertIn("src/game.asm:30: left out this branch", self.lave("build", "--modded").stdout)
            self.assertEqual(self.built("GAME.plain.bin")[-5:].hex(), "cd0830eaea")
            self.assertEqual(self.built("GAME.bin"), scrambled(self.built("GAME.plain.bin"), 0x3018, 0x3072))

    def test_only_the_branch_is_taken_out_of_its_line(self):
        self.add_self_check("NOP")
        self.edit("src/game.asm", "BNE check", "BNE check + ':' - 58 { CLC }")
        self.lave("build", "--modded")
        self.assertEqual(self.built("GAME.plain.bin")[-6:].hex(), "cd0830eaea18")

    def test_such_a_sum_is_refused_if_its_branch_cannot_be_taken_out(self):
        self.add_self_check("NOP")
        self.edit("src/game.asm", "BNE check", "EQUB &D0, &EF")
        self.assertIn("the routine at &3061 in 'GAME.plain.bin' would hang", self.lave("build", "--modded", status=1).stderr)
        self.assertEqual(self.images(), [])

    def test_a_sum_that_forgets_its_own_checksum_is_left(self):
        self.add_self_check("ASL A")
        self.assertNotIn("left out", self.lave("build", "--modded").stdout)
        self.assertEqual(self.built("GAME.plain.bin")[-5:].hex(), "cd0830d0ef")

    def test_a_loop_that_waits_for_a_variable_is_left(self):
        self.edit("src/game.asm", " RTS\n", " RTS\n.wait LDA table:CMP table:BNE wait\n")
        self.assertNotIn("left out", self.lave("build", "--modded").stdout)

    def test_a_file_is_padded_in_the_right_place_after_its_source_is_corrected(self):
        self.add_self_check("NOP")
        self.edit("src/game.asm", 'PRINT "secret_end = ", ~finish\n', "")
        self.edit("src/game.asm", "first, finish", "first, P%")
        self.write("src/picture.bin", bytes(41))
        self.assertIn("added 2 bytes of padding here", self.lave("build", "--modded").stdout)
        self.assertEqual(self.built("GAME.plain.bin")[-7:].hex(), "cd0830eaea0000")

    def test_size_says_how_much_fits(self):
        self.lave("build")
        self.assertRegex(self.lave("size").stdout, r"GAME.plain.bin +&3000 +97 +31 +0  &3080, where 'LEVEL.bin' loads\n")
        self.edit("src/game.asm", " RTS\n", " RTS\n SKIP 31\n")
        size = self.lave("size", "--routines", "1").stdout
        self.assertRegex(size, r"GAME.plain.bin +&3000 +128 +0 +\+31 ")
        self.assertRegex(size, r"Source\nentry +&3016 +11  src/game.asm:16\n$")
        self.lave("build", "--modded")
        self.edit("src/game.asm", "SKIP 31", "SKIP 31\n NOP")
        self.assertIn("src/game.asm:29:2: error: 'GAME.plain.bin' is 1 byte too long: from here it passes &3080",
                      self.lave("build", "--modded", status=1).stderr)
        self.write("lave.ini", "[project]\nlayout = free\n")
        self.lave("build", "--modded")

    def test_source_patches_stack_and_leave_the_tree_alone(self):
        def patch(name, old, new):
            return self.write(f"{name}.patch", f'--- a/src/level.asm\n+++ b/src/level.asm\n@@ -1,3 +1,3 @@\n ORG &3080\n-EQUS "level {old}"\n+EQUS "level {new}"\n'
                                               ' SAVE "out/LEVEL.bin", &3080, P%\n')

        first, second = patch("two", "one", "two"), patch("six", "two", "six")
        before = self.files()
        self.lave("build", "--mod", first, "--mod", second)
        self.assertEqual(self.built("LEVEL.bin", "plain+two+six"), b"level six")
        self.assertEqual(self.project_files(), before)
        self.assertIn("six.patch", self.lave("build", "--mod", second, status=1).stderr)

    def test_verify_compares_images_file_by_file(self):
        self.lave("build")
        shutil.copy(self.folder / self.IMAGE, self.folder / "good.ssd")
        self.assertIn("is the same as", self.lave("verify", self.IMAGE, "--against", "lave-out/plain").stdout)
        self.assertIn("$.Game is not published", self.lave("verify", "good.ssd", status=3).stdout)
        self.edit("src/loader.asm", "LDX #0", "LDX #1")
        self.edit("src/disc.asm", "&FF3000", "&FF3100")
        self.edit("src/disc.asm", "PUTFILE", 'PUTFILE "src/level.asm", "New", 0\nPUTFILE')
        self.lave("build", "--modded")
        report = self.lave("verify", self.IMAGE, "--against", "good.ssd", status=3).stdout
        for part in ("$.Loader: 1 byte differs; first at offset &0001: expected LDX #&00 (A2 00), found LDX #&01 (A2 01)",
                     "$.New: is not in the other image", "$.Game: loads at"):
            self.assertIn(part, report)
        self.write("longer", game_bytes(1)[:4] + b"\xea" + game_bytes(1)[4:])
        self.assertIn("1 byte inserted at offset &0004", self.lave("verify", "longer", "--against", "refs/plain/GAME.plain.bin", status=3).stdout)

    def test_verify_finds_a_discs_files_on_a_tape(self):
        self.lave("build")
        self.lave("pack", "-o", "game.uef", self.IMAGE)
        self.assertIn("every file is the same", self.lave("verify", self.IMAGE, "--against", "game.uef", status=3).stdout)

    def test_verify_names_a_published_file(self):
        self.write("header", b"NES\x1a\x08\x00\x12" + bytes(9))
        self.assertIn("is header.bin of elite-source-code-nes, variant pal", self.lave("verify", "header").stdout)

    def test_an_export_builds_alone_and_its_code_can_move(self):
        self.lave("build")
        export = self.scratch / "export"
        self.lave("export", "-o", export)
        subprocess.run(["make", "-s", "-C", export], check=True, capture_output=True)
        self.assertEqual((export / "discs/game-plain.ssd").read_bytes(), self.read(self.IMAGE))
        source = (export / "game.s").read_text()
        for line in (r"\nsecret:\n    LDA table,Y\n", r"LDA #LIVES\n", r"CLC +; early\n", r"; filler 14\n"):
            self.assertRegex(source, line)
        (export / "game.s").write_text(source.replace("first:\n", "first:\n    NOP\n"))
        subprocess.run(["make", "-s", "-C", export], check=True, capture_output=True)
        self.assertEqual((export / "out/GAME.plain.bin").read_bytes()[:9].hex(), "eaa903a20118202230")
        self.assertIn("export to a new folder", self.lave("export", "-o", export, status=1).stderr)


BANKS = """\
ORG 0:.counter SKIP 1
ORG &6000:.saved% SKIP 1
ORG &7000:EQUS "NES", 26, 2, 0, 2:SKIP 9:SAVE "header.bin", &7000, P%
FOR bank, 0, 1
 ORG &8000
 .reset LDX #bank
 INC counter
 IF bank = 0
  SKIP EXTRA
 ENDIF
 .idle JMP idle
 FOR n, P%, &BFFD
  EQUB &FF
 NEXT
 EQUW reset
 SAVE "bank" + STR$(bank) + ".bin", &8000, P%
 CLEAR &8000, &10000
NEXT
"""


class Cartridges(LaveTest):
    def setUp(self):
        super().setUp()
        self.write("a.asm", BANKS)
        self.steps = "[options]\nextra = 0\n[steps]\nrun = lave -i a.asm -D EXTRA=${extra}\nrun = cat header.bin bank0.bin bank1.bin > a.nes\n"
        self.write("lave.ini", self.steps)

    def test_a_cartridge_must_agree_with_its_header(self):
        errors = self.lave("build", "extra=16380", status=1).stderr
        self.assertIn("'a.nes' would not start: it is 6 bytes longer than its header declares", errors)
        self.assertRegex(errors, r"a.asm:\d+:\d+: note: 'bank0.bin' is 6 bytes over a whole bank")

    def test_all_the_padding_is_free(self):
        self.write("a.asm", BANKS.replace("FOR bank, 0, 1", "bank = 0").replace("\nNEXT", "").replace("26, 2", "26, 1"))
        self.write("lave.ini", self.steps.replace(" bank1.bin", ""))
        self.lave("build")
        self.write("refs/bank0.bin", self.read("lave-out/bank0.bin"))
        self.write("lave.ini", "[project]\nreferences = refs\n" + self.steps.replace(" bank1.bin", ""))
        self.assertRegex(self.lave("size").stdout, r"bank0.bin +&8000 +9 +16375 ")
        self.assertIn("left out this loop", self.lave("build", "--modded", "extra=16375").stdout)
        self.assertEqual(self.read("lave-out/extra=16375/a.nes")[-5:].hex(), "4cfbbf0080")
        self.assertIn("1 byte too long: from here it passes &C000", self.lave("build", "--modded", "extra=16376", status=1).stderr)

    def test_symbols_know_their_banks(self):
        self.lave("build", "--symbols", "extra=2")
        files = {name: data.decode("latin-1") for name, data in self.files("lave-out/extra=2").items()}
        self.assertEqual([line.rpartition(":")[0] for line in files["a.mlb"].splitlines()], ["R:0000", "S:0000", "P:0000", "P:0006", "P:4000", "P:4004"])
        self.assertEqual(files["a.nes.ram.nl"], "$0000#counter#\n$6000#saved_pc#\n")
        self.assertRegex(files["a.nes.1.nl"], r"^\$8000#\w*reset#\n\$8004#\w*idle#\n$")
        self.assertIn("al 006000 .saved_pc\n", files["symbols/a.lbl"])
        self.assertEqual(files["symbols/a.labels"], "[{'counter':0L,'saved%':24576L}]\n")


class Exports(LaveTest):
    def check(self, project, name):
        built, export = self.scratch / f"{name}-built", self.scratch / f"{name}-export"
        self.lave("build", project, "-o", built)
        self.lave("export", project, "-o", export)
        made = subprocess.run(["make", "-s", "-C", export], capture_output=True, text=True, errors="replace")
        self.assertEqual((made.returncode, made.stderr), (0, ""))
        outputs = {path: data for path, data in self.files(built).items() if not path.endswith(".tsv")}
        self.assertTrue(outputs)
        self.assertEqual({path: (export / path).read_bytes() for path in outputs}, outputs)

    def test_random_programs_export_to_the_same_bytes(self):
        for seed in range(60):
            with self.subTest(seed):
                program = Program(seed)
                for name, contents in program.files.items():
                    self.write(f"{seed}/{name}", contents)
                words = " ".join(f"'{word}'" for word in program.arguments)
                self.write(f"{seed}/lave.ini", f"[steps]\nrun = beebasm {words}\n")
                self.check(str(seed), seed)

    def test_our_own_programs_export_to_the_same_bytes(self):
        for name in ("bbc", "nes"):
            self.check(ROOT / "sources" / name, name)

    def test_what_cannot_be_seen_is_refused(self):
        self.write("lave.ini", "[steps]\nrun = beebasm -i a.asm | cat\n")
        self.write("a.asm", 'SAVE "a", 0, 1')
        self.assertIn("through a shell", self.lave("export", "-o", "x", status=1).stderr)
