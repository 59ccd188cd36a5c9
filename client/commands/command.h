/* The table of commands. Defining `const Command command_NAME` in this folder adds a row. */
#pragma once

#include "common/error.h"
#include "common/query.h"

typedef enum ExitStatus { EXIT_DONE, EXIT_NOT_LEARNED, EXIT_BAD_INPUT, EXIT_NO_SERVER } ExitStatus;

typedef struct Command {
    const char *name;
    const char *arguments; /* such as "IN OUT" */
    const char *summary;   /* NULL hides it from --help */
    const char *examples;  /* whole lines, each indented by two spaces */
    /* argv[0] is the command's name. Returns an ExitStatus. */
    int (*run)(int argc, char **argv);
} Command;

/* Ends with NULL. */
extern const Command *const command_table[];

/* Rows of flags. Text is taken as bytes, whatever the locale, and the command frees it. */
#define FLAG_TEXT(name, variable, value, summary)                                                            \
    {name, 0, 0, G_OPTION_ARG_FILENAME, variable, summary, value}
#define FLAG_LIST(name, variable, value, summary)                                                            \
    {name, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, variable, summary, value}
#define FLAG_SWITCH(name, gboolean_variable, summary)                                                        \
    {name, 0, 0, G_OPTION_ARG_NONE, gboolean_variable, summary, nullptr}

/*
 * Reads the flags (a list that ends with {0}, or NULL) and answers --help. Returns the other arguments, of
 * which there must be from `least` to `most`, or NULL. Free them with g_strfreev().
 */
char **command_parse(const Command *command, const GOptionEntry *flags, int argc, char **argv, unsigned least,
                     unsigned most, Error *error);
/* Prints the message, and returns the exit status that goes with its code. */
int command_fail(const Error *error);
/* Replaces control characters, so that a server's or a file's text cannot drive a terminal. Free it. */
char *printable_text(const char *text);
/* Prints a line about a run, with counts such as ", 170 mq, 3 eq" after it. */
void print_with_counts(GString *line, const Counts *counts);
