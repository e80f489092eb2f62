"""Converse, and InvokeModel for the models that have no dialect of their own here: Llama, Titan and Mistral."""

from ..json_values import Fields, fields, items
from ..reply.reply import Reply

_METRICS = "amazon-bedrock-invocationMetrics"
BEDROCK_KEYS = frozenset(
    {"contentBlockDelta", "contentBlockStart", "messageStop", "stopReason", "metadata", _METRICS}
    | {"outputs", "results", "generation", "outputText", "stop_reason", "completionReason", "inputTextTokenCount"}
)


def _read_converse(event: Fields, reply: Reply) -> None:
    delta = fields(event, "contentBlockDelta", "delta")
    reply.pace.add(delta.get("text") or fields(delta, "toolUse").get("input"))
    reply.pace.add(fields(delta, "reasoningContent").get("text"), is_reasoning=True)
    if "toolUse" in fields(event, "contentBlockStart", "start"):
        reply.pace.open()

    if reason := event.get("stopReason") or fields(event, "messageStop").get("stopReason"):
        reply.finish(reason)
    if reason in ("guardrail_intervened", "content_filtered"):
        reply.label("safety", reason)

    metadata = fields(event, "metadata")
    terms = event if event.get("stopReason") else metadata
    reply.label("service_tier", fields(terms, "serviceTier").get("type"))
    if fields(terms, "performanceConfig").get("latency") == "optimized":
        reply.label("service_tier", "optimized")
    reply.label("model_version", fields(terms, "trace", "promptRouter").get("invokedModelId"))
    if metadata.get("usage"):
        reply.count(metadata["usage"])
        reply.is_usage_final = True


def read_bedrock(event: Fields, reply: Reply) -> None:
    _read_converse(event, reply)
    output = next(iter(items(event.get("outputs") or event.get("results"))), event)
    generated = output.get("generation") or output.get("outputText")
    reply.pace.add(generated or (event.get("outputs") and output.get("text")))
    reason = output.get("stop_reason") or output.get("completionReason")
    if reason and not reply.is_finished:
        reply.finish(reason)
    if reason or generated or event.get("inputTextTokenCount"):
        reply.speaker = reply.speaker or "other"

    if metrics := event.get(_METRICS):
        if reply.usage is None:
            reply.count(metrics)
        reply.is_over = reply.is_usage_final = True
