\ Variables. Reset clears them all.

ORG 0
GUARD &100

.frameCount     SKIP 1          \ The NMI adds one
.isPal          SKIP 1
.ticksUntilRest SKIP 1
.time           SKIP 1          \ Counts ticks: 50 a second on any console

.buttonsHeld    SKIP 1
.buttonsPressed SKIP 1          \ Those that were up a tick ago

.currentScreen  SKIP 1
.nextScreen     SKIP 1
.scrollX        SKIP 1

\ A copy of the current screen's entry in screens.asm
.screenEntry
.screenPalettes SKIP 2
.screenSprites  SKIP 2
.screenTiles    SKIP 2
.screenMap      SKIP 2
.screenOpen     SKIP 2
.screenTick     SKIP 2
SCREEN_ENTRY_SIZE = P% - screenEntry

\ The sprite that PutSprite writes
.penX           SKIP 1
.penY           SKIP 1
.penPattern     SKIP 1
.penAttributes  SKIP 1

.roll           SKIP 1          \ Signed; right is positive
.pitch          SKIP 1          \ Signed; climbing is positive
.heading        SKIP 2          \ The high bytes are angles
.climb          SKIP 2
.turnStep       SKIP 2          \ What this tick added to each
.climbStep      SKIP 2
.chosenIcon     SKIP 1
.burstTicks     SKIP 1          \ Ticks until the explosion is over
.target         SKIP 1          \ The ship that is dead ahead, or NO_TARGET

.chosenItem     SKIP 1
.reticleX       SKIP 1
.reticleY       SKIP 1

.source         SKIP 2
.factor         SKIP 1
.product        SKIP 1
.seed           SKIP 1
.index          SKIP 1
.temp           SKIP 4

ORG &0200

\ The sprite table. The NMI copies it to the PPU every frame.
.spriteY          SKIP 1
.spritePattern    SKIP 1
.spriteAttributes SKIP 1
.spriteX          SKIP 1
                  SKIP 63 * 4

\ Stardust, in pixels from the middle of the view: signed, with fractions
.dustXLow       SKIP DUST_COUNT
.dustYLow       SKIP DUST_COUNT
.dustX          SKIP DUST_COUNT
.dustY          SKIP DUST_COUNT
.dustAge        SKIP DUST_COUNT

.shipAbsence    SKIP SHIP_COUNT \ Ticks until a destroyed ship is replaced
.itemMissing    SKIP ITEM_COUNT
