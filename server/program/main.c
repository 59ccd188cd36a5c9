/* querentd's command line. */
#include "protocol/address.h"
#include "server/contest/certificate.h"
#include "server/lab/lab.h"
#include "server/program/contest_command.h"
#include "server/program/contest_serving.h"

#include <stdio.h>

enum { EXIT_USAGE = 2, MOST_THREADS = 127 };

typedef struct Flags {
    char **listen, **targets;
    char *tokens, *certificate, *key, *contest, *http;
    int memory, patience, threads;
    gboolean insecure, is_private, version;
} Flags;

static void flags_clear(Flags *flags) {
    g_strfreev(flags->listen);
    g_strfreev(flags->targets);
    g_free(flags->tokens);
    g_free(flags->certificate);
    g_free(flags->key);
    g_free(flags->contest);
    g_free(flags->http);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Flags, flags_clear)

static const char examples[] =
    "Examples:\n"
    "  querentd --targets targets/\n"
    "  querentd --listen unix:querent.sock --listen 127.0.0.1:0\n"
    "  querentd --listen tls:0.0.0.0:8950 --cert cert.pem --key key.pem --tokens tokens.txt\n"
    "  querentd --contest cup --listen tls:0.0.0.0:8950 --http 0.0.0.0:8080\n"
    "\n"
    "querentd contest --help lists the commands that set up and run a contest.\n"
    "SIGTERM answers what has arrived and exits. SIGHUP reads the tokens and the certificate again.\n";

static bool parse_flags(int argc, char **argv, Flags *flags, Error *error) {
    const GOptionEntry entries[] = {
        {"listen", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &flags->listen,
         "Listen on host:port or unix:PATH, with tls: before it for TLS; repeatable (default " DEFAULT_ADDRESS
         ")",
         "ADDR"},
        {"targets", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &flags->targets,
         "Host a target file, or all those below a folder; repeatable", "PATH"},
        {"tokens", 0, 0, G_OPTION_ARG_FILENAME, &flags->tokens,
         "Admit only the tokens in this file, one TOKEN or NAME TOKEN a line", "FILE"},
        {"contest", 0, 0, G_OPTION_ARG_FILENAME, &flags->contest,
         "Serve the contest in this folder, with its own tokens and certificate", "DIR"},
        {"http", 0, 0, G_OPTION_ARG_FILENAME, &flags->http,
         "Serve its leaderboard on host:port, with tls: before it for HTTPS", "ADDR"},
        {"cert", 0, 0, G_OPTION_ARG_FILENAME, &flags->certificate, "The certificate chain for TLS, in PEM",
         "FILE"},
        {"key", 0, 0, G_OPTION_ARG_FILENAME, &flags->key, "Its private key", "FILE"},
        {"insecure", 0, 0, G_OPTION_ARG_NONE, &flags->insecure,
         "Listen beyond loopback even without TLS and tokens", nullptr},
        {"memory", 0, 0, G_OPTION_ARG_INT, &flags->memory,
         "Megabytes for all connections and their runs (default 1024)", "MB"},
        {"patience", 0, 0, G_OPTION_ARG_INT, &flags->patience,
         "Drop a client that stalls over a line, a reply or its token (default 60)", "SECONDS"},
        {"threads", 0, 0, G_OPTION_ARG_INT, &flags->threads,
         "Costly requests that one token may run at once (default: the cores)", "N"},
        {"private", 0, 0, G_OPTION_ARG_NONE, &flags->is_private,
         "Serve the parent program: keep no log, and exit when stdin closes", nullptr},
        {"version", 0, 0, G_OPTION_ARG_NONE, &flags->version, "Print the version", nullptr},
        {},
    };
    g_autoptr(GOptionContext) context = g_option_context_new(nullptr);
    g_option_context_set_summary(
        context, "Holds secret formulas and automata, and answers queries about them over JSON lines.");
    g_option_context_set_description(context, examples);
    g_option_context_add_main_entries(context, entries, nullptr);
    g_autoptr(GError) failure = nullptr;
    if (!g_option_context_parse(context, &argc, &argv, &failure))
        return error_set(error, ERROR_BAD_INPUT, "%s; see querentd --help", failure->message);
    return argc == 1 ||
           error_set(error, ERROR_BAD_INPUT, "unexpected argument \"%s\"; see querentd --help", argv[1]);
}

static bool uses_tls(const Flags *flags) {
    bool used = flags->http && g_str_has_prefix(flags->http, "tls:");
    for (char **address = flags->listen; address && *address; address++)
        used |= g_str_has_prefix(*address, "tls:");
    return used;
}

static bool check_flags(const Flags *flags, Error *error) {
    if (flags->memory < 1 || flags->patience < 1 || flags->threads < 1 || flags->threads > MOST_THREADS)
        return error_set(error, ERROR_BAD_INPUT,
                         "--memory and --patience must be at least 1, and --threads from 1 to %d",
                         MOST_THREADS);
    if (!flags->certificate != !flags->key)
        return error_set(error, ERROR_BAD_INPUT, "--cert and --key go together");
    if (flags->contest && (flags->targets || flags->tokens || flags->is_private))
        return error_set(
            error, ERROR_BAD_INPUT,
            "a contest has its own tasks and teams, so leave out --targets, --tokens and --private");
    if (flags->http && !flags->contest)
        return error_set(error, ERROR_BAD_INPUT,
                         "--http serves a contest's pages, so it goes with --contest");
    return !flags->certificate || uses_tls(flags) ||
           error_set(error, ERROR_BAD_INPUT,
                     "no address would use the certificate; write one as --listen tls:" DEFAULT_ADDRESS);
}

static bool serve(Flags *flags, Error *error) {
    if (flags->contest && !flags->certificate && uses_tls(flags)) {
        flags->certificate = g_build_filename(flags->contest, CERTIFICATE_FILE, nullptr);
        flags->key = g_build_filename(flags->contest, KEY_FILE, nullptr);
    }
    char *default_addresses[] = {DEFAULT_ADDRESS, nullptr};
    ServerOptions options = {
        .addresses = flags->listen ? flags->listen : default_addresses,
        .certificate = flags->certificate,
        .key = flags->key,
        .insecure = flags->insecure,
        .is_private = flags->is_private,
        .memory_bytes = (size_t)flags->memory << 20,
        .patience = (unsigned)flags->patience,
        .threads = (unsigned)flags->threads,
    };
    if (flags->contest)
        return contest_serve(&options, flags->contest, flags->http, error);
    Host *host = lab_new(flags->targets, flags->tokens, error);
    return host && server_run(&options, host, error);
}

/* GLib would convert its help to the locale's character set; everything here is UTF-8. */
static void print_as_is(const char *text) {
    fputs(text, stdout);
}

int main(int argc, char **argv) {
    g_set_print_handler(print_as_is);
    g_auto(Flags)
        flags = {.memory = 1024, .patience = 60, .threads = (int)MIN(g_get_num_processors(), MOST_THREADS)};
    Error error = {};
    bool is_command = argc > 1 && strcmp(argv[1], "contest") == 0;
    if (is_command && contest_command(argc - 1, argv + 1, &error))
        return 0;
    bool parsed = !is_command && parse_flags(argc, argv, &flags, &error);
    if (parsed && flags.version)
        return puts("querentd " QUERENT_VERSION) < 0;
    if (parsed && check_flags(&flags, &error) && serve(&flags, &error))
        return 0;
    fprintf(flags.is_private ? stdout : stderr, "%s: %s\n", flags.is_private ? "error" : "querentd",
            error.message);
    return EXIT_USAGE;
}
