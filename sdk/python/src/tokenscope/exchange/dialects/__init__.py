"""Each module reads one provider's API, as its namesake in the TypeScript SDK does."""

from ..json_values import Fields, fields, known, text
from ..reply.reply import Reply
from .anthropic import read_anthropic
from .bedrock import BEDROCK_KEYS, read_bedrock
from .cohere import COHERE_EVENT, read_cohere
from .gemini import read_gemini, read_interaction
from .media import MEDIA_EVENTS, read_media, read_media_event
from .ollama import read_ollama
from .openai_chat import read_chat
from .openai_responses import read_responses


def _read_error(event: Fields, reply: Reply) -> None:
    error = event.get("error")
    if error and isinstance(error, str | dict):
        # Beside an error there may be output, which must stay behind.
        reply.fail(known({"error": error, "request_id": text(event.get("request_id")) or None}))
    elif event.get("type") == "error" or event.get("object") == "error":
        reply.fail(event)


def read_event(event: Fields, reply: Reply) -> None:
    """Reads a whole reply or one event of a stream. Its keys tell the dialect, as any host may serve any of them."""
    _read_error(event, reply)
    reply.label("model_version", event.get("model"))
    reply.count(event.get("usage"))
    kind = text(event.get("type") or event.get("event_type"))
    if "choices" in event or "x_groq" in event:
        read_chat(event, reply)
    elif kind.startswith("response.") or text(event.get("object")).startswith("response"):
        read_responses(event, reply)
    elif kind.startswith(MEDIA_EVENTS):
        read_media_event(event, reply)
    elif COHERE_EVENT.fullmatch(kind) or "billed_units" in fields(event.get("usage") or event.get("meta")):
        read_cohere(event, reply)
    elif kind.startswith(("interaction.", "step.", "content.")) or fields(event, "usage").get("total_input_tokens"):
        read_interaction(event, reply)
    elif kind.startswith(("message", "content_block")):
        read_anthropic(event, reply)
    elif "done" in event or "prompt_eval_count" in event:
        read_ollama(event, reply)
    else:
        read_gemini(event, reply)
    if not kind and (reply.work or "data" in event or "usage_info" in event):
        read_media(event, reply)
    # Bedrock adds its own keys to those of the model that it serves.
    if not BEDROCK_KEYS.isdisjoint(event):
        read_bedrock(event, reply)
