\ Stardust: specks that stream out from the middle of the view, and brighten as
\ they come nearer.

DUST_REACH_X = 116              \ A speck further out than this starts again
DUST_REACH_Y = 68

.ScatterDust
{
    LDY #DUST_COUNT - 1
.speck
    JSR NewSpeck
    DEY
    BPL speck
    RTS
}

\ Starts speck Y somewhere within 64 pixels of the middle. X and Y are kept.
.NewSpeck
    JSR Random
    CMP #&80
    ROR A
    STA dustX,Y
    JSR Random
    ASL A                       \ Swap the nibbles, so that y does not follow x
    ADC #&80
    ROL A
    ASL A
    ADC #&80
    ROL A
    CMP #&80
    ROR A
    STA dustY,Y
    LDA #0
    STA dustAge,Y
    RTS

\ Moves speck Y a 32nd further out along one axis.
MACRO SPREAD low, high
    LDA #0
    STA temp + 1
    LDA high,Y
    BPL extended
    DEC temp + 1
.extended
    FOR n, 1, 3
        ASL A
        ROL temp + 1
    NEXT
    SEC                         \ So that even a speck at 0 drifts off
    ADC low,Y
    STA low,Y
    LDA temp + 1
    ADC high,Y
    STA high,Y
ENDMACRO

.PutStardust
{
    LDA #DUST_INK
    STA penAttributes
    USE_SPRITE DUST_SPRITES
    LDY #0
.speck
    JSR MoveSpeck

    LDA dustX,Y
    CLC
    ADC #VIEW_X
    STA penX
    LDA dustY,Y
    CLC
    ADC #VIEW_Y
    STA penY
    LDA dustAge,Y
    LSR A
    LSR A
    LSR A
    LSR A
    CLC
    ADC #DUST_PATTERNS
    STA penPattern
    JSR PutSprite

    INY
    CPY #DUST_COUNT
    BCC speck
    RTS
}

\ Moves speck Y on by a tick. X and Y are kept.
.MoveSpeck
{
    OLDEST = 3 * 16 - 1         \ Each of three patterns lasts 16 ticks

    LDA dustAge,Y
    CMP #OLDEST
    BCS aged
    ADC #1
    STA dustAge,Y
.aged
    SPREAD dustXLow, dustX
    SPREAD dustYLow, dustY

    SEC                         \ Dust goes the opposite way to the nose
    LDA dustXLow,Y
    SBC turnStep
    STA dustXLow,Y
    LDA dustX,Y
    SBC turnStep + 1
    STA dustX,Y
    CLC
    ADC #DUST_REACH_X
    CMP #2 * DUST_REACH_X
    BCS gone

    LDA dustYLow,Y
    ADC climbStep
    STA dustYLow,Y
    LDA dustY,Y
    ADC climbStep + 1
    STA dustY,Y
    CLC
    ADC #DUST_REACH_Y
    CMP #2 * DUST_REACH_Y
    BCS gone
    RTS

.gone
    JMP NewSpeck
}
