\ Variables. None of this is saved in the program file.

ORG 0
GUARD &90                       \ The rest of zero page is the operating system's

\ Pairs of signed 16-bit coordinates: x, then y. They may be off screen.
.K5             SKIP 4          \ The point BLINE was given last time
.K6             SKIP 4          \ The point to give BLINE
.centre         SKIP 4          \ The middle of the arc to draw
.planetCentre   SKIP 4
.probe          SKIP 4          \ The point that the clipper is trying

.LSP            SKIP 1          \ The ball heap's first free entry
.FLAG           SKIP 1          \ &FF makes BLINE start a new outline

.X1             SKIP 1          \ The ends of a line, on screen
.Y1             SKIP 1
.X2             SKIP 1
.Y2             SKIP 1
.colour         SKIP 1

.screenPointer  SKIP 2
.pixelMask      SKIP 1
.lineMajor      SKIP 1          \ The longer of a line's width and height
.lineMinor      SKIP 1
.lineError      SKIP 1
.lineLoop       SKIP 2

.clipStride     SKIP 6          \ x and y, each with a byte of fraction first
.clipPoint      SKIP 6
.clipTrial      SKIP 6
.startOutside   SKIP 1          \ The edges that each end of a segment is beyond
.endOutside     SKIP 1
.clipEdges      SKIP 1

.radius         SKIP 1
.counterRadius  SKIP 1
.tilt           SKIP 1
.arcStep        SKIP 1
.arcAngle       SKIP 1
.arcEnd         SKIP 1

.factor         SKIP 1
.otherFactor    SKIP 1
.product        SKIP 2
.seed           SKIP 1

.time           SKIP 1          \ Counts frames, and so serves as an angle
.planetRadius   SKIP 1
.planetTurn     SKIP 1
.ringRadius     SKIP 1
.innerRadius    SKIP 1

.sunX           SKIP 1
.sunY           SKIP 1
.sunRadius      SKIP 1
.drawnSunX      SKIP 1          \ The centre that the sun heap's lines share
.sunLines       SKIP 1          \ How many of them are in use

.shipX          SKIP 1
.shipY          SKIP 1
.shipAngles     SKIP 3          \ Roll, yaw and pitch
.vector         SKIP 3
.gaugeLengths   SKIP 3

\ Scratch space. Routines that draw lines or multiply leave it alone.
.index          SKIP 1
.temp           SKIP 4

ORG &0900                       \ Tape buffers, soft keys and the like, all idle
GUARD &0D00

.LSX2           SKIP BALL_HEAP_SIZE
.LSY2           SKIP BALL_HEAP_SIZE
.sunHeap        SKIP VIEW_HEIGHT
.sunProfile     SKIP MAX_SUN_RADIUS + 1
.shipHeap       SKIP SHIP_HEAP_SIZE
.vertexX        SKIP MAX_VERTICES
.vertexY        SKIP MAX_VERTICES
.faceVisible    SKIP MAX_FACES
