/* Concept classes, their generators, and targets: a concept with its domain and the class promised of it. */
#pragma once

#include "common/concept.h"
#include "common/query.h"
#include "common/spec.h"

typedef struct ConceptClass ConceptClass;

typedef struct Generator {
    const char *name;  /* "random", which a spec writes after the class: read-once/random:n=64 */
    const char *usage; /* "n=N[,k=2]"; a key that is not here is refused */
    const char *summary;
    /* Fills `domain` and returns the value, or NULL with `domain` untouched. */
    void *(*generate)(const Spec *spec, const ConceptClass *class, Random *random, Domain *domain,
                      Error *error);
} Generator;

struct ConceptClass {
    const char *name;
    const Representation *representation;
    bool monotone;
    QuerySet queries;
    const Generator *generators; /* ends with a row whose name is NULL */
    /* Checks the promise that the class makes beyond its representation, or is NULL. */
    bool (*admits)(const void *value, Error *error);
};

/* Ends with NULL. */
extern const ConceptClass *const class_table[];
const ConceptClass *class_named(const char *name, Error *error);

/* Immutable and shared. */
typedef struct Target {
    const ConceptClass *class;
    Domain domain;
    Concept secret;
} Target;

/* Copies the domain and takes the value, which the class must admit. */
Target *target_new(const ConceptClass *class, const Domain *domain, void *value);
Target *target_ref(Target *target);
void target_unref(Target *target); /* accepts NULL */
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Target, target_unref)

/* Draws from `CLASS/GENERATOR:...`. A name that is no generator's gives ERROR_UNKNOWN_TARGET. */
Target *target_generate(const Spec *spec, const char *seed, Error *error);
