#include "image/uef.h"

#include <string.h>
#define ZLIB_CONST
#include <zlib.h>

#define MAGIC SLICE("UEF File!\0")

enum {
    VERSION = 0x000A,
    CHUNK_ORIGIN = 0x0000,
    CHUNK_DATA = 0x0100,
    CHUNK_RAW_BITS = 0x0102,
    CHUNK_FRAMED_DATA = 0x0104, // three bytes that give the framing, then data
    CHUNK_CARRIER = 0x0110,
    CHUNK_LEADER = 0x0111, // carrier, a dummy byte, carrier
    CHUNK_GAP = 0x0116,
    ONE_SECOND_OF_CARRIER = 2400,
    // Gaps are IEEE floats
    ONE_SECOND = 0x3F800000,
    TWO_SECONDS = 0x40000000,

    BLOCK_START = 0x2A,
    BLOCK_SIZE = 256,
    BLOCK_LOCKED = 0x01,
    BLOCK_EMPTY = 0x40,
    BLOCK_LAST = 0x80,
};

// CRC-16/XMODEM, with its bytes swapped: a tape holds it high byte first.
static unsigned block_crc(Slice bytes)
{
    unsigned crc = 0;
    for (size_t i = 0; i < bytes.size; i++) {
        unsigned top = crc >> 8 ^ slice_bytes(bytes)[i];
        top ^= top >> 4;
        crc = (crc << 8 ^ top << 12 ^ top << 5 ^ top) & 0xFFFF;
    }
    return crc >> 8 | (crc & 0xFF) << 8;
}

// Reading

// A chunk of data. Blocks need not begin or end with one.
typedef struct {
    uint32_t start; // in the image
    uint32_t end;
    uint32_t data_end; // in all the tape's data
} DataChunk;

typedef struct {
    Buffer data;
    VEC(DataChunk) chunks;
    size_t current; // the chunk that chunk_at found last
} Signal;

typedef struct {
    Slice name;
    uint32_t load;
    uint32_t exec;
    unsigned number;
    unsigned flags;
    Slice data;
    bool is_intact;
} Block;

bool uef_has_header(Slice image)
{
    return slice_starts(image, MAGIC);
}

static const char *unzip(Arena *arena, Slice *image)
{
    enum { GZIP_FORMAT = 16 + MAX_WBITS, PIECE = 64 << 10 };
    z_stream stream = {.next_in = slice_bytes(*image), .avail_in = (uInt)image->size};
    Buffer plain = buffer_new(arena);
    int status = inflateInit2(&stream, GZIP_FORMAT);
    while (status == Z_OK && plain.size <= UEF_LARGEST) {
        stream.next_out = (Bytef *)buffer_extend(&plain, PIECE);
        stream.avail_out = PIECE;
        status = inflate(&stream, Z_NO_FLUSH);
        plain.size -= stream.avail_out;
    }
    inflateEnd(&stream);
    *image = buffer_slice(&plain);
    return status == Z_OK || status == Z_STREAM_END ? NULL
                                                    : "its gzip data is damaged or cut short";
}

static const char *read_chunks(Arena *arena, Tape *tape, Signal *signal)
{
    Reader reader = {tape->bytes};
    reader_take(&reader, MAGIC.size + 2);
    while (reader.rest.size && !reader.overrun) {
        uint32_t start = (uint32_t)(tape->bytes.size - reader.rest.size);
        uint64_t kind = reader_number(&reader, 2);
        Slice data = reader_take(&reader, reader_number(&reader, 4));
        if (reader.overrun)
            return text_format(arena, "it ends inside the chunk at offset %u", start);
        if (kind == CHUNK_ORIGIN && !tape->origin[0])
            tape->origin = slice_string(arena, data);
        if (kind == CHUNK_RAW_BITS)
            tape->unread += data.size;
        if (kind != CHUNK_DATA && kind != CHUNK_FRAMED_DATA)
            continue;
        data = slice_part(data, kind == CHUNK_FRAMED_DATA ? 3 : 0, SIZE_MAX);
        buffer_add(&signal->data, data);
        uint32_t end = (uint32_t)(tape->bytes.size - reader.rest.size);
        vec_push(arena, &signal->chunks, (DataChunk){start, end, (uint32_t)signal->data.size});
    }
    return reader.overrun ? "it ends inside its header" : NULL;
}

