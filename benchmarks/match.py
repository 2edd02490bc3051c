"""Play a paired match in c-gomoku-cli. Run the same command again to resume or extend it.

The defaults are the conditions of every strength figure in the docs: one thread, 5 s a game for
each side, no pondering, each opening with both colours, and a draw at 200 moves.
"""

import argparse
import hashlib
import json
import subprocess
import sys
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from gomocup import RULE_CODES, BenchmarkError, introduce, read_openings
from results import ENGINE, PEER, Game, parse_games, summarise

DRAW_AFTER = 200
# Engines are launched anew for each chunk, and a launch costs some of them game time.
PAIRS_PER_CHUNK = 25
# A peer that keeps forfeiting one opening would otherwise hold the match up for ever.
MOST_ATTEMPTS = 5


@dataclass
class Progress:
    """What the chunks in the output folder add up to."""

    # By pair, then by seat: 0 if the engine moves first after the opening, 1 if the peer does.
    counted: dict[int, dict[int, Game]] = field(default_factory=lambda: defaultdict(dict))
    replayed: list[Game] = field(default_factory=list)
    attempts: Counter[tuple[int, int]] = field(default_factory=Counter)
    chunks: int = 0

    def is_complete(self, pair: int) -> bool:
        return len(self.counted[pair]) == 2

    def is_given_up(self, pair: int) -> bool:
        return any(self.attempts[pair, seat] >= MOST_ATTEMPTS for seat in (0, 1))


def read_progress(folder: Path, replays_forfeits: bool) -> Progress:
    progress = Progress()
    for chunk in sorted(folder.glob("chunk-*.json")):
        progress.chunks += 1
        pairs, files = json.loads(chunk.read_text()), map(chunk.with_suffix, (".sgf", ".log"))
        record, log = (file.read_text(errors="replace") if file.exists() else "" for file in files)
        for number, game in enumerate(parse_games(record, log if replays_forfeits else "")):
            pair, seat = pairs[number // 2], number % 2
            if replays_forfeits and game.forfeit_by(PEER):
                progress.replayed.append(game)
                progress.attempts[pair, seat] += 1
            # A replay repeats the whole pair, but a game that was played properly stands. The
            # engine's own forfeit is never lost that way.
            elif seat not in progress.counted[pair] or game.forfeit_by(ENGINE):
                progress.counted[pair][seat] = game
    return progress


def play_chunk(args: argparse.Namespace, stem: Path, pairs: list[int], openings: list[str]) -> None:
    stem.with_suffix(".txt").write_text("".join(openings[p % len(openings)] + "\n" for p in pairs))
    stem.with_suffix(".json").write_text(json.dumps(pairs))
    command = [args.manager.resolve(), "-each", f"tc={args.time_control}", "thread=1"]
    for name, program in ((ENGINE, args.engine), (PEER, args.peer or args.engine)):
        escaped = str(program.resolve()).replace("\\", "\\\\").replace(" ", "\\ ")
        command += ["-engine", f"name={name}", f"cmd={escaped}"]
    command += ["-rule", RULE_CODES[args.rule], "-boardsize", args.size, "-drawafter", DRAW_AFTER]
    command += ["-games", 2 * len(pairs), "-repeat", "-concurrency", args.concurrency]
    command += ["-openings", f"file={stem.name}.txt", "type=pos", "-sgf", f"{stem.name}.sgf"]
    command += ["-msg", f"{stem.name}.messages"] if args.messages else []
    record, log = stem.with_suffix(".sgf"), stem.with_suffix(".log")
    with log.open("w") as output:
        subprocess.run(
            list(map(str, command)), cwd=stem.parent, stdout=output, stderr=output, check=False
        )
    if not record.exists() or len(parse_games(record.read_text())) < 2 * len(pairs):
        raise BenchmarkError(f"c-gomoku-cli stopped before the end of its games; see {log}")


def check_conditions(args: argparse.Namespace) -> None:
    """Refuses to add games to a match that was played under other conditions."""

    def digest(file: Path) -> str:
        return hashlib.sha256(file.read_bytes()).hexdigest()[:16]

    conditions = {key: getattr(args, key) for key in ("rule", "size", "time_control")}
    conditions["openings"] = digest(args.openings)
    for name, program in ((ENGINE, args.engine), (PEER, args.peer or args.engine)):
        conditions[name] = f"{introduce(program)} | {digest(program)}"
        print(f"{name}: {conditions[name]}", file=sys.stderr)
    file = args.output / "conditions.json"
    earlier = json.loads(file.read_text()) if file.exists() else conditions
    if changed := [key for key in conditions if conditions[key] != earlier.get(key)]:
        raise BenchmarkError(f"{args.output} holds a match with another {', '.join(changed)}")
    args.output.mkdir(parents=True, exist_ok=True)
    file.write_text(json.dumps(conditions, indent=2))


def play_match(args: argparse.Namespace) -> dict[str, object]:
    openings, wanted = read_openings(args.openings, args.size), range((args.games + 1) // 2)
    if not args.report:
        check_conditions(args)
    while True:
        progress = read_progress(args.output, replays_forfeits=args.peer is not None)
        pairs = [list(progress.counted[p].values()) for p in wanted if progress.is_complete(p)]
        summary = summarise(pairs, progress.replayed)
        missing = [p for p in wanted if not progress.is_complete(p)]
        to_play = [p for p in missing if not progress.is_given_up(p)]
        if args.report or not to_play:
            if not pairs:
                raise BenchmarkError(f"{args.output} holds no finished pair of games")
            return {**summary, "pairs_not_played": len(missing)}
        if pairs:
            shown = ("games", "score", "elo", "engine_forfeits")
            print(*(f"{key} {summary[key]}" for key in shown), sep=" | ", file=sys.stderr)
        stem = args.output / f"chunk-{progress.chunks:05}"
        play_chunk(args, stem, to_play[: PAIRS_PER_CHUNK * args.concurrency], openings)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--manager", type=Path, required=True, help="c-gomoku-cli")
    parser.add_argument("--engine", type=Path, required=True, help="the engine under test")
    parser.add_argument("--peer", type=Path, help="its opponent; without one it plays itself")
    parser.add_argument("--openings", type=Path, required=True, help="one move string a line")
    parser.add_argument("--output", type=Path, required=True, help="a folder for this match")
    parser.add_argument("--rule", choices=RULE_CODES, default="freestyle")
    parser.add_argument("--size", type=int, choices=range(5, 23), default=15, metavar="5..22")
    parser.add_argument("--games", type=int, default=300)
    parser.add_argument("--time-control", default="5", help="seconds: GAME or GAME/TURN+INCREMENT")
    parser.add_argument("--concurrency", type=int, default=1, help="games at a time")
    parser.add_argument("--messages", action="store_true", help="keep the engines' logs")
    parser.add_argument("--report", action="store_true", help="sum up so far, and play nothing")
    args = parser.parse_args()
    if args.games < 1 or args.concurrency < 1:
        parser.error("--games and --concurrency must be 1 or more")
    try:
        print(json.dumps(play_match(args), indent=2))
    except (BenchmarkError, OSError) as error:
        sys.exit(f"error: {error}")
    except KeyboardInterrupt:
        sys.exit("stopped; the same command resumes the match")


if __name__ == "__main__":
    main()
