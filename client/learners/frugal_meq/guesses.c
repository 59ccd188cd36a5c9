#include "client/learners/frugal_meq/guesses.h"

#include "client/learners/frugal_meq/place.h"

#define WIDEST_SPLIT 16

static bool value_of(const Guess *guess) {
    return guess->groups.items[0].value;
}

bool adopt_group(Learning *run, const Group *group) {
    for (size_t i = 0; i < group->members.count; i++)
        if (!bit_get(run->free, group->members.items[i]) && !bit_get(run->in_core, group->members.items[i]))
            return false;
    Placing placing;
    if (!placing_begin(&placing, run, &run->core, group))
        return false;
    if (placing.host == NO_NODE || tree_at(&run->tree, placing.host)->fan_in <= WIDEST_SPLIT) {
        IndexArray siblings = placing_siblings(&placing);
        placing_finish(&placing, &siblings);
        group_clear(&placing.group);
        return true;
    }
    Guess guess = {.host = placing.host, .anchor = placing.anchor, .piece = TREE_EMPTY};
    guess.piece.root = placing_make_piece(&placing, &guess.piece);
    array_push(&guess.groups, placing.group);
    array_push(&run->guesses, guess);
    return true;
}

void guesses_drop(Learning *run) {
    for (size_t i = 0; i < run->guesses.count; i++) {
        Guess *guess = &run->guesses.items[i];
        for (size_t j = 0; j < guess->groups.count; j++)
            group_clear(&guess->groups.items[j]);
        array_free(&guess->groups);
        tree_free(&guess->piece);
    }
    run->guesses.count = run->mates.count = 0;
    while (run->mates.count < run->visits[0].count)
        array_push(&run->mates, (uint32_t)run->mates.count);
}

/* The anchor and its mates. */
static void list_covered(const Learning *run, uint32_t anchor, IndexArray *covered) {
    covered->count = 0;
    for (uint32_t node = anchor; covered->count == 0 || node != anchor; node = run->mates.items[node])
        array_push(covered, node);
}

Formula *guessed_formula(const Learning *run) {
    if (run->guesses.count == 0)
        return tree_formula(&run->tree, run->n, false);
    g_auto(Tree) tree = tree_copy(&run->tree);
    g_autofree uint32_t *joined =
        g_new0(uint32_t, tree_size(&tree)); /* one more than the gate over its ring */
    IndexArray covered = {0};
    for (size_t i = 0; i < run->guesses.count; i++) {
        const Guess *guess = &run->guesses.items[i];
        uint32_t piece = tree_add_copy(&tree, &guess->piece);
        if (joined[guess->anchor]) {
            tree_attach(&tree, &(uint32_t){joined[guess->anchor] - 1}, 1, piece, value_of(guess));
            continue;
        }
        list_covered(run, guess->anchor, &covered);
        uint32_t gate = tree_attach(&tree, covered.items, covered.count, piece, value_of(guess));
        for (size_t j = 0; j < covered.count; j++)
            joined[covered.items[j]] = gate + 1;
    }
    array_free(&covered);
    return tree_formula(&tree, run->n, false);
}

/* Whether the piece has the value that stands in for what it covers. */
static bool is_on(Cut *scratch, const Guess *guess, const uint64_t *point) {
    return !cut_find(scratch, &guess->piece, point, value_of(guess));
}

void guesses_apply(Learning *run, uint64_t *point) {
    if (run->guesses.count == 0)
        return;
    const Tree *tree = &run->tree;
    g_autofree uint64_t *covered = g_new0(uint64_t, bits_blocks(tree_size(tree)));
    for (size_t i = 0; i < run->guesses.count; i++)
        if (is_on(&run->cut, &run->guesses.items[i], point))
            for (uint32_t node = run->guesses.items[i].anchor; !bit_get(covered, node);
                 node = run->mates.items[node])
                bit_flip(covered, node);
    for (uint32_t node = tree->root; node != NO_NODE;) {
        if (bit_get(covered, node))
            tree_fill(tree, node, !tree_at(tree, tree_at(tree, node)->parent)->decider, point);
        node = (bit_get(covered, node) ? tree_skip : tree_next)(tree, node, tree->root);
    }
}
