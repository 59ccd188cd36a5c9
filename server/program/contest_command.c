#include "server/program/contest_command.h"

#include "common/files.h"
#include "server/contest/organiser.h"

#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct Command {
    const char *name, *arguments; /* a word for each, and "..." if the last repeats */
    const char *summary;
    Duty *duty; /* NULL for init */
    const char *flags;
    bool is_act;    /* it runs within a transaction */
    bool is_secret; /* its output is for the organiser alone */
    bool is_early;  /* it does not publish rules that may still be a draft */
} Command;

static const Command commands[] = {
    {"init", "DIR", "Write a working example, with its secret and a certificate", nullptr, .flags = "host"},
    {"add-team", "DIR NAME", "Add a team, and print its token", duty_add_team, "reason", .is_act = true,
     .is_secret = true, .is_early = true},
    {"import", "DIR ROSTER", "Add the teams of a CSV file, and print their tokens as CSV", duty_import,
     "column reissue reason", .is_secret = true, .is_early = true},
    {"reissue", "DIR TEAM", "Replace a team's token, and print the new one", duty_reissue, "reason",
     .is_act = true, .is_secret = true, .is_early = true},
    {"revoke", "DIR TEAM", "Withdraw a team's token", duty_revoke, "reason", .is_act = true,
     .is_early = true},
    {"update", "DIR", "Put an edited contest.json in force, such as one with a new task", .duty = duty_update,
     .is_early = true},
    {"extend", "DIR TEAM MINUTES", "Let a team play for this long after the end", duty_extend, "reason",
     .is_act = true},
    {"void", "DIR RUN...", "Strike runs from the standings; each team gets a fresh instance", duty_void,
     "reason", .is_act = true},
    {"disqualify", "DIR TEAM", "Stop a team, and take it out of the standings", duty_disqualify, "reason",
     .is_act = true},
    {"reinstate", "DIR TEAM", "Undo a disqualification", duty_reinstate, "reason", .is_act = true},
    {"end", "DIR", "Close the scored tasks now, for every team and for good", duty_end, "reason",
     .is_act = true},
    {"reveal", "DIR", "After the end, lift the freeze and publish the secret and the targets", duty_reveal,
     "reason", .is_act = true},
    {"standings", "DIR", "Print the standings as CSV, without any freeze", duty_standings, .is_secret = true},
    {"gradebook", "DIR", "Print them with a line for each person and the roster's columns", duty_gradebook,
     .is_secret = true},
    {"runs", "DIR", "Print every run and its result as CSV", duty_runs, .is_secret = true},
    {"acts", "DIR", "Print the record of the organiser's acts as CSV", duty_acts, .is_secret = true,
     .is_early = true},
    {"rules", "DIR", "Print the rules that are in force, targets and all", duty_rules, .is_secret = true},
    {"audit", "DIR", "Replay every scored run, and check its answers and its result", .duty = duty_audit},
    {"backup", "DIR COPY", "Copy the whole contest into a new folder, even while it is served",
     .duty = duty_backup, .is_early = true},
    {"certificate", "DIR", "Make a new certificate and key, and print the pin", duty_certificate,
     .flags = "host", .is_early = true},
};

static void print_usage() {
    puts("Usage:\n  querentd contest COMMAND DIR [ARGUMENT...]\n\n"
         "Sets up and runs the contest in the folder DIR. Every command works while it is being served.\n\n"
         "Commands:");
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
        printf("  %-13s%s\n", commands[i].name, commands[i].summary);
    puts("\nExamples:\n"
         "  querentd contest init cup\n"
         "  querentd contest import cup roster.csv > tokens.csv\n"
         "  querentd --contest cup --listen tls:0.0.0.0:8950 --http 0.0.0.0:8080\n"
         "  querentd contest extend --help");
}

static const Command *find_command(const char *name, Error *error) {
    g_autoptr(GString) valid = g_string_new(nullptr);
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        if (strcmp(commands[i].name, name) == 0)
            return &commands[i];
        g_string_append_printf(valid, "%s%s", i ? ", " : "", commands[i].name);
    }
    error_set(error, ERROR_BAD_INPUT, "there is no command \"contest %.40s\"; the commands are %s", name,
              valid->str);
    return nullptr;
}

