#include "tests/support/formulas.h"
#include "tests/support/local_oracle.h"

#include <criterion/criterion.h>

extern const Learner learner_constrained;

static void learn_formula(const Formula *formula, void *) {
    g_autoptr(Target) target =
        target_new(&class_read_once, &(Domain){.n = formula->n}, formula_copy(formula));
    g_autoptr(Teacher) teacher = teacher_for_target(target, nullptr, "1", &(Error){});
    learn_exactly(&learner_constrained, nullptr, teacher, nullptr);
}

Test(constrained, it_learns_every_small_formula) {
    cr_assert_gt(formulas_each(5, false, learn_formula, nullptr), 10000);
}

Test(constrained, it_learns_every_shape_within_its_bound) {
    Random random;
    random_init(&random, "constrained", "test", 0);
    for (uint32_t n = 6; n < 130; n++) {
        g_autoptr(Formula) formula = formulas_random(n, false, &random);
        learn_formula(formula, nullptr);
    }
    for (const Generator *generator = class_read_once.generators; generator->name; generator++) {
        g_autofree char *spec = g_strdup_printf("read-once/%s:n=144", generator->name);
        g_autoptr(Teacher) teacher = teacher_for_spec(spec, nullptr, "1", &(Error){});
        cr_assert(teacher, "%s", spec);
        learn_exactly(&learner_constrained, nullptr, teacher, nullptr);
    }
}

typedef struct Liar {
    Oracle oracle;
    Random random;
} Liar;

static bool answer_at_random(Oracle *oracle, const Query *query, Answer *answer, Error *) {
    for (size_t i = 0; i < query_count(query); i++)
        array_push(&answer->labels, random_below(&((Liar *)oracle)->random, 4) > 0);
    return true;
}

Test(constrained, it_ends_whatever_the_answers) {
    Liar liar = {.oracle = {answer_at_random, &class_read_once, {.n = 7}, QUERY_BIT(QUERY_CI), ""}};
    random_init(&liar.random, "liar", "test", 0);
    for (int i = 0; i < 3000; i++) {
        g_auto(Concept) result = {};
        Error error = {};
        g_assert(learner_run(&learner_constrained, &(LearnerOptions){}, &liar.oracle, &result, &error) ||
                 error.code == ERROR_NOT_LEARNED);
    }
}
