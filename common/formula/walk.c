#include "common/formula/walk.h"

static_assert(LIMIT_VARIABLES - 1 <= UINT16_MAX);

typedef struct Place {
    uint32_t leaves;
    uint32_t front, back; /* the steps of its subtree that no child has taken yet */
    uint32_t end;
    uint32_t exits[2]; /* where the walk goes once the node's value is known */
} Place;

/* Leaves go first, and the heavy child last. */
static void place_child(const Formula *formula, const uint32_t *heavy, Place *places, uint32_t node) {
    uint32_t gate = formula->nodes[node].parent;
    Place *place = &places[node], *parent = &places[gate];
    if (node == heavy[gate])
        place->front = parent->end - place->leaves;
    else if (place->leaves == 1)
        place->front = parent->front++;
    else
        place->front = parent->back -= place->leaves;
    place->end = place->front + place->leaves;
    bool deciding = formula_under_or(formula, node);
    place->exits[deciding] = parent->exits[deciding];
    place->exits[!deciding] = node == heavy[gate] ? parent->exits[!deciding] : place->end;
}

Walk walk_of(const Formula *formula) {
    uint32_t root = formula->node_count - 1;
    g_autofree uint32_t *heavy = formula_heavy_children(formula);
    g_autofree Place *places = g_new0(Place, formula->node_count);
    for (uint32_t i = 0; i <= root; i++) {
        places[i].leaves += formula->nodes[i].kind == NODE_LITERAL;
        if (i != root)
            places[formula->nodes[i].parent].leaves += places[i].leaves;
    }
    uint32_t count = places[root].leaves;
    places[root] = (Place){.leaves = count, .end = count, .exits = {count, count + 1}};
    WalkStep *steps = g_new(WalkStep, count);
    for (uint32_t i = root + 1; i-- > 0;) {
        Place *place = &places[i];
        Literal literal = formula->nodes[i].literal;
        if (i != root)
            place_child(formula, heavy, places, i);
        if (formula->nodes[i].kind != NODE_LITERAL) {
            place->back = place->end - places[heavy[i]].leaves;
            continue;
        }
        bool jumping = place->exits[0] == place->end;
        steps[place->front] =
            (WalkStep){(uint16_t)literal_variable(literal), jumping == (literal > 0), place->exits[jumping]};
    }
    return (Walk){steps, count};
}
