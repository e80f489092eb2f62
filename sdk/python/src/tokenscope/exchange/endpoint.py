"""What the address of a model call says about it."""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal
from urllib.parse import unquote

Work = Literal["image", "speech", "transcript", "video", "rerank"]
"""What a call makes, where that is not text or vectors."""


@dataclass(frozen=True)
class Endpoint:
    provider: str | None
    region: str | None
    inference_geo: str | None
    model: str | None
    deployment: str | None
    """Azure's name for a model, which the body's own outranks."""
    work: Work | None
    streams: bool
    """Whether it streams when the body does not say."""
    is_providers: bool
    """The host is the provider's own."""
    is_certain: bool
    """No application would have such an address for a route of its own."""
    is_ollamas: bool


# Each API's path, who is taken to serve it at an unknown host, and its work. OpenAI's is served by too many to tell.
_APIS: list[tuple[str, str | None, Work | None]] = [
    (r"/api/(?:(?P<streams>chat|generate)|embed)$", "ollama", None),
    (r"/(?:completions|embeddings|responses|responses/compact)$", None, None),
    (r"/images/(?:generations|edits|variations)$", None, "image"),
    (r"/audio/speech$", None, "speech"),
    (r"/audio/(?:transcriptions|translations)$", None, "transcript"),
    (r"/videos(?:/(?:generations|edits|extensions|[^/]+/remix))?$", None, "video"),
    (r"/rerank$", None, "rerank"),
    (r"/v[12]/(?:chat|embed|ocr)$", None, None),
    (r"/(?:v1|anthropic)/messages$", "anthropic", None),
    (r"/v1(?:(?:alpha|beta)\d*)?(?:/projects/.+)?/interactions$", "google", None),
    (
        r"/(?!count-tokens:)(?P<model>[^/]+):(?:(?P<streams>streamGenerateContent|streamRawPredict)"
        r"|generateContent|rawPredict|embedContent|batchEmbedContents)$",
        "google",
        None,
    ),
    (r"/models/(?P<model>(?:imagen|imagegeneration|virtual-try-on)[^/]*):predict$", "google", "image"),
    (r"/models/(?P<model>[^/]*(?:embedding|lyria)[^/]*):predict$", "google", None),
    (r"/models/(?P<model>veo[^/]*):predictLongRunning$", "google", "video"),
    (r"/model/(?!.*embed)(?P<model>.*(?:canvas|image|stability\.).*)/invoke$", "bedrock", "image"),
    (r"/model/(?P<model>.*rerank.*)/invoke$", "bedrock", "rerank"),
    (
        r"/model/(?P<model>.+)/(?:(?P<streams>converse-stream|invoke-with-response-stream)|converse|invoke)$",
        "bedrock",
        None,
    ),
]

_HOSTS = {
    "openai": r"(?:^|\.)openai\.com$",
    "azure": r"\.(?:azure\.(?:com|us|cn)|azure-api\.net|cognitive\.microsoft\.com)$",
    "anthropic": r"\.anthropic\.com$",
    "google": r"\.googleapis\.com$",
    "bedrock": r"(?:^|\.)bedrock[\w-]*\..*(?:amazonaws\.com|api\.aws)$",
    "groq": r"\.groq\.com$",
    "deepseek": r"\.deepseek\.com$",
    "openrouter": r"(?:^|\.)openrouter\.ai$",
    "mistral": r"\.mistral\.ai$",
    "xai": r"\.x\.ai$",
    "together": r"\.together\.(?:xyz|ai)$",
    "fireworks": r"\.fireworks\.ai$",
    "cerebras": r"\.cerebras\.ai$",
    "perplexity": r"\.perplexity\.ai$",
    "cohere": r"\.cohere\.(?:com|ai)$",
    "voyage": r"\.voyageai\.com$",
    "deepinfra": r"\.deepinfra\.com$",
    "huggingface": r"\.huggingface\.(?:co|cloud)$",
    "moonshot": r"\.moonshot\.(?:ai|cn)$",
    "dashscope": r"^dashscope[\w-]*\.aliyuncs\.com$",
    "zai": r"\.z\.ai$",
    "zhipu": r"\.bigmodel\.cn$",
    "ollama": r"^ollama\.com$|:11434$",
}
# Azure's customers have their own applications under these.
_RENTED_HOST = r"\.cloudapp\.azure\.\w+$|\.azure-api\.net$"
_DEPLOYMENT = r"/openai/deployments/([^/]+)/"
_REGION = r"bedrock[\w-]*\.([a-z]{2}(?:-[a-z]+)+-\d+)\.|/locations/([\w-]+)/|^([\w-]+)\.api\.x\.ai/|^dashscope-(\w+)\."
_OPENAI_GEO = r"^([a-z]{2})\.api\.openai\.com$"


def _captured(pattern: str, source: str) -> str | None:
    match = re.search(pattern, source)
    return match[match.lastindex or 0] if match else None


@lru_cache(maxsize=256)
def read_endpoint(host: str, encoded_path: str) -> Endpoint | None:
    """None for an address that runs no model, such as that of files, model lists or token counts."""
    path = unquote(encoded_path).removesuffix("/")
    for pattern, owner, work in _APIS:
        match = re.search(pattern, path)
        if not match:
            continue
        model = match.groupdict().get("model")
        provider = next((name for name, hosts in _HOSTS.items() if re.search(hosts, host)), None)
        deployment = _captured(_DEPLOYMENT, path)
        is_providers = provider is not None and (not re.search(_RENTED_HOST, host) or "/openai/" in path)
        return Endpoint(
            provider=provider or ("azure" if deployment else owner),
            region=_captured(_REGION, host + path),
            inference_geo=_captured(_OPENAI_GEO, host),
            model=model,
            deployment=deployment,
            work=work,
            streams=match.groupdict().get("streams") is not None,
            is_providers=is_providers,
            is_certain=is_providers or deployment is not None or (model is not None and not path.endswith("/invoke")),
            is_ollamas=owner == "ollama",
        )
    return None
