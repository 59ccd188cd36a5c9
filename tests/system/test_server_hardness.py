"""Clients that misbehave cost bounded memory and are shed, and the others go on."""

import contextlib
import json
import resource
import socket
import struct
import time
from pathlib import Path

import pytest
from harness import dial

MEGABYTE = 1 << 20


def memory(server, field="VmRSS"):
    """In bytes, or 0 under a sanitizer, whose own memory would swamp the figure."""
    process = Path(f"/proc/{server.process.pid}")
    if "san.so" in (process / "maps").read_text():
        return 0
    return int((process / "status").read_text().split(f"{field}:")[1].split()[0]) * 1024


def still_serves(server):
    with server.connect() as client:
        client.ok("open", target="read-once/random:n=4")
        return client.ok("mq", x="0000")["y"] in (0, 1)


def test_ten_thousand_idle_connections_fit_in_100_mb(serve, targets):
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
    server = serve("--targets", targets)
    with contextlib.ExitStack() as stack:
        sockets = [stack.enter_context(dial(server.address)) for _ in range(min(10_000, most - 200))]
        for idle in sockets:
            idle.sendall(b'{"op":"open","target":"f"}\n')
        assert all(b'"ok":true' in idle.recv(4096) for idle in sockets)
        assert memory(server) < 100 * MEGABYTE
        assert still_serves(server)


def test_a_client_that_never_reads_is_held_back_and_then_dropped(serve):
    server = serve("--patience", 1)
    with pytest.raises(ConnectionError), dial(server.address) as deaf:
        while True:
            deaf.sendall(b'{"op":"hello"}\n' * 4096)
    assert memory(server, "VmHWM") < 40 * MEGABYTE
    assert "does not read" in server.log and still_serves(server)


def test_a_slow_reader_gets_every_reply(client):
    client.ok("open", target="read-once/random:n=65536", seed=1)
    client.send(*({"op": "eq", "h": "0", "id": i} for i in range(100)))
    time.sleep(0.3)
    assert [client.receive()["id"] for _ in range(100)] == list(range(100))


def test_a_dribbled_line_is_dropped_and_an_idle_connection_is_not(serve):
    server = serve("--patience", 1)
    idle = server.connect()
    with pytest.raises(ConnectionError), dial(server.address) as dribbler:
        while True:
            dribbler.sendall(b"[")
            time.sleep(0.1)
    assert "unfinished" in server.log
    idle.ok("hello")


def test_an_endless_line_is_refused_with_the_limit(server, client):
    client.send(b"x" * (17 * MEGABYTE))
    assert "16777216" in client.receive()["error"]["message"]
    assert client.receive() is None
    assert memory(server, "VmHWM") < 60 * MEGABYTE


def test_a_line_at_the_limit_is_answered(client):
    line = b'{"op":"hello"'.ljust(16 * MEGABYTE - 1) + b"}"
    client.send(line + b"\r\n")
    assert client.receive()["ok"]


def test_all_clients_together_stay_under_the_memory_cap(serve):
    server = serve("--memory", 32)
    modest = server.connect()
    modest.ok("open", target="read-once/random:n=4")
    for _ in range(40):
        with contextlib.suppress(ConnectionError):
            server.connect().send(b"x" * (7 * MEGABYTE))
    for _ in range(12):
        server.connect().ask("open", target="dfa/residue:n=400001")
    modest.ok("mq", x="0000")
    assert "short of memory" in server.log
    assert memory(server, "VmHWM") < 150 * MEGABYTE


def test_clients_may_vanish_while_their_requests_are_in_the_pool(serve):
    server = serve("--threads", 1)
    for _ in range(12):
        with dial(server.address) as fickle:
            fickle.sendall(b'{"op":"open","target":"dfa/random:n=30000"}\n{"op":"result"}\n')
            time.sleep(0.005)
            fickle.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
    server.connect().ok("open", target="dfa/random:n=30000")


def test_running_out_of_descriptors_is_survived(serve):
    server = serve(preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (100, 100)))
    crowd = [server.connect() for _ in range(150)]
    crowd[0].ok("hello")
    assert crowd[-1].receive()["error"]["code"] == "unavailable"
    for client in crowd:
        client.close()
    while not (server.connect().ask("hello") or {}).get("ok"):
        time.sleep(0.01)
    assert still_serves(server)


def test_neither_strangers_nor_one_token_can_use_up_the_connections(serve, tmp_path):
    greedy, modest = "g" * 16, "m" * 16
    (tmp_path / "tokens").write_text(f"{greedy}\n{modest}\n")
    server = serve(
        "--tokens",
        tmp_path / "tokens",
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (100, 100)),
    )
    for _ in range(80):
        server.connect()
        server.connect().ok("hello", token=greedy)
    server.connect().ok("hello", token=modest)


PAST_THE_LIMITS = [
    ("f", {"op": "mq", "xs": ["0000"] * 65537}),
    ("f", {"op": "mq", "xs": [0] * 3_000_000}),
    ("f", {"op": "ex", "count": 10**9}),
    ("read-once/random:n=65536", {"op": "mq", "base": "0" * 65536, "flips": [[]] * 65536}),
    ("odd-b", {"op": "mq", "x": "a" * 4_200_000}),
    ("odd-b", {"op": "mq", "prefixes": ["a" * 10_000] * 200, "suffixes": ["b"] * 200}),
    ("odd-b", {"op": "eq", "h": {"start": 0, "accept": "0" * 1_000_001, "delta": "0"}}),
    ("f", {"op": "open", "target": "read-once/random:n=65537"}),
    ("f", {"op": "open", "target": "dfa/random:n=1000001"}),
    ("f", {"op": "open", "target": "dfa/random:n=1000000,k=4096"}),
    ("f", {"op": "open", "target": "dfa/random:n=" + "0" * 300 + "1"}),
]


@pytest.mark.parametrize(("target", "request_"), PAST_THE_LIMITS, ids=range(len(PAST_THE_LIMITS)))
def test_input_past_a_limit_is_refused_in_little_memory(server, client, target, request_):
    client.ok("open", target=target)
    client.send(json.dumps(request_, separators=(",", ":")).encode() + b"\n")
    assert client.receive()["error"]["code"] == "too_large"
    assert memory(server, "VmHWM") < 80 * MEGABYTE
