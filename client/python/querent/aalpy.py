"""Adapters that let AALpy's active learners (L*, KV, L#) learn a DFA from a Querent server."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from aalpy.base import SUL, Oracle

from ._run import Run
from .errors import BadSetting


class _Prefix:
    """A node of the tree of words that have been met."""

    __slots__ = ("children", "label")

    def __init__(self) -> None:
        self.children: dict[str, _Prefix] = {}
        self.label: bool | None = None


class QuerentSUL(SUL):  # type: ignore[misc]
    """The system under learning.

    AALpy wants the label of every prefix of a word, and an MQ tells one label. So each prefix whose label is
    not yet known costs one MQ, and those of one word travel in one request.
    """

    def __init__(self, run: Run) -> None:
        if not run.alphabet:
            raise BadSetting(f"AALpy learns automata, and this target's class is {run.target_class}")
        super().__init__()
        self.run = run
        self._root = _Prefix()
        self._word: list[str] = []

    def query(self, word: Sequence[str]) -> list[bool]:
        self.num_queries += 1
        self.num_steps += len(word)
        return self._labels(word)

    def pre(self) -> None:
        self._word = []

    def post(self) -> None:
        pass

    def step(self, letter: str | None) -> bool:
        if letter is not None:
            self._word.append(letter)
        return self._labels(self._word)[-1]

    def remember(self, word: Sequence[str], label: bool) -> None:
        """Takes a label that came with a counterexample, so that no MQ is spent on it."""
        self._path(word)[-1].label = label

    def _path(self, word: Sequence[str]) -> list[_Prefix]:
        """The nodes of the prefixes that AALpy expects labels for: the empty one only if it is the word."""
        node = self._root
        path = []
        for symbol in word:
            node = node.children.get(symbol) or node.children.setdefault(symbol, _Prefix())
            path.append(node)
        return path or [node]

    def _labels(self, word: Sequence[str]) -> list[bool]:
        path = self._path(word)
        unknown = [i for i, node in enumerate(path) if node.label is None]
        if unknown:
            for i, label in zip(unknown, self.run.mq_batch(word[: i + 1] for i in unknown)):
                path[i].label = bool(label)
        return [bool(node.label) for node in path]


class QuerentOracle(Oracle):  # type: ignore[misc]
    """The server's exact equivalence query. Each call is one EQ."""

    def __init__(self, sul: QuerentSUL) -> None:
        super().__init__(sul.run.alphabet, sul)
        # AALpy replaces `self.sul` with a cache of its own.
        self._querent = sul

    def find_cex(self, hypothesis: Any) -> tuple[str, ...] | None:
        counterexample = self._querent.run.eq(to_hypothesis(hypothesis, self.alphabet))
        if counterexample is None:
            return None
        self._querent.remember(counterexample.x, bool(counterexample.y))
        return tuple(counterexample.x)


def to_hypothesis(dfa: Any, alphabet: Sequence[str]) -> dict[str, Any]:
    """An AALpy Dfa in the form that `Run.eq` and `Run.submit` take."""
    number = {id(state): i for i, state in enumerate(dfa.states)}
    return {
        "start": number[id(dfa.initial_state)],
        "accept": [i for i, state in enumerate(dfa.states) if state.is_accepting],
        "delta": [[number[id(state.transitions[symbol])] for symbol in alphabet] for state in dfa.states],
    }
