/* Random targets. A shape is grown over shuffled variables, which get random signs unless the class is
 * monotone. */
#include "common/formula/methods.h"

#include <math.h>

typedef enum Shape { RANDOM, BUSHY, BALANCED, LADDER, TRIBES, PAIRS_DNF, PAIRS_CNF, SPARSE } Shape;

/* A subtree to grow or, once `fan_in` is set, a gate that waits for its children. */
typedef struct Bud {
    uint32_t leaves, fan_in;
    NodeKind kind;
    bool root;
} Bud;

static void cut_evenly(uint32_t leaves, uint32_t width, IndexArray *cuts) {
    for (uint32_t cut = width; cut < leaves; cut += width)
        array_push(cuts, cut);
}

/* The fan-in is uniform, and so is the split of the leaves among that many children. */
static void cut_at_random(uint32_t leaves, uint32_t most_fan_in, Random *random, IndexArray *cuts) {
    uint32_t wanted = 1 + random_below(random, MIN(leaves, most_fan_in) - 1);
    for (uint32_t place = 1; wanted > 0; place++) {
        if (random_below(random, leaves - place) < wanted) {
            array_push(cuts, place);
            wanted--;
        }
    }
}

/* Appends the rising places where a gate's leaves are divided among its children. */
static void cut(Shape shape, Bud bud, Random *random, IndexArray *cuts) {
    if (shape == BALANCED)
        array_push(cuts, bud.leaves / 2);
    else if (shape == LADDER)
        array_push(cuts, 1);
    else if (shape == TRIBES)
        cut_evenly(bud.leaves, bud.root ? (uint32_t)lround(sqrt(bud.leaves)) : 1, cuts);
    else if (shape == PAIRS_DNF || shape == PAIRS_CNF)
        cut_evenly(bud.leaves, bud.root ? 2 : 1, cuts);
    else
        cut_at_random(bud.leaves, shape == BUSHY ? 24 : 4, random, cuts);
}

static NodeKind root_kind(Shape shape, Random *random) {
    if (shape == TRIBES || shape == PAIRS_DNF)
        return NODE_OR;
    return shape == PAIRS_CNF || random_bit(random) ? NODE_AND : NODE_OR;
}

static Formula *grow(Shape shape, uint32_t n, bool monotone, Random *random, Error *error) {
    g_autofree uint32_t *variables = random_permutation(random, n);
    uint32_t unused = shape == SPARSE ? MAX(n / 16, MIN(n, 2)) : n;
    FormulaBuilder builder = {.n = n};
    ARRAY(Bud) buds = {};
    IndexArray cuts = {};
    array_push(&buds, (Bud){.leaves = unused, .kind = root_kind(shape, random), .root = true});
    while (buds.count > 0) {
        Bud bud = array_pop(&buds);
        if (bud.leaves == 1) {
            formula_push_literal(&builder, literal_of(variables[--unused], monotone || random_bit(random)));
        } else if (bud.fan_in > 0) {
            formula_push_gate(&builder, bud.kind, bud.fan_in);
        } else {
            cuts.count = 0;
            cut(shape, bud, random, &cuts);
            array_push(&cuts, bud.leaves);
            bud.fan_in = (uint32_t)cuts.count;
            array_push(&buds, bud);
            for (size_t i = 0; i < cuts.count; i++)
                array_push(&buds, (Bud){.leaves = cuts.items[i] - (i ? cuts.items[i - 1] : 0),
                                        .kind = bud.kind == NODE_AND ? NODE_OR : NODE_AND});
        }
    }
    array_free(&buds);
    array_free(&cuts);
    return formula_finish(&builder, error);
}

static void *generate(const Spec *spec, const ConceptClass *class, Random *random, Domain *domain,
                      Error *error) {
    uint32_t n = 0;
    if (!spec_required(spec, "n", 1, LIMIT_VARIABLES, &n, error))
        return nullptr;
    Shape shape = RANDOM;
    while (shape < SPARSE && !g_str_has_suffix(spec->name, formula_generators[shape].name))
        shape++;
    *domain = (Domain){.n = n};
    return grow(shape, n, class->monotone, random, error);
}

const Generator formula_generators[] = {
    [RANDOM] = {"random", "n=N", "a random tree whose gates have 2 to 4 children", generate},
    [BUSHY] = {"bushy", "n=N", "a random tree whose gates have 2 to 24 children", generate},
    [BALANCED] = {"balanced", "n=N", "a balanced binary tree of alternating gates", generate},
    [LADDER] = {"ladder", "n=N", "a chain of alternating gates, as deep as it is long", generate},
    [TRIBES] = {"tribes", "n=N", "an OR of about sqrt(n) terms of about sqrt(n) variables", generate},
    [PAIRS_DNF] = {"pairs-dnf", "n=N", "an OR of terms of two variables", generate},
    [PAIRS_CNF] = {"pairs-cnf", "n=N", "an AND of clauses of two variables", generate},
    [SPARSE] = {"sparse", "n=N", "a random tree on a sixteenth of the variables", generate},
    {},
};
