"""Games as c-gomoku-cli records them, and the statistics of a match."""

import math
import re
import statistics
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

ENGINE, PEER = "engine", "peer"
Z_95 = 1.96
FAILED_START = "failed start"
FAULT = re.compile(r"engine (\w+) (?:output error|crashed|timeout)")
# A forbidden move is left out: it is how a lost renju game can end.
FORFEITS = ("time forfeit", "illegal move", "crash", FAILED_START)


@dataclass(frozen=True)
class Game:
    score: float
    """For the engine under test: 1, 0.5 or 0."""
    ending: str

    def forfeit_by(self, player: str) -> str | None:
        """The kind of forfeit, if `player` lost by one."""
        has_lost = self.score == (0 if player == ENGINE else 1)
        return next((kind for kind in FORFEITS if has_lost and kind in self.ending), None)


def parse_games(sgf: str, log: str = "") -> list[Game]:
    """The games of an SGF collection, in order. One that was cut short is left out.

    When either engine fails at START, the record blames the side to move; only the manager's `log`
    names the culprit. Such games go to the peer's account if it alone is named there.
    """
    games, blamed = [], Counter(FAULT.findall(log))
    failed_starts = 0 if blamed[ENGINE] else blamed[PEER]
    for record in re.findall(r"\(;FF[^()]*\)", sgf):
        tags = dict(re.findall(r"(PB|RE|TE)\[([^\]]*)\]", record))
        black_score = {"B": 1.0, "0": 0.5, "W": 0.0}[tags["RE"][0]]
        game = Game(black_score if tags["PB"] == ENGINE else 1 - black_score, tags["TE"])
        is_forfeit = game.forfeit_by(ENGINE) or game.forfeit_by(PEER)
        if failed_starts and is_forfeit and "ms]" not in record:
            game, failed_starts = Game(1.0, FAILED_START), failed_starts - 1
        games.append(game)
    return games


def elo(score: float) -> float:
    if not 0 < score < 1:
        return math.copysign(math.inf, score - 0.5)
    return 400 * math.log10(score / (1 - score))


def interval(pair_scores: Sequence[float]) -> tuple[float, float]:
    """The 95% interval of the score. Pairs are the samples, as their games share an opening."""
    if len(pair_scores) < 2:
        return 0.0, 1.0
    # With no spread to go by, the rule of three bounds the share of pairs that could differ.
    mean, spread = statistics.mean(pair_scores), statistics.stdev(pair_scores)
    margin = Z_95 * spread / math.sqrt(len(pair_scores)) if spread else 3 / len(pair_scores)
    return max(0.0, mean - margin), min(1.0, mean + margin)


def summarise(pairs: Sequence[Sequence[Game]], replayed: Sequence[Game]) -> dict[str, object]:
    """`replayed` holds the games that do not count, since the peer forfeited them."""
    games = [game for pair in pairs for game in pair]
    counts = Counter(game.score for game in games)
    pair_scores = [statistics.mean(game.score for game in pair) for pair in pairs]
    score = statistics.mean(pair_scores) if pairs else 0.5
    low, high = interval(pair_scores)
    return {
        "games": len(games),
        "wins": counts[1],
        "draws": counts[0.5],
        "losses": counts[0],
        "score": round(score, 4),
        "score_interval": [round(low, 4), round(high, 4)],
        "elo": f"{elo(score):+.0f} [{elo(low):+.0f}, {elo(high):+.0f}]",
        "forbidden_moves": sum("forbidden" in g.ending and g.score == 0 for g in games),
        **{
            f"{player}_forfeits": dict(
                Counter(kind for g in [*games, *replayed] if (kind := g.forfeit_by(player)))
            )
            for player in (ENGINE, PEER)
        },
    }
