#include "client/transport.h"

#include "client/pacing.h"
#include "protocol/address.h"
#include "protocol/tls.h"

#include <errno.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <openssl/err.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

enum { READ_BYTES = 1 << 16, REPLY_BYTES = 1 << 28, CONNECT_SECONDS = 10 };

/* TLS reads and writes memory, so that the socket is handled in one way with it or without. */
struct Transport {
    int socket;
    SSL *tls;
    LineBuffer lines;
    Pacing pacing;
};

const char *environment_text(const char *name) {
    const char *text = g_getenv(name);
    return text && *text ? text : nullptr;
}

Endpoint endpoint_with_environment(Endpoint endpoint) {
    endpoint.address = endpoint.address ? endpoint.address : environment_text("QUERENT_SERVER");
    endpoint.token = endpoint.token ? endpoint.token : environment_text("QUERENT_TOKEN");
    if (!endpoint.pin && !endpoint.ca_file) {
        endpoint.pin = environment_text("QUERENT_PIN");
        endpoint.ca_file = environment_text("QUERENT_CA");
    }
    return endpoint;
}

static bool socket_error(Error *error) {
    return error_set(error, ERROR_CONNECTION, "%s",
                     g_strerror(errno == EINPROGRESS || errno == EAGAIN ? ETIMEDOUT : errno));
}

/* Waits for some bytes, and leaves them with TLS or among the lines. */
static bool read_socket(Transport *transport, Error *error) {
    if (lines_waiting(&transport->lines) > REPLY_BYTES)
        return error_set(error, ERROR_CONNECTION, "a reply has more than %d bytes", REPLY_BYTES);
    size_t room = READ_BYTES;
    char *space = lines_space(&transport->lines, &room);
    pacing_before_wait(&transport->pacing, transport->socket);
    ssize_t got = TEMP_FAILURE_RETRY(recv(transport->socket, space, room, 0));
    if (got <= 0)
        return got < 0 ? socket_error(error)
                       : error_set(error, ERROR_CONNECTION, "the server closed the connection");
    if (transport->tls)
        BIO_write(SSL_get_rbio(transport->tls), space, (int)got);
    else
        lines_filled(&transport->lines, (size_t)got);
    return true;
}

static bool write_socket(Transport *transport, const char *bytes, size_t length, Error *error) {
    while (length > 0) {
        ssize_t sent = send(transport->socket, bytes, length, MSG_NOSIGNAL | MSG_DONTWAIT);
        if (sent >= 0) {
            bytes += sent;
            length -= (size_t)sent;
            continue;
        }
        struct pollfd wait = {.fd = transport->socket, .events = POLLIN | POLLOUT};
        if (errno != EAGAIN || TEMP_FAILURE_RETRY(poll(&wait, 1, -1)) < 0)
            return socket_error(error);
        if ((wait.revents & POLLIN) && !read_socket(transport, error))
            return false;
    }
    return true;
}

static bool flush_tls(Transport *transport, Error *error) {
    BIO *output = SSL_get_wbio(transport->tls);
    char *bytes = nullptr;
    long length = BIO_get_mem_data(output, &bytes);
    bool written = write_socket(transport, bytes, (size_t)length, error);
    (void)BIO_reset(output);
    return written;
}

/* After a TLS call that did not finish: gets it the bytes that it lacks, or reports why it failed. */
static bool serve_tls(Transport *transport, int status, Error *error) {
    if (SSL_get_error(transport->tls, status) == SSL_ERROR_WANT_READ)
        return flush_tls(transport, error) && read_socket(transport, error);
    return error_set(error, ERROR_CONNECTION, "TLS: %s", tls_reason());
}

static bool read_tls(Transport *transport, Error *error) {
    size_t room = READ_BYTES, got = 0;
    char *space = lines_space(&transport->lines, &room);
    if (!SSL_read_ex(transport->tls, space, room, &got))
        return serve_tls(transport, 0, error);
    lines_filled(&transport->lines, got);
    return true;
}

bool transport_send(Transport *transport, const char *bytes, size_t length, Error *error) {
    if (!transport->tls)
        return write_socket(transport, bytes, length, error);
    size_t written = 0;
    return SSL_write_ex(transport->tls, bytes, length, &written)
               ? flush_tls(transport, error)
               : error_set(error, ERROR_CONNECTION, "TLS: %s", tls_reason());
}

bool transport_receive(Transport *transport, Line *line, Error *error) {
    while (!lines_next(&transport->lines, line))
        if (!(transport->tls ? read_tls : read_socket)(transport, error))
            return false;
    return true;
}

static void set_option(int socket, int level, int name, int value) {
    setsockopt(socket, level, name, &value, sizeof value);
}

static void set_timeout(int socket, int name, int seconds) {
    setsockopt(socket, SOL_SOCKET, name, &(struct timeval){.tv_sec = seconds}, sizeof(struct timeval));
}

