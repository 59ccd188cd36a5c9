/*
 * libquerent: write a learner in C or C++, and let a Querent server be its teacher.
 *
 *     cc learner.c $(pkg-config --cflags --libs querent)
 *
 * Calls block, and never print or raise a signal. A handle serves one thread at a time, and handles share
 * nothing. The library keeps no pointer that it is given. A refused request is not counted, and the run goes
 * on. A contest's run outlives a lost connection, and a learner that is started again replays its earlier
 * requests for free.
 */
#ifndef QUERENT_H
#define QUERENT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define QUERENT_API __attribute__((visibility("default")))

/* Every failure is nonzero, and querent_message() then names its cause. */
typedef enum QuerentStatus {
    QUERENT_OK = 0,
    /* The error codes of the wire. */
    QUERENT_BAD_JSON = 1,
    QUERENT_BAD_REQUEST = 2,
    QUERENT_BAD_QUERY = 3,
    QUERENT_BAD_HYPOTHESIS = 4,
    QUERENT_UNKNOWN_TARGET = 5,
    QUERENT_NO_RUN = 6,
    QUERENT_NOT_ALLOWED = 7,
    QUERENT_BUDGET_EXHAUSTED = 8,
    QUERENT_TOO_LARGE = 9,
    QUERENT_UNAUTHORIZED = 10,
    QUERENT_UNAVAILABLE = 11,
    /* An address, a setting or a term that cannot be used. */
    QUERENT_BAD_INPUT = 12,
    /* The server is unreachable, lost or not to be trusted. */
    QUERENT_CONNECTION = 13
} QuerentStatus;

/* ---- Connections ---- */

/* A connection, with at most one open run. */
typedef struct Querent Querent;

/* A NULL member is read from the environment variable beside it. */
typedef struct QuerentSettings {
    const char *address; /* QUERENT_SERVER, or else 127.0.0.1:8950: host:port, unix:PATH or tls:host:port */
    const char *token;   /* QUERENT_TOKEN */
    const char *pin;     /* QUERENT_PIN: trust only the certificate with this SHA-256 fingerprint */
    const char *ca_file; /* QUERENT_CA: trust only the certificates in this file */
} QuerentSettings;

/* `settings` may be NULL. It sets `*querent` even on failure, for querent_message() and querent_free(). */
QUERENT_API QuerentStatus querent_connect(const QuerentSettings *settings, Querent **querent);
/* Accepts NULL. */
QUERENT_API void querent_free(Querent *querent);
/* The cause of the latest failure, in UTF-8. It lasts until the next call. */
QUERENT_API const char *querent_message(const Querent *querent);
/* The library's version, such as "0.1.0". */
QUERENT_API const char *querent_version(void);

/*
 * Any operation that this header has no function for, such as "targets". `fields` is NULL, or a JSON object
 * that holds the request's other fields. `*reply` is JSON, and lasts until the next call.
 */
QUERENT_API QuerentStatus querent_request(Querent *querent, const char *op, const char *fields,
                                          const char **reply);

/* ---- Runs ---- */

typedef struct QuerentRun {
    const char *target_class;    /* such as "read-once", "monotone-dnf" or "dfa" */
    const char *strategy;        /* how the teacher picks counterexamples */
    uint32_t n;                  /* a formula's variables, or 0 */
    uint32_t alphabet_size;      /* an automaton's symbols, or 0 */
    const char *const *alphabet; /* their names */
} QuerentRun;

/*
 * Leaves any open run and starts or resumes one. `target` is a hosted name, a spec, a contest's task or a
 * ticket; NULL takes QUERENT_TICKET. `terms` is NULL, or a JSON object of the other fields of `open`:
 *
 *     {"seed": 7, "strategy": "random", "queries": ["mq", "eq"], "budget": {"mq": 1000}}
 *
 * The pointers in `*run` last until the next querent_open().
 */
QUERENT_API QuerentStatus querent_open(Querent *querent, const char *target, const char *terms,
                                       QuerentRun *run);
