#include "client/learners/frugal_dfa/tracks.h"

void tracks_clear(Tracks *tracks) {
    array_free(&tracks->footprints);
    array_free(&tracks->labels);
}

void tracks_forget(Tracks *tracks, const Evidence *evidence) {
    while (tracks->footprints.count < evidence->suffixes.count)
        array_push(&tracks->footprints, (Footprint){});
    tracks->forgotten += tracks->labels.count;
    tracks->labels.count = 0;
}

static uint8_t follow(Tracks *tracks, const Evidence *evidence, uint32_t state, Suffix suffix) {
    const Dfa dfa = evidence->draft.dfa;
    uint64_t first = tracks->forgotten + 1, run = first + tracks->labels.count;
    for (; suffix != EMPTY_SUFFIX; suffix = suffix_facts(evidence, suffix)->tail) {
        Footprint *footprint = &tracks->footprints.items[suffix];
        if (footprint->state == state && footprint->run >= first)
            return tracks->labels.items[footprint->run - first];
        *footprint = (Footprint){state, run};
        state = dfa_next(&dfa, state, suffix_facts(evidence, suffix)->first);
    }
    return dfa.accepts[state];
}

uint8_t tracks_follow(Tracks *tracks, const Evidence *evidence, uint32_t state, Suffix suffix) {
    uint8_t label = follow(tracks, evidence, state, suffix);
    array_push(&tracks->labels, label);
    return label;
}
