"""Times AALpy's learners against a teacher in their own process, which gives the least counterexample."""

import math
import time
from functools import partial
from typing import Any, Optional

from aalpy.base import SUL, Oracle
from aalpy.learning_algs import run_KV, run_Lstar

Word = tuple[int, ...]

# Its cache only costs time beside so quick a teacher. Its L# is far slower than either.
QUICKEST = {"automaton_type": "dfa", "cache_and_non_det_check": False, "print_level": 0}
LEARNERS = [
    partial(run_Lstar, all_prefixes_in_obs_table=False, **QUICKEST),
    partial(run_KV, **QUICKEST),
]


class Teacher(SUL, Oracle):
    def __init__(self, target: Any, deadline: float) -> None:
        SUL.__init__(self)
        self.delta, self.start, self.accept = target["delta"], target["start"], set(target["accept"])
        self.state, self.deadline = self.start, deadline
        Oracle.__init__(self, list(range(len(target["alphabet"]))), self)

    def query(self, word: Word) -> list[bool]:
        state, delta = self.start, self.delta
        for symbol in word:
            state = delta[state][symbol]
        return [state in self.accept]

    def pre(self) -> None:
        self.state = self.start

    def post(self) -> None:
        pass

    def step(self, symbol: Optional[int]) -> bool:
        if symbol is not None:
            self.state = self.delta[self.state][symbol]
        return self.state in self.accept

    def find_cex(self, hypothesis: Any) -> Optional[Word]:
        if time.process_time() > self.deadline:
            raise TimeoutError
        queue: list[tuple[int, Any, Word]] = [(self.start, hypothesis.initial_state, ())]
        seen = {queue[0][:2]}
        for state, guess, word in queue:
            if (state in self.accept) != guess.is_accepting:
                return word
            for symbol, following in enumerate(self.delta[state]):
                pair = (following, guess.transitions[symbol])
                if pair not in seen:
                    seen.add(pair)
                    queue.append((*pair, (*word, symbol)))
        return None


def fastest_seconds(target: Any, runs: int) -> float:
    """The least CPU time of any run. A run is cut short once it has lost."""
    best = math.inf
    for learner in LEARNERS * runs:
        start = time.process_time()
        teacher = Teacher(target, start + best)
        try:
            learner(teacher.alphabet, teacher, teacher)
        except TimeoutError:
            continue
        best = min(best, time.process_time() - start)
    return best
