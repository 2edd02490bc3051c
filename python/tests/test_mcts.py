"""`kifune.mcts`: the search and self-play with a network of one's own."""

import math
import re
import signal
import subprocess
import sys
import threading
from pathlib import Path

import numpy as np
import pytest
import torch
from kifune import gomoku, hex, mcts

RULES = ["freestyle", "standard", "renju", "caro5", "caro6"]
GAMES = [("hex", None), *(("gomoku", rule) for rule in RULES)]


def uniform(observations):
    area = observations[0, 0].size
    return np.full((len(observations), area + 1), 1 / area), np.zeros(len(observations))


def board_of(game, rule, moves="", size=7):
    return gomoku.Board(moves, rule=rule, size=size) if rule else hex.Board(moves, size=size)


def both_ways(network):
    """A search and self-play, of 25 points and at most 3 positions at a time."""
    yield lambda: mcts.Player(network, batch=3).search(hex.Board(size=5), visits=9)
    yield lambda: mcts.SelfPlay("gomoku", size=5, batch=3, visits=2).play(network, 3)


@pytest.mark.parametrize(("game", "rule"), GAMES)
def test_self_play_gives_whole_games_in_the_layout_of_the_environments(game, rule):
    games = mcts.SelfPlay(game, rule=rule, size=7, visits=8, batch=4, seed=1).play(uniform, 6)
    samples, index = games.samples(), 0
    assert len(games) == len({tuple(moves) for moves in games.moves}) == 6
    for moves, outcome in zip(games.moves, games.outcomes, strict=True):
        board = board_of(game, rule)
        for move in moves:
            assert np.array_equal(samples.observations[index], board.observation())
            assert np.array_equal(samples.masks[index], board.action_mask())
            assert samples.actions[index] == board.action(move)
            assert samples.values[index] == {"draw": 0, board.to_move: 1}.get(outcome, -1)
            board.push(move)
            index += 1
        # Renju's Black may be left with only forbidden points, which counts as a draw.
        assert (board.outcome or ("draw" if not board.legal_mask().any() else None)) == outcome
        assert outcome == "draw" or samples.search_values[index - 1] == pytest.approx(1)
    assert index == len(samples)
    assert samples.policies.sum(1) == pytest.approx(1, abs=1e-4)
    assert not samples.policies[~samples.masks].any()


@pytest.mark.parametrize("first", ["", "g1"])
@pytest.mark.parametrize(("game", "rule"), [("hex", None), ("gomoku", "renju")])
def test_the_search_follows_the_policy_and_the_values_for_either_colour(game, rule, first):
    board = board_of(game, rule, first)
    liked = board.action("b5")

    def points_at_it(observations):
        policies, values = uniform(observations)
        policies[:, liked] = 1
        return policies, values

    def values_it(observations):
        mine, theirs = observations[:, :2].reshape(len(observations), 2, -1)[:, :, liked].T
        return uniform(observations)[0], 0.9 * (mine - theirs) - 0.1

    assert mcts.Player(points_at_it).search(board, visits=0).best == "b5"
    found = mcts.Player(values_it).search(board, visits=3000)
    assert (found.best, found.action, found.line[0]) == ("b5", liked, "b5")
    assert found.visits.sum() == 3000
    assert found.visits.argmax() == liked
    assert found.value == pytest.approx(found.values[liked]) == pytest.approx(0.9, abs=0.11)
    assert np.array_equal(np.isnan(found.values), found.visits == 0)


def test_a_search_asks_about_its_leaves_in_batches_and_about_each_once():
    asked = []

    def network(observations):
        asked.append(observations)
        return uniform(observations)

    board = gomoku.Board("g8 a1 i8 a3 h7 a5 h9 a7", rule="renju")
    found = mcts.Player(network, batch=16).search(board, visits=150)
    assert np.array_equal(asked[0], [board.observation()])
    assert max(map(len, asked)) == 16
    assert len(asked) < 16
    every = np.concatenate(asked)
    assert found.evaluations == len(every) == len(np.unique(every, axis=0))
    assert found.visits[board.action("h8")] == 0


