import re
from collections.abc import Callable

from ..json_values import Fields, fields, parse_json

_MARK = re.compile(rb'["{}\\]')


class JsonObjects:
    """Finds each outermost object, whatever lies between them: in a JSON array as it streams, or one a line."""

    def __init__(self, on_object: Callable[[Fields], None]) -> None:
        self._on_object = on_object
        self._held: list[bytes] = []
        self._depth = 0
        self._is_in_string = False
        self._escaped_at = -1

    def feed(self, piece: bytes) -> None:
        start = 0
        for match in _MARK.finditer(piece):
            mark, at = match[0], match.start()
            if at == self._escaped_at:
                continue
            if mark == b'"':
                self._is_in_string = not self._is_in_string
            elif self._is_in_string:
                self._escaped_at = at + 1 if mark == b"\\" else -1
            elif mark == b"{":
                start = start if self._depth else at
                self._depth += 1
            elif mark == b"}" and self._depth:
                self._depth -= 1
                if not self._depth:
                    self._on_object(fields(parse_json(b"".join([*self._held, piece[start : at + 1]]))))
                    self._held.clear()
        self._escaped_at = 0 if self._escaped_at == len(piece) else -1
        if self._depth:
            self._held.append(piece[start:])

    def end(self) -> None:
        """An unfinished object says nothing."""
