\ A wireframe ship, and its heap.
\
\ The heap's first byte indexes its first free byte. After that come the edges
\ on screen, each as X1, Y1, X2 and Y2. It has room for every edge at once.

SHIP_COLOUR = YELLOW

ASSERT SHIP_HEAP_SIZE < 256

\ Replaces the ship on screen with a new one.
\ In: shipX and shipY, at least SHIP_RADIUS inside the view; shipAngles
.DrawShip
{
    JSR PlaceVertices           \ Do the slow part first, to flicker less
    JSR FindVisibleFaces
    JSR EraseShip

    LDX #0
.edge
    LDY shipEdges + 2,X
    LDA faceVisible,Y
    LDY shipEdges + 3,X
    ORA faceVisible,Y
    BPL nextEdge
    LDY shipEdges,X
    JSR storeVertex
    LDY shipEdges + 1,X
    JSR storeVertex
.nextEdge
    INX
    INX
    INX
    INX
    CPX #4 * EDGE_COUNT
    BCC edge
    BCS DrawShipHeap

.storeVertex
    LDA vertexY,Y
    PHA
    LDA vertexX,Y
    LDY shipHeap
    STA shipHeap,Y
    PLA
    STA shipHeap + 1,Y
    INY
    INY
    STY shipHeap
    RTS
}

.EraseShip
    JSR DrawShipHeap

.ResetShipHeap
    LDA #1
    STA shipHeap
    RTS

.DrawShipHeap
{
    LDA #SHIP_COLOUR
    STA colour
    LDY #1
.edge
    CPY shipHeap
    BCS done
    FOR n, 0, 3
        LDA shipHeap,Y
        STA X1 + n
        INY
    NEXT
    STY index
    JSR DrawLine
    LDY index
    BNE edge
.done
    RTS
}

\ Turns the model, and fills vertexX and vertexY with places on screen.
.PlaceVertices
{
    LDA #VERTEX_COUNT - 1
    STA index
.vertex
    LDA index
    ASL A
    ADC index
    TAX
    FOR axis, 0, 2
        LDA shipVertices + axis,X
        STA vector + axis
    NEXT

    LDA shipAngles              \ Roll
    LDX #0
    LDY #1
    JSR Rotate
    LDA shipAngles + 1          \ Yaw
    LDX #2
    LDY #0
    JSR Rotate
    LDA shipAngles + 2          \ Pitch
    LDX #1
    LDY #2
    JSR Rotate

    LDX index
    LDA shipX
    CLC
    ADC vector
    STA vertexX,X
    LDA shipY                   \ The screen's y goes down
    SEC
    SBC vector + 1
    STA vertexY,X
    DEC index
    BPL vertex
    RTS
}

\ Turns the vector by angle A, from axis X towards axis Y.
.Rotate
{
    angle  = temp
    first  = temp + 1
    second = temp + 2

    STA angle
    LDA vector,X
    STA first
    LDA vector,Y
    STA second
    TYA
    PHA

    LDA #QUARTER_TURN           \ first * COS - second * SIN
    LDY #HALF_TURN
    JSR combine
    PLA
    TAX
    LDA #0                      \ first * SIN + second * COS
    LDY #QUARTER_TURN

\ Sets axis X to first * SIN(angle + A) + second * SIN(angle + Y).
.combine
    STY temp + 3
    LDY first
    JSR term
    STA vector,X
    LDA temp + 3
    LDY second
    JSR term
    CLC
    ADC vector,X
    STA vector,X
    RTS

\ Returns Y * SIN(angle + A), rounded.
.term
    STY factor
    CLC
    ADC angle
    TAY
    LDA sineSizes,Y
    LSR A                       \ Halve it, to make room for a sign
    CPY #HALF_TURN
    BCC signed
    EOR #&FF
    ADC #0
.signed
    LDY factor
    JSR MultiplySigned
    ASL product
    ROL A
    ASL product
    ADC #0
    RTS
}

\ Sets bit 7 of faceVisible for each face whose corners go clockwise on screen,
\ which is the sign of the cross product of two of its sides.
.FindVisibleFaces
{
    LDX #0
    STX index
.face
    LDA #vertexY - vertexX
    JSR crossTerm
    LDA product
    PHA
    LDA product + 1
    PHA
    LDA #0
    JSR crossTerm
    PLA
    TAY
    PLA
    SEC
    SBC product
    TYA
    SBC product + 1
    LDY index
    STA faceVisible,Y
    INX
    INX
    INX
    INY
    STY index
    CPY #FACE_COUNT
    BCC face
    RTS

\ Multiplies the first side's length along one axis by the second side's along
\ the other. A picks the first axis, as an offset from vertexX.
.crossTerm
    PHA
    LDY shipFaces + 1,X
    JSR side
    STA temp + 2
    PLA
    EOR #vertexY - vertexX
    LDY shipFaces + 2,X
    JSR side
    LDY temp + 2
    JMP MultiplySigned

\ Returns the distance along axis A from the face's first corner to vertex Y.
.side
    STA temp
    TYA
    CLC
    ADC temp
    TAY
    LDA vertexX,Y
    STA temp + 1
    LDA shipFaces,X
    ADC temp
    TAY
    LDA temp + 1
    SEC
    SBC vertexX,Y
    RTS
}
