"""Outside learners: what they are given, what they are not, and how they rank."""

import csv
import json
import os
import sys
from pathlib import Path

import pytest
from harness import BIN, QUERENT, ROOT, querent
from sweeps import rows_in, sweep, swept, wait_until

PLAN = {"targets": ["monotone-read-once/random:n=5"]}
PRELUDE = """
import json, os, socket, sys
host, port = os.environ["QUERENT_SERVER"].rsplit(":", 1)
ticket = os.environ["QUERENT_TICKET"]
def connect():
    return socket.create_connection((host, int(port))).makefile("rw")
def ask(op, wire=connect(), **fields):
    print(json.dumps({"op": op, **fields}), file=wire, flush=True)
    return json.loads(wire.readline())
"""


def program(path, text):
    path.parent.mkdir(exist_ok=True)
    path.write_text(text)
    path.chmod(0o755)


def python(folder, text):
    (folder / "learner.py").write_text(PRELUDE + text)
    return {"command": [sys.executable, "-S", "learner.py"]}


def said(row):
    """What the learner printed last, as JSON."""
    return json.loads(row["message"].partition("submitting: ")[2])


def test_the_example_learners_play_their_plan(tmp_path):
    path = os.pathsep.join([str(BIN), os.path.dirname(sys.executable), os.environ["PATH"]])
    settings = {"PATH": path, "PYTHONPATH": ROOT / "client/python"}
    querent("arena", ROOT / "examples/outside.json", "--out", tmp_path / "out", env=settings)
    rows = rows_in(tmp_path / "out")
    assert [row["message"] for row in rows if not row["correct"]] == []
    for learner, class_name in [("monotone_dnf.c", "monotone-dnf"), ("lstar.py", "dfa")]:
        assert [row["class"] for row in rows if row["learner"] == learner and row["mq"]] == [class_name] * 9


def test_a_program_from_the_path_is_watched_too(tmp_path):
    plan, settings = {**PLAN, "learners": [{"command": "mine"}]}, {"PATH": tmp_path / "bin"}
    program(tmp_path / "bin/mine", "#!/bin/sh\necho not yet\n")
    assert "The first failure is mine on " in sweep(tmp_path, plan, env=settings).stdout
    program(tmp_path / "bin/mine", "#!/bin/sh\n")
    assert "bin/mine has changed" in sweep(tmp_path, plan, env=settings, status=2).stderr


def test_a_folder_of_programs_is_ranked_on_fresh_instances(tmp_path):
    programs = {
        "=thrifty": f"exec {QUERENT} learn --learner rp",
        "lavish": f"exec {QUERENT} learn --learner meq",
        "boaster": """echo '{"correct": true, "counts": {"mq": 1}}'""",
        "crasher": "echo oops >&2; kill -SEGV $$",
    }
    for name, line in programs.items():
        program(tmp_path / "class" / name, f"#!/bin/sh\n{line}\n")
    program(tmp_path / "class/windows", "#!/bin/sh\r\ntrue\r\n")
    plan = {**PLAN, "learners": [{"folder": "class"}, "meq"], "seeds": 2}
    rows = swept(tmp_path, plan)
    runs = {row["learner"]: [other for other in rows if other["learner"] == row["learner"]] for row in rows}
    assert {name: its[0]["outcome"] for name, its in runs.items()} == {
        **{"=thrifty": "correct", "lavish": "correct", "meq": "correct"},
        **{"boaster": "gave_up", "crasher": "crash", "windows": "crash"},
    }
    assert [row["mq"] for row in runs["lavish"]] == [row["mq"] for row in runs["meq"]]
    assert runs["boaster"][0]["mq"] == 0 and "oops" in runs["crasher"][0]["message"]
    assert "Windows" in runs["windows"][0]["message"]
    assert len({tuple(row["seed"] for row in its) for its in runs.values()}) == 1
    assert not {row["seed"] for row in rows} & {row["seed"] for row in swept(tmp_path, plan, out="again")}

    ranking = [(row["rank"], row["learner"]) for row in csv.DictReader((tmp_path / "out/ranking.csv").open())]
    assert ranking[:4] == [("1", "'=thrifty"), ("2", "lavish"), ("2", "meq"), ("4", "boaster")]
    program(tmp_path / "class/boaster", "#!/bin/sh\n")
    assert "class/boaster has changed" in sweep(tmp_path, plan, status=2).stderr


