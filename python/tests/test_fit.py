import json
import shutil
import sys

import pytest
from kifune.train.__main__ import main


@pytest.fixture
def fit(monkeypatch, capsys):
    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["train", "fit", *map(str, arguments), "--json"])
        status = main()
        output, errors = capsys.readouterr()
        return json.loads(output) if status == 0 else None, errors

    return run


def test_training_learns_and_goes_on_from_its_checkpoint(fit, kifune, shards, tmp_path):
    idle = ["--epochs", 1, "--learning-rate", 1e-9]
    untrained, _ = fit(shards, "--output", tmp_path / "0", *idle)
    trained, _ = fit(shards, "--output", tmp_path / "1", "--epochs", 2, "--batch-size", 64)
    assert trained["policy_loss"] < untrained["policy_loss"] - 0.1

    resumed, _ = fit(shards, "--output", tmp_path / "2", "--start", trained["checkpoint"], *idle)
    assert resumed["policy_loss"] == pytest.approx(trained["policy_loss"], abs=1e-3)
    mine = kifune("eval", "h8", "--net", trained["network"])
    assert mine["network"] != kifune("eval", "h8")["network"]


def test_a_damaged_shard_is_named_and_the_others_are_used(fit, shards, tmp_path):
    shutil.copy(shards / "renju.shard", tmp_path)
    (tmp_path / "cut.shard").write_bytes((shards / "freestyle.shard").read_bytes()[:-9])
    report, errors = fit(tmp_path, "--output", tmp_path / "out", "--epochs", 1)
    assert "cut.shard: its checksum is wrong" in errors
    assert report["positions"] > 100


def test_bad_input_is_named_and_nothing_is_overwritten(fit, shards, networks, tmp_path):
    new, used = tmp_path / "new", tmp_path / "used"
    used.mkdir()
    (used / "network.safetensors").write_text("mine")
    cases = {
        "nowhere does not exist": [tmp_path / "nowhere", "--output", new],
        "found no training positions": [used, "--output", new],
        "already holds a network": [shards, "--output", used],
        "not a float checkpoint": [
            shards,
            "--output",
            new,
            "--start",
            networks / "gomoku.safetensors",
        ],
        "cannot use the device 'abacus'": [shards, "--output", new, "--device", "abacus"],
        "epoch 1 diverged": [shards, "--output", tmp_path / "wild", "--learning-rate", 1000],
    }
    for message, arguments in cases.items():
        report, errors = fit(*arguments)
        assert report is None
        assert message in errors
    assert (used / "network.safetensors").read_text() == "mine"
    assert not new.exists()
