"""Compare everything that Kifune says of random-game positions with what cshogi says.

Every fourth game starts from a handicap, and every other uses the entering-king features. Games
with no handicap are also written as CSA, KIF and KI2 by the peers, and read back.
"""

import argparse
import json
import random
import sys
from collections import Counter
from typing import Any

import numpy as np
from kifune.shogi import dlshogi, records
from kifune.shogi.core import AperyMove32, Board
from shogi_peers import (
    csa_text,
    cshogi,
    cshogi_dlshogi,
    cshogi_kif,
    ki2_text,
    kif_text,
    random_moves,
)

HANDICAPS = [name for name, sfen in cshogi_kif.Parser.HANDYCAP_SFENS.items() if sfen]
GAME_LENGTH = 256


class Tally:
    def __init__(self) -> None:
        self.compared: Counter[str] = Counter()
        self.different: Counter[str] = Counter()

    def note(self, name: str, is_equal: object, where: object, count: int = 1) -> None:
        self.compared[name] += count
        if not is_equal:
            self.different[name] += 1
            if self.different[name] <= 3:
                print(f"{name} differs: {where}", file=sys.stderr)


def compare_position(ours: Board, theirs: Any, move: int, row: Any, tally: Tally) -> None:
    """Also fills `row`, an array of one hcpe record, from cshogi."""
    sfen = theirs.sfen()
    tally.note("sfen", ours.to_sfen() == sfen, sfen)
    tally.note("check", ours.is_in_check() == theirs.is_check(), sfen)
    tally.note("declaration", bool(ours.declaration()) == bool(theirs.is_nyugyoku()), sfen)
    expected = sorted(map(cshogi.move16_to_psv, map(cshogi.move16, theirs.legal_moves)))
    tally.note("legal moves", sorted(map(int, ours.legal_moves())) == expected, sfen)

    wide = ours.apery_move32_from_move(cshogi.move_to_usi(move))
    plain, short = wide.to_move(), cshogi.move16(move)
    codes = (int(wide), int(plain.to_apery()), int(plain), AperyMove32(move).to_usi())
    expected_codes = (move, short, cshogi.move16_to_psv(short), cshogi.move_to_usi(move))
    tally.note("move codes", codes == expected_codes, (sfen, wide))

    score, result = move % 4001 - 2000, ours.game_ply % 3
    psfen = np.zeros(1, cshogi.PackedSfen)
    theirs.to_psfen(psfen)
    theirs.to_hcp(row)
    row["eval"], row["bestMove16"], row["gameResult"] = score, short, result
    hcpe = row.tobytes()
    tally.note("hcp", ours.to_hcp() == hcpe[:32], sfen)
    tally.note("hcpe", ours.to_hcpe(wide, score, result) == hcpe, sfen)
    tally.note("psfen", ours.to_packed_sfen() == psfen.tobytes(), sfen)
    copy = Board()
    copy.set_hcp(row, ours.game_ply)
    tally.note("set_hcp", copy.to_sfen() == sfen, sfen)
    copy = Board()
    copy.set_packed_sfen(psfen, ours.game_ply)
    tally.note("set_packed_sfen", copy.to_sfen() == sfen, sfen)


def compare_game(number: int, chance: random.Random, tally: Tally) -> None:
    handicap = HANDICAPS[number // 4 % len(HANDICAPS)] if number % 4 == 3 else "平手"
    entering_king = number % 2 == 0
    cshogi_dlshogi.use_nyugyoku_features(entering_king)
    ours = Board.from_handicap(handicap)
    theirs = cshogi.Board(cshogi_kif.Parser.HANDYCAP_SFENS[handicap])
    rows = np.zeros(GAME_LENGTH, cshogi.HuffmanCodedPosAndEval)
    features1 = np.empty((GAME_LENGTH, cshogi_dlshogi.FEATURES1_NUM, 9, 9), np.float32)
    # cshogi does not clear the entering-king planes.
    features2 = np.zeros((GAME_LENGTH, cshogi_dlshogi.FEATURES2_NUM, 9, 9), np.float32)
    moves, labels = [], []
    for index, move in enumerate(random_moves(theirs, GAME_LENGTH, chance)):
        compare_position(ours, theirs, move, rows[index : index + 1], tally)
        cshogi_dlshogi.make_input_features(theirs, features1[index], features2[index])
        labels.append(cshogi_dlshogi.make_move_label(move, theirs.turn))
        moves.append(move)
        ours.apply_move(AperyMove32(move))
    count, game = len(moves), ours.to_usi_position()
    tally.note("mate", ours.is_mated() == theirs.is_game_over(), game)
    batch = dlshogi.decode(rows[:count], entering_king=entering_king)
    tally.note("features1", np.array_equal(batch.features1, features1[:count]), game, count)
    tally.note("features2", np.array_equal(batch.features2, features2[:count]), game, count)
    tally.note("labels", batch.labels.tolist() == labels, game, count)
    if handicap == "平手":
        evals, usi = [0] * count, [cshogi.move_to_usi(move) for move in moves]
        texts = {
            "csa": csa_text(moves, evals),
            "kif": kif_text(moves, evals),
            "ki2": ki2_text(moves),
        }
        for name, text in texts.items():
            read = [move.to_usi() for move in records.parse(text)[0].main.moves]
            tally.note(f"{name} moves", read == usi, game, count)


def compare(positions: int, seed: int) -> Tally:
    tally, chance, number = Tally(), random.Random(seed), 0
    while tally.compared["legal moves"] < positions:
        compare_game(number, chance, tally)
        number += 1
    cshogi_dlshogi.use_nyugyoku_features(False)
    return tally


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--positions", type=int, default=1_000_000)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    tally = compare(args.positions, args.seed)
    print(json.dumps({"compared": tally.compared, "different": tally.different}, indent=2))
    return 1 if tally.different else 0


if __name__ == "__main__":
    sys.exit(main())
