import re

from .json_values import Row, known, spelled_amount

_REQUEST_ID = re.compile(
    r"(?:llm_provider-)?(?:x-)?request-id|(?:x-amzn|x-oai|apim|x-ms|x-kong)-request-id|x-amzn-requestid"
    r"|mistral-correlation-id|x-(?:debug|cloudaicompanion)-trace-id|x-litellm-call-id"
)
# Those on limits, retries, request ids and timing. Tokenscope chooses among them, and cookies never leave.
_SENT = re.compile(
    r"limit|remaining|retry|request-?id$|-(?:correlation|trace|call)-id$|^policy-id$|errortype$|^x-codex-"
    r"|^date$|-(?:timing|time|ms|latency|time-to-first-token|time-per-token)$"
)
_SECRET = re.compile(r"authorization|cookie|secret|password|key$")


def has_request_id(headers: dict[str, str]) -> bool:
    """Tokenscope reads the id from the headers if the row has none."""
    return any(value and _REQUEST_ID.fullmatch(name) for name, value in headers.items())


def from_headers(headers: dict[str, str]) -> Row:
    def number(name: str) -> float | None:
        return spelled_amount(headers.get(name))

    queue_ms, fireworks_seconds = number("x-queue-time"), number("fireworks-prefill-queue-duration")
    bedrock_usage = {f"{side}Tokens": number(f"x-amzn-bedrock-{side}-token-count") for side in ("input", "output")}
    sent = {name: value for name, value in headers.items() if _SENT.search(name) and not _SECRET.search(name)}
    return {
        "provider": "openai" if "openai-version" in headers else "groq" if "x-groq-region" in headers else None,
        "service_tier": headers.get("x-amzn-bedrock-service-tier") or headers.get("x-gemini-service-tier"),
        "queue_ms": fireworks_seconds and fireworks_seconds * 1000 if queue_ms is None else queue_ms,
        "usage": None if bedrock_usage["inputTokens"] is None else known(bedrock_usage),
        "headers": sent or None,
    }
