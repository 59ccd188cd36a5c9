/* What `lstar`, `kv` and `frugal-dfa` all promise. */
#include "tests/support/audit.h"
#include "tests/support/automata.h"
#include "tests/support/liar.h"

#include <criterion/criterion.h>

extern const Learner learner_lstar, learner_kv, learner_frugal_dfa;

typedef struct Entrant {
    const Learner *learner;
    LearnerOptions options;
} Entrant;

static const Entrant entrants[] = {
    {&learner_lstar},
    {&learner_kv},
    {&learner_frugal_dfa},
    {&learner_frugal_dfa, {.eq_cost = 30}},
    {&learner_frugal_dfa, {.favour_round_trips = true}},
};
#define EACH_ENTRANT for (const Entrant *each = entrants; each < entrants + G_N_ELEMENTS(entrants); each++)

static const char *const strategies[] = {"first",    "random",   "long:length=40",
                                         "positive", "negative", "stingy"};

static Teacher *teacher_of(const Dfa *dfa, const char *strategy, const char *seed) {
    g_autoptr(Target) target = dfa_target(dfa);
    Error error = {};
    Teacher *teacher = teacher_for_target(target, strategy, seed, &error);
    cr_assert_not_null(teacher, "%s", error.message);
    return teacher;
}

/* learn_exactly() holds the counts to the learner's bound at the size learned, which must be the least. */
static void check_all_learn(const Dfa *dfa, const char *strategy) {
    g_autoptr(Dfa) minimal = dfa_minimise(dfa);
    EACH_ENTRANT {
        g_autoptr(Teacher) teacher = teacher_of(dfa, strategy, "automata");
        g_auto(Concept) learned = {};
        learn_exactly(each->learner, &each->options, teacher, &learned);
        if (brute_first_difference(dfa, learned.value, nullptr) ||
            ((const Dfa *)learned.value)->states != minimal->states)
            cr_assert_fail("%s under %s is wrong or not minimal", each->learner->name, strategy);
    }
}

static void check_under_every_strategy(const Dfa *dfa, void *) {
    for (size_t i = 0; i < G_N_ELEMENTS(strategies); i++)
        check_all_learn(dfa, strategies[i]);
}

Test(automata, every_binary_dfa_of_up_to_three_states) {
    size_t for_words = 0;
    for (const Strategy *const *strategy = strategy_table; *strategy; strategy++)
        for_words += (*strategy)->for_words;
    cr_assert_eq(for_words, G_N_ELEMENTS(strategies));
    cr_assert_eq(each_binary_dfa(3, check_under_every_strategy, nullptr), 5898);
}

Test(automata, thousands_of_random_dfas) {
    Random random;
    random_init(&random, "random", "test", 0);
    for (size_t round = 0; round < 3000; round++) {
        g_autoptr(Dfa) dfa = varied_dfa(&random, round % 11 ? 16 : 48);
        check_all_learn(dfa, strategies[round % G_N_ELEMENTS(strategies)]);
    }
}

Test(automata, extreme_shapes) {
    const char *specs[] = {"dfa/random:n=3,k=1000", "dfa/random:n=12,k=70", "dfa/residue:n=90,k=1",
                           "dfa/lock:n=60,k=1",     "dfa/lock:n=40,k=3",    "dfa/rare:n=80,p=0.01"};
    for (size_t i = 0; i < G_N_ELEMENTS(specs); i++)
        EACH_ENTRANT {
            const char *strategy = i % 2 ? "first" : "long:length=2000";
            g_autoptr(Teacher) teacher = teacher_for_spec(specs[i], strategy, "extreme", &(Error){});
            cr_assert_not_null(teacher, "%s", specs[i]);
            learn_exactly(each->learner, &each->options, teacher, nullptr);
        }
}

Test(automata, the_lock_adversary_is_beaten_and_stays_consistent) {
    const char *specs[] = {"lock:n=2,k=2", "lock:n=9,k=2", "lock:n=7,k=5", "lock:n=40,k=2"};
    for (size_t i = 0; i < G_N_ELEMENTS(specs); i++)
        EACH_ENTRANT {
            g_auto(Audit) audit = audit_spec(specs[i], "lock");
            g_auto(Concept) learned = {};
            cr_assert(each->learner->learn(&audit.oracle, &each->options, &learned, &(Error){}));
            cr_assert(audit_submit(&audit, learned));
        }
}

/* Notes each word's label as the learner heard it, and counts the MQs about a word heard before. */
typedef struct Witness {
    Oracle oracle;
    Oracle *inner;
    Points points;
    ByteArray labels;
    GHashTable *heard;
    size_t repeats;
} Witness;