static int connect_to(const struct sockaddr *peer, socklen_t length, Error *error) {
    int made = socket(peer->sa_family, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (made < 0) {
        socket_error(error);
        return -1;
    }
    set_timeout(made, SO_SNDTIMEO, CONNECT_SECONDS);
    if (TEMP_FAILURE_RETRY(connect(made, peer, length)) != 0) {
        socket_error(error);
        close(made);
        return -1;
    }
    if (peer->sa_family != AF_UNIX) {
        set_option(made, IPPROTO_TCP, TCP_NODELAY, 1);
        /* An answer may take any time, so only probes can tell that the peer has vanished. */
        set_option(made, SOL_SOCKET, SO_KEEPALIVE, 1);
        set_option(made, IPPROTO_TCP, TCP_KEEPIDLE, 30);
        set_option(made, IPPROTO_TCP, TCP_KEEPINTVL, 5);
    }
    return made;
}

static int connect_socket(const Address *address, bool loopback_only, Error *error) {
    if (address->is_unix)
        return connect_to((const struct sockaddr *)&address->path, sizeof address->path, error);
    struct addrinfo *found = address_resolve(address, error);
    if (!found)
        return -1;
    int made = -1;
    /* This stands if every address is passed over. */
    error_set(error, ERROR_BAD_INPUT, "a token is never sent in the clear beyond this machine; use tls:%s:%s",
              address->host, address->port);
    for (const struct addrinfo *peer = found; peer && made < 0; peer = peer->ai_next)
        if (!loopback_only || address_is_loopback(peer->ai_addr))
            made = connect_to(peer->ai_addr, peer->ai_addrlen, error);
    freeaddrinfo(found);
    return made;
}

static SSL *new_tls(const Endpoint *endpoint, const Address *address, Error *error) {
    SSL_CTX *context = tls_client_context(endpoint->ca_file, endpoint->pin != nullptr, error);
    if (!context)
        return nullptr;
    SSL *tls = SSL_new(context);
    SSL_CTX_free(context);
    SSL_set_bio(tls, BIO_new(BIO_s_mem()), BIO_new(BIO_s_mem()));
    const char *host = address->is_unix ? "localhost" : address->host;
    if (!g_hostname_is_ip_address(host))
        SSL_set_tlsext_host_name(tls, host);
    if (SSL_set1_host(tls, host) == 1)
        return tls;
    error_set(error, ERROR_BAD_INPUT, "%s is no name that a certificate can have", host);
    SSL_free(tls);
    return nullptr;
}

static bool explain_handshake(const Transport *transport, const char *pin, Error *error) {
    long verdict = SSL_get_verify_result(transport->tls);
    if (pin || verdict == X509_V_OK)
        return error_at(error, "no TLS handshake");
    return error_set(error, ERROR_CONNECTION,
                     "its certificate is not trusted (%s); give the CA that signed it, or its pin",
                     X509_verify_cert_error_string(verdict));
}

static bool shake_hands(Transport *transport, const char *pin, Error *error) {
    set_timeout(transport->socket, SO_RCVTIMEO, CONNECT_SECONDS);
    ERR_clear_error();
    for (int status; (status = SSL_connect(transport->tls)) != 1;)
        if (!serve_tls(transport, status, error))
            return explain_handshake(transport, pin, error);
    set_timeout(transport->socket, SO_RCVTIMEO, 0);

    const X509 *certificate = SSL_get0_peer_certificate(transport->tls);
    if (!certificate)
        return error_set(error, ERROR_CONNECTION, "it shows no certificate");
    if (!pin || tls_fingerprint_matches(certificate, pin))
        return flush_tls(transport, error);
    g_autofree char *shown = tls_fingerprint(certificate);
    return error_set(error, ERROR_CONNECTION, "its certificate, %s, does not match the pin", shown);
}

static bool establish(Transport *transport, const Endpoint *endpoint, Error *error) {
    Address address;
    if (!address_parse(endpoint->address, &address, error))
        return false;
    if (!address.tls && (endpoint->pin || endpoint->ca_file))
        return error_set(error, ERROR_BAD_INPUT, "a pin or a CA is of use only with TLS: write tls:%s",
                         endpoint->address);
    if (address.tls && !(transport->tls = new_tls(endpoint, &address, error)))
        return false;
    transport->socket = connect_socket(&address, endpoint->token && !address.tls, error);
    return (transport->socket >= 0 && (!address.tls || shake_hands(transport, endpoint->pin, error))) ||
           error_at(error, "cannot connect to %s", endpoint->address);
}

Transport *transport_open(const Endpoint *endpoint, Error *error) {
    Transport *transport = g_new0(Transport, 1);
    transport->socket = -1;
    if (establish(transport, endpoint, error))
        return transport;
    transport_close(transport);
    return nullptr;
}

void transport_pair(Transport *transport, pid_t server) {
    pacing_pair(&transport->pacing, server);
}

void transport_close(Transport *transport) {
    if (!transport)
        return;
    if (transport->socket >= 0)
        close(transport->socket);
    SSL_free(transport->tls);
    lines_free(&transport->lines);
    g_free(transport);
}
