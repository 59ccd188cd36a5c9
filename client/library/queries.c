/* Queries: the caller's plain arrays are checked and become batches, and answers become plain arrays. */
#include "client/library/handle.h"

#include "common/dfa/dfa.h"

static const Domain *domain_of(const Querent *querent) {
    return &querent->session->oracle.domain;
}

static bool add_vector(Vectors *vectors, QuerentPoint point, Error *error) {
    if (point.length != vectors->n)
        return error_set(error, ERROR_BAD_QUERY, "it has %zu bits; this target has %u", point.length,
                         vectors->n);
    uint64_t *blocks = vectors_add(vectors, nullptr);
    uint64_t strays = 0;
    for (size_t start = 0; start < point.length; start += 64) {
        uint64_t fours[16] = {}, block = 0;
        const uint16_t *items = point.items + start;
        if (point.length - start < 64)
            items = memcpy(fours, items, (point.length - start) * sizeof *items);
        for (unsigned i = 0; i < 64; i += 4) {
            uint64_t four = 0;
            memcpy(&four, items + i, sizeof four);
            strays |= four;
            /* The product gathers the low bit of each item in the top four bits. */
            block |= (four * UINT64_C(0x1000200040008000)) >> 60 << i;
        }
        blocks[start / 64] = block;
    }
    return !(strays & ~UINT64_C(0x0001000100010001)) ||
           error_set(error, ERROR_BAD_QUERY, "it has an item other than 0 or 1");
}

static bool add_word(Words *words, QuerentPoint point, uint32_t k, Error *error) {
    for (size_t i = 0; i < point.length; i++)
        if (point.items[i] >= k)
            return error_set(error, ERROR_BAD_QUERY, "item %zu is %u; this target has symbols 0 to %u", i,
                             point.items[i], k - 1);
    words_add(words, (Word){point.items, point.length});
    return true;
}

static bool take_points(Querent *querent, const QuerentPoint *points, size_t count) {
    const Domain *domain = domain_of(querent);
    Error *error = &querent->error;
    points_reset(&querent->points, domain);
    for (size_t i = 0; i < count; i++)
        if (!(domain->alphabet ? add_word(&querent->points.words, points[i], domain->alphabet->count, error)
                               : add_vector(&querent->points.vectors, points[i], error)))
            return error_at(error, "points[%zu]", i);
    return true;
}

static bool take_sets(Querent *querent, const QuerentLiterals *sets, size_t count) {
    int32_t n = (int32_t)domain_of(querent)->n;
    if (domain_of(querent)->alphabet)
        return error_set(&querent->error, ERROR_NOT_ALLOWED, "an automaton has no literals to ask about");
    sets_reset(&querent->sets);
    for (size_t i = 0; i < count; i++) {
        for (size_t j = 0; j < sets[i].length; j++)
            if (sets[i].items[j] == 0 || sets[i].items[j] > n || sets[i].items[j] < -n)
                return error_set(&querent->error, ERROR_BAD_QUERY,
                                 "set %zu holds %d; the literals are 1 to %d and their negatives", i,
                                 sets[i].items[j], n);
        sets_add(&querent->sets, (LiteralSet){sets[i].items, sets[i].length});
    }
    return true;
}

static Dfa *take_automaton(const QuerentHypothesis *given, uint32_t k, Error *error) {
    if (given->start >= given->states || !given->accepts || !given->delta) {
        error_set(error, ERROR_BAD_INPUT, "an automaton needs accepts, delta, and a start below states");
        return nullptr;
    }
    if (given->states > MIN(LIMIT_STATES, LIMIT_TRANSITIONS / k)) {
        error_set(error, ERROR_TOO_LARGE, "an automaton has at most %d states and %d transitions",
                  LIMIT_STATES, LIMIT_TRANSITIONS);
        return nullptr;
    }
    g_autoptr(Dfa) dfa = dfa_new(given->states, k);
    dfa->start = given->start;
    for (uint32_t state = 0; state < dfa->states; state++)
        dfa->accepts[state] = given->accepts[state] != 0;
    for (uint32_t i = 0; i < dfa->states * k; i++)
        if ((dfa->delta[i] = given->delta[i]) >= dfa->states) {
            error_set(error, ERROR_BAD_INPUT, "delta[%u] is %u; the states are 0 to %u", i, dfa->delta[i],
                      dfa->states - 1);
            return nullptr;
        }
    return g_steal_pointer(&dfa);
}

