\ The NES 2.0 header. The cartridge has no mapper, and keeps patterns in RAM.

ORG &7000                       \ Anywhere will do: the console never sees it

.header
    EQUS "NES", &1A
    EQUB (&10000 - PRG_START) / &4000
    EQUB 0                      \ No pattern ROM
    EQUB 0                      \ Horizontal mirroring: the view wraps sideways
    EQUB %1000                  \ NES 2.0
    EQUB 0, 0, 0
    EQUB 7                      \ 64 << 7 bytes of pattern RAM
    EQUB 2                      \ Both NTSC and PAL
    EQUB 0, 0, 0

SAVE "header.bin", header, P%
