#include "server/service.h"

#include "server/request.h"

#include <openssl/sha.h>

TokenDigest token_digest(const char *token) {
    TokenDigest digest;
    SHA256((const unsigned char *)token, strlen(token), digest.bytes);
    return digest;
}

void service_init(Service *service, uv_loop_t *loop, Host *host, unsigned slots) {
    *service = (Service){.loop = loop, .host = host, .slots = slots, .most_peers = UINT_MAX};
    service->identities = g_hash_table_new(g_str_hash, g_str_equal);
    host->service = service;
    scratch_install();
}

void service_clear(Service *service) {
    request_free(service->spare);
    g_hash_table_unref(service->identities);
}

void service_recheck_tokens(Service *service) {
    for (GList *link = service->peers.head; link; link = link->next) {
        Peer *peer = link->data;
        if (!peer->identity || peer->dismissed ||
            g_strcmp0(service->host->authenticate(service->host, &peer->token), peer->identity->name) == 0)
            continue;
        peer_abandon(peer);
        peer_dismiss(peer, &(Error){ERROR_UNAUTHORIZED, "this token has been revoked"});
        peer->wake(peer);
    }
}

void peer_init(Peer *peer, Service *service, void (*wake)(Peer *peer)) {
    *peer = (Peer){.service = service, .link.data = peer, .output = g_string_new(nullptr), .wake = wake};
    g_queue_push_tail_link(&service->peers, &peer->link);
}

static void sign_out(Peer *peer) {
    Identity *identity = peer->identity;
    if (!identity || --identity->connections > 0)
        return;
    g_hash_table_remove(peer->service->identities, identity->name);
    g_free(identity->name);
    g_free(identity);
}

void peer_clear(Peer *peer) {
    g_assert(!peer->pending);
    Host *host = peer->service->host;
    peer_leave_run(peer);
    if (host->disconnect)
        host->disconnect(host, peer);
    sign_out(peer);
    g_queue_unlink(&peer->service->peers, &peer->link);
    g_string_free(peer->output, true);
    array_free(&peer->uncommitted);
}

void peer_dismiss(Peer *peer, const Error *error) {
    if (peer->dismissed)
        return;
    g_string_append_c(peer->output, '{');
    refusal_write(error, peer->output);
    json_write_raw(peer->output, "}\n");
    peer->dismissed = true;
}

void peer_settle(Peer *peer, const Error *failure) {
    if (failure && peer->uncommitted.count > 0) {
        GString *refused = g_string_new(nullptr);
        size_t copied = 0;
        for (size_t i = 0; i < peer->uncommitted.count; i++) {
            Span reply = peer->uncommitted.items[i];
            g_string_append_len(refused, peer->output->str + copied, (gssize)(reply.start - copied));
            refusal_write(failure, refused);
            copied = reply.end;
        }
        json_write_raw(refused, peer->output->str + copied);
        g_string_free(peer->output, true);
        peer->output = refused;
    }
    peer->uncommitted.count = 0;
}

static Identity *identity_named(Service *service, const char *name) {
    Identity *identity = g_hash_table_lookup(service->identities, name);
    if (!identity) {
        identity = g_new0(Identity, 1);
        identity->name = g_strdup(name);
        g_hash_table_insert(service->identities, identity->name, identity);
    }
    return identity;
}

/* The newest connection wins, since the oldest may be one whose client is long gone. */
static void make_room(Service *service, const Identity *identity) {
    unsigned most =
        service->host->connections_each ? service->host->connections_each : MAX(service->most_peers / 2, 1);
    unsigned kept = 0;
    for (GList *link = identity->connections >= most ? service->peers.tail : nullptr; link;
         link = link->prev) {
        Peer *other = link->data;
        if (other->identity != identity || other->dismissed || ++kept < most)
            continue;
        Error error;
        error_set(&error, ERROR_UNAVAILABLE,
                  "a token may have %u connections, and a newer one has replaced this", most);
        peer_abandon(other);
        peer_dismiss(other, &error);
        other->wake(other);
    }
}

bool peer_sign_in(Peer *peer, const char *token, Error *error) {
    Host *host = peer->service->host;
    TokenDigest digest = token_digest(token);
    const char *name = host->authenticate(host, &digest);
    if (!name)
        return error_set(error, ERROR_UNAUTHORIZED, "this token is not valid here");
    if (peer->identity)
        return strcmp(name, peer->identity->name) == 0 ||
               error_set(error, ERROR_UNAUTHORIZED, "this connection has already shown another token");
    Identity *identity = identity_named(peer->service, name);
    make_room(peer->service, identity);
    identity->connections++;
    peer->identity = identity;
    peer->token = digest;
    return true;
}

bool peer_is_member(const Peer *peer) {
    return peer->identity || !peer->service->host->needs_token;
}

bool peer_is_stranger(const Peer *peer) {
    return !peer_is_member(peer) && !peer->run;
}

void peer_leave_run(Peer *peer) {
    Run *run = g_steal_pointer(&peer->run);
    if (run && !run->resumable)
        run_end(run, RUN_LEFT);
    run_unref(run);
}

size_t peer_bytes(const Peer *peer) {
    return peer->output->allocated_len + peer->held_bytes + (peer->run ? peer->run->bytes : 0) +
           (peer->pending ? peer->pending->waiting_bytes : 0);
}
