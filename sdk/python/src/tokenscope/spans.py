from __future__ import annotations

import functools
import inspect
import time
import uuid
from collections.abc import Awaitable, Callable
from typing import Literal, TypeVar, cast

from .exchange import Row
from .own_row import failure
from .problems import guard
from .recorder import recorder
from .scopes import Scope, current_scope, enter, leave, merged

Function = TypeVar("Function", bound=Callable[..., object])

_OF_MODEL_CALLS = ("provider", "provider_account", "region", "inference_geo", "timeout_ms")


class Span:
    """A context or a tool. Use it in `with` or `async with`, or as the decorator of a function, plain or async."""

    def __init__(
        self,
        kind: Literal["tool", "step"],
        name: str | None,
        fields: Row,
        *,
        failover: bool | None = None,
        cost_usd: float | None = None,
    ) -> None:
        self.cost_usd = cost_usd
        """What a run that succeeds costs. It may be set while the work runs."""
        self._kind = kind
        self._name = name
        self._fields = fields
        self._failover = failover
        # One span may be entered by several threads or tasks at once. Each has its row, if any, and its start.
        self._runs: dict[Scope, tuple[Row | None, float]] = {}

    def __enter__(self) -> Span:
        outer = current_scope()
        fields = merged(outer.fields, self._fields)
        if "trace_id" not in fields:
            fields["trace_id"] = str(uuid.uuid4())
        # A parent belongs to its own trace.
        if fields["trace_id"] != outer.fields.get("trace_id") and "parent_id" not in self._fields:
            fields.pop("parent_id", None)
        row = None
        if self._name:
            row = {**fields, "id": str(uuid.uuid4()), "kind": self._kind, "name": self._name}
            row["timestamp"] = round(time.time() * 1000)
            fields["parent_id"] = row["id"]
        inherited = outer.failover_id if self._failover is None else None
        scope = Scope(fields, str(uuid.uuid4()) if self._failover else inherited, outer)
        self._runs[scope] = (row, time.perf_counter())
        enter(scope)
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        with guard:
            in_force = (scope for scope in current_scope().outwards() if scope in self._runs)
            scope = next(in_force, None) or list(self._runs)[-1]
            row, started_at = self._runs.pop(scope)
            leave(scope)
            if row:
                outcome = {"status": "ok", "cost_usd": self.cost_usd} if error is None else failure(error)
                row = merged(recorder.defaults, row, outcome)
                row["duration_ms"] = (time.perf_counter() - started_at) * 1000
                recorder.send({name: value for name, value in row.items() if name not in _OF_MODEL_CALLS})

    async def __aenter__(self) -> Span:
        return self.__enter__()

    async def __aexit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        self.__exit__(kind, error, traceback)

    def __call__(self, function: Function) -> Function:
        if inspect.isgeneratorfunction(function) or inspect.isasyncgenfunction(function):
            raise TypeError("A generator runs after its function has returned. Use `with` around the loop over it.")

        @functools.wraps(function)
        def run(*args: object, **kwargs: object) -> object:
            with self:
                return function(*args, **kwargs)

        @functools.wraps(function)
        async def run_async(*args: object, **kwargs: object) -> object:
            with self:
                return await cast(Awaitable[object], function(*args, **kwargs))

        return cast(Function, run_async if inspect.iscoroutinefunction(function) else run)
