/* Decides which clients cost too much memory, too many sockets or too much patience, and drops them. */
#include "server/log.h"
#include "server/net/internal.h"

enum {
    TLS_BYTES = 1 << 15,
    IDLE_MILLISECONDS = 1000,
    LINGER_MILLISECONDS = 2000,
    SLOWEST_BYTES_A_MILLISECOND = 16, /* a long line earns more time at this rate */
    KEPT_BUFFER_BYTES = 1024,
};

void shed_account(Connection *connection) {
    if (connection->phase >= PHASE_CLOSING)
        return;
    size_t bytes = sizeof *connection + connection->input.bytes.capacity + connection->unsent_bytes +
                   peer_bytes(&connection->peer) + (connection->tls ? TLS_BYTES : 0);
    connection->server->bytes += bytes - connection->bytes;
    connection->bytes = bytes;
}

/* It is told why if its socket will take that at once. */
static void drop(Connection *connection, ErrorCode code, const char *reason) {
    if (!connection->server->service.quiet)
        log_event("dropped", reason);
    Peer *peer = &connection->peer;
    if (connection->phase < PHASE_SHUTTING && peer->uncommitted.count == 0) {
        Error error;
        error_set(&error, code, "%s", reason);
        peer_dismiss(peer, &error);
        channel_send(connection, true);
    }
    connection_close(connection);
}

/* An idle connection gives its buffers back. */
static void trim(Connection *connection) {
    Peer *peer = &connection->peer;
    if (!peer->pending && lines_waiting(&connection->input) == 0) {
        lines_free(&connection->input);
        connection->read_size = KEPT_BUFFER_BYTES;
    }
    if (peer->output->len == 0 && peer->output->allocated_len > KEPT_BUFFER_BYTES) {
        g_string_free(peer->output, true);
        peer->output = g_string_new(nullptr);
    }
    shed_account(connection);
}

static size_t *total_of(GHashTable *totals, const Connection *connection) {
    const void *owner = connection->peer.identity ? (const void *)connection->peer.identity : connection;
    size_t *total = g_hash_table_lookup(totals, owner);
    if (!total)
        g_hash_table_insert(totals, (void *)owner, total = g_new0(size_t, 1));
    return total;
}

/* The largest connection of whoever holds the most, so that spreading over many connections is no shelter. */
static Connection *greediest(Server *server) {
    g_autoptr(GHashTable) totals = g_hash_table_new_full(nullptr, nullptr, nullptr, g_free);
    for (GList *link = server->service.peers.head; link; link = link->next)
        *total_of(totals, link->data) += ((Connection *)link->data)->bytes;
    Connection *worst = nullptr;
    size_t most = 0;
    for (GList *link = server->service.peers.head; link; link = link->next) {
        Connection *connection = link->data;
        size_t total = *total_of(totals, connection);
        if (total > most || (worst && total == most && connection->bytes > worst->bytes)) {
            worst = connection;
            most = total;
        }
    }
    return worst;
}

void shed_for_memory(Server *server) {
    if (G_LIKELY(server->bytes <= server->options->memory_bytes))
        return;
    for (GList *link = server->service.peers.head; link; link = link->next)
        trim(link->data);
    while (server->bytes > server->options->memory_bytes)
        drop(greediest(server), ERROR_UNAVAILABLE,
             "the server is short of memory, and this connection held the most");
}

bool shed_for_socket(Server *server) {
    if (server->sockets >= server->service.most_peers && server->strangers.head)
        drop(server->strangers.head->data, ERROR_UNAVAILABLE,
             "the server is short of connections, and this one had shown no token");
    return server->sockets < server->service.most_peers;
}

/* Returns how long it has been since `*since`, which starts now if it is 0. */
static uint64_t elapsed(uint64_t *since, uint64_t now) {
    *since = *since ? *since : now;
    return now - *since;
}

static void sweep(Connection *connection, uint64_t now, uint64_t patience) {
    size_t queued = uv_stream_get_write_queue_size(&connection->socket.stream);
    size_t partial = connection->reading ? lines_waiting(&connection->input) : 0;
    if (queued == 0 || queued < connection->queued_at_sweep)
        connection->stalled_at = 0;
    connection->queued_at_sweep = queued;
    if (partial == 0)
        connection->line_started_at = 0;

    if (connection->phase == PHASE_LINGERING && now - connection->closing_at > LINGER_MILLISECONDS)
        connection_close(connection);
    else if (queued > 0 && elapsed(&connection->stalled_at, now) > patience)
        drop(connection, ERROR_UNAVAILABLE, "the client does not read its replies");
    else if (partial > 0 &&
             elapsed(&connection->line_started_at, now) > patience + partial / SLOWEST_BYTES_A_MILLISECOND)
        drop(connection, ERROR_BAD_REQUEST, "a line was left unfinished for too long");
    else if (connection->stranger.queued && now - connection->opened_at > patience)
        drop(connection, ERROR_UNAUTHORIZED, "no token was shown in time");
    else if (connection->input.bytes.capacity > 0 && now - connection->active_at > IDLE_MILLISECONDS)
        trim(connection);
}

void shed_sweep(Server *server) {
    for (GList *link = server->service.peers.head; link; link = link->next)
        if (((Connection *)link->data)->phase < PHASE_CLOSING)
            sweep(link->data, uv_now(&server->loop), server->options->patience * UINT64_C(1000));
}
