\ The equipment page. The ship is background tiles, and each fitted item is a
\ few sprites on top, all from one table.

\ Patterns in art/items.png
CURSOR      = 0
FITTED_MARK = 1
LASER_TIP   = 2
LASER_MOUNT = 3
SIDE_TIP    = 4
SIDE_MOUNT  = 5
MISSILE_TOP = 6
MISSILE_END = 7
ECM_DISH    = 8
COMPUTER    = 9
ESCAPE_POD  = 10
CARGO_BAY   = 11
FUEL_SCOOP  = 12
HYPERDRIVE  = 13
ENERGY_UNIT = 14
ENERGY_BOMB = 15

\ The list of names in art/hangar.png
LIST_X       = 16
LIST_Y       = 152
LIST_ROWS    = 8
LIST_SPACING = 112

\ A sprite and its reflection in the ship's centre line
MACRO PAIR pattern, x, y, attributes
    SPRITE pattern, x, y, attributes
    SPRITE pattern, 248 - x, y, attributes EOR FLIP_X
ENDMACRO

MACRO MISSILE x, y
    SPRITE MISSILE_TOP, x, y, PINK_INK
    SPRITE MISSILE_END, x, y + 8, PINK_INK
ENDMACRO

\ The table: a list of sprites for each item, in the order of their names
.itemSprites
    SPRITE LASER_TIP,   124, 32, FIRE_INK                   \ Front laser
    SPRITE LASER_MOUNT, 124, 40, FIRE_INK
    EQUB END_OF_LIST
    SPRITE SIDE_TIP,    34, 112, FIRE_INK                   \ Left laser
    SPRITE SIDE_MOUNT,  42, 112, FIRE_INK
    EQUB END_OF_LIST
    SPRITE SIDE_TIP,    214, 112, FIRE_INK OR FLIP_X        \ Right laser
    SPRITE SIDE_MOUNT,  206, 112, FIRE_INK OR FLIP_X
    EQUB END_OF_LIST
    SPRITE LASER_MOUNT, 124, 128, FIRE_INK OR FLIP_Y        \ Rear laser
    SPRITE LASER_TIP,   124, 136, FIRE_INK OR FLIP_Y
    EQUB END_OF_LIST
    SPRITE ECM_DISH,    108, 76, GREEN_INK                  \ E.C.M.
    EQUB END_OF_LIST
    SPRITE COMPUTER,    140, 76, GREEN_INK                  \ Docking computer
    EQUB END_OF_LIST
    PAIR ESCAPE_POD,    120, 80, FIRE_INK                   \ Escape pod
    PAIR ESCAPE_POD,    120, 88, FIRE_INK OR FLIP_Y
    EQUB END_OF_LIST
    PAIR CARGO_BAY,     120, 104, BLUE_INK                  \ Large cargo bay
    PAIR CARGO_BAY,     120, 112, BLUE_INK OR FLIP_Y
    EQUB END_OF_LIST
    MISSILE 68, 96                                          \ Four missiles
    EQUB END_OF_LIST
    MISSILE 84, 84
    EQUB END_OF_LIST
    MISSILE 164, 84
    EQUB END_OF_LIST
    MISSILE 180, 96
    EQUB END_OF_LIST
    PAIR FUEL_SCOOP,    102, 58, GREEN_INK                  \ Fuel scoops
    EQUB END_OF_LIST
    PAIR HYPERDRIVE,    96, 134, BLUE_INK                   \ Galactic hyperdrive
    PAIR HYPERDRIVE,    104, 134, BLUE_INK OR FLIP_X
    EQUB END_OF_LIST
    SPRITE ENERGY_UNIT, 100, 108, FIRE_INK                  \ Energy unit
    EQUB END_OF_LIST
    SPRITE ENERGY_BOMB, 148, 108, PINK_INK                  \ Energy bomb
    EQUB END_OF_LIST

\ Besides the table's, there is a mark for each item and a cursor.
ASSERT (P% - itemSprites - ITEM_COUNT) / 4 + ITEM_COUNT + 1 <= 64

.TickEquipment
{
    JSR ChooseItem

    USE_SPRITE 0
    PEN CURSOR, PINK_INK
    LDA chosenItem
    JSR PenToName
    JSR PutSprite

    POINT source, itemSprites
    LDA #0
    STA index
.item
    LDY index
    LDA itemMissing,Y
    BNE skip
    TYA
    JSR PenToName
    LDA penX
    CLC
    ADC #8
    STA penX
    PEN FITTED_MARK, GREEN_INK
    JSR PutSprite
    JSR PutList

.skip
    LDY #LO(-4)                 \ Move source past this item's list
.findEnd
    INY
    INY
    INY
    INY
    LDA (source),Y
    CMP #END_OF_LIST
    BNE findEnd
    TYA
    ADC source
    STA source
    BCC advanced
    INC source + 1
.advanced
    INC index
    LDA index
    CMP #ITEM_COUNT
    BCC item
    JMP LeaveOnStart
}

\ The pad moves the cursor, and A fits or removes an item.
.ChooseItem
{
    LDA buttonsPressed
    AND #BUTTON_UP OR BUTTON_DOWN OR BUTTON_LEFT OR BUTTON_RIGHT
    LDX #3
.direction
    LSR A
    BCC next
    PHA
    LDA chosenItem
    CLC
    ADC moves,X
    AND #ITEM_COUNT - 1
    STA chosenItem
    PLA
.next
    DEX
    BPL direction

    BIT buttonsPressed
    BPL done
    LDX chosenItem
    LDA itemMissing,X
    EOR #1
    STA itemMissing,X
.done
    RTS

.moves
    EQUB -1, 1, -LIST_ROWS, LIST_ROWS   \ Up, down, left and right
}

\ Puts the pen two tiles left of item A's name. X is kept.
.PenToName
{
    LDY #LIST_X
    CMP #LIST_ROWS
    BCC gotColumn
    SBC #LIST_ROWS
    LDY #LIST_X + LIST_SPACING
.gotColumn
    STY penX
    ASL A
    ASL A
    ASL A
    ADC #LIST_Y
    STA penY
    RTS
}

.itemPatterns
    INCBIN "items.chr"
.hangarTiles
    INCBIN "hangar.chr"
.hangarMap
    INCBIN "hangar.map"
    INCBIN "hangar.atr"
