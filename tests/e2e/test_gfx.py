"""lave gfx, as users run it."""

import random
import re
import struct
import sys
import zlib

from support import ROOT, LaveTest

sys.path.insert(0, str(ROOT / "tests" / "emulator"))
import png_file  # noqa: E402

BLACK, DARK, LIGHT, WHITE = GREYS = [(0, 0, 0), (102,) * 3, (173,) * 3, (255, 254, 255)]
PINK, RED, BLUE = (0xFE, 0x6E, 0xCC), (0xB5, 0x31, 0x20), (0x15, 0x5F, 0xD9)
SKIN, SUIT = (0xEA, 0x9E, 0x22), (0x00, 0x7C, 0x8D)
# Each row is inks 0, 1, 2, 3, 0, 1, 2, 3.
STRIPES = b"\x55" * 8 + b"\x33" * 8


def filled(width, height, colour=BLACK):
    return [[colour] * width for _ in range(height)]


def noise(width, height, colours, seed=1):
    chance = random.Random(seed)
    return [chance.choices(colours, k=width) for _ in range(height)]


class GfxTest(LaveTest):
    def gfx(self, command, status=0):
        return self.lave("gfx", *command.split(), status=status).stderr

    def draw(self, rows, name="in.png"):
        packed = [b"".join(bytes(c) + b"\xff" if c else bytes(4) for c in row) for row in rows]
        self.write(name, png_file.encode(len(rows[0]), packed, png_file.RGBA))

    def export(self, arguments):
        self.gfx(f"export {arguments} -o out.png")
        return png_file.decode_indexed(self.read("out.png"))

    def assert_refused(self, command, *messages, status=1):
        before = self.files()
        errors = self.gfx(command, status)
        for message in messages:
            self.assertIn(message, errors)
        self.assertEqual(self.files(), before)


class FormatTest(GfxTest):
    def test_nes_patterns(self):
        self.write("a.chr", STRIPES + bytes(16))
        self.assertEqual(self.export("nes a.chr"), [GREYS * 2 + [BLACK] * 8] * 8)
        self.assertEqual(self.export("nes a.chr@16"), filled(8, 8))
        self.assertEqual(self.export("nes-sprites a.chr --size 8x8")[0], [None, *GREYS[1:]] * 2)

    def test_a_bbc_screen_goes_down_eight_lines_and_then_across(self):
        screen = bytearray(20480)
        screen[640 + 8 + 3] = 0b0100_0100
        self.write("screen", screen)
        expected = filled(320, 256)
        expected[11][5] = (255, 255, 255)
        self.assertTrue(self.export("mode1 screen") == expected)

    def test_any_bytes_survive_each_format(self):
        data = random.Random(1).randbytes(1280)
        self.write("a.bin", data)
        for name in ["nes", "nes-sprites", "nes-planes", "nes-mono"] + [
            f"mode{mode}" for mode in range(7)
        ]:
            with self.subTest(name):
                self.gfx(f"export {name} a.bin -o a.png")
                self.gfx(f"import {name} a.png -o b.bin")
                self.assertEqual(self.read("b.bin"), data)

    def test_two_layers_take_the_colours_of_their_palettes(self):
        self.draw([[BLACK, DARK, PINK, RED] * 2] * 8)
        self.gfx("import nes-layers in.png -o back.chr --sprites front.chr")
        self.assertEqual(self.read("back.chr"), b"\x44" * 8 + bytes(8))
        self.assertEqual(self.read("front.chr"), b"\x22" * 8 + b"\x11" * 8)

    def test_packed_pictures_come_back_the_same(self):
        for name, options, rows in [
            ("elite-system", "", noise(64, 56, GREYS + [PINK, RED])),
            ("elite-head", "", noise(48, 64, [BLACK, SUIT, WHITE])),
            ("elite-face", "", noise(40, 56, [None, SKIN])),
            ("nes-layers", "--packed", noise(64, 16, GREYS + [PINK])),
            ("nes-planes", "--packed", noise(128, 24, GREYS)),
        ]:
            with self.subTest(name):
                self.draw(rows)
                self.gfx(f"import {name} in.png -o a.bin {options}")
                self.assertTrue(self.export(f"{name} a.bin {options}") == rows)

    def test_a_system_picture_is_four_streams(self):
        self.draw(filled(64, 56))
        self.gfx("import elite-system in.png -o a.bin")
        streams = self.read("a.bin").split(b"\x3f")
        self.assertEqual([sum(stream) for stream in streams], [448] * 4 + [0])

    def test_a_screen_has_patterns_a_map_and_attributes(self):
        rows = filled(32, 16)
        rows[0][0] = rows[0][8] = DARK
        rows[8][16] = BLUE
        self.draw(rows)
        options = "--map a.map --first 5 --attributes a.atr --palette 0F,00,10,30,0F,11,21,31"
        self.gfx(f"import nes in.png -o a.chr {options}")
        self.assertEqual(self.read("a.chr"), bytes(16) + b"\x80" + bytes(15))
        self.assertEqual(self.read("a.map"), bytes([6, 6, 5, 5, 5, 5, 6, 5]))
        self.assertEqual(self.read("a.atr"), b"\x04")
        self.assertEqual(self.export(f"nes a.chr {options} --size 32"), rows)

    def test_a_ragged_last_row(self):
        self.write("a.chr", STRIPES * 3)
        rows = self.export("nes a.chr --size 16")
        self.gfx("import nes out.png -o b.chr --tiles 3")
        self.assertEqual(self.read("b.chr"), STRIPES * 3)
        rows[15][15] = WHITE
        self.draw(rows)
        self.assert_refused("import nes in.png -o a.chr@0", "tile at (8, 8) is not blank")

    def test_source_output_assembles(self):
        self.draw([GREYS * 2] * 8)
        for _ in "new", "again":
            self.gfx("import nes in.png -o tiles.asm")
        self.write("main.asm", 'ORG 0\nINCLUDE "tiles.asm"\nSAVE "out", 0, P%\n')
        self.lave("asm", "-i", "main.asm")
        self.assertEqual(self.read("out"), STRIPES)
        self.assertEqual(self.export("nes tiles.asm"), [GREYS * 2] * 8)


