"""Measures the evaluations a second that `kifune.mcts` makes on one core with a trivial network.

The network answers every position with the same random policy and a value of 0, so nearly all of
the time is the search's and the conversions'. The time is processor time, in whole games.
"""

import argparse
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from kifune import gomoku, hex, mcts
from numpy.typing import NDArray

BOARDS: dict[str, tuple[str | None, int]] = {
    "Hex 11x11": (None, 11),
    "freestyle 9x9": ("freestyle", 9),
    "freestyle 15x15": ("freestyle", 15),
    "renju 15x15": ("renju", 15),
}


class Trivial:
    def __init__(self, size: int, batch: int) -> None:
        policy = np.random.default_rng(0).dirichlet(np.ones(size * size))
        self.policies = np.tile(policy.astype(np.float32), (batch, 1))
        self.values = np.zeros(batch, np.float32)
        self.evaluations = 0

    def __call__(self, observations: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any]]:
        self.evaluations += len(observations)
        return self.policies[: len(observations)], self.values[: len(observations)]


def selfplay(rule: str | None, size: int, games: int, tactics: bool, network: Trivial) -> None:
    """The training arrays are part of the work."""
    play = mcts.SelfPlay("gomoku" if rule else "hex", size=size, rule=rule, seed=0, tactics=tactics)
    play.play(network, games).samples()


def search(rule: str | None, size: int, network: Trivial) -> None:
    board = gomoku.Board(rule=rule, size=size) if rule else hex.Board(size=size)
    while board.outcome is None:
        board.push(mcts.Player(network).search(board).best)


def rate(size: int, work: Callable[[Trivial], None]) -> str:
    network, start = Trivial(size, 128), time.process_time()
    work(network)
    return f"{network.evaluations / (time.process_time() - start):,.0f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=512, help="of self-play on each board")
    games = parser.parse_args().games
    print("| Board | Self-play | With `tactics` | One search |\n|---|---|---|---|")
    for name, (rule, size) in BOARDS.items():
        plain = rate(size, partial(selfplay, rule, size, games, False))
        tactics = rate(size, partial(selfplay, rule, size, games, True)) if rule else ""
        print(f"| {name} | {plain} | {tactics} | {rate(size, partial(search, rule, size))} |")


if __name__ == "__main__":
    main()
