/* The class of automata, and its generators. */
#include "common/dfa/internal.h"

enum { MOST_DRAWS = 16 };

/* Single characters while they last. */
static Names *alphabet_of(uint32_t k) {
    static const char characters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";
    g_auto(GStrv) items = g_new0(char *, k + 1);
    for (uint32_t i = 0; i < k; i++)
        items[i] = k < sizeof characters ? g_strndup(characters + i, 1) : g_strdup_printf("s%u", i);
    return names_new((const char *const *)items, k, &(Error){});
}

/* A blank automaton of the size that the spec asks for. */
static Dfa *sized_by(const Spec *spec, Error *error) {
    uint32_t n = 0, k = 2;
    if (!spec_required(spec, "n", 1, LIMIT_STATES, &n, error) ||
        !spec_optional(spec, "k", 1, LIMIT_ALPHABET, &k, error))
        return nullptr;
    if (dfa_check_size(n, k, error))
        return dfa_new(n, k);
    error_at(error, "%s", spec->name);
    return nullptr;
}

static Dfa *with_alphabet(Dfa *dfa, Domain *domain) {
    domain->alphabet = alphabet_of(dfa->k);
    return dfa;
}

/* A random spanning tree keeps every state reachable, and the other transitions are uniform. */
static void draw_transitions(Dfa *dfa, Random *random) {
    g_autofree uint32_t *unused = g_new(uint32_t, (size_t)dfa->states * dfa->k);
    uint32_t count = 0;
    for (uint32_t state = 0; state < dfa->states; state++) {
        if (state > 0) {
            uint32_t choice = random_below(random, count);
            dfa->delta[unused[choice]] = state;
            unused[choice] = unused[--count];
        }
        for (uint32_t symbol = 0; symbol < dfa->k; symbol++)
            unused[count++] = state * dfa->k + symbol;
    }
    for (uint32_t i = 0; i < count; i++)
        dfa->delta[unused[i]] = random_below(random, dfa->states);
}

/* A uniform set of `wanted` accepting states or, for 0, a coin for each state. */
static void draw_labels(Dfa *dfa, uint32_t wanted, Random *random) {
    bool by_coin = wanted == 0;
    for (uint32_t state = 0; state < dfa->states; state++) {
        dfa->accepts[state] =
            by_coin ? random_bit(random) : random_below(random, dfa->states - state) < wanted;
        wanted -= !by_coin && dfa->accepts[state];
    }
}

/* Draws again where states merge, so that the result nearly always has all that were asked for. */
static Dfa *draw_minimal(Dfa *blank, uint32_t accepting, Random *random) {
    for (int draws = 1;; draws++) {
        draw_transitions(blank, random);
        draw_labels(blank, accepting, random);
        Dfa *minimal = dfa_minimise(blank);
        if (minimal->states == blank->states || draws == MOST_DRAWS)
            return minimal;
        dfa_free(minimal);
    }
}

static void *generate_random(const Spec *spec, const ConceptClass *, Random *random, Domain *domain,
                             Error *error) {
    g_autoptr(Dfa) blank = sized_by(spec, error);
    return blank ? with_alphabet(draw_minimal(blank, 0, random), domain) : nullptr;
}

static void *generate_rare(const Spec *spec, const ConceptClass *, Random *random, Domain *domain,
                           Error *error) {
    double share = 0.05;
    g_autoptr(Dfa) blank =
        spec_optional_real(spec, "p", 0, 0.5, &share, error) ? sized_by(spec, error) : nullptr;
    if (!blank)
        return nullptr;
    uint32_t accepting = (uint32_t)(share * (2 * blank->states) + 1) / 2;
    return with_alphabet(draw_minimal(blank, MAX(accepting, 1), random), domain);
}

static void *generate_lock(const Spec *spec, const ConceptClass *, Random *random, Domain *domain,
                           Error *error) {
    Dfa *dfa = sized_by(spec, error);
    if (!dfa)
        return nullptr;
    uint32_t open = dfa->states - 1;
    for (uint32_t state = 0; state < open; state++)
        dfa->delta[state * dfa->k + random_below(random, dfa->k)] = state + 1;
    for (uint32_t symbol = 0; symbol < dfa->k; symbol++)
        dfa->delta[open * dfa->k + symbol] = open;
    dfa->accepts[open] = 1;
    return with_alphabet(dfa, domain);
}

static void *generate_residue(const Spec *spec, const ConceptClass *, Random *random, Domain *domain,
                              Error *error) {
    g_autoptr(Dfa) dfa = sized_by(spec, error);
    if (!dfa)
        return nullptr;
    uint32_t residue = random_below(random, dfa->states);
    if (!spec_optional(spec, "r", 0, dfa->states - 1, &residue, error))
        return nullptr;
    /* Base 1 is a tally, where each symbol adds one. */
    for (uint32_t i = 0; i < dfa->states * dfa->k; i++)
        dfa->delta[i] = (i + (dfa->k == 1)) % dfa->states;
    dfa->accepts[residue] = 1;
    return with_alphabet(dfa_minimise(dfa), domain);
}

static const Generator generators[] = {
    {"random", "n=N[,k=2]", "n states over k symbols, with random transitions and labels", generate_random},
    {"rare", "n=N[,k=2][,p=0.05]", "like random, but only a share p of the states accept", generate_rare},
    {"lock", "n=N[,k=2]", "a combination of n - 1 symbols opens it for good; a wrong symbol resets it",
     generate_lock},
    {"residue", "n=N[,k=2][,r=R]", "the base-k numbers that are r modulo n; r is random unless given",
     generate_residue},
    {},
};

const ConceptClass class_dfa = {
    .name = "dfa",
    .representation = &dfa_representation,
    .queries = QUERIES_OF_ANY_CLASS,
    .generators = generators,
};
