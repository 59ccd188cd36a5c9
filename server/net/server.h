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
    /* Either hook may be NULL. The first gets the real addresses, and may add lines to their announcement. */
    bool (*on_listening)(void *context, char *const *addresses, GString *announcement, Error *error);
    bool (*on_new_certificate)(void *context, Error *error);
    void *context;
} ServerOptions;

/* Serves until it is told to stop, and frees the host. It fails only before it has announced its addresses.
 */
bool server_run(const ServerOptions *options, Host *host, Error *error);
