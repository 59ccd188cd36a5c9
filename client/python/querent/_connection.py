"""Lines of JSON over TCP or a Unix socket, with or without TLS."""

from __future__ import annotations

import json
import re
import socket
from typing import Any, NamedTuple

from .errors import BadSetting, ConnectionLost, error_for

Reply = dict[str, Any]

encode = json.JSONEncoder(separators=(",", ":"), allow_nan=False).encode
_decode = json.JSONDecoder().raw_decode

_ADDRESS = re.compile(r"(tls:)?(?:unix:(.+)|(?:\[([^/]+)\]|([^/:]+)):([0-9]{1,5}))")
_CONNECT_SECONDS = 10


class Endpoint(NamedTuple):
    """Where the server is, and how to know it."""

    address: str
    pin: str | None
    ca: str | None


def _dial(path: str | None, host: str, port: int) -> socket.socket:
    if path is None:
        stream = socket.create_connection((host, port), _CONNECT_SECONDS)
        stream.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        stream.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
        return stream
    stream = socket.socket(socket.AF_UNIX)
    try:
        stream.connect(path)
    except OSError:
        stream.close()
        raise
    return stream


def _secure(stream: socket.socket, host: str, endpoint: Endpoint) -> socket.socket:
    # Imported here because they take longer to load than a small run takes.
    import hashlib
    import ssl

    if not endpoint.pin:
        try:
            context = ssl.create_default_context(cafile=endpoint.ca)
        except OSError as cause:
            raise BadSetting(f"{endpoint.ca}: {cause}") from None
        return context.wrap_socket(stream, server_hostname=host)

    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname = False
    context.verify_mode = ssl.CERT_NONE
    secured = context.wrap_socket(stream, server_hostname=host)
    found = hashlib.sha256(secured.getpeercert(binary_form=True) or b"").hexdigest()
    if found != endpoint.pin.strip().lower().removeprefix("sha256:").replace(":", ""):
        secured.close()
        raise OSError(f"its certificate is sha256:{found}, which is not the pinned one")
    return secured


class Connection:
    def __init__(self, endpoint: Endpoint, timeout: float | None) -> None:
        self._address = endpoint.address
        parts = _ADDRESS.fullmatch(endpoint.address)
        if not parts or int(parts[5] or 0) > 65535:
            raise BadSetting(
                f"{endpoint.address!r} is no address; write host:port, [::1]:port, unix:PATH or tls:host:port"
            )
        tls, path, host = parts[1], parts[2], parts[3] or parts[4] or "localhost"
        try:
            self._socket = _dial(path, host, int(parts[5] or 0))
            self.is_private = bool(tls or path) or self._peer_is_loopback()
            if tls:
                with self._socket as plain:
                    self._socket = _secure(plain, host, endpoint)
        except (OSError, UnicodeError) as cause:
            raise ConnectionLost(f"cannot connect to {endpoint.address}: {cause}") from None
        self._socket.settimeout(timeout)
        self._lines = self._socket.makefile("rb")

    def _peer_is_loopback(self) -> bool:
        peer: str = self._socket.getpeername()[0]
        return peer == "::1" or peer.startswith("127.")

    def exchange(self, line: str) -> Reply:
        """Sends one line and gives the reply, or raises the refusal."""
        try:
            self._socket.sendall(line.encode())
            received = self._lines.readline()
            if not received.endswith(b"\n"):
                raise OSError("the connection closed")
            reply: Reply = _decode(received.decode())[0]
            if reply["ok"]:
                return reply
            refusal = error_for(reply["error"]["code"], reply["error"]["message"])
        except BaseException as cause:
            # After Ctrl-C or a timeout, the late reply would pass for the answer to the next request.
            self.close()
            if isinstance(cause, OSError):
                raise ConnectionLost(f"lost {self._address}: {cause}") from None
            if isinstance(cause, (ValueError, LookupError, TypeError)):
                raise ConnectionLost(f"the reply from {self._address} is not one of Querent's") from None
            raise
        raise refusal

    def close(self) -> None:
        self._lines.close()
        self._socket.close()
