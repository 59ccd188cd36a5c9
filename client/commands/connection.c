#include "client/commands/connection.h"

#include "common/files.h"

static bool read_token(Connection *connection, Error *error) {
    g_autoptr(GString) text = file_read_text(connection->token_file, error);
    if (!text)
        return false;
    connection->token = g_strdup(g_strstrip(text->str));
    return (*connection->token && !strpbrk(connection->token, " \t\r\n")) ||
           error_set(error, ERROR_BAD_INPUT, "%s must hold one token and nothing else",
                     connection->token_file);
}

bool connection_endpoint(Connection *connection, Endpoint *endpoint, Error *error) {
    if (connection->token_file && !connection->token && !read_token(connection, error))
        return false;
    *endpoint = endpoint_with_environment(
        (Endpoint){connection->address, connection->token, connection->pin, connection->ca_file});
    return true;
}

static bool start_private(Connection *connection, const char *targets, Error *error) {
    if (connection->token_file || connection->pin || connection->ca_file)
        return error_set(error, ERROR_BAD_INPUT, "--token-file, --pin and --ca go with --server");
    connection->server = private_server_start(&(PrivateOptions){.targets = targets}, error);
    if (!connection->server)
        return false;
    connection->session = connection->server->session;
    transport_pair(connection->session->transport, connection->server->pid);
    return true;
}

bool connection_open(Connection *connection, Error *error) {
    Endpoint endpoint;
    if (!connection_endpoint(connection, &endpoint, error))
        return false;
    if (!endpoint.address)
        return start_private(connection, nullptr, error);
    connection->session = session_connect(&endpoint, error);
    return connection->session != nullptr;
}

bool connection_open_contest(Connection *connection, Error *error) {
    return connection->address || environment_text("QUERENT_SERVER")
               ? connection_open(connection, error)
               : error_set(error, ERROR_BAD_INPUT,
                           "name the contest's server with --server, or set QUERENT_SERVER");
}

static char *host_file(Connection *connection, const char *path, Error *error) {
    if (g_file_test(path, G_FILE_TEST_IS_DIR)) {
        error_set(error, ERROR_BAD_INPUT, "%s is a folder; name one target file, or use querent arena", path);
        return nullptr;
    }
    g_autoptr(cJSON) reply = start_private(connection, path, error)
                                 ? session_call(connection->session, "targets", nullptr, error)
                                 : nullptr;
    const cJSON *hosted = cJSON_GetArrayItem(json_member(reply, "targets"), 0);
    return reply ? g_strdup(json_read_string(json_member(hosted, "name"), "the target's name", error))
                 : nullptr;
}

char *connection_open_for(Connection *connection, const char *target, Error *error) {
    if (!connection->address && g_file_test(target, G_FILE_TEST_EXISTS))
        return host_file(connection, target, error);
    if (!connection->address && !environment_text("QUERENT_SERVER") && !strchr(target, ':')) {
        error_set(
            error, ERROR_BAD_INPUT,
            "%s: no such file. A spec has a colon, as in read-once/random:n=32, and a hosted name needs "
            "--server",
            target);
        return nullptr;
    }
    return connection_open(connection, error) ? g_strdup(target) : nullptr;
}

void connection_clear(Connection *connection) {
    if (connection->server)
        private_server_stop(connection->server);
    else
        session_free(connection->session);
    g_free(connection->address);
    g_free(connection->token_file);
    g_free(connection->pin);
    g_free(connection->ca_file);
    g_free(connection->token);
    *connection = (Connection){};
}
