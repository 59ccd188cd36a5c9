/* Follows the rules of a run: what is allowed, what is counted, and what a replay must say. */
#include "client/verify/revealed.h"
#include "common/target_json.h"
#include "protocol/queries.h"
#include "protocol/terms.h"

#include <inttypes.h>
#include <math.h>

/* Of a request and its reply, by which a replay is known. */
typedef struct Digests {
    uint64_t request, reply;
} Digests;

typedef struct Run {
    const Transcript *transcript;
    Verification *result;
    Referee referee;
    const ConceptClass *class;
    QuerySet allowed;
    Budget budget;
    bool begun, open, resumable;
    uint64_t resumed_seq, seq;
    ARRAY(Digests) answered; /* for each seq after `resumed_seq`, on a resumable run */
    ReceivedQuery received;
    Answer answer;
} Run;

/* The order of the members does not matter, and neither do `id` and `seq`. */
static uint64_t digest_of(const cJSON *message) {
    uint64_t sum = 0;
    for (const cJSON *member = message->child; member; member = member->next) {
        if (strcmp(member->string, "id") == 0 || strcmp(member->string, "seq") == 0)
            continue;
        g_autoptr(GString) text = g_string_new(member->string);
        json_write_value(text, member);
        g_autofree char *hex = g_compute_checksum_for_string(G_CHECKSUM_SHA256, text->str, (gssize)text->len);
        hex[16] = '\0';
        sum += g_ascii_strtoull(hex, nullptr, 16);
    }
    return sum;
}

static bool compare_count(const char *name, uint64_t said, uint64_t tallied, Error *error) {
    return said == tallied ||
           WRONG(error, "the counts give %s as %" PRIu64 ", and the lines add up to %" PRIu64, name, said,
                 tallied);
}

static bool check_counts(const Run *run, const cJSON *reply, Error *error) {
    const Counts *tally = &run->result->counts;
    const cJSON *object = json_member(reply, "counts");
    Counts said;
    bool same = counts_read(object, &said, error);
    for (QueryKind kind = 0; same && kind < QUERY_KINDS; kind++)
        same = compare_count(query_kinds[kind].name, said.queries[kind], tally->queries[kind], error);
    return same && compare_count("requests", said.requests, tally->requests, error) &&
           compare_count("mistakes", said.mistakes, tally->mistakes, error) &&
           compare_count("symbols", said.symbols, tally->symbols, error) &&
           compare_count("longest_counterexample", said.longest_counterexample, tally->longest_counterexample,
                         error);
}

static bool check_domain(Run *run, const cJSON *reply, Error *error) {
    const Target *target = run->referee.target;
    const char *name = json_read_string(json_member(reply, "class"), "class", error);
    run->class = name ? class_named(name, error) : nullptr;
    if (!run->class)
        return false;
    if (run->class->representation != target->secret.representation)
        return WRONG(error, "the run's class is %s, and the target's is %s", name, target->class->name);
    if (run->class->admits && !run->class->admits(target->secret.value, error))
        return error_at(error, "the run's class is %s", name);
    Domain domain;
    if (!domain_read(reply, run->class, &domain, error))
        return false;
    const Names *own = target->domain.alphabet;
    bool same = !own || domain.alphabet->count == own->count;
    for (uint32_t i = 0; own && same && i < own->count; i++)
        same = strcmp(domain.alphabet->items[i], own->items[i]) == 0;
    uint32_t n = domain.n;
    domain_clear(&domain);
    if (!same)
        return WRONG(error, "the run's alphabet is not the target's, or is in another order");
    return n == target->domain.n ||
           WRONG(error, "the run has %u variables, and the target has %u", n, target->domain.n);
}

static bool read_seq(const cJSON *message, int64_t least, uint64_t *seq, Error *error) {
    const cJSON *item = json_member(message, "seq");
    int64_t number = 0;
    if (item && !json_read_integer(item, "seq", least, JSON_INTEGER_MAX, &number, error))
        return false;
    *seq = item ? (uint64_t)number : *seq;
    return true;
}

