#include "client/learners/frugal_meq/guesses.h"

/* A gate with more children than this is wide. */
enum { WIDEST_SPLIT = 12 };

bool host_is_wide(const Tree *tree, const Group *group) {
    return group->host != NO_NODE && tree_at(tree, group->host)->fan_in > WIDEST_SPLIT;
}

Trace trace_of(const Group *group, const Tree *tree) {
    size_t count = group->members.count;
    IndexArray members = {g_memdup2(group->members.items, count * sizeof(uint32_t)), count, count};
    return (Trace){group->value, members, group->covered.items[0], tree_size(tree)};
}

void guess_park(Learning *run, const Group *group) {
    Guess guess = {.host = group->host, .first = trace_of(group, &run->tree), .piece = TREE_EMPTY};
    guess.piece.root = group_make_piece(run, group, &guess.piece);
    array_push(&run->guesses, guess);
    /* Where one piece hangs there may be more, so the next probe goes there again. */
    for (uint32_t node = guess.first.anchor; node != NO_NODE; node = tree_at(&run->tree, node)->parent)
        run->probed_at[group->value].items[node] = 0;
}

void guesses_drop(Learning *run) {
    for (size_t i = 0; i < run->guesses.count; i++) {
        Guess *guess = &run->guesses.items[i];
        array_free(&guess->first.members);
        for (size_t j = 0; j < guess->later.count; j++)
            array_free(&guess->later.items[j].members);
        array_free(&guess->later);
        tree_free(&guess->piece);
    }
    run->guesses.count = 0;
    for (uint32_t node = 0; node < run->mates.count; node++)
        run->mates.items[node] = node;
}

uint32_t guess_child_of(const Tree *tree, const Guess *guess, uint32_t gate) {
    uint32_t node = guess->first.anchor;
    while (node != guess->host && tree_at(tree, node)->parent != gate)
        node = tree_at(tree, node)->parent;
    return node;
}

uint64_t *guess_context(const Learning *run, const Guess *guess) {
    uint64_t *point = point_copy(run->base, run->n);
    const Tree *tree = &run->tree;
    uint32_t node = guess_child_of(tree, guess, guess->host);
    expose_node(tree, guess->first.age, node, guess->first.anchor, !guess->first.value, point);
    /* Further up, nothing is near the piece, so any leaves will do. */
    for (uint32_t gate; (gate = tree_at(tree, node)->parent) != NO_NODE; node = gate)
        set_siblings(tree, node, !tree_at(tree, gate)->decider, !tree_at(tree, gate)->decider, point);
    return point;
}

bool guess_is_on(const Guess *guess, const uint64_t *point, Cut *scratch) {
    return !cut_find(scratch, &guess->piece, point, guess->first.value);
}

void guess_fill_covered(const Learning *run, const Guess *guess, bool value, uint64_t *point) {
    uint32_t node = guess->first.anchor;
    do {
        tree_fill(&run->tree, node, value, point);
        node = run->mates.items[node];
    } while (node != guess->first.anchor);
}

Formula *guessed_formula(const Learning *run) {
    if (run->guesses.count == 0)
        return tree_formula(&run->tree, run->n, false);
    g_auto(Tree) tree = tree_copy(&run->tree);
    g_autofree uint32_t *joined =
        g_new0(uint32_t, tree_size(&tree)); /* one more than the gate over its ring */
    IndexArray ring = {};
    for (size_t i = 0; i < run->guesses.count; i++) {
        const Trace *first = &run->guesses.items[i].first;
        uint32_t piece = tree_add_copy(&tree, &run->guesses.items[i].piece);
        if (joined[first->anchor]) {
            tree_attach(&tree, &(uint32_t){joined[first->anchor] - 1}, 1, piece, first->value);
            continue;
        }
        ring.count = 0;
        for (uint32_t node = first->anchor; ring.count == 0 || node != first->anchor;
             node = run->mates.items[node])
            array_push(&ring, node);
        uint32_t gate = tree_attach(&tree, ring.items, ring.count, piece, first->value);
        for (size_t j = 0; j < ring.count; j++)
            joined[ring.items[j]] = gate + 1;
    }
    array_free(&ring);
    return tree_formula(&tree, run->n, false);
}

/* Only the topmost covered nodes count, and only the ways to them are walked. */
void guesses_apply(Learning *run, uint64_t *point) {
    if (run->guesses.count == 0)
        return;
    const Tree *tree = &run->tree;
    g_autofree uint64_t *covered = g_new0(uint64_t, bits_blocks(tree_size(tree)));
    g_autofree uint64_t *on_way = g_new0(uint64_t, bits_blocks(tree_size(tree)));
    for (const Guess *guess = run->guesses.items; guess < run->guesses.items + run->guesses.count; guess++) {
        if (!guess_is_on(guess, point, &run->cut))
            continue;
        for (uint32_t node = guess->first.anchor; !bit_get(covered, node); node = run->mates.items[node])
            bit_flip(covered, node);
        for (uint32_t node = guess->host; node != NO_NODE && !bit_get(on_way, node);
             node = tree_at(tree, node)->parent)
            bit_flip(on_way, node);
    }
    for (uint32_t node = tree->root; node != NO_NODE;) {
        if (bit_get(covered, node))
            tree_fill(tree, node, !tree_at(tree, tree_at(tree, node)->parent)->decider, point);
        bool descends = bit_get(on_way, node) && !bit_get(covered, node);
        node = descends ? tree_at(tree, node)->first_child : tree_skip(tree, node, tree->root);
    }
}
