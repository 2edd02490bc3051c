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
        (7.0, TypeError, "row, column"),
        (True, TypeError, "or an action"),
        (-1, ValueError, "action -1 is not from 0 to"),
        (226, ValueError, "action 226 is not from 0 to"),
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


@pytest.mark.parametrize("make", BOARDS.values(), ids=BOARDS)
def test_every_form_of_a_move_plays_alike(make):
    board, choose = make(), random.Random(2).choice
    while board.outcome is None:
        actions = board.legal_actions()
        assert actions == np.flatnonzero(board.action_mask()).tolist()
        assert [board.move(action) for action in actions] == board.legal_moves()
        assert [board.action(move) for move in board.legal_moves()] == actions
        own = board.stones() == {"black": 1, "white": 2}[board.to_move]
        assert (board.observation()[:2] == [own, (board.stones() > 0) & ~own]).all()
        action = choose(actions)
        name = board.move(action)
        forms = [np.int16(action), np.array(action), name, f" {name.upper()}"]
        if action < board.legal_mask().size:
            forms += [divmod(action, board.shape[1]), np.array(divmod(action, board.shape[1]))]
        twins = [board.copy() for _ in forms]
        board.push(action)
        for twin, form in zip(twins, forms, strict=True):
            assert twin != board
            twin.push(form)
            assert (twin, twin.moves) == (board, board.moves)


def test_actions_serve_wherever_a_move_does():
    board, engine = gomoku.Board([112, 0]), gomoku.Engine(hash_mb=1)
    assert board.moves == ["h8", "a1"]
    assert board == gomoku.Board.from_stones([112], np.array([0]), "black")
    assert board.explain(113) == board.explain("i8")
    assert engine.search(board, nodes=10, exclude=range(1, 224)).best == "o15"
    assert engine.why_not(board, 224, nodes=10).line.move == "o15"
    assert hex.Board([1, 9], size=3, swap=True).moves == ["b1", "swap-pieces"]
    rhombus, others = hex.Board(size=3), range(1, 9)
    assert hex.Engine(memory_mb=16).search(rhombus, iterations=5, exclude=others).best == "a1"
    assert (board.action("pass"), board.move(225)) == (225, "pass")
    with pytest.raises(TypeError, match="one .row, column. or two actions"):
        engine.search(board, nodes=1, exclude=(7, 8))
    with pytest.raises(ValueError, match="p1 is outside"):
        board.action("p1")
    with pytest.raises(ValueError, match="swap-sides has no action"):
        hex.Board().action("swap-sides")


def test_boards_are_equal_when_the_same_games_can_follow():
    assert len({gomoku.Board("h8 a1 i8"), gomoku.Board("i8 a1 h8")}) == 1
    assert len({hex.Board("a1 b1 c1", swap=True), hex.Board("c1 b1 a1")}) == 1
    different = [
        gomoku.Board("a1", size=11),
        gomoku.Board("a1"),
        gomoku.Board("a1", rule="standard"),
        gomoku.Board("a1 pass"),
        gomoku.Board("a1 pass pass"),
        gomoku.Board.from_stones("a1", "", "black"),
        gomoku.Board("a2"),
        hex.Board("a1"),
        hex.Board("a1", swap=True),
        hex.Board("a1", size=(11, 12)),
        "a1",
    ]
    assert [different.count(board) for board in different] == [1] * len(different)
    assert len(set(different)) == len(different)


def test_a_canonical_key_is_shared_by_images_alone():
    assert gomoku.Board("h8 h9 i10").canonical_key == gomoku.Board("j7 i8 h8").canonical_key
    assert gomoku.Board("h8 h9").canonical_key != gomoku.Board("h8 i9").canonical_key
    keys = [hex.Board([action], size=(3, 4)).canonical_key for action in range(12)]
    assert (keys, len(set(keys))) == (keys[::-1], 6)
    assert hex.Board("a1", size=(3, 4), swap=True).canonical_key not in keys
