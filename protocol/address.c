#include "protocol/address.h"

#include <netinet/in.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

static bool parse_path(const char *path, Address *address, Error *error) {
    size_t room = sizeof address->path.sun_path;
    address->is_unix = true;
    address->path.sun_family = AF_UNIX;
    return (*path && g_strlcpy(address->path.sun_path, path, room) < room) ||
           error_set(error, ERROR_BAD_INPUT, "a socket's path has 1 to %zu bytes: unix:%s", room - 1, path);
}

static bool parse_host_and_port(const char *text, Address *address) {
    const char *colon = strrchr(text, ':');
    guint64 port = 0;
    if (!colon || !g_ascii_string_to_unsigned(colon + 1, 10, 0, UINT16_MAX, &port, nullptr))
        return false;
    bool bracketed = *text == '[' && colon[-1] == ']';
    g_autofree char *host = g_strndup(text + bracketed, (size_t)(colon - text - 2 * bracketed));
    snprintf(address->port, sizeof address->port, "%hu", (unsigned short)port);
    return *host && !strpbrk(host, bracketed ? "/[]" : "/[]:") &&
           g_strlcpy(address->host, host, sizeof address->host) < sizeof address->host;
}

bool address_parse(const char *text, Address *address, Error *error) {
    *address = (Address){.tls = g_str_has_prefix(text, "tls:")};
    const char *rest = text + (address->tls ? strlen("tls:") : 0);
    if (g_str_has_prefix(rest, "unix:"))
        return parse_path(rest + strlen("unix:"), address, error);
    return parse_host_and_port(rest, address) ||
           error_set(error, ERROR_BAD_INPUT,
                     "\"%.200s\" is no address; write host:port, [::1]:port, unix:PATH or tls:host:port",
                     text);
}

char *address_text(const Address *address) {
    const char *scheme = address->tls ? "tls:" : "";
    if (address->is_unix)
        return g_strconcat(scheme, "unix:", address->path.sun_path, nullptr);
    return g_strdup_printf(strchr(address->host, ':') ? "%s[%s]:%s" : "%s%s:%s", scheme, address->host,
                           address->port);
}

struct addrinfo *address_resolve(const Address *address, Error *error) {
    struct addrinfo *found = nullptr;
    const struct addrinfo hints = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV};
    int status = getaddrinfo(address->host, address->port, &hints, &found);
    if (status == 0)
        return found;
    error_set(error, ERROR_CONNECTION, "cannot find %s: %s", address->host, gai_strerror(status));
    return nullptr;
}

bool address_is_loopback(const struct sockaddr *resolved) {
    if (resolved->sa_family == AF_INET)
        return ntohl(((const struct sockaddr_in *)resolved)->sin_addr.s_addr) >> IN_CLASSA_NSHIFT ==
               IN_LOOPBACKNET;
    return resolved->sa_family == AF_INET6 &&
           IN6_IS_ADDR_LOOPBACK(&((const struct sockaddr_in6 *)resolved)->sin6_addr);
}
