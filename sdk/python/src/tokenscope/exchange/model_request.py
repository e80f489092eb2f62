from __future__ import annotations

from collections.abc import Iterable
from urllib.parse import SplitResult


class ModelRequest:
    url: SplitResult
    headers: dict[str, str]
    """By names in lower case."""
    body: bytes

    @classmethod
    def parse(cls, method: str, url: str, headers: Iterable[tuple[str, str]], body: bytes) -> ModelRequest | None:
        """None for traffic that runs no model. `body` is empty where it cannot be read without using it up."""
        raise NotImplementedError

    def watch_upload(self, piece: bytes) -> None:
        """Takes the fields of a multipart body that can be read only as it is sent."""
        raise NotImplementedError
