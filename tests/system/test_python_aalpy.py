"""The AALpy adapters. Debian has no AALpy, so its own learners run only where it has been installed."""

import importlib
import sys
from types import SimpleNamespace

import pytest
import querent


@pytest.fixture
def python(server):
    with querent.Client(server.address) as connected:
        yield connected


@pytest.mark.parametrize("learner", ["run_Lstar", "run_KV", "run_Lsharp"])
@pytest.mark.parametrize("target", ["odd-b", "dfa/random:n=30,k=3", "dfa/lock:n=6,k=2"])
def test_aalpy_learns_and_pays_once_for_each_word(python, monkeypatch, learner, target):
    algorithms = pytest.importorskip("aalpy.learning_algs")
    from querent.aalpy import QuerentOracle, QuerentSUL, to_hypothesis

    run = python.open(target, seed=1, strategy="random")
    asked = []
    ask = run.mq_batch

    def record(words):
        batch = [tuple(word) for word in words]
        asked.extend(batch)
        return ask(batch)

    monkeypatch.setattr(run, "mq_batch", record)
    sul = QuerentSUL(run)
    dfa = getattr(algorithms, learner)(run.alphabet, sul, QuerentOracle(sul), "dfa", print_level=0)
    verdict = run.submit(to_hypothesis(dfa, run.alphabet))
    assert verdict.correct and verdict.counts["mq"] == len(set(asked))


@pytest.fixture
def adapters(monkeypatch):
    """The adapters over empty base classes."""

    class Base:
        num_queries = num_steps = 0

        def __init__(self, alphabet=None, sul=None):
            self.alphabet = alphabet

    monkeypatch.setitem(sys.modules, "aalpy.base", SimpleNamespace(SUL=Base, Oracle=Base))
    monkeypatch.delitem(sys.modules, "querent.aalpy", raising=False)
    yield importlib.import_module("querent.aalpy")
    del sys.modules["querent.aalpy"]


def test_each_new_prefix_costs_one_query(python, adapters):
    run = python.open("odd-b")
    sul = adapters.QuerentSUL(run)
    rejecting = SimpleNamespace(is_accepting=False)
    rejecting.transitions = {"a": rejecting, "b": rejecting}
    hypothesis = SimpleNamespace(states=[rejecting], initial_state=rejecting)
    assert adapters.QuerentOracle(sul).find_cex(hypothesis) == ("b",)
    assert sul.query(("b", "a", "b")) == [True, True, False]
    assert sul.query(()) == [False]
    sul.pre()
    assert [sul.step(letter) for letter in (None, "b", "a", "a")] == [False, True, True, True]
    run.close()
    # ba, bab, the empty word and baa; the label of b came with the counterexample.
    assert (run.counts["mq"], run.counts["eq"], run.counts["requests"]) == (4, 1, 4)
