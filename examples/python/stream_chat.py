"""A streamed call and a tool, recorded as one trace. It needs `openai`, `tokenscope` and OPENAI_API_KEY."""

from openai import OpenAI

import tokenscope

tokenscope.instrument(service="example")
client = OpenAI()


@tokenscope.tool("search")
def search(question: str) -> str:
    return f"Nothing is on file about this: {question}"


with tokenscope.context("answer", tenant="acme", prompt_version="v1"):
    question = "What is a token?"
    stream = client.chat.completions.create(
        model="gpt-4o-mini",
        messages=[{"role": "system", "content": search(question)}, {"role": "user", "content": question}],
        stream=True,
    )
    for chunk in stream:
        print(chunk.choices[0].delta.content or "", end="")
    print()
