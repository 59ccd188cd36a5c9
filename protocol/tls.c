#include "protocol/tls.h"

#include "protocol/hex.h"

#include <openssl/err.h>
#include <openssl/sha.h>
#include <string.h>

#define FINGERPRINT_PREFIX "sha256:"

const char *tls_reason() {
    unsigned long code = ERR_peek_error();
    const char *reason =
        ERR_SYSTEM_ERROR(code) ? g_strerror(ERR_GET_REASON(code)) : ERR_reason_error_string(code);
    ERR_clear_error();
    return reason ? reason : "the connection closed";
}

static SSL_CTX *new_context(const SSL_METHOD *method) {
    SSL_CTX *context = SSL_CTX_new(method);
    SSL_CTX_set_min_proto_version(context, TLS1_2_VERSION);
    /* Lines frame themselves, so a truncated stream cannot pass for a whole message. */
    SSL_CTX_set_options(context, SSL_OP_NO_RENEGOTIATION | SSL_OP_IGNORE_UNEXPECTED_EOF);
    return context;
}

static SSL_CTX *refuse_file(SSL_CTX *context, const char *path, Error *error) {
    error_set(error, ERROR_BAD_INPUT, "%s: %s", path, tls_reason());
    SSL_CTX_free(context);
    return nullptr;
}

SSL_CTX *tls_server_context(const char *certificate_file, const char *key_file, Error *error) {
    SSL_CTX *context = new_context(TLS_server_method());
    SSL_CTX_set_mode(context, SSL_MODE_RELEASE_BUFFERS);
    SSL_CTX_set_session_cache_mode(context, SSL_SESS_CACHE_OFF);
    SSL_CTX_set_num_tickets(context, 0);
    if (SSL_CTX_use_certificate_chain_file(context, certificate_file) != 1)
        return refuse_file(context, certificate_file, error);
    if (SSL_CTX_use_PrivateKey_file(context, key_file, SSL_FILETYPE_PEM) != 1 ||
        SSL_CTX_check_private_key(context) != 1)
        return refuse_file(context, key_file, error);
    return context;
}

SSL_CTX *tls_client_context(const char *ca_file, bool pinned, Error *error) {
    SSL_CTX *context = new_context(TLS_client_method());
    if (pinned)
        return context;
    SSL_CTX_set_verify(context, SSL_VERIFY_PEER, nullptr);
    if ((ca_file ? SSL_CTX_load_verify_file(context, ca_file) : SSL_CTX_set_default_verify_paths(context)) !=
        1)
        return refuse_file(context, ca_file ? ca_file : "the system's certificates", error);
    return context;
}

char *tls_fingerprint(const X509 *certificate) {
    uint8_t digest[SHA256_DIGEST_LENGTH] = {};
    char digits[2 * SHA256_DIGEST_LENGTH + 1] = {};
    X509_digest(certificate, EVP_sha256(), digest, nullptr);
    hex_write(digest, sizeof digest, digits);
    return g_strconcat(FINGERPRINT_PREFIX, digits, nullptr);
}

bool tls_fingerprint_matches(const X509 *certificate, const char *pin) {
    size_t prefix = strlen(FINGERPRINT_PREFIX);
    g_autoptr(GString) digits =
        g_string_new(g_ascii_strncasecmp(pin, FINGERPRINT_PREFIX, prefix) ? pin : pin + prefix);
    g_string_replace(digits, ":", "", 0);
    g_autofree char *fingerprint = tls_fingerprint(certificate);
    return g_ascii_strcasecmp(digits->str, fingerprint + prefix) == 0;
}
