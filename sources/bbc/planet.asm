\ The planet: a circle, with half circles for its equator and one meridian.

PLANET_TILT = 16
SMALL_PLANET = 24               \ Below this radius, half as many sides will do

\ Draws the planet into the ball heap. WPLS2 erases it.
\ In: planetCentre, planetRadius, planetTurn
.DrawPlanet
{
    LDX #3
.copy
    LDA planetCentre,X
    STA centre,X
    DEX
    BPL copy

    LDA #8
    LDX planetRadius
    CPX #SMALL_PLANET
    BCS sized
    ASL A
.sized
    STA arcStep

    LDA #PLANET_TILT
    STA tilt
    LDA planetRadius
    JSR DrawCircle

    LDA planetRadius            \ The equator, seen from a little above
    LDY #QUARTER_TURN - 12
    JSR DrawHalfCircle

    LDA #PLANET_TILT + QUARTER_TURN
    STA tilt
    LDA planetRadius            \ The meridian
    LDY planetTurn
    JMP DrawHalfCircle
}
