"""The Python client against a real server."""

import hashlib
import itertools
import random
import re
import socket
import ssl
import sys
import threading

import pytest
import querent
from contests import SECRET_FILE, Contest, file_task
from harness import ROOT, querentd, run
from relays import relay

ODD_B = {"start": 0, "accept": [1], "delta": [[0, 1], [1, 0]]}


@pytest.fixture(autouse=True)
def no_settings(monkeypatch):
    for name in ("SERVER", "TOKEN", "TICKET", "PIN", "CA"):
        monkeypatch.delenv(f"QUERENT_{name}", raising=False)


@pytest.fixture
def python(server):
    with querent.Client(server.address) as connected:
        yield connected


def test_a_formula_is_queried_and_the_counts_are_the_servers(python):
    assert "f" in [target["name"] for target in python.targets()]
    f = python.open("f")
    assert (f.target_class, f.n, f.strategy) == ("read-once", 4, "first")
    points = list(itertools.product([0, 1], repeat=4))
    assert f.mq_batch(points) == [(a and not c) or d for a, _, c, d in points]
    assert (f.mq("1000"), f.mq([True, False, True, False]), f.mq_batch([])) == (1, 0, [])
    assert (f.rp({1, -3}), f.rp_batch([[1, 4], [], [4]])) == (1, [0, 1, 1])
    assert f.eq("x4") == ("1000", 1)
    assert f.eq("x4 | x1 & !x3") is None
    tally = {name: count for name, count in f.counts.items() if count}
    verdict = f.submit("x4 | x1 & !x3")
    assert verdict and tally.items() <= verdict.counts.items()
    assert (tally["mq"], tally["eq"], tally["rp"], tally["requests"]) == (18, 2, 4, 7)
    assert not python.open("f").submit("x4")


def test_the_other_kinds_of_query(python):
    def truth(x):
        return int((x[0] == "1" and x[2] == "0") or x[3] == "1")

    f = python.open("f", seed=1, distribution="product:p=0.3")
    assert f.subset("x4") is None and f.superset("x4").x in ("1000", "1100")
    assert (f.ci([4], 0), f.ci_batch([[4], [3, -4]], True)) == (0, [1, 0])
    examples = f.ex(50)
    assert len(examples) == 50 and all(y == truth(x) for x, y in examples)
    labels = [truth(x) for x in f.show(10)]
    assert f.predict(label ^ (i == 6) for i, label in enumerate(labels)) == labels[:7]
    tally = {name: count for name, count in f.counts.items() if count}
    verdict = f.submit("x4")
    assert tally["mistakes"] == 1 and tally.items() <= verdict.counts.items()
    assert 0 < verdict.reply["measured"]["error"] < 1


def test_wide_examples_come_in_parts(python):
    wide = python.open("read-once/random:n=65536")
    assert len(wide.ex(300)) == wide.counts["ex"] == 300 and wide.counts["requests"] == 2


@pytest.mark.parametrize("n", [1, 7, 8, 9, 64, 65, 300])
def test_packed_vectors_get_the_labels_of_plain_ones(python, client, n):
    draw = random.Random(n)
    xs = ["".join(draw.choices("01", k=n)) for _ in range(200)]
    client.ok("open", target=f"read-once/random:n={n}", seed=3)
    labels = python.open(f"read-once/random:n={n}", seed=3).mq_batch(iter(xs))
    assert "".join(map(str, labels)) == client.ok("mq", xs=xs)["ys"]


@pytest.mark.parametrize("k", [1, 2, 64, 65, 200])
def test_packed_words_get_the_labels_of_plain_ones(python, client, k):
    draw = random.Random(k)
    alphabet = client.ok("open", target=f"dfa/random:n=9,k={k}", seed=3)["alphabet"]
    xs = [draw.choices(alphabet, k=draw.randrange(6)) for _ in range(200)]
    labels = python.open(f"dfa/random:n=9,k={k}", seed=3).mq_batch(xs)
    assert "".join(map(str, labels)) == client.ok("mq", xs=xs)["ys"]


@pytest.mark.parametrize("n", [2, 32, 33, 2049])
def test_packed_sets_get_the_labels_of_plain_ones(python, client, n):
    draw = random.Random(n)
    sets = [[draw.choice((1, -1)) * draw.randint(1, n) for _ in range(i % 3)] for i in range(90)] + [
        [n],
        [-n],
    ]
    client.ok("open", target=f"read-once/random:n={n}", seed=1)
    labels = python.open(f"read-once/random:n={n}", seed=1).rp_batch(sets)
    assert labels == list(map(int, client.ok("rp", sets=sets)["ys"]))


