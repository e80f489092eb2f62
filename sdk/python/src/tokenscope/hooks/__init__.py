"""Watches the HTTP libraries beneath the model clients, where each attempt of a call is a request of its own."""

import weakref
from typing import Any

from ..exchange import Row
from ..problems import guard
from . import aiohttp_hook, botocore_hook, httpx_hook
from .coverage import coverage
from .on_import import on_import

_PATCHES = {
    "httpx": httpx_hook.patch,
    "httpx2": httpx_hook.patch,
    "aiohttp": aiohttp_hook.patch,
    "botocore.endpoint": botocore_hook.patch,
}


def cover_all() -> None:
    on_import(_PATCHES)
    coverage.is_total = True


def cover(client: Any, fields: Row) -> None:
    if hasattr(client, "_api_client"):
        _cover_google(client._api_client, fields)
    else:
        coverage.add(_sender_of(client), fields)
    on_import(_PATCHES)


def _sender_of(client: Any) -> object:
    """The httpx client, aiohttp session or botocore endpoint that carries a client's requests."""
    for sender in (client, getattr(client, "_client", None), getattr(client, "_endpoint", None)):
        if any(hasattr(sender, method) for method in ("_transport_for_url", "ws_connect", "_do_get_response")):
            return sender
    raise TypeError(
        f"Tokenscope cannot instrument a {type(client).__name__} alone. Give a client of openai, anthropic, "
        "google-genai, boto3, httpx or aiohttp, or call instrument() without one, which covers what is built on them."
    )


def _cover_google(api: Any, fields: Row) -> None:
    for sender in (api._httpx_client, api._async_httpx_client):
        if sender is not None:
            coverage.add(sender, fields)
    # It makes its aiohttp session on first use, and again for each event loop.
    get_session = type(api)._get_aiohttp_session
    owner = weakref.ref(api)

    async def get_covered_session() -> object:
        session = await get_session(owner())
        with guard:
            coverage.add(session, fields)
        return session

    api._get_aiohttp_session = get_covered_session
