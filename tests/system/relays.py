"""Stand-ins for a server, and for a network that fails."""

import json
import socket
import threading
from contextlib import contextmanager, suppress

from harness import dial


@contextmanager
def listener(handle):
    """Serves connections one after another with `handle(connection)`, and gives the address."""

    def serve():
        with suppress(OSError):
            while True:
                with door.accept()[0] as connection, suppress(ConnectionError):
                    handle(connection)

    with socket.create_server(("127.0.0.1", 0)) as door:
        thread = threading.Thread(target=serve)
        thread.start()
        try:
            yield f"127.0.0.1:{door.getsockname()[1]}"
        finally:
            door.shutdown(socket.SHUT_RDWR)
            thread.join()


def relay(address, spoils, instead=b""):
    """Passes requests on. Where `spoils(request)` holds, it sends `instead` for the reply and hangs up."""

    def handle(connection):
        with (
            dial(address) as upstream,
            upstream.makefile("rb") as replies,
            connection.makefile("rb") as lines,
        ):
            for line in lines:
                upstream.sendall(line)
                reply = replies.readline()
                if spoils(json.loads(line)):
                    connection.sendall(instead)
                    return
                connection.sendall(reply)

    return listener(handle)
