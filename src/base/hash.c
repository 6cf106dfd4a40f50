#include "base/hash.h"

#include "base/buffer.h"
#include "base/os.h"

#include <nettle/base16.h>
#include <nettle/nettle-meta.h>
#include <strings.h>
#include <zlib.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

enum { CRC32_DIGITS = 8, SHA256_DIGITS = 64 };

static Hash from_xxhash(XXH128_hash_t hash)
{
    return (Hash){hash.low64, hash.high64};
}

Hash hash_bytes(Slice bytes)
{
    return from_xxhash(XXH3_128bits(bytes.size ? bytes.data : "", bytes.size));
}

Hash hash_join(Hash key, Hash other)
{
    Hash both[] = {key, other};
    return hash_bytes((Slice){(const char *)both, sizeof both});
}

Hash hash_add(Hash key, Slice field)
{
    return hash_join(key, hash_bytes(field));
}

static void absorb(void *state, Slice piece)
{
    XXH3_128bits_update(state, piece.data, piece.size);
}

int hash_file(const char *path, Hash *hash)
{
    XXH3_state_t state;
    XXH3_INITSTATE(&state);
    XXH3_128bits_reset(&state);
    int error = os_scan_file(path, absorb, &state);
    *hash = from_xxhash(XXH3_128bits_digest(&state));
    return error;
}

Hash hash_file_identity(Hash key, const char *path)
{
    FileInfo info = os_file_info(path);
    key = hash_join(key, (Hash){info.inode, info.size});
    return hash_join(key, (Hash){(uint64_t)info.modified, (uint64_t)info.changed});
}

uint32_t hash_crc32(Slice bytes)
{
    return (uint32_t)crc32_z(0, slice_bytes(bytes), bytes.size);
}

static const char *digest_text(Arena *arena, const struct nettle_hash *algorithm, Slice bytes)
{
    void *context = arena_alloc(arena, algorithm->context_size);
    uint8_t *digest = arena_alloc(arena, algorithm->digest_size);
    algorithm->init(context);
    algorithm->update(context, bytes.size, slice_bytes(bytes.size ? bytes : SLICE("")));
    algorithm->digest(context, algorithm->digest_size, digest);
    char *text = arena_alloc(arena, BASE16_ENCODE_LENGTH(algorithm->digest_size) + 1);
    base16_encode_update(text, algorithm->digest_size, digest);
    return text;
}

const char *hash_sha256(Arena *arena, Slice bytes)
{
    return digest_text(arena, &nettle_sha256, bytes);
}

const char *hash_sha1(Arena *arena, Slice bytes)
{
    return digest_text(arena, &nettle_sha1, bytes);
}

bool hash_is_digest(Slice text)
{
    size_t digits = 0;
    while (digits < text.size && hex_digit(text.data[digits]) >= 0)
        digits++;
    return digits == text.size && (digits == CRC32_DIGITS || digits == SHA256_DIGITS);
}

bool hash_has_digest(Arena *arena, Slice bytes, Slice digest)
{
    const char *actual = digest.size == CRC32_DIGITS ? text_format(arena, "%08x", hash_crc32(bytes))
                                                     : hash_sha256(arena, bytes);
    return strncasecmp(actual, digest.data, digest.size) == 0;
}
