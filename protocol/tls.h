/* TLS set-up for both ends, and the fingerprints by which a client can pin a certificate. */
#pragma once

#include "common/error.h"

#include <openssl/ssl.h>

/* These two fail with ERROR_BAD_INPUT. */
SSL_CTX *tls_server_context(const char *certificate_file, const char *key_file, Error *error);
/* Trusts the certificates in `ca_file`, or the system's where it is NULL. With `pinned` it loads neither. */
SSL_CTX *tls_client_context(const char *ca_file, bool pinned, Error *error);

/* "sha256:" and the certificate's digest in hexadecimal. The caller frees it. */
char *tls_fingerprint(const X509 *certificate);
/* Allows for the ways that tools print one: either letter case, colons, and no "sha256:". */
bool tls_fingerprint_matches(const X509 *certificate, const char *pin);

/* OpenSSL's reason for its latest failure. It empties the queue of errors. */
const char *tls_reason();
