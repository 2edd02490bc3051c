"""The teacher's self-play and relabelling. Rust searches, and PyTorch runs the network.

Several threads each have a batch of their own, so the GPU serves one while the others search.
"""

import queue
import random
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path

import torch

from kifune._function import checked
from kifune._native import Relabelling
from kifune.mcts import SelfPlay

from ..convolutional import Convolutional
from ..data import warn_left_out
from ..files import write_whole
from ..runner import runner_for, selfplay_of
from ..storage import checksum
from ..tasks import Game

LEAST_BATCHES = 6
LEAST_GAMES = 4
"""That each batch finishes in a round, however short that is."""


class Searches:
    def __init__(
        self, games: Sequence[Game], visits: int, capacity: int, device: torch.device
    ) -> None:
        """`capacity` is the number of positions in a batch."""
        self._games = list(games) * -(-LEAST_BATCHES // len(games))
        self._visits, self._capacity, self._device = visits, capacity, device
        self._batches: dict[int, SelfPlay] = {}

    def play(self, model: Convolutional, deadline: float, seed: str, folder: Path) -> int:
        """Writes the games that end in time, and returns how many. The others go on in the next
        call, since dropping them would leave the data short of long games."""
        name = _name(model)

        def work(number: int, stop: threading.Event) -> int:
            if number not in self._batches:
                game, first = self._games[number], random.Random(f"{seed} {number}").getrandbits(62)
                self._batches[number] = selfplay_of(game, self._visits, self._capacity, first)
            batch, runner = self._batches[number], runner_for(model, self._device)
            while time.monotonic() < deadline or batch.finished < LEAST_GAMES:
                if stop.is_set():
                    return 0
                batch.step(runner)
            count = batch.finished
            write_whole(folder / f"{number:03}.shard", batch.take().shard(name))
            return count

        return _sum_of_threads(len(self._games), work)

    def relabel(self, model: Convolutional, deadline: float, shards: Mapping[Path, Path]) -> int:
        """Writes each shard's new form to its value, and returns how many were left untried.
        Each thread takes one at least."""
        self._batches.clear()
        name, waiting = _name(model), queue.SimpleQueue[Path | None]()
        for each in [*shards, *[None] * LEAST_BATCHES]:
            waiting.put(each)

        def work(_: int, stop: threading.Event) -> int:
            runner, tried = checked(runner_for(model, self._device)), 0
            while (not tried or time.monotonic() < deadline) and (source := waiting.get()):
                tried += 1
                try:
                    batch = Relabelling(source, self._visits, self._capacity)
                except ValueError as error:
                    warn_left_out(str(error))
                    continue
                while batch.step(runner):
                    if stop.is_set():
                        return tried
                write_whole(shards[source], batch.shard(name))
            return tried

        return len(shards) - _sum_of_threads(LEAST_BATCHES, work)


def _name(model: Convolutional) -> str:
    return f"conv-{checksum(model.state_dict())}"


def _sum_of_threads(count: int, work: Callable[[int, threading.Event], int]) -> int:
    """An error in one, or Ctrl-C, sets the event that tells the others to stop."""
    stop = threading.Event()
    with ThreadPoolExecutor(count) as pool:
        try:
            running = [pool.submit(work, number, stop) for number in range(count)]
            return sum(each.result() for each in as_completed(running))
        finally:
            stop.set()
