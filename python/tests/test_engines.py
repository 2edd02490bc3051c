import math
import re
import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from kifune import gomoku, hex

ROOT = Path(__file__).resolve().parents[2]
each_game = pytest.mark.parametrize("game", [gomoku, hex])


def short_search(game, engine):
    limit = {"nodes": 3000} if game is gomoku else {"iterations": 100}
    return engine.search(game.Board("f6 g7 d4"), seed=5, **limit)


@pytest.mark.parametrize("search", ["alphabeta", "mcts"])
def test_the_gomoku_engine_agrees_with_the_command_line(kifune, search):
    board, engine = gomoku.Board("h8 i9 f6", rule="renju"), gomoku.Engine(search=search)
    found = engine.search(board, nodes=2000, lines=2, exclude=["g7"])
    options = ["--nodes", 2000, "--lines", 2, "--exclude", "g7", "--search", search]
    expected = kifune("analyze", "h8i9f6", "--rule", "renju", *options)
    assert (found.best, found.reason) == (expected["best"], expected["reason"])
    assert [list(line.pv) for line in found.lines] == [line["pv"] for line in expected["lines"]]

    evaluation, expected = engine.evaluate(board), kifune("eval", "h8i9f6", "--rule", "renju")
    assert evaluation.white_wins == pytest.approx(expected["white_wins"])
    assert evaluation.policy[8, 6] == pytest.approx(expected["policy"]["g9"])


def test_the_hex_engine_swaps_a_central_stone():
    found = hex.Engine(policy="rave-ucb").search(
        hex.Board("c3", size=5, swap=True), iterations=5000, seed=0
    )
    assert (found.best, found.nodes) == ("swap", 5000)
    assert sum(candidate.visits for candidate in found.candidates) == 5000


@each_game
def test_engines_in_threads_give_what_one_gives_alone(game):
    expected = short_search(game, game.Engine())
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda _: short_search(game, game.Engine()), range(8)))
    assert {found.best for found in results} == {expected.best}


@each_game
def test_an_endless_search_lets_other_threads_run_and_stop_it(game):
    engine, stop, has_news = game.Engine(), threading.Event(), threading.Event()
    board = game.Board("f6 g7 d4")
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(
            engine.search, board, time=math.inf, stop=stop, progress=lambda _: has_news.set()
        )
        try:
            assert has_news.wait(60)
            with pytest.raises(RuntimeError, match="already searching"):
                engine.search(board)
        finally:
            stop.set()
        assert running.result().best in board.legal_moves()


@each_game
def test_ctrl_c_ends_an_endless_search_and_the_engine_lives_on(game):
    engine = game.Engine()
    timer = threading.Timer(0.1, signal.raise_signal, [signal.SIGINT])
    with pytest.raises(KeyboardInterrupt):
        timer.start()
        engine.search(game.Board("f6 g7 d4"), time=math.inf)
    engine.clear()
    assert short_search(game, engine).best == short_search(game, game.Engine()).best


@each_game
def test_bad_arguments_are_named(game):
    engine, board = game.Engine(), game.Board()
    for name, value in [("time", -1), ("clock", math.nan), ("level", 101), ("seed", -1)]:
        with pytest.raises(ValueError, match=name):
            engine.search(board, **{name: value})
    with pytest.raises(TypeError, match="Board"):
        engine.search("h8")
    with pytest.raises(ZeroDivisionError):
        engine.search(board, time=math.inf, progress=lambda _: 1 / 0)
    with pytest.raises(ValueError, match="the game is over"):
        engine.search(game.Board("a1 b1 a2 b2 a3 b3 a4 b4 a5", size=5))


@pytest.mark.parametrize("game", [gomoku, hex])
def test_many_boards_evaluate_as_each_does(game):
    engine, board = game.Engine(), game.Board(size=5)

    def as_it_grows():
        for move in ("c3", "a1", "b4"):
            board.push(move)
            yield board

    for ply, found in enumerate(engine.evaluate(as_it_grows()), 1):
        alone = engine.evaluate(game.Board(board.moves[:ply], size=5))
        assert (found.win_rate, found.policy.tolist()) == (alone.win_rate, alone.policy.tolist())
    assert (ply, engine.evaluate([])) == (3, [])
    with pytest.raises(TypeError, match="Board, not 'c3'"):
        engine.evaluate([board, "c3"])


def test_a_brief_search_is_the_same_on_any_thread():
    def search():
        heard = []
        found = gomoku.Engine().search(gomoku.Board("h8 i9"), nodes=200, progress=heard.append)
        return found.lines, heard[-1].lines

    elsewhere = []
    thread = threading.Thread(target=lambda: elsewhere.append(search()))
    thread.start()
    thread.join()
    assert elsewhere == [search()]


def test_a_finished_board_among_many_is_named():
    with pytest.raises(ValueError, match="board 1: the game is over"):
        hex.Engine().evaluate([hex.Board(size=2), hex.Board("a1 b1 a2", size=2)])


def test_a_missing_network_is_named(tmp_path):
    with pytest.raises(ValueError, match="nowhere"):
        gomoku.Engine(network=tmp_path / "nowhere")


@pytest.mark.parametrize(
    "page",
    ["README.md", "docs/python.md", "docs/openings.md", "docs/bots.md", "docs/environments.md"],
)
def test_the_manuals_examples_run(page, capsys):
    examples = re.findall(r"```python\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)
    names = {}
    for example in examples:
        exec(example, names)  # noqa: S102
    assert capsys.readouterr().out
