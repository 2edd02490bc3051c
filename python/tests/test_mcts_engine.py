"""A network of one's own as an engine, by protocol and in the arena."""

import shlex
import signal
import subprocess
import sys

import pytest

ENGINE = """
import sys
import numpy as np
from kifune import mcts

def network(observations):
    print("this must not reach the manager")
    if observations.shape[-1] == 6:
        raise LookupError("no weights for 6x6")
    return np.ones_like(observations[:, 0]), np.full(len(observations), 0.1)

mcts.Player(network, tactics=True).serve(sys.argv[1], 9, name="Mine", visits=40)
"""


@pytest.fixture
def engine(tmp_path):
    (tmp_path / "engine.py").write_text(ENGINE)
    return lambda game: [sys.executable, str(tmp_path / "engine.py"), game]


def talk(command, lines):
    done = subprocess.run(command, input=lines, capture_output=True, text=True, check=True)
    return done.stdout


@pytest.mark.parametrize(
    ("game", "options"),
    [
        ("gomoku", ["--opening", "swap2", "--nodes", 30]),
        ("gomoku", ["--rule", "renju", "--opening", "soosyrv8", "--game-time", "10m"]),
        ("hex", ["--opening", "swap", "--openings", "empty", "--game-time", "10m"]),
    ],
)
def test_it_plays_in_the_arena(kifune, engine, tmp_path, game, options):
    players = ["--engine", shlex.join(engine(game))] * 2 + ["--name", "a", "--name", "b"]
    settings = ["--game", game, "--size", 9, "--games", 2, "--reuse", "--hang-after", "10m"]
    report = kifune("arena", "run", *settings, *options, *players, "--output", tmp_path / "run")
    [match] = report["matches"]
    assert match["wins"] + match["draws"] + match["losses"] == 2
    assert [side["forfeits"] for side in match["players"]] == [{}, {}]


def test_gtp_offers_only_the_parameters_that_apply_and_keeps_to_the_clock(engine):
    commands = "name;param_kifune;param_kifune rave_k 3;genmove b;kifune-stats;"
    commands += "time_left w 0 0;genmove w;kifune-stats;"
    name, listed, refusal, _, unhurried, _, _, hurried, _ = talk(
        engine("hex"), commands.replace(";", "\n")
    ).split("\n\n")
    assert name == "= Mine"
    assert "iterations" in listed
    assert "rave_k" not in listed
    assert refusal.startswith("?")
    assert "iterations " in unhurried
    assert "iterations 0\n" in hurried


def test_gomocup_keeps_to_the_clock_and_to_the_cap(engine):
    commands = "START 9\nINFO max_node 999\nBEGIN\nINFO time_left 0\nTURN 8,8\n"
    lines = talk(engine("gomoku"), commands).splitlines()
    assert [line.split(" | ")[3] for line in lines if "| Node" in line] == ["Node 40", "Node 0"]


@pytest.mark.parametrize(
    ("game", "greeting", "fatal"),
    [("gomoku", "START 6\n", "BEGIN\n"), ("hex", "boardsize 6\n", "genmove b\n")],
)
def test_an_exception_or_ctrl_c_ends_it_while_its_input_is_open(engine, game, greeting, fatal):
    for ending in ["LookupError: no weights for 6x6", "KeyboardInterrupt"]:
        if ending == "KeyboardInterrupt" and sys.platform == "win32":
            continue
        pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
        with subprocess.Popen(engine(game), text=True, **pipes) as process:
            print(greeting, end="", file=process.stdin, flush=True)
            assert process.stdout.readline()
            if ending == "KeyboardInterrupt":
                process.send_signal(signal.SIGINT)
            else:
                print(fatal, end="", file=process.stdin, flush=True)
            assert process.stderr.read().splitlines()[-1] == ending
            assert process.wait() != 0