class PngTest(GfxTest):
    def test_every_kind_of_png_gives_the_same_bytes(self):
        levels = [0, 85, 170, 255] * 2
        colours = b"".join(bytes([level] * 3) for level in (255, 0, 170, 85))

        def samples(size, spread):
            return b"".join(bytes(spread(level)) * size for level in levels)

        def png(row, *arguments, **chunks):
            return png_file.encode(8, [row] * 8, *arguments, **chunks)

        adam7 = [(0, 8, 1), (4, 8, 1), (0, 4, 1), (2, 4, 2), (0, 2, 2), (1, 2, 4), (0, 1, 4)]
        passes = b"".join((b"\0" + bytes(levels[x::step])) * rows for x, step, rows in adam7)
        header = struct.pack(">IIBBxxB", 8, 8, 8, png_file.GREY, 1)
        kinds = {
            "2-bit grey": png(b"\x1b\x1b", png_file.GREY, 2),
            "16-bit grey": png(samples(2, lambda v: [v]), png_file.GREY, 16),
            "grey and alpha": png(samples(1, lambda v: [v, 255]), png_file.GREY_ALPHA),
            "RGB with gamma": png(samples(3, lambda v: [v]), gAMA=struct.pack(">I", 100000)),
            "16-bit RGBA": png(samples(1, lambda v: [v] * 6 + [255] * 2), png_file.RGBA, 16),
            "reordered palette": png(b"\x13\x20" * 2, png_file.INDEXED, 4, PLTE=colours),
            "transparent": png(b"\x78\x78", png_file.INDEXED, 2, PLTE=colours, tRNS=b"\xff\0"),
            "shifted colours": png(samples(1, lambda v: [v, v ^ 7, v])),
            "interlaced": png_file.assemble(
                {"IHDR": header, "IDAT": zlib.compress(passes), "IEND": b""}
            ),
        }
        for kind, contents in kinds.items():
            with self.subTest(kind):
                self.write("in.png", contents)
                self.gfx("import nes in.png -o a.chr --palette black,555555,#AAAAAA,WHITE")
                self.assertEqual(self.read("a.chr"), STRIPES)

    def test_bad_pngs(self):
        good = png_file.encode(8, [bytes(24)] * 8)
        huge = {"IHDR": struct.pack(">IIBBxxx", 50000, 50000, 8, 2), "IDAT": b"", "IEND": b""}
        for contents, message in [
            (b"GIF89a and so on", "not a PNG"),
            (b"", "not a PNG"),
            (good[:45], "cut short"),
            (good[:20] + b"\xff" + good[21:], "cannot read this PNG"),
            (png_file.assemble(huge), "past the limit"),
            (png_file.encode(2, [bytes(7) + b"\x80"], png_file.RGBA), "pixel (1, 0) is partly"),
            (png_file.encode(9, [bytes(27)] * 8), "9 x 8 is not a whole number of 8 x 8 tiles"),
        ]:
            with self.subTest(message):
                self.write("in.png", contents)
                self.assert_refused("import nes in.png -o a.chr", "in.png", message)


