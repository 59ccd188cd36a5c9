/* The combination lock of `dfa/lock`, whose key is chosen as late as possible. */
#include "common/dfa/dfa.h"
#include "server/teacher/key_adversary.h"

#include <string.h>

static void nominate(KeyAdversary *adversary, const Points *points, size_t index) {
    Word word = words_at(&points->words, index);
    uint32_t digits = adversary->digits;
    size_t rest = (adversary->length - digits) * sizeof(Symbol);
    for (size_t start = 0; start + adversary->length <= word.length; start++)
        if (memcmp(word.symbols + start + digits, adversary->symbols + digits, rest) == 0)
            key_adversary_nominate(adversary, word.symbols + start);
}

static bool accepts(const KeyAdversary *adversary, const Points *points, size_t index) {
    Word word = words_at(&points->words, index);
    uint32_t state = 0;
    for (size_t i = 0; i < word.length && state < adversary->length; i++)
        state = word.symbols[i] == adversary->symbols[state] ? state + 1 : 0;
    return state == adversary->length;
}

static void *lock(const KeyAdversary *adversary) {
    uint32_t open = adversary->length, k = adversary->k;
    Dfa *dfa = dfa_new(open + 1, k);
    for (uint32_t state = 0; state < open; state++)
        dfa->delta[state * k + adversary->symbols[state]] = state + 1;
    for (uint32_t symbol = 0; symbol < k; symbol++)
        dfa->delta[open * k + symbol] = open;
    dfa->accepts[open] = 1;
    return dfa;
}

static void *nothing(const KeyAdversary *adversary) {
    return dfa_new(1, adversary->k);
}

static Teacher *lock_create(const Spec *spec, const char *seed, Error *error) {
    static const KeyFamily locks = {nominate, accepts, lock, nothing};
    uint32_t n = 0, k = 2;
    if (!spec_required(spec, "n", 2, LIMIT_STATES, &n, error) ||
        !spec_optional(spec, "k", 2, LIMIT_ALPHABET, &k, error))
        return nullptr;
    /* The generator checks the size and names the symbols. */
    g_autofree char *text = g_strdup_printf("dfa/lock:n=%u,k=%u", n, k);
    Spec fixed;
    g_autoptr(Target) model =
        spec_parse(&fixed, text, error) ? target_generate(&fixed, seed, error) : nullptr;
    return model ? key_adversary_new(&locks, &class_dfa, &model->domain, n - 1, k, spec, seed) : nullptr;
}

const Adversary adversary_lock = {
    .name = "lock",
    .usage = "n=N[,k=2]",
    .summary = "a combination lock of N states whose key is chosen as late as possible",
    .create = lock_create,
};
