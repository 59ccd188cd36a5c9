"""Rosters and contest.json, as people save and type them."""

import json
import re

import pytest
from contests import file_task, moment, table, task
from harness import ROOT

ROWS = [
    ["Name", "Team", "ID"],
    ["Müller, Zoë", "Owls", "007"],
    ['Al "Bo" Cy', "Foxes", "12"],
    ["Di", "owls", ""],
]
MEMBERS = [("Foxes", 'Al "Bo" Cy', "12"), ("Owls", "Di", ""), ("Owls", "Müller, Zoë", "007")]


def sheet(separator=",", end="\n", rows=ROWS, padding=""):
    def cell(text):
        return '"' + text.replace('"', '""') + '"' if separator in text or '"' in text else text

    return "".join(separator.join(padding + cell(each) + padding for each in row) + end for row in rows)


def imported(cup, text, *flags):
    (cup.folder / "roster.csv").write_bytes(text.encode() if isinstance(text, str) else text)
    return cup.folder / "roster.csv", *flags


@pytest.mark.parametrize(
    "text",
    [
        sheet(),
        "\ufeff" + sheet(end="\r\n"),
        sheet(end="\r").rstrip(),
        "sep=;\n" + sheet(";"),
        sheet("\t"),
        sheet(padding=" "),
        sheet(rows=[["Team", "", ""], ["Spring 2027", "", ""], ["", "", ""], *ROWS, ["", "", ""]]),
        sheet(rows=[[*row, "", ""] for row in ROWS]),
        sheet(rows=[*ROWS[:2], ROWS[0], *ROWS[2:]]),
        sheet().replace("Team", "TEAM_NAME").replace("owls", "\u00a0Owls\u200b"),
    ],
)
def test_a_roster_as_spreadsheets_save_it(cup, text):
    tokens = table(cup.write(task()).do("import", *imported(cup, text)))
    assert sorted((row["team"], row["Name"], row["ID"]) for row in tokens) == MEMBERS
    assert len({row["token"] for row in tokens}) == 2
    assert sorted((row["team"], row["Name"], row["ID"]) for row in table(cup.do("gradebook"))) == MEMBERS


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("Name,ID\nDi,1\n", "--column"),
        ("", "no column"),
        ("team,id\n", "no team below"),
        ("team,id\na,1\n,2\n", "line 3: the team is empty"),
        ("team,name\na,Doe, Jo\n", "line 2: there are more cells"),
        ('team,id\na,1\n"b,2\n', "line 3: a quotation mark"),
        ("team,Team\na,b\n", "two columns"),
        (f"team\na\n{'b' * 65}\n", "line 3: a team's name has from 1 to 64"),
        ("team\nb\u202ea\n", "control characters"),
        ("team\nZoë\n".encode("cp1252"), "save the file as UTF-8"),
        ("team\n" + "a\n" * 20001, "at most 20000 rows"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_roster_names_the_cause_and_adds_no_one(cup, text, complaint):
    assert complaint in cup.refuses("import", *imported(cup, text))
    assert cup.sql("SELECT * FROM teams") == []


def test_a_longer_roster_keeps_the_tokens_that_are_out(cup):
    def tokens(text, *flags):
        rows = table(cup.do("import", *imported(cup, text, "--column", "login", *flags)))
        return {row["team"]: row["token"] for row in rows}

    cup.write(task()).serve()
    cup.tokens = tokens("Login\na\n")
    assert tokens("Login\nA\nb\n")["A"] == ""
    cup.join("a")
    old, cup.tokens = cup.tokens, tokens("Login\na\nb\n", "--reissue")
    cup.join("a")
    cup.server.connect().refused("unauthorized", "hello", token=old["a"])
    assert "already a team" in cup.refuses("add-team", " B ")
    assert "no team" in cup.refuses("revoke", "c")


def test_names_stay_text_and_other_columns_stay_private(cup):
    roster = 'team,=email\n"=HYPERLINK(""x"")",@ada.example\n-1+1,bob@example.org\n'
    tokens = table(cup.write(file_task()).do("import", *imported(cup, roster)))
    cup.tokens["x"] = tokens[0]["token"]
    cup.serve().solve("x", mqs=9)
    book = [(row["team"], row["'=email"], row["f"]) for row in table(cup.do("gradebook"))]
    assert book == [('\'=HYPERLINK("x")', "'@ada.example", "50"), ("'-1+1", "bob@example.org", "0")]
    assert {row["team"] for row in table(cup.get("standings.csv"))} == {row[0] for row in book}
    assert set(cup.public_scores()) == {'=HYPERLINK("x")', "-1+1"}
    public = "".join(map(cup.get, ["standings.csv", "standings.json", "info.json", "metrics"]))
    assert "example" not in public and "email" not in public


def test_times_as_people_type_them(cup):
    cup.write(
        task(), start="2030-03-01 09:00 +01:00", freeze="2030-03-01T10:30Z", end="2030-03-01T06:00:00-0500"
    )
    path = cup.folder / "contest.json"
    path.write_bytes(b"\xef\xbb\xbf" + json.dumps(cup.rules, indent=2).replace("\n", "\r\n").encode())
    public = cup.serve().public()
    assert [public[name][11:] for name in ("start", "freeze", "end")] == [
        "08:00:00Z",
        "10:30:00Z",
        "11:00:00Z",
    ]


@pytest.mark.parametrize(
    ("rules", "complaint"),
    [
        ({"start": "2030-03-01 09:00"}, "with its zone"),
        ({"end": "01/03/2030"}, "with its zone"),
        ({"start": moment(60), "end": moment(30)}, "end must come after"),
        ({"freeze": moment(60), "end": moment(30)}, "freeze must lie"),
        ({"freez": 1}, '"freez"'),
        ({"version": 2}, "version"),
        ({"baselines": ["nonesuch"]}, "no learner"),
        ({"tasks": [task(), task()]}, "this name too"),
        ({"tasks": [task("../t")]}, "a task's name"),
        ({"tasks": [task(seed=1)]}, '"seed"'),
        ({"tasks": [task(target="missing.json")]}, "missing.json"),
        ({"tasks": [task(target="../secret.json")]}, "copy"),
        ({"tasks": [task(target="dfa/random:n=5", queries=["rp"])]}, "answers only"),
        ({"tasks": [task(weights={"rp": 1})]}, "weights"),
        ({"tasks": [task(weights={"eq": -1})]}, "from 0 to"),
        ({"tasks": [task(reference="lstar")]}, "learner that fits"),
        ({"tasks": [task(scoring="accuracy")]}, "a budget"),
        ({"tasks": [task(target="theorem18:n=9", scoring="accuracy", budget={"mq": 9})]}, "no fixed target"),
        ({"tasks": [file_task(attempts=2)]}, "no fresh instances"),
        ({"tasks": [file_task(), task("p", "secret.json")]}, "give its target away"),
    ],
)
def test_bad_rules_name_the_cause(cup, rules, complaint):
    cup.write(task())
    (cup.folder / "contest.json").write_text(json.dumps({**cup.rules, **rules}))
    message = cup.refuses("update")
    assert complaint in message and "contest.json" in message


def test_the_manuals_examples_work_and_its_tables_are_whole(cup):
    page = (ROOT / "docs/contests.md").read_text(encoding="utf-8")
    rules, roster = (re.search(f"```{kind}\n(.*?)```", page, re.DOTALL)[1] for kind in ("json", "csv"))
    (cup.folder / "contest.json").write_text(rules)
    cup.do("import", *imported(cup, roster))
    assert [row["team"] for row in table(cup.do("gradebook"))] == ["Foxes", "Owls", "Owls"]
    names = cup.refuses("nonesuch").partition("the commands are ")[2].strip().split(", ")
    names.remove("init")
    for broken in ({"nonesuch": 1}, {"tasks": [{"nonesuch": 1}]}):
        (cup.folder / "contest.json").write_text(json.dumps(broken))
        names += cup.refuses("update").partition("the fields here are ")[2].strip().split(", ")
    assert [name for name in names if not re.search(rf"^\|[^|]*`{name}[` ]", page, re.MULTILINE)] == []
