import re

from ..dialects import read_event
from ..json_values import Fields, fields, items, parse_json
from .json_objects import JsonObjects
from .reply import Label, Reply

_MAX_PARSED_LENGTH = 2**20
_END_LENGTH = 65_536
# The start of a run is kept, as it may finish an escape.
_BASE64 = re.compile(rb"(?<![A-Za-z\d+/])([A-Za-z\d+/]{8})[A-Za-z\d+/]{248,}")
_SKIMMED: dict[Label, bytes] = {
    "model_version": rb'"(?:model|modelVersion)":\s*"([^"]+)"',
    "service_tier": rb'"service_tier":\s*"(\w+)"',
    "finish_reason": rb'"(?:finish|stop)(?:_r|R)eason":\s*"(\w+)"',
}


def _last(pattern: bytes, source: bytes) -> re.Match[bytes] | None:
    return next(reversed(list(re.finditer(pattern, source))), None)


class WholeBody:
    """A reply that is not a stream. Its images and audio are left out as they come.

    If it still passes a megabyte it is vectors, and parsing it a second time would hold up the caller, so only its two
    ends are read: that is where providers put the model and the counts.
    """

    def __init__(self, reply: Reply, is_ok: bool) -> None:
        self._reply = reply
        self._is_ok = is_ok
        self._head = bytearray()
        self._fresh = bytearray()
        self._tail = b""

    def feed(self, piece: bytes) -> None:
        if len(self._head) >= _MAX_PARSED_LENGTH:
            self._tail = self._tail[-_END_LENGTH:] + piece
            return
        self._fresh += piece
        if len(self._fresh) >= _END_LENGTH:
            self._head += _BASE64.sub(rb"\1", self._fresh)
            self._fresh.clear()

    def end(self) -> None:
        reply, head = self._reply, bytes(self._head + self._fresh)
        if self._is_ok and self._tail:
            self._skim(head[:_END_LENGTH] + head[-_END_LENGTH:] + self._tail)
            return
        body = parse_json(head)
        if not self._is_ok:
            reply.fail(head.decode(errors="replace") if body is None else body)
        elif body is not None:
            for event in items(body) if isinstance(body, list) else [fields(body)]:
                read_event(event, reply)
            reply.is_over = True

    def _skim(self, ends: bytes) -> None:
        reply = self._reply
        for name, pattern in _SKIMMED.items():
            if found := _last(pattern, ends):
                reply.label(name, found[1].decode(errors="replace"))
        if usage := _last(rb'"usage(?:Metadata)?":\s*(?=\{)', ends):
            objects: list[Fields] = []
            JsonObjects(objects.append).feed(ends[usage.end() :])
            reply.count(objects[0] if objects else None)
        if billed := _last(rb'"billed_units":\s*(\{[^{}]*\})', ends):
            reply.count({"billed_units": parse_json(billed[1])})
        if ollama_input := _last(rb'"prompt_eval_count":\s*(\d{1,10})', ends):
            reply.count({"prompt_eval_count": int(ollama_input[1])})
            reply.speaker = "ollama"
        elif reply.usage is not None or b'"embedding"' in ends:
            reply.speaker = "other"
        reply.is_over = ends.rstrip().endswith((b"}", b"]"))
