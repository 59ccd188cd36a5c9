"""querent verify accepts what a server said, and names the first line of anything else."""

import copy
import json

import pytest
from harness import learn, querent, write_json
from recording import Recording, record_at_random, verify

F = "(x1 & !x3) | x4"


@pytest.fixture
def check(tmp_path, targets):
    """Verifies lines against the hosted f. With `wrong`, that line (counted from 1) must be named."""

    def checked(lines, wrong=None, cause="", target="f"):
        given = ("--target", targets / f"{target}.json") if target else ()
        printed = verify(lines, tmp_path, *given, status=1 if wrong else 0)
        assert cause in printed and (f"line {wrong}: " if wrong else "verified") in printed, printed

    return checked


def altered(lines, number, side="reply", **members):
    """A copy in which line `number`, counted from 1, has these members; None removes one."""
    lines = copy.deepcopy(lines)
    merged = {**lines[number - 1][side], **members}
    lines[number - 1][side] = {name: value for name, value in merged.items() if value is not None}
    return lines


def lies_about(reply):
    """Changes to a reply, each of which makes it false."""
    if "ys" in reply:
        yield {"ys": reply["ys"][:-1] + "10"[int(reply["ys"][-1])]}
    if "y" in reply:
        yield {"y": 1 - reply["y"]}
    for name in ("equal", "subset", "superset", "mistake", "correct"):
        if name in reply:
            yield {name: not reply[name]}
    for name, count in reply.get("counts", {}).items():
        yield {"counts": {**reply["counts"], name: count + 1}}


@pytest.mark.parametrize("spec", ["read-once/random:n=7", "unate-dnf/random:n=7,width=2", "dfa/random:n=4"])
def test_every_altered_answer_and_count_is_caught_at_its_line(client, check, spec):
    lines = record_at_random(client, spec, 3, 36, strategy="random")
    assert {line["request"]["op"] for line in lines[2:-1]} == set(lines[1]["reply"]["queries"])
    check(lines, target=None)
    for number, line in enumerate(lines[2:], 3):
        for lie in lies_about(line["reply"]):
            check(altered(lines, number, **lie), number, target=None)


@pytest.mark.parametrize(
    "strategy", ["first", "last", "random", "theorem18", "positive", "negative", "stingy"]
)
def test_true_runs_pass_under_every_strategy(client, check, strategy):
    for spec in ("read-once/bushy:n=70", "monotone-dnf/mixed:n=20"):
        check(record_at_random(client, spec, strategy, 40, strategy=strategy), target=None)


def test_a_counterexample_must_be_one_and_keep_the_strategys_promise(client, check):
    run = Recording(client, "f")
    assert run.ask("eq", h="x4")["x"] == "1000"
    run.ask("subset", h="x2")
    run.ask("submit", h=F)
    check(run.lines, cause="hypothesis is correct")
    check(altered(run.lines, 3, x="0001"), 3, "no counterexample")
    check(altered(run.lines, 3, x="1100"), 3, "not the smallest")
    check(altered(run.lines, 3, x="100"), 3, "3 bits")
    check(altered(run.lines, 3, unknown=True, equal=None), 3)
    check(altered(run.lines, 4, x="0001", y=1), 4, "must have the label 0")
    check(altered(run.lines, 4, unknown=True, subset=None), cause="cannot be checked: 1")


def test_a_lost_doubled_or_late_line_is_caught(client, check, tmp_path, targets):
    run = Recording(client, "f")
    run.ask("mq", x="1000", id="a")
    run.ask("submit", h="x1")
    header, opening, asked, verdict = run.lines
    check(run.lines, cause="hypothesis is wrong")
    check([header, opening, verdict], 3, "mq as 1, and the lines add up to 0")
    check([header, opening, asked, asked, verdict], 5, "add up to 2")
    check([header, opening, asked, verdict, asked], 5, "no run is open")
    check([header, asked, opening, verdict], 2, "no run is open")
    check([header, opening, asked, verdict, opening], 5, "a second run")
    check(altered(run.lines, 3, id="b"), 3, "id")
    printed = verify(run.lines[:-1], tmp_path, "--target", targets / "f.json", status=1)
    assert "line 3 is the last" in printed


def test_refusals_must_be_due_and_are_not_counted(client, check):
    run = Recording(client, "f", budget={"mq": 2}, queries=["mq", "eq"])
    run.ask("mq", xs=["1000", "0000", "0001"])
    run.ask("mq", x="10")
    run.ask("rp", literals=[1])
    run.ask("eq", h="x1 & x1")
    run.ask("mq", x="1000", seq=2)
    run.ask("mq", x="1000", typo=1)
    run.ask("guess")
    run.ask("mq", x="1000", seq=1)
    run.ask("close")
    check(run.lines, cause="refused requests: 7")
    for number in range(3, 10):
        check(
            altered(run.lines, number, ok=True, error=None, y=1, ys="101", equal=True), number, "was answered"
        )
    check(altered(run.lines, 10, **run.lines[2]["reply"]), 10, "is valid, and was refused")
    check(altered(run.lines, 2, budget={"mq": 3}), 2, "budget")
    check(altered(run.lines, 2, queries=["mq", "eq", "rp"]), 2, "not asked for")


