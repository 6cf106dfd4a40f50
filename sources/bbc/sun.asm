\ The sun, and its heap: one half-width for each line of the view, 0 for none.
\
\ A filled disc is too slow to erase and draw again. But with EOR, turning a
\ line's old span into its new one only takes drawing between their left ends
\ and between their right ends.

SUN_FRINGE = %11                \ Up to this many pixels flicker at the edge

.EraseSun
    LDA #0
    STA sunRadius

\ Replaces the sun on screen with a new one.
\ In: sunX, sunY, sunRadius (0 for no sun)
.DrawSun
{
    newWidth = temp
    oldWidth = temp + 1
    oldEnd   = temp + 2

    JSR MeasureSun
    LDA #0
    STA sunLines
    STA Y1

.line
    LDA Y1                      \ How far is this line from the centre?
    SEC
    SBC sunY
    BCS gotDistance
    EOR #&FF
    ADC #1
.gotDistance
    TAX
    LDA #0
    CPX sunRadius
    BCS gotWidth
    INC sunLines
    JSR Random
    AND #SUN_FRINGE
    CLC
    ADC sunProfile,X
.gotWidth
    STA newWidth
    LDY Y1
    LDX sunHeap,Y
    STX oldWidth
    STA sunHeap,Y
    ORA oldWidth
    BEQ nextLine

    TYA                         \ Swap red and yellow on odd lines
    LSR A
    LDA #ORANGE
    BCC gotColour
    EOR #&FF
.gotColour
    STA colour

    LDA drawnSunX
    LDX #oldWidth
    JSR leftEnd
    STA oldEnd
    LDA sunX
    LDX #newWidth
    JSR leftEnd
    LDX oldEnd
    JSR DrawSpan

    LDA drawnSunX
    LDX #oldWidth
    JSR rightEnd
    STA oldEnd
    LDA sunX
    LDX #newWidth
    JSR rightEnd
    LDX oldEnd
    JSR DrawSpan

.nextLine
    INC Y1
    LDA Y1
    CMP #VIEW_HEIGHT
    BCC line
    LDA sunX
    STA drawnSunX
    RTS

\ Move A by the half-width at address X, stopping at the edge of the screen.
.leftEnd
    SEC
    SBC 0,X
    BCS done
    LDA #0
    RTS
.rightEnd
    CLC
    ADC 0,X
    BCC done
    LDA #255
.done
    RTS
}

\ Fills sunProfile with the disc's half-width at each distance from its centre.
\ It walks round a quarter of the rim, keeping the slack r^2 - x^2 - y^2 from
\ going negative. Starting that at r - 1 rounds the widths.
.MeasureSun
{
    slack = temp

    LDX sunRadius               \ X is x and Y is y
    BEQ done
    STX slack
    DEC slack
    LDY #0
.loop
    TXA
    STA sunProfile,Y
    TYA                         \ y^2 grows by 2y + 1
    ASL A
    EOR #&FF
    CLC
    ADC slack
    STA slack
    INY
    CPY sunRadius
    BCS done
.narrow
    BIT slack
    BPL loop
    DEX                         \ x^2 shrinks by 2x + 1
    TXA
    ASL A
    SEC
    ADC slack
    STA slack
    JMP narrow
.done
    RTS
}

.ResetSunHeap
{
    LDA #0
    STA sunLines
    STA drawnSunX
    LDX #VIEW_HEIGHT
.loop
    STA sunHeap - 1,X
    DEX
    BNE loop
    RTS
}
