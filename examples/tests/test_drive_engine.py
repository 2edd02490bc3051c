import json
import os
import subprocess
import sys
from pathlib import Path

EXAMPLES = Path(__file__).resolve().parent.parent


def output_of(*command):
    return subprocess.check_output(command, cwd=EXAMPLES, text=True, timeout=600)


def test_the_example_plays_a_whole_game():
    metadata = json.loads(output_of("cargo", "metadata", "--no-deps", "--format-version=1"))
    name = "pbrain-kifune.exe" if os.name == "nt" else "pbrain-kifune"
    program = Path(metadata["target_directory"], "debug", name)
    assert program.exists(), "run `cargo build` first"
    ending, moves = output_of(sys.executable, "drive_engine.py", program).splitlines()
    assert ending.startswith("the game is over")
    assert sum(character.isalpha() for character in moves) >= 9
