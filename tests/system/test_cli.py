"""querent learn, list and generate, as people run them."""

import csv
import itertools
import json
import os
import pty
import signal
import subprocess
import time
from pathlib import Path

import pytest
from harness import PATIENCE, QUERENT, environment, learn, querent, write_json


def truth_table(formula, n):
    code = compile(
        formula.replace("!", " not ").replace("&", " and ").replace("|", " or ").strip(), "", "eval"
    )
    rows = itertools.product([0, 1], repeat=n)
    return [bool(eval(code, {f"x{i + 1}": bit for i, bit in enumerate(bits)})) for bits in rows]


def test_a_file_is_learned_and_saved(targets, tmp_path):
    result = learn(targets / "f.json", "--learner", "meq", "--out", tmp_path / "out.json")
    saved = json.loads((tmp_path / "out.json").read_text())
    assert (result["class"], result["learner"], result["strategy"]) == ("read-once", "meq", "first")
    assert result["correct"] and 0 < result["counts"]["mq"] <= result["bounds"]["mq"]
    for formula in (result["hypothesis"], saved["formula"]):
        assert truth_table(formula, 4) == truth_table("(x1 & !x3) | x4", 4)


def test_people_see_the_counts_beside_the_bounds(targets):
    text = querent("learn", targets / "monotone.json", "--learner", "mm").stdout
    assert "Correct" in text and "at most" in text and "counting bound" in text


def test_generate_draws_what_the_server_draws():
    drawn = json.loads(querent("generate", "read-once/random:n=6", "--seed", "7").stdout)
    result = learn("read-once/random:n=6", "--seed", "7")
    assert truth_table(result["hypothesis"], 6) == truth_table(drawn["formula"], 6)
    assert len({querent("generate", "read-once/random:n=40").stdout for _ in range(2)}) == 2


def test_a_drawn_seed_repeats_the_run():
    first = learn("read-once/random:n=10", "--strategy", "random", "--learner", "meq")
    again = learn(
        "read-once/random:n=10", "--strategy", "random", "--learner", "meq", "--seed", first["seed"]
    )
    assert (again["counts"], again["hypothesis"]) == (first["counts"], first["hypothesis"])


def test_a_hosted_name_needs_a_server(server):
    assert learn("odd-b", "--server", server.address)["correct"]
    assert learn("f", env={"QUERENT_SERVER": server.address})["correct"]
    assert "--server" in querent("learn", "odd-b", status=2).stderr


def test_a_learner_that_does_not_fit_says_so(targets):
    done = querent("learn", targets / "f.json", "--learner", "mm", "--json", status=1)
    assert "does not fit" in done.stderr and json.loads(done.stdout)["correct"] is False


def test_queries_and_budgets_bind_the_learner(targets):
    counts = learn(targets / "f.json", "--queries", "rp")["counts"]
    assert counts["rp"] > 0 and counts["mq"] == counts["eq"] == 0
    result = learn("read-once/random:n=12", "--learner", "meq", "--budget", "mq=30", status=1)
    assert result["outcome"] == "budget" and 0 < result["counts"]["mq"] <= 30


@pytest.mark.parametrize(
    ("arguments", "hint"),
    [
        (["lern"], "learn, list"),
        (["learn"], "name a target"),
        (["learn", "a", "b"], "too many"),
        (["learn", "read-once/random:n=4", "--lerner", "mm"], "--learner, "),
        (["learn", "read-once/random:n=4", "--learner", "m"], "meq, mm"),
        (["learn", "read-once/random:n=4", "--strategy", "frist"], "first"),
        (["learn", "read-once/rand:n=4"], "ladder"),
        (["learn", "read-once/random:n=4", "--budget", "100"], "mq=5000"),
        (["learn", "read-once/random:n=4", "--queries", "mqs"], "eq"),
        (["learn", "read-once/random:n=4", "--eq-cost", "x"], "eq-cost"),
        (["learn", "read-once/random:n=4", "--out", "a.xyz"], ".json"),
        (["learn", "read-once/random:n=4", "--log", "a.xyz"], ".csv"),
        (["learn", "read-once/random:n=4", "--out", "no/such/a.json"], "No such file"),
        (["learn", "f", "--server", "nowhere"], "host:port"),
        (["learn", "missing.json"], "no such file"),
        (["list", "things"], "generators"),
        (["generate", "dfa/random:n=3,q=1"], "k="),
    ],
)
def test_a_mistake_gets_a_hint(arguments, hint, tmp_path):
    assert hint in querent(*arguments, status=2, cwd=tmp_path).stderr
    assert not list(tmp_path.iterdir())


