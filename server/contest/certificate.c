#include "server/contest/certificate.h"

#include "common/files.h"
#include "protocol/tls.h"

#include <openssl/pem.h>
#include <openssl/x509v3.h>

enum { SECONDS_A_DAY = 24 * 60 * 60, VALID_DAYS = 825, SERIAL_BITS = 127 };

G_DEFINE_AUTOPTR_CLEANUP_FUNC(X509, X509_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EVP_PKEY, EVP_PKEY_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(BIO, BIO_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(BIGNUM, BN_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(X509_EXTENSION, X509_EXTENSION_free)

static bool add_name(GString *names, const char *host) {
    bool is_address = g_hostname_is_ip_address(host);
    g_autofree char *name = g_hostname_to_ascii(host);
    if (!is_address && !(name && g_regex_match_simple("^[a-z0-9*][a-z0-9._-]*\\z", name, 0, 0)))
        return false;
    g_string_append_printf(names, ",%s:%s", is_address ? "IP" : "DNS", is_address ? host : name);
    return true;
}

static bool add_extension(X509 *certificate, int kind, const char *value) {
    X509V3_CTX context;
    X509V3_set_ctx(&context, certificate, certificate, nullptr, nullptr, 0);
    g_autoptr(X509_EXTENSION) extension = X509V3_EXT_conf_nid(nullptr, &context, kind, value);
    return extension && X509_add_ext(certificate, extension, -1);
}

static bool fill(X509 *certificate, EVP_PKEY *key, const char *names) {
    g_autoptr(BIGNUM) serial = BN_new();
    X509_NAME *subject = X509_get_subject_name(certificate);
    return X509_set_version(certificate, X509_VERSION_3) &&
           BN_rand(serial, SERIAL_BITS, BN_RAND_TOP_ONE, BN_RAND_BOTTOM_ANY) &&
           BN_to_ASN1_INTEGER(serial, X509_get_serialNumber(certificate)) &&
           X509_gmtime_adj(X509_getm_notBefore(certificate),
                           -SECONDS_A_DAY) && /* for a client's slow clock */
           X509_time_adj_ex(X509_getm_notAfter(certificate), VALID_DAYS - 1, 0, nullptr) &&
           X509_NAME_add_entry_by_txt(subject, "CN", MBSTRING_ASC, (const uint8_t *)"Querent contest", -1, -1,
                                      0) &&
           X509_set_issuer_name(certificate, subject) && X509_set_pubkey(certificate, key) &&
           add_extension(certificate, NID_subject_alt_name, names) &&
           add_extension(certificate, NID_basic_constraints, "critical,CA:FALSE") &&
           add_extension(certificate, NID_ext_key_usage, "serverAuth") &&
           add_extension(certificate, NID_subject_key_identifier, "hash") &&
           X509_sign(certificate, key, EVP_sha256());
}

static bool save(const char *folder, const char *name, BIO *pem, int mode, Error *error) {
    g_autofree char *path = g_build_filename(folder, name, nullptr);
    char *text = nullptr;
    long length = BIO_get_mem_data(pem, &text);
    return file_write(path, text, (size_t)length, mode, error);
}

bool certificate_make(const char *folder, char *const *hosts, Error *error) {
    g_autoptr(GString) names = g_string_new("DNS:localhost,IP:127.0.0.1,IP:::1");
    add_name(names, g_get_host_name());
    for (; hosts && *hosts; hosts++)
        if (!add_name(names, *hosts))
            return error_set(error, ERROR_BAD_INPUT,
                             "--host takes a host's name or address alone, not \"%.80s\"", *hosts);
    g_autoptr(EVP_PKEY) key = EVP_EC_gen("P-256");
    g_autoptr(X509) certificate = X509_new();
    g_autoptr(BIO) key_pem = BIO_new(BIO_s_mem()), certificate_pem = BIO_new(BIO_s_mem());
    if (!key || !fill(certificate, key, names->str) || !PEM_write_bio_X509(certificate_pem, certificate) ||
        !PEM_write_bio_PrivateKey(key_pem, key, nullptr, nullptr, 0, nullptr, nullptr))
        return error_set(error, ERROR_BAD_INPUT, "cannot make a certificate: %s", tls_reason());
    return save(folder, KEY_FILE, key_pem, 0600, error) &&
           save(folder, CERTIFICATE_FILE, certificate_pem, 0644, error);
}

char *certificate_pin(const char *path, Error *error) {
    g_autoptr(BIO) file = BIO_new_file(path, "r");
    g_autoptr(X509) certificate = file ? PEM_read_bio_X509(file, nullptr, nullptr, nullptr) : nullptr;
    if (!certificate)
        error_set(error, ERROR_BAD_INPUT, "%s: %s", path, tls_reason());
    return certificate ? tls_fingerprint(certificate) : nullptr;
}
