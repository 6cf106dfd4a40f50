\ The ship's shape. It must be convex, because an edge is drawn whenever one of
\ the two faces beside it is turned towards the viewer.

MACRO VERTEX x, y, z
    ASSERT SQR(x * x + y * y + z * z) <= SHIP_RADIUS
    EQUB x, y, z
ENDMACRO

\ x is to the right, y is up, and z is towards the nose.
.shipVertices
    VERTEX   0,  -2,  46        \  0 Nose
    VERTEX   0,  13,  -2        \  1 Crest
    VERTEX -44,  -2, -26        \  2 Wing tips
    VERTEX  44,  -2, -26        \  3
    VERTEX -16,  10, -26        \  4 Top of the stern
    VERTEX  16,  10, -26        \  5
    VERTEX -18, -11, -26        \  6 Bottom of the stern
    VERTEX  18, -11, -26        \  7
    VERTEX -14,  -1, -26        \  8 Exhaust
    VERTEX   0,   5, -26        \  9
    VERTEX  14,  -1, -26        \ 10
    VERTEX   0,  -7, -26        \ 11

VERTEX_COUNT = (P% - shipVertices) / 3

\ Three corners of each face, clockwise as seen from outside
.shipFaces
    EQUB 0, 2, 1                \ 0 Fore deck
    EQUB 0, 1, 3                \ 1
    EQUB 1, 2, 4                \ 2 Aft deck
    EQUB 1, 5, 3                \ 3
    EQUB 1, 4, 5                \ 4
    EQUB 0, 6, 2                \ 5 Belly
    EQUB 0, 3, 7                \ 6
    EQUB 0, 7, 6                \ 7
    EQUB 2, 3, 4                \ 8 Stern

FACE_COUNT = (P% - shipFaces) / 3

\ Two vertices, then two faces
.shipEdges
    EQUB 0, 1,  0, 1
    EQUB 0, 2,  0, 5
    EQUB 0, 3,  1, 6
    EQUB 0, 6,  5, 7
    EQUB 0, 7,  6, 7
    EQUB 1, 2,  0, 2
    EQUB 1, 3,  1, 3
    EQUB 1, 4,  2, 4
    EQUB 1, 5,  3, 4
    EQUB 2, 4,  2, 8            \ Round the stern
    EQUB 4, 5,  4, 8
    EQUB 5, 3,  3, 8
    EQUB 3, 7,  6, 8
    EQUB 7, 6,  7, 8
    EQUB 6, 2,  5, 8
    EQUB 8, 9,  8, 8            \ The exhaust is a marking on one face
    EQUB 9, 10, 8, 8
    EQUB 10, 11, 8, 8
    EQUB 11, 8, 8, 8

EDGE_COUNT = (P% - shipEdges) / 4

ASSERT VERTEX_COUNT <= MAX_VERTICES, FACE_COUNT <= MAX_FACES, EDGE_COUNT <= MAX_EDGES