static bool take_hypothesis(Querent *querent, const QuerentHypothesis *given, Concept *hypothesis) {
    const Domain *domain = domain_of(querent);
    const Representation *representation = querent->session->oracle.class->representation;
    g_autoptr(cJSON) text = given->formula ? cJSON_CreateStringReference(given->formula) : nullptr;
    *hypothesis = (Concept){representation,
                            domain->alphabet ? take_automaton(given, domain->alphabet->count, &querent->error)
                                             : representation->read(text, domain, &querent->error)};
    return hypothesis->value || error_recode(&querent->error, ERROR_BAD_HYPOTHESIS);
}

/* `labels` may be NULL. */
static bool ask(Querent *querent, const Query *query, uint8_t *labels) {
    Answer *answer = &querent->answer;
    if (!oracle_ask(&querent->session->oracle, query, answer, &querent->error))
        return false;
    if (labels && answer->labels.count > 0)
        memcpy(labels, answer->labels.items, answer->labels.count);
    return true;
}

static void give_points(Querent *querent, QuerentPoint *points) {
    const Vectors *vectors = &querent->answer.points.vectors;
    const Words *words = &querent->answer.points.words;
    array_resize(&querent->given, vectors->count * vectors->n + words->symbols.count);
    uint16_t *next = querent->given.items;
    for (size_t i = 0; i < vectors->count; i++) {
        points[i] = (QuerentPoint){next, vectors->n};
        for (uint32_t variable = 0; variable < vectors->n; variable++)
            *next++ = bit_get(vectors_at(vectors, i), variable);
    }
    for (size_t i = 0; i < words_count(words); i++) {
        Word word = words_at(words, i);
        points[i] = (QuerentPoint){next, word.length};
        for (size_t j = 0; j < word.length; j++)
            *next++ = word.symbols[j];
    }
}

QuerentStatus querent_mq(Querent *querent, const QuerentPoint *points, size_t count, uint8_t *labels) {
    return handle_status(querent, handle_check_running(querent) && take_points(querent, points, count) &&
                                      ask(querent, &(Query){QUERY_MQ, .points = &querent->points}, labels));
}

static bool check_packed(const Vectors *vectors, Error *error) {
    if (vectors->n == 0)
        return error_set(error, ERROR_BAD_QUERY, "this target has no variables; call querent_mq()");
    for (size_t i = 0; vectors->n % 64 && i < vectors->count; i++)
        if (vectors_at(vectors, i)[vectors->n / 64] & ~bits_last_mask(vectors->n))
            return error_set(error, ERROR_BAD_QUERY, "vector %zu has a 1 past its %u bits", i, vectors->n);
    return true;
}

QuerentStatus querent_mq_packed(Querent *querent, const uint64_t *blocks, size_t count, uint8_t *labels) {
    if (!handle_check_running(querent))
        return handle_status(querent, false);
    uint32_t n = domain_of(querent)->n;
    /* A batch is only read, so it can borrow the caller's memory. */
    const Points points = {.vectors = {n, count, {(uint64_t *)blocks, count * bits_blocks(n), 0}}};
    return handle_status(querent, check_packed(&points.vectors, &querent->error) &&
                                      ask(querent, &(Query){QUERY_MQ, .points = &points}, labels));
}

