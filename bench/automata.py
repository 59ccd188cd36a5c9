"""The counts and the times of the learners of automata, over loopback, beside their peers.

AALpy is timed in the same run if it can be imported.
"""

import argparse
import csv
import importlib.util
import json
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean
from typing import Any, Optional

from harness import learn, querent, querentd, table

SEED = 1001
GENERATED = [
    ("lock", 64, 4),
    ("random", 100, 2),
    ("random", 100, 10),
    ("random", 300, 25),
    ("random", 1000, 2),
    ("random", 1000, 10),
    ("random", 10000, 2),
    ("rare", 300, 5),
    ("residue", 251, 2),
]
TIMED_FROM_STATES = 250
RUNS = 9
SECONDS_FOR_RUNS = 3


@dataclass
class Target:
    name: str
    automaton: Any
    peers: list[dict[str, str]]
    server: str

    @property
    def states(self) -> int:
        return len(self.automaton["delta"])

    def learn(self, learner: str, *flags: object) -> Any:
        return learn(self.name, "--server", self.server, "--seed", SEED, "--learner", learner, *flags)

    def counts(self, learner: str, *flags: object) -> Any:
        counts = self.learn(learner, *flags)["counts"]
        return {**counts, "total": counts["mq"] + counts["eq"]}

    def seconds(self, learner: str) -> float:
        times: list[float] = []
        while len(times) < RUNS and sum(times) < SECONDS_FOR_RUNS:
            times.append(self.learn(learner)["seconds"])
        return min(times)


# A row's cells by heading. A column that has no value in any row is left out.
Row = dict[str, Optional[float]]


def report(caption: str, targets: Sequence[Target], measure: Callable[[Target], Row]) -> None:
    """A heading with a slash is a ratio, and gets a geometric mean."""

    def shown(heading: str, value: Optional[float]) -> str:
        return "" if value is None else f"{value:,.2f}" if "/" in heading else f"{round(value, 1):,}"

    if not targets:
        return
    rows = [measure(target) for target in targets]
    columns = {heading: [value for row in rows if (value := row[heading]) is not None] for heading in rows[0]}
    means = {
        head: geometric_mean(values) if "/" in head else None for head, values in columns.items() if values
    }
    names = [*(target.name for target in targets), "geometric mean"]
    print(caption, end="\n\n")
    table(
        ["Target", *means],
        ([name, *(shown(head, row[head]) for head in means)] for name, row in zip(names, [*rows, means])),
    )


def under_first(target: Target) -> Row:
    peer = min((int(row["mq"]) + int(row["eq"]) for row in target.peers), default=None)
    lstar, kv, frugal = map(target.counts, ("lstar", "kv", "frugal-dfa"))
    return {
        "States": target.states,
        "Best peer": peer,
        "lstar": lstar["total"],
        "kv": kv["total"],
        "frugal-dfa": frugal["total"],
        "Its EQs": frugal["eq"],
        "kv / peer": peer and kv["total"] / peer,
        "kv / frugal-dfa": kv["total"] / frugal["total"],
        "Peer / frugal-dfa": peer and peer / frugal["total"],
    }


def under_other_strategies(target: Target) -> Row:
    row: Row = {}
    for strategy in ("random", "long"):
        kv, frugal = (target.counts(name, "--strategy", strategy)["total"] for name in ("kv", "frugal-dfa"))
        row |= {f"kv, {strategy}": kv, f"frugal-dfa, {strategy}": frugal, f"kv / it, {strategy}": kv / frugal}
    return row


def with_options(target: Target) -> Row:
    usual, hasty = target.counts("frugal-dfa"), target.counts("frugal-dfa", "--favour", "round-trips")
    lstar, kv, priced = (
        counts["mq"] + 100 * counts["eq"]
        for counts in (target.counts(name, "--eq-cost", 100) for name in ("lstar", "kv", "frugal-dfa"))
    )
    return {
        "Requests": usual["requests"],
        "Favouring round trips": hasty["requests"],
        "Requests, before / after": usual["requests"] / hasty["requests"],
        "Queries, after / before": hasty["total"] / usual["total"],
        "MQ + 100 EQ with --eq-cost 100": priced,
        "Better of lstar and kv / that": min(lstar, kv) / priced,
    }


def milliseconds(target: Target) -> Row:
    ours = {name: 1000 * target.seconds(name) for name in ("lstar", "kv", "frugal-dfa")}
    peers: Row = {"AALpy": None}
    if importlib.util.find_spec("aalpy"):
        from aalpy_peer import fastest_seconds

        peers["AALpy"] = 1000 * fastest_seconds(target.automaton, runs=3)
    for tool in ("AALpy", "LearnLib"):
        recorded = (1000 * float(row["seconds"]) for row in target.peers if row["tool"] == tool)
        peers[f"{tool}, recorded"] = min(recorded, default=None)
    ratios = {f"{name} / our best": time and time / min(ours.values()) for name, time in peers.items()}
    return {**ours, **peers, **ratios}


def generate(folder: Path) -> Path:
    for shape, n, k in GENERATED:
        querent(
            "generate", f"dfa/{shape}:n={n},k={k}", "--seed", SEED, "--out", folder / f"{shape}-{n}x{k}.json"
        )
    return folder


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, help="of JSON targets, in place of generated ones")
    parser.add_argument("peers", nargs="?", type=Path, help="CSV: target, tool, mq, eq, seconds, comparable")
    parser.add_argument("--only", choices=["counts", "times"])
    options = parser.parse_args()
    peers = list(csv.DictReader(options.peers.read_text("utf-8-sig").splitlines())) if options.peers else []
    with tempfile.TemporaryDirectory() as scratch:
        paths = sorted((options.folder or generate(Path(scratch))).glob("*.json"))
        if not paths:
            parser.error(f"there are no JSON files in {options.folder}")
        with querentd(*(part for path in paths for part in ("--targets", path))) as server:
            targets = [
                Target(
                    path.stem,
                    json.loads(path.read_bytes()),
                    [row for row in peers if row["target"] == path.stem and row["comparable"] == "yes"],
                    server.address,
                )
                for path in paths
            ]
            if options.only != "times":
                report("MQs and EQs together, under `first`.", targets, under_first)
                report("The same under `random` and `long`.", targets, under_other_strategies)
                report("The options of `frugal-dfa`, under `first`.", targets, with_options)
            if options.only != "counts":
                report(
                    "Least milliseconds: ours on the clock, up to the equal EQ; the peers' CPU time.",
                    [target for target in targets if target.states >= TIMED_FROM_STATES],
                    milliseconds,
                )


if __name__ == "__main__":
    main()
