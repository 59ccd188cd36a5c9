/* Addresses, framing, hexadecimal and fingerprints. */
#include "protocol/address.h"
#include "protocol/hex.h"
#include "protocol/lines.h"
#include "protocol/tls.h"

#include <criterion/criterion.h>
#include <string.h>

Test(address, it_is_written_as_it_is_read) {
    const char *const texts[] = {"127.0.0.1:8950", "localhost:0", "[::1]:65535",
                                 "unix:/a:b",      "tls:host:1",  "tls:unix:s"};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        Address address;
        cr_assert(address_parse(texts[i], &address, &(Error){}), "%s", texts[i]);
        g_autofree char *text = address_text(&address);
        cr_expect_str_eq(text, texts[i]);
    }
}

Test(address, bad_ones_are_refused) {
    g_autofree char *name = g_strnfill(300, 'a');
    g_autofree char *path = g_strconcat("unix:", name, nullptr), *host = g_strconcat(name, ":1", nullptr);
    const char *const texts[] = {"",     "8950", ":1",    "a:",   "a:65536",    "a:-1", "::1:80",
                                 "[]:1", "[:1",  "unix:", "tls:", "http://a:1", path,   host};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        cr_expect_not(address_parse(texts[i], &(Address){}, &(Error){}), "%s", texts[i]);
}

Test(address, only_loopback_is_loopback) {
    const char *const texts[] = {"127.0.0.1:1", "127.9.9.9:1", "[::1]:1",
                                 "0.0.0.0:1",   "[::]:1",      "192.0.2.1:1"};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        Address address;
        cr_assert(address_parse(texts[i], &address, &(Error){}));
        struct addrinfo *found = address_resolve(&address, &(Error){});
        cr_expect_eq(address_is_loopback(found->ai_addr), i < 3, "%s", texts[i]);
        freeaddrinfo(found);
    }
}

Test(lines, they_are_the_same_however_the_bytes_arrive) {
    const char stream[] = "one\n\r\n\n two \r\n \t\nthree\nfo";
    for (size_t piece = 1; piece < sizeof stream; piece++) {
        LineBuffer buffer = {};
        g_autoptr(GString) seen = g_string_new(nullptr);
        for (size_t done = 0; done < strlen(stream); done += piece) {
            size_t count = MIN(piece, strlen(stream) - done), room = count;
            memcpy(lines_space(&buffer, &room), stream + done, count);
            lines_filled(&buffer, count);
            for (Line line; lines_next(&buffer, &line);)
                g_string_append_printf(seen, "%.*s|", (int)line.length, line.text);
        }
        cr_expect_str_eq(seen->str, "one| two|three|");
        cr_expect_eq(lines_waiting(&buffer), 2);
        lines_free(&buffer);
    }
}

Test(hex, every_character_is_read_as_glib_reads_it) {
    for (int i = 0; i < 256; i++) {
        uint8_t byte = (uint8_t)i, back = 0;
        char text[2];
        hex_write(&byte, 1, text);
        cr_assert(hex_read(text, 1, &back) && back == byte);
        int value = g_ascii_xdigit_value((char)i);
        cr_assert_eq(hex_read((char[]){'0', (char)i}, 1, &back), value >= 0, "%d", i);
        cr_assert(value < 0 || back == value);
    }
}

static X509 *new_certificate() {
    EVP_PKEY *key = EVP_PKEY_Q_keygen(nullptr, nullptr, "ED25519");
    X509 *certificate = X509_new();
    X509_gmtime_adj(X509_getm_notBefore(certificate), 0);
    X509_gmtime_adj(X509_getm_notAfter(certificate), 1);
    cr_assert(X509_set_pubkey(certificate, key) && X509_sign(certificate, key, nullptr));
    EVP_PKEY_free(key);
    return certificate;
}

Test(tls, a_pin_matches_its_certificate_alone_however_it_is_printed) {
    X509 *certificate = new_certificate(), *other = new_certificate();
    g_autofree char *pin = tls_fingerprint(certificate);
    g_autoptr(GString) printed = g_string_new(nullptr);
    for (const char *digits = strchr(pin, ':') + 1; *digits; digits += 2)
        g_string_append_printf(printed, "%s%.2s", printed->len ? ":" : "", digits);
    cr_expect(tls_fingerprint_matches(certificate, pin));
    cr_expect(tls_fingerprint_matches(certificate, g_string_ascii_up(printed)->str));
    cr_expect_not(tls_fingerprint_matches(other, pin));
    cr_expect_not(tls_fingerprint_matches(certificate, "sha256:"));
    X509_free(certificate);
    X509_free(other);
}

Test(tls, a_missing_file_is_named) {
    Error error;
    cr_expect(!tls_server_context("absent.pem", "absent.key", &error) &&
                  strstr(error.message, "absent.pem: No such"),
              "%s", error.message);
    cr_expect(!tls_client_context("absent.pem", false, &error) &&
                  strstr(error.message, "absent.pem: No such"),
              "%s", error.message);
}
