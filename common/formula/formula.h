/* Read-once formulas in canonical form. Nothing here recurses, since a formula can be as deep as it is long.
 */
#pragma once

#include "common/target.h"

typedef enum NodeKind { NODE_LITERAL, NODE_AND, NODE_OR } NodeKind;

constexpr uint32_t NO_NODE = UINT32_MAX;

typedef struct FormulaNode {
    NodeKind kind;
    Literal literal; /* of a NODE_LITERAL */
    uint32_t parent; /* NO_NODE at the root */
    uint32_t first;  /* node i's subtree is nodes[first..i]; so i - 1 is its last child */
    uint32_t fan_in;
} FormulaNode;

/*
 * Gates alternate and have two children or more, negations are at the leaves, children are sorted by their
 * least variable, and nodes are in postorder. So equivalent formulas have equal nodes.
 */
typedef struct Formula {
    uint32_t n;
    uint32_t node_count; /* 0 for a constant */
    bool constant;       /* its value */
    FormulaNode *nodes;
} Formula;

extern const Representation formula_representation;
extern const ConceptClass class_read_once, class_monotone_read_once;

static inline Concept formula_concept(Formula *formula) {
    return (Concept){&formula_representation, formula};
}

Formula *formula_constant(uint32_t n, bool value);
Formula *formula_copy(const Formula *formula);
void formula_free(Formula *formula);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Formula, formula_free)

/* Makes a formula from parts given in postfix order, in any shape. `(FormulaBuilder){.n = n}` is empty. */
typedef struct FormulaBuilder {
    uint32_t n;
    ARRAY(struct FormulaPart) parts;
    IndexArray operands;
} FormulaBuilder;

void formula_push_literal(FormulaBuilder *builder, Literal literal);
void formula_push_constant(FormulaBuilder *builder, bool value);
/* Replaces the top `fan_in` operands, of which there may be one or none, by a gate over them. */
void formula_push_gate(FormulaBuilder *builder, NodeKind kind, uint32_t fan_in);
void formula_push_not(FormulaBuilder *builder);
/* Needs exactly one operand, and frees the builder. NULL, with ERROR_BAD_INPUT, if a variable is repeated. */
Formula *formula_finish(FormulaBuilder *builder, Error *error);
/* Frees a builder that will not be finished. */
void formula_builder_free(FormulaBuilder *builder);

/* The wire's syntax, over x1 to xn. */
Formula *formula_parse(const char *text, uint32_t n, Error *error);
/* With x1 to xn where `variables` is NULL. */
void formula_print(const Formula *formula, const Names *variables, GString *text);

bool formula_equal(const Formula *one, const Formula *other);
/* One pass over the nodes. For many vectors use the representation's evaluator. */
bool formula_value(const Formula *formula, const uint64_t *vector);
/* The variables that occur. */
uint32_t formula_leaf_count(const Formula *formula);
/* For each gate its child with the most nodes, and NO_NODE for each leaf. The caller frees it. */
uint32_t *formula_heavy_children(const Formula *formula);

/* False of the root. */
static inline bool formula_under_or(const Formula *formula, uint32_t node) {
    uint32_t parent = formula->nodes[node].parent;
    return parent != NO_NODE && formula->nodes[parent].kind == NODE_OR;
}
