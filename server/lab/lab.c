#include "server/lab/internal.h"

static const char *authenticate(Host *host, const TokenDigest *token) {
    return members_find(((Lab *)host)->members, token);
}

static void list(Host *host, const Peer *, GString *json) {
    json_write_raw(json, ((Lab *)host)->shelf.listing->str);
}

static bool is_spec(const char *target) {
    for (const Adversary *const *row = adversary_table; *row; row++)
        if (strcmp((*row)->name, target) == 0)
            return true;
    return strchr(target, ':');
}

static Run *open_run(Host *host, Request *request, const Terms *terms, Error *error) {
    Lab *lab = (Lab *)host;
    if (is_ticket(terms->target) && request->operation == &operation_open)
        return ticket_redeem(lab, request, terms, error);
    if (!peer_is_member(request->peer)) {
        error_set(error, ERROR_UNAUTHORIZED, "this server needs a token: send it with hello first");
        return nullptr;
    }
    bool defined = json_member(request->json, "definition");
    Target *hosted = defined ? nullptr : shelf_find(&lab->shelf, terms->target, error);
    if (!hosted && !defined && !is_spec(terms->target))
        return nullptr;
    Run *run = run_new(host->service, terms, hosted, defined ? "(defined by the client)" : terms->target);
    /* How long a secret takes to compare would tell of its size. */
    run->chosen = run->timed = !hosted;
    return run;
}

static void disconnect(Host *host, Peer *peer) {
    tickets_withdraw((Lab *)host, peer);
}

static bool reload(Host *host, Error *error) {
    Lab *lab = (Lab *)host;
    if (!lab->tokens_path)
        return true;
    GArray *members = members_load(lab->tokens_path, error);
    if (!members)
        return false;
    g_clear_pointer(&lab->members, g_array_unref);
    lab->members = members;
    return true;
}

static void lab_free(Host *host) {
    Lab *lab = (Lab *)host;
    g_hash_table_unref(lab->tickets);
    g_clear_pointer(&lab->members, g_array_unref);
    shelf_clear(&lab->shelf);
    g_free(lab->tokens_path);
    g_free(lab);
}

Host *lab_new(char *const *target_paths, const char *tokens_path, Error *error) {
    static const char *const features[] = {"specs", "definition", "tickets", nullptr};
    Lab *lab = g_new0(Lab, 1);
    lab->host = (Host){.needs_token = tokens_path,
                       .features = features,
                       .operations = ticket_operations,
                       .authenticate = authenticate,
                       .list = list,
                       .open = open_run,
                       .free = lab_free,
                       .disconnect = disconnect,
                       .reload = reload};
    lab->tokens_path = g_strdup(tokens_path);
    lab->tickets = tickets_new();
    if (shelf_load(&lab->shelf, target_paths, error) && reload(&lab->host, error))
        return &lab->host;
    lab_free(&lab->host);
    return nullptr;
}
