/* Formulas as concepts, and the two read-once classes. */
#include "common/formula/methods.h"
#include "common/json.h"

#include <math.h>

static void *read_text(const cJSON *item, const char *what, const Domain *domain, Error *error) {
    const char *text = json_read_string(item, what, error);
    return text ? formula_parse(text, domain->n, error) : nullptr;
}

static void *read_hypothesis(const cJSON *hypothesis, const Domain *domain, Error *error) {
    return read_text(hypothesis, "a formula", domain, error);
}

static void *read_members(const cJSON *file, const Domain *domain, Error *error) {
    return read_text(json_member(file, "formula"), "formula", domain, error);
}

static void write_hypothesis(const void *value, bool, GString *json) {
    g_string_append_c(json, '"');
    formula_print(value, nullptr, json);
    g_string_append_c(json, '"');
}

static void write_members(const void *value, GString *json) {
    json_write_raw(json, ",\"formula\":");
    write_hypothesis(value, false, json);
}

static void describe(const void *value, const Domain *domain, GString *text) {
    formula_print(value, domain->variables, text);
}

static void *copy_value(const void *value) {
    return formula_copy(value);
}

static void free_value(void *value) {
    formula_free(value);
}

static size_t size(const void *value) {
    return formula_leaf_count(value);
}

static size_t weight(const void *value) {
    return MAX(((const Formula *)value)->node_count, 1);
}

/* log2 of the number of trees on k >= 2 labelled leaves with no node of one child (Schroeder's fourth
 * problem). */
static double log2_trees(uint32_t k) {
    enum { EXACT_LEAVES = 128 };
    if (k > EXACT_LEAVES)
        return (k - 1) * log2(k) - k * M_LOG2E - (k - 0.5) * log2(2 * M_LN2 - 1) - 0.5;
    double trees[EXACT_LEAVES + 1] = {0, 1, 1};
    for (uint32_t m = 2; m < k; m++) {
        double ways = m;
        trees[m + 1] = (m + 2) * trees[m];
        for (uint32_t j = 2; j < m; j++) {
            ways = ways * (m - j + 1) / j;
            trees[m + 1] += 2 * ways * trees[j] * trees[m - j + 1];
        }
    }
    return log2(trees[k]);
}

/* It chooses the variables, their signs, a tree, and the gate at its root. There are two constants. */
static double counting_bound(const void *value, const Domain *domain, bool monotone) {
    uint32_t k = formula_leaf_count(value);
    double bits = k == 0 ? 1 : k == 1 ? 0 : 1 + log2_trees(k);
    for (uint32_t i = 0; i < MIN(k, domain->n - k); i++)
        bits += log2((double)(domain->n - i) / (i + 1));
    return monotone ? bits : bits + k;
}

const Representation formula_representation = {
    .read = read_hypothesis,
    .write = write_hypothesis,
    .members = (const char *const[]){"formula", nullptr},
    .read_members = read_members,
    .write_members = write_members,
    .describe = describe,
    .copy = copy_value,
    .free = free_value,
    .size = size,
    .weight = weight,
    .counting_bound = counting_bound,
    .evaluator_new = formula_evaluator_new,
    .evaluator_free = formula_evaluator_free,
    .label = formula_label,
    .possible = formula_possible,
    .attainable = formula_attainable,
    .differ = formula_differ,
};

static bool admits_monotone(const void *value, Error *error) {
    const Formula *formula = value;
    for (uint32_t i = 0; i < formula->node_count; i++)
        if (formula->nodes[i].literal < 0)
            return error_set(error, ERROR_BAD_INPUT,
                             "x%d is negated, so the formula is not monotone; its class is read-once",
                             -formula->nodes[i].literal);
    return true;
}

const ConceptClass class_read_once = {
    .name = "read-once",
    .representation = &formula_representation,
    .queries = QUERIES_OF_ANY_CLASS | QUERY_BIT(QUERY_RP) | QUERY_BIT(QUERY_CI),
    .generators = formula_generators,
};

const ConceptClass class_monotone_read_once = {
    .name = "monotone-read-once",
    .representation = &formula_representation,
    .monotone = true,
    .queries = QUERIES_OF_ANY_CLASS | QUERY_BIT(QUERY_RP) | QUERY_BIT(QUERY_CI),
    .generators = formula_generators,
    .admits = admits_monotone,
};
