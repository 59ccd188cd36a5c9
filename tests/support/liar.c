#include "tests/support/liar.h"

static void add_random_point(Random *random, const Domain *domain, Points *points) {
    if (!domain->alphabet) {
        random_bits(random, vectors_add(&points->vectors, NULL), domain->n);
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
