"""Runs the arena and reads what it wrote."""

import json
import time

from harness import PATIENCE, querent, write_json

SMALL = {"learners": ["mm", "rp"], "targets": ["monotone-read-once/random"], "sizes": [4, 8], "seeds": 3}


def rows_in(folder):
    return [json.loads(line) for line in (folder / "results.jsonl").read_text().splitlines()]


def sweep(folder, plan, *flags, out="out", **options):
    """Writes the plan into `folder` and runs it. Gives the CompletedProcess."""
    return querent("arena", write_json(folder / "plan.json", plan), "--out", folder / out, *flags, **options)


def swept(folder, plan, *flags, out="out", **options):
    """The rows of such a run."""
    sweep(folder, plan, *flags, out=out, **options)
    return rows_in(folder / out)


def untimed(rows):
    return [{name: value for name, value in row.items() if not name.endswith("seconds")} for row in rows]


def journal_lines(folder):
    return [line for path in folder.glob("journal/*.jsonl") for line in path.read_bytes().splitlines()]


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)
