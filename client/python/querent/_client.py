"""A connection to a server, and the order of a run's requests on it."""

from __future__ import annotations

import os
import time
from collections.abc import Iterable, Mapping
from typing import Any

from ._connection import Connection, Endpoint, Reply, encode
from ._run import Run
from .errors import BadSetting, ConnectionLost, NoRun, Unavailable

DEFAULT_ADDRESS = "127.0.0.1:8950"


def _setting(given: str | None, variable: str) -> str | None:
    value = os.environ.get(variable, "") if given is None else given
    return value.strip() or None


class Client:
    """A connection to a Querent server. It has one open run at most, and serves one thread at a time.

    `address`, `token`, `pin` and `ca` default to QUERENT_SERVER, QUERENT_TOKEN, QUERENT_PIN and QUERENT_CA.
    `timeout` bounds the wait for each reply. In a contest it tries to reconnect for `patience` seconds.
    """

    def __init__(
        self,
        address: str | None = None,
        *,
        token: str | None = None,
        pin: str | None = None,
        ca: str | os.PathLike[str] | None = None,
        timeout: float | None = None,
        patience: float = 60,
    ) -> None:
        if not pin and not ca:
            pin, ca = _setting(None, "QUERENT_PIN"), _setting(None, "QUERENT_CA")
        address = _setting(address, "QUERENT_SERVER") or DEFAULT_ADDRESS
        self._endpoint = Endpoint(address, pin, os.fspath(ca) if ca else None)
        if (pin or ca) and not address.startswith("tls:"):
            raise BadSetting(f"a pin or a CA file is for TLS, so write tls:{address}")
        self._token = _setting(token, "QUERENT_TOKEN")
        self._timeout = timeout
        self._patience = patience
        self._run: Run | None = None
        self._in_contest = False
        self._connect()

    def _connect(self) -> None:
        self._connection = Connection(self._endpoint, self._timeout)
        if not self._token:
            return  # a server with tokens refuses a `hello` without one, but still honours a ticket
        try:
            if not self._connection.is_private:
                raise BadSetting(f"a token would travel unencrypted; write tls:{self._endpoint.address}")
            self._in_contest = "contest" in self.request("hello", token=self._token).get("features", ())
        except BaseException:
            self._connection.close()
            raise

    def request(self, op: str, **fields: Any) -> Reply:
        """Any operation of the protocol. Fields that are None are left out."""
        if op in ("open", "close", "submit"):
            self._run = None
        given = {name: value for name, value in fields.items() if value is not None}
        line = encode({"op": op, **given}) + "\n"
        try:
            return self._connection.exchange(line)
        except ConnectionLost:
            # A contest's `open` finds the same run when it is asked again.
            if not self._in_contest or self._run or op not in ("open", "targets"):
                raise
        return self._repeat(line)

    def targets(self) -> list[dict[str, Any]]:
        """What the server hosts: each has a `name`, a `class` and its `queries`."""
        return list(self.request("targets")["targets"])

    def open(
        self,
        target: str | None = None,
        *,
        strategy: str | None = None,
        seed: str | int | None = None,
        queries: Iterable[str] | None = None,
        budget: Mapping[str, int] | None = None,
        **terms: Any,
    ) -> Run:
        """Starts or resumes a run on a hosted name, a spec, a task or a ticket (default: QUERENT_TICKET)."""
        target = target or _setting(None, "QUERENT_TICKET")
        if not target:
            raise BadSetting("name a target, or set QUERENT_TICKET")
        opened = self.request(
            "open",
            target=target,
            strategy=strategy,
            seed=None if seed is None else str(seed),
            queries=None if queries is None else list(queries),
            budget=None if budget is None else dict(budget),
            **terms,
        )
        self._run = Run(self, opened)
        return self._run

    def _exchange(self, run: Run, line: str) -> Reply:
        if self._run is not run:
            raise NoRun("this run has ended, or its connection has opened another")
        try:
            return self._connection.exchange(line)
        except (ConnectionLost, Unavailable):
            if not run.resumable:
                raise
        # The line carries its `seq`, so the server counts it once however often it arrives.
        return self._repeat(line, run)

    def _repeat(self, line: str, run: Run | None = None) -> Reply:
        deadline = time.monotonic() + self._patience
        pause = 0.05
        while True:
            try:
                self._connection.close()
                self._connect()
                if run:
                    self.request("resume", run=run.id)
                return self._connection.exchange(line)
            except (ConnectionLost, Unavailable):
                if time.monotonic() + pause > deadline:
                    raise
            time.sleep(pause)
            pause = min(2 * pause, 2)

    def close(self) -> None:
        self._run = None
        self._in_contest = False  # so that it stays closed
        self._connection.close()

    def __enter__(self) -> Client:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
