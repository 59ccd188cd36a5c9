/* A bare libuv echo server: the least that any round trip over loopback can cost. */
#include <glib.h>
#include <stdio.h>
#include <uv.h>

static void on_alloc(uv_handle_t *, size_t, uv_buf_t *buffer) {
    static char bytes[1 << 16];
    *buffer = uv_buf_init(bytes, sizeof bytes);
}

static void on_read(uv_stream_t *stream, ssize_t count, const uv_buf_t *buffer) {
    if (count < 0)
        uv_close((uv_handle_t *)stream, (uv_close_cb)g_free);
    else if (count > 0)
        uv_try_write(stream, &(uv_buf_t){.base = buffer->base, .len = (size_t)count}, 1);
}

static void on_connection(uv_stream_t *listener, int) {
    uv_tcp_t *client = g_new(uv_tcp_t, 1);
    uv_tcp_init(listener->loop, client);
    uv_accept(listener, (uv_stream_t *)client);
    uv_tcp_nodelay(client, 1);
    uv_read_start((uv_stream_t *)client, on_alloc, on_read);
}

int main() {
    uv_tcp_t listener;
    struct sockaddr_in address;
    uv_ip4_addr("127.0.0.1", 0, &address);
    uv_tcp_init(uv_default_loop(), &listener);
    uv_tcp_bind(&listener, (struct sockaddr *)&address, 0);
    uv_listen((uv_stream_t *)&listener, 1, on_connection);
    uv_tcp_getsockname(&listener, (struct sockaddr *)&address, &(int){sizeof address});
    printf("listening on 127.0.0.1:%d\n", ntohs(address.sin_port));
    fflush(stdout);
    return uv_run(uv_default_loop(), UV_RUN_DEFAULT);
}
