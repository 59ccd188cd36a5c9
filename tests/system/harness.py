"""Drives the real programs: a server process, a raw JSON-lines client, and the command line.

QUERENT_BIN names the folder that holds the programs (default: build/bin).
"""

import json
import os
import selectors
import shutil
import signal
import socket
import subprocess
import tempfile
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
BIN = Path(os.environ.get("QUERENT_BIN", ROOT / "build" / "bin")).resolve()
QUERENT = BIN / "querent"
QUERENTD = BIN / "querentd"

# Only ever reached by a hang, so it is generous enough for sanitizers on a busy machine.
PATIENCE = 180

SANITIZER_MARKS = ("Sanitizer", "runtime error:")


def environment(extra=None):
    """This process's environment without the user's Querent settings, and with `extra`."""
    kept = {name: value for name, value in os.environ.items() if not name.startswith("QUERENT_")}
    # G_SLICE lets the sanitizers see GLib's blocks.
    return {**kept, "G_SLICE": "always-malloc", **{name: str(value) for name, value in (extra or {}).items()}}


def missing(what):
    """Skips the test for want of an optional tool. CI installs them all, so there it fails instead."""
    if os.environ.get("QUERENT_NO_SKIPS"):
        pytest.fail(f"{what} is not installed")
    pytest.skip(f"{what} is not installed")


def need(program):
    """The path of an optional program, such as chromium or sbatch."""
    return shutil.which(program) or missing(program)


def run(*command, status=0, input="", env=None, cwd=None, timeout=PATIENCE):
    """Runs a program to its end and checks its exit status (any, if None). Gives the CompletedProcess."""
    done = subprocess.run(
        [str(part) for part in command],
        input=input,
        env=environment(env),
        cwd=cwd,
        capture_output=True,
        encoding="utf-8",
        errors="surrogateescape",
        timeout=timeout,
    )
    assert not any(mark in done.stderr for mark in SANITIZER_MARKS), done.stderr
    assert status in (None, done.returncode), f"exit {done.returncode}\n{done.stdout}\n{done.stderr}"
    return done


def querent(*arguments, **options):
    """`run` for querent."""
    return run(QUERENT, *arguments, **options)


def querentd(*arguments, **options):
    """`run` for a querentd command that ends by itself."""
    return run(QUERENTD, *arguments, **options)


def learn(target, *arguments, **options):
    """What `querent learn --json` prints, parsed."""
    return json.loads(querent("learn", target, "--json", *arguments, **options).stdout)


def write_json(path, value):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(value), encoding="utf-8")
    return path


def make_certificate(folder, names="DNS:localhost,IP:127.0.0.1"):
    """Writes a self-signed certificate and its key into `folder`, and gives their paths."""
    cert, key = folder / "cert.pem", folder / "key.pem"
    request = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -subj /CN=querent"
    run(*request.split(), "-addext", f"subjectAltName={names}", "-out", cert, "-keyout", key)
    return cert, key


def dial(address):
    """A plain socket connected to `host:port`, `tls:host:port` or `unix:PATH`."""
    if address.startswith("unix:"):
        connection = socket.socket(socket.AF_UNIX)
        connection.settimeout(PATIENCE)
        connection.connect(address.removeprefix("unix:"))
        return connection
    host, _, port = address.removeprefix("tls:").rpartition(":")
    connection = socket.create_connection((host.strip("[]"), int(port)), timeout=PATIENCE)
    connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return connection


class Client:
    """JSON lines on a socket, sharing no code with the project's own clients. `tls` is an SSLContext."""

    def __init__(self, address, tls=None):
        self.socket = dial(address)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_hostname="localhost")
        self.lines = self.socket.makefile("rb")

    def send(self, *requests):
        """Sends requests in one write: bytes as they are, and any other value as a line of JSON."""
        lines = (r if isinstance(r, bytes) else json.dumps(r).encode() + b"\n" for r in requests)
        self.socket.sendall(b"".join(lines))

    def receive(self):
        """The next reply, or None once the server has closed the connection."""
        try:
            line = self.lines.readline()
        except ConnectionResetError:
            return None
        return json.loads(line) if line else None

    def ask(self, op, **fields):
        """The reply to one request, whatever it is."""
        self.send({"op": op, **fields})
        return self.receive()

    def ok(self, op, **fields):
        """The reply to a request that must succeed."""
        reply = self.ask(op, **fields)
        assert reply and reply["ok"], reply
        return reply

    def refused(self, code, op, **fields):
        """The message for a request that must fail with `code`."""
        reply = self.ask(op, **fields)
        assert reply and not reply["ok"] and reply["error"]["code"] == code, reply
        return reply["error"]["message"]

    def close(self):
        self.lines.close()
        self.socket.close()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()


class Server:
    """A querentd process. `listen` is one address or several; `popen` goes to subprocess.Popen."""

    def __init__(self, *arguments, listen="127.0.0.1:0", env=None, program=QUERENTD, **popen):
        wanted = [listen] if isinstance(listen, str) else listen
        flags = [part for address in wanted for part in ("--listen", address)]
        self._log = tempfile.NamedTemporaryFile(prefix="querentd-", suffix=".log")
        self._clients = []
        self._stopped = False
        self.process = subprocess.Popen(
            [str(part) for part in (program, *flags, *arguments)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._log,
            bufsize=0,
            env=environment(env),
            **popen,
        )
        try:
            self.addresses = [self._read_address() for _ in wanted]
        except BaseException:
            self.kill()
            raise
        self.address = self.addresses[0]

    def read_line(self):
        """The next line of the server's standard output."""
        with selectors.DefaultSelector() as selector:
            selector.register(self.process.stdout, selectors.EVENT_READ)
            assert selector.select(PATIENCE), f"querentd printed nothing\n{self.log}"
        return self.process.stdout.readline().decode().rstrip("\n")

    def _read_address(self):
        line = self.read_line()
        assert line.startswith("listening on "), f"{line}\n{self.log}"
        return line.removeprefix("listening on ")

    @property
    def log(self):
        """All that the server has written to standard error."""
        return Path(self._log.name).read_text(errors="replace")

    def connect(self, address=None, tls=None):
        """A new Client, which is closed when the server stops."""
        self._clients.append(Client(address or self.address, tls))
        return self._clients[-1]

    def stop(self):
        """Sends SIGTERM and requires a clean exit, which under a sanitizer means that it found nothing."""
        self._end(signal.SIGTERM, 0)

    def kill(self):
        """Ends the server as a crash would."""
        self._end(signal.SIGKILL, None)

    def _end(self, signal_number, status):
        if self._stopped:
            return
        self._stopped = True
        self.process.send_signal(signal_number)
        for client in self._clients:
            client.close()
        try:
            self.process.wait(PATIENCE)
        finally:
            self.process.kill()
            self.process.stdin.close()
            self.process.stdout.close()
        assert not any(mark in self.log for mark in SANITIZER_MARKS), self.log
        assert status in (None, self.process.returncode), f"exit {self.process.returncode}\n{self.log}"

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()
