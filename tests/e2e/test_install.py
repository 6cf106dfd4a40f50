"""What `cmake --install` and the Debian package give a user."""

import gzip
import re
import subprocess
from pathlib import Path

from support import LAVE, LaveTest

BUILD = Path(LAVE).parent


def run(*command):
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


class Installed(LaveTest):
    def setUp(self):
        super().setUp()
        run("cmake", "--install", BUILD, "--prefix", self.folder)

    def complete(self, line):
        script = self.folder / "share/bash-completion/completions/lave"
        words = " ".join(f"'{word}'" for word in line.split(" "))
        return run(
            "bash",
            "-c",
            f"source '{script}'; COMP_WORDS=({words}); COMP_CWORD={line.count(' ')};"
            ' _lave; echo "${COMPREPLY[@]}"',
        ).split()

    def test_the_program_comes_with_its_sources_and_manual(self):
        self.assertEqual(run(self.folder / "bin/lave", "--version"), self.lave("--version").stdout)
        self.assertLessEqual(
            {"lave/sources/bbc/main.asm", "doc/lave/docs/images.md", "doc/lave/copyright"},
            set(self.files("share")),
        )

    def test_every_option_is_in_the_man_page_and_both_completions(self):
        page = gzip.decompress(self.read("share/man/man1/lave.1.gz")).decode().replace("\\-", "-")
        zsh = self.read("share/zsh/site-functions/_lave").decode()
        commands = [word for word in self.complete("lave ") if not word.startswith("-")]
        self.assertLessEqual({"asm", "pack", "image", "patch"}, set(commands))
        for command in commands:
            offered = self.complete(f"lave {command} -")
            for option in re.findall(r"^  (-[\w-]+)", self.lave(command, "-h").stdout, re.M):
                self.assertIn(option, offered)
                self.assertIn(f"*{option}[", zsh)
                self.assertIn(option, page)

    def test_bash_completes_actions_and_leaves_files_to_the_shell(self):
        self.assertEqual(self.complete("lave image "), ["ls", "get", "put", "rm"])
        self.assertEqual(self.complete("lave pack --ti"), ["--title"])
        self.assertEqual(self.complete("lave image ls ga"), [])


class Package(LaveTest):
    def test_it_holds_lave_and_depends_on_what_lave_runs(self):
        run("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", self.folder)
        (package,) = self.folder.glob("lave_*.deb")
        self.assertRegex(run("dpkg-deb", "--field", package, "Depends"), r"^cc65, make\b")
        self.assertIn("./usr/bin/lave\n", run("dpkg-deb", "--contents", package))
