"""Microseconds for every public call of kifune.gomoku, .hex and .records, in short and long games.

Searches get the smallest limit, so that what is timed is the cost of asking.
"""

import argparse
import itertools
import pickle
import random
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any, TypeAlias, TypeVar

from gomocup import print_figures
from kifune import gomoku, hex, records

Calls: TypeAlias = dict[str, Callable[[], object]]
Board = TypeVar("Board", gomoku.Board, hex.Board)

PLIES = {"short": 4, "long": 80}
ROUNDS = 5


def played(board: Board, plies: int) -> Board:
    """Random moves that make nothing of note, so that the game stays open."""
    choose = random.Random(plies).choice
    loud = ("five", "four", "three", "connects")
    while len(board.moves) < plies:
        move = choose(board.legal_moves())
        if not any(word in board.explain(move).name for word in loud):
            board.push(move)
    return board


def members(owner: object, *names: str) -> Calls:
    """Properties, and methods without arguments."""

    def use(name: str) -> Callable[[], object]:
        member = getattr(owner, name)
        return member if callable(member) else partial(getattr, owner, name)

    return {f"{type(owner).__name__}.{name}": use(name) for name in names}


def board_calls(board: Board, new: Callable[..., Board]) -> Calls:
    moves, move, twin = board.moves, board.legal_moves()[0], board.copy()
    action = board.action(move)

    def push_and_pop(played: str | int) -> str:
        twin.push(played)
        return twin.pop()

    return {
        **members(board, "shape", "moves", "to_move", "outcome", "canonical_key", "copy"),
        **members(board, "legal_moves", "legal_mask", "stones", "planes"),
        **members(board, "legal_actions", "action_mask", "observation"),
        "Board": lambda: new(moves),
        "Board.from_stones": lambda: board.from_stones(moves[::2], moves[1::2], "black"),
        "Board.push, Board.pop": lambda: push_and_pop(move),
        "Board.push, Board.pop, by action": lambda: push_and_pop(action),
        "Board.action": lambda: board.action(move),
        "Board.move": lambda: board.move(action),
        "Board.explain": lambda: board.explain(move),
        "==": lambda: board == twin,
        "hash": lambda: hash(board),
        "str": lambda: str(board),
        "pickle and back": lambda: pickle.loads(pickle.dumps(board)),
    }


def engine_calls(engine: Any, board: Board, **limit: int) -> Calls:
    move, skip = board.legal_moves()[0], len(board.moves) - 1
    return {
        "Engine": type(engine),
        "Engine.clear": engine.clear,
        "Engine.evaluate": lambda: engine.evaluate(board),
        "Engine.evaluate, 16 boards": lambda: engine.evaluate([board] * 16),
        "Engine.search": lambda: engine.search(board, **limit),
        "Engine.why_not": lambda: engine.why_not(board, move, **limit),
        "Engine.review, one move": lambda: engine.review(board, skip=skip, **limit),
    }


def gomoku_calls(rule: str, plies: int) -> Calls:
    board, engine = played(gomoku.Board(rule=rule), plies), gomoku.Engine()
    four_stones = gomoku.Board(board.moves[:4], rule=rule)
    return {
        **board_calls(board, partial(gomoku.Board, rule=rule)),
        **members(board, "rule", "opening", "forbidden"),
        **engine_calls(engine, board, nodes=1),
        **members(engine, "network"),
        "Engine.solve": lambda: engine.solve(board, nodes=1),
        "Engine.defences": lambda: engine.defences(board, nodes=1),
        "Engine.balance": lambda: engine.balance(board, nodes=1),
        "Engine.fifth_moves": lambda: engine.fifth_moves(four_stones, 2, nodes=1),
        "solve": lambda: gomoku.solve(board, nodes=1),
    }


def opening_calls(plies: int) -> Calls:
    steps = ["h8", "keep", "h9", "keep", "i10", "keep", "g9", "offer_ten", "offer:a1"][:plies]
    state, engine = gomoku.OpeningState("taraguchi10", steps), gomoku.Engine()
    return {
        **members(state, "opening", "rule", "task", "seat", "colour", "black", "steps", "offers"),
        **members(state, "offer_count", "legal_steps", "board"),
        "OpeningState, OpeningState.play": lambda: gomoku.OpeningState("taraguchi10").play(steps),
        "Engine.open": lambda: engine.open(state, nodes=1, seed=0),
    }


def hex_calls(plies: int) -> Calls:
    board = played(hex.Board(), plies)
    return {
        **board_calls(board, hex.Board),
        **members(board, "winning_chain", "assess"),
        **engine_calls(hex.Engine(), board, iterations=1),
        "Board.connections": lambda: board.connections("black"),
        "solve": lambda: hex.solve(board, nodes=1),
    }


def record_calls(board: Board, folder: Path) -> Calls:
    record = records.Record(board, black="Black", white="White")
    node, data, move = record.main_line()[-1], records.dumps(record).data, board.legal_moves()[0]
    folder = Path(tempfile.mkdtemp(dir=folder))
    paths: Iterator[Path] = (folder / f"{number}.sgf" for number in itertools.count())
    source, parent = next(paths), records.Record(board).main_line()[-1]
    source.write_bytes(data)
    return {
        **members(record, "game", "shape", "rule", "imposed_moves", "opening", "root"),
        **members(record, "main_line", "board"),
        **members(node, "move", "colour", "parent", "children", "comment", "labels"),
        **members(node, "properties", "seconds", "board"),
        "Record": lambda: records.Record(board),
        "Node.annotate": lambda: node.annotate("a comment", labels={move: "A"}),
        "Node.add": lambda: parent.add(move),
        "read": lambda: records.read(data),
        "dumps": lambda: records.dumps(record),
        "write": lambda: records.write(record, next(paths)),
        "convert": lambda: records.convert(source, next(paths)),
    }


def groups(plies: int, folder: Path) -> dict[str, Calls]:
    return {
        "freestyle": gomoku_calls("freestyle", plies),
        "renju": gomoku_calls("renju", plies),
        "openings": opening_calls(plies),
        "hex": hex_calls(plies),
        "renju records": record_calls(played(gomoku.Board(rule="renju"), plies), folder),
        "hex records": record_calls(played(hex.Board(), plies), folder),
    }


def microseconds(call: Callable[[], object], seconds: float) -> float:
    """Processor time, of all threads, in the best of a few rounds."""

    def each(repeats: int) -> float:
        start = time.process_time()
        for _ in range(repeats):
            call()
        return (time.process_time() - start) / repeats

    call()
    repeats = 1 + int(seconds / ROUNDS / max(each(1), 1e-7))
    return round(1e6 * min(each(repeats) for _ in range(ROUNDS)), 2)


def measure(args: argparse.Namespace) -> dict[str, object]:
    found: dict[str, dict[str, float]] = {}
    with tempfile.TemporaryDirectory() as folder:
        for length, plies in PLIES.items():
            for group, calls in groups(plies, Path(folder)).items():
                for name, call in calls.items():
                    if args.only in (label := f"{group}: {name}"):
                        found.setdefault(label, {})[length] = microseconds(call, args.seconds)
    return dict(sorted(found.items(), key=lambda item: -max(item[1].values())))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", default="", help="time the calls whose names have this text")
    parser.add_argument("--seconds", type=float, default=0.02, help="for each call")
    print_figures(lambda: measure(parser.parse_args()))


if __name__ == "__main__":
    main()
