\ Circles and half circles, fed to BLINE a point at a time.
\
\ A circle seen at a slant is an ellipse, and an ellipse is the sum of two arms
\ that turn opposite ways. So one routine draws both: for a circle seen face on,
\ the second arm has no length.
\
\ All take centre, tilt (the direction of the first point) and arcStep (the
\ angle between points: a power of two, 32 at most).

\ In: A = radius
.DrawCircle
    STA radius
    LDA #0
    STA counterRadius
    STA arcEnd                  \ A whole turn comes back to 0
    BEQ DrawArc

\ In: A = radius
\     Y = how far it is turned about its diameter; 0 is face on
.DrawHalfCircle
    STA temp + 2
    LSR A                       \ radius = A * (1 + COS(Y)) / 2
    STA temp
    PHA
    TYA
    CLC
    ADC #QUARTER_TURN
    TAY
    PLA
    LDX #temp
    JSR AddSine
    LDA temp
    STA radius

    LDA temp + 2                \ The two arms together reach the rim
    SEC
    SBC radius
    STA counterRadius
    LDA #HALF_TURN
    STA arcEnd

.DrawArc
{
    LDA #&FF
    STA FLAG
    LDA #0
    STA arcAngle
    JSR plotPoint
.loop
    LDA arcAngle
    CLC
    ADC arcStep
    STA arcAngle
    JSR plotPoint
    LDA arcAngle
    CMP arcEnd
    BNE loop
    RTS

.plotPoint
    FOR n, 0, 3
        LDA centre + n
        STA K6 + n
    NEXT
    LDA tilt
    CLC
    ADC arcAngle
    LDX radius
    JSR addArm
    LDA tilt
    SEC
    SBC arcAngle
    LDX counterRadius
    BEQ done
    JSR addArm
.done
    JMP BLINE

\ Moves K6 a distance X in direction A.
.addArm
    STX temp
    STA temp + 1
    TAY
    TXA
    LDX #K6 + 2
    JSR AddSine
    LDA temp + 1
    CLC
    ADC #QUARTER_TURN
    TAY
    LDA temp
    LDX #K6
    JMP AddSine
}
