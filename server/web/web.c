#include "server/web/web.h"

#include "common/files.h"
#include "protocol/address.h"
#include "server/contest/certificate.h"
#include "server/web/site.h"

#include <fcntl.h>
#include <microhttpd.h>
#include <unistd.h>

enum { MOST_CONNECTIONS = 2000, IDLE_SECONDS = 3 };

struct Web {
    WebOptions options;
    Address address;
    char *url;
    int listener;
    struct MHD_Daemon *daemon;
    char *certificate, *key; /* which the daemon borrows */
    Site site;
};

static const char *const headers[][2] = {
    {"Content-Security-Policy", "default-src 'self'; img-src data:; base-uri 'none'; form-action 'none'"},
    {"X-Content-Type-Options", "nosniff"},
    {"Cache-Control", "no-cache"},
    {"Allow", "GET, HEAD"},
};

static void release(void *body) {
    g_bytes_unref(body);
}

static enum MHD_Result respond(struct MHD_Connection *connection, Document document) {
    gsize size = 0;
    void *bytes = (void *)g_bytes_get_data(document.body, &size);
    g_autofree char *tag = g_strdup_printf("\"%zx-%x\"", size, g_bytes_hash(document.body));
    const char *held =
        MHD_lookup_connection_value(connection, MHD_HEADER_KIND, MHD_HTTP_HEADER_IF_NONE_MATCH);
    struct MHD_Response *response =
        MHD_create_response_from_buffer_with_free_callback_cls(size, bytes, release, document.body);
    MHD_add_response_header(response, MHD_HTTP_HEADER_CONTENT_TYPE, document.type);
    MHD_add_response_header(response, MHD_HTTP_HEADER_ETAG, tag);
    for (size_t i = 0; i < G_N_ELEMENTS(headers); i++)
        MHD_add_response_header(response, headers[i][0], headers[i][1]);
    bool unchanged = document.status == MHD_HTTP_OK && g_strcmp0(held, tag) == 0;
    enum MHD_Result queued =
        MHD_queue_response(connection, unchanged ? MHD_HTTP_NOT_MODIFIED : document.status, response);
    MHD_destroy_response(response);
    return queued;
}

static enum MHD_Result handle(void *context, struct MHD_Connection *connection, const char *path,
                              const char *method, const char *version G_GNUC_UNUSED,
                              const char *upload G_GNUC_UNUSED, size_t *upload_size G_GNUC_UNUSED,
                              void **state G_GNUC_UNUSED) {
    bool reads = strcmp(method, MHD_HTTP_METHOD_GET) == 0 || strcmp(method, MHD_HTTP_METHOD_HEAD) == 0;
    return respond(connection,
                   reads ? site_get(&((Web *)context)->site, path)
                         : (Document){MHD_HTTP_METHOD_NOT_ALLOWED, "text/plain", g_bytes_new_static("", 0)});
}

static void stop_daemon(Web *web) {
    g_clear_pointer(&web->daemon, MHD_stop_daemon);
    g_clear_pointer(&web->certificate, g_free);
    g_clear_pointer(&web->key, g_free);
}

bool web_reload(Web *web, Error *error) {
    const WebOptions *options = &web->options;
    bool pinned = g_str_has_prefix(web->site.game_address, "tls:"), tls = web->address.tls;
    g_autofree char *pin = pinned ? certificate_pin(options->certificate, error) : NULL;
    g_autofree char *certificate = NULL, *key = NULL;
    if (pinned && !pin)
        return false;
    if (tls && !(g_file_get_contents(options->certificate, &certificate, NULL, NULL) &&
                 g_file_get_contents(options->key, &key, NULL, NULL)))
        return error_set(error, ERROR_BAD_INPUT, "cannot read %s and %s", options->certificate, options->key);
    stop_daemon(web);
    g_free(web->site.pin);
    web->site.pin = g_steal_pointer(&pin);
    web->certificate = g_steal_pointer(&certificate);
    web->key = g_steal_pointer(&key);
    /* The daemon closes the socket that it is given, and the original keeps the port meanwhile. */
    web->daemon = MHD_start_daemon(
        MHD_USE_EPOLL_INTERNAL_THREAD | MHD_USE_ITC | (tls ? MHD_USE_TLS : 0), 0, NULL, NULL, handle, web,
        MHD_OPTION_LISTEN_SOCKET, fcntl(web->listener, F_DUPFD_CLOEXEC, 0), MHD_OPTION_CONNECTION_LIMIT,
        (unsigned)MIN(MOST_CONNECTIONS, sysconf(_SC_OPEN_MAX) / 4), MHD_OPTION_CONNECTION_TIMEOUT,
        (unsigned)IDLE_SECONDS, tls ? MHD_OPTION_HTTPS_MEM_CERT : MHD_OPTION_END, web->certificate,
        MHD_OPTION_HTTPS_MEM_KEY, web->key, MHD_OPTION_END);
    return web->daemon || error_set(error, ERROR_BAD_INPUT, "cannot serve the pages at %s", web->url);
}

static bool bind_listener(Web *web, const char *text, Error *error) {
    struct addrinfo *resolved = address_resolve(&web->address, error);
    if (!resolved)
        return false;
    struct sockaddr_storage bound;
    socklen_t length = sizeof bound;
    int listener = web->listener = socket(resolved->ai_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    bool listening =
        (listener >= 0 && setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) == 0 &&
         bind(listener, resolved->ai_addr, resolved->ai_addrlen) == 0 && listen(listener, SOMAXCONN) == 0 &&
         getsockname(listener, (struct sockaddr *)&bound, &length) == 0) ||
        error_set(error, ERROR_BAD_INPUT, "cannot listen on %s: %s", text, g_strerror(errno));
    freeaddrinfo(resolved);
    if (!listening)
        return false;
    Address real = web->address;
    real.tls = false;
    getnameinfo((struct sockaddr *)&bound, length, NULL, 0, real.port, sizeof real.port, NI_NUMERICSERV);
    g_autofree char *place = address_text(&real);
    web->url = g_strdup_printf("%s://%s/", web->address.tls ? "https" : "http", place);
    return true;
}

/* Teams are sent to a TLS listener before any other. */
static char *game_address(char *const *addresses) {
    for (char *const *address = addresses; *address; address++)
        if (g_str_has_prefix(*address, "tls:"))
            return g_strdup(*address);
    return g_strdup(addresses[0]);
}

Web *web_start(const WebOptions *options, Error *error) {
    Web *web = g_new(Web, 1);
    *web = (Web){.options = *options,
                 .listener = -1,
                 .site = {.vitals = options->vitals, .game_address = game_address(options->game_addresses)}};
    if (address_parse(options->address, &web->address, error) &&
        (!web->address.is_unix ||
         error_set(error, ERROR_BAD_INPUT, "the pages need an address of the form host:port")) &&
        (web->site.contest = contest_open(options->folder, STORE_READ, error)) &&
        bind_listener(web, options->address, error) && web_reload(web, error))
        return web;
    web_stop(web);
    return NULL;
}

const char *web_url(const Web *web) {
    return web->url;
}

void web_stop(Web *web) {
    if (!web)
        return;
    stop_daemon(web);
    if (web->listener >= 0)
        close(web->listener);
    site_clear(&web->site);
    g_free(web->url);
    g_free(web);
}
