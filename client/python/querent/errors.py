"""One exception for each error code of the wire."""

from __future__ import annotations


class QuerentError(Exception):
    """Any failure. A refused request is not counted, and the run goes on."""

    code = "error"

    def __init__(self, message: str) -> None:
        super().__init__(message)
        self.labels: list[int] = []
        """Where a batch went in parts, the labels that were answered, and so counted, before the failure."""


class BadJson(QuerentError):
    code = "bad_json"


class BadRequest(QuerentError):
    code = "bad_request"


class BadQuery(QuerentError):
    code = "bad_query"


class BadHypothesis(QuerentError):
    code = "bad_hypothesis"


class UnknownTarget(QuerentError):
    code = "unknown_target"


class NoRun(QuerentError):
    code = "no_run"


class NotAllowed(QuerentError):
    code = "not_allowed"


class BudgetExhausted(QuerentError):
    code = "budget_exhausted"


class TooLarge(QuerentError):
    code = "too_large"


class Unauthorized(QuerentError):
    code = "unauthorized"


class Unavailable(QuerentError):
    """The server cannot do this now."""

    code = "unavailable"


class Unknown(QuerentError):
    """A subset or superset query reached the teacher's work limit. Unlike a refusal, it is counted."""

    code = "unknown"


class BadSetting(QuerentError):
    """An address, token, pin or certificate file that cannot be used."""

    code = "bad_input"


class ConnectionLost(QuerentError):
    """The server is unreachable, lost or not to be trusted."""

    code = "connection"


_BY_CODE = {kind.code: kind for kind in QuerentError.__subclasses__()}


def error_for(code: str, message: str) -> QuerentError:
    error = _BY_CODE.get(code, QuerentError)(message)
    error.code = code
    return error
