\ The launch tunnel: polygons that rush outwards, kept in the ball heap.

RING_SIDES    = 8
FIRST_RING    = 8               \ The innermost ring grows from this to double
TUNNEL_FRAMES = 24

.FlyTunnel
{
    LDA #0
    STA time
.loop
    LDA time
    AND #FIRST_RING - 1
    ORA #FIRST_RING
    STA innerRadius
    JSR DrawRings
    JSR UpdateGauges
    JSR WaitForFrame
    JSR WaitForFrame
    JSR WPLS2
    INC time
    LDA time
    CMP #TUNNEL_FRAMES
    BCC loop
    RTS
}

\ Draws rings that double in size from innerRadius.
.DrawRings
{
    LDA #128
    STA centre
    LDA #VIEW_HEIGHT / 2
    STA centre + 2
    LDA #0
    STA centre + 1
    STA centre + 3
    LDA #256 / RING_SIDES
    STA arcStep
    LDA time                    \ The tunnel turns
    ASL A
    STA tilt

    LDA innerRadius
    STA ringRadius
.loop
    LDA ringRadius
    JSR DrawCircle
    ASL ringRadius
    BCC loop
    RTS
}