@pytest.mark.parametrize("rule", RULES)
def test_fives_are_made_and_blocked_and_tactics_see_further(rule):
    def search(moves, visits=50, **options):
        return mcts.Player(uniform, **options).search(gomoku.Board(moves, rule=rule), visits=visits)

    win = search("a8 a1 b8 b1 c8 c1 d8 d1")
    assert (win.best, win.value, win.proven) == ("e8", 1, True)
    assert search("a8 a1 b8 b1 c8 o15 d8").best == "e8"
    three = "h8 a1 i8 a15 j8 o1"
    assert not search(three, 5).proven
    assert search(three, 5, tactics=True).proven


def test_a_board_that_fills_up_is_a_draw_and_the_network_sees_no_finished_game():
    def sure_of_itself(observations):
        assert (observations[:, :2].sum((1, 2, 3)) < 25).all()
        return uniform(observations)[0], np.ones(len(observations))

    black, white = "c1 d1 a2 b2 e2 c3 d3 a4 b4 e4 c5", "b1 e1 c2 d2 a3 b3 e3 c4 d4 a5 b5"
    board = gomoku.Board.from_stones(black, white, "black", size=5)
    assert mcts.Player(sure_of_itself).search(board, visits=500).value == pytest.approx(0, abs=0.05)


def test_hex_is_solved_on_small_boards_and_the_swap_follows_the_values():
    def search(moves, size=3):
        return mcts.Player(uniform).search(hex.Board(moves, size=size, swap=True), visits=20_000)

    strong, weak = search("b2"), search("a1")
    assert (strong.best, strong.action, strong.value, strong.proven) == ("swap-pieces", 9, 1, True)
    assert (weak.action < 9, weak.value, weak.proven) == (True, 1, True)
    assert search("b1", (2, 3)).best == "swap-sides"

    def finds_one_stone_level(observations):
        return uniform(observations)[0], np.where(observations[:, 1, 3, 0], 0.02, -0.6)

    first = mcts.Player(finds_one_stone_level).search(hex.Board(size=5, swap=True), visits=25)
    assert first.best == "a4"


def test_the_limits_end_a_search():
    player, board, stop = mcts.Player(uniform, memory_mb=1), gomoku.Board(), threading.Event()
    assert player.search(board, time=0).evaluations == 1
    assert player.search(board, clock=0).evaluations == 1
    assert 100 < player.search(board, time=math.inf).visits.sum() < 1000
    stop.set()
    assert player.search(board, stop=stop).evaluations == 1
    with pytest.raises(ValueError, match="the game is over"):
        player.search(hex.Board("a1 b1 a2", size=2))


class Foreign:
    """Offers NumPy its numbers as JAX's arrays do: read-only, through `__array__`."""

    def __init__(self, array):
        self.array = np.broadcast_to(array, array.shape)

    def __array__(self, dtype=None, copy=None):
        return self.array


@pytest.mark.parametrize(
    ("form", "options"),
    [
        (lambda p, v: [p.reshape(-1, 5, 5), v[:, None]], {}),
        (lambda p, v: (np.asfortranarray(p, np.float16), v.tolist()), {}),
        (lambda p, v: (np.pad(p, [(0, 0), (0, 1)]), v, 0 * v), {"pad": True}),
        (lambda p, v: (Foreign(p), Foreign(v)), {}),
        (lambda p, v: (p / 2**60, v), {}),
        (lambda p, v: [torch.tensor(x, requires_grad=True).bfloat16() for x in (p, v)], {}),
        (lambda p, v: (np.where(p > 0.1, 500, -np.inf), v), {"logits": True}),
    ],
)
def test_every_form_of_the_same_answers_plays_the_same_games(form, options):
    def plain(observations):
        stones = observations[:, 0].reshape(-1, 25)
        liked = np.roll(stones, 6, axis=1) + (np.arange(25) % 3 == 0) > 0
        return liked / 8, (stones[:, 12] - stones[:, 0]) / 2

    def other(observations):
        assert len(observations) == 3 or "pad" not in options
        return form(*plain(observations))

    def play(network, **options):
        return mcts.SelfPlay("hex", size=5, visits=8, batch=3, seed=0, **options).play(network, 4)

    assert play(other, **options).moves == play(plain).moves


def spoilt(array, index, number):
    array[index] = number
    return array