/* Leaves the folder in `directive->arguments` too. */
static bool parse(const Command *command, int argc, char **argv, Directive *directive, Error *error) {
    const GOptionEntry entries[] = {
        {"host", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &directive->hosts,
         "A name or address by which teams reach this machine; repeatable", "NAME"},
        {"column", 0, 0, G_OPTION_ARG_FILENAME, &directive->column,
         "The heading of the column with the public names (default: team)", "HEADING"},
        {"reissue", 0, 0, G_OPTION_ARG_NONE, &directive->reissue,
         "Give new tokens to the teams that exist, too", nullptr},
        {"reason", 0, 0, G_OPTION_ARG_FILENAME, &directive->reason, "Why, for the record", "TEXT"},
        {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &directive->arguments, nullptr,
         command->arguments},
    };
    g_autofree char *program = g_strconcat("querentd contest ", command->name, nullptr);
    g_set_prgname(program);
    g_autoptr(GOptionContext) context = g_option_context_new(nullptr);
    g_option_context_set_summary(context, command->summary);
    for (size_t i = 0; i < G_N_ELEMENTS(entries); i++)
        if (strstr(command->flags ? command->flags : "", entries[i].long_name))
            g_option_context_add_main_entries(context, (GOptionEntry[]){entries[i], {}}, nullptr);
    g_autoptr(GError) failure = nullptr;
    if (!g_option_context_parse(context, &argc, &argv, &failure))
        return error_set(error, ERROR_BAD_INPUT, "%.200s; see %s --help", failure->message, program);
    if (!g_utf8_validate(directive->reason ? directive->reason : "", -1, nullptr) ||
        !g_utf8_validate(directive->column ? directive->column : "", -1, nullptr))
        return error_set(error, ERROR_BAD_INPUT, "--reason and --column take UTF-8 text");
    g_auto(GStrv) words = g_strsplit(command->arguments, " ", -1);
    guint given = directive->arguments ? g_strv_length(directive->arguments) : 0,
          wanted = g_strv_length(words);
    return given == wanted || (given > wanted && g_str_has_suffix(command->arguments, "...")) ||
           error_set(error, ERROR_BAD_INPUT, "too %s arguments; the usage is: %s %s",
                     given < wanted ? "few" : "many", program, command->arguments);
}

static bool carry_out(const Command *command, Directive directive, GString *output, Error *error) {
    const char *folder = *directive.arguments++;
    if (!command->duty)
        return contest_init(folder, &directive, output, error);
    g_autoptr(Contest) contest = contest_open(folder, STORE_WRITE, error);
    if (!contest || (!contest->rules && !command->is_early && !contest_adopt_rules(contest, error)) ||
        (command->is_act && !contest_begin(contest, error)) ||
        !command->duty(contest, &directive, output, error) || !store_finish(contest->store, error))
        return false;
    store_flush(contest->store);
    return true;
}

/* Only after the commit, since a reader that dawdles must not hold up the server. */
static bool print(const GString *output, bool is_secret, Error *error) {
    struct stat status;
    if (is_secret && fstat(STDOUT_FILENO, &status) == 0 && S_ISREG(status.st_mode))
        fchmod(STDOUT_FILENO, status.st_mode & S_IRWXU);
    return (fputs(output->str, stdout) >= 0 && fflush(stdout) == 0) ||
           file_error("it is done, but the output could not be written", error);
}

bool contest_command(int argc, char **argv, Error *error) {
    if (argc < 2)
        return error_set(error, ERROR_BAD_INPUT, "contest needs a command; see querentd contest --help");
    if (g_strv_contains((const char *const[]){"help", "--help", "-h", nullptr}, argv[1])) {
        print_usage();
        return true;
    }
    const Command *command = find_command(argv[1], error);
    Directive directive = {};
    g_autoptr(GString) output = g_string_new(nullptr);
    bool done = command && parse(command, argc - 1, argv + 1, &directive, error) &&
                carry_out(command, directive, output, error) && print(output, command->is_secret, error);
    g_strfreev(directive.arguments);
    g_strfreev(directive.hosts);
    g_free(directive.reason);
    g_free(directive.column);
    return done;
}
