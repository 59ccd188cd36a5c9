/* Finds the command, and does what all commands share. */
#include "client/commands/command.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

char *printable_text(const char *text) {
    char *copy = g_utf8_make_valid(text, -1);
    for (char *p = copy; *p; p++)
        if (g_ascii_iscntrl(*p) && *p != '\n')
            *p = '?';
    return copy;
}

void print_with_counts(GString *line, const Counts *counts) {
    for (QueryKind kind = 0; kind < QUERY_KINDS; kind++)
        if (counts->queries[kind] > 0)
            g_string_append_printf(line, ", %" G_GUINT64_FORMAT " %s", counts->queries[kind],
                                   query_kinds[kind].name);
    g_autofree char *printable = printable_text(line->str);
    puts(printable);
    fflush(stdout);
}

int command_fail(const Error *error) {
    g_autofree char *message = printable_text(error->message);
    fflush(stdout);
    fprintf(stderr, "querent: %s\n", message);
    if (error->code == ERROR_CONNECTION || error->code == ERROR_UNAVAILABLE)
        return EXIT_NO_SERVER;
    return error->code == ERROR_NOT_LEARNED || error->code == ERROR_BUDGET_EXHAUSTED ? EXIT_NOT_LEARNED
                                                                                     : EXIT_BAD_INPUT;
}

static void refuse_flag(const Command *command, const GOptionEntry *flags, const GError *failure,
                        Error *error) {
    g_autoptr(GString) valid = g_string_new(nullptr);
    for (const GOptionEntry *flag = flags; flag && flag->long_name; flag++)
        if (!(flag->flags & G_OPTION_FLAG_HIDDEN))
            g_string_append_printf(valid, "--%s, ", flag->long_name);
    if (failure->code == G_OPTION_ERROR_UNKNOWN_OPTION)
        error_set(error, ERROR_BAD_INPUT, "%.80s; the flags of %s are %s--help", failure->message,
                  command->name, valid->str);
    else
        error_set(error, ERROR_BAD_INPUT, "%s", failure->message);
}

char **command_parse(const Command *command, const GOptionEntry *flags, int argc, char **argv, unsigned least,
                     unsigned most, Error *error) {
    g_auto(GStrv) arguments = nullptr;
    g_autoptr(GOptionContext) context = g_option_context_new(nullptr);
    g_autofree char *examples = g_strconcat("Examples:\n", command->examples, nullptr);
    g_option_context_set_summary(context, command->summary);
    g_option_context_set_description(context, examples);
    if (flags)
        g_option_context_add_main_entries(context, flags, nullptr);
    const GOptionEntry rest[] = {FLAG_LIST(G_OPTION_REMAINING, &arguments, command->arguments, nullptr), {}};
    g_option_context_add_main_entries(context, rest, nullptr);

    g_autoptr(GError) failure = nullptr;
    if (!g_option_context_parse(context, &argc, &argv, &failure)) {
        refuse_flag(command, flags, failure, error);
        return nullptr;
    }
    unsigned count = arguments ? g_strv_length(arguments) : 0;
    if (count >= least && count <= most)
        return arguments ? g_steal_pointer(&arguments) : g_new0(char *, 1);
    error_set(error, ERROR_BAD_INPUT, "too %s arguments; the usage is: querent %s %s (--help has examples)",
              count < least ? "few" : "many", command->name, command->arguments);
    return nullptr;
}

static void print_usage(FILE *stream) {
    fputs("Usage: querent COMMAND [ARGUMENT...]\n\nRuns exact learners against a teacher.\n\nCommands:\n",
          stream);
    for (const Command *const *command = command_table; *command; command++)
        if ((*command)->summary)
            fprintf(stream, "  %-10s%s\n", (*command)->name, (*command)->summary);
    fputs("\nExamples:\n"
          "  querent learn read-once/random:n=32\n"
          "  querent list\n"
          "  querent learn --help\n\n"
          "Exit status: 0 done and correct, 1 not learned, 2 bad usage or input, 3 server unreachable or "
          "lost.\n",
          stream);
}

static int run_command(int argc, char **argv) {
    g_autoptr(GString) valid = g_string_new(nullptr);
    for (const Command *const *command = command_table; *command; command++) {
        if (strcmp((*command)->name, argv[0]) == 0) {
            g_autofree char *name = g_strconcat("querent ", argv[0], nullptr);
            g_set_prgname(name);
            return (*command)->run(argc, argv);
        }
        if ((*command)->summary)
            g_string_append_printf(valid, "%s%s", valid->len ? ", " : "", (*command)->name);
    }
    Error error;
    error_set(&error, ERROR_BAD_INPUT, "there is no command \"%.60s\"; the commands are %s", argv[0],
              valid->str);
    return command_fail(&error);
}

static int dispatch(int argc, char **argv) {
    if (argc < 2) {
        print_usage(stderr);
        return EXIT_BAD_INPUT;
    }
    if (strcmp(argv[1], "--version") == 0) {
        puts("querent " QUERENT_VERSION);
        return EXIT_DONE;
    }
    if (!g_strv_contains((const char *const[]){"help", "--help", "-h", nullptr}, argv[1]))
        return run_command(argc - 1, argv + 1);
    if (argc > 2)
        return run_command(2, (char *[]){argv[2], "--help", nullptr});
    print_usage(stdout);
    return EXIT_DONE;
}

/* GLib would convert its help to the locale's character set; everything here is UTF-8. */
static void print_as_is(const char *text) {
    fputs(text, stdout);
}

int main(int argc, char **argv) {
    g_set_print_handler(print_as_is);
    int status = dispatch(argc, argv);
    if (fflush(stdout) == 0 && !ferror(stdout))
        return status;
    fprintf(stderr, "querent: cannot write the output: %s\n", g_strerror(errno));
    return EXIT_BAD_INPUT;
}
