/*
 * A contest's SQLite database. One thread at a time may use a Store.
 *
 * A failure is sticky: later statements do nothing, until store_finish() rolls back and reports it. So a
 * caller writes its statements one after another, and checks once.
 */
#pragma once

#include "common/error.h"

#include <sqlite3.h>
#include <stdint.h>

#define STORE_FILE "contest.db"

typedef struct Store Store;

typedef enum StoreUse {
    STORE_SERVE, /* the event loop's, which waits only briefly for a lock */
    STORE_WRITE,
    STORE_READ,
} StoreUse;

/* Makes an empty database in the folder, with a new secret, unless there is one. */
bool store_create(const char *folder, Error *error);
Store *store_open(const char *folder, StoreUse use, Error *error);
void store_close(Store *store); /* accepts NULL */
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Store, store_close)

/* Starts a transaction unless one is under way. It takes the write lock, but for STORE_READ. */
void store_begin(Store *store);
/* Reports any failure so far, as ERROR_UNAVAILABLE. */
bool store_ok(const Store *store, Error *error);
/* Commits, or after a failure rolls back. Either way the store is then ready for more. */
bool store_finish(Store *store, Error *error);
void store_abandon(Store *store);

/* Flushes what is committed to the disk, and folds the log into the database. It blocks no one else. */
void store_flush(Store *store);
/* Writes a consistent copy into another folder. */
bool store_copy(Store *store, const char *folder, Error *error);

/* A statement's parameter. It is borrowed until the statement is done with. */
typedef struct Value {
    int type; /* SQLITE_INTEGER and so on */
    int64_t integer;
    double real;
    const void *bytes; /* NULL gives SQL's NULL */
    int length;        /* -1 up to a NUL */
} Value;

#define INTEGER(x) ((Value){SQLITE_INTEGER, .integer = (int64_t)(x)})
#define REAL(x) ((Value){SQLITE_FLOAT, .real = (x)})
#define TEXT(x) ((Value){SQLITE_TEXT, .bytes = (x), .length = -1})
#define BLOB(x, size) ((Value){SQLITE_BLOB, .bytes = (x), .length = (int)(size)})

/* Declare it with g_auto(), since it holds a snapshot of the database until it is cleared. */
typedef struct Rows {
    Store *store;
    sqlite3_stmt *statement;
} Rows;

/* `sql` must be a literal, by whose address the prepared statement is kept. */
Rows store_select_with(Store *store, const char *sql, const Value *values);
/* Returns the first column of the first row, or 0. */
int64_t store_run_with(Store *store, const char *sql, const Value *values);

#define STORE_CALL(function, store, sql, ...) function(store, sql, (const Value[]){__VA_ARGS__})
/* These two take the SQL, and then its parameters. */
#define store_select(store, ...) STORE_CALL(store_select_with, store, __VA_ARGS__, {})
#define store_run(store, ...) STORE_CALL(store_run_with, store, __VA_ARGS__, {})

bool rows_next(Rows *rows);
void rows_clear(Rows *rows);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Rows, rows_clear)

static inline int64_t rows_integer(const Rows *rows, int column) {
    return sqlite3_column_int64(rows->statement, column);
}

static inline double rows_real(const Rows *rows, int column) {
    return sqlite3_column_double(rows->statement, column);
}

/* NULL for SQL's NULL. It lasts until the next row. */
static inline const char *rows_text(const Rows *rows, int column) {
    return (const char *)sqlite3_column_text(rows->statement, column);
}

/* Its contents last until the next row. */
GBytes *rows_bytes(const Rows *rows, int column);
