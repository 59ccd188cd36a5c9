"""querent play, typed at."""

import os
import pty
import subprocess

import pytest
from harness import PATIENCE, QUERENT, environment, querent, write_json


def replies(target, *lines, flags=(), status=0):
    """What follows the rules."""
    said = querent(
        "play", target, *flags, input="".join(f"{line}\r\n" for line in lines), status=status
    ).stdout
    return said.partition("leave without an answer\n")[2].splitlines()


def test_a_formula_is_played_with_running_counts(targets):
    typed = [
        "mq 1000, 1010",
        "",
        "RP x1 !x3",
        "ci 0 x4",
        "eq x4",
        "subset x4",
        "guess x4 | x1 & !x3",
        "mq 0000",
    ]
    assert replies(targets / "f.json", *typed) == [
        "1000 -> 1",
        "1010 -> 0",
        "(mq 2, 2 in all)",
        "Yes.",
        "(mq 2, rp 1, 3 in all)",
        "No.",
        "(mq 2, rp 1, ci 1, 4 in all)",
        "No. The target has 1000 -> 1",
        "(mq 2, eq 1, rp 1, ci 1, 5 in all)",
        "Yes.",
        "(mq 2, eq 1, rp 1, subset 1, ci 1, 6 in all)",
        "Correct!",
        "(mq 2, eq 1, rp 1, subset 1, ci 1, 6 in all)",
    ]


def test_an_automaton_is_played_on_a_server(server):
    typed = ["mq", "mq a ba", "eq *only: only only", "guess *odd: odd even; >even: even, odd"]
    said = replies("odd-b", *typed, flags=["--server", server.address])
    assert said[::2] == ["ε -> 0", "aba -> 1", "No. The target has ε -> 0", "Correct!"]


def test_symbols_of_several_characters_and_a_drawn_guess(tmp_path):
    symbols = ["SYN+ACK(V,0)", "go on", "#"]
    table = {"class": "dfa", "start": 0, "accept": [1]}
    target = {**table, "alphabet": symbols, "delta": [[1, 0, 2], [0, 1, 2], [2, 2, 2]]}
    drawing = {**table, "alphabet": symbols[1::-1], "delta": [[0, 1], [1, 0]]}
    typed = [
        "mq 'go on' SYN+ACK(V,0)",
        "mq SYN+ACK(V,0) #",
        f"guess {write_json(tmp_path / 'mine.json', drawing)}",
    ]
    said = replies(write_json(tmp_path / "secret.json", target), *typed)
    assert said[::2] == ["'go on' SYN+ACK(V,0) -> 1", "SYN+ACK(V,0) # -> 0", "Correct!"]


def test_examples_are_shown_and_predicted(targets):
    said = replies(targets / "f.json", "ex 3", "show", "predict 1", flags=["--seed", "1"], status=1)
    truth = [line[3] == "1" or line[:3] in ("100", "110") for line in said[:5]]
    assert [line.endswith("-> 1") for line in said[:3]] == truth[:3]
    assert said[4].endswith("-> ?") and said[6] == ("Right." if truth[4] else "A mistake.")


@pytest.mark.parametrize(
    "target, mistakes",
    [
        (
            "f",
            {
                "mq 100": "3 bits",
                "mq": "4 bits",
                "rp x5": '"x5" is no literal',
                "guess x1 & x1": "x1",
                "ci x1": "value first",
                "ex 0": "1 to 100",
                "1000": "not one of mq, eq, rp",
                "mq \udcff": "UTF-8",
            },
        ),
        (
            "odd-b",
            {
                "mq abc": '"c"',
                "rp 1": "not one of mq, eq",
                "eq p: p": "needs 2 next states",
                "eq p: p q": "q has no row",
                "eq p: p p; p: p p": "p",
                "eq >p: p p; >q: p p": "two states",
                "guess": "rows",
                "guess absent.json": "absent.json",
            },
        ),
    ],
)
def test_a_slip_is_named_and_costs_nothing(targets, target, mistakes):
    valid = {"f": "mq 0000", "odd-b": "mq a"}[target]
    *refusals, _, counts = replies(targets / f"{target}.json", *mistakes, valid, "quit", status=1)
    assert counts == "(mq 1, 1 in all)" and len(refusals) == len(mistakes)
    for refusal, cause in zip(refusals, mistakes.values()):
        assert refusal.startswith("Not counted: ") and cause in refusal


def test_a_wrong_guess_reveals_a_drawn_target_but_no_hosted_one(server):
    flags = ["--server", server.address]
    assert replies("f", "guess 0", flags=flags, status=1) == ["Wrong.", "(0 in all)"]
    flags += ["--seed", "4"]
    secret = replies("read-once/random:n=5", "guess 0", flags=flags, status=1)[1].removeprefix(
        "The target was: "
    )
    assert replies("read-once/random:n=5", f"guess {secret}", flags=flags)[0] == "Correct!"


def test_a_terminal_gets_a_prompt(targets):
    keyboard, terminal = pty.openpty()
    os.write(keyboard, b"mq 1000\nquit\n")
    done = subprocess.run(
        [QUERENT, "play", targets / "f.json"],
        stdin=terminal,
        capture_output=True,
        env=environment(),
        timeout=PATIENCE,
    )
    os.close(keyboard)
    os.close(terminal)
    assert done.stdout.endswith(b"> 1000 -> 1\n(mq 1, 1 in all)\n> ")
