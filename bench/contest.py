"""A thousand teams at once: MQs a second at 64 variables, in a contest and on a lab's server.

The contest's folder is made under TMPDIR, which should be on a real disk.
"""

import csv
import json
import random
import resource
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from typing import NamedTuple

from harness import BIN, line, listening, table

TEAMS, REPEATS = 1000, 5
SPEC = "read-once/random:n=64"
# The form, the MQs in a request, and the requests of each team.
LOADS = [("x", 1, 60), ("xs", 64, 40), ("xs", 1024, 6), ("packed", 1024, 20)]


class Timing(NamedTuple):
    wall: float
    cpu: float


def output(*command: object) -> str:
    return subprocess.run(
        [str(part) for part in command], check=True, stdout=subprocess.PIPE, text=True
    ).stdout


def batch(form: str, size: int) -> str:
    xs = [f"{random.getrandbits(64):064b}" for _ in range(size)]
    return line(op="mq", **{form: {"x": xs[0], "xs": xs, "packed": random.randbytes(8 * size).hex()}[form]})


def prepare(folder: Path) -> None:
    output(BIN / "querentd", "contest", "init", folder / "cup")
    rules = {"name": "Benchmark", "tasks": [{"name": "t", "target": SPEC}]}
    (folder / "cup/contest.json").write_text(json.dumps(rules))
    (folder / "roster.csv").write_text("team\n" + "".join(f"team {i}\n" for i in range(TEAMS)))
    rows = output(BIN / "querentd", "contest", "import", folder / "cup", folder / "roster.csv").splitlines()
    tokens = [row["token"] for row in csv.DictReader(rows)]
    (folder / "tokens").write_text("".join(f"team{i} {token}\n" for i, token in enumerate(tokens)))
    (folder / "hellos").write_text("".join(line(op="hello", token=token) for token in tokens))


def play(folder: Path, channel: str, opening: str, batches: list[str], rounds: int, *flags: object) -> Timing:
    (folder / "requests").write_text(opening + "".join(batches))
    address = "127.0.0.1:0"
    if channel == "tls":
        address = f"tls:{address}"
        flags += ("--cert", folder / "cup/cert.pem", "--key", folder / "cup/key.pem")
    with listening("querentd", "--listen", address, *flags) as server:
        command = [BIN / "bench-crowd", server.port, channel, folder / "hellos", folder / "requests", rounds]
        with subprocess.Popen([str(part) for part in command], stdout=subprocess.PIPE) as crowd:
            assert crowd.stdout and crowd.stdout.readline()
            before = server.cpu_seconds()
            return Timing(float(crowd.stdout.readline()), server.cpu_seconds() - before)


def measure(channel: str, batches: list[str], rounds: int) -> tuple[Timing, Timing]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        prepare(folder)
        lab = play(
            folder, channel, line(op="open", target=SPEC), batches, rounds, "--tokens", folder / "tokens"
        )
        return play(
            folder, channel, line(op="open", target="t"), batches, rounds, "--contest", folder / "cup"
        ), lab


def rows() -> Iterator[list[object]]:
    for channel in ("tls", "plain"):
        for form, size, rounds in LOADS:
            batches = [batch(form, size) for _ in range(16)]
            pairs = [measure(channel, batches, rounds) for _ in range(REPEATS)]
            rates = [TEAMS * rounds * size / median(each.wall for each in side) for side in zip(*pairs)]
            yield [
                channel,
                f"`{form}`",
                size,
                *(f"{rate:,.0f}" for rate in rates),
                f"{median(lab.wall / contest.wall for contest, lab in pairs):.2f}",
                f"{median(lab.cpu / contest.cpu for contest, lab in pairs):.2f}",
            ]


def main() -> None:
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
    table(
        [
            f"{TEAMS:,} teams",
            "Form",
            "MQs a request",
            "Contest, MQs/s",
            "Lab, MQs/s",
            "Ratio",
            "By the server's CPU time",
        ],
        rows(),
    )


if __name__ == "__main__":
    main()
