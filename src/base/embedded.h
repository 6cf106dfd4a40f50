// Text files that are built into the executable: see cmake/embed.cmake. A zero byte follows each.
#pragma once

#include "base/text.h"

extern const Slice embedded_prelude_inc;
extern const Slice embedded_link_cfg;
extern const Slice embedded_runner_py;
extern const Slice embedded_published_tsv;
