\ The main loop: what is on screen, and how it moves.

.Start
{
    JSR SetUpScreen
    JSR SetUpPanel
    JSR ResetBallHeap
    JSR ResetSunHeap
    JSR ResetShipHeap
    LDA #1
    STA seed
}

.Launch
    JSR FlyTunnel
    JSR DrawStars
    LDA #0
    STA time

.MainLoop
{
    JSR MoveScene
    JSR WPLS2
    JSR DrawPlanet
    JSR DrawSun
    JSR DrawShip
    JSR UpdateGauges
    INC time

.paused
    LDX #LO(KEY_P)
    JSR TestKey
    BNE paused

    LDX #LO(KEY_SPACE)
    JSR TestKey
    BEQ MainLoop

    JSR EraseScene
    JMP Launch
}

\ Leaves the view blank and all three heaps empty.
.EraseScene
    JSR WPLS2
    JSR EraseSun
    JSR EraseShip
    JMP DrawStars

\ Sets a 16-bit variable to middle + swing * SIN(speed * time + phase).
MACRO SWING variable, middle, swing, speed, phase
    LDA #LO(middle)
    STA variable
    LDA #HI(middle)
    STA variable + 1
    LDA #phase
    FOR n, 1, speed
        CLC
        ADC time
    NEXT
    TAY
    LDA #swing
    LDX #variable
    JSR AddSine
ENDMACRO

MACRO SWING_BYTE variable, middle, swing, speed, phase
    SWING temp, middle, swing, speed, phase
    LDA temp
    STA variable
ENDMACRO

\ Works out where everything is from the time.
.MoveScene
    \          Variable          Middle  Swing  Speed  Phase
    SWING      planetCentre,     128,    160,   1,     236
    SWING      planetCentre + 2, 90,     64,    2,     216
    SWING_BYTE planetRadius,     62,     46,    1,     0
    SWING_BYTE planetTurn,       64,     36,    3,     0
    SWING_BYTE sunX,             196,    40,    1,     HALF_TURN
    SWING_BYTE sunY,             36,     12,    1,     QUARTER_TURN
    SWING_BYTE sunRadius,        26,     4,     2,     0
    SWING_BYTE shipX,            128,    70,    1,     QUARTER_TURN
    SWING_BYTE shipY,            124,    12,    2,     0
    SWING_BYTE shipAngles,       0,      12,    3,     0
    SWING_BYTE shipAngles + 2,   36,     12,    2,     QUARTER_TURN

    LDA time                    \ The ship yaws round and round
    ASL A
    ASL A
    STA shipAngles + 1
    RTS

\ Stars never move, so their table serves as their heap.
.DrawStars
{
    STAR_COUNT = 32

    LDA #CYAN
    STA colour
    LDX #STAR_COUNT - 1
.loop
    STX index
    LDA starY,X
    STA Y1
    LDA starX,X
    TAX
    INX
    JSR DrawSpan
    LDX index
    DEX
    BPL loop
    RTS

    RANDOMIZE 1984
.starX
    FOR n, 1, STAR_COUNT
        EQUB RND(255)
    NEXT
.starY
    FOR n, 1, STAR_COUNT
        EQUB RND(VIEW_HEIGHT)
    NEXT
}

\ In:  X = the key's INKEY number
\ Out: Z is clear if the key is down
.TestKey
    LDA #OSBYTE_INKEY
    LDY #&FF
    JSR OSBYTE
    TXA
    RTS