/* What the client asked for binds the server. */
static bool check_terms(const Run *run, const cJSON *request, Error *error) {
    g_auto(Terms) terms = {};
    if (!terms_read(request, &terms, error))
        return false;
    if (terms.queries && run->allowed & ~terms.queries)
        return WRONG(error, "the run allows queries that were not asked for");
    for (QueryKind kind = 0; terms.budgeted && kind < QUERY_KINDS; kind++)
        if (run->budget.queries[kind] != terms.budget.queries[kind])
            return WRONG(error, "the run's %s budget is not the one that was asked for",
                         query_kinds[kind].name);
    Spec asked, given;
    return !terms.strategy ||
           (spec_parse(&asked, terms.strategy, error) && spec_parse(&given, run->referee.strategy, error) &&
            (strcmp(asked.name, given.name) == 0 ||
             WRONG(error, "the run's strategy is not the one that was asked for")));
}

static bool begin(Run *run, Error *error) {
    const Exchange *opening = &run->transcript->opening;
    const cJSON *reply = opening->reply, *budget = json_member(reply, "budget");
    run->begun = true;
    run->budget = budget_unlimited();
    run->resumable = cJSON_IsTrue(json_member(reply, "resumable"));
    run->referee.strategy = json_read_string(json_member(reply, "strategy"), "strategy", error);
    if (!run->referee.strategy || !check_domain(run, reply, error) ||
        !query_set_read(json_member(reply, "queries"), &run->allowed, error) ||
        (budget && !budget_read(budget, &run->budget, error)) || !check_terms(run, opening->request, error) ||
        (run->resumable && !read_seq(reply, 0, &run->resumed_seq, error)))
        return false;
    run->allowed &= run->class->queries;
    run->seq = run->resumed_seq;
    if (run->resumable && !counts_read(json_member(reply, "counts"), &run->result->counts, error))
        return false;
    run->result->earlier = counts_total(&run->result->counts);
    return check_counts(run, reply, error) && revealed_agrees(run->transcript, opening, &run->referee, error);
}

static bool check_open(Run *run, const Exchange *exchange, Error *error) {
    run->open = true;
    run->result->accounted = run->result->submitted;
    if (!run->begun)
        return begin(run, error);
    if (!run->resumable || !cJSON_Compare(json_member(exchange->reply, "run"),
                                          json_member(run->transcript->opening.reply, "run"), true))
        return WRONG(error, "a second run is opened, and a transcript holds one");
    uint64_t seq = 0;
    if (!read_seq(exchange->reply, 0, &seq, error))
        return false;
    if (seq < run->seq)
        return WRONG(error, "the run resumes at seq %" PRIu64 ", and had reached %" PRIu64, seq, run->seq);
    /* The server is ahead when a reply was lost; the request then comes again, and is counted there. */
    return seq > run->seq || check_counts(run, exchange->reply, error);
}

/* Reads the request, and fails where a server must refuse it. `seq` stays 0 if it has none. */
static bool admit(Run *run, const cJSON *request, QueryKind kind, bool submit, uint64_t *seq, Error *error) {
    static const char *const envelope[] = {"op", "id", "seq", nullptr};
    const cJSON *id = json_member(request, "id");
    g_autofree char *label = id ? label_read(id, "id", error) : nullptr;
    if ((id && !label) || !json_check_members(request, envelope, query_fields(kind), error) ||
        !read_seq(request, 1, seq, error))
        return false;
    bool replay = run->resumable && *seq > 0 && *seq <= run->seq;
    if (!run->begun || (!replay && (!run->open || run->result->submitted)))
        return error_set(error, ERROR_NO_RUN, "no run is open");
    if (!replay && *seq > 0 && *seq != run->seq + 1)
        return WRONG(error, "seq is %" PRIu64 ", and the next is %" PRIu64, *seq, run->seq + 1);
    if (replay && *seq > run->resumed_seq &&
        run->answered.items[*seq - run->resumed_seq - 1].request != digest_of(request))
        return WRONG(error, "seq %" PRIu64 " was used for another request", *seq);
    if (!submit && !(run->allowed & QUERY_BIT(kind)))
        return WRONG(error, "the run does not allow %s", query_kinds[kind].name);
    return query_read(request, kind, run->class, &run->referee.target->domain, &run->received, error) &&
           (submit || replay ||
            budget_covers(&run->budget, &run->result->counts, &run->received.query, error));
}

