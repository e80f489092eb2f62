import re

from .model_request import ModelRequest
from .reply.body_reader import BodyReader

_MAX_ADDRESSES = 1000
_INPUT_KEYS = {"messages", "input", "prompt", "documents", "texts"}
_OLLAMA_KEY = re.compile(
    r"model|messages|prompt|input|suffix|images|tools|format|options|system|template|context|stream|raw|think"
    r"|truncate|dimensions|keep_alive|(?:top_)?logprobs"
)
# Ollama runs none of these, so a route that is asked for one only passes the request on.
_HOSTED_MODEL = re.compile(r"(?:\w+/)?(?:gpt-\d|o\d|claude|gemini|grok)")
_API_PATH = re.compile(r"^/v1/|/(?:audio|images|chat)/")


def _is_asked_like_a_model(request: ModelRequest) -> bool:
    path, endpoint, model = request.url.path, request.endpoint, request.model
    has_input = not _INPUT_KEYS.isdisjoint(request.json)
    if path.endswith("/v1/chat/completions"):
        return model is not None or has_input or not request.body
    if model is None:
        return False
    if endpoint.is_ollamas:
        return has_input and not _HOSTED_MODEL.match(model) and all(map(_OLLAMA_KEY.fullmatch, request.json))
    return has_input or endpoint.model is not None or _API_PATH.search(path) is not None


class Evidence:
    """Tells a call to a model from one to an application's route that is named like one. Keep one for the process."""

    def __init__(self) -> None:
        self._has_answered_as_model: dict[str, bool] = {}

    def shows_model_call(self, request: ModelRequest, body: BodyReader | None) -> bool:
        """An answer decides by its shape. A call that got none is judged by earlier answers, or by what it asked."""
        if request.endpoint.is_certain:
            return True
        earlier = self._has_answered_as_model.get(request.address)
        speaker = body.reply.speaker if body else None
        # Another API's reply at Ollama's path has been passed on by an application, which made the call itself.
        is_models = speaker == "ollama" if request.endpoint.is_ollamas else speaker is not None
        is_shapeless = not body or not body.has_answered or body.is_opaque or body.reply.error is not None
        if is_shapeless and not is_models:
            return _is_asked_like_a_model(request) if earlier is None else earlier
        if len(self._has_answered_as_model) >= _MAX_ADDRESSES:
            self._has_answered_as_model.clear()
        verdict = self._has_answered_as_model[request.address] = is_models or earlier is True
        return verdict
