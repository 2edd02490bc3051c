import re
import subprocess
import sys
from pathlib import Path

import pytest

BOT = Path(__file__).resolve().parent.parent / "bot.py"


@pytest.mark.parametrize("game", ["gomoku", "hex"])
def test_the_bot_plays_a_whole_game_in_character(game):
    points = [f"{column}{row}" for row in range(1, 16) for column in "abcdefghijklmno"]
    messages = "\n".join(["zz", "f6", "undo", *points, "resign"])
    command = [sys.executable, BOT, game, "20"]
    said = subprocess.check_output(command, input=messages, text=True, timeout=600)
    assert said.startswith("[bow] ")
    assert "zz" in said.splitlines()[1]
    assert len(re.findall(r"^I play \w+ \(\w+\)\.$", said, re.MULTILINE)) >= 4
    assert re.search(
        r"^\[bow\] .*\nThe winner is \w+ \((five|connection)\)\.\n\Z", said, re.MULTILINE
    )


def test_an_unknown_game_is_not_played_as_gomoku():
    command = [sys.executable, BOT, "renju"]
    done = subprocess.run(command, input="", capture_output=True, text=True, check=False)
    assert done.returncode == 1
    assert "renju" in done.stderr.splitlines()[-1]


def test_it_is_short():
    assert len(BOT.read_text().splitlines()) < 40