@pytest.mark.parametrize("n", [2, 64, 65, 4097])
def test_a_packed_automaton_is_the_same_automaton(python, client, n):
    client.ok("open", target=f"dfa/random:n={n},k=3", seed=1)
    target = client.ok("submit", h={"start": 0, "accept": [], "delta": [[0, 0, 0]]})["target"]
    hypothesis = {name: target[name] for name in ("start", "accept", "delta")}
    assert python.open(f"dfa/random:n={n},k=3", seed=1).eq(hypothesis) is None


def test_the_empty_word_is_a_counterexample_and_symbols_stay_whole(python):
    definition = {"class": "dfa", "alphabet": ['SYN("é")', "a"], **ODD_B}
    dfa = python.open("tcp", definition=definition)
    counterexample = dfa.eq({**ODD_B, "accept": [0, 1]})
    assert counterexample and counterexample == ((), 0)
    assert dfa.mq(['SYN("é")', "a"]) == 1
    assert dfa.mq_batch([""]) == [0]
    with pytest.raises(querent.BadQuery, match="several characters"):
        dfa.mq("aa")


def test_a_batch_past_the_limit_is_split_and_keeps_what_was_paid_for(python):
    most = python.request("hello")["limits"]["batch"]
    words = ["b", "ab", "bb"] * (most // 3 + 10)
    dfa = python.open("odd-b", budget={"mq": len(words) + most})
    assert dfa.mq_batch(words) == [1, 1, 0] * (len(words) // 3)
    with pytest.raises(querent.BudgetExhausted) as refusal:
        dfa.mq_batch(words)
    assert len(refusal.value.labels) == most
    assert dfa.submit(ODD_B).counts["mq"] == len(words) + most


@pytest.mark.parametrize(
    "target, method, argument, kind, cause",
    [
        ("f", "mq_batch", ["100", "00001"], querent.BadQuery, "xs[0] has 3 bits"),
        ("f", "mq_batch", ["1000", "1_00"], querent.BadQuery, "xs[1] has something other"),
        ("f", "mq", [1, 0, 2, 0], querent.BadQuery, "0s and 1s"),
        ("f", "rp_batch", [[1], [5]], querent.BadQuery, "sets[1]"),
        ("f", "rp", [1.5], querent.BadQuery, "whole numbers"),
        ("f", "eq", "x1 & x1", querent.BadHypothesis, "x1"),
        ("odd-b", "mq_batch", ["a", "ac"], querent.BadQuery, "xs[1] has the symbol 'c'"),
        ("odd-b", "mq_batch", ["a", "0.1"], querent.BadQuery, "xs[1] has the symbol '0'"),
        ("odd-b", "mq_batch", ["a\0b"], querent.BadQuery, "xs[0] has the symbol"),
        ("odd-b", "eq", {"accept": {1}}, querent.BadHypothesis, "set"),
        ("odd-b", "eq", {**ODD_B, "delta": [[0, 1], [-1, 0]]}, querent.BadHypothesis, "delta[1][0]"),
        ("odd-b", "eq", {**ODD_B, "delta": [[0, 1, 1], [0]]}, querent.BadHypothesis, "delta[0]"),
        ("odd-b", "eq", {**ODD_B, "delta": [{0: 0, 1: 1}, {0: 1, 1: 0}]}, querent.BadHypothesis, "delta[0]"),
        ("odd-b", "eq", {**ODD_B, "accept": [False, True]}, querent.BadHypothesis, "accept[0]"),
        ("odd-b", "eq", {**ODD_B, "accept": [2]}, querent.BadHypothesis, "accept[0]"),
    ],
)
def test_a_mistake_is_named_and_costs_nothing(python, target, method, argument, kind, cause):
    opened = python.open(target)
    with pytest.raises(kind, match=re.escape(cause)):
        getattr(opened, method)(argument)
    opened.close()
    assert opened.counts["requests"] == 0


def test_every_error_code_has_an_exception():
    codes = re.findall(r'\[ERROR_\w+\] = "(\w+)"', (ROOT / "common/error.c").read_text())
    exported = {kind.code for kind in map(vars(querent).get, querent.__all__) if hasattr(kind, "code")}
    assert set(codes) - exported == {"none", "not_learned"}


def test_an_old_run_cannot_query_the_next(python):
    old = python.open("f")
    with pytest.raises(querent.UnknownTarget):
        python.open("nothing")
    python.open("read-once/random:n=4")
    with pytest.raises(querent.NoRun):
        old.mq("1000")


def test_a_lost_or_absent_server_is_an_exception(server, python):
    f = python.open("f")
    server.kill()
    with pytest.raises(querent.ConnectionLost, match="lost"):
        f.mq("1000")
    with pytest.raises(querent.ConnectionLost, match="cannot connect"):
        querent.Client(server.address)
    with pytest.raises(querent.BadSetting, match="is no address"):
        querent.Client("localhost")


def test_a_late_reply_never_answers_the_next_request():
    def stall(listener):
        with listener.accept()[0] as peer:
            timed_out.wait()
            peer.sendall(b'{"ok":true,"targets":[]}\n')

    timed_out = threading.Event()
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = threading.Thread(target=stall, args=[listener], daemon=True)
        thread.start()
        slow = querent.Client(f"127.0.0.1:{listener.getsockname()[1]}", timeout=0.5)
        with pytest.raises(querent.ConnectionLost, match="timed out"):
            slow.targets()
        timed_out.set()
        thread.join()
        with pytest.raises(querent.ConnectionLost):
            slow.targets()


def test_tls_needs_a_trusted_certificate_and_a_token(serve, targets, certificate, tmp_path, monkeypatch):
    cert, key = certificate
    (tmp_path / "tokens").write_text("a-token-of-some-length\n")
    flags = ["--targets", targets, "--tokens", tmp_path / "tokens", "--cert", cert, "--key", key]
    address = serve(*flags, listen="tls:127.0.0.1:0").address
    pin = hashlib.sha256(ssl.PEM_cert_to_DER_cert(cert.read_text())).digest().hex(":").upper()
    with pytest.raises(querent.Unauthorized):
        querent.Client(address, ca=cert, token="another-token-as-long")
    monkeypatch.setenv("QUERENT_TOKEN", "a-token-of-some-length\r\n")
    for trust in ({"ca": cert}, {"pin": pin}):
        with querent.Client(address, **trust) as secure:
            assert secure.open("f").mq("1000") == 1
    with pytest.raises(querent.ConnectionLost, match="certificate verify failed"):
        querent.Client(address)
    with pytest.raises(querent.ConnectionLost, match="not the pinned one"):
        querent.Client(address, pin="sha256:" + "0" * 64)
    with pytest.raises(querent.BadSetting, match="absent.pem"):
        querent.Client(address, ca=tmp_path / "absent.pem")


def test_the_example_learns_with_a_ticket_over_a_unix_socket(serve, tmp_path):
    server = serve(listen=f"unix:{tmp_path}/socket")
    issuer = server.connect()
    ticket = issuer.ok("issue", target="dfa/random:n=20,k=3", seed=5, strategy="random")["ticket"]
    settings = {"QUERENT_SERVER": server.address, "QUERENT_TICKET": ticket}
    run(
        sys.executable,
        ROOT / "examples/learners/lstar.py",
        env={**settings, "PYTHONPATH": ROOT / "client/python"},
    )
    assert issuer.ok("result", ticket=ticket)["correct"]


@pytest.fixture
def contest(tmp_path):
    with Contest(tmp_path / "cup") as made:
        yield made.write(file_task()).serve()


def test_a_run_survives_lost_replies_and_pays_once(contest):
    lost = {"open", 1, 3, 4}

    def loses_once(request):
        step = request.get("seq", request["op"])
        return step in lost and not lost.remove(step)

    with (
        relay(contest.server.address, loses_once) as address,
        querent.Client(address, token=contest.token("ada")) as client,
    ):
        task = client.open("f")
        assert (task.mq("10000000"), task.mq("00000000")) == (1, 0)
        assert task.mq_batch(["00000011", "10100000"]) == [1, 0]
        verdict = task.submit(SECRET_FILE["formula"])
    assert not lost and verdict.correct and (verdict.counts["mq"], verdict.counts["requests"]) == (4, 3)


def test_a_restarted_program_repeats_for_free_until_it_differs(contest):
    for asked, paid in [(["10000000", "00000000"], 2), (["10000000", "00000011", "00000000"], 4)]:
        with querent.Client(contest.server.address, token=contest.token("ada")) as client:
            task = client.open("f")
            assert [task.mq(x) for x in asked] == [int("1" in x) for x in asked]
            assert task.counts["mq"] == paid
            task.close()
            assert task.counts["mq"] == paid


def test_the_version_is_the_programs():
    assert querent.__version__ in querentd("--version").stdout.split()
