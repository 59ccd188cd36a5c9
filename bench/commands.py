"""Times each command, from start to exit, on a usual input and on one ten times larger."""

import json
import os
import random
import statistics
import subprocess
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from harness import BIN, learn, querent, table

ROOT = Path(__file__).resolve().parents[1]


class Job(NamedTuple):
    """A command, and the size of its task in a unit that is the same at both scales."""

    command: list[object]
    size: float
    input: str = ""
    env: dict[str, str] = {}


class Usage(NamedTuple):
    seconds: float
    megabytes: float


def usage(job: Job) -> Usage:
    """The memory is that of the largest process, be it the client or its private server."""
    command = [str(part) for part in (BIN / "bench-usage", *job.command)]
    output = subprocess.check_output(command, input=job.input, env={**os.environ, **job.env}, text=True)
    return Usage(*map(float, output.splitlines()[-1].split()))


def of_querent(*arguments: object, size: float, input: str = "") -> Job:
    return Job([BIN / "querent", *arguments], size, input)


def write_jflap(source: Path, path: Path) -> None:
    dfa = json.loads(source.read_text())
    accepting = set(dfa["accept"])
    states = (
        f'<state id="{q}">{"<initial/>" * (q == dfa["start"])}{"<final/>" * (q in accepting)}</state>\n'
        for q in range(len(dfa["delta"]))
    )
    moves = (
        f"<transition><from>{q}</from><to>{to}</to><read>{symbol}</read></transition>\n"
        for q, row in enumerate(dfa["delta"])
        for symbol, to in zip(dfa["alphabet"], row)
    )
    path.write_text(f"<structure><type>fa</type>{''.join(states)}{''.join(moves)}</structure>")


def target_file(spec: str, path: Path) -> Path:
    """Text gets names of its own, which cost more than x1 to xn."""
    source = path.with_suffix(".json") if path.suffix == ".jff" else path
    querent("generate", spec, "--seed", 1, "--out", source)
    if path.suffix == ".jff":
        write_jflap(source, path)
    if path.suffix == ".txt":
        path.write_text(path.read_text().splitlines()[-1].replace("x", "sensor_"))
    return path


def converting(family: str, start: str, end: str) -> Callable[[Path, int], Job]:
    def job(folder: Path, n: int) -> Job:
        source = target_file(f"{family}:n={n}", folder / f"in{start}")
        return of_querent("convert", source, folder / f"out{end}", size=source.stat().st_size)

    return job


def generating(family: str) -> Callable[[Path, int], Job]:
    return lambda folder, n: of_querent("generate", f"{family}:n={n}", "--out", folder / "out.json", size=n)


def learning(family: str, *flags: object, verify: bool = False) -> Callable[[Path, int], Job]:
    """The task is what must cross the wire: the queries' symbols, and a hypothesis for each EQ."""

    def job(folder: Path, n: int) -> Job:
        spec, transcript = f"{family}:n={n}", folder / "transcript.jsonl"
        given = ["--seed", 1, *(str(flag).format(folder) for flag in flags)]
        result = learn(spec, *given, *(["--transcript", transcript] if verify else []))
        size = result["symbols"] + result["eq"] * n
        return (
            of_querent("verify", transcript, size=size)
            if verify
            else of_querent("learn", spec, *given, size=size)
        )

    return job


def playing(_: Path, lines: int) -> Job:
    draw = random.Random(1)
    typed = "".join(f"mq {draw.getrandbits(8):08b}\n" for _ in range(lines))
    formula = json.loads(querent("generate", "read-once/random:n=8", "--seed", 1))["formula"]
    return of_querent(
        "play", "read-once/random:n=8", "--seed", 1, size=lines, input=f"{typed}guess {formula}\n"
    )


