#include "server/replay.h"

static cJSON *parse_stored(const Exchange *exchange, Error *error) {
    size_t length = 0;
    const char *text = g_bytes_get_data(exchange->request, &length);
    return json_parse(text, length, LIMIT_JSON_NODES, error);
}

static bool ask_again(Run *run, const cJSON *request, GString *reply, Error *error) {
    const Teacher *teacher = run->progress.teacher;
    const char *op = json_read_string(json_member(request, "op"), "op", error);
    bool submits = g_strcmp0(op, "submit") == 0;
    QueryKind kind = QUERY_EQ;
    g_auto(ReceivedQuery) received = {};
    g_auto(Answer) answer = {};
    if (!op || !(submits || query_kind_named(op, &kind, error)) ||
        !query_read(request, kind, teacher->class, &teacher->domain, &received, error))
        return false;
    if (submits)
        run_submit(run, &received.hypothesis, reply);
    else
        run_answer(run, &received, &answer, reply);
    run->progress.seq += json_member(request, "seq") != nullptr;
    return true;
}

bool replay_exchange(Run *run, const Exchange *exchange, Error *error) {
    g_autoptr(cJSON) request = parse_stored(exchange, error);
    g_autoptr(GString) reply = g_string_new(nullptr);
    size_t length = 0;
    const char *stored = g_bytes_get_data(exchange->reply, &length);
    return (request && ask_again(run, request, reply, error) && reply->len == length &&
            memcmp(reply->str, stored, length) == 0) ||
           error_set(error, ERROR_UNAVAILABLE,
                     "this run cannot go on, since the server would no longer answer as its journal says: "
                     "ask the organiser to void it");
}

static bool is_same_request(cJSON *stored, const cJSON *request) {
    cJSON_DeleteItemFromObjectCaseSensitive(stored, "id");
    for (const cJSON *member = stored->child; member; member = member->next)
        if (!cJSON_Compare(member, json_member(request, member->string), true))
            return false;
    return cJSON_GetArraySize(stored) ==
           cJSON_GetArraySize(request) - (json_member(request, "id") != nullptr);
}

bool replay_reply(const Exchange *exchange, const cJSON *request, GString *json, Error *error) {
    g_autoptr(cJSON) stored = parse_stored(exchange, error);
    if (!stored || !is_same_request(stored, request))
        return error_set(error, ERROR_BAD_REQUEST, "this seq has already been used for a different request");
    size_t length = 0;
    const char *reply = g_bytes_get_data(exchange->reply, &length);
    g_string_append_len(json, reply, (gssize)length);
    return true;
}
