"""What the benchmarks share: starting programs, driving load, and printing tables."""

import json
import os
import subprocess
import tempfile
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

BIN = Path(os.environ.get("QUERENT_BIN", Path(__file__).resolve().parents[1] / "build" / "bin"))


@dataclass
class Listening:
    address: str
    pid: int

    @property
    def port(self) -> str:
        return self.address.rpartition(":")[2]

    def cpu_seconds(self) -> float:
        # Linux's number for the clock of another process's threads.
        return time.clock_gettime(~self.pid << 3 | 2)

    def megabytes(self, field: str = "VmRSS") -> float:
        return int(Path(f"/proc/{self.pid}/status").read_text().split(f"{field}:")[1].split()[0]) / 1024


@contextmanager
def listening(program: str, *arguments: object) -> Iterator[Listening]:
    """Runs a program that prints `listening on ADDRESS`."""
    command = [str(part) for part in (BIN / program, *arguments)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as process:
        try:
            assert process.stdout
            yield Listening(process.stdout.readline().split()[-1], process.pid)
        finally:
            process.terminate()


@contextmanager
def querentd(*arguments: object) -> Iterator[Listening]:
    with listening("querentd", "--listen", "127.0.0.1:0", *arguments) as server:
        yield server


def querent(*arguments: object) -> str:
    command = [str(part) for part in (BIN / "querent", *arguments)]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def learn(target: object, *arguments: object) -> Any:
    """What `querent learn --json` prints, with `wall`: the seconds from start to exit."""
    start = time.perf_counter()
    output = querent("learn", target, "--json", *arguments)
    return {"wall": time.perf_counter() - start, **json.loads(output)}


def line(**fields: object) -> str:
    return json.dumps(fields, separators=(",", ":")) + "\n"


def load(
    server: Listening, opening: str, rounds: Iterable[str], reply_lines: int, seconds: float, pause: int = 0
) -> dict[str, float]:
    """Plays rounds of requests. Gives their number, their times, and the server's `cpu` seconds."""
    with tempfile.NamedTemporaryFile("w") as script:
        script.writelines(piece + "\0" for piece in (opening, *rounds))
        script.flush()
        before = server.cpu_seconds()
        command = [
            str(part) for part in (BIN / "bench-load", server.port, script.name, reply_lines, seconds, pause)
        ]
        output = subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout
        return {**json.loads(output), "cpu": server.cpu_seconds() - before}


def table(heading: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    for row in (heading, ["---"] * len(heading)):
        print("|", " | ".join(row), "|")
    for cells in rows:
        print("|", " | ".join(map(str, cells)), "|", flush=True)
    print()
