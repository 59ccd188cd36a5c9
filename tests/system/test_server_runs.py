"""Runs, their counts and their secrets, over a real socket."""

import json
import random
import signal
import socket

import pytest
from harness import querentd, write_json

TRUE_POINT = {"op": "mq", "x": "1000"}


def counts(reply, *kinds):
    return [reply["counts"][kind] for kind in kinds]


def test_pipelined_replies_keep_their_order_across_the_pool(client):
    generator = random.Random(1)
    batches = [
        [f"{generator.getrandbits(4):04b}" for _ in range(size)] for size in (1, 30_000, 2, 9_000, 0) * 3
    ]
    client.ok("open", target="f")
    client.send(*({"op": "mq", "id": i, "xs": xs} for i, xs in enumerate(batches)))
    for i, xs in enumerate(batches):
        labels = "".join(str(int((x[0] == "1" and x[2] == "0") or x[3] == "1")) for x in xs)
        assert client.receive() == {"id": i, "ok": True, "ys": labels}
    assert counts(client.ok("close"), "mq", "requests") == [sum(map(len, batches)), 12]


@pytest.mark.parametrize("identifier", [0, -7, 999_999_999_999_999, "", 'a"é\n'])
def test_an_id_comes_back_on_answers_and_refusals(client, identifier):
    assert client.ok("hello", id=identifier)["id"] == identifier
    assert client.ask("mq", x="1", id=identifier)["id"] == identifier
    assert client.ask("nonsense", id=identifier)["id"] == identifier


@pytest.mark.parametrize("identifier", [1.5, 10**15, None, [1], "x" * 300])
def test_any_other_id_is_refused(client, identifier):
    assert "id must be" in client.refused("bad_request", "hello", id=identifier)


@pytest.mark.parametrize(
    "opening",
    [
        {"op": "open", "target": "nothing"},
        {"op": "open", "target": "f", "stratgy": "first"},
        {"op": "open", "target": "f", "id": 1.5},
        {"op": "open", "target": "read-once/random:n=0"},
        b'{"op" : "open", "target": "\xff"}\n',
        b'{"op":"open","target":"f"\n',
    ],
)
def test_a_refused_open_still_leaves_the_run(client, opening):
    client.ok("open", target="f")
    client.send(opening, TRUE_POINT)
    assert not client.receive()["ok"]
    assert client.receive()["error"]["code"] == "no_run"


@pytest.mark.parametrize(
    "line",
    [b"[1]\n", b"{}\n", b'{"op":7}\n', b'{"op":"mq","x":["open"\n', b'{"op":"mq","x":"1000","x":"1000"}\n'],
)
def test_other_bad_lines_cost_the_run_nothing(client, line):
    client.ok("open", target="f")
    client.send(line, TRUE_POINT)
    assert not client.receive()["ok"]
    assert client.receive()["y"] == 1
    assert counts(client.ok("close"), "mq", "requests") == [1, 1]


def test_submit_and_close_end_a_run_and_an_equal_eq_does_not(client):
    for ending in ({"op": "close"}, {"op": "submit", "h": "x1"}):
        client.ok("open", target="f")
        assert client.ok("eq", h="x4 | x1 & !x3")["equal"]
        assert client.ok(**ending)["counts"]["eq"] == 1
        client.refused("no_run", **TRUE_POINT)
        client.refused("no_run", "submit", h="x1")
        client.refused("no_run", "close")


def test_a_run_allows_only_the_queries_it_named(client):
    assert client.ok("open", target="f", queries=["eq"])["queries"] == ["eq"]
    assert "allows eq" in client.refused("not_allowed", **TRUE_POINT)
    client.refused("not_allowed", "open", target="odd-b", queries=["rp"])


def test_seq_must_count_up_and_a_refusal_does_not_use_one(client):
    client.ok("open", target="f")
    assert "next in this run is 1" in client.refused("bad_request", **TRUE_POINT, seq=2)
    client.refused("bad_query", "mq", x="1", seq=1)
    client.ok(**TRUE_POINT, seq=1)
    client.refused("bad_request", **TRUE_POINT, seq=1)
    assert client.ok("submit", h="x1", seq=2)["counts"]["mq"] == 1


