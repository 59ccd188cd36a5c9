"""The published formulas, worked out here by other means."""

import itertools
import json

import pytest
from contests import eventually, file_task, moment, table, task


def points(reference, cost):
    return 100 * (reference + 1) / (reference + cost + 2)


def test_weighted_queries_against_a_fixed_reference(cup):
    cup.write(file_task(weights={"mq": 0.5, "eq": 10}), file_task("g")).serve()
    client = cup.join(task="f")
    client.ok("eq", h="0")
    cup.solve("ada", mqs=6)
    cup.solve("ada", "g", mqs=9)
    [row] = table(cup.do("standings"))
    assert [float(row[name]) for name in ("f", "g", "score")] == [41.67, 50, 91.67]
    assert round(points(9, 13), 2) == 41.67


def test_the_reference_is_the_learners_cost_on_that_very_instance(cup):
    spec = "dfa/random:n=12,k=2"
    cup.write(task(target=spec, weights={"eq": 7}, reference="kv")).serve()
    mine = json.loads(cup.querent("learn", "t", "--learner", "lstar", "--json").stdout)["counts"]
    reference = cup.alone(spec, "t", "--learner", "kv")["counts"]
    due = points(reference["mq"] + 7 * reference["eq"], mine["mq"] + 7 * mine["eq"])
    cup.querent("compete", "--learner", "kv", team="bob")
    assert eventually(lambda: all(cup.public_scores().values()))
    assert cup.public_scores() == cup.scores() == {"ada": pytest.approx(due, abs=0.006), "bob": 50}


def test_a_solve_that_awaits_its_reference_is_pending_and_never_a_zero(cup):
    def public_row():
        [row] = table(cup.get("standings.csv"))
        return row["status"], row["f"], row["g"]

    cup.write(file_task(), file_task("g")).serve()
    cup.sql("CREATE TRIGGER stall BEFORE UPDATE OF reference ON runs BEGIN SELECT RAISE(FAIL, 'wait'); END")
    cup.solve("ada", mqs=9)
    assert eventually(lambda: public_row() == ("pending", "", "0"))
    assert cup.public()["standings"][0]["tasks"][0]["pending"]
    cup.sql("DROP TRIGGER stall")
    assert eventually(lambda: public_row() == ("ranked", "50", "0"))


def test_the_best_attempt_counts_as_the_mean_of_its_instances(cup):
    spec = "read-once/random:n=8"
    cup.write(task(target=spec, instances=2, attempts=3, reference=9)).serve()
    scores = []
    for number, mqs in enumerate([9, None, 9, 29, None, 0], 1):
        cup.solve("ada", "t", mqs, "0" if mqs is None else cup.instance(spec, "t", "ada", number)["formula"])
        scores.append(cup.scores()["ada"])
    assert scores == [25, 25, 25, 37.5, 37.5, 45.45]


def test_failing_costs_nothing_and_ties_go_to_the_earlier(cup):
    cup.write(file_task(), file_task("g")).serve()
    cup.enrol(["idle", "late", "early", "failed", "wasteful"])
    cup.solve("early", mqs=9)
    cup.solve("late", "g", mqs=9)
    cup.solve("early", "g", mqs=500, h="0")
    cup.solve("failed", mqs=500, h="0")
    client = cup.join("wasteful", "f")
    for _ in range(4):
        client.ok("mq", packed="00" * 65536)
    cup.solve("wasteful")
    assert [(row["rank"], row["team"], row["score"]) for row in table(cup.do("standings"))] == [
        ("1", "early", "50"),
        ("2", "late", "50"),
        ("3", "wasteful", "0.01"),
        ("4", "failed", "0"),
        ("4", "idle", "0"),
    ]


def by_accuracy(name, **terms):
    return task(name, "secret.json", practice=False, scoring="accuracy", budget={"mq": 10}, **terms)