static bool ask_witness(Oracle *oracle, const Query *query, Answer *answer, Error *error) {
    Witness *witness = (Witness *)oracle;
    if (!oracle_ask(witness->inner, query, answer, error))
        return false;
    const Words *words = query->kind == QUERY_MQ ? &query->points->words : &answer->points.words;
    for (size_t i = 0; i < answer->labels.count; i++) {
        Word word = words_at(words, i);
        words_add(&witness->points.words, word);
        array_push(&witness->labels, answer->labels.items[i]);
        bool is_new =
            g_hash_table_add(witness->heard, g_bytes_new(word.symbols, word.length * sizeof(Symbol)));
        witness->repeats += !is_new && query->kind == QUERY_MQ;
    }
    return true;
}

static Witness witness_over(Oracle *inner) {
    Witness witness = {*inner, inner};
    witness.oracle.ask = ask_witness;
    witness.heard =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, nullptr);
    return witness;
}

static void witness_clear(Witness *witness) {
    points_free(&witness->points);
    array_free(&witness->labels);
    g_hash_table_destroy(witness->heard);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Witness, witness_clear)

Test(automata, no_word_is_asked_twice) {
    Random random;
    random_init(&random, "repeats", "test", 0);
    for (size_t round = 0; round < 150; round++) {
        g_autoptr(Dfa) dfa = varied_dfa(&random, 30);
        EACH_ENTRANT {
            g_autoptr(Teacher) teacher =
                teacher_of(dfa, strategies[round % G_N_ELEMENTS(strategies)], "twice");
            LocalOracle local = local_oracle(teacher);
            g_auto(Witness) witness = witness_over(&local.oracle);
            g_auto(Concept) learned = {};
            cr_assert(each->learner->learn(&witness.oracle, &each->options, &learned, &(Error){}));
            cr_assert_eq(witness.repeats, 0, "%s", each->learner->name);
        }
    }
}

/* Lies may happen to fit a larger automaton, or go on growing one, which only the budget can end. */
Test(automata, a_liar_gets_a_clear_failure_or_a_result_that_fits_all_it_said) {
    Random random;
    random_init(&random, "liar", "test", 0);
    EACH_ENTRANT {
        size_t caught = 0;
        for (uint32_t round = 0; round < 300; round++) {
            g_autoptr(Dfa) dfa = varied_dfa(&random, 10);
            g_autoptr(Teacher) teacher =
                teacher_of(dfa, strategies[round % G_N_ELEMENTS(strategies)], "lies");
            LocalOracle local = local_oracle(teacher);
            local.budget.queries[QUERY_MQ] = 1000;
            Liar liar = liar_over(&local.oracle, &random, 2 + round % 50);
            g_auto(Witness) witness = witness_over(&liar.oracle);
            g_auto(Concept) learned = {};
            Error error = {};
            if (each->learner->learn(&witness.oracle, &each->options, &learned, &error)) {
                for (size_t i = 0; i < witness.labels.count; i++)
                    if (dfa_accepts(learned.value, words_at(&witness.points.words, i)) !=
                        witness.labels.items[i])
                        cr_assert_fail("%s ignored an answer", each->learner->name);
            } else if (error.code != ERROR_BUDGET_EXHAUSTED) {
                cr_assert_eq(error.code, ERROR_NOT_LEARNED);
                cr_assert(g_str_has_prefix(error.message, "the teacher contradicts itself: "));
                caught++;
            }
        }
        cr_assert_geq(caught, 150, "%s caught %zu", each->learner->name, caught);
    }
}

Test(automata, a_refusal_at_any_point_is_passed_on) {
    Random random;
    random_init(&random, "refusal", "test", 0);
    g_autoptr(Dfa) dfa = random_dfa(&random, 12, 2);
    EACH_ENTRANT
    for (QueryKind kind = QUERY_MQ; kind <= QUERY_EQ; kind++) {
        bool learns = false;
        for (uint64_t allowed = 0; !learns; allowed++) {
            g_autoptr(Teacher) teacher = teacher_of(dfa, "random", "refusal");
            LocalOracle local = local_oracle(teacher);
            local.budget.queries[kind] = allowed;
            g_auto(Concept) learned = {};
            Error error = {};
            learns = each->learner->learn(&local.oracle, &each->options, &learned, &error);
            cr_assert(learns ? local.counts.queries[kind] == allowed : error.code == ERROR_BUDGET_EXHAUSTED);
        }
    }
}
