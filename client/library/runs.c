/* Connections and runs. */
#include "client/library/handle.h"

#include "protocol/address.h"

/* A status is an error code under another name, and its numbers are fixed for programs already built. */
#define SAME_NUMBER(name) static_assert((int)QUERENT_##name == (int)ERROR_##name)
SAME_NUMBER(BAD_JSON);
SAME_NUMBER(BAD_REQUEST);
SAME_NUMBER(BAD_QUERY);
SAME_NUMBER(BAD_HYPOTHESIS);
SAME_NUMBER(UNKNOWN_TARGET);
SAME_NUMBER(NO_RUN);
SAME_NUMBER(NOT_ALLOWED);
SAME_NUMBER(BUDGET_EXHAUSTED);
SAME_NUMBER(TOO_LARGE);
SAME_NUMBER(UNAUTHORIZED);
SAME_NUMBER(UNAVAILABLE);
SAME_NUMBER(BAD_INPUT);
SAME_NUMBER(CONNECTION);

QuerentStatus querent_connect(const QuerentSettings *settings, Querent **querent) {
    Endpoint endpoint = endpoint_with_environment(
        settings ? (Endpoint){settings->address, settings->token, settings->pin, settings->ca_file}
                 : (Endpoint){});
    endpoint.address = endpoint.address ? endpoint.address : DEFAULT_ADDRESS;
    Querent *made = *querent = g_new0(Querent, 1);
    made->reply = g_string_new(nullptr);
    made->session = session_connect(&endpoint, &made->error);
    return handle_status(made, made->session != nullptr);
}

void querent_free(Querent *querent) {
    if (!querent)
        return;
    session_free(querent->session);
    cJSON_Delete(querent->counted);
    g_string_free(querent->reply, true);
    points_free(&querent->points);
    sets_free(&querent->sets);
    answer_free(&querent->answer);
    array_free(&querent->given);
    g_free(querent);
}

const char *querent_message(const Querent *querent) {
    return querent->error.message;
}

const char *querent_version() {
    return QUERENT_VERSION;
}

/* A handle that never connected keeps the error that says why. */
bool handle_check_running(Querent *querent) {
    return querent->session &&
           (querent->session->running || error_set(&querent->error, ERROR_NO_RUN, "no run is open"));
}

bool handle_keep_counts(Querent *querent, cJSON *reply) {
    if (!reply)
        return false;
    cJSON_Delete(querent->counted);
    querent->counted = reply;
    return true;
}

/* NULL stands for an empty object. */
static cJSON *read_object(const char *text, const char *what, Error *error) {
    cJSON *object = text ? json_parse(text, strlen(text), LIMIT_JSON_NODES, error) : cJSON_CreateObject();
    if (cJSON_IsObject(object))
        return object;
    if (object)
        error_set(error, ERROR_BAD_INPUT, "not a JSON object");
    error_at(error, "%s", what);
    cJSON_Delete(object);
    return nullptr;
}

static bool check_op(const char *op, Error *error) {
    QueryKind kind = QUERY_MQ;
    /* These would change the run behind the session's back. */
    if (query_kind_named(op, &kind, error) ||
        g_strv_contains((const char *const[]){"open", "submit", "close", nullptr}, op))
        return error_set(error, ERROR_BAD_INPUT, "call querent_%s() for that", op);
    return !op[strspn(op, G_CSET_a_2_z "_-")] ||
           error_set(error, ERROR_BAD_REQUEST, "\"%.60s\" is no operation", op);
}

static bool request(Querent *querent, const char *op, const char *fields) {
    Error *error = &querent->error;
    g_autoptr(cJSON) object = check_op(op, error) ? read_object(fields, "fields", error) : nullptr;
    if (!object)
        return false;
    g_autoptr(GString) members = g_string_new(nullptr);
    for (const cJSON *field = object->child; field; field = field->next) {
        json_write_string(g_string_append_c(members, ','), field->string);
        json_write_value(g_string_append_c(members, ':'), field);
    }
    g_autoptr(cJSON) reply = session_call(querent->session, op, members->str, error);
    if (reply)
        json_write_value(g_string_truncate(querent->reply, 0), reply);
    return reply != nullptr;
}

QuerentStatus querent_request(Querent *querent, const char *op, const char *fields, const char **reply) {
    bool done = querent->session && request(querent, op, fields);
    *reply = done ? querent->reply->str : nullptr;
    return handle_status(querent, done);
}

static bool open_run(Querent *querent, const char *target, const char *text) {
    Error *error = &querent->error;
    querent->session->running = false;
    if (!target)
        return error_set(error, ERROR_BAD_INPUT, "name a target, or set QUERENT_TICKET");
    g_autoptr(cJSON) object = read_object(text, "terms", error);
    if (!object)
        return false;
    cJSON_AddStringToObject(object, "target", target);
    g_auto(Terms) terms = {};
    if (!json_check_members(object, terms_fields, (const char *const[]){"definition", nullptr}, error) ||
        !terms_read(object, &terms, error))
        return error_at(error, "terms");
    g_autoptr(GString) definition = g_string_new(nullptr);
    if (json_member(object, "definition"))
        json_write_value(definition, json_member(object, "definition"));
    return session_open(querent->session, &terms, definition->len ? definition->str : nullptr, error) &&
           handle_keep_counts(querent, cJSON_Duplicate(querent->session->opened, true));
}

QuerentStatus querent_open(Querent *querent, const char *target, const char *terms, QuerentRun *run) {
    *run = (QuerentRun){};
    if (!querent->session || !open_run(querent, target ? target : environment_text("QUERENT_TICKET"), terms))
        return handle_status(querent, false);
    const Oracle *oracle = &querent->session->oracle;
    const Names *alphabet = oracle->domain.alphabet;
    *run =
        (QuerentRun){oracle->class->name, oracle->strategy, oracle->domain.n, alphabet ? alphabet->count : 0,
                     alphabet ? (const char *const *)alphabet->items : nullptr};
    return QUERENT_OK;
}

bool querent_allows(const Querent *querent, const char *kind) {
    QueryKind named = QUERY_MQ;
    Error unknown;
    return querent->session && querent->session->running && query_kind_named(kind, &named, &unknown) &&
           (querent->session->oracle.queries & QUERY_BIT(named));
}

QuerentStatus querent_close(Querent *querent) {
    if (!handle_check_running(querent))
        return handle_status(querent, false);
    querent->session->running = false;
    cJSON *reply = session_call(querent->session, "close", nullptr, &querent->error);
    return handle_status(querent, handle_keep_counts(querent, reply));
}

uint64_t querent_count(const Querent *querent, const char *name) {
    int64_t count = 0;
    Error absent;
    const cJSON *item = json_member(json_member(querent->counted, "counts"), name);
    return json_read_integer(item, name, 0, JSON_INTEGER_MAX, &count, &absent) ? (uint64_t)count : 0;
}
