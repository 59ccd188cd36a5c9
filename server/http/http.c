#include "server/http/http.h"

#include <fcntl.h>
#include <microhttpd.h>
#include <unistd.h>

enum { MOST_CONNECTIONS = 2000, IDLE_SECONDS = 3 };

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
                              const char *method, const char *, const char *, size_t *, void **) {
    const HttpOptions *options = context;
    bool reads = strcmp(method, MHD_HTTP_METHOD_GET) == 0 || strcmp(method, MHD_HTTP_METHOD_HEAD) == 0;
    return respond(connection,
                   reads ? options->get(options->context, path)
                         : (Document){MHD_HTTP_METHOD_NOT_ALLOWED, "text/plain", g_bytes_new_static("", 0)});
}

static HttpDaemon *start(const HttpOptions *options) {
    bool tls = options->certificate;
    /* The daemon closes the socket that it is given, and the original keeps the port meanwhile. */
    return MHD_start_daemon(MHD_USE_EPOLL_INTERNAL_THREAD | MHD_USE_ITC | (tls ? MHD_USE_TLS : 0), 0, nullptr,
                            nullptr, handle, (void *)options, MHD_OPTION_LISTEN_SOCKET,
                            fcntl(options->listener, F_DUPFD_CLOEXEC, 0), MHD_OPTION_CONNECTION_LIMIT,
                            (unsigned)MIN(MOST_CONNECTIONS, sysconf(_SC_OPEN_MAX) / 4),
                            MHD_OPTION_CONNECTION_TIMEOUT, (unsigned)IDLE_SECONDS,
                            tls ? MHD_OPTION_HTTPS_MEM_CERT : MHD_OPTION_END, options->certificate,
                            MHD_OPTION_HTTPS_MEM_KEY, options->key, MHD_OPTION_END);
}

const HttpModule querent_http = {start, MHD_stop_daemon};
