/*
 * Finds which of the host's children a piece covers: the value stays when such a child is set against it.
 * No query can acquit two children at once, which is what makes wide gates costly.
 */
#include "client/learners/frugal_meq/group.h"

typedef struct Splitting {
    Group *group;
    const Tree *tree;
    uint32_t n;
    size_t suspects; /* still to be tested */
} Splitting;

/* A piece never covers all the host's children, so a lone sibling is no suspect. */
void group_suspect_siblings(const Tree *tree, Group *group) {
    if (group->host == NO_NODE || tree_at(tree, group->host)->fan_in == 2)
        return;
    for (uint32_t child = tree_at(tree, group->host)->first_child; child != NO_NODE;
         child = tree_at(tree, child)->next)
        if (child != group->covered.items[0])
            array_push(&group->covered, child);
}

static size_t plan(void *state) {
    return ((Splitting *)state)->suspects;
}

static void without_suspect(void *state, size_t index, uint64_t *point) {
    const Splitting *splitting = state;
    const Group *group = splitting->group;
    point_set(point, group->point, splitting->n);
    set_forcing_leaves(splitting->tree, group->covered.items[1 + index], !group->value, !group->value, point);
}

static void hear(void *state, const uint8_t *labels) {
    Splitting *splitting = state;
    IndexArray *covered = &splitting->group->covered;
    covered->count = 1;
    for (size_t i = 0; i < splitting->suspects; i++)
        if (labels[i] == splitting->group->value)
            covered->items[covered->count++] = covered->items[1 + i];
    splitting->suspects = 0;
}

void groups_split(Learning *run, const Tree *tree, Group *groups, size_t count) {
    g_autofree Splitting *splittings = g_new(Splitting, count);
    for (size_t i = 0; i < count; i++)
        splittings[i] = (Splitting){&groups[i], tree, run->n,
                                    groups[i].members.count > 0 ? groups[i].covered.count - 1 : 0};
    learning_work(run, &(Phase){plan, without_suspect, hear}, splittings, count, sizeof *splittings);
    for (const Group *group = groups; group < groups + count; group++)
        if (group->covered.count > 1 && group->covered.count == tree_at(tree, group->host)->fan_in)
            learning_contradicted(run);
}
