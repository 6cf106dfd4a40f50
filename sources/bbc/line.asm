\ Lines and horizontal spans, drawn with EOR in the current colour.
\
\ Both leave out their last pixel. Where one starts at the end of another, the
\ shared pixel is then drawn once, and not drawn and erased.

LEFT_PIXEL  = %10001000
RIGHT_PIXEL = %00010001

\ Adds a constant to screenPointer.
MACRO MOVE_POINTER bytes
    IF LO(bytes) = 0
        LDA screenPointer + 1
        CLC
    ELSE
        LDA screenPointer
        CLC
        ADC #LO(bytes)
        STA screenPointer
        LDA screenPointer + 1
    ENDIF
    ADC #HI(bytes)
    STA screenPointer + 1
ENDMACRO

\ Moves one pixel along an axis (0 for x, 1 for y), forwards or backwards.
MACRO MOVE_PIXEL axis, backwards
    IF axis = 0 AND backwards = 0
        LSR pixelMask
        BCC moved
        LDA #LEFT_PIXEL
        STA pixelMask
        MOVE_POINTER 8
    ELIF axis = 0
        ASL pixelMask
        BCC moved
        LDA #RIGHT_PIXEL
        STA pixelMask
        MOVE_POINTER -8
    ELIF backwards = 0
        INY
        CPY #8
        BCC moved
        LDY #0
        MOVE_POINTER ROW_BYTES
    ELSE
        DEY
        BPL moved
        LDY #7
        MOVE_POINTER -ROW_BYTES
    ENDIF
.moved
ENDMACRO

\ Bresenham's loop for one of the eight directions. Bit 0 of the octant means
\ leftwards, bit 1 upwards, and bit 2 that the line is taller than it is wide.
MACRO LINE_LOOP octant
    major = octant >> 2
    minor = 1 - major
.pixel
    LDA pixelMask
    AND colour
    EOR (screenPointer),Y
    STA (screenPointer),Y
    MOVE_PIXEL major, (octant >> major) AND 1
    LDA lineError
    SEC
    SBC lineMinor
    STA lineError
    BCS straight
    ADC lineMajor
    STA lineError
    MOVE_PIXEL minor, (octant >> minor) AND 1
.straight
    DEX
    BNE pixel
    RTS
ENDMACRO

\ Draws from (X1, Y1) up to (X2, Y2).
.DrawLine
{
    LDX #0                      \ X collects the octant
    LDA X2
    SEC
    SBC X1
    BCS gotWidth
    EOR #&FF
    ADC #1
    INX
.gotWidth
    STA lineMajor
    LDA Y2
    SEC
    SBC Y1
    BCS gotHeight
    EOR #&FF
    ADC #1
    INX
    INX
.gotHeight
    CMP lineMajor
    BCC gotOctant
    LDY lineMajor
    STA lineMajor
    TXA
    ORA #4
    TAX
    TYA
.gotOctant
    STA lineMinor
    LDA loopsLow,X
    STA lineLoop
    LDA loopsHigh,X
    STA lineLoop + 1

    LDA X1
    JSR FindPixel
    LDA pixelMasks,X
    STA pixelMask
    LDA lineMajor
    BEQ done
    TAX
    LSR A
    STA lineError
    JMP (lineLoop)
.done
    RTS

.pixelMasks
    FOR n, 0, 3
        EQUB LEFT_PIXEL >> n
    NEXT

\ Named by compass point
.loopsLow
    EQUB LO(ese), LO(wsw), LO(ene), LO(wnw), LO(sse), LO(ssw), LO(nne), LO(nnw)
.loopsHigh
    EQUB HI(ese), HI(wsw), HI(ene), HI(wnw), HI(sse), HI(ssw), HI(nne), HI(nnw)

.ese LINE_LOOP 0
.wsw LINE_LOOP 1
.ene LINE_LOOP 2
.wnw LINE_LOOP 3
.sse LINE_LOOP 4
.ssw LINE_LOOP 5
.nne LINE_LOOP 6
.nnw LINE_LOOP 7
}

\ Draws along line Y1, from the lesser of A and X up to the greater.
.DrawSpan
{
    STX X2
    CMP X2
    BEQ done
    BCC ordered
    STA X2
    TXA
.ordered
    STA X1
    JSR FindPixel
    LDA fromPixel,X
    STA pixelMask

    LDA X1                      \ Count the bytes before the last
    AND #%11111100
    EOR #&FF
    SEC
    ADC X2
    LSR A
    LSR A
    BEQ lastByte
    TAX
.loop
    LDA pixelMask
    AND colour
    EOR (screenPointer),Y
    STA (screenPointer),Y
    LDA #&FF
    STA pixelMask
    MOVE_POINTER 8
    DEX
    BNE loop

.lastByte
    LDA X2
    AND #3
    TAX
    LDA fromPixel,X
    EOR #&FF
    AND pixelMask
    AND colour
    EOR (screenPointer),Y
    STA (screenPointer),Y
.done
    RTS

.fromPixel
    EQUB %11111111, %01110111, %00110011, %00010001
}
