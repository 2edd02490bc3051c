import copy
import pickle
import random

import numpy as np
import pytest
from kifune.shogi import core
from kifune.shogi import numpy as dtypes
from kifune.shogi.core import AperyMove, AperyMove32, Board, Color, GameResult, Move, Move32
from kifune.shogi.numpy import HuffmanCodedPos, HuffmanCodedPosAndEval, PackedSfen, PackedSfenValue

OPEN = "startpos moves 7g7f 3c3d"
CSHOGI_HCPE = np.dtype(
    [
        (n, "<i2" if n == "bestMove16" else HuffmanCodedPosAndEval[n])
        for n in HuffmanCodedPosAndEval.names
    ]
)
CSHOGI_PSV = np.dtype(
    [(n.replace("game_ply", "gamePly"), PackedSfenValue[n]) for n in PackedSfenValue.names]
)


def rsshogi_program(core, dtypes):
    """Uses each name that is promised to work as it does in rsshogi."""
    seen, chance, board, other = [], random.Random(1), core.Board(), core.Board(sfen=None)
    seen += [dtypes.HuffmanCodedPos, dtypes.HuffmanCodedPosAndEval]
    seen += [dtypes.PackedSfen, dtypes.PackedSfenValue]
    for ply in range(1, 200):
        seen.append(sorted(int(move) for move in board.legal_moves()))
        move32 = chance.choice(sorted(board.legal_moves_move32(), key=int))
        move = core.Move.from_usi(move32.to_usi())
        wide = move32.to_apery(board)
        moves = [
            move,
            move32,
            move.to_apery(),
            wide,
            move.to_apery().to_move(),
            wide.to_move32(board),
        ]
        moves += [board.apery_move32_from_move(move), board.apery_move32_from_move32(move32)]
        moves += [kind.from_usi(str(move)) for kind in (core.Move32, core.AperyMove)]
        seen += [(int(each), each.to_usi(), repr(each), each == int(each)) for each in moves]
        seen += [
            (int(kind), kind.to_usi())
            for kind in (wide.piece_type_before, wide.captured_piece_type)
        ]
        for best in [*moves, int(move.to_apery()), move.to_usi(), None]:
            seen.append(board.to_hcpe(best_move=best, score=-ply, game_result=ply % 3))
        data = np.zeros(1, dtypes.HuffmanCodedPosAndEval)
        seen += [board.to_hcpe(move, 5, "WHITE_WIN", out=data), data.tobytes()]
        for hcp in (board.to_hcp(), data, data[0], data[0]["hcp"]):
            other.set_hcp(hcp, game_ply=ply)
            seen.append(other.to_sfen())
        other.set_packed_sfen(board.to_packed_sfen())
        seen += [other.to_sfen(), board.to_psv(mv=move, score=7, game_result=0, game_ply=ply)]
        seen += [int(board.push_usi(move.to_usi())), int(board.pop()), board.apply_move(move)]
        other.set_sfen(board.to_sfen())
        seen += [other.to_sfen(), other.pop()]
        if not board.legal_moves():
            break
    return seen


def test_an_rsshogi_program_gives_the_same_values():
    theirs = [pytest.importorskip(f"rsshogi.{name}") for name in ("core", "numpy")]
    assert rsshogi_program(core, dtypes) == rsshogi_program(*theirs)


def test_moves_convert_between_the_four_codes():
    board, move = Board(OPEN), Move.from_usi("8h2b+")
    move32 = board.move32_from_move(move)
    wide = move32.to_apery(board)
    assert [int(m) for m in (move, move.to_apery(), move32, wide)] == [
        0xA30A,
        0x630A,
        0xDA30A,
        0x55630A,
    ]
    assert wide.piece_type_before == wide.captured_piece_type == core.PieceType.BISHOP
    assert (move.from_sq, move.to_sq, move.is_promotion(), move.is_drop()) == (70, 10, True, False)
    assert move in board.legal_moves() and move32 in set(board.legal_moves_move32())
    assert move != move.to_apery() and move != Move.from_usi("8h2b")
    for each in (move, move32, move.to_apery(), wide):
        assert pickle.loads(pickle.dumps(each)) == each
    for kind in (Move, Move32, AperyMove, AperyMove32):
        with pytest.raises(ValueError, match="not a move code"):
            kind(0xFFFF)
        with pytest.raises(ValueError, match="not a USI move"):
            kind.from_usi("K*5e")


