"""Crashes, a full disk, backups and the folder itself."""

import json
import random
import resource
import signal
import stat
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress

import pytest
from contests import SECRET_FILE, Contest, eventually, file_task, table, task
from harness import QUERENTD, Client, querentd, run
from relays import relay

X = "10000000"
RUN_LENGTH = 20


class Player:
    """Plays run after run through any failure, and keeps every reply that it got."""

    def __init__(self, cup, address, team, name):
        self.address, self.token, self.team, self.task = address, cup.token(team), team, name
        self.draw = random.Random(team)
        self.exchanges = {}
        self.run, self.unanswered = None, []

    def request(self, seq):
        kind = "submit" if seq == RUN_LENGTH else self.draw.choice(["mq", "mq", "eq"])
        if kind == "mq":
            # The largest go through the thread pool.
            count = self.draw.choice([1] * 8 + [30] * 8 + [6000])
            return {"op": kind, "seq": seq, "xs": [f"{self.draw.getrandbits(9):09b}"] * count}
        return {"op": kind, "seq": seq, "h": " & ".join(f"x{i}" for i in self.draw.sample(range(1, 10), 3))}

    def play(self, client, stopping):
        while self.unanswered or not stopping.is_set():
            entered = client.ask("resume", run=self.run) if self.run else client.ask("open", target=self.task)
            if not entered:
                return
            self.run = entered["run"]
            done = self.exchanges.setdefault(self.run, [])
            assert len(done) <= entered["seq"] <= len(done) + len(self.unanswered)
            while len(done) < RUN_LENGTH and (self.unanswered or not stopping.is_set()):
                window = range(len(done) + 1, min(len(done) + 4, RUN_LENGTH) + 1)
                self.unanswered = self.unanswered or [self.request(seq) for seq in window]
                client.send(*self.unanswered)
                while self.unanswered:
                    if not (reply := client.receive()):
                        return
                    assert reply["ok"], reply
                    done.append({"request": self.unanswered.pop(0), "reply": reply})
                time.sleep(0.002)
            self.run = None if len(done) == RUN_LENGTH else self.run

    def persist(self, stopping):
        while self.unanswered or not stopping.is_set():
            with suppress(OSError, json.JSONDecodeError), Client(self.address) as client:
                if client.ask("hello", token=self.token):
                    self.play(client, stopping)
            time.sleep(0.005)

    def answers(self):
        return sum(map(len, list(self.exchanges.values())))


@contextmanager
def under_load(cup, address):
    names = [f"{kind}-{k}" for kind in ("fixed", "adversary") for k in range(3)]
    players = [Player(cup, address, name, name.split("-")[0]) for name in names]
    stopping = threading.Event()
    with ThreadPoolExecutor(len(players)) as pool:
        playing = [pool.submit(player.persist, stopping) for player in players]

        def await_answers(count):
            wanted = count + sum(player.answers() for player in players)
            while sum(player.answers() for player in players) < wanted:
                assert [each.result() for each in playing if each.done()] == []
                time.sleep(0.001)

        try:
            yield players, await_answers
        finally:
            stopping.set()
        for each in playing:
            each.result()


@pytest.fixture
def address(cup, tmp_path):
    """Where a contest with tasks for the Players is served."""
    terms = {"instances": 100, "reference": 1}
    cup.write(task("fixed", "read-once/random:n=9", **terms), task("adversary", "theorem18:n=9", **terms))
    return cup.serve(listen=f"unix:{tmp_path}/s").server.address


def stored(client, run):
    page, text = {}, ""
    while page.get("next") or not text:
        page = client.ok("transcript", run=run, **({"after": page["next"]} if page else {}))
        text += page["text"]
    return [json.loads(line) for line in text.splitlines()[1:]]


