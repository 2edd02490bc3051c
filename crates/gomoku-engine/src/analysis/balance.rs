use kifune_core::{Analysis, Line, Score, StopFlag};
use kifune_gomoku::patterns::{Board, Threat};
use kifune_gomoku::{Move, Point, PointSet, Position, symmetric_duplicates};

use super::AnalysisError;
use super::budget::budget_for;
use crate::network::{Estimate, Evaluator};
use crate::tactics::is_foul;
use crate::{Config, Engine, Request, SearchError};

/// How many placements each round searches: at least, and for each line that is asked for. The
/// rounds get equal shares.
const ROUNDS: [(usize, usize); 3] = [(64, 4), (12, 2), (3, 1)];
/// The network's first look at the placements takes at most one part in so many of the time.
const FIRST_LOOK_SHARE: usize = 4;
/// Two stones stay this close to the others. One may go anywhere, since it may take a wasted
/// move to level a lopsided position.
const PAIR_SPREAD: usize = 4;
/// So many percent of the network's usual spread, up or down, count as missing by one point.
const SPREAD_PER_POINT: u32 = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stones {
    One,
    /// One for the side to move, and one for the opponent.
    Two,
}

/// What to level a position with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Balance {
    pub stones: Stones,
    /// The score to come nearest to, for the side now to move; 0 is an even game.
    pub target: Score,
}

struct Placement {
    points: Vec<Point>,
    line: Line<Move>,
    /// How far a search may well be wrong. Of many sharp placements, some look level by chance.
    doubt: u32,
}

impl Placement {
    fn new(points: Vec<Point>, after: Estimate) -> Placement {
        let score = if points.len() == 1 { -after.score } else { after.score };
        let line = Line::known(points.iter().map(|&point| Move::Place(point)).collect(), score);
        let doubt = (u32::from(after.fall) + u32::from(after.rise)) / SPREAD_PER_POINT;
        Placement { points, line, doubt }
    }
}

impl Engine {
    /// The one or two moves after which the score is nearest the target, nearest first. Each line
    /// starts with them. Of the request, the limits, the lines and the excluded points apply.
    pub fn balance(
        &mut self,
        position: &Position,
        balance: Balance,
        request: &Request,
        stop: &StopFlag,
    ) -> Result<Analysis<Move>, AnalysisError> {
        if let Some(outcome) = position.outcome() {
            return Err(SearchError::GameOver(outcome).into());
        }
        self.config().network.check(position.rule(), position.size())?;
        let (mut budget, wanted) = (budget_for(request.limits, stop), request.lines.max(1));
        let first_look = budget_for(budget.share(FIRST_LOOK_SHARE), stop);
        let is_enough = |found: usize| found >= wanted && first_look.is_empty();
        let miss = |placement: &Placement| placement.line.score.0.abs_diff(balance.target.0);
        let mut placements =
            placements(self.config(), position, balance.stones, &request.excluded, is_enough);
        for (round, (least, for_each_line)) in ROUNDS.into_iter().enumerate() {
            placements.sort_by_key(|placement| miss(placement) + placement.doubt);
            placements.truncate(least.max(wanted.saturating_mul(for_each_line)));
            let count = placements.len();
            for (done, placement) in placements.iter_mut().enumerate() {
                if budget.is_empty() {
                    break;
                }
                let moves = placement.points.iter().map(|&point| Move::Place(point));
                let mut after = position.clone();
                moves.clone().try_for_each(|next| after.play(next))?;
                let line =
                    self.best_line(&mut budget, &after, count * (ROUNDS.len() - round) - done)?;
                placement.line = moves.rev().fold(line, Line::preceded);
            }
        }
        if placements.is_empty() {
            return Err(SearchError::AllExcluded.into());
        }
        placements.sort_by_key(miss);
        let lines = placements.into_iter().take(wanted).map(|placement| placement.line).collect();
        Ok(Analysis { lines, nodes: budget.spent_nodes, elapsed: budget.elapsed() })
    }
}

/// The candidates with the network's score, nearest first, until their number `is_enough`.
fn placements(
    config: &Config,
    position: &Position,
    stones: Stones,
    excluded: &[Point],
    is_enough: impl Fn(usize) -> bool,
) -> Vec<Placement> {
    let mut board = Board::new(position);
    let mut evaluator = Evaluator::new(&config.network, config.kernel, &board);
    let mut anchors: Vec<Point> = position.stones().map(|(point, _)| point).collect();
    anchors.extend(anchors.is_empty().then(|| position.size().centre()));
    let distance = |point: Point| {
        let apart =
            |stone: &Point| stone.x().abs_diff(point.x()).max(stone.y().abs_diff(point.y()));
        anchors.iter().map(apart).min().unwrap_or(0)
    };
    let room = *board.empty_points() - excluded.iter().copied().collect();
    let duplicates: PointSet = symmetric_duplicates(position, excluded).into_iter().collect();
    let mut points: Vec<Point> =
        room.iter().filter(|&p| stones == Stones::One || distance(p) <= PAIR_SPREAD).collect();
    // The network gives far-off points one score, and the nearest of those makes the best game.
    points.sort_by_key(|&point| distance(point));
    let mut found = Vec::new();
    for &first in points.iter().filter(|&&point| !duplicates.contains(point)) {
        let ends_game = board.threat(first, board.to_move()) == Threat::Five;
        if is_foul(&mut board, first) || (ends_game && stones == Stones::Two) {
            continue;
        } else if is_enough(found.len()) {
            break;
        }
        board.make(first);
        if stones == Stones::One {
            found.push(Placement::new(vec![first], evaluator.estimate(&board)));
        } else {
            for second in replies(position, first, &points, excluded) {
                if is_enough(found.len()) {
                    break;
                }
                board.make(second);
                found.push(Placement::new(vec![first, second], evaluator.estimate(&board)));
                board.undo();
                evaluator.retreat(&board);
            }
        }
        board.undo();
        evaluator.retreat(&board);
    }
    found
}

/// Those of `points` that may follow `first`, without mirror images.
fn replies(position: &Position, first: Point, points: &[Point], excluded: &[Point]) -> Vec<Point> {
    let mut after = position.clone();
    after.play(Move::Place(first)).expect("the point is empty and the game goes on");
    let duplicates: PointSet = symmetric_duplicates(&after, excluded).into_iter().collect();
    points.iter().copied().filter(|&p| after.is_legal(p) && !duplicates.contains(p)).collect()
}

#[cfg(test)]
mod tests {
    use kifune_gomoku::{Rule, Size};

    use super::*;
    use crate::network::random_convolutional;

    #[test]
    fn the_engines_network_takes_the_first_look() {
        let position = Position::from_moves(Rule::Freestyle, Size::new(7).unwrap(), "c3").unwrap();
        let config = Config { network: random_convolutional().into(), ..Config::default() };
        let found = placements(&config, &position, Stones::One, &[], |count| count >= 5);
        assert_eq!(found.len(), 5);
        for Placement { points, line, .. } in found {
            let mut after = position.clone();
            after.play(Move::Place(points[0])).unwrap();
            assert_eq!(line.score, -config.network.evaluate(&after).unwrap().score);
        }
    }
}
