"""A user's function as the searches call it: whatever it returns becomes NumPy of a known shape."""

from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float32]
Network: TypeAlias = Callable[[NDArray[Any]], Sequence[Any]]
"""From a batch of observations to their policies and their values."""
Checked: TypeAlias = Callable[[NDArray[Any], tuple[int, int]], tuple[Floats, Floats, Floats]]
"""From a batch and its rows and columns to policies, values and draws. Rust checks their ranges."""

_MASK = 1e30


def checked(network: Network, *, logits: bool = False, padded_to: int = 0) -> Checked:
    if not callable(network):
        raise TypeError(f"the network must be a function, not {type(network).__name__}")

    def call(inputs: NDArray[Any], shape: tuple[int, int]) -> tuple[Floats, Floats, Floats]:
        count = len(inputs)
        # Before the call, since a network may write over its inputs.
        illegal = _illegal_points(inputs) if logits else None
        if count < padded_to:
            inputs = inputs[np.arange(padded_to) % count]
        policies, values, draws = _arrays(network(inputs), len(inputs), shape)
        policies = _weights(policies[:count], illegal) if logits else policies[:count]
        return policies, values[:count], draws[:count]

    return call


def _arrays(returned: object, count: int, board: tuple[int, int]) -> tuple[Floats, Floats, Floats]:
    if not isinstance(returned, tuple | list) or len(returned) not in (2, 3):
        length = f" of {len(returned)}" if isinstance(returned, tuple | list) else ""
        found = type(returned).__name__ + length
        raise TypeError(f"the network must return (policies, values), not {found}")
    area, single = board[0] * board[1], [(count,), (count, 1)]
    shapes = [(count, area + 1), (count, area), (count, *board), (count, 1, *board)]
    policies = _array("policies", returned[0], shapes).reshape(count, -1)
    values = _array("values", returned[1], single).ravel()
    draws = _array("draws", returned[2], single) if len(returned) > 2 else np.zeros_like(values)
    return policies, values, draws.ravel()


def _array(name: str, returned: Any, shapes: Sequence[tuple[int, ...]]) -> Floats:
    if hasattr(returned, "detach"):
        # NumPy takes no tensor of PyTorch's that has a gradient, is on a GPU, or holds bfloat16.
        returned = returned.detach().float().cpu()
    try:
        array = np.asarray(returned).astype(np.float32, "C", "same_kind", copy=False)
    except (TypeError, ValueError) as error:
        raise TypeError(f"the network's {name} are not an array of numbers: {error}") from None
    if array.shape not in shapes:
        wanted = " or ".join(map(str, shapes))
        raise ValueError(f"the network's {name} have the shape {array.shape}, not {wanted}")
    return array


def _illegal_points(inputs: NDArray[Any]) -> Floats | None:
    """Ones on the stones and the forbidden points of observations. Features do not say."""
    if inputs.dtype != np.float32:
        return None
    illegal: Floats = inputs[:, 0] + inputs[:, 1] + inputs[:, 3]
    return illegal.reshape(len(inputs), -1)


def _weights(logits: Floats, illegal: Floats | None) -> Floats:
    """A softmax without its division, since the search divides by the legal moves' sum."""
    highest = logits.max(axis=1, keepdims=True)
    if not np.isfinite(highest).all():
        row = int(np.isfinite(highest).argmin())
        action = int(logits[row].argmax())
        found = "NaN" if np.isnan(highest[row, 0]) else highest[row, 0]
        raise ValueError(
            f"the network's policies[{row}, {action}] is {found}, "
            "but a position's highest logit must be finite"
        )
    if illegal is not None:
        # Learning with a mask leaves these logits free to grow until all the others round to 0.
        logits = logits[:, : illegal.shape[1]] - _MASK * illegal
        highest = logits.max(axis=1, keepdims=True, initial=-_MASK)
    weights: Floats = np.exp(logits - highest)
    return weights
