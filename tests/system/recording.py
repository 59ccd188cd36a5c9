"""Transcripts of hand-made and random queries, written without the project's own client."""

import json
import random

from harness import querent


class Recording:
    """One run on a raw connection. `lines` is its transcript, header first."""

    def __init__(self, client, target, **terms):
        self.client = client
        self.lines = [{"transcript": 1}]
        self.opened = self.ask("open", target=target, **terms)
        assert self.opened["ok"], self.opened

    def ask(self, op, **fields):
        reply = self.client.ask(op, **fields)
        self.lines.append({"request": {"op": op, **fields}, "reply": reply})
        return reply


def verify(lines, folder, *arguments, status=0):
    """What `querent verify` prints for these lines, on both streams."""
    path = folder / "transcript.jsonl"
    path.write_text("".join(json.dumps(line) + "\n" for line in lines))
    done = querent("verify", path, *arguments, status=status)
    return done.stdout + done.stderr


class RandomQueries:
    """Draws the fields of a request of any kind for the run that `opened` describes."""

    def __init__(self, opened, seed):
        self.random = random.Random(seed)
        self.n, self.alphabet = opened.get("n"), opened.get("alphabet")

    def point(self):
        if self.alphabet:
            return self.random.choices(self.alphabet, k=self.random.randrange(12))
        return "".join(self.random.choices("01", (2, 1), k=self.n))

    def literals(self, most):
        variables = self.random.sample(range(1, self.n + 1), self.random.randint(1, min(most, self.n)))
        return [variable * self.random.choice((1, 1, 1, -1)) for variable in variables]

    def hypothesis(self):
        """A DFA, or a read-once DNF, which every class of formulas takes."""
        if self.alphabet:
            states = range(self.random.randint(1, 4))
            delta = [self.random.choices(states, k=len(self.alphabet)) for _ in states]
            return {"start": 0, "accept": [q for q in states if self.random.random() < 0.5], "delta": delta}
        words = [f"x{literal}".replace("x-", "!x") for literal in self.literals(self.n)]
        return "".join(word + self.random.choice("&&|") for word in words)[:-1]

    def fields(self, kind):
        count = range(self.random.randint(1, 4))
        if kind == "mq":
            return {"xs": [self.point() for _ in count]}
        if kind in ("rp", "ci"):
            value = {"value": self.random.randrange(2)} if kind == "ci" else {}
            return {"sets": [self.literals(3) for _ in count], **value}
        if kind in ("ex", "show"):
            return {"count": len(count)}
        if kind == "predict":
            return {"ys": "".join(self.random.choice("01") for _ in count)}
        return {"h": self.hypothesis()}


def record_at_random(client, target, seed, requests, **terms):
    """A whole run of random requests of every kind that the target answers."""
    run = Recording(client, target, seed=seed, **terms)
    draw = RandomQueries(run.opened, seed)
    for _ in range(requests):
        kind = draw.random.choice(run.opened["queries"])
        assert run.ask(kind, **draw.fields(kind))["ok"]
    assert run.ask("submit", h=draw.hypothesis())["ok"]
    return run.lines
