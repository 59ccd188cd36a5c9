/* Asks CaDiCaL for a vector that one read-once formula accepts and another rejects. */
#include "common/sat/implication.h"

#include "common/formula/formula.h"

#include <ccadical.h>

enum { SATISFIABLE = 10, UNSATISFIABLE = 20 };

/* A conflict can cost a pass over both formulas, so large ones are allowed fewer. */
enum { CONFLICTS_TIMES_NODES = 1 << 27, FEWEST_CONFLICTS = 500, MOST_CONFLICTS = 20000, ORDERED_SHARE = 4 };

/* The solver's variable v is true where xv has its preferred bit. Those past n are gates. */
typedef struct Encoding {
    const uint64_t *preferred;
    int variables;
    ARRAY(int) clauses; /* each ends with 0 */
} Encoding;

static void add_clause(Encoding *encoding, int one, int other) {
    array_push(&encoding->clauses, one);
    if (other)
        array_push(&encoding->clauses, other);
    array_push(&encoding->clauses, 0);
}

/* From the last child to the first, and then NO_NODE. */
static uint32_t child_before(const Formula *formula, uint32_t gate, uint32_t child) {
    uint32_t first = formula->nodes[child].first;
    return first > formula->nodes[gate].first ? first - 1 : NO_NODE;
}

/* Tseitin's clauses. An OR is an AND with its output and its inputs negated. */
static int encode_gate(Encoding *encoding, const Formula *formula, uint32_t gate, const int *literals) {
    int output = ++encoding->variables, sign = formula->nodes[gate].kind == NODE_AND ? 1 : -1;
    for (uint32_t child = gate - 1; child != NO_NODE; child = child_before(formula, gate, child))
        add_clause(encoding, -output, sign * literals[child]);
    for (uint32_t child = gate - 1; child != NO_NODE; child = child_before(formula, gate, child))
        array_push(&encoding->clauses, -sign * literals[child]);
    add_clause(encoding, output, 0);
    return sign * output;
}

/* `twins` may give, for each node, a node of an encoded formula that has the same subtree. */
static int *encode_formula(Encoding *encoding, const Formula *formula, bool value, const uint32_t *twins,
                           const int *twin_literals) {
    int *literals = g_new0(int, formula->node_count + 1);
    for (uint32_t i = 0; i < formula->node_count; i++) {
        Literal literal = formula->nodes[i].literal;
        if (formula->nodes[i].kind == NODE_LITERAL)
            literals[i] = bit_get(encoding->preferred, literal_variable(literal)) ? literal : -literal;
        else if (twins && twins[i] != NO_NODE)
            literals[i] = twin_literals[twins[i]];
        else
            literals[i] = encode_gate(encoding, formula, i, literals);
    }
    if (formula->node_count > 0)
        add_clause(encoding, (value ? 1 : -1) * literals[formula->node_count - 1], 0);
    return literals;
}

static uint32_t twin_of_gate(const Formula *formula, uint32_t gate, const Formula *other,
                             const uint32_t *twins) {
    uint32_t twin = twins[gate - 1] == NO_NODE ? NO_NODE : other->nodes[twins[gate - 1]].parent;
    if (twin == NO_NODE || other->nodes[twin].kind != formula->nodes[gate].kind ||
        other->nodes[twin].fan_in != formula->nodes[gate].fan_in)
        return NO_NODE;
    for (uint32_t child = gate - 1; child != NO_NODE; child = child_before(formula, gate, child))
        if (twins[child] == NO_NODE || other->nodes[twins[child]].parent != twin)
            return NO_NODE;
    return twin;
}

/* A hypothesis has most of its subtrees in common with the target, and the solver need not rediscover that.
 */
static uint32_t *find_twins(const Formula *formula, const Formula *other) {
    g_autofree uint32_t *leaves = g_new0(uint32_t, other->n);
    for (uint32_t i = 0; i < other->node_count; i++)
        if (other->nodes[i].kind == NODE_LITERAL)
            leaves[literal_variable(other->nodes[i].literal)] = i + 1;
    uint32_t *twins = g_new0(uint32_t, formula->node_count + 1);
    for (uint32_t i = 0; i < formula->node_count; i++) {
        Literal literal = formula->nodes[i].literal;
        if (formula->nodes[i].kind != NODE_LITERAL) {
            twins[i] = twin_of_gate(formula, i, other, twins);
            continue;
        }
        uint32_t leaf = leaves[literal_variable(literal)];
        twins[i] = leaf && other->nodes[leaf - 1].literal == literal ? leaf - 1 : NO_NODE;
    }
    return twins;
}

