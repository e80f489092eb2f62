"""What sdk/same-row cannot show: exact times, memory, providers' own hosts, and bytes of any shape."""

import json
import random
import tracemalloc
from pathlib import Path

import pytest

from tokenscope.exchange import Evidence, Exchange, ModelRequest, UsageAsker, UsageHider

SAME_ROW = Path(__file__).parents[2] / "same-row"
CHAT = "https://api.openai.com/v1/chat/completions"
PROMPT = 'Mon cœur "bat" trop vite\ndepuis mardi soir'
DONE = b"data: [DONE]\n\n"


def sse(event):
    return b"data: %b\n\n" % json.dumps(event, ensure_ascii=False, separators=(",", ":")).encode()


def delta(reason=None, **parts):
    return sse({"model": "m", "choices": [{"index": 0, "delta": parts, "finish_reason": reason}]})


def closing(**usage):
    return delta("stop") + sse({"choices": [], "usage": usage}) + DONE


def request_of(body, url=CHAT, headers=()):
    return ModelRequest.parse("POST", url, headers, body if isinstance(body, bytes) else json.dumps(body).encode())


class Call:
    """An exchange whose clock moves only when it is told to."""

    def __init__(self, monkeypatch, status=200, content_type="text/event-stream", request=None, context=None, **more):
        self.now = 0.0
        monkeypatch.setattr("tokenscope.exchange.exchange.perf_counter", lambda: self.now)
        request = request or request_of({"model": "m", "messages": [{"content": PROMPT}]})
        self.exchange = Exchange(request, context or {}, Evidence(), **more)
        self.exchange.respond(status, [("Content-Type", content_type)])

    def read(self, chunk, wait_ms=0, away_ms=0):
        """The caller is away for a time, and then waits for the chunk."""
        asked_at = self.now + away_ms / 1000
        self.now = asked_at + wait_ms / 1000
        self.exchange.feed(chunk, asked_at)
        return self

    def end(self, ending="provider", after_ms=0):
        self.now += after_ms / 1000
        return self.exchange.end(ending)


@pytest.fixture
def call(monkeypatch):
    return lambda **options: Call(monkeypatch, **options)


def times(row):
    return {name: round(row[name], 3) for name in ("ttft_ms", "itl_ms", "max_gap_ms", "duration_ms") if name in row}


@pytest.mark.parametrize(("address", "expected"), json.loads((SAME_ROW / "addresses.json").read_text()).items())
def test_an_address_says_what_it_says_to_the_typescript_sdk(address, expected):
    request = request_of(b"", address)
    names = ("provider", "region", "inference_geo", "model", "work")
    assert (request and {name: value for name in names if (value := getattr(request.endpoint, name))}) == expected


def test_a_stall_is_the_longest_gap_and_leaves_the_median_alone(call):
    stream = call().read(delta(role="assistant"), 50).read(delta(content="a"), 150)
    for wait_ms in (10, 10, 900, 10):
        stream.read(delta(content=" b"), wait_ms)
    row = stream.read(closing(completion_tokens=5), 5).end("caller", after_ms=5000)
    assert times(row) == {"ttft_ms": 200, "itl_ms": 10, "max_gap_ms": 900, "duration_ms": 1135}


@pytest.mark.parametrize(
    ("usage", "itl_ms"),
    [
        ({"completion_tokens": 40}, 10),
        ({"completion_tokens": 540, "completion_tokens_details": {"reasoning_tokens": 500}}, 10),
        ({"prompt_tokens": 9, "completion_tokens": 40, "total_tokens": 549}, 10),
        ({}, 20),
    ],
)
def test_the_final_count_says_how_many_tokens_a_chunk_held(call, usage, itl_ms):
    stream = call()
    for _ in range(10):
        stream.read(delta(content="a"), 40).read(delta(content="b"))
    assert times(stream.read(closing(**usage)).end())["itl_ms"] == itl_ms


def test_a_slow_caller_is_not_taken_for_a_slow_provider(call):
    stream = call().read(delta(content="a"), 100)
    for _ in range(5):
        stream.read(delta(content="b"), away_ms=300)
    assert times(stream.read(closing(completion_tokens=6), away_ms=300).end()) == {"ttft_ms": 100}


