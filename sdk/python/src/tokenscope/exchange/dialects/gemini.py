"""Gemini and Vertex, and Gemini's Interactions API."""

import re

from ..json_values import Fields, amount, compact_json, elements, fields, items, text
from ..reply.reply import Reply

_FILTERED = re.compile(r"SAFETY|RECITATION|BLOCKLIST|PROHIBITED|SPII|ARMOR")
# Vertex may send an enum as its number.
_STOP = ("STOP", 1)
_FINISH_REASON_OF_STATUS = {"completed": "stop", "requires_action": "tool_calls", "incomplete": "length"}


def _is_given(reason: object) -> bool:
    return bool(reason) and not str(reason).endswith("_UNSPECIFIED")


def _read_grounding(grounding: Fields, reply: Reply) -> None:
    """Google bills the distinct queries that are not empty."""
    kinds = {kind for source in items(grounding.get("groundingChunks")) for kind in source}
    if "maps" in kinds:
        reply.count_once("maps_searches", "prompt")
        if "web" not in kinds:
            return
    for query in elements(grounding.get("webSearchQueries")) + elements(grounding.get("imageSearchQueries")):
        if query:
            reply.count_once("web_searches", query)


def _read_candidate(candidate: Fields, reply: Reply) -> None:
    if grounding := fields(candidate, "groundingMetadata"):
        _read_grounding(grounding, reply)
    pace = reply.pace
    pace.completions = max(pace.completions, (amount(candidate.get("index")) or 0) + 1)
    for part in items(fields(candidate, "content").get("parts")):
        pace.add(part.get("text"), is_reasoning=bool(part.get("thought")))
        pace.add(fields(part, "executableCode").get("code"))
        if part.get("inlineData"):
            pace.open()
        if call := part.get("functionCall"):
            pace.add(compact_json(call))
            reply.called_tool = True
    reason = candidate.get("finishReason")
    if not _is_given(reason):
        return
    reply.finish("tool_calls" if reason in _STOP and reply.called_tool else reason)
    if _FILTERED.search(str(reason)):
        reply.label("safety", reason)
    blocked = (rating.get("category") for rating in items(candidate.get("safetyRatings")) if rating.get("blocked"))
    reply.label("safety", next(blocked, None))


def read_gemini(event: Fields, reply: Reply) -> None:
    reply.label("model_version", event.get("modelVersion"))
    reply.label("provider_request_id", event.get("responseId"))
    reply.count(event.get("usageMetadata"))
    for candidate in items(event.get("candidates")):
        _read_candidate(candidate, reply)
    block_reason = fields(event, "promptFeedback").get("blockReason")
    if _is_given(block_reason):
        reply.finish("content_filter")
        reply.label("safety", block_reason)
    if event.get("usageMetadata") is not None:
        reply.is_usage_final = reply.is_finished
    # Vertex counts the input of each embedding apart.
    statistics = (fields(one, "embeddings", "statistics") for one in elements(event.get("predictions")))
    if inputs := [count for one in statistics if (count := amount(one.get("token_count"))) is not None]:
        reply.count({"promptTokenCount": sum(inputs)})


def read_interaction(event: Fields, reply: Reply) -> None:
    delta = fields(event, "delta")
    reply.pace.add(delta.get("text"))
    reply.pace.add(fields(delta, "content").get("text"), is_reasoning=True)
    if delta:
        reply.pace.open()

    interaction = fields(event, "interaction") if event.get("event_type") else event
    if interaction.get("model"):
        reply.speaker = "other"
    reply.label("model_version", interaction.get("model"))
    reply.count(interaction.get("usage"))
    status = text(interaction.get("status"))
    if status == "failed":
        reply.fail({"error": interaction.get("errors") or "The interaction failed."})
    elif status in _FINISH_REASON_OF_STATUS:
        reply.finish(_FINISH_REASON_OF_STATUS[status])
        reply.is_usage_final = True
