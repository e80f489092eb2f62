import re

from .json_values import compact_json, fields, items, parse_json, text
from .model_request import ModelRequest

# Each documents `stream_options.include_usage`, and counts a stream only when it is set.
_PROVIDERS = {"openai", "azure", "xai", "dashscope", "ollama", "vllm"}
_FIRST_AZURE_VERSION = "2024-09-01"
_TOKEN_SCHEME = re.compile(r"(?:Bearer|Basic)\b|\S*$", re.I)
_SIGNING_WORDS = ("signature", "digest", "md5", "sha256", "sha-256", "hmac", "checksum")
_REFUSAL = re.compile(rb"stream_options|include_usage|extra (?:inputs|fields)", re.I)
_MAX_REFUSERS = 1000
_JSON_TOKEN = re.compile(rb'"[^"\\]*(?:\\.[^"\\]*)*"|[{}\[\],]')

# Where providers put it: in the outermost object of a line, and last but for OpenAI's padding.
_USUAL_NULL = re.compile(rb',"usage":null(?=(?:,"obfuscation":"\w*")?\}\r?\n)')


def _without_member(source: bytes, quoted_key: bytes) -> bytes:
    """A valid JSON object's text without one of its own members, and otherwise the same to the byte."""
    depth = separator_at = key_at = 0
    is_key_next = False
    for match in _JSON_TOKEN.finditer(source):
        token, at = match[0], match.start()
        if is_key_next and token == quoted_key:
            key_at = at
        if key_at and depth == 1 and token in (b",", b"}"):
            if source.startswith(b",", separator_at):
                return source[:separator_at] + source[at:]
            return source[:key_at] + source[at:].removeprefix(b",").lstrip()
        depth += (token in (b"{", b"[")) - (token in (b"}", b"]"))
        is_key_next = depth == 1 and token in (b"{", b",")
        if is_key_next:
            separator_at = at
    return source


def _is_signed(request: ModelRequest) -> bool:
    names = " ".join([*request.headers, *request.query]).lower()
    is_token = _TOKEN_SCHEME.match(request.headers.get("authorization", ""))
    return not is_token or any(word in names for word in _SIGNING_WORDS)


def _is_documented(request: ModelRequest, declared: str) -> bool:
    endpoint, path = request.endpoint, request.url.path
    provider = endpoint.provider if endpoint.is_providers else declared or endpoint.provider
    if not path.endswith("/completions") or provider not in _PROVIDERS:
        return False
    if provider != "azure" or "/openai/v1/" in path:
        return True
    return endpoint.deployment is not None and request.query.get("api-version", "") >= _FIRST_AZURE_VERSION


class UsageAsker:
    """Has a chat stream end with its token counts, where its caller did not ask for them. Keep one for the process."""

    def __init__(self) -> None:
        self._refusers: set[tuple[str, str | None]] = set()

    def rewrite(self, request: ModelRequest, declared_provider: object) -> bytes | None:
        """The body to send in place of the caller's, if there is one. A success then passes through a UsageHider."""
        if not _is_documented(request, text(declared_provider)):
            return None
        asked = request.json
        options = fields(asked, "stream_options")
        # Azure refuses the option beside data sources.
        if asked.get("stream") is not True or options.get("include_usage") or asked.get("data_sources") is not None:
            return None
        if _is_signed(request) or (request.address, request.model) in self._refusers:
            return None
        # The text is edited, and not written afresh, so that all else stays as the caller spelled it.
        rest = _without_member(request.body, b'"stream_options"') if "stream_options" in asked else request.body
        asking = compact_json({**options, "include_usage": True}).encode() if options else b'{"include_usage":true}'
        return b'%b,"stream_options":%b}' % (rest[: rest.rindex(b"}")], asking)

    def may_be_refusal(self, status: int) -> bool:
        """Whether the answer to a rewritten body is to be read for `is_refusal`."""
        return status in (400, 422)

    def is_refusal(self, body: bytes) -> bool:
        """If so, the caller's own body is to be sent, as the same attempt."""
        return _REFUSAL.search(body) is not None

    def stop_asking(self, request: ModelRequest) -> None:
        """For when the caller's own body succeeded after a refusal."""
        if len(self._refusers) >= _MAX_REFUSERS:
            self._refusers.clear()
        self._refusers.add((request.address, request.model))


class UsageHider:
    """Takes out of a stream what asking for usage put in. The Exchange is fed the chunks as they came."""

    def __init__(self) -> None:
        self._unfinished: list[bytes] = []
        self._was_dropped = False

    def feed(self, chunk: bytes) -> bytes:
        """What the caller may have of the lines that this chunk completes, which may be nothing."""
        if not self._unfinished and not self._was_dropped and chunk.endswith(b"\n"):
            hidden = _USUAL_NULL.sub(b"", chunk)
            if b'"usage"' not in hidden:
                return hidden
        *lines, rest = chunk.split(b"\n")
        if lines and self._unfinished:
            lines[0] = b"".join(self._unfinished) + lines[0]
            self._unfinished.clear()
        if rest:
            self._unfinished.append(rest)
        return b"".join([self._hide(line + b"\n") for line in lines])

    def flush(self) -> bytes:
        """At the stream's end, the line that lacks its newline."""
        line = b"".join(self._unfinished)
        self._unfinished.clear()
        return self._hide(line)

    def _hide(self, line: bytes) -> bytes:
        ends_dropped, self._was_dropped = self._was_dropped and not line.strip(), False
        if ends_dropped:
            return b""
        if not line.startswith(b"data:") or b'"usage"' not in line:
            return line
        event = fields(parse_json(line.removeprefix(b"data:")))
        if "usage" not in event:
            return line
        if event["usage"] is None:
            return _without_member(line, b'"usage"')
        # A provider that puts counts beside its output does so unasked.
        self._was_dropped = not event.get("error") and not items(event.get("choices"))
        return b"" if self._was_dropped else line
