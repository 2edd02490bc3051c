import json
import shutil

import pytest
from kifune.train import workers

TINY = ["--size", 9, "--nodes", 20, "--games", 12, "--shard-games", 2, "--epochs", 1]
GATE = ["--gate-games", 8, "--promote-at", 0]


def files_of(run, pattern):
    return {str(path.relative_to(run)): path.read_bytes() for path in sorted(run.rglob(pattern))}


@pytest.fixture(autouse=True)
def small_parts(monkeypatch):
    monkeypatch.setattr("kifune.train.stages.GAMES_PER_PART", 4)


def test_generations_are_played_gated_promoted_and_resumed(train, kifune, tmp_path):
    options = [*TINY, *GATE, "--output", tmp_path, "--rule", "renju", "freestyle"]
    first, _ = train("loop", *options, "--generations", 1)
    [result] = first["generations"]
    assert result["wins"] + result["draws"] + result["losses"] == 8
    assert kifune("arena", "report", tmp_path / "generation-001/match")["completed"] == 8
    assert (tmp_path / "elo.svg").exists()
    shards, networks = files_of(tmp_path, "*.shard"), files_of(tmp_path, "network.safetensors")
    assert len(set(shards.values())) == 6

    # As a kill in the middle of self-play leaves it.
    for path in (tmp_path / "generation-001").iterdir():
        if path.name != "shards":
            shutil.rmtree(path) if path.is_dir() else path.unlink()
    lost = tmp_path / "generation-001/shards/00003.shard"
    lost.rename(f"{lost}.partial")
    second, _ = train("loop", *options, "--generations", 2)
    assert second["generations"][0] == result
    assert second["generations"][1]["against"] == 1
    assert files_of(tmp_path, "*.shard").items() > shards.items()

    def name(path):
        return kifune("eval", "e5", "--net", tmp_path / path / "network.safetensors")["network"]

    assert len(networks) == 3
    assert name("best") == name("generation-002") != name("generation-001")
    refused, errors = train("loop", *options, "--window", 9)
    assert refused is None
    assert "other settings: window" in errors


def test_a_convolutional_network_that_fails_the_gate_is_not_promoted(train, tmp_path):
    shape = ["--kind", "convolutional", "--depth", 1, "--width", 4, "--learning-rate", 1e-9]
    gate = ["--gate-games", 4, "--promote-at", 1, "--generations", 1]
    report, _ = train("loop", *TINY, *shape, *gate, "--output", tmp_path)
    assert not report["generations"][0]["promoted"]
    assert files_of(tmp_path / "best", "*") == files_of(tmp_path / "generation-000", "*")
    assert json.loads((tmp_path / "recipe.json").read_text())["games"][0]["search"] == "mcts"


def test_a_missing_program_is_named(train, tmp_path):
    report, errors = train("loop", "--output", tmp_path, "--program", "no-such-kifune")
    assert report is None
    assert "no-such-kifune was not found" in errors


@pytest.fixture
def cluster(monkeypatch, tmp_path):
    """Two Ray nodes of one core each, which talk only over loopback."""
    monkeypatch.setenv("RAY_USAGE_STATS_ENABLED", "0")
    monkeypatch.setenv("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")
    ray = pytest.importorskip("ray")
    from ray.cluster_utils import Cluster

    # That process asks cloud metadata services where it runs, even with usage statistics off.
    monkeypatch.setattr("ray._private.node.Node.start_api_server", lambda *_, **__: None)
    node = {"num_cpus": 1, "node_ip_address": "127.0.0.1", "object_store_memory": 80 << 20}
    health = {"health_check_period_ms": 500, "health_check_initial_delay_ms": 0}
    started = Cluster(True, head_node_args={**node, "_system_config": health})
    try:
        yield started, started.add_node(**node)
    finally:
        ray.shutdown()
        started.shutdown()


def test_a_killed_ray_node_loses_and_repeats_nothing(train, cluster, monkeypatch, tmp_path):
    import ray

    (started, victim), run, seen = cluster, workers.RayWorkers.run, []

    def run_and_kill(self, task, calls):
        for key, result in run(self, task, calls):
            seen.append(key)
            # Once every core is taken, the victim is in the middle of a task.
            is_busy = len(seen) >= 4 and not ray.available_resources().get("CPU")
            if victim in started.worker_nodes and (is_busy or len(seen) >= 20):
                assert {node["NodeManagerAddress"] for node in ray.nodes()} == {"127.0.0.1"}
                started.remove_node(victim, allow_graceful=False)
            yield key, result

    monkeypatch.setattr(workers.RayWorkers, "run", run_and_kill)
    options = [*TINY, *GATE, "--generations", 1, "--games", 60]
    on_ray, errors = train("loop", *options, "--output", tmp_path / "ray", "--ray", started.address)
    assert on_ray, errors
    assert sorted(node["Alive"] for node in ray.nodes()) == [False, True]
    assert len(seen) == len(set(seen)) == 30 + 2

    alone, _ = train("loop", *options, "--output", tmp_path / "alone")
    assert files_of(tmp_path / "ray", "*.shard") == files_of(tmp_path / "alone", "*.shard")
    assert on_ray["generations"] == alone["generations"]
