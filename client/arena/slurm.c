#include "client/arena/slurm.h"

#include "common/files.h"

#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

enum { TICK_MS = 2000 };

/* Such as "0,3,4", or empty. Sets the number of cells that these shards have to run. */
static GString *wanted_shards(const Sweep *sweep, const Index *index, uint32_t tasks, uint64_t *cells) {
    g_autofree bool *wanted = g_new0(bool, tasks);
    for (uint64_t cell = 0; cell < sweep->plan->cells; cell++)
        if (is_wanted(index_entry(index, cell), sweep->retry_failed)) {
            wanted[shard_of(cell, tasks)] = true;
            ++*cells;
        }
    GString *list = g_string_new(nullptr);
    for (uint32_t first = 0, last = 0; first < tasks; first = ++last) {
        if (!wanted[first])
            continue;
        while (last + 1 < tasks && wanted[last + 1])
            last++;
        g_string_append_printf(list, "%s%u", list->len ? "," : "", first);
        if (last > first)
            g_string_append_printf(list, "-%u", last);
    }
    return list;
}

static void add_quoted(GString *script, const char *word) {
    g_autofree char *quoted = g_shell_quote(word);
    g_string_append_printf(script, " %s", quoted);
}

static GString *task_script(const Sweep *sweep, const SlurmJob *job) {
    GString *script = g_string_new("--wrap=exec");
    g_autofree char *program = program_path();
    const char *words[] = {program, "arena", sweep->plan->path, "--out", sweep->folder->path};
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
        add_quoted(script, words[i]);
    /* A later --jobs, from the user, overrides this one. */
    g_string_append_printf(script, " --shard \"$SLURM_ARRAY_TASK_ID/%u\" --jobs \"${SLURM_CPUS_ON_NODE:-1}\"",
                           job->tasks);
    for (char **flag = job->shard_flags; *flag; flag++)
        add_quoted(script, *flag);
    return script;
}

static char **sbatch_command(const Sweep *sweep, const SlurmJob *job, const char *shards, const char *logs) {
    g_autoptr(GString) output = g_string_new(logs), script = task_script(sweep, job);
    g_string_replace(output, "%", "%%", 0);
    g_string_append(g_string_prepend(output, "--output="), "/%A_%a.log");
    g_autofree char *array = g_strconcat("--array=", shards, nullptr);
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_add_many(words, "sbatch", "--job-name=querent-arena", output->str, nullptr);
    g_strv_builder_addv(words, (const char **)job->sbatch_options);
    g_strv_builder_add_many(words, "--parsable", "--wait", array, script->str, nullptr);
    return g_strv_builder_end(words);
}

/* The lines in all journals. Each call reads only what has been added since the last. */
static uint64_t count_new_rows(const Folder *folder, GHashTable *offsets) {
    g_autofree char *journals = folder_file(folder, JOURNAL_FOLDER);
    g_autoptr(GDir) names = g_dir_open(journals, 0, nullptr);
    uint64_t rows = 0;
    for (const char *name; names && (name = g_dir_read_name(names));) {
        g_autofree char *path = g_build_filename(journals, name, nullptr);
        FILE *file = fopen(path, "re");
        if (!file)
            continue;
        fseek(file, (long)GPOINTER_TO_SIZE(g_hash_table_lookup(offsets, name)), SEEK_SET);
        for (int byte; (byte = getc_unlocked(file)) != EOF;)
            rows += byte == '\n';
        g_hash_table_insert(offsets, g_strdup(name), GSIZE_TO_POINTER((gsize)ftell(file)));
        fclose(file);
    }
    return rows;
}

typedef struct Submission {
    GPid sbatch;
    int output;
    GString *id;
    GHashTable *offsets;
} Submission;

/* Returns false once sbatch has ended. */
static bool read_id(Submission *submission) {
    char piece[256];
    ssize_t got = read(submission->output, piece, sizeof piece);
    g_string_append_len(submission->id, piece, MAX(got, 0));
    return got > 0;
}

/* Returns when sbatch ends, or on an interruption once there is a job to cancel. */
static void follow(const Sweep *sweep, Submission *submission, uint64_t cells, int interrupts) {
    while (!strchr(submission->id->str, '\n'))
        if (!read_id(submission))
            return;
    g_string_truncate(submission->id, strspn(submission->id->str, G_CSET_DIGITS));
    fprintf(stderr, "Submitted Slurm job %s\n", submission->id->str);
    Progress progress = progress_start(cells);
    struct pollfd watched[] = {{submission->output, 0, 0}, {interrupts, POLLIN, 0}};
    for (uint64_t done = 0; poll(watched, G_N_ELEMENTS(watched), TICK_MS) <= 0;) {
        done += count_new_rows(sweep->folder, submission->offsets);
        progress_show(&progress, done);
    }
    progress_end(&progress);
}

static void cancel(const Submission *submission) {
    char *command[] = {"scancel", submission->id->str, nullptr};
    if (submission->id->len > 0)
        g_spawn_sync(nullptr, command, nullptr, G_SPAWN_SEARCH_PATH, nullptr, nullptr, nullptr, nullptr,
                     nullptr, nullptr);
    kill(submission->sbatch, SIGKILL);
}

static bool submit(Sweep *sweep, char **command, uint64_t cells, Error *error) {
    g_autoptr(GString) id = g_string_new(nullptr);
    g_autoptr(GHashTable) offsets = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
    count_new_rows(sweep->folder, offsets);
    Submission submission = {.id = id, .offsets = offsets};
    g_autoptr(GError) failure = nullptr;
    if (!g_spawn_async_with_pipes(nullptr, command, nullptr, G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD,
                                  nullptr, nullptr, &submission.sbatch, nullptr, &submission.output, nullptr,
                                  &failure))
        return error_set(error, ERROR_BAD_INPUT, "--slurm needs sbatch: %s", failure->message);
    int interrupts = interrupts_catch();
    follow(sweep, &submission, cells, interrupts);
    if ((sweep->signal = interrupts_release(interrupts)))
        cancel(&submission);
    close(submission.output);
    waitpid(submission.sbatch, nullptr, 0);
    return id->len > 0 || sweep->signal || error_set(error, ERROR_BAD_INPUT, "sbatch did not take the job");
}

bool slurm_run(Sweep *sweep, const SlurmJob *job, Error *error) {
    g_autoptr(Index) index = index_build(sweep->folder, sweep->plan, WHOLE_PLAN, error);
    if (!index)
        return false;
    uint64_t cells = 0;
    g_autoptr(GString) shards = wanted_shards(sweep, index, job->tasks, &cells);
    if (cells == 0)
        return true;
    g_autofree char *logs = folder_file(sweep->folder, "slurm");
    if (g_mkdir_with_parents(logs, 0777) != 0)
        return file_error(logs, error);
    g_auto(GStrv) command = sbatch_command(sweep, job, shards->str, logs);
    return submit(sweep, command, cells, error);
}
