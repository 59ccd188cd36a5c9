/* Phase 2. The tree stands still, so no newcomer's queries depend on another's answers. */
#include "client/learners/frugal_rp/phases.h"

/* The first two literals need no search. */
static bool plant(Learning *learning, Newcomer *newcomer, Error *error) {
    Parties *parties = &learning->parties;
    uint32_t root = learning->tree.root;
    if (root != NO_NODE) {
        Literal pair[] = {tree_at(&learning->tree, root)->literal, newcomer->literal};
        sets_add(&parties->batch, (LiteralSet){pair, 2});
        if (!parties_ask(parties, error))
            return false;
    }
    insert_over(learning, newcomer, &root, 1, root != NO_NODE && !parties->answer.labels.items[0]);
    return true;
}

static void start_party(Learning *learning, Newcomer *wave, size_t count, bool presumed) {
    Newcomers members = {};
    for (size_t i = 0; i < count; i++)
        if (wave[i].state == (presumed ? PRESUMED : PRESENT))
            array_push(&members, &wave[i]);
    if (members.count > 0)
        parties_start(&learning->parties, members.items, members.count);
    array_free(&members);
}

static void learn_prior(Prior *prior, const Tree *tree, const Newcomers *placed) {
    for (size_t i = 0; i < placed->count; i++) {
        const Place *place = &placed->items[i]->place;
        prior->landed[prior_kind(tree, place_site(place))]
                     [place->odd.count > 1 ? LANDS_OVER_SEVERAL : LANDS_ALONE]++;
    }
    if (placed->count > 0)
        prior_renew(prior, tree, placed->count);
}

bool search_together(Learning *learning, Newcomer *wave, size_t count, Error *error) {
    for (size_t i = 0; i < count && learning->inserted < 2; i++)
        if (wave[i].state == PRESENT && !plant(learning, &wave[i], error))
            return false;
    start_party(learning, wave, count, false);
    start_party(learning, wave, count, true);
    if (!parties_run(&learning->parties, error))
        return false;
    /* Those that cover something go first: at one host they seldom need to be compared with each other. */
    for (int is_child = 0; is_child < 2; is_child++)
        for (size_t i = 0; i < count; i++)
            if (wave[i].state == PRESENT && (wave[i].place.odd.count == 0) == is_child)
                array_push(&learning->pending, &wave[i]);
    learn_prior(&learning->parties.prior, &learning->tree, &learning->pending);
    return true;
}