class LimitTest(GfxTest):
    def test_a_colour_that_is_not_in_the_palette(self):
        for stray in RED, (3, 3, 3):  # the second is near, but black is taken
            rows = filled(16, 8)
            rows[5][11] = stray
            self.draw(rows)
            self.assert_refused(
                "import nes in.png -o a.chr", f"pixel (11, 5) is {bytes(stray).hex().upper()}"
            )

    def test_an_area_has_one_palette(self):
        rows = filled(32, 32)
        rows[16][16], rows[30][25] = DARK, BLUE
        self.draw(rows)
        command = "import nes in.png -o a.chr --palette 0F,00,10,30,0F,11,21,31"
        self.assert_refused(f"{command} --attributes a.atr", "area at (16, 16)", "pixel (25, 30)")
        self.gfx(command)

    def test_a_pattern_table_has_256_patterns(self):
        self.draw(noise(256, 64, GREYS))
        self.assert_refused("import nes in.png -o a.chr --map a.map", "tile at (248, 56)", "256")

    def test_sprites_are_eight_to_a_line_and_64_in_all(self):
        self.draw(filled(72, 8, PINK))
        self.assert_refused("import nes-layers in.png -o a.chr", "tile at (64, 0)", "8 on a line")
        self.draw(filled(64, 72, PINK))
        self.assert_refused("import nes-layers in.png -o a.chr", "tile at (0, 64)", "64 in all")

    def test_a_face_covers_only_part_of_a_commander(self):
        rows = filled(48, 64)
        rows[55][43] = rows[0][4] = SKIN
        self.draw(rows)
        self.gfx("import elite-commander in.png -o head.bin --sprites face.bin")
        face = self.export("elite-face face.bin")
        self.assertEqual((face[0][0], face[55][39], face[0][1]), (SKIN, SKIN, None))
        rows[9][44] = SKIN
        self.draw(rows)
        self.assert_refused("import elite-commander in.png -o a.bin", "pixel (44, 9)")


class InPlaceTest(GfxTest):
    SOURCE = (
        "; Pictures\n.before\n EQUB $01\n\n.tile\t; ours\n\n"
        " EQUB $08 ; low\n EQUB $04, $00, $03\n EQUB $3F, $AA\n\n.after\n RTS\n"
    )

    def test_source_keeps_its_layout_however_it_was_saved(self):
        edited = self.SOURCE.replace("$08 ;", "$28 ;").replace("$04, $00, $03", "$55, $28, $33")
        self.draw([GREYS * 2] * 8)
        for mark, line_end in ("", "\n"), ("\ufeff", "\r\n"), ("", "\r"):
            self.write("a.asm", mark + self.SOURCE.replace("\n", line_end))
            self.gfx("import nes --packed in.png -o A.ASM@tile")
            self.assertEqual(self.read("a.asm").decode(), mark + edited.replace("\n", line_end))
            self.assertNotIn("A.ASM", self.files())

    def test_an_unchanged_picture_keeps_its_bytes(self):
        self.write("a.asm", self.SOURCE)
        self.export("nes --packed a.asm@tile")
        self.gfx("import nes --packed out.png -o a.asm@tile")
        self.assertEqual(self.read("a.asm").decode(), self.SOURCE)

    def test_source_grows_but_a_binary_cannot(self):
        rows = noise(8, 8, GREYS)
        self.draw(rows)
        self.write("a.asm", self.SOURCE)
        self.gfx("import nes --packed in.png -o a.asm@tile")
        self.assertEqual(self.export("nes --packed a.asm@tile"), rows)
        self.assertRegex(self.read("a.asm").decode(), r"\$AA\n\n.after\n RTS\n$")
        self.write("a.nes", b"head\x08\x08\x3ftail")
        self.assert_refused("import nes --packed in.png -o a.nes@4", "room for 3")

    def test_a_binary_changes_only_at_the_offset(self):
        self.draw([GREYS * 2] * 8)
        self.write("a.nes", b"x" * 64)
        self.gfx("import nes in.png -o a.nes@0x10")
        self.assertEqual(self.read("a.nes"), b"x" * 16 + STRIPES + b"x" * 32)

    def test_what_is_under_a_sprite_is_kept(self):
        self.write("a.asm", ".back EQUB &28,&55,&28,&33,&3F\n.front EQUB &18,&08,&3F\n")
        places = "a.asm@back --sprites a.asm@front --packed"
        rows = self.export(f"nes-layers {places}")
        rows[0][0] = RED
        self.draw(rows)
        self.gfx(f"import nes-layers in.png -o {places}")
        self.assertEqual(self.export(f"nes-layers {places}"), rows)
        self.assertEqual(self.export("nes a.asm@back --packed"), [GREYS * 2] * 8)

    def test_patterns_that_the_map_does_not_name_are_kept(self):
        sprite = b"S" * 16
        self.write("a.bin", bytes([0, 2]) + sprite * 2 + b"\xff" * 16)
        places = "a.bin@2 --map a.bin@0 --blank-zero"
        self.assertEqual(self.export(f"nes {places} --size 16x8")[0], [BLACK] * 8 + [WHITE] * 8)
        self.draw([GREYS * 2 + [BLACK] * 8] * 8)
        self.gfx(f"import nes in.png -o {places}")
        self.assertEqual(self.read("a.bin"), bytes([2, 0]) + sprite * 2 + STRIPES)
        self.draw(noise(16, 8, GREYS))
        self.assert_refused(f"import nes in.png -o {places}", "tile at (8, 0) needs a new pattern")

    def test_forgetting_the_label_or_offset_loses_nothing(self):
        self.draw(filled(8, 8))
        self.write("a.asm", self.SOURCE)
        self.write("a.nes", "ROM")
        self.assert_refused("import nes in.png -o a.asm", "FILE@LABEL")
        self.assert_refused("import nes in.png -o a.nes", "FILE@OFFSET")
        self.assert_refused("import nes in.png -o in.png", "another name")
        self.assert_refused("import nes in.png -o b.chr --map ./b.chr", "two outputs")
        self.assert_refused("export nes a.nes -o a.asm", "must end in .png", status=2)

    def test_a_label_may_be_anywhere_in_its_line(self):
        self.draw(filled(8, 8))
        for before in ("RTS : ", ".first ", "{ ", "EQUS \"a:.tiles\" : ", "LDA #'\"' : ", "NOP ; : .tiles\n"):
            self.write("a.asm", f"{before}.tiles EQUB 9" + ", 9" * 15 + "\n")
            self.gfx("import nes in.png -o a.asm@tiles")
            self.assertRegex(self.read("a.asm").decode(), re.escape(before) + r"\.tiles EQUB (?!9)")
        self.write("a.asm", ".tiles EQUB 1 : .tiles EQUB 2\n")
        self.assert_refused("import nes in.png -o a.asm@tiles", "is on line 1 too")


