"""Frameworks stack clients on one another, and each call must still be one row."""

import litellm
import pytest
from langchain_openai import ChatOpenAI

import tokenscope
from provider_replies import MESSAGES, OPENAI_THROTTLED, PROMPT, TEXT, anthropic_reply, openai_reply

pytestmark = pytest.mark.anyio


def outline(rows):
    return sorted((row["tenant"], row["status"], row["streaming"], 1000 in row["usage"].values()) for row in rows)


FOUR_CALLS = [("acme", "ok", streaming, True) for streaming in (False, False, True, True)]


@pytest.mark.parametrize(
    ("model", "path", "reply"),
    [("openai/gpt-4o", "/v1", openai_reply), ("anthropic/claude-haiku-4-5", "", anthropic_reply)],
    ids=["openai", "anthropic"],
)
async def test_litellm(model, path, reply, provider, rows):
    provider.answer(reply)
    tokenscope.instrument(provider="openai")
    call = {"model": model, "messages": MESSAGES, "api_base": provider.url + path, "api_key": "unused"}
    with tokenscope.context(tenant="acme"):
        assert litellm.completion(**call).choices[0].message.content == TEXT
        assert "".join(one.choices[0].delta.content or "" for one in litellm.completion(**call, stream=True)) == TEXT
        assert (await litellm.acompletion(**call)).choices[0].message.content == TEXT
        stream = await litellm.acompletion(**call, stream=True)
        assert "".join([one.choices[0].delta.content or "" async for one in stream]) == TEXT
    assert outline(rows()) == FOUR_CALLS


async def test_langchain(provider, rows):
    provider.answer(OPENAI_THROTTLED, openai_reply)
    model = ChatOpenAI(model="gpt-4o", base_url=provider.url + "/v1", api_key="unused")
    tokenscope.instrument(provider="openai")
    with tokenscope.context(tenant="acme"):
        assert model.invoke(PROMPT).content == TEXT
        assert "".join(one.content for one in model.stream(PROMPT)) == TEXT
        assert (await model.ainvoke(PROMPT)).content == TEXT
        assert "".join([one.content async for one in model.astream(PROMPT)]) == TEXT

    throttled, *answered = rows()
    assert (throttled["id"], answered[0]["retry_count"]) == (answered[0]["id"], 1)
    assert outline(answered) == FOUR_CALLS
