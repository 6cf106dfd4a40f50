// A build as a project for ca65, ld65 and make alone.
#pragma once

#include "build/build.h"

// The build must have run with DETAIL_SYMBOLIC. Paths are relative to the new project.
bool export_build(Build *build, Products *products);
