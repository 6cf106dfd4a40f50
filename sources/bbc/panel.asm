\ The panel below the view, with a gauge for how full each heap is.

GAUGE_LEFT    = 52
GAUGE_TOP     = VIEW_HEIGHT + 21
GAUGE_WIDTH   = 192
GAUGE_HEIGHT  = 4
GAUGE_SPACING = 10

.SetUpPanel
{
    LDA #0
    FOR gauge, 0, 2
        STA gaugeLengths + gauge
    NEXT
    LDX #LO(command)
    LDY #HI(command)
    JMP OSCLI

.command
    EQUS "LOAD Panel", 13       \ Straight onto the screen
}

\ Shows a byte on a gauge that is full when the byte reaches a capacity.
MACRO GAUGE number, variable, capacity, ink
    scale = INT(16 * GAUGE_WIDTH / capacity)
    LDA #ink
    STA colour
    LDA #GAUGE_TOP + number * GAUGE_SPACING
    STA Y1
    LDX #number
    LDA variable
    LDY #scale
    JSR SetGauge
ENDMACRO

.UpdateGauges
    GAUGE 0, LSP, BALL_HEAP_SIZE, CYAN
    GAUGE 1, sunLines, VIEW_HEIGHT, RED
    GAUGE 2, shipHeap, SHIP_HEAP_SIZE, YELLOW
    RTS

\ Makes gauge X, whose top is at Y1, A * Y / 16 pixels long. Only the part that
\ changes is drawn.
.SetGauge
{
    JSR Multiply
    FOR n, 1, 4
        ASL product
        ROL A
    NEXT
    LDY gaugeLengths,X
    STA gaugeLengths,X
    CLC
    ADC #GAUGE_LEFT
    STA temp
    TYA
    ADC #GAUGE_LEFT
    STA temp + 1

    LDA #GAUGE_HEIGHT
    STA index
.line
    LDA temp
    LDX temp + 1
    JSR DrawSpan
    INC Y1
    DEC index
    BNE line
    RTS
}
