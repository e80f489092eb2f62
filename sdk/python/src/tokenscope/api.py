from __future__ import annotations

from typing import TYPE_CHECKING, TypeVar, overload

from . import hooks
from .delivery.outbox import Delivery
from .delivery.settings import read_settings
from .fields import Dimensions, RowFields, given_fields
from .own_row import own_row
from .problems import guard, report
from .recorder import recorder
from .scopes import current_scope, merged
from .spans import Span

if TYPE_CHECKING:
    from typing_extensions import Unpack

Client = TypeVar("Client")

_OF_THE_PROGRAM = ("service", "environment", "release")


@overload
def instrument(
    *,
    url: str | None = None,
    api_key: str | None = None,
    flush_interval: float | None = None,
    max_buffered_rows: int | None = None,
    **defaults: Unpack[Dimensions],
) -> None: ...
@overload
def instrument(
    client: Client,
    *,
    url: str | None = None,
    api_key: str | None = None,
    flush_interval: float | None = None,
    max_buffered_rows: int | None = None,
    **defaults: Unpack[Dimensions],
) -> Client: ...
def instrument(
    client: object = None,
    *,
    url: str | None = None,
    api_key: str | None = None,
    flush_interval: float | None = None,
    max_buffered_rows: int | None = None,
    **defaults: Unpack[Dimensions],
) -> object:
    """Records the model calls of every client, made before or after, or those of `client` alone, which it returns.

    Calling it again changes only what that call names. It raises for a setting or a client that cannot work.

    Args:
        client: One of openai, anthropic, google-genai, boto3, httpx, httpx2 or aiohttp.
        url: Tokenscope's address. Default: `TOKENSCOPE_URL`, else `http://127.0.0.1:3000`.
        api_key: An ingest key. Default: `TOKENSCOPE_API_KEY`. Local mode needs none.
        flush_interval: How many seconds a row waits for others to share its batch. Default: 1.
        max_buffered_rows: How many rows may wait for Tokenscope. Past it, the oldest are dropped. Default: 10,000.
        defaults: Fields for every row, or for the rows of `client`.
    """
    settings = read_settings(recorder.settings, url, api_key, flush_interval, max_buffered_rows)
    fields = given_fields(defaults, Dimensions)
    if client is None:
        hooks.cover_all()
        recorder.defaults = merged(recorder.defaults, fields)
    else:
        hooks.cover(client, fields)
        # Tools and steps belong to no client, yet to the same program.
        recorder.defaults = {name: fields[name] for name in _OF_THE_PROGRAM if name in fields} | recorder.defaults
    recorder.configure(settings)
    return client


def context(
    name: str | None = None,
    *,
    trace_id: str | None = None,
    parent_id: str | None = None,
    failover: bool | None = None,
    **dimensions: Unpack[Dimensions],
) -> Span:
    """Gives these fields to the calls sent inside it. An inner context adds to the outer, and wins where they differ.

    Args:
        name: Records the context itself as a `step` row, the parent of the rows inside it.
        trace_id: Joins a trace that began elsewhere. By default the outermost context starts one.
        parent_id: The row of that trace under which this work runs.
        failover: Counts a call that follows a failed one as its retry, whatever its provider and model.
    """
    fields = merged(given_fields(dimensions, Dimensions), {"trace_id": trace_id, "parent_id": parent_id})
    return Span("step", name, fields, failover=failover)


def tool(name: str, *, cost_usd: float | None = None) -> Span:
    """Records the work inside it as a `tool` row, without its arguments or result. `cost_usd` counts on success."""
    return Span("tool", name, {}, cost_usd=cost_usd)


def record(**row: Unpack[RowFields]) -> None:
    """Queues a row of your own, with the defaults, the current context, an id and a time."""
    if recorder.settings is None:
        report("unconfigured", "Dropped a row: call tokenscope.instrument() before tokenscope.record().")
    with guard:
        recorder.send(merged(recorder.defaults, current_scope().fields, own_row(given_fields(row, RowFields))))


def flush(timeout: float = 10) -> Delivery:
    """Sends the rows of the calls that have ended, and blocks for at most `timeout` seconds."""
    return recorder.flush(timeout)
