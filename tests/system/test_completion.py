"""Bash completion, which reads its words from the programs."""

import pytest
from harness import BIN, ROOT, run

PRESS_TAB = """
source "$1"; shift
COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
"_${1##*/}" "$1" "${COMP_WORDS[COMP_CWORD]}" "${COMP_WORDS[COMP_CWORD - 1]}"
echo "${COMPREPLY[@]}"
"""


@pytest.mark.parametrize(
    "typed, offered",
    [
        ("querent le", "learn"),
        ("querent learn --stra", "--strategy"),
        ("querent learn --learner frugal-mq", "frugal-mq"),
        ("querent learn --learner = au", "auto"),
        ("querent play --strategy ra", "random"),
        ("querent list gen", "generators"),
        ("querent generate dfa/lo", "dfa/lock:"),
        ("querent learn theo", "theorem18: theory.json"),
        ("querent learn --out theo", ""),
        ("querentd --targets x --lis", "--listen"),
        ("querentd contest add", "add-team"),
        ("querentd contest import cup --col", "--column"),
    ],
)
def test_tab_offers(typed, offered, tmp_path):
    (tmp_path / "theory.json").touch()
    program, *words = typed.split()
    script = ROOT / "packaging/completion.bash"
    done = run("bash", "-c", PRESS_TAB, "bash", script, BIN / program, *words, cwd=tmp_path)
    assert (done.stdout.strip(), done.stderr) == (offered, "")
