use kifune_core::{Analysis, Line, Score, StopFlag};
use kifune_gomoku::patterns::{Board, Threat};
use kifune_gomoku::{Move, Point, PointSet, Position};

use super::purse::{Purse, known_line, preceded};
use super::{StudyError, symmetric_twins};
use crate::network::Evaluator;
use crate::tactics::is_foul;
use crate::{Engine, Kernel, Network, Request, SearchError};

/// How many placements each round searches. The rounds get equal shares.
const ROUNDS: [usize; 3] = [64, 12, 3];
/// Two stones stay this close to the others. One may go anywhere, since it may take a wasted
/// move to level a lopsided position.
const PAIR_SPREAD: usize = 4;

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
}

impl Engine {
    /// The one or two moves after which the score is nearest the target, nearest first. Each line
    /// starts with them. Of the request, the limits and the excluded points apply.
    pub fn balance(
        &mut self,
        position: &Position,
        balance: Balance,
        request: &Request,
        stop: &StopFlag,
    ) -> Result<Analysis<Move>, StudyError> {
        if let Some(outcome) = position.outcome() {
            return Err(SearchError::GameOver(outcome).into());
        }
        let mut purse = Purse::new(request.limits, stop);
        let miss = |placement: &Placement| placement.line.score.0.abs_diff(balance.target.0);
        let mut placements = placements(position, balance.stones, &request.excluded);
        for (round, survivors) in ROUNDS.into_iter().enumerate() {
            placements.sort_by_key(miss);
            placements.truncate(survivors);
            let count = placements.len();
            for (done, placement) in placements.iter_mut().enumerate() {
                if purse.is_empty() {
                    break;
                }
                let moves = placement.points.iter().map(|&point| Move::Place(point));
                let mut after = position.clone();
                moves.clone().try_for_each(|next| after.play(next))?;
                let line = purse.best_line(self, &after, count * (ROUNDS.len() - round) - done)?;
                placement.line = moves.rev().fold(line, |line, next| preceded(next, line));
            }
        }
        if placements.is_empty() {
            return Err(SearchError::AllExcluded.into());
        }
        placements.sort_by_key(miss);
        let lines = placements.into_iter().map(|placement| placement.line).collect();
        Ok(Analysis { lines, nodes: purse.spent_nodes, elapsed: purse.elapsed() })
    }
}

/// Every candidate, scored by the built-in network, which is quick enough for thousands of pairs.
fn placements(position: &Position, stones: Stones, excluded: &[Point]) -> Vec<Placement> {
    let (network, mut board) = (Network::embedded(), Board::new(position));
    let mut evaluator = Evaluator::new(&network, Kernel::best(), &board);
    let mut anchors: Vec<Point> = position.stones().map(|(point, _)| point).collect();
    anchors.extend(anchors.is_empty().then(|| position.size().centre()));
    let distance = |point: Point| {
        let apart =
            |stone: &Point| stone.x().abs_diff(point.x()).max(stone.y().abs_diff(point.y()));
        anchors.iter().map(apart).min().unwrap_or(0)
    };
    let room = *board.empty_points() - excluded.iter().copied().collect();
    let twins: PointSet = symmetric_twins(position, excluded).into_iter().collect();
    let mut points: Vec<Point> =
        room.iter().filter(|&p| stones == Stones::One || distance(p) <= PAIR_SPREAD).collect();
    // The network gives far-off points one score, and the nearest of those makes the best game.
    points.sort_by_key(|&point| distance(point));
    let mut found = Vec::new();
    let mut add = |points: Vec<Point>, score| {
        let line = known_line(points.iter().map(|&point| Move::Place(point)).collect(), score);
        found.push(Placement { points, line });
    };
    for &first in points.iter().filter(|&&point| !twins.contains(point)) {
        let ends_game = board.threat(first, board.to_move()) == Threat::Five;
        if is_foul(&mut board, first) || (ends_game && stones == Stones::Two) {
            continue;
        }
        board.make(first);
        if stones == Stones::One {
            add(vec![first], -evaluator.score(&board));
        }
        for &second in points.iter().filter(|&&point| stones == Stones::Two && point != first) {
            if !is_foul(&mut board, second) {
                board.make(second);
                add(vec![first, second], evaluator.score(&board));
                board.undo();
                evaluator.retreat(&board);
            }
        }
        board.undo();
        evaluator.retreat(&board);
    }
    found
}
