#include "client/verify/contest_run.h"

#include "client/private_server.h"
#include "client/verify/answers.h"
#include "client/verify/transcript_file.h"
#include "common/sample.h"
#include "common/target_json.h"
#include "protocol/queries.h"
#include "protocol/reveal.h"

#include <math.h>

static bool read_origin(const cJSON *reply, Origin *origin, Error *error) {
    Counts counts;
    if (!json_member(reply, "task"))
        return error_set(error, ERROR_BAD_INPUT, "this run is not a contest's; leave out --reveal");
    if (!(origin->task = json_read_string(json_member(reply, "task"), "task", error)) ||
        !(origin->team = json_read_string(json_member(reply, "team"), "team", error)) ||
        !(origin->commitment = json_read_string(json_member(reply, "commitment"), "commitment", error)) ||
        !json_read_integer(json_member(reply, "number"), "number", 1, JSON_INTEGER_MAX, &origin->number,
                           error) ||
        !counts_read(json_member(reply, "counts"), &counts, error))
        return false;
    return counts.requests == 0 ||
           error_set(
               error, ERROR_BAD_INPUT,
               "the run had begun before this transcript; `querent runs --out DIR` downloads the whole");
}

static const cJSON *committed_task(const Reveal *reveal, const char *noted, Origin *origin, Error *error) {
    const cJSON *task = nullptr, *earlier = nullptr;
    if (!reveal_find_task(reveal, origin->commitment, origin->task, &task, error) ||
        (noted && !reveal_find_task(reveal, noted, origin->task, &earlier, error)))
        return nullptr;
    origin->added_later = noted && !earlier;
    if (!task)
        WRONG(error, "the committed rules have no task \"%.60s\"", origin->task);
    else if (earlier && !cJSON_Compare(earlier, task, true))
        WRONG(error, "the task \"%.60s\" is not as it was under the commitment %.64s", origin->task, noted);
    else
        return task;
    return nullptr;
}

static bool same_member(const cJSON *said, const cJSON *due, const char *name, Error *error) {
    const cJSON *one = json_member(said, name), *other = json_member(due, name);
    return (!one && !other) || cJSON_Compare(one, other, true) ||
           WRONG(error, "\"%.40s\" is not what the revealed task and seed give", name);
}

static bool open_again(Session *session, const cJSON *task, char *seed, const cJSON *said, Error *error) {
    g_auto(Terms) terms = {};
    g_autoptr(GString) definition = g_string_new(nullptr);
    if (json_member(task, "definition"))
        json_write_value(definition, json_member(task, "definition"));
    if (!terms_read(task, &terms, error))
        return false;
    Terms seeded = terms;
    seeded.seed = seed;
    if (!session_open(session, &seeded, definition->len ? definition->str : nullptr, error))
        return false;
    for (const char *const *name = (const char *const[]){"queries", "strategy", "budget", nullptr}; *name;
         name++)
        if (!same_member(said, session->opened, *name, error))
            return false;
    for (const char *const *name = (const char *const[]){"scoring", "weights", "sample", nullptr}; *name;
         name++)
        if (!same_member(said, task, *name, error))
            return false;
    return true;
}

static cJSON *ask_again(Session *session, const Exchange *exchange, Error *error) {
    g_autoptr(GString) members = g_string_new(nullptr);
    for (const cJSON *member = exchange->request->child; member; member = member->next)
        if (strcmp(member->string, "op") != 0) {
            json_write_string(g_string_append_c(members, ','), member->string);
            json_write_value(g_string_append_c(members, ':'), member);
        }
    g_autoptr(cJSON) due = session_call(session, exchange->op, members->str, error);
    if (!due && error->code != ERROR_CONNECTION) {
        error->code = ERROR_NOT_LEARNED;
        error_at(error, "the request was answered, and should have been refused");
    }
    for (const cJSON *said = due ? exchange->reply->child : nullptr; said; said = said->next)
        if (strcmp(said->string, "accuracy") != 0 && !same_member(exchange->reply, due, said->string, error))
            return nullptr;
    return g_steal_pointer(&due);
}

