"""lave patch."""

import binascii
import random

from support import LaveTest


class Patch(LaveTest):
    def setUp(self):
        super().setUp()
        self.old = random.Random(1).randbytes(50_000)
        self.write("old", self.old)
        self.write("new", self.old[:1000] + b"abc" + self.old[1000:])

    def test_both_formats_give_the_new_file(self):
        for patch in "p.bps", "p.IPS":
            said = self.lave("patch", "make", "old", "new", "-o", patch).stdout
            self.assertIn(f"{binascii.crc32(self.old):08x}", said)
            self.lave("patch", "apply", patch, "old", "-o", f"{patch}.out")
            self.assertEqual(self.read(f"{patch}.out"), self.read("new"))
        self.assertLess(len(self.read("p.bps")), 40)

    def test_refusals_write_nothing(self):
        self.lave("patch", "make", "old", "new", "-o", "p.bps")
        self.lave("patch", "make", "old", "new", "-o", "p.ips")
        self.write("other", b"x" + self.old[1:])
        self.write("cut.bps", self.read("p.bps")[:-1])
        self.write("huge", bytes(16 << 20))
        before = self.files()
        for line, status, cause in (
            ("apply p.bps other -o out", 1, f"{binascii.crc32(self.old):08x}"),
            ("apply p.bps new -o out", 1, "already patched"),
            ("apply cut.bps old -o out", 1, "damaged"),
            ("apply old p.bps -o out", 1, "name the patch first"),
            ("apply p.ips old --crc 1234abcd -o out", 1, "not 1234abcd"),
            ("apply p.ips old -o ./old", 1, "overwrite an input"),
            ("make old huge -o out.ips", 1, "too large for IPS"),
            ("make old new -o out.zip", 2, ".bps or .ips"),
            ("make old new", 2, "-o"),
            ("make old -o out.bps", 2, "expected make"),
            ("apply p.ips old --crc xyz -o out", 2, "hexadecimal"),
        ):
            self.assertIn(cause, self.lave("patch", *line.split(), status=status).stderr)
        self.assertEqual(self.files(), before)

    def test_an_ips_patch_can_be_held_to_its_base(self):
        self.lave("patch", "make", "old", "new", "-o", "p.ips")
        crc = f"{binascii.crc32(self.old):08x}"
        self.lave("patch", "apply", "p.ips", "old", "--crc", crc, "-o", "out")
        self.assertEqual(self.read("out"), self.read("new"))
        self.assertIn("already", self.lave("patch", "apply", "p.ips", "new", "-o", "out").stderr)
