\ The console.

PRG_START = &8000
VECTORS   = &FFFA

PPU_CTRL   = &2000
PPU_MASK   = &2001
PPU_STATUS = &2002
OAM_ADDR   = &2003
PPU_SCROLL = &2005
PPU_ADDR   = &2006
PPU_DATA   = &2007
DMC_CTRL   = &4010
OAM_DMA    = &4014
JOYPAD     = &4016
APU_FRAME  = &4017

\ In PPU_CTRL. Bit 3 is never set, so sprites always take patterns from table 0.
NMI_ON           = %10000000
TILES_IN_TABLE_1 = %00010000

\ In PPU_MASK
SHOW_EVERYTHING = %00011110

\ In the PPU's memory
PATTERN_TABLE_0 = &0000
PATTERN_TABLE_1 = &1000
NAMETABLE       = &2000
PALETTES        = &3F00
PATTERN_BYTES   = 16

\ A sprite's attributes: one of four palettes, plus any of these
BEHIND = %00100000
FLIP_X = %01000000
FLIP_Y = %10000000

BUTTON_A      = %10000000
BUTTON_B      = %01000000
BUTTON_SELECT = %00100000
BUTTON_START  = %00010000
BUTTON_UP     = %00001000
BUTTON_DOWN   = %00000100
BUTTON_LEFT   = %00000010
BUTTON_RIGHT  = %00000001

\ The program.

QUARTER_TURN = 64               \ An angle is one byte

SHIP_COUNT = 8
DUST_COUNT = 20
ITEM_COUNT = 16

VIEW_HEIGHT = 160               \ The dashboard starts here
VIEW_X      = 128               \ The middle of the view
VIEW_Y      = 84

\ The sprite palettes in palettes.asm
DUST_INK  = 0                   \ In flight
AMBER_INK = 1
FIRE_INK  = 0                   \ On the pages
BLUE_INK  = 1
PINK_INK  = 2                   \ On both
GREEN_INK = 3

\ Stores a 16-bit constant.
MACRO POINT variable, address
    LDA #LO(address)
    STA variable
    LDA #HI(address)
    STA variable + 1
ENDMACRO

\ Says where PPU_DATA writes next.
MACRO AIM_PPU address
    LDA #HI(address)
    STA PPU_ADDR
    LDA #LO(address)
    STA PPU_ADDR
ENDMACRO
