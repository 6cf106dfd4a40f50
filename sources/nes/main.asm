\ Sprites: a flight screen and four pages for the NES, on NTSC and PAL.
\
\ This file lays out the cartridge. Start reading the program at screens.asm;
\ sprites.asm says what each sprite is for.

INCLUDE "constants.asm"
INCLUDE "workspace.asm"
INCLUDE "header.asm"

ORG PRG_START
GUARD VECTORS

INCLUDE "sprites.asm"
INCLUDE "screens.asm"
INCLUDE "title.asm"
INCLUDE "flight.asm"
INCLUDE "scanner.asm"
INCLUDE "stardust.asm"
INCLUDE "equipment.asm"
INCLUDE "chart.asm"
INCLUDE "system.asm"
INCLUDE "console.asm"
INCLUDE "unpack.asm"
INCLUDE "maths.asm"
INCLUDE "palettes.asm"

CLEAR VECTORS, &10000
ORG VECTORS
    EQUW Nmi, Reset, IgnoreInterrupt

SAVE "prg.bin", PRG_START, &10000
