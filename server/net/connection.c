/* A connection's life: reading lines while it may, handing them to its peer, and closing in good order. */
#include "common/limits.h"
#include "server/net/internal.h"

#include <sys/ioctl.h>

enum {
    FIRST_READ_BYTES = 1024,
    TURN_NANOSECONDS = 1000000,   /* one connection's share of a loop turn */
    UNREAD_REPLY_BYTES = 1 << 20, /* past this, it is not read until it reads */
    STRANGER_LINE_BYTES = 1 << 13,
    KEEPALIVE_SECONDS = 60,
};

static void connection_free(Connection *connection) {
    connection->server->bytes -= connection->bytes;
    peer_clear(&connection->peer);
    SSL_free(connection->tls);
    lines_free(&connection->input);
    g_free(connection);
}

static void on_closed(uv_handle_t *handle) {
    Connection *connection = handle->data;
    connection->phase = PHASE_CLOSED;
    if (!connection->peer.pending)
        connection_free(connection);
}

void connection_close(Connection *connection) {
    Server *server = connection->server;
    if (connection->phase >= PHASE_CLOSING)
        return;
    connection->phase = PHASE_CLOSING;
    connection->peer.dismissed = true;
    peer_abandon(&connection->peer);
    queue_leave(&server->due, &connection->due);
    queue_leave(&server->yielded, &connection->yielded);
    queue_leave(&server->strangers, &connection->stranger);
    server->sockets--;
    server->bytes -= connection->bytes;
    connection->bytes = 0;
    uv_close(&connection->socket.handle, on_closed);
}

/* Serving waits for the next turn, so that it never starts in the middle of another peer's request. */
static void on_wake(Peer *peer) {
    Connection *connection = (Connection *)peer;
    Server *server = connection->server;
    if (connection->phase == PHASE_CLOSED) {
        connection_free(connection);
    } else if (connection->phase < PHASE_SHUTTING) {
        queue_join(&server->yielded, &connection->yielded, connection);
        queue_join(&server->due, &connection->due, connection);
    }
}

static void on_alloc(uv_handle_t *handle, size_t, uv_buf_t *buffer) {
    *buffer = channel_space(handle->data);
}

static void on_read(uv_stream_t *stream, ssize_t count, const uv_buf_t *) {
    Connection *connection = stream->data;
    if (count < 0 && (count != UV_EOF || connection->phase == PHASE_LINGERING)) {
        connection_close(connection);
        return;
    }
    if (count == 0 || connection->phase == PHASE_LINGERING)
        return;
    if (count == UV_EOF)
        connection->input_ended = true;
    else if (!channel_received(connection, (size_t)count))
        connection->peer.dismissed = true;
    if (connection->input_ended) { /* the last line needs no line end */
        *lines_space(&connection->input, &(size_t){1}) = '\n';
        lines_filled(&connection->input, 1);
        connection->phase = PHASE_LAST_LINES;
    }
    connection_serve(connection);
}

static void set_reading(Connection *connection, bool reading) {
    if (reading && !connection->reading)
        uv_read_start(&connection->socket.stream, on_alloc, on_read);
    else if (!reading && connection->reading)
        uv_read_stop(&connection->socket.stream);
    connection->reading = reading;
}

void connection_accept(Listener *listener) {
    Server *server = listener->server;
    bool has_room = shed_for_socket(server);
    Connection *connection = g_new0(Connection, 1);
    peer_init(&connection->peer, &server->service, on_wake);
    connection->server = server;
    connection->read_size = FIRST_READ_BYTES;
    connection->opened_at = uv_now(&server->loop);
    server->sockets++;
    if (listener->address.is_unix) {
        uv_pipe_init(&server->loop, &connection->socket.pipe, false);
    } else {
        uv_tcp_init(&server->loop, &connection->socket.tcp);
        uv_tcp_nodelay(&connection->socket.tcp, true);
        uv_tcp_keepalive(&connection->socket.tcp, true, KEEPALIVE_SECONDS);
    }
    connection->socket.handle.data = connection;
    if (uv_accept(&listener->socket.stream, &connection->socket.stream) != 0) {
        connection_close(connection);
        return;
    }
    if (listener->address.tls)
        channel_start_tls(connection);
    if (!has_room) {
        peer_dismiss(&connection->peer,
                     &(Error){ERROR_UNAVAILABLE, "the server has all the connections that it can hold"});
        channel_send(connection, true);
        connection_close(connection);
        return;
    }
    connection_serve(connection);
}

