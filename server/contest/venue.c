/* Who may come in and when, and the host's life from start to end. */
#include "server/contest/venue.h"

#include "common/files.h"
#include "server/contest/referee.h"

#include <fcntl.h>
#include <inttypes.h>
#include <openssl/crypto.h>
#include <sys/file.h>
#include <unistd.h>

enum { IDLE_MICROSECONDS = 5 * G_USEC_PER_SEC };

static guint hash_token(gconstpointer token) {
    guint hash = 0;
    memcpy(&hash, token, sizeof hash);
    return hash;
}

static gboolean same_token(gconstpointer one, gconstpointer other) {
    return CRYPTO_memcmp(one, other, sizeof(TokenDigest)) == 0;
}

static void team_free(gpointer team) {
    g_free(((Team *)team)->name);
    g_free(team);
}

static void load_teams(Venue *venue) {
    g_auto(Rows) rows =
        store_select(venue->contest->store, "SELECT id, name, extension, disqualified, token FROM teams");
    while (rows_next(&rows)) {
        Team *team = g_hash_table_lookup(venue->teams, rows_text(&rows, 1));
        if (!team) {
            team = g_new(Team, 1);
            *team = (Team){.id = rows_integer(&rows, 0), .name = g_strdup(rows_text(&rows, 1))};
            g_hash_table_insert(venue->teams, team->name, team);
        }
        team->extension = rows_integer(&rows, 2);
        team->disqualified = rows_integer(&rows, 3);
        g_hash_table_remove(venue->teams_by_token, &team->token);
        g_autoptr(GBytes) token = rows_bytes(&rows, 4);
        if (g_bytes_get_size(token) == sizeof team->token) {
            memcpy(&team->token, g_bytes_get_data(token, nullptr), sizeof team->token);
            g_hash_table_insert(venue->teams_by_token, &team->token, team);
        }
    }
}

static void mark_voided_runs(Venue *venue) {
    GHashTableIter plays;
    gpointer value = nullptr;
    for (g_hash_table_iter_init(&plays, venue->plays); g_hash_table_iter_next(&plays, nullptr, &value);) {
        Play *play = value;
        play->voided |=
            store_run(venue->contest->store, "SELECT voided FROM runs WHERE id = ?", INTEGER(play->row)) > 0;
    }
}

bool venue_refresh(Venue *venue, Error *error) {
    Contest *contest = venue->contest;
    if (!contest_refresh(contest, error))
        return false;
    if (venue->teams_as_of == contest->last_act)
        return true;
    load_teams(venue);
    mark_voided_runs(venue);
    venue->host.connections_each = (unsigned)contest->rules->connections;
    if (!store_ok(contest->store, error))
        return false;
    venue->teams_as_of = contest->last_act;
    venue->tokens_changed = true;
    return true;
}

bool venue_begin(Venue *venue, Error *error) {
    Store *store = venue->contest->store;
    store_begin(store);
    venue->begun = venue->begun || venue_refresh(venue, error);
    return venue->begun && store_ok(store, error);
}

const Team *venue_team(const Venue *venue, const Peer *peer) {
    return g_hash_table_lookup(venue->teams, peer->identity->name);
}

bool venue_admits(const Venue *venue, const Peer *peer, const Task *task, Error *error) {
    const Team *team = g_hash_table_lookup(venue->teams_by_token, &peer->token);
    if (!team)
        return error_set(error, ERROR_UNAUTHORIZED, "this token has been revoked");
    if (team->disqualified)
        return error_set(error, ERROR_NOT_ALLOWED, "this team has been disqualified");
    int64_t now = time_now(), start = venue->contest->rules->start;
    int64_t deadline = contest_deadline(venue->contest, team->extension);
    if (task->practice || (now >= start && now < deadline))
        return true;
    g_autofree char *time = time_text(now < start ? start : deadline);
    return error_set(error, ERROR_NOT_ALLOWED, "the contest %s at %s", now < start ? "starts" : "ended",
                     time);
}

/* A token works as soon as it is printed, so an unknown one is worth a look at the database. */
static const char *authenticate(Host *host, const TokenDigest *token) {
    Venue *venue = (Venue *)host;
    venue_refresh(venue, &(Error){});
    const Team *team = g_hash_table_lookup(venue->teams_by_token, token);
    return team ? team->name : nullptr;
}

