#include "client/arena/journal.h"

#include "common/files.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <unistd.h>

static bool append(const Journal *journal, const char *bytes, size_t length, Error *error) {
    while (length > 0) {
        ssize_t written = TEMP_FAILURE_RETRY(write(journal->file, bytes, length));
        if (written < 0)
            return file_error(journal->path, error);
        bytes += written;
        length -= (size_t)written;
    }
    return true;
}

/* Removes the start of a row that a killed process left behind. */
static bool mend(const Journal *journal) {
    off_t end = lseek(journal->file, 0, SEEK_END), whole = end;
    for (char last = 0; whole > 0 && pread(journal->file, &last, 1, whole - 1) == 1 && last != '\n';)
        whole--;
    return whole == end || ftruncate(journal->file, whole) == 0;
}

static char *journal_path(const Folder *folder, Shard shard) {
    return g_strdup_printf("%s/" JOURNAL_FOLDER "/%u-of-%u.jsonl", folder->path, shard.index, shard.count);
}

bool journals_are_at_rest(const Folder *folder, uint32_t shards) {
    bool at_rest = true;
    for (uint32_t index = shards; at_rest && index-- > 0;) {
        g_autofree char *path = journal_path(folder, (Shard){index, shards});
        int file = open(path, O_RDONLY | O_CLOEXEC);
        if (file < 0)
            return false;
        at_rest = flock(file, LOCK_SH | LOCK_NB) == 0;
        close(file);
    }
    return at_rest;
}

