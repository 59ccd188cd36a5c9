"""The server's cost for a membership query at 64 variables, beside a bare echo and beside Redis.

Needs redis-server on PATH.
"""

import random
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from statistics import median

from harness import Listening, line, listening, load, querent, querentd, table

REPEATS, SECONDS = 7, 0.4
PIPELINE, BATCH = 1000, 16384
OPEN = line(op="open", target="f")


@contextmanager
def redis() -> Iterator[Listening]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = ["redis-server", "--bind", "127.0.0.1", "--port", str(port), "--save", ""]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        try:
            time.sleep(0.5)
            yield Listening(f"127.0.0.1:{port}", process.pid)
        finally:
            process.terminate()


def redis_command(*words: str) -> str:
    return f"*{len(words)}\r\n" + "".join(f"${len(word)}\r\n{word}\r\n" for word in words)


def vectors(count: int) -> list[str]:
    return [f"{random.getrandbits(64):064b}" for _ in range(count)]


def round_trips(server: Listening) -> None:
    singles = [line(op="mq", x=x) for x in vectors(1000)]
    with listening("bench-echo") as echo:
        pairs = [
            [load(each, OPEN, singles, 1, SECONDS)["median"] for each in (server, echo)]
            for _ in range(REPEATS)
        ]
    ours, bare = (f"{median(times) * 1e6:.1f} µs" for times in zip(*pairs, strict=True))
    table(
        ["Round trip", "querentd", "Bare echo", "Ratio"],
        [["One MQ at a time", ours, bare, f"{median(a / b for a, b in pairs):.2f}"]],
    )


def cpu_costs(server: Listening, peer: Listening) -> Iterator[list[str]]:
    keys = vectors(PIPELINE)
    stored = redis_command("MSET", *(word for key in keys for word in (key, "1")))
    gets = ["".join(redis_command("GET", key) for key in keys)]
    forms = {
        "Pipelined single MQs": (
            ["".join(line(op="mq", x=x) for x in vectors(PIPELINE)) for _ in range(8)],
            PIPELINE,
            PIPELINE,
        ),
        "Plain batches (`xs`)": ([line(op="mq", xs=vectors(BATCH)) for _ in range(8)], 1, BATCH),
        "Packed batches": (
            [line(op="mq", packed=random.randbytes(8 * BATCH).hex()) for _ in range(8)],
            1,
            BATCH,
        ),
    }
    for name, (rounds, reply_lines, answers) in forms.items():
        pairs = []
        for _ in range(REPEATS):
            ours, theirs = (
                load(server, OPEN, rounds, reply_lines, SECONDS),
                load(peer, stored, gets, 2 * PIPELINE, SECONDS),
            )
            pairs.append(
                (ours["cpu"] / ours["rounds"] / answers, theirs["cpu"] / theirs["rounds"] / PIPELINE)
            )
        costs = [f"{median(each) * 1e9:.1f} ns" for each in zip(*pairs, strict=True)]
        yield [name, *costs, f"{median(b / a for a, b in pairs):.1f}"]


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        querent("generate", "read-once/random:n=64", "--out", f"{folder}/f.json")
        with querentd("--targets", folder) as server, redis() as peer:
            round_trips(server)
            table(
                ["Server CPU for an answer", "querentd", "Redis GET", "Times faster"], cpu_costs(server, peer)
            )


if __name__ == "__main__":
    main()