def test_replays_are_free_and_must_repeat_the_reply(client, check):
    run = Recording(client, "f")
    run.ask("mq", x="1000", seq=1)
    run.ask("eq", h="x4", seq=2)
    run.ask("submit", h=F, seq=3)
    header, opening, first, second, verdict = altered(run.lines, 2, resumable=True, seq=0)
    again = {side: {"id": 9, **dict(reversed(first[side].items()))} for side in first}
    lines = [header, opening, first, second, again, verdict, verdict]
    check(lines, cause="replayed requests: 2")
    check(lines[:4], cause="unfinished")
    check(altered(lines, 5, y=0), 5, "another reply")
    check(altered(lines, 5, "request", x="1100"), 5, "another request")
    check(altered(lines, 2, resumable=None), 5, "seq is 1, and the next is 3")

    counts = {"mq": 1, "eq": 0, "rp": 0, "requests": 1, "symbols": 4}
    resumed = altered([header, opening, first, second, verdict], 2, seq=1, counts=counts)
    check(resumed, cause="resumed, not checked: 1")
    check(altered(resumed, 3, y=0), 3)
    reopened = [header, opening, first, resumed[1], second, verdict]
    check(reopened)
    check(altered(reopened, 4, counts={**counts, "mq": 0}), 4)


def test_predictions_are_held_to_the_examples_shown(client, check):
    run = Recording(client, "f", seed=1)
    xs = run.ask("show", count=4)["xs"]
    run.ask("show")
    truth = run.ask("mq", xs=xs)["ys"]
    flipped = "10"[int(truth[1])]
    run.ask("predict", ys=truth[0] + flipped + truth[2:])
    run.ask("predict", ys=truth[2:])
    run.ask("predict", y=1)
    run.ask("close")
    check(run.lines, cause="cannot be checked: 1")
    check(altered(run.lines, 4, x=xs[0][:3] + "10"[int(xs[0][3])]), 4, "shown before")
    check(altered(run.lines, 6, ys=truth), 6, "past the mistake")
    check(altered(run.lines, 6, ys=truth[0], mistake=False), 6, "no mistake")
    check(altered(run.lines, 6, ys=truth[0] + flipped + truth[2:], mistake=False), 6, "answer 2 of 4")


def test_a_measured_error_is_measured_again(client, check):
    run = Recording(client, "f", distribution="product:p=0.3")
    measured = run.ask("submit", h="x4")["measured"]
    check(run.lines)
    check(altered(run.lines, 3, measured={**measured, "error": 0.01}), 3, "does not fit")
    flattering = {**measured, "wrong": measured["samples"] // 100, "error": 0.01}
    check(altered(run.lines, 3, measured=flattering), 3, "a fresh sample")


def test_the_target_must_be_the_runs(client, check, tmp_path, targets):
    run = Recording(client, "f")
    run.ask("submit", h=F)
    assert "--target" in verify(run.lines, tmp_path, status=2)
    check(run.lines, 2, "class", target="odd-b")
    check(run.lines, 2, "variables", target="monotone")
    check(altered(run.lines, 2, **{"class": "monotone-read-once"}), 2, "x3 is negated")

    run = Recording(client, "read-once/random:n=4")
    run.ask("submit", h="0")
    write_json(targets / "revealed.json", run.lines[2]["reply"]["target"])
    check(run.lines, target="revealed")
    swapped = altered(run.lines, 3, target={"class": "read-once", "n": 4, "formula": "x1"})
    check(swapped, 3, "this seed give another target", target=None)
    check(swapped, 3, "states another target", target="revealed")


@pytest.mark.parametrize("options", [(), ("--via", "subsets"), ("--pac", "0.1,0.1"), ("--online", "300")])
def test_querent_learn_writes_transcripts_that_pass(targets, tmp_path, options):
    for target in (targets / "f.json", targets / "odd-b.json", "unate-dnf/mixed:n=12"):
        learn(target, "--seed", 1, "--transcript", tmp_path / "run.jsonl", *options, status=None)
        given = () if isinstance(target, str) else ("--target", target)
        assert "verified" in querent("verify", tmp_path / "run.jsonl", *given).stdout


def test_a_file_may_be_saved_in_any_way_and_a_broken_one_is_placed(client, tmp_path):
    lines = [json.dumps(line) for line in record_at_random(client, "needle:n=5", 1, 4)]
    path = tmp_path / "saved.jsonl"
    path.write_bytes(("\ufeff" + " \r\n\r\n".join(lines)).encode())
    assert "verified" in querent("verify", path).stdout
    assert "verified" in querent("verify", "/dev/stdin", input="\n".join(lines)).stdout
    for text, cause in [
        ([], "is empty"),
        (lines[1:], 'line 1: a transcript starts with {"transcript":1}'),
        (['{"transcript":2}', *lines[1:]], "line 1: "),
        (lines[:1], "no line opens a run"),
        ([*lines[:-1], lines[-1][:50]], "line 7: invalid JSON"),
        ([*lines[:3], "[]", *lines[3:]], "line 4: an exchange needs"),
        ([*lines[:2], lines[2][:-2] + ', "ok": false}}', *lines[3:]], 'line 3: "ok" is repeated'),
    ]:
        path.write_text("\n".join(text))
        assert cause in querent("verify", path, status=2).stderr
