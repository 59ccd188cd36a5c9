/* A blocking stream of lines over TCP, a Unix socket or TLS. It never raises SIGPIPE. */
#pragma once

#include "common/error.h"
#include "protocol/lines.h"

/* Where a server is, and how each end knows the other. All but the address may be NULL. */
typedef struct Endpoint {
    const char *address;
    const char *token;
    const char *pin;     /* the certificate's fingerprint, trusted in place of a CA and a host name */
    const char *ca_file; /* trusted in place of the system's certificates */
} Endpoint;

/* Fills each NULL member from QUERENT_SERVER, QUERENT_TOKEN, QUERENT_PIN or QUERENT_CA. */
Endpoint endpoint_with_environment(Endpoint endpoint);
/* NULL for a variable that is unset or empty. */
const char *environment_text(const char *name);

typedef struct Transport Transport;

/*
 * Fails with ERROR_CONNECTION, or with ERROR_BAD_INPUT for an endpoint that is malformed or unsafe: one whose
 * token would leave this machine in the clear, or whose pin or CA would go unused.
 */
Transport *transport_open(const Endpoint *endpoint, Error *error);
/* For a server that only the calling thread uses. It changes which cores both may run on. */
void transport_pair(Transport *transport, pid_t server);
void transport_close(Transport *transport); /* accepts NULL */

/* While it waits for room it takes in replies, so any amount may be sent before the first is read. */
bool transport_send(Transport *transport, const char *bytes, size_t length, Error *error);
/* The line lasts until the next call of either. */
bool transport_receive(Transport *transport, Line *line, Error *error);
