/*
 * Finds where on its cut a piece hangs. To hide a gate is to force all its children against the value,
 * which undoes the piece just if it lies strictly inside. Position p hides the cut's first p gates, and they
 * are in postorder, so the first position that undoes the piece names the deepest gate that holds it.
 */
#include "client/learners/frugal_meq/group.h"

typedef struct Hiding {
    Bisector bisector;
    Group *group;
    const Tree *tree;
    uint32_t n;
    uint32_t hidden; /* the position of the group's point */
} Hiding;

static void hide_up_to(Hiding *hiding, uint32_t position) {
    Group *group = hiding->group;
    bool setting = position < hiding->hidden ? group->value : !group->value;
    for (uint32_t i = MIN(position, hiding->hidden); i < MAX(position, hiding->hidden); i++)
        set_siblings(hiding->tree, group->turns.items[i], !group->value, setting, group->point);
    hiding->hidden = position;
}

static void make_hidden(void *state, size_t position, uint64_t *point) {
    Hiding *hiding = state;
    hide_up_to(hiding, (uint32_t)position);
    point_set(point, hiding->group->point, hiding->n);
}

/* The position after the last gate stands for a piece that covers the root. */
static uint32_t last_position(const Tree *tree, const IndexArray *turns, uint32_t within) {
    for (uint32_t i = 0; within != NO_NODE && i < turns->count; i++)
        if (tree_at(tree, turns->items[i])->parent == within)
            return i + 1;
    return (uint32_t)turns->count + 1;
}

void groups_locate(Learning *run, const Tree *tree, Group *groups, size_t count, Occasion occasion,
                   uint32_t within) {
    g_autofree Hiding *hidings = g_new(Hiding, count);
    size_t used = 0;
    for (Group *group = groups; group < groups + count; group++) {
        Bisector bisector = bisector_of(last_position(tree, &group->turns, within),
                                        &run->locating[occasion][group->value], !group->value, make_hidden);
        if (group->members.count > 0)
            hidings[used++] = (Hiding){bisector, group, tree, run->n, 0};
    }
    learning_bisect(run, hidings, used, sizeof *hidings);
    for (Hiding *hiding = hidings; hiding < hidings + used; hiding++) {
        Group *group = hiding->group;
        hide_up_to(hiding, 0);
        uint32_t position = hiding->bisector.bisection.high;
        bool at_root = position > group->turns.count;
        group->covered.count = 0;
        array_push(&group->covered, at_root ? tree->root : group->turns.items[position - 1]);
        group->host = at_root ? NO_NODE : tree_at(tree, group->covered.items[0])->parent;
    }
}
