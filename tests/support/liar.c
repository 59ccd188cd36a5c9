#include "tests/support/liar.h"

static bool ask_liar(Oracle *oracle, const Query *query, Answer *answer, Error *error) {
    Liar *liar = (Liar *)oracle;
    if (!oracle_ask(liar->honest, query, answer, error))
        return false;
    if (query->kind == QUERY_EQ && (answer->holds || random_below(liar->random, liar->rarity) == 0)) {
        answer_reset(answer, &oracle->domain);
        answer->holds = random_below(liar->random, 4) == 0;
        if (!answer->holds) {
            random_bits(liar->random, vectors_add(&answer->points.vectors, NULL), oracle->domain.n);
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
