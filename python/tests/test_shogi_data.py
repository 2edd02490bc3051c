import random

import numpy as np
import pytest
from kifune.shogi import dlshogi, files, policy, records
from kifune.shogi.core import AperyMove, Board, Color, GameResult
from kifune.shogi.numpy import HuffmanCodedPosAndEval, PackedSfenValue

KIF = "先手：あ\n1 ７六歩(77)\n**評価値=50\n2 ３四歩(33) (0:03/0:00:03)\n**評価値=70\n3 投了\n変化：2手\n2 ８四歩(83)\n"


@pytest.fixture(scope="module")
def rows():
    board, chance, found = Board(), random.Random(2), []
    while len(found) < 300:
        if not board.legal_moves():
            board = Board()
        move = chance.choice(board.legal_moves())
        found.append(board.to_hcpe(move, chance.randint(-999, 999), chance.randrange(3)))
        board.apply_move(move)
    return np.frombuffer(b"".join(found), HuffmanCodedPosAndEval)


def test_a_record_is_read_from_text_bytes_or_a_file(tmp_path):
    path = tmp_path / "game.kif"
    path.write_bytes(KIF.encode("euc-jp"))
    [record] = records.read(path)
    assert [record] == records.parse(KIF) == records.parse(KIF.encode("cp932"))
    main, variation = record.lines
    assert (record.black, record.white, record.sfen) == ("あ", None, Board().to_sfen())
    assert (list(map(str, main.moves)), main.evals, main.seconds) == (
        ["7g7f", "3c3d"],
        [50, 70],
        [None, 3],
    )
    assert (main.ending, main.result) == ("resignation", GameResult.WHITE_WIN)
    assert (variation.parent, variation.depth, variation.result) == (0, 1, None)
    path.write_bytes(KIF.replace("３四", "３五").encode())
    with pytest.raises(ValueError, match="game.kif: line 4: move 2"):
        records.read(path)
    with pytest.raises(FileNotFoundError, match="absent"):
        records.read(tmp_path / "absent.kif")


@pytest.mark.parametrize(("source", "least"), [("own_data", 3), ("corpus", 81)])
def test_records_read_as_they_do_in_rsshogi(request, source, least):
    folder = request.getfixturevalue(source) / "shogi"
    peer = pytest.importorskip("rsshogi.record").Record
    refused, compared = {problem.path for problem in files.check(folder).problems}, 0
    for path in sorted(set(folder.glob("*/*.[ck][si][af2]*")) - refused):
        ours, text = records.read(path)[0], decoded(path.read_bytes())
        try:
            theirs = getattr(peer, f"from_{path.suffix[1:4]}_str")(text)
        except ValueError:
            continue
        assert ours.sfen.split()[:3] == Board(theirs.init_position_sfen).to_sfen().split()[:3], path
        assert list(map(str, ours.main.moves)) == [m.move.to_usi() for m in theirs.moves], path
        name = str(theirs.result.name)
        winner = name[:9] if name[:9] in ("BLACK_WIN", "WHITE_WIN") else None
        assert winner is None or ours.main.result == winner, path
        compared += 1
    assert compared >= least


def decoded(data):
    for encoding in ("utf-8-sig", "euc-jp"):
        try:
            return data.decode(encoding)
        except UnicodeDecodeError:
            pass
    return data.decode("cp932")


def test_files_are_converted_deduplicated_shuffled_and_loaded(rows, tmp_path):
    source, psv, unique, mixed = (tmp_path / name for name in ["a.hcpe", "b.psv", "c.psv", "d.psv"])
    rows.tofile(source)
    calls = []
    assert (
        files.convert([source, str(source)], psv, progress=lambda *c: calls.append(c)).positions
        == 600
    )
    assert calls[-1] == (2 * rows.nbytes, 2 * rows.nbytes)
    report = files.dedup(psv, unique, threads=2)
    firsts = np.sort(np.unique(rows["hcp"], axis=0, return_index=True)[1])
    assert report.duplicates == 600 - len(firsts)
    assert np.array_equal(files.load(unique), rows[firsts])
    files.shuffle(unique, mixed, seed=3, memory_mb=1)
    before, after = np.fromfile(unique, PackedSfenValue), files.load(mixed, "psv")
    assert not np.array_equal(before, after)
    assert sorted(row.tobytes() for row in before) == sorted(row.tobytes() for row in after)


