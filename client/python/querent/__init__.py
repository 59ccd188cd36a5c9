"""A client for Querent, the networked teacher for exact learning.

with querent.Client("127.0.0.1:8950") as client:
    run = client.open("read-once/random:n=4")
    labels = run.mq_batch(["1000", "0110"])
    counterexample = run.eq("x1 & !x3")
"""

from ._batches import Point, Vector, Word
from ._client import Client
from ._run import Example, Hypothesis, Run, Verdict
from .errors import (
    BadHypothesis,
    BadJson,
    BadQuery,
    BadRequest,
    BadSetting,
    BudgetExhausted,
    ConnectionLost,
    NoRun,
    NotAllowed,
    QuerentError,
    TooLarge,
    Unauthorized,
    Unavailable,
    Unknown,
    UnknownTarget,
)

__version__ = "0.1.0"

__all__ = [
    "BadHypothesis", "BadJson", "BadQuery", "BadRequest", "BadSetting", "BudgetExhausted", "Client",
    "ConnectionLost", "Example", "Hypothesis", "NoRun", "NotAllowed", "Point", "QuerentError", "Run",
    "TooLarge", "Unauthorized", "Unavailable", "Unknown", "UnknownTarget", "Vector", "Verdict", "Word",
]  # fmt: skip
