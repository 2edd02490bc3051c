"""Self-play games of gomoku and Hex as NumPy arrays. docs/own-network.md describes them."""

import dataclasses
import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ._native import ShardStream
from ._questions import whole

__all__ = ["Samples", "read"]

_Path: TypeAlias = str | os.PathLike[str]
_ARRAYS = ("observations", "masks", "policies", "actions", "values", "search_values")


@dataclass(frozen=True, eq=False, repr=False)
class Samples:
    """Searched positions of one game, rule and board. Values are the mover's, from -1 to 1."""

    game: Literal["gomoku", "hex"]
    rule: str | None
    observations: NDArray[np.float32]
    """`[positions, 4, rows, columns]`, as in `kifune.envs`."""
    masks: NDArray[np.bool_]
    """`[positions, actions]`: whether each action is legal."""
    policies: NDArray[np.float32]
    """`[positions, actions]`: the search's policy. Each row adds up to 1."""
    actions: NDArray[np.int64]
    """The action that was played."""
    values: NDArray[np.float32]
    """The game's result: 1, 0 or -1."""
    search_values: NDArray[np.float32]
    """What the search expected."""

    def __len__(self) -> int:
        return len(self.values)

    def __getitem__(self, chosen: slice | list[int] | NDArray[Any]) -> Self:
        """The positions that a slice, indices or a mask choose."""
        if not isinstance(chosen, slice) and np.ndim(chosen) != 1:
            raise TypeError(f"choose positions by a slice, indices or a mask, not by {chosen!r}")
        return self._with(lambda name: getattr(self, name)[chosen])

    def __repr__(self) -> str:
        side = self.observations.shape[-1]
        return f"<{len(self)} samples of {self.rule or self.game} on {side}x{side}>"

    @classmethod
    def concatenate(cls, parts: Iterable[Self]) -> Self:
        parts = list(parts)
        kinds = {(part.rule or part.game, part.observations.shape[-1]) for part in parts}
        if len(kinds) != 1:
            raise ValueError(f"expected samples of one rule and size, but found {sorted(kinds)}")
        return parts[0]._with(lambda name: np.concatenate([getattr(each, name) for each in parts]))

    @property
    def symmetries(self) -> int:
        """How many the board has: 8 in gomoku, and 2 in Hex."""
        return 2 if self.game == "hex" else 8

    def transformed(self, symmetry: int) -> Self:
        """The same positions on a board that is turned or mirrored. Symmetry 0 changes nothing."""
        symmetry = whole("symmetry", symmetry, 0, self.symmetries - 1)
        side = self.observations.shape[-1]
        # Half a turn comes first, since it is all that Hex has.
        points = np.rot90(np.arange(side * side).reshape(side, side), (0, 2, 1, 3)[symmetry % 4])
        points = points.T if symmetry >= 4 else points
        actions = np.append(points, side * side)
        flat = self.observations.reshape(*self.observations.shape[:2], side * side)
        return dataclasses.replace(
            self,
            observations=flat.take(points, axis=2),
            masks=self.masks.take(actions, axis=1),
            policies=self.policies.take(actions, axis=1),
            actions=actions.argsort()[self.actions],
        )

    def _with(self, array: Callable[[str], Any]) -> Self:
        return dataclasses.replace(self, **{name: array(name) for name in _ARRAYS})


def read(
    paths: _Path | Iterable[_Path],
    batch_size: int = 1024,
    *,
    seed: int | None = None,
    branches: bool = False,
) -> Iterator[Samples]:
    """Every searched position of some shards, or of the `*.shard` files below some folders.

    A `seed` shuffles them. With `branches`, the positions that gomoku's alpha-beta self-play labels
    beside its games are read too; their `values` are their `search_values`.
    """
    named = [paths] if isinstance(paths, str | os.PathLike) else paths
    files = [file for path in named for file in _files(Path(path))]
    seed = None if seed is None else whole("seed", seed, 0, 2**64 - 1)
    stream, size = ShardStream(files, bool(branches), seed), whole("batch_size", batch_size, 1)
    return (Samples(**fields) for fields in iter(lambda: stream.batch(size), None))


def _files(path: Path) -> list[Path]:
    files = sorted(path.rglob("*.shard")) if path.is_dir() else [path] * path.exists()
    if not files:
        raise FileNotFoundError(f"there is no shard at {path}")
    return files
