/* The ranking, worked out afresh from the stored submissions. docs/contests.md has the formulas. */
#pragma once

#include "server/contest/contest.h"

/* Scores are whole hundredths of a point, so that what looks like a tie is one. */
typedef struct Cell {
    int64_t score, submitted, correct;
    bool pending;     /* a solved instance still awaits its reference cost */
    double *attempts; /* the sum over each attempt's instances, or NULL */
} Cell;

typedef struct Milestone {
    int64_t time, total;
} Milestone;

typedef struct Entrant {
    char *name, *members; /* the second is JSON, or NULL */
    bool baseline, disqualified;
    int64_t rank; /* 0 for either of those */
    int64_t total;
    ARRAY(Milestone) progress; /* each rise of a team's total */
    Cell *cells;               /* one for each of the standings' tasks */
} Entrant;

typedef struct Standings {
    Rules *rules;
    ARRAY(const Task *) tasks;
    GPtrArray *entrants; /* best first */
} Standings;

typedef enum Audience { AUDIENCE_PUBLIC, AUDIENCE_ORGANISER } Audience;

/* The public sees no disqualified team, and nothing that was submitted during a freeze. */
bool standings_compute(Contest *contest, Audience audience, int64_t now, Standings *standings, Error *error);
void standings_clear(Standings *standings);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Standings, standings_clear)

/* Adds the members "tasks" and "standings", each after a comma. */
void standings_write_json(const Standings *standings, GString *json);
void standings_write_csv(const Standings *standings, GString *csv);
/* A line for each member of each team, with the roster's columns. */
void standings_write_gradebook(const Standings *standings, GString *csv);
