/* The contest's public pages, served from a thread and a read-only database connection of their own. */
#pragma once

#include "server/contest/hosting.h"

typedef struct WebOptions {
    const char *address; /* host:port, perhaps after tls: */
    const char *folder;
    const char *certificate, *key; /* or NULL */
    char *const *game_addresses;   /* where the teams connect, ending with NULL */
    const Vitals *vitals;
} WebOptions;

typedef struct Web Web;

/* It borrows the options' members, but for the two kinds of address. */
Web *web_start(const WebOptions *options, Error *error);
/* Such as http://127.0.0.1:8080/, with the real port. */
const char *web_url(const Web *web);
/* Takes up the certificate that is now in its file. */
bool web_reload(Web *web, Error *error);
void web_stop(Web *web); /* accepts NULL */
