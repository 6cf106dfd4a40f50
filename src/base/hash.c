#include "base/hash.h"

#include "base/buffer.h"
#include "base/os.h"

#include <nettle/base16.h>
#include <nettle/sha1.h>
#include <nettle/sha2.h>
#include <zlib.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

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

static const char *digest_text(Arena *arena, const uint8_t *digest, size_t size)
{
    char *text = arena_alloc(arena, BASE16_ENCODE_LENGTH(size) + 1);
    base16_encode_update(text, size, digest);
    return text;
}

const char *hash_sha1(Arena *arena, Slice bytes)
{
    struct sha1_ctx context;
    uint8_t digest[SHA1_DIGEST_SIZE];
    sha1_init(&context);
    sha1_update(&context, bytes.size, slice_bytes(bytes));
    sha1_digest(&context, sizeof digest, digest);
    return digest_text(arena, digest, sizeof digest);
}

const char *hash_sha256(Arena *arena, Slice bytes)
{
    struct sha256_ctx context;
    uint8_t digest[SHA256_DIGEST_SIZE];
    sha256_init(&context);
    sha256_update(&context, bytes.size, slice_bytes(bytes));
    sha256_digest(&context, sizeof digest, digest);
    return digest_text(arena, digest, sizeof digest);
}
