"""`lave build`: plans, variants, verification and the output folder."""

import hashlib
import json
import os
import queue
import shutil
import subprocess
import threading
import zlib

from game import GameTest, game_bytes
from support import LAVE, ROOT, LaveTest

CODE = 'ORG &2000\n.start LDA #VALUE\nRTS\nSAVE "code.bin", start, P%\n'


class MakefileTree(GameTest):
    def test_builds_verifies_and_leaves_the_tree_alone(self):
        before = self.files()
        result = self.lave("build")
        self.assertEqual((result.stdout.splitlines()[-1], result.stderr), (f"Verified: {self.IMAGE}", ""))
        self.assertEqual(self.built("GAME.plain.bin"), game_bytes(1))
        self.assertEqual(self.project_files(), before)
        self.assertEqual(self.read("lave-out/.gitignore"), b"*\n")
        self.assertEqual(self.read("lave-out/plain/scramble.log"), b"scrambled 1\n")

    def test_every_variant_has_a_name_and_a_folder(self):
        self.lave("build", "--all")
        self.assertEqual(self.images(), [f"lave-out/{v}/game-{v}.ssd" for v in ("deluxe", "on-tape", "plain")])
        for variant in ("plain", "deluxe", "on-tape"):
            self.assertIn(f"game-{variant}.ssd", self.lave("build", f"variant={variant}").stdout)

    def test_mistakes_each_get_one_message(self):
        self.assertEqual(self.lave("build", "variant=delux", status=2).stderr,
                         "lave: error: unknown variant 'delux' (known: plain, deluxe, on-tape); did you mean 'deluxe'?\n")
        self.assertIn("did you mean 'lives'", self.lave("build", "lvies=max", status=2).stderr)
        self.assertIn("has no effect", self.lave("build", "lives=mx").stderr)
        self.assertIn("cannot find", self.lave("build", "absent", status=1).stderr)
        self.assertIn("cannot plan", self.lave("build", "--target", "absent", status=1).stderr)
        self.edit("src/game.asm", "picture.bin", "absent.bin")
        errors = self.lave("build", status=1).stderr
        self.assertRegex(errors, "^src/game.asm:26:9: error: cannot read 'src/absent.bin'")
        self.assertEqual(errors.count("error"), 1)

    def test_a_mismatch_leaves_no_image_unless_it_is_meant(self):
        self.lave("build")
        self.edit("src/game.asm", "STA &70", "STA &71")
        result = self.lave("build", status=3)
        self.assertRegex(result.stdout, r"GAME.plain.bin .* DIFFERS")
        self.assertIn("src/game.asm:20:2: error: 'GAME.plain.bin' differs (offset &001B, secret+3): "
                      "expected STA &70 (85 70), built STA &71 (85 71)", result.stderr)
        self.assertEqual(self.images(), [])
        for way in ("--modded", "verify=no"):
            self.forget()
            self.assertIn("Modded, 2 files differ", self.lave("build", way).stdout)
            self.assertIn(self.built("GAME.bin"), self.read(self.IMAGE))
            self.assertEqual(self.built("GAME.plain.bin")[0x1C], 0x71)

    def test_only_files_of_this_build_count(self):
        self.write("out/LEVEL.bin", "level one")
        self.edit("Makefile", "\t$(BEEBASM) -i src/level.asm -v >> out/log.txt\n", "")
        self.assertRegex(self.lave("build", status=3).stdout, "LEVEL.bin .* NOT BUILT")
        self.edit("src/disc.asm", "PUTFILE", 'PUTFILE "out/LEVEL.bin", "L", 0\nPUTFILE')
        self.assertIn("reads 'out/LEVEL.bin', which is left over", self.lave("build", "--modded").stderr)

    def test_a_failing_script_stops_the_build_and_is_shown(self):
        self.edit("tools/scramble.py", "key = 0x55", "print('so far so good'); key = [][1]")
        errors = self.lave("build", status=1).stderr
        for part in ("failed with status 1", "so far so good", "line 6", "[][1]", "IndexError"):
            self.assertIn(part, errors)
        self.assertEqual(self.images(), [])

    def test_a_script_that_reaches_further_runs_in_a_copy(self):
        before = self.files()
        self.edit("tools/scramble.py", "key = 0x55", "print('#'); import os; key = 0x55 * os.path.exists('out/LEVEL.bin')\n"
                                                      "os.remove('src/level.asm'); sys.stderr.write('careful\\n')")
        self.assertEqual(self.lave("build").stderr, "careful\n")
        self.assertEqual(self.project_files().keys(), before.keys())

    def test_a_script_has_its_own_modules_and_strings(self):
        self.write("tools/keys.py", "KEY = 0x55\n")
        self.edit("tools/scramble.py", "key = 0x55", "from keys import KEY as key\nassert '''\nb = 0x1234\n''' == '\\nb = 0x1234\\n'")
        self.lave("build")
        self.write("tools/keys.py", "KEY = 0x56\n")
        self.lave("build", status=3)

    def test_a_script_that_reads_the_listing_gets_it(self):
        self.edit("tools/scramble.py", "key = 0x55", "key = 0x55 * ('LDA #&03' in open('out/log.txt').read())")
        self.lave("build")

    def test_listing(self):
        self.lave("build")
        self.assertEqual(self.built("log.txt"), b"secret_end = &3061 \n")
        self.lave("build", "--listing")
        self.assertIn(b"     3000   A9 03      LDA #&03\n", self.built("log.txt"))

    def test_a_missing_disk_tool_keeps_the_binaries(self):
        self.edit("Makefile", "refs/$(folder) out\n", "refs/$(folder) out\n\tcp out/README.md discs/blank.d64\n\tno-such-tool discs/blank.d64\n")
        self.assertIn("'no-such-tool' is not on PATH", self.lave("build").stderr)
        self.assertNotIn("lave-out/plain/blank.d64", self.files())
        self.assertIn("needs 'no-such-python'", self.lave("build", "PYTHON=no-such-python", status=1).stderr)

    def test_json(self):
        report = json.loads(self.lave("build", "--json", "lives=max", status=3).stdout)
        (build,) = report["builds"]
        self.assertEqual((report["status"], build["verdict"], build["variant"], build["images"]), (3, "mismatch", "plain", []))
        self.assertEqual((build["diagnostics"][0]["file"], build["diagnostics"][0]["line"]), ("src/game.asm", 10))
        (level,) = [file for file in build["files"] if file["path"] == "out/LEVEL.bin"]
        self.assertEqual((level["crc32"], level["reference"]), (f"{zlib.crc32(b'level one'):08x}", "same"))
        self.write("src/level.asm", b'ERROR "\xff\\"')
        self.assertEqual(json.loads(self.lave("build", "--json", status=1).stdout)["builds"][0]["diagnostics"][0]["message"], "?\\")

    def test_the_output_folder_is_never_the_projects_own_files(self):
        self.write("lave.ini", "[project]\nreferences = refs/${variant}\n")
        before = self.files()
        self.assertIn("project's own files", self.lave("build", "--modded", "-o", "refs", status=2).stderr)
        self.write("kept/plain/game-plain.ssd", "somebody's")
        self.edit("src/level.asm", "one", "two")
        self.lave("build", "-o", "kept", status=3)
        self.assertEqual(self.read("kept/plain/game-plain.ssd"), b"somebody's")
        self.assertEqual(self.files("refs"), {k[5:]: v for k, v in before.items() if k.startswith("refs/")})

    def test_a_makefile_saved_on_windows(self):
        self.write("Makefile", b"\xef\xbb\xbf" + self.read("Makefile").replace(b"\n", b"\r\n"))
        self.assertIn("Verified", self.lave("build", "variant=deluxe").stdout)

    def test_watch_rebuilds_and_runs_a_command(self):
        watcher = subprocess.Popen([LAVE, "build", "--modded", "--watch", "--run", 'echo "ran $1"'], cwd=self.folder,
                                   env=self.env, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
        lines = queue.Queue()
        reader = threading.Thread(target=lambda: [lines.put(line) for line in watcher.stdout])
        reader.start()

        def wait_for(text):
            while text not in lines.get(timeout=120):
                pass

        try:
            wait_for(f"ran {self.IMAGE}")
            self.edit("src/level.asm", "EQUS", "EQUX")
            wait_for("error")
            self.edit("src/level.asm", 'EQUX "level one"', 'EQUS "level two"')
            wait_for("Modded")
            wait_for(f"ran {self.IMAGE}")
        finally:
            watcher.kill()
            watcher.wait()
            reader.join()
            watcher.stdout.close()
        self.assertEqual(self.built("LEVEL.bin"), b"level two")


class OtherMakefiles(LaveTest):
    def test_results_are_those_of_make(self):
        recipes = {
            "builtins": "all:\n\t-mkdir -p d\n\techo 'a  b' \"c\" > d/x 2>&1\n\tcp d/x 'y z'\n\tcp 'y z' d\n\tcat d/x 'd/y z' > result\n\t-rm d/x\n",
            "a pipe": "all:\n\tbeebasm -i a.asm -D VALUE=1 && cat code.bin | od > result\n",
            "export": "export WORD=bar\nall:\n\techo $$WORD > result\n",
            "one shell": ".ONESHELL:\nall:\n\tcd sub\n\tcat Makefile > ../result\n",
            "ignored failure": "all:\n\t-false\n\techo ok > result\n",
            "a late function": "all: first\n\techo $(shell cat first) > result\nfirst:\n\techo 5 > first\n",
            "a message": "$(info planning)\nall:\n\t$(info building)\n\techo ok > $(CURDIR)/result\n",
            "recursion": "all:\n\t$(MAKE) -C sub\n\tcp sub/made result\n\techo $(V) >> result\n",
            "a generated include": "all:\n\techo $(W) > result\n-include w.mk\nw.mk:\n\techo W=4 > w.mk\n",
            "a neighbour": "all:\n\tcat ../shared.txt | tr a b > result\n",
            "a copied program": "all:\n\tcp tool.sh copy.sh\n\t./copy.sh > result\n",
            "its own crc32.py": "all:\n\tpython3 crc32.py a.asm result\n",
        }
        (self.scratch / "shared.txt").write_text("aaa")
        (self.scratch / "bin").mkdir()
        os.symlink(LAVE, self.scratch / "bin/beebasm")
        self.write("a.asm", CODE)
        self.write("sub/Makefile", "V=1\nmade:\n\techo $(V) > made\n")
        self.write("tool.sh", "#!/bin/sh\necho tool\n").chmod(0o755)
        self.write("crc32.py", "import sys\nopen(sys.argv[2], 'w').write(sys.argv[1])\n")
        for name, recipe in recipes.items():
            with self.subTest(name):
                self.write("Makefile", recipe)
                settings = ["V=2"] * ("$(V)" in recipe)
                before = self.files()
                self.lave("build", *settings, "-o", self.scratch / name)
                self.assertEqual(self.files(), before)
                copy = shutil.copytree(self.folder, self.scratch / f"{name}-by-make".replace(" ", "-"))
                subprocess.run(["make", *settings], cwd=copy, check=True, capture_output=True,
                               env={**self.env, "PATH": f"{self.scratch}/bin:{os.environ['PATH']}"})
                (result,) = (self.scratch / name).rglob("result")
                self.assertEqual(result.read_bytes(), (copy / "result").read_bytes())
                self.assertEqual(os.listdir(self.scratch / "tmp"), [])

    def test_commands_have_a_repository_of_their_own(self):
        def git(*words):
            return subprocess.check_output(["git", "-c", "user.name=n", "-c", "user.email=n@example.com", *words], cwd=self.folder)

        self.write("Makefile", "all:\n\tgit rev-parse HEAD > result\n\tgit add result\n")
        git("init", "-q"), git("add", "."), git("commit", "-qm", "first")
        self.lave("build")
        self.assertEqual((self.read("lave-out/result"), git("status", "--short")), (git("rev-parse", "HEAD"), b""))

    def test_a_default_variant_and_a_target(self):
        self.write("Makefile", "variant ?= a\nifeq ($(variant),b)\nN=2\nendif\nall:\n\techo x$(N)\nother:\n\techo y | cat\n")
        self.assertTrue(self.lave("build", "variant=a").stdout.startswith("x\n"))
        self.assertTrue(self.lave("build", "--target", "other").stdout.startswith("y\n"))
        self.assertIn("known: a, b", self.lave("build", "variant=c", status=2).stderr)
        self.assertIn("no symbols or sizes", self.lave("size").stderr)


class IniProjects(LaveTest):
    def setUp(self):
        super().setUp()
        self.write("a.asm", CODE)

    def test_variants_options_and_checksums(self):
        self.write("lave.ini", f"""\
[project]
variants = low, high ; the first is the default
[options]
value = 1
flags = -D ONE -D TWO
[variant high]
value = 2
[steps]
run = lave asm -i a.asm -D VALUE=${{value}} ${{flags}}
run = echo "${{variant}} ; ${{value}}" > note.txt
[checksums low]
code.bin = {zlib.crc32(bytes.fromhex("a90160")):08X}
[checksums high]
code.bin = {hashlib.sha256(bytes.fromhex("a90260")).hexdigest()}
""")
        self.assertEqual(self.lave("build", "--all").stdout.count("Verified"), 2)
        self.assertEqual(self.read("lave-out/high/note.txt"), b"high ; 2\n")
        self.lave("build", "value=5", status=3)
        self.lave("build", "value=5", "--modded")
        self.assertEqual(self.read("lave-out/low+value=5/code.bin").hex(), "a90560")
        self.assertIn("known: low, high", self.lave("build", "variant=mid", status=2).stderr)
        self.assertIn("unknown setting", self.lave("build", "valeu=1", status=2).stderr)

    def test_a_setting_stays_text(self):
        self.write("lave.ini", '[options]\nword =\n[steps]\nrun = echo "${word}" > plain\nrun = printf "%s\\n" "${word}" | cat > piped\n')
        word = "a; touch x $(touch y) `touch z` > /w 'q'"
        self.lave("build", f"word={word}")
        (folder,) = (self.folder / "lave-out").glob("settings-*")
        self.assertEqual(self.files(folder), {"plain": word.encode() + b"\n", "piped": word.encode() + b"\n", "lave-files.tsv": b""})

    def test_a_checksum_file(self):
        self.write("lave.ini", "[project]\nchecksums = SUMS\n[steps]\nrun = lave -i a.asm -D VALUE=1\n")
        self.write("SUMS", f"# sums\r\n{hashlib.sha256(bytes.fromhex('a90160')).hexdigest()} *code.bin\r\n")
        self.assertIn("Verified", self.lave("build").stdout)
        self.write("SUMS", "123 code.bin")
        self.assertIn("SUMS:1: error", self.lave("build", status=1).stderr)

    def test_mistakes_name_their_line(self):
        for text, message in [("[step]\nrun = x", "did you mean 'steps'"), ("[steps]\nrnu = x", "did you mean 'run'"),
                              ("[steps]\nnonsense", "expected"), ("[steps]\nrun = echo ${nope}", "unknown option 'nope'"),
                              ("[options]\na =\u00a01", "no-break space"), ("[checksums]\na = 12", "CRC-32"), ("[variant x]\na = 1", "unknown variant"),
                              ("[project]\nlayout = loose", "known: fixed, free"), ("[steps]\nrun = " + "x" * 20000, "at most 16 KiB"),
                              ("[offsets]\nx = y\n[steps]\nrun = echo", "no script")]:
            self.write("lave.ini", text)
            self.assertRegex(self.lave("build", status=1).stderr, f"^lave.ini:2: error: .*{message}")

    def test_published_checksums_bind_an_image_of_their_name(self):
        self.write("a.asm", 'EQUS "NES", 26, 8, 0, 18:SKIP 9:SAVE "header.bin", 0, P%\nSAVE "half", 0, &10000\n')
        self.write("lave.ini", "[project]\nvariants = pal other\n[steps]\nrun = lave -i a.asm\nrun = lave pack -o ELITE-pal.NES header.bin half half\n")
        report = self.lave("build", status=3).stdout
        self.assertRegex(report, r"header.bin .* matches published\n.*ELITE-pal.NES .* DIFFERS from published")
        self.assertIn("nothing to verify against", self.lave("build", "variant=other").stdout)
        self.write("ELITE-pal.NES", "a fork's own image")
        self.assertIn("another version's image", self.lave("build").stdout)

    def test_a_step_that_verifies_can_mismatch(self):
        self.write("lave.ini", "[steps]\nrun = lave -i a.asm -D VALUE=1\nrun = lave verify code.bin --against a.asm\n")
        self.assertIn("DIFFERS", self.lave("build", status=3).stdout)

    def test_one_source_file(self):
        self.lave("build", "VALUE=7")
        self.assertEqual(self.read("lave-out/VALUE=7/code.bin").hex(), "a90760")
        self.write("b.asm", 'EQUS WORD\nSAVE "Word", 0, P%\nPUTFILE "a.asm", 0\n')
        self.assertIn("several sources", self.lave("build", status=1).stderr)
        self.lave("build", "b.asm", "WORD=hello", "--listing")
        self.assertIn(b"hello", self.read("lave-out/WORD=hello/b.ssd"))
        self.assertIn(b"68 65 6C ...", self.read("lave-out/WORD=hello/b.lst"))

    def test_our_own_programs_verify(self):
        output = self.lave("build", ROOT, "--all", "-o", "out").stdout
        self.assertGreaterEqual(output.count("Verified: "), 3)
        self.assertLessEqual({"bbc/heaps.ssd", "nes/sprites.nes"}, self.files("out").keys())
