import math
from collections import deque
from typing import NamedTuple

_MAX_LENGTH = 32 * 2**20
_MAX_BATCH_LENGTH = 2**20


class Entry(NamedTuple):
    serial: int
    """Its place among all the rows ever added."""
    json: str


class Backlog:
    """The rows that wait to be sent, oldest first, bounded in number and in size."""

    def __init__(self) -> None:
        self._entries: deque[Entry] = deque()
        self._length = 0

    def __len__(self) -> int:
        return len(self._entries)

    @property
    def oldest_serial(self) -> float:
        return self._entries[0].serial if self._entries else math.inf

    def add(self, entry: Entry) -> None:
        self._entries.append(entry)
        self._length += len(entry.json)

    def put_back(self, batch: list[Entry]) -> None:
        self._entries.extendleft(reversed(batch))
        length = sum(len(entry.json) for entry in batch)
        self._length += length

    def take(self, max_rows: int) -> list[Entry]:
        batch: list[Entry] = []
        floor = self._length - _MAX_BATCH_LENGTH
        while self._entries and len(batch) < max_rows and self._length > floor:
            batch.append(self._shift())
        return batch

    def trim(self, max_rows: int) -> int:
        """Drops the oldest rows until the rest fit, and says how many went."""
        count = 0
        while len(self._entries) > max_rows or self._length > _MAX_LENGTH:
            self._shift()
            count += 1
        return count

    def _shift(self) -> Entry:
        entry = self._entries.popleft()
        self._length -= len(entry.json)
        return entry
