"""Ollama's own API. Its `/v1` follows OpenAI."""

from ..json_values import Fields, compact_json, fields, items
from ..reply.reply import Reply


def read_ollama(event: Fields, reply: Reply) -> None:
    counts = {name: event[name] for name in ("prompt_eval_count", "eval_count") if name in event}
    if counts or (event.get("model") and ("message" in event or "response" in event)):
        reply.speaker = "ollama"
    message = fields(event, "message")
    reply.pace.add(message.get("content") or event.get("response"))
    reply.pace.add(message.get("thinking") or event.get("thinking"), is_reasoning=True)
    for call in items(message.get("tool_calls")):
        reply.pace.add(compact_json(call.get("function")))
        reply.called_tool = True
    if event.get("done") is False:
        return
    reason = event.get("done_reason")
    reply.count(counts)
    reply.finish("tool_calls" if reason == "stop" and reply.called_tool else reason)
    reply.is_over = True
