import re
import subprocess
import sys
from pathlib import Path

EXAMPLE = Path(__file__).resolve().parent.parent / "alphazero.py"


def test_the_example_trains_a_model_that_plays_a_match_and_serves(tmp_path):
    def run(*arguments, commands=""):
        command = [sys.executable, EXAMPLE, tmp_path / "model.pt", *arguments]
        return subprocess.check_output(command, input=commands, text=True, timeout=600)

    lesson, match = run("--minutes=0", "--games=2", "--pairs=1").splitlines()
    assert re.fullmatch(r"\d+ new positions, loss \d\.\d+", lesson)
    assert re.match(r"scored [\d.]+% in 2 games", match)
    four = "".join(f"{x},4,1\n{x},0,2\n" for x in range(4))
    answers = run("--serve", commands=f"START 9\nINFO max_node 9\nBOARD\n{four}DONE\n")
    assert answers.splitlines()[-1] == "4,4"
