\ Line heaps: a planet, a sun and a ship for the BBC Micro.
\
\ Everything is drawn with EOR, so drawing a shape again erases it. Each shape
\ keeps what it drew in a heap, so that erasing it needs no arithmetic.
\
\ This file lays out memory. Start reading the program at scene.asm.

INCLUDE "constants.asm"
INCLUDE "workspace.asm"

ORG &1900
GUARD &3000                     \ Selecting MODE 1 clears memory from here up

.programStart

INCLUDE "scene.asm"
INCLUDE "tunnel.asm"
INCLUDE "planet.asm"
INCLUDE "arc.asm"
INCLUDE "ball-heap.asm"
INCLUDE "sun.asm"
INCLUDE "ship-model.asm"
INCLUDE "ship.asm"
INCLUDE "panel.asm"
INCLUDE "clip.asm"
INCLUDE "line.asm"
INCLUDE "screen.asm"
INCLUDE "maths.asm"

.programEnd

\ The high bytes keep the program in the BBC itself if a second processor is on.
IO_PROCESSOR = &FF0000

SAVE "Heaps", programStart, programEnd, IO_PROCESSOR + Start, IO_PROCESSOR + programStart

\ A step in lave.ini makes panel.bin from panel.png.
PUTFILE "panel.bin", "Panel", IO_PROCESSOR + PANEL
