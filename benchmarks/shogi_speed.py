"""Nanoseconds a position from Python, on one thread, beside cshogi and rsshogi in the same run.

The positions are from random games. This times batches and whole files, and shogi_calls.py times
single calls.
"""

import argparse
import json
import random
import statistics
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from kifune.shogi import core, dlshogi, files
from kifune.shogi import numpy as dtypes
from shogi_peers import (
    csa_text,
    cshogi,
    cshogi_csa,
    cshogi_dlshogi,
    cshogi_kif,
    kif_text,
    random_moves,
    rsshogi_record,
)

GAME_LENGTH = 150
BATCH_SIZES = (64, 256, 1024, 4096)

# For each library, its ways of doing one job.
Ways: TypeAlias = dict[str, list[Callable[[], object]]]


def race(ways: Ways, positions: int, rounds: int) -> dict[str, float]:
    """Medians, and how many times quicker Kifune is than the quicker peer."""
    runs = [(library, run) for library, runs in ways.items() for run in runs]

    def seconds(run: Callable[[], object]) -> float:
        # Untimed first, so that no library pays for evicting another's data from the caches.
        run()
        start = time.perf_counter()
        run()
        return time.perf_counter() - start

    # Taking turns spreads any change in the machine's load evenly.
    samples = [[seconds(run) for _, run in runs] for _ in range(rounds)]
    best: dict[str, float] = {}
    for (library, _), times in zip(runs, zip(*samples, strict=True), strict=True):
        nanoseconds = statistics.median(times) * 1e9 / positions
        best[library] = min(nanoseconds, best.get(library, nanoseconds))
    lead = min(best.get(peer, float("inf")) for peer in ("cshogi", "rsshogi")) / best["kifune"]
    return {**{library: round(value) for library, value in best.items()}, "lead": round(lead, 2)}


def random_games(count: int) -> list[list[int]]:
    chance = random.Random(0)
    return [list(random_moves(cshogi.Board(), GAME_LENGTH, chance)) for _ in range(count)]


def sample_rows(games: list[list[int]]) -> Any:
    board, rows = core.Board(), []
    for game in games:
        board.set_sfen("startpos")
        for move in map(core.AperyMove32, game):
            rows.append(board.to_hcpe(move, 30, 1))
            board.apply_move(move)
    random.Random(0).shuffle(rows)
    return np.frombuffer(b"".join(rows), dtypes.HuffmanCodedPosAndEval)


def cshogi_batch(rows: Any, features1: Any, features2: Any) -> Any:
    """The loop of a dlshogi data loader, with as little Python in it as may be."""
    board, labels, turns = cshogi.Board(), [], []
    features, label = cshogi_dlshogi.make_input_features, cshogi_dlshogi.make_move_label
    moves = rows["bestMove16"].tolist()
    for hcp, move, first, second in zip(rows["hcp"], moves, features1, features2, strict=True):
        board.set_hcp(hcp)
        features(board, first, second)
        turn = board.turn
        labels.append(label(move, turn))
        turns.append(turn)
    results = np.where(rows["gameResult"] == 0, 0.5, rows["gameResult"] == np.array(turns) + 1)
    return np.array(labels), results, 1 / (1 + np.exp(rows["eval"] * -0.0013226))


def batches(rows: Any, rounds: int) -> dict[str, object]:
    """Each library fills the same arrays again and again, from different records."""
    found: dict[str, object] = {}
    for size in BATCH_SIZES:
        parts = np.split(rows[: 2 * max(BATCH_SIZES)], 2 * max(BATCH_SIZES) // size)
        floats = dlshogi.decode(parts[0])[:2]
        small = dlshogi.decode(parts[0], dtype=np.uint8)[:2]
        decoders: dict[str, Callable[[Any], object]] = {
            "kifune": partial(dlshogi.decode, out=floats),
            "kifune as uint8": partial(dlshogi.decode, out=small),
            "cshogi": partial(cshogi_batch, features1=floats[0], features2=floats[1]),
        }
        ways: Ways = {name: [partial(for_each, run, parts)] for name, run in decoders.items()}
        found[f"batches of {size}"] = race(ways, len(parts) * size, rounds)
    return found


def for_each(run: Callable[[Any], object], parts: list[Any]) -> None:
    for part in parts:
        run(part)


def cshogi_convert(paths: list[Path], output: Path) -> None:
    with output.open("wb") as file:
        for path in paths:
            if path.suffix == ".csa":
                game = cshogi_csa.Parser.parse_file(str(path))[0]
                evals = game.scores
            else:
                game = cshogi_kif.Parser.parse_file(str(path))
                evals = [int(comment.partition("=")[2]) for comment in game.comments if comment]
            board, rows = cshogi.Board(game.sfen), np.zeros(len(game.moves), cshogi.PackedSfenValue)
            for sfen, move in zip(rows["sfen"], game.moves, strict=True):
                board.to_psfen(sfen)
                board.push(move)
            signs = np.resize([1, -1], len(rows))
            rows["move"] = [cshogi.move16_to_psv(move & 0xFFFF) for move in game.moves]
            rows["score"], rows["gamePly"] = signs * evals, np.arange(len(rows)) + 1
            rows["game_result"] = signs * [0, 1, -1][game.win]
            file.write(rows.tobytes())


def rsshogi_convert(paths: list[Path], output: Path) -> None:
    record = rsshogi_record.Record
    with output.open("wb") as file:
        for path in paths:
            if path.suffix == ".csa":
                game = record.from_csa_file(str(path))
            else:
                game = record.from_kif_file(str(path), "shift_jis")
            file.write(b"".join(game.to_psv()))


def conversions(games: list[list[int]], folder: Path, rounds: int) -> dict[str, object]:
    """From one Shift_JIS file a game, with an eval for each move, to one psv file."""
    converters: dict[str, Callable[[list[Path], Path], object]] = {
        "kifune": partial(files.convert, overwrite=True, threads=1, progress=False),
        "cshogi": cshogi_convert,
        "rsshogi": rsshogi_convert,
    }
    found: dict[str, object] = {}
    for suffix, text in {"csa": csa_text, "kif": kif_text}.items():
        paths = [folder / f"{number}.{suffix}" for number in range(len(games))]
        for path, game in zip(paths, games, strict=True):
            path.write_bytes(text(game, [move % 999 - 499 for move in game]).encode("cp932"))
        ways: Ways = {
            name: [partial(run, paths, folder / f"{name}.psv")] for name, run in converters.items()
        }
        found[f"{suffix} to psv"] = race(ways, sum(map(len, games)), rounds)
        ours, cshogis, rsshogis = ((folder / f"{name}.psv").read_bytes() for name in converters)
        # rsshogi's results and CSA evals follow other conventions.
        if ours != cshogis or len(ours) != len(rsshogis):
            raise SystemExit(f"the libraries did not make the same records from {suffix}")
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=9)
    parser.add_argument("--only", choices=["batches", "conversions"])
    args = parser.parse_args()
    games = random_games(300)
    rows, found = sample_rows(games), {}
    if args.only in (None, "batches"):
        found.update(batches(rows, args.rounds))
    if args.only in (None, "conversions"):
        with tempfile.TemporaryDirectory() as folder:
            found.update(conversions(games, Path(folder), args.rounds))
    print(json.dumps(found, indent=2))


if __name__ == "__main__":
    main()