/* Whether the open run allows a kind of query, such as "rp". */
QUERENT_API bool querent_allows(const Querent *querent, const char *kind);
/* Leaves the run without a verdict. */
QUERENT_API QuerentStatus querent_close(Querent *querent);
/*
 * One of the server's counts ("mq", "eq", "requests", ...), as it stood at the latest querent_open(),
 * querent_submit() or querent_close(). It is 0 for a name that the server did not give.
 */
QUERENT_API uint64_t querent_count(const Querent *querent, const char *name);

/* ---- Queries ----
 * A batch of any size is one call, and one round trip unless it passes the server's limits. Then it goes in
 * parts, and those that come before a refused part are counted. Each label is 0 or 1.
 */

/* A vector, as n items that are 0 or 1 with x1 first; or a word, as indexes into the alphabet. */
typedef struct QuerentPoint {
    const uint16_t *items;
    size_t length;
} QuerentPoint;

/* 3 stands for x3, and -3 for its negation. */
typedef struct QuerentLiterals {
    const int32_t *items;
    size_t length;
} QuerentLiterals;

/* Set `formula` for a formula, and the other members for an automaton. */
typedef struct QuerentHypothesis {
    const char *formula; /* such as "x1 & !x3 | x4" */
    uint32_t states, start;
    const uint8_t *accepts; /* nonzero for each accepting state */
    const uint32_t *delta;  /* delta[state * alphabet_size + symbol] */
} QuerentHypothesis;

typedef struct QuerentAnswer {
    bool holds;   /* the answer is yes */
    bool unknown; /* the teacher reached its work limit, which querent_eq() never does */
    /* Otherwise a counterexample, which lasts until the next that you are given, and the target's label. */
    QuerentPoint x;
    uint8_t y;
} QuerentAnswer;

/* Membership: the target's label for each point. */
QUERENT_API QuerentStatus querent_mq(Querent *querent, const QuerentPoint *points, size_t count,
                                     uint8_t *labels);
/* The fastest form for vectors: each is (n + 63) / 64 blocks, with x1 in the lowest bit of the first. */
QUERENT_API QuerentStatus querent_mq_packed(Querent *querent, const uint64_t *blocks, size_t count,
                                            uint8_t *labels);
/* Relevant possibility: is each set part of a minterm? */
QUERENT_API QuerentStatus querent_rp(Querent *querent, const QuerentLiterals *sets, size_t count,
                                     uint8_t *labels);
/* Constrained instance: does the target take `value` somewhere under each partial assignment? */
QUERENT_API QuerentStatus querent_ci(Querent *querent, const QuerentLiterals *assignments, size_t count,
                                     bool value, uint8_t *labels);

/* Equivalence: is the hypothesis the target? */
QUERENT_API QuerentStatus querent_eq(Querent *querent, const QuerentHypothesis *hypothesis,
                                     QuerentAnswer *answer);
/* Does the hypothesis imply the target? */
QUERENT_API QuerentStatus querent_subset(Querent *querent, const QuerentHypothesis *hypothesis,
                                         QuerentAnswer *answer);
/* Does the target imply the hypothesis? */
QUERENT_API QuerentStatus querent_superset(Querent *querent, const QuerentHypothesis *hypothesis,
                                           QuerentAnswer *answer);

/* Random labelled examples. Like a counterexample's, the points' items last until you are given others. */
QUERENT_API QuerentStatus querent_ex(Querent *querent, size_t count, QuerentPoint *points, uint8_t *labels);
/* Online prediction: the next examples that have not been predicted, without their labels. */
QUERENT_API QuerentStatus querent_show(Querent *querent, size_t count, QuerentPoint *points);
/*
 * Predicts those labels in order. `*right` is how many predictions were right before the first mistake. If
 * that is below `count`, the next one was wrong and the rest were not taken.
 */
QUERENT_API QuerentStatus querent_predict(Querent *querent, const uint8_t *predictions, size_t count,
                                          size_t *right);

/* Ends the run with a verdict. */
QUERENT_API QuerentStatus querent_submit(Querent *querent, const QuerentHypothesis *hypothesis,
                                         bool *correct);

#ifdef __cplusplus
}
#endif

#endif
