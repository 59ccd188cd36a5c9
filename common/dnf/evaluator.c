/* Answers about points and partial assignments. */
#include "common/dnf/methods.h"

#include <string.h>

typedef struct DnfEvaluator {
    const Dnf *dnf;
    uint64_t marked[]; /* the variables of the set in hand */
} DnfEvaluator;

static bool literal_holds(Literal literal, const uint64_t *vector) {
    return bit_get(vector, literal_variable(literal)) == (literal > 0);
}

bool dnf_value(const Dnf *dnf, const uint64_t *vector) {
    const Literal *literals = dnf->terms.literals.items;
    const size_t *ends = dnf->terms.ends.items;
    for (size_t term = 0, place = 0; term < sets_count(&dnf->terms); place = ends[term++]) {
        while (place < ends[term] && literal_holds(literals[place], vector))
            place++;
        if (place == ends[term])
            return true;
    }
    return false;
}

void *dnf_evaluator_new(const void *value) {
    const Dnf *dnf = value;
    DnfEvaluator *evaluator = g_malloc0(sizeof *evaluator + bits_blocks(dnf->n) * sizeof(uint64_t));
    evaluator->dnf = dnf;
    return evaluator;
}

void dnf_evaluator_free(void *evaluator) {
    g_free(evaluator);
}

void dnf_label(void *evaluator, const Points *points, uint8_t *labels) {
    for (size_t i = 0; i < points->vectors.count; i++)
        labels[i] = dnf_value(((DnfEvaluator *)evaluator)->dnf, vectors_at(&points->vectors, i));
}

static uint32_t use_count(const Dnf *dnf, uint32_t variable) {
    return dnf->use_starts[variable + 1] - dnf->use_starts[variable];
}

static size_t marked_within(LiteralSet term, const uint64_t *marked) {
    size_t count = 0;
    for (size_t i = 0; i < term.size; i++)
        count += bit_get(marked, literal_variable(term.literals[i]));
    return count;
}

/* Only the terms of the set's rarest variable are tried. */
static bool is_part_of_a_term(const Dnf *dnf, LiteralSet set, uint64_t *marked) {
    if (set.size == 0)
        return sets_count(&dnf->terms) > 0;
    uint32_t rarest = literal_variable(set.literals[0]);
    size_t distinct = 0;
    for (size_t i = 0; i < set.size; i++) {
        uint32_t variable = literal_variable(set.literals[i]);
        if (!bit_get(set.literals[i] > 0 ? dnf->positive : dnf->negative, variable))
            return false;
        distinct += !bit_get(marked, variable);
        bit_put(marked, variable, true);
        rarest = use_count(dnf, variable) < use_count(dnf, rarest) ? variable : rarest;
    }
    for (uint32_t use = dnf->use_starts[rarest]; use < dnf->use_starts[rarest + 1]; use++)
        if (marked_within(sets_at(&dnf->terms, dnf->uses[use]), marked) == distinct)
            return true;
    return false;
}

void dnf_possible(void *evaluator, const LiteralSets *sets, uint8_t *labels) {
    DnfEvaluator *state = evaluator;
    for (size_t i = 0; i < sets_count(sets); i++) {
        LiteralSet set = sets_at(sets, i);
        labels[i] = is_part_of_a_term(state->dnf, set, state->marked);
        for (size_t j = 0; j < set.size; j++)
            bit_put(state->marked, literal_variable(set.literals[j]), false);
    }
}

/* The best chance of the value comes with every free variable set for it. */
void dnf_attainable(const void *value, const LiteralSets *sets, bool wanted, uint8_t *labels) {
    const Dnf *dnf = value;
    size_t bytes = bits_blocks(dnf->n) * sizeof(uint64_t);
    g_autofree uint64_t *vector = g_malloc(bytes);
    for (size_t i = 0; i < sets_count(sets); i++) {
        LiteralSet set = sets_at(sets, i);
        memcpy(vector, wanted ? dnf->positive : dnf->negative, bytes);
        for (size_t j = 0; j < set.size; j++)
            bit_put(vector, literal_variable(set.literals[j]), set.literals[j] > 0);
        bool consistent = true;
        for (size_t j = 0; consistent && j < set.size; j++)
            consistent = literal_holds(set.literals[j], vector);
        labels[i] = consistent && dnf_value(dnf, vector) == wanted;
    }
}
