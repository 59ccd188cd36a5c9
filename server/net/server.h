/* The event loop: listeners, connections, signals, and the caps on what clients can cost. */
#pragma once

#include "server/host.h"

typedef struct ServerOptions {
    char **addresses; /* ends with NULL */
    char *certificate, *key;
    bool insecure;       /* listen beyond loopback without tokens or TLS */
    bool is_private;     /* it belongs to the program that started it */
    size_t memory_bytes; /* for all connections and their runs together */
    unsigned patience;   /* seconds that a client may take over a line, a reply or its token */
    unsigned threads;
    /* Called once every listener is bound and before that is announced, with the real addresses. May be NULL.
     */
    bool (*on_listening)(Host *host, char *const *addresses, Error *error);
} ServerOptions;

/* Serves until it is told to stop, and frees the host. It fails only before it has announced its addresses.
 */
bool server_run(const ServerOptions *options, Host *host, Error *error);
