#include "server/log.h"
#include "server/net/internal.h"

#include <stdio.h>
#include <sys/resource.h>
#include <unistd.h>

enum { TICK_MILLISECONDS = 250, DRAIN_MILLISECONDS = 5000, SPARE_DESCRIPTORS = 64 };

static void close_all(Server *server) {
    for (GList *link = server->service.peers.head; link; link = link->next)
        connection_close(link->data);
}

/* Takes no more connections or lines, and answers what has arrived. */
static void drain(Server *server) {
    if (server->drain_deadline) {
        close_all(server);
        return;
    }
    server->drain_deadline = uv_now(&server->loop) + DRAIN_MILLISECONDS;
    g_ptr_array_set_size(server->listeners, 0);
    for (GList *link = server->service.peers.head; link; link = link->next) {
        Connection *connection = link->data;
        connection->phase = MAX(connection->phase, PHASE_LAST_LINES);
        connection_serve(connection);
    }
}

static void on_awake(uv_idle_t *idle) {
    Server *server = idle->loop->data;
    for (guint count = server->yielded.length; count > 0 && server->yielded.head; count--) {
        Connection *connection = server->yielded.head->data;
        queue_leave(&server->yielded, &connection->yielded);
        connection_serve(connection);
    }
}

/* The only place where replies leave, and so each leaves after the commit that holds its charge. */
static void on_before_sleep(uv_prepare_t *prepare) {
    Server *server = prepare->loop->data;
    Host *host = server->service.host;
    Error failure;
    bool committed = !host->journal || host->journal->commit(host, &failure);
    while (server->due.head) {
        Connection *connection = server->due.head->data;
        queue_leave(&server->due, &connection->due);
        peer_settle(&connection->peer, committed ? nullptr : &failure);
        connection_flush(connection);
    }
    shed_for_memory(server);
    server->turn++;
    if (server->drain_deadline && server->service.peers.length == 0)
        uv_stop(&server->loop);
    if (server->yielded.head)
        uv_idle_start(&server->awake, on_awake);
    else
        uv_idle_stop(&server->awake);
}

static void on_tick(uv_timer_t *timer) {
    Server *server = timer->loop->data;
    Host *host = server->service.host;
    if (host->tick)
        host->tick(host);
    shed_sweep(server);
    if (server->drain_deadline && uv_now(&server->loop) >= server->drain_deadline)
        close_all(server);
}

/* On a failure the old certificate stays in use. */
static bool load_certificate(Server *server, Error *error) {
    const ServerOptions *options = server->options;
    if (!options->certificate)
        return true;
    SSL_CTX *context = tls_server_context(options->certificate, options->key, error);
    if (!context)
        return false;
    SSL_CTX_free(server->tls);
    server->tls = context;
    return true;
}

static void reload(Server *server) {
    const ServerOptions *options = server->options;
    Host *host = server->service.host;
    Error error;
    bool reloaded = !host->reload || host->reload(host, &error);
    service_recheck_tokens(&server->service);
    reloaded = reloaded && load_certificate(server, &error) &&
               (!options->on_new_certificate || options->on_new_certificate(options->context, &error));
    log_event(reloaded ? "reloaded" : "not reloaded", reloaded ? nullptr : error.message);
}

static void on_signal(uv_signal_t *signal, int number) {
    (number == SIGHUP ? reload : drain)(signal->loop->data);
}

static void on_parent_gone(uv_poll_t *poll, int, int) {
    uv_poll_stop(poll);
    drain(poll->loop->data);
    close_all(poll->loop->data);
}

static void start_housekeeping(Server *server) {
    static const int signals[] = {SIGTERM, SIGINT, SIGHUP};
    uv_loop_t *loop = &server->loop;
    signal(SIGPIPE, SIG_IGN);
    for (size_t i = 0; i < G_N_ELEMENTS(signals); i++) {
        uv_signal_init(loop, &server->signals[i]);
        uv_signal_start(&server->signals[i], on_signal, signals[i]);
    }
    uv_prepare_init(loop, &server->before_sleep);
    uv_prepare_start(&server->before_sleep, on_before_sleep);
    uv_idle_init(loop, &server->awake);
    uv_timer_init(loop, &server->clock);
    uv_timer_start(&server->clock, on_tick, TICK_MILLISECONDS, TICK_MILLISECONDS);
    if (server->options->is_private && uv_poll_init(loop, &server->parent, STDIN_FILENO) == 0)
        uv_poll_start(&server->parent, UV_READABLE | UV_DISCONNECT, on_parent_gone);
}

static unsigned claim_descriptors() {
    struct rlimit limit;
    getrlimit(RLIMIT_NOFILE, &limit);
    limit.rlim_cur = limit.rlim_max;
    setrlimit(RLIMIT_NOFILE, &limit);
    getrlimit(RLIMIT_NOFILE, &limit);
    unsigned most = (unsigned)MIN(limit.rlim_cur, INT_MAX);
    return most - MIN(most / 2, SPARE_DESCRIPTORS);
}

static bool start_listening(Server *server, Error *error) {
    const ServerOptions *options = server->options;
    g_autoptr(GPtrArray) addresses = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GString) announcement = g_string_new(nullptr);
    for (guint i = 0; options->addresses[i]; i++) {
        if (!listener_start(server, options->addresses[i], error))
            return false;
        g_ptr_array_add(addresses, address_text(&((Listener *)server->listeners->pdata[i])->address));
        g_string_append_printf(announcement, "listening on %s\n", (char *)addresses->pdata[i]);
    }
    g_ptr_array_add(addresses, nullptr);
    if (options->on_listening &&
        !options->on_listening(options->context, (char **)addresses->pdata, announcement, error))
        return false;
    fputs(announcement->str, stdout);
    fflush(stdout);
    return true;
}

static void close_handle(uv_handle_t *handle, void *) {
    if (!uv_is_closing(handle))
        uv_close(handle, nullptr);
}

bool server_run(const ServerOptions *options, Host *host, Error *error) {
    /* One slot more than any identity may take, and a thread for each. */
    unsigned slots = options->threads + 1;
    g_autofree char *pool_size = g_strdup_printf("%u", slots);
    g_setenv("UV_THREADPOOL_SIZE", pool_size, true);

    g_autofree Server *server = g_new0(Server, 1);
    server->options = options;
    server->listeners = g_ptr_array_new_with_free_func((GDestroyNotify)listener_close);
    uv_loop_init(&server->loop);
    server->loop.data = server;
    service_init(&server->service, &server->loop, host, slots);
    server->service.quiet = server->service.may_stall = options->is_private;
    server->service.most_peers = claim_descriptors();
    start_housekeeping(server);

    bool started = load_certificate(server, error) && start_listening(server, error);
    if (started)
        uv_run(&server->loop, UV_RUN_DEFAULT);

    g_ptr_array_unref(server->listeners);
    uv_walk(&server->loop, close_handle, nullptr);
    uv_run(&server->loop, UV_RUN_DEFAULT);
    uv_loop_close(&server->loop);
    host->free(host);
    service_clear(&server->service);
    SSL_CTX_free(server->tls);
    return started;
}
