from weakref import WeakKeyDictionary

from ..exchange import Row
from ..scopes import merged


class Coverage:
    """Which senders of requests are recorded: all of them, or those of the clients that were named."""

    def __init__(self) -> None:
        self.is_total = False
        self._named: WeakKeyDictionary[object, Row] = WeakKeyDictionary()

    def add(self, sender: object, fields: Row) -> None:
        self._named[sender] = merged(self._named.get(sender, {}), fields)

    def fields_of(self, sender: object) -> Row | None:
        """The sender's own defaults, or None if it is not recorded."""
        fields = self._named.get(sender) if self._named else None
        return {} if fields is None and self.is_total else fields


coverage = Coverage()
