// Open files, and the statements that use them.
#include "interpreter/machine.h"

enum { FIRST_HANDLE = 0x11, LARGEST_FILE = 1 << 20 };

// How PRINT# marks each value.
enum { RECORD_STRING = 0x00, RECORD_INTEGER = 0x40, RECORD_REAL = 0xFF };

uint8_t open_channel(Machine *m, Slice name, OpenMode mode)
{
    size_t free = 0;
    while (free < MOST_CHANNELS && m->channels[free].file)
        free++;
    if (free == MOST_CHANNELS)
        raise_error(m, ERROR_MANY_OPEN, "at most %d files can be open", MOST_CHANNELS);
    DiscFile *file = mode == OPEN_WRITE ? create_file(m, name) : find_file(m, name);
    if (!file)
        return 0;
    if (mode == OPEN_UPDATE)
        require_closed(m, file);
    m->channels[free] = (Channel){file, 0, mode != OPEN_READ, mode == OPEN_WRITE};
    return (uint8_t)(FIRST_HANDLE + free);
}

Channel *find_channel(Machine *m, uint8_t handle)
{
    unsigned index = handle - (unsigned)FIRST_HANDLE;
    if (index >= MOST_CHANNELS || !m->channels[index].file)
        raise_error(m, ERROR_CHANNEL, "%s",
                    handle ? "no file is open with this handle"
                           : "the file was not found when it was opened");
    return &m->channels[index];
}

void close_channel(Machine *m, uint8_t handle)
{
    if (handle)
        find_channel(m, handle)->file = NULL;
    for (size_t i = 0; !handle && i < MOST_CHANNELS; i++)
        m->channels[i].file = NULL;
}

static uint8_t take_handle(Machine *m)
{
    if (!take(m, '#'))
        raise_expecting(m, ERROR_MISSING_HASH, "'#'");
    return (uint8_t)evaluate_integer_factor(m);
}

Channel *take_channel(Machine *m)
{
    return find_channel(m, take_handle(m));
}

// The first read past the end gives &FE, and the second is an error.
uint8_t channel_get(Machine *m, Channel *channel)
{
    const Buffer *contents = &channel->file->contents;
    if (channel->pointer < contents->size)
        return (uint8_t)contents->data[channel->pointer++];
    if (channel->met_end)
        raise_error(m, ERROR_END_OF_FILE, "'%s' has no more bytes", channel->file->name);
    channel->met_end = true;
    return 0xFE;
}

// Makes the file at least this long.
static char *writable_bytes(Machine *m, Channel *channel, uint32_t size)
{
    Buffer *contents = &channel->file->contents;
    if (!channel->writable)
        raise_error(m, ERROR_READ_ONLY, "'%s' was opened with OPENIN", channel->file->name);
    if (size > LARGEST_FILE)
        raise_error(m, ERROR_DISC_FULL, "a file has at most %d bytes", LARGEST_FILE);
    if (!channel->has_written)
        begin_writing(m, channel->file);
    channel->has_written = true;
    if (size > contents->size) {
        spend(m, size - contents->size);
        buffer_extend(contents, size - contents->size);
    }
    return contents->data;
}

void channel_put(Machine *m, Channel *channel, uint8_t byte)
{
    writable_bytes(m, channel, channel->pointer + 1)[channel->pointer] = (char)byte;
    channel->pointer++;
}

void do_bput(Machine *m)
{
    uint8_t handle = take_handle(m);
    expect_comma(m);
    int32_t byte = evaluate_integer(m);
    expect_end(m);
    channel_put(m, find_channel(m, handle), (uint8_t)byte);
}

void do_close(Machine *m)
{
    close_channel(m, take_handle(m));
    expect_end(m);
}

void do_set_ptr(Machine *m)
{
    uint8_t handle = take_handle(m);
    uint32_t pointer = take_assigned_integer(m);
    Channel *channel = find_channel(m, handle);
    if (pointer > channel->file->contents.size && channel->writable)
        writable_bytes(m, channel, pointer);
    channel->pointer = pointer;
    channel->met_end = false;
}

// Each kind of value is written from its last byte in memory to its first.
static void put_backwards(Machine *m, Channel *channel, const void *bytes, size_t size)
{
    m->steps += size;
    while (size--)
        channel_put(m, channel, ((const uint8_t *)bytes)[size]);
}

static void get_backwards(Machine *m, Channel *channel, void *bytes, size_t size)
{
    m->steps += size;
    while (size--)
        ((uint8_t *)bytes)[size] = channel_get(m, channel);
}

static void put_value(Machine *m, Channel *channel, const Value *value)
{
    if (value->type == TYPE_INTEGER) {
        channel_put(m, channel, RECORD_INTEGER);
        for (int shift = 24; shift >= 0; shift -= 8)
            channel_put(m, channel, (uint8_t)((uint32_t)value->integer >> shift));
    } else if (value->type == TYPE_REAL) {
        uint8_t bytes[REAL_SIZE];
        real_pack(value->real, bytes);
        channel_put(m, channel, RECORD_REAL);
        put_backwards(m, channel, bytes, REAL_SIZE);
    } else {
        channel_put(m, channel, RECORD_STRING);
        channel_put(m, channel, value->length);
        put_backwards(m, channel, value->text, value->length);
    }
}

static void get_value(Machine *m, Channel *channel, Value *value)
{
    uint8_t kind = channel_get(m, channel);
    if (kind == RECORD_STRING) {
        value->type = TYPE_STRING;
        value->length = channel_get(m, channel);
        get_backwards(m, channel, value->text, value->length);
    } else if (kind & 0x80) {
        uint8_t bytes[REAL_SIZE];
        get_backwards(m, channel, bytes, REAL_SIZE);
        set_real(m, value, real_unpack(bytes));
    } else {
        uint32_t integer = 0;
        for (size_t i = 0; i < sizeof integer; i++)
            integer = integer << 8 | channel_get(m, channel);
        set_integer(value, (int32_t)integer);
    }
}

void do_print_to_file(Machine *m)
{
    uint8_t handle = take_handle(m);
    for (Value value; take(m, ',');) {
        evaluate_any(m, &value);
        put_value(m, find_channel(m, handle), &value);
    }
    expect_end(m);
}

void do_input_from_file(Machine *m)
{
    uint8_t handle = take_handle(m);
    for (Value value; take(m, ',');) {
        Place place = take_target(m);
        get_value(m, find_channel(m, handle), &value);
        assign(m, place, &value);
    }
    expect_end(m);
}