static QuerentStatus ask_sets(Querent *querent, Query query, const QuerentLiterals *sets, size_t count,
                              uint8_t *labels) {
    query.sets = &querent->sets;
    return handle_status(querent, handle_check_running(querent) && take_sets(querent, sets, count) &&
                                      ask(querent, &query, labels));
}

QuerentStatus querent_rp(Querent *querent, const QuerentLiterals *sets, size_t count, uint8_t *labels) {
    return ask_sets(querent, (Query){.kind = QUERY_RP}, sets, count, labels);
}

QuerentStatus querent_ci(Querent *querent, const QuerentLiterals *assignments, size_t count, bool value,
                         uint8_t *labels) {
    return ask_sets(querent, (Query){QUERY_CI, .value = value}, assignments, count, labels);
}

static QuerentStatus ask_about(Querent *querent, QueryKind kind, const QuerentHypothesis *given,
                               QuerentAnswer *answer) {
    g_auto(Concept) hypothesis = {};
    *answer = (QuerentAnswer){};
    if (!handle_check_running(querent) || !take_hypothesis(querent, given, &hypothesis) ||
        !ask(querent, &(Query){kind, .hypothesis = &hypothesis}, &answer->y))
        return handle_status(querent, false);
    answer->holds = querent->answer.holds;
    answer->unknown = querent->answer.unknown;
    give_points(querent, &answer->x);
    return QUERENT_OK;
}

QuerentStatus querent_eq(Querent *querent, const QuerentHypothesis *hypothesis, QuerentAnswer *answer) {
    return ask_about(querent, QUERY_EQ, hypothesis, answer);
}

QuerentStatus querent_subset(Querent *querent, const QuerentHypothesis *hypothesis, QuerentAnswer *answer) {
    return ask_about(querent, QUERY_SUBSET, hypothesis, answer);
}

QuerentStatus querent_superset(Querent *querent, const QuerentHypothesis *hypothesis, QuerentAnswer *answer) {
    return ask_about(querent, QUERY_SUPERSET, hypothesis, answer);
}

static QuerentStatus draw(Querent *querent, QueryKind kind, size_t count, QuerentPoint *points,
                          uint8_t *labels) {
    if (!handle_check_running(querent) || !ask(querent, &(Query){kind, .count = count}, labels))
        return handle_status(querent, false);
    give_points(querent, points);
    return QUERENT_OK;
}

QuerentStatus querent_ex(Querent *querent, size_t count, QuerentPoint *points, uint8_t *labels) {
    return draw(querent, QUERY_EX, count, points, labels);
}

QuerentStatus querent_show(Querent *querent, size_t count, QuerentPoint *points) {
    return draw(querent, QUERY_SHOW, count, points, nullptr);
}

static bool check_predictions(const Query *query, Error *error) {
    for (size_t i = 0; i < query->count; i++)
        if (query->predictions[i] > 1)
            return error_set(error, ERROR_BAD_QUERY, "predictions[%zu] must be 0 or 1", i);
    return true;
}

QuerentStatus querent_predict(Querent *querent, const uint8_t *predictions, size_t count, size_t *right) {
    const Query query = {QUERY_PREDICT, .count = count, .predictions = predictions};
    bool done = handle_check_running(querent) && check_predictions(&query, &querent->error) &&
                ask(querent, &query, nullptr);
    *right = done ? querent->answer.labels.count - answer_is_mistake(&query, &querent->answer) : 0;
    return handle_status(querent, done);
}

QuerentStatus querent_submit(Querent *querent, const QuerentHypothesis *hypothesis, bool *correct) {
    g_auto(Concept) taken = {};
    *correct = false;
    if (!handle_check_running(querent) || !take_hypothesis(querent, hypothesis, &taken))
        return handle_status(querent, false);
    if (!handle_keep_counts(querent, session_submit(querent->session, taken, &querent->error)))
        return handle_status(querent, false);
    *correct = cJSON_IsTrue(json_member(querent->counted, "correct"));
    return QUERENT_OK;
}
