// A headless NES (Nestopia's libretro core) behind the line protocol that README.md describes.
// Usage: nes_host pal|ntsc IMAGE

#include <libretro-common/libretro.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { WIDTH = 256, HEIGHT = 240, SAVE_RAM = 0x6000, MAX_IMAGE = 4 << 20, MAX_LINE = 32768 };

// In the order of libretro's joypad bits.
static const char *const buttons[] = {"B",    "",     "SELECT", "START", "UP",
                                      "DOWN", "LEFT", "RIGHT",  "A"};

// libretro's callbacks take no context, so the machine's state has to be static.
static const char *region;
static bool held[sizeof buttons / sizeof *buttons];
static uint32_t frame[HEIGHT][WIDTH];

static const char *option(const char *name)
{
    if (strcmp(name, "nestopia_favored_system") == 0)
        return region;
    if (strcmp(name, "nestopia_overscan_v") == 0 || strcmp(name, "nestopia_overscan_h") == 0)
        return "disabled";
    if (strcmp(name, "nestopia_nospritelimit") == 0)
        return "disabled";
    // A real console starts with junk in RAM.
    if (strcmp(name, "nestopia_ram_power_state") == 0)
        return "0xFF";
    return NULL;
}

static bool on_environment(unsigned command, void *data)
{
    switch (command) {
    case RETRO_ENVIRONMENT_GET_SYSTEM_DIRECTORY:
        *(const char **)data = ".";
        return true;
    case RETRO_ENVIRONMENT_SET_PIXEL_FORMAT:
        return *(enum retro_pixel_format *)data == RETRO_PIXEL_FORMAT_XRGB8888;
    case RETRO_ENVIRONMENT_GET_VARIABLE: {
        struct retro_variable *variable = data;
        variable->value = option(variable->key);
        return variable->value != NULL;
    }
    default:
        return false;
    }
}

static void on_video(const void *pixels, unsigned width, unsigned height, size_t pitch)
{
    if (!pixels || width != WIDTH || height != HEIGHT)
        return;
    for (size_t y = 0; y < HEIGHT; y++)
        memcpy(frame[y], (const char *)pixels + y * pitch, sizeof frame[y]);
}

static size_t on_audio(const int16_t *samples, size_t count)
{
    (void)samples;
    return count;
}

static void on_poll(void)
{
}

static int16_t on_input(unsigned port, unsigned device, unsigned index, unsigned id)
{
    (void)index;
    return (int16_t)(port == 0 && device == RETRO_DEVICE_JOYPAD && id < sizeof held && held[id]);
}

static bool power_on(const char *path)
{
    static char image[MAX_IMAGE];
    FILE *file = fopen(path, "rb");
    if (!file)
        return false;
    struct retro_game_info game = {path, image, fread(image, 1, sizeof image, file), NULL};
    (void)fclose(file);

    retro_set_environment(on_environment);
    retro_set_video_refresh(on_video);
    retro_set_audio_sample_batch(on_audio);
    retro_set_input_poll(on_poll);
    retro_set_input_state(on_input);
    retro_init();
    if (!retro_load_game(&game))
        return false;
    retro_set_controller_port_device(0, RETRO_DEVICE_JOYPAD);
    return true;
}

// The console's RAM or the cartridge's, if one of them holds the whole range.
static uint8_t *memory(size_t address, size_t length)
{
    unsigned kind = address < SAVE_RAM ? RETRO_MEMORY_SYSTEM_RAM : RETRO_MEMORY_SAVE_RAM;
    size_t offset = address < SAVE_RAM ? address : address - SAVE_RAM;
    if (offset + length > retro_get_memory_size(kind))
        return NULL;
    return (uint8_t *)retro_get_memory_data(kind) + offset;
}

static void reply_bytes(const uint8_t *bytes, size_t length)
{
    printf("ok ");
    for (size_t i = 0; i < length; i++)
        printf("%02x", bytes[i]);
}

static bool run(size_t frames)
{
    while (frames--)
        retro_run();
    printf("ok ");
    return true;
}

static bool set_key(const char *name, bool down)
{
    for (size_t i = 0; i < sizeof held; i++) {
        if (strcmp(name, buttons[i]) == 0) {
            held[i] = down;
            printf("ok ");
            return true;
        }
    }
    return false;
}

static bool read_memory(size_t address, size_t length)
{
    const uint8_t *bytes = memory(address, length);
    if (bytes)
        reply_bytes(bytes, length);
    return bytes != NULL;
}

static bool write_memory(size_t address, const char *hex)
{
    size_t length = strlen(hex) / 2;
    uint8_t *bytes = memory(address, length);
    if (!bytes)
        return false;
    for (size_t i = 0; i < length; i++)
        bytes[i] = (uint8_t)strtoul((char[]){hex[2 * i], hex[2 * i + 1], '\0'}, NULL, 16);
    printf("ok ");
    return true;
}

static bool send_screen(void)
{
    printf("ok %d %d ", WIDTH, HEIGHT);
    for (size_t y = 0; y < HEIGHT; y++)
        for (size_t x = 0; x < WIDTH; x++)
            printf("%06x", (unsigned)(frame[y][x] & 0xFFFFFF));
    return true;
}

static bool send_state(void)
{
    size_t size = retro_serialize_size();
    uint8_t *state = malloc(size);
    bool saved = state && retro_serialize(state, size);
    if (saved)
        reply_bytes(state, size);
    free(state);
    return saved;
}

static bool obey(const char *command, const char *first, const char *second)
{
    if (strcmp(command, "run") == 0)
        return run(strtoul(first, NULL, 10));
    if (strcmp(command, "key") == 0)
        return set_key(first, second[0] == '1');
    if (strcmp(command, "read") == 0)
        return read_memory(strtoul(first, NULL, 10), strtoul(second, NULL, 10));
    if (strcmp(command, "write") == 0)
        return write_memory(strtoul(first, NULL, 10), second);
    if (strcmp(command, "screen") == 0)
        return send_screen();
    return strcmp(command, "state") == 0 && send_state();
}

static const char *next_word(char *line)
{
    const char *word = strtok(line, " \n");
    return word ? word : "";
}

int main(int argc, char **argv)
{
    if (argc != 3) {
        (void)fputs("usage: nes_host pal|ntsc IMAGE\n", stderr);
        return 2;
    }
    region = argv[1];
    if (!power_on(argv[2])) {
        (void)fprintf(stderr, "%s: the emulator cannot load it\n", argv[2]);
        return 1;
    }

    static char line[MAX_LINE];
    while (fgets(line, sizeof line, stdin)) {
        const char *command = next_word(line);
        const char *first = next_word(NULL);
        const char *second = next_word(NULL);
        if (!obey(command, first, second))
            printf("error the NES cannot do: %s %s %s", command, first, second);
        putchar('\n');
        (void)fflush(stdout);
    }
    retro_unload_game();
    retro_deinit();
    return 0;
}