def test_a_bad_file_is_named(tmp_path):
    path = write_json(tmp_path / "twice.json", {"class": "read-once", "n": 2, "formula": "x1 & x1"})
    assert "twice.json" in querent("learn", path, status=2).stderr


@pytest.mark.parametrize("name", ["12:30 run.json", "-é x.json", ".hidden.json"])
def test_any_file_name_will_do(targets, name):
    (targets / "f.json").rename(targets / name)
    assert learn(f"./{name}", cwd=targets, env={"LC_ALL": "C"})["correct"]


@pytest.mark.parametrize("flag", ["--out", "--transcript"])
def test_the_target_is_never_overwritten(targets, flag):
    before = (targets / "f.json").read_text()
    querent("learn", targets / "f.json", flag, targets / "." / "f.json", status=2)
    assert (targets / "f.json").read_text() == before


def test_a_log_gains_a_row_a_run(tmp_path):
    seeds = ['=HYPERLINK("x"),\n1', "2"]
    for name, seed in itertools.product(["runs.csv", "runs.jsonl"], seeds):
        querent("learn", "read-once/random:n=5", "--seed", seed, "--log", tmp_path / name)
    with open(tmp_path / "runs.csv", newline="") as file:
        table = list(csv.DictReader(file))
    rows = [json.loads(line) for line in (tmp_path / "runs.jsonl").read_text().splitlines()]
    assert [row["seed"] for row in rows] == seeds
    assert [row["seed"] for row in table] == ['\'=HYPERLINK("x"), 1', "2"]
    assert list(table[0]) == list(rows[0]) and rows[0]["format"] == 1
    assert [int(row["queries"]) for row in table] == [row["queries"] for row in rows]


def test_a_log_saved_by_a_spreadsheet_is_continued_and_another_table_is_not(tmp_path):
    log = tmp_path / "runs.csv"
    querent("learn", "read-once/random:n=5", "--log", log)
    log.write_bytes(b"\xef\xbb\xbf" + log.read_bytes().replace(b"\n", b"\r\n").rstrip())
    querent("learn", "read-once/random:n=5", "--log", log)
    assert [len(row) for row in csv.reader(log.open(newline=""))].count(
        log.read_text().split("\n")[0].count(",") + 1
    ) == 3
    log.write_text("name,mark\nada,1\n")
    assert "other columns" in querent("learn", "read-once/random:n=5", "--log", log, status=2).stderr
    assert log.read_text() == "name,mark\nada,1\n"


def test_a_transcript_runs_from_open_to_submit(targets, tmp_path):
    path = tmp_path / "run.jsonl"
    path.write_text("older\n")
    querent("learn", "read-once/rand:n=4", "--transcript", path, status=2)
    assert path.read_text() == "older\n"
    counts = learn(targets / "f.json", "--learner", "meq", "--transcript", path)["counts"]
    header, *exchanges = map(json.loads, path.read_text().splitlines())
    assert header["transcript"] == 1 and len(exchanges) == counts["requests"] + 2
    assert (exchanges[0]["request"]["op"], exchanges[-1]["request"]["op"]) == ("open", "submit")


def test_list_shows_every_kind_of_name(server):
    text = querent("list").stdout
    for name in ["lstar", "--eq-cost", "rp ", "first", "theorem18:n=", "dfa/random:n=", ".json"]:
        assert f"\n  {name}" in text
    assert "odd-b" in querent("list", "targets", "--server", server.address).stdout


@pytest.mark.parametrize("command", ["learn", "list", "generate", "arena"])
def test_help_has_examples(command):
    assert command in querent("--help").stdout
    assert f"Examples:\n  querent {command}" in querent(command, "--help").stdout


def is_alive(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except (FileNotFoundError, ProcessLookupError):
        return False


def test_a_terminal_sees_progress_and_a_killed_client_leaves_nothing(tmp_path_factory):
    folder = tmp_path_factory.mktemp("t")
    terminal, its_end = pty.openpty()
    command = [QUERENT, "learn", "read-once/random:n=2000", "--learner", "meq"]
    with subprocess.Popen(command, stderr=its_end, env=environment({"TMPDIR": folder})) as process:
        os.close(its_end)
        try:
            assert b" mq" in os.read(terminal, 100)
            (server,) = Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()
        finally:
            process.send_signal(signal.SIGKILL)
    deadline = time.monotonic() + PATIENCE
    while is_alive(server) and time.monotonic() < deadline:
        time.sleep(0.01)
    os.close(terminal)
    assert not is_alive(server) and not list(folder.iterdir())


def test_a_long_temporary_folder_will_do(tmp_path):
    (tmp_path / ("d" * 120)).mkdir()
    assert learn("read-once/random:n=4", env={"TMPDIR": tmp_path / ("d" * 120)})["correct"]
