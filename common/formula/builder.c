/* Brings a formula of any shape to canonical form, in time linear in n and in its parts. */
#include "common/formula/formula.h"

/* An operand is a part or one of these two, so no constant ever enters the tree. */
constexpr uint32_t OPERAND_FALSE = UINT32_MAX - 1;
constexpr uint32_t OPERAND_TRUE = UINT32_MAX;

/* A part comes after its children. One that a constant has folded away is cut off from the root. */
typedef struct FormulaPart {
    NodeKind kind;
    Literal literal;
    uint32_t parent;
    bool negated;
    bool live, merged; /* below the root; absorbed by a gate of its own kind */
    uint32_t size;     /* nodes in its canonical subtree */
    uint32_t filled;   /* those of them that have been given a place */
    uint32_t fan_in;
    uint32_t first; /* counted from its parent's first node, and at last from 0 */
} Part;

static void push_part(FormulaBuilder *builder, NodeKind kind, Literal literal) {
    array_push(&builder->operands, (uint32_t)builder->parts.count);
    array_push(&builder->parts, (Part){.kind = kind, .literal = literal, .parent = NO_NODE, .size = 1});
}

void formula_push_literal(FormulaBuilder *builder, Literal literal) {
    g_assert(literal != 0 && literal_variable(literal) < builder->n);
    push_part(builder, NODE_LITERAL, literal);
}

void formula_push_constant(FormulaBuilder *builder, bool value) {
    array_push(&builder->operands, value ? OPERAND_TRUE : OPERAND_FALSE);
}

void formula_push_gate(FormulaBuilder *builder, NodeKind kind, uint32_t fan_in) {
    g_assert(fan_in <= builder->operands.count);
    uint32_t *operands = builder->operands.items;
    size_t end = builder->operands.count, start = end - fan_in, kept = start;
    builder->operands.count = start;
    for (size_t i = start; i < end; i++) {
        if (operands[i] == (kind == NODE_OR ? OPERAND_TRUE : OPERAND_FALSE)) {
            formula_push_constant(builder, kind == NODE_OR);
            return;
        }
        if (operands[i] < OPERAND_FALSE)
            operands[kept++] = operands[i];
    }
    if (kept == start) {
        formula_push_constant(builder, kind == NODE_AND);
    } else if (kept == start + 1) {
        builder->operands.count = kept;
    } else {
        for (size_t i = start; i < kept; i++)
            builder->parts.items[operands[i]].parent = (uint32_t)builder->parts.count;
        push_part(builder, kind, 0);
    }
}

void formula_push_not(FormulaBuilder *builder) {
    g_assert(builder->operands.count > 0);
    uint32_t *top = &array_last(&builder->operands);
    if (*top >= OPERAND_FALSE)
        *top = *top == OPERAND_TRUE ? OPERAND_FALSE : OPERAND_TRUE;
    else
        builder->parts.items[*top].negated = !builder->parts.items[*top].negated;
}

/* Sets leaves[v] to one more than the part of variable v. */
static bool find_leaves(const FormulaBuilder *builder, uint32_t *leaves, Error *error) {
    for (uint32_t i = 0; i < builder->parts.count; i++) {
        if (builder->parts.items[i].kind != NODE_LITERAL)
            continue;
        uint32_t variable = literal_variable(builder->parts.items[i].literal);
        if (leaves[variable])
            return error_set(error, ERROR_BAD_INPUT, "x%u is repeated, so the formula is not read-once",
                             variable + 1);
        leaves[variable] = i + 1;
    }
    return true;
}

/* Pushes negations down to the leaves, and merges each gate into a parent of its kind. */
static void normalise(Part *parts, uint32_t root) {
    parts[root].live = true;
    for (uint32_t i = root + 1; i-- > 0;) {
        Part *part = &parts[i];
        const Part *parent = part->parent == NO_NODE ? nullptr : &parts[part->parent];
        if (parent) {
            part->live = parent->live;
            part->negated = part->negated != parent->negated;
            part->parent = parent->merged ? parent->parent : part->parent;
        }
        part->literal = part->negated ? -part->literal : part->literal;
        if (part->negated && part->kind != NODE_LITERAL)
            part->kind = part->kind == NODE_AND ? NODE_OR : NODE_AND;
        part->merged = parent && parent->kind == part->kind;
    }
    for (uint32_t i = 0; i < root; i++)
        if (parts[i].live && !parts[i].merged)
            parts[parts[i].parent].size += parts[i].size;
}

/* Climbing from each variable in turn meets a gate's children in the order of their least variables. */
static void order_children(Part *parts, const uint32_t *leaves, uint32_t n) {
    for (uint32_t variable = 0; variable < n; variable++) {
        if (!leaves[variable])
            continue;
        for (Part *part = &parts[leaves[variable] - 1]; part->live && part->parent != NO_NODE;) {
            Part *parent = &parts[part->parent];
            part->first = parent->filled;
            parent->filled += part->size;
            if (parent->fan_in++ > 0)
                break;
            part = parent;
        }
    }
}

static void lay_out(Part *parts, uint32_t root, Formula *formula) {
    formula->node_count = parts[root].size;
    formula->nodes = g_new(FormulaNode, formula->node_count);
    for (uint32_t i = root + 1; i-- > 0;) {
        Part *part = &parts[i];
        if (!part->live || part->merged)
            continue;
        uint32_t parent = NO_NODE;
        if (i != root) {
            part->first += parts[part->parent].first;
            parent = parts[part->parent].first + parts[part->parent].size - 1;
        }
        formula->nodes[part->first + part->size - 1] =
            (FormulaNode){part->kind, part->literal, parent, part->first, part->fan_in};
    }
}

Formula *formula_finish(FormulaBuilder *builder, Error *error) {
    g_assert(builder->operands.count == 1);
    uint32_t root = builder->operands.items[0];
    g_autofree uint32_t *leaves = g_new0(uint32_t, (size_t)builder->n + 1);
    Formula *formula =
        find_leaves(builder, leaves, error) ? formula_constant(builder->n, root == OPERAND_TRUE) : nullptr;
    if (formula && root < OPERAND_FALSE) {
        normalise(builder->parts.items, root);
        order_children(builder->parts.items, leaves, builder->n);
        lay_out(builder->parts.items, root, formula);
    }
    formula_builder_free(builder);
    return formula;
}

void formula_builder_free(FormulaBuilder *builder) {
    array_free(&builder->parts);
    array_free(&builder->operands);
}
