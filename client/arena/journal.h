/*
 * Rows as they are made. Each process appends to a journal of its own, so a shared file system needs no
 * atomic append. A row counts once its line is whole, and of a cell's rows the latest try stands.
 */
#pragma once

#include "client/arena/folder.h"
#include "client/result.h"

/* Shard `index` of `count`, from 0. */
typedef struct Shard {
    uint32_t index, count;
} Shard;

#define WHOLE_PLAN ((Shard){0, 1})

typedef struct Journal {
    char *path;
    int file;
} Journal;

/* Waits while another process has this shard's journal. */
bool journal_open(Journal *journal, const Folder *folder, Shard shard, Error *error);
/* Whether each of so many shards has opened its journal, and closed it again. */
bool journals_are_at_rest(const Folder *folder, uint32_t shards);
/* `tries` counts this one. One thread at a time. */
bool journal_append(Journal *journal, const Cell *cell, const Terms *terms, unsigned tries,
                    const Result *result, Error *error);
void journal_close(Journal *journal); /* accepts a zeroed one */
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Journal, journal_close)

/* A row's text, with its line end. */
void row_write(const Cell *cell, const Terms *terms, unsigned tries, const Result *result, GString *json);
/* A member of a row, or "" where it is null. */
const char *row_text(const cJSON *row, const char *name);

/* Where a cell's row lies. */
typedef struct Entry {
    uint64_t offset;
    uint32_t length, journal;
    uint32_t tries; /* 0 if it has no row */
    Outcome outcome;
} Entry;

/* The entries of all journals at one moment. It lies in a temporary file, so its size costs no memory. */
typedef struct Index Index;

/* It is complete for the shard's cells. The journals of its siblings hold none of those, and are not read. */
Index *index_build(const Folder *folder, const Plan *plan, Shard shard, Error *error);
void index_free(Index *index);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Index, index_free)

/* Any thread may call it. */
Entry index_entry(const Index *index, uint64_t cell);
/* How many cells have a row. */
uint64_t index_count(const Index *index);
/* Replaces `line` with the row's text. */
bool index_read_row(Index *index, const Entry *entry, GString *line, Error *error);
