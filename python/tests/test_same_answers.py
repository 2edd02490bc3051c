"""Every question gets the same answer from the command line, over HTTP and in Python."""

import dataclasses
import json
import subprocess
import urllib.request

import numpy as np
import pytest
from kifune import ask, gomoku, hex

THREE = "h8 a1 i8 a3 j8"
GAME = f"{THREE} o15 o1 o13 k8 g8 l8"
FOULS = "g8 a1 i8 a3 h7 a5 h9 a7"
HEX = {"game": "hex", "size": 4}
CORNER = {**HEX, "moves": "a1"}
PREDICT = "hex predict --board R000,0000,0000,0000 --colour B --iterations 200"
TIMES = {"time_ms", "nodes_per_second"}
# `kifune review` adds what it knows of the file.
OF_THE_FILE = {"file", "game", "black", "white", "stopped"}


def renju(moves):
    return gomoku.Board(moves, rule="renju")


def rhombus(moves):
    return hex.Board(moves, size=4, swap=True)


def knowledge(board):
    found = board.connections("black") + board.connections("white")
    return {**vars(board.assess()), "connections": found}


# A request, the same as a command of its own, and the same as a call.
CASES = {
    "lines": (
        {"moves": "h8 h9 i9", "rule": "renju", "nodes": 3000, "lines": 3, "exclude": "g7"},
        "analyze h8h9i9 --rule renju --nodes 3000 --lines 3 --exclude g7",
        lambda: gomoku.Engine().search(renju("h8 h9 i9"), nodes=3000, lines=3, exclude="g7"),
    ),
    "lines at a level": (
        {"moves": "h8 h9", "level": "novice", "seed": 3, "nodes": 9999},
        "analyze h8h9 --level 20 --seed 3 --nodes 9999",
        lambda: gomoku.Engine().search(gomoku.Board("h8 h9"), level="novice", seed=3, nodes=9999),
    ),
    "why_not": (
        {"moves": THREE, "point": "l8", "nodes": 20_000},
        f"analyze {THREE} --why-not l8 --nodes 20000",
        lambda: gomoku.Engine().why_not(gomoku.Board(THREE), "l8", nodes=20_000),
    ),
    "why_not a foul": (
        {"moves": FOULS, "rule": "renju", "point": "h8", "nodes": 1000},
        f"analyze {FOULS} --rule renju --why-not h8 --nodes 1000",
        lambda: gomoku.Engine().why_not(renju(FOULS), "h8", nodes=1000),
    ),
    "defences": (
        {"moves": "h8 h9 i8 i9 j8", "nodes": 20_000},
        "analyze h8h9i8i9j8 --defences --nodes 20000",
        lambda: gomoku.Engine().defences(gomoku.Board("h8 h9 i8 i9 j8"), nodes=20_000),
    ),
    "fifth_moves": (
        {"moves": "h8 h9 h6 h7", "rule": "renju", "lines": 3, "nodes": 5000},
        "analyze h8h9h6h7 --rule renju --fifth-moves 3 --nodes 5000",
        lambda: gomoku.Engine().fifth_moves(renju("h8 h9 h6 h7"), 3, nodes=5000),
    ),
    "balance": (
        {"moves": "h8 h9 h6", "stones": 2, "nodes": 10_000},
        "analyze h8h9h6 --balance 2 --nodes 10000",
        lambda: gomoku.Engine().balance(gomoku.Board("h8 h9 h6"), 2, nodes=10_000),
    ),
    "solve": (
        {"moves": f"{THREE} o1", "mode": "vcf", "nodes": 1000},
        f"solve {THREE} o1 --mode vcf --nodes 1000",
        lambda: gomoku.solve(gomoku.Board(f"{THREE} o1"), "vcf", nodes=1000),
    ),
    "eval": (
        {"moves": THREE},
        f"eval {THREE}",
        lambda: gomoku.Engine().evaluate(gomoku.Board(THREE)),
    ),
    "forbidden": (
        {"moves": FOULS},
        f"forbidden {FOULS}",
        lambda: {"points": renju(FOULS).forbidden()},
    ),
    "review": (
        {"moves": GAME, "skip": 5, "nodes": 5000},
        "review game.txt --skip 5 --nodes 5000",
        lambda: gomoku.Engine().review(gomoku.Board(GAME), skip=5, nodes=5000),
    ),
    "lines in Hex": (
        {**CORNER, "nodes": 200},
        PREDICT,
        lambda: hex.Engine().search(rhombus("a1"), iterations=200, seed=0),
    ),
    "lines on a Hex rectangle": (
        {**HEX, "size": 8, "rows": 7, "moves": "a2 d4", "nodes": 40, "lines": 2, "exclude": "c5"},
        "hex analyze --size 8x7 a2 d4 --iterations 40 --lines 2 --exclude c5",
        lambda: hex.Engine().search(
            hex.Board("a2 d4", size=(7, 8)), iterations=40, lines=2, exclude="c5", seed=0
        ),
    ),
    "why_not in Hex": (
        {**CORNER, "point": "swap", "nodes": 200},
        f"{PREDICT} --why-not swap",
        lambda: hex.Engine().why_not(rhombus("a1"), "swap", iterations=200),
    ),
    "solve in Hex": (
        {**CORNER, "nodes": 1000},
        "hex solve --size 4 a1 --nodes 1000",
        lambda: hex.solve(rhombus("a1"), nodes=1000),
    ),
    "eval in Hex": (CORNER, None, lambda: hex.Engine().evaluate(rhombus("a1"))),
    "connections": ({**HEX, "moves": "b2"}, None, lambda: knowledge(rhombus("b2"))),
    "review in Hex": (
        {**HEX, "moves": "a1 swap c2", "nodes": 200},
        "review game.txt --hex --size 4 --nodes 200",
        lambda: hex.Engine().review(rhombus("a1 swap c2"), iterations=200),
    ),
}


