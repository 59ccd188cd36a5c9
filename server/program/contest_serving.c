#include "server/program/contest_serving.h"

#include "server/web/web.h"

#include <signal.h>

typedef struct Serving {
    Host *host;
    WebOptions pages;
    Web *web;
} Serving;

static bool on_listening(void *context, char *const *addresses, GString *announcement, Error *error) {
    Serving *serving = context;
    if (!contest_host_start(serving->host, error))
        return false;
    if (!serving->pages.address)
        return true;
    serving->pages.game_addresses = addresses;
    serving->web = web_start(&serving->pages, error);
    if (serving->web)
        g_string_append_printf(announcement, "leaderboard at %s\n", web_url(serving->web));
    return serving->web;
}

static bool on_new_certificate(void *context, Error *error) {
    Web *web = ((Serving *)context)->web;
    return !web || web_reload(web, error);
}

bool contest_serve(const ServerOptions *options, const char *folder, const char *http, Error *error) {
    signal(SIGXFSZ, SIG_IGN); /* a limit on the size of files is a full disk like any other */
    Vitals vitals = {};
    Serving serving = {.host = contest_host_new(folder, &vitals, error),
                       .pages = {http, folder, options->certificate, options->key, .vitals = &vitals}};
    ServerOptions hooked = *options;
    hooked.context = &serving;
    hooked.on_listening = on_listening;
    hooked.on_new_certificate = on_new_certificate;
    bool served = serving.host && server_run(&hooked, serving.host, error);
    web_stop(serving.web);
    return served;
}
