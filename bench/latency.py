"""Learners that favour round trips, through a proxy that adds 20 ms to each."""

from collections.abc import Iterator

from harness import learn, line, listening, load, querentd, table

DELAY_MILLISECONDS = 20
RUNS = {"frugal-mq": "monotone-read-once/random:n=1000", "frugal-dfa": "dfa/random:n=1000"}


def rows() -> Iterator[list[object]]:
    with querentd() as server:
        with listening("bench-delay", server.port, DELAY_MILLISECONDS) as proxy:
            opening = line(op="open", target="read-once/random:n=8")
            round_trip = load(proxy, opening, [line(op="mq", x="0" * 8)], 1, 2)["median"]
        for learner, spec in RUNS.items():
            with listening("bench-delay", server.port, DELAY_MILLISECONDS) as proxy:
                run = learn(
                    spec,
                    "--server",
                    proxy.address,
                    "--learner",
                    learner,
                    "--favour",
                    "round-trips",
                    "--seed",
                    "latency",
                )
            queries = run["counts"]["mq"] + run["counts"]["eq"]
            singly = queries * round_trip
            yield [
                learner,
                spec,
                queries,
                run["counts"]["requests"],
                f"{run['wall']:.1f} s",
                f"{singly:.0f} s",
                f"{singly / run['wall']:.0f}",
            ]


if __name__ == "__main__":
    print("One at a time is the number of queries times the measured round trip of one MQ.\n")
    table(["Learner", "Target", "Queries", "Requests", "Time", "One at a time", "Times faster"], rows())
