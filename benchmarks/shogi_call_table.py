"""Every shogi call that Kifune shares with cshogi or rsshogi, as statements to time.

Each has the statement for Kifune, which rsshogi takes too, and cshogi's or None. The names in them
are those of `shogi_calls.case`. A call that changes something is timed with the one that undoes it.
"""

from typing import NamedTuple


class Call(NamedTuple):
    statement: str
    cshogi: str | None = None
    rsshogi: str | None = ""
    """Where it differs from Kifune's; None if rsshogi has no such call."""


def _each(receiver: str, members: str) -> list[Call]:
    return [Call(f"{receiver}.{member}") for member in members.split()]


_HCPE_FIELDS = "evals[0] = 30; best_moves[0] = move & 0xffff; results[0] = 1"
_PSV_FIELDS = "scores[0] = 30; psv_moves[0] = move16_to_psv(move & 0xffff); psv_results[0] = 0"
_MOVE = (
    "to_usi() is_drop() is_promotion() is_normal() from_sq to_sq dropped_piece_type move_type value"
)

BOARDS = [
    Call("Board()", "Board()"),
    Call("Board(sfen)", "Board(sfen)"),
    Call("board.copy()", "board.copy()"),
    Call("scratch.reset()", "scratch.reset()"),
    Call("scratch.set_sfen(sfen)", "scratch.set_sfen(sfen)"),
    Call("scratch.set_usi_position(game)", "scratch.set_position(game)"),
    Call("scratch.set_position_state(state)", "scratch.set_pieces(squares, hands)"),
    Call("board.to_sfen()", "board.sfen()"),
    Call("board.to_sfen_flipped()", "rotate_sfen(sfen)"),
    Call("board.to_csa()", "board.csa_pos()"),
    Call("board.to_bod()", "board.to_bod()"),
    Call("str(board.to_svg())", "board.to_svg()"),
    Call("board.is_valid()", "board.is_ok()"),
    *_each("board", "to_position_state() validate() validate_all()"),
    Call("parse_usi_position(game)"),
    Call("parse_usi_position_parts(game)"),
    Call("normalize_usi_position(game)"),
    # Pieces
    Call("board.turn", "board.turn"),
    Call("board.game_ply", "board.move_number"),
    Call("board.piece_on(square)", "board.piece(square)"),
    Call("board.piece_on(square).piece_type", "board.piece_type(square)"),
    Call("board.is_square_empty(square)", "not board.piece(square)"),
    Call("board.squares()", "board.pieces", "board.to_position_state().board"),
    Call("board.king_square(color)", "board.king_square(color)"),
    Call("board.hand_counts(color)", "board.pieces_in_hand[color]"),
    *_each("board", "iter_pieces() hand(color) pieces() empties() golds() bishop_horse()"),
    *_each("board", "rook_dragon() pieces_by_type(kind) pieces_by_color(color)"),
    *_each("board", "pieces_for(kind,color) attacks_by(color,kind) attackers_to(square,bits)"),
    *_each("board", "attackers_to_color(color,square,bits) is_attacked_by(square,color)"),
    Call("board.attackers_to_color_current(color,square)"),
    # Rules
    Call("board.legal_moves()", "list(board.legal_moves)"),
    Call("board.legal_moves_move32()", "list(board.legal_moves)"),
    Call("board.pseudo_legal_moves()", "list(board.pseudo_legal_moves)"),
    Call("board.pseudo_legal_moves_move32()", "list(board.pseudo_legal_moves)"),
    Call("board.is_legal_move(move)", "board.is_legal(move)"),
    Call("board.is_legal_move32(move32)", "board.is_legal(move)"),
    Call("board.is_in_check()", "board.is_check()"),
    Call("board.is_mated()", "board.is_game_over()"),
    Call("board.solve_mate_in_one()", "board.mate_move_in_1ply()"),
    Call("board.repetition()", "board.is_draw()", "board.is_repetition()"),
    Call("board.is_repetition()", "board.is_draw()"),
    Call("board.repetition_state()", "board.is_draw()"),
    Call("board.zobrist_hash()", "board.zobrist_hash()"),
    Call("board.can_declare_win()", "board.is_nyugyoku()"),
    Call("board.declaration()", "board.nyugyoku_result()", "board.can_declare_win()"),
    Call("board.evaluate_declaration()"),
    # Playing
    Call("board.push_move(move); board.pop()", "board.push(move); board.pop()"),
    Call("board.push_move32(move32); board.pop()", "board.push(move); board.pop()"),
    Call("board.apply_move(move); board.undo_move(move)", "board.push_move16(code); board.pop()"),
    Call("board.apply_move32(move32); board.undo_move32(move32)", "board.push(move); board.pop()"),
    Call("board.apply_usi(usi); board.pop()", "board.push_usi(usi); board.pop()"),
    Call("board.push_usi(usi); board.pop()", "board.push_usi(usi); board.pop()"),
    Call("board.apply_csa(csa); board.pop()", "board.push_csa(csa); board.pop()"),
    Call("board.push_usi_with_delta(usi); board.pop()"),
    Call("board.last_move()", "board.peek()"),
    Call("board.history()", "board.history", None),
    Call("board.move32_from_move(move)", "board.move_from_psv(psv_code)"),
    Call("board.move32_from_move(usi)", "board.move_from_usi(usi)", None),
    Call("board.move_from_csa(csa)", "board.move_from_csa(csa)"),
    Call("board.apery_move32_from_move(move)", "board.move_from_move16(code)"),
    Call("board.apery_move32_from_move32(move32)"),
    # Training data
    Call("scratch.set_hcp(hcp)", "scratch.set_hcp(hcp)"),
    Call("scratch.set_packed_sfen(psfen)", "scratch.set_psfen(psfen)"),
    *_each("board", "to_hcp() to_packed_sfen() to_packed_sfen_flipped()"),
    Call("board.to_hcp(hcp_out)", "board.to_hcp(hcp_out)"),
    Call("board.to_packed_sfen(psfen_out)", "board.to_psfen(psfen_out)"),
    Call("board.to_hcpe(move, 30, 1, hcpe_out)", f"board.to_hcp(hcpe_out); {_HCPE_FIELDS}"),
    Call("board.to_psv(move, 30, 0, out=psv_out)", f"board.to_psfen(psv_out); {_PSV_FIELDS}"),
    Call(
        "make_input_features(board, first, second)",
        "make_input_features(board, first, second)",
        None,
    ),
    Call("make_move_label(code, color)", "make_move_label(code, color)", None),
    Call("move_label(move, color)", "make_move_label(move, color)"),
    Call("compact_move_label(move, color)"),
]

