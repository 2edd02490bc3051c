"""Iterations a second of the network's search, beside another build's in the same run."""

import argparse
import statistics
from pathlib import Path

from gomocup import print_figures
from hex_gtp import GtpEngine

COLOURS = ("black", "white")
FIRST_STONES = ("a3", "c2", "a8")
PLIES = (1, 6, 11, 16, 21)


def new_game(engine: GtpEngine, size: int, moves: list[str]) -> None:
    engine.ask(f"boardsize {size}")
    for ply, cell in enumerate(moves):
        engine.ask(f"play {COLOURS[ply % 2]} {cell}")


def positions(program: Path, size: int) -> list[list[str]]:
    """From quick games of the engine against itself."""
    found = []
    with GtpEngine([program, "hex", "gtp", "--swap=0", "--iterations=16"]) as engine:
        for first in FIRST_STONES:
            moves = [first]
            new_game(engine, size, moves)
            while len(moves) < PLIES[-1]:
                moves.append(engine.ask(f"genmove {COLOURS[len(moves) % 2]}"))
            found += [moves[:ply] for ply in PLIES]
    return found


def rate(program: Path, args: argparse.Namespace, moves: list[str], workers: int) -> float:
    """In a new process, so that nothing is known from an earlier search."""
    flags = ["--swap=0", f"--iterations={args.iterations}", f"--workers={workers}"]
    with GtpEngine([program, "hex", "gtp", *flags]) as engine:
        new_game(engine, args.size, moves)
        engine.ask(f"genmove {COLOURS[len(moves) % 2]}")
        report = dict(line.split() for line in engine.ask("kifune-stats").splitlines())
    return int(report["iterations"]) / float(report["seconds"])


def measure(args: argparse.Namespace) -> dict[str, object]:
    runs = {"base": (args.base, 1), "engine": (args.engine, 1), "two_workers": (args.engine, 2)}
    figures: dict[str, object] = {}
    sets: dict[str, list[list[str]]] = {"empty": [[]] * 3}
    sets["in_games"] = positions(args.base, args.size)
    for name, boards in sets.items():
        # Taking turns spreads any change in the machine's load evenly.
        rounds = [
            {run: rate(program, args, moves, workers) for run, (program, workers) in runs.items()}
            for moves in boards
        ]
        rates = {run: statistics.geometric_mean(found[run] for found in rounds) for run in runs}
        figures[name] = {
            "per_second": {run: round(found) for run, found in rates.items()},
            "to_base": round(rates["engine"] / rates["base"], 2),
            "two_worker_gain": round(rates["two_workers"] / rates["engine"], 2),
        }
    return figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--engine", type=Path, required=True, help="the kifune binary")
    parser.add_argument("--base", type=Path, required=True, help="the one to compare it with")
    parser.add_argument("--size", type=int, default=11, choices=range(9, 20), metavar="9..19")
    parser.add_argument("--iterations", type=int, default=2000, help="for each search")
    args = parser.parse_args()
    print_figures(lambda: measure(args))


if __name__ == "__main__":
    main()
