// Acorn files on the host: the names that they take there, and the .inf sidecars beside them.
#pragma once

#include "image/member.h"

// Sets the file's name, addresses and lock. Gives null, or what is wrong.
const char *inf_read(Arena *arena, Slice sidecar, Member *file);
Slice inf_write(Arena *arena, const Member *file);
// Hexadecimal, with or without `&`, `$` or `0x`. Six digits that start FF stand for FFFFxxxx.
bool inf_parse_address(Slice text, uint32_t *address);

// "$.NAME" is "NAME". Whatever the name, the result is one visible file inside the folder that it
// is joined to, on any host, and is not that of a sidecar: awkward characters become %XX.
const char *inf_host_name(Arena *arena, const char *name);
// Writes as %XX the `reserved` characters, '%', and all but printable ASCII.
const char *inf_escape(Arena *arena, const char *text, const char *reserved);
// Undoes inf_escape, and so gives the Acorn name of a host file that has no sidecar.
const char *inf_unescape(Arena *arena, Slice text);
