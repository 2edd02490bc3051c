import copy
import pickle
import subprocess
import sys
import threading

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from kifune import envs, gomoku, hex
from pettingzoo.test import api_test, render_test, seed_test

GAMES = {
    **{
        rule: ("gomoku", {"rule": rule, "size": 7})
        for rule in ("freestyle", "standard", "renju", "caro5", "caro6")
    },
    "hex": ("hex", {"size": 5}),
    "swap of pieces": ("hex", {"size": 3, "swap": True}),
    "swap of sides": ("hex", {"size": (2, 3), "swap": True}),
}
each_game = pytest.mark.parametrize(("game", "options"), GAMES.values(), ids=GAMES)
DOUBLE_THREE = "g8 a1 i8 a3 h7 a5 h9 a7"


@each_game
@pytest.mark.parametrize("dtype", [np.float32, np.uint8, bool])
def test_a_batch_agrees_with_single_boards(game, options, dtype):
    batch = envs.Batch(game, 4, dtype=dtype, seed=1, **options)
    empty = {"gomoku": gomoku, "hex": hex}[game].Board(**options)
    boards, step, games = [empty.copy() for _ in range(4)], batch.reset(), 0
    for _ in range(60):
        actions = batch.random_actions()
        step = batch.step(actions, out=step if dtype is np.uint8 else None)
        for index, board in enumerate(boards):
            mover = board.to_move
            board.push(actions[index])
            assert step.done[index] == (board.outcome is not None)
            assert step.rewards[index] == (board.outcome == mover)
            if step.done[index]:
                assert (step.final_observations[index] == board.observation()).all()
                assert batch.board(index, finished=True).moves == board.moves
                boards[index], games = empty.copy(), games + 1
        assert step.observations.dtype == dtype
        assert (step.observations == [board.observation(dtype) for board in boards]).all()
        assert (step.masks == [board.action_mask() for board in boards]).all()
        assert step.players.tolist() == [len(board.moves) % 2 for board in boards]
        assert batch.board(-1) == boards[-1]
    assert games >= 4


def test_a_seed_fixes_a_batchs_random_actions():
    batch = envs.Batch("hex", 50, seed=3)
    first = batch.random_actions().tolist()
    assert batch.random_actions().tolist() != first
    batch.reset(seed=3)
    assert batch.random_actions().tolist() == first


@pytest.mark.parametrize(
    ("actions", "kind", "message"),
    [
        ([1, 112], ValueError, "board 1: action 112 is illegal: h8 is forbidden: double_three"),
        ([1, 0], ValueError, "board 1: action 0 is illegal: a1 is already taken"),
        ([1, -1], ValueError, "board 1: action -1 is not from 0 to 225"),
        ([1], ValueError, "expected 2 actions"),
        ([[1], [1]], ValueError, r"shape \(2,\)"),
        ([1.0, 1.0], TypeError, "whole numbers"),
    ],
)
def test_a_refused_step_changes_nothing(actions, kind, message):
    batch, board = envs.Batch("gomoku", 2, rule="renju"), gomoku.Board(DOUBLE_THREE, rule="renju")
    for move in board.moves:
        step = batch.step([board.action(move)] * 2)
    with pytest.raises(kind, match=message):
        batch.step(actions, out=step)
    assert batch.board(0) == batch.board(1) == board
    assert (step.observations == board.observation()).all()


def test_a_batch_fills_the_callers_arrays_and_refuses_unfit_ones():
    batch = envs.Batch("hex", 3, size=4)
    step, rollout = batch.reset(), np.zeros((2, 3, 4, 4, 4), np.float32)
    frozen = step.done.copy()
    frozen.flags.writeable = False
    for change, message in [
        ({"masks": step.masks[:2]}, r"out.masks must be bool \(3, 17\), not bool \(2, 17\)"),
        ({"rewards": np.zeros(3)}, "out.rewards must be float32"),
        ({"masks": np.asfortranarray(step.masks)}, "C-contiguous"),
        ({"done": frozen}, "writeable"),
        ({"final_observations": step.observations}, "share memory"),
    ]:
        with pytest.raises(ValueError, match=message):
            batch.step([0, 1, 2], out=step._replace(**change))
    batch.step([0, 1, 2], out=step._replace(observations=rollout[0], final_observations=rollout[1]))
    assert rollout[0, :, 1, 0].argmax(1).tolist() == [0, 1, 2]
    assert not rollout[1].any()


def test_a_step_lets_other_threads_run():
    batch, seen = envs.Batch("gomoku", 4096), []

    def play():
        while not seen:
            try:
                batch.step(np.zeros(4096, int))
                batch.reset()
            except RuntimeError:
                pass

    # Only a thread that has let go of the GIL in mid-call can be found to hold the batch.
    thread = threading.Thread(target=play, daemon=True)
    thread.start()
    while not seen:
        try:
            batch.board(0)
        except RuntimeError as error:
            seen.append(str(error))
    thread.join()
    assert "another thread" in seen[0]


def test_a_batch_needs_only_numpy_and_the_rest_name_their_extra():
    script = """
import sys
sys.modules.update(gymnasium=None, pettingzoo=None, torch=None)
import kifune.envs
kifune.envs.Batch("hex", 1).reset()
kifune.envs.pettingzoo("hex")
"""
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, check=False)
    assert b'needs pettingzoo: pip install "kifune[envs]"' in run.stderr


@each_game
@pytest.mark.filterwarnings("ignore::UserWarning")
def test_pettingzoos_own_tests_pass(game, options):
    def make(**more):
        return envs.pettingzoo(game, **options, **more)

    api_test(make(illegal="raise"), num_cycles=100)
    seed_test(make, num_cycles=20)
    render_test(make)