def test_a_hundred_kills_under_load_lose_nothing(cup, address):
    draw = random.Random(1)
    with under_load(cup, address) as (players, await_answers):
        for _ in range(100):
            await_answers(draw.randrange(1, 60))
            cup.server.kill()
            cup.serve(listen=address)
    for player in players:
        client = cup.join(player.team)
        listed = {each["run"]: each for each in client.ok("runs")["runs"]}
        for name, exchanges in player.exchanges.items():
            assert stored(client, name) == exchanges
            counts = client.ok("resume", run=name)["counts"]
            assert counts["mq"] == sum(len(each["request"].get("xs", [])) for each in exchanges)
            assert counts["eq"] == sum(each["request"]["op"] == "eq" for each in exchanges)
            assert (listed[name]["state"] == "submitted") == (len(exchanges) == RUN_LENGTH)
    assert {row["task"] for row in table(cup.do("runs")) if row["submitted"]} == {"fixed", "adversary"}
    assert "Every answer and result agrees" in cup.do("audit")
    assert cup.sql("PRAGMA integrity_check") == [("ok",)]


def test_a_backup_taken_under_load_can_be_served(cup, address, tmp_path):
    cup.update(tasks=[*cup.rules["tasks"], file_task()])
    cup.solve("ada", mqs=9)
    with under_load(cup, address) as (players, await_answers):
        await_answers(200)
        before = [{name: list(done) for name, done in list(each.exchanges.items())} for each in players]
        cup.do("backup", tmp_path / "copy")
        await_answers(50)
    assert "not empty" in cup.refuses("backup", tmp_path / "copy")
    cup.server.stop()
    cup.folder = tmp_path / "copy"
    cup.serve(listen=["127.0.0.1:0", "tls:127.0.0.1:0"])
    for player, runs in zip(players, before):
        for name, exchanges in runs.items():
            kept = stored(cup.join(player.team), name)
            assert len(kept) >= len(exchanges) and kept == player.exchanges[name][: len(kept)]
    assert cup.scores()["ada"] == 50 and json.loads(cup.get("info.json"))["pin"] == cup.pin
    cup.do("audit")


def test_a_broken_draft_does_not_cost_the_backup(cup, tmp_path):
    cup.write(file_task()).do("update")
    (cup.folder / "contest.json").write_text("{")
    cup.do("backup", tmp_path / "copy")
    assert json.loads((tmp_path / "copy/secret.json").read_text()) == SECRET_FILE


def limit_files(cup, size):
    resource.prlimit(cup.server.process.pid, resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))


def test_a_full_disk_refuses_and_answers_nothing_for_free(cup, serve):
    spec = "theorem18:n=9"
    cup.write(task(target=spec, reference=1), task("other")).serve()
    client, twin = cup.join(task="t"), serve().connect()
    twin.ok("open", target=spec, seed=cup.seed("t"))
    assert client.ok("eq", h="0", seq=1) == twin.ok("eq", h="0")
    limit_files(cup, 4096)
    requests = [{"op": "eq", "h": "x1"}, {"op": "mq", "xs": ["1" * 9] * 60000}, {"op": "submit", "h": "0"}]
    for request in requests * 2:
        client.refused("unavailable", **request)
    client.send(*requests)
    for _ in requests:
        reply = client.receive()
        assert set(reply) == {"ok", "error"} and reply["error"]["code"] == "unavailable"
    cup.join().refused("unavailable", "open", target="other")
    assert "cannot be written" in cup.get("healthz", 503) and "querent_storing 0" in cup.get("metrics")
    assert cup.join(task="t").opened["counts"]["requests"] == 1

    limit_files(cup, resource.RLIM_INFINITY)
    for h in ("x2 & x3", "x1", "1"):
        assert client.ok("eq", h=h) == twin.ok("eq", h=h)
    assert client.ok("submit", h="0")["counts"] == twin.ok("submit", h="0")["counts"]
    assert cup.join(task="other").opened["number"] == 1
    assert cup.get("healthz") == "ok\n" and "not storing" in cup.server.log
    cup.do("audit")


def test_a_disk_that_fills_and_empties_under_load_keeps_counts_exact(cup):
    cup.write(task()).serve()
    clients, answered, refused = [cup.join(task="t") for _ in range(3)], 0, 0
    for turn in range(60):
        limit_files(cup, 4096 if turn % 3 == 1 or turn % 15 == 0 else resource.RLIM_INFINITY)
        sizes = [1, 20000, 3]
        for client in clients if turn % 3 == 0 else []:
            client.send(*({"op": "mq", "xs": [X] * size} for size in sizes))
        for reply in (client.receive() for client in clients):
            answered, refused = answered + len(reply.get("ys", "")), refused + (not reply["ok"])
    cup.server.kill()
    assert refused and cup.serve().join(task="t").opened["counts"]["mq"] == answered


