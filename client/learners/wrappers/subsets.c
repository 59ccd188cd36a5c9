#include "client/learners/wrappers/wrappers.h"

#include "common/dfa/dfa.h"
#include "common/json.h"

/* State 0 is the dead one, and state i + 1 has read i symbols of the word. */
static Concept only_word(Word word, uint32_t k) {
    Dfa *dfa = dfa_new((uint32_t)word.length + 2, k);
    dfa->start = 1;
    for (uint32_t i = 0; i < word.length; i++)
        dfa->delta[(size_t)(i + 1) * k + word.symbols[i]] = i + 2;
    dfa->accepts[word.length + 1] = 1;
    return dfa_concept(dfa);
}

/* A conjunction of n literals, which every representation over vectors reads from the same text. */
static Concept only_vector(const uint64_t *vector, const Oracle *oracle, Error *error) {
    g_autoptr(GString) text = g_string_new(nullptr);
    for (uint32_t i = 0; i < oracle->domain.n; i++) {
        json_write_raw(text, i > 0 ? "&" : "");
        json_write_raw(text, bit_get(vector, i) ? "x" : "!x");
        json_write_integer(text, i + 1);
    }
    const Representation *representation = oracle->class->representation;
    cJSON item = {.type = cJSON_String, .valuestring = text->str};
    return (Concept){representation, representation->read(&item, &oracle->domain, error)};
}

static bool give_up(Error *error) {
    return error_set(error, ERROR_NOT_LEARNED,
                     "the server reached its work limit on a subset or superset query");
}

static bool ask_membership(Oracle *inner, const Points *points, Answer *answer, Error *error) {
    g_auto(Answer) verdict = {};
    const Names *alphabet = inner->domain.alphabet;
    for (size_t i = 0; i < points_count(points); i++) {
        g_auto(Concept) single = alphabet ? only_word(words_at(&points->words, i), alphabet->count)
                                          : only_vector(vectors_at(&points->vectors, i), inner, error);
        if (!single.value ||
            !oracle_ask(inner, &(Query){QUERY_SUBSET, .hypothesis = &single}, &verdict, error))
            return false;
        if (verdict.unknown)
            return give_up(error);
        array_push(&answer->labels, verdict.holds);
    }
    return true;
}

/* One side may be too hard to settle while the other has a counterexample. */
static bool ask_equivalence(Oracle *inner, const Concept *hypothesis, Answer *answer, Error *error) {
    bool unsettled = false;
    for (QueryKind kind = QUERY_SUBSET; kind <= QUERY_SUPERSET; kind++) {
        if (!oracle_ask(inner, &(Query){kind, .hypothesis = hypothesis}, answer, error))
            return false;
        if (!answer->holds && !answer->unknown)
            return true;
        unsettled |= answer->unknown;
    }
    return !unsettled || give_up(error);
}

static bool ask(Oracle *oracle, const Query *query, Answer *answer, Error *error) {
    SubsetOracle *self = (SubsetOracle *)oracle;
    if (query->kind == QUERY_MQ && !(self->direct & QUERY_BIT(QUERY_MQ)))
        return ask_membership(self->inner, query->points, answer, error);
    if (query->kind == QUERY_EQ && !(self->direct & QUERY_BIT(QUERY_EQ)))
        return ask_equivalence(self->inner, query->hypothesis, answer, error);
    return oracle_ask(self->inner, query, answer, error);
}

QuerySet subset_oracle_queries(QuerySet direct) {
    if (!(direct & QUERY_BIT(QUERY_SUBSET)))
        return direct;
    return direct | QUERY_BIT(QUERY_MQ) | (direct & QUERY_BIT(QUERY_SUPERSET) ? QUERY_BIT(QUERY_EQ) : 0);
}

SubsetOracle subset_oracle(Oracle *inner, QuerySet direct) {
    /* The smallest counterexample of one label need not be the smallest of all. */
    const char *strategy = direct & QUERY_BIT(QUERY_EQ) ? inner->strategy : "arbitrary";
    return (SubsetOracle){
        {ask, inner->class, inner->domain, subset_oracle_queries(direct), strategy}, inner, direct};
}