@each_game
@pytest.mark.filterwarnings("error")
def test_gymnasiums_own_check_passes(game, options):
    check_env(envs.gymnasium(game, level=0, **options), skip_render_check=game == "gomoku")


@pytest.mark.parametrize(
    ("size", "moves", "winner"),
    [
        (2, "a1 b1 a2", "player_0"),
        (2, "a1 swap-pieces a2 b1", "player_1"),
        ((2, 3), "a1 swap-sides c1 a2", "player_1"),
    ],
)
def test_rewards_follow_the_players_through_a_swap(size, moves, winner):
    env, rewards = envs.pettingzoo("hex", size=size, swap=True), {}
    env.reset()
    actions = (env.board.action(move) for move in moves.split())
    for agent in env.agent_iter():
        _, rewards[agent], terminated, _, _ = env.last()
        env.step(None if terminated else next(actions))
    assert rewards[winner] == 1
    assert sorted(rewards.values()) == [-1, 1]


def test_each_agent_sees_its_own_stones_first():
    env = envs.pettingzoo("gomoku", size=5)
    env.reset(options={"moves": "b1"})
    waiting, moving = env.observe("player_0"), env.observe("player_1")
    assert env.agent_selection == "player_1"
    assert waiting["observation"][:, 0, 1].tolist() == [1, 0, 1, 0]
    assert moving["observation"][:, 0, 1].tolist() == [0, 1, 0, 0]
    assert (waiting["action_mask"].sum(), moving["action_mask"].sum()) == (0, 24)


def test_black_passes_when_every_point_is_forbidden():
    batch = envs.Batch("gomoku", 256, rule="renju", size=7, seed=2)
    step = batch.reset()
    while not step.masks[:, -1].any():
        batch.step(batch.random_actions(), out=step)
    board = batch.board(step.masks[:, -1].argmax())
    assert (board.legal_actions(), board.legal_moves()) == ([49], [])
    env = envs.pettingzoo("gomoku", rule="renju", size=7, illegal="raise")
    env.reset(options={"moves": board.moves})
    env.step(49)
    assert (env.board.moves[-1], env.agent_selection) == ("pass", "player_1")


def test_an_illegal_action_loses_or_raises():
    env = envs.gymnasium("gomoku", rule="renju")
    env.reset(options={"moves": DOUBLE_THREE})
    with pytest.raises(ValueError, match="action 226 is not from 0 to 225"):
        env.step(226)
    _, reward, terminated, _, info = env.step(112)
    assert (reward, terminated, info["illegal"]) == (-1, True, "h8 is forbidden: double_three")
    with pytest.raises(RuntimeError, match="call reset"):
        env.step(1)
    strict = envs.pettingzoo("hex", illegal="raise")
    with pytest.raises(ValueError, match="action 121 is illegal: a swap is legal only"):
        strict.step(121)
    assert strict.board.moves == []


def random_game(env, seed):
    (_, info), terminated = env.reset(seed=seed), False
    while not terminated:
        _, reward, terminated, _, info = env.step(env.action_space.sample(info["action_mask"]))
    return reward, env.board.moves


@pytest.mark.parametrize(
    ("game", "options"),
    [
        ("gomoku", {"size": 9, "level": "casual"}),
        ("gomoku", {"size": 9, "level": 100, "nodes": 300}),
        ("hex", {"size": 6, "swap": True, "level": 40}),
        ("hex", {"size": (5, 6), "swap": True, "level": 100, "nodes": 8}),
    ],
)
def test_the_engine_beats_random_play_and_a_seed_repeats_its_game(game, options):
    env = envs.gymnasium(game, **options)
    games = [random_game(env, seed) for seed in range(4)]
    assert [reward for reward, _ in games] == [-1] * 4
    assert {len(moves) % 2 for _, moves in games} == {0, 1}
    for twin in (env, copy.deepcopy(env), pickle.loads(pickle.dumps(env))):
        assert random_game(twin, 1) == games[1]


def test_a_function_can_be_the_opponent_and_the_winner_sees_its_own_stones():
    env = gymnasium.make(
        "kifune.envs.gym:kifune/Hex-v0", size=2, opens=True, opponent=lambda b: b.legal_actions()[0]
    )
    env.reset()
    env.step(0)
    observation, reward, terminated, _, _ = env.step(2)
    assert (reward, terminated, observation[0].tolist()) == (1, True, [[1, 0], [1, 0]])


@pytest.mark.parametrize(("game", "last"), [("gomoku", (160, 64)), ("hex", (32, 64))])
def test_a_picture_marks_the_last_stone(game, last):
    env = envs.pettingzoo(game, size=5, render_mode="rgb_array")
    env.step(1)
    picture = env.render()
    assert np.argwhere(picture[..., 1] == 40).mean(0) == pytest.approx(last, abs=1)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: envs.Batch("renju", 1), "name renju as the rule"),
        (lambda: envs.Batch("hex", 0), "boards must be from 1"),
        (lambda: envs.Batch("hex", 1, dtype=float), "float32, uint8 or bool"),
        (lambda: envs.Batch("hex", 1).board(0, finished=True), "no game has ended"),
        (lambda: envs.pettingzoo("hex", rule="renju"), "Hex has no rule"),
        (lambda: envs.pettingzoo("gomoku", swap=True), "only Hex"),
        (lambda: envs.pettingzoo("hex", render_mode="svg"), "unknown render_mode"),
        (lambda: envs.gymnasium("gomoku", level="strong"), "unknown level"),
    ],
)
def test_a_bad_setting_is_explained(make, message):
    with pytest.raises(ValueError, match=message):
        make()
