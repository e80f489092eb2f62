"""The Responses API, and the provider's own tools, which it bills outside its usage."""

import re

from ..json_values import Fields, Row, amount, fields, first_known, items, text
from ..reply.reply import Reply

# The tools that the caller must run. OpenAI runs the others itself, and goes on to answer.
_CALLERS_TOOL = re.compile(r"(?:function|custom_tool|computer|local_shell|shell|apply_patch)_call")
_LAST_EVENTS = {"response.completed", "response.incomplete", "response.failed", "response.done"}
_ITEM_OF_CALL = {
    "web_search_call": "web_searches",
    "file_search_call": "file_searches",
    "x_search_call": "social_searches",
    "code_interpreter_call": "code_executions",
    "image_generation_call": "images",
}
_MODEL_NAME = re.compile(r"[\w.:@-]{1,100}", re.A)


def _read_tool_call(item: Fields, place: object, reply: Reply) -> None:
    name = _ITEM_OF_CALL.get(text(item.get("type")))
    # Opening a page that a search found, or looking inside it, is free.
    is_free = item.get("status") == "failed" or text(fields(item, "action").get("type")).startswith(
        ("open_page", "find")
    )
    if name and not is_free:
        # Code is billed by its container, however often that runs.
        reply.count_once(name, first_known(item.get("container_id"), item.get("id"), place))


def _read_tool_usage(response: Fields, reply: Reply) -> None:
    """The totals of a finished response outrank what was counted. Its images are another model's work."""
    if searches := amount(fields(response, "tool_usage", "web_search").get("num_requests")):
        reply.items["web_searches"] = searches

    tool = next((one for one in items(response.get("tools")) if one.get("type") == "image_generation"), {})
    model = tool["model"] if _MODEL_NAME.fullmatch(text(tool.get("model"))) else "gpt-image-1"
    used = fields(response, "tool_usage", "image_gen")
    counts: Row = {"images": reply.items.pop("images", None)}
    if output := used.get("output_tokens"):
        counts = {
            "input_tokens": used.get("input_tokens"),
            "output_tokens": output,
            "input_image_tokens": fields(used, "input_tokens_details").get("image_tokens"),
            "output_image_tokens": first_known(fields(used, "output_tokens_details").get("image_tokens"), output),
        }
    reply.items |= {f"{model}/{name}": amount(count) for name, count in counts.items()}


def _read_item(item: Fields, reply: Reply) -> None:
    reply.called_tool |= _CALLERS_TOOL.fullmatch(text(item.get("type"))) is not None
    reply.refused |= any(part.get("type") == "refusal" for part in items(item.get("content")))


def _read_response(response: Fields, reply: Reply) -> None:
    reply.label("model_version", response.get("model"))
    # "auto" is what was asked for, and not a tier.
    if response.get("service_tier") != "auto":
        reply.label("service_tier", response.get("service_tier"))
    reply.count(response.get("usage"))
    if response.get("model") or response.get("usage"):
        reply.speaker = "other"
    for place, item in enumerate(items(response.get("output"))):
        _read_item(item, reply)
        _read_tool_call(item, place, reply)
    if response.get("usage"):
        _read_tool_usage(response, reply)
    match response.get("status"):
        case "failed":
            reply.fail({"error": response.get("error") or "The response failed."})
        case "completed":
            reply.finish("tool_calls" if reply.called_tool else "stop")
        case "incomplete":
            reply.finish(fields(response, "incomplete_details").get("reason") or "other")
    if reply.facts.get("finish_reason") == "content_filter":
        reply.label("safety", "content_filter")


def read_responses(event: Fields, reply: Reply) -> None:
    kind = text(event.get("type"))
    if not kind:
        _read_response(event, reply)
        return
    if kind.endswith(".delta"):
        reply.speaker = "other"
    if kind == "response.audio.delta" or kind.endswith(".partial_image"):
        reply.pace.open()
    elif kind.endswith(".delta"):
        reply.pace.add(event.get("delta"), is_reasoning="reasoning" in kind)
    reply.refused |= kind.startswith("response.refusal.")
    if item := fields(event, "item"):
        _read_item(item, reply)
    if kind == "response.output_item.done":
        _read_tool_call(item, event.get("output_index"), reply)
    if reply.called_tool:
        reply.pace.open()
    if kind in _LAST_EVENTS:
        _read_response({"status": kind.removeprefix("response."), **fields(event, "response")}, reply)
        reply.is_over = reply.is_usage_final = True
    elif response := fields(event, "response"):
        _read_response(response, reply)
