#!/usr/bin/env python3
"""Runs an image in an emulator and takes it through a list of steps.

steps (FRAMES is decimal; ADDRESS, LENGTH and BYTES are hex):
  boot                        SHIFT-BREAK (BBC)
  run:FRAMES
  press:KEY[+KEY...][:FRAMES]
  type:TEXT                   type a line (BBC)
  until:ADDRESS:FRAMES        run until the processor gets there (BBC)
  equals:ADDRESS:BYTES:FRAMES run until memory holds the bytes
  poke:ADDRESS:BYTES
  dump:ADDRESS:LENGTH         print memory
  text                        print what the machine has printed (BBC)
  sprites                     print OAM (NES)
  shot:FILE.png

The exit status is 1 if a condition is not met within its frames.
"""

import argparse
import sys

from emulator import Bbc, EmulatorError, Machine, Nes


def take_step(machine: Machine, step: str) -> None:
    match machine, step.split(":"):
        case Bbc(), ["boot"]:
            machine.boot()
        case _, ["run", frames]:
            machine.run(int(frames))
        case _, ["press", keys]:
            machine.press(*keys.split("+"))
        case _, ["press", keys, frames]:
            machine.press(*keys.split("+"), frames=int(frames))
        case Bbc(), ["type", *text]:
            machine.type(":".join(text))
        case Bbc(), ["until", address, frames]:
            machine.run_until_address(int(address, 16), int(frames))
        case _, ["equals", address, data, frames]:
            machine.run_until_memory(int(address, 16), bytes.fromhex(data), int(frames))
        case _, ["poke", address, data]:
            machine.write(int(address, 16), bytes.fromhex(data))
        case _, ["dump", address, length]:
            print(f"{address}:", machine.read(int(address, 16), int(length, 16)).hex(" "))
        case Bbc(), ["text"]:
            print(machine.text())
        case Nes(), ["sprites"]:
            for number, sprite in enumerate(machine.sprites()):
                print(number, sprite)
        case Bbc(), ["shot", path]:
            machine.screen().save(path, y_scale=2)
        case Nes(), ["shot", path]:
            machine.screen().save(path, x_scale=2, y_scale=2)
        case _:
            raise EmulatorError("this machine has no such step")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("model", choices=Bbc.MODELS + Nes.MODELS)
    parser.add_argument("image")
    parser.add_argument("steps", nargs="+", metavar="step")
    arguments = parser.parse_args()

    kind = Bbc if arguments.model in Bbc.MODELS else Nes
    with kind(arguments.image, arguments.model) as machine:
        for step in arguments.steps:
            try:
                take_step(machine, step)
            except (EmulatorError, ValueError) as error:
                sys.exit(f"{step}: {error}")


if __name__ == "__main__":
    main()
