"""Times each call of the C library and of the Python client, on a usual input and on one ten times larger."""

import random
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from harness import BIN, table

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "client" / "python"))

import querent  # noqa: E402

SECONDS = 0.2
BATCH = 1000

Rows = list[list[int]]


class Route(NamedTuple):
    address: str
    ca: str = ""


class Work(NamedTuple):
    """`data` is a formula, or rows as bench/library.c reads them."""

    call: str
    target: str
    data: Any


def points(count: int, length: int) -> Rows:
    draw = random.Random(1)
    return [draw.choices((0, 1), k=length) for _ in range(count)]


def sets(n: int) -> Rows:
    draw = random.Random(1)
    return [[v * draw.choice((1, -1)) for v in draw.sample(range(1, n + 1), n // 16)] for _ in range(BATCH)]


def conjunction(n: int) -> str:
    return " & ".join(f"x{i + 1}" for i in range(n))


def counter(states: int) -> Rows:
    return [[q % 2, (q + 1) % states, q] for q in range(states)]


def works(scale: int) -> Iterator[tuple[str, Work]]:
    n, wide, length = 64 * scale, 1000 * scale, 20 * scale
    small, large, dfa = f"read-once/random:n={n}", f"read-once/random:n={wide}", f"dfa/random:n={wide}"
    yield "One MQ, 64 variables", Work("mq", small, points(1, n))
    yield "1,000 such MQs", Work("mq", small, points(BATCH, n))
    yield "The same, packed", Work("packed", small, points(BATCH, n))
    yield "One MQ, a word of 20 symbols", Work("mq", "dfa/random:n=1000", points(1, length))
    yield "1,000 such MQs", Work("mq", "dfa/random:n=1000", points(BATCH, length))
    yield "1,000 RPs, 64 variables", Work("rp", small, sets(n))
    yield "1,000 CIs, 64 variables", Work("ci", small, sets(n))
    yield "1,000 examples, 64 variables", Work("ex", small, points(BATCH, 1))
    yield "EQ, 1,000 variables", Work("eq", large, conjunction(wide))
    yield "Subset, 1,000 variables", Work("subset", large, conjunction(wide))
    yield "EQ, 1,000 states", Work("eq", dfa, counter(wide))
    yield "Submit and open, 1,000 states", Work("submit", dfa, counter(wide))


def through_c(route: Route, work: Work) -> tuple[str, float]:
    """The first call's labels, and the seconds that a call takes."""
    rows = work.data if isinstance(work.data, list) else []
    text = "".join(" ".join(map(str, row)) + "\n" for row in rows) or work.data
    command = [str(BIN / "bench-library"), work.call, work.target, str(SECONDS)]
    settings = {"QUERENT_SERVER": route.address, "QUERENT_CA": route.ca}
    labels, seconds = subprocess.check_output(command, input=text, env=settings, text=True).split()
    return labels, float(seconds)


def python_call(client: querent.Client, work: Work) -> Callable[[], list[int]]:
    run, data = client.open(work.target, seed=1), work.data
    if work.call in ("mq", "packed"):
        data = ["".join((run.alphabet or "01")[item] for item in row) for row in data]
    elif run.alphabet:
        accept = [q for q, row in enumerate(data) if row[0]]
        data = {"start": 0, "accept": accept, "delta": [row[1:] for row in data]}

    def label(example: Any) -> list[int]:
        return [example.y if example else 1]

    calls: dict[str, Callable[[], list[int]]] = {
        "mq": lambda: run.mq_batch(data) if len(data) > 1 else [run.mq(data[0])],
        "packed": lambda: run.mq_batch(data),
        "rp": lambda: run.rp_batch(data),
        "ci": lambda: run.ci_batch(data, 1),
        "ex": lambda: [example.y for example in run.ex(len(data))],
        "eq": lambda: label(run.eq(data)),
        "subset": lambda: label(run.subset(data)),
        "submit": lambda: [int(client.open(work.target, seed=1).submit(data).correct)],
    }
    return calls[work.call]


def through_python(route: Route, work: Work) -> tuple[str, float]:
    with querent.Client(route.address, ca=route.ca) as client:
        call = python_call(client, work)
        labels = "".join(map(str, call()))
        made, start = 0, time.perf_counter()
        while time.perf_counter() - start < SECONDS:
            call()
            made += 1
        return labels, (time.perf_counter() - start) / made


def times(work: Work, routes: list[Route]) -> list[float]:
    results = [through(route, work) for through in (through_c, through_python) for route in routes]
    assert len({labels for labels, _ in results}) == 1, "the interfaces got different labels"
    return [seconds for _, seconds in results]


def print_calls(plain: Route, tls: Route) -> None:
    def row(name: str, usual: Work, large: Work) -> list[str]:
        pairs = zip(times(usual, [plain, tls]), times(large, [plain, tls]))
        return [name, *(f"{first * 1e6:,.0f} ({second / first:.1f}x)" for first, second in pairs)]

    rows = (row(name, usual, large) for (name, usual), (_, large) in zip(works(1), works(10)))
    table(["µs a call (and its growth at 10x)", "C", "C, TLS", "Python", "Python, TLS"], rows)
