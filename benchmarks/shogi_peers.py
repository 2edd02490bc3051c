"""cshogi and rsshogi, which install from PyPI, and random games written out by them."""

import random
from collections.abc import Iterator
from importlib import import_module
from typing import Any

# By name, so that checking the types does not need them installed.
cshogi: Any = import_module("cshogi")
cshogi_csa: Any = import_module("cshogi.CSA")
cshogi_kif: Any = import_module("cshogi.KIF")
cshogi_dlshogi: Any = import_module("cshogi.dlshogi")
rsshogi: Any = import_module("rsshogi.core")
rsshogi_numpy: Any = import_module("rsshogi.numpy")
rsshogi_record: Any = import_module("rsshogi.record")


def random_moves(board: Any, length: int, chance: random.Random) -> Iterator[int]:
    """Yields each move before it is played on the cshogi board."""
    for _ in range(length):
        moves = list(board.legal_moves)
        if not moves:
            return
        move = chance.choice(moves)
        yield move
        board.push(move)


def csa_text(moves: list[int], evals: list[int]) -> str:
    lines = ["V2.2", "N+black", "N-white", "PI", "+"]
    for index, (move, value) in enumerate(zip(moves, evals, strict=True)):
        lines += ["+-"[index % 2] + cshogi.move_to_csa(move), "T1", f"'** {value}"]
    return "\n".join([*lines, "%TORYO", ""])


def kif_text(moves: list[int], evals: list[int]) -> str:
    lines = ["手合割：平手", "先手：black", "後手：white", "手数----指手---------消費時間--"]
    for index, (move, value) in enumerate(zip(moves, evals, strict=True)):
        written = cshogi_kif.move_to_kif(move, moves[index - 1] if index else None)
        lines += [f"{index + 1:>4} {written}   ( 0:01/00:00:01)", f"**評価値={value}"]
    winner = "先手" if len(moves) % 2 else "後手"
    lines += [f"{len(moves) + 1:>4} 投了   ( 0:01/00:00:01)", f"まで{len(moves)}手で{winner}の勝ち"]
    return "\n".join([*lines, ""])


def ki2_text(moves: list[int]) -> str:
    board, words = rsshogi.Board(), []
    for move in moves:
        plain = rsshogi.Move.from_usi(cshogi.move_to_usi(move))
        words.append(plain.to_ki2(board))
        board.apply_move(plain)
    return " ".join(words) + "\n"
