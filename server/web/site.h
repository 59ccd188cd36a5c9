/* What each path holds, apart from HTTP. One thread at a time may use a Site. */
#pragma once

#include "server/contest/contest.h"
#include "server/contest/hosting.h"
#include "server/http/http.h"

typedef struct Site {
    Contest *contest;
    const Vitals *vitals;
    char *game_address, *pin; /* the pin may be NULL */
    /* The standings as last written, and what they were written from. */
    GBytes *json, *csv;
    int64_t data_version, phase, good_until;
} Site;

Document site_get(Site *site, const char *path);
void site_clear(Site *site);
