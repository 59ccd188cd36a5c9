#include "client/learners/learner.h"

#include "client/learners/wrappers/wrappers.h"

#include <stdckdint.h>
#include <string.h>

constexpr QuerySet MQ_AND_EQ = QUERY_BIT(QUERY_MQ) | QUERY_BIT(QUERY_EQ);

const Learner *learner_named(const char *name, Error *error) {
    g_autoptr(GString) valid = g_string_new("auto");
    for (const Learner *const *learner = learner_table; *learner; learner++) {
        if (strcmp((*learner)->name, name) == 0)
            return *learner;
        g_string_append_printf(valid, ", %s", (*learner)->name);
    }
    error_set(error, ERROR_BAD_INPUT, "there is no learner \"%.60s\"; the learners are %s", name, valid->str);
    return nullptr;
}

static bool learns_class(const Learner *learner, const ConceptClass *class, Error *error) {
    g_autoptr(GString) classes = g_string_new(nullptr);
    for (const ConceptClass *const *known = learner->classes; *known; known++) {
        if (*known == class)
            return true;
        g_string_append_printf(classes, "%s%s", classes->len ? " and " : "", (*known)->name);
    }
    return error_set(error, ERROR_NOT_LEARNED, "%s does not fit: it learns %s targets, and this one is %s",
                     learner->name, classes->str, class->name);
}

/* What stands in for EQs under these options, if anything. */
static QuerySet sample_queries(const LearnerOptions *options) {
    return options->online_rounds ? QUERY_BIT(QUERY_SHOW) | QUERY_BIT(QUERY_PREDICT)
           : options->epsilon > 0 ? QUERY_BIT(QUERY_EX)
                                  : 0;
}

/* The kinds that may reach the teacher. Every wrapper is for learners that ask MQs and EQs. */
static QuerySet direct_queries(const LearnerOptions *options, QuerySet allowed) {
    if (options->via_subsets)
        allowed &= ~MQ_AND_EQ;
    return options->via_subsets || sample_queries(options) ? allowed & QUERIES_OF_ANY_CLASS : allowed;
}

/* Corollary 12 also makes up for MQs and EQs that the run does not allow. */
static bool needs_subsets(const Learner *learner, const LearnerOptions *options, QuerySet allowed) {
    QuerySet sampled = sample_queries(options) ? QUERY_BIT(QUERY_EQ) : 0;
    return learner->queries & ~sampled & ~direct_queries(options, allowed);
}

bool learner_fits(const Learner *learner, const LearnerOptions *options, const ConceptClass *class,
                  QuerySet allowed, Error *error) {
    if (!learns_class(learner, class, error))
        return false;
    QuerySet samples = sample_queries(options);
    QuerySet needed = samples ? (learner->queries & ~QUERY_BIT(QUERY_EQ)) | samples : learner->queries;
    QuerySet lacking = needed & ~subset_oracle_queries(direct_queries(options, allowed));
    if (!lacking)
        return true;
    g_autofree char *missing = query_set_text(lacking);
    return error_set(error, ERROR_NOT_LEARNED, "%s does not fit: it needs %s, which %s", learner->name,
                     missing, lacking & allowed ? "these options rule out" : "this run does not allow");
}

/* Subset queries cost a round trip each, so a learner that does without them comes first. */
static int rank(const Learner *learner, const LearnerOptions *options, QuerySet allowed) {
    enum { ABOVE_ANY_MERIT = 1 << 16 };
    return learner->merit + (needs_subsets(learner, options, allowed) ? 0 : ABOVE_ANY_MERIT);
}

static const Learner *best_learner(const LearnerOptions *options, const ConceptClass *class, QuerySet allowed,
                                   Error *error) {
    const Learner *best = nullptr;
    for (const Learner *const *learner = learner_table; *learner; learner++)
        if ((*learner)->merit > 0 && learner_fits(*learner, options, class, allowed, &(Error){}) &&
            (!best || rank(*learner, options, allowed) > rank(best, options, allowed)))
            best = *learner;
    if (!best) {
        g_autofree char *queries = query_set_text(allowed);
        error_set(error, ERROR_NOT_LEARNED, "no learner fits a %s target with %sonly these queries: %s",
                  class->name, options->via_subsets || sample_queries(options) ? "these options and " : "",
                  queries);
    }
    return best;
}

const Learner *learner_choose(const char *name, const LearnerOptions *options, const ConceptClass *class,
                              QuerySet allowed, Error *error) {
    if (strcmp(name, "auto") == 0)
        return best_learner(options, class, allowed, error);
    const Learner *learner = learner_named(name, error);
    return learner && learner_fits(learner, options, class, allowed, error) ? learner : nullptr;
}

bool learner_run(const Learner *learner, const LearnerOptions *options, Oracle *oracle, Concept *result,
                 Error *error) {
    SubsetOracle subsets = subset_oracle(oracle, direct_queries(options, oracle->queries));
    if (needs_subsets(learner, options, oracle->queries))
        oracle = &subsets.oracle;
    if (!sample_queries(options))
        return learner->learn(oracle, options, result, error);

    SampleOracle sampler = options->online_rounds ? online_oracle(oracle, options->online_rounds)
                                                  : pac_oracle(oracle, options->epsilon, options->delta);
    return sample_oracle_learn(&sampler, learner, options, result, error);
}

/* Moves the ceiling on one kind of query to the kinds that ask it instead. */
static void transfer(Budget *ceiling, QueryKind from, QuerySet to) {
    uint64_t moved = ceiling->queries[from];
    ceiling->queries[from] = BUDGET_UNLIMITED;
    for (QueryKind kind = 0; kind < QUERY_KINDS; kind++)
        if (to & QUERY_BIT(kind) && ckd_add(&ceiling->queries[kind], ceiling->queries[kind], moved))
            ceiling->queries[kind] = BUDGET_UNLIMITED;
}

void learner_bound(const Learner *learner, const LearnerOptions *options, const Oracle *oracle,
                   const Concept *learned, uint64_t longest_counterexample, Budget *ceiling) {
    *ceiling = budget_unlimited();
    if (!learner->bound)
        return;
    learner->bound(&oracle->domain, learned, longest_counterexample, ceiling);
    if (sample_queries(options)) {
        /* A ceiling on MQs may rest on the longest counterexample, which the server has not counted. */
        uint64_t mistakes = learner->queries & QUERY_BIT(QUERY_EQ) ? ceiling->queries[QUERY_EQ] : 0;
        *ceiling = budget_unlimited();
        ceiling->queries[QUERY_EQ] = options->online_rounds ? mistakes : BUDGET_UNLIMITED;
        return;
    }
    QuerySet simulated = learner->queries & ~direct_queries(options, oracle->queries);
    if (simulated)
        ceiling->queries[QUERY_SUBSET] = 0;
    if (simulated & QUERY_BIT(QUERY_MQ))
        transfer(ceiling, QUERY_MQ, QUERY_BIT(QUERY_SUBSET));
    if (simulated & QUERY_BIT(QUERY_EQ)) {
        ceiling->queries[QUERY_SUPERSET] = 0;
        transfer(ceiling, QUERY_EQ, QUERY_BIT(QUERY_SUBSET) | QUERY_BIT(QUERY_SUPERSET));
    }
}

bool learner_settles_for(const LearnerOptions *options, const Measurement *measured) {
    return options->online_rounds ||
           (options->epsilon > 0 && measured->samples > 0 && measurement_error(measured) <= options->epsilon);
}
