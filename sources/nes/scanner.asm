\ The scanner. Each ship is a dot on a stick, whose foot is on the scanner's
\ plane. A ship owns three sprites, and a taller stick uses more of them.

SCANNER_X = 128                 \ The middle of the plane in art/dashboard.png
SCANNER_Y = 204
MAX_STICK = 23

NO_TARGET     = &FF
TARGET_SPREAD = 6               \ How far off a ship can be and still be hit
ABSENCE_TICKS = 200

\ The ships keep station around us, rising and falling.
.shipBearings
    EQUB 20, 52, 80, 112, 148, 180, 206, 236
.shipDistances                  \ In pixels across the scanner
    EQUB 44, 26, 54, 36, 48, 20, 52, 32
.shipSwings                     \ The greatest height of each
    EQUB 14, MAX_STICK, 12, 18, 10, MAX_STICK, 15, 20
.shipPhases
    EQUB 64, 40, 170, 200, 90, 180, 30, 110
.shipInks
    EQUB GREEN_INK, GREEN_INK, AMBER_INK, GREEN_INK, PINK_INK, GREEN_INK, AMBER_INK, GREEN_INK

\ Out: target
.PutScanner
{
    LDA #NO_TARGET
    STA target
    LDX #SHIP_COUNT - 1
.ship
    STX index
    LDA shipAbsence,X
    BEQ present
    DEC shipAbsence,X
    JMP next
.present
    JSR PlaceShip
    JSR PutStick
.next
    LDX index
    DEX
    BPL ship
    RTS
}

\ In:  X = the ship
\ Out: (penX, penY) = its stick's foot, A = its height, signed; X is kept
.PlaceShip
{
    bearing = temp

    LDA shipBearings,X
    SEC
    SBC heading + 1
    STA bearing
    CLC
    ADC #TARGET_SPREAD
    CMP #2 * TARGET_SPREAD + 1
    BCS notAhead
    STX target
.notAhead
    LDA shipDistances,X
    LDY bearing
    JSR ScaleSine
    CLC
    ADC #SCANNER_X
    STA penX

    LDA shipDistances,X         \ The plane is seen at a slant
    LSR A
    LSR A
    LDY bearing
    JSR ScaleCosine
    EOR #&FF
    SEC
    ADC #SCANNER_Y
    STA penY

    LDA shipInks,X
    STA penAttributes
    LDA shipPhases,X
    CLC
    ADC time
    SEC
    SBC climb + 1
    TAY
    LDA shipSwings,X
    JMP ScaleSine
}

\ The ship's first sprite has the dot and the odd end of the stick. The other
\ two, if needed, have eight pixels of stick each.
\ In: X = the ship, A = its height, (penX, penY) = the foot
.PutStick
{
    length = temp
    foot   = temp + 1
    stride = temp + 2

    PHA
    TXA                         \ Three sprites of four bytes for each ship
    STA temp
    ASL A
    ADC temp
    ASL A
    ASL A
    ADC #4 * SCANNER_SPRITES
    TAX

    PLA
    BMI below
    STA length
    LDA #LO(-8)
    STA stride
    LDA penY
    SEC
    SBC #7
    STA foot
    LDA penY
    SBC length
    JMP head

.below
    EOR #&FF
    CLC
    ADC #1
    STA length
    LDA #8
    STA stride
    LDA penAttributes
    ORA #FLIP_Y
    STA penAttributes
    LDA penY
    STA foot
    ADC length
    SEC
    SBC #7

.head
    STA penY
    LDA length
    AND #7
    ORA #SCANNER_HEADS
    STA penPattern
    JSR PutSprite

    LDA #SCANNER_STICK
    STA penPattern
    LDA length
    LSR A
    LSR A
    LSR A
    BEQ done
    TAY
    LDA foot
.piece
    STA penY
    JSR PutSprite
    LDA penY
    CLC
    ADC stride
    DEY
    BNE piece
.done
    RTS
}

.DestroyTarget
{
    LDX target
    BMI done
    LDA #ABSENCE_TICKS
    STA shipAbsence,X
.done
    RTS
}
