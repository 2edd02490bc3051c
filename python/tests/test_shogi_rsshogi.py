"""Each member that rsshogi has too gives the same value, and the manual lists those that we lack."""

import copy
import importlib
import random
import re
from enum import Enum
from pathlib import Path
from types import MappingProxyType, SimpleNamespace

import kifune.shogi
import pytest

rsshogi = pytest.importorskip("rsshogi")

MANUAL = Path(__file__).resolve().parents[2] / "docs/shogi-porting.md"
SHARED = ["core", "types", "numpy", "policy", "initial_positions", "svg"]
STARTS = [
    "lnsgkgsnl/1r5b1/ppppppppp/9/9/9/PPPPPPPPP/1B5R1/LNSGKGSNL b - 1",
    "l6nl/5+P1gk/2np1S3/p1p4Pp/3P2Sp1/1PPb2P1P/P5GS1/R8/LN4bKL w RGgsn5p 41",
    "2sgkgs2/9/ppppppppp/9/9/9/PPPPPPPPP/1B5R1/LNSGKGSNL w - 1",
]


def public(thing):
    names = getattr(thing, "__all__", None) or vars(thing)
    return {name for name in names if not name.startswith("_")}


def members(package):
    """Such as `Board.pop` and `move_label`."""
    found = set()
    for module in (getattr(package, name) for name in SHARED):
        for name in public(module):
            thing = getattr(module, name)
            found |= {f"{name}.{each}" for each in public(thing)} if type(thing) is type else {name}
    return found


def plain(value):
    """Without the classes of either library, but with their names."""
    kind = type(value).__name__
    if isinstance(value, dict | MappingProxyType):
        return [(key, plain(item)) for key, item in value.items()]
    if isinstance(value, list | tuple):
        return kind, [plain(item) for item in value]
    if isinstance(value, type) and issubclass(value, Enum):
        return [(member.name, member.value) for member in value]
    if kind in ("Board", "PositionState"):
        return kind, value.to_sfen()
    if kind in ("MoveType", "RepetitionState"):
        return repr(value)
    return kind, int(value) if hasattr(value, "value") or kind == "Bitboard" else value


class Session:
    """Uses one library, and notes what each member gave."""

    def __init__(self, package):
        modules = [getattr(package, name) for name in SHARED]
        self.lib = SimpleNamespace(**{n: getattr(m, n) for m in modules for n in public(m)})
        self.seen, self.place = [], ""

    def ask(self, owner, names, *arguments, view=lambda value: value, **keywords):
        kind = owner if isinstance(owner, type) else type(owner)
        for name in names.split():
            value = getattr(owner, name)
            if callable(value) and not isinstance(value, type):
                value = value(*arguments, **keywords)
            member = name if owner is self.lib else f"{kind.__name__}.{name}"
            self.seen.append((member, plain(view(value)), self.place))
        return value

    def survey(self, thing, but=""):
        """Every member that takes no argument, apart from those named."""
        theirs = getattr(rsshogi.core, type(thing).__name__, None)
        names = public(theirs or getattr(rsshogi.types, type(thing).__name__)) - set(but.split())
        self.ask(thing, " ".join(sorted(names)) + " __repr__ __str__")


def use_types(s):
    lib = s.lib
    for kind, numbers, made in [
        (lib.Color, range(2), "from_usi"),
        (lib.PieceType, range(16), "from_usi"),
        (lib.Piece, [*range(15), *range(17, 31)], "from_usi from_color_type"),
        (lib.Square, range(81), "from_usi from_index from_file_rank"),
    ]:
        for value in map(kind, numbers):
            s.survey(value, but=made)
            s.seen.append(("", (hash(value), value == int(value), value != kind(1)), s.place))
            if str(value):
                s.ask(kind, "from_usi", str(value))
    for square in range(81):
        s.ask(lib.Square, "from_index", square)
        s.ask(lib.Square, "from_file_rank", *divmod(square, 9))
    for number in range(1, 15):
        s.ask(lib.Piece, "from_color_type", lib.Color(number % 2), lib.PieceType(number))
    for kind in (lib.MoveType, lib.RepetitionState):
        for name in sorted(filter(str.isupper, public(kind))):
            s.survey(getattr(kind, name))
    chance, hand = random.Random(1), lib.Hand()
    for number in range(1, 8):
        s.ask(hand, "add", lib.PieceType(number), 3)
        s.ask(hand, "sub", lib.PieceType(number), amount=1)
        s.ask(hand, "count", lib.PieceType(number))
        s.survey(hand, but="add sub count")
    for _ in range(50):
        square = lib.Square(chance.randrange(81))
        s.ask(lib.Bitboard, "from_square", square)
        bits = s.ask(lib.Bitboard, "from_parts", chance.getrandbits(64), chance.getrandbits(20))
        s.ask(bits, chance.choice(["test set test", "test clear test"]), square)
        s.survey(bits, but="from_parts from_square set clear test")


