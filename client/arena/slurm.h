/* A sweep as a Slurm job array, whose tasks are shards. */
#pragma once

#include "client/arena/sweep.h"

typedef struct SlurmJob {
    uint32_t tasks;
    char **sbatch_options;
    char **shard_flags; /* for each `querent arena --shard` */
} SlurmJob;

/* Submits the shards that have cells to run, and waits. An interruption cancels them. Fails with
 * ERROR_BAD_INPUT. */
bool slurm_run(Sweep *sweep, const SlurmJob *job, Error *error);
