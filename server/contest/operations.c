/* The operations that only a contest has. */
#include "server/contest/squeeze.h"
#include "server/contest/venue.h"
#include "server/opening.h"

#include <inttypes.h>

enum { PAGE_BYTES = 1 << 20, NANOSECONDS_A_LISTED_BYTE = 100 };

static bool list_runs(Request *request, Error *error) {
    Venue *venue = venue_of(request);
    GString *json = request->reply;
    g_auto(Rows) rows =
        store_select(venue->contest->store,
                     "SELECT json_patch('{}', json_object('run', name, 'task', task, 'number', number,"
                     "  'state', iif(voided, 'voided', iif(submitted, 'submitted', 'open')),"
                     "  'correct', json(iif(submitted, iif(correct, 'true', 'false'), NULL)), 'counts', "
                     "json(counts), 'accuracy', round(accuracy, 6)))"
                     " FROM runs WHERE team = ? AND NOT discarded ORDER BY id",
                     INTEGER(venue_team(venue, request->peer)->id));
    json_write_raw(json, ",\"runs\":[");
    for (size_t start = json->len; rows_next(&rows);)
        g_string_append_printf(json, "%s%s", json->len > start ? "," : "", rows_text(&rows, 0));
    g_string_append_c(json, ']');
    request->cost += json->len * NANOSECONDS_A_LISTED_BYTE;
    return store_ok(venue->contest->store, error);
}

/* A place in a run's journal, written SEQ.BYTES. Row ids would tell how busy the other teams are. */
static bool read_place(const cJSON *item, int64_t place[2], Error *error) {
    place[0] = place[1] = -1;
    g_auto(GStrv) parts = g_strsplit(cJSON_IsString(item) ? item->valuestring : "", ".", 2);
    return !item ||
           (g_strv_length(parts) == 2 &&
            g_ascii_string_to_signed(parts[0], 10, 0, INT64_MAX, &place[0], nullptr) &&
            g_ascii_string_to_signed(parts[1], 10, 0, INT64_MAX, &place[1], nullptr)) ||
           error_set(error, ERROR_BAD_REQUEST, "after must be the `next` of the page before");
}

enum { SEQ, BYTES, REQUEST, ECHOED, REPLY };

static void write_page(Rows *rows, GString *json) {
    g_autoptr(GString) text = g_string_new(nullptr);
    while (text->len < PAGE_BYTES && rows_next(rows)) {
        size_t start = text->len;
        g_autoptr(GBytes) request = rows_bytes(rows, REQUEST), reply = rows_bytes(rows, REPLY);
        unsqueeze(request, g_string_append(text, "{\"request\":"));
        g_strdelimit(text->str + start, "\r\t",
                     ' '); /* a CR is white space to JSON, but ends some readers' lines */
        json_write_raw(g_string_append(text, ",\"reply\":{"), rows_text(rows, ECHOED));
        unsqueeze(reply, g_string_append(text, "\"ok\":true"));
        json_write_raw(text, "}}\n");
    }
    json_write_text_member(json, "text", text->str);
    if (text->len >= PAGE_BYTES)
        g_string_append_printf(json, ",\"next\":\"%" PRId64 ".%" PRId64 "\"", rows_integer(rows, SEQ),
                               rows_integer(rows, BYTES));
}

/* Always in the pool, since one exchange may be as long as a line. */
static bool send_transcript(Request *request, Error *error) {
    const char *id = json_read_string(json_member(request->json, "run"), "run", error);
    int64_t place[2];
    if (!id || !read_place(json_member(request->json, "after"), place, error) ||
        !request_affords(request, UINT32_MAX))
        return false;
    g_autoptr(Store) store = journal_open(venue_of(request)->contest->folder, error);
    if (!store)
        return false;
    int64_t row = store_run(store,
                            "SELECT id FROM runs WHERE name = ? AND NOT discarded AND team = (SELECT id FROM "
                            "teams WHERE name = ?)",
                            TEXT(id), TEXT(request->peer->identity->name));
    if (!row)
        return store_ok(store, error) && error_set(error, ERROR_NO_RUN, "this team has no such run");
    g_auto(Rows) rows = store_select(store,
                                     "SELECT seq, bytes, request, coalesce(echo, ''), reply FROM exchanges "
                                     "WHERE run = ? AND (seq, bytes) > (?, ?) ORDER BY seq, bytes",
                                     INTEGER(row), INTEGER(place[0]), INTEGER(place[1]));
    write_page(&rows, request->reply);
    return store_ok(store, error);
}

const Operation contest_operations[] = {
    {"resume", (const char *const[]){"run", nullptr}, .begin = venue_resume, .work = opening_work,
     .end = opening_end},
    {"runs", .begin = list_runs},
    {"transcript", (const char *const[]){"run", "after", nullptr}, .work = send_transcript},
    {},
};
