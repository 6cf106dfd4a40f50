\ The screen's shape, colours and addresses.

.SetUpScreen
{
    LDX #0
.send
    LDA vduCodes,X
    JSR OSWRCH
    INX
    CPX #crtcSettings - vduCodes
    BNE send

    LDX #0
.set
    LDA crtcSettings,X
    STA CRTC_REGISTER
    LDA crtcSettings + 1,X
    STA CRTC_VALUE
    INX
    INX
    CPX #end - crtcSettings
    BNE set
    RTS

.vduCodes
    EQUB 22, 1                  \ MODE 1
    EQUB 19, 1, 3, 0, 0, 0      \ Colour 1 is yellow,
    EQUB 19, 2, 1, 0, 0, 0      \ 2 is red
    EQUB 19, 3, 6, 0, 0, 0      \ and 3 is cyan

.crtcSettings
    EQUB 1, ROW_BYTES / 8       \ Narrow the picture
    EQUB 2, 90                  \ and centre it
    EQUB 10, 32                 \ Hide the cursor
    EQUB 12, HI(SCREEN / 8)
    EQUB 13, LO(SCREEN / 8)
.end
}

.WaitForFrame
    LDA #OSBYTE_VSYNC
    JMP OSBYTE

\ In:  A = x, Y1 = y
\ Out: (screenPointer),Y is the pixel's byte and X its place there, 0 to 3
.FindPixel
    TAX
    AND #%11111100
    ASL A                       \ Four pixels across take eight bytes
    STA screenPointer
    LDA #HI(SCREEN)
    ADC #0
    STA screenPointer + 1
    LDA Y1
    AND #%11111000
    LSR A                       \ Eight lines down take two pages
    LSR A
    ADC screenPointer + 1
    STA screenPointer + 1
    LDA Y1
    AND #7
    TAY
    TXA
    AND #3
    TAX
    RTS
