"""The rules that a contest holds a team to, over real sockets."""

import json
import random
from concurrent.futures import ThreadPoolExecutor

import pytest
from contests import SECRET_FILE, eventually, file_task, moment, table, task
from relays import relay

X = "10000000"


def vectors(count, n=8, seed=0):
    draw = random.Random(seed)
    return [f"{draw.getrandbits(n):0{n}b}" for _ in range(count)]


def test_only_a_team_gets_in(cup):
    cup.write(task()).serve()
    cup.server.connect().refused("unauthorized", "open", target="t")
    cup.server.connect().refused("unauthorized", "hello", token="0" * 32)
    for op in ("targets", "runs"):
        cup.server.connect().refused("unauthorized", op)
    cup.server.connect().refused("unauthorized", "transcript", run="x")
    assert cup.server.connect().ok("hello", token=cup.token("ada"))["name"] == "ada"


def test_a_team_cannot_set_its_terms_or_open_anything_else(cup):
    cup.write(task(queries=["mq"], budget={"mq": 2})).serve()
    client = cup.join()
    terms = {"seed": 1, "strategy": "first", "budget": {"mq": 9}, "queries": ["eq"], "distribution": "mixed"}
    for name, value in {**terms, "definition": SECRET_FILE}.items():
        assert name in client.refused("not_allowed", "open", target="t", **{name: value})
    for target in ("read-once/random:n=8", "secret", "secret.json", "warm-up"):
        client.refused("unknown_target", "open", target=target)
    client.refused("bad_request", "issue", target="t")
    opened = client.ok("open", target="t")
    assert (opened["strategy"], opened["queries"], opened["budget"]) == ("random", ["mq"], {"mq": 2})
    client.refused("not_allowed", "eq", h="0")
    client.refused("budget_exhausted", "mq", xs=[X] * 3)
    client.ok("mq", xs=[X] * 2)
    cup.join(task="t").refused("budget_exhausted", "mq", x=X)
    assert set(client.ok("submit", h="0")) == {"ok", "correct", "counts"}
    client.refused("bad_request", "result")


def test_each_team_and_each_run_has_its_own_instance(cup):
    spec = "read-once/random:n=24"
    cup.write(task(target=spec, instances=2, attempts=2)).serve()
    formulas = {(team, k): cup.instance(spec, "t", team, k)["formula"] for team in "ab" for k in (1, 2, 3, 4)}
    assert len(set(formulas.values())) == 8
    for (team, number), formula in formulas.items():
        client = cup.join(team)
        assert client.ok("targets")["targets"][0]["runs_left"] == 5 - number
        assert client.ok("open", target="t")["number"] == number
        assert not client.ok("eq", h=formulas["b" if team == "a" else "a", number])["equal"]
        assert client.ok("submit", h=formula)["correct"]
    assert "all its runs" in cup.join("a").refused("not_allowed", "open", target="t")


def test_parallel_connections_share_one_budget_and_one_submission(cup):
    cup.write(task(budget={"mq": 100})).serve()
    clients = [cup.join(task="t") for _ in range(8)]
    assert len({client.opened["run"] for client in clients}) == 1

    def flood(client, request, count):
        client.send(*[request] * count)
        return [reply for reply in (client.receive() for _ in range(count)) if reply["ok"]]

    with ThreadPoolExecutor(8) as pool:
        assert sum(map(len, pool.map(lambda each: flood(each, {"op": "mq", "x": X}, 40), clients))) == 100
        [verdict] = sum(pool.map(lambda each: flood(each, {"op": "submit", "h": "0"}, 2), clients), [])
    assert verdict["counts"]["mq"] == 100


