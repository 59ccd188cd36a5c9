/* A ticket lets someone else play one run on terms that its issuer set, and the issuer read the result. */
#include "server/lab/internal.h"
#include "server/opening.h"

#define TICKET_PREFIX "ticket:"

enum { TICKET_BYTES = 1024, NANOSECONDS_TO_MEASURE_A_BYTE = 20 };

typedef struct Ticket {
    Run *run;
    Peer *issuer;
    size_t bytes;
    bool used;
} Ticket;

static Lab *lab_of(const Request *request) {
    return (Lab *)request->peer->service->host;
}

static void ticket_free(gpointer data) {
    Ticket *ticket = data;
    ticket->issuer->held_bytes -= ticket->bytes;
    run_end(ticket->run, RUN_LEFT);
    run_unref(ticket->run);
    g_free(ticket);
}

GHashTable *tickets_new() {
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, ticket_free);
}

bool is_ticket(const char *target) {
    return g_str_has_prefix(target, TICKET_PREFIX);
}

Run *ticket_redeem(Lab *lab, const Request *request, const Terms *terms, Error *error) {
    Ticket *ticket = g_hash_table_lookup(lab->tickets, terms->target);
    if (!ticket || ticket->used) {
        error_set(error, ticket ? ERROR_NOT_ALLOWED : ERROR_UNKNOWN_TARGET, "this ticket %s",
                  ticket ? "has been used, and is good for one run" : "is unknown or withdrawn");
        return nullptr;
    }
    if (!terms_check_untouched(terms, error))
        return nullptr;
    if (json_member(request->json, "definition")) {
        error_set(error, ERROR_NOT_ALLOWED, "the terms of this run are fixed, so leave out definition");
        return nullptr;
    }
    ticket->used = true;
    return run_ref(ticket->run);
}

static gboolean is_issued_by(gpointer, gpointer ticket, gpointer issuer) {
    return ((Ticket *)ticket)->issuer == issuer;
}

void tickets_withdraw(Lab *lab, Peer *issuer) {
    if (issuer->held_bytes > 0)
        g_hash_table_foreach_remove(lab->tickets, is_issued_by, issuer);
}

static bool issue(Request *request, Error *) {
    Run *run = request->run;
    Ticket *ticket = g_new(Ticket, 1);
    *ticket = (Ticket){run_ref(run), request->peer, TICKET_BYTES + run->bytes, false};
    request->peer->held_bytes += ticket->bytes;
    run->chosen = false;
    g_autofree char *secret = random_secret();
    char *name = g_strconcat(TICKET_PREFIX, secret, nullptr);
    g_hash_table_insert(lab_of(request)->tickets, name, ticket);
    json_write_text_member(request->reply, "ticket", name);
    return true;
}

static bool find_own_run(Request *request, Error *error) {
    Run *run = request->peer->run;
    if (!run)
        return error_set(error, ERROR_NO_RUN, "result needs a ticket, or a run on this connection");
    if (!run->chosen)
        return error_set(error, ERROR_NOT_ALLOWED, "only whoever chose a run's target can read its result");
    request->run = run_ref(run);
    run_end(run, RUN_LEFT);
    return true;
}

static bool find_run(Request *request, Error *error) {
    const cJSON *item = json_member(request->json, "ticket");
    if (!item)
        return find_own_run(request, error);
    const char *name = json_read_string(item, "ticket", error);
    if (!name)
        return false;
    Ticket *ticket = g_hash_table_lookup(lab_of(request)->tickets, name);
    if (!ticket || ticket->issuer != request->peer)
        return error_set(error, ERROR_UNKNOWN_TARGET, "this connection has no such ticket out");
    request->run = run_ref(ticket->run);
    if (!ticket->used)
        json_write_text_member(request->reply, "state", "unused");
    g_hash_table_remove(lab_of(request)->tickets, name);
    return true;
}

static void write_measures(const Run *run, GString *json) {
    Teacher *teacher = run->progress.teacher;
    g_autoptr(Target) target = teacher->methods->witness(teacher);
    g_string_append_printf(json, ",\"size\":%zu,\"seconds\":%.6f",
                           target->secret.representation->size(target->secret.value),
                           (double)run->progress.nanoseconds / 1e9);
}

static bool write_result(Request *request, Error *) {
    const Run *run = request->run;
    const Progress *progress = &run->progress;
    GString *json = request->reply;
    if (!request_affords(request, run->bytes * NANOSECONDS_TO_MEASURE_A_BYTE))
        return false;
    if (json->len == request->members)
        json_write_text_member(json, "state", progress->submitted ? "submitted" : "left");
    g_string_append_printf(json, ",\"correct\":%s,\"exhausted\":%s", progress->correct ? "true" : "false",
                           progress->exhausted ? "true" : "false");
    json_write_text_member(json, "strategy", progress->teacher->strategy);
    run_write_counts(run, json);
    run_write_fallbacks(run, json);
    if (run->timed)
        write_measures(run, json);
    return true;
}

const Operation ticket_operations[] = {
    {"issue", .takes_terms = true, .begin = opening_begin, .work = opening_work, .end = issue},
    {"result", (const char *const[]){"ticket", nullptr}, .begin = find_run, .work = write_result},
    {},
};