@pytest.mark.parametrize(
    "duplicate", [copy.copy, copy.deepcopy, lambda b: pickle.loads(pickle.dumps(b))]
)
def test_a_copy_has_the_history_and_a_life_of_its_own(duplicate):
    board = Board("startpos moves" + " 2h3h 8b7b 3h2h 7b8b" * 3)
    twin = duplicate(board)
    assert twin.repetition() is GameResult.DRAW
    assert twin.pop().to_usi() == "7b8b"
    assert (twin.repetition(), twin.turn, twin.game_ply) == (None, Color.WHITE, 12)
    assert board.repetition() is GameResult.DRAW


def test_the_board_answers_questions_about_the_rules():
    assert Board().perft(4) == 719_731
    assert Board.from_handicap("二枚落ち").to_sfen().startswith("lnsgkgsnl/9/")
    problem = Board("4k4/9/4P4/9/9/9/9/9/9 b G 1")
    assert problem.hand_counts(Color.BLACK)["G"] == 1 and problem.is_legal_move("G*5b")
    problem.push_usi("G*5b")
    assert problem.is_in_check() and problem.is_mated()
    assert problem.piece_on(problem.last_move().to_sq) == core.Piece.from_usi("G")
    entered = Board("RB2K4/PPPPPPPP1/9/9/9/9/9/9/4k4 b RB 1")
    assert (entered.declaration(), entered.declaration(24)) == ("BLACK_WIN", "DRAW")
    assert Board().pop() is None


def test_psv_results_are_for_the_side_to_move():
    board = Board("startpos moves 7g7f")
    results = [-1, 0, 1, None, "BLACK_WIN", GameResult.WHITE_WIN]
    rows = np.frombuffer(b"".join(board.to_psv(game_result=r) for r in results), PackedSfenValue)
    assert rows["game_result"].tolist() == [-1, 0, 1, 0, -1, 1]
    assert set(rows["game_ply"]) == {2}


@pytest.mark.parametrize(
    ("hcpe", "psv"), [(HuffmanCodedPosAndEval, PackedSfenValue), (CSHOGI_HCPE, CSHOGI_PSV)]
)
def test_out_is_written_in_place_and_nowhere_else(hcpe, psv):
    board = Board(OPEN)
    for dtype, write in [(hcpe, board.to_hcpe), (psv, board.to_psv)]:
        expected, size = write("8h2b+", 5, 1), dtype.itemsize
        for pick in (
            lambda a: a[1:2],
            lambda a: a[1],
            lambda a: a[1:2].view(np.uint8),
            lambda a: a[1::5],
        ):
            array = np.zeros(3, dtype)
            assert write("8h2b+", np.int16(5), np.int8(1), out=pick(array)) is None
            assert array.tobytes() == bytes(size) + expected + bytes(size)
    data, buffer = np.zeros(2, hcpe), bytearray(64)
    board.to_hcp(data[0]["hcp"])
    board.to_hcp(data[1:])
    board.to_hcp(memoryview(buffer)[32:])
    assert data["hcp"].tobytes() == 2 * board.to_hcp() and buffer == bytes(32) + board.to_hcp()


def read_only(array):
    array.flags.writeable = False
    return array


