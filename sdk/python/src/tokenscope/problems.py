import logging
import math
import time
from types import TracebackType

_QUIET_SECONDS = 60

_log = logging.getLogger("tokenscope")
_reported_at: dict[str, float] = {}


def report(kind: str, message: str) -> None:
    """Logs a problem, unless one of its kind was logged in the last minute."""
    now = time.monotonic()
    if now - _reported_at.get(kind, -math.inf) >= _QUIET_SECONDS:
        _reported_at[kind] = now
        _log.warning("Tokenscope: %s", message)


def report_fault(error: BaseException) -> None:
    # The exception's message may quote what was being read.
    report("internal", f"A row could not be made, because of a {type(error).__name__}. The call itself went on.")


def count_of_rows(count: int) -> str:
    return "1 row" if count == 1 else f"{count} rows"


class _Guard:
    """Surrounds the package's own work, so that a fault in it is reported and never reaches the caller."""

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, traceback: TracebackType | None) -> bool:
        if not isinstance(error, Exception):
            return False
        report_fault(error)
        return True


guard = _Guard()
