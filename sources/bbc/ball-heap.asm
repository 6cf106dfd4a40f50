\ The ball line heap: the outlines of the planet and of the tunnel's rings.
\
\ LSX2 and LSY2 hold the x and y of points, and LSP indexes the first free
\ entry. Neighbouring points are joined by lines, making a run. &FF in LSY2 is
\ a marker: the next point starts a new run.
\
\ Entry 0 is special. LSY2 always has a marker there, and LSX2 has &FF while
\ the heap is empty and 0 while it holds data.

BALL_COLOUR = CYAN
MARKER      = &FF

ASSERT VIEW_HEIGHT <= MARKER    \ No point can be mistaken for one

\ Takes the next point of an outline, draws the segment that leads to it, and
\ stores what it drew.
\ In:  K6 = the point
\      FLAG = &FF for an outline's first point, which is only remembered
\ Out: K5 = the point, FLAG = 0
.BLINE
{
    LDA FLAG
    BEQ segment
    LDA #0
    STA FLAG
    STA LSX2
    BEQ endRun

.segment
    JSR ClipSegment
    BCS endRun                  \ It is off screen

    \ A segment that cannot be stored must not be drawn, or it would never be
    \ erased. It takes one entry, or two if it starts a run.
    LDY LSP
    CPY #BALL_HEAP_SIZE
    BCS remember
    LDA LSY2 - 1,Y
    CMP #MARKER
    BNE storeEnd
    CPY #BALL_HEAP_SIZE - 1
    BCS remember

    LDA X1
    STA LSX2,Y
    LDA Y1
    STA LSY2,Y
    INY
.storeEnd
    LDA X2
    STA LSX2,Y
    LDA Y2
    STA LSY2,Y
    INY
    STY LSP

    LDA #BALL_COLOUR
    STA colour
    JSR DrawLine
    LDA endOutside
    BEQ remember

.endRun
    LDY LSP
    CPY #BALL_HEAP_SIZE
    BCS remember                \ Nothing can follow, so no marker is needed
    LDA #MARKER
    CMP LSY2 - 1,Y
    BEQ remember                \ One marker is enough
    STA LSY2,Y
    INC LSP

.remember
    FOR n, 0, 3
        LDA K6 + n
        STA K5 + n
    NEXT
    RTS
}

\ Draws every stored run again, which erases it, and empties the heap.
.WPLS2
{
    LDA LSX2
    BNE ResetBallHeap           \ Nothing is on screen
    LDA #BALL_COLOUR
    STA colour

    LDY #1
.loop
    INY
    CPY LSP
    BCS ResetBallHeap
    LDA LSY2 - 1,Y
    CMP #MARKER
    BEQ loop
    STA Y1
    LDA LSY2,Y
    CMP #MARKER
    BEQ loop
    STA Y2
    LDA LSX2 - 1,Y
    STA X1
    LDA LSX2,Y
    STA X2
    STY index
    JSR DrawLine
    LDY index
    BNE loop
}

.ResetBallHeap
    LDA #1
    STA LSP
    LDA #&FF
    STA LSX2
    STA LSY2
    RTS
