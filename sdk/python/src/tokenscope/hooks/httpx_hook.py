"""httpx and httpx2. A client's choice of transport is wrapped, so its proxies, mounts and pools stay as they are."""

from __future__ import annotations

import functools
from types import ModuleType
from typing import Any

from ..attempt import Attempt
from ..exchange import ModelRequest
from ..problems import guard
from ..recorder import recorder
from .coverage import coverage
from .httpx_streams import Streams


def patch(httpx: ModuleType) -> None:
    streams = Streams(httpx)
    for client_class in (httpx.Client, httpx.AsyncClient):
        _wrap_transports(client_class, streams)


def _wrap_transports(client_class: Any, streams: Streams) -> None:
    choose = client_class._transport_for_url

    @functools.wraps(choose)
    def choose_watched(client: object, url: object) -> object:
        return _Transport(choose(client, url), client, streams)

    client_class._transport_for_url = choose_watched


class _Transport:
    """Serves one request."""

    def __init__(self, inner: Any, client: Any, streams: Streams) -> None:
        self._inner = inner
        self._client = client
        self._streams = streams

    def __getattr__(self, name: str) -> object:
        return getattr(self._inner, name)

    def handle_request(self, request: Any) -> object:
        send = self._inner.handle_request
        attempt, own, asking = self._begin(request)
        if attempt is None:
            return send(request)
        with attempt.sending():
            response = send(asking or own)
            if asking and _may_be_refusal(response) and _is_refusal(self._streams.peek(response)):
                response, asking = send(own), None
                _note_refusal(attempt, response)
        return self._watch(response, asking or own, attempt, hides_usage=bool(asking), is_async=False)

    async def handle_async_request(self, request: Any) -> object:
        send = self._inner.handle_async_request
        attempt, own, asking = self._begin(request)
        if attempt is None:
            return await send(request)
        with attempt.sending():
            response = await send(asking or own)
            if asking and _may_be_refusal(response) and _is_refusal(await self._streams.peek_async(response)):
                response, asking = await send(own), None
                _note_refusal(attempt, response)
        return self._watch(response, asking or own, attempt, hides_usage=bool(asking), is_async=True)

    def _watch(self, response: Any, request: object, attempt: Attempt, **how: bool) -> object:
        # The client is about to post the same request elsewhere, and that one gets the row.
        if response.status_code in (307, 308) and "location" in response.headers and self._client.follow_redirects:
            attempt.forget()
            return response
        return self._streams.watch(response, request, attempt, **how)

    def _begin(self, request: Any) -> tuple[Attempt | None, Any, Any]:
        """The attempt, if this is one; the caller's request; and the one that asks for usage, to be sent first."""
        attempt, own, asking = None, request, None
        with guard:
            fields = coverage.fields_of(self._client)
            if fields is None or request.method != "POST":
                return attempt, own, asking
            body = getattr(request, "_content", b"")
            parsed = ModelRequest.parse(request.method, str(request.url), request.headers.items(), body)
            attempt = Attempt.begin(parsed, fields, request.extensions.get("timeout", {}).get("read"))
            if attempt and body:
                rewritten = recorder.asker.rewrite(attempt.request, attempt.fields.get("provider"))
                asking = self._streams.with_body(request, rewritten) if rewritten else None
            elif attempt and request.headers.get("content-type", "").startswith("multipart/"):
                own = self._streams.with_watched_upload(request, attempt.request)
        return attempt, own, asking


def _may_be_refusal(response: Any) -> bool:
    return recorder.asker.may_be_refusal(response.status_code)


def _is_refusal(body: bytes) -> bool:
    with guard:
        return recorder.asker.is_refusal(body)
    return False


def _note_refusal(attempt: Attempt, answer_to_own: Any) -> None:
    if answer_to_own.is_success:
        with guard:
            recorder.asker.stop_asking(attempt.request)
