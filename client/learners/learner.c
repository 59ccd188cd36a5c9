#include "client/learners/learner.h"

#include <string.h>

const Learner *learner_named(const char *name, Error *error) {
    g_autoptr(GString) valid = g_string_new("auto");
    for (const Learner *const *learner = learner_table; *learner; learner++) {
        if (strcmp((*learner)->name, name) == 0)
            return *learner;
        g_string_append_printf(valid, ", %s", (*learner)->name);
    }
    error_set(error, ERROR_BAD_INPUT, "there is no learner \"%.60s\"; the learners are %s", name, valid->str);
    return NULL;
}

static bool learns_class(const Learner *learner, const ConceptClass *class, Error *error) {
    g_autoptr(GString) classes = g_string_new(NULL);
    for (const ConceptClass *const *known = learner->classes; *known; known++) {
        if (*known == class)
            return true;
        g_string_append_printf(classes, "%s%s", classes->len ? " and " : "", (*known)->name);
    }
    return error_set(error, ERROR_NOT_LEARNED, "%s does not fit: it learns %s targets, and this one is %s",
                     learner->name, classes->str, class->name);
}

bool learner_fits(const Learner *learner, const LearnerOptions *options G_GNUC_UNUSED,
                  const ConceptClass *class, QuerySet allowed, Error *error) {
    if (!learns_class(learner, class, error))
        return false;
    if ((learner->queries & ~allowed) == 0)
        return true;
    g_autofree char *missing = query_set_text(learner->queries & ~allowed);
    return error_set(error, ERROR_NOT_LEARNED, "%s does not fit: it needs %s, which this run does not allow",
                     learner->name, missing);
}

static const Learner *best_learner(const LearnerOptions *options, const ConceptClass *class, QuerySet allowed,
                                   Error *error) {
    const Learner *best = NULL;
    for (const Learner *const *learner = learner_table; *learner; learner++)
        if ((*learner)->merit > (best ? best->merit : 0) &&
            learner_fits(*learner, options, class, allowed, &(Error){0}))
            best = *learner;
    if (!best) {
        g_autofree char *queries = query_set_text(allowed);
        error_set(error, ERROR_NOT_LEARNED, "no learner fits a %s target with only these queries: %s",
                  class->name, queries);
    }
    return best;
}

const Learner *learner_choose(const char *name, const LearnerOptions *options, const ConceptClass *class,
                              QuerySet allowed, Error *error) {
    if (strcmp(name, "auto") == 0)
        return best_learner(options, class, allowed, error);
    const Learner *learner = learner_named(name, error);
    return learner && learner_fits(learner, options, class, allowed, error) ? learner : NULL;
}

bool learner_run(const Learner *learner, const LearnerOptions *options, Oracle *oracle, Concept *result,
                 Error *error) {
    return learner->learn(oracle, options, result, error);
}
