import pytest
from kifune import gomoku, hex, records


@pytest.mark.parametrize("suffix", ["sgf", "lib", "psq", "txt", "offsets"])
def test_a_game_survives_each_format(suffix, tmp_path):
    board, path = gomoku.Board("h8 i9 a15 o1"), tmp_path / f"game.{suffix}"
    records.write(board, path)
    assert records.read(path)[0].board().moves == board.moves
    with pytest.raises(FileExistsError):
        records.write(gomoku.Board("a1"), path)
    assert records.read(path.read_bytes())[0].board().moves == board.moves


def test_set_ups_and_swaps_survive_sgf():
    boards = [
        gomoku.Board.from_stones("h8 i8", "a1", "black", rule="renju", size=13),
        hex.Board("b1 swap c3", size=5, swap=True),
        hex.Board.from_stones("a1", "b2 c2", "white", size=(4, 6)),
    ]
    again = [record.board() for record in records.read(records.dumps(boards).data)]
    facts = lambda board: (str(board), board.moves, board.to_move)
    assert list(map(facts, again)) == list(map(facts, boards))
    assert again[0].rule == "renju"


def test_a_tree_is_edited_and_a_conversion_says_what_it_loses(tmp_path):
    record = records.Record(gomoku.Board("h8 i9"), black="黑", white="W]")
    first = record.root.children[0]
    assert first.add("I9") == first.children[0]
    first.add((8, 7)).annotate("直指", labels={"a1": "A"})
    with pytest.raises(ValueError, match="already taken"):
        first.add("h8")
    with pytest.raises(ValueError, match="outside"):
        first.annotate(labels={"t20": "A"})
    assert records.write(record, tmp_path / "a.sgf") == {}
    root = records.read(tmp_path / "a.sgf")[0].root
    branch = root.children[0].children[1]
    assert (branch.move, branch.colour, branch.comment) == ("h9", "white", "直指")
    assert (branch.labels, branch.parent.parent, root.properties["PW"]) == (
        {"a1": "A"},
        root,
        ["W]"],
    )
    losses = records.convert(tmp_path / "a.sgf", tmp_path / "a.psq")
    assert losses == {"variations": 1, "comments": 1, "labels": 1}


def test_bad_input_is_named(tmp_path):
    with pytest.raises(ValueError, match="line 1, column 10"):
        records.read(b"(;B[hh];W[i")
    with pytest.raises(FileNotFoundError, match="nowhere"):
        records.read(tmp_path / "nowhere")
    with pytest.raises(ValueError, match="move 2: h8 is already taken"):
        records.read(b"(;B[hh];W[hh])")[0].board()
    with pytest.raises(ValueError, match="implies no format"):
        records.write(gomoku.Board(), tmp_path / "game.doc")
    with pytest.raises(ValueError, match="cannot hold a Hex game"):
        records.write(records.read(b"a2 swap", game="hex"), tmp_path / "game.psq")
    assert not list(tmp_path.iterdir())
