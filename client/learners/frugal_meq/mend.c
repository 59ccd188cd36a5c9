/*
 * Mends one wrong guess for O(log n) queries, where a flush would cost one for each child of a wide gate.
 * Either the piece covers another child too, or it has more variables than are known.
 */
#include "client/learners/frugal_meq/adopt.h"
#include "client/learners/frugal_meq/guesses.h"

/*
 * Position p is the point at which the search failed, with the first p guesses put as in the counterexample.
 * The last differs from the counterexample only towards its value, so some guess turns the target.
 */
typedef struct Blaming {
    Bisector bisector;
    const Learning *run;
    const uint64_t *counterexample;
    const Group *failed;
    const bool *on; /* by guess, at the counterexample */
} Blaming;

static void copy_piece_bits(const Guess *guess, const uint64_t *from, uint64_t *to) {
    for (uint32_t node = 0; node < tree_size(&guess->piece); node++) {
        Literal literal = tree_at(&guess->piece, node)->literal;
        if (literal)
            bit_put(to, literal_variable(literal), bit_get(from, literal_variable(literal)));
    }
}

static void restore_guesses(void *state, size_t count, uint64_t *point) {
    const Blaming *blaming = state;
    const Learning *run = blaming->run;
    bool value = blaming->failed->value;
    point_set(point, blaming->failed->point, run->n);
    for (size_t i = 0; i < count; i++) {
        const Guess *guess = &run->guesses.items[i];
        copy_piece_bits(guess, blaming->counterexample, point);
        if (blaming->on[i] && guess->first.value != value)
            guess_fill_covered(run, guess, value, point);
    }
}

/* The piece has stood in for the child that the cut takes at its host, which therefore joins its ring. */
static bool widen(Learning *run, const Guess *guess) {
    uint32_t turn = NO_NODE, anchor = guess->first.anchor, *mates = run->mates.items;
    for (size_t i = 0; i < run->cut.turns.count; i++)
        if (tree_at(&run->tree, run->cut.turns.items[i])->parent == guess->host)
            turn = run->cut.turns.items[i];
    if (turn == NO_NODE)
        return false;
    /* Swapping two links joins two rings, but splits one. After a failure the rings are dropped anyway. */
    uint32_t after_turn = mates[turn], size = 1;
    bool joined = false;
    mates[turn] = mates[anchor];
    mates[anchor] = after_turn;
    for (uint32_t node = after_turn; node != anchor; node = mates[node], size++)
        joined = joined || node == turn;
    return joined && size < tree_at(&run->tree, guess->host)->fan_in;
}

/* A group that covers the whole piece may belong to the core instead: it then works without the piece. */
static bool lies_outside(Learning *run, const Guess *guess, Group *group) {
    g_autofree uint64_t *point = point_copy(group->point, run->n);
    copy_piece_bits(guess, run->base, point);
    if (group->value != guess->first.value) {
        tree_fill(&run->tree, guess->first.anchor, guess->first.value, point);
        if (learning_ask_one(run, point) != group->value)
            return false;
    }
    point_set(group->point, point, run->n);
    return true;
}

/* Finds a group that turns the piece as the counterexample does, with the piece's own tree as the sketch. */
static bool extend(Learning *run, Guess *guess, const uint64_t *counterexample, bool value) {
    if (!cut_find(&run->cut, &guess->piece, counterexample, value))
        return false;
    uint64_t *point = guess_context(run, guess);
    g_auto(Sketch) sketch = sketch_at(&guess->piece, point, run->n);
    cut_point(&run->cut, &sketch, point);
    g_auto(Group) group = group_sought(run, value, point, counterexample);
    groups_find(run, &group, 1, MENDING);
    if (!group_cut(run, &sketch, &group))
        return false;
    groups_prune(run, &group, 1);
    groups_locate(run, &guess->piece, &group, 1, MENDING, NO_NODE);
    if (group.covered.items[0] == guess->piece.root && lies_outside(run, guess, &group)) {
        groups_adopt(run, &group, 1, DOUBTING);
        return group.members.count > 0;
    }
    if (host_is_wide(&guess->piece, &group))
        return false;
    group_suspect_siblings(&guess->piece, &group);
    groups_split(run, &guess->piece, &group, 1);
    array_push(&guess->later, trace_of(&group, &guess->piece));
    uint32_t addition = group_make_piece(run, &group, &guess->piece);
    tree_attach(&guess->piece, group.covered.items, group.covered.count, addition, value);
    return true;
}

bool guesses_mend(Learning *run, const uint64_t *counterexample, const Group *failed) {
    uint32_t count = (uint32_t)run->guesses.count;
    g_autofree bool *on = g_new(bool, count);
    Cut scratch = {};
    for (uint32_t i = 0; i < count; i++)
        on[i] = guess_is_on(&run->guesses.items[i], counterexample, &scratch);
    cut_free(&scratch);
    Blaming blaming = {bisector_of(count, &run->blaming, failed->value, restore_guesses), run, counterexample,
                       failed, on};
    learning_bisect(run, &blaming, 1, sizeof blaming);
    uint32_t blamed = blaming.bisector.bisection.high - 1;
    Guess *guess = &run->guesses.items[blamed];
    if (on[blamed] && guess->first.value == failed->value)
        return widen(run, guess);
    return extend(run, guess, counterexample, failed->value);
}
