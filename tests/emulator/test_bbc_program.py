"""sources/bbc in jsbeeb: the three heaps, checked against geometry and against the screen."""

import itertools
import math
import random
import struct
import unittest

from emulator import Bbc
from programs import artwork, build

WIDTH, HEIGHT = 256, 192
SCREEN, VIEW_BYTES = 0x4000, 0x3000
LEFT_MARGIN = 64  # of the narrowed screen, in the emulator's pixels, which are half as wide
HEAP_SIZE, MARKER = 78, 0xFF
BLACK, CYAN = (0, 0, 0), (0, 255, 255)


def setUpModule():
    global IMAGE, at
    IMAGE, at = build("bbc")


def distance_to_segment(point, start, end):
    p, a, b = (complex(*each) for each in (point, start, end))
    along = ((p - a) / (b - a)).real if a != b else 0
    return abs(p - a - min(1, max(0, along)) * (b - a))


def segments(runs):
    return [segment for run in runs for segment in itertools.pairwise(run)]


def circle(x, y, radius, sides=32):
    angles = (2 * math.pi * side / sides for side in range(sides + 1))
    return [(x + radius * math.cos(angle), y + radius * math.sin(angle)) for angle in angles]


def clip(outline):
    """The runs of an outline that are in view, by Liang and Barsky's method."""
    runs, joined = [], False
    for start, end in itertools.pairwise(outline):
        enter, leave = 0, 1
        for a, b, size in zip(start, end, (WIDTH, HEIGHT)):
            crossings = [(edge - 0.5 - a) / (b - a or 1e-9) for edge in (0, size)]
            enter, leave = max(enter, min(crossings)), min(leave, max(crossings))
        if enter < leave:
            first, last = (
                tuple(a + t * (b - a) for a, b in zip(start, end)) for t in (enter, leave)
            )
            if not joined:
                runs.append([first])
            runs[-1].append(last)
        joined = enter < leave == 1
    return runs


