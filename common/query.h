/* Queries and their answers as values: what learners ask, the wire carries and teachers answer. */
#pragma once

#include "common/points.h"

typedef enum QueryKind {
    QUERY_MQ,
    QUERY_EQ,
    QUERY_RP,
    QUERY_SUBSET,   /* does the hypothesis imply the target? */
    QUERY_SUPERSET, /* does the target imply the hypothesis? */
    QUERY_CI,      /* constrained instance: has the target this value somewhere under a partial assignment? */
    QUERY_EX,      /* random labelled examples */
    QUERY_SHOW,    /* the first examples of the run's sequence that have not been predicted, without labels */
    QUERY_PREDICT, /* their labels, taken in order up to and including the first mistake */
    QUERY_KINDS
} QueryKind;

/* What a kind of query is about, which settles its form on the wire. */
typedef enum QueryShape {
    SHAPE_POINTS,      /* a label for each point */
    SHAPE_SETS,        /* a label for each set of literals */
    SHAPE_HYPOTHESIS,  /* yes, or a counterexample */
    SHAPE_ASSIGNMENTS, /* a label for each set of literals, given a value */
    SHAPE_EXAMPLES,    /* so many points, which the teacher draws */
    SHAPE_PREDICTIONS, /* the true label for each guess, as far as the first wrong one */
} QueryShape;

typedef struct QueryKindRow {
    const char *name; /* the operation, and the key in counts and budgets */
    QueryShape shape;
    const char *verdict; /* for SHAPE_HYPOTHESIS, the reply's field that says yes or no */
    const char *summary;
} QueryKindRow;

extern const QueryKindRow query_kinds[QUERY_KINDS];
bool query_kind_named(const char *name, QueryKind *kind, Error *error);

typedef uint32_t QuerySet;
#define QUERY_BIT(kind) (UINT32_C(1) << (kind))
/* The kinds that have a meaning in every class. */
#define QUERIES_OF_ANY_CLASS                                                                                 \
    (QUERY_BIT(QUERY_MQ) | QUERY_BIT(QUERY_EQ) | QUERY_BIT(QUERY_SUBSET) | QUERY_BIT(QUERY_SUPERSET) |       \
     QUERY_BIT(QUERY_EX) | QUERY_BIT(QUERY_SHOW) | QUERY_BIT(QUERY_PREDICT))
/* Such as "mq, eq". The caller frees it. */
char *query_set_text(QuerySet set);

/* A batch of one kind. It borrows the members that its shape uses. */
typedef struct Query {
    QueryKind kind;
    const Points *points;
    const LiteralSets *sets;
    const struct Concept *hypothesis;
    bool value;   /* that each assignment is to reach */
    size_t count; /* of examples or predictions */
    const uint8_t *predictions;
} Query;

/* How many queries the batch counts as. */
size_t query_count(const Query *query);
/* The most examples or predictions in one request: few enough that a reply fits in a line. */
size_t examples_limit(const Domain *domain);

/* A zeroed one is ready for use, and one may be used again and again. */
typedef struct Answer {
    ByteArray labels; /* 0 or 1 for each query, or for each of `points` */
    bool holds;       /* a hypothesis got "yes" */
    bool unknown;     /* or the search reached its work limit */
    Points points;    /* otherwise its counterexample; or the examples drawn */
} Answer;

void answer_reset(Answer *answer, const Domain *domain);
void answer_free(Answer *answer);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Answer, answer_free)

/* Whether the last prediction that was taken was wrong. */
bool answer_is_mistake(const Query *query, const Answer *answer);

typedef struct Counts {
    uint64_t queries[QUERY_KINDS];
    uint64_t requests;               /* lines that carried queries */
    uint64_t symbols;                /* bits, symbols and literals in all the points and sets asked */
    uint64_t longest_counterexample; /* in bits or symbols */
    uint64_t mistakes;               /* wrong predictions */
} Counts;

/* Charges one answered request. */
void counts_add(Counts *counts, const Query *query, const Answer *answer);
uint64_t counts_total(const Counts *counts);

constexpr uint64_t BUDGET_UNLIMITED = UINT64_MAX;

typedef struct Budget {
    uint64_t queries[QUERY_KINDS];
} Budget;

Budget budget_unlimited();
/* Refuses a batch that would not fit whole. */
bool budget_covers(const Budget *budget, const Counts *counts, const Query *query, Error *error);
