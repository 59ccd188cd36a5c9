/*
 * Phase 3. Each insertion may leave the places near it out of date. In each step the first few newcomers of
 * every site, its leads, search what has grown round them; more would only have to search again. Then every
 * newcomer whose place is clear goes in. The first always is, so the steps end.
 */
#include "client/learners/frugal_rp/phases.h"

typedef struct Acquaintance {
    Newcomer *other;
    bool adjacent;
} Acquaintance;

void insert_over(Learning *learning, Newcomer *newcomer, const uint32_t *covered, size_t count,
                 bool decider) {
    uint32_t leaf = tree_add_literals(&learning->tree, &newcomer->literal, 1, false);
    if (learning->inserted++ == 0)
        learning->tree.root = leaf;
    else
        tree_attach(&learning->tree, covered, count, leaf, decider);
    newcomer->state = INSERTED;
    for (size_t i = 0; i < newcomer->acquaintances.count; i++) {
        Acquaintance known = newcomer->acquaintances.items[i];
        array_push(&known.other->place.facts, (Fact){leaf, known.adjacent});
    }
}

static void insert_at_place(Learning *learning, Newcomer *newcomer) {
    const Place *place = &newcomer->place;
    bool decider = tree_at(&learning->tree, place->host)->decider;
    if (place->odd.count == 0)
        insert_over(learning, newcomer, &place->host, 1, decider);
    else
        insert_over(learning, newcomer, place->odd.items, place->odd.count, !decider);
}

static bool is_up_to_date(const Learning *learning, const Newcomer *newcomer) {
    return newcomer->place.age == tree_size(&learning->tree);
}

static bool search_leads(Learning *learning, Error *error) {
    g_autofree uint32_t *crowds = g_new0(uint32_t, tree_size(&learning->tree));
    for (size_t i = 0; i < learning->pending.count; i++) {
        Newcomer *newcomer = learning->pending.items[i];
        if (crowds[place_site(&newcomer->place)]++ < learning->pace->leads &&
            !is_up_to_date(learning, newcomer))
            parties_start(&learning->parties, &newcomer, 1);
    }
    return parties_run(&learning->parties, error);
}

typedef struct Lead {
    Newcomer *newcomer;
    const struct Lead *earlier; /* of the same site */
    uint32_t rank;              /* among those, from 0 */
} Lead;

static void pair_with_all(Newcomer *newcomer, const Lead *last, Newcomers *pairs) {
    for (; last; last = last->earlier) {
        array_push(pairs, newcomer);
        array_push(pairs, last->newcomer);
    }
}

/* Lists, two by two, the leads that share a site, and those whose sites are parent and child. */
static Newcomers likely_rivals(const Learning *learning) {
    const Tree *tree = &learning->tree;
    g_autofree Lead *leads = g_new(Lead, learning->pending.count);
    g_autofree const Lead **last = g_new0(const Lead *, tree_size(tree)); /* by site */
    Newcomers pairs = {};
    size_t count = 0;
    for (size_t i = 0; i < learning->pending.count; i++) {
        Newcomer *newcomer = learning->pending.items[i];
        uint32_t site = place_site(&newcomer->place), rank = last[site] ? last[site]->rank + 1 : 0;
        if (!is_up_to_date(learning, newcomer) || rank == learning->pace->leads)
            continue;
        pair_with_all(newcomer, last[site], &pairs);
        leads[count] = (Lead){newcomer, last[site], rank};
        last[site] = &leads[count++];
    }
    for (size_t i = 0; i < count; i++) {
        uint32_t parent = tree_at(tree, place_site(&leads[i].newcomer->place))->parent;
        if (parent != NO_NODE)
            pair_with_all(leads[i].newcomer, last[parent], &pairs);
    }
    return pairs;
}

/* Asks in one batch what the leads would otherwise ask one insertion at a time, and some more. */
static bool introduce_leads(Learning *learning, Error *error) {
    Parties *parties = &learning->parties;
    Newcomers pairs = likely_rivals(learning);
    for (size_t i = 0; i < pairs.count; i += 2) {
        LiteralSet pair = {(Literal[]){pairs.items[i]->literal, pairs.items[i + 1]->literal}, 2};
        sets_add(&parties->batch, pair);
        sets_add(&learning->introduced, pair);
    }
    bool answered = parties_ask(parties, error);
    for (size_t i = 0; answered && i < pairs.count; i += 2) {
        bool adjacent = parties->answer.labels.items[i / 2];
        array_push(&pairs.items[i]->acquaintances, (Acquaintance){pairs.items[i + 1], adjacent});
        array_push(&pairs.items[i + 1]->acquaintances, (Acquaintance){pairs.items[i], adjacent});
        array_push(&learning->adjacent, adjacent);
    }
    array_free(&pairs);
    return answered;
}

/* Behind a newcomer that has to wait, the others of its site are not even tried. */
static void insert_the_clear(Learning *learning) {
    g_autofree uint64_t *blocked = g_new0(uint64_t, bits_blocks(tree_size(&learning->tree)));
    size_t kept = 0;
    for (size_t i = 0; i < learning->pending.count; i++) {
        Newcomer *newcomer = learning->pending.items[i];
        uint32_t site = place_site(&newcomer->place);
        if (is_up_to_date(learning, newcomer) ||
            (!bit_get(blocked, site) && parties_place_unasked(&learning->parties, newcomer))) {
            insert_at_place(learning, newcomer);
        } else {
            bit_put(blocked, site, true);
            learning->pending.items[kept++] = newcomer;
        }
    }
    learning->pending.count = kept;
}

bool settle(Learning *learning, Error *error) {
    while (learning->pending.count > 0) {
        if (!search_leads(learning, error) ||
            (learning->pace->leads > 1 && !introduce_leads(learning, error)))
            return false;
        insert_the_clear(learning);
    }
    return true;
}
