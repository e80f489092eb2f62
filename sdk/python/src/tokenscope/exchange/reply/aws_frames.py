import base64
import struct
from collections.abc import Callable

from ..json_values import Fields, fields, first_known, known, parse_json, text

# A frame is its length, its headers' length, a checksum, the headers, the payload and another checksum.
_PRELUDE = 12
_CHECKSUM = 4
_MAX_FRAME = 24 * 2**20
# The size of a header's value by its type. Bytes (6) and strings (7) state their own.
_VALUE_SIZES = {0: 0, 1: 0, 2: 1, 3: 2, 4: 4, 5: 8, 8: 8, 9: 16}


def _read_headers(block: bytes) -> dict[str, str]:
    headers, at = {}, 0
    while at < len(block):
        type_at = at + 1 + block[at]
        name, size, at = block[at + 1 : type_at], _VALUE_SIZES.get(block[type_at]), type_at + 1
        if size is None:
            size, at = int.from_bytes(block[at : at + 2], "big"), at + 2
        headers[name.decode(errors="replace")] = block[at : at + size].decode(errors="replace")
        at += size
    return headers


def _read_frame(frame: bytes) -> Fields:
    payload_at = _PRELUDE + int.from_bytes(frame[4:8], "big")
    headers = _read_headers(frame[_PRELUDE:payload_at])
    payload = fields(parse_json(frame[payload_at:-_CHECKSUM]))
    if failure := headers.get(":exception-type") or headers.get(":error-code"):
        message = first_known(payload.get("message"), payload.get("Message"), headers.get(":error-message"))
        return {"error": known({"type": failure, "message": message, "status_code": payload.get("originalStatusCode")})}
    # InvokeModel wraps the model's own events.
    wrapped = text(payload.get("bytes"))
    return fields(parse_json(base64.b64decode(wrapped))) if wrapped else {headers.get(":event-type", ""): payload}


class AwsFrames:
    """Reads AWS's binary event stream. The caller's client verifies the checksums."""

    def __init__(self, on_event: Callable[[Fields], None]) -> None:
        self._on_event = on_event
        self._held = bytearray()
        self._is_lost = False

    def feed(self, piece: bytes) -> None:
        if self._is_lost:
            return
        held = self._held
        held += piece
        while len(held) >= _PRELUDE:
            (length,) = struct.unpack_from(">I", held)
            # After a length that cannot be right, the start of the next frame cannot be found.
            self._is_lost = not _PRELUDE + _CHECKSUM <= length <= _MAX_FRAME
            if self._is_lost or length > len(held):
                return
            frame = bytes(held[:length])
            del held[:length]
            try:
                event = _read_frame(frame)
            except (IndexError, ValueError):
                # A frame whose headers or base64 are broken is passed over, as an event that is not JSON is.
                continue
            self._on_event(event)

    def end(self) -> None:
        """An unfinished frame says nothing."""
