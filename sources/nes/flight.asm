\ The flight screen: a view that scrolls, above a dashboard that does not.

\ Patterns in art/flight-sprites.png
SPLIT_DOT      = 0
POINTER_CORNER = 1
SIGHT_ACROSS   = 2
SIGHT_DOWN     = 3
STATUS_LAMP    = 4
DIAL_BAR       = 5
COMPASS_AHEAD  = 6
COMPASS_BEHIND = 7
DUST_PATTERNS  = 8              \ Far, middling and near
SCANNER_STICK  = 11
BURST_PATTERNS = 12             \ Four stages
SCANNER_HEADS  = 16             \ A dot on a stick 1 to 8 pixels long

DASHBOARD_PATTERNS = 32         \ As lave.ini has it

\ Places in art/dashboard.png and art/view.png
ICON_X       = 16
ICON_SPACING = 56
STATUS_X     = 12
STATUS_Y     = 200
COMPASS_X    = 41
COMPASS_Y    = 200
DIAL_X       = 227
ROLL_Y       = 190
PITCH_Y      = 210
PLANET_X     = 64

MAX_RATE    = 16                \ Of roll and of pitch
BURST_TICKS = 16

\ The dashboard's tiles share pattern table 0 with the sprites, which leaves all
\ of table 1 for the view.
.OpenFlight
    AIM_PPU PATTERN_TABLE_0 + DASHBOARD_PATTERNS * PATTERN_BYTES
    POINT source, dashboardTiles
    JMP Unpack

.TickFlight
    JSR Steer
    JSR PutSplit
    JSR PutPointer
    JSR PutScanner
    JSR PutSights
    JSR PutStatus
    JSR PutDials
    JSR PutCompass
    JSR PutStardust
    JMP PutBurst

\ Sprite 0 hides behind the view's bottom edge, which is a solid line however
\ the view is scrolled. The PPU raises a flag as it draws the two together.
.PutSplit
    PEN SPLIT_DOT, BEHIND
    PEN_AT 248, VIEW_HEIGHT - 1
    USE_SPRITE SPLIT_SPRITE
    JMP PutSprite

\ Waits for that flag, then sets the PPU up for the dashboard. The scroll takes
\ a line to change, so the dashboard's top line is blank.
.SplitScreen
{
.lastFrames
    BIT PPU_STATUS
    BVS lastFrames
    LDA #NMI_ON
    LDX #0
.wait
    BIT PPU_STATUS
    BVC wait
    STA PPU_CTRL
    STX PPU_SCROLL
    STX PPU_SCROLL
    RTS
}

\ Moves a rate towards its limit while a button is held, and otherwise back to
\ 0. Then turns an angle at that rate.
MACRO CONTROL rate, angle, step, more, less
    LDA buttonsHeld
    AND #more
    BNE increase
    LDA buttonsHeld
    AND #less
    BNE decrease
    LDA rate
    BEQ turn
    BPL decrease
.increase
    LDA rate
    CMP #MAX_RATE
    BEQ turn
    INC rate
    JMP turn
.decrease
    LDA rate
    CMP #LO(-MAX_RATE)
    BEQ turn
    DEC rate

.turn
    LDA #0                      \ The step is an eighth of the rate
    STA step
    LDA rate
    FOR n, 1, 3
        CMP #&80
        ROR A
        ROR step
    NEXT
    STA step + 1
    CLC
    FOR byte, 0, 1
        LDA angle + byte
        ADC step + byte
        STA angle + byte
    NEXT
ENDMACRO

\ The view is 256 pixels round, so its scroll is the heading.
.Steer
    CONTROL roll, heading, turnStep, BUTTON_RIGHT, BUTTON_LEFT
    CONTROL pitch, climb, climbStep, BUTTON_DOWN, BUTTON_UP
    LDA heading + 1
    STA scrollX
    RTS

