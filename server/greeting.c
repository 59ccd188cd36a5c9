/* The operations that tell of the server: hello, targets and catalog. */
#include "server/request.h"

static const struct {
    const char *name;
    int value;
} limits[] = {
    {"line_bytes", LIMIT_LINE_BYTES},
    {"json_values", LIMIT_JSON_NODES},
    {"batch", LIMIT_BATCH},
    {"batch_bits", LIMIT_BATCH_BITS},
    {"batch_symbols", LIMIT_BATCH_SYMBOLS},
    {"variables", LIMIT_VARIABLES},
    {"states", LIMIT_STATES},
    {"transitions", LIMIT_TRANSITIONS},
    {"alphabet", LIMIT_ALPHABET},
    {"name_bytes", LIMIT_NAME_BYTES},
    {"word_symbols", LIMIT_WORD_SYMBOLS},
    {"spec_bytes", LIMIT_SPEC_BYTES},
};

static bool check_token(Request *request, Error *error) {
    Peer *peer = request->peer;
    const cJSON *item = json_member(request->json, "token");
    if (!item)
        return !peer_is_stranger(peer) || error_set(error, ERROR_UNAUTHORIZED, "this server needs a token");
    const char *token = json_read_string(item, "token", error);
    if (!token || !peer->service->host->needs_token)
        return token;
    /* A slot is counted against the identity that the request started with. */
    if (request->has_slot)
        return error_set(error, ERROR_TOO_LARGE, "this line is too long for a hello");
    return peer_sign_in(peer, token, error);
}

static bool hello(Request *request, Error *error) {
    if (!check_token(request, error))
        return false;
    GString *json = request->reply;
    const Peer *peer = request->peer;
    g_string_append_printf(json, ",\"protocol\":%d,\"version\":\"%s\"", PROTOCOL_VERSION, QUERENT_VERSION);
    json_write_text_member(json, "name", peer->identity ? peer->identity->name : nullptr);
    json_write_raw(json, ",\"features\":[\"packed\",\"flips\",\"product\",\"seq\",\"catalog\"");
    for (QueryKind kind = QUERY_RP + 1; kind < QUERY_KINDS; kind++)
        g_string_append_printf(json, ",\"%s\"", query_kinds[kind].name);
    for (const char *const *feature = peer->service->host->features; feature && *feature; feature++)
        g_string_append_printf(json, ",\"%s\"", *feature);
    json_write_raw(json, "],\"limits\":{");
    for (size_t i = 0; i < G_N_ELEMENTS(limits); i++)
        g_string_append_printf(json, "%s\"%s\":%d", i ? "," : "", limits[i].name, limits[i].value);
    g_string_append_c(json, '}');
    return true;
}

static bool targets(Request *request, Error *) {
    Host *host = request->peer->service->host;
    json_write_raw(request->reply, ",\"targets\":");
    host->list(host, request->peer, request->reply);
    request->cost += request->reply->len;
    return true;
}

static void write_row(GString *json, bool first, const char *name, const char *usage, const char *summary) {
    g_string_append_printf(json, "%s{\"name\":\"%s\"", first ? "" : ",", name);
    json_write_text_member(json, "usage", usage ? usage : "");
    json_write_text_member(json, "summary", summary);
    g_string_append_c(json, '}');
}

static bool catalog(Request *request, Error *) {
    json_write_raw(request->reply, ",\"strategies\":[");
    for (const Strategy *const *row = strategy_table; *row; row++)
        write_row(request->reply, row == strategy_table, (*row)->name, (*row)->usage, (*row)->summary);
    json_write_raw(request->reply, "],\"adversaries\":[");
    for (const Adversary *const *row = adversary_table; *row; row++)
        write_row(request->reply, row == adversary_table, (*row)->name, (*row)->usage, (*row)->summary);
    g_string_append_c(request->reply, ']');
    request->cost += request->reply->len * 10;
    return true;
}

const Operation operation_hello = {"hello", (const char *const[]){"token", nullptr}, .for_anyone = true,
                                   .begin = hello};
const Operation operation_targets = {"targets", .begin = targets};
const Operation operation_catalog = {"catalog", .begin = catalog};
