from collections.abc import Iterable, Mapping
from typing import Literal

from .evidence import Evidence
from .json_values import Row
from .model_request import ModelRequest

Ending = Literal["provider", "caller"] | BaseException
"""The body ended, the caller closed it, or this was raised. CancelledError and KeyboardInterrupt are the caller's."""


class Exchange:
    """One attempt, from its sending to its row. Its clock, `time.perf_counter`, starts when it is made."""

    def __init__(
        self, request: ModelRequest, context: Mapping[str, object], evidence: Evidence, timeout_ms: float | None = None
    ) -> None:
        """`context` holds the caller's own fields of the row. `timeout_ms` is the client's limit on a read."""

    def respond(self, status: int, headers: Iterable[tuple[str, str]]) -> None:
        raise NotImplementedError

    def feed(self, chunk: bytes, asked_at: float) -> None:
        """Takes a chunk that has just been read. `asked_at` is when that read began, which shows a slow caller."""
        raise NotImplementedError

    @property
    def is_over(self) -> bool:
        """The stream's last event has come, so the attempt can be ended as the provider's."""
        raise NotImplementedError

    def end(self, ending: Ending) -> Row | None:
        """The row, with its timestamp but no `id` or `retry_count`. None if it is no model's, or has been given."""
        raise NotImplementedError