def test_learn_rides_out_a_crash_and_a_full_disk(cup, tmp_path):
    spec, address = "read-once/random:n=12", f"unix:{tmp_path}/s"
    cup.write(task(target=spec, reference=1)).serve(listen=address)
    seen = []

    def spoils(request):
        seq = request.get("seq")
        seen.append(seq)
        crashes = seq == 5 and seen.count(5) == 1
        if crashes:
            cup.server.kill()
            cup.serve(listen=address)
        limit_files(cup, 4096 if 10 in seen and seen.count(11) < 3 else resource.RLIM_INFINITY)
        return crashes

    with relay(address, spoils) as flaky:
        learned = json.loads(
            cup.querent("learn", "t", "--server", flaky, "--learner", "meq", "--json").stdout
        )
    assert (seen.count(5), seen.count(11)) == (2, 4)
    assert learned["counts"] == cup.alone(spec, "t", "--learner", "meq")["counts"]


def test_a_journal_that_no_longer_replays_stops_its_run_and_fails_the_audit(cup):
    cup.write(file_task()).serve().join(task="f").ok("mq", x=X)
    cup.solve("bob", mqs=3)
    cup.server.stop()
    cup.sql("UPDATE runs SET cost = 1 WHERE submitted")
    assert "its result is not" in cup.refuses("audit")
    cup.sql("""UPDATE exchanges SET reply = ',"y":0' WHERE reply = CAST(',"y":1' AS BLOB)""")
    assert "does not replay" in cup.refuses("audit")
    assert "void" in cup.serve().join().refused("unavailable", "open", target="f")


def test_a_second_server_is_refused(cup):
    cup.write(task()).serve()
    assert "already serving" in cup.refuses_to_serve()
    cup.join(task="t").ok("mq", x=X)


def test_a_newer_schema_is_refused(cup):
    cup.sql("PRAGMA user_version = 99")
    assert "schema version 99" in cup.refuses_to_serve()
    assert "schema version 99" in cup.refuses("add-team", "ada")


def test_each_contest_draws_its_own_secret_and_salt(cup, tmp_path):
    with Contest(tmp_path / "other") as other:
        drawn = {*cup.drawn, *other.drawn}
    assert len(drawn) == 4 and all(len(bytes.fromhex(each)) >= 16 for each in drawn)


def test_secrets_are_private_whatever_the_umask(cup, tmp_path):
    script = (
        'umask 0; "$0" contest init new; "$0" contest add-team new a > token; "$0" contest backup new copy'
    )
    run("sh", "-ec", script, QUERENTD, cwd=tmp_path)
    cup.folder = tmp_path / "new"
    cup.serve(umask=0)
    paths = [
        tmp_path / "token",
        *(p for f in ("new", "copy") for p in (tmp_path / f, *(tmp_path / f).iterdir())),
    ]
    assert tmp_path / "new/contest.db-wal" in paths
    assert [p.name for p in paths if stat.S_IMODE(p.stat().st_mode) & 0o077] == ["cert.pem"]


def test_flags_that_do_not_fit_a_contest(cup, tmp_path):
    assert "--contest" in querentd("--http", "127.0.0.1:0", status=2).stderr
    assert "leave out" in cup.refuses_to_serve("--targets", tmp_path)
    assert "needs TLS" in cup.refuses_to_serve("--listen", "0.0.0.0:0")
    assert "holds no contest" in querentd("--contest", tmp_path, status=2).stderr
    assert "not empty" in cup.refuses("init")


def test_a_new_certificate_is_taken_up_while_serving(cup):
    cup.write(task()).serve(listen="tls:127.0.0.1:0")
    new = cup.do("certificate", "--host", "cup.example").split()[4]
    cup.querent("runs")
    cup.server.process.send_signal(signal.SIGHUP)
    eventually(lambda: "reloaded" in cup.server.log)
    cup.querent("runs", status=3)
    cup.pin = new
    cup.querent("runs")
    assert json.loads(cup.get("info.json"))["pin"] == new
    text = run("openssl", "x509", "-in", cup.folder / "cert.pem", "-noout", "-text").stdout
    assert "DNS:cup.example" in text
