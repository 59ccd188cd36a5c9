"""Small runs a second in the arena, and its memory as the plan grows.

A run is `frugal-mq` or `rp` on 4 or 8 variables. The time includes starting, merging and the report.
"""

import tempfile
from pathlib import Path

from commands import ROOT, of_querent, sweeping, usage
from harness import table


def row(cells: int) -> list[str]:
    with tempfile.TemporaryDirectory() as folder:
        job = sweeping(Path(folder), cells)
        first, again = usage(job), usage(job)
    rate = f"{cells / first.seconds:,.0f}"
    return [f"{cells:,}", rate, f"{first.megabytes:.1f}", f"{again.seconds:.2f}", f"{again.megabytes:.1f}"]


def example_row(name: str) -> list[str]:
    with tempfile.TemporaryDirectory() as folder:
        return [
            name,
            f"{usage(of_querent('arena', ROOT / 'examples' / name, '--out', folder, size=1)).seconds:.1f}",
        ]


if __name__ == "__main__":
    heading = [
        "Cells",
        "Runs a second (goal 2,000)",
        "Largest process, MB",
        "Seconds to rerun when done",
        "MB",
    ]
    table(heading, map(row, (1000, 10_000, 100_000)))
    table(["Plan in examples/", "Seconds"], map(example_row, ("paper.json", "frugal.json", "dfa.json")))
