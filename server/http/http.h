/*
 * HTTP, in a module that querentd loads only to serve pages. libmicrohttpd brings GnuTLS with it, and loading
 * the two takes longer than a small run does. The module uses nothing else of Querent.
 */
#pragma once

#include <glib.h>

typedef struct Document {
    unsigned status;
    const char *type;
    GBytes *body; /* a new reference */
} Document;

typedef struct HttpOptions {
    int listener;
    char *certificate, *key; /* PEM text for HTTPS, or NULL */
    Document (*get)(void *context, const char *path);
    void *context;
} HttpOptions;

typedef struct MHD_Daemon HttpDaemon;

typedef struct HttpModule {
    /* Serves from a thread of its own, and borrows the options until it stops. NULL if it cannot. */
    HttpDaemon *(*start)(const HttpOptions *options);
    void (*stop)(HttpDaemon *daemon);
} HttpModule;

[[gnu::visibility("default")]] extern const HttpModule querent_http;