// Offsets must come in order.
static DataChunk chunk_at(Signal *signal, size_t offset)
{
    while (signal->chunks.items[signal->current].data_end <= offset)
        signal->current++;
    return signal->chunks.items[signal->current];
}

// False, with nothing taken, unless a block's header comes next.
static bool read_block(Slice *rest, Block *block)
{
    if (slice_bytes(*rest)[0] != BLOCK_START)
        return false;
    Reader reader = {slice_part(*rest, 1, SIZE_MAX)};
    Slice header = reader.rest;
    block->name =
        reader_take(&reader, strnlen(header.data, MIN(header.size, (size_t)UEF_LONGEST_NAME)));
    if (reader_number(&reader, 1) != 0)
        return false;
    block->load = (uint32_t)reader_number(&reader, 4);
    block->exec = (uint32_t)reader_number(&reader, 4);
    block->number = (unsigned)reader_number(&reader, 2);
    size_t size = reader_number(&reader, 2);
    block->flags = (unsigned)reader_number(&reader, 1);
    reader_take(&reader, 4);
    header.size -= reader.rest.size;
    if (reader_number(&reader, 2) != block_crc(header) || reader.overrun)
        return false;
    block->data = reader_take(&reader, size);
    block->is_intact =
        (!size || reader_number(&reader, 2) == block_crc(block->data)) && !reader.overrun;
    *rest = reader.rest;
    return true;
}

static const char *block_problem(Arena *arena, Slice name, unsigned number, const char *problem)
{
    return text_format(arena, "block &%02X of '%.*s' is %s", number, SLICE_ARGS(name), problem);
}

static const char *read_files(Arena *arena, Tape *tape, Signal *signal)
{
    Buffer contents = buffer_new(arena);
    Member file = {0};
    unsigned expected = 0;
    for (Slice rest = buffer_slice(&signal->data); rest.size;) {
        size_t offset = signal->data.size - rest.size;
        Block block;
        if (!read_block(&rest, &block)) {
            tape->unread += slice_bytes(rest)[0] != 0xAA; // a leader's dummy byte
            rest = slice_part(rest, 1, SIZE_MAX);
            continue;
        }
        if (!expected)
            file = (Member){slice_string(arena, block.name), block.load, block.exec,
                            .start = chunk_at(signal, offset).start};
        if (block.number != expected || !slice_equal(block.name, slice_of(file.name)))
            return block_problem(arena, slice_of(file.name), expected, "missing");
        if (!block.is_intact)
            return block_problem(arena, block.name, expected, "damaged");
        buffer_add(&contents, block.data);
        file.locked |= block.flags & BLOCK_LOCKED;
        expected++;
        if (!(block.flags & BLOCK_LAST))
            continue;
        if (tape->files.count == UEF_MOST_FILES)
            return text_format(arena, "it has more than %d files", UEF_MOST_FILES);
        file.contents = buffer_slice(&contents);
        file.end = chunk_at(signal, signal->data.size - rest.size - 1).end;
        vec_push(arena, &tape->files, file);
        contents = buffer_new(arena);
        expected = 0;
    }
    return expected ? block_problem(arena, slice_of(file.name), expected, "missing") : NULL;
}

const char *uef_read(Arena *arena, Slice image, Tape *tape)
{
    const char *problem = slice_starts(image, SLICE("\x1F\x8B")) ? unzip(arena, &image) : NULL;
    if (problem)
        return problem;
    if (!uef_has_header(image))
        return "it does not start with a UEF header";
    if (image.size > UEF_LARGEST)
        return text_format(arena, "it is larger than %d MiB", UEF_LARGEST >> 20);
    *tape = (Tape){image, .origin = ""};
    Signal signal = {buffer_new(arena)};
    problem = read_chunks(arena, tape, &signal);
    return problem ? problem : read_files(arena, tape, &signal);
}

