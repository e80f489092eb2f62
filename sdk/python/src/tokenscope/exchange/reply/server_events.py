import re
from functools import partial

from ..dialects import read_event
from ..json_values import fields, parse_json
from .json_objects import JsonObjects
from .reply import Reply

_TEXT_START = re.compile(rb'"delta": ?\{(?:"type": ?"text_delta", ?|"role": ?"assistant", ?)?"(?:content|text)": ?"')
# Text with no escape, and then only what says nothing, to the end of the event.
TEXT_TO_END = re.compile(rb'([^"\\\r\n]*)"[}\] ]*(?:, ?"(?:\w+": ?null|obfuscation": ?"\w*")[}\] ]*)*\r?\n\r?\n')


class ServerEvents:
    """Reads server-sent events as bytes, so a character that is split between chunks needs no care."""

    def __init__(self, reply: Reply) -> None:
        self.has_event = False
        self._reply = reply
        # Gemini breaks off a stream with a bare JSON error, outside any event.
        self._stray = JsonObjects(partial(read_event, reply=reply))
        self._unfinished: list[bytes] = []
        self._ended_in_return = False
        self._data: list[bytes] = []
        self._is_error = False
        self.before_text = b""
        """How the last chunk began, if it was an event of plain text. One that is alike says only its text."""

    def feed(self, piece: bytes) -> None:
        is_between_events = not (self._unfinished or self._data or self._is_error)
        self._read_lines(piece)
        start = _TEXT_START.match(piece, piece.find(b'"delta":')) if is_between_events else None
        is_plain = start and self._reply.speaker and TEXT_TO_END.fullmatch(piece, start.end())
        self.before_text = piece[: start.end()] if start and is_plain else b""

    def end(self) -> None:
        """The last event may lack its blank line."""
        self._read_lines(b"\n\n")

    def _read_lines(self, piece: bytes) -> None:
        lines = (piece.removeprefix(b"\n") if self._ended_in_return else piece).splitlines()
        self._ended_in_return = piece.endswith(b"\r")
        rest = b"" if self._ended_in_return or piece.endswith(b"\n") else lines.pop()
        if lines and self._unfinished:
            lines[0] = b"".join(self._unfinished) + lines[0]
            self._unfinished.clear()
        if rest:
            self._unfinished.append(rest)
        for line in lines:
            self._read_line(line)

    def _read_line(self, line: bytes) -> None:
        name, _, value = line.partition(b":")
        if name == b"data":
            self._data.append(value.removeprefix(b" "))
        elif not line:
            if self._data:
                self._read_message(b"\n".join(self._data))
            self._data.clear()
            self._is_error = False
        elif name == b"event":
            self._is_error = value.strip() == b"error"
        elif name not in (b"", b"id", b"retry"):
            self._stray.feed(line)

    def _read_message(self, data: bytes) -> None:
        self.has_event = True
        if data.startswith(b"[DONE]"):
            self._reply.is_over = True
            return
        event = parse_json(data)
        read_event(fields(event), self._reply)
        if self._is_error:
            self._reply.fail(data.decode(errors="replace") if event is None else event)
