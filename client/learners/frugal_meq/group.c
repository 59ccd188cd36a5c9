/* The steps in a group's life that ask nothing. */
#include "client/learners/frugal_meq/group.h"

void group_clear(Group *group) {
    g_free(g_steal_pointer(&group->point));
    g_free(g_steal_pointer(&group->flips));
    array_free(&group->members);
    array_free(&group->turns);
    array_free(&group->covered);
}

/* Literals of the sketch move only towards the value, so the members still give it. */
bool group_cut(Learning *run, const Sketch *sketch, Group *group) {
    if (group->members.count == 0 || !cut_find(&run->cut, sketch->tree, group->point, group->value)) {
        group->members.count = 0;
        return false;
    }
    cut_point(&run->cut, sketch, group->point);
    point_flip_all(group->point, &group->members);
    IndexArray spare = group->turns;
    group->turns = run->cut.turns;
    run->cut.turns = spare;
    return true;
}

uint32_t group_make_piece(Learning *run, const Group *group, Tree *tree) {
    g_autofree Literal *literals = g_new(Literal, group->members.count);
    for (size_t i = 0; i < group->members.count; i++) {
        uint32_t variable = group->members.items[i];
        literals[i] = literal_of(variable, bit_get(group->point, variable) == group->value);
        run->placed += bit_get(run->free, variable);
        bit_put(run->free, variable, false);
    }
    return tree_add_literals(tree, literals, group->members.count, !group->value);
}

void bring_forward(Tree *tree, uint32_t node) {
    for (; node != NO_NODE; node = tree_at(tree, node)->parent)
        tree_move_first(tree, node);
}

void group_join_core(Learning *run, const Group *group) {
    Tree *tree = &run->tree;
    uint32_t piece = group_make_piece(run, group, tree);
    for (size_t i = 0; i < group->members.count; i++)
        bit_put(run->in_core, group->members.items[i], true);
    tree_fill(tree, piece, false, run->core.poles[0]);
    tree_fill(tree, piece, true, run->core.poles[1]);
    if (tree->root == NO_NODE)
        tree->root = piece;
    else
        tree_attach(tree, group->covered.items, group->covered.count, piece, group->value);
    while (run->mates.count < tree_size(tree)) {
        array_push(&run->mates, (uint32_t)run->mates.count);
        array_push(&run->probed_at[0], 0);
        array_push(&run->probed_at[1], 0);
    }
    /* The next piece is likeliest to hang near the newest, so cuts and probes go there first. */
    for (uint32_t node = piece; node != NO_NODE; node = tree_at(tree, node)->parent) {
        tree_move_first(tree, node);
        run->probed_at[0].items[node] = run->probed_at[1].items[node] = 0;
    }
}