def small_runs(folder: Path, runs: int) -> list[object]:
    """The arguments for an arena of so many runs."""
    plan = {"learners": ["frugal-mq", "rp"], "targets": ["monotone-read-once/random"], "sizes": [4, 8]}
    (folder / "plan.json").write_text(json.dumps({**plan, "seeds": runs // 4}))
    return ["arena", folder / "plan.json", "--out", folder / "out"]


def sweeping(folder: Path, runs: int) -> Job:
    return of_querent(*small_runs(folder, runs), size=runs)


def reporting(folder: Path, runs: int) -> Job:
    querent(*small_runs(folder, runs))
    return of_querent(*small_runs(folder, runs), "--report", size=runs)


def sharding(folder: Path, runs: int) -> Job:
    """The parts stay one size, so their number grows."""
    shards = runs // 200
    each = f'for i in $(seq 0 {shards - 1}); do "$@" --shard $i/{shards} || exit; done'
    return Job(["/bin/sh", "-c", each, "sh", BIN / "querent", *small_runs(folder, runs)], runs)


def sweeping_files(folder: Path, files: int) -> Job:
    (folder / "targets").mkdir()
    for i in range(files):
        (folder / f"targets/{i}.txt").write_text(f"a{i} & (b | not c)")
    (folder / "plan.json").write_text(json.dumps({"learners": ["rp"], "targets": ["targets"]}))
    return of_querent("arena", folder / "plan.json", "--out", folder / "out", size=files)


def resuming_files(folder: Path, files: int) -> Job:
    job = sweeping_files(folder, files)
    usage(job)
    return job


def grading(program: list[object], target: str) -> Callable[[Path, int], Job]:
    def job(folder: Path, runs: int) -> Job:
        plan = {"learners": [{"command": list(map(str, program))}], "targets": [target], "seeds": runs}
        (folder / "plan.json").write_text(json.dumps(plan))
        command = [BIN / "querent", "arena", folder / "plan.json", "--out", folder / "out"]
        return Job(command, runs, env={"PYTHONPATH": str(ROOT / "client/python")})

    return job


def features(tls: list[str]) -> Iterator[tuple[str, int, Callable[[Path, int], Job]]]:
    """Each with its usual size. `tls` holds the flags that reach a server over TLS."""
    monotone, signed, dfa, dnf = (
        "monotone-read-once/random",
        "read-once/random",
        "dfa/random",
        "unate-dnf/random",
    )
    recording = ["--transcript", "{}/t.jsonl", "--log", "{}/log.csv", "--out", "{}/out.dot"]
    for family, n, unit in [(monotone, 300, "variables"), (signed, 100, "variables"), (dfa, 200, "states")]:
        yield f"learn {family}, {{}} {unit}", n, learning(family)
        yield "the same over TLS", n, learning(family, *tls)
        yield "the same with --transcript, --log and --out", n, learning(family, *recording)
        yield "verify its transcript", n, learning(family, verify=True)
    yield f"learn {dfa} with lstar, {{}} states", 5000, learning(dfa, "--learner", "lstar")
    yield f"learn {dnf}, {{}} variables", 20, learning(dnf)
    yield "play, {} queries", 1000, playing
    for family, n, unit, pairs in [
        (dfa, 5000, "states", [".json .json", ".json .dot", ".dot .json", ".jff .json"]),
        (signed, 6000, "variables", [".json .json", ".json .txt", ".txt .json", ".json .dot"]),
        (dnf, 6000, "variables", [".json .json", ".json .txt"]),
        (dfa, 10, "states", [".json .svg"]),
    ]:
        if len(pairs) > 1:
            yield f"generate {family}, {{}} {unit}", n, generating(family)
        for start, end in map(str.split, pairs):
            yield f"convert {family}, {{}} {unit}, {start} to {end}", n, converting(family, start, end)
    yield "arena, {} small runs", 1000, sweeping
    yield "arena --report on them", 1000, reporting
    yield "the same runs, 200 to a --shard", 1000, sharding
    yield "arena, {} target files", 500, sweeping_files
    yield "the same again, with nothing left to do", 500, resuming_files
    yield "arena, {} runs of the C example", 50, grading([BIN / "monotone_dnf"], "monotone-dnf/random:n=8")
    python = [sys.executable, ROOT / "examples/learners/lstar.py"]
    yield "arena, {} runs of the Python example", 10, grading(list(python), "dfa/random:n=10")


def growth_row(name: str, usual: int, make: Callable[[Path, int], Job], folder: Path) -> list[str]:
    sizes, usages = [], []
    for scale in (1, 10):
        (folder / str(scale)).mkdir(parents=True)
        job = make(folder / str(scale), usual * scale)
        sizes.append(job.size)
        usages.append(usage(job))
    small, large = usages
    return [
        name.format(f"{usual:,}"),
        *(f"{taken.seconds * 1000:,.0f}" for taken in usages),
        f"{large.seconds / small.seconds:.1f}x",
        f"{sizes[1] / sizes[0]:.1f}x",
        *(f"{taken.megabytes:.0f}" for taken in usages),
    ]


def print_growth(folder: Path, tls: list[str]) -> None:
    rows = (growth_row(*feature, folder / str(i)) for i, feature in enumerate(features(tls)))
    table(["Command", "ms", "At 10x", "Time grew", "Its task grew", "MB", "At 10x"], rows)


def print_start_up(folder: Path) -> None:
    def row(spec: str, name: str) -> list[str]:
        job = of_querent("learn", target_file(spec, folder / name), size=1)
        return [name, f"{statistics.median(usage(job).seconds for _ in range(21)) * 1000:.1f}", "under 20"]

    formula, dfa = "read-once/random:n=4", "dfa/random:n=3"
    files = [(formula, "formula.json"), (formula, "formula.txt"), (dfa, "dfa.dot"), (dfa, "dfa.jff")]
    table(["`querent learn` on a tiny file", "Median ms", "Goal"], (row(*file) for file in files))
