/* A learner's process: it has a group of its own, a deadline, and never outlives the thread that started it.
 */
#pragma once

#include "common/error.h"

#include <stdint.h>

typedef struct Launch {
    char **command, **environment; /* a NULL environment is this process's */
    const char *folder;            /* or NULL */
    int input, output;             /* -1 for no input; the output takes standard error too unless `trusted` */
    bool trusted;
    int ruleset; /* from confine_prepare(), or -1 */
} Launch;

/* What a wait for a learner ended with. */
typedef enum Wake { WAKE_READY, WAKE_EXITED, WAKE_TIMEOUT, WAKE_STOP } Wake;

typedef struct Deadline {
    int64_t time; /* of g_get_monotonic_time() */
    int stop;     /* a descriptor that becomes readable when the sweep is to stop */
} Deadline;

/* Fails with ERROR_BAD_INPUT. */
bool child_start(const Launch *launch, GPid *pid, Error *error);
/* Waits until `channel` can be read or `process`, a pidfd, has exited. Either may be -1. */
Wake child_wait(int channel, int process, const Deadline *deadline);
/* Kills the whole group, and gives the wait status and the CPU time. */
int child_end(GPid pid, double *cpu_seconds);
/* Such as "exited with status 3". */
void child_explain(int status, Error *error);
