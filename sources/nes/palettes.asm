\ Colours. The steps in lave.ini read these tables too, to find the colours of
\ the pictures in art/, so each must be plain numbers under its own label.

.flightPalettes
    EQUB &0F, &2C, &1C, &00     \ The view and the icon bar
    EQUB &0F, &00, &10, &16     \ The scanner
    EQUB &0F, &00, &10, &2C     \ The dials
    EQUB &0F, &00, &10, &28

.flightSpritePalettes
    EQUB &0F, &38, &1C, &30     \ DUST_INK
    EQUB &0F, &28, &16, &27     \ AMBER_INK
    EQUB &0F, &25, &15, &30     \ PINK_INK
    EQUB &0F, &2A, &1A, &30     \ GREEN_INK

.pagePalettes
    EQUB &0F, &01, &11, &21     \ Pictures
    EQUB &0F, &00, &10, &2C     \ Text, and the ship
    EQUB &0F, &00, &28, &30     \ Headings
    EQUB &0F, &00, &1A, &2C     \ The chart

.pageSpritePalettes
    EQUB &0F, &16, &27, &38     \ FIRE_INK
    EQUB &0F, &12, &22, &30     \ BLUE_INK
    EQUB &0F, &15, &25, &30     \ PINK_INK
    EQUB &0F, &1A, &2A, &30     \ GREEN_INK
