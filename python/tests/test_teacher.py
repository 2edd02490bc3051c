import json
import types

import numpy as np
import pytest
import torch
from kifune.train import runner
from kifune.train.convolutional import Convolutional
from kifune.train.data import Sources
from kifune.train.hex.model import HexNetwork
from kifune.train.tasks import Game
from kifune.train.teacher import schedule, searches
from kifune.train.teacher.learner import Learner
from torch.nn import functional

# With no time to spend, each stage does its one shortest round.
TOY = ["--minutes", 1e-6, "--rule", "freestyle", "renju", "--size", 9, "--nodes", 20]
TOY += ["--shard-games", 4, "--gate-games", 2, "--workers", 1, "--batch-size", 32]
TOY += ["--lines", 2]
TOY += ["--depth", 4, "--width", 8, "--visits", 2, "--batch-positions", 4]


@pytest.fixture(autouse=True)
def two_threads(monkeypatch):
    monkeypatch.setattr(searches, "LEAST_BATCHES", 2)


def test_the_recipe_goes_on_after_a_stop_and_its_networks_load(
    train, kifune, shards, monkeypatch, tmp_path
):
    (given := tmp_path / "given").mkdir()
    (given / "cut.shard").write_bytes((shards / "renju.shard").read_bytes()[:-9])
    (given / "game.txt").write_text("e5 d4 f6 c3")
    run, fit, fitted = tmp_path / "run", Learner.fit, {}
    command = ["teach", given, "--output", run, *TOY]

    def note(self, sources, *others):
        fitted.setdefault(self._folder.name, []).append({p.parent.name for p in sources.files()})
        fit(self, sources, *others)

    def stop(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(Learner, "fit", note)
    with monkeypatch.context() as patch:
        patch.setattr(searches.Searches, "relabel", stop)
        assert train(*command)[0] is None
    teacher = (run / "teacher/network.safetensors").read_bytes()
    assert "other settings: visits" in train(*command, "--visits", 3)[1]
    report, errors = train(*command)
    assert report, errors
    assert "cut.shard: its checksum is wrong" in errors
    assert (run / "teacher/network.safetensors").read_bytes() == teacher
    assert fitted["teacher"] == [{"given", "games"}, {"0000"}]
    assert fitted["plain-student"] == [{"given", "games"}]
    assert fitted["student"][0] >= {"given", "relabelled", "0000"}

    names = {
        key: kifune("eval", "h8", "--net", report[key])["network"]
        for key in ("network", "teacher", "student", "plain_student")
    }
    assert len(set(names.values())) == 3
    assert names["network"] == names["student" if report["match"]["promoted"] else "plain_student"]
    assert all(names["teacher"].encode() in s.read_bytes() for s in run.glob("relabelled/*"))
    assert [match["rule"] for match in report["match"]["matches"]] == ["freestyle", "renju"]
    assert train(*command)[0] == report


def test_wrong_networks_and_paths_are_refused_before_any_work(train, networks, tmp_path):
    Convolutional.create(1, 4).export().write(tmp_path / "conv")
    for options, words in [
        (["--teacher", networks / "gomoku-checkpoint.safetensors"], "not a convolutional"),
        (["--start", tmp_path / "conv"], "not a line network"),
        (["--teacher", tmp_path / "conv", "--width", 8], "--teacher fixes the network"),
        ([tmp_path / "nowhere"], "nowhere does not exist"),
    ]:
        assert words in train("teach", *options, "--minutes", 1, "--output", tmp_path / "run")[1]
    assert not (tmp_path / "run").exists()


def test_the_budget_is_spent_in_short_rounds_and_a_kill_costs_only_its_own(monkeypatch, tmp_path):
    now, rounds, path = [0.0], [], tmp_path / "progress.json"
    monkeypatch.setattr(schedule, "time", types.SimpleNamespace(monotonic=lambda: now[0]))

    def work(turn):
        now[0] += turn.seconds
        rounds.append(turn)
        if len(rounds) == 3:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        schedule.Schedule(path, 3600).run("first", 0.5, work)
    resumed = schedule.Schedule(path, 3600)
    resumed.run("first", 0.5, work)
    assert resumed.falling_rates(900, "first", 1) == pytest.approx((0.5, 0.25))
    assert [turn.number for turn in rounds[:5]] == [0, 1, 2, 2, 3]
    assert max(turn.seconds for turn in rounds) <= 4 * 60
    resumed.run("quick", 0.75, lambda _: True)
    resumed.run("last", 1, work)
    assert json.loads(path.read_text())["spent"] == pytest.approx(3600)


def inputs_for(model):
    if model.GAME == "hex":
        return np.random.default_rng(0).integers(0, 7, (3, 5, 5), np.uint8)
    asked = []

    def network(inputs):
        asked.append(inputs)
        return np.ones(inputs.shape[:3]), np.zeros(len(inputs))

    runner.selfplay_of(Game("renju", 9, "mcts", 2), 2, 3, 0).step(network)
    return asked[0]


@pytest.mark.parametrize("kind", [Convolutional, HexNetwork])
@pytest.mark.parametrize("device", ["cpu", "cuda"])
def test_the_fused_layers_agree_with_the_plain_ones(monkeypatch, kind, device):
    torch.manual_seed(0)
    model = kind.create(4, 16).requires_grad_(False)
    for weights in (model.policy.weight, *(block[-1].weight for block in model.layers())):
        weights *= 10
    inputs = inputs_for(model)
    plain = runner.runner_for(model, torch.device("cpu"))(inputs)
    if device == "cpu":
        # What cuDNN's two kernels compute, so that all around them is tested without a GPU.
        def add_relu(planes, weight, added, factor, bias, *layout):
            return (functional.conv2d(planes, weight, bias, *layout) + factor * added).relu()

        monkeypatch.setattr(torch, "cudnn_convolution_add_relu", add_relu)
        monkeypatch.setattr(
            torch, "cudnn_convolution_relu", lambda *a: functional.conv2d(*a).relu()
        )
        fused = runner.FusedLayers(model.half()).answer(torch.from_numpy(inputs))
    elif torch.cuda.is_available():
        fused = runner.runner_for(model, torch.device("cuda"))(inputs)
    else:
        pytest.skip("needs a GPU")
    assert len(fused) == len(plain) == 1 + kind.VALUES
    for ours, theirs in zip(fused, plain, strict=True):
        assert ours.numpy() == pytest.approx(theirs.numpy(), abs=0.01)


def test_no_tensor_of_the_teachers_step_stays_on_the_cpu(shards):
    # PyTorch's device without data refuses a mix of devices, as a GPU does.
    model, meta = Convolutional.create(4, 8), torch.device("meta")
    batch = next(model.read(Sources([shards])).training.batches(8, meta, seed=0))
    model.to(meta).losses(batch).total.backward()
    assert all(weights.grad.is_meta for weights in model.parameters())
