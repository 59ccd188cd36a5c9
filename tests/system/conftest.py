"""Fixtures for the tests that drive the real programs."""

from contextlib import ExitStack

import pytest

pytest.register_assert_rewrite("harness", "contests")

from contests import Contest  # noqa: E402
from harness import Server, make_certificate, write_json  # noqa: E402

HOSTED = {
    "f": {"class": "read-once", "n": 4, "formula": "(x1 & !x3) | x4"},
    "monotone": {"class": "monotone-read-once", "n": 5, "formula": "(x1 | x2) & x3 | x5"},
    "odd-b": {"class": "dfa", "alphabet": ["a", "b"], "start": 0, "accept": [1], "delta": [[0, 1], [1, 0]]},
}


@pytest.fixture
def serve():
    """Starts servers, with the arguments of harness.Server. Each must exit cleanly after the test."""
    with ExitStack() as servers:
        yield lambda *arguments, **options: servers.enter_context(Server(*arguments, **options))


@pytest.fixture
def targets(tmp_path):
    """A folder that holds the HOSTED targets."""
    for name, target in HOSTED.items():
        write_json(tmp_path / "targets" / f"{name}.json", target)
    return tmp_path / "targets"


@pytest.fixture
def server(serve, targets):
    """A server on a free port that hosts `targets`."""
    return serve("--targets", targets)


@pytest.fixture
def client(server):
    """A raw connection to `server`."""
    return server.connect()


@pytest.fixture(scope="session")
def certificate(tmp_path_factory):
    """The paths of a self-signed certificate for localhost and 127.0.0.1, and of its key."""
    return make_certificate(tmp_path_factory.mktemp("tls"))


@pytest.fixture
def cup(tmp_path):
    """A contest as `init` leaves it."""
    with Contest(tmp_path / "cup") as contest:
        yield contest
