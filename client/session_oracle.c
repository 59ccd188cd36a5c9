/* The oracle over the wire: a batch leaves in parts, several at a time. */
#include "client/session_internal.h"

#include "protocol/queries.h"

/* Sends the queries from `start` on that fit in one request, and returns how many they are. */
static size_t post_part(Session *session, const char *op, const Query *query, size_t start) {
    GString *request = session_begin(session, op);
    if (session->resumable) {
        json_write_raw(request, ",\"seq\":");
        json_write_integer(request, (int64_t)(session->seq + (session->sent - session->received) + 1));
    }
    size_t count = query_write(query, start, &session->oracle.domain, request);
    session_post(session);
    return count;
}

/* A refused request changes nothing, so its number is used again. */
static cJSON *take_numbered(Session *session, Error *error) {
    cJSON *reply = session_take(session, true, error);
    session->seq += reply != nullptr;
    return reply;
}

static bool take_part(Session *session, QueryKind kind, size_t count, Answer *answer, Error *error) {
    g_autoptr(cJSON) reply = take_numbered(session, error);
    return reply && (answer_read(reply, kind, count, &session->oracle.domain, answer, error) ||
                     session_distrust(session, error));
}

/* A learner that asks something new of a resumed run goes on from where the run stands. */
static bool skip_history(Session *session, const Error *error) {
    if (error->code != ERROR_BAD_REQUEST || session->seq >= session->resumed_seq)
        return false;
    session->seq = session->resumed_seq;
    return true;
}

bool session_ask(Oracle *oracle, const Query *query, Answer *answer, Error *error) {
    Session *session = (Session *)oracle;
    size_t total = query_count(query), start = 0, counts[SESSION_WINDOW];
    bool answered = true;
    while (answered && (start < total || session->received < session->sent)) {
        size_t window =
            session->seq < session->resumed_seq ? 1 : SESSION_WINDOW; /* a replay may be refused */
        if (start < total && session->sent - session->received < window) {
            size_t *count = &counts[session->sent % SESSION_WINDOW];
            *count = post_part(session, query_kinds[query->kind].name, query, start);
            start += *count;
        } else {
            size_t count = counts[session->received % SESSION_WINDOW];
            answered = take_part(session, query->kind, count, answer, error);
            if (!answered && (answered = skip_history(session, error)))
                start -= count;
        }
    }
    /* The parts behind a refused one still have replies, which must not be taken for later ones. */
    for (Error later; session->received < session->sent;)
        cJSON_Delete(take_numbered(session, &later));

    if (answered && session->observer.answered) {
        counts_add(&session->tally, query, answer);
        session->observer.answered(session->observer.context, &session->tally);
    }
    return answered;
}

cJSON *session_submit(Session *session, Concept hypothesis, Error *error) {
    cJSON *reply = nullptr;
    do {
        post_part(session, "submit", &(Query){QUERY_EQ, .hypothesis = &hypothesis}, 0);
        reply = take_numbered(session, error);
    } while (!reply && skip_history(session, error));
    session->running = session->running && !reply;
    return reply;
}
