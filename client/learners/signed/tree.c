#include "client/learners/signed/tree.h"

Tree tree_copy(const Tree *tree) {
    size_t count = tree->nodes.count;
    return (Tree){{g_memdup2(tree->nodes.items, count * sizeof(TreeNode)), count, count}, tree->root};
}

void tree_free(Tree *tree) {
    array_free(&tree->nodes);
    tree->root = NO_NODE;
}

static uint32_t add_node(Tree *tree, Literal literal, bool decider) {
    array_push(&tree->nodes, (TreeNode){NO_NODE, NO_NODE, NO_NODE, NO_NODE, 0, literal, decider});
    return tree_size(tree) - 1;
}

static void link_first(Tree *tree, uint32_t gate, uint32_t child) {
    TreeNode *parent = tree_at(tree, gate), *node = tree_at(tree, child);
    node->parent = gate;
    node->previous = NO_NODE;
    node->next = parent->first_child;
    if (node->next != NO_NODE)
        tree_at(tree, node->next)->previous = child;
    parent->first_child = child;
    parent->fan_in++;
}

static void unlink_child(Tree *tree, uint32_t child) {
    const TreeNode *node = tree_at(tree, child);
    TreeNode *parent = tree_at(tree, node->parent);
    *(node->previous == NO_NODE ? &parent->first_child : &tree_at(tree, node->previous)->next) = node->next;
    if (node->next != NO_NODE)
        tree_at(tree, node->next)->previous = node->previous;
    parent->fan_in--;
}

void tree_move_first(Tree *tree, uint32_t node) {
    if (tree_at(tree, node)->previous == NO_NODE)
        return;
    unlink_child(tree, node);
    link_first(tree, tree_at(tree, node)->parent, node);
}

uint32_t tree_add_literals(Tree *tree, const Literal *literals, size_t count, bool decider) {
    if (count == 1)
        return add_node(tree, literals[0], false);
    uint32_t gate = add_node(tree, 0, decider);
    for (size_t i = 0; i < count; i++)
        link_first(tree, gate, add_node(tree, literals[i], false));
    return gate;
}

uint32_t tree_add_copy(Tree *tree, const Tree *from) {
    uint32_t offset = tree_size(tree);
    for (uint32_t i = 0; i < tree_size(from); i++)
        add_node(tree, tree_at(from, i)->literal, tree_at(from, i)->decider);
    for (uint32_t i = 0; i < tree_size(from); i++)
        if (i != from->root)
            link_first(tree, offset + tree_at(from, i)->parent, offset + i);
    return offset + from->root;
}

/* Puts a new gate between some siblings, or the root, and what is above them. */
static uint32_t wrap(Tree *tree, const uint32_t *siblings, size_t count, bool decider) {
    uint32_t parent = tree_at(tree, siblings[0])->parent, gate = add_node(tree, 0, decider);
    for (size_t i = 0; i < count; i++) {
        if (parent != NO_NODE)
            unlink_child(tree, siblings[i]);
        link_first(tree, gate, siblings[i]);
    }
    if (parent == NO_NODE)
        tree->root = gate;
    else
        link_first(tree, parent, gate);
    return gate;
}

static bool is_gate_of(const Tree *tree, uint32_t node, bool decider) {
    return node != NO_NODE && tree_at(tree, node)->fan_in > 0 && tree_at(tree, node)->decider == decider;
}

uint32_t tree_attach(Tree *tree, const uint32_t *covered, size_t count, uint32_t piece, bool decider) {
    uint32_t node = covered[0];
    if (count > 1) {
        uint32_t parent = tree_at(tree, node)->parent;
        node = count == tree_at(tree, parent)->fan_in ? parent : wrap(tree, covered, count, !decider);
    }
    uint32_t gate = is_gate_of(tree, node, decider) ? node : tree_at(tree, node)->parent;
    if (!is_gate_of(tree, gate, decider))
        gate = wrap(tree, &node, 1, decider);
    if (!is_gate_of(tree, piece, decider)) {
        link_first(tree, gate, piece);
        return gate;
    }
    /* A piece of the gate's own kind hands over its children, and is left out. */
    for (uint32_t child; (child = tree_at(tree, piece)->first_child) != NO_NODE;) {
        unlink_child(tree, child);
        link_first(tree, gate, child);
    }
    return gate;
}

void tree_fill(const Tree *tree, uint32_t top, bool value, uint64_t *point) {
    for (uint32_t node = top; node != NO_NODE; node = tree_next(tree, node, top)) {
        Literal literal = tree_at(tree, node)->literal;
        if (literal)
            bit_put(point, literal_variable(literal), value == (literal > 0));
    }
}

Formula *tree_formula(const Tree *tree, uint32_t n, bool constant) {
    if (tree->root == NO_NODE)
        return formula_constant(n, constant);
    FormulaBuilder builder = {.n = n};
    for (uint32_t index = tree->root; index != NO_NODE;) {
        const TreeNode *node = tree_at(tree, index);
        while (node->fan_in > 0)
            node = tree_at(tree, node->first_child);
        formula_push_literal(&builder, node->literal);
        while (node->next == NO_NODE && node->parent != NO_NODE) {
            node = tree_at(tree, node->parent);
            formula_push_gate(&builder, node->decider ? NODE_OR : NODE_AND, node->fan_in);
        }
        index = node->next;
    }
    Formula *formula = formula_finish(&builder, &(Error){});
    g_assert(formula);
    return formula;
}
