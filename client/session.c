/* The connection: requests out, replies in, and getting a resumable run back. */
#include "client/session_internal.h"

#include "common/target_json.h"

enum { RETRY_SECONDS = 60, FIRST_PAUSE_US = 20000, LONGEST_PAUSE_US = 2000000 };

static void disconnect(Session *session) {
    g_clear_pointer(&session->transport, transport_close);
}

bool session_distrust(Session *session, Error *error) {
    disconnect(session);
    error->code = ERROR_CONNECTION;
    return error_at(error, "%s sent a reply that is not Querent's", session->endpoint.address);
}

/* Whatever it says. `line` lasts until the transport is next used. */
static cJSON *receive(Session *session, Line *line, Error *error) {
    if (!session->transport) {
        error_set(error, ERROR_CONNECTION, "the connection to %s is lost", session->endpoint.address);
        return nullptr;
    }
    if (!transport_receive(session->transport, line, error)) {
        disconnect(session);
        bool maybe_tls = session->received == 0 && !g_str_has_prefix(session->endpoint.address, "tls:");
        error_at(error, "lost %s%s", session->endpoint.address,
                 maybe_tls ? " (if it uses TLS, put tls: before the address)" : "");
        return nullptr;
    }
    cJSON *reply = json_parse(line->text, line->length, LIMIT_FILE_NODES, error);
    if (!reply)
        session_distrust(session, error);
    return reply;
}

static cJSON *if_ok(cJSON *reply, Error *error) {
    if (reply && reply_is_ok(reply, error))
        return reply;
    cJSON_Delete(reply);
    return nullptr;
}

/* A failure is left for the read that follows, since a server may give its reason before it hangs up. */
static void send_line(Session *session, const GString *line) {
    Error ignored;
    if (session->transport)
        transport_send(session->transport, line->str, line->len, &ignored);
}

/* Outside the window, which must be empty on this connection. */
static cJSON *exchange(Session *session, const GString *request, Error *error) {
    Line line;
    send_line(session, request);
    return if_ok(receive(session, &line, error), error);
}

static bool has_feature(const cJSON *greeting, const char *name) {
    const cJSON *feature = nullptr;
    cJSON_ArrayForEach (feature, json_member(greeting, "features"))
        if (g_strcmp0(cJSON_GetStringValue(feature), name) == 0)
            return true;
    return false;
}

static bool dial(Session *session, Error *error) {
    disconnect(session);
    session->transport = transport_open(&session->endpoint, error);
    if (!session->transport || !session->endpoint.token)
        return session->transport != nullptr;
    g_autoptr(GString) hello = g_string_new("{\"op\":\"hello\"");
    json_write_text_member(hello, "token", session->endpoint.token);
    json_write_raw(hello, "}\n");
    g_autoptr(cJSON) reply = exchange(session, hello, error);
    session->in_contest |= has_feature(reply, "contest");
    return reply != nullptr;
}

/* In a contest a second `open` could start the next attempt, if the lost reply was this one's verdict. */
static bool reenter(Session *session, Error *error) {
    const cJSON *run = json_member(session->opened, "run");
    g_autoptr(GString) resuming = g_string_new("{\"op\":\"resume\"");
    json_write_text_member(resuming, "run", cJSON_GetStringValue(run));
    json_write_raw(resuming, "}\n");
    g_autoptr(cJSON) reply =
        exchange(session, json_member(session->opened, "task") ? resuming : session->opening, error);
    return reply && (cJSON_Compare(json_member(reply, "run"), run, true) ||
                     error_set(error, ERROR_NO_RUN, "the run ended while the connection was down"));
}

/* Enters the run again, if there is one, and repeats every request that has had no answer. */
static bool resume(Session *session, Error *error) {
    if (!dial(session, error) || (session->opened && !reenter(session, error)))
        return false;
    for (size_t i = session->received; i < session->sent; i++)
        send_line(session, session->requests[i % SESSION_WINDOW]);
    return true;
}

static bool is_passing(const Error *error) {
    return error->code == ERROR_CONNECTION || error->code == ERROR_UNAVAILABLE;
}

/* Outside a run, nothing is lost by reporting a refusal at once. */
static bool is_settled(const Session *session, const cJSON *reply, Error *error) {
    return reply && (!session->opened || reply_is_ok(reply, error) || !is_passing(error));
}

/* Like receive(), but waits out a lost connection or a server that is unavailable. */
static cJSON *receive_patiently(Session *session, Line *line, Error *error) {
    cJSON *reply = receive(session, line, error);
    if (is_settled(session, reply, error))
        return reply;
    int64_t deadline = g_get_monotonic_time() + (int64_t)session->retry_seconds * G_USEC_PER_SEC;
    for (gulong pause = FIRST_PAUSE_US; is_passing(error) && g_get_monotonic_time() < deadline;
         pause = MIN(2 * pause, LONGEST_PAUSE_US)) {
        cJSON_Delete(reply);
        g_usleep(pause);
        reply = resume(session, error) ? receive(session, line, error) : nullptr;
        if (is_settled(session, reply, error))
            return reply;
    }
    cJSON_Delete(reply);
    disconnect(session);
    session->resumable = session->in_contest = false; /* so that the rest of the window fails at once */
    return nullptr;
}