// Writing

static void start_chunk(Buffer *image, unsigned kind, size_t size)
{
    buffer_number(image, kind, 2);
    buffer_number(image, size, 4);
}

static void write_number_chunk(Buffer *image, unsigned kind, uint32_t value, size_t width)
{
    start_chunk(image, kind, width);
    buffer_number(image, value, width);
}

// Follows the bytes from `start` with their CRC.
static void write_crc(Buffer *image, size_t start)
{
    buffer_number(image, block_crc(slice_part(buffer_slice(image), start, SIZE_MAX)), 2);
}

static void write_block(Buffer *image, const Member *file, size_t number)
{
    enum { HEADER_WITHOUT_NAME = 21 };
    Slice data = slice_part(file->contents, number * BLOCK_SIZE, BLOCK_SIZE);
    bool is_last = (number + 1) * BLOCK_SIZE >= file->contents.size;
    start_chunk(image, CHUNK_DATA,
                HEADER_WITHOUT_NAME + strlen(file->name) + (data.size ? data.size + 2 : 0));
    buffer_byte(image, BLOCK_START);
    size_t header = image->size;
    buffer_text(image, file->name);
    buffer_byte(image, 0);
    buffer_number(image, file->load, 4);
    buffer_number(image, file->exec, 4);
    buffer_number(image, number, 2);
    buffer_number(image, data.size, 2);
    buffer_byte(image, (is_last ? BLOCK_LAST : 0U) | (data.size ? 0U : BLOCK_EMPTY) |
                           (file->locked ? BLOCK_LOCKED : 0U));
    buffer_extend(image, 4);
    write_crc(image, header);
    buffer_add(image, data);
    if (data.size)
        write_crc(image, image->size - data.size);
}

void uef_start(Buffer *image, const char *origin)
{
    buffer_add(image, MAGIC);
    buffer_number(image, VERSION, 2);
    start_chunk(image, CHUNK_ORIGIN, strlen(origin) + 1);
    buffer_text(image, origin);
    buffer_byte(image, 0);
    write_number_chunk(image, CHUNK_GAP, TWO_SECONDS, 4);
}

const char *uef_write_blocks(Buffer *image, const Member *file)
{
    size_t size = strlen(file->name);
    if (!size || size > UEF_LONGEST_NAME)
        return text_format(image->arena, "a name has 1 to %d characters, not %zu", UEF_LONGEST_NAME,
                           size);
    // With their headers and carrier, blocks take up to a fifth more than their data.
    if (image->size + file->contents.size + file->contents.size / 5 + BLOCK_SIZE > UEF_LARGEST)
        return text_format(image->arena, "the tape would pass %d MiB", UEF_LARGEST >> 20);
    write_block(image, file, 0);
    for (size_t number = 1; number * BLOCK_SIZE < file->contents.size; number++) {
        write_number_chunk(image, CHUNK_CARRIER, ONE_SECOND_OF_CARRIER, 2);
        write_block(image, file, number);
    }
    return NULL;
}

const char *uef_append(Buffer *image, const Member *file, bool is_last)
{
    write_number_chunk(image, CHUNK_LEADER, ONE_SECOND_OF_CARRIER << 16 | ONE_SECOND_OF_CARRIER, 4);
    write_number_chunk(image, CHUNK_CARRIER, ONE_SECOND_OF_CARRIER, 2);
    const char *problem = uef_write_blocks(image, file);
    write_number_chunk(image, CHUNK_CARRIER, ONE_SECOND_OF_CARRIER, 2);
    write_number_chunk(image, CHUNK_GAP, is_last ? TWO_SECONDS : ONE_SECOND, 4);
    return problem;
}