class MistakeTest(GfxTest):
    def test_bad_data(self):
        self.write("a.asm", ".tiles\n EQUB 1, 2 + 3\n.twice EQUB 1\n.twice EQUB 2\n.code RTS\n")
        self.write("a.bin", b"\x44" * 20)
        self.write("b.bin", b"\x08\x08\x3f")
        for arguments, message in [
            ("nes a.asm@tiles", "a.asm:2:10: error: lave gfx reads only plain numbers"),
            ("nes a.asm@tile", "did you mean 'tiles'"),
            ("nes a.asm@twice", "is on line 3 too"),
            ("nes a.asm@code", "expected EQUB"),
            ("nes a.bin", "20 bytes of data is not a whole number"),
            ("nes a.bin@20", "the file has 20 bytes"),
            ("nes a.bin --packed", "without its end code"),
            ("elite-face b.bin", "the data has 1 tile, but 40 x 56 pixels take 35"),
            ("nes a.bin --tiles 1 --map a.bin --size 8x8", "has pattern 68"),
            ("nes a.bin --tiles 1 --palette a.bin", "NES colours end at $3F"),
            ("nes missing.bin", "cannot read 'missing.bin'"),
        ]:
            with self.subTest(arguments):
                self.assert_refused(f"export {arguments} -o out.png", message)

    def test_wrong_usage(self):
        for command, message in [
            ("", "expected 'export' or 'import'"),
            ("export nes a.bin", "-o PICTURE.png"),
            ("export mode7 a.bin -o a.png", "the formats are nes,"),
            ("export nes a.bin -o a.png --size 12", "whole number of 8 x 8"),
            ("export nes a.bin -o a.png --size big", "'big' in --size"),
            ("export elite-face a.bin -o a.png --size 8x8", "are 40 x 56"),
            ("export nes a.bin -o a.png --palette 0F,00", "has 2 colours, but this takes 4"),
            ("export nes a.bin -o a.png --palette 0F,00,10,40", "'40' is not a colour"),
            ("export nes a.bin -o a.png --sprites b.bin", "two layers"),
            ("import nes a.png -o a.bin@0 --map b.bin", "or none of them"),
        ]:
            with self.subTest(command):
                self.assert_refused(command, message, status=2)
