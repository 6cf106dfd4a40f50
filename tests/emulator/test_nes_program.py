"""sources/nes in Nestopia: what the PPU has in OAM, and what it draws."""

import itertools
import math
import unittest

from emulator import Nes
from programs import artwork, build

HIDDEN = 240
BEHIND, FLIP_X, FLIP_Y = 0x20, 0x40, 0x80
VIEW_HEIGHT = 160
BLACK = (0, 0, 0)
ICONS = ["equipment", "chart", "system", "title"]

POINTER, SIGHTS, STATUS, ROLL, PITCH, COMPASS = range(1, 5), range(5, 9), 10, 11, 12, 13
SCANNER, STARDUST, BURST, UNUSED = range(14, 38), range(38, 58), range(59, 63), (9, 58, 63)


def setUpModule():
    global IMAGE, at
    IMAGE, at = build("nes")


def rom(address, length):
    return IMAGE.read_bytes()[16 + address - 0x8000 :][:length]


def shown(sprites):
    return [sprite for sprite in sprites if sprite.y != HIDDEN]


def cell(sprite):
    return set(itertools.product(range(sprite.x, sprite.x + 8), range(sprite.y + 1, sprite.y + 9)))


class NtscTest(unittest.TestCase):
    region = "ntsc"
    frames_a_second = 60

    def setUp(self):
        self.power_on(IMAGE)

    def power_on(self, image):
        self.nes = self.enterContext(Nes(image, self.region))
        self.nes.run(30)

    def tap(self, *buttons):
        for button in buttons:
            self.nes.press(button, frames=3)
            self.nes.run(20 if button == "START" else 3)

    def open_page(self, name):
        self.tap("START", *["SELECT"] * ICONS.index(name), "START")

    def sprites(self, numbers):
        oam = self.nes.sprites()
        return [oam[number] for number in numbers]

    def assert_shows(self, picture, left=0, top=0, ignoring=frozenset()):
        """Emulators differ in their RGB, so the colours need only match one to one."""
        screen = self.nes.screen()
        pairs = {
            (colour or BLACK, screen.pixel(left + x, top + y))
            for y, row in enumerate(picture)
            for x, colour in enumerate(row)
            if (left + x, top + y) not in ignoring
        }
        wanted, seen = zip(*pairs)
        self.assertEqual((len(set(wanted)), len(set(seen))), (len(pairs), len(pairs)), pairs)
        self.assertIn((BLACK, BLACK), pairs)
        return len(pairs)

    def under_sprites(self):
        return set().union(*map(cell, shown(self.nes.sprites())))

    def test_it_ticks_fifty_times_a_second(self):
        self.tap("START")
        self.assertEqual(self.nes.read(at.isPal)[0], self.region == "pal")
        before = self.nes.read(at.time)[0]
        self.nes.run(2 * self.frames_a_second)
        self.assertEqual((self.nes.read(at.time)[0] - before) % 256, 100)

    def test_each_range_of_sprites_keeps_to_its_job(self):
        self.tap("START")
        boxes = {  # left, top, right, bottom
            POINTER: (16, 160, 72, 176),
            SIGHTS: (112, 68, 144, 100),
            (STATUS,): (12, 200, 20, 208),
            (ROLL,): (211, 190, 251, 198),
            (PITCH,): (211, 210, 251, 218),
            (COMPASS,): (33, 194, 57, 214),
            SCANNER: (68, 176, 196, 234),
            STARDUST: (8, 12, 252, VIEW_HEIGHT),
            BURST: (120, 76, 136, 92),
        }
        seen = set()
        self.nes.hold("RIGHT", "UP", "A")
        for _ in range(150):
            self.nes.run(2)
            oam = self.nes.sprites()
            seen |= {number for number, sprite in enumerate(oam) if sprite.y != HIDDEN}
            self.assertEqual(len(shown(oam[number] for number in STARDUST)), 20)
            self.assertEqual(self.nes.ppu_ctrl() & 0x08, 0)
            for numbers, (left, top, right, bottom) in boxes.items():
                for sprite in shown(oam[number] for number in numbers):
                    self.assertTrue(left <= sprite.x <= right - 8, (numbers, sprite))
                    self.assertTrue(top <= sprite.y + 1 <= bottom - 8, (numbers, sprite))
        self.assertLessEqual(set(range(64)) - set(UNUSED) - set(SCANNER), seen)
        self.assertLessEqual(set(SCANNER[::3]), seen)
        self.assertFalse(seen & set(UNUSED))

    def test_the_split_scrolls_the_view_and_not_the_dashboard(self):
        self.tap("START")
        (zero,) = self.sprites([0])
        self.assertEqual((zero.y + 1, zero.attributes & BEHIND), (VIEW_HEIGHT - 1, BEHIND))
        view, dashboard = artwork("nes/art/view.png"), artwork("nes/art/dashboard.png")
        scrolls = set()
        self.nes.hold("LEFT", "A")
        for _ in range(8):
            self.nes.run(13)
            scroll = self.nes.read(at.scrollX)[0]
            scrolls.add(scroll)
            self.nes.run(1)
            # Sprite 0 is not excused: it must be hidden.
            others = set().union(*map(cell, shown(self.nes.sprites()[1:])))
            scrolled = [row[scroll:] + row[:scroll] for row in view]
            self.assert_shows(scrolled + dashboard, ignoring=others)
        self.assertEqual(len(scrolls), 8)

    def test_a_taller_stick_takes_more_sprites(self):
        self.tap("START")
        counts = set()
        for _ in range(100):
            self.nes.run(3)
            for first in SCANNER[::3]:
                head, *pieces = shown(self.sprites(range(first, first + 3)))
                counts.add(1 + len(pieces))
                # The head's pattern says how many of its eight rows it fills.
                rows = range(head.pattern - 15)
                lines = [head.y + (7 - row if head.attributes & FLIP_Y else row) for row in rows]
                lines += [piece.y + row for piece in pieces for row in range(8)]
                self.assertEqual(sorted(lines), list(range(min(lines), max(lines) + 1)))
                self.assertLessEqual({piece.x for piece in pieces}, {head.x})
        self.assertEqual(counts, {1, 2, 3})

    def test_the_scanner_and_compass_turn_with_the_ship(self):
        self.tap("START")
        for _ in range(4):
            self.nes.press("RIGHT", frames=30)
            self.nes.run(30)
            heading = self.nes.read(at.heading + 1)[0]
            ships = zip(rom(at.shipBearings, 8), rom(at.shipDistances, 8))
            for sprite, (bearing, distance) in zip(self.sprites(SCANNER[::3]), ships):
                across = distance * math.sin((bearing - heading) * math.pi / 128)
                self.assertAlmostEqual(sprite.x, 128 + across, delta=1)
            across = 8 * math.sin((-64 - heading) * math.pi / 128)
            self.assertAlmostEqual(self.sprites([COMPASS])[0].x, 41 + across, delta=1)

    def test_the_pad_moves_the_dials(self):
        self.tap("START")
        centre = self.sprites([ROLL])[0].x
        for buttons, roll, pitch in (("RIGHT", "UP"), 16, -16), (("LEFT",), -16, 0), ((), 0, 0):
            self.nes.press(*buttons, frames=50)
            self.assertEqual([s.x - centre for s in self.sprites([ROLL, PITCH])], [roll, pitch])

    def test_stardust_streams_outwards(self):
        def reach():
            return [math.dist((s.x, s.y + 1), (128, 84)) for s in self.sprites(STARDUST)]

        self.tap("START")
        before = reach()
        self.nes.run(4)
        self.assertGreaterEqual(sum(new > old for old, new in zip(before, reach())), 15)

    def aim_at_first_ship(self):
        self.nes.write(at.heading + 1, rom(at.shipBearings, 1))
        self.nes.run(4)

    def test_firing_bursts_and_destroys_the_ship_ahead(self):
        self.tap("START")
        (calm,) = self.sprites([STATUS])
        self.aim_at_first_ship()
        self.assertNotEqual(self.sprites([STATUS])[0].attributes, calm.attributes)
        self.assertEqual(shown(self.sprites(BURST)), [])
        self.tap("A")
        flips = {sprite.attributes & (FLIP_X | FLIP_Y) for sprite in shown(self.sprites(BURST))}
        self.assertEqual(len(flips), 4)
        self.nes.run(25)
        self.assertEqual(shown(self.sprites([*BURST, *SCANNER[:3]])), [])
        self.assertEqual(len(shown(self.sprites(SCANNER[3::3]))), 7)

    def test_select_moves_the_pointer(self):
        self.tap("START")
        for left in 16, 72, 128, 184, 16:
            corners = {(sprite.x - left, sprite.y) for sprite in self.sprites(POINTER)}
            self.assertEqual(corners, {(0, 160), (48, 160), (0, 167), (48, 167)})
            self.tap("SELECT")

    def test_each_of_sixteen_items_has_sprites_of_its_own(self):
        def on_ship():
            return {sprite for sprite in shown(self.nes.sprites()) if sprite.y < 144}

        self.open_page("equipment")
        lines = [sprite.y + row for sprite in shown(self.nes.sprites()) for row in range(8)]
        self.assertLessEqual(max(map(lines.count, lines)), 8)
        for _ in range(16):
            before = on_ship()
            self.tap("A", "DOWN")
            self.assertLess(on_ship(), before)
        self.assertEqual(on_ship(), set())
        self.assert_shows(artwork("nes/art/hangar.png"), ignoring=self.under_sprites())

    def test_the_two_layers_make_the_picture(self):
        self.open_page("system")
        self.assertEqual(self.assert_shows(artwork("nes/art/picture.png"), 96, 48), 7)
        self.nes.press("B", frames=5)
        screen = self.nes.screen()
        beneath = {screen.pixel(x, y) for x in range(96, 160) for y in range(48, 104)}
        self.assertEqual((len(beneath), shown(self.nes.sprites())), (4, []))

    def test_the_logo_is_sprites_alone(self):
        corner = self.nes.sprites()[0]
        self.assert_shows(artwork("nes/art/logo.png"), corner.x, corner.y + 1)
        self.assert_shows(artwork("nes/art/title.png"), ignoring=self.under_sprites())

    def test_the_reticle_moves_as_far_as_the_edge_of_the_chart(self):
        self.open_page("chart")
        for buttons, x, y in (("LEFT", "UP"), 12, 34), (("RIGHT", "DOWN"), 228, 198):
            self.nes.press(*buttons, frames=280)
            corners = {(sprite.x - x, sprite.y + 1 - y) for sprite in self.sprites(range(4))}
            self.assertEqual(corners, {(0, 0), (8, 0), (0, 8), (8, 8)})
        self.assert_shows(artwork("nes/art/chart.png"), ignoring=self.under_sprites())

    def test_the_example_mod_uses_a_spare_sprite(self):
        self.power_on(build("nes", mod="lock-on")[0])
        self.tap("START")
        self.assertEqual(shown(self.sprites([9])), [])
        self.aim_at_first_ship()
        self.assertEqual([(s.x, s.y + 1) for s in self.sprites([9])], [(125, 81)])


class PalTest(NtscTest):
    region = "pal"
    frames_a_second = 50
