#include "client/learners/frugal_meq/sketch.h"

Sketch sketch_at(Tree *tree, const uint64_t *base, uint32_t n) {
    Sketch sketch = {n, tree, {point_copy(base, n), point_copy(base, n)}};
    tree_fill(tree, tree->root, false, sketch.poles[0]);
    tree_fill(tree, tree->root, true, sketch.poles[1]);
    return sketch;
}

void sketch_release(Sketch *sketch) {
    g_free(g_steal_pointer(&sketch->poles[0]));
    g_free(g_steal_pointer(&sketch->poles[1]));
}

/* How long the cut was on entering a gate, to which it goes back if the gate has the value after all. */
typedef struct CutMark {
    uint32_t variables, turns;
} CutMark;

void cut_free(Cut *cut) {
    array_free(&cut->variables);
    array_free(&cut->turns);
    array_free(&cut->marks);
}

bool cut_find(Cut *cut, const Tree *tree, const uint64_t *point, bool value) {
    cut->value = value;
    cut->variables.count = cut->turns.count = 0;
    array_reserve(&cut->variables, tree_size(tree));
    array_reserve(&cut->turns, tree_size(tree));
    array_reserve(&cut->marks, tree_size(tree));
    const TreeNode *nodes = tree->nodes.items;
    CutMark length = {0}, *marks = cut->marks.items;
    bool against = true;
    for (uint32_t at = tree->root; at != NO_NODE; at = nodes[at].next) {
        for (; nodes[at].fan_in > 0; at = nodes[at].first_child)
            *marks++ = length;
        uint32_t variable = literal_variable(nodes[at].literal);
        against = (bit_get(point, variable) == (nodes[at].literal > 0)) != value;
        cut->variables.items[length.variables] = variable;
        length.variables += against;
        /* A gate is left from the child that settles it or from its last one, and agrees with that child. */
        for (uint32_t gate; (gate = nodes[at].parent) != NO_NODE; at = gate) {
            bool takes_all = nodes[gate].decider == value;
            if (against == takes_all && nodes[at].next != NO_NODE)
                break;
            marks--;
            if (!against)
                length = *marks;
            else if (!takes_all)
                cut->turns.items[length.turns++] = at;
        }
    }
    cut->variables.count = length.variables;
    cut->turns.count = length.turns;
    return against;
}

void cut_point(const Cut *cut, const Sketch *sketch, uint64_t *point) {
    point_set(point, sketch->poles[cut->value], sketch->n);
    point_flip_all(point, &cut->variables);
}
