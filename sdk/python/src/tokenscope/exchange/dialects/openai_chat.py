"""Chat and legacy completions, from OpenAI and from the servers that follow it."""

from ..json_values import Fields, amount, fields, items, text
from ..reply.pace import Pace
from ..reply.reply import Reply


def _read_delta(delta: Fields, pace: Pace) -> None:
    pace.add(delta.get("content"))
    pace.add(delta.get("refusal"))
    # Mistral's reasoning models send a list of parts.
    for part in items(delta.get("content")):
        pace.add(part.get("text"))
        for thought in items(part.get("thinking")):
            pace.add(thought.get("text"), is_reasoning=True)
    # OpenRouter and vLLM send the same reasoning under two names.
    detail = next(iter(items(delta.get("reasoning_details"))), {})
    reasoning = delta.get("reasoning_content") or text(delta.get("reasoning"))
    pace.add(reasoning or detail.get("text") or detail.get("summary"), is_reasoning=True)
    calls = [call.get("function") or call.get("custom") for call in items(delta.get("tool_calls"))]
    for call in map(fields, filter(None, [*calls, delta.get("function_call")])):
        pace.add(text(call.get("arguments")) or text(call.get("input")) or call.get("name"))
    audio = fields(delta, "audio")
    pace.add(audio.get("transcript"))
    if audio.get("data") or delta.get("images"):
        pace.open()


def _read_finish(choice: Fields, reason: str, reply: Reply) -> None:
    if reason == "error":
        reply.fail("The provider ended the reply with the finish reason error.")
        return
    reply.finish(reason)
    if reason == "content_filter":
        results = fields(choice, "content_filter_results")
        filtered = [category for category in results if fields(results, category).get("filtered")]
        reply.label("safety", ", ".join(filtered) or reason)


def _read_choice(choice: Fields, reply: Reply) -> None:
    delta = fields(choice, "delta")
    # Together repeats the delta as `text`, which otherwise belongs to legacy completions.
    if delta:
        _read_delta(delta, reply.pace)
    elif choice.get("delta") is None:
        reply.pace.add(choice.get("text"))
    if index := choice.get("index"):
        reply.pace.completions = max(reply.pace.completions, (amount(index) or 0) + 1)
    if text(delta.get("refusal") or fields(choice, "message").get("refusal")):
        reply.refused = True
    reply.count(choice.get("usage"))
    if error := choice.get("error"):
        reply.fail({"error": error})
    if reason := text(choice.get("finish_reason")):
        _read_finish(choice, reason, reply)


def _is_choice(one: Fields) -> bool:
    return "delta" in one or "finish_reason" in one or "role" in fields(one, "message")


def read_chat(event: Fields, reply: Reply) -> None:
    choices = items(event.get("choices"))
    groq = fields(event, "x_groq")
    if groq:
        if error := groq.get("error"):
            reply.fail({"error": error})
        reply.label("provider_request_id", groq.get("id"))
        reply.count(groq.get("usage"))
    if event.get("model") or event.get("usage") or any(map(_is_choice, choices)):
        reply.speaker = "other"
    for choice in choices:
        _read_choice(choice, reply)
    reply.label("service_tier", event.get("service_tier"))
    # vLLM and Perplexity can put a running count on every chunk.
    if event.get("usage") or groq.get("usage"):
        reply.is_usage_final = reply.is_finished or not choices or reply.error is not None
    if "time_info" in event and (cerebras_seconds := amount(fields(event, "time_info").get("queue_time"))) is not None:
        reply.facts["queue_ms"] = cerebras_seconds * 1000