def test_a_first_token_that_waited_for_the_caller_has_no_time(call):
    stream = call().read(delta(content="a"), away_ms=500).read(delta(content="b"), 20).read(delta(content="c"), 30)
    assert times(stream.read(closing()).end()) == {"itl_ms": 30, "max_gap_ms": 30, "duration_ms": 550}


def test_the_last_silence_of_a_broken_stream_is_a_stall(call):
    row = call(timeout_ms=2000).read(delta(content="a"), 100).end(TimeoutError("timed out"), after_ms=2000)
    assert (times(row)["max_gap_ms"], row["timeout_ms"], row["error"]["name"]) == (2000, 2000, "TimeoutError")


def test_a_stream_that_outlasts_the_limit_on_a_read_and_then_breaks_did_not_time_out(call):
    stream = call(timeout_ms=150).read(delta(content="a"), 100).read(delta(content="b"), 100)
    assert "timeout_ms" not in stream.end(ConnectionResetError())


@pytest.mark.parametrize(("after_ms", "status"), [(500, "cancelled"), (1000, None)])
def test_an_interruption_is_a_timeout_only_at_the_callers_own_limit(call, after_ms, status):
    assert call(context={"timeout_ms": 1000}).end(KeyboardInterrupt(), after_ms).get("status") == status


def test_memory_is_flat_in_a_streams_length(call):
    stream, waits, chunk = call(), random.Random(1), delta(content="word")

    def held_after(count):
        for _ in range(count):
            stream.read(chunk, waits.uniform(5, 50))
        return tracemalloc.get_traced_memory()[0]

    tracemalloc.start()
    try:
        early, late = held_after(3000), held_after(30_000)
    finally:
        tracemalloc.stop()
    assert late - early < 10_000


def test_megabytes_of_vectors_give_their_model_and_count(call):
    body = json.dumps({"data": [{"embedding": [0.012345] * 1536}] * 200, "model": "e", "usage": {"prompt_tokens": 9}})
    reply = call(content_type="application/json")
    for at in range(0, len(body), 16_384):
        reply.read(body[at : at + 16_384].encode())
    assert reply.end().items() >= {"status": "ok", "model_version": "e", "usage": {"prompt_tokens": 9}}.items()


def test_megabytes_of_images_are_counted(call):
    request = request_of({"model": "m"}, "https://api.openai.com/v1/images/generations")
    body = json.dumps({"data": [{"b64_json": "aGk/" * 500_000}] * 3}).encode()
    reply = call(content_type="application/json", request=request)
    for at in range(0, len(body), 50_000):
        reply.read(body[at : at + 50_000])
    assert reply.end()["billed_items"] == {"images": 3}


@pytest.mark.parametrize("spell", [str, repr, json.dumps, lambda text: text[4:], lambda text: text * 2000])
def test_an_error_leaves_without_the_prompt_however_it_is_spelled(call, spell):
    error = {"error": {"message": f"Refused {spell(PROMPT)} by policy", PROMPT: 1}}
    sent = call(status=400).read(json.dumps(error).encode()).end()["error"]
    assert "mardi" not in json.dumps(sent)
    assert sent["error"]["message"].endswith(" by policy")


def test_a_reply_that_is_printed_as_python_loses_its_content(call):
    printed = f"Error code: 400 - { ({'code': 'bad', 'failed_generation': 'Hi'}) }"
    sent = call(status=400).read(json.dumps({"error": printed}).encode()).end()["error"]
    assert sent == {"error": 'Error code: 400 - {"code":"bad","failed_generation":"[removed]"}'}


def test_an_exception_leaves_without_the_query_of_its_address(call):
    error = OSError("Cannot reach https://host/v1/chat?key=secret")
    assert call().end(error)["error"] == {"name": "OSError", "message": "Cannot reach https://host/v1/chat"}


def test_an_error_about_a_request_that_could_not_be_read_is_left_out(call):
    row = call(status=400, request=request_of(b"")).read(json.dumps({"error": PROMPT}).encode()).end()
    assert row["error"].startswith("The error was left out")


def test_an_error_of_any_size_leaves_bounded(call):
    error = {"errors": [{"message": f"{number} " * 500} for number in range(400)]}
    assert len(json.dumps(call(status=500).read(json.dumps(error).encode()).end())) < 100_000


