/* A concept is a formula or an automaton, behind the methods that every representation has. */
#pragma once

#include "common/points.h"
#include "common/random.h"

#include <cJSON.h>

typedef struct Representation Representation;

/* A hypothesis, or the secret part of a target. Its value never changes, so threads may share it. */
typedef struct Concept {
    const Representation *representation;
    void *value; /* the Formula, the Dfa, ... */
} Concept;

/* Which of the points where two concepts differ is wanted. */
typedef enum Order {
    ORDER_FIRST, /* the smallest: vectors as strings, words by length and then by alphabet order */
    ORDER_LAST,  /* the largest vector */
    ORDER_RANDOM,
    ORDER_LONG, /* a random word, padded to `length` symbols where the automata allow it */
} Order;

typedef struct Preference {
    Order order;
    Random *random; /* never NULL */
    uint32_t length;
} Preference;

typedef enum Implication { IMPLICATION_HOLDS, IMPLICATION_FAILS, IMPLICATION_UNKNOWN } Implication;

/* Readers fail with ERROR_BAD_INPUT or ERROR_TOO_LARGE, and then return NULL. */
struct Representation {
    bool over_words;

    /* The hypothesis as JSON. Only the wire asks for `packed`, which need not suit people. */
    void *(*read)(const cJSON *hypothesis, const Domain *domain, Error *error);
    void (*write)(const void *value, bool packed, GString *json);
    /* The members of a target file that hold the concept; `write_members` starts each with a comma. */
    const char *const *members;
    void *(*read_members)(const cJSON *file, const Domain *domain, Error *error);
    void (*write_members)(const void *value, GString *json);
    /* For people, with the domain's names, and without a final newline. */
    void (*describe)(const void *value, const Domain *domain, GString *text);

    void *(*copy)(const void *value);
    void (*free)(void *value);
    /* Variables that occur, or states of the minimal automaton. */
    size_t (*size)(const void *value);
    /* Nodes or transitions, in constant time: a measure of memory and of the work in a comparison. */
    size_t (*weight)(const void *value);
    /* log2 of the number of concepts like this one: the fewest yes-or-no answers that could single it out. */
    double (*counting_bound)(const void *value, const Domain *domain, bool monotone);

    /* An evaluator borrows its value, may remember the last point, and serves one thread at a time. */
    void *(*evaluator_new)(const void *value);
    void (*evaluator_free)(void *evaluator);
    void (*label)(void *evaluator, const Points *points, uint8_t *labels);
    /* Is each set part of a minterm? NULL where RP has no meaning. */
    void (*possible)(void *evaluator, const LiteralSets *sets, uint8_t *labels);
    /* Is the label `wanted` at some point that makes each set's literals true? NULL where CI is not served.
     */
    void (*attainable)(const void *value, const LiteralSets *sets, bool wanted, uint8_t *labels);

    /*
     * Exact. False if the two are equivalent; otherwise it appends one point where they differ to `found`.
     * The point depends on what the two mean and not on how they are written.
     */
    bool (*differ)(const void *target, const void *hypothesis, const Preference *preference, Points *found);
    /*
     * If it fails, it appends a point that the premise accepts and the conclusion rejects: the smallest,
     * under ORDER_FIRST. Call it through concept_implies(). NULL for formulas, which need the SAT solver.
     */
    Implication (*implies)(const void *premise, const void *conclusion, const Preference *preference,
                           Points *found);
};

/* Leaves one label a point in `labels`. For many batches, keep an evaluator. */
static inline void concept_label(const Concept *labeller, const Points *points, uint8_t *labels) {
    void *evaluator = labeller->representation->evaluator_new(labeller->value);
    labeller->representation->label(evaluator, points, labels);
    labeller->representation->evaluator_free(evaluator);
}

static inline void concept_clear(Concept *owned) {
    if (owned->value)
        owned->representation->free(owned->value);
    owned->value = nullptr;
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Concept, concept_clear)
