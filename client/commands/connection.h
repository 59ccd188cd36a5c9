/* How a command reaches a teacher: the server that its flags name, or a private one. */
#pragma once

#include "client/commands/command.h"
#include "client/private_server.h"

/* A zeroed one is ready for CONNECTION_FLAGS. */
typedef struct Connection {
    char *address, *token_file, *pin, *ca_file;

    char *token;
    PrivateServer *server; /* or NULL */
    Session *session;
} Connection;

#define CREDENTIAL_FLAGS(connection)                                                                         \
    FLAG_TEXT("token-file", &(connection)->token_file, "FILE", "Holds the token (or set QUERENT_TOKEN)"),    \
        FLAG_TEXT("pin", &(connection)->pin, "SHA256", "Trust this certificate alone (or set QUERENT_PIN)"), \
        FLAG_TEXT("ca", &(connection)->ca_file, "FILE", "Trust this CA alone (or set QUERENT_CA)")
#define CONNECTION_FLAGS(connection)                                                                         \
    FLAG_TEXT("server", &(connection)->address, "ADDR",                                                      \
              "host:port, unix:PATH or tls:host:port (or set QUERENT_SERVER)"),                              \
        CREDENTIAL_FLAGS(connection)

/* What the flags and the environment say. It borrows from the connection, and its address may be NULL. */
bool connection_endpoint(Connection *connection, Endpoint *endpoint, Error *error);
/* Sets `session`: to the server named or, with none, to a private one that hosts nothing. */
bool connection_open(Connection *connection, Error *error);
/* The same where a private server is of no use. */
bool connection_open_contest(Connection *connection, Error *error);
/*
 * The same for TARGET as people give it, which may be a file where no --server is. Returns the name to open,
 * for the caller to free, or NULL.
 */
char *connection_open_for(Connection *connection, const char *target, Error *error);

void connection_clear(Connection *connection);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Connection, connection_clear)
