"""Cohere's own API, in both of its versions."""

import re

from ..json_values import Fields, amount, fields, text
from ..reply.reply import Reply

COHERE_EVENT = re.compile(r"(?:message|content|tool-(?:call|plan))-(?:start|delta|end)|text-generation|stream-end")


def read_cohere(event: Fields, reply: Reply) -> None:
    delta = fields(event, "delta")
    message = fields(delta, "message")
    content = fields(message, "content")
    reply.pace.add(content.get("text") or fields(message, "tool_calls", "function").get("arguments"))
    reply.pace.add(content.get("thinking") or message.get("tool_plan"), is_reasoning=True)
    if event.get("event_type") == "text-generation":
        reply.pace.add(event.get("text"))

    reason = text(event.get("finish_reason") or delta.get("finish_reason"))
    if reason == "ERROR":
        reply.fail(delta.get("error") or "The provider ended the reply with the finish reason ERROR.")
    elif reason:
        reply.finish(reason)
    usage = delta.get("usage") or event.get("usage") or event.get("meta") or fields(event, "response", "meta")
    billed = fields(usage, "billed_units")
    if billed or event.get("type") == "message-start":
        reply.speaker = "other"
    if billed:
        reply.count({"billed_units": billed})
        reply.items["rerank_searches"] = amount(billed.get("search_units"))
        reply.is_usage_final = True
