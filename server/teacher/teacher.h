/* A teacher answers the queries of one run: a fixed target with a strategy, or an adaptive adversary. */
#pragma once

#include "common/distribution.h"
#include "common/target.h"

typedef struct Teacher Teacher;

typedef struct TeacherMethods {
    /* The query is valid and of a kind in `queries`, and the answer has been reset. It cannot fail. */
    void (*answer)(Teacher *teacher, const Query *query, Answer *answer);
    /* The verdict on a submitted hypothesis. */
    bool (*judge)(Teacher *teacher, const Concept *hypothesis);
    /* A new reference to a target that agrees with every answer and with the verdict. */
    Target *(*witness)(Teacher *teacher);
    /* A quick, generous guess at the nanoseconds that `answer` would take; `judge` costs like an EQ. */
    uint64_t (*cost)(const Teacher *teacher, const Query *query);
    /* Frees what the implementation added to the Teacher. */
    void (*clear)(Teacher *teacher);
} TeacherMethods;

/* The first member of each implementation. The same seed and queries always give the same answers. */
struct Teacher {
    const TeacherMethods *methods;
    const ConceptClass *class;
    Domain domain;
    QuerySet queries;
    char *strategy; /* with its parameters; an adversary's own name */
    char *seed;
    uint64_t position; /* queries answered so far */
    size_t bytes;      /* roughly the memory that it holds, apart from a target that it was given */
    bool adaptive;
    uint64_t fallbacks;      /* answers in which an adversary had to be honest about its witness */
    uint64_t first_fallback; /* the position of the first, counted from 1, or 0 */
    Distribution distribution;
    uint64_t predicted; /* examples of the online sequence that have been taken */
    bool measures;      /* the run named a distribution or drew from one, so its verdict tells the error */
};

/* A NULL strategy is the default. These fail with ERROR_BAD_INPUT, ERROR_TOO_LARGE or ERROR_UNKNOWN_TARGET.
 */
Teacher *teacher_for_target(Target *target, const char *strategy, const char *seed, Error *error);
Teacher *teacher_for_spec(const char *spec, const char *strategy, const char *seed, Error *error);
void teacher_free(Teacher *teacher); /* accepts NULL */
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Teacher, teacher_free)

/* Resets the answer, fills it, and moves the position on. */
void teacher_answer(Teacher *teacher, const Query *query, Answer *answer);

/* Call it before any query. NULL leaves the uniform one. Fails with ERROR_BAD_INPUT or ERROR_TOO_LARGE. */
bool teacher_set_distribution(Teacher *teacher, const char *spec, Error *error);
/* After the verdict: the hypothesis's error on fresh examples, or no samples unless `measures` is set. */
Measurement teacher_measure(Teacher *teacher, const Concept *hypothesis);
/* Like TeacherMethods.cost. */
uint64_t teacher_measure_cost(const Teacher *teacher);

/* How a teacher with a fixed target picks a counterexample. */
typedef struct Strategy {
    const char *name, *usage, *summary;
    bool for_vectors, for_words;
    Order order;
    uint32_t extra_comparisons; /* its work beyond one comparison of the two concepts, at most */
    bool searches_one_side;     /* it also runs the search behind subset queries */
    /* Reads the parameters, or is NULL. */
    bool (*configure)(const Spec *spec, Preference *preference, Error *error);
    /* Like Representation.differ. */
    bool (*differ)(const Target *target, const Concept *hypothesis, const Preference *preference,
                   Points *found);
} Strategy;

typedef struct Adversary {
    const char *name, *usage, *summary;
    Teacher *(*create)(const Spec *spec, const char *seed, Error *error);
} Adversary;

/* Both end with NULL. */
extern const Strategy *const strategy_table[];
extern const Adversary *const adversary_table[];
