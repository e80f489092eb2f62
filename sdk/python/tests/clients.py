"""Every real client behind one face: `words(client, streamed)` yields the text of one call as it comes."""

import json
from collections.abc import Callable
from dataclasses import dataclass

import anthropic
import boto3
import botocore.config
import httpx
import openai
from google import genai

import provider_replies as replies
from provider_replies import MESSAGES, PROMPT

API_KEY = "callers-own-key"

# An async client that is collected closes its sockets twice, and the second time may hit a later test's descriptor.
_made = []


@dataclass
class Kind:
    construct: Callable
    words: Callable
    reply: Callable
    throttled: object
    model: str

    def make(self, url, **options):
        _made.append(self.construct(url, **options))
        return _made[-1]


def _stainless(client_class, path=""):
    return lambda url, timeout=30, retries=0: client_class(
        base_url=url + path, api_key=API_KEY, timeout=timeout, max_retries=retries
    )


def _google(*, aiohttp):
    def make(url, timeout=30, retries=0):
        options = {
            "base_url": url,
            "timeout": int(timeout * 1000),
            "retry_options": {"attempts": retries + 1, "initial_delay": 0.001, "max_delay": 0.001},
            "async_client_args": None if aiohttp else {"transport": httpx.AsyncHTTPTransport()},
        }
        return genai.Client(api_key=API_KEY, http_options=options)

    return make


def _bedrock(url, timeout=30, retries=0):
    config = botocore.config.Config(read_timeout=timeout, retries={"total_max_attempts": retries + 1, "mode": "legacy"})
    return boto3.client(
        "bedrock-runtime",
        "us-east-1",
        endpoint_url=url,
        aws_access_key_id="AKIDEXAMPLE",
        aws_secret_access_key=API_KEY,
        config=config,
    )


async def _openai(client, streamed):
    answer = client.chat.completions.create(model="gpt-4o", messages=MESSAGES, stream=streamed)
    if not streamed:
        yield answer.choices[0].message.content
        return
    with answer:
        for chunk in answer:
            yield chunk.choices[0].delta.content or ""


async def _openai_async(client, streamed):
    answer = await client.chat.completions.create(model="gpt-4o", messages=MESSAGES, stream=streamed)
    if not streamed:
        yield answer.choices[0].message.content
        return
    async with answer:
        async for chunk in answer:
            yield chunk.choices[0].delta.content or ""


_CLAUDE = {"model": "claude-haiku-4-5", "max_tokens": 50, "messages": MESSAGES}


async def _anthropic(client, streamed):
    if not streamed:
        yield client.messages.create(**_CLAUDE).content[0].text
        return
    with client.messages.stream(**_CLAUDE) as stream:
        for word in stream.text_stream:
            yield word


async def _anthropic_async(client, streamed):
    if not streamed:
        yield (await client.messages.create(**_CLAUDE)).content[0].text
        return
    async with client.messages.stream(**_CLAUDE) as stream:
        async for word in stream.text_stream:
            yield word


_GEMINI = {"model": "gemini-2.5-flash", "contents": PROMPT}


async def _gemini(client, streamed):
    models = client.models
    for chunk in models.generate_content_stream(**_GEMINI) if streamed else [models.generate_content(**_GEMINI)]:
        yield chunk.text


async def _gemini_async(client, streamed):
    if not streamed:
        yield (await client.aio.models.generate_content(**_GEMINI)).text
        return
    async for chunk in await client.aio.models.generate_content_stream(**_GEMINI):
        yield chunk.text


BEDROCK_MODEL = "anthropic.claude-haiku-4-5-20251001-v1:0"
CONVERSE = {"modelId": BEDROCK_MODEL, "messages": [{"role": "user", "content": [{"text": PROMPT}]}]}
INVOKE = {"modelId": BEDROCK_MODEL, "body": json.dumps({"max_tokens": 50, "messages": MESSAGES})}


async def _converse(client, streamed):
    if not streamed:
        yield client.converse(**CONVERSE)["output"]["message"]["content"][0]["text"]
        return
    for event in client.converse_stream(**CONVERSE)["stream"]:
        if "contentBlockDelta" in event:
            yield event["contentBlockDelta"]["delta"]["text"]


async def _invoke(client, streamed):
    if not streamed:
        yield json.load(client.invoke_model(**INVOKE)["body"])["content"][0]["text"]
        return
    for event in client.invoke_model_with_response_stream(**INVOKE)["body"]:
        if text := json.loads(event["chunk"]["bytes"]).get("delta", {}).get("text"):
            yield text


_AS_OPENAI = (replies.openai_reply, replies.OPENAI_THROTTLED, "gpt-4o")
_AS_ANTHROPIC = (replies.anthropic_reply, replies.ANTHROPIC_THROTTLED, _CLAUDE["model"])
_AS_GEMINI = (replies.gemini_reply, replies.GEMINI_THROTTLED, _GEMINI["model"])
_AS_BEDROCK = (replies.bedrock_reply, replies.BEDROCK_THROTTLED, BEDROCK_MODEL)

KINDS = {
    "openai": Kind(_stainless(openai.OpenAI, "/v1"), _openai, *_AS_OPENAI),
    "openai-async": Kind(_stainless(openai.AsyncOpenAI, "/v1"), _openai_async, *_AS_OPENAI),
    "anthropic": Kind(_stainless(anthropic.Anthropic), _anthropic, *_AS_ANTHROPIC),
    "anthropic-async": Kind(_stainless(anthropic.AsyncAnthropic), _anthropic_async, *_AS_ANTHROPIC),
    "gemini": Kind(_google(aiohttp=False), _gemini, *_AS_GEMINI),
    "gemini-async-httpx": Kind(_google(aiohttp=False), _gemini_async, *_AS_GEMINI),
    "gemini-async-aiohttp": Kind(_google(aiohttp=True), _gemini_async, *_AS_GEMINI),
    "bedrock-converse": Kind(_bedrock, _converse, *_AS_BEDROCK),
    "bedrock-invoke": Kind(_bedrock, _invoke, *_AS_BEDROCK),
}
