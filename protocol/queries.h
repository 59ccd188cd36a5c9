/* Queries and answers as messages, for both ends of the wire. */
#pragma once

#include "common/json.h"
#include "common/target.h"

/* A query read from a request, with the memory that it borrows. A zeroed one is ready, and may be reused. */
typedef struct ReceivedQuery {
    Query query;
    bool single; /* asked as one query, and so answered by "y" */
    Points points;
    LiteralSets sets;
    Concept hypothesis;
    ByteArray predictions;
} ReceivedQuery;

void received_query_free(ReceivedQuery *received);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ReceivedQuery, received_query_free)

/* The fields that a request of this kind may have beside op, id and seq, ending with NULL. */
const char *const *query_fields(QueryKind kind);
/* A guess at the nanoseconds that query_read() takes, since a short line can stand for a large batch. */
uint64_t query_reading_cost(const cJSON *request, size_t line_length, const Domain *domain);
/* `submit` reads like an EQ. Fails with the code that the refusal should carry. */
bool query_read(const cJSON *request, QueryKind kind, const ConceptClass *class, const Domain *domain,
                ReceivedQuery *received, Error *error);
/* Adds the members for as many queries from `start` on as one request should hold, and returns how many. */
size_t query_write(const Query *query, size_t start, const Domain *domain, GString *json);

/* Adds the reply's members, each after a comma. */
void answer_write(const ReceivedQuery *received, const Answer *answer, const Domain *domain, GString *json);
/* Appends what a reply says of `count` queries. Fails with ERROR_BAD_INPUT on a reply of another form. */
bool answer_read(const cJSON *reply, QueryKind kind, size_t count, const Domain *domain, Answer *answer,
                 Error *error);
