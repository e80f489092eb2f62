"""Reads one exchange with a model's API into a row, whichever HTTP client carries it.

request = ModelRequest.parse(method, url, headers, body)  # None: not a model call
asking = asker.rewrite(request, declared_provider)  # None: send the caller's own body
exchange = Exchange(request, context, evidence)  # just before the request is sent
exchange.respond(status, headers)
exchange.feed(chunk, asked_at)  # each chunk, decompressed, until `is_over` or an ending
row = exchange.end("provider")  # None: it proved not to be a model call
"""

from .ask_for_usage import UsageAsker, UsageHider
from .evidence import Evidence
from .exchange import Ending, Exchange
from .json_values import Row
from .model_request import ModelRequest

__all__ = ["Ending", "Evidence", "Exchange", "ModelRequest", "Row", "UsageAsker", "UsageHider"]
