// "lave basic run", and the check that all of "lave basic" shares.
#pragma once

#include "job/job.h"

Status basic_run(Job *job, Strings arguments);
// Fails if an output would replace a file of the user's that the job has read.
bool basic_spares_inputs(Job *job);