static bool check_length(Connection *connection, size_t length) {
    if (G_LIKELY(length <= STRANGER_LINE_BYTES))
        return true;
    Error error;
    if (peer_is_stranger(&connection->peer))
        error_set(&error, ERROR_UNAUTHORIZED, "this server needs a token: send it with hello first");
    else if (length > LIMIT_LINE_BYTES)
        error_set(&error, ERROR_TOO_LARGE, "a line has at most %d bytes", LIMIT_LINE_BYTES);
    else
        return true;
    peer_dismiss(&connection->peer, &error);
    connection->overflowed = true;
    return false;
}

static bool is_backed_up(const Connection *connection) {
    return connection->unsent_bytes + connection->peer.output->len > UNREAD_REPLY_BYTES;
}

static void take_lines(Connection *connection) {
    Peer *peer = &connection->peer;
    Server *server = connection->server;
    Line line;
    connection->has_lines = true;
    while (!peer->pending && !peer->dismissed) {
        if (is_backed_up(connection) || peer->spent > TURN_NANOSECONDS) {
            /* A write that is under way will call again when it ends. */
            if (connection->unsent_bytes == 0 || !is_backed_up(connection))
                queue_join(&server->yielded, &connection->yielded, connection);
            return;
        }
        if (!lines_next(&connection->input, &line)) {
            connection->has_lines = false;
            /* One more byte is allowed, for the CR of a line end. */
            check_length(connection, MAX(lines_waiting(&connection->input), 1) - 1);
            return;
        }
        connection->line_started_at = 0;
        if (check_length(connection, line.length))
            peer_take_line(peer, line);
    }
}

void connection_serve(Connection *connection) {
    Server *server = connection->server;
    Peer *peer = &connection->peer;
    if (connection->phase >= PHASE_SHUTTING)
        return;
    if (connection->turn != server->turn)
        peer->spent = 0;
    connection->turn = server->turn;
    connection->active_at = uv_now(&server->loop);
    take_lines(connection);
    set_reading(connection, connection->phase == PHASE_SERVING && !connection->has_lines && !peer->dismissed);
    if (peer_is_stranger(peer))
        queue_join(&server->strangers, &connection->stranger, connection);
    else
        queue_leave(&server->strangers, &connection->stranger);
    queue_join(&server->due, &connection->due, connection);
}

static bool has_unread_input(Connection *connection) {
    uv_os_fd_t descriptor = -1;
    int unread = 0;
    uv_fileno(&connection->socket.handle, &descriptor);
    return !connection->input_ended &&
           (connection->overflowed || (ioctl(descriptor, FIONREAD, &unread) == 0 && unread > 0));
}

static void on_shutdown(uv_shutdown_t *shutdown, int status) {
    Connection *connection = shutdown->handle->data;
    if (status || connection->phase != PHASE_SHUTTING || !has_unread_input(connection)) {
        connection_close(connection);
        return;
    }
    connection->phase = PHASE_LINGERING;
    connection->closing_at = uv_now(&connection->server->loop);
    set_reading(connection, true);
}

void connection_flush(Connection *connection) {
    const Peer *peer = &connection->peer;
    if (connection->phase >= PHASE_SHUTTING)
        return;
    bool last = peer->dismissed ||
                (connection->phase == PHASE_LAST_LINES && !connection->has_lines && !peer->pending);
    if (!channel_send(connection, last)) {
        connection_close(connection);
        return;
    }
    if (last) {
        connection->phase = PHASE_SHUTTING;
        set_reading(connection, false);
        if (!peer->pending)
            lines_free(&connection->input);
        if (uv_shutdown(&connection->shutdown, &connection->socket.stream, on_shutdown) != 0)
            connection_close(connection);
    }
    shed_account(connection);
}
