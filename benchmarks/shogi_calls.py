"""Nanoseconds of processor time for every shogi call that cshogi or rsshogi has too.

Each call is made once on each of many positions from random games, short and long. The libraries
take turns in one process, each with its best round, and the time of the bare loop is taken off.
"""

import argparse
import json
import random
import re
import statistics
import time
import timeit
from collections.abc import Callable
from importlib import import_module
from typing import Any

import numpy as np
from shogi_call_table import GROUPS, Call
from shogi_peers import cshogi, cshogi_dlshogi, random_moves

PLIES = {"short": range(10, 50), "long": range(250, 300)}
LIBRARIES = ("kifune", "cshogi", "rsshogi")
PACKAGES = {"kifune": "kifune.shogi", "rsshogi": "rsshogi"}
SECONDS_A_ROUND = 0.0005

Names = dict[str, Any]


def random_games(count: int, plies: range) -> list[list[str]]:
    """Each has one move more than the ply, to be the move in question."""
    chance = random.Random(0)
    games: list[list[str]] = []
    while len(games) < count:
        length = chance.choice(plies) + 1
        moves = list(random_moves(cshogi.Board(), length, chance))
        if len(moves) == length:
            games.append([cshogi.move_to_usi(move) for move in moves])
    return games


def common_names(library: str) -> Names:
    if library == "cshogi":
        modules = [cshogi_dlshogi, cshogi]
    else:
        parts = ["dlshogi"] * (library == "kifune") + ["core", "types", "numpy", "policy"]
        modules = [import_module(f"{PACKAGES[library]}.{p}") for p in [*parts, "initial_positions"]]
    names = {name: getattr(module, name) for module in modules for name in dir(module)}
    hcpe, psv = np.zeros(1, names["HuffmanCodedPosAndEval"]), np.zeros(1, names["PackedSfenValue"])
    return names | {
        "scratch": names["Board"](),
        "hcp_out": np.zeros(1, names["HuffmanCodedPos"]),
        "psfen_out": np.zeros(1, names["PackedSfen"]),
        "hcpe_out": hcpe,
        "evals": hcpe["eval"],
        "best_moves": hcpe["bestMove16"],
        "results": hcpe["gameResult"],
        "psv_out": psv,
        "scores": psv["score"],
        "psv_moves": psv["move"],
        "psv_results": psv["game_result"],
        "first": np.zeros((62, 9, 9), np.float32),
        "second": np.zeros((57, 9, 9), np.float32),
    }


def case(library: str, lib: Names, moves: list[str]) -> Names:
    """The names that a statement may use for one position, in one library's own types."""
    *played, usi = moves
    game, board = "startpos moves " + " ".join(played), cshogi.Board()
    board.set_position(game)
    move, hcp, psfen = board.move_from_usi(usi), np.zeros(32, np.uint8), np.zeros(32, np.uint8)
    board.to_hcp(hcp)
    board.to_psfen(psfen)
    square, code = cshogi.move_to(move), cshogi.move16(move)
    piece = board.piece(cshogi.move_to(board.peek()))
    names = {"game": game, "usi": usi, "csa": cshogi.move_to_csa(move), "sfen": board.sfen()}
    names |= {"hcp": hcp, "psfen": psfen, "code": code, "psv_code": cshogi.move16_to_psv(code)}
    if library == "cshogi":
        names |= {"board": board, "move": move, "square": square, "color": board.turn}
        return names | {"piece": piece, "squares": board.pieces, "hands": board.pieces_in_hand}
    board, move = lib["parse_usi_position"](game), lib["Move"].from_usi(usi)
    report = lib["PositionState"]("4k4/9/9/9/9/9/9/9/9 b - 1").validate_all()
    return names | {
        "board": board,
        "move": move,
        "move32": board.move32_from_move(move),
        "apery": move.to_apery(),
        "wide": board.apery_move32_from_move(move),
        "move_type": move.move_type,
        "square": lib["Square"](square),
        "color": board.turn,
        "piece": lib["Piece"](piece),
        "kind": lib["Piece"](piece).piece_type,
        "pawn": lib["PieceType"].PAWN,
        "bits": board.pieces(),
        "spare_bits": lib["Bitboard"](),
        "hand": board.hand(board.turn),
        "state": board.to_position_state(),
        "spare_state": board.to_position_state(),
        "repetition": board.repetition_state(),
        "parts": lib["parse_usi_position_parts"](game),
        "report": report,
        "issue": report.issues[0],
    }


