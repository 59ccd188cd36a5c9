"""Formulas as text, read and written through `querent convert`."""

import json

import pytest
from harness import need, querent, run, write_json


def convert(folder, text, status=0):
    (folder / "f.TXT").write_bytes(text.encode())
    return querent("convert", folder / "f.TXT", folder / "f.json", status=status)


def read(folder, text):
    convert(folder, text)
    return json.loads((folder / "f.json").read_text())


@pytest.mark.parametrize(
    "text",
    [
        "a & !b | c",
        "c | (a & ~b)",
        "a && !b || c;",
        "a * ~b + c",
        "A_and_B(a, b, c) = a AND Not b oR c",
        "f := [a and not(b)] or(c)",
        "(a ∧ ¬b) ∨ c",
        "a·¬b\u00a0+ c",
        "\\left(a \\wedge \\neg b\\right) \\lor c",
        "Or(c, And(a, Not(b)))",
        "Or(And(Symbol('a'), Not(Symbol('b'))), Symbol('c'))",
        "And(True, c | a & ~b) | false",
        '~(~a | b) | "c" & ⊤',
        "\ufeff# a note, (with a bracket\r\na & // one\r\n  !b /* two\r\n */ \\\r\n| c % three\r\n\r\n",
        "# old line ends\ra & !b\r| c",
    ],
)
def test_spellings(tmp_path, text):
    expected = {"class": "read-once", "n": 3, "variables": ["a", "b", "c"], "formula": "(x1 & !x2) | x3"}
    assert read(tmp_path, text) == {"version": 1, **expected}


@pytest.mark.parametrize(
    ("text", "n", "variables", "formula"),
    [
        ("x5 | x2", 5, None, "x2 | x5"),
        ("#@n 9\nx5 | x2", 9, None, "x2 | x5"),
        ("X3 | x1", 3, ["x1", "X2", "X3"], "x1 | x3"),
        ("x10 & x0 | x2", 3, ["x0", "x2", "x10"], "(x1 & x3) | x2"),
        ("a & A", 2, ["A", "a"], "x1 & x2"),
        (
            "größe | door-open | v[3] | `or else`",
            4,
            ["door-open", "größe", "or else", "v[3]"],
            "x1 | x2 | x3 | x4",
        ),
        ("android | order & notes", 3, ["android", "notes", "order"], "x1 | (x2 & x3)"),
        ("#@variables z, y, x1\nz & x1", 3, ["z", "y", "x1"], "x1 & x3"),
        ("true", 1, None, "1"),
    ],
)
def test_variables(tmp_path, text, n, variables, formula):
    target = read(tmp_path, text)
    assert target["class"] == "monotone-read-once"
    assert (target["n"], target.get("variables"), target["formula"]) == (n, variables, formula)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("é & door |\n é & b", "line 2, column 2: é is repeated"),
        ("x1 | X1", "X1 is repeated"),
        ("a ^ b", 'column 3: unexpected "^"'),
        ("a -> b", 'unexpected "-"'),
        ("a' & b", "a prime could be a negation"),
        ("a & b\nc & d", 'line 2, column 1: expected "&" or "|"'),
        ("a; b", "one formula"),
        ("a &\n\n", "line 1, column 4: expected a variable"),
        ("a & (b | c", "column 5: this bracket is never closed"),
        ("(a & b]", 'expected ")"'),
        ("Xor(a, b)", "unexpected"),
        ("a & 2", "2 is no constant or name"),
        ('a & "b', "quote is never closed"),
        ("a /* b", "comment is never closed"),
        ("# nothing", "the formula ends"),
        ("#@version 2\na", "the version is 2"),
        ("#@clas read-once\na", "must be followed by"),
        ("#@class dfa\na", "not a class of formulas"),
        ("#@class monotone-read-once\nrain & !sun", "sun"),
        ("#@class unate-dnf\nrain & sun | !sun & wind", "sun"),
        ("#@n 2\nx3", "no variable x3"),
        ("#@variables a\na & b", "line 2, column 5: b is not listed"),
        ("a" * 257, "longer than 256 bytes"),
        ("|".join(f"v{i}" for i in range(65537)), "at most 65536 variables"),
    ],
    ids=lambda value: value[-30:],
)
def test_refusals(tmp_path, text, cause):
    assert cause in convert(tmp_path, text, status=2).stderr


NAMES = ["and", 'a "b" \\', "x1", "two\nlines", "7", "é", "#", "a & b", "Symbol", "unused"]


@pytest.mark.parametrize("names", [{}, {"variables": NAMES}], ids=["numbered", "named"])
@pytest.mark.parametrize(
    ("kind", "formula"),
    [
        ("read-once", "(x1 & (x2 | x3 | x4)) | (x5 & x6 & x7 & x8 & x9)"),
        ("monotone-read-once", "0"),
        ("unate-dnf", "x9 | (x1 & !x2) | (x1 & x3)"),
    ],
)
def test_our_text_comes_back_unchanged(tmp_path, names, kind, formula):
    target = {"version": 1, "class": kind, "n": 10, **names, "formula": formula}
    querent("convert", write_json(tmp_path / "in.json", target), tmp_path / "out.txt")
    assert read(tmp_path, (tmp_path / "out.txt").read_text()) == target


def test_the_deepest_formula(tmp_path):
    querent("generate", "read-once/ladder:n=65536", "--seed", 1, "--out", tmp_path / "in.json")
    querent("convert", tmp_path / "in.json", tmp_path / "out.txt")
    assert read(tmp_path, (tmp_path / "out.txt").read_text()) == json.loads(
        (tmp_path / "in.json").read_text()
    )


def test_names_come_back_from_learning(tmp_path):
    (tmp_path / "alarm.txt").write_text("smoke or door and not key")
    done = querent("learn", tmp_path / "alarm.txt", "--out", tmp_path / "learned.txt")
    assert "(door & !key) | smoke" in done.stdout
    assert (tmp_path / "learned.txt").read_text().endswith("\n(door & !key) | smoke\n")


@pytest.mark.parametrize("kind", ["read-once", "unate-dnf"])
def test_a_formula_is_drawn_as_a_tree(tmp_path, kind):
    convert(tmp_path, f"#@class {kind}\na & !b | c")
    querent("convert", tmp_path / "f.json", tmp_path / "f.dot")
    assert (
        "drawing of a formula" in querent("convert", tmp_path / "f.dot", tmp_path / "g.json", status=2).stderr
    )
    graph = json.loads(run(need("dot"), "-Tdot_json", tmp_path / "f.dot").stdout)
    labels = [node["label"] for node in graph["objects"]]
    wires = sorted((labels[edge["tail"]], labels[edge["head"]]) for edge in graph["edges"])
    assert wires == [("AND", "!b"), ("AND", "a"), ("OR", "AND"), ("OR", "c")]


def test_a_refused_conversion_leaves_the_output_alone(tmp_path):
    querent("generate", "dfa/random:n=3", "--out", tmp_path / "dfa.json")
    (tmp_path / "f.txt").write_text("a")
    assert "holds a formula" in querent("convert", tmp_path / "dfa.json", tmp_path / "f.txt", status=2).stderr
    assert ".dot" in querent("convert", tmp_path / "f.txt", tmp_path / "f.png", status=2).stderr
    assert (tmp_path / "f.txt").read_text() == "a"
