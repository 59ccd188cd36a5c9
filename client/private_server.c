#include "client/private_server.h"

#include "common/files.h"
#include "protocol/address.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#define FOLDER_TEMPLATE "querent-XXXXXX"
#define SOCKET_NAME "socket"
#define TOKENS_NAME "tokens"

char *program_path() {
    char *path = g_file_read_link("/proc/self/exe", nullptr);
    return path ? path : g_strdup("querent");
}

static char *sibling_server() {
    g_autofree char *self = program_path(), *folder = g_path_get_dirname(self);
    return g_build_filename(folder, "querentd", nullptr);
}

static bool make_folder(PrivateServer *server, Error *error) {
    const char *parent = g_get_tmp_dir();
    if (strlen(parent) + sizeof "/" FOLDER_TEMPLATE "/" SOCKET_NAME > sizeof(struct sockaddr_un){}.sun_path)
        parent = "/tmp";
    server->folder = g_build_filename(parent, FOLDER_TEMPLATE, nullptr);
    if (g_mkdtemp(server->folder))
        return true;
    g_clear_pointer(&server->folder, g_free);
    return error_set(error, ERROR_CONNECTION, "cannot make a folder in %s: %s", parent, g_strerror(errno));
}

static void remove_folder(PrivateServer *server) {
    if (!server->folder)
        return;
    g_autofree char *socket = g_build_filename(server->folder, SOCKET_NAME, nullptr);
    g_autofree char *tokens = g_build_filename(server->folder, TOKENS_NAME, nullptr);
    unlink(socket);
    unlink(tokens);
    rmdir(server->folder);
    g_clear_pointer(&server->folder, g_free);
}

/* Its own process group keeps a Ctrl-C from ending the server before its client. Returns its output. */
static FILE *spawn(PrivateServer *server, const char *const *argv, Error *error) {
    int input[2] = {-1, -1}, output[2] = {-1, -1};
    int failure = pipe2(input, O_CLOEXEC) || pipe2(output, O_CLOEXEC) ? errno : 0;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, input[0], STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, output[1], STDOUT_FILENO);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK);
    if (!failure)
        failure = posix_spawnp(&server->pid, argv[0], &actions, &attributes, (char *const *)argv, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    close(input[0]);
    close(output[1]);
    server->lifeline = input[1];
    if (!failure)
        return fdopen(output[0], "r");
    close(output[0]);
    error_set(error, ERROR_CONNECTION, "cannot start %s: %s", argv[0], g_strerror(failure));
    return nullptr;
}

static bool read_address(PrivateServer *server, FILE *output, Error *error) {
    char line[1024] = "";
    while (!fgets(line, sizeof line, output) && ferror(output) && errno == EINTR)
        clearerr(output);
    g_strchomp(line);
    if (g_str_has_prefix(line, "error: "))
        return error_set(error, ERROR_BAD_INPUT, "%s", line + strlen("error: "));
    if (!g_str_has_prefix(line, "listening on "))
        return error_set(error, ERROR_CONNECTION, "querentd ended before it was ready");
    if (!g_str_has_prefix(line, "listening on unix:"))
        server->ticket_address = g_strdup(line + strlen("listening on "));
    return true;
}

static bool connect_when_ready(PrivateServer *server, FILE *output, bool for_tickets, Error *error) {
    bool ready = read_address(server, output, error) && (!for_tickets || read_address(server, output, error));
    fclose(output);
    if (!ready)
        return false;
    g_autofree char *path = g_build_filename(server->folder, SOCKET_NAME, nullptr);
    g_autofree char *address = g_strconcat("unix:", path, nullptr);
    server->session =
        session_connect(&(Endpoint){.address = address, .token = server->endpoint.token}, error);
    server->socket_file = open(path, O_PATH | O_CLOEXEC);
    server->endpoint.address = g_strdup_printf("unix:/proc/%d/fd/%d", getpid(), server->socket_file);
    return server->session != nullptr;
}

static bool launch(PrivateServer *server, const PrivateOptions *options, Error *error) {
    if (!make_folder(server, error))
        return false;
    g_autofree char *program = options->program ? g_strdup(options->program) : sibling_server();
    g_autofree char *socket = g_strconcat("unix:", server->folder, "/" SOCKET_NAME, nullptr);
    g_autofree char *tokens = g_build_filename(server->folder, TOKENS_NAME, nullptr);
    const char *argv[11] = {program, "--private", "--listen", socket};
    size_t count = 4;
    if (options->targets) {
        argv[count++] = "--targets";
        argv[count++] = options->targets;
    }
    if (options->for_tickets) {
        argv[count++] = "--listen";
        argv[count++] = "127.0.0.1:0";
        argv[count++] = "--tokens";
        argv[count++] = tokens;
        server->endpoint.token = random_secret();
        if (!file_write(tokens, server->endpoint.token, strlen(server->endpoint.token), 0600, error))
            return false;
    }
    FILE *output = spawn(server, argv, error);
    return output && connect_when_ready(server, output, options->for_tickets, error);
}

PrivateServer *private_server_start(const PrivateOptions *options, Error *error) {
    PrivateServer *server = g_new0(PrivateServer, 1);
    server->lifeline = server->socket_file = -1;
    /* A signal waits until the folder is gone. */
    sigset_t ending, before;
    sigemptyset(&ending);
    sigaddset(&ending, SIGINT);
    sigaddset(&ending, SIGTERM);
    sigaddset(&ending, SIGHUP);
    pthread_sigmask(SIG_BLOCK, &ending, &before);
    bool started = launch(server, options, error);
    remove_folder(server);
    pthread_sigmask(SIG_SETMASK, &before, nullptr);
    if (!started)
        g_clear_pointer(&server, private_server_stop);
    return server;
}

void private_server_stop(PrivateServer *server) {
    if (!server)
        return;
    session_free(server->session);
    close(server->lifeline);
    close(server->socket_file);
    if (server->pid > 0) {
        /* It holds nothing worth saving, and may be deep in a request that nobody awaits. */
        kill(server->pid, SIGKILL);
        TEMP_FAILURE_RETRY(waitpid(server->pid, nullptr, 0));
    }
    g_free((char *)server->endpoint.address);
    g_free((char *)server->endpoint.token);
    g_free(server->ticket_address);
    g_free(server);
}
