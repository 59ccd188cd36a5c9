#include "server/store/store.h"

#include "common/files.h"
#include "common/random.h"
#include "server/store/schema.h"

#include <fcntl.h>
#include <unistd.h>

enum {
    LOCK_POLL_MICROSECONDS = 200,
    LOOP_LOCK_POLLS = 5000,
    LOCK_POLLS = 100000,
    /* Past this the loop folds in what the flushing thread has left, so that the log can start afresh. */
    LONGEST_LOG_PAGES = 32768,
};

struct Store {
    sqlite3 *database;
    StoreUse use;
    GHashTable *statements;
    Error failure;
    int stuck_pages; /* the log's length when a long reader last kept it from starting afresh */
};

static bool check(Store *store, int status) {
    if (status != SQLITE_OK && status != SQLITE_ROW && status != SQLITE_DONE && !store->failure.code)
        error_set(&store->failure, ERROR_UNAVAILABLE, "the contest's database failed: %s",
                  sqlite3_errmsg(store->database));
    return !store->failure.code;
}

static void run_script(Store *store, const char *sql) {
    if (!store->failure.code)
        check(store, sqlite3_exec(store->database, sql, nullptr, nullptr, nullptr));
}

static int wait_for_lock(void *context, int polls) {
    g_usleep(LOCK_POLL_MICROSECONDS);
    return polls < (((Store *)context)->use == STORE_SERVE ? LOOP_LOCK_POLLS : LOCK_POLLS);
}

/* It waits for readers, since a stream of short ones could otherwise keep the log growing for ever. */
static int bound_log(void *context, sqlite3 *database, const char *name, int pages) {
    Store *store = context;
    store->stuck_pages = pages < store->stuck_pages ? 0 : store->stuck_pages;
    int seen = -1; /* and so it stays while another checkpoint is under way */
    if (pages - store->stuck_pages >= LONGEST_LOG_PAGES &&
        sqlite3_wal_checkpoint_v2(database, name, SQLITE_CHECKPOINT_RESTART, &seen, nullptr) != SQLITE_OK &&
        seen >= 0)
        store->stuck_pages = pages;
    return SQLITE_OK;
}

static void finalize(gpointer statement) {
    sqlite3_finalize(statement);
}

/* Absolute, so that SQLite cannot take it for a URI. */
static char *path_in(const char *folder) {
    g_autofree char *here = g_path_is_absolute(folder) ? g_strdup("/") : g_get_current_dir();
    return g_build_filename(here, folder, STORE_FILE, nullptr);
}

static Store *connect_to(const char *path, StoreUse use) {
    Store *store = g_new0(Store, 1);
    store->use = use;
    store->statements = g_hash_table_new_full(nullptr, nullptr, nullptr, finalize);
    int mode = use == STORE_READ ? SQLITE_OPEN_READONLY : SQLITE_OPEN_READWRITE;
    if (!check(store, sqlite3_open_v2(path, &store->database, mode | SQLITE_OPEN_NOMUTEX, nullptr)))
        return store;
    sqlite3_busy_handler(store->database, wait_for_lock, store);
    sqlite3_wal_hook(store->database, use == STORE_SERVE ? bound_log : nullptr, store);
    run_script(store, "PRAGMA synchronous = NORMAL; PRAGMA secure_delete = OFF; PRAGMA temp_store = MEMORY");
    if (use == STORE_SERVE) /* a turn that spills out of the cache has its log's checksums worked out twice */
        run_script(store, "PRAGMA cache_size = -32768");
    return store;
}

/* SQLite gives its other files the mode of this one. */
static bool make_private_file(const char *path, Error *error) {
    int file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    return file >= 0 ? close(file) == 0 : errno == EEXIST || file_error(path, error);
}

bool store_create(const char *folder, Error *error) {
    g_autofree char *path = path_in(folder);
    if (!make_private_file(path, error))
        return false;
    g_autoptr(Store) store = connect_to(path, STORE_WRITE);
    run_script(store, "PRAGMA journal_mode = WAL");
    store_begin(store);
    if (store_run(store, "SELECT count(*) FROM sqlite_schema") == 0) {
        g_autofree char *secret = random_secret(), *salt = random_secret();
        g_autofree char *marks = g_strdup_printf("PRAGMA user_version = %d; PRAGMA application_id = %d",
                                                 SCHEMA_VERSION, APPLICATION_ID);
        run_script(store, schema);
        run_script(store, marks);
        store_run(store, "INSERT INTO contest (secret, salt) VALUES (?, ?)", TEXT(secret), TEXT(salt));
    }
    return store_finish(store, error) || error_at(error, "%s", path);
}

