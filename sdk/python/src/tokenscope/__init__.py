"""Measures calls to language models and sends a row for each attempt to Tokenscope. It sends no content.

import tokenscope

tokenscope.instrument(service="api")
with tokenscope.context(tenant="acme"):
    client.chat.completions.create(...)
"""

from .api import context, flush, instrument, record, tool
from .delivery.outbox import Delivery
from .fields import Dimensions, RowFields
from .spans import Span

__all__ = ["Delivery", "Dimensions", "RowFields", "Span", "context", "flush", "instrument", "record", "tool"]
