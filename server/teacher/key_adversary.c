#include "server/teacher/key_adversary.h"

enum {
    TRIALS = 64, /* keys that are run on one point; any further nominees are ruled out untried */
    NS_PER_SYMBOL = 2 * TRIALS + 2 * KEY_OPEN_BITS,
    NS_PER_POINT = 200,
    NS_PER_WEIGHT = 600,
    KEYS_SKIPPED_PER_NS = 1 << 10, /* amortised */
};

static void spell(KeyAdversary *adversary, uint32_t key) {
    for (uint32_t i = 0; i < adversary->digits; i++, key /= adversary->k)
        adversary->symbols[i] = (Symbol)(key % adversary->k);
}

static bool key_accepts(KeyAdversary *adversary, uint32_t key, const Points *points, size_t index) {
    spell(adversary, key);
    return adversary->family->accepts(adversary, points, index);
}

static void set_ruled_out(KeyAdversary *adversary, uint32_t key, bool ruled_out) {
    adversary->surviving = adversary->surviving + bit_get(adversary->ruled_out, key) - ruled_out;
    bit_put(adversary->ruled_out, key, ruled_out);
}

void key_adversary_nominate(KeyAdversary *adversary, const Symbol *open) {
    uint32_t key = 0;
    for (uint32_t i = adversary->digits; i-- > 0;)
        key = key * adversary->k + open[i];
    if (bit_get(adversary->ruled_out, key))
        return;
    set_ruled_out(adversary, key, true);
    array_push(&adversary->nominees, key);
}

/* The witness only moves forward, so all the calls of a run pass each key once. */
static void move_to_a_survivor(KeyAdversary *adversary) {
    while (bit_get(adversary->ruled_out, adversary->witness)) {
        if (adversary->ruled_out[adversary->witness / 64] == UINT64_MAX)
            adversary->witness |= 63;
        adversary->witness = adversary->witness + 1 < adversary->keys ? adversary->witness + 1 : 0;
    }
}

static void commit(KeyAdversary *adversary) {
    g_free(g_steal_pointer(&adversary->ruled_out));
    array_free(&adversary->nominees);
    adversary->surviving = 1;
}

/* Rules out the keys that accept the point. If that would leave none, it changes nothing and fails. */
static bool deny(KeyAdversary *adversary, const Points *points, size_t index) {
    IndexArray *nominees = &adversary->nominees;
    nominees->count = 0;
    if (!adversary->ruled_out)
        return !key_accepts(adversary, adversary->witness, points, index);
    adversary->family->nominate(adversary, points, index);
    for (size_t i = 0; i < MIN(nominees->count, TRIALS); i++)
        if (!key_accepts(adversary, nominees->items[i], points, index))
            set_ruled_out(adversary, nominees->items[i], false);
    bool denied = adversary->surviving > 0;
    for (size_t i = 0; !denied && i < nominees->count; i++)
        set_ruled_out(adversary, nominees->items[i], false);
    move_to_a_survivor(adversary);
    return denied;
}

static bool label_of(KeyAdversary *adversary, const Points *points, size_t index) {
    if (deny(adversary, points, index))
        return false;
    /* Every survivor was tried and accepts the point, so saying so rules none out. */
    if (adversary->nominees.count <= TRIALS)
        return true;
    commit(adversary);
    adversary_count_fallback(&adversary->teacher, index);
    return key_accepts(adversary, adversary->witness, points, index);
}

/* Offers the least point that the hypothesis accepts, with the label 0. */
static bool refute(KeyAdversary *adversary, const Concept *hypothesis, Answer *answer) {
    g_auto(Concept) nothing = {hypothesis->representation, adversary->family->nothing(adversary)};
    Random random;
    teacher_stream(&adversary->teacher, "adversary", &random);
    if (!nothing.representation->differ(nothing.value, hypothesis->value, &(Preference){.random = &random},
                                        &answer->points) ||
        !deny(adversary, &answer->points, 0))
        return false;
    array_push(&answer->labels, 0);
    return true;
}

static void key_answer(Teacher *teacher, const Query *query, Answer *answer) {
    KeyAdversary *adversary = (KeyAdversary *)teacher;
    if (query->kind == QUERY_MQ) {
        for (size_t i = 0; i < points_count(query->points); i++)
            array_push(&answer->labels, label_of(adversary, query->points, i));
    } else if (query->kind != QUERY_EQ || !refute(adversary, query->hypothesis, answer)) {
        commit(adversary);
        adversary_answer_honestly(teacher, &strategy_first, query, answer);
        for (size_t i = 0; i < query_count(query); i++)
            adversary_count_fallback(teacher, i);
    }
}

static bool key_judge(Teacher *teacher, const Concept *hypothesis) {
    KeyAdversary *adversary = (KeyAdversary *)teacher;
    bool correct = adversary_witness_is(teacher, hypothesis);
    if (correct && adversary->surviving > 1) {
        set_ruled_out(adversary, adversary->witness, true);
        move_to_a_survivor(adversary);
        correct = false;
    }
    commit(adversary);
    return correct;
}

static Target *key_witness(Teacher *teacher) {
    KeyAdversary *adversary = (KeyAdversary *)teacher;
    spell(adversary, adversary->witness);
    return target_new(teacher->class, &teacher->domain, adversary->family->target(adversary));
}

static uint64_t key_cost(const Teacher *teacher, const Query *query) {
    const KeyAdversary *adversary = (const KeyAdversary *)teacher;
    uint64_t cost = query_count(query) * NS_PER_POINT + adversary->keys / KEYS_SKIPPED_PER_NS;
    if (query->kind == QUERY_MQ)
        return cost + query->points->vectors.count * teacher->domain.n +
               query->points->words.symbols.count * NS_PER_SYMBOL;
    uint64_t weight = query->hypothesis ? query->hypothesis->representation->weight(query->hypothesis->value)
                                        : query->sets->literals.count;
    return cost + (weight + (uint64_t)adversary->length * adversary->k) * NS_PER_WEIGHT;
}

static void key_clear(Teacher *teacher) {
    commit((KeyAdversary *)teacher);
    g_free(((KeyAdversary *)teacher)->symbols);
}

static const TeacherMethods key_methods = {key_answer, key_judge, key_witness, key_cost, key_clear};

Teacher *key_adversary_new(const KeyFamily *family, const ConceptClass *class, const Domain *domain,
                           uint32_t length, uint32_t k, const Spec *spec, const char *seed) {
    KeyAdversary *adversary = g_new(KeyAdversary, 1);
    *adversary = (KeyAdversary){
        .family = family, .k = k, .length = length, .symbols = g_new(Symbol, length), .keys = 1};
    Teacher *teacher = &adversary->teacher;
    adversary_init(teacher, &key_methods, class, domain, spec, seed);
    for (; adversary->digits < length && adversary->keys <= (1U << KEY_OPEN_BITS) / k; adversary->digits++)
        adversary->keys *= k;
    Random random;
    teacher_stream(teacher, "target", &random);
    for (uint32_t i = 0; i < length; i++)
        adversary->symbols[i] = (Symbol)random_below(&random, k);
    adversary->witness = random_below(&random, adversary->keys);
    adversary->surviving = adversary->keys;
    adversary->ruled_out = g_new0(uint64_t, bits_blocks(adversary->keys));
    teacher->bytes = sizeof *adversary + length * sizeof(Symbol) + adversary->keys / 8;
    return teacher;
}
