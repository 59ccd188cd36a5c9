/* The checks that every request passes before its operation begins. */
#include "server/request.h"

static const Operation *const operations[] = {&operation_open,  &operation_submit,  &operation_close,
                                              &operation_hello, &operation_targets, &operation_catalog,
                                              nullptr};

static bool refuse_unknown(const Host *host, const char *name, Error *error) {
    g_autofree char *queries = query_set_text(QUERY_BIT(QUERY_KINDS) - 1);
    g_autoptr(GString) valid = g_string_new(queries);
    for (const Operation *const *operation = operations; *operation; operation++)
        g_string_append_printf(valid, ", %s", (*operation)->name);
    for (const Operation *operation = host->operations; operation && operation->name; operation++)
        g_string_append_printf(valid, ", %s", operation->name);
    return error_set(error, ERROR_BAD_REQUEST, "there is no op \"%.40s\"; the ops are %s", name, valid->str);
}

static const Operation *find_operation(const Host *host, const char *name, QueryKind *kind) {
    for (*kind = 0; *kind < QUERY_KINDS; (*kind)++)
        if (json_same_name(query_kinds[*kind].name, name))
            return &operation_query;
    *kind = QUERY_EQ; /* which is how a submission reads */
    for (const Operation *const *operation = operations; *operation; operation++)
        if (strcmp((*operation)->name, name) == 0)
            return *operation;
    for (const Operation *operation = host->operations; operation && operation->name; operation++)
        if (strcmp(operation->name, name) == 0)
            return operation;
    return nullptr;
}

static bool echo_id(Request *request, Error *error) {
    const cJSON *id = json_member(request->json, "id");
    if (!id)
        return true;
    g_autofree char *text = label_read(id, "id", error);
    if (!text)
        return false;
    json_write_raw(request->reply, "\"id\":");
    (cJSON_IsString(id) ? json_write_string : json_write_raw)(request->reply, text);
    g_string_append_c(request->reply, ',');
    request->outcome = request->reply->len;
    return true;
}

static bool check_fields(Request *request, Error *error) {
    static const char *const plain[] = {"op", "id", nullptr}, *const sequenced[] = {"op", "id", "seq",
                                                                                    nullptr};
    static const char *const opening[] = {"op", "id", "definition", nullptr};
    const Operation *operation = request->operation;
    if (operation->takes_terms)
        return json_check_members(request->json, opening, terms_fields, error);
    if (!operation->sequenced)
        return json_check_members(request->json, plain, operation->fields, error);
    if (!json_check_members(request->json, sequenced, query_fields(request->kind), error))
        return false;
    const cJSON *item = json_member(request->json, "seq");
    int64_t seq = 0;
    bool valid = !item || json_read_integer(item, "seq", 1, JSON_INTEGER_MAX, &seq, error);
    request->seq = (uint64_t)seq;
    return valid;
}

static bool check_access(Request *request, Error *error) {
    const Operation *operation = request->operation;
    Peer *peer = request->peer;
    if (!operation->for_anyone && !peer_is_member(peer) && !(operation->on_run && peer->run))
        return error_set(error, ERROR_UNAUTHORIZED, "this server needs a token: send it with hello first");
    if (!operation->on_run)
        return true;
    if (!peer->run)
        return error_set(error, ERROR_NO_RUN, "no run is open: send open first");
    request->run = run_ref(peer->run);
    return true;
}

bool request_admit(Request *request, Error *error) {
    const Host *host = request->peer->service->host;
    if (!cJSON_IsObject(request->json))
        return error_set(error, ERROR_BAD_REQUEST, "a request is a JSON object, such as {\"op\":\"hello\"}");
    const char *name = json_read_string(json_member(request->json, "op"), "op", error);
    request->operation = name ? find_operation(host, name, &request->kind) : nullptr;
    if (request->operation == &operation_open)
        peer_leave_run(request->peer);
    if (!echo_id(request, error) || !name)
        return false;
    if (!request->operation)
        return refuse_unknown(host, name, error);
    json_write_raw(request->reply, "\"ok\":true");
    request->members = request->reply->len;
    return check_fields(request, error) && check_access(request, error);
}

bool line_names_open(Line line) {
    static const char key[] = "\"op\"", value[] = "\"open\"";
    const char *at = memmem(line.text, line.length, key, strlen(key)), *end = line.text + line.length;
    if (!at)
        return false;
    for (at += strlen(key); at < end && (*at == ':' || g_ascii_isspace(*at));)
        at++;
    return (size_t)(end - at) >= strlen(value) && memcmp(at, value, strlen(value)) == 0;
}