\ SELECT moves the pointer along the icon bar, and START opens that page.
.PutPointer
{
    LDY chosenIcon
    LDA buttonsPressed
    AND #BUTTON_SELECT
    BEQ chosen
    INY
    CPY #iconX - iconScreens
    BCC chosen
    LDY #0
.chosen
    STY chosenIcon
    LDA buttonsPressed
    AND #BUTTON_START
    BEQ put
    LDA iconScreens,Y
    STA nextScreen
.put
    LDA iconX,Y
    STA penX
    LDA #VIEW_HEIGHT + 1
    STA penY
    PEN POINTER_CORNER, PINK_INK
    USE_SPRITE POINTER_SPRITES
    LDA #ICON_SPACING - 8
    LDY #7
    JMP PutCorners

.iconScreens
    EQUB EQUIPMENT, CHART, SYSTEM, TITLE
.iconX
    FOR icon, 0, iconX - iconScreens - 1
        EQUB ICON_X + icon * ICON_SPACING
    NEXT
}

.PutSights
{
    POINT source, sights
    USE_SPRITE SIGHT_SPRITES
    JMP PutList

.sights
    SPRITE SIGHT_ACROSS, VIEW_X - 16, VIEW_Y - 4,  AMBER_INK
    SPRITE SIGHT_ACROSS, VIEW_X + 8,  VIEW_Y - 4,  AMBER_INK OR FLIP_X
    SPRITE SIGHT_DOWN,   VIEW_X - 4,  VIEW_Y - 16, AMBER_INK
    SPRITE SIGHT_DOWN,   VIEW_X - 4,  VIEW_Y + 8,  AMBER_INK OR FLIP_Y
    EQUB END_OF_LIST
}

\ The lamp turns from green to amber when a ship is dead ahead.
.PutStatus
{
    PEN STATUS_LAMP, GREEN_INK
    BIT target
    BMI put
    LDA #AMBER_INK
    STA penAttributes
.put
    PEN_AT STATUS_X, STATUS_Y
    USE_SPRITE STATUS_SPRITE
    JMP PutSprite
}

MACRO DIAL number, rate, y
    LDA rate
    CLC
    ADC #DIAL_X
    STA penX
    LDA #y
    STA penY
    USE_SPRITE number
    JSR PutSprite
ENDMACRO

.PutDials
    PEN DIAL_BAR, PINK_INK
    DIAL ROLL_SPRITE, roll, ROLL_Y
    DIAL PITCH_SPRITE, pitch, PITCH_Y
    RTS

\ The compass points at the planet. Its dot is hollow when that is behind.
.PutCompass
{
    PEN COMPASS_AHEAD, GREEN_INK
    LDA #LO(PLANET_X - VIEW_X)
    SEC
    SBC heading + 1
    TAY
    CLC
    ADC #QUARTER_TURN
    BPL ahead
    PEN COMPASS_BEHIND, AMBER_INK
.ahead
    LDA #8
    JSR ScaleSine
    CLC
    ADC #COMPASS_X
    STA penX
    LDA #6
    LDY climb + 1
    JSR ScaleSine
    CLC
    ADC #COMPASS_Y
    STA penY
    USE_SPRITE COMPASS_SPRITE
    JMP PutSprite
}

\ A fires: there is a burst in the sights, and any ship dead ahead is destroyed.
.PutBurst
{
    LDA burstTicks
    BNE bursting
    BIT buttonsHeld
    BPL done
    JSR DestroyTarget
    LDA #BURST_TICKS
    STA burstTicks

.bursting
    DEC burstTicks
    LDA #BURST_TICKS - 1
    SEC
    SBC burstTicks
    LSR A                       \ Each stage lasts four ticks
    LSR A
    CLC
    ADC #BURST_PATTERNS
    STA penPattern
    LDA #AMBER_INK
    STA penAttributes
    PEN_AT VIEW_X - 8, VIEW_Y - 8
    USE_SPRITE BURST_SPRITES
    LDA #8
    TAY
    JMP PutCorners
.done
    RTS
}

.flightSprites
    INCBIN "flight-sprites.chr"
.viewTiles
    INCBIN "view.chr"
.dashboardTiles
    INCBIN "dashboard.chr"
.flightMap
    INCBIN "view.map"
    INCBIN "dashboard.map"
    INCBIN "view.atr"
    INCBIN "dashboard.atr"
