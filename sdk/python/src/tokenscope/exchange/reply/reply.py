from typing import Literal

from ..endpoint import Work
from ..json_values import Row, known
from .pace import Pace

Label = Literal["model_version", "service_tier", "inference_geo", "finish_reason", "safety", "provider_request_id"]


class Reply:
    """What a provider's reply has said so far."""

    def __init__(self, work: Work | None, pace: Pace) -> None:
        self.work = work
        self.pace = pace
        self.facts: Row = {}
        self.items: dict[str, float | None] = {}
        """What is billed outside the usage."""
        self.images = 0
        self.audio_seconds: float | None = None
        self.speaker: Literal["ollama", "other"] | None = None
        """Whose API the reply has shown itself to be, by a shape that an application's own would not have."""
        self.usage: Row | None = None
        self.error: object = None
        self.is_usage_final = False
        """The counts are the bill, and not a running total."""
        self.is_finished = False
        """The output is complete, though counts may follow."""
        self.is_over = False
        """Nothing more will follow."""
        # For APIs whose finish reason does not tell these from a plain stop.
        self.called_tool = False
        self.refused = False
        self._counted: set[tuple[str, str]] = set()

    def label(self, name: Label, value: object) -> None:
        if value != "" and type(value) in (str, int):
            self.facts[name] = str(value)[:256]

    def count(self, usage: object) -> None:
        """Later counts replace earlier ones field by field, and are never added to them."""
        if isinstance(usage, dict):
            self.usage = (self.usage or {}) | known(usage)

    def count_once(self, name: str, use: object) -> None:
        """A stream may tell of one use several times."""
        if (name, str(use)) not in self._counted:
            self._counted.add((name, str(use)))
            self.items[name] = (self.items.get(name) or 0) + 1

    def finish(self, reason: object) -> None:
        self.is_finished = True
        self.label("finish_reason", "refusal" if self.refused else reason)
        if self.facts.get("finish_reason") == "refusal":
            self.facts.setdefault("safety", "refusal")

    def fail(self, error: object) -> None:
        """The first error is the cause of any that follow."""
        if self.error is None:
            self.error = error