def test_a_lost_reply_is_replayed_free_even_after_a_restart(cup):
    cup.write(task()).serve()
    client = cup.join(task="t")
    requests = [{"op": "eq", "h": "0"}, {"op": "mq", "xs": vectors(50)}, {"op": "submit", "h": "1"}]
    replies = [client.ok(**request, seq=seq) for seq, request in enumerate(requests[:2], 1)]
    client.ok("mq", x=X)
    cup.server.kill()
    client = cup.serve().join(task="t")
    assert (client.opened["seq"], client.opened["counts"]["mq"]) == (2, 51)
    assert client.ok(**requests[1], seq=2, id=7) == {**replies[1], "id": 7}
    assert "different request" in client.refused("bad_request", "mq", x=X, seq=2)
    replies.append(client.ok(**requests[2], seq=3))
    assert replies[2]["counts"]["requests"] == 3
    cup.server.kill()
    run, client = client.opened["run"], cup.serve().join()
    client.ok("resume", run=run)
    assert [client.ok(**request, seq=seq) for seq, request in enumerate(requests, 1)] == replies
    client.refused("no_run", "submit", h="0", seq=4)
    cup.join("bob").refused("no_run", "resume", run=run)


def test_learn_rides_out_dropped_connections_at_no_cost(cup):
    spec = "read-once/random:n=12"
    cup.write(task(target=spec, attempts=2)).serve()
    seen = []

    def spoils(request):
        is_new = request not in seen
        seen.append(request)
        return is_new and (request.get("seq", 0) % 25 == 1 or request["op"] in ("targets", "open", "submit"))

    token = cup.folder.parent / "token"
    token.write_text(cup.token("ada") + "\r\n")
    with relay(cup.server.address, spoils) as address:
        flags = ["--server", address, "--token-file", token, "--learner", "meq", "--json"]
        ridden = json.loads(cup.querent("learn", "t", *flags, team="bob").stdout)
    assert sum(request["op"] == "resume" for request in seen) > 2
    alone = cup.alone(spec, "t", "--learner", "meq")
    assert ridden["correct"] and ridden["counts"] == alone["counts"]
    assert len(cup.join().ok("runs")["runs"]) == 1


def test_learn_goes_on_from_what_the_team_has_already_asked(cup, tmp_path):
    spec = "monotone-read-once/random:n=8"
    cup.write(task(target=spec, queries=["mq"])).serve()
    cup.join(task="t").ok("mq", xs=[X] * 5, seq=1)
    learned = json.loads(cup.querent("learn", "t", "--json", "--transcript", tmp_path / "run").stdout)
    assert learned["counts"]["mq"] == 5 + cup.alone(spec, "t", "--queries", "mq")["counts"]["mq"]
    (tmp_path / "target.json").write_text(json.dumps(cup.instance(spec, "t")))
    cup.querent("verify", tmp_path / "run", "--target", tmp_path / "target.json")


def test_a_file_is_for_practice_which_is_repeatable_and_unscored(cup):
    cup.write(task("p", "secret.json"), start=moment(3600)).serve()
    runs = [cup.solve("ada", "p") for _ in range(6)]
    assert [run["run"] for run in cup.join().ok("runs")["runs"]] == runs[-3:]
    assert cup.scores() == {"ada": 0} and cup.public()["tasks"] == []
    assert runs[0] not in cup.server.log


def test_an_adversary_goes_on_as_before_after_a_restart(cup, serve):
    spec = "theorem18:n=9"
    cup.write(task(target=spec, queries=["eq"], reference=10)).serve()
    twin = serve().connect()
    twin.ok("open", target=spec, seed=cup.seed("t"))
    for h in ("0", "1", "x1 & x2 & x3", "x1 | x2", "x4 & x5 | x6 & x7"):
        assert cup.join(task="t").ok("eq", h=h) == twin.ok("eq", h=h)
        cup.server.kill()
        cup.serve()


