"""A whole contest over TLS, and what `querent verify` makes of its reveal."""

import hashlib
import json
import ssl

import pytest
from contests import Contest, eventually, moment, table, task
from harness import querent


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    """The example that `init` writes and an adversary, from the roster to the reveal."""
    folder = tmp_path_factory.mktemp("whole")
    with Contest(folder / "cup") as cup:
        example = json.loads((cup.folder / "contest.json").read_text())
        adversary = task("adversary", "theorem18:n=9", queries=["mq", "eq"])
        cup.write(*example.pop("tasks"), adversary, **example, end=moment(3600))
        cup.enrol(["ada", "bob"])
        cup.serve(listen="tls:127.0.0.1:0", http="tls:127.0.0.1:0")
        tls = ssl.create_default_context(cafile=cup.folder / "cert.pem")
        info = json.loads(cup.get("info.json", tls=tls))
        assert (info["pin"], info["address"]) == (cup.pin, cup.server.address)
        cup.noted = info["commitment"]

        cup.querent("learn", "warm-up")
        cup.querent("learn", "automaton", "--transcript", folder / "own.jsonl")
        cup.querent("compete")
        cup.querent("compete", "automaton", "--learner", "lstar", team="bob")
        cup.update(
            tasks=[*cup.rules["tasks"], task("late", distribution="mixed", queries=["ex", "mq", "eq"])]
        )
        client = cup.server.connect(tls=tls)
        client.ok("hello", token=cup.token("ada"))
        client.ok("open", target="late")
        client.ok("ex", count=5, id="left unfinished")
        cup.querent("learn", "late", "--transcript", folder / "measured.jsonl", team="bob")

        cup.get("reveal.json", 404, tls)
        cup.do("end")
        reveal = cup.do("reveal")
        assert cup.get("reveal.json", tls=tls) == reveal
        (folder / "reveal.json").write_text(reveal)
        cup.querent("runs", "--out", folder / "runs")
        cup.standings = table(cup.do("standings"))
        eventually(lambda: table(cup.get("standings.csv", tls=tls)) == cup.standings)
        cup.do("audit")
    return folder, cup


def verify(folder, transcript, *flags, status=0, reveal="reveal.json"):
    done = querent("verify", folder / transcript, "--reveal", folder / reveal, *flags, status=status)
    return done.stderr if status else done.stdout


def test_from_init_to_the_verified_reveal(played):
    folder, cup = played
    ada, bob = (row for row in cup.standings if row["status"] == "ranked")
    assert [ada[name] for name in ("team", "monotone", "formula", "automaton", "adversary")] == [
        "ada",
        *["50"] * 4,
    ]
    assert 0 < float(bob["automaton"]) < 50
    transcripts = [*(folder / "runs").iterdir(), folder / "own.jsonl", folder / "measured.jsonl"]
    assert len(transcripts) == 1 + 12 + 1 + 1 + 2
    for path in transcripts:
        report = verify(folder, path, "--commitment", cup.noted)
        assert report.startswith("verified") and "cannot be checked" not in report
        assert ("added after" in report) == (path.stem in ("late-1", "measured"))


def test_the_commitment_follows_its_published_formula(played):
    folder, cup = played
    reveal = json.loads((folder / "reveal.json").read_text())
    first = reveal["editions"][0]["rules"]
    assert hashlib.sha256(f"{reveal['salt']}\n{reveal['secret']}\n{first}".encode()).hexdigest() == cup.noted
    assert json.loads(first)["tasks"][0]["definition"]["n"] == 6
    cup.write(*cup.rules["tasks"], task("too late"))
    assert "revealed" in cup.refuses("update")


@pytest.mark.parametrize("member", ["secret", "salt", "rules"])
def test_a_changed_reveal_is_caught(played, member):
    folder, _ = played
    reveal = json.loads((folder / "reveal.json").read_text())
    (reveal["editions"][0] if member == "rules" else reveal)[member] += " "
    (folder / "changed.json").write_text(json.dumps(reveal))
    assert "do not give the commitment" in verify(folder, "own.jsonl", status=1, reveal="changed.json")


def test_another_commitment_and_other_mistakes_are_named(played):
    folder, _ = played
    assert "nothing in the reveal matches" in verify(folder, "own.jsonl", "--commitment", "00", status=1)
    assert "is not what" in verify(folder, "own.jsonl", status=2, reveal="cup/secret.json")
    assert "--reveal" in querent("verify", folder / "own.jsonl", status=2).stderr
    querent("learn", "read-once/random:n=4", "--transcript", folder / "lab.jsonl")
    assert "not a contest's" in verify(folder, "lab.jsonl", status=2)


def flip_an_answer(lines):
    reply = next(line["reply"] for line in lines[1:] if "ys" in line["reply"])
    reply["ys"] = "10"[int(reply["ys"][0])] + reply["ys"][1:]


@pytest.mark.parametrize(
    ("name", "change", "complaint"),
    [
        ("formula-1", flip_an_answer, '"ys" is not'),
        ("adversary-1", flip_an_answer, '"ys" is not'),
        ("automaton-1", lambda lines: lines[1]["reply"].update(team="bob"), "is not what"),
        ("automaton-1", lambda lines: lines[1]["reply"].update(number=2), "is not what"),
        ("automaton-1", lambda lines: lines[1]["reply"]["budget"].update(eq=199), '"budget" is not'),
        ("automaton-1", lambda lines: lines[-1]["reply"]["counts"].update(mq=1), '"counts" is not'),
        ("zulu-1", lambda lines: lines[-1]["reply"].update(accuracy=0.123), "accuracy should be"),
    ],
)
def test_a_wrong_line_is_caught(played, name, change, complaint):
    folder, _ = played
    lines = [json.loads(line) for line in (folder / f"runs/{name}.jsonl").read_text().splitlines()]
    change(lines)
    (folder / "changed.jsonl").write_text("\n".join(map(json.dumps, lines)))
    assert complaint in verify(folder, "changed.jsonl", status=1)


def test_a_task_that_changed_after_the_noted_commitment_is_caught(cup, tmp_path):
    noted = cup.write(task()).do("update").split()[-1]
    cup.write(task(budget={"mq": 99999})).serve().querent("learn", "t", "--transcript", tmp_path / "run")
    cup.do("end")
    (tmp_path / "reveal.json").write_text(cup.do("reveal"))
    verify(tmp_path, "run")
    assert "is not as it was" in verify(tmp_path, "run", "--commitment", noted, status=1)
