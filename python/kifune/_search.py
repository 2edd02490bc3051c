"""The arguments that the gomoku and Hex searches have in common."""

import operator
import secrets
import threading
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

FULL_STRENGTH = 100

_Result = TypeVar("_Result")


@dataclass(frozen=True)
class Limits:
    time: float | None
    clock: float | None
    increment: float
    nodes: int | None
    depth: int | None

    def __post_init__(self) -> None:
        for name in ("time", "clock", "increment"):
            seconds = getattr(self, name)
            if seconds is not None and not seconds >= 0:
                raise ValueError(f"{name} must be 0 or more seconds, not {seconds}")


def whole(name: str, value: int, least: int, most: int = 2**31) -> int:
    try:
        value = operator.index(value)
    except TypeError:
        raise TypeError(f"{name} must be a whole number, not {value!r}") from None
    if not least <= value <= most:
        raise ValueError(f"{name} must be from {least} to {most}, not {value}")
    return value


def count(name: str, value: int | None, most: int = 2**63) -> int | None:
    return None if value is None else whole(name, value, 1, most)


def seed_or_fresh(seed: int | None) -> int:
    return secrets.randbits(64) if seed is None else whole("seed", seed, 0, 2**64 - 1)


def watcher(
    stop: threading.Event | None,
    progress: Callable[[_Result], object] | None,
    convert: Callable[[dict[str, Any]], _Result],
) -> Callable[[dict[str, Any] | None], bool]:
    """What the native search calls now and then, with its news, to ask whether to stop."""

    def watch(news: dict[str, Any] | None) -> bool:
        if news is not None and progress is not None:
            progress(convert(news))
        return stop is not None and stop.is_set()

    return watch


def stopper(stop: threading.Event | None) -> Callable[[dict[str, Any] | None], bool]:
    """A watcher for work that has no news."""
    return watcher(stop, None, dict)


def limits(time: float | None, nodes: int | None, default: float, name: str = "nodes") -> Limits:
    """`default` seconds if neither limit is given."""
    time = default if time is None and nodes is None else time
    return Limits(time, None, 0, count(name, nodes), None)


def fields(found: dict[str, Any], **converted: object) -> dict[str, Any]:
    """A native answer as the fields of a frozen dataclass, with tuples for its lists."""
    frozen = {name: tuple(v) if isinstance(v, list) else v for name, v in found.items()}
    return frozen | converted
