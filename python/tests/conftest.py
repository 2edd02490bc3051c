import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from kifune.train.__main__ import main

ROOT = Path(__file__).resolve().parents[2]


@pytest.fixture(autouse=True)
def ctrl_c_works():
    """A shell's background job starts with the signal ignored, and so would its children."""
    earlier = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, earlier)


@pytest.fixture(scope="session")
def program():
    command = ["cargo", "metadata", "--no-deps", "--format-version=1"]
    target = json.loads(subprocess.check_output(command, cwd=ROOT))["target_directory"]
    program = Path(target, "debug", "kifune.exe" if os.name == "nt" else "kifune")
    assert program.exists(), "run `cargo build` first"
    return program


@pytest.fixture(scope="session")
def kifune(program):
    """Runs the `kifune` command, and returns its JSON."""

    def run(*arguments):
        return json.loads(subprocess.check_output([program, *map(str, arguments), "--json"]))

    return run


@pytest.fixture
def train(program, monkeypatch, capsys):
    """Runs `python -m kifune.train`, and returns its JSON, or None if it failed, and its log."""
    monkeypatch.setenv("KIFUNE_PROGRAM", str(program))

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["train", *map(str, arguments), "--json"])
        status = main()
        output, errors = capsys.readouterr()
        return json.loads(output) if status == 0 else None, errors

    return run


@pytest.fixture(scope="session")
def shards(kifune, tmp_path_factory):
    folder = tmp_path_factory.mktemp("shards")
    for rule, size, lines in [("freestyle", 15, 1), ("renju", 11, 3)]:
        output = folder / f"{rule}.shard"
        settings = ["--rule", rule, "--size", size, "--nodes", 50, "--games", 40, "--lines", lines]
        kifune("selfplay", *settings, "--output", output)
    return folder


@pytest.fixture(scope="session")
def own_data():
    return ROOT / "crates/test-data/data"


@pytest.fixture(scope="session")
def corpus():
    """Other people's test data, which may lie beside the checkout."""
    folder = ROOT.parent / "shared/data"
    if not folder.is_dir():
        assert not os.environ.get("KIFUNE_REQUIRE_CORPUS"), "../shared/data is missing"
        pytest.skip("needs ../shared/data")
    return folder


@pytest.fixture(scope="session")
def networks():
    return ROOT / "crates/gomoku-engine/networks"