@pytest.mark.parametrize(
    ("form", "error", "words"),
    [
        (lambda p, v: p, TypeError, r"\(policies, values\), not ndarray"),
        (lambda p, v: (p,), TypeError, "not tuple of 1"),
        (lambda p, v: (v, p), ValueError, r"policies have the shape \(\d,\), not \(\d, 26\)"),
        (lambda p, v: (p[:, :24], v), ValueError, r"policies have the shape \(\d, 24\)"),
        (lambda p, v: (p, v[1:]), ValueError, "values have the shape"),
        (lambda p, v: (p, None), TypeError, "values are not an array of numbers"),
        (lambda p, v: (spoilt(p, (0, 7), np.nan), v), ValueError, r"policies\[0, 7\] is NaN"),
        (lambda p, v: (spoilt(p, (0, 2), -3), v), ValueError, r"\[0, 2\] is -3.*logits=True"),
        (lambda p, v: (p, v + np.nan), ValueError, r"values\[0\] is NaN"),
        (lambda p, v: (p, v - 1.5), ValueError, r"values\[0\] is -1.5, but must be from -1 to 1"),
        (lambda p, v: (p, v, v + np.inf), ValueError, r"draws\[0\] is inf"),
    ],
)
def test_a_wrong_answer_is_named(form, error, words):
    for run in both_ways(lambda observations: form(*uniform(observations))):
        with pytest.raises(error, match=words):
            run()


@pytest.mark.parametrize("game", [gomoku, hex])
def test_the_logits_of_illegal_actions_do_not_drown_the_others(game):
    def network(observations):
        points = 1000 * (observations[:, 0] + observations[:, 1])
        points[:, 1, 3] += 5
        observations.fill(0)
        last = np.full((len(points), 1), 2000)
        return np.hstack([points.reshape(-1, 25), last]), np.zeros(len(points))

    found = mcts.Player(network, logits=True).search(game.Board("c3 a5", size=5), visits=0)
    assert found.best == "d2"


def test_a_logit_that_is_no_number_is_named():
    player = mcts.Player(lambda _: (spoilt(np.zeros((1, 25)), (0, 7), np.nan), [0]), logits=True)
    with pytest.raises(ValueError, match=r"policies\[0, 7\] is NaN"):
        player.search(hex.Board(size=5))


def test_an_exception_and_ctrl_c_reach_the_caller():
    def raises(_):
        raise LookupError("mine")

    def interrupted(observations):
        signal.raise_signal(signal.SIGINT)
        return uniform(observations)

    for network, error in [(raises, LookupError), (interrupted, KeyboardInterrupt)]:
        for run in both_ways(network):
            with pytest.raises(error) as caught:
                run()
            assert network.__name__ in [entry.name for entry in caught.traceback]


@pytest.mark.parametrize("game", ["gomoku", "hex"])
def test_a_game_depends_on_its_seed_alone_even_after_an_exception(game):
    def begin(**options):
        return mcts.SelfPlay(game, size=5, visits=4, openings=True, **options)

    calls = iter(range(10**6))

    def fails_once(observations):
        assert next(calls) != 30
        return uniform(observations)

    expected, play = begin(seed=5, parallel=True).play(uniform, 70).moves, begin(seed=5, batch=3)
    with pytest.raises(AssertionError):
        play.play(fails_once, 4)
    assert play.play(fails_once, 4).moves + play.play(uniform, 2).moves == expected[:6]
    while play.finished < 5:
        play.step(uniform)
    assert all(moves in expected[6:] for moves in play.take().moves)
    assert play.finished == 0


@pytest.mark.parametrize(
    ("game", "options", "words"),
    [
        ("go", {}, "'gomoku' or 'hex', not 'go'"),
        ("hex", {"rule": "renju"}, "Hex has no rule"),
        ("hex", {"size": 20}, "from 2 to 19"),
        ("gomoku", {"rule": "pente"}, "pente"),
        ("gomoku", {"batch": 0}, "batch must be from 1"),
    ],
)
def test_wrong_settings_are_named(game, options, words):
    with pytest.raises(ValueError, match=words):
        mcts.SelfPlay(game, **options)


def test_numpy_is_all_that_it_needs():
    script = "import sys, kifune.mcts, kifune.shards; assert 'torch' not in sys.modules"
    subprocess.run([sys.executable, "-c", script], check=True)


def test_the_manuals_examples_run(capsys):
    page = (Path(__file__).parents[2] / "docs/own-network.md").read_text("utf-8")
    exec("".join(re.findall(r"```python\n(.*?)```", page, re.DOTALL)), {})  # noqa: S102
    assert capsys.readouterr().out.splitlines()[-1].startswith("hex ")
