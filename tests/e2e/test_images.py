"""lave pack and lave image."""

import binascii
import gzip
import struct

from support import LaveTest

NES_HEADER = b"NES\x1a\x02\x01\x10" + bytes(9)


def chunk(kind, data):
    return struct.pack("<HI", kind, len(data)) + data


def block(name, data, number=0, flags=0x80):
    def with_crc(part):
        return part + struct.pack(">H", binascii.crc_hqx(part, 0))

    header = name + struct.pack("<xIIHHB4x", 0x1900, 0x8023, number, len(data), flags)
    return b"*" + with_crc(header) + (with_crc(data) if data else b"")


def tape(*chunks):
    return b"UEF File!\0\x0a\0" + b"".join(chunk(0x100, data) for data in chunks)


class ImageTest(LaveTest):
    def names(self, image):
        lines = self.lave("image", "ls", image).stdout.splitlines()
        return [line.split()[0] for line in lines if not line.startswith(("Drive", "Tape", "Name"))]

    def refused(self, *arguments, because, status=1):
        before = self.files()
        self.assertIn(because, self.lave(*arguments, status=status).stderr)
        self.assertEqual(self.files(), before)

    def assert_packs_back(self, image):
        self.lave("image", "get", image, "-o", "out")
        self.lave("pack", "-o", f"again-{image}", "out")
        self.assertEqual(self.read(f"again-{image}"), self.read(image))


