import math
import pickle
import signal
import threading

import pytest
from kifune import gomoku, hex, records

THREE = "h8 a1 i8 a3 j8"
OPEN = "h8 h9 i9 g7 i7 i8 j7 j9"


def test_solve_agrees_with_the_command_and_its_proof_beats_every_reply(kifune):
    board = gomoku.Board.from_stones("h8 i8 h9 j10", "g7 k11", "black", rule="renju")
    solution = gomoku.solve(board, nodes=2_000_000)
    stones = ["--black", "h8i8h9j10", "--white", "g7k11", "--to-move", "black"]
    expected = kifune("solve", *stones, "--rule", "renju", "--nodes", 2_000_000)
    assert (solution.result, list(solution.line)) == ("win", expected["line"])
    assert pickle.loads(pickle.dumps(solution)) == solution
    board.push(solution.proof.move)
    for first in board.legal_moves():
        game, proof, reply = board.copy(), solution.proof, first
        while game.outcome is None:
            game.push(reply)
            proof = proof.answer(reply.upper())
            game.push(proof.move)
            reply = next(iter(proof.replies), "pass")
        assert game.outcome == "black" and len(game.moves) <= solution.plies


def test_solve_says_none_or_unknown():
    assert gomoku.solve(gomoku.Board("h8 h9"), "vcf").result == "none"
    unknown = gomoku.solve(gomoku.Board(OPEN), nodes=5)
    assert (unknown.result, unknown.proof, unknown.line) == ("unknown", None, ())
    with pytest.raises(ValueError, match="use vcf or vct"):
        gomoku.solve(gomoku.Board(), "quick")
    with pytest.raises(TypeError, match="Board"):
        gomoku.solve(hex.Board())


def test_the_questions_of_a_gomoku_study():
    engine, three = gomoku.Engine(), gomoku.Board(THREE)
    why_not = engine.why_not(three, "l8", nodes=40_000)
    assert (why_not.objection, why_not.line.pv[:2], why_not.proof.move) == (
        "loses",
        ("l8", "g8"),
        "g8",
    )
    engine.clear()
    defences = engine.defences(gomoku.Board("h8 h9 i8 i9 j8"), nodes=40_000)
    assert sorted(defences.holding) == ["g8", "k8"]
    fouls = gomoku.Board("g8 a1 i8 a3 h7 a5 h9 a7", rule="renju")
    assert engine.why_not(fouls, (7, 7), nodes=1000).foul == "double_three"
    four = gomoku.Board("h8 h9 h6 h7", rule="renju")
    assert (four.opening.name, gomoku.Board("h8 h9 h6").opening) == ("Zuisei", None)
    offers = {line.move for line in engine.fifth_moves(four, 4, nodes=40_000).lines}
    assert len(offers) == 4 and all(move[0] <= "h" for move in offers)
    assert abs(engine.balance(four, 2, nodes=100_000).lines[0].win_rate - 0.5) < 0.15
    assert len(engine.balance(four, lines=6, nodes=5_000).lines) == 6
    assert engine.solve(gomoku.Board(f"{THREE} o15"), "vcf").plies == 3
    race = engine.defences(gomoku.Board("h8 a1 i8 a2 j8 a3 o1 a4 k8"), nodes=5_000)
    assert race.holding == race.no_vct == race.certain == ("a5",)
    with pytest.raises(ValueError, match="four stones"):
        engine.fifth_moves(three, 2)
    with pytest.raises(ValueError, match="already taken"):
        engine.why_not(three, "h8")


def test_a_gomoku_review_finds_the_missed_win():
    heard = []
    board = gomoku.Board(f"{THREE} o15 o1 o13 k8 g8 l8")
    review = gomoku.Engine().review(
        board, skip=5, nodes=20_000, progress=lambda *n: heard.append(n)
    )
    missed = review.moves[1]
    assert (missed.number, missed.move, missed.finding.mark) == (7, "o1", "missed_win")
    assert missed.finding.proof.move == missed.finding.better[0]
    assert heard[-1] == (6, 6)


def test_hex_is_solved_assessed_and_reviewed():
    empty, engine = hex.Board(size=4), hex.Engine()
    solution = hex.solve(empty)
    assert solution.winner == "black" and solution.move in ("a4", "b3", "c2", "d1")
    assert hex.solve(hex.Board(), nodes=2).winner is None
    assert hex.Board("c2", size=5).assess().captured["c1"] == "black"
    bridge = hex.Board("e2", size=9).connections("black")[0]
    assert (bridge.ends[1].edge, bridge.carrier, bridge.key) == ("top", ("e1", "f1"), None)
    why_not = engine.why_not(empty, "a1", iterations=500)
    assert (why_not.objection, why_not.line.win_rate, why_not.best.proven) == ("loses", 0, True)
    review = engine.review(hex.Board("a1 swap c2", size=4, swap=True), iterations=300)
    assert (review.turning_point.move, review.turning_point.finding.mark) == (
        "swap",
        "missed_win",
    )
    lost = engine.review(hex.Board("b3 a1 c1", size=4), iterations=300)
    assert (lost.turning_point, lost.lost_since.move) == (None, "a1")


ENDLESS = {
    "gomoku why not": lambda **k: gomoku.Engine().why_not(gomoku.Board("h8 i9"), "j9", **k),
    "gomoku review": lambda **k: gomoku.Engine().review(gomoku.Board("h8 i9"), **k),
    "hex solve": lambda **k: hex.solve(hex.Board(), **k),
    "hex why not": lambda **k: hex.Engine().why_not(hex.Board(), "a1", **k),
    "hex review": lambda **k: hex.Engine().review(hex.Board("a1"), **k),
}


@pytest.mark.parametrize("name", ENDLESS)
def test_ctrl_c_ends_it(name, request):
    timer = threading.Timer(0.1, signal.raise_signal, [signal.SIGINT])
    request.addfinalizer(timer.cancel)
    with pytest.raises(KeyboardInterrupt):
        timer.start()
        ENDLESS[name](time=1e6)


def test_a_stop_gives_unknown_or_interrupts_a_review():
    stop = threading.Event()
    stop.set()
    assert ENDLESS["hex solve"](time=math.inf, stop=stop).winner is None
    assert gomoku.solve(gomoku.Board(OPEN, rule="renju"), stop=stop).result == "unknown"
    for name in ("gomoku review", "hex review"):
        with pytest.raises(InterruptedError):
            ENDLESS[name](stop=stop)


def test_a_review_leaves_a_tournaments_imposed_opening_alone():
    [game] = records.read(b"Piskvorky 15x15, 11:11, 0\n8,8,0\n1,1,0\n9,8,0\n9,9,35\n7,7,20\n")

    def judged(board, **options):
        return [move.number for move in gomoku.Engine().review(board, nodes=100, **options).moves]

    board = game.board().copy()
    assert (judged(board), judged(board, skip=1)) == ([4, 5], [2, 3, 4, 5])
    for _ in range(3):
        board.pop()
    board.push("c3")
    assert judged(board) == [3]
