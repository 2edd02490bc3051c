import itertools
import struct
import zlib
from dataclasses import replace

import pytest
import torch
from kifune.train.data import Sources
from kifune.train.kinds import load_checkpoint
from kifune.train.lines.fused import FusedSums
from kifune.train.lines.likeliest import Likeliest
from kifune.train.lines.network import LineNetwork
from kifune.train.lines.plain import PlainSums
from kifune.train.lines.rerank import Look
from kifune.train.lines.shape import Shape
from kifune.train.storage import ACTIVATION_UNIT, WEIGHT_UNIT
from kifune.train.targets import policy_loss, value_loss

CPU = torch.device("cpu")
RULES = ["freestyle", "standard", "renju", "caro5", "caro6"]


def first_batch(source, size):
    return next(LineNetwork().read(Sources([source])).training.batches(size, CPU, seed=0))


SHAPES = [
    "local=16,hidden=32,regional=0,quarters=0,spread=0,rerank=0,revalue=0",
    "mixed=16,local=16,hidden=48",
    "view=48,mixed=32",
]


def opinionated(shape):
    """Random weights, of which every one changes the outputs."""
    torch.manual_seed(0)
    model = LineNetwork(Shape().changed(shape))
    for name, weights in model.named_parameters():
        if name.endswith(("query.weight", "value.weight")):
            weights.data *= 10
        if name.endswith("offsets"):
            weights.data.normal_(std=0.5)
    return model


def with_branches(batch):
    """Every other position loses its result, as a branch has none."""
    return replace(batch, result_weights=(torch.arange(len(batch.best)) % 2).float())


def outputs(model, batch):
    sums = PlainSums(model, batch)
    values, queries = model.heads(*sums.pool(), batch.situations)
    cell_logits = sums.logits(queries)
    logits = sums.by_sample(cell_logits)
    if model.shape.rerank:
        likeliest = Likeliest.of(batch, cell_logits)
        look = Look.at(likeliest, model, sums, queries)
        if model.shape.revalue:
            values = values + look.revaluation(model, queries)
        gains = (look.logits - likeliest.logits)[:, :-1]
        logits = logits.scatter_add(1, likeliest.places.clamp(min=0), gains)
    return values[:, :2], logits


@pytest.mark.parametrize("shape", [*SHAPES, "revalue=0"])
def test_fused_sums_have_the_plain_ones_losses_and_gradients(shards, shape):
    model, batch = opinionated(shape), with_branches(first_batch(shards, 64))
    assert (batch.policy_shares[:, 1] > 0).any()
    # Large enough to push some cells past their ceiling.
    model.line_view.weight.data[::4] *= 5
    assert_twins_agree(model, batch)


def test_fused_sums_agree_where_moves_tie_and_where_there_are_none(tmp_path):
    # Mirror images tie, and an empty board has no move to look at.
    for i, moves in enumerate(["h8", "h8 i9", "h8 i9 g7"] * 3):
        write_position(tmp_path / f"{i}.shard", "freestyle", 15, moves.split())
    batch = with_branches(first_batch(tmp_path, 9))
    assert (batch.cell_counts[1:-1] == 1).any()
    assert_twins_agree(opinionated("view=16"), batch)


def assert_twins_agree(model, batch):
    results = []
    for sums in (PlainSums, FusedSums):
        losses = model.losses_by(sums(model, batch), batch)
        gradients = torch.autograd.grad(losses.total, list(model.parameters()))
        results.append([losses.total, losses.accuracy, *gradients])
    for plain, fused in zip(*results, strict=True):
        assert plain.abs().max() > 0
        torch.testing.assert_close(fused, plain, rtol=1e-3, atol=1e-3 * plain.abs().max().item())


