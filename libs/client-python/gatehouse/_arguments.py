"""A tool call's arguments as JSON. What cannot be shown to the policy in full is an error, never a summary."""

import dataclasses
import datetime
import ipaddress
import math
import numbers
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from decimal import Decimal
from enum import Enum
from typing import Any
from uuid import UUID

# The server reads numbers as doubles, and would round a larger one.
_LARGEST_INTEGER = 2**53

_SHOWN_AS_TEXT = (
    UUID,
    datetime.timedelta,
    ipaddress.IPv4Address,
    ipaddress.IPv6Address,
    ipaddress.IPv4Network,
    ipaddress.IPv6Network,
)


def is_instance_of(value: object, package: str, *names: str) -> bool:
    """`isinstance`, for a class of a package that may not be installed."""
    return any(kind.__name__ in names and kind.__module__.split(".")[0] == package for kind in type(value).__mro__)


def to_json(value: object) -> object:
    """Raises `TypeError`, or `RecursionError` for a value that holds itself."""
    if isinstance(value, Enum):
        return to_json(value.value)
    if value is None or isinstance(value, bool | str):
        return value
    if isinstance(value, numbers.Real | Decimal):
        return _number(value)
    if isinstance(value, bytes | bytearray | memoryview):
        return bytes(value).decode(errors="backslashreplace")
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    if isinstance(value, datetime.date | datetime.time):
        return value.isoformat()
    if isinstance(value, _SHOWN_AS_TEXT) or is_instance_of(value, "pydantic", "_BaseUrl", "_BaseMultiHostUrl"):
        return str(value)
    if is_instance_of(value, "pydantic_core", "Url", "MultiHostUrl"):
        return str(value)
    if isinstance(value, Mapping):
        return _object(value.items())
    if isinstance(value, tuple) and hasattr(value, "_fields"):
        return _object(zip(value._fields, value, strict=True))
    if isinstance(value, Sequence | Set):
        return [to_json(item) for item in value]
    return _object(_attributes(value))


def _number(value: Any) -> object:
    """As a number wherever that is exact, so that a condition can compare it."""
    if isinstance(value, numbers.Integral):
        return int(value) if abs(int(value)) <= _LARGEST_INTEGER else str(value)
    nearest = float(value)
    is_exact = Decimal(repr(nearest)) == value if isinstance(value, Decimal) else nearest == value
    return nearest if math.isfinite(nearest) and is_exact else str(value)


def _object(entries: Iterable[tuple[object, object]]) -> dict[str, object]:
    fields: dict[str, object] = {}
    for key, value in entries:
        name = key if type(key) is str else str(to_json(key))
        if name in fields:
            raise TypeError(f'two of its keys read "{name}"')
        fields[name] = to_json(value)
    return fields


def _attributes(value: Any) -> Iterable[tuple[object, object]]:
    if is_instance_of(value, "pydantic", "BaseModel"):
        # Not `model_dump`, which a model can tell to leave a field out.
        return {**vars(value), **(getattr(value, "model_extra", None) or {})}.items()
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        return [(field.name, getattr(value, field.name)) for field in dataclasses.fields(value)]
    # Private state marks a connection or the like, which is no data, and may hold credentials.
    attributes = getattr(value, "__dict__", {})
    if not attributes or callable(value) or isinstance(value, Iterator) or any(name[:1] == "_" for name in attributes):
        raise TypeError(f"a {type(value).__name__} is not plain data")
    return list(attributes.items())
