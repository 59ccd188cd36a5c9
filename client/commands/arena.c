/* querent arena: runs a plan here, as one shard, or on Slurm, and reports. */
#include "client/commands/connection.h"

#include "client/arena/report.h"
#include "client/arena/slurm.h"

#include <inttypes.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>

extern const Command command_arena;

enum { MOST_JOBS = 1024, MOST_SHARDS = 1000000, DEFAULT_TASKS = 16 };

typedef struct Flags {
    char *out, *jobs, *shard, *tasks;
    char **servers;
    char **arguments; /* the plan, and then the options for sbatch */
    Connection credentials;
    gboolean retry_failed, slurm, report, check;
} Flags;

static void flags_clear(Flags *flags) {
    g_free(flags->out);
    g_free(flags->jobs);
    g_free(flags->shard);
    g_free(flags->tasks);
    g_strfreev(flags->servers);
    g_strfreev(flags->arguments);
    connection_clear(&flags->credentials);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Flags, flags_clear)

static bool parse_flags(Flags *flags, int argc, char **argv, Error *error) {
    const GOptionEntry entries[] = {
        FLAG_TEXT("out", &flags->out, "DIR", "The folder of results; a second run does only what is missing"),
        FLAG_TEXT("jobs", &flags->jobs, "N", "Runs at a time (default: one for each core)"),
        FLAG_SWITCH("retry-failed", &flags->retry_failed, "Run the cells that failed again"),
        FLAG_SWITCH("check", &flags->check, "Check the plan, and run nothing"),
        FLAG_SWITCH("report", &flags->report, "Merge and report what there is, and run nothing"),
        FLAG_TEXT("shard", &flags->shard, "I/N",
                  "Run one of N parts, counted from 0; the last to finish reports"),
        FLAG_SWITCH("slurm", &flags->slurm, "Run as a job array; what follows -- goes to sbatch"),
        FLAG_TEXT("tasks", &flags->tasks, "N", "Shards in the job array (default 16)"),
        FLAG_LIST("server", &flags->servers, "ADDR",
                  "Use this server in place of private ones; it may repeat"),
        CREDENTIAL_FLAGS(&flags->credentials),
        {},
    };
    if (!(flags->arguments = command_parse(&command_arena, entries, argc, argv, 1, G_MAXUINT, error)))
        return false;
    if (flags->slurm + flags->report + flags->check + (flags->shard != nullptr) > 1)
        return error_set(error, ERROR_BAD_INPUT, "give only one of --check, --report, --shard and --slurm");
    if (!flags->slurm && (flags->tasks || flags->arguments[1]))
        return error_set(error, ERROR_BAD_INPUT,
                         "give one plan; --tasks and options for sbatch go with --slurm");
    return (flags->out && *flags->out) || flags->check ||
           error_set(error, ERROR_BAD_INPUT, "name a folder for the results with --out");
}

/* Leaves `*value` as it is if the flag is absent. */
static bool parse_count(const char *flag, const char *text, uint32_t most, uint32_t *value, Error *error) {
    guint64 number = *value;
    if (text && !g_ascii_string_to_unsigned(text, 10, 1, most, &number, nullptr))
        return error_set(error, ERROR_BAD_INPUT, "%s must be a whole number from 1 to %u", flag, most);
    *value = (uint32_t)number;
    return true;
}

static bool parse_shard(const char *text, Shard *shard, Error *error) {
    g_auto(GStrv) parts = g_strsplit(text ? text : "0/1", "/", 0);
    guint64 index = 0, count = 0;
    if (g_strv_length(parts) != 2 ||
        !g_ascii_string_to_unsigned(parts[1], 10, 1, MOST_SHARDS, &count, nullptr) ||
        !g_ascii_string_to_unsigned(parts[0], 10, 0, count - 1, &index, nullptr))
        return error_set(error, ERROR_BAD_INPUT, "--shard is I/N with I from 0 to N - 1, not \"%.40s\"",
                         text);
    *shard = (Shard){(uint32_t)index, (uint32_t)count};
    return true;
}

/* Those that this process may use, which under a scheduler are fewer than the machine's. */
static uint32_t count_cores() {
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? (uint32_t)CPU_COUNT(&allowed) : 1;
}

static void pass_on(GStrvBuilder *words, const char *flag, const char *value) {
    if (value)
        g_strv_builder_add_many(words, flag, value, nullptr);
}

/* So that it still names the same file where a task starts elsewhere. */
static void pass_on_path(GStrvBuilder *words, const char *flag, const char *path) {
    g_autofree char *absolute = path ? g_canonicalize_filename(path, nullptr) : nullptr;
    pass_on(words, flag, absolute);
}

static bool run_on_slurm(const Flags *flags, Sweep *sweep, Error *error) {
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    pass_on(words, "--jobs", flags->jobs);
    pass_on(words, "--pin", flags->credentials.pin);
    pass_on_path(words, "--ca", flags->credentials.ca_file);
    pass_on_path(words, "--token-file", flags->credentials.token_file);
    for (char **server = flags->servers; server && *server; server++)
        pass_on(words, "--server", *server);
    if (flags->retry_failed)
        g_strv_builder_add(words, "--retry-failed");
    g_auto(GStrv) shard_flags = g_strv_builder_end(words);
    char **options = flags->arguments + 1;
    SlurmJob job = {DEFAULT_TASKS, options + (g_strcmp0(*options, "--") == 0), shard_flags};
    return parse_count("--tasks", flags->tasks, MOST_SHARDS, &job.tasks, error) &&
           slurm_run(sweep, &job, error);
}

