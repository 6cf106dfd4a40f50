#include "gfx/picture.h"

#include <png.h>
#include <setjmp.h>
#include <string.h>

enum { RGBA_SIZE = 4, SIGNATURE_SIZE = 8 };

// libpng reports an error by longjmp, so what must survive one lives here and not in locals.
typedef struct {
    Arena *arena;
    Reader input;
    const char *error;
    uint8_t *rgba;
} Decoder;

static void on_error(png_structp png, const char *message)
{
    Decoder *decoder = png_get_error_ptr(png);
    decoder->error = slice_string(decoder->arena, slice_of(message));
    png_longjmp(png, 1);
}

// Warnings are about chunks that hold no pixels.
static void on_warning(png_structp png, const char *message)
{
    (void)png;
    (void)message;
}

static void on_read(png_structp png, png_bytep data, size_t size)
{
    Decoder *decoder = png_get_io_ptr(png);
    if (decoder->input.rest.size < size)
        png_error(png, "it is cut short");
    memcpy(data, reader_take(&decoder->input, size).data, size);
}

// Gamma and colour profiles are left alone: the numbers are what the artist chose.
static void decode(Decoder *decoder, png_structp png, png_infop info, Picture *picture)
{
    if (setjmp(png_jmpbuf(png)))
        return;
    png_set_read_fn(png, decoder, on_read);
    png_read_info(png, info);
    picture->width = png_get_image_width(png, info);
    picture->height = png_get_image_height(png, info);
    if (!picture_size_is_allowed(picture->width, picture->height))
        png_error(png, text_format(decoder->arena,
                                   "%u x %u is past the limit of %d pixels, and %d a side",
                                   picture->width, picture->height, MAX_PIXELS, MAX_PICTURE_SIDE));

    png_set_expand(png);
    png_set_scale_16(png);
    png_set_gray_to_rgb(png);
    png_set_add_alpha(png, 0xFF, PNG_FILLER_AFTER);
    int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);

    size_t stride = (size_t)picture->width * RGBA_SIZE;
    decoder->rgba = arena_alloc(decoder->arena, stride * picture->height);
    for (int pass = 0; pass < passes; pass++)
        for (size_t y = 0; y < picture->height; y++)
            png_read_row(png, decoder->rgba + y * stride, NULL);
}

static bool list_colours(Diagnostics *diagnostics, const uint8_t *rgba, Picture *picture)
{
    size_t count = (size_t)picture->width * picture->height;
    picture->pixels = arena_alloc(diagnostics->arena, count);
    for (size_t i = 0; i < count; i++, rgba += RGBA_SIZE) {
        if (rgba[3] != 0 && rgba[3] != 0xFF)
            return report_error(diagnostics, IN_FILE(picture->path),
                                "pixel (%zu, %zu) is partly transparent, which the hardware "
                                "cannot show",
                                i % picture->width, i / picture->width);
        Colour colour = rgba[3] ? (Colour)(rgba[0] << 16 | rgba[1] << 8 | rgba[2]) : TRANSPARENT;
        unsigned index = 0;
        while (index < picture->colour_count && picture->colours[index] != colour)
            index++;
        if (index == MAX_COLOURS)
            return report_error(diagnostics, IN_FILE(picture->path),
                                "pixel (%zu, %zu) takes the picture past %d colours; reduce it to "
                                "the palette's",
                                i % picture->width, i / picture->width, MAX_COLOURS);
        if (index == picture->colour_count)
            picture->colours[picture->colour_count++] = colour;
        picture->pixels[i] = (uint8_t)index;
    }
    return true;
}

bool picture_read_png(Diagnostics *diagnostics, const char *path, Slice png, Picture *picture)
{
    *picture = (Picture){.path = path};
    if (png.size < SIGNATURE_SIZE || png_sig_cmp(slice_bytes(png), 0, SIGNATURE_SIZE) != 0)
        return report_error(diagnostics, IN_FILE(path), "this is not a PNG file");

    Decoder decoder = {.arena = diagnostics->arena, .input = {png}};
    png_structp reader =
        png_create_read_struct(PNG_LIBPNG_VER_STRING, &decoder, on_error, on_warning);
    png_infop info = png_create_info_struct(reader);
    if (info)
        decode(&decoder, reader, info, picture);
    else
        decoder.error = "libpng did not start";
    png_destroy_read_struct(&reader, &info, NULL);
    if (decoder.error)
        return report_error(diagnostics, IN_FILE(path), "cannot read this PNG: %s", decoder.error);
    return list_colours(diagnostics, decoder.rgba, picture);
}

Slice picture_write_png(Arena *arena, const Picture *picture)
{
    uint8_t colours[MAX_COLOURS][RGBA_SIZE];
    for (unsigned i = 0; i < picture->colour_count; i++) {
        Colour colour = picture->colours[i];
        for (unsigned channel = 0; channel < 3; channel++)
            colours[i][channel] = (uint8_t)(colour >> (16 - 8 * channel));
        colours[i][3] = colour == TRANSPARENT ? 0 : 0xFF;
    }
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = picture->width,
                       .height = picture->height,
                       .format = PNG_FORMAT_RGBA_COLORMAP,
                       .colormap_entries = picture->colour_count};
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
    char *png = arena_alloc(arena, size + 1);
    if (!png_image_write_to_memory(&image, png, &size, 0, picture->pixels, 0, colours))
        size = 0;
    return (Slice){png, size};
}

const char *colour_text(Arena *arena, Colour colour)
{
    return colour == TRANSPARENT ? "transparent" : text_format(arena, "%06X", colour);
}
