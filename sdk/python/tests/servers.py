"""Loopback servers that stand in for a provider and for Tokenscope."""

import json
import threading
import zlib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

HANG = object()
"""Among a reply's chunks: the server says no more until it is stopped."""
BREAK = object()
"""Among a reply's chunks: the server drops the connection."""


@dataclass
class Request:
    path: str
    headers: dict[str, str]
    body: bytes

    @property
    def json(self):
        return json.loads(self.body)


@dataclass
class Reply:
    chunks: list[object]
    """Bytes, seconds to pause for, HANG or BREAK."""
    status: int = 200
    content_type: str = "application/json"
    headers: dict[str, str] = field(default_factory=dict)
    gzip: bool = False


def json_reply(body, status=200, **headers):
    headers = {name.replace("_", "-"): value for name, value in headers.items()}
    return Reply([json.dumps(body).encode()], status, headers=headers)


Answer = Reply | Callable[[Request], Reply]


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        with suppress(ConnectionError):
            super().handle()

    def do_POST(self):
        body = self.rfile.read(int(self.headers.get("content-length", 0)))
        reply = self.server.take(Request(self.path, {k.lower(): v for k, v in self.headers.items()}, body))
        if reply is HANG:
            return self._stop(HANG)
        self.send_response(reply.status)
        headers = {"content-type": reply.content_type, "transfer-encoding": "chunked", **reply.headers}
        for name, value in (headers | ({"content-encoding": "gzip"} if reply.gzip else {})).items():
            self.send_header(name, value)
        self.end_headers()
        packer = zlib.compressobj(wbits=31)
        for chunk in reply.chunks:
            if chunk in (HANG, BREAK):
                return self._stop(chunk)
            if isinstance(chunk, float):
                self.server.stopping.wait(chunk)
                continue
            self._write(packer.compress(chunk) + packer.flush(zlib.Z_SYNC_FLUSH) if reply.gzip else chunk)
        if reply.gzip:
            self._write(packer.flush())
        return self._write(b"")

    do_GET = do_POST

    def _write(self, chunk):
        self.wfile.write(b"%x\r\n%b\r\n" % (len(chunk), chunk))

    def _stop(self, how):
        if how is HANG:
            self.server.stopping.wait()
        self.close_connection = True

    def log_message(self, *args):
        pass


class Server(ThreadingHTTPServer):
    """Gives its answers in turn, and the last of them from then on."""

    request_queue_size = 128

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.requests: list[Request] = []
        self.stopping = threading.Event()
        self._answers: list[Answer] = []
        self._lock = threading.Lock()
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def answer(self, *answers):
        self._answers = list(answers)

    def take(self, request):
        with self._lock:
            self.requests.append(request)
            answer = self._answers.pop(0) if len(self._answers) > 1 else self._answers[0]
        return answer(request) if callable(answer) else answer

    def __exit__(self, *error):
        self.stopping.set()
        self.shutdown()
        self.server_close()


class Dashboard(Server):
    def __init__(self):
        super().__init__()
        self.stored: list[dict] = []
        self.answer(self.store)

    def store(self, request):
        self.stored += request.json
        return json_reply({"accepted": len(request.json), "rejected": []})
