"""Plans, rows, resuming and shards."""

import csv
import json
import os
import signal
import subprocess
from pathlib import Path

import pytest
from harness import BIN, QUERENT, ROOT, environment, learn, missing, querent, write_json
from sweeps import SMALL, journal_lines, rows_in, sweep, swept, untimed, wait_until

LONG = {**SMALL, "sizes": [6], "seeds": 400}


def test_each_row_is_what_learn_reports(tmp_path):
    plan = {
        **SMALL,
        "learners": ["meq", "auto"],
        "strategies": ["first", "random"],
        "seeds": [7, "x"],
        "sizes": [6],
    }
    rows = swept(tmp_path, plan)
    assert [row["cell"] for row in rows] == list(range(8))
    for row in rows:
        alone = learn(row["target"], *(f"--{name}={row[name]}" for name in ("learner", "strategy", "seed")))
        for name in [
            "mq",
            "eq",
            "requests",
            "symbols",
            "size",
            "longest_counterexample",
            "bound",
            "algorithm",
        ]:
            assert row[name] == alone[name]
        assert row["correct"] and row["server_seconds"] >= 0 and row["learner_seconds"] >= 0


def test_pandas_reads_both_files_alike(tmp_path):
    try:
        import pandas
    except ImportError:
        missing("pandas")
    sweep(tmp_path, {**SMALL, "learners": ["mm", "lstar"]})
    table = pandas.read_csv(tmp_path / "out/results.csv")
    lines = pandas.read_json(tmp_path / "out/results.jsonl", lines=True)
    assert list(table.columns) == list(lines.columns) and table.correct.dtype == bool
    for name in ["cell", "n", "mq", "learner", "outcome", "correct"]:
        assert table[name].equals(lines[name])


def test_failures_and_misfits_are_rows(tmp_path):
    grids = [
        {"learners": ["meq"], "targets": ["read-once/random:n=3000"], "seconds": 0.2},
        {"learners": ["meq"], "targets": ["read-once/random:n=12"], "budget": {"mq": 20}},
        {
            "learners": ["rp", "lstar"],
            "targets": ["read-once/random:n=4", "dfa/random:n=3"],
            "strategies": ["last"],
        },
        {"learners": ["meq"], "targets": ["theorem18:n=4"], "strategies": ["first", "last"]},
    ]
    rows = swept(tmp_path, {"grids": grids}, "--jobs", "1")
    assert [row["outcome"] for row in rows] == ["timeout", "budget", "correct", *["skipped"] * 3, "correct"]
    assert rows[0]["mq"] is not None and rows[0]["size"] == 3000 and 0 < rows[1]["mq"] <= 20
    assert "does not fit" in rows[3]["message"] and "last" in rows[5]["message"]
    assert rows[6]["fallbacks"] is not None

    again = swept(tmp_path, {"grids": grids}, "--retry-failed")
    assert [row["tries"] for row in again] == [2, 2, 1, 1, 1, 1, 1] and again[2:] == rows[2:]


def test_files_and_folders_are_targets(tmp_path, targets):
    (targets / "notes.md").write_text("not a target")
    (targets / "README.txt").write_text("Nor is this.")
    (targets / "week 2").mkdir()
    (targets / "week 2/DOOR.TXT").write_bytes(b"\xef\xbb\xbfopen and\r\nnot locked\r\n")
    rows = swept(tmp_path, {"learners": ["auto"], "targets": ["targets"]})
    assert [(row["target"], row["size"], row["correct"]) for row in rows] == [
        ("targets/f.json", 3, True),
        ("targets/monotone.json", 4, True),
        ("targets/odd-b.json", 2, True),
        ("targets/week 2/DOOR.TXT", 2, True),
    ]


@pytest.mark.parametrize(
    ("change", "place", "hint"),
    [
        ({"seed": 1}, "seed", "seeds"),
        ({"version": 2}, "version 2", "upgrade"),
        ({"learners": []}, "learners", "at least one"),
        ({"learners": ["mm", "nn"]}, "learners[1]", "meq"),
        ({"learners": ["mm", "mm"]}, "learners[1]", "two learners"),
        ({"learners": [{"learner": "mm", "eq_cost": 2}]}, "learners[0]", "eq-cost"),
        ({"learners": [{"command": ["./absent"]}]}, "learners[0]", "no program"),
        ({"learners": [{"folder": "absent"}]}, "learners[0]", "absent"),
        ({"targets": ["read-once/rnd"]}, "targets[0]", "ladder"),
        ({"targets": ["absent.json"]}, "targets[0]", "No such file"),
        ({"targets": ["theorem18"]}, "targets[0]", "square"),
        ({"sizes": [4, "8"]}, "sizes[1]", "whole number"),
        ({"sizes": [4, 10**6]}, "targets[0]", "65536"),
        ({"strategies": ["first", "lst"]}, "strategies[1]", "last"),
        ({"seeds": [1, "1"]}, "seeds[1]", "twice"),
        ({"seeds": 10**8}, "plan.json", "at most"),
        ({"budget": {"mqs": 1}}, "budget", "mq"),
        ({"seconds": "60"}, "seconds", "number"),
        ({"distribution": "odd"}, "distribution", "uniform"),
        ({"grids": [{}, {"sizes": [0]}]}, "grids[1].sizes[0]", "whole number"),
    ],
)
def test_a_mistake_is_placed_before_anything_runs(tmp_path, change, place, hint):
    message = sweep(tmp_path, {**SMALL, **change}, status=2).stderr
    assert place in message and hint in message
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("plan", sorted(ROOT.glob("examples/*.json")), ids=lambda path: path.stem)
def test_the_examples_are_sound(plan):
    assert "sound" in querent("arena", plan, "--check", env={"PATH": f"{BIN}:{os.environ['PATH']}"}).stdout


