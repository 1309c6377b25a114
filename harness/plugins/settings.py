"""Reads what ``--set`` says."""

from collections.abc import Iterable, Mapping
from typing import Any

from harness.core.errors import InputError


def parse_settings(given: Any) -> dict[str, tuple[Any, ...]]:
    """Values by "owner.parameter", from texts as ``--set`` takes them or from a mapping, which may nest.

    >>> parse_settings(["mcl.inflation=1.8,2"]) == parse_settings({"mcl": {"inflation": ["1.8", "2"]}})
    True
    """
    if not isinstance(given, Mapping):
        given = dict(map(_split, given if isinstance(given, list | tuple) else [given]))
    settings: dict[str, tuple[Any, ...]] = {}
    for key, value in given.items():
        if isinstance(value, Mapping):
            settings |= parse_settings({f"{key}.{name}": each for name, each in value.items()})
            continue
        settings[key] = tuple(value) if isinstance(value, Iterable) and not isinstance(value, str) else (value,)
        if not settings[key]:
            raise InputError(f"--set {key} gives no value. Write it as in --set mcl.inflation=2.5.")
    return settings


def _split(text: Any) -> tuple[str, list[str]]:
    key, _, values = str(text).partition("=")
    return key.strip(), [value.strip() for value in values.split(",") if value.strip()]
