from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextvars import ContextVar
from dataclasses import dataclass

from .exchange import Row


@dataclass(frozen=True, eq=False)
class Scope:
    """What the contexts and tools around a piece of code say about its rows."""

    fields: Row
    failover_id: str | None = None
    """Shared by the calls that stand in for one another."""
    outer: Scope | None = None

    def outwards(self) -> Iterator[Scope]:
        scope: Scope | None = self
        while scope:
            yield scope
            scope = scope.outer


_ROOT = Scope({})
_current: ContextVar[Scope | None] = ContextVar("tokenscope.scope", default=None)


def current_scope() -> Scope:
    return _current.get() or _ROOT


def enter(scope: Scope) -> None:
    _current.set(scope)


def leave(scope: Scope) -> None:
    # A generator may be closed long after, or in another context, where the scope is no longer in force.
    if scope in current_scope().outwards():
        _current.set(scope.outer)


def merged(*layers: Mapping[str, object]) -> Row:
    """Later layers win, but for their None. Metadata is merged key by key, into a copy."""
    row: Row = {}
    for layer in layers:
        for name, value in layer.items():
            if name == "metadata" and isinstance(value, Mapping):
                earlier = row.get(name)
                row[name] = {**earlier, **value} if isinstance(earlier, dict) else dict(value)
            elif value is not None:
                row[name] = value
    return row