def test_the_start_the_end_and_an_extension(cup):
    cup.write(task(), task("p", practice=True), start=moment(3600), end=moment(7200)).serve()
    ada = cup.join()
    assert [each["name"] for each in ada.ok("targets")["targets"]] == ["p"]
    assert "starts at" in ada.refused("not_allowed", "open", target="t")
    assert [each["name"] for each in json.loads(cup.get("info.json"))["tasks"]] == ["p"]
    cup.update(start=moment(-3600))
    ada, bob = cup.join(task="t"), cup.join("bob", "t")
    answer = ada.ok("mq", x=X, seq=1)
    cup.update(end=moment(0.3))
    eventually(lambda: not bob.ask("mq", x=X)["ok"])
    assert "ended at" in ada.refused("not_allowed", "submit", h="0")
    assert ada.ok("mq", x=X, seq=1) == answer
    cup.join(task="p").ok("mq", x=X)
    cup.do("extend", "Bob", 10)
    bob.ok("mq", x=X)
    ada.refused("not_allowed", "mq", x=X)
    assert "may still play" in cup.refuses("reveal")
    cup.do("end")
    bob.refused("not_allowed", "submit", h="0")
    assert "closed" in cup.refuses("extend", "bob", 20)


def test_revoking_and_reissuing_bind_at_once(cup):
    cup.write(task()).serve()
    busy, idle, old = cup.join(task="t"), cup.join(), cup.token("ada")
    busy.ok("mq", x=X)
    cup.do("revoke", "ada")
    busy.refused("unauthorized", "mq", x=X)
    assert idle.receive()["error"]["code"] == "unauthorized" and idle.receive() is None
    cup.server.connect().refused("unauthorized", "hello", token=old)
    for _ in range(2):
        cup.tokens["ada"] = cup.do("reissue", "ada").strip()
        cup.server.connect().refused("unauthorized", "hello", token=old)
        assert cup.join(task="t").opened["counts"]["mq"] == 1
        old = cup.token("ada")


def test_voiding_disqualifying_and_adding_a_task_are_recorded(cup):
    cup.write(file_task(), task()).serve()
    solved, client = cup.solve("ada"), cup.join(task="t")
    assert cup.scores()["ada"] > 0
    assert "no run" in cup.refuses("void", solved, "nonesuch") and cup.scores()["ada"] > 0
    cup.do("void", solved, client.opened["run"], "--reason", "a fire alarm")
    assert "voided" in client.refused("no_run", "mq", x=X)
    assert cup.scores() == {"ada": 0} and client.ok("open", target="t")["number"] == 2
    cup.do("disqualify", "ada")
    assert "disqualified" in client.refused("not_allowed", "mq", x=X)
    assert cup.public_scores() == {} and table(cup.do("standings"))[0]["status"] == "disqualified"
    cup.do("reinstate", "ada")
    cup.update(tasks=[*cup.rules["tasks"], task("new")])
    client.ok("mq", x=X)
    client.ok("open", target="new")
    acts = [(row["act"], row["subject"], row["reason"]) for row in table(cup.do("acts"))]
    assert acts[-6:-1] == [
        ("void", solved, "a fire alarm"),
        ("void", client.opened["run"], "a fire alarm"),
        ("disqualify", "ada", ""),
        ("reinstate", "ada", ""),
        ("add-task", "new", ""),
    ]


@pytest.mark.parametrize("edit", ["budget", "removal", "file"])
def test_an_edit_to_a_played_task_is_refused(cup, edit):
    cup.write(file_task(), task()).serve().join(task="f")
    cup.update(tasks=[file_task(), task(budget={"mq": 1})], name="Renamed")
    in_force = cup.do("rules")
    if edit == "file":
        (cup.folder / "secret.json").write_text(json.dumps({**SECRET_FILE, "formula": "x1"}))
    else:
        cup.write(*{"budget": [file_task(budget={"mq": 1})], "removal": []}[edit])
    assert '"f" has been played' in cup.refuses("update")
    assert cup.do("rules") == in_force
    cup.solve("ada")
    assert cup.scores()["ada"] > 0
    cup.server.stop()
    assert "has been played" in cup.refuses_to_serve()


