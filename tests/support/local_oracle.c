#include "tests/support/local_oracle.h"

#include <criterion/criterion.h>

static bool ask_teacher(Oracle *oracle, const Query *query, Answer *answer, Error *error) {
    LocalOracle *local = (LocalOracle *)oracle;
    if (!(oracle->queries & QUERY_BIT(query->kind)))
        return error_set(error, ERROR_NOT_ALLOWED, "%s is not allowed", query_kinds[query->kind].name);
    if (!budget_covers(&local->budget, &local->counts, query, error))
        return false;
    teacher_answer(local->teacher, query, answer);
    counts_add(&local->counts, query, answer);
    return true;
}

LocalOracle local_oracle(Teacher *teacher) {
    return (LocalOracle){
        .oracle = {ask_teacher, teacher->class, teacher->domain, teacher->queries, teacher->strategy},
        .teacher = teacher,
        .budget = budget_unlimited(),
    };
}

static void fail_on(Teacher *teacher, const Learner *learner, const char *cause) {
    g_autoptr(Target) target = teacher->methods->witness(teacher);
    g_autoptr(GString) text = g_string_new(nullptr);
    target->secret.representation->write(target->secret.value, false, text);
    cr_assert_fail("%s under %s, seed %s: %s; the target is %.2000s", learner->name, teacher->strategy,
                   teacher->seed, cause, text->str);
}

Counts learn_exactly(const Learner *learner, const LearnerOptions *options, Teacher *teacher,
                     Concept *result) {
    LocalOracle local = local_oracle(teacher);
    local.oracle.queries &= learner->queries;
    Concept learned = {};
    Error error = {};
    if (!learner->learn(&local.oracle, options ? options : &(LearnerOptions){}, &learned, &error))
        fail_on(teacher, learner, error.message);
    if (!teacher->methods->judge(teacher, &learned))
        fail_on(teacher, learner, "the result is wrong");

    Budget ceiling = budget_unlimited();
    if (learner->bound)
        learner->bound(&teacher->domain, &learned, local.counts.longest_counterexample, &ceiling);
    for (QueryKind kind = 0; kind < QUERY_KINDS; kind++)
        if (local.counts.queries[kind] > ceiling.queries[kind])
            fail_on(teacher, learner, "a count is past its bound");

    if (result)
        *result = learned;
    else
        concept_clear(&learned);
    return local.counts;
}
