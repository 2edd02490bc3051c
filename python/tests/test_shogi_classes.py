"""The shogi classes do not go through pyo3, so what it would guarantee is checked here."""

import ast
import copy
import gc
import inspect
import json
import pickle
import sys
from pathlib import Path

import numpy as np
import pytest
from kifune.shogi import _native
from kifune.shogi.core import AperyMove32, Board, Move, Move32, PositionState
from kifune.shogi.numpy import HuffmanCodedPosAndEval
from kifune.shogi.types import (
    Bitboard,
    Color,
    Hand,
    MoveType,
    Piece,
    PieceType,
    RepetitionState,
    Square,
)

CLASSES = [thing for thing in vars(_native).values() if isinstance(thing, type)]


def test_sides_pieces_and_squares_are_ints():
    board = Board("startpos moves 7g7f")
    square = board.last_move().to_sq
    assert (1 - board.turn, divmod(square, 9), "bw"[board.turn]) == (0, (6, 5), "w")
    assert json.dumps([board.turn, square, board.piece_on(square)]) == "[1, 59, 1]"
    assert np.array(board.squares()).sum() == sum(piece for _, piece in board.iter_pieces())
    assert board.piece_on(np.int64(59)) is Piece(1) and {59: "x"}[square] == "x"
    assert (board.turn.name, PieceType.HORSE.name, f"{square}") == ("WHITE", "HORSE", "7f")
    # So that `while square := bits.pop_lsb()` does not stop at 1a.
    assert Square(0) and not Piece(0) and not Color.BLACK


def test_values_survive_pickling_and_copying():
    board = Board("l6nl/5+P1gk/2np1S3/p1p4Pp/3P2Sp1/1PPb2P1P/P5GS1/R8/LN4bKL w GR5pnsg 1")
    for value in [Color.WHITE, PieceType.ROOK, Piece(30), Square.NONE, MoveType.DROP]:
        assert pickle.loads(pickle.dumps(value)) is copy.deepcopy(value) is value
    assert pickle.loads(pickle.dumps(RepetitionState.DRAW)) is RepetitionState.DRAW
    for value in [board.pieces(), board.hand(1), board.to_position_state()]:
        twin = pickle.loads(pickle.dumps(value))
        assert twin == value == copy.copy(value) and twin != type(value)()
        with pytest.raises(TypeError, match="unhashable"):
            hash(value)


@pytest.mark.parametrize("kind", CLASSES)
def test_no_object_can_be_made_behind_a_constructor(kind):
    for attempt in (
        lambda: type("Child", (kind,), {}),
        lambda: object.__new__(kind),
        lambda: int.__new__(kind, 10**100),
        lambda: setattr(Hand() if kind is not Hand else Bitboard(), "__class__", kind),
    ):
        with pytest.raises(TypeError):
            attempt()


def test_members_refuse_other_receivers_and_writes():
    for attempt in (lambda: Board.pop(Move(0)), lambda: Board.turn.__get__(Hand())):
        with pytest.raises(TypeError):
            attempt()
    for attempt in (lambda: setattr(Board(), "turn", 1), lambda: delattr(PositionState(), "ply")):
        with pytest.raises(AttributeError):
            attempt()
    for kind, code in [(Move, -1), (Move32, 15 << 16), (Move32, 1 << 21), (AperyMove32, 1 << 24)]:
        with pytest.raises(ValueError, match="not a move code"):
            kind(code)


def test_a_board_cannot_be_changed_from_inside_its_own_call():
    board = Board()

    class Meddler:
        def __index__(self):
            return int(board.push_usi("7g7f"))

    with pytest.raises(RuntimeError, match="in use"):
        board.to_hcpe(None, 0, Meddler())
    assert board.game_ply == 1


def test_calls_neither_leak_nor_lose_references():
    move, data = Move.from_usi("8h2b+"), np.zeros(1, HuffmanCodedPosAndEval)

    def work():
        board = Board(sfen="startpos moves 7g7f 3c3d")
        board.to_hcpe(best_move=move, game_result=1, out=data[["hcp", *data.dtype.names[1:]]])
        board.push_usi_with_delta(move.to_usi())
        board.hand_counts(0), board.iter_pieces(), board.legal_moves_move32(), board.copy().pop()
        board.pieces().packed, board.pieces().parts, board.to_position_state().hands
        board.set_hcp(data[0], game_ply=10**6)
        with pytest.raises(ValueError):
            board.apply_usi("7g7e")

    def counts():
        gc.collect()
        shared = [move, move.to_usi(), Color.WHITE, Piece(13), Board, Bitboard, data]
        return [sys.getrefcount(each) for each in shared], sys.getallocatedblocks()

    for _ in range(50):
        work()
    references, blocks = counts()
    for _ in range(1000):
        work()
    assert counts()[0] == references and counts()[1] < blocks + 300


def test_the_stubs_have_every_member_with_its_parameters():
    tree = ast.parse(Path(_native.__file__).with_suffix(".pyi").read_text("utf-8"))
    stubs = {node.name: node for node in tree.body if isinstance(node, ast.ClassDef)}
    for kind in CLASSES:
        stub = stubs[kind.__name__]
        body = stub.body + [
            n for base in stub.bases if base.id in stubs for n in stubs[base.id].body
        ]
        nodes = {
            getattr(node, "name", None) or node.target.id: node
            for node in body
            if not isinstance(node, ast.Expr)
        }
        public = {name for name in vars(kind) if name[0] != "_"}
        assert public == {name for name in nodes if name[0] != "_"}, kind
        for name in filter(lambda name: inspect.isroutine(getattr(kind, name)), public):
            written = [each.arg for each in nodes[name].args.args if each.arg != "cls"]
            assert list(inspect.signature(getattr(kind, name)).parameters) == written, name
