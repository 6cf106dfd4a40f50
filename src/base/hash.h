// xxHash for telling contents apart; CRC-32 and SHA-256 for comparing with published checksums.
#pragma once

#include "base/text.h"

typedef struct {
    uint64_t low;
    uint64_t high;
} Hash;

Hash hash_bytes(Slice bytes);
// Folds one more field into a key. Field boundaries count: "ab","c" differs from "a","bc".
Hash hash_add(Hash key, Slice field);
Hash hash_join(Hash key, Hash other);
// The same as hash_bytes of the file's contents, without keeping them. Returns 0 or an errno value.
int hash_file(const char *path, Hash *hash);

// Folds in what changes whenever the file is replaced or written: for programs too large to read.
Hash hash_file_identity(Hash key, const char *path);

static inline Slice hash_slice(const Hash *hash)
{
    return (Slice){(const char *)hash, sizeof *hash};
}

static inline bool hash_equal(Hash a, Hash b)
{
    return a.low == b.low && a.high == b.high;
}

uint32_t hash_crc32(Slice bytes);
// 64 lower-case hexadecimal digits.
const char *hash_sha256(Arena *arena, Slice bytes);
// 40 of them, as git names its objects.
const char *hash_sha1(Arena *arena, Slice bytes);

// Whether the text is a CRC-32 or a SHA-256 in hexadecimal; and if so, whether the bytes have it.
bool hash_is_digest(Slice text);
bool hash_has_digest(Arena *arena, Slice bytes, Slice digest);
