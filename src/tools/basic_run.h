// "lave basic run", and the check that all of "lave basic" shares.
#pragma once

#include "job/job.h"

Status basic_run(Job *job, Strings arguments);
