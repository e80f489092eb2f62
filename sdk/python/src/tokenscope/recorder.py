"""What one process keeps between calls, and what becomes of it at a fork and at exit."""

from __future__ import annotations

import atexit
import json
import os
import sys
from typing import TYPE_CHECKING

from .delivery.outbox import Delivery, Outbox
from .delivery.settings import Settings
from .exchange import Evidence, Row, UsageAsker
from .retries import Retries

if TYPE_CHECKING:
    from .attempt import Attempt

_EXIT_SECONDS = 3


class Recorder:
    def __init__(self) -> None:
        self.settings: Settings | None = None
        """None until `instrument` is called. Nothing is sent before."""
        self.defaults: Row = {}
        self.evidence = Evidence()
        self.asker = UsageAsker()
        self.start_afresh()

    def start_afresh(self) -> None:
        """A forked child leaves its parent's rows and calls to the parent, and takes none of its locks."""
        self.retries = Retries()
        self.open_attempts: dict[Attempt, bool] = {}
        self._outboxes: dict[int, Outbox] = {}

    def configure(self, settings: Settings) -> None:
        self.settings = settings
        for outbox in self._outboxes.values():
            outbox.settings = settings

    def outbox(self) -> Outbox | None:
        """Started on first use, so that a server which forks its workers has no thread before it does."""
        # Servers written in C, such as uWSGI, may fork without telling Python.
        pid = os.getpid()
        if pid not in self._outboxes and self.settings:
            outbox = Outbox(self.settings)
            if self._outboxes.setdefault(pid, outbox) is outbox:
                try:
                    outbox.start()
                except RuntimeError:
                    # No thread can be had just now, and the next call may have better luck.
                    del self._outboxes[pid]
                    raise
                self._finish_with_worker()
        return self._outboxes.get(pid)

    def send(self, row: Row) -> None:
        if outbox := self.outbox():
            outbox.add(json.dumps(row, separators=(",", ":"), skipkeys=True, default=str))

    def flush(self, timeout: float) -> Delivery:
        for attempt in self.open_attempts.copy():
            attempt.end_if_complete()
        outbox = self._outboxes.get(os.getpid())
        return outbox.flush(timeout) if outbox else Delivery()

    def finish(self) -> None:
        if outbox := self._outboxes.get(os.getpid()):
            for attempt in self.open_attempts.copy():
                attempt.end("caller")
            outbox.last_try(_EXIT_SECONDS)

    def _finish_with_worker(self) -> None:
        """A process of multiprocessing's ends without running atexit."""
        if "multiprocessing.util" in sys.modules:
            from multiprocessing import parent_process, util

            if parent_process():
                util.Finalize(None, self.finish, exitpriority=0)


recorder = Recorder()
atexit.register(recorder.finish)
if sys.platform != "win32":
    os.register_at_fork(after_in_child=recorder.start_afresh)
