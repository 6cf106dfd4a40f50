"""Real emulators as Python objects: jsbeeb for the BBC Micro, Nestopia for the NES.

Time is counted in frames of the emulated machine, so every run is repeatable.
"""

import atexit
import functools
import glob
import os
import shutil
import struct
import subprocess
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Self

import png_file

HERE = Path(__file__).resolve().parent


class EmulatorError(AssertionError):
    """A condition was not met in time, or the emulator refused a command."""


@dataclass(frozen=True)
class Screen:
    """One whole frame, three bytes a pixel."""

    width: int
    height: int
    rgb: bytes

    def pixel(self, x: int, y: int) -> png_file.Colour:
        at = (y * self.width + x) * 3
        return self.rgb[at], self.rgb[at + 1], self.rgb[at + 2]

    def save(self, path: str | Path, x_scale: int = 1, y_scale: int = 1) -> None:
        """Writes a PNG, with each pixel repeated as the scales say."""
        rows = [
            b"".join(bytes(self.pixel(x, y // y_scale)) * x_scale for x in range(self.width))
            for y in range(self.height * y_scale)
        ]
        Path(path).write_bytes(png_file.encode(self.width * x_scale, rows))


class Machine:
    """What both machines can do. Use it in a `with` block, or call close()."""

    def __init__(self, host_command: Sequence[str | Path]) -> None:
        self._host = subprocess.Popen(
            host_command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._host.communicate()

    def _ask(self, *words: object) -> str:
        assert self._host.stdin and self._host.stdout
        print(*words, file=self._host.stdin, flush=True)
        status, _, reply = self._host.stdout.readline().rstrip("\n").partition(" ")
        if status != "ok":
            raise EmulatorError(reply or "the emulator has stopped")
        return reply

    def run(self, frames: int) -> None:
        self._ask("run", frames)

    def hold(self, *keys: str) -> None:
        for key in keys:
            self._ask("key", key.upper(), 1)

    def release(self, *keys: str) -> None:
        for key in keys:
            self._ask("key", key.upper(), 0)

    def press(self, *keys: str, frames: int = 10) -> None:
        """Holds the keys together for some frames, then lets go."""
        self.hold(*keys)
        self.run(frames)
        self.release(*keys)

    def read(self, address: int, length: int = 1) -> bytes:
        return bytes.fromhex(self._ask("read", address, length))

    def write(self, address: int, data: bytes) -> None:
        self._ask("write", address, data.hex())

    def screen(self) -> Screen:
        """The last complete frame."""
        width, height, pixels = self._ask("screen").split()
        return Screen(int(width), int(height), bytes.fromhex(pixels))

    def run_until(self, condition: Callable[[], object], frames: int, what: str) -> None:
        """Tries the condition now and after each frame."""
        for _ in range(frames):
            if condition():
                return
            self.run(1)
        if not condition():
            raise EmulatorError(f"waited {frames} frames for {what}")

    def run_until_memory(self, address: int, data: bytes, frames: int) -> None:
        self.run_until(
            lambda: self.read(address, len(data)) == data, frames, f"{data.hex()} at ${address:04X}"
        )


class Bbc(Machine):
    """A BBC Micro, just switched on, with a disc (.ssd, .dsd) or a tape (.uef) in it."""

    MODELS = ("b", "master", "tube")

    def __init__(self, image: str | Path, model: str = "b") -> None:
        if not (HERE / "node_modules" / "jsbeeb").is_dir():
            raise EmulatorError(f"jsbeeb is missing: run `npm install` in {HERE}")
        super().__init__(["node", HERE / "bbc_host.js", model, image])
        self._model = model

    def boot(self) -> None:
        """SHIFT-BREAK: call it first, to start the disc."""
        self.press("SHIFT", frames=50)

    def type(self, line: str) -> None:
        """Types a line and RETURN."""
        self._ask("type", line.encode("latin-1").hex())

    def paste(self, keys: str) -> None:
        """Replaces what is in the keyboard buffer, which holds 31 keys. It takes no time."""
        buffer = 0x3E0
        next_out, next_in = (0x2D7, 0x2E0) if self._model == "master" else (0x2D8, 0x2E1)
        self.write(buffer, keys.encode("latin-1"))
        self.write(next_out, bytes([buffer & 0xFF]))
        self.write(next_in, bytes([(buffer & 0xFF) + len(keys)]))

    def text(self) -> str:
        """What has been printed through the operating system since the last call."""
        return bytes.fromhex(self._ask("text")).decode("latin-1")

    def read_parasite(self, address: int, length: int = 1) -> bytes:
        """The second processor's memory."""
        return bytes.fromhex(self._ask("parasite", address, length))

    def run_until_address(self, address: int, frames: int) -> None:
        """Stops just before the host processor runs the instruction there."""
        if self._ask("until", address, frames) != "1":
            raise EmulatorError(f"waited {frames} frames for the code at ${address:04X}")


class Sprite(NamedTuple):
    y: int
    pattern: int
    attributes: int
    x: int


class Nes(Machine):
    """An NES, just switched on, with a cartridge in it."""

    MODELS = ("ntsc", "pal")

    def __init__(self, image: str | Path, model: str = "ntsc") -> None:
        super().__init__([_nes_host(), model, image])

    def _ppu_chunk(self, name: bytes) -> bytes:
        """libretro shows the PPU only in a saved state: chunks of name, length and data."""
        state = bytes.fromhex(self._ask("state"))
        at = state.index(name + b"\0", state.index(b"PPU\0"))
        (length,) = struct.unpack_from("<I", state, at + 4)
        return state[at + 8 : at + 8 + length]

    def ppu_ctrl(self) -> int:
        return self._ppu_chunk(b"REG")[0]

    def sprites(self) -> list[Sprite]:
        """The 64 entries of the PPU's own sprite memory (OAM)."""
        oam = self._ppu_chunk(b"OAM")[1:]  # The first byte says "not compressed".
        return [Sprite(*entry) for entry in struct.iter_unpack("4B", oam)]


@functools.cache
def _nes_host() -> Path:
    """Compiles nes_host.c against the Nestopia core, once for each process."""
    cores = glob.glob(os.environ.get("NESTOPIA", "/usr/lib/*/libretro/nestopia_libretro.so"))
    if not cores:
        raise EmulatorError("install libretro-nestopia, or set NESTOPIA to the core's path")
    folder = tempfile.mkdtemp(prefix="lave-nes-host-")
    atexit.register(shutil.rmtree, folder)
    host = Path(folder, "nes_host")
    subprocess.run(["cc", "-O1", "-o", host, HERE / "nes_host.c", cores[0]], check=True)
    return host
