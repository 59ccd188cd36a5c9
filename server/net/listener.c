#include "server/net/internal.h"

#include <sys/stat.h>
#include <unistd.h>

static void on_connection(uv_stream_t *stream, int status) {
    if (status == 0)
        connection_accept(stream->data);
}

/* A socket file that refuses connections was left by a server that was killed. */
static void remove_dead_socket(const struct sockaddr_un *path) {
    struct stat status;
    if (lstat(path->sun_path, &status) != 0 || !S_ISSOCK(status.st_mode))
        return;
    int probe = socket(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0);
    if (connect(probe, (const struct sockaddr *)path, sizeof *path) != 0 && errno == ECONNREFUSED)
        unlink(path->sun_path);
    close(probe);
}

static int bind_unix(Listener *listener) {
    remove_dead_socket(&listener->address.path);
    return uv_pipe_bind(&listener->socket.pipe, listener->address.path.sun_path);
}

static bool check_exposure(const Listener *listener, const struct sockaddr *resolved, const char *text,
                           Error *error) {
    const Server *server = listener->server;
    bool has_tokens = server->service.host->needs_token;
    if (address_is_loopback(resolved) || server->options->insecure || (listener->address.tls && has_tokens))
        return true;
    return error_set(
        error, ERROR_BAD_INPUT, "%s is beyond loopback, which needs %s%s%s; --insecure listens without", text,
        listener->address.tls ? "" : "TLS (tls: before the address, with --cert and --key)",
        listener->address.tls || has_tokens ? "" : " and ", has_tokens ? "" : "tokens (--tokens FILE)");
}

static void note_real_port(Listener *listener) {
    struct sockaddr_storage bound;
    int length = sizeof bound;
    uv_tcp_getsockname(&listener->socket.tcp, (struct sockaddr *)&bound, &length);
    getnameinfo((struct sockaddr *)&bound, (socklen_t)length, nullptr, 0, listener->address.port,
                sizeof listener->address.port, NI_NUMERICSERV);
}

static bool bind_and_listen(Listener *listener, const char *text, Error *error) {
    int status = 0;
    if (listener->address.is_unix) {
        status = bind_unix(listener);
    } else {
        struct addrinfo *resolved = address_resolve(&listener->address, error);
        if (!resolved)
            return false;
        bool allowed = check_exposure(listener, resolved->ai_addr, text, error);
        status = allowed ? uv_tcp_bind(&listener->socket.tcp, resolved->ai_addr, 0) : 0;
        freeaddrinfo(resolved);
        if (!allowed)
            return false;
    }
    status = status ? status : uv_listen(&listener->socket.stream, SOMAXCONN, on_connection);
    if (status)
        return error_set(error, ERROR_BAD_INPUT, "cannot listen on %s: %s", text, uv_strerror(status));
    if (!listener->address.is_unix)
        note_real_port(listener);
    return true;
}

bool listener_start(Server *server, const char *address, Error *error) {
    Address parsed;
    if (!address_parse(address, &parsed, error))
        return false;
    if (parsed.tls && !server->tls)
        return error_set(error, ERROR_BAD_INPUT, "%s needs --cert and --key", address);
    Listener *listener = g_new(Listener, 1);
    *listener = (Listener){.server = server, .address = parsed};
    if (parsed.is_unix)
        uv_pipe_init(&server->loop, &listener->socket.pipe, false);
    else
        uv_tcp_init(&server->loop, &listener->socket.tcp);
    listener->socket.handle.data = listener;
    g_ptr_array_add(server->listeners, listener);
    return bind_and_listen(listener, address, error);
}

static void on_closed(uv_handle_t *handle) {
    g_free(handle->data);
}

void listener_close(Listener *listener) {
    uv_close(&listener->socket.handle, on_closed);
}
