/* What stands behind the public header's handle. */
#pragma once

#include "client/library/querent.h"
#include "client/session.h"

struct Querent {
    Session *session; /* NULL if it never connected */
    Error error;
    cJSON *counted; /* the latest reply that held counts */
    GString *reply;
    /* Kept from call to call, for their memory. */
    Points points;
    LiteralSets sets;
    Answer answer;
    ARRAY(uint16_t) given; /* the items of the points that the caller last got */
};

static inline QuerentStatus handle_status(const Querent *querent, bool done) {
    return done ? QUERENT_OK : (QuerentStatus)querent->error.code;
}

bool handle_check_running(Querent *querent);
/* Takes the reply, or NULL for a failure, which it passes on. */
bool handle_keep_counts(Querent *querent, cJSON *reply);