class Discs(ImageTest):
    def setUp(self):
        super().setUp()
        self.write("a", b"A" * 300)
        self.write("b", b"B" * 10)
        self.write("b.inf", "\ufeffD.Bee\tFF1900 FF8023 Locked\r\n")
        self.lave("pack", "-o", "d.ssd", "--title", "A LONG TITLE", "--opt", 3, "a=Z,e00", "b")

    def test_the_catalogue_is_as_dfs_lays_it_out(self):
        disc = self.read("d.ssd")
        self.assertEqual(disc[:24], b"A LONG TBee    \xc4Z      $")
        self.assertEqual(
            disc[256:280].hex(" ", 8), "49544c4500103320 001923800a00cc04 000e000e2c010002"
        )
        self.assertEqual(disc[512:], (b"A" * 300).ljust(512, b"\0") + (b"B" * 10).ljust(256, b"\0"))

    def test_it_is_listed(self):
        self.assertEqual(
            self.lave("image", "ls", "d.ssd").stdout,
            'Drive 0: "A LONG TITLE", boot option 3 (EXEC), cycle 0, 5 of 800 sectors used\n'
            "Name          Load     Exec     Length CRC-32\n"
            f"$.Z           00000E00 00000E00 00012C {binascii.crc32(b'A' * 300):08x}\n"
            f"D.Bee         FFFF1900 FFFF8023 00000A {binascii.crc32(b'B' * 10):08x} locked\n",
        )

    def test_it_packs_back_and_takes_in_added_files(self):
        self.assert_packs_back("d.ssd")
        self.write("out/NEW", "n")
        self.lave("pack", "-o", "out/new.ssd", "out")
        self.lave("pack", "-o", "out/new.ssd", "out")
        self.assertEqual(self.names("out/new.ssd"), ["$.Z", "D.Bee", "$.NEW"])

    def test_a_shell_pattern_may_take_in_the_sidecars(self):
        self.lave("image", "get", "d.ssd", "-o", "out")
        self.lave("pack", "-o", "e.ssd", *sorted((self.folder / "out").iterdir()))
        self.assertEqual(self.names("e.ssd"), ["D.Bee", "$.Z"])
        self.assertIn("A LONG TITLE", self.lave("image", "ls", "e.ssd").stdout)
        self.lave("pack", "-o", "e.ssd", "out/Z.inf")
        self.assertEqual(self.names("e.ssd"), ["$.Z"])

    def test_one_file_comes_out_with_its_sidecar(self):
        self.lave("image", "get", "d.ssd", "d.bee", "-o", "out")
        self.assertEqual(
            self.files("out"),
            {"D.Bee": b"B" * 10, "D.Bee.inf": b"D.Bee FFFF1900 FFFF8023 0000000A 08\n"},
        )

    def test_two_sides_are_interleaved(self):
        self.write("long", bytes(range(256)) * 25)
        self.lave("pack", "-o", "d.dsd", "--tracks", 40, "d.ssd", "a=drive2", "--drive2", "long")
        disc = self.read("d.dsd")
        self.assertEqual(disc[0xA08:0xA10], b"long   $")
        self.assertEqual(disc[0xB06:0xB08], b"\x01\x90")
        self.assertEqual(disc[0x1E00:0x1F00], bytes(range(256)))
        self.assertEqual(self.names("d.dsd"), ["$.Z", "D.Bee", "$.drive2", ":2.$.long"])
        self.assert_packs_back("d.dsd")
        self.refused("pack", "-o", "e.ssd", "d.dsd", because="only a .dsd has a drive 2")

    def test_a_missing_second_side_is_formatted_when_it_is_needed(self):
        self.write("d.dsd", self.read("d.ssd"))
        self.lave("image", "put", "d.dsd", "a=:2.Z")
        self.lave("image", "rm", "d.dsd", "Z")
        self.assertEqual(self.names("d.dsd"), ["D.Bee", ":2.$.Z"])

    def test_a_replacement_keeps_the_place_and_the_addresses(self):
        before = self.read("d.ssd")
        self.write("z", b"z" * 300)
        self.refused("image", "put", "d.ssd", "z", because="--replace")
        self.lave("image", "put", "d.ssd", "z", "--replace")
        self.assertEqual(self.read("d.ssd"), before.replace(b"A" * 300, b"z" * 300))

    def test_removal_erases_the_file_and_moves_no_other(self):
        self.lave("image", "rm", "d.ssd", "z")
        self.assertEqual(self.read("d.ssd")[512:1034], bytes(512) + b"B" * 10)

    def test_what_does_not_fit_changes_nothing(self):
        self.write("big", bytes(795 * 256 + 1))
        self.refused("image", "put", "d.ssd", "a", "big", because="too full for it by 513 bytes")
        self.refused("image", "put", "d.ssd", "a=EIGHTCHR", because="1 to 7 characters")
        self.refused("image", "put", "d.ssd", "a=A,50000", because="the address &50000")
        self.refused("image", "put", "d.ssd", "a=A,xyz", because="hexadecimal")
        self.refused("image", "put", "d.ssd", *(f"a=F{n}" for n in range(30)), because="'F29'")
        self.refused("image", "rm", "d.ssd", "Z", "D.Be", because="did you mean 'D.Bee'")
        self.refused("pack", "-o", "d.ssd", "a", "b=A", because="already has a file of that name")
        self.refused("pack", "-o", "d.ssd", "--tracks", 40, "big", because="too full")
        self.refused("pack", "-o", "d.ssd", "--title", "x" * 13, "a", because="at most 12")

    def test_a_gap_is_used_when_the_end_is_full(self):
        self.write("big", bytes(794 * 256))
        self.write("three", bytes(3 * 256))
        self.lave("image", "put", "d.ssd", "big")
        self.lave("image", "rm", "d.ssd", "Z")
        self.refused("image", "put", "d.ssd", "three", because="in pieces")
        self.lave("image", "put", "d.ssd", "a")
        self.assertEqual(self.names("d.ssd"), ["$.a", "D.Bee", "$.big"])

    def test_a_whole_disc_is_known_under_any_name(self):
        self.lave("pack", "-o", "d.dsd", "--tracks", 40, "d.ssd", "--drive2", "a")
        for image, names in (("d.ssd", ["$.Z", "D.Bee"]), ("d.dsd", ["$.Z", "D.Bee", ":2.$.a"])):
            self.write("DISC.DDD", self.read(image).ljust(204800, b"\0"))
            self.assertEqual(self.names("DISC.DDD"), names)
            self.lave("image", "rm", "DISC.DDD", "D.Bee")
            self.lave("image", "put", "DISC.DDD", "b")
            self.assertEqual(self.names("DISC.DDD"), names)
            self.write("DISC.DDD", self.read(image))
            self.refused("image", "ls", "DISC.DDD", because="not an .ssd")

    def test_other_things_are_not_taken_for_discs(self):
        disc = self.read("d.ssd")
        empty = disc[:261] + b"\0" + disc[262:512]
        for contents, cause in (
            (disc[:1030], "ends inside the file 'D.Bee'"),
            (bytes(600), "does not start with a DFS catalogue"),
            (disc[:279] + b"\1" + disc[280:], "over its catalogue"),
            (empty + b"\xaa" * 8, "62-file"),
        ):
            self.write("bad.ssd", contents)
            self.refused("image", "ls", "bad.ssd", because=cause)
        self.refused("image", "ls", "a", because="not an .ssd")

    def test_bad_descriptions_are_named(self):
        self.write("a.inf", "A 1900")
        self.refused("pack", "-o", "e.ssd", "a", because="a.inf:1: error")
        self.write("f/contents.txt", "title x\r\nopt 4\r\n")
        self.refused("pack", "-o", "e.ssd", "f", because="contents.txt:2: error")

    def test_wrong_usage(self):
        for line in (
            *("pack a", "pack -o e.zip a", "pack -o e.ssd", "pack -o e.uef --opt 1 a"),
            *("pack -o e.ssd --opt 4 a", "pack -o e.ssd --tracks 35 a", "image", "image cat d.ssd"),
            *("image get d.ssd", "image rm d.ssd", "image ls d.ssd a", "image put d.ssd a -o e"),
            "image rm d.ssd Z --replace",
        ):
            self.refused(*line.split(), because="error", status=2)


