"""Monte Carlo search and self-play with a network of your own, for gomoku and Hex.

A network is a function from observations, `[positions, 4, rows, columns]` as in `kifune.envs`, to
`(policies, values)`: a probability for each action, and the mover's value from -1 to 1.
docs/own-network.md has the details.
"""

import contextlib
import os
import secrets
import sys
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _native, gomoku, hex
from ._function import Network, checked
from ._questions import Stop, milliseconds, whole
from .shards import Samples

__all__ = ["Games", "Network", "Player", "Search", "SelfPlay"]

_Game: TypeAlias = Literal["gomoku", "hex"]
_Board: TypeAlias = gomoku.Board | hex.Board
_USUAL_VISITS = 800
_LARGEST_BATCH = 65_536


@dataclass(frozen=True, eq=False)
class Search:
    """What a search has found. Values are the mover's, from -1 to 1."""

    best: str
    action: int
    """The best move's."""
    value: float
    proven: bool
    """Whether the value is a proven win or loss."""
    line: tuple[str, ...]
    """The play that it expects, from the best move on."""
    evaluations: int
    """The positions that the network was asked about."""
    visits: NDArray[np.int64] = field(repr=False)
    """Of each action."""
    values: NDArray[np.float32] = field(repr=False)
    """Of each action; NaN for one that was not tried."""


class Player:
    """Chooses moves by a PUCT search, which gives `network` up to `batch` positions at a time.

    With `logits`, its policies are logits. With `pad`, every batch is filled up to `batch`.
    `tactics` adds gomoku's wins by fours and defences to threes. A full tree ends the search.
    """

    def __init__(
        self,
        network: Network,
        *,
        batch: int = 16,
        logits: bool = False,
        pad: bool = False,
        tactics: bool = False,
        memory_mb: int = 512,
    ) -> None:
        self._batch = whole("batch", batch, 1, _LARGEST_BATCH)
        self._network = checked(network, logits=logits, padded_to=self._batch if pad else 0)
        memory_mb = whole("memory_mb", memory_mb, 1)
        self._native = _native.FunctionPlayer(self._batch, bool(tactics), memory_mb)

    def search(
        self,
        board: _Board,
        *,
        visits: int | None = None,
        time: float | None = None,
        clock: float | None = None,
        increment: float = 0,
        stop: Stop = None,
    ) -> Search:
        """Searches until the first limit is reached, or for 800 visits if there is none.

        With 0 `visits` the policy alone chooses. `time` is for this move and `clock` for the rest
        of the game, in seconds. Setting `stop` returns the best move so far.
        """
        if not isinstance(board, gomoku.Board | hex.Board):
            raise TypeError(f"expected a gomoku.Board or a hex.Board, not {board!r}")
        if visits is None and time is None and clock is None:
            visits = _USUAL_VISITS
        seconds = {"time": time, "clock": clock, "increment": increment}
        times = tuple(milliseconds(name, each) for name, each in seconds.items())
        found = self._native.search(self._network, board._native, _visits(visits), times, stop)
        actions, counts, win_rates = map(list, zip(*found["candidates"], strict=True))
        rows, columns = board.shape
        all_visits = np.zeros(rows * columns + 1, np.int64)
        values = np.full(len(all_visits), np.nan, np.float32)
        all_visits[actions], values[actions] = counts, 2 * np.array(win_rates, np.float32) - 1
        return Search(
            best=found["line"][0],
            action=actions[0],
            value=2 * found["win_rate"] - 1,
            proven=found["proven"],
            line=tuple(found["line"]),
            evaluations=found["evaluations"],
            visits=all_visits,
            values=values,
        )

    def serve(
        self, game: _Game, size: int, *, name: str = "Own network", visits: int | None = None
    ) -> None:
        """Speaks Gomocup, or for Hex GTP, on the standard input and output until the session ends.

        The network is first warmed up on a board of `size`, before any clock runs. No search takes
        more than `visits`. Whatever Python prints meanwhile goes to the standard error.
        """
        board = _empty_board(game, size, None)
        sys.stdout.flush()
        with contextlib.redirect_stdout(sys.stderr):
            self.search(board, visits=2 * self._batch)
            self._native.serve(
                self._network, game == "hex", " ".join(name.split()), _visits(visits)
            )


