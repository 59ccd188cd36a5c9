/*
 * Stored words that the hypothesis mislabels. Each leads to a wrong guess: take the open transitions on its
 * path, each with the rest of the word. The first has the word's label and the end has the other, so some
 * transition disagrees with the next, and that refutes its guess.
 */
#include "client/learners/frugal_dfa/learning.h"

#include <stdlib.h>

enum { HASTY_PARTS = 8 };

typedef struct Mistake {
    Probe probe;
    uint32_t length;
    uint8_t label;
} Mistake;

typedef ARRAY(Mistake) Mistakes;
typedef ARRAY(Probe) Path;

static bool add_mistakes(Learning *learning, uint32_t transition, Mistakes *mistakes) {
    const Evidence *evidence = &learning->evidence;
    uint32_t guess = evidence->draft.dfa.delta[transition];
    const Observations *observed = &evidence->observed.items[transition];
    size_t before = mistakes->count;
    for (size_t i = 0; i < observed->count; i++) {
        Observation seen = observed->items[i];
        if (tracks_follow(&learning->tracks, evidence, guess, seen.suffix) != seen.label)
            array_push(mistakes, (Mistake){{transition, seen.suffix},
                                           suffix_facts(evidence, seen.suffix)->length,
                                           seen.label});
    }
    return mistakes->count > before;
}

bool fits_evidence(Learning *learning) {
    tracks_forget(&learning->tracks, &learning->evidence);
    Mistakes mistakes = {};
    bool fits = true;
    for (uint32_t transition = 0; fits && transition < learning->beliefs.count; transition++)
        fits = !add_mistakes(learning, transition, &mistakes);
    array_free(&mistakes);
    return fits;
}

static int shortest_first(const void *left, const void *right) {
    const Mistake *one = left, *other = right;
    if (one->length != other->length)
        return one->length < other->length ? -1 : 1;
    if (one->probe.transition != other->probe.transition)
        return one->probe.transition < other->probe.transition ? -1 : 1;
    return one->probe.suffix < other->probe.suffix ? -1 : 1;
}

/*
 * Lists the suspects: the open transitions up to the next whose label is on file. False if another mistake
 * should go first: a shorter one further along this word, or one that shares a suspect.
 */
static bool trace(Learning *learning, Mistake mistake, Path *path) {
    const Evidence *evidence = &learning->evidence;
    path->count = 0;
    for (Probe probe = mistake.probe;;) {
        if (learning->beliefs.items[probe.transition].repair_round == learning->repair_round)
            return false;
        array_push(path, probe);
        uint32_t state = evidence->draft.dfa.delta[probe.transition];
        probe = evidence_locate(evidence, &state, probe.suffix);
        uint8_t label = probe.transition == NO_TRANSITION ? !mistake.label : evidence_label(evidence, probe);
        if (label == mistake.label)
            enqueue(learning, QUEUE_UNCHECKED, probe.transition);
        if (label != UNKNOWN)
            return label != mistake.label;
    }
}

/* Asks where the path is cut into equal parts. */
static void divide(Learning *learning, const Path *path) {
    size_t parts = MIN(learning->hasty ? HASTY_PARTS : 2, path->count);
    for (size_t cut = 1; cut < parts; cut++)
        asker_want(&learning->asker, path->items[path->count * cut / parts]);
}

static Mistakes find_mistakes(Learning *learning) {
    tracks_forget(&learning->tracks, &learning->evidence);
    IndexArray unchecked = dequeue(learning, QUEUE_UNCHECKED);
    Mistakes mistakes = {};
    for (size_t i = 0; i < unchecked.count; i++)
        if (add_mistakes(learning, unchecked.items[i], &mistakes))
            enqueue(learning, QUEUE_UNCHECKED, unchecked.items[i]);
    array_free(&unchecked);
    return mistakes;
}

bool repair(Learning *learning) {
    Mistakes mistakes = find_mistakes(learning);
    if (mistakes.count == 0)
        return false;
    qsort(mistakes.items, mistakes.count, sizeof *mistakes.items, shortest_first);
    learning->repair_round++;
    Path path = {};
    for (size_t i = 0; i < mistakes.count; i++) {
        if (!trace(learning, mistakes.items[i], &path))
            continue;
        for (size_t j = 0; j < path.count; j++)
            learning->beliefs.items[path.items[j].transition].repair_round = learning->repair_round;
        if (path.count == 1)
            enqueue(learning, QUEUE_ACTIVE, path.items[0].transition);
        else
            divide(learning, &path);
    }
    array_free(&path);
    array_free(&mistakes);
    return true;
}