@pytest.mark.parametrize(("victim", "outcome"), [(b"arena-worker", "crash"), (b"querentd", "error")])
def test_a_worker_or_a_server_that_dies_costs_one_row(tmp_path, victim, outcome):
    targets = ["read-once/random:n=3000", "read-once/random:n=4"]
    plan = write_json(tmp_path / "plan.json", {"learners": ["meq"], "targets": targets})
    command = [QUERENT, "arena", plan, "--out", tmp_path / "out", "--jobs", "1"]

    def children(named):
        try:
            lists = [path.read_text() for path in Path(f"/proc/{arena.pid}").glob("task/*/children")]
            return [
                pid for pid in " ".join(lists).split() if named in Path(f"/proc/{pid}/cmdline").read_bytes()
            ]
        except OSError:
            return []

    with subprocess.Popen(command, env=environment()) as arena:
        wait_until(lambda: children(b"arena-worker"))
        os.kill(int(*children(victim)), signal.SIGKILL)
    assert arena.returncode == 0
    assert [row["outcome"] for row in rows_in(tmp_path / "out")] == [outcome, "correct"]


def test_interrupted_and_killed_sweeps_resume(tmp_path):
    whole = swept(tmp_path, LONG, out="whole")
    out = tmp_path / "out"
    for ending in (signal.SIGTERM, signal.SIGKILL):
        before = len(journal_lines(out))
        with subprocess.Popen(
            [QUERENT, "arena", tmp_path / "plan.json", "--out", out], env=environment()
        ) as arena:
            wait_until(lambda before=before: len(journal_lines(out)) > before + 5)
            arena.send_signal(ending)
        assert arena.returncode in (0, -ending)
        assert all(row["correct"] for row in rows_in(out))
    (journal,) = out.glob("journal/*")
    journal.write_bytes(journal.read_bytes()[:-30])
    kept = journal_lines(out)[:-1]

    assert untimed(swept(tmp_path, LONG)) == untimed(whole)
    assert journal_lines(out)[: len(kept)] == kept and len(journal_lines(out)) == len(whole)
    assert len(list(csv.reader((out / "results.csv").open()))) == len(whole) + 1


def test_shards_and_servers_do_not_change_the_counts(tmp_path, serve):
    plan = {**SMALL, "learners": ["meq", "rp"], "strategies": ["random"]}
    whole = swept(tmp_path, plan, "--jobs", "1", out="whole")
    servers = [serve(), serve()]
    sweep(tmp_path, plan, "--shard", "2/3")
    assert not (tmp_path / "out/results.csv").exists()
    assert "missing" in sweep(tmp_path, plan, "--report", status=1).stderr
    sweep(
        tmp_path, plan, "--shard", "0/3", *(f"--server={server.address}" for server in servers), "--jobs", "2"
    )
    servers[0].stop()
    rows = swept(tmp_path, plan, "--shard", "1/3", *(f"--server={server.address}" for server in servers))
    assert untimed(rows) == untimed(whole) and len(journal_lines(tmp_path / "out")) == len(whole)
    sweep(tmp_path, plan, "--server", servers[0].address, out="none", status=3)


def test_a_new_split_keeps_the_old_one_s_rows_and_parallel_shards_report(tmp_path):
    sweep(tmp_path, LONG, "--shard", "1/3")
    command = [QUERENT, "arena", tmp_path / "plan.json", "--out", tmp_path / "out", "--jobs", "1", "--shard"]
    shards = [subprocess.Popen([*command, f"{i}/4"], env=environment()) for i in range(4)]
    assert [shard.wait() for shard in shards] == [0] * 4
    assert [row["cell"] for row in rows_in(tmp_path / "out")] == list(range(800))
    assert len(journal_lines(tmp_path / "out")) == 800


def test_a_hosted_target(tmp_path, server):
    (row,) = swept(tmp_path, {"learners": ["rp"], "targets": [{"hosted": "f"}]}, "--server", server.address)
    assert row["correct"] and row["rp"] == learn("f", "--learner=rp", "--server", server.address)["rp"]


def test_changes_are_never_mixed_with_old_results(tmp_path, targets):
    plan = {"learners": ["rp"], "targets": ["targets/f.json"]}
    rows = swept(tmp_path, plan)
    (tmp_path / "plan.json").write_text("\ufeff" + json.dumps(dict(reversed(plan.items())), indent=2))
    querent("arena", tmp_path / "plan.json", "--out", tmp_path / "out")
    assert '"seeds" has changed' in sweep(tmp_path, {**plan, "seeds": 2}, status=2).stderr
    write_json(targets / "f.json", {"class": "read-once", "n": 4, "formula": "x1"})
    assert "targets/f.json has changed" in sweep(tmp_path, plan, status=2).stderr
    assert rows_in(tmp_path / "out") == rows


def test_a_folder_of_other_files_is_left_alone(tmp_path):
    write_json(tmp_path / "out/results.csv", "mine")
    assert "empty folder" in sweep(tmp_path, SMALL, status=2).stderr
    assert [path.name for path in (tmp_path / "out").iterdir()] == ["results.csv"]


def test_one_sweep_at_a_time(tmp_path):
    plan = write_json(tmp_path / "plan.json", {"learners": ["meq"], "targets": ["read-once/random:n=3000"]})
    with subprocess.Popen([QUERENT, "arena", plan, "--out", tmp_path / "out"], env=environment()) as arena:
        try:
            wait_until(lambda: list(tmp_path.glob("out/journal/*")))
            assert "another arena" in querent("arena", plan, "--out", tmp_path / "out", status=2).stderr
        finally:
            arena.terminate()
    assert not journal_lines(tmp_path / "out")
