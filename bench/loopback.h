#pragma once

#include <err.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <stdlib.h>
#include <unistd.h>

static inline struct sockaddr_in loopback(const char *port) {
    return (struct sockaddr_in){.sin_family = AF_INET,
                                .sin_port = htons((uint16_t)strtoul(port, nullptr, 10)),
                                .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
}

static inline int without_delay(int descriptor) {
    setsockopt(descriptor, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    return descriptor;
}

static inline int dial_loopback(const char *port) {
    struct sockaddr_in address = loopback(port);
    int descriptor = socket(AF_INET, SOCK_STREAM, 0);
    if (connect(descriptor, (struct sockaddr *)&address, sizeof address) != 0)
        err(1, "port %s", port);
    return without_delay(descriptor);
}

static inline void write_all(int descriptor, const char *bytes, size_t length) {
    for (ssize_t sent = 0; length > 0; bytes += sent, length -= (size_t)sent)
        if ((sent = write(descriptor, bytes, length)) < 0)
            err(1, "write");
}
