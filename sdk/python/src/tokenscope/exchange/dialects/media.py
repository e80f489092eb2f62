"""What is not chat: images, speech, transcripts, videos, rankings, vectors and Mistral's OCR."""

from ..json_values import Fields, amount, elements, fields, first_known, items, spelled_amount, text
from ..reply.reply import Reply

MEDIA_EVENTS = ("image_generation.", "image_edit.", "speech.audio.", "transcript.text.")
_IMAGE_KEYS = ("b64_json", "url", "bytesBase64Encoded", "gcsUri", "base64")


def read_media_event(event: Fields, reply: Reply) -> None:
    kind = text(event.get("type"))
    reply.speaker = "other"
    reply.pace.add(event.get("delta"))
    reply.pace.open()
    if kind.endswith((".completed", ".done")):
        reply.images += kind.startswith("image_")
        reply.is_finished = reply.is_usage_final = True


def _count_images(body: Fields) -> int:
    listed = items(body.get("data")) + items(body.get("predictions")) + items(body.get("artifacts"))
    return sum(any(map(one.get, _IMAGE_KEYS)) for one in listed) + sum(map(bool, elements(body.get("images"))))


def _read_work(body: Fields, reply: Reply) -> bool:
    """Whether the body is such work as its address makes."""
    usage = fields(body, "usage")
    match reply.work:
        case "image":
            reply.images += _count_images(body)
            return reply.images > 0
        case "transcript":
            seconds = amount(usage.get("seconds")) or spelled_amount(body.get("duration"))
            reply.audio_seconds = seconds or reply.audio_seconds
            return isinstance(body.get("text"), str)
        case "video":
            reply.items["output_video_seconds"] = spelled_amount(body.get("seconds"))
            return body.get("object") == "video" and "model" in body
        case "rerank":
            # Voyage and Jina give only a total, which is all input.
            if usage.get("total_tokens"):
                reply.count({"prompt_tokens": first_known(usage.get("prompt_tokens"), usage["total_tokens"])})
            return any("relevance_score" in result for result in items(body.get("results") or body.get("data")))
    return any("embedding" in one for one in items(body.get("data")))


def read_media(body: Fields, reply: Reply) -> None:
    if pages := amount(fields(body, "usage_info").get("pages_processed")):
        is_annotated = body.get("document_annotation")
        reply.items["input_annotated_document_pages" if is_annotated else "input_document_pages"] = pages
    if _read_work(body, reply) or pages:
        reply.speaker = reply.speaker or "other"
