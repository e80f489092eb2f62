"""The fields that a caller may give. Tokenscope's docs/reference/fields.md defines each."""

from collections.abc import Mapping
from datetime import datetime
from typing import Literal, TypedDict

from .exchange import Row
from .problems import report


class Dimensions(TypedDict, total=False):
    """What every row made in a context carries. None leaves a field as it was."""

    tenant: str | None
    user_id: str | None
    session_id: str | None
    service: str | None
    environment: str | None
    release: str | None
    route: str | None
    provider: str | None
    """Replaces the provider that is read from the address."""
    provider_account: str | None
    region: str | None
    inference_geo: str | None
    prompt_name: str | None
    prompt_version: str | None
    tool_schema_version: str | None
    timeout_ms: float | None
    trace_url: str | None
    metadata: Mapping[str, str | float | bool] | None


class RowFields(Dimensions, total=False):
    """A trace row."""

    id: str | None
    retry_count: int | None
    timestamp: datetime | str | float | None
    trace_id: str | None
    parent_id: str | None
    kind: Literal["llm", "tool", "step"] | None
    name: str | None
    model: str | None
    model_version: str | None
    service_tier: str | None
    billed_items: Mapping[str, float] | None
    usage: object
    """The provider's usage object, as a dict or as its client's model."""
    input_tokens: int | None
    uncached_input_tokens: int | None
    cached_input_tokens: int | None
    cache_write_tokens: int | None
    cache_write_1h_tokens: int | None
    output_tokens: int | None
    reasoning_tokens: int | None
    delivered_tokens: int | None
    max_output_tokens: int | None
    streaming: bool | None
    finish_reason: str | None
    queue_ms: float | None
    ttft_ms: float | None
    itl_ms: float | None
    max_gap_ms: float | None
    duration_ms: float | None
    status: Literal["ok", "partial", "timeout", "cancelled", "rate_limited", "error"] | None
    http_status: int | None
    provider_request_id: str | None
    error: object
    """The provider's error body, or the client's exception."""
    error_type: Literal["auth", "invalid_request", "context_length", "server", "network", "other"] | None
    headers: Mapping[str, str] | None
    """Response headers. Only those on limits, retries, request ids and timing are sent."""
    limit_class: str | None
    limit_name: str | None
    safety: str | None
    cost_usd: float | None


def given_fields(given: Mapping[str, object], shape: type[Dimensions]) -> Row:
    """Those that `shape` names and that have a value. Any other may hold content, so it stays in the process."""
    names = shape.__annotations__
    for name in given.keys() - names:
        report(f"field {name}", f"{name!r} is not a field here, and was left out. Keys of your own go in metadata.")
    return {name: value for name, value in given.items() if name in names and value is not None}
