#include "tests/support/formulas.h"

#include <criterion/criterion.h>
#include <math.h>

typedef struct Outline {
    const char *shape;
    uint32_t leaves, least_widest, most_widest, least_depth, most_depth;
    NodeKind root; /* NODE_LITERAL for either gate */
} Outline;

Test(generators, outlines_at_1024_variables) {
    static const Outline outlines[] = {
        {"random", 1024, 4, 4, 8, 30, NODE_LITERAL},    {"bushy", 1024, 20, 24, 3, 12, NODE_LITERAL},
        {"balanced", 1024, 2, 2, 10, 10, NODE_LITERAL}, {"ladder", 1024, 2, 2, 1023, 1023, NODE_LITERAL},
        {"tribes", 1024, 32, 32, 2, 2, NODE_OR},        {"pairs-dnf", 1024, 512, 512, 2, 2, NODE_OR},
        {"pairs-cnf", 1024, 512, 512, 2, 2, NODE_AND},  {"sparse", 64, 4, 4, 3, 16, NODE_LITERAL},
    };
    for (const Outline *outline = outlines; outline < outlines + G_N_ELEMENTS(outlines); outline++) {
        g_autoptr(Formula) formula = formulas_generated("read-once", outline->shape, 1024, "1");
        uint32_t depths[2048] = {}, deepest = 0, widest = 0, negated = 0;
        for (uint32_t i = formula->node_count; i-- > 0;) {
            const FormulaNode *node = &formula->nodes[i];
            depths[i] = node->parent == NO_NODE ? 0 : depths[node->parent] + 1;
            deepest = MAX(deepest, depths[i]);
            widest = MAX(widest, node->fan_in);
            negated += node->literal < 0;
        }
        cr_assert_eq(formula_leaf_count(formula), outline->leaves, "%s", outline->shape);
        cr_assert(outline->least_widest <= widest && widest <= outline->most_widest, "%s", outline->shape);
        cr_assert(outline->least_depth <= deepest && deepest <= outline->most_depth, "%s", outline->shape);
        cr_assert(!outline->root || formula->nodes[formula->node_count - 1].kind == outline->root);
        cr_assert(negated > outline->leaves / 4 && negated < outline->leaves * 3 / 4);
    }
}

Test(generators, small_sizes_keep_the_promise_and_follow_the_seed) {
    for (const Generator *generator = class_read_once.generators; generator->name; generator++) {
        for (uint32_t n = 1; n <= 70; n++) {
            g_autoptr(Formula) one = formulas_generated("monotone-read-once", generator->name, n, "1");
            g_autoptr(Formula) same = formulas_generated("monotone-read-once", generator->name, n, "1");
            g_autoptr(Formula) other = formulas_generated("monotone-read-once", generator->name, n, "2");
            cr_assert(class_monotone_read_once.admits(one, &(Error){}));
            cr_assert(formula_leaf_count(one) == n || g_str_equal(generator->name, "sparse"));
            cr_assert(formula_equal(one, same));
            cr_assert(n < 48 || !formula_equal(one, other));
        }
    }
}

typedef struct Census {
    bool monotone;
    double functions[6], bounds[6]; /* by the number of variables that occur */
} Census;

static void count_function(const Formula *formula, void *context) {
    Census *census = context;
    uint32_t leaves = formula_leaf_count(formula);
    census->functions[leaves]++;
    census->bounds[leaves] =
        formula_representation.counting_bound(formula, &(Domain){.n = formula->n}, census->monotone);
}

Test(counting_bound, is_the_logarithm_of_a_census) {
    for (uint32_t kind = 0; kind < 10; kind++) {
        uint32_t n = 1 + kind / 2;
        Census census = {.monotone = kind % 2};
        formulas_each(n, census.monotone, count_function, &census);
        for (uint32_t leaves = 0; leaves <= n; leaves++)
            cr_assert_float_eq(census.bounds[leaves], log2(census.functions[leaves]), 1e-9);
    }
}

static double bound_at(uint32_t n) {
    g_autoptr(Formula) formula = formulas_generated("monotone-read-once", "ladder", n, "1");
    return formula_representation.counting_bound(formula, &(Domain){.n = n}, true);
}

Test(counting_bound, the_asymptotic_form_joins_the_exact_one) {
    for (uint32_t n = 120; n < 136; n++)
        cr_assert_float_eq(bound_at(n + 1) - bound_at(n), bound_at(n) - bound_at(n - 1), 0.02);
}