class Program(Bbc):
    """The program, stopped at the top of its main loop."""

    def __init__(self, image, labels, model="b"):
        super().__init__(image, model)
        self.at = labels
        self.boot()
        self.next_frame()

    def next_frame(self):
        self.run_until_address(self.at.MainLoop, frames=500)

    def call(self, routine, a=0, y=0):
        """Runs one routine, by lending it the main loop's first bytes."""
        loop = self.at.MainLoop
        code = struct.pack("<4BBHBH", 0xA9, a, 0xA0, y, 0x20, routine, 0x4C, loop)
        saved = self.read(loop, len(code))
        self.write(loop, code)
        self.next_frame()
        self.write(loop, saved)

    def ball_heap(self):
        count = self.read(self.at.LSP)[0]
        return list(zip(self.read(self.at.LSX2, count), self.read(self.at.LSY2, count)))

    def ball_runs(self):
        groups = itertools.groupby(self.ball_heap(), lambda entry: entry[1] == MARKER)
        return [list(points) for is_marker, points in groups if not is_marker]

    def ship_edges(self):
        heap = self.read(self.at.shipHeap + 1, self.read(self.at.shipHeap)[0] - 1)
        return [(edge[:2], edge[2:]) for edge in struct.iter_unpack("4B", heap)]

    def lit(self):
        """The pixels of the view that are not black, from screen memory."""
        return {
            (offset % 512 // 8 * 4 + pixel, offset // 512 * 8 + offset % 8)
            for offset, byte in enumerate(self.read(SCREEN, VIEW_BYTES))
            if byte
            for pixel in range(4)
            if byte & 0x88 >> pixel
        }

    def shown(self):
        """The whole picture as the monitor shows it, with the program held still."""
        for _ in range(3):
            self.call(self.at.WaitForFrame)
        screen = self.screen()
        return [[screen.pixel(LEFT_MARGIN + 2 * x, y) for x in range(WIDTH)] for y in range(256)]


class HeapTest(unittest.TestCase):
    """Each test starts with a blank view, and must leave one when all is erased."""

    @classmethod
    def setUpClass(cls):
        cls.bbc = cls.enterClassContext(Program(IMAGE, at))
        cls.bbc.call(at.EraseScene)

    def tearDown(self):
        for routine in at.WPLS2, at.EraseSun, at.EraseShip:
            self.bbc.call(routine)
        left = self.bbc.lit()
        self.bbc.write(SCREEN, bytes(VIEW_BYTES))
        self.assertEqual(left, set())
        self.assertEqual(self.bbc.ball_heap(), [(0xFF, MARKER)])

    def aim(self, x, y, sides=32):
        self.bbc.write(at.centre, struct.pack("<hh", x, y))
        self.bbc.write(at.tilt, b"\0")
        self.bbc.write(at.arcStep, bytes([256 // sides]))

    def draw_circle(self, x, y, radius, sides=32):
        self.aim(x, y, sides)
        self.bbc.call(at.DrawCircle, a=radius)

    def assert_runs(self, expected, tolerance):
        runs = self.bbc.ball_runs()
        self.assertEqual([len(run) for run in runs], [len(run) for run in expected])
        for point, exact in zip(itertools.chain(*runs), itertools.chain(*expected)):
            self.assertLessEqual(math.dist(point, exact), tolerance, (point, exact))

    def assert_screen_shows(self, lines, overlap=0):
        """Each lit pixel is on a line, and few enough have cancelled where lines cross."""
        lit = self.bbc.lit()
        for pixel in lit:
            self.assertTrue(any(distance_to_segment(pixel, *line) < 0.71 for line in lines), pixel)
        drawn = sum(max(abs(a[0] - b[0]), abs(a[1] - b[1])) for a, b in lines)
        self.assertAlmostEqual(len(lit), drawn, delta=overlap * drawn)

    def test_a_whole_circle_is_one_run(self):
        self.draw_circle(120, 90, 70)
        self.assertEqual(self.bbc.ball_heap()[0], (0, MARKER))
        self.assertEqual(self.bbc.read(at.LSP)[0], 34)
        self.assert_runs([circle(120, 90, 70)], tolerance=0.8)
        self.assert_screen_shows(segments(self.bbc.ball_runs()))

    def test_the_monitor_shows_a_circle_and_then_nothing(self):
        def coloured():
            view = self.bbc.shown()[:HEIGHT]
            pixels = itertools.product(range(WIDTH), range(HEIGHT))
            return {(x, y): view[y][x] for x, y in pixels if view[y][x] != BLACK}

        self.draw_circle(100, 100, 50)
        self.assertGreater(len(self.bbc.lit()), 250)
        self.assertEqual(coloured(), dict.fromkeys(self.bbc.lit(), CYAN))
        self.bbc.call(at.WPLS2)
        self.assertEqual(coloured(), {})

    def test_a_clipped_circle_is_several_runs(self):
        for x, y, radius, runs in [
            (20, 96, 60, 2),
            (240, 96, 60, 1),
            (128, 10, 60, 2),
            (128, 180, 60, 2),
            (-20, -20, 90, 1),
            (128, 96, 140, 4),
            (400, 96, 200, 1),
        ]:
            with self.subTest(x=x, y=y, radius=radius):
                self.bbc.call(at.WPLS2)
                self.draw_circle(x, y, radius)
                self.assertEqual(len(self.bbc.ball_runs()), runs)
                self.assert_runs(clip(circle(x, y, radius)), tolerance=2)
                self.assert_screen_shows(segments(self.bbc.ball_runs()))
                markers = bytes(y == MARKER for _, y in self.bbc.ball_heap())
                self.assertNotIn(b"\1\1", markers)

    def test_a_circle_off_screen_stores_nothing(self):
        for x, y, radius in (-100, 96, 60), (128, 300, 60), (128, 96, 200):
            self.draw_circle(x, y, radius)
            self.assertEqual((self.bbc.ball_runs(), self.bbc.lit()), ([], set()))

    def test_a_half_circle_is_half_an_ellipse(self):
        self.aim(128, 96)
        self.bbc.call(at.DrawHalfCircle, a=80, y=40)
        squash = math.cos(2 * math.pi * 40 / 256)
        half = [(x, 96 + y * squash) for x, y in circle(128, 0, 80)[:17]]
        self.assert_runs([half], tolerance=1.6)

    def test_bline_remembers_the_first_point_and_draws_to_the_next(self):
        first, second = struct.pack("<hh", 10, 20), struct.pack("<hh", 30, 20)
        self.bbc.write(at.FLAG, b"\xff")
        self.bbc.write(at.K6, first)
        self.bbc.call(at.BLINE)
        self.assertEqual((self.bbc.read(at.K5, 4), self.bbc.read(at.FLAG)), (first, b"\0"))
        self.assertEqual((self.bbc.ball_heap(), self.bbc.lit()), ([(0, MARKER)], set()))

        self.bbc.write(at.K6, second)
        self.bbc.call(at.BLINE)
        self.assertEqual(self.bbc.read(at.K5, 4), second)
        self.assertEqual(self.bbc.ball_heap(), [(0, MARKER), (10, 20), (30, 20)])
        self.assertEqual(self.bbc.lit(), {(x, 20) for x in range(10, 30)})

    def test_a_full_heap_neither_stores_nor_draws(self):
        # The first fills up within a run. The second leaves one entry: too few to start a run.
        for sides, used in ([128, 32], HEAP_SIZE), ([64, 8, 32], HEAP_SIZE - 1):
            self.bbc.call(at.WPLS2)
            beyond = self.bbc.read(at.LSY2 + HEAP_SIZE, 64)
            for ring, count in enumerate(sides):
                self.draw_circle(128, 96, 90 - 30 * ring, count)
            self.assertEqual(self.bbc.read(at.LSP)[0], used)
            self.assertEqual(self.bbc.read(at.LSY2 + HEAP_SIZE, 64), beyond)
            self.assert_screen_shows(segments(self.bbc.ball_runs()))

    def test_any_planet_is_erased(self):
        chance = random.Random(1)
        for _ in range(60):
            centre = chance.randrange(-100, 356), chance.randrange(-100, 292)
            self.bbc.write(at.planetCentre, struct.pack("<hh", *centre))
            self.bbc.write(at.planetRadius, chance.randbytes(1))
            self.bbc.write(at.planetTurn, chance.randbytes(1))
            self.bbc.call(at.DrawPlanet)
            self.assertTrue(all(y < HEIGHT for run in self.bbc.ball_runs() for _, y in run))
            self.bbc.call(at.WPLS2)

    def test_the_tunnel_keeps_its_rings_in_the_ball_heap(self):
        self.bbc.write(at.time, b"\0")
        self.bbc.write(at.innerRadius, bytes([11]))
        self.bbc.call(at.DrawRings)
        rings = [clip(circle(128, 96, radius, sides=8)) for radius in (11, 22, 44, 88, 176)]
        self.assert_runs(list(itertools.chain(*rings)), tolerance=2)

    def test_the_sun_heap_has_a_half_width_for_each_line(self):
        for x, y, radius in (100, 90, 40), (110, 80, 63), (245, 10, 30), (5, 185, 20):
            for variable, value in (at.sunX, x), (at.sunY, y), (at.sunRadius, radius):
                self.bbc.write(variable, bytes([value]))
            self.bbc.call(at.DrawSun)
            heap = self.bbc.read(at.sunHeap, HEIGHT)
            for line, width in enumerate(heap):
                exact = math.sqrt(max(0, radius**2 - (line - y) ** 2))
                self.assertTrue(exact - 1 <= width <= exact + 4 if exact else width == 0, line)
            spans = {
                (column, line)
                for line, width in enumerate(heap)
                for column in range(max(0, x - width), min(WIDTH - 1, x + width))
            }
            self.assertEqual(self.bbc.lit(), spans)

    def test_the_ship_heap_has_the_visible_edges(self):
        def draw(yaw, pitch):
            self.bbc.write(at.shipX, bytes([128, 96, 0, yaw, pitch]))
            self.bbc.call(at.DrawShip)
            self.assert_screen_shows(self.bbc.ship_edges(), overlap=0.15)
            return self.bbc.ship_edges()

        from_above = draw(0, 64)
        nose, wing_tip = (128, 96 + 46), (128 + 44, 96 - 26)
        self.assertIn((nose, wing_tip), from_above)
        self.assertEqual(len(from_above), 10)
        from_astern = draw(128, 0)
        self.assertIn(((128 + 14, 97), (128, 91)), from_astern)  # the exhaust


class WholeProgramTest(unittest.TestCase):
    def test_the_planet_moves_grows_and_leaves_the_screen(self):
        with Program(IMAGE, at) as bbc:
            radii, run_counts = set(), set()
            for time in range(0, 256, 16):
                bbc.write(at.time, bytes([time]))
                bbc.next_frame()
                radii.add(bbc.read(at.planetRadius)[0])
                run_counts.add(len(bbc.ball_runs()))
            self.assertGreater(max(radii), 4 * min(radii))
            self.assertLessEqual({0, 3, 4}, run_counts)

    def test_on_every_model_space_erases_everything_and_launches(self):
        for model in Bbc.MODELS:
            with self.subTest(model), Program(IMAGE, at, model) as bbc:
                for _ in range(5):
                    bbc.next_frame()
                self.assertGreater(len(bbc.lit()), 2000)
                bbc.hold("SPACE")
                bbc.run_until_address(at.Launch, frames=50)
                self.assertEqual(bbc.lit(), set())
                self.assertEqual(bbc.ball_heap(), [(0xFF, MARKER)])
                self.assertEqual((any(bbc.read(at.sunHeap, HEIGHT)), bbc.ship_edges()), (False, []))

    def test_the_panel_is_its_picture(self):
        with Program(IMAGE, at) as bbc:
            for variable in at.LSP, at.sunLines, at.shipHeap:
                bbc.write(variable, b"\0")
            bbc.call(at.UpdateGauges)
            self.assertTrue(bbc.shown()[HEIGHT:] == artwork("bbc/panel.png"))

    def test_the_example_mod_adds_a_fin(self):
        with Program(*build("bbc", mod="tail-fin")) as bbc:
            bbc.write(bbc.at.shipX, bytes([128, 96, 0, 128, 0]))
            bbc.call(bbc.at.DrawShip)
            self.assertIn(((128, 96 - 36), (128, 96 - 10)), bbc.ship_edges())
