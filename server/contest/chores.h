/* Work that goes on beside the loop, each on a thread with a database connection of its own. */
#pragma once

#include "server/contest/contest.h"

#include <stdatomic.h>

typedef struct Chore Chore;
/* Does all that is due, unless `stopping` is set meanwhile. */
typedef bool ChoreWork(Contest *contest, const atomic_bool *stopping, Error *error);

/* Calls the work four times a second, and logs each new kind of failure. */
Chore *chore_start(const char *folder, ChoreWork *work, Error *error);
void chore_stop(Chore *chore); /* accepts NULL */

/* Flushes the journal to the disk, and deletes discarded practice runs. */
ChoreWork chore_tidy;
/* Deletes a little of one, since the loop waits meanwhile. It starts a transaction unless one is under way.
 */
void delete_some_of_run(Store *store, int64_t run);
