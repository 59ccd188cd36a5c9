/* DNFs as concepts, and the two DNF classes. */
#include "common/bit_scan.h"
#include "common/dnf/methods.h"
#include "common/json.h"

#include <math.h>

static void *read_text(const cJSON *item, const char *what, const Domain *domain, Error *error) {
    const char *text = json_read_string(item, what, error);
    return text ? dnf_parse(text, domain->n, error) : nullptr;
}

static void *read_hypothesis(const cJSON *hypothesis, const Domain *domain, Error *error) {
    return read_text(hypothesis, "a DNF", domain, error);
}

static void *read_members(const cJSON *file, const Domain *domain, Error *error) {
    return read_text(json_member(file, "formula"), "formula", domain, error);
}

static void write_hypothesis(const void *value, bool, GString *json) {
    g_string_append_c(json, '"');
    dnf_print(value, nullptr, json);
    g_string_append_c(json, '"');
}

static void write_members(const void *value, GString *json) {
    json_write_raw(json, ",\"formula\":");
    write_hypothesis(value, false, json);
}

static void describe(const void *value, const Domain *domain, GString *text) {
    dnf_print(value, domain->variables, text);
}

static void *copy_value(const void *value) {
    return dnf_copy(value);
}

static void free_value(void *value) {
    dnf_free(value);
}

static size_t size(const void *value) {
    const Dnf *dnf = value;
    return bits_ones(dnf->positive, dnf->n) + bits_ones(dnf->negative, dnf->n);
}

static size_t weight(const void *value) {
    const Dnf *dnf = value;
    return dnf->terms.literals.count + sets_count(&dnf->terms) + dnf->n / 4 + 1;
}

/* log2 of the ways to choose `count` of 2^log2_all things, where the latter may be past a double's range. */
static double log2_choose(double log2_all, size_t count) {
    double bits = 0;
    for (size_t i = 0; i < count; i++)
        bits += log2_all + log2(1 - (double)i * exp2(-log2_all)) - log2((double)i + 1);
    return MAX(bits, 0);
}

/* Any choice of terms of one width is a function of its own, so this takes the width with the most choices.
 */
static double counting_bound(const void *value, const Domain *domain, bool) {
    const LiteralSets *terms = &((const Dnf *)value)->terms;
    double most = 1;
    for (size_t start = 0, end = 0; start < sets_count(terms); start = end) {
        size_t width = sets_at(terms, start).size;
        while (end < sets_count(terms) && sets_at(terms, end).size == width)
            end++;
        most = fmax(most, log2_choose(log2_choose(log2(domain->n), width), end - start));
    }
    return most;
}

const Representation dnf_representation = {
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
    .evaluator_new = dnf_evaluator_new,
    .evaluator_free = dnf_evaluator_free,
    .label = dnf_label,
    .possible = dnf_possible,
    .attainable = dnf_attainable,
    .differ = dnf_differ,
    .implies = dnf_implies,
};

static bool admits_monotone(const void *value, Error *error) {
    const Dnf *dnf = value;
    size_t negated = bits_next(dnf->negative, dnf->n, 0);
    return negated == dnf->n ||
           error_set(error, ERROR_BAD_INPUT,
                     "x%zu is negated, so the DNF is not monotone; its class is unate-dnf", negated + 1);
}

const ConceptClass class_monotone_dnf = {
    .name = "monotone-dnf",
    .representation = &dnf_representation,
    .monotone = true,
    .queries = QUERIES_OF_ANY_CLASS | QUERY_BIT(QUERY_RP) | QUERY_BIT(QUERY_CI),
    .generators = dnf_generators,
    .admits = admits_monotone,
};

const ConceptClass class_unate_dnf = {
    .name = "unate-dnf",
    .representation = &dnf_representation,
    .queries = QUERIES_OF_ANY_CLASS | QUERY_BIT(QUERY_RP) | QUERY_BIT(QUERY_CI),
    .generators = dnf_generators,
};