def test_a_team_downloads_its_own_transcript_exactly(cup, tmp_path):
    cup.write(task(target="read-once/random:n=64")).serve()
    client = cup.join(task="t")
    requests = [{"op": "mq", "id": f"é{k}", "xs": vectors(6000, 64, k)} for k in range(7)]
    requests += [{"op": "mq", "packed": "0123456789abcdefABCDEF0123456789"}, {"op": "eq", "h": "x1", "id": 5}]
    exchanges = [{"request": request, "reply": client.ok(**request)} for request in requests]
    assert "next" in client.ok("transcript", run=client.opened["run"])
    assert "t 1: open" in cup.querent("runs", "--out", tmp_path).stdout
    lines = [json.loads(line) for line in (tmp_path / "t-1.jsonl").read_text(encoding="utf-8").splitlines()]
    assert lines[1:] == [{"request": {"op": "open", "target": "t"}, "reply": client.opened}, *exchanges]
    cup.join("bob").refused("no_run", "transcript", run=client.opened["run"])
    assert cup.join("bob").ok("runs")["runs"] == []
    client.refused("bad_request", "transcript", run=client.opened["run"], after="x")


def test_connections_are_limited_for_each_token(cup):
    cup.write(task(), connections=3).serve()
    bob, adas = cup.join("bob", "t"), [cup.join(task="t") for _ in range(5)]
    for replaced in adas[:2]:
        assert replaced.receive()["error"]["code"] == "unavailable"
    for client in (bob, *adas[2:]):
        client.ok("mq", x=X)


def test_one_team_cannot_fill_the_disk(cup):
    cup.write(task(), task("p", practice=True), run_megabytes=1).serve()
    batch, client = vectors(30000), cup.join(task="t")
    for _ in range(2):
        client.ok("mq", xs=batch)
    assert "1 MB" in client.refused("too_large", "mq", xs=batch)
    assert client.ok("submit", h="0")["counts"]["mq"] == 60000
    cup.join("bob", "t").ok("mq", xs=batch)
    for _ in range(12):
        eventually(lambda: client.ask("open", target="p")["ok"])
        client.send(*[{"op": "mq", "xs": batch[:100]}] * 600, {"op": "submit", "h": "0"})
        assert all(client.receive()["ok"] for _ in range(601))
    eventually(lambda: cup.sql("SELECT count(DISTINCT run) FROM exchanges") == [(5,)])
    assert cup.sql("SELECT count(*) FROM runs") == [(5,)]


def test_nothing_tells_of_a_target_or_a_token(cup):
    cup.write(file_task(), task(target="dfa/random:n=37,k=2"), baselines=["auto"]).serve()
    client, told = cup.join(), []
    for name in ("f", "t", "nonesuch"):
        told += [client.ask("open", target=name), client.ask("mq", x="?"), client.ask("eq", h="x9")]
        told += [client.ask("submit", h="0"), client.ask("targets"), client.ask("runs")]
    told.append(cup.server.connect().ask("hello", token=cup.token("ada") + "0"))
    assert cup.scores()["auto"] > 0
    assert next(row for row in cup.public()["standings"] if row.get("baseline"))["tasks"][0] is None
    pages = [cup.get(path) for path in ("info.json", "standings.json", "standings.csv", "metrics")]
    for path in ("reveal.json", "contest.db", "contest.json", "key.pem", "../secret.json"):
        pages.append(cup.get(path, 404))
    cup.server.stop()
    everything = json.dumps(told) + "".join(pages) + cup.server.log
    secrets = [*cup.sql("SELECT secret, salt FROM contest")[0], cup.seed("t"), cup.token("ada")]
    assert [s for s in [*secrets, "x7", "n=37", "secret.json"] if s in everything] == []
    assert not any(cup.token("ada").encode() in path.read_bytes() for path in cup.folder.iterdir())