def test_a_hosted_target_is_never_shown_or_measured(client):
    for listed in client.ok("targets")["targets"]:
        assert set(listed) <= {"name", "class", "n", "alphabet", "queries"}
    client.ok("open", target="f", seed=1)
    assert set(client.ok("submit", h="x1")) == {"ok", "correct", "counts"}
    client.refused("not_allowed", "result")


def test_a_drawn_seed_is_revealed_and_draws_the_same_target_again(client):
    def revealed(**terms):
        client.ok("open", target="read-once/random:n=30", **terms)
        return client.ok("submit", h="0")

    first = revealed()
    assert revealed(seed=first["seed"])["target"] == first["target"] != revealed()["target"]
    assert revealed(seed=12)["target"] == revealed(seed="12")["target"]


def test_the_log_has_a_line_for_each_run_and_no_secret(server, client):
    client.ok("open", target="read-once/random:n=9", seed="sesame")
    formula = client.ok("submit", h="0")["target"]["formula"]
    client.ok("open", target="f")
    client.ok(**TRUE_POINT)
    client.ok("open", target="f")
    client.ok("submit", h="x4 | x1 & !x3")
    client.ok("open", target="odd-b")
    server.stop()
    entries = [json.loads(line) for line in server.log.splitlines()]
    assert [(e["outcome"], e["counts"]["mq"]) for e in entries] == [
        ("wrong", 0),
        ("left", 1),
        ("correct", 0),
        ("left", 0),
    ]
    assert not any(secret in server.log for secret in ("sesame", formula, "x4"))


def test_the_last_line_needs_no_line_end(client):
    client.send({"op": "open", "target": "f"}, json.dumps(TRUE_POINT).encode())
    client.socket.shutdown(socket.SHUT_WR)
    assert [client.receive()["ok"], client.receive()["y"], client.receive()] == [True, 1, None]


def test_sigterm_answers_what_has_arrived(server, client):
    slow = {"op": "open", "target": "dfa/random:n=200000"}
    client.send({"op": "hello"}, slow, {"op": "mq", "x": []})
    assert client.receive()["ok"]
    server.process.send_signal(signal.SIGTERM)
    assert [client.receive()["ok"], client.receive()["ok"], client.receive()] == [True, True, None]
    assert server.process.wait() == 0


def test_targets_are_named_by_their_path_and_strays_are_skipped(serve, tmp_path):
    target = {"class": "read-once", "n": 1, "formula": "x1"}
    for name in ("a/b.c.json", "UPPER.JSON", "10:30.json", ".hidden.json", ".git/x.json"):
        write_json(tmp_path / "t" / name, target)
    for name in ("about.md", "README.txt"):
        (tmp_path / "t" / name).write_text("not a target")
    lone = write_json(tmp_path / "lone.json", target)
    listed = serve("--targets", f"{tmp_path}/t/", "--targets", lone).connect().ok("targets")["targets"]
    assert [entry["name"] for entry in listed] == ["10_30", "UPPER", "a/b.c", "lone"]


def test_a_server_that_cannot_start_says_why(server, targets, tmp_path):
    broken = write_json(tmp_path / "broken.json", {"class": "read-once", "n": 2, "formula": "x1 & x1"})
    for arguments, cause in [
        (["--targets", broken], "broken.json"),
        (["--targets", tmp_path / "absent"], "No such file"),
        (["--targets", targets, "--targets", targets / "f.json"], "already hosted"),
        (["--listen", server.address], "in use"),
        (["--listen", "8950"], "8950"),
        (["--lisen", "x"], "--lisen"),
    ]:
        assert cause in querentd(*arguments, status=2).stderr


def test_a_killed_servers_socket_file_is_reused_and_a_live_ones_is_not(serve, tmp_path):
    address = f"unix:{tmp_path}/s"
    first = serve(listen=address)
    assert "in use" in querentd("--listen", address, status=2).stderr
    assert first.connect().ok("hello")["protocol"] == 1
    first.kill()
    assert serve(listen=address).connect().ok("hello")["protocol"] == 1
