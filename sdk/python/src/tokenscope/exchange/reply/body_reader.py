from codecs import BOM_UTF8
from functools import partial

from ..dialects import read_event
from ..endpoint import Endpoint
from .aws_frames import AwsFrames
from .json_objects import JsonObjects
from .pace import Pace
from .reply import Reply
from .server_events import ServerEvents
from .whole_body import WholeBody

_Format = AwsFrames | JsonObjects | ServerEvents | WholeBody


class BodyReader:
    """Reads a response's body as it passes. Its first character decides the format, as gateways mislabel it."""

    def __init__(self, is_ok: bool, content_type: str, endpoint: Endpoint, pace: Pace) -> None:
        label = content_type.lower()
        self.reply = Reply(endpoint.work, pace)
        self.is_ok = is_ok
        self.is_stream = is_ok and ("event-stream" in label or "eventstream" in label or "ndjson" in label)
        self.is_opaque = is_ok and endpoint.work == "speech" and not self.is_stream and "/json" not in label
        """Audio or plain text, which says nothing of itself."""
        self.has_bytes = False
        self._is_labelled_json = "/json" in label
        self._is_stream_address = endpoint.streams
        self._first = b""
        self._format: _Format | None = None

    @property
    def has_answered(self) -> bool:
        """The call succeeded, and more has come than what keeps a connection alive."""
        if self._first == b":" and isinstance(self._format, ServerEvents):
            return self._format.has_event
        return self.is_ok and self._first != b""

    @property
    def ends_at_error(self) -> bool:
        """Nothing follows an exception in an AWS stream, and botocore raises it without closing the stream."""
        return isinstance(self._format, AwsFrames)

    @property
    def before_text(self) -> bytes:
        return self._format.before_text if isinstance(self._format, ServerEvents) else b""

    def feed(self, chunk: bytes) -> None:
        if self._format:
            self._format.feed(chunk)
        elif not self.is_opaque:
            self.has_bytes = True
            # DeepSeek and OpenRouter keep a connection alive with blank lines.
            start = chunk.lstrip(BOM_UTF8).lstrip()
            self._first = start[:1]
            self._format = self._choose_format(self._first) if start else None
            if self._format:
                self._format.feed(start)

    def end(self, is_whole: bool) -> None:
        if self._format:
            self._format.end()
        # Silence is transcribed as nothing at all.
        elif self.is_opaque or (self.is_ok and self.reply.work == "transcript" and not self.is_stream):
            self.reply.is_over = is_whole

    def _choose_format(self, first: bytes) -> _Format | None:
        reply = self.reply
        if not self.is_ok:
            return WholeBody(reply, is_ok=False)
        # An AWS frame opens with its length, whose first byte is zero.
        if first == b"\0":
            self.is_stream = True
            return AwsFrames(partial(read_event, reply=reply))
        self.is_opaque = reply.work == "transcript" and not self.is_stream and first != b"{"
        if self.is_opaque:
            return None
        is_json = first in b"{["
        if not is_json and (self.is_stream or first in b":dei"):
            self.is_stream = True
            return ServerEvents(reply)
        is_labelled_plain = first == b"{" and self._is_labelled_json
        self.is_stream = is_json and not is_labelled_plain and (self.is_stream or self._is_stream_address)
        return JsonObjects(partial(read_event, reply=reply)) if self.is_stream else WholeBody(reply, is_ok=True)
