/* Runs cells one after another: it issues a ticket, has it played, and takes the result from the server. */
#pragma once

#include "client/arena/players.h"
#include "client/private_server.h"

/* Where runs take place. With no addresses, each umpire starts a server of its own. */
typedef struct Venue {
    char **addresses;
    Endpoint credentials;
} Venue;

/* Set the first three members, and zero the rest. */
typedef struct Umpire {
    const Plan *plan;
    const Venue *venue;
    size_t preferred; /* among the venue's addresses, modulo their number */

    PrivateServer *server;
    Session *session;
    Worker worker;
} Umpire;

/* Has a server try each target, size and strategy, so that a mistake shows before anything runs. */
bool umpire_check_plan(Umpire *umpire, Error *error);
/* Fails like worker_play(), or with ERROR_CONNECTION when no server is left. */
bool umpire_run(Umpire *umpire, const Folder *folder, const Cell *cell, const Terms *terms, int stop,
                Result *result, Error *error);
void umpire_clear(Umpire *umpire);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Umpire, umpire_clear)