class Tapes(ImageTest):
    def test_blocks_are_as_the_machine_saves_them(self):
        self.write("a", b"A" * 512)
        self.write("e", b"")
        self.lave("pack", "-o", "t.uef", "a=$.GAME,1900,8023", "e=TenLetters,1900,8023")
        for data in (
            block(b"GAME", b"A" * 256, 0, 0),
            block(b"GAME", b"A" * 256, 1),
            block(b"TenLetters", b"", 0, 0xC0),
        ):
            self.assertIn(chunk(0x100, data), self.read("t.uef"))
        self.assert_packs_back("t.uef")
        self.refused("pack", "-o", "t.uef", "a", "e=A", because="already has a file")
        self.refused("pack", "-o", "t.uef", *(f"e={n}" for n in range(4097)), because="4096 files")
        self.refused("pack", "-o", "t.uef", "a=ElevenChars", because="1 to 10 characters")

    def test_zipped_and_oddly_chunked_tapes_are_read(self):
        data = b"\xaa" + block(b"ONE", b"1") + block(b"TWO", b"2")
        self.write("t.uef", gzip.compress(tape(data[:9], data[9:])))
        self.assertEqual(self.names("t.uef"), ["ONE", "TWO"])
        self.refused("image", "rm", "t.uef", "ONE", because="shares a chunk")

    def test_names_never_leave_the_folder_or_collide(self):
        names = [b"../up", b"/abs", b"..", b"a\\b", b"X", b"x", b"X", b"X.inf", b"\x1b[2J", b"-o q"]
        self.write("t.uef", tape(*(block(name, bytes([n])) for n, name in enumerate(names))))
        self.assertNotIn("\x1b", self.lave("image", "ls", "t.uef").stdout)
        self.lave("image", "get", "t.uef", "-o", "out")
        self.assertEqual(len(self.files("out")), 2 * len(names) + 1)
        self.assertEqual({path.count("/") for path in self.files() if path != "t.uef"}, {1})
        self.lave("pack", "-o", "u.uef", "out")
        listings = [self.lave("image", "ls", t).stdout.splitlines()[1:] for t in ("t.uef", "u.uef")]
        self.assertEqual(*listings)

    def test_the_image_is_not_overwritten_by_its_own_file(self):
        self.write("t.uef", tape(block(b"t.uef", b"1")))
        self.refused("image", "get", "t.uef", "-o", ".", because="overwrite an input")

    def test_editing_keeps_other_chunks(self):
        custom = chunk(0x100, b"custom")
        self.write("t.uef", tape(block(b"ONE", b"1")) + custom + chunk(0x100, block(b"TWO", b"2")))
        self.write("new", b"n" * 600)
        self.assertIn("6 bytes of this tape", self.lave("image", "ls", "t.uef").stderr)
        self.lave("image", "put", "t.uef", "new=TWO", "new", "--replace")
        self.lave("image", "rm", "t.uef", "ONE")
        self.assertIn(custom, self.read("t.uef"))
        self.lave("image", "get", "t.uef", "-o", "out")
        self.assertEqual(self.names("t.uef"), ["TWO", "new"])
        self.assertEqual(self.read("out/TWO"), b"n" * 600)
        self.refused("pack", "-o", "d.ssd", "t.uef", because="would be lost")

    def test_damage_is_named(self):
        first, last = block(b"F", b"abc", 0, 0), block(b"F", b"def", 1)
        for contents, cause in (
            (tape(first, last.replace(b"def", b"deg")), "block &01 of 'F' is damaged"),
            (tape(first), "block &01 of 'F' is missing"),
            (tape(last), "block &00 of 'F' is missing"),
            (tape(first, last)[:-1], "ends inside the chunk"),
            (gzip.compress(tape(first, last))[:-9], "gzip"),
            (gzip.compress(tape(bytes(17 << 20))), "larger than 16 MiB"),
            (b"words", "UEF header"),
        ):
            self.write("t.uef", contents)
            self.refused("image", "ls", "t.uef", because=cause)