def test_the_reported_losses_are_those_of_the_closer_look(shards, networks):
    model = load_checkpoint(networks / "gomoku-checkpoint.safetensors")
    # The offsets are all that differs between a fit's view of a position and the engine's.
    model.branch_offsets.data.zero_()
    batch = first_batch(shards, 256)
    values, logits = outputs(model, batch)
    expected, losses = policy_loss(logits, batch), model.losses(batch)
    torch.testing.assert_close(losses.value, value_loss(values, batch).mean)
    torch.testing.assert_close(
        losses.policy, expected.total / losses.policy_count, rtol=1e-4, atol=0
    )
    assert losses.accuracy == (expected.chosen == batch.best).sum() / losses.policy_count


def test_the_value_cannot_tell_that_a_position_has_no_policy_target(shards):
    # Lost positions have none, so that would give their value away.
    model, batch = opinionated(SHAPES[1]), first_batch(shards, 64)
    lost = replace(batch, policy_shares=torch.zeros_like(batch.policy_shares))
    assert model.losses(lost).value == model.losses(batch).value


@pytest.mark.parametrize("sums", [PlainSums, FusedSums])
def test_a_batch_with_no_move_to_rerank_still_teaches_the_value(tmp_path, sums):
    write_position(tmp_path / "empty.shard", "freestyle", 15, ["h8"])
    model, batch = opinionated(SHAPES[1]), first_batch(tmp_path, 1)
    model.losses_by(sums(model, batch), batch).total.backward()
    assert model.value.bias.grad.any()
    assert not model.along.grad.any()


@pytest.mark.parametrize("sums", [PlainSums, FusedSums])
def test_bare_points_are_never_chosen_where_there_are_none(shards, sums):
    model, batch = opinionated(SHAPES[0]), first_batch(shards, 16)
    # Every point with a threat then lies far below the threatless cell that stands for bare ones.
    model.threat_logits.data[1:] = -200
    threats = torch.ones_like(batch.threats).index_fill(0, batch.cell_counts.cumsum(0) - 1, 0)
    batch = replace(batch, threats=threats, bare_points=torch.zeros(16))
    sums = sums(model, batch)
    moves, _ = sums.policy_loss(model.heads(*sums.pool(), batch.situations)[1])
    assert (moves.chosen < batch.cell_counts - 1).all()


def test_only_branches_teach_their_offsets(shards):
    model = opinionated(SHAPES[0])
    games = replace(first_batch(shards, 16), result_weights=torch.ones(16))
    unfinished = replace(with_branches(games), value_weights=with_branches(games).result_weights)
    for batch, is_taught in [(games, False), (unfinished, False), (with_branches(games), True)]:
        [gradient] = torch.autograd.grad(model.losses(batch).total, model.branch_offsets)
        assert gradient.any() == is_taught


def test_a_checkpoint_of_version_1_loads_with_its_outputs_unchanged(shards, tmp_path):
    model, batch = opinionated(SHAPES[0]), first_batch(shards, 16)
    model.branch_offsets.data.zero_()
    tensors = model.state_dict()
    del tensors["branch_offsets"]
    replace(model.checkpoint(), version="1", tensors=tensors).write(tmp_path / "old")
    loaded = load_checkpoint(tmp_path / "old")
    torch.testing.assert_close(outputs(loaded, batch), outputs(model, batch))


def test_a_grown_network_starts_by_saying_what_the_old_one_did(shards):
    batch = first_batch(shards, 16)
    for old, new in itertools.pairwise(map(opinionated, SHAPES)):
        new.inherit(old)
        torch.testing.assert_close(outputs(new, batch), outputs(old, batch), rtol=1e-4, atol=1e-4)
        with pytest.raises(ValueError, match="can only grow"):
            old.inherit(new)


