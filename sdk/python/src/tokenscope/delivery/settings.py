from __future__ import annotations

import os
import re
from dataclasses import dataclass, field
from urllib.parse import SplitResult, urlsplit

_TRACES_PATH = "/api/v1/traces"


@dataclass(frozen=True)
class Settings:
    endpoint: SplitResult
    api_key: str = field(repr=False)
    flush_interval: float
    max_buffered_rows: int


def read_settings(
    earlier: Settings | None,
    url: str | None,
    api_key: str | None,
    flush_interval: float | None,
    max_buffered_rows: int | None,
) -> Settings:
    """What is not given stays as it was, or the first time comes from the environment."""
    if not url:
        url = earlier.endpoint.geturl() if earlier else os.environ.get("TOKENSCOPE_URL") or "http://127.0.0.1:3000"
    if api_key is None:
        api_key = earlier.api_key if earlier else os.environ.get("TOKENSCOPE_API_KEY", "")
    if flush_interval is None:
        flush_interval = earlier.flush_interval if earlier else 1
    if max_buffered_rows is None:
        max_buffered_rows = earlier.max_buffered_rows if earlier else 10_000

    if not re.fullmatch("[ -~]*", api_key.strip()):
        raise ValueError("Tokenscope's api_key holds a character that no key has. Copy it again.")
    if not 0 <= flush_interval <= 86_400:
        raise ValueError(f"Tokenscope's flush_interval is {flush_interval}. Give seconds from 0 to 86,400.")
    if not max_buffered_rows >= 1:
        raise ValueError(f"Tokenscope's max_buffered_rows is {max_buffered_rows}. Give 1 or more.")
    return Settings(_read_endpoint(url), api_key.strip(), flush_interval, max_buffered_rows)


def _read_endpoint(url: str) -> SplitResult:
    try:
        address = urlsplit(url.strip())
        is_usable = address.scheme in ("http", "https") and address.hostname and address.port != 0
    except ValueError:
        is_usable = False
    if not is_usable or "@" in address.netloc:
        raise ValueError("Tokenscope's url must be an address with no password, such as http://127.0.0.1:3000.")
    path = address.path.rstrip("/").removesuffix(_TRACES_PATH) + _TRACES_PATH
    return address._replace(path=path, query="", fragment="")