bool journal_open(Journal *journal, const Folder *folder, Shard shard, Error *error) {
    journal->path = journal_path(folder, shard);
    journal->file = open(journal->path, O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
    return (journal->file >= 0 && flock(journal->file, LOCK_EX) == 0 && mend(journal)) ||
           file_error(journal->path, error);
}

void row_write(const Cell *cell, const Terms *terms, unsigned tries, const Result *result, GString *json) {
    const Family *family = cell->family;
    uint32_t n = family->sizes.items[cell->size];
    json_write_raw(json, "{\"format\":");
    json_write_integer(json, RESULT_FORMAT_VERSION);
    json_write_real_member(json, "cell", (double)cell->number);
    json_write_text_member(json, "grid", family->grid->name);
    json_write_text_member(json, "family", family->name);
    json_write_real_member(json, "n", n ? (double)n : NAN);
    result_write(result, terms, family->grid->entrants.items[cell->entrant].name, json);
    json_write_real_member(json, "time_limit", family->grid->seconds);
    json_write_real_member(json, "tries", tries);
    json_write_raw(json, "}\n");
}

const char *row_text(const cJSON *row, const char *name) {
    const char *text = cJSON_GetStringValue(json_member(row, name));
    return text ? text : "";
}

bool journal_append(Journal *journal, const Cell *cell, const Terms *terms, unsigned tries,
                    const Result *result, Error *error) {
    g_autoptr(GString) line = g_string_sized_new(1024);
    row_write(cell, terms, tries, result, line);
    return append(journal, line->str, line->len, error);
}

void journal_close(Journal *journal) {
    if (journal->path && journal->file >= 0)
        close(journal->file);
    g_clear_pointer(&journal->path, g_free);
}

struct Index {
    FILE *entries;
    uint64_t count;
    GPtrArray *paths;
    int *files; /* each journal's, or -1 while it is closed */
};

Entry index_entry(const Index *index, uint64_t cell) {
    Entry entry;
    bool read = index->count > 0 && pread(fileno(index->entries), &entry, sizeof entry,
                                          (off_t)(cell * sizeof entry)) == sizeof entry;
    return read ? entry : (Entry){};
}

uint64_t index_count(const Index *index) {
    return index->count;
}

/* A line that is no row, as after a power cut, is passed over, and its cell is run again. */
static bool index_line(Index *index, const Plan *plan, const char *line, Entry entry, Error *error) {
    Error damaged;
    g_autoptr(cJSON) row = json_parse(line, entry.length, LIMIT_FILE_NODES, &damaged);
    int64_t cell = 0, tries = 0;
    entry.outcome = outcome_named(cJSON_GetStringValue(json_member(row, "outcome")));
    if (entry.outcome == OUTCOMES ||
        !json_read_integer(json_member(row, "cell"), "cell", 0, (int64_t)plan->cells - 1, &cell, &damaged) ||
        !json_read_integer(json_member(row, "tries"), "tries", 1, INT32_MAX, &tries, &damaged))
        return true;
    entry.tries = (uint32_t)tries;
    uint32_t earlier = index_entry(index, (uint64_t)cell).tries;
    index->count += earlier == 0;
    return earlier >= entry.tries ||
           pwrite(fileno(index->entries), &entry, sizeof entry, cell * (off_t)sizeof entry) == sizeof entry ||
           file_error("a temporary file", error);
}

static bool index_journal(Index *index, const Plan *plan, uint32_t journal, Error *error) {
    const char *path = index->paths->pdata[journal];
    FILE *file = fopen(path, "re");
    if (!file)
        return file_error(path, error);
    char *line = nullptr;
    size_t room = 0;
    bool indexed = true;
    Entry entry = {.journal = journal};
    for (ssize_t length; indexed && (length = getline(&line, &room, file)) > 0 && line[length - 1] == '\n';) {
        entry.length = (uint32_t)length;
        indexed = index_line(index, plan, line, entry, error);
        entry.offset += (uint64_t)length;
    }
    indexed = indexed && (!ferror(file) || file_error(path, error));
    free(line);
    fclose(file);
    return indexed;
}

static bool is_of_a_sibling(const char *name, Shard shard) {
    char *rest = nullptr;
    g_autofree char *ending = g_strdup_printf("-of-%u.jsonl", shard.count);
    return shard.count > 1 && strtoul(name, &rest, 10) != shard.index && strcmp(rest, ending) == 0;
}

Index *index_build(const Folder *folder, const Plan *plan, Shard shard, Error *error) {
    g_autoptr(Index) index = g_new0(Index, 1);
    index->paths = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *journals = folder_file(folder, JOURNAL_FOLDER);
    g_autoptr(GDir) names = g_dir_open(journals, 0, nullptr);
    for (const char *name; names && (name = g_dir_read_name(names));)
        if (file_has_extension(name, ".jsonl") && !is_of_a_sibling(name, shard))
            g_ptr_array_add(index->paths, g_build_filename(journals, name, nullptr));
    index->files = g_new(int, index->paths->len + 1);
    for (guint i = 0; i < index->paths->len; i++)
        index->files[i] = -1;

    bool built = (names || file_error(journals, error)) &&
                 ((index->entries = tmpfile()) || file_error("a temporary file", error));
    if (built)
        fcntl(fileno(index->entries), F_SETFD, FD_CLOEXEC);
    for (guint i = 0; built && i < index->paths->len; i++)
        built = index_journal(index, plan, i, error);
    return built ? g_steal_pointer(&index) : nullptr;
}

static void close_journals(Index *index) {
    for (guint i = 0; i < index->paths->len; i++) {
        if (index->files[i] >= 0)
            close(index->files[i]);
        index->files[i] = -1;
    }
}

bool index_read_row(Index *index, const Entry *entry, GString *line, Error *error) {
    const char *path = index->paths->pdata[entry->journal];
    int *file = &index->files[entry->journal];
    /* There may be more shards than a process may have open files. */
    if (*file < 0 && (*file = open(path, O_RDONLY | O_CLOEXEC)) < 0 && errno == EMFILE) {
        close_journals(index);
        *file = open(path, O_RDONLY | O_CLOEXEC);
    }
    g_string_set_size(line, entry->length);
    return (*file >= 0 && pread(*file, line->str, line->len, (off_t)entry->offset) == (ssize_t)line->len) ||
           file_error(path, error);
}

void index_free(Index *index) {
    close_journals(index);
    if (index->entries)
        fclose(index->entries);
    g_ptr_array_unref(index->paths);
    g_free(index->files);
    g_free(index);
}
