from .json_values import Row, amount, fields, first_known, spelled_amount, text
from .model_request import ModelRequest
from .reply.reply import Reply


def _video_items(request: ModelRequest) -> Row:
    body = request.json
    parameters = fields(body, "parameters")
    videos = amount(parameters.get("sampleCount")) or 1
    seconds = spelled_amount(first_known(body.get("seconds"), body.get("duration"), parameters.get("durationSeconds")))
    return {"output_video_seconds": seconds * videos} if seconds else {"videos": videos}


def _items_of_work(request: ModelRequest, reply: Reply) -> Row:
    usage = reply.usage or {}
    has_tokens = usage.get("input_tokens") or usage.get("output_tokens") or usage.get("prompt_tokens")
    # These APIs' usage need not say what kind its output tokens are.
    output = None if "output_tokens_details" in usage else amount(usage.get("output_tokens"))
    match request.endpoint.work:
        case "image":
            return {"output_image_tokens": output} if has_tokens else {"images": reply.images}
        case "speech" if has_tokens:
            return {"output_audio_tokens": output}
        case "speech":
            return {"input_characters": len(text(request.json.get("input")))}
        case "transcript" if not has_tokens:
            return {"input_audio_seconds": reply.audio_seconds}
        case "video" if not reply.items.get("output_video_seconds"):
            return _video_items(request)
        case "rerank" if not has_tokens:
            return {"rerank_searches": first_known(reply.items.get("rerank_searches"), 1)}
    return {}


def billed_items(request: ModelRequest, reply: Reply) -> Row | None:
    """What a call that the provider took on is billed for, beyond what its usage shows."""
    of_work = _items_of_work(request, reply) if request.endpoint.work and reply.error is None else {}
    return {name: quantity for name, quantity in {**reply.items, **of_work}.items() if quantity} or None
