/* The folder of results: whose they are, and who may write there. */
#pragma once

#include "client/arena/plan.h"

typedef struct Folder {
    char *path;   /* absolute */
    char *secret; /* from which fresh seeds are derived */
    int lock;
} Folder;

/*
 * Makes the folder, or checks that its results come from this very plan, files and version. Shards are
 * `shared` users, and any other run has it alone. Fails with ERROR_BAD_INPUT.
 */
Folder *folder_open(const char *path, const Plan *plan, bool shared, Error *error);
void folder_close(Folder *folder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Folder, folder_close)

/* The caller frees it. */
char *folder_file(const Folder *folder, const char *name);
/* Waits for a turn at the folder's shared files. Closing the descriptor ends it; -1 is a failure. */
int folder_take_turn(const Folder *folder, Error *error);

#define JOURNAL_FOLDER "journal"
