import copy
import pickle
import random

import numpy as np
import pytest
from kifune import gomoku, hex

BOARDS = {
    "renju": lambda: gomoku.Board(rule="renju", size=7),
    "set-up": lambda: gomoku.Board.from_stones("a1 b2 c3", [], "white", rule="caro5", size=6),
    "hex": lambda: hex.Board(size=(4, 6), swap=True),
    "hex with swap": lambda: hex.Board("b1 swap", size=5, swap=True),
}


@pytest.mark.parametrize("make", BOARDS.values(), ids=BOARDS)
def test_arrays_copies_and_take_backs_agree_through_a_random_game(make):
    board, choose, seen = make(), random.Random(1).choice, []
    while board.outcome is None:
        names = [name for name in board.legal_moves() if not name.startswith("swap")]
        points = np.argwhere(board.legal_mask())
        assert names == [f"{chr(ord('a') + column)}{row + 1}" for row, column in points]
        assert (board.planes().argmax(0) == (board.stones() + 2) % 3).all()
        assert (board.planes().sum(0) == 1).all()
        for twin in (board.copy(), copy.copy(board), pickle.loads(pickle.dumps(board))):
            assert (str(twin), twin.to_move) == (str(board), board.to_move)
            twin.push(names[0])
        seen.append(str(board))
        point, mover = tuple(choose(points)), board.to_move
        board.push(point)
        assert board.stones()[point] == {"black": 1, "white": 2}[mover]
    assert board.legal_moves() == []
    assert not board.legal_mask().any()
    for diagram in reversed(seen):
        board.pop()
        assert str(board) == diagram


def test_a_forbidden_point_is_named_left_out_and_loses():
    board = gomoku.Board("g8 a1 i8 a3 h7 a5 h9 a7", rule="renju")
    assert board.forbidden() == {"h8": "double_three"}
    assert "h8" not in board.legal_moves()
    assert board.explain("f8").name == "open_three"
    board.push("H8")
    assert board.outcome == "white"


def test_a_hex_win_has_its_chain():
    board = hex.Board("b2 a1 b1 a2", size=3)
    assert board.explain("b3").name == "connects"
    board.push("b3")
    assert (board.outcome, board.winning_chain()) == ("black", ["b1", "b2", "b3"])


@pytest.mark.parametrize("game", [gomoku, hex])
@pytest.mark.parametrize(
    ("move", "kind", "message"),
    [
        ("c3", ValueError, "move 2: c3 is"),
        ("p16", ValueError, "p16 is o"),
        ("a1 a2", ValueError, "one move"),
        ("", ValueError, "one move"),
        ("swap", ValueError, "swap"),
        ((-1, 0), ValueError, "row -1"),
        ((0.5, 1), TypeError, "row, column"),
        (7, TypeError, "row, column"),
    ],
)
def test_a_bad_move_is_explained_and_changes_nothing(game, move, kind, message):
    board = game.Board("c3")
    with pytest.raises(kind, match=message):
        board.push(move)
    assert board.pop() == "c3"
    with pytest.raises(IndexError):
        board.pop()


def test_a_bad_board_is_explained():
    cases = {
        "unknown rule": lambda: gomoku.Board(rule="go"),
        "from 5 to 22": lambda: gomoku.Board(size=-3),
        "from 2 to 19": lambda: hex.Board(size=(5, 20)),
        "unknown colour": lambda: hex.Board.from_stones("a1", "", "green"),
        "white stones: a1 is already taken": lambda: gomoku.Board.from_stones("a1", "a1", "black"),
    }
    for message, make in cases.items():
        with pytest.raises(ValueError, match=message):
            make()
