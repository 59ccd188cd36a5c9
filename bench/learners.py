"""The published and the frugal formula learners on the eight shapes, each with its private server.

Usage: learners.py [LEARNER...]
"""

import json
import math
import subprocess
import sys
from functools import cache
from typing import NamedTuple

from harness import BIN, querentd, table

SHAPES = ["random", "bushy", "balanced", "ladder", "tribes", "pairs-dnf", "pairs-cnf", "sparse"]
SHAPES_APART = ["random", "ladder"]
SEED = 1001
# Each published learner, its frugal peer, and a size that takes the published one a few seconds.
PAIRS = [("mm", "frugal-mq", 256), ("meq", "frugal-meq", 64), ("rp", "frugal-rp", 1024)]
COUNTED, LARGE = 1024, 16384


class Run(NamedTuple):
    c: float
    requests: int
    seconds: float
    megabytes: float


@cache
def run(learner: str, n: int, shape: str, *flags: str) -> Run:
    """A wrong result raises."""
    concepts = "monotone-read-once" if learner in PAIRS[0] else "read-once"
    command: list[object] = [BIN / "bench-usage", BIN / "querent", "learn", f"{concepts}/{shape}:n={n}"]
    command += ["--learner", learner, "--strategy", "random", "--seed", SEED, "--json", *flags]
    lines = subprocess.check_output([str(part) for part in command], text=True).splitlines()
    result = json.loads(lines[0])
    seconds, megabytes = map(float, lines[-1].split())
    return Run(result["queries"] / (n * math.log2(n)), result["requests"], seconds, megabytes)


def counts(run: Run) -> str:
    return f"{run.c:,.2f} ({run.requests:,})"


def costs(run: Run) -> str:
    return f"{run.seconds:.2f} s ({run.megabytes:.0f})"


def main(wanted: list[str]) -> None:
    counted, timed = [], []
    for published, frugal, n in PAIRS:
        counted += [(published, n), *((frugal, size) for size in sorted({n, COUNTED}))]
        timed += [(published, n), (frugal, LARGE)]
    if not set(wanted) <= {learner for learner, _ in timed}:
        sys.exit(__doc__)
    for caption, rows, cell in (
        (
            f"c = queries / (n log2 n), and requests, for seed {SEED} and random counterexamples.",
            counted,
            counts,
        ),
        ("Seconds from start to exit, and the peak megabytes of the larger process.", timed, costs),
    ):
        print(caption, end="\n\n")
        table(
            ["Learner", "n", *SHAPES],
            (
                [f"`{learner}`", f"{n:,}", *(cell(run(learner, n, shape)) for shape in SHAPES)]
                for learner, n in rows
                if not wanted or learner in wanted
            ),
        )
    print("The same over TCP, with a server that was started apart.", end="\n\n")
    with querentd() as server:
        table(
            ["Learner", "n", *SHAPES_APART],
            (
                [f"`{learner}`", f"{n:,}"]
                + [costs(run(learner, n, shape, "--server", server.address)) for shape in SHAPES_APART]
                for learner, n in timed
                if not wanted or learner in wanted
            ),
        )


if __name__ == "__main__":
    main(sys.argv[1:])
