#include "server/web/web.h"

#include "common/files.h"
#include "protocol/address.h"
#include "server/contest/certificate.h"
#include "server/web/site.h"

#include <dlfcn.h>
#include <unistd.h>

struct Web {
    WebOptions options;
    Address address;
    char *url;
    const HttpModule *http;
    HttpOptions served;
    HttpDaemon *daemon;
    Site site;
};

static Document get(void *site, const char *path) {
    return site_get(site, path);
}

/* The program's search path for libraries leads to it. It stays loaded, as GnuTLS is not made to be unloaded.
 */
static bool load_http(Web *web, Error *error) {
    void *module = dlopen("querent-http.so", RTLD_LAZY);
    web->http = module ? dlsym(module, "querent_http") : nullptr;
    return web->http ||
           error_set(error, ERROR_BAD_INPUT, "--http needs the installed lib/querent folder: %s", dlerror());
}

static void stop_daemon(Web *web) {
    if (web->http && web->daemon)
        web->http->stop(g_steal_pointer(&web->daemon));
    g_clear_pointer(&web->served.certificate, g_free);
    g_clear_pointer(&web->served.key, g_free);
}

bool web_reload(Web *web, Error *error) {
    const WebOptions *options = &web->options;
    bool pinned = g_str_has_prefix(web->site.game_address, "tls:"), tls = web->address.tls;
    g_autofree char *pin = pinned ? certificate_pin(options->certificate, error) : nullptr;
    g_autofree char *certificate = nullptr, *key = nullptr;
    if (pinned && !pin)
        return false;
    if (tls && !(g_file_get_contents(options->certificate, &certificate, nullptr, nullptr) &&
                 g_file_get_contents(options->key, &key, nullptr, nullptr)))
        return error_set(error, ERROR_BAD_INPUT, "cannot read %s and %s", options->certificate, options->key);
    stop_daemon(web);
    g_free(web->site.pin);
    web->site.pin = g_steal_pointer(&pin);
    web->served.certificate = g_steal_pointer(&certificate);
    web->served.key = g_steal_pointer(&key);
    web->daemon = web->http->start(&web->served);
    return web->daemon || error_set(error, ERROR_BAD_INPUT, "cannot serve the pages at %s", web->url);
}

static bool bind_listener(Web *web, const char *text, Error *error) {
    struct addrinfo *resolved = address_resolve(&web->address, error);
    if (!resolved)
        return false;
    struct sockaddr_storage bound;
    socklen_t length = sizeof bound;
    int listener = web->served.listener =
        socket(resolved->ai_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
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
    getnameinfo((struct sockaddr *)&bound, length, nullptr, 0, real.port, sizeof real.port, NI_NUMERICSERV);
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
                 .served = {.listener = -1, .get = get, .context = &web->site},
                 .site = {.vitals = options->vitals, .game_address = game_address(options->game_addresses)}};
    if (address_parse(options->address, &web->address, error) &&
        (!web->address.is_unix ||
         error_set(error, ERROR_BAD_INPUT, "the pages need an address of the form host:port")) &&
        (web->site.contest = contest_open(options->folder, STORE_READ, error)) && load_http(web, error) &&
        bind_listener(web, options->address, error) && web_reload(web, error))
        return web;
    web_stop(web);
    return nullptr;
}

const char *web_url(const Web *web) {
    return web->url;
}

void web_stop(Web *web) {
    if (!web)
        return;
    stop_daemon(web);
    if (web->served.listener >= 0)
        close(web->served.listener);
    site_clear(&web->site);
    g_free(web->url);
    g_free(web);
}
