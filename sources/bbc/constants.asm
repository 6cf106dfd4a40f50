\ The machine, and the program's fixed sizes.

OSWRCH = &FFEE
OSBYTE = &FFF4
OSCLI  = &FFF7

OSBYTE_VSYNC = 19
OSBYTE_INKEY = 129

CRTC_REGISTER = &FE00
CRTC_VALUE    = &FE01

KEY_SPACE = -99                 \ As INKEY numbers them
KEY_P     = -56

\ The screen is MODE 1 narrowed to 256 pixels, so an x-coordinate is one byte
\ and a row of characters is two pages. The view is above the panel.
SCREEN      = &4000
ROW_BYTES   = 512
VIEW_HEIGHT = 192
PANEL       = SCREEN + VIEW_HEIGHT / 8 * ROW_BYTES

\ Screen bytes with all four pixels set
YELLOW = %00001111
RED    = %11110000
CYAN   = %11111111
ORANGE = %10100101              \ Red and yellow by turns

\ An angle is one byte.
QUARTER_TURN = 64
HALF_TURN    = 128

BALL_HEAP_SIZE = 78
MAX_SUN_RADIUS = 63

SHIP_RADIUS    = 54             \ No vertex is further from the ship's middle
MAX_VERTICES   = 32
MAX_FACES      = 32
MAX_EDGES      = 24
SHIP_HEAP_SIZE = 1 + 4 * MAX_EDGES