def use_modules(s):
    lib = s.lib
    s.ask(lib, "PackedSfen PackedSfenValue HuffmanCodedPos HuffmanCodedPosAndEval")
    s.ask(lib, "MOVE_LABEL_COUNT COMPACT_MOVE_LABEL_COUNT MOVE_LABEL_TO_COMPACT")
    s.ask(lib, "COMPACT_TO_MOVE_LABEL InitialPosition HANDICAP_TO_SFEN SFEN_TO_HANDICAP")
    for label in range(0, 1496, 7):
        s.ask(lib, "move_label_to_compact compact_move_label_to_move_label", label)
        s.ask(lib, "is_structurally_valid_move_label", label)
    for name in lib.HANDICAP_TO_SFEN:
        s.ask(lib, "sfen_to_handicap", s.ask(lib, "handicap_to_sfen", name))
    for text in ["startpos", "position startpos moves 7g7f 3c3d 8h2b+", "sfen " + STARTS[1]]:
        s.ask(lib, "normalize_usi_position parse_usi_position", text)
        parts = s.ask(lib, "parse_usi_position_parts", text, view=repr)
        s.ask(parts, "initial_sfen final_sfen moves move_usi to_dict")
    for sfen in [*STARTS, "9/9/9/9/9/9/9/9/9 b - 1", "PK2K4/P8/9/9/9/9/9/9/n8 b 19P3R5g 7"]:
        state = s.ask(lib.PositionState, "from_sfen", sfen)
        s.ask(state, "board hands ply side_to_move is_valid copy to_sfen")
        s.ask(state, "to_sfen", include_ply=False)
        report = s.ask(state, "validate_all", view=len)
        s.ask(report, "is_valid")
        issues = s.ask(report, "issues", view=len)
        for issue in sorted(issues, key=lambda issue: (issue.kind, str(issue.piece_type))):
            s.ask(issue, "kind color file_usi square piece_type count limit")
            # The wording is each library's own.
            s.ask(issue, "message", view=bool)
    state = lib.PositionState(STARTS[0])
    s.ask(state, "set_piece", lib.Square.from_usi("7g"), lib.Piece(0))
    hand = s.ask(state, "hand", lib.Color.WHITE)
    hand.add(lib.PieceType.PAWN, 1)
    s.ask(state, "set_hand", lib.Color.WHITE, hand)
    state.side_to_move, state.ply = lib.Color.WHITE, 9
    s.ask(state, "piece_on", lib.Square(60))
    s.ask(state, "validate copy")
    s.seen.append(("", (state == copy.copy(state), state == lib.PositionState()), s.place))


def by_value(moves):
    return sorted(moves, key=int)


def use_position(s, board, chance):
    lib = s.lib
    s.ask(board, "to_sfen to_sfen_flipped to_position_state copy turn game_ply last_move")
    s.ask(board, "to_hcp to_packed_sfen to_packed_sfen_flipped validate is_valid")
    s.ask(board, "pieces empties golds bishop_horse rook_dragon iter_pieces")
    s.ask(board, "is_in_check is_mated repetition_state is_repetition can_declare_win")
    s.ask(board, "legal_moves legal_moves_move32", view=by_value)
    s.ask(board, "pseudo_legal_moves pseudo_legal_moves_move32", view=by_value)
    s.ask(board, "validate_all", view=len)
    # Where there are several mates, either library may find any.
    s.ask(board, "solve_mate_in_one", view=bool)
    s.ask(board, "evaluate_declaration", view=lambda found: found["can_declare"])
    s.ask(board, "to_svg", view=lambda svg: str(svg).startswith("<svg "))
    # rsshogi pads an empty square on one side only, and writes counts above ten in digits.
    s.ask(board, "to_csa", view=lambda text: text.replace(" ", ""))
    s.ask(board, "to_bod", view=lambda text: re.sub("歩(十.|1.)|[左右直上寄引]", "", text))
    colour, kind = lib.Color(chance.randrange(2)), lib.PieceType(chance.randrange(16))
    square, occupied = lib.Square(chance.randrange(81)), board.pieces_by_color(colour)
    s.ask(board, "hand hand_counts king_square pieces_by_color", colour)
    s.ask(board, "piece_on is_square_empty", square)
    s.ask(board, "pieces_by_type", kind)
    s.ask(board, "pieces_for", kind, colour)
    s.ask(board, "attacks_by", colour, kind)
    s.ask(board, "attackers_to", square, occupied)
    s.ask(board, "attackers_to_color", colour, square, board.pieces())
    s.ask(board, "attackers_to_color_current", colour, square)
    s.ask(board, "is_attacked_by", square=square, by_color=colour)
    for move in board.pseudo_legal_moves_move32():
        if not board.is_legal_move32(move):
            s.seen.append(("", board.is_legal_move(move.to_move()), s.place))
    other = lib.Board()
    for name, source in [
        ("set_sfen", board.to_sfen()),
        ("set_usi_position", "position sfen " + board.to_sfen()),
        ("set_position_state", board.to_position_state()),
        ("set_hcp", list(board.to_hcp())),
    ]:
        s.ask(other, name, source)
        # The numbers differ, but equal positions have equal ones.
        s.ask(other, "zobrist_hash", view=lambda key: key == board.zobrist_hash())
        s.ask(other, "to_sfen reset to_sfen")
    s.ask(other, "set_packed_sfen", board.to_packed_sfen())
    s.ask(other, "to_hcp")


