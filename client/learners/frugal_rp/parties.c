#include "client/learners/frugal_rp/parties.h"

#include <stdlib.h>
#include <string.h>

/* Counted by reference: the parties that search one clique share it. */
typedef struct Inquiry {
    View view;
    Question question;
} Inquiry;

typedef struct Party {
    ARRAY(Newcomer *) members;
    Inquiry *inquiry;
    uint32_t noes; /* that its members have had, which matters only while they are presumed */
    /* A clique's leaves before `low` are neighbours, and those up to `middle` are asked next. */
    uint32_t low, middle;
    uint32_t high; /* one of the leaves before this is a stranger; 0 until that is known */
} Party;

static void inquiry_clear(void *data) {
    Inquiry *inquiry = data;
    view_free(&inquiry->view);
    array_free(&inquiry->question.leaves);
}

static void party_free(Party *party) {
    array_free(&party->members);
    if (party->inquiry)
        g_rc_box_release_full(g_steal_pointer(&party->inquiry), inquiry_clear);
}

void parties_clear(Parties *parties) {
    for (size_t i = 0; i < parties->waiting.count; i++)
        party_free(&parties->waiting.items[i]);
    array_free(&parties->waiting);
    sets_free(&parties->batch);
    answer_free(&parties->answer);
}

bool parties_ask(Parties *parties, Error *error) {
    parties->queries += sets_count(&parties->batch);
    bool answered = oracle_rp(parties->oracle, &parties->batch, &parties->answer, error);
    sets_reset(&parties->batch);
    return answered;
}

static bool is_presumed(const Party *party) {
    return party->members.items[0]->state == PRESUMED;
}

/* A presumed literal is asked alone if it would otherwise end, or go on too long, without a yes. */
static bool checks_presence(const Parties *parties, const Party *party) {
    const Question *question = &party->inquiry->question;
    size_t coming = question->is_clique ? 1 : question->leaves.count;
    return is_presumed(party) && (coming == 0 || party->noes + coming > parties->patience);
}

/* For each member. */
static size_t queries_of(const Parties *parties, const Party *party) {
    const Question *question = &party->inquiry->question;
    return checks_presence(parties, party) || question->is_clique ? 1 : question->leaves.count;
}

/* Takes the party, and queues it or gives its members their place. */
static void go_on(Parties *parties, Party *party) {
    if (queries_of(parties, party) > 0) {
        array_push(&parties->waiting, *party);
        return;
    }
    for (size_t i = 0; i < party->members.count; i++)
        view_place(&party->inquiry->view, parties->tree, &party->members.items[i]->place);
    party_free(party);
}

/* Takes the view. False if it contradicts itself. */
static bool inquire(Parties *parties, Party *party, View view) {
    party->inquiry = g_rc_box_new0(Inquiry);
    party->inquiry->view = view;
    parties->viewed += view.nodes.count;
    if (!view_narrow(&party->inquiry->view))
        return false;
    party->inquiry->question = question_for(&party->inquiry->view, &parties->prior, parties->boldness);
    party->low = party->high = 0;
    party->middle = (uint32_t)party->inquiry->question.leaves.count;
    return true;
}

void parties_start(Parties *parties, Newcomer *const *members, size_t count) {
    Party party = {};
    for (size_t i = 0; i < count; i++)
        array_push(&party.members, members[i]);
    if (inquire(parties, &party, view_around(parties->tree, &members[0]->place))) {
        go_on(parties, &party);
    } else {
        party_free(&party);
        parties->contradicted = true;
    }
}

bool parties_place_unasked(Parties *parties, Newcomer *newcomer) {
    Party party = {};
    bool is_clear = inquire(parties, &party, view_around(parties->tree, &newcomer->place)) &&
                    party.inquiry->question.leaves.count == 0;
    if (is_clear)
        view_place(&party.inquiry->view, parties->tree, &newcomer->place);
    party_free(&party);
    return is_clear;
}

static void add_queries(Parties *parties, const Party *party, Literal newcomer) {
    LiteralSets *batch = &parties->batch;
    const Question *question = &party->inquiry->question;
    const ViewNode *nodes = party->inquiry->view.nodes.items;
    if (checks_presence(parties, party)) {
        sets_add(batch, (LiteralSet){&newcomer, 1});
        return;
    }
    for (uint32_t i = party->low; i < party->middle; i++) {
        array_push(&batch->literals, nodes[question->leaves.items[i].index].literal);
        if (!question->is_clique || i + 1 == party->middle) {
            sets_extend(batch, newcomer);
            sets_end(batch);
        }
    }
}