MIXED = np.concatenate([np.zeros(1, HuffmanCodedPosAndEval), np.zeros(1, CSHOGI_HCPE)])
START_PSFEN = np.frombuffer(Board().to_packed_sfen(), PackedSfen)
REFUSED = [
    (lambda b: b.push_usi("7f7d"), ValueError, "cannot reach"),
    (lambda b: b.push_usi("2g2f+"), ValueError, "cannot promote"),
    (lambda b: b.apply_move(Move.from_usi("P*5e")), ValueError, "no pawn in hand"),
    (lambda b: b.apply_move(0x1E3B), TypeError, "not int"),
    (lambda b: b.apery_move32_from_move(Move.from_usi("5e5d")), ValueError, "no piece on 5e"),
    (lambda b: b.set_sfen("4k4/9/9/9/9/9/9/9/4K4 b 19P 1"), ValueError, "19 pawns"),
    (lambda b: b.set_hcp(bytes(32)), ValueError, "both kings"),
    (lambda b: b.set_packed_sfen(b"\xff" * 32), ValueError, "square 127"),
    (lambda b: b.set_hcp(bytes(16)), ValueError, "32 bytes, not 16"),
    (lambda b: b.set_hcp(np.zeros(16, np.uint8)), ValueError, "32 bytes, not 16"),
    (lambda b: b.set_hcp(START_PSFEN), TypeError, "HuffmanCodedPos"),
    (lambda b: b.set_hcp(np.zeros(0, HuffmanCodedPos)), TypeError, "found 0"),
    (lambda b: b.set_hcp(np.zeros(4)), TypeError, "float64"),
    (lambda b: b.set_hcp("x" * 32), TypeError, "not str"),
    (lambda b: b.to_hcp(bytearray(8)), ValueError, "32 bytes, not 8"),
    (lambda b: b.to_hcp(bytes(32)), TypeError, "read-only"),
    (lambda b: b.to_hcp(read_only(np.zeros(1, HuffmanCodedPos))), TypeError, "read-only"),
    (lambda b: b.to_hcp(read_only(np.zeros(1, HuffmanCodedPos))[0]), TypeError, "read-only"),
    (lambda b: b.to_hcp(np.zeros(32, np.uint8)[::-1]), TypeError, "contiguous"),
    (lambda b: b.to_hcp(np.zeros(32, object)), TypeError, "object"),
    (lambda b: b.to_hcp(np.zeros(1, [("hcp", "u1", 8)])), TypeError, "HuffmanCodedPos"),
    (lambda b: b.to_hcp(np.zeros(2, HuffmanCodedPos)), TypeError, "one row"),
    (lambda b: b.to_hcpe(game_result=0, out=MIXED[:1]), TypeError, "HuffmanCodedPosAndEval"),
    (lambda b: b.to_psv(out=np.zeros(1, PackedSfenValue.newbyteorder(">"))), TypeError, ">i2"),
    (lambda b: b.to_hcpe(), ValueError, "game_result is required"),
    (lambda b: b.to_hcpe(game_result=None), ValueError, "game_result is required"),
    (lambda b: b.to_hcpe(game_result=-1), ValueError, "not 0, 1 or 2"),
    (lambda b: b.to_psv(game_result=2), ValueError, "not 1, 0 or -1"),
    (lambda b: b.to_hcpe("7g7f", game_result=0), ValueError, "illegal"),
    (lambda b: b.to_hcpe(int(Move.from_usi("8h2b+")), 0, 0), ValueError, "move code of psv"),
    (lambda b: b.to_hcpe(1 << 16, 0, 0), ValueError, "16-bit"),
    (lambda b: b.to_hcpe(None, 40_000, 0), OverflowError, "score must be from"),
    (lambda b: Board("4k4/9/9/9/9/9/9/9/9 b - 1").to_hcp(), ValueError, "black has no king"),
    (lambda b: b.piece_on(core.Square.NONE), ValueError, "0 to 80, not 81"),
    (lambda b: b.piece_on("7g"), TypeError, "'str'"),
    (lambda b: b.king_square(2), ValueError, "0 for Black or 1 for White, not 2"),
    (lambda b: b.attackers_to(0, 0), TypeError, "needed a Bitboard, not int"),
    (lambda b: b.undo_move("7g7f"), ValueError, "not the last move"),
    (lambda b: b.apply_csa("-8384FU"), ValueError, "black's turn"),
    (lambda b: b.apply_csa("2726XX"), ValueError, "not a CSA move"),
    (lambda b: b.apply_move32(Move32(int(Move.from_usi("2g2f")) | 5 << 16)), ValueError, "another"),
    (lambda b: b.set_usi_position("startpos moves 7g7e"), ValueError, "move 1: 7g7e"),
    (
        lambda b: b.set_position_state(core.PositionState("P8/9/9/9/9/9/9/9/9 b -")),
        ValueError,
        "9a",
    ),
    (lambda b: b.set_hcp([0] * 31), ValueError, "32"),
    (lambda b: b.hand(0).sub(1), ValueError, "0 to 31 pawns, not -1"),
    (lambda b: b.to_svg(scale=float("nan")), ValueError, "above 0"),
    (lambda b: b.piece_on(), TypeError, r"piece_on\(\) needs the argument 'square'"),
    (lambda b: b.pop(1), TypeError, "up to 0 arguments, not 1"),
    (lambda b: b.apply_move(mv="2g2f"), TypeError, "does not take the argument 'mv'"),
    (lambda b: b.apply_move("2g2f", move="2g2f"), TypeError, "two values"),
    (lambda b: Board(sfen=None, other=1), TypeError, "'other'"),
    (lambda b: b.perft(10_000), ValueError, "up to 20"),
]


@pytest.mark.parametrize(("call", "error", "cause"), REFUSED)
def test_bad_input_is_refused_and_leaves_the_board_alone(call, error, cause):
    board = Board(OPEN)
    before = board.to_usi_position()
    with pytest.raises(error, match=cause):
        call(board)
    assert board.to_usi_position() == before


def test_dtypes_that_come_and_go_are_not_confused():
    board = Board(OPEN)
    for padding in range(1, 50):
        row = np.zeros(1, [("before", "u1", (padding,)), ("hcp", "u1", (32,))])
        board.to_hcp(row)
        assert row.tobytes() == bytes(padding) + board.to_hcp()