static bool check_answer(Run *run, const cJSON *reply, Error *error) {
    const Query *query = &run->received.query;
    const Domain *domain = &run->referee.target->domain;
    answer_reset(&run->answer, domain);
    if (!answer_read(reply, query->kind, query_count(query), domain, &run->answer, error) ||
        !referee_check(&run->referee, query, &run->answer, error))
        return false;
    bool mistake = answer_is_mistake(query, &run->answer);
    return cJSON_IsTrue(json_member(reply, "mistake")) == mistake ||
           WRONG(error, "\"mistake\" should be %s", mistake ? "true" : "false");
}

static bool check_measurement(Run *run, const cJSON *verdict, Error *error) {
    Measurement measured;
    if (!measurement_read(verdict, &measured, error))
        return false;
    if (measured.samples == 0)
        return true;
    double share = cJSON_GetNumberValue(json_member(json_member(verdict, "measured"), "error"));
    if (!(fabs(share - measurement_error(&measured)) <= 1e-5 * share) ||
        (run->result->correct && measured.wrong))
        return WRONG(error, "the measured error does not fit the rest of the verdict");
    const Exchange *opening = &run->transcript->opening;
    const cJSON *asked = json_member(opening->request, "distribution");
    const char *named = cJSON_GetStringValue(asked ? asked : json_member(opening->reply, "distribution"));
    Distribution distribution = distribution_default();
    return (!named || distribution_parse(named, &run->referee.target->domain, &distribution, error)) &&
           referee_check_measurement(&run->referee, &run->received.hypothesis,
                                     named || revealed_own_terms(run->transcript) ? &distribution : nullptr,
                                     &measured, error);
}

/* Whether an adversary had a better answer is beyond a transcript, so this asks only that the figures fit. */
static bool check_fallbacks(const Run *run, const cJSON *verdict, Error *error) {
    const cJSON *item = json_member(verdict, "fallbacks");
    int64_t total = (int64_t)counts_total(&run->result->counts), count = 0, first = 0;
    return !item || (json_read_integer(item, "fallbacks", 0, total, &count, error) &&
                     json_read_integer(json_member(verdict, "first_fallback"), "first_fallback", count > 0,
                                       count > 0 ? total - count + 1 : 0, &first, error));
}

static bool check_verdict(Run *run, const Exchange *exchange, Error *error) {
    const cJSON *said = json_member(exchange->reply, "correct");
    bool correct = referee_equals(&run->referee, &run->received.hypothesis);
    run->result->submitted = run->result->accounted = true;
    run->result->correct = correct;
    run->open = false;
    if (!revealed_agrees(run->transcript, exchange, &run->referee, error))
        return false;
    if (!cJSON_IsBool(said) || (bool)cJSON_IsTrue(said) != correct)
        return WRONG(error, "the verdict should be %s", correct ? "correct" : "incorrect");
    run->referee.unchecked += json_member(exchange->reply, "accuracy") != nullptr;
    return check_counts(run, exchange->reply, error) && check_fallbacks(run, exchange->reply, error) &&
           check_measurement(run, exchange->reply, error);
}

static bool check_replay(Run *run, const Exchange *exchange, uint64_t seq, bool submit, Error *error) {
    run->result->replays++;
    if (seq > run->resumed_seq)
        return run->answered.items[seq - run->resumed_seq - 1].reply == digest_of(exchange->reply) ||
               WRONG(error, "the replay of seq %" PRIu64 " got another reply", seq);
    if (submit)
        return check_verdict(run, exchange, error);
    /* It was first answered before the transcript began, at an unknown place in the online sequence. */
    referee_forget_shown(&run->referee);
    bool right = check_answer(run, exchange->reply, error);
    referee_forget_shown(&run->referee);
    return right;
}

