/* The parts of the contest's host. */
#pragma once

#include "server/contest/chores.h"
#include "server/contest/hosting.h"
#include "server/contest/play.h"
#include "server/request.h"

typedef struct Team {
    int64_t id, extension;
    char *name;
    TokenDigest token;
    bool disqualified;
} Team;

typedef struct Venue {
    Host host;
    Contest *contest;
    Vitals *vitals;
    int lock;
    Chore *flushing, *refereeing;
    int64_t teams_as_of; /* the last act that the next two know of */
    GHashTable *teams, *teams_by_token;
    bool tokens_changed, begun;
    GHashTable *plays;      /* those in memory, by their run's id */
    GString *squeezed;      /* reused for each row */
    GPtrArray *uncommitted; /* of Play */
} Venue;

extern const Journal contest_journal;
extern const Operation contest_operations[];

static inline Venue *venue_of(const Request *request) {
    return (Venue *)request->peer->service->host;
}

bool venue_refresh(Venue *venue, Error *error);
/* Starts the turn's transaction and refreshes within it, so that an organiser's act binds the next request.
 */
bool venue_begin(Venue *venue, Error *error);
/* Borrowed until the next refresh. The peer must have shown a token. */
const Team *venue_team(const Venue *venue, const Peer *peer);
/* Refuses a peer that may not play this task now. */
bool venue_admits(const Venue *venue, const Peer *peer, const Task *task, Error *error);

Run *venue_open(Host *host, Request *request, const Terms *terms, Error *error);
/* The steps of `resume`. */
bool venue_resume(Request *request, Error *error);

/* A row of the table `exchanges`. */
typedef struct Entry {
    uint64_t seq;
    int64_t bytes; /* how much it adds to the run's size */
    Line request, echo, reply;
} Entry;

/* Stores it within the turn's transaction. */
void journal_append(Venue *venue, Play *play, Entry entry);