def test_an_epoch_has_each_position_once_in_an_order_that_the_seed_decides(shards):
    split = LineNetwork().read(Sources([shards]))

    def epoch(positions, seed):
        batches = positions.batches(100, CPU, seed)
        return [
            pair
            for b in batches
            for pair in zip(b.win_rates.tolist(), b.best.tolist(), strict=True)
        ]

    first, again, other = (epoch(split.training, seed) for seed in (1, 1, 2))
    assert first == again != other
    assert sorted(first) == sorted(other)
    assert len(first) == len(split.training)
    assert len(epoch(split.held_out, 0)) == len(split.held_out) > 0


@pytest.mark.parametrize(
    "text", ["view=20", "mixed=32", "hidden=144", "depth=3", "local", "rerank=0"]
)
def test_a_shape_that_the_engine_cannot_run_is_refused_by_name(text):
    with pytest.raises(ValueError, match=text.partition("=")[0]):
        Shape().changed(text)


def with_rounded_views(model):
    """As in the engine's table. Many cells share a line's view, so its rounding adds up."""

    def rounded(tensor, unit=ACTIVATION_UNIT):
        return (tensor * unit).round() / unit

    model.line_features.data = rounded(model.line_features.data)
    for layer in (model.line_hidden, model.line_view):
        layer.weight.data = rounded(layer.weight.data, WEIGHT_UNIT)
        layer.register_forward_hook(lambda _layer, _inputs, output: rounded(output))
    return model


def write_position(path, rule, size, points):
    """A shard whose one searched move is the last of `points`."""
    pairs = [(ord(point[0]) - ord("a"), int(point[1:]) - 1) for point in points]
    body = b"KIFUNESP" + struct.pack("<HQH", 1, 0, 0)
    body += struct.pack("<BBBQHH", RULES.index(rule), size, 0, 0, len(pairs) - 1, 1)
    body += bytes(number for pair in pairs for number in pair) + struct.pack("<h", 0)
    path.write_bytes(body + struct.pack("<I", zlib.crc32(body)))


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize(
    ("size", "moves"), [(15, "h8 i9 f6"), (20, "r4 q6 p3 o5 s7 q4"), (9, "e5 d4 f5 d5 d6 c3 g7")]
)
@pytest.mark.parametrize("shape", [None, SHAPES[2], "revalue=0"])
def test_the_engine_evaluates_as_the_checkpoint_does(
    kifune, networks, tmp_path, rule, size, moves, shape
):
    embedded = networks / "gomoku-checkpoint.safetensors"
    model = opinionated(shape) if shape else load_checkpoint(embedded)
    model.export().write(tmp_path / "network")
    engine = kifune("eval", moves, "--rule", rule, "--size", size, "--net", tmp_path / "network")
    best = max(engine["policy"], key=engine["policy"].get)
    write_position(tmp_path / "one.shard", rule, size, [*moves.split(), best])
    batch = first_batch(tmp_path, 1)
    values, logits = outputs(with_rounded_views(model), batch)
    win_rate = torch.tensor(engine["eval"] / 200).sigmoid().item()
    assert values[0, 0].sigmoid().item() == pytest.approx(win_rate, abs=0.03)
    policy = logits.softmax(1)[0, batch.best].item()
    assert policy == pytest.approx(engine["policy"][best], abs=0.03)


def test_the_embedded_network_is_the_checkpoints_export(kifune, networks, tmp_path):
    model = load_checkpoint(networks / "gomoku-checkpoint.safetensors")
    model.export().write(tmp_path / "export")
    assert kifune("eval", "h8", "--net", tmp_path / "export") == kifune("eval", "h8")


def test_the_exported_layers_round_to_the_nearest_step():
    model = LineNetwork()
    model.line_view.bias.data[:2] = torch.tensor([0.4, 0.6]) / 256
    assert (model.export().tensors["line_view.bias"][:2] // 4096).tolist() == [0, 1]


def test_a_weight_too_large_to_quantise_is_refused(tmp_path):
    model = LineNetwork()
    model.second.weight.data[0, 0] = 9
    with pytest.raises(ValueError, match="second.weight"):
        model.export().write(tmp_path / "network")
