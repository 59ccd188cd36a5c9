/* Addresses: `host:port` or `unix:PATH`, either of them after `tls:`. */
#pragma once

#include "common/error.h"

#include <netdb.h>
#include <sys/un.h>

#define DEFAULT_ADDRESS "127.0.0.1:8950"

typedef struct Address {
    bool tls;
    bool is_unix;
    struct sockaddr_un path;
    char host[256]; /* an IPv6 one without its brackets */
    char port[6];
} Address;

/* Fails with ERROR_BAD_INPUT. */
bool address_parse(const char *text, Address *address, Error *error);
/* The caller frees it. */
char *address_text(const Address *address);
/* For a TCP address. Free the list with freeaddrinfo(). Fails with ERROR_CONNECTION. */
struct addrinfo *address_resolve(const Address *address, Error *error);
bool address_is_loopback(const struct sockaddr *resolved);
