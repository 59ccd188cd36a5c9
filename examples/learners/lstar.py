#!/usr/bin/env python3
"""L* for DFAs, adding every suffix of a counterexample to the table (as Maler and Pnueli do).

Usage: lstar.py [TARGET]. The server's address, and a ticket in place of TARGET, come from the environment.
"""

import sys

import querent

Word = tuple[str, ...]


def learn(run: querent.Run) -> querent.Hypothesis:
    access: list[Word] = [()]  # a word that reaches each state
    suffixes: list[Word] = [()]
    labels: dict[Word, int] = {}

    def row(prefix: Word) -> tuple[int, ...]:
        return tuple(labels[prefix + suffix] for suffix in suffixes)

    while True:
        # Everything that the table lacks goes in one round trip.
        successors = [word + (symbol,) for word in access for symbol in run.alphabet]
        cells = {prefix + suffix for prefix in access + successors for suffix in suffixes}
        unknown = sorted(cells - labels.keys())
        labels.update(zip(unknown, run.mq_batch(unknown)))

        state_of = {row(word): state for state, word in enumerate(access)}
        new_rows = {row(word): word for word in successors if row(word) not in state_of}
        if new_rows:
            access += new_rows.values()
            continue

        hypothesis = {
            "start": 0,
            "accept": [state for state, word in enumerate(access) if labels[word]],
            "delta": [[state_of[row(word + (symbol,))] for symbol in run.alphabet] for word in access],
        }
        counterexample = run.eq(hypothesis)
        if counterexample is None:
            return hypothesis
        word = tuple(counterexample.x)
        suffixes += [word[i:] for i in range(len(word)) if word[i:] not in suffixes]


if __name__ == "__main__":
    with querent.Client() as client:
        run = client.open(sys.argv[1] if len(sys.argv) > 1 else None)
        verdict = run.submit(learn(run))
    print("correct" if verdict else "wrong", verdict.counts)
    sys.exit(0 if verdict else 1)