def test_failures_name_their_place_and_write_nothing(rows, tmp_path):
    source, output = tmp_path / "cut.hcpe", tmp_path / "out.psv"
    source.write_bytes(rows.tobytes()[:-1])
    [problem] = files.check(source).problems
    assert (problem.path, problem.record, problem.byte) == (source, 299, 299 * 38)

    def interrupt(done, total):
        raise KeyboardInterrupt

    with pytest.raises(ValueError, match="cut.hcpe: record 299"):
        files.convert(source, output)
    with pytest.raises(KeyboardInterrupt):
        files.convert(source, output, skip_bad=True, progress=interrupt)
    with pytest.raises(FileExistsError, match="overwrite=True"):
        files.shuffle(source, source)
    with pytest.raises(ValueError, match="threads"):
        files.check(source, threads=0)
    assert list(tmp_path.iterdir()) == [source]
    with pytest.warns(UserWarning, match="bad records left out: 1"):
        assert len(files.load(source, skip_bad=True)) == 299


def test_a_batch_equals_its_positions_one_by_one(rows, tmp_path):
    batch, board = dlshogi.decode(rows, threads=3), Board()
    for index, row in enumerate(rows):
        board.set_hcp(row)
        features1, features2 = dlshogi.input_features(board)
        assert np.array_equal(batch.features1[index], features1)
        assert np.array_equal(batch.features2[index], features2)
        assert batch.results[index] == [0.5, 1 - board.turn, int(board.turn)][row["gameResult"]]
    assert np.allclose(batch.values, 1 / (1 + np.exp(rows["eval"] * -0.0013226)))
    assert dlshogi.move_label("8h2b+", Color.BLACK) == 982

    rows.tofile(tmp_path / "a.hcpe")
    from_psv = dlshogi.decode(files.load(tmp_path / "a.hcpe", "psv")[::-2], dtype=np.uint8)
    assert all(
        np.array_equal(ours, whole[::-2]) for ours, whole in zip(from_psv, batch, strict=True)
    )
    longer = dlshogi.input_features(rows[["hcp"]], entering_king=True)[1]
    assert longer.shape == (300, 119, 9, 9) and np.array_equal(longer[:, :57], batch.features2)
    assert dlshogi.decode(rows[:0]).features1.shape == (0, 62, 9, 9)
    no_move = np.frombuffer(Board().to_psv(), PackedSfenValue)
    assert dlshogi.decode(no_move).labels.tolist() == [-1]


def test_a_batch_refuses_bad_records_and_arrays_before_writing(rows):
    first, second = (np.full((300, planes, 9, 9), 7, np.float32) for planes in (62, 57))
    bad = rows.copy()
    bad["hcp"][200] = 0
    refused = [
        (bad, (first, second), ValueError, "record 200: both kings"),
        (rows, (first.astype(np.float64), second), TypeError, "float32"),
        (rows, (first, second.astype(np.uint8)), TypeError, "float32"),
        (rows, (first, second[:10]), ValueError, "shape"),
        (rows, (first, np.asfortranarray(second)), ValueError, "contiguous"),
        (rows, (first, first.ravel()[: second.size].reshape(second.shape)), ValueError, "borrowed"),
        (rows["hcp"], None, TypeError, "uint8"),
        (rows.tobytes(), None, TypeError, "bytes"),
    ]
    for source, out, error, cause in refused:
        with pytest.raises(error, match=cause):
            dlshogi.decode(source, out=out)
    assert (first == 7).all() and (second == 7).all()
    assert dlshogi.decode(rows, out=(first, second)).features1 is first and first.max() == 1