/* Narrows the search of a clique, and tells whether it is over. */
static bool hear_clique(Party *party, bool yes) {
    *(yes ? &party->low : &party->high) = party->middle;
    if (party->high <= party->low + 1)
        return true;
    party->middle = question_middle(&party->inquiry->question, party->low, party->high);
    return false;
}

static View view_with_answers(const Party *party, const uint8_t *labels) {
    const Question *question = &party->inquiry->question;
    View view = view_copy(&party->inquiry->view);
    size_t answered = question->is_clique ? MAX(party->low, party->high) : question->leaves.count;
    for (size_t i = 0; i < answered; i++) {
        bool adjacent = question->is_clique ? i < party->low : labels[i];
        view.nodes.items[question->leaves.items[i].index].flags = flag_for(adjacent);
    }
    return view;
}

/* Takes a party whose members all got these labels. */
static bool hear(Parties *parties, Party *party, const uint8_t *labels) {
    size_t count = queries_of(parties, party);
    bool checked = checks_presence(parties, party), any_yes = memchr(labels, 1, count);
    party->noes += (uint32_t)count;
    for (size_t i = 0; (any_yes || checked) && i < party->members.count; i++)
        party->members.items[i]->state = any_yes ? PRESENT : ABSENT;
    bool consistent = true;
    if (!checked && (!party->inquiry->question.is_clique || hear_clique(party, any_yes))) {
        View view = view_with_answers(party, labels);
        g_rc_box_release_full(party->inquiry, inquiry_clear);
        consistent = inquire(parties, party, view);
    }
    if (consistent && party->members.items[0]->state != ABSENT)
        go_on(parties, party);
    else
        party_free(party);
    return consistent;
}

/* A member and its labels. */
typedef struct Row {
    Newcomer *member;
    const uint8_t *labels;
    size_t count;
} Row;

static int by_labels(const void *one, const void *other) {
    const Row *left = one, *right = other;
    int order = memcmp(left->labels, right->labels, left->count);
    return order ? order : left->labels < right->labels ? -1 : 1;
}

/* Members that were answered alike go on together. */
static bool divide(Parties *parties, const Party *party, const uint8_t *labels) {
    size_t size = party->members.count, count = queries_of(parties, party);
    g_autofree Row *rows = g_new(Row, size);
    for (size_t i = 0; i < size; i++)
        rows[i] = (Row){party->members.items[i], labels + i * count, count};
    qsort(rows, size, sizeof *rows, by_labels);
    for (size_t start = 0, end = 0; start < size; start = end) {
        Party part = {.inquiry = g_rc_box_acquire(party->inquiry),
                      .noes = party->noes,
                      .low = party->low,
                      .middle = party->middle,
                      .high = party->high};
        for (; end < size && memcmp(rows[start].labels, rows[end].labels, count) == 0; end++)
            array_push(&part.members, rows[end].member);
        if (!hear(parties, &part, rows[start].labels))
            return false;
    }
    return true;
}

static bool run_round(Parties *parties, Error *error) {
    size_t count = parties->waiting.count;
    g_autofree Party *asking = parties->waiting.items;
    memset(&parties->waiting, 0, sizeof parties->waiting);
    for (const Party *party = asking; party < asking + count; party++)
        for (size_t i = 0; i < party->members.count; i++)
            add_queries(parties, party, party->members.items[i]->literal);
    bool ok = parties_ask(parties, error);
    for (size_t i = 0, first = 0; i < count; i++) {
        size_t asked = asking[i].members.count * queries_of(parties, &asking[i]);
        if (ok && !divide(parties, &asking[i], parties->answer.labels.items + first))
            parties->contradicted = true;
        first += asked;
        party_free(&asking[i]);
    }
    return ok;
}

bool parties_run(Parties *parties, Error *error) {
    while (parties->waiting.count > 0 && !parties->contradicted)
        if (!run_round(parties, error))
            return false;
    return !parties->contradicted || no_formula_fits(error);
}

bool no_formula_fits(Error *error) {
    return error_set(error, ERROR_NOT_LEARNED,
                     "the answers fit no read-once formula: the target is outside the class, or the teacher "
                     "contradicts itself");
}
