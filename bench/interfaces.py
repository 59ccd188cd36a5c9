"""The same MQs through libquerent and the Python client, with and without TLS.

Usage: interfaces.py [SECONDS for each cell]
"""

import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from harness import BIN, listening, querentd, table

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "client" / "python"))

import querent  # noqa: E402

SECONDS = float(sys.argv[1]) if len(sys.argv) > 1 else 1.0
POINTS = 4096


class Work(NamedTuple):
    name: str
    target: str
    length: int
    batch: int


class Route(NamedTuple):
    address: str
    ca: str = ""


WORKS = [
    Work("64 variables, one at a time", "read-once/random:n=64", 64, 1),
    Work("64 variables, batches of 4,096", "read-once/random:n=64", 64, POINTS),
    Work("Words of 20 symbols, one at a time", "dfa/random:n=1000,k=2", 20, 1),
    Work("Words of 20 symbols, batches of 4,096", "dfa/random:n=1000,k=2", 20, POINTS),
]


def through_c(route: Route, work: Work, points: list[str], form: str = "plain") -> tuple[float, str]:
    """The queries a second, and the labels."""
    command = [str(BIN / "bench-library"), work.target, str(work.batch), str(SECONDS), form]
    settings = {"QUERENT_SERVER": route.address, "QUERENT_CA": route.ca}
    rate, labels = subprocess.check_output(command, input="\n".join(points), env=settings, text=True).split()
    return float(rate), labels


def through_python(route: Route, work: Work, points: list[str]) -> tuple[float, str]:
    with querent.Client(route.address, ca=route.ca) as client:
        run = client.open(work.target, seed=1)
        spelling = str.maketrans("01", "".join(run.alphabet) or "01")
        xs = [point.translate(spelling) for point in points]
        start = time.perf_counter()
        while time.perf_counter() - start < SECONDS:
            labels = run.mq_batch(xs) if work.batch > 1 else [run.mq(x) for x in xs]
        return run.counts["mq"] / (time.perf_counter() - start), "".join(map(str, labels))


def measure(work: Work, plain: Route, tls: Route) -> list[str]:
    draw = random.Random(1)
    points = ["".join(draw.choices("01", k=work.length)) for _ in range(POINTS)]
    base, labels = through_c(plain, work, points)
    others = [
        None if work.target.startswith("dfa") else through_c(plain, work, points, "packed"),
        through_c(tls, work, points),
        through_python(plain, work, points),
        through_python(tls, work, points),
    ]
    assert all(other[1] == labels for other in others if other), "the interfaces got different labels"
    return [work.name, f"{base:,.0f}", *(f"{other[0] / base:.2f}x" if other else "" for other in others)]


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        cert, key = f"{folder}/cert.pem", f"{folder}/key.pem"
        request = "openssl req -x509 -newkey ed25519 -nodes -subj /CN=b -addext subjectAltName=IP:127.0.0.1"
        subprocess.run([*request.split(), "-out", cert, "-keyout", key], check=True, capture_output=True)
        secure = ["--listen", "tls:127.0.0.1:0", "--cert", cert, "--key", key]
        with querentd() as plain, listening("querentd", *secure) as tls:
            rows = (measure(work, Route(plain.address), Route(tls.address, cert)) for work in WORKS)
            table(["MQs", "C, a second", "C, packed", "C, TLS", "Python", "Python, TLS"], rows)


if __name__ == "__main__":
    main()