def timers(statement: str, common: Names, cases: list[Names]) -> list[Callable[[int], float]]:
    """For the statement and for its bare loop. All the names in the loop are local variables."""
    words = set(re.findall(r"(?<![.\w])\w+", statement))
    varying = sorted(words & cases[0].keys()) or ["usi"]
    fixed = "; ".join(f"{name} = common['{name}']" for name in words & common.keys() - {*varying})
    rows = [tuple(each[name] for name in varying) for each in cases]
    scope = {"common": common, "rows": rows if len(varying) > 1 else [row[0] for row in rows]}
    loop = f"for {', '.join(varying)} in rows: "
    return [
        timeit.Timer(loop + body, fixed, time.process_time, scope).timeit
        for body in (statement, "pass")
    ]


def race(call: Call, worlds: dict[str, tuple[Names, list[Names]]], rounds: int) -> dict[str, float]:
    theirs = call.statement if call.rsshogi == "" else call.rsshogi
    statements = zip(LIBRARIES, (call.statement, call.cshogi, theirs), strict=True)
    runs = {name: timers(text, *worlds[name]) for name, text in statements if text}
    # The first pass also warms the caches.
    passes = {name: 1 + int(SECONDS_A_ROUND / max(run(1), 1e-6)) for name, (run, _) in runs.items()}
    best = {name: [float("inf")] * 2 for name in runs}
    for _ in range(rounds):
        for name, pair in runs.items():
            best[name] = [
                min(t, run(passes[name])) for t, run in zip(best[name], pair, strict=True)
            ]
    found = {
        name: (whole - loop) * 1e9 / passes[name] / len(worlds[name][1])
        for name, (whole, loop) in best.items()
    }
    lead = min(found[name] for name in found if name != "kifune") / max(found["kifune"], 0.1)
    return {**{name: round(value, 1) for name, value in found.items()}, "lead": round(lead, 2)}


def measure(positions: int, rounds: int, only: str = "") -> dict[str, dict[str, dict[str, float]]]:
    """By statement, length of game and library."""
    calls = [call for group in GROUPS.values() for call in group if re.search(only, call.statement)]
    found: dict[str, dict[str, dict[str, float]]] = {call.statement: {} for call in calls}
    for length, plies in PLIES.items():
        games, worlds = random_games(positions, plies), {}
        for library in LIBRARIES:
            common = common_names(library)
            worlds[library] = common, [case(library, common, game) for game in games]
        for call in calls:
            found[call.statement][length] = race(call, worlds, rounds)
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--positions", type=int, default=100)
    parser.add_argument("--rounds", type=int, default=9)
    parser.add_argument("--only", default="", help="a regular expression for the statements")
    parser.add_argument("--json", action="store_true")
    args = parser.parse_args()
    found = measure(args.positions, args.rounds, args.only)
    if args.json:
        print(json.dumps(found, indent=2))
        return
    columns = [*LIBRARIES, "lead"]
    print("| Call |", " | ".join(f"{c}, {length}" for length in PLIES for c in columns), "|")
    print("|---|" + "--:|" * len(PLIES) * len(columns))
    for statement, lengths in found.items():
        cells = [str(times.get(column, "")) for times in lengths.values() for column in columns]
        print(f"| `{statement}` |", " | ".join(cells), "|")
    for length in PLIES:
        leads = {statement: lengths[length]["lead"] for statement, lengths in found.items()}
        mean, least = statistics.geometric_mean(leads.values()), min(leads.values())
        slower = [statement for statement, lead in leads.items() if lead < 1]
        print(f"\n{length}: {len(leads)} calls, geometric mean {mean:.2f}, least {least}", end="")
        print(f", slower than a peer: {slower}" if slower else "")


if __name__ == "__main__":
    main()
