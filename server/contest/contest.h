/* A contest as its database has it. Each thread opens its own. */
#pragma once

#include "server/contest/rules.h"
#include "server/store/store.h"

typedef struct Contest {
    char *folder;
    Store *store;
    char *secret;
    /* The rest is as of the last contest_refresh(). */
    int64_t last_act, edition;
    Rules *rules; /* NULL until some have been adopted */
    char *commitment;
    int64_t closed, revealed; /* times, or 0 */
    int64_t longest_extension;
} Contest;

/* Unless it is for reading, it makes the database of a folder that has only contest.json. */
Contest *contest_open(const char *folder, StoreUse use, Error *error);
void contest_close(Contest *contest); /* accepts NULL */
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Contest, contest_close)

/* Takes in whatever the organiser has done since the last call. */
bool contest_refresh(Contest *contest, Error *error);
/* Starts a transaction, and refreshes within it. */
bool contest_begin(Contest *contest, Error *error);
/* Either of the last two may be NULL. */
void contest_record_act(Contest *contest, const char *act, const char *subject, const char *reason);

/*
 * Puts the folder's contest.json in force, within a transaction of its own, and records what changed. It
 * refuses a change to a task that has been played.
 */
bool contest_adopt_rules(Contest *contest, Error *error);

/* When scored tasks close for a team with this extension. */
int64_t contest_deadline(const Contest *contest, int64_t extension);
bool contest_is_over(const Contest *contest, int64_t now);
bool contest_is_frozen(const Contest *contest, int64_t now);
/* Scored tasks are not even named before the start. */
bool contest_shows(const Contest *contest, const Task *task, int64_t now);
/* A baseline's score on a file would tell of the target that the teams are still working on. */
bool contest_shows_baselines(const Contest *contest, const Task *task, int64_t now);