static void print_ranking(const Summary *summary, const Grid *grid) {
    g_autofree Standing *standings = summary_ranking(summary, grid);
    g_autofree char *heading = printable_text(grid->name);
    printf("\n%s\n%4s  %8s  %12s  %s\n", heading, "rank", "solved", "queries", "learner");
    for (const Standing *standing = standings; standing < standings + grid->entrants.count; standing++) {
        g_autofree char *name = printable_text(standing->entrant->name);
        printf("%4u  %8" PRIu64 "  %12.0f  %s\n", standing->rank, standing->solved, standing->queries, name);
    }
}

static void print_first_failure(const cJSON *row) {
    g_autofree char *line = g_strdup_printf("The first failure is %s on %s: %s", row_text(row, "learner"),
                                            row_text(row, "target"), row_text(row, "message"));
    g_autofree char *printable = printable_text(line);
    puts(printable);
}

static int conclude(const Flags *flags, const Sweep *sweep) {
    Error error;
    g_autoptr(Summary) summary = nullptr;
    bool last = !flags->shard || journals_are_at_rest(sweep->folder, sweep->shard.count);
    if (last && !results_merge(sweep->folder, sweep->plan, flags->shard != nullptr, &summary, &error))
        return command_fail(&error);
    if (flags->shard)
        printf("Shard %s made %" PRIu64 " runs.\n", flags->shard, sweep->ran);
    if (!summary)
        return EXIT_DONE;
    g_autofree char *headline = summary_headline(summary),
                    *report = g_build_filename(flags->out, "report.html", nullptr);
    printf("%s. See %s\n", headline, report);
    if (summary->failures->len > 0)
        print_first_failure(summary->failures->pdata[0]);
    for (size_t i = 0; i < sweep->plan->grids.count; i++)
        if (sweep->plan->grids.items[i]->outside)
            print_ranking(summary, sweep->plan->grids.items[i]);
    if (summary->rows == sweep->plan->cells)
        return EXIT_DONE;
    error_set(&error, ERROR_NOT_LEARNED, "%" PRIu64 " runs are missing; run the arena again to do them%s",
              sweep->plan->cells - summary->rows,
              flags->slurm ? " (the tasks' logs are in slurm/ there)" : "");
    return command_fail(&error);
}

static int run_plan(const Flags *flags, Sweep *sweep) {
    Error error;
    bool ran =
        flags->report || (flags->slurm ? run_on_slurm(flags, sweep, &error) : sweep_run(sweep, &error));
    int failure = ran ? EXIT_DONE : command_fail(&error), status = conclude(flags, sweep);
    if (sweep->signal) {
        fflush(stdout);
        raise(sweep->signal);
    }
    return ran ? status : failure;
}

static bool check_plan(const Plan *plan, const Venue *venue, Shard shard, Error *error) {
    g_auto(Umpire) umpire = {.plan = plan, .venue = venue, .preferred = shard.index};
    return umpire_check_plan(&umpire, error);
}

static int run(int argc, char **argv) {
    Error error;
    g_auto(Flags) flags = {};
    Venue venue = {};
    Sweep sweep = {.venue = &venue, .jobs = count_cores()};
    if (!parse_flags(&flags, argc, argv, &error) || !parse_shard(flags.shard, &sweep.shard, &error) ||
        !parse_count("--jobs", flags.jobs, MOST_JOBS, &sweep.jobs, &error) ||
        !connection_endpoint(&flags.credentials, &venue.credentials, &error))
        return command_fail(&error);
    venue.addresses = flags.servers;
    g_autoptr(Plan) plan = plan_load(flags.arguments[0], &error);
    if (!plan || (!flags.report && !check_plan(plan, &venue, sweep.shard, &error)))
        return command_fail(&error);
    if (flags.check) {
        printf("The plan is sound, and has %" PRIu64 " runs.\n", plan->cells);
        return EXIT_DONE;
    }

    g_autoptr(Folder) folder =
        folder_open(flags.out, plan, flags.shard || flags.slurm || flags.report, &error);
    if (!folder)
        return command_fail(&error);
    g_ptr_array_add(plan->secrets, g_strdup(folder->path));
    if (flags.credentials.token_file)
        g_ptr_array_add(plan->secrets, g_strdup(flags.credentials.token_file));
    sweep.plan = plan;
    sweep.folder = folder;
    sweep.retry_failed = flags.retry_failed;
    return run_plan(&flags, &sweep);
}

const Command command_arena = {
    "arena",
    "PLAN [-- SBATCH_OPTION...]",
    "Run a grid of learners, targets, strategies and seeds, and report on it",
    "  querent arena examples/paper.json --out paper\n"
    "  querent arena plan.json --out results --retry-failed\n"
    "  seq 0 7 | parallel querent arena plan.json --out results --shard {}/8 --jobs 1\n"
    "  querent arena plan.json --out results --slurm --tasks 100 -- --partition=long --time=2:00:00\n",
    run,
};

static int serve(int, char **) {
    worker_serve();
    return EXIT_DONE;
}

const Command command_arena_worker = {.name = WORKER_COMMAND, .run = serve};
