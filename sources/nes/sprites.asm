\ The 64 sprites: who has which in flight, and routines to write them.

SPLIT_SPRITE    = 0             \ Tells the processor where the view ends
POINTER_SPRITES = 1             \ 1-4: the icon bar's pointer
SIGHT_SPRITES   = 5             \ 5-8
STATUS_SPRITE   = 10
ROLL_SPRITE     = 11
PITCH_SPRITE    = 12
COMPASS_SPRITE  = 13
SCANNER_SPRITES = 14            \ 14-37: three for each ship
DUST_SPRITES    = 38            \ 38-57
BURST_SPRITES   = 59            \ 59-62
                                \ 9, 58 and 63 are spare

ASSERT SCANNER_SPRITES + 3 * SHIP_COUNT <= DUST_SPRITES
ASSERT DUST_SPRITES + DUST_COUNT <= BURST_SPRITES

HIDDEN_Y = 240                  \ Below the screen

\ The routines here take a sprite's offset in the table in X, and leave X at the
\ next free one.
MACRO USE_SPRITE number
    LDX #4 * number
ENDMACRO

MACRO PEN pattern, attributes
    LDA #pattern
    STA penPattern
    LDA #attributes
    STA penAttributes
ENDMACRO

MACRO PEN_AT x, y
    LDA #x
    STA penX
    LDA #y
    STA penY
ENDMACRO

\ Every tick starts with this, so a sprite that nothing puts is hidden.
.HideSprites
{
    LDA #HIDDEN_Y
    LDX #0
.loop
    FOR quarter, 0, 3
        STA spriteY + 64 * quarter,X
    NEXT
    INX
    INX
    INX
    INX
    CPX #64
    BCC loop
    RTS
}

\ Writes the pen as a sprite with its top left at (penX, penY). Y is kept.
.PutSprite
    LDA penY
    SEC
    SBC #1                      \ The PPU draws a sprite one line late
    STA spriteY,X
    LDA penPattern
    STA spritePattern,X
    LDA penAttributes
    STA spriteAttributes,X
    LDA penX
    STA spriteX,X
    INX
    INX
    INX
    INX
    RTS

\ Writes the pen and its three reflections: the corners of a box.
\ In: A, Y = how far the others are across and down
.PutCorners
{
    STA temp
    STY temp + 1
    JSR putPair
    LDA penY
    CLC
    ADC temp + 1
    STA penY
    LDA #FLIP_X OR FLIP_Y
    JSR flip
    LDA penX
    SEC
    SBC temp
    STA penX

.putPair
    JSR PutSprite
    LDA penX
    CLC
    ADC temp
    STA penX
    LDA #FLIP_X
    JSR flip
    JMP PutSprite

.flip
    EOR penAttributes
    STA penAttributes
    RTS
}

PICTURE_COLUMNS = 8             \ The PPU shows no more sprites on one line
PICTURE_ROWS    = 7

\ Writes a picture made of sprites, with patterns counting up from the pen's.
.PutPicture
{
    LDA #PICTURE_ROWS
    STA index
.row
    LDY #PICTURE_COLUMNS
.column
    JSR PutSprite
    INC penPattern
    LDA penX
    CLC
    ADC #8
    STA penX
    DEY
    BNE column

    SEC
    SBC #8 * PICTURE_COLUMNS
    STA penX
    LDA penY
    CLC
    ADC #8
    STA penY
    DEC index
    BNE row
    RTS
}

\ One entry of a list for PutList, which ends with END_OF_LIST
MACRO SPRITE pattern, x, y, attributes
    EQUB pattern, x, y, attributes
ENDMACRO

END_OF_LIST = &FF

\ Writes the list of sprites at source.
.PutList
{
    LDY #0
.loop
    LDA (source),Y
    CMP #END_OF_LIST
    BEQ done
    STA penPattern
    INY
    LDA (source),Y
    STA penX
    INY
    LDA (source),Y
    STA penY
    INY
    LDA (source),Y
    STA penAttributes
    INY
    JSR PutSprite
    JMP loop
.done
    RTS
}