static void list(Host *host, const Peer *peer, GString *json) {
    Venue *venue = (Venue *)host;
    venue_refresh(venue, &(Error){});
    const Contest *contest = venue->contest;
    size_t start = g_string_append_c(json, '[')->len;
    for (size_t i = 0; i < contest->rules->tasks.count; i++) {
        const Task *task = &contest->rules->tasks.items[i];
        if (!contest_shows(contest, task, time_now()))
            continue;
        json_write_raw(json, json->len > start ? ",{\"name\":" : "{\"name\":");
        json_write_string(json, task->name);
        task_write_public(task, json);
        if (!task->practice) {
            int64_t used = store_run(
                contest->store,
                "SELECT count(*) FROM runs WHERE team = ? AND task = ? AND submitted AND NOT voided",
                INTEGER(venue_team(venue, peer)->id), TEXT(task->name));
            g_string_append_printf(json, ",\"runs_left\":%" PRId64, task->instances * task->attempts - used);
        }
        g_string_append_c(json, '}');
    }
    g_string_append_c(json, ']');
}

/* A teacher counts against the memory cap only while a connection holds it, so the others must go. */
static gboolean is_idle(gpointer, gpointer value, gpointer now) {
    Play *play = value;
    if (play->run->references > 1 || play->uncommitted)
        play->used_at = *(int64_t *)now;
    else if (play->run->state != RUN_OPEN)
        return true;
    return *(int64_t *)now - play->used_at > IDLE_MICROSECONDS;
}

static void tick(Host *host) {
    Venue *venue = (Venue *)host;
    int64_t now = g_get_monotonic_time();
    venue_refresh(venue, &(Error){});
    if (venue->tokens_changed) {
        venue->tokens_changed = false;
        service_recheck_tokens(host->service);
    }
    g_hash_table_foreach_remove(venue->plays, is_idle, &now);
    venue->vitals->ticked_at = now;
    venue->vitals->connections = host->service->peers.length;
    venue->vitals->runs_loaded = g_hash_table_size(venue->plays);
}

static void venue_free(Host *host) {
    Venue *venue = (Venue *)host;
    chore_stop(venue->refereeing);
    chore_stop(venue->flushing);
    g_ptr_array_unref(venue->uncommitted);
    g_string_free(venue->squeezed, true);
    g_hash_table_unref(venue->plays);
    g_hash_table_unref(venue->teams_by_token);
    g_hash_table_unref(venue->teams);
    contest_close(venue->contest);
    if (venue->lock >= 0)
        close(venue->lock);
    g_free(venue);
}

/* The kernel frees the lock however the process ends. */
static bool lock_folder(Venue *venue, const char *folder, Error *error) {
    venue->lock = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (venue->lock >= 0 && flock(venue->lock, LOCK_EX | LOCK_NB) == 0)
        return true;
    return errno == EWOULDBLOCK
               ? error_set(error, ERROR_BAD_INPUT, "another querentd is already serving %s", folder)
               : file_error(folder, error);
}

Host *contest_host_new(const char *folder, Vitals *vitals, Error *error) {
    static const char *const features[] = {"contest", "resume", "transcript", nullptr};
    Venue *venue = g_new0(Venue, 1);
    venue->host = (Host){.needs_token = true,
                         .features = features,
                         .operations = contest_operations,
                         .journal = &contest_journal,
                         .authenticate = authenticate,
                         .list = list,
                         .open = venue_open,
                         .free = venue_free,
                         .tick = tick};
    venue->vitals = vitals;
    vitals->storing = true;
    vitals->ticked_at = g_get_monotonic_time();
    venue->teams = g_hash_table_new_full(g_str_hash, g_str_equal, nullptr, team_free);
    venue->teams_by_token = g_hash_table_new(hash_token, same_token);
    venue->plays = g_hash_table_new_full(g_str_hash, g_str_equal, nullptr, (GDestroyNotify)play_free);
    venue->uncommitted = g_ptr_array_new();
    venue->squeezed = g_string_new(nullptr);
    if (lock_folder(venue, folder, error) && (venue->contest = contest_open(folder, STORE_SERVE, error)) &&
        contest_adopt_rules(venue->contest, error) && venue_refresh(venue, error))
        return &venue->host;
    venue_free(&venue->host);
    return nullptr;
}

bool contest_host_start(Host *host, Error *error) {
    Venue *venue = (Venue *)host;
    return (venue->flushing = chore_start(venue->contest->folder, chore_tidy, error)) &&
           (venue->refereeing = chore_start(venue->contest->folder, referee_catch_up, error));
}
