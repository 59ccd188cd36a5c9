"""Tokens, TLS and tickets."""

import shutil
import signal
import ssl
import time

import pytest
from harness import make_certificate, querentd

TOKEN, OTHER_TOKEN = "first-token-of-the-test", "second-token-of-the-test"


@pytest.fixture
def tokens(tmp_path):
    path = tmp_path / "tokens.txt"
    path.write_bytes(f"\ufeff# the lab\r\nfirst group\t{TOKEN} \r\n\r\n{OTHER_TOKEN}".encode())
    return path


@pytest.fixture
def guarded(serve, targets, tokens):
    return serve("--targets", targets, "--tokens", tokens)


def member(server, token=TOKEN, **options):
    client = server.connect(**options)
    client.ok("hello", token=token)
    return client


def reload(server):
    before = server.log.count("reloaded")
    server.process.send_signal(signal.SIGHUP)
    while server.log.count("reloaded") == before:
        time.sleep(0.01)


@pytest.mark.parametrize(
    "request_",
    [
        {"op": "hello"},
        {"op": "hello", "token": TOKEN[:-1]},
        {"op": "targets"},
        {"op": "open", "target": "f"},
        {"op": "open", "target": "absent"},
        {"op": "issue", "target": "f"},
        {"op": "mq", "x": "1000"},
        {"op": "hello", "token": "x" * 20_000},
    ],
)
def test_a_stranger_is_refused_and_dropped(guarded, request_):
    client = guarded.connect()
    client.send(request_, {"op": "hello", "token": TOKEN})
    assert client.receive()["error"]["code"] == "unauthorized"
    assert client.receive() is None


def test_members_are_known_by_name_and_tokens_stay_out_of_the_log(guarded):
    assert guarded.connect().ok("hello", token=OTHER_TOKEN)["name"] == "line 4"
    member(guarded).ok("open", target="f")
    guarded.stop()
    assert '"client":"first group"' in guarded.log and TOKEN not in guarded.log


def test_sighup_revokes_a_token_on_live_connections(guarded, tokens):
    revoked, kept = member(guarded), member(guarded, OTHER_TOKEN)
    tokens.write_text("short")
    reload(guarded)
    revoked.ok("targets")
    tokens.write_text(f"\n\n\n{OTHER_TOKEN}\n")
    reload(guarded)
    assert revoked.receive()["error"]["code"] == "unauthorized" and revoked.receive() is None
    kept.ok("targets")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("abc", "at least 16"),
        (f"a {TOKEN}\nb {TOKEN}", "line 2"),
        ("0f" * 16 + " a-rather-long-name", "name first"),
    ],
)
def test_a_faulty_tokens_file_names_its_cause(tokens, text, cause):
    tokens.write_text(text)
    assert cause in querentd("--tokens", tokens, status=2).stderr


def test_listening_beyond_loopback_needs_tls_and_tokens(tokens, certificate):
    tls = ["--cert", certificate[0], "--key", certificate[1]]
    assert "TLS" in querentd("--listen", "0.0.0.0:0", "--tokens", tokens, status=2).stderr
    assert "tokens" in querentd("--listen", "tls:0.0.0.0:0", *tls, status=2).stderr
    assert "no address would use" in querentd("--listen", "127.0.0.1:0", *tls, status=2).stderr


def test_tls_carries_large_requests_and_replies(serve, targets, tokens, certificate):
    cert, key = certificate
    server = serve(
        "--targets", targets, "--tokens", tokens, "--cert", cert, "--key", key, listen="tls:127.0.0.1:0"
    )
    client = member(server, tls=ssl.create_default_context(cafile=cert))
    client.ok("open", target="f")
    assert client.ok("mq", xs=["1000", "0010"] * 30_000)["ys"] == "10" * 30_000
    client.ok("open", target="dfa/residue:n=200001")
    assert (
        len(client.ok("submit", h={"start": 0, "accept": [], "delta": [[0, 0]]})["target"]["delta"])
        == 200_001
    )

    plain = server.connect()
    plain.send({"op": "hello", "token": TOKEN})
    assert b"ok" not in plain.socket.recv(4096)


def test_sighup_renews_the_certificate(serve, certificate, tmp_path):
    cert, key = (shutil.copy(path, tmp_path) for path in certificate)
    server = serve("--cert", cert, "--key", key, listen="tls:127.0.0.1:0")
    old = server.connect(tls=ssl.create_default_context(cafile=cert))
    make_certificate(tmp_path)
    reload(server)
    server.connect(tls=ssl.create_default_context(cafile=cert)).ok("hello")
    old.ok("hello")


def test_a_ticket_gives_one_run_on_its_issuers_terms(guarded):
    issuer, holder = member(guarded), guarded.connect()
    terms = {"target": "read-once/random:n=6", "seed": 3, "strategy": "last", "budget": {"mq": 2}}
    issuer.ok("open", **terms)
    formula = issuer.ok("submit", h="0")["target"]["formula"]
    ticket = issuer.ok("issue", **terms)["ticket"]

    for field, value in {"seed": 1, "strategy": "first", "budget": {}, "definition": {}}.items():
        assert field in holder.refused("not_allowed", "open", target=ticket, **{field: value})
    assert holder.ok("open", target=ticket)["strategy"] == "last"
    guarded.connect().refused("not_allowed", "open", target=ticket)
    holder.ok("mq", x="000000")
    holder.refused("budget_exhausted", "mq", xs=["000000"] * 2)
    assert set(holder.ok("submit", h=formula)) == {"ok", "correct", "counts"}
    holder.refused("unauthorized", "open", **terms)

    member(guarded).refused("unknown_target", "result", ticket=ticket)
    result = issuer.ok("result", ticket=ticket)
    assert [result[key] for key in ("state", "correct", "exhausted", "size")] == ["submitted", True, True, 6]
    assert result["counts"]["mq"] == 1 and ticket not in guarded.log
    issuer.refused("unknown_target", "result", ticket=ticket)


def test_a_holder_cannot_read_its_own_result(server, client):
    holder = server.connect()
    holder.ok("open", target=client.ok("issue", target="dfa/random:n=9")["ticket"])
    holder.refused("not_allowed", "result")


def test_reading_a_result_or_leaving_withdraws_a_ticket(server):
    issuer, holder = server.connect(), server.connect()
    definition = {"class": "read-once", "n": 1, "formula": "x1"}
    unused, live, orphan = (issuer.ok("issue", target="t", definition=definition)["ticket"] for _ in range(3))
    assert issuer.ok("result", ticket=unused)["state"] == "unused"
    holder.refused("unknown_target", "open", target=unused)
    holder.ok("open", target=live)
    assert issuer.ok("result", ticket=live)["state"] == "left"
    holder.refused("no_run", "mq", x="1")

    holder.ok("open", target=orphan)
    issuer.close()
    while (reply := holder.ask("mq", x="1"))["ok"]:
        pass
    assert reply["error"]["code"] == "no_run"