@pytest.mark.parametrize("h", ["0", "1", "x1", "x7 & x8", "!x1", "x1 & !x3 | x8 & x7"])
def test_accuracy_weighs_both_labels_alike(cup, h):
    def value(formula, bits):
        python = formula.replace("!", " not ").replace("&", " and ").replace("|", " or ")
        return bool(eval(python, {f"x{i}": bit for i, bit in enumerate(bits, 1)}))

    everything = list(itertools.product([0, 1], repeat=8))
    halves = [[x for x in everything if value("x1 & !x3 | x7 & x8", x) == label] for label in (0, 1)]
    due = sum(sum(value(h, x) == label for x in half) / len(half) for label, half in enumerate(halves)) / 2
    client = cup.write(by_accuracy("z")).serve().join(task="z")
    assert client.opened["sample"] == {"size": 2000, "distribution": "uniform"}
    client.refused("not_allowed", "eq", h=h)
    assert client.ok("submit", h=h)["accuracy"] == pytest.approx(due, abs=1e-6)
    assert cup.scores()["ada"] == pytest.approx(max(200 * due - 100, 0), abs=0.006)


def test_a_rare_label_still_fills_its_half_of_the_sample(cup):
    ones = " & ".join(f"x{i}" for i in range(1, 41))
    (cup.folder / "secret.json").write_text(json.dumps({"class": "read-once", "n": 60, "formula": ones}))
    cup.write(by_accuracy("z")).serve()
    assert cup.join("a", "z").ok("submit", h="0")["accuracy"] == 0.5
    assert cup.join("b", "z").ok("submit", h=f"{ones} & x60")["accuracy"] == pytest.approx(0.75, abs=0.05)


def test_baselines_are_shown_and_not_ranked(cup):
    zulu = task("z", "dfa/random:n=5,k=2", scoring="accuracy", budget={"mq": 3000})
    cup.write(
        task(target="monotone-read-once/random:n=8", instances=2), zulu, baselines=["auto", "kv"]
    ).serve()
    cup.token("ada")
    assert cup.scores() == {"auto": pytest.approx(150, abs=5), "kv": pytest.approx(100, abs=5), "ada": 0}
    eventually(lambda: cup.public_scores() == cup.scores())
    auto, kv, ada = cup.public()["standings"]
    assert (auto["tasks"][0]["score"], kv["tasks"][0], ada["rank"], "rank" in auto) == (50, None, 1, False)


def test_compete_plays_one_attempt_and_forfeits_only_when_told(cup):
    tight = task("tight", queries=["mq", "eq"], budget={"mq": 1}, instances=2)
    cup.write(task(instances=2, attempts=2), tight, task("p", practice=True)).serve()

    def left():
        return [each.get("runs_left") for each in cup.join().ok("targets")["targets"]]

    assert "there are t, tight" in cup.querent("compete", "p", status=2).stderr
    assert "does not fit" in cup.querent("compete", "--learner", "lstar", "--forfeit").stdout
    assert "budget" in cup.querent("compete", "--learner", "meq", status=1).stdout
    assert left() == [2, 2, None]
    cup.querent("compete", "tight", "--learner", "meq", "--forfeit", status=1)
    assert left() == [2, 0, None]


def test_nothing_public_moves_during_a_freeze(cup):
    cup.write(file_task(), file_task("g"), end=moment(3600)).serve().enrol(["ada", "bob"])
    cup.solve("ada", mqs=9)
    cup.scores()
    cup.update(freeze=moment(0))

    def public():
        metrics = [line for line in cup.get("metrics").splitlines() if "connections" not in line]
        return metrics, *map(cup.get, ["standings.json", "standings.csv", "info.json", "healthz"])

    before = public()
    cup.solve("bob")
    cup.solve("ada", "g", mqs=3, h="0")
    assert list(cup.scores()) == ["bob", "ada"]
    assert public() == before and cup.public()["frozen"]
    cup.server.stop()
    cup.serve().do("end")
    assert cup.public_scores() == {"ada": 50, "bob": 0}
    cup.do("reveal")
    assert cup.public_scores() == cup.scores() and not cup.public()["frozen"]