class Games:
    """Finished games of self-play, in the order of their seeds."""

    def __init__(self, native: _native.Games) -> None:
        self._native = native

    def __len__(self) -> int:
        return len(self.outcomes)

    @property
    def outcomes(self) -> list[str]:
        """Of each game: "black", "white" or "draw"."""
        return self._native.outcomes()

    @property
    def moves(self) -> list[list[str]]:
        """Of each game, as a `Board` takes them."""
        return self._native.moves()

    def samples(self) -> Samples:
        """Every searched position, game by game."""
        return Samples(**self._native.samples())

    def shard(self, network: str = "own") -> bytes:
        """The games as a shard, which names `network` as their player."""
        return self._native.shard(network)

    def save(self, path: str | os.PathLike[str], network: str = "own") -> None:
        """Writes the shard, whole or not at all. An existing file raises FileExistsError."""
        _native.write_new_file(path, self.shard(network))


class SelfPlay:
    """Keeps `batch` games going, and asks the network about one position of each at a time.

    Each move is chosen by a Gumbel search of `visits`. A game depends on the network's answers and
    on its seed, which is `seed` plus its number. `logits`, `pad` and `tactics` are as for `Player`.
    With `openings`, games start from a few random stones; with `adjudicate`, they end once their
    result is clear. `parallel` searches on all processors. With `features`, the network is given
    what Kifune's own residual networks read, in place of observations.
    """

    def __init__(
        self,
        game: _Game,
        *,
        size: int | None = None,
        rule: str | None = None,
        visits: int = 32,
        batch: int = 128,
        seed: int | None = None,
        logits: bool = False,
        pad: bool = False,
        tactics: bool = False,
        openings: bool = False,
        adjudicate: bool = False,
        parallel: bool = False,
        features: bool = False,
    ) -> None:
        board, batch = _empty_board(game, size, rule), whole("batch", batch, 1, _LARGEST_BATCH)
        self._logits, self._padded_to = logits, batch if pad else 0
        self._native = _native.SelfPlay(
            {
                "rule": board.rule if isinstance(board, gomoku.Board) else None,
                "size": board.shape[0],
                "visits": whole("visits", visits, 2, 1_000_000),
                "batch": batch,
                "seed": secrets.randbits(63) if seed is None else whole("seed", seed, 0, 2**64 - 1),
                "tactics": bool(tactics),
                "openings": bool(openings),
                "adjudicate": bool(adjudicate),
                "parallel": bool(parallel),
                "features": bool(features),
            }
        )

    def play(self, network: Network, games: int) -> Games:
        """Plays so many games to their ends. After an exception, calling it again goes on."""
        games = whole("games", games, 1)
        function = checked(network, logits=self._logits, padded_to=self._padded_to)
        while self._native.step(function, games):
            pass
        return self.take()

    def step(self, network: Network) -> None:
        """Calls the network once, on a full batch: each game that ends makes way for a new one."""
        self._native.step(checked(network, logits=self._logits, padded_to=self._padded_to), None)

    @property
    def finished(self) -> int:
        """How many games `take` would give."""
        return self._native.finished()

    def take(self) -> Games:
        """The games that have ended since the last time. The others go on at the next `step`."""
        return Games(self._native.take())


def _visits(visits: int | None) -> int | None:
    return None if visits is None else whole("visits", visits, 0, 2**30)


def _empty_board(game: str, size: int | None, rule: str | None) -> _Board:
    size = None if size is None else whole("size", size, 2)
    if game == "gomoku":
        return gomoku.Board(rule=rule or "freestyle", size=size or 15)
    if game != "hex":
        raise ValueError(f"the game is 'gomoku' or 'hex', not {game!r}")
    if rule is not None:
        raise ValueError(f"Hex has no rule such as {rule!r}")
    return hex.Board(size=size or 11)