MOVES = [
    Call("Move(psv_code)"),
    Call("Move32(psv_code)"),
    Call("AperyMove(code)"),
    Call("AperyMove32(code)"),
    *(Call(f"{name}.from_usi(usi)") for name in ("Move", "Move32", "AperyMove")),
    Call("to_move(move32)"),
    *(Call(s) for s in ("int(move)", "str(move)", "hash(move)", "move == move", "repr(move)")),
    *_each("move", _MOVE + " mirror_file() to_ki2(board)"),
    Call("move.to_apery()", "move16_from_psv(psv_code)"),
    Call("move.flip_side()", "move_rotate(move)"),
    *_each("move32", _MOVE + " mirror_file() flip_side() to_ki2(board) piece_after_move"),
    *_each("move32", "to_move() to_apery(board)"),
    Call("move32.to_csa()", "move_to_csa(move)"),
    *_each("apery", _MOVE),
    Call("apery.to_move()", "move16_to_psv(code)"),
    Call("wide.to_usi()", "move_to_usi(move)"),
    Call("wide.is_drop()", "move_is_drop(move)"),
    Call("wide.is_promotion()", "move_is_promotion(move)"),
    Call("wide.from_sq", "move_from(move)"),
    Call("wide.to_sq", "move_to(move)"),
    Call("wide.dropped_piece_type", "move_drop_hand_piece(move)"),
    Call("wide.piece_type_before", "move_from_piece_type(move)"),
    Call("wide.captured_piece_type", "move_cap(move)"),
    Call("wide.to_apery_move()", "move16(move)"),
    *_each("wide", "is_normal() is_capture() move_type value piece_type_after to_move()"),
    Call("wide.to_move32(board)"),
]

TYPES = [
    *(Call(f"{name}(1)") for name in ("Color", "PieceType", "Piece", "Square")),
    *(Call(s) for s in ("int(square)", "str(square)", "hash(square)", "square == square")),
    Call("color.opponent()", "opponent(color)"),
    *_each("color", "flip() is_black() is_white() value"),
    *_each("kind", "is_promotable() is_promoted() promote() demote() to_usi() value"),
    Call("piece.piece_type", "piece_to_piece_type(piece)"),
    *_each("piece", "color is_promoted() promote() unpromoted_piece() base_piece_type() value"),
    Call("square.file", "make_file(square)"),
    Call("square.rank", "make_rank(square)"),
    *_each("square", "to_usi() is_valid() is_none() mirror_file() flip_side() value"),
    *_each("Color", "from_usi('w')"),
    *_each("PieceType", "from_usi('+B')"),
    *_each("Piece", "from_usi('+b') from_color_type(color,kind)"),
    *_each("Square", "from_usi('7g') from_index(60) from_file_rank(6,6)"),
    *_each("move_type", "is_normal() is_promotion() is_drop()"),
    Call("repetition.to_usi()"),
    Call("Bitboard()"),
    *_each("Bitboard", "from_parts(5,3) from_square(square)"),
    *_each("bits", "packed parts is_empty() count() test(square) flip_side() mirror_file()"),
    Call("spare_bits.set(square); spare_bits.clear(square)"),
    Call("spare_bits.set(square); spare_bits.pop_lsb()"),
    Call("Hand()"),
    *_each("hand", "count(pawn) is_empty() value"),
    Call("hand.add(pawn, 1); hand.sub(pawn, 1)"),
    Call("PositionState(sfen)"),
    Call("PositionState.from_sfen(sfen)"),
    *_each("state", "copy() to_sfen() piece_on(square) hand(color) side_to_move ply board hands"),
    *_each("state", "validate() is_valid() validate_all() set_hand(color,hand)"),
    Call("spare_state.set_piece(square, piece)"),
    *_each("report", "is_valid() issues"),
    *_each("issue", "kind color file_usi square piece_type count limit message"),
    *_each("parts", "initial_sfen final_sfen moves move_usi to_dict()"),
    Call("move_label_to_compact(982)"),
    Call("compact_move_label_to_move_label(982)"),
    Call("is_structurally_valid_move_label(982)"),
    Call("handicap_to_sfen('角落ち')"),
    Call("sfen_to_handicap(sfen)"),
]

GROUPS = {"Boards": BOARDS, "Moves": MOVES, "Types": TYPES}
