\ The chart. Its stars and its reticle are sprites, and the pad moves the reticle.

\ Patterns in art/chart-sprites.png
RETICLE_CORNER = 0
SMALL_STAR     = 1
MEDIUM_STAR    = 2
LARGE_STAR     = 3

\ Limits for the reticle's top left
CHART_LEFT   = 12
CHART_RIGHT  = 228
CHART_TOP    = 34
CHART_BOTTOM = 198

\ Each is just left of its name in art/chart.png.
.chartStars
    SPRITE LARGE_STAR,  116, 120, FIRE_INK
    SPRITE MEDIUM_STAR, 148, 88,  BLUE_INK
    SPRITE SMALL_STAR,  84,  96,  PINK_INK
    SPRITE MEDIUM_STAR, 100, 152, GREEN_INK
    SPRITE LARGE_STAR,  28,  56,  BLUE_INK
    SPRITE SMALL_STAR,  180, 48,  FIRE_INK
    SPRITE MEDIUM_STAR, 188, 176, PINK_INK
    SPRITE SMALL_STAR,  28,  184, FIRE_INK
    EQUB END_OF_LIST

.OpenChart
    LDA #144
    STA reticleX
    LDA #84
    STA reticleY
    RTS

\ Moves a coordinate a pixel towards a limit while a button is held.
MACRO NUDGE coordinate, button, step, limit
    LDA buttonsHeld
    AND #button
    BEQ done
    LDA coordinate
    CMP #limit
    BEQ done
    CLC
    ADC #LO(step)
    STA coordinate
.done
ENDMACRO

.TickChart
    NUDGE reticleX, BUTTON_LEFT,  -1, CHART_LEFT
    NUDGE reticleX, BUTTON_RIGHT, 1,  CHART_RIGHT
    NUDGE reticleY, BUTTON_UP,    -1, CHART_TOP
    NUDGE reticleY, BUTTON_DOWN,  1,  CHART_BOTTOM

    LDA reticleX
    STA penX
    LDA reticleY
    STA penY
    PEN RETICLE_CORNER, GREEN_INK
    USE_SPRITE 0
    LDA #8
    TAY
    JSR PutCorners

    POINT source, chartStars
    JSR PutList
    JMP LeaveOnStart

.chartSprites
    INCBIN "chart-sprites.chr"
.chartTiles
    INCBIN "chart.chr"
.chartMap
    INCBIN "chart.map"
    INCBIN "chart.atr"
