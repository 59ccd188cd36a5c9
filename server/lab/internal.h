#pragma once

#include "server/lab/lab.h"
#include "server/request.h"

/* The hosted targets, by name. */
typedef struct Shelf {
    GTree *targets;
    GString *listing; /* the array for `targets` */
} Shelf;

bool shelf_load(Shelf *shelf, char *const *paths, Error *error);
/* Borrowed. Fails with ERROR_UNKNOWN_TARGET. */
Target *shelf_find(const Shelf *shelf, const char *name, Error *error);
void shelf_clear(Shelf *shelf);

typedef struct Member {
    char *name;
    TokenDigest token;
} Member;

/* An array of Member. */
GArray *members_load(const char *path, Error *error);
const char *members_find(const GArray *members, const TokenDigest *token);

typedef struct Lab {
    Host host;
    Shelf shelf;
    char *tokens_path;
    GArray *members;
    GHashTable *tickets;
} Lab;

extern const Operation ticket_operations[];
GHashTable *tickets_new();
bool is_ticket(const char *target);
/* A new reference to the ticket's run. */
Run *ticket_redeem(Lab *lab, const Request *request, const Terms *terms, Error *error);
void tickets_withdraw(Lab *lab, Peer *issuer);
