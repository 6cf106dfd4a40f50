// Caches what a job did, with a hash of everything that it read. Contents decide, never times.
#pragma once

#include "job/job.h"

// A key for the job's record. `context` tells apart runs that should not evict each other.
Hash record_key(const Job *job, Strings arguments, const char *context);
// If the record's inputs are as they were, gives the job its results.
bool record_replay(Job *job, Hash key);
// Waits for the job's outputs. Keeps nothing of an uncacheable job.
void record_store(Job *job, Hash key);
