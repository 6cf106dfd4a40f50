\ The title page. Its logo is nothing but sprites, so it can float.

LOGO_X = 96
LOGO_Y = 48

.TickTitle
    LDA time
    ASL A
    TAY
    LDA #4
    JSR ScaleSine
    CLC
    ADC #LOGO_Y
    STA penY
    LDA #LOGO_X
    STA penX
    PEN 0, FIRE_INK
    USE_SPRITE 0
    JSR PutPicture
    JMP LeaveOnStart

.logoPatterns
    INCBIN "logo.chr"
.titleTiles
    INCBIN "title.chr"
.titleMap
    INCBIN "title.map"
    INCBIN "title.atr"
