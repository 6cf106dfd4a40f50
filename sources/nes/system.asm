\ The system page. Its picture has two layers, tiles with sprites over them, for
\ seven colours where either alone could have four.

PICTURE_X = 96                  \ The frame in art/system.png
PICTURE_Y = 48

\ The picture's tiles take the end of the pattern table, after the page's own.
PICTURE_TILES = 256 - PICTURE_COLUMNS * PICTURE_ROWS

.OpenSystem
{
    corner = NAMETABLE + PICTURE_Y / 8 * 32 + PICTURE_X / 8

    AIM_PPU PATTERN_TABLE_1 + PICTURE_TILES * PATTERN_BYTES
    POINT source, pictureTiles
    JSR Unpack

    LDX #PICTURE_TILES
    FOR row, 0, PICTURE_ROWS - 1
        AIM_PPU corner + row * 32
        JSR nameRow
    NEXT
    RTS

.nameRow
    LDY #PICTURE_COLUMNS
.loop
    STX PPU_DATA
    INX
    DEY
    BNE loop
    RTS
}

\ Holding B takes the sprite layer off, to show what is beneath.
.TickSystem
{
    BIT buttonsHeld
    BVS done
    PEN 0, FIRE_INK
    PEN_AT PICTURE_X, PICTURE_Y
    USE_SPRITE 0
    JSR PutPicture
.done
    JMP LeaveOnStart
}

.pictureTiles
    INCBIN "picture.chr"
.pictureSprites
    INCBIN "picture-sprites.chr"
.systemTiles
    INCBIN "system.chr"
.systemMap
    INCBIN "system.map"
    INCBIN "system.atr"
