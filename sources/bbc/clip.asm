\ Clips a segment to the view by halving, which needs no division.

BEYOND_LEFT   = 1
BEYOND_RIGHT  = 2
BEYOND_TOP    = 4
BEYOND_BOTTOM = 8

\ In:  K5, K6 = the ends, less than 256 pixels apart each way
\ Out: C is set if none of it is in view
\      X1, Y1, X2, Y2 = the part in view
\      endOutside is non-zero if it was cut short of K6
.ClipSegment
{
    LDX #K5
    JSR FindEdges
    STA startOutside
    LDX #K6
    JSR FindEdges
    STA endOutside
    AND startOutside
    BNE hidden                  \ Both ends are beyond the same edge

    LDA startOutside
    LDX #K6
    LDY #K5
    JSR ClipEnd
    BNE hidden
    LDA 0,X
    STA X1
    LDA 2,X
    STA Y1

    LDA endOutside
    LDX #K5
    LDY #K6
    JSR ClipEnd
    BNE hidden
    LDA 0,X
    STA X2
    LDA 2,X
    STA Y2
    CLC
    RTS

.hidden
    SEC
    RTS
}

\ Goes from one point towards another, as far as it can without crossing an edge
\ that the second is beyond.
\ In:  X, Y = the addresses of the two points, A = those edges
\ Out: X = the address of the point reached; Z is set if that is in view
.ClipEnd
{
    STA clipEdges
    CMP #0
    BNE search
    TYA
    TAX
    LDA #0
    RTS

.search
    FOR axis, 0, 1
        LDA #&80                \ Start from the middle of the pixel
        STA clipPoint + 3 * axis
        LDA #0
        STA clipStride + 3 * axis
        SEC
        FOR byte, 0, 1
            LDA 2 * axis + byte,X
            STA clipPoint + 3 * axis + byte + 1
            LDA 2 * axis + byte,Y
            SBC 2 * axis + byte,X
            STA clipStride + 3 * axis + byte + 1
        NEXT
    NEXT

    LDY #8                      \ Eight halvings bring the stride below a pixel
.halve
    FOR at, 0, 3, 3
        LDA clipStride + at + 2
        CMP #&80
        ROR clipStride + at + 2
        ROR clipStride + at + 1
        ROR clipStride + at
        CLC
        FOR byte, 0, 2
            LDA clipPoint + at + byte
            ADC clipStride + at + byte
            STA clipTrial + at + byte
        NEXT
    NEXT
    LDX #clipTrial
    JSR probeEdges
    AND clipEdges
    BNE tooFar
    LDX #5
.advance
    LDA clipTrial,X
    STA clipPoint,X
    DEX
    BPL advance
.tooFar
    DEY
    BNE halve
    LDX #clipPoint

\ FindEdges, for a point with fractions
.probeEdges
    FOR axis, 0, 1
        FOR byte, 0, 1
            LDA 3 * axis + byte + 1,X
            STA probe + 2 * axis + byte
        NEXT
    NEXT
    LDX #probe
}

\ In:  X = the address of a point
\ Out: A = the edges that it is beyond; Z is set if there are none
\      X and Y are kept
.FindEdges
{
    LDA 1,X
    BEQ vertical
    ASL A
    LDA #BEYOND_LEFT
    BCS vertical
    LDA #BEYOND_RIGHT
.vertical
    PHA
    LDA 3,X
    BMI above
    BNE below
    LDA 2,X
    CMP #VIEW_HEIGHT
    BCS below
    PLA
    RTS
.above
    PLA
    ORA #BEYOND_TOP
    RTS
.below
    PLA
    ORA #BEYOND_BOTTOM
    RTS
}
