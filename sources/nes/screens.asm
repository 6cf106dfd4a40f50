\ The main loop, and the table of screens that drives it.

TITLE     = 0
FLIGHT    = 1
EQUIPMENT = 2
CHART     = 3
SYSTEM    = 4

\ For each screen: its palettes, packed sprite patterns, packed tile patterns
\ and map; a routine that opens it, and one to run each tick.
.screens
    EQUW pagePalettes,   logoPatterns,   titleTiles,  titleMap,  Nothing,    TickTitle
    EQUW flightPalettes, flightSprites,  viewTiles,   flightMap, OpenFlight, TickFlight
    EQUW pagePalettes,   itemPatterns,   hangarTiles, hangarMap, Nothing,    TickEquipment
    EQUW pagePalettes,   chartSprites,   chartTiles,  chartMap,  OpenChart,  TickChart
    EQUW pagePalettes,   pictureSprites, systemTiles, systemMap, OpenSystem, TickSystem

.Start
    JSR ScatterDust
    JSR OpenScreen

.MainLoop
{
    JSR WaitForFrame
    JSR IsTickDue
    BEQ ticked
    JSR ReadPad
    JSR Tick
    INC time
.ticked
    LDA currentScreen
    CMP #FLIGHT
    BNE whole
    JSR SplitScreen
.whole
    LDA nextScreen
    CMP currentScreen
    BEQ MainLoop
    JSR OpenScreen
    JMP MainLoop
}

\ Moves things on, and fills in the sprite table.
.Tick
    JSR HideSprites
    JMP (screenTick)

\ Blanks the picture and loads nextScreen into the PPU.
.OpenScreen
{
    LDA #0
    STA PPU_CTRL
    STA PPU_MASK
    STA scrollX
    STA buttonsPressed

    LDX nextScreen
    STX currentScreen
    CLC
.findEntry
    ADC #SCREEN_ENTRY_SIZE
    DEX
    BPL findEntry
    TAY
    LDX #SCREEN_ENTRY_SIZE - 1
.copyEntry
    LDA screens - 1,Y
    STA screenEntry,X
    DEY
    DEX
    BPL copyEntry

    JSR WaitForVBlank           \ Or the palette shows as it is written
    AIM_PPU PALETTES
    LDY #0
.copyPalettes
    LDA (screenPalettes),Y
    STA PPU_DATA
    INY
    CPY #32
    BNE copyPalettes

    AIM_PPU NAMETABLE
    LDY #0
    LDX #4
.copyMap
    LDA (screenMap),Y
    STA PPU_DATA
    INY
    BNE copyMap
    INC screenMap + 1
    DEX
    BNE copyMap

    AIM_PPU PATTERN_TABLE_1
    LDX #screenTiles
    JSR unpackFrom
    AIM_PPU PATTERN_TABLE_0
    LDX #screenSprites
    JSR unpackFrom

    JSR open
    JSR Tick                    \ So that the first frame has its sprites
    BIT PPU_STATUS              \ Or an old VBlank would raise the NMI at once
    LDA #NMI_ON
    STA PPU_CTRL
    RTS

.unpackFrom
    LDA 0,X
    STA source
    LDA 1,X
    STA source + 1
    JMP Unpack

.open
    JMP (screenOpen)
}

\ Every page goes back to flight on START.
.LeaveOnStart
    LDA buttonsPressed
    AND #BUTTON_START
    BEQ Nothing
    LDA #FLIGHT
    STA nextScreen
.Nothing
    RTS
