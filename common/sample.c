#include "common/sample.h"

#include "common/dfa/dfa.h"
#include "common/json.h"

enum { LARGEST_SIZE = 100000, DRAWS_A_POINT = 16, DRAWN_AT_ONCE = 1024 };

bool sample_read(const cJSON *object, const Domain *domain, Sample *sample, Error *error) {
    int64_t size = 0;
    const char *spec = nullptr;
    bool valid =
        json_check_members(object, (const char *const[]){"size", "distribution", nullptr}, nullptr, error) &&
        json_read_integer(json_member(object, "size"), "size", 2, LARGEST_SIZE, &size, error) &&
        (spec = json_read_string(json_member(object, "distribution"), "distribution", error)) &&
        distribution_parse(spec, domain, &sample->distribution, error);
    sample->size = (uint32_t)size;
    return valid || error_at(error, "sample");
}

Concept concept_constant(const ConceptClass *class, const Domain *domain, bool label) {
    if (domain->alphabet) {
        Dfa *dfa = dfa_new(1, domain->alphabet->count);
        dfa->accepts[0] = label;
        return dfa_concept(dfa);
    }
    const cJSON text = {.type = cJSON_String, .valuestring = label ? "1" : "0"};
    return (Concept){class->representation, class->representation->read(&text, domain, &(Error){})};
}

/* The points of one label. */
typedef struct Half {
    Points points;
    GHashTable *seen;
    size_t room;
} Half;

static void offer(Half *half, const Points *points, size_t index) {
    if (half->room == 0)
        return;
    const Vectors *vectors = &points->vectors;
    Word word = vectors->count ? (Word){} : words_at(&points->words, index);
    GBytes *key = vectors->count
                      ? g_bytes_new(vectors_at(vectors, index), bits_blocks(vectors->n) * sizeof(uint64_t))
                      : g_bytes_new(word.symbols, word.length * sizeof(Symbol));
    if (!g_hash_table_add(half->seen, key))
        return;
    points_add(&half->points, points, index);
    half->room--;
}

static void draw(const Sample *sample, const Target *target, Random *random, Half halves[2]) {
    g_auto(Points) drawn = {};
    uint8_t labels[DRAWN_AT_ONCE];
    for (size_t draws = 0;
         draws < (size_t)sample->size * DRAWS_A_POINT && halves[0].room + halves[1].room > 0;
         draws += DRAWN_AT_ONCE) {
        points_reset(&drawn, &target->domain);
        distribution_draw(&sample->distribution, &target->domain, DRAWN_AT_ONCE, random, &drawn);
        concept_label(&target->secret, &drawn, labels);
        for (size_t i = 0; i < DRAWN_AT_ONCE; i++)
            offer(&halves[labels[i]], &drawn, i);
    }
}

static void top_up(const Target *target, bool label, Random *random, Half *half) {
    g_auto(Concept) opposite = concept_constant(target->class, &target->domain, !label);
    g_auto(Points) found = {};
    const Preference preference = {.order = ORDER_RANDOM, .random = random};
    for (size_t tries = half->room; tries > 0; tries--) {
        points_reset(&found, &target->domain);
        if (!opposite.representation->differ(target->secret.value, opposite.value, &preference, &found))
            return;
        offer(half, &found, 0);
    }
}

static double share_labelled(const Concept *hypothesis, const Points *points, bool label) {
    size_t count = points_count(points), right = 0;
    g_autofree uint8_t *labels = g_malloc(count);
    concept_label(hypothesis, points, labels);
    for (size_t i = 0; i < count; i++)
        right += labels[i] == label;
    return (double)right / (double)count;
}

double sample_accuracy(const Sample *sample, const Target *target, const char *seed,
                       const Concept *hypothesis) {
    Random random;
    random_init(&random, seed, "sample", 0);
    Half halves[2];
    for (int label = 0; label < 2; label++) {
        halves[label] = (Half){.seen = g_hash_table_new_full(g_bytes_hash, g_bytes_equal,
                                                             (GDestroyNotify)g_bytes_unref, nullptr),
                               .room = sample->size / 2};
        points_reset(&halves[label].points, &target->domain);
    }
    draw(sample, target, &random, halves);
    double sum = 0;
    int labels_taken = 0;
    for (int label = 0; label < 2; label++) {
        Half *half = &halves[label];
        top_up(target, label, &random, half);
        if (points_count(&half->points) > 0) {
            sum += share_labelled(hypothesis, &half->points, label);
            labels_taken++;
        }
        g_hash_table_unref(half->seen);
        points_free(&half->points);
    }
    return sum / labels_taken;
}
