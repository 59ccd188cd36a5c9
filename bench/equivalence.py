"""The server's CPU time for one EQ on the largest read-once formulas, for each shape and strategy."""

import json
import re
import socket
from collections.abc import Iterator

from harness import Listening, line, querent, querentd, table
from learners import SHAPES

N = 65536
STRATEGIES = ["first", "last", "random", "positive", "negative", "stingy", "theorem18"]


def hypotheses(spec: str) -> list[str]:
    """An unrelated formula, and the target with the sign of one literal changed: early, midway or late."""
    target, unrelated = (json.loads(querent("generate", spec, "--seed", seed))["formula"] for seed in (1, 2))
    places = [match.start() for match in re.finditer("x", target)]
    chosen = (places[0], places[len(places) // 2], places[-1])
    return [unrelated, *(f"{target[:place]}!{target[place:]}" for place in chosen)]


def eq_seconds(server: Listening, spec: str, strategy: str, formulas: list[str]) -> Iterator[float]:
    with socket.create_connection(("127.0.0.1", int(server.port))) as client, client.makefile() as replies:
        client.sendall(line(op="open", target=spec, strategy=strategy, seed=1).encode())
        assert json.loads(replies.readline())["ok"]
        for formula in formulas:
            before = server.cpu_seconds()
            client.sendall(line(op="eq", h=formula).encode())
            assert not json.loads(replies.readline())["equal"]
            yield server.cpu_seconds() - before


def rows(server: Listening) -> Iterator[list[str]]:
    for shape in SHAPES:
        spec = f"read-once/{shape}:n={N}"
        formulas = hypotheses(spec)
        yield [shape, *(f"{max(eq_seconds(server, spec, name, formulas)) * 1e3:.0f}" for name in STRATEGIES)]


if __name__ == "__main__":
    print(f"Milliseconds of the server's CPU for the slowest of four EQs, with {N:,} variables.\n")
    with querentd() as running:
        table(["Shape", *(f"`{name}`" for name in STRATEGIES)], rows(running))
