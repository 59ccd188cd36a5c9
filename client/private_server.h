/* A querentd that serves this process alone, and exits with it however it ends. */
#pragma once

#include "client/session.h"

typedef struct PrivateOptions {
    const char *program; /* or NULL for the querentd beside this program */
    const char *targets; /* a file or a folder to host, or NULL */
    bool for_tickets;    /* also listen on a loopback port, where others can use tickets and nothing else */
} PrivateOptions;

typedef struct PrivateServer {
    Endpoint endpoint;    /* good for more connections, from this process and its children */
    char *ticket_address; /* or NULL */
    Session *session;     /* owned by the server */

    /* The rest is private. */
    GPid pid;
    int lifeline;    /* its standard input */
    int socket_file; /* keeps the way to its socket open when that has no name */
    char *folder;
} PrivateServer;

/*
 * Starts it and connects. The socket is then gone from the disk, so even a killed client leaves nothing
 * behind. Fails with ERROR_BAD_INPUT where the server refuses the targets, and otherwise with
 * ERROR_CONNECTION.
 */
PrivateServer *private_server_start(const PrivateOptions *options, Error *error);
void private_server_stop(PrivateServer *server); /* accepts NULL */
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PrivateServer, private_server_stop)

/* The path of the running program. The caller frees it. */
char *program_path();
