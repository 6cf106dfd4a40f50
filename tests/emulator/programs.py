"""Builds the programs in sources/ for the emulator tests."""

import json
import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path
from types import SimpleNamespace

import png_file

LAVE = os.path.abspath(os.environ["LAVE"])
SOURCES = Path(__file__).resolve().parents[2] / "sources"


def build(program, mod=None):
    """Gives the image's path, and an object with the address of each label."""
    scratch = Path(unittest.enterModuleContext(tempfile.TemporaryDirectory()))
    command = [LAVE, "build", SOURCES / program, "-o", scratch / "out", "--symbols", "--json"]
    if mod:
        command += ["--mod", SOURCES / program / "mods" / f"{mod}.patch"]
    environment = {**os.environ, "LAVE_CACHE": str(scratch / "cache")}
    result = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr

    (built,) = json.loads(result.stdout)["builds"]
    listed = re.findall(r"al (\w+) \.(\w+)", Path(built["folder"], "symbols/main.lbl").read_text())
    labels = {name: int(address, 16) for address, name in listed}
    return Path(built["images"][0]), SimpleNamespace(**labels)


def artwork(path):
    return png_file.decode_indexed((SOURCES / path).read_bytes())
