"""One attempt at one target."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple, Union

from . import _batches
from ._batches import Part, Point
from ._connection import Reply, encode
from .errors import BadHypothesis, BadRequest, QuerentError, TooLarge, Unknown

if TYPE_CHECKING:
    from ._client import Client

Hypothesis = Union[str, Mapping[str, Any]]
"""A formula such as "x1 & !x3", or a DFA such as {"start": 0, "accept": [1], "delta": [[0, 1], [1, 0]]}."""

_LABELS = bytes.maketrans(b"01", b"\0\1")


class Example(NamedTuple):
    """A point and the target's label for it. A vector is a string of bits, and a word a tuple of symbols."""

    x: str | tuple[str, ...]
    y: int


class Verdict(NamedTuple):
    """What `submit` gives. It is true only if the hypothesis was correct."""

    correct: bool
    counts: dict[str, int]
    reply: Reply
    """The whole reply, which for a spec of your own choice holds `target` and `seed`."""

    def __bool__(self) -> bool:
        return self.correct


class Run:
    """Made by `Client.open`. A formula has `n` variables, and a DFA has an `alphabet`."""

    def __init__(self, client: Client, opened: Reply) -> None:
        self.id: str = opened["run"]
        self.target_class: str = opened["class"]
        self.n: int = opened.get("n", 0)
        self.alphabet: list[str] = opened.get("alphabet", [])
        self.queries: list[str] = opened["queries"]
        self.strategy: str | None = opened.get("strategy")
        self.budget: dict[str, int] = opened.get("budget", {})
        self.resumable: bool = opened.get("resumable", False)
        self.counts: dict[str, int] = {
            name: opened["counts"].get(name, 0) for name in (*self.queries, "requests", "mistakes")
        }
        """The queries of each kind so far, the requests that carried them, and the wrong predictions."""
        self._client = client
        self._words = _batches.WordPacker(self.alphabet)
        self._seq = 0
        self._recorded: int = opened.get("seq", 0)

    def mq(self, x: Point) -> int:
        """The label of a vector ("0110" or [0, 1, 1, 0], x1 first) or of a word."""
        if self.alphabet:
            return int(self._ask("mq", f'"packed":"{self._words.pack(x, "x")}."')["ys"])
        return int(self._ask("mq", f'"x":"{_batches.vector_text(x, self.n, "x")}"')["y"])

    def mq_batch(self, xs: Iterable[Point]) -> list[int]:
        """The label of each, in one round trip unless the batch is very large."""
        if self.alphabet:
            return self._labels("mq", self._words.parts(list(xs)))
        return self._labels("mq", _batches.vector_parts(list(xs), self.n))

    def rp(self, literals: Iterable[int]) -> int:
        """1 if the literals (3 for x3, -3 for its negation) are part of a minterm."""
        return self._labels("rp", _batches.set_parts([literals], self.n, "literals"))[0]

    def rp_batch(self, sets: Iterable[Iterable[int]]) -> list[int]:
        return self._labels("rp", _batches.set_parts(sets, self.n))

    def eq(self, hypothesis: Hypothesis) -> Example | None:
        """A counterexample, or None if the hypothesis is equivalent to the target."""
        return self._counterexample("eq", "equal", hypothesis)

    def subset(self, hypothesis: Hypothesis) -> Example | None:
        """A counterexample, or None if the hypothesis implies the target. It may raise Unknown."""
        return self._counterexample("subset", "subset", hypothesis)

    def superset(self, hypothesis: Hypothesis) -> Example | None:
        """A counterexample, or None if the target implies the hypothesis. It may raise Unknown."""
        return self._counterexample("superset", "superset", hypothesis)

    def ci(self, literals: Iterable[int], value: int) -> int:
        """1 if the target takes `value` at some vector that makes the literals true."""
        return self.ci_batch([literals], value)[0]

    def ci_batch(self, sets: Iterable[Iterable[int]], value: int) -> list[int]:
        wanted = _batches.bits_text([value], "value")
        parts = _batches.set_parts(sets, self.n)
        return self._labels("ci", [(f'"value":{wanted},{members}', count) for members, count in parts])

    def ex(self, count: int = 1) -> list[Example]:
        """Random labelled examples from the run's distribution."""
        examples: list[Example] = []
        most = _batches.MOST_QUERIES
        while len(examples) < count:
            part = min(count - len(examples), most)
            try:
                reply = self._ask("ex", f'"count":{part}', part)
            except TooLarge:
                if part == 1:
                    raise
                most = part // 2  # wide examples fill a line sooner, and a refusal is free
                continue
            examples += map(Example, map(self._point, reply["xs"]), map(int, reply["ys"]))
        return examples

    def show(self, count: int = 1) -> list[str | tuple[str, ...]]:
        """The next examples to predict, without their labels."""
        return [self._point(x) for x in self._ask("show", f'"count":{count:d}', count)["xs"]]

    def predict(self, predictions: Iterable[int]) -> list[int]:
        """Predicts those labels in order. Gives the true ones, up to and including the first mistake."""
        reply = self._ask("predict", f'"ys":"{_batches.bits_text(predictions, "predictions")}"')
        return list(map(int, reply["ys"]))

    def submit(self, hypothesis: Hypothesis) -> Verdict:
        """Ends the run."""
        reply = self._ask("submit", _hypothesis_member(hypothesis, len(self.alphabet)))
        self._client._run = None
        self.counts.update(reply["counts"])
        return Verdict(reply["correct"], reply["counts"], reply)

    def close(self) -> None:
        """Leaves the run without a verdict. A contest's run can be opened again."""
        if self._client._run is self:
            self.counts.update(self._client.request("close")["counts"])

    def _labels(self, op: str, parts: list[Part]) -> list[int]:
        labels: list[int] = []
        try:
            for members, count in parts:
                labels += self._ask(op, members, count)["ys"].encode().translate(_LABELS)
        except QuerentError as error:
            error.labels = labels
            raise
        return labels

    def _counterexample(self, op: str, verdict: str, hypothesis: Hypothesis) -> Example | None:
        reply = self._ask(op, _hypothesis_member(hypothesis, len(self.alphabet)))
        if reply.get("unknown"):
            raise Unknown("the search reached the teacher's work limit")
        return None if reply[verdict] else Example(self._point(reply["x"]), reply["y"])

    def _point(self, x: Any) -> str | tuple[str, ...]:
        return tuple(x) if self.alphabet else x

    def _ask(self, op: str, members: str, count: int = 1) -> Reply:
        # A learner that is started again asks what it asked before, and those replies are free.
        if self._seq < self._recorded:
            try:
                return self._send(op, members)
            except BadRequest:
                self._seq = self._recorded
        reply = self._send(op, members)
        if op != "submit":
            self.counts[op] += len(reply["ys"]) if op == "predict" else count
            self.counts["requests"] += 1
            self.counts["mistakes"] += reply.get("mistake", 0)
        return reply

    def _send(self, op: str, members: str) -> Reply:
        seq = f',"seq":{self._seq + 1}' if self.resumable else ""
        reply = self._client._exchange(self, f'{{"op":"{op}"{seq},{members}}}\n')
        self._seq += 1
        return reply


def _hypothesis_member(hypothesis: Hypothesis, symbols: int) -> str:
    if isinstance(hypothesis, Mapping):
        hypothesis = _batches.packed_automaton(hypothesis, symbols)
    try:
        return f'"h":{encode(hypothesis)}'
    except (TypeError, ValueError) as cause:
        raise BadHypothesis(f"a hypothesis is a formula's text, or a dict of lists: {cause}") from None
