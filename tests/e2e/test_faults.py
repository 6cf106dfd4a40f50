"""When the world misbehaves: no wrong or partial image, nothing left behind, and the next build is right."""

import os
import random
import resource
import shutil
import signal
import subprocess
import time
from pathlib import Path

from game import GameTest
from support import LAVE


def eventually(condition):
    deadline = time.monotonic() + 60
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.01)
    return condition()


class Faults(GameTest):
    def setUp(self):
        super().setUp()
        self.lave("build")
        self.good = self.files("lave-out")
        self.forget()

    def start(self, *words, **options):
        return subprocess.Popen([options.pop("program", LAVE), "build", *words], cwd=self.folder, env=self.env,
                                stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True, **options)

    def survivors(self):
        found = []
        for process in Path("/proc").glob("[0-9]*"):
            try:
                if str(self.scratch).encode() in (process / "environ").read_bytes():
                    found.append((process / "cmdline").read_bytes()[:80])
            except OSError:
                pass
        return found

    def assert_recovers(self):
        self.assertTrue(eventually(lambda: not self.survivors() and not os.listdir(self.scratch / "tmp")), self.survivors())
        for name, contents in self.files("lave-out").items():
            if ".lave-tmp-" not in name:
                self.assertEqual(contents, self.good[name], name)
        self.lave("build")
        self.assertEqual(self.files("lave-out"), self.good)

    def test_killed_at_any_moment(self):
        rng = random.Random(3)
        started = time.monotonic()
        self.lave("build")
        duration = time.monotonic() - started
        for _ in range(40):
            self.forget()
            build = self.start()
            time.sleep(rng.uniform(0, duration))
            build.send_signal(rng.choice([signal.SIGKILL, signal.SIGINT, signal.SIGTERM]))
            build.communicate()
            self.assert_recovers()

    def test_killed_during_an_outside_command(self):
        makefile = self.read("Makefile")
        self.edit("Makefile", "all:\n", f"all:\n\ttouch {self.scratch}/started; sleep 600 | sleep 600\n")
        build = self.start()
        self.assertTrue(eventually((self.scratch / "started").exists))
        build.kill()
        build.communicate()
        self.write("Makefile", makefile)
        self.assert_recovers()

    def test_a_full_disk(self):
        def limit_file_size():
            signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
            resource.setrlimit(resource.RLIMIT_FSIZE, (600, 600))

        self.lave("build")
        shutil.rmtree(self.folder / "lave-out")
        build = self.start(preexec_fn=limit_file_size, restore_signals=False)
        self.assertIn("cannot write", build.communicate()[1])
        self.assertEqual((build.returncode, self.files("lave-out")), (1, {}))
        self.assert_recovers()

    def test_a_read_only_tree_and_cache(self):
        (self.scratch / "cache").mkdir()
        (self.scratch / "out").mkdir()
        program = shutil.copy(LAVE, self.scratch)
        subprocess.run(["chmod", "-R", "a+rX,a-w", self.scratch], check=True)
        self.addCleanup(subprocess.run, ["chmod", "-R", "u+w", self.scratch], check=True)
        (self.scratch / "out").chmod(0o777)
        # Permissions do not bind root.
        options = {"program": program, **({"user": "nobody"} if os.geteuid() == 0 else {})}
        self.env["PATH"] = f"/usr/bin:/bin:{os.environ['PATH']}"
        refused = self.start(**options)
        self.assertIn("-o names another folder", refused.communicate()[1])
        build = self.start("-o", self.scratch / "out", **options)
        self.assertEqual((build.communicate()[1], refused.returncode, build.returncode), ("", 1, 0))
        self.assertEqual((self.scratch / "out/plain/game-plain.ssd").read_bytes(), self.good["plain/game-plain.ssd"])

    def test_a_tool_that_crashes_or_lies(self):
        for tool, script, message in [("ca65", "kill -SEGV $$", "ca65 failed with status 139"), ("ld65", "kill -KILL $$", "ld65 failed"),
                                      ("ld65", "exit 0", "ld65 wrote 0 bytes"), ("ca65", "echo odd >&2", "odd")]:
            folder = self.scratch / f"{tool}-{len(message)}"
            folder.mkdir()
            (folder / tool).write_text(f"#!/bin/sh\n{script}\n")
            (folder / tool).chmod(0o755)
            self.forget()
            self.assertIn(message, self.lave("build", env={"PATH": f"{folder}:{os.environ['PATH']}"}, status=1).stderr)
            self.assertEqual(self.images(), [])
            self.assert_recovers()

    def test_eight_builds_at_once(self):
        for _ in range(3):
            self.forget()
            builds = [self.start() for _ in range(8)]
            self.assertEqual([(build.communicate()[1], build.returncode) for build in builds], [("", 0)] * 8)
            self.assertEqual(self.files("lave-out"), self.good)

    def test_awkward_paths(self):
        awkward = self.scratch / "it's \"a\" gäme $HOME #1; %s"
        self.folder = self.folder.rename(awkward)
        self.edit("Makefile", "all:\n", "all:\n\ttrue | true\n")
        (self.scratch / "t é").mkdir()
        self.lave("build", awkward, "-o", "../out 'é'", env={"LAVE_CACHE": f"{awkward} cache", "TMPDIR": str(self.scratch / "t é")})
        self.assertEqual((self.scratch / "out 'é'/plain/game-plain.ssd").read_bytes(), self.good["plain/game-plain.ssd"])