/* These depend on the server's state or the clock, of which a transcript tells nothing. */
static bool is_circumstantial(const Run *run, ErrorCode code) {
    return code == ERROR_UNAVAILABLE || code == ERROR_UNAUTHORIZED || code == ERROR_TOO_LARGE ||
           code == ERROR_NO_RUN || (code == ERROR_NOT_ALLOWED && run->resumable);
}

static bool check_numbered(Run *run, const Exchange *exchange, QueryKind kind, bool submit, Error *error) {
    uint64_t seq = 0;
    Error refusal;
    bool admitted = admit(run, exchange->request, kind, submit, &seq, error);
    if (!reply_is_ok(exchange->reply, &refusal))
        return !admitted || is_circumstantial(run, refusal.code) || (seq > 0 && seq <= run->resumed_seq) ||
               WRONG(error, "the request is valid, and was refused with %s", error_code_name(refusal.code));
    if (!admitted)
        return error_at(error, "the request was answered, and should have been refused");
    if (seq > 0 && seq <= run->seq)
        return check_replay(run, exchange, seq, submit, error);
    run->seq += seq > 0;
    if (run->resumable && seq > 0)
        array_push(&run->answered, (Digests){digest_of(exchange->request), digest_of(exchange->reply)});
    if (submit)
        return check_verdict(run, exchange, error);
    if (!check_answer(run, exchange->reply, error))
        return false;
    counts_add(&run->result->counts, &run->received.query, &run->answer);
    return true;
}

static bool check_exchange(Run *run, const Exchange *exchange, Error *error) {
    static const char *const uncounted[] = {"hello", "targets", "catalog", "result", nullptr};
    const cJSON *id = json_member(exchange->request, "id"), *echo = json_member(exchange->reply, "id");
    bool ok = cJSON_IsTrue(json_member(exchange->reply, "ok"));
    if ((echo || (id && ok)) && !cJSON_Compare(id, echo, true))
        return WRONG(error, "the reply's id is not the request's");
    run->result->refusals += !ok;
    QueryKind kind = QUERY_EQ;
    if (strcmp(exchange->op, "submit") == 0)
        return check_numbered(run, exchange, QUERY_EQ, true, error);
    if (query_kind_named(exchange->op, &kind, error))
        return check_numbered(run, exchange, kind, false, error);
    if (strcmp(exchange->op, "open") == 0) {
        run->open = false;
        return !ok || check_open(run, exchange, error);
    }
    if (ok && strcmp(exchange->op, "close") == 0) {
        bool was_open = run->open;
        run->result->accounted |= was_open;
        run->open = false;
        return !was_open || check_counts(run, exchange->reply, error);
    }
    return !ok || g_strv_contains(uncounted, exchange->op) ||
           WRONG(error, "the request was answered, and there is no operation \"%.40s\"", exchange->op);
}

static bool check_lines(Run *run, Error *error) {
    const Transcript *transcript = run->transcript;
    Cursor cursor = transcript->body;
    g_auto(Exchange) exchange = {};
    size_t last = 0;
    while (exchange_next(&cursor, &exchange, error)) {
        if (!exchange.json)
            return run->result->accounted || run->resumable ||
                   WRONG(error,
                         "%s: line %zu is the last, and is no submit or close: the answers so far are right, "
                         "and the final counts are missing",
                         transcript->path, last);
        if (!check_exchange(run, &exchange, error)) {
            error->code = ERROR_NOT_LEARNED;
            break;
        }
        last = exchange.line;
    }
    return transcript_fail(transcript, cursor.line, error);
}

bool transcript_verify(const Transcript *transcript, const Target *target, Verification *verification,
                       Error *error) {
    g_autoptr(Target) revealed = target ? nullptr : revealed_target(transcript, error);
    if (!target && !revealed)
        return false;
    *verification = (Verification){};
    Run run = {transcript, verification, .referee.target = target ? target : revealed};
    bool right = check_lines(&run, error);
    verification->unchecked = run.referee.unchecked;
    referee_clear(&run.referee);
    array_free(&run.answered);
    received_query_free(&run.received);
    answer_free(&run.answer);
    return right;
}
