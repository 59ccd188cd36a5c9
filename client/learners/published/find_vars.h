/* Sections 2.5 and 5.1: Findmin, Findmax and Findvars. */
#pragma once

#include "client/learners/scheduler.h"

/* Each is the value that the term's variables take, and that they force. */
typedef enum TermKind { MAXTERM, MINTERM, TERM_KINDS } TermKind;

/* A zeroed one is empty. */
typedef struct VariableTerms {
    Vectors sets;                /* every term found, as a set of variables */
    uint32_t *index[TERM_KINDS]; /* the paper's M[i] and m[i], as places in `sets` */
    uint64_t *has[TERM_KINDS];   /* the variables whose M[i] and m[i] are not empty */
} VariableTerms;

static inline const uint64_t *term_of(const VariableTerms *terms, TermKind kind, uint32_t variable) {
    return vectors_at(&terms->sets, terms->index[kind][variable]);
}

void variable_terms_clear(VariableTerms *terms);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(VariableTerms, variable_terms_clear)

/*
 * Gives a minterm and a maxterm to each variable that occurs in a nonconstant monotone read-once target, and
 * to no other. With k of them it asks at most (k + 1) n queries. `terms` needs clearing even on failure.
 */
bool find_vars(Scheduler *scheduler, VariableTerms *terms, Error *error);
