"""Steps a second of kifune.envs.Batch beside OpenSpiel and pgx, in one run on one core.

Each plays random legal moves, makes every observation and mask, and restarts its finished games.
It needs Linux, and `pip install open-spiel pgx`.
"""

import argparse
import importlib
import os
import random
import statistics
import time
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from gomocup import print_figures
from kifune.envs import Batch

Run: TypeAlias = Callable[[], int]
"""Plays on for a moment, and returns the number of steps."""

GAMES: dict[str, dict[str, Any]] = {
    "hex": {"game": "hex", "swap": True},
    "freestyle": {"game": "gomoku"},
    "renju": {"game": "gomoku", "rule": "renju"},
}
WARM_UP = 300
"""Steps of each board, after which the games are at every stage."""


def kifune(game: str, boards: int, dtype: str, reuses: bool) -> Run:
    batch = Batch(**GAMES[game], boards=boards, dtype=dtype, seed=0)
    out = batch.reset() if reuses else None

    def run() -> int:
        batch.step(batch.random_actions(), out=out)
        return boards

    for _ in range(WARM_UP):
        run()
    return run


def openspiel() -> Run:
    game = importlib.import_module("pyspiel").load_game("hex(board_size=11,swap=true)")
    # This fills a NumPy array, several times faster than `observation_tensor` makes its list.
    observer = importlib.import_module("open_spiel.python.observation").make_observation(game)
    choose = random.Random(0).choice

    def run() -> int:
        state, steps = game.new_initial_state(), 0
        while not state.is_terminal():
            observer.set_from(state, state.current_player())
            state.apply_action(choose(state.legal_actions()))
            steps += 1
        return steps

    return run


def pgx(boards: int) -> Run:
    """Its moves are drawn beforehand, since drawing them in JAX takes longer than the step does."""
    jax = importlib.import_module("jax")
    env = importlib.import_module("pgx").make("hex")
    first = env.init(jax.random.PRNGKey(0))

    def step(state: Any, order: Any) -> Any:
        after = env.step(state, order[state._step_count])
        fresh = first.replace(terminated=False, rewards=after.rewards)
        return jax.tree.map(lambda a, b: jax.numpy.where(after.terminated, a, b), fresh, after)

    steps = jax.jit(jax.vmap(step), donate_argnums=0)
    cells = np.tile(np.arange(121, dtype=np.int32), (boards, 1))
    orders = jax.numpy.asarray(np.random.default_rng(0).permuted(cells, axis=1))
    states = jax.jit(jax.vmap(env.init))(jax.random.split(jax.random.PRNGKey(0), boards))

    def run() -> int:
        nonlocal states
        states = jax.block_until_ready(steps(states, orders))
        return boards

    # Its step has no branches, so it takes as long at any stage of a game.
    run()
    return run


def rate(run: Run, seconds: float) -> float:
    """In processor time, of all threads."""
    steps, start = 0, time.process_time()
    while (spent := time.process_time() - start) < seconds:
        steps += run()
    return steps / spent


def measure(args: argparse.Namespace) -> dict[str, object]:
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    runs = {"openspiel": openspiel()} | {f"pgx {size}": pgx(size) for size in args.pgx_boards}
    ways = {"float32": ("float32", False), "float32, out": ("float32", True)}
    ways |= {"uint8": ("uint8", False), "uint8, out": ("uint8", True)}
    for game in GAMES:
        runs |= {f"{game} {way}": kifune(game, args.boards, *how) for way, how in ways.items()}
    # Taking turns spreads any change in the machine's load evenly.
    rounds = [{name: rate(runs[name], args.seconds) for name in runs} for _ in range(args.rounds)]
    rates = {name: statistics.median(found[name] for found in rounds) for name in runs}
    best_pgx = max((name for name in rates if name.startswith("pgx")), key=rates.__getitem__)

    def ratios(game: str, base: str) -> dict[str, float]:
        return {way: round(rates[f"{game} {way}"] / rates[base.format(way)], 2) for way in ways}

    return {
        "steps_per_second": {name: round(found) for name, found in rates.items()},
        "hex_to_openspiel": ratios("hex", "openspiel"),
        "hex_to_best_pgx": ratios("hex", best_pgx),
        "renju_to_freestyle": ratios("renju", "freestyle {}"),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--boards", type=int, default=1024, help="in each of our batches")
    parser.add_argument("--pgx-boards", type=int, nargs="+", default=[64, 256, 1024, 4096, 16384])
    parser.add_argument("--seconds", type=float, default=0.1, help="for each run in a round")
    parser.add_argument("--rounds", type=int, default=5, help="the median of these is reported")
    args = parser.parse_args()
    if not args.seconds > 0 or args.rounds < 1:
        parser.error("--seconds and --rounds must be above 0")
    print_figures(lambda: measure(args))


if __name__ == "__main__":
    main()
