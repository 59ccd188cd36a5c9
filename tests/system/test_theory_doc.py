"""Runs the commands of docs/theory.md, and the options that they use."""

import json
import operator
import re

import pytest
from harness import ROOT, learn, querent

PAGE = (ROOT / "docs" / "theory.md").read_text(encoding="utf-8")
ROWS = re.findall(r"^\|.*\| `querent learn ([^`]*)` \|(.*)\|$", PAGE, re.MULTILINE)
RELATIONS = {"=": operator.eq, "<=": operator.le, ">=": operator.ge}


def test_no_command_is_passed_over():
    assert len(ROWS) == PAGE.count("querent learn") > 0


@pytest.mark.parametrize(("command", "shows"), ROWS, ids=[command for command, _ in ROWS])
def test_the_command_shows_what_the_page_says(command, shows):
    claims = {
        (name, relation): value for name, relation, value in re.findall(r"`(\w+) ([<>]?=) ([\w.]+)`", shows)
    }
    assert claims
    outcome = claims.pop(("outcome", "="), "correct")
    result = learn(*command.split(), status=1 if outcome == "budget" else 0)
    assert result["outcome"] == outcome
    for (name, relation), value in claims.items():
        assert RELATIONS[relation](result[name], float(value)), f"{name} is {result[name]}"
    for kind, bound in result["bounds"].items():
        assert result[kind] <= bound, kind


def test_the_measured_error_is_the_true_one(tmp_path):
    target = tmp_path / "rare.json"
    target.write_text(
        json.dumps({"class": "read-once", "n": 7, "formula": "x1 & x2 & x3 & x4 & x5 & x6 & x7"})
    )
    result = learn(target, "--learner", "meq", "--pac", "0.5,0.5", "--seed", 1)
    assert (result["hypothesis"], result["correct"]) == ("0", False)
    assert result["error"] == pytest.approx(1 / 128, abs=0.0015)
    assert learn(target, "--pac", "0.1,0.001", "--distribution", "product:p=0.95", "--seed", 1)["correct"]


def test_people_see_the_error_and_the_mistakes_beside_their_bound():
    target = "read-once/random:n=16"
    online = querent("learn", target, "--learner", "meq", "--online", 20000, "--seed", 1).stdout
    assert re.search(r"mistakes +\d+ +at most 17", online), online
    pac = querent("learn", target, "--learner", "meq", "--pac", "0.3,0.3", "--seed", 1).stdout
    assert "Approximate" in pac and re.search(r"measured error +0\.\d+ +on 100000 examples", pac), pac


def test_auto_makes_do_with_the_queries_that_are_allowed():
    for target in ("read-once/random:n=10", "unate-dnf/random:n=8,terms=3", "dfa/random:n=8"):
        result = learn(target, "--queries", "subset,superset", "--seed", 1)
        assert result["correct"] and result["queries"] == result["subset"] + result["superset"]
    assert learn("read-once/random:n=10", "--queries", "ci")["learner"] == "constrained"


def test_bad_options_name_the_cause():
    for arguments, status, cause in [
        (["--pac", "5,1"], 2, "EPSILON,DELTA"),
        (["--pac", "0.1,0.1", "--online", "5"], 2, "choose one"),
        (["--distribution", "normal"], 2, "uniform, product, mixed"),
        (["--learner", "meq", "--pac", "0.1,0.1", "--queries", "mq,eq"], 1, "needs ex"),
    ]:
        assert cause in querent("learn", "read-once/random:n=8", *arguments, status=status).stderr
