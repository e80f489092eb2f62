"""Makes the calls given on standard input through the Python package, and prints what each caller read."""

import json
import sys

import httpx

import tokenscope

provider, dashboard = sys.argv[1:]
tokenscope.instrument(url=dashboard)
client = httpx.Client(base_url=provider, timeout=None, trust_env=False)


def call(case):
    headers, ending, read = case["requestHeaders"], case.get("ending"), b""
    form = {"data": case["request"], "files": {"file": ("a.wav", b"RIFF")}}
    body = form if case.get("form") else {"json": case["request"]}
    try:
        with client.stream("POST", case["path"], headers=headers, **body) as response:
            for chunk in response.iter_bytes():
                read += chunk
                if len(read) == case["length"] and ending == "hang-up":
                    break
                if len(read) == case["length"] and ending == "drop":
                    client.get("/drop", headers=headers)
    except httpx.TransportError:
        if ending not in ("drop", "no-answer"):
            raise
    return read


reads = []
for number, case in enumerate(json.load(sys.stdin.buffer)):
    with tokenscope.context(tenant=str(number), provider=case.get("provider")):
        reads.append(call(case).hex())
tokenscope.flush()
json.dump(reads, sys.stdout)
