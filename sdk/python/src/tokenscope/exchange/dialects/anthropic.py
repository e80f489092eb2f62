"""The Messages API, which is the same on Vertex and Bedrock."""

from ..json_values import Fields, fields, text
from ..reply.reply import Reply


def _read_stop(message: Fields, reply: Reply) -> None:
    if reason := message.get("stop_reason"):
        reply.speaker = "other"
        reply.label("safety", fields(message, "stop_details").get("category"))
        reply.finish(reason)


def _read_start(message: Fields, reply: Reply) -> None:
    """These set the price of the input too, which is all that counts of the usage of a stream that breaks."""
    usage = fields(message, "usage")
    if message.get("model") and message.get("usage") is not None:
        reply.speaker = "other"
    reply.label("model_version", message.get("model"))
    reply.label("service_tier", "fast" if usage.get("speed") == "fast" else usage.get("service_tier"))
    if usage.get("inference_geo") != "not_available":
        reply.label("inference_geo", usage.get("inference_geo"))
    reply.count(message.get("usage"))


def read_anthropic(event: Fields, reply: Reply) -> None:
    delta = fields(event, "delta")
    match event.get("type"):
        case "content_block_delta":
            reply.pace.add(delta.get("text") or delta.get("partial_json") or delta.get("content"))
            reply.pace.add(delta.get("thinking"), is_reasoning=True)
        case "message":
            _read_start(event, reply)
            _read_stop(event, reply)
        case "message_start":
            _read_start(fields(event, "message"), reply)
        case "content_block_start":
            block = fields(event, "content_block")
            reply.pace.add(block.get("text"))
            if text(block.get("type")).endswith(("tool_use", "redacted_thinking")):
                reply.pace.open()
        case "message_delta":
            reply.is_usage_final = event.get("usage") is not None
            if fields(event, "usage").get("speed") == "fast":
                reply.label("service_tier", "fast")
            _read_stop(delta, reply)
        case "message_stop":
            reply.is_over = True