@pytest.fixture(scope="module")
def http(program, tmp_path_factory):
    """Gets a path of the API, or posts a request to it."""
    command = [program, "serve", "--port", "0", "--data", tmp_path_factory.mktemp("data")]
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as service:
        address = service.stdout.readline().split()[-1].rstrip("/")

        def send(path, request=None):
            body = None if request is None else json.dumps(request).encode()
            with opener.open(f"{address}/api/{path}", body) as response:
                return json.load(response)

        yield send
        service.terminate()


def timeless(answer):
    return {key: value for key, value in answer.items() if key not in TIMES}


def as_json(value, name=""):
    """An answer object in JSON's terms, by its declared fields."""
    if isinstance(value, gomoku.Proof):
        return value._steps
    if isinstance(value, gomoku.ReviewedMove) and name in ("turning_point", "lost_since"):
        return value.number
    if isinstance(value, np.ndarray):
        return {f"{chr(ord('a') + x)}{y + 1}": value[y, x] for y, x in np.argwhere(value)}
    if dataclasses.is_dataclass(value):
        value = {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    if isinstance(value, dict):
        return {key: as_json(item, key) for key, item in value.items()}
    return [as_json(item) for item in value] if isinstance(value, tuple | list) else value


@pytest.mark.parametrize("case", CASES)
def test_every_front_end_gives_the_same_answer(case, http, kifune, tmp_path, monkeypatch):
    (fields, command, call), question = CASES[case], case.split()[0]
    route = "analysis" if question == "lines" else f"analysis/{question.replace('_', '-')}"
    request = {"question": question, **fields}
    expected = http(route, request)
    keys, expected = expected.keys(), timeless(expected)
    monkeypatch.chdir(tmp_path)
    (tmp_path / "game.txt").write_text(fields["moves"])

    answers = {"kifune.ask": ask(request), "kifune ask": kifune("ask", json.dumps(request))}
    answers["the call"] = as_json(call())
    if command:
        printed = kifune(*command.split())
        if question == "review":
            printed = {k: v for k, v in printed["games"][0].items() if k not in OF_THE_FILE}
        answers[command] = printed
    if question == "eval":
        # Python's array has single precision.
        assert answers["the call"]["policy"] == pytest.approx(expected["policy"], abs=1e-7)
        answers["the call"]["policy"] = expected["policy"]
    for source, answer in answers.items():
        assert (answer.keys(), timeless(answer)) == (keys, expected), source


def test_no_question_is_left_out(http):
    questions = http("openapi.json")["components"]["schemas"]["Question"]["enum"]
    assert {case.split()[0] for case in CASES} == set(questions)


def test_a_review_over_http_has_its_proof(http):
    finding = http("analysis/review", CASES["review"][0])["moves"][1]["finding"]
    assert finding["proof"][0]["move"] == finding["better"][0]


@pytest.mark.parametrize(
    ("request_", "message"),
    [
        ({"nodes": "many"}, "nodes"),
        ({"colour": "black"}, "unknown field `colour`"),
        ({"question": "solve", "lines": 2}, "lines: not with this question"),
        ({"time_ms": -1}, "time_ms: -1"),
        ({"level": 101}, 'level: unknown level "101"'),
        ({"question": "review", "study": {"id": "a", "node": 0}}, "study: only the service"),
    ],
)
def test_a_bad_request_is_refused_by_name(request_, message, program):
    with pytest.raises(ValueError, match=message):
        ask(request_)
    done = subprocess.run([program, "ask", json.dumps(request_)], capture_output=True, check=False)
    assert (done.returncode, done.stdout) == (1, b"")
    assert request_.keys() & set(done.stderr.decode().replace(":", " ").replace("`", " ").split())
