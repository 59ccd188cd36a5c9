/* The life of a transition: it is asked about until it settles on a state, or becomes a new one. */
#include "client/learners/frugal_dfa/learning.h"

IndexArray dequeue(Learning *learning, Queue queue) {
    IndexArray *waiting = &learning->queues[queue], taken = {};
    for (size_t i = 0; i < waiting->count; i++) {
        uint32_t transition = waiting->items[i];
        learning->beliefs.items[transition].queues &= (uint8_t)~(1 << queue);
        if (!learning->evidence.in_tree.items[transition])
            array_push(&taken, transition);
    }
    waiting->count = 0;
    return taken;
}

void spread_news(Learning *learning) {
    for (size_t i = 0; i < learning->evidence.news.count; i++) {
        Probe place = learning->evidence.news.items[i];
        forecast_note(&learning->forecast, place);
        enqueue(learning, QUEUE_FLAGGED, place.transition);
        enqueue(learning, QUEUE_UNCHECKED, place.transition);
    }
    learning->evidence.news.count = 0;
}

bool promote(Learning *learning, uint32_t edge, uint8_t label, Error *error) {
    const Dfa *dfa = &learning->evidence.draft.dfa;
    uint32_t state = dfa->states;
    if (!evidence_add_state(&learning->evidence, edge, label, error))
        return false;
    forecast_add_state(&learning->forecast);
    prior_add_state(&learning->prior);
    for (uint32_t symbol = 0; symbol < dfa->k; symbol++) {
        array_push(&learning->beliefs, (Belief){});
        enqueue(learning, QUEUE_ACTIVE, state * dfa->k + symbol);
    }
    if (edge != NO_TRANSITION)
        posterior_forget(&learning->beliefs.items[edge]);
    spread_news(learning);
    return true;
}

static bool ask_own_label(Learning *learning, uint32_t transition) {
    Probe own = {transition, EMPTY_SUFFIX};
    bool unknown = evidence_label(&learning->evidence, own) == UNKNOWN;
    if (unknown)
        asker_want(&learning->asker, own);
    return unknown;
}

/* The first rule that finds something to ask. The heuristic ones are capped, so that they cannot go on for
 * ever. */
static bool ask_something(Learning *learning, uint32_t transition) {
    const Belief *belief = &learning->beliefs.items[transition];
    if (belief->asking_steps < 4 * learning->evidence.states.count + 64) {
        if (learning->posterior.new_state > PROBABLY &&
            learning->evidence.observed.items[transition].count > 0 &&
            (ask_own_label(learning, transition) || ask_to_prove_new(learning, transition)))
            return true;
        if (ask_to_inform(learning, transition))
            return true;
    }
    if (!learning->strict || belief->candidates.count == 1)
        return false;
    ask_to_separate(learning, transition);
    return true;
}

static void guess(Learning *learning, uint32_t transition) {
    const Posterior *posterior = &learning->posterior;
    learning->evidence.draft.dfa.delta[transition] =
        learning->beliefs.items[transition].candidates.items[posterior->best];
    learning->forecast.confidence.items[transition] =
        MIN(MOST_CONFIDENCE, (float)posterior->chances.items[posterior->best]);
}

static void settle(Learning *learning, uint32_t transition) {
    Belief *belief = &learning->beliefs.items[transition];
    belief->doublings = 0;
    belief->seen = (uint32_t)learning->evidence.observed.items[transition].count;
    posterior_prune(learning, transition);
    prior_settle(&learning->prior, transition);
}

bool identify(Learning *learning, uint32_t transition, Error *error) {
    /* A free label arrives at once, so the transition goes on until it wants one from the teacher. */
    for (size_t wanted = learning->asker.wanted.count; learning->asker.wanted.count == wanted;) {
        if (posterior_update(learning, transition)) {
            guess(learning, transition);
            if (!ask_something(learning, transition)) {
                settle(learning, transition);
                return true;
            }
        } else if (!ask_own_label(learning, transition)) {
            uint8_t label = evidence_label(&learning->evidence, (Probe){transition, EMPTY_SUFFIX});
            return promote(learning, transition, label, error);
        }
        learning->beliefs.items[transition].asking_steps++;
        spread_news(learning);
    }
    posterior_shelve(learning, transition);
    enqueue(learning, QUEUE_ACTIVE, transition);
    return true;
}