def test_a_position_with_no_eval_is_left_out_and_named(tmp_path):
    path = tmp_path / "game.csa"
    path.write_text("PI\n+\n+7776FU\n'** 30\n-3334FU\n%TORYO\n")
    with pytest.warns(UserWarning, match="no eval left out: 1"):
        assert files.load(path)["eval"].tolist() == [30]
    assert files.load(path, require_eval=False)["eval"].tolist() == [30, 0]


def test_single_items_are_taken_as_a_dataset_passes_them(rows):
    batch, board = dlshogi.decode(rows), Board()
    for index in range(0, len(rows), 7):
        row = rows[index]
        for part, whole in zip(dlshogi.decode(row), batch, strict=True):
            assert np.array_equal(part, whole[index])
        board.set_hcp(row)
        label, code = batch.labels[index], row["bestMove16"]
        assert dlshogi.move_label(row) == dlshogi.move_label(code, board.turn) == label
        as_psv = np.frombuffer(board.to_psv(AperyMove(code)), PackedSfenValue)[0]
        assert dlshogi.move_label(as_psv) == policy.move_label(as_psv["move"], board.turn) == label
        assert np.array_equal(dlshogi.input_features(row)[0], batch.features1[index])
    assert np.array_equal(dlshogi.decode([rows[5], rows[2]]).features1, batch.features1[[5, 2]])
    with pytest.raises(TypeError, match="a move and a turn, or one hcpe or psv record, not str"):
        dlshogi.move_label("7g7f")


def test_make_input_features_fills_arrays_as_in_cshogi(rows):
    board = Board()
    board.set_hcp(rows[99])
    for planes, dtype in [(57, np.float32), (119, np.uint8)]:
        first, second = np.full((2, 62, 9, 9), 7, dtype), np.full((2, planes, 9, 9), 7, dtype)
        dlshogi.make_input_features(board, first[1], second[1])
        expected = dlshogi.input_features(board, entering_king=planes == 119)
        assert np.array_equal(first[1], expected[0]) and np.array_equal(second[1], expected[1])
        assert (first[0] == 7).all()
    with pytest.raises(ValueError, match="features1 has shape"):
        dlshogi.make_input_features(board, first, second[0])


def test_hcpe3_is_loaded_shuffled_and_deduplicated(tmp_path):
    def code(usi):
        return int(AperyMove.from_usi(usi))

    moves = [code("7g7f"), 50, 2, code("7g7f"), 30, code("2g2f"), 10, code("3c3d"), 0, 0]
    moves += [code("8h2b+"), 70, 1, code("8h2b+"), 5]
    source, unique, mixed = (tmp_path / f"{name}.hcpe3" for name in "abc")
    source.write_bytes(2 * (Board().to_hcp() + np.array([3, 2 | 4, *moves], "<u2").tobytes()))
    data = files.load(source, "hcpe3")
    assert (len(data), data.game_indices.tolist()) == (4, [0, 0, 1, 1])
    assert data.games[["moveNum", "result"]].tolist() == [(3, 6), (3, 6)]
    assert np.array_equal(data.rows, files.load(source))
    assert data.candidates[: data.offsets[1]]["visitNum"].tolist() == [30, 10]
    assert data.policy(0)[[59, dlshogi.move_label("2g2f", 0)]].tolist() == [0.75, 0.25]
    assert data.policy([3, 0]).argmax(1).tolist() == [982, 59]
    assert data.policy(slice(None)).sum(1).tolist() == [1] * 4 and data.policy(-1)[982] == 1
    assert files.dedup(source, unique).duplicates == 2
    assert files.shuffle(source, mixed).positions == 4
    assert 2 * unique.read_bytes() == mixed.read_bytes() == source.read_bytes()