class Cartridges(ImageTest):
    def setUp(self):
        super().setUp()
        self.write("header", NES_HEADER)
        self.write("prg", b"0" * 0x4000 + b"1" * 0x4000)
        self.write("chr", b"c" * 0x2000)
        self.lave("pack", "-o", "g.nes", "header", "prg", "chr")

    def test_it_is_its_files_joined(self):
        self.assertEqual(self.read("g.nes"), NES_HEADER + self.read("prg") + self.read("chr"))
        self.assertEqual(self.names("g.nes")[1:], ["header", "prg0", "prg1", "chr0"])
        self.assert_packs_back("g.nes")

    def test_it_must_agree_with_its_header(self):
        self.refused("pack", "-o", "g.nes", "header", "prg", because="8192 bytes shorter")
        self.refused("pack", "-o", "g.nes", "prg", "chr", because="iNES header")

    def test_a_part_is_replaced_by_one_of_its_size(self):
        self.write("new", b"n" * 0x2000)
        self.lave("image", "put", "g.nes", "new=chr0", "--replace")
        self.assertEqual(self.read("g.nes"), NES_HEADER + self.read("prg") + self.read("new"))
        self.refused("image", "put", "g.nes", "new=prg0", "--replace", because="has 16384")
        self.refused("image", "put", "g.nes", "new", because="no part of that name")
        self.refused("image", "rm", "g.nes", "prg1", because="header declares it")

    def test_extra_bytes_can_be_removed(self):
        whole = self.read("g.nes")
        self.write("g.nes", whole + b"title")
        self.assertIn("5 bytes longer", self.lave("image", "ls", "g.nes").stderr)
        self.lave("image", "rm", "g.nes", "extra")
        self.assertEqual(self.read("g.nes"), whole)