/*
 * A solver that always decides the lowest free variable, as true, finds the model that keeps the preferred
 * bits longest. That needs every heuristic and every simplification that drops models to be off.
 */
static const struct {
    const char *name;
    int value;
} in_order[] = {{"reverse", 1}, {"bump", 0},    {"score", 0},  {"stabilize", 0}, {"forcephase", 1},
                {"phase", 1},   {"lucky", 0},   {"walk", 0},   {"rephase", 0},   {"inprocessing", 0},
                {"chrono", 0},  {"restart", 0}, {"compact", 0}};

/* On success it changes `vector` from the preferred bits to a model. */
static int solve(const Encoding *encoding, bool ordered, int conflicts, uint32_t n, uint64_t *vector) {
    CCaDiCaL *solver = ccadical_init();
    ccadical_set_option(solver, "quiet", 1);
    for (size_t i = 0; ordered && i < G_N_ELEMENTS(in_order); i++)
        ccadical_set_option(solver, in_order[i].name, in_order[i].value);
    /* Naming the last variable makes all of them at once, in order. */
    ccadical_freeze(solver, encoding->variables);
    for (size_t i = 0; i < encoding->clauses.count; i++)
        ccadical_add(solver, encoding->clauses.items[i]);
    ccadical_limit(solver, "conflicts", conflicts);
    int status = ccadical_solve(solver);
    for (uint32_t i = 0; status == SATISFIABLE && i < n; i++)
        if (ccadical_val(solver, (int)i + 1) < 0)
            bit_flip(vector, i);
    ccadical_release(solver);
    return status;
}

static int search(const Formula *premise, const Formula *conclusion, uint64_t *vector) {
    Encoding encoding = {.preferred = vector, .variables = (int)premise->n};
    g_autofree int *literals = encode_formula(&encoding, premise, true, nullptr, nullptr);
    g_autofree uint32_t *twins = find_twins(conclusion, premise);
    g_free(encode_formula(&encoding, conclusion, false, twins, literals));
    int conflicts = CLAMP(CONFLICTS_TIMES_NODES / encoding.variables, FEWEST_CONFLICTS, MOST_CONFLICTS);
    int status = solve(&encoding, true, conflicts / ORDERED_SHARE, premise->n, vector);
    if (status != SATISFIABLE && status != UNSATISFIABLE)
        status = solve(&encoding, false, conflicts, premise->n, vector);
    array_free(&encoding.clauses);
    return status;
}

/* Corollary 12 asks each MQ as a term over all the variables, and that needs no solver. */
static bool is_one_point(const Formula *formula, uint64_t *vector) {
    uint32_t n = formula->n;
    if (formula->node_count != n + 1 || formula->nodes[n].kind != NODE_AND || formula->nodes[n].fan_in != n)
        return false;
    for (uint32_t i = 0; i < n; i++)
        bit_put(vector, i, formula->nodes[i].literal > 0);
    return true;
}

static bool is_constant(const Formula *formula, bool value) {
    return formula->node_count == 0 && formula->constant == value;
}

static Implication formula_implies(const Formula *premise, const Formula *conclusion,
                                   const Preference *preference, Points *found) {
    if (is_constant(premise, false) || is_constant(conclusion, true))
        return IMPLICATION_HOLDS;
    g_autofree uint64_t *vector = g_new0(uint64_t, bits_blocks(premise->n));
    if (preference->order == ORDER_RANDOM)
        random_bits(preference->random, vector, premise->n);
    else
        bits_fill(vector, premise->n, preference->order == ORDER_LAST);
    int status = !is_one_point(premise, vector)      ? search(premise, conclusion, vector)
                 : formula_value(conclusion, vector) ? UNSATISFIABLE
                                                     : SATISFIABLE;
    if (status != SATISFIABLE)
        return status == UNSATISFIABLE ? IMPLICATION_HOLDS : IMPLICATION_UNKNOWN;
    vectors_add(&found->vectors, vector);
    return IMPLICATION_FAILS;
}

Implication concept_implies(const Concept *premise, const Concept *conclusion, const Preference *preference,
                            Points *found) {
    if (premise->representation == &formula_representation)
        return formula_implies(premise->value, conclusion->value, preference, found);
    if (!premise->representation->implies)
        return IMPLICATION_UNKNOWN;
    return premise->representation->implies(premise->value, conclusion->value, preference, found);
}