GString *session_begin(Session *session, const char *op) {
    GString *request = g_string_truncate(session->requests[session->sent % SESSION_WINDOW], 0);
    json_write_raw(request, "{\"op\":\"");
    json_write_raw(request, op);
    return g_string_append_c(request, '"');
}

void session_post(Session *session) {
    GString *request = session->requests[session->sent++ % SESSION_WINDOW];
    json_write_raw(request, "}\n");
    send_line(session, request);
}

static void observe(const Session *session, const GString *request, Line reply) {
    if (session->observer.exchanged)
        session->observer.exchanged(session->observer.context, (Line){request->str, request->len - 1}, reply);
}

/* What a contest is asked before a run can be asked again: `open` then finds the same run. */
static cJSON *receive_next(Session *session, bool of_run, Line *line, Error *error) {
    bool patient = session->opened ? of_run && session->resumable && session->running : session->in_contest;
    cJSON *reply = (patient ? receive_patiently : receive)(session, line, error);
    session->received++;
    return reply;
}

cJSON *session_take(Session *session, bool of_run, Error *error) {
    Line line;
    const GString *request = session->requests[session->received % SESSION_WINDOW];
    cJSON *reply = receive_next(session, of_run, &line, error);
    if (reply && of_run)
        observe(session, request, line);
    return if_ok(reply, error);
}

static const char *keep(Session *session, const char *text) {
    return text ? g_string_chunk_insert(session->texts, text) : nullptr;
}

Session *session_connect(const Endpoint *endpoint, Error *error) {
    g_autoptr(Session) session = g_new0(Session, 1);
    session->retry_seconds = RETRY_SECONDS;
    session->texts = g_string_chunk_new(256);
    session->endpoint = (Endpoint){keep(session, endpoint->address), keep(session, endpoint->token),
                                   keep(session, endpoint->pin), keep(session, endpoint->ca_file)};
    session->opening = g_string_new(nullptr);
    for (size_t i = 0; i < SESSION_WINDOW; i++)
        session->requests[i] = g_string_new(nullptr);
    return dial(session, error) ? g_steal_pointer(&session) : nullptr;
}

static void forget_run(Session *session) {
    domain_clear(&session->oracle.domain);
    g_clear_pointer(&session->opened, cJSON_Delete);
    session->oracle = (Oracle){.ask = session_ask};
    session->running = session->resumable = false;
    session->seq = session->resumed_seq = 0;
    session->tally = (Counts){};
}

void session_free(Session *session) {
    if (!session)
        return;
    disconnect(session);
    forget_run(session);
    for (size_t i = 0; i < SESSION_WINDOW; i++)
        g_string_free(session->requests[i], true);
    g_string_free(session->opening, true);
    g_string_chunk_free(session->texts);
    g_free(session);
}

cJSON *session_call(Session *session, const char *op, const char *members, Error *error) {
    json_write_raw(session_begin(session, op), members ? members : "");
    session_post(session);
    return session_take(session, false, error);
}

/* A newer server may offer kinds of query that this client has never heard of. */
static QuerySet known_queries(const cJSON *names) {
    QuerySet set = 0;
    const cJSON *name = nullptr;
    cJSON_ArrayForEach (name, names) {
        QueryKind kind = QUERY_MQ;
        Error unknown;
        if (cJSON_IsString(name) && query_kind_named(name->valuestring, &kind, &unknown))
            set |= QUERY_BIT(kind);
    }
    return set;
}

bool oracle_describe(Oracle *oracle, const cJSON *reply, Error *error) {
    const char *class = json_read_string(json_member(reply, "class"), "class", error);
    const char *strategy = cJSON_GetStringValue(json_member(reply, "strategy"));
    oracle->strategy = strategy ? strategy : "";
    oracle->queries = known_queries(json_member(reply, "queries"));
    oracle->class = class ? class_named(class, error) : nullptr;
    return oracle->class && domain_read(reply, oracle->class, &oracle->domain, error);
}

bool session_open(Session *session, const Terms *terms, const char *definition, Error *error) {
    forget_run(session);
    GString *request = session_begin(session, "open");
    terms_write(terms, request);
    if (definition)
        json_write_raw(g_string_append(request, ",\"definition\":"), definition);
    session_post(session);
    g_string_assign(session->opening, request->str);

    Line line;
    session->opened = if_ok(receive_next(session, false, &line, error), error);
    if (!session->opened)
        return false;
    if (!oracle_describe(&session->oracle, session->opened, error))
        return session_distrust(session, error);
    observe(session, request, line);
    int64_t seq = 0;
    session->resumable = cJSON_IsTrue(json_member(session->opened, "resumable"));
    if (session->resumable &&
        !json_read_integer(json_member(session->opened, "seq"), "seq", 0, JSON_INTEGER_MAX, &seq, error))
        return session_distrust(session, error);
    session->resumed_seq = (uint64_t)seq;
    session->running = true;
    return true;
}

bool session_close(Session *session, Counts *counts, Error *error) {
    session->running = false;
    session_begin(session, "close");
    session_post(session);
    g_autoptr(cJSON) reply = session_take(session, true, error);
    return reply &&
           (counts_read(json_member(reply, "counts"), counts, error) || session_distrust(session, error));
}
