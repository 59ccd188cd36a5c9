#include "tests/support/liar.h"

#include "tests/support/formulas.h"

#include <criterion/criterion.h>

static void add_random_point(Random *random, const Domain *domain, Points *points) {
    if (!domain->alphabet) {
        random_bits(random, vectors_add(&points->vectors, nullptr), domain->n);
        return;
    }
    for (uint32_t length = random_below(random, 8); length > 0; length--)
        array_push(&points->words.symbols, (Symbol)random_below(random, domain->alphabet->count));
    words_end(&points->words);
}

static bool ask_liar(Oracle *oracle, const Query *query, Answer *answer, Error *error) {
    Liar *liar = (Liar *)oracle;
    if (!oracle_ask(liar->honest, query, answer, error))
        return false;
    if (query->kind == QUERY_EQ && (answer->holds || random_below(liar->random, liar->rarity) == 0)) {
        answer_reset(answer, &oracle->domain);
        answer->holds = random_below(liar->random, 4) == 0;
        if (!answer->holds) {
            add_random_point(liar->random, &oracle->domain, &answer->points);
            array_push(&answer->labels, random_bit(liar->random));
        }
    }
    for (size_t i = 0; i < answer->labels.count; i++)
        if (random_below(liar->random, liar->rarity) == 0)
            answer->labels.items[i] = random_bit(liar->random);
    return true;
}

Liar liar_over(Oracle *honest, Random *random, uint32_t rarity) {
    Liar liar = {*honest, honest, random, rarity};
    liar.oracle.ask = ask_liar;
    return liar;
}

typedef struct Notes {
    Oracle oracle;
    Oracle *teacher;
    Points points;
    LiteralSets sets;
    ByteArray labels;
} Notes;

static bool ask_and_note(Oracle *oracle, const Query *query, Answer *answer, Error *error) {
    Notes *notes = (Notes *)oracle;
    bool answered = oracle_ask(notes->teacher, query, answer, error);
    const Points *points = query->kind == QUERY_MQ ? query->points : &answer->points;
    for (size_t i = 0; answered && i < points_count(points); i++) {
        points_add(&notes->points, points, i);
        array_push(&notes->labels, answer->labels.items[i]);
    }
    for (size_t i = 0; answered && query->kind == QUERY_RP && i < sets_count(query->sets); i++) {
        sets_add(&notes->sets, sets_at(query->sets, i));
        array_push(&notes->labels, answer->labels.items[i]);
    }
    return answered;
}

static size_t disagreements(const Notes *notes, const Formula *formula) {
    g_autofree uint8_t *labels = g_malloc0(notes->labels.count + 1);
    for (size_t i = 0; i < points_count(&notes->points); i++)
        labels[i] = formulas_brute_value(formula, vectors_at(&notes->points.vectors, i));
    void *evaluator = formula_representation.evaluator_new(formula);
    formula_representation.possible(evaluator, &notes->sets, labels);
    formula_representation.evaluator_free(evaluator);
    size_t count = 0;
    for (size_t i = 0; i < notes->labels.count; i++)
        count += labels[i] != notes->labels.items[i];
    return count;
}

bool learner_refuses(const Learner *learner, const LearnerOptions *options, Oracle *teacher, size_t *labels) {
    Notes notes = {*teacher, teacher, .points.vectors.n = teacher->domain.n};
    notes.oracle.ask = ask_and_note;
    g_auto(Concept) result = {};
    Error error = {};
    bool learned = learner->learn(&notes.oracle, options, &result, &error);
    cr_assert(learned || error.code == ERROR_NOT_LEARNED, "%s", error.message);
    cr_assert(!learned || disagreements(&notes, result.value) == 0);
    *labels = notes.labels.count;
    points_free(&notes.points);
    sets_free(&notes.sets);
    array_free(&notes.labels);
    return !learned;
}
