"""What each provider answers: "Hello there", for 1,000 tokens in and 2 out."""

import base64
import json
import struct
import zlib

from servers import Reply, json_reply

PROMPT = "I have had chest pain since Tuesday"
MESSAGES = [{"role": "user", "content": PROMPT}]
WORDS = ["Hello", " there"]
TEXT = "".join(WORDS)


def server_events(events, *, named=False):
    return [
        (f"event: {event['type']}\n" if named else "").encode() + f"data: {json.dumps(event)}\n\n".encode()
        for event in events
    ]


def event_stream(chunks, **options):
    return Reply(chunks, content_type="text/event-stream", **options)


OPENAI_USAGE = {"prompt_tokens": 1000, "completion_tokens": 2, "total_tokens": 1002}
OPENAI_LIMIT = {"message": "Rate limit reached on tokens per min", "type": "tokens", "code": "rate_limit_exceeded"}
OPENAI_THROTTLED = json_reply({"error": OPENAI_LIMIT}, 429, retry_after_ms="1")


def openai_chunks(*, with_usage):
    head = {"id": "chatcmpl-1", "object": "chat.completion.chunk", "created": 1, "model": "gpt-4o-2024-08-06"}
    choices = [{"index": 0, "delta": {"role": "assistant", "content": word}, "finish_reason": None} for word in WORDS]
    choices.append({"index": 0, "delta": {}, "finish_reason": "stop"})
    events = [{**head, "choices": [choice], **({"usage": None} if with_usage else {})} for choice in choices]
    if with_usage:
        events.append({**head, "choices": [], "usage": OPENAI_USAGE})
    return [*server_events(events), b"data: [DONE]\n\n"]


def openai_reply(request):
    if request.json.get("stream"):
        return event_stream(openai_chunks(with_usage=request.json.get("stream_options", {}).get("include_usage")))
    choice = {"index": 0, "message": {"role": "assistant", "content": TEXT}, "finish_reason": "stop"}
    head = {"id": "chatcmpl-1", "object": "chat.completion", "created": 1, "model": "gpt-4o-2024-08-06"}
    return json_reply({**head, "choices": [choice], "usage": OPENAI_USAGE})


ANTHROPIC_MESSAGE = {
    "id": "msg_1",
    "type": "message",
    "role": "assistant",
    "model": "claude-haiku-4-5",
    "content": [{"type": "text", "text": TEXT}],
    "stop_reason": "end_turn",
    "usage": {"input_tokens": 1000, "output_tokens": 2},
}
ANTHROPIC_EVENTS = [
    {"type": "message_start", "message": {**ANTHROPIC_MESSAGE, "content": [], "stop_reason": None}},
    {"type": "content_block_start", "index": 0, "content_block": {"type": "text", "text": ""}},
    *({"type": "content_block_delta", "index": 0, "delta": {"type": "text_delta", "text": word}} for word in WORDS),
    {"type": "content_block_stop", "index": 0},
    {"type": "message_delta", "delta": {"stop_reason": "end_turn"}, "usage": {"output_tokens": 2}},
    {"type": "message_stop"},
]
ANTHROPIC_THROTTLED = json_reply(
    {"type": "error", "error": {"type": "rate_limit_error", "message": "Too many tokens"}}, 429, retry_after_ms="1"
)


def anthropic_reply(request):
    if request.json.get("stream"):
        return event_stream(server_events(ANTHROPIC_EVENTS, named=True))
    return json_reply(ANTHROPIC_MESSAGE)


GEMINI_THROTTLED = json_reply(
    {"error": {"code": 429, "message": "Too many tokens", "status": "RESOURCE_EXHAUSTED"}}, 429
)


def _gemini_event(text, *, is_last):
    candidate = {"content": {"role": "model", "parts": [{"text": text}]}}
    if not is_last:
        return {"candidates": [candidate]}
    usage = {"promptTokenCount": 1000, "candidatesTokenCount": 2}
    return {"candidates": [{**candidate, "finishReason": "STOP"}], "usageMetadata": usage}


def gemini_reply(request):
    if "streamGenerateContent" in request.path:
        return event_stream(server_events(_gemini_event(word, is_last=word == WORDS[-1]) for word in WORDS))
    return json_reply(_gemini_event(TEXT, is_last=True))


BEDROCK_USAGE = {"inputTokens": 1000, "outputTokens": 2, "totalTokens": 1002}
BEDROCK_THROTTLED = json_reply({"message": "Too many tokens"}, 429, x_amzn_errortype="ThrottlingException")


def aws_frame(name, payload, kind="event"):
    fields = {":message-type": kind, f":{kind}-type": name, ":content-type": "application/json"}
    headers = b"".join(
        bytes([len(key)]) + key.encode() + struct.pack(">BH", 7, len(value)) + value.encode()
        for key, value in fields.items()
    )
    body = json.dumps(payload).encode()
    prelude = struct.pack(">II", 16 + len(headers) + len(body), len(headers))
    frame = prelude + struct.pack(">I", zlib.crc32(prelude)) + headers + body
    return frame + struct.pack(">I", zlib.crc32(frame))


def bedrock_reply(request):
    operation = request.path.rpartition("/")[2]
    if operation == "invoke":
        return json_reply(ANTHROPIC_MESSAGE)
    if operation == "converse":
        message = {"role": "assistant", "content": [{"text": TEXT}]}
        return json_reply({"output": {"message": message}, "stopReason": "end_turn", "usage": BEDROCK_USAGE})
    if operation == "converse-stream":
        frames = [
            aws_frame("messageStart", {"role": "assistant"}),
            *(aws_frame("contentBlockDelta", {"contentBlockIndex": 0, "delta": {"text": word}}) for word in WORDS),
            aws_frame("messageStop", {"stopReason": "end_turn"}),
            aws_frame("metadata", {"usage": BEDROCK_USAGE, "metrics": {"latencyMs": 5}}),
        ]
    else:
        encoded = (base64.b64encode(json.dumps(event).encode()).decode() for event in ANTHROPIC_EVENTS)
        frames = [aws_frame("chunk", {"bytes": one}) for one in encoded]
    return Reply(frames, content_type="application/vnd.amazon.eventstream")


def _first_word_at(reply):
    marks = (b"Hello", base64.b64encode(json.dumps(ANTHROPIC_EVENTS[2]).encode()))
    return next(at for at, chunk in enumerate(reply.chunks) if any(mark in chunk for mark in marks))


def cut_short(answer, ending):
    """The same stream, which hangs or breaks after its first word."""

    def cut(request):
        reply = answer(request)
        reply.chunks = [*reply.chunks[: _first_word_at(reply) + 1], ending]
        return reply

    return cut


def thinking_first(answer, seconds):
    def pause(request):
        reply = answer(request)
        reply.chunks.insert(_first_word_at(reply), seconds)
        return reply

    return pause


def gzipped(answer):
    def compress(request):
        reply = answer(request)
        reply.gzip = True
        return reply

    return compress
