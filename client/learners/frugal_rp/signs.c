/* Phase 1. A literal occurs when it is part of a minterm by itself. */
#include "client/learners/frugal_rp/phases.h"

/* A presumed literal that is absent wastes its noes, so there may be more of them as absence gets rarer. */
static uint32_t patience_of(const Learning *learning) {
    uint32_t absent = learning->seen - learning->inserted;
    return learning->seen / (4 * (absent + 1));
}

static void presume_negated(Newcomer *wave, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (wave[i].state == ABSENT)
            wave[i] = (Newcomer){.literal = -wave[i].literal, .state = PRESUMED};
}

static bool check_presumed(Parties *parties, Newcomer *wave, size_t count, Error *error) {
    for (size_t i = 0; i < count; i++)
        if (wave[i].state == PRESUMED)
            sets_add(&parties->batch, (LiteralSet){&wave[i].literal, 1});
    if (!parties_ask(parties, error))
        return false;
    for (size_t i = 0, label = 0; i < count; i++)
        if (wave[i].state == PRESUMED)
            wave[i].state = parties->answer.labels.items[label++] ? PRESENT : ABSENT;
    return true;
}

bool find_signs(Learning *learning, Newcomer *wave, size_t count, Error *error) {
    Parties *parties = &learning->parties;
    if (!parties->oracle->class->monotone) {
        if (!check_presumed(parties, wave, count, error))
            return false;
        presume_negated(wave, count);
    }
    /* While nearly all variables occur, the search confirms the last sign for nothing. */
    parties->patience = patience_of(learning);
    return parties->patience >= 2 || check_presumed(parties, wave, count, error);
}
