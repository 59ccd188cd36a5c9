#include "client/learners/frugal_meq/sketch.h"

Sketch sketch_at(Tree *tree, const uint64_t *rest, uint32_t n) {
    Sketch sketch = {n, tree, {point_copy(rest, n), point_copy(rest, n)}};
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
    CutMark length = {}, *marks = cut->marks.items;
    size_t depth = 0;
    bool against = true;
    for (uint32_t at = tree->root; at != NO_NODE; at = nodes[at].next) {
        for (; nodes[at].fan_in > 0; at = nodes[at].first_child)
            marks[depth++] = length;
        uint32_t variable = literal_variable(nodes[at].literal);
        against = (bit_get(point, variable) == (nodes[at].literal > 0)) != value;
        cut->variables.items[length.variables] = variable;
        length.variables += against;
        /* A gate is left from the child that settles it or from its last one, and agrees with that child. */
        for (uint32_t gate; depth > 0; at = gate) {
            gate = nodes[at].parent;
            bool takes_all = nodes[gate].decider == value;
            if (against == takes_all && nodes[at].next != NO_NODE)
                break;
            depth--;
            if (!against)
                length = marks[depth];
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

void set_forcing_leaves(const Tree *tree, uint32_t top, bool value, bool setting, uint64_t *point) {
    const TreeNode *nodes = tree->nodes.items;
    for (uint32_t at = top;; at = nodes[at].next) {
        while (nodes[at].fan_in > 0)
            at = nodes[at].first_child;
        bit_put(point, literal_variable(nodes[at].literal), setting == (nodes[at].literal > 0));
        while (at != top && !cut_goes_on(nodes, at, !value))
            at = nodes[at].parent;
        if (at == top)
            return;
    }
}

void set_siblings(const Tree *tree, uint32_t node, bool value, bool setting, uint64_t *point) {
    const TreeNode *nodes = tree->nodes.items;
    for (uint32_t child = nodes[nodes[node].parent].first_child; child != NO_NODE; child = nodes[child].next)
        if (child != node)
            set_forcing_leaves(tree, child, value, setting, point);
}

static void fill_old_leaves(const Tree *tree, uint32_t age, uint32_t top, bool value, uint64_t *point) {
    for (uint32_t node = top; node != NO_NODE; node = tree_next(tree, node, top)) {
        Literal literal = tree_at(tree, node)->literal;
        if (literal && node < age)
            bit_put(point, literal_variable(literal), value == (literal > 0));
    }
}

void expose_node(const Tree *tree, uint32_t age, uint32_t top, uint32_t node, bool value, uint64_t *point) {
    fill_old_leaves(tree, age, node, value, point);
    for (uint32_t gate; node != top; node = gate) {
        gate = tree_at(tree, node)->parent;
        for (uint32_t child = tree_at(tree, gate)->first_child; child != NO_NODE;
             child = tree_at(tree, child)->next)
            if (child != node)
                fill_old_leaves(tree, age, child, !tree_at(tree, gate)->decider, point);
    }
}