def test_events_that_are_not_parsed_read_as_if_they_were(call):
    plain, other_model = delta(content="two words"), delta(content="a").replace(b'"m"', b'"n"')
    kinds = [plain] * 6 + [other_model, delta(content='a "b" c'), delta("length", content="a"), delta(content="")]
    kinds += [plain.replace(b"]}", b'],"error":"Broken"}'), plain[:-1], b"event: error\n", delta(reasoning="a b c")]
    choices = random.Random(2)
    for _ in range(300):
        chunks = choices.choices(kinds, k=6)
        apart = call()
        for chunk in chunks:
            apart.read(chunk)
        # A comment in the same chunk keeps it from being taken for one event.
        together = call().read(b"".join(chunks) + b": end")
        assert apart.end() | {"timestamp": 0} == together.end() | {"timestamp": 0}


def test_replies_with_any_value_out_of_shape_give_a_row(call):
    cases = [case for file in sorted((SAME_ROW / "cases").iterdir()) for case in json.loads(file.read_bytes())]
    choices, junk = random.Random(3), [None, True, 0, -1, 1.5, 10**30, "", "a", [], [[]], [1], {}, {"a": {}}]

    def mangled(value):
        if choices.random() < 0.15:
            return choices.choice(junk)
        if isinstance(value, dict):
            return {key: mangled(item) for key, item in value.items()}
        return [mangled(item) for item in value] if isinstance(value, list) else value

    for case in [case for case in cases if case["row"]] * 20:
        stream = call(request=request_of(mangled(case["request"]), f"https://api.openai.com{case['path']}"))
        for step in case["body"]:
            stream.read(sse(mangled(step)), 5)
        assert json.dumps(stream.end(), allow_nan=False).startswith('{"provider": "openai"')


@pytest.mark.parametrize(
    ("own", "asking"),
    [
        (b'{ "stream": true, "n": 1.50 }\n', b'{ "stream": true, "n": 1.50 ,"stream_options":{"include_usage":true}}'),
        (
            b'{"stream_options":{"a":[1]}, "stream":true}',
            b'{"stream":true,"stream_options":{"a":[1],"include_usage":true}}',
        ),
        (b'{"stream":true,"stream_options":{"include_usage":true}}', None),
        (b'{"stream":true,"data_sources":[]}', None),
        (b'{"stream":false}', None),
        (b"not json", None),
    ],
)
def test_asking_for_usage_changes_nothing_else(own, asking):
    assert UsageAsker().rewrite(request_of(own), None) == asking


@pytest.mark.parametrize(
    ("url", "headers"),
    [
        (CHAT, [("Authorization", "AWS4-HMAC-SHA256 Credential=a")]),
        (CHAT, [("Content-Digest", "a")]),
        ("https://api.mistral.ai/v1/chat/completions", []),
        ("https://x.openai.azure.com/openai/deployments/d/chat/completions?api-version=2024-06-01", []),
    ],
)
def test_a_request_that_the_question_could_break_is_left_alone(url, headers):
    assert UsageAsker().rewrite(request_of({"stream": True}, url, headers), "openai") is None


@pytest.mark.parametrize("size", [1, 7, None, 10_000])
def test_hiding_usage_gives_the_bytes_that_were_not_asked(size):
    counted = sse({"choices": [{"delta": {}}], "usage": {"prompt_tokens": 1}})
    pairs = [
        (sse({"choices": [], "usage": None, "obfuscation": "a"}), sse({"choices": [], "obfuscation": "a"})),
        (sse({"usage": None, "choices": [{"a": 1, "usage": None}]}), sse({"choices": [{"a": 1, "usage": None}]})),
        (delta(content=',"usage":null}\n'),) * 2,
        (counted, counted),
        (sse({"choices": [], "usage": {"prompt_tokens": 1}}), b""),
        (b"data: [DONE]",) * 2,
    ]
    whole, hider = b"".join(sent for sent, _ in pairs), UsageHider()
    chunks = [whole[at : at + size] for at in range(0, len(whole), size)] if size else [sent for sent, _ in pairs]
    assert b"".join(map(hider.feed, chunks)) + hider.flush() == b"".join(seen for _, seen in pairs)
