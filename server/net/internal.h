#pragma once

#include "protocol/address.h"
#include "protocol/tls.h"
#include "server/net/server.h"
#include "server/service.h"

typedef union Socket {
    uv_handle_t handle;
    uv_stream_t stream;
    uv_tcp_t tcp;
    uv_pipe_t pipe;
} Socket;

typedef struct Server {
    Service service;
    const ServerOptions *options;
    uv_loop_t loop;
    SSL_CTX *tls;
    GPtrArray *listeners;
    GQueue due;       /* connections to flush before the loop next sleeps */
    GQueue yielded;   /* connections with lines that must wait for the next turn */
    GQueue strangers; /* connections that have yet to show a token or a ticket, oldest first */
    size_t bytes;     /* held by all connections */
    unsigned sockets;
    uint64_t turn, drain_deadline;
    uv_prepare_t before_sleep;
    uv_idle_t awake;
    uv_timer_t clock;
    uv_signal_t signals[3];
    uv_poll_t parent;
    char ciphertext[1 << 16];
} Server;

typedef struct Listener {
    Socket socket;
    Server *server;
    Address address; /* with the real port */
} Listener;

bool listener_start(Server *server, const char *address, Error *error);
void listener_close(Listener *listener);

/* A connection's membership of one of the server's queues. */
typedef struct Membership {
    GList link;
    bool queued;
} Membership;

typedef enum Phase {
    PHASE_SERVING,
    PHASE_LAST_LINES, /* nothing more is read, and what has arrived is answered */
    PHASE_SHUTTING,   /* the last replies are leaving */
    PHASE_LINGERING,  /* input is thrown away, since closing on it would reset those replies */
    PHASE_CLOSING,
    PHASE_CLOSED, /* it waits only for a request in the pool */
} Phase;

typedef struct Connection {
    Peer peer;
    Socket socket;
    Server *server;
    SSL *tls;
    LineBuffer input;
    size_t read_size;
    size_t unsent_bytes; /* the buffers of writes that have not finished */
    size_t bytes;        /* its part of the server's */
    Phase phase;
    bool reading, input_ended, has_lines, overflowed;
    Membership due, yielded, stranger;
    uint64_t turn;
    /* Loop times in milliseconds, and what was seen at the last sweep. */
    uint64_t opened_at, line_started_at, active_at, stalled_at, closing_at;
    size_t queued_at_sweep;
    uv_shutdown_t shutdown;
} Connection;

static inline void queue_join(GQueue *queue, Membership *membership, Connection *connection) {
    if (membership->queued)
        return;
    *membership = (Membership){{.data = connection}, true};
    g_queue_push_tail_link(queue, &membership->link);
}

static inline void queue_leave(GQueue *queue, Membership *membership) {
    if (membership->queued)
        g_queue_unlink(queue, &membership->link);
    membership->queued = false;
}

void connection_accept(Listener *listener);
/* Answers the lines that have arrived, as far as its share of the turn and its unread replies allow. */
void connection_serve(Connection *connection);
/* Sends its output, and takes the next step towards closing if it is done. */
void connection_flush(Connection *connection);
void connection_close(Connection *connection);

/* The bytes of a connection, through TLS if it has that. */
void channel_start_tls(Connection *connection);
uv_buf_t channel_space(Connection *connection);
/* These two return false if the stream is broken. */
bool channel_received(Connection *connection, size_t count);
bool channel_send(Connection *connection, bool last);

/* Sheds the clients that cost too much. */
void shed_account(Connection *connection);
void shed_for_memory(Server *server);
/* False if a new connection finds no room. */
bool shed_for_socket(Server *server);
void shed_sweep(Server *server);