/* It passes over a repeated seq, which transcript_verify() holds against the first. */
static bool is_charged(const Exchange *exchange, double *last_seq) {
    QueryKind kind = QUERY_MQ;
    const cJSON *seq = json_member(exchange->request, "seq");
    if (!cJSON_IsTrue(json_member(exchange->reply, "ok")) || cJSON_GetNumberValue(seq) <= *last_seq ||
        (strcmp(exchange->op, "submit") != 0 && !query_kind_named(exchange->op, &kind, &(Error){})))
        return false;
    *last_seq = seq ? seq->valuedouble : *last_seq;
    return true;
}

/* Gives the target, which for an adversary is a witness. Only a verdict tells it, so one is forced if need
 * be. */
static Target *play_again(const Transcript *transcript, Session *session, Error *error) {
    Cursor cursor = transcript->body;
    g_auto(Exchange) exchange = {};
    g_autoptr(cJSON) reply = nullptr;
    double last_seq = 0;
    bool same = true;
    while (same && !json_member(reply, "target") && (same = exchange_next(&cursor, &exchange, error)) &&
           exchange.json)
        if (is_charged(&exchange, &last_seq)) {
            cJSON_Delete(reply);
            same = (reply = ask_again(session, &exchange, error));
        }
    if (!same) {
        transcript_fail(transcript, cursor.line, error);
        return nullptr;
    }
    if (!json_member(reply, "target")) {
        g_auto(Concept) constant = concept_constant(session->oracle.class, &session->oracle.domain, false);
        cJSON_Delete(reply);
        reply = session_submit(session, constant, error);
    }
    return reply ? target_read(json_member(reply, "target"), error) : nullptr;
}

static bool check_accuracy(const Exchange *verdict, const cJSON *task, const Target *target, const char *seed,
                           Error *error) {
    static const double rounding = 1e-6;
    Sample sample;
    g_auto(ReceivedQuery) submitted = {};
    if (!sample_read(json_member(task, "sample"), &target->domain, &sample, error) ||
        !query_read(verdict->request, QUERY_EQ, target->class, &target->domain, &submitted, error))
        return false;
    double due = sample_accuracy(&sample, target, seed, &submitted.hypothesis);
    return fabs(cJSON_GetNumberValue(json_member(verdict->reply, "accuracy")) - due) <= rounding ||
           WRONG(error, "the accuracy should be %.6f", due);
}

static bool check_run(const Transcript *transcript, const cJSON *task, char *seed, Verification *verification,
                      Error *error) {
    const Exchange *opening = &transcript->opening, *verdict = &transcript->verdict;
    g_autoptr(PrivateServer) server = private_server_start(&(PrivateOptions){}, error);
    if (!server)
        return false;
    if (!open_again(server->session, task, seed, opening->reply, error))
        return transcript_fail(transcript, opening->line, error);
    g_autoptr(Target) target = play_again(transcript, server->session, error);
    if (!target || !transcript_verify(transcript, target, verification, error))
        return false;
    if (!verdict->json || !json_member(task, "sample"))
        return true;
    verification->unchecked--;
    return check_accuracy(verdict, task, target, seed, error) ||
           transcript_fail(transcript, verdict->line, error);
}

bool contest_run_verify(const Transcript *transcript, const Reveal *reveal, const char *noted, Origin *origin,
                        Verification *verification, Error *error) {
    const cJSON *task = read_origin(transcript->opening.reply, origin, error)
                            ? committed_task(reveal, noted, origin, error)
                            : nullptr;
    if (!task)
        return transcript_fail(transcript, transcript->opening.line, error);
    g_autofree char *seed = reveal_seed(reveal->secret, origin->task, origin->team, origin->number);
    return check_run(transcript, task, seed, verification, error) ||
           (strcmp(reveal->version, QUERENT_VERSION) != 0 &&
            error_at(error, "the contest ran on Querent %.20s, whose draws may differ from this version's",
                     reveal->version));
}
