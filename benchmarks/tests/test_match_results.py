import json

import pytest
from gomocup import BenchmarkError, read_openings
from match import MOST_ATTEMPTS, read_progress
from results import Game, elo, interval, parse_games, summarise

FIVE, TIME = "Black win by five connection", "Black win by time forfeit"


def record(black, result, ending):
    return f"(;FF[4]GM[4]PB[{black}]RE[{result}]TE[{ending}]\n;B[hh]C[1ms])\n\n"


def write_chunk(folder, number, pairs, *records):
    (folder / f"chunk-{number:05}.json").write_text(json.dumps(pairs))
    (folder / f"chunk-{number:05}.sgf").write_text("".join(records))


def test_games_are_scored_for_the_engine_and_a_torn_record_is_left_out():
    sgf = record("engine", "B+1", FIVE) + record("peer", "B+1", FIVE) + record("peer", "0", "Draw")
    assert [game.score for game in parse_games(sgf + "(;FF[4]GM[4]PB[en")] == [1, 0, 0.5]


def test_statistics_match_known_values():
    assert elo(0.75) == pytest.approx(190.85, abs=0.01)
    assert interval([0, 1] * 50) == pytest.approx((0.4015, 0.5985), abs=1e-4)
    assert interval([0.0] * 100) == (0, 0.03)


def test_a_peers_forfeit_is_replayed_and_never_counted(tmp_path):
    write_chunk(tmp_path, 0, [0], record("engine", "B+1", TIME), record("peer", "B+1", FIVE))
    assert not read_progress(tmp_path, replays_forfeits=True).is_complete(0)
    write_chunk(tmp_path, 1, [0], record("engine", "0", "Draw"), record("peer", "W+1", "five"))
    progress = read_progress(tmp_path, replays_forfeits=True)
    summary = summarise([list(progress.counted[0].values())], progress.replayed)
    assert (summary["wins"], summary["draws"], summary["losses"]) == (0, 1, 1)
    assert summary["peer_forfeits"] == {"time forfeit": 1}


def test_the_engines_forfeit_is_a_loss():
    summary = summarise([[Game(0, TIME), Game(1, FIVE)]], [])
    assert (summary["score"], summary["engine_forfeits"]) == (0.5, {"time forfeit": 1})


@pytest.mark.parametrize(("culprit", "other"), [("peer", "engine"), ("engine", "peer")])
def test_a_failed_start_is_blamed_on_the_one_that_the_log_names(culprit, other):
    unplayed = f"(;FF[4]GM[4]PB[peer]RE[B+1]TE[{TIME}]\n;B[hh]C[opening move])"
    log = f"[2] engine {culprit} output error: Unknown command: 15"
    late, failed = parse_games(record("peer", "B+1", TIME) + unplayed, log)
    assert late.forfeit_by("engine")
    assert failed.forfeit_by(culprit)
    assert not failed.forfeit_by(other)


def test_a_stopped_chunk_keeps_its_finished_pairs(tmp_path):
    write_chunk(tmp_path, 0, [4, 7], *[record("engine", "B+1", FIVE)] * 3)
    progress = read_progress(tmp_path, replays_forfeits=True)
    assert (progress.is_complete(4), progress.is_complete(7)) == (True, False)


def test_an_opening_that_the_peer_always_forfeits_is_given_up(tmp_path):
    for number in range(MOST_ATTEMPTS):
        assert not read_progress(tmp_path, replays_forfeits=True).is_given_up(0)
        write_chunk(tmp_path, number, [0], record("engine", "B+1", TIME))
    assert read_progress(tmp_path, replays_forfeits=True).is_given_up(0)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_openings_read_the_same_however_they_were_saved(tmp_path, encoding):
    file = tmp_path / "openings.txt"
    file.write_bytes("H8h9\r\n\r\n p16 \r\n".encode(encoding))
    assert read_openings(file, 20) == ["h8h9", "p16"]
    with pytest.raises(BenchmarkError, match="p16"):
        read_openings(file, 15)
