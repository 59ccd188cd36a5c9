"""The client's end of the wire: TLS, tokens, large batches, and servers that misbehave or vanish."""

import hashlib
import socket
import ssl

import pytest
from harness import learn, make_certificate, querent
from relays import listener, relay

TOKEN = "0123456789abcdef0123"
SPEC = "read-once/random:n=6"


@pytest.fixture
def tokens(tmp_path):
    (tmp_path / "tokens").write_text(TOKEN + "\n")
    return tmp_path / "tokens"


@pytest.fixture
def secure(serve, certificate, tokens):
    return serve(
        "--cert", certificate[0], "--key", certificate[1], "--tokens", tokens, listen="tls:127.0.0.1:0"
    )


def test_tls_is_trusted_by_ca_or_by_pin_and_not_otherwise(secure, certificate, tokens):
    flags = ["--server", secure.address, "--token-file", tokens]
    pin = hashlib.sha256(ssl.PEM_cert_to_DER_cert(certificate[0].read_text())).hexdigest()
    assert learn(SPEC, *flags, "--ca", certificate[0])["correct"]
    assert learn(SPEC, *flags, env={"QUERENT_PIN": f"sha256:{pin}"})["correct"]
    assert "not trusted" in querent("learn", SPEC, *flags, status=3).stderr
    assert "does not match" in querent("learn", SPEC, *flags, "--pin", pin[::-1], status=3).stderr
    plain = secure.address.removeprefix("tls:")
    assert "tls:" in querent("learn", SPEC, "--server", plain, status=3).stderr
    assert "only with TLS" in querent("learn", SPEC, "--server", plain, "--pin", pin, status=2).stderr


def test_a_certificate_for_another_host_is_refused(serve, tmp_path):
    cert, key = make_certificate(tmp_path, "DNS:other.invalid")
    server = serve("--cert", cert, "--key", key, listen="tls:127.0.0.1:0")
    assert "mismatch" in querent("learn", SPEC, "--server", server.address, "--ca", cert, status=3).stderr


def test_a_token_is_checked_and_never_recorded(serve, tokens, tmp_path):
    flags = ["--server", serve("--tokens", tokens).address]
    (tmp_path / "mine").write_bytes(b"\xef\xbb\xbf" + TOKEN.encode() + b"\r\n")
    assert learn(SPEC, *flags, "--token-file", tmp_path / "mine", "--transcript", tmp_path / "t.jsonl")[
        "correct"
    ]
    assert TOKEN not in (tmp_path / "t.jsonl").read_text()
    assert "token" in querent("learn", SPEC, *flags, status=2).stderr
    assert "token" in querent("learn", SPEC, *flags, env={"QUERENT_TOKEN": TOKEN[::-1]}, status=2).stderr


def test_a_token_stays_home_without_tls():
    heard = []
    with listener(lambda connection: heard.append(connection.recv(100))) as address:
        # This is no loopback address, yet it would reach the listener.
        beyond = address.replace("127.0.0.1", "0.0.0.0")
        done = querent("learn", SPEC, "--server", beyond, env={"QUERENT_TOKEN": TOKEN}, status=2)
    assert "in the clear" in done.stderr and not heard


@pytest.mark.parametrize("tls", [False, True])
def test_a_batch_past_the_limit_goes_in_parts(server, secure, certificate, tokens, tls):
    flags = [secure.address, "--ca", certificate[0], "--token-file", tokens] if tls else [server.address]
    result = learn("read-once/random:n=800", "--learner", "rp", "--seed", "1", "--server", *flags)
    assert result["correct"] and result["counts"]["rp"] > 4 * 65536


def test_replies_stay_in_step_after_a_part_is_refused():
    result = learn(
        "read-once/random:n=800", "--learner", "rp", "--seed", "1", "--budget", "rp=100000", status=1
    )
    assert result["outcome"] == "budget" and 0 < result["counts"]["rp"] <= 100000


def test_a_server_that_is_not_there():
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{deaf.getsockname()[1]}"
        assert address in querent("learn", SPEC, "--server", address, status=3).stderr


@pytest.mark.parametrize("reply", [b"", b"HTTP/1.1 400 \x1b[2J\r\n", b"[]\n", b'{"ok":true}\n', b'{"ok":tr'])
def test_a_server_that_talks_nonsense(reply):
    with listener(lambda connection: connection.recv(999) and connection.sendall(reply)) as address:
        assert "\x1b" not in querent("learn", SPEC, "--server", address, status=3).stderr


def test_a_server_that_hangs_up_during_a_large_batch(server):
    with relay(server.address, lambda request: len(request.get("sets", [])) > 10000) as address:
        result = learn("read-once/random:n=800", "--learner", "rp", "--server", address, status=3)
    assert (result["outcome"], result["correct"], result["counts"]) == ("error", False, None)
