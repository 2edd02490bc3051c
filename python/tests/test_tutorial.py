from pathlib import Path

import pytest
from kifune.train import tutorial
from kifune.train.tasks import Game


def test_a_shrunken_walk_through_runs_to_its_heat_maps(train, monkeypatch, tmp_path):
    shrunken = {
        "DEPTH": 1,
        "TEACHER": Game("freestyle", 9, "alphabeta", 20),
        "TEACHER_GAMES": 40,
        "PUPIL": Game("freestyle", 9, "mcts", 2),
        "MATCH": Game("freestyle", 9, "mcts", 4),
        "GENERATIONS": 1,
        "GAMES_A_GENERATION": 4,
        "GATE_GAMES": 2,
        "MATCH_GAMES": 2,
    }
    for name, value in shrunken.items():
        monkeypatch.setattr(tutorial, name, value)
    report, errors = train("tutorial", "--output", tmp_path)
    assert report, errors
    assert report["untrained_5x5"] == pytest.approx([1 / 25] * 2, abs=0.002)
    for name in ("supervised", "reinforcement"):
        assert sum(report[name][key] for key in ("wins", "draws", "losses")) == 2
    assert train("tutorial", "--output", tmp_path)[0] == report, "a second run resumes the first"
    assert Path(report["heat_maps"]).read_bytes().startswith(b"\x89PNG")
