from __future__ import annotations

import re
import threading
import time
import uuid
from dataclasses import dataclass
from typing import NamedTuple

from .exchange import ModelRequest, Row

_WINDOW_SECONDS = 65
_MAX_REQUESTS = 2000
_OF_THE_SENDER = ("trace_id", "tenant", "user_id", "session_id", "service")
_STAINLESS_COUNT = re.compile(r"[0-9]{1,6}")
_AWS_ATTEMPT = re.compile(r"attempt=([1-9][0-9]{0,5})")


class Identity(NamedTuple):
    id: str
    retry_count: int


@dataclass(frozen=True)
class Sending:
    """A request as it left, for as long as its attempt lasts."""

    request: ModelRequest
    body: bytes
    fields: Row
    failover_id: str | None

    def key(self) -> object:
        """Bodies are told apart by a hash, so that no prompt outlives its call. In a failover, any body will do."""
        url, sender = self.request.url, [str(self.fields.get(name)) for name in _OF_THE_SENDER]
        return self.failover_id or (*sender, url.netloc, url.path, hash(self.body))

    def stated_retries(self) -> int | None:
        """The count of earlier attempts that the OpenAI, Anthropic and AWS clients put on each request."""
        headers = self.request.headers
        if count := _STAINLESS_COUNT.fullmatch(headers.get("x-stainless-retry-count", "")):
            return int(count[0])
        attempt = _AWS_ATTEMPT.search(headers.get("amz-sdk-request", ""))
        return int(attempt[1]) - 1 if attempt else None


class _Failure(NamedTuple):
    identity: Identity
    is_transient: bool
    """Whether clients try such a failure again, so that an equal request is evidence of a retry."""
    expires_at: float


class Retries:
    """Gives the attempts of a request one id. Only an attempt that has failed can be continued, and only once."""

    def __init__(self) -> None:
        # Reentrant, since the garbage collector may end an abandoned attempt in a thread that holds it.
        self._lock = threading.RLock()
        self._failures: dict[object, list[_Failure]] = {}

    def identify(self, sending: Sending) -> Identity:
        stated = None if sending.failover_id else sending.stated_retries()
        earlier = self._claim(sending, stated) if stated != 0 and self._failures else None
        return Identity(earlier.id, earlier.retry_count + 1) if earlier else Identity(str(uuid.uuid4()), stated or 0)

    def failed(self, sending: Sending, identity: Identity, *, is_transient: bool, stated_wait: float = 0) -> None:
        key = sending.key()
        failure = _Failure(identity, is_transient, time.monotonic() + stated_wait + _WINDOW_SECONDS)
        with self._lock:
            # Setting a key afresh keeps the dict in order of last failure.
            self._failures[key] = [*self._failures.pop(key, [])[1 - _MAX_REQUESTS :], failure]
            self._forget_old()

    def _claim(self, sending: Sending, stated: int | None) -> Identity | None:
        is_failover = sending.failover_id is not None
        # Requests whose bodies could not be read would all look alike.
        if not sending.body and stated is None and not is_failover:
            return None
        key, now = sending.key(), time.monotonic()
        with self._lock:
            self._forget_old()
            failures = self._failures.get(key, [])
            for failure in reversed(failures):
                if stated is None:
                    is_continued = failure.is_transient or is_failover
                else:
                    is_continued = failure.identity.retry_count == stated - 1
                if is_continued and failure.expires_at > now:
                    failures.remove(failure)
                    return failure.identity
        return None

    def _forget_old(self) -> None:
        now = time.monotonic()
        while self._failures:
            key, failures = next(iter(self._failures.items()))
            if len(self._failures) <= _MAX_REQUESTS and any(one.expires_at > now for one in failures):
                return
            self._failures.pop(key, None)
