#include "patch/git_binary.h"

#include "base/hash.h"

#include <string.h>
#include <zlib.h>

enum { LARGEST_FILE = 16 << 20, SHA1_DIGITS = 40, MORE = 0x80, IS_COPY = 0x80 };

// line = the count of its bytes, as A-Z or a-z; then five digits for each four bytes
bool git_binary_add_line(GitBinary *binary, Slice line)
{
    static const char digits[] = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
                                 "!#$%&()*+-;<=>?@^_`{|}~";
    if (!line.size || !is_letter(line.data[0]))
        return false;
    size_t left = (size_t)(line.data[0] >= 'a' ? line.data[0] - 'a' + 27 : line.data[0] - 'A' + 1);
    if (line.size != 1 + (left + 3) / 4 * 5)
        return false;
    for (const char *c = line.data + 1; left;) {
        uint32_t group = 0;
        for (int i = 0; i < 5; i++) {
            const char *digit = memchr(digits, *c++, sizeof digits - 1);
            if (!digit)
                return false;
            group = group * 85 + (uint32_t)(digit - digits);
        }
        for (int shift = 24; shift >= 0 && left; shift -= 8, left--)
            buffer_byte(&binary->deflated, group >> shift & 0xFF);
    }
    return true;
}

// Git names no file at all with zeros.
static bool has_id(Arena *arena, Slice contents, Slice id)
{
    if (strspn(slice_string(arena, id), "0") == id.size)
        return !contents.size;
    Buffer object = buffer_new(arena);
    buffer_format(&object, "blob %zu%c", contents.size, '\0');
    buffer_add(&object, contents);
    const char *name =
        (id.size > SHA1_DIGITS ? hash_sha256 : hash_sha1)(arena, buffer_slice(&object));
    return slice_starts(slice_of(name), id);
}

static void skip_size(Reader *delta)
{
    while (reader_number(delta, 1) & MORE)
        continue;
}

// Each bit of `present` says whether that byte of the number is there, or is zero.
static size_t read_sparse_number(Reader *delta, uint64_t present, unsigned width)
{
    size_t number = 0;
    for (unsigned i = 0; i < width; i++)
        if (present >> i & 1)
            number |= reader_number(delta, 1) << i * 8;
    return number;
}

// A faulty delta gives a result that fails the check of its name.
static Slice apply_delta(Arena *arena, Slice old, Reader delta)
{
    Buffer result = buffer_new(arena);
    skip_size(&delta);
    skip_size(&delta);
    while (delta.rest.size && result.size <= LARGEST_FILE) {
        uint64_t code = reader_number(&delta, 1);
        if (code & IS_COPY) {
            size_t offset = read_sparse_number(&delta, code, 4);
            size_t size = read_sparse_number(&delta, code >> 4, 3);
            buffer_add(&result, slice_part(old, offset, size ? size : 0x10000));
        } else {
            buffer_add(&result, reader_take(&delta, code));
        }
    }
    return buffer_slice(&result);
}

const char *git_binary_apply(Arena *arena, const GitBinary *binary, Slice *contents)
{
    if (MAX(binary->size, contents->size) > LARGEST_FILE)
        return text_format(arena, "a binary file has at most %d MiB", LARGEST_FILE >> 20);
    if (!has_id(arena, *contents, binary->old_id))
        return has_id(arena, *contents, binary->new_id)
                   ? "the change is already applied"
                   : "it is a binary file, and not the one that the patch was made from";
    Bytef *bytes = arena_alloc(arena, binary->size + 1);
    uLongf size = binary->size;
    Slice deflated = buffer_slice(&binary->deflated);
    int status = uncompress(bytes, &size, slice_bytes(deflated), deflated.size);
    Slice result = {(const char *)bytes, size};
    if (binary->is_delta)
        result = apply_delta(arena, *contents, (Reader){result});
    if (status != Z_OK || !has_id(arena, result, binary->new_id))
        return "the patch's binary data is damaged";
    *contents = result;
    return NULL;
}
