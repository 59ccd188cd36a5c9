#include "tests/support/formulas.h"
#include "tests/support/local_oracle.h"

#include <criterion/criterion.h>

static void learn(const Formula *formula, void *) {
    Error error = {};
    g_autoptr(Target) target =
        target_new(&class_read_once, &(Domain){.n = formula->n}, formula_copy(formula));
    g_autoptr(Teacher) teacher = teacher_for_target(target, nullptr, "1", &error);
    Counts counts = learn_exactly(learner_named("brute-force", &error), nullptr, teacher, nullptr);
    g_assert(counts_total(&counts) == 1U << formula->n && counts.requests == 1);
}

Test(brute_force, learns_every_formula_of_four_variables_in_one_request) {
    cr_assert_gt(formulas_each(4, false, learn, nullptr), 1000);
}
