"""Kifune's Hex rules against OpenSpiel's, move by move, through the GTP engine."""

import json
import os
import random
import subprocess
from pathlib import Path

import pytest
from hex_gtp import GtpEngine

pyspiel = pytest.importorskip("pyspiel", reason="needs the open-spiel package")

COLOURS = ["black", "white"]
SHAPES = [(side, side) for side in (2, 3, 4, 5, 7, 11, 13, 19)] + [(2, 5), (7, 3), (9, 12), (19, 4)]


@pytest.fixture(scope="module")
def engine():
    command = ["cargo", "metadata", "--no-deps", "--format-version=1"]
    metadata = json.loads(subprocess.check_output(command, cwd=Path(__file__).parent))
    name = "kifune.exe" if os.name == "nt" else "kifune"
    program = Path(metadata["target_directory"], "debug", name)
    assert program.exists(), "run `cargo build` first"
    with GtpEngine([program, "hex", "gtp"]) as started:
        yield started


@pytest.mark.parametrize(("width", "height"), SHAPES)
def test_random_games_have_the_same_legal_moves_and_winner(engine, width, height):
    # OpenSpiel mirrors the swapped stone on a rectangle too, where Kifune swaps sides.
    swap = width == height
    game = pyspiel.load_game("hex", {"num_cols": width, "num_rows": height, "swap": swap})
    engine.ask(f"param_kifune swap {int(swap)}")
    chance = random.Random(width * 100 + height)
    for number in range(10):
        state = game.new_initial_state()
        engine.ask(f"boardsize {width} {height}")
        while not state.is_terminal():
            actions = {
                state.action_to_string(action).replace("swap", "swap-pieces"): action
                for action in state.legal_actions()
            }
            assert engine.ask("all_legal_moves").split() == list(actions), state
            swaps = "swap-pieces" in actions and number % 2 == 0
            move = "swap-pieces" if swaps else chance.choice(list(actions))
            engine.ask(f"play {COLOURS[state.current_player()]} {move}")
            state.apply_action(actions[move])
        assert engine.ask("all_legal_moves") == ""
        assert engine.ask("final_score") == ("B+" if state.returns()[0] > 0 else "W+")
