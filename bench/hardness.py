"""What one client costs another: memory for idle connections, and latency beside the costliest requests."""

import json
import resource
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack

from harness import Listening, line, load, querent, querentd, table

IDLE, SECONDS, PAUSE_MICROSECONDS = 10_000, 4, 500


def dial(port: str) -> socket.socket:
    return socket.create_connection(("127.0.0.1", int(port)))


def idle_memory() -> None:
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
    with querentd() as server, ExitStack() as stack:
        for _ in range(IDLE):
            client = stack.enter_context(dial(server.port))
            client.sendall(line(op="open", target="read-once/random:n=64").encode())
            client.recv(4096)
        table(
            ["Idle connections, each with a run", "Server's memory"],
            [[f"{IDLE:,}", f"{server.megabytes():.0f} MB"]],
        )


def costly_scripts() -> Iterator[tuple[str, list[str]]]:
    def opening(target: str, **terms: object) -> str:
        return line(op="open", target=target, seed=1, **terms)

    def formula(spec: str) -> object:
        return json.loads(querent("generate", spec, "--seed", 2))["formula"]

    ladder, dfa = "read-once/ladder:n=65536", "dfa/random:n=1000000"
    tiny = {"start": 0, "accept": [], "delta": [[0, 0]]}
    yield "Nothing", []
    yield (
        "EQs on a 65,536-variable ladder",
        [opening(ladder, strategy="random"), line(op="eq", h=formula(ladder))],
    )
    yield "Drawing and revealing a million states", [opening(dfa), line(op="submit", h=tiny)]
    yield (
        "Lines of two million JSON values",
        [opening("dfa/random:n=9"), line(op="mq", xs=[["a"] * 30] * 65536)],
    )
    yield "16 MB words", [opening("dfa/random:n=100000"), line(op="mq", xs=["ab" * 2_000_000] * 4)]
    yield (
        "Short lines that stand for 2^28 bits",
        [opening(ladder), line(op="mq", base="0" * 65536, flips=[[]] * 4096)],
    )
    yield (
        "Subset queries at 4,096 variables",
        [opening("read-once/random:n=4096"), line(op="subset", h=formula("read-once/random:n=4096"))],
    )
    yield "A flood of small requests", [opening("read-once/random:n=64"), *[line(op="eq", h="x1")] * 2000]


def repeat_script(port: str) -> None:
    """The costly client, a process of its own: it sends the lines of stdin for ever."""
    script = sys.stdin.buffer.read()
    with dial(port) as client, client.makefile("rb") as replies:
        while script:
            client.sendall(script)
            for _ in range(script.count(b"\n")):
                assert replies.readline().startswith(b'{"ok":true')


def latency_beside(server: Listening, script: list[str]) -> list[str]:
    with subprocess.Popen(
        [sys.executable, __file__, server.port], stdin=subprocess.PIPE, text=True
    ) as costly:
        assert costly.stdin
        costly.stdin.writelines(script)
        costly.stdin.close()
        time.sleep(0.3)
        opening = line(op="open", target="read-once/random:n=64")
        times = load(server, opening, [line(op="mq", x="01" * 32)], 1, SECONDS, PAUSE_MICROSECONDS)
        assert not costly.poll()
        costly.terminate()
    return [
        *(f"{times[key] * 1e3:.2f} ms" for key in ("median", "p99", "worst")),
        f"{server.megabytes('VmHWM'):.0f} MB",
    ]


def latencies() -> Iterator[list[str]]:
    for name, script in costly_scripts():
        with querentd() as server:
            yield [name, *latency_beside(server, script)]


if __name__ == "__main__":
    if sys.argv[1:]:
        repeat_script(sys.argv[1])
    else:
        idle_memory()
        table(["Another client sends", "An MQ's median", "p99", "Worst", "Server's peak memory"], latencies())