def test_a_ticket_is_good_for_one_run_and_nothing_else(tmp_path):
    learner = python(tmp_path, """
tries = [ask("open", connect(), target="read-once/random:n=5", seed=1), ask("targets", connect()),
         ask("issue", connect(), target="read-once/random:n=5"),
         ask("open", connect(), target=ticket, seed=1)]
opened = ask("open", target=ticket)
ask("mq", xs=["00000", "11111"])
tries += [ask("open", connect(), target=ticket), ask("result", connect(), ticket=ticket)]
print(json.dumps([[t["ok"] for t in tries], "seed" in opened, "QUERENT_TOKEN" in os.environ]))
""")  # fmt: skip
    (row,) = swept(tmp_path, {**PLAN, "learners": [learner]}, env={"QUERENT_TOKEN": "the-organiser-s-own"})
    assert said(row) == [[False] * 6, False, False] and row["mq"] == 2


def test_the_plan_the_targets_and_the_results_are_out_of_reach(tmp_path, targets):
    (tmp_path / "helper.txt").write_text("readable")
    (tmp_path / "link.json").symlink_to(targets / "f.json")
    learner = python(tmp_path, """
def can(path, mode):
    try:
        return bool(open(path, mode))
    except PermissionError:
        return False
closed = [("plan.json", "r"), ("targets/f.json", "r"), ("link.json", "r"), ("out/arena.json", "r"),
          ("out/journal/0-of-1.jsonl", "a"), ("learner.py", "a"), (f"/proc/{os.getppid()}/environ", "r")]
given = [("helper.txt", "r"), (os.environ["TMPDIR"] + "/notes", "w+"), ("/dev/null", "w")]
print(json.dumps([[can(*way) for way in closed], [can(*way) for way in given]]))
""")  # fmt: skip
    plan = {"targets": ["targets/f.json"], "learners": [learner]}
    assert said(swept(tmp_path, plan)[0]) == [[False] * 7, [True] * 3]
    assert not list(tmp_path.glob("out/.scratch*"))
    assert said(swept(tmp_path, {**plan, "confine": False}, out="trusting")[0])[0][:2] == [True, True]


@pytest.mark.parametrize(
    ("moves", "outcome"),
    [('ask("submit", h="0")', "wrong"), ('ask("mq", xs=["00000"] * 9)', "budget"), ("sys.exit(4)", "crash")],
)
def test_the_outcome_is_the_server_s(tmp_path, moves, outcome):
    learner = python(tmp_path, f'ask("open", target=ticket)\nask("mq", x="00000")\n{moves}')
    (row,) = swept(tmp_path, {**PLAN, "learners": [learner], "budget": {"mq": 5}})
    assert (row["outcome"], row["mq"], row["correct"]) == (outcome, 1, False)


def test_a_timeout_ends_the_learner_and_its_children(tmp_path):
    marker = f"999.{os.getpid()}"
    learners = [{"command": ["sh", "-c", f"sleep {marker} & sleep {marker}"]}, {"command": "yes"}]
    rows = swept(tmp_path, {**PLAN, "learners": learners, "seconds": 0.2})
    assert [row["outcome"] for row in rows] == ["timeout", "timeout"]

    def is_sleeper(path):
        try:
            return path.read_bytes() == f"sleep\0{marker}\0".encode()
        except OSError:
            return False

    wait_until(lambda: not any(map(is_sleeper, Path("/proc").glob("[0-9]*/cmdline"))))


def test_a_program_that_changes_during_the_sweep_stops_it(tmp_path):
    program(tmp_path / "fickle", "#!/bin/sh\necho '#' >> fickle\n")
    done = sweep(tmp_path, {**PLAN, "learners": [{"command": "./fickle"}], "confine": False}, status=2)
    assert "fickle changed" in done.stderr and (tmp_path / "out/results.jsonl").read_text() == ""


def test_a_remote_server_keeps_the_token_from_the_learner(tmp_path, serve):
    (tmp_path / "token").write_text("the-organiser-s-own\n")
    flags = ["--server", serve("--tokens", tmp_path / "token").address, "--token-file", tmp_path / "token"]
    learners = [{"command": [str(QUERENT), "learn"]}, {"command": "cat token"}]
    rows = swept(tmp_path, {**PLAN, "learners": learners}, *flags)
    assert rows[0]["correct"] and "Permission denied" in rows[1]["message"]


def test_a_server_that_anyone_may_use_is_refused(tmp_path, server):
    plan = {**PLAN, "learners": [{"command": "true"}]}
    for env in ({}, {"QUERENT_TOKEN": "a-token-that-it-ignores"}):
        assert "--tokens" in sweep(tmp_path, plan, "--server", server.address, env=env, status=2).stderr