static bool check_version(Store *store, Error *error) {
    int64_t application = store_run(store, "PRAGMA application_id");
    int64_t version = store_run(store, "PRAGMA user_version");
    if (!store_ok(store, error))
        return false;
    if (application != APPLICATION_ID)
        return error_set(error, ERROR_BAD_INPUT, "this is not a contest's database");
    return version == SCHEMA_VERSION ||
           error_set(error, ERROR_BAD_INPUT,
                     "this is schema version %d, and this Querent reads version %d: upgrade it", (int)version,
                     SCHEMA_VERSION);
}

Store *store_open(const char *folder, StoreUse use, Error *error) {
    g_autofree char *path = path_in(folder);
    g_autoptr(Store) store = connect_to(path, use);
    if (check_version(store, error))
        return g_steal_pointer(&store);
    error_at(error, "%s", path);
    return nullptr;
}

void store_close(Store *store) {
    if (!store)
        return;
    g_hash_table_unref(store->statements);
    sqlite3_close(store->database);
    g_free(store);
}

static bool in_transaction(const Store *store) {
    return !sqlite3_get_autocommit(store->database);
}

void store_begin(Store *store) {
    if (!in_transaction(store))
        store_run(store, store->use == STORE_READ ? "BEGIN" : "BEGIN IMMEDIATE");
}

bool store_ok(const Store *store, Error *error) {
    if (store->failure.code)
        *error = store->failure;
    return !store->failure.code;
}

void store_abandon(Store *store) {
    if (in_transaction(store))
        sqlite3_exec(store->database, "ROLLBACK", nullptr, nullptr, nullptr);
    store->failure.code = ERROR_NONE;
}

bool store_finish(Store *store, Error *error) {
    if (in_transaction(store))
        store_run(store, "COMMIT");
    bool stored = store_ok(store, error);
    store_abandon(store);
    return stored;
}

/* A checkpoint alone would flush nothing while another is under way, or while a backup holds it up. */
void store_flush(Store *store) {
    sqlite3_file *log = nullptr;
    sqlite3_file_control(store->database, "main", SQLITE_FCNTL_JOURNAL_POINTER, &log);
    if (log && log->pMethods)
        log->pMethods->xSync(log, SQLITE_SYNC_NORMAL);
    sqlite3_wal_checkpoint_v2(store->database, nullptr, SQLITE_CHECKPOINT_PASSIVE, nullptr, nullptr);
}

bool store_copy(Store *store, const char *folder, Error *error) {
    g_autofree char *path = path_in(folder);
    if (!make_private_file(path, error))
        return false;
    g_autoptr(Store) copy = connect_to(path, STORE_WRITE);
    sqlite3_backup *backup = sqlite3_backup_init(copy->database, "main", store->database, "main");
    int status = backup ? sqlite3_backup_step(backup, -1) : SQLITE_ERROR;
    sqlite3_backup_finish(backup);
    return status == SQLITE_DONE || error_set(error, ERROR_BAD_INPUT, "%s: %s", path, sqlite3_errstr(status));
}

static int bind(sqlite3_stmt *statement, int index, const Value *value) {
    if (value->type == SQLITE_INTEGER)
        return sqlite3_bind_int64(statement, index, value->integer);
    if (value->type == SQLITE_FLOAT)
        return sqlite3_bind_double(statement, index, value->real);
    return value->type == SQLITE_TEXT
               ? sqlite3_bind_text(statement, index, value->bytes, value->length, SQLITE_STATIC)
               : sqlite3_bind_blob(statement, index, value->bytes, value->length, SQLITE_STATIC);
}

Rows store_select_with(Store *store, const char *sql, const Value *values) {
    if (store->failure.code)
        return (Rows){store, nullptr};
    sqlite3_stmt *statement = g_hash_table_lookup(store->statements, sql);
    if (!statement && check(store, sqlite3_prepare_v3(store->database, sql, -1, SQLITE_PREPARE_PERSISTENT,
                                                      &statement, nullptr)))
        g_hash_table_insert(store->statements, (gpointer)sql, statement);
    for (int i = 0; statement && values[i].type; i++)
        check(store, bind(statement, i + 1, &values[i]));
    return (Rows){store, statement};
}

int64_t store_run_with(Store *store, const char *sql, const Value *values) {
    g_auto(Rows) rows = store_select_with(store, sql, values);
    return rows_next(&rows) ? rows_integer(&rows, 0) : 0;
}

bool rows_next(Rows *rows) {
    if (rows->store->failure.code)
        return false;
    int status = sqlite3_step(rows->statement);
    return check(rows->store, status) && status == SQLITE_ROW;
}

void rows_clear(Rows *rows) {
    if (rows->statement)
        check(rows->store, sqlite3_reset(g_steal_pointer(&rows->statement)));
}

GBytes *rows_bytes(const Rows *rows, int column) {
    const void *bytes = sqlite3_column_blob(rows->statement, column);
    return g_bytes_new_static(bytes, (gsize)sqlite3_column_bytes(rows->statement, column));
}
