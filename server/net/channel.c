/* Moves bytes between a connection's socket and its buffers, through TLS if it has that. */
#include "server/net/internal.h"

#include <openssl/err.h>

enum { LARGEST_READ = 1 << 20, RECORD_BYTES = 1 << 14 };

typedef struct Write {
    uv_write_t request;
    GString *bytes;
} Write;

void channel_start_tls(Connection *connection) {
    connection->tls = SSL_new(connection->server->tls);
    SSL_set_bio(connection->tls, BIO_new(BIO_s_mem()), BIO_new(BIO_s_mem()));
    SSL_set_accept_state(connection->tls);
}

uv_buf_t channel_space(Connection *connection) {
    if (connection->tls || connection->phase == PHASE_LINGERING)
        return uv_buf_init(connection->server->ciphertext, sizeof connection->server->ciphertext);
    size_t size = connection->read_size;
    char *space = lines_space(&connection->input, &size);
    return uv_buf_init(space, (unsigned)connection->read_size);
}

static bool decrypt(Connection *connection, size_t count) {
    BIO_write(SSL_get_rbio(connection->tls), connection->server->ciphertext, (int)count);
    int result = 0;
    do {
        size_t size = MIN(count, RECORD_BYTES);
        char *space = lines_space(&connection->input, &size);
        result = SSL_read(connection->tls, space, (int)MIN(size, RECORD_BYTES));
        lines_filled(&connection->input, (size_t)MAX(result, 0));
    } while (result > 0);
    int reason = SSL_get_error(connection->tls, result);
    ERR_clear_error();
    connection->input_ended = reason == SSL_ERROR_ZERO_RETURN;
    return reason == SSL_ERROR_WANT_READ || connection->input_ended;
}

bool channel_received(Connection *connection, size_t count) {
    if (connection->tls)
        return decrypt(connection, count);
    lines_filled(&connection->input, count);
    if (count == connection->read_size)
        connection->read_size = MIN(count * 4, LARGEST_READ);
    return true;
}

static void encrypt_output(Connection *connection, bool last) {
    GString *output = connection->peer.output;
    if (SSL_is_init_finished(connection->tls)) {
        if (output->len > 0)
            SSL_write(connection->tls, output->str, (int)output->len);
        if (last)
            SSL_shutdown(connection->tls);
        ERR_clear_error();
    }
    BIO *records = SSL_get_wbio(connection->tls);
    g_string_set_size(output, BIO_ctrl_pending(records));
    BIO_read(records, output->str, (int)output->len);
    if (output->len > LARGEST_READ) /* a memory BIO never shrinks */
        SSL_set0_wbio(connection->tls, BIO_new(BIO_s_mem()));
}

static void on_written(uv_write_t *request, int status) {
    Write *write = (Write *)request;
    Connection *connection = request->handle->data;
    connection->unsent_bytes -= write->bytes->allocated_len;
    connection->stalled_at = 0;
    g_string_free(write->bytes, true);
    g_free(write);
    if (status)
        connection_close(connection);
    else
        connection_serve(connection);
}

bool channel_send(Connection *connection, bool last) {
    if (connection->tls)
        encrypt_output(connection, last);
    GString *output = connection->peer.output;
    if (output->len == 0)
        return true;
    uv_buf_t buffer = uv_buf_init(output->str, (unsigned)output->len);
    int sent = uv_try_write(&connection->socket.stream, &buffer, 1);
    if (sent < 0 && sent != UV_EAGAIN)
        return false;
    size_t done = (size_t)MAX(sent, 0);
    if (done == output->len) {
        g_string_truncate(output, 0);
        return true;
    }
    buffer = uv_buf_init(output->str + done, (unsigned)(output->len - done));
    Write *write = g_new(Write, 1);
    write->bytes = output;
    if (uv_write(&write->request, &connection->socket.stream, &buffer, 1, on_written) != 0) {
        g_free(write);
        return false;
    }
    connection->unsent_bytes += output->allocated_len;
    connection->peer.output = g_string_new(nullptr);
    return true;
}
