/* The two ways in which a ticket is played: by a worker that runs built-in learners, or by a command. */
#pragma once

#include "client/arena/child.h"
#include "client/arena/folder.h"
#include "client/result.h"
#include "client/transport.h"

typedef struct Match {
    const Plan *plan;
    const Folder *folder;
    const Grid *grid;
    const Entrant *entrant;
    const Endpoint *endpoint;
    const char *ticket;
    Deadline deadline;
} Match;

/* A process that is kept from run to run, so that a crash or a hang costs one row. A zeroed one is idle. */
typedef struct Worker {
    GPid pid;
    int channel;
} Worker;

/*
 * Both note in the result how the learner ended; what it achieved is for the server to say. They fail where
 * the run must leave no row: with ERROR_NONE if the sweep is stopping, and otherwise for a fault of the
 * arena's.
 */
bool worker_play(Worker *worker, const Match *match, Result *result, Error *error);
bool outside_play(const Match *match, Result *result, Error *error);

void worker_stop(Worker *worker);
/* The worker's own side, on its standard input. It returns when that closes. */
void worker_serve();

#define WORKER_COMMAND "arena-worker"
