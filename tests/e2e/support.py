"""What the end-to-end tests share: a scratch folder, its own cache, and a way to run lave."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path

LAVE = os.path.abspath(os.environ["LAVE"])
ROOT = Path(__file__).resolve().parents[2]


class LaveTest(unittest.TestCase):
    maxDiff = None

    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.scratch = Path(scratch.name).resolve()
        self.folder = self.scratch / "project"
        self.folder.mkdir()
        (self.scratch / "tmp").mkdir()
        self.env = {
            **os.environ,
            "LAVE_CACHE": str(self.scratch / "cache"),
            "TMPDIR": str(self.scratch / "tmp"),
            # So that a sanitizer's report cannot pass for one of lave's own failures.
            "ASAN_OPTIONS": "exitcode=99",
            "UBSAN_OPTIONS": "exitcode=99",
        }

    def write(self, name, contents):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(contents.encode() if isinstance(contents, str) else contents)
        return path

    def read(self, name):
        return (self.folder / name).read_bytes()

    def files(self, under="."):
        """The relative path and contents of every file."""
        top = self.folder / under
        return {str(p.relative_to(top)): p.read_bytes() for p in top.rglob("*") if p.is_file()}

    def lave(self, *arguments, status=0, env=None, cwd=None):
        """Runs lave in the scratch folder and checks its exit status."""
        result = subprocess.run(
            [LAVE, *map(str, arguments)],
            cwd=cwd or self.folder,
            env={**self.env, **(env or {})},
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=300,
        )
        self.assertEqual(result.returncode, status, result.stdout[-2000:] + result.stderr[-4000:])
        return result