def use_move(s, board, move32):
    lib, usi = s.lib, move32.to_usi()
    move, apery = s.ask(lib.Move, "from_usi", usi), s.ask(lib.AperyMove, "from_usi", usi)
    s.ask(lib.Move32, "from_usi", usi)
    wide = s.ask(move32, "to_apery", board)
    # For a drop rsshogi gives a square that means nothing.
    but = "from_usi to_ki2 to_move32" + " from_sq" * move.is_drop()
    for each in (move, move32, apery, wide):
        s.survey(each, but + " to_apery" * (each is move32))
        s.seen.append(("", (hash(each), each == type(each)(int(each)), each == 0), s.place))
    s.ask(wide, "to_move32", board)
    s.ask(move, "to_ki2", board)
    s.ask(move32, "to_ki2", board)
    s.ask(board, "is_legal_move move32_from_move apery_move32_from_move", move)
    s.ask(board, "is_legal_move32 apery_move32_from_move32", move32)
    s.ask(board, "move_from_csa", move32.to_csa())
    s.ask(board, "to_hcpe", move, score=-5, game_result="WHITE_WIN")
    s.ask(board, "to_psv", mv=move, score=7, game_result=0)
    for each in (move, move32, int(move)):
        s.ask(lib, "to_move", each)
        s.ask(lib, "move_label compact_move_label", each, board.turn)
    for names, given in [
        ("apply_move undo_move push_move", move),
        ("apply_move32 undo_move32 push_move32", move32),
        ("apply_usi", usi),
        ("push_usi", usi),
        ("push_usi_with_delta", usi),
        ("apply_csa", move32.to_csa()[1:]),
    ]:
        s.ask(board, names, given)
        s.ask(board, "to_sfen pop")


def use_games(s):
    chance = random.Random(2)
    for start in STARTS * 2:
        board = s.lib.Board(start)
        for _ in range(150):
            s.place = board.to_sfen()
            use_position(s, board, chance)
            if board.is_mated():
                break
            move = chance.choice(by_value(board.legal_moves_move32()))
            use_move(s, board, move)
            board.apply_move32(move)


def use_repetitions(s):
    """Games in one corner, where positions come back with the same hands and with others."""
    chance, states = random.Random(3), set()
    for start in ["7lk/7p1/9/9/9/9/9/9/K8 b 2P2p 1", "8k/9/7R1/9/9/9/9/9/K8 b P 1"] * 20:
        board, played = s.lib.Board(start), []
        for _ in range(80):
            near = [m for m in by_value(board.legal_moves()) if m.to_sq.to_usi() in CORNERS]
            near = [move for move in near if not move.is_promotion()]
            if not near:
                break
            is_routine = len(played) >= 4 and played[-4] in near and chance.random() < 0.8
            played.append(played[-4] if is_routine else chance.choice(near))
            board.apply_move(played[-1])
            s.place = f"{start} moves {' '.join(map(str, played))}"
            states.add(str(s.ask(board, "repetition_state")))
            s.ask(board, "is_repetition", chance.randrange(5))
    for start in ("", "9i9h 5a4a 9h9i 4a5a "):
        board = s.lib.Board("4k4/9/9/9/9/9/9/9/K2R5 b - 1")
        for usi in (start + "6i5i 5a6a 5i6i 6a5a " * 5).split():
            board.apply_usi(usi)
            states.add(str(s.ask(board, "repetition_state")))
    assert len(states) == 6


CORNERS = {"1a", "1b", "1c", "2a", "2b", "2c", "9i", "9h", "8i"}


def test_every_shared_member_gives_the_same_values():
    ours, theirs = Session(kifune.shogi), Session(rsshogi)
    for session in (ours, theirs):
        for use in (use_types, use_modules, use_games, use_repetitions):
            use(session)
    different = {}
    for our, their in zip(ours.seen, theirs.seen, strict=True):
        if our != their:
            different.setdefault(our[0], (our[1], their[1], our[2]))
    assert not different
    assert members(rsshogi) & members(kifune.shogi) <= {member for member, *_ in ours.seen}


def test_the_manual_lists_exactly_what_is_left_out():
    section = MANUAL.read_text("utf-8").split("### Left out")[1].split("\n#")[0]
    listed = set(re.findall(r"^\| `rsshogi\.([\w.]+)`", section, re.MULTILINE))
    modules = {name for name in public(rsshogi) if not hasattr(kifune.shogi, name)}
    assert listed == modules | members(rsshogi) - members(kifune.shogi)
    for name in SHARED:
        assert public(getattr(rsshogi, name)) <= public(
            importlib.import_module(f"kifune.shogi.{name}")
        )
