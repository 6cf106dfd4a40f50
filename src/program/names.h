// Names for symbols that other tools will take: letters, digits and underscores, and each
// different.
#pragma once

#include "base/table.h"
#include "program/program.h"

// Adds the name to `taken`. False if it was there.
bool names_claim(Arena *arena, Table *taken, const char *name);
// "K%" becomes "K_pc". A name that is taken gets a number.
const char *names_portable(Arena *arena, Table *taken, const char *name);
