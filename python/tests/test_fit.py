import functools
import shutil
from pathlib import Path

import pytest
import torch
from kifune.train.data import Sources
from kifune.train.fit import Fitter, validate
from kifune.train.kinds import load_checkpoint
from kifune.train.lines.network import LineNetwork
from kifune.train.lines.shape import Shape


@pytest.fixture
def fit(train):
    return functools.partial(train, "fit")


def test_training_learns_and_goes_on_from_its_checkpoint(fit, kifune, shards, tmp_path):
    idle = ["--epochs", 1, "--learning-rate", 1e-9]
    untrained, _ = fit(shards, "--output", tmp_path / "0", *idle)
    # Enough steps to get past the learning rate's warm-up.
    busy = ["--epochs", 4, "--batch-size", 64, "--learning-rate", 0.01]
    trained, _ = fit(shards, "--output", tmp_path / "1", *busy)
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


@pytest.mark.parametrize("kind", ["lines", "convolutional"])
def test_a_stopped_job_ends_as_an_unbroken_one(fit, shards, monkeypatch, tmp_path, kind):
    options = [shards / "renju.shard", "--kind", kind, "--size", 11, "--epochs", 2, "--output"]
    unbroken, _ = fit(*options, tmp_path / "unbroken")
    run_epoch = Fitter.run_epoch

    def stop_in_the_second(self, epoch):
        if epoch == 2:
            raise KeyboardInterrupt
        return run_epoch(self, epoch)

    with monkeypatch.context() as patch:
        patch.setattr(Fitter, "run_epoch", stop_in_the_second)
        assert fit(*options, tmp_path / "stopped")[0] is None
    assert "other batch_size" in fit(*options, tmp_path / "stopped", "--batch-size", 7)[1]
    resumed, errors = fit(*options, tmp_path / "stopped")
    assert "going on after epoch 1" in errors
    assert resumed["training_loss"] == unbroken["training_loss"]
    assert {path.name for path in (tmp_path / "stopped").iterdir()} == {
        "checkpoint.safetensors",
        "curves.svg",
        "history.json",
        "network.safetensors",
    }


def test_game_files_are_learnt_from_and_their_faults_named(fit, tmp_path):
    (tmp_path / "games.txt").write_text("e5 d4 f6 c3\r\nE5 E6 D5\r\n", "utf-8-sig")
    (tmp_path / "games.sgf").write_text("(;SZ[9]RE[W+R];B[ee];W[dd])(;SZ[15];B[hh])(;B[aa];W[aa])")
    options = ["--kind", "convolutional", "--size", 9, "--epochs", 1]
    report, errors = fit(tmp_path, *options, "--output", tmp_path / "out")
    assert report["positions"] == 4 + 3 + 2 + 1
    assert "games.sgf, such as game 3: " in errors


def test_validation_weighs_each_position_alike(shards, monkeypatch, tmp_path):
    # An unfinished game has no value target, and a proven loss no policy target.
    (tmp_path / "games.txt").write_text("h8 i9 f6 g7 j7 k10\nh8 h9 g7 j10 f9\n")
    # Reranked mirror images tie only up to rounding, which depends on the size of the batch.
    model, cpu = LineNetwork(Shape(rerank=0, revalue=0)), torch.device("cpu")
    positions = model.read(Sources([shards / "renju.shard", tmp_path])).training
    batch = next(positions.batches(len(positions), cpu, seed=0))
    losses = model.losses(batch)
    assert max(losses.value_count, losses.policy_count) < len(positions)
    monkeypatch.setattr("kifune.train.fit.VALIDATION_BATCH", 3)
    found = validate(model, positions, cpu)
    assert found["value_loss"] == pytest.approx(losses.value.item(), rel=1e-4)
    assert found["policy_loss"] == pytest.approx(losses.policy.item(), rel=1e-4)
    assert found["policy_accuracy"] == pytest.approx(losses.accuracy.item(), rel=1e-4)


def test_a_line_network_takes_a_shape_and_grows_to_a_wider_one(fit, shards, tmp_path):
    options = [shards, "--epochs", 1, "--output"]
    narrow, _ = fit(*options, tmp_path / "narrow", "--shape", "mixed=0,hidden=16")
    grow = ["--start", narrow["checkpoint"], "--learning-rate", 1e-9, "--shape"]
    wide, _ = fit(*options, tmp_path / "wide", *grow, "hidden=48")
    shape = load_checkpoint(Path(wide["checkpoint"])).shape
    assert (shape.mixed, shape.hidden) == (0, 48)
    assert wide["value_loss"] == pytest.approx(narrow["value_loss"], abs=1e-5)
    assert (
        "for the line network" in fit(*options, tmp_path / "x", "--game", "hex", "--shape", "")[1]
    )
