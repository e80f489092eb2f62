"""A provider may send any shape, so each of these reads a wrong one as an absent one."""

import json
import math
from collections.abc import Mapping
from typing import NoReturn

Row = dict[str, object]
Fields = Mapping[str, object]

_NO_FIELDS: Fields = {}


def _refuse(constant: str) -> NoReturn:
    raise ValueError(f"{constant} is not JSON")


_decode = json.JSONDecoder(parse_constant=_refuse).decode


def parse_json(source: bytes | str) -> object:
    try:
        return _decode(source if isinstance(source, str) else source.decode(errors="replace"))
    except (ValueError, RecursionError):
        return None


def compact_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def fields(value: object, *path: str) -> Fields:
    """The object that `value` is, or that lies at `path` inside it."""
    for key in path:
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, dict) else _NO_FIELDS


def elements(value: object) -> list[object]:
    return value if isinstance(value, list) else []


def items(value: object) -> list[Fields]:
    return [fields(item) for item in value] if isinstance(value, list) else []


def text(value: object) -> str:
    return value if isinstance(value, str) else ""


def amount(value: object) -> float | None:
    return value if isinstance(value, int | float) and not isinstance(value, bool) and 0 <= value < math.inf else None


def spelled_amount(value: object) -> float | None:
    """An amount that may be given as text, as in a form or a header."""
    return amount(parse_json(value) if isinstance(value, str) else value)


def is_count(value: object) -> bool:
    number = amount(value)
    return number is not None and number < 2**31 and number == int(number)


def first_known(*values: object) -> object:
    return next((value for value in values if value is not None), None)


def known(source: Fields) -> Row:
    """Leaves out what is unknown, so that merging the result overwrites nothing with it."""
    return {key: value for key, value in source.items() if value is not None}
