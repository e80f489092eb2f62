from __future__ import annotations

import re
from collections.abc import Iterable
from urllib.parse import SplitResult, parse_qsl, urlsplit

from .endpoint import Endpoint, read_endpoint
from .json_values import Fields, Row, fields, is_count, parse_json, text

_CREDENTIAL_NAME = re.compile(r"auth|key|token|secret|cookie|sig", re.I)
_SCHEME = re.compile(r"^(?:Bearer|Basic) ", re.I)
_SHORTEST_CREDENTIAL = 6
# Keys whose values are the API's own words, which an error needs in order to make sense.
_SETTING_KEY = re.compile(
    r"model|role|type|name|required|include|service_tier|tool_choice|\w*(?:effort|format|version)"
)
_FORM_FIELD = re.compile(rb'; name="([\w\[\]]+)"\r\n(?i:content-type:[^\r]*\r\n)?\r\n(.{0,32000}?)\r\n--', re.S)
_LONGEST_FIELD = 32_768


class ModelRequest:
    """A request to a model, read without changing it. Its body is parsed only when that is needed."""

    @classmethod
    def parse(cls, method: str, url: str, headers: Iterable[tuple[str, str]], body: bytes) -> ModelRequest | None:
        """None for traffic that runs no model. `body` is empty where it cannot be read without using it up."""
        if method.upper() != "POST":
            return None
        parts = urlsplit(url)
        host = parts.netloc.rpartition("@")[2].lower().removesuffix(":443")
        endpoint = read_endpoint(host, parts.path)
        if not endpoint:
            return None
        return cls(parts, host, endpoint, {name.lower(): value for name, value in headers}, body)

    def __init__(self, url: SplitResult, host: str, endpoint: Endpoint, headers: dict[str, str], body: bytes) -> None:
        self.url = url
        self.address = host + url.path
        self.endpoint = endpoint
        self.headers = headers
        """By names in lower case."""
        self.body = body
        self._parsed: Fields | None = None
        self._form: Row = {}
        self._upload_tail = b""
        if headers.get("content-type", "").lower().startswith("multipart/"):
            self._parsed = self._form
            self.watch_upload(body)

    def watch_upload(self, piece: bytes) -> None:
        """Takes the fields of a multipart body that can be read only as it is sent."""
        seen = self._upload_tail + piece
        for name, value in _FORM_FIELD.findall(seen):
            self._form[name.decode()] = value.decode(errors="replace")
        self._upload_tail = seen[-_LONGEST_FIELD:]

    @property
    def json(self) -> Fields:
        """For a form, its fields that are not files."""
        if self._parsed is None:
            self._parsed = fields(parse_json(self.body))
        return self._parsed

    @property
    def query(self) -> dict[str, str]:
        return dict(parse_qsl(self.url.query, keep_blank_values=True)) if self.url.query else {}

    @property
    def model(self) -> str | None:
        model = self.endpoint.model or text(self.json.get("model")) or self.endpoint.deployment
        return model[:256] if model else None

    def asked(self) -> Row:
        body = self.json
        caps = (
            body.get("max_completion_tokens"),
            body.get("max_output_tokens"),
            body.get("max_tokens"),
            fields(body, "generationConfig").get("maxOutputTokens"),
            fields(body, "generation_config").get("max_output_tokens"),
            fields(body, "inferenceConfig").get("maxTokens"),
            fields(body, "options").get("num_predict"),
        )
        return {
            "model": self.model,
            "max_output_tokens": next((cap for cap in caps if cap is not None and is_count(cap)), None),
            "streaming": body["stream"] in (True, "true") if "stream" in body else self.endpoint.streams,
        }

    def credentials(self) -> list[str]:
        named = [*self.headers.items(), *self.query.items()]
        values = [_SCHEME.sub("", value) for name, value in named if _CREDENTIAL_NAME.search(name)]
        return [value for value in [self.url.password or "", *values] if len(value) >= _SHORTEST_CREDENTIAL]

    def texts(self) -> list[str]:
        """Everything in the body that the caller or its user wrote."""
        texts: list[str] = []
        pending: list[object] = [self.json]
        while pending:
            value = pending.pop()
            if isinstance(value, str):
                texts.append(value)
            elif isinstance(value, list):
                pending += value
            elif isinstance(value, dict):
                pending += (item for key, item in value.items() if not _SETTING_KEY.fullmatch(key))
        return texts
