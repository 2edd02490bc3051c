//! Wins that the threat counts show without a search.

use kifune_gomoku::patterns::{Board, Class, Threat};
use kifune_gomoku::{Colour, Point, Rule};

use super::points_with;

/// A proven win for the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Win {
    pub first: Point,
    /// Up to and including the five.
    pub plies: usize,
}

/// A win by a five, an open four, a four-three or a double three, the shortest first.
#[inline]
pub fn quick_win(board: &mut Board) -> Option<Win> {
    let us = board.to_move();
    let strong = [Threat::Five, Threat::OpenFour, Threat::FourThree, Threat::DoubleThree];
    if strong.into_iter().map(|threat| board.count(us, threat)).sum::<usize>() == 0 {
        return None;
    }
    find_win(board)
}

fn find_win(board: &mut Board) -> Option<Win> {
    let us = board.to_move();
    if let Some(first) = points_with(board, us, Threat::Five).next() {
        return Some(Win { first, plies: 1 });
    }
    if board.count(!us, Threat::Five) > 0 {
        return None;
    }
    if let Some(first) = points_with(board, us, Threat::OpenFour).next() {
        return Some(Win { first, plies: 3 });
    }
    let mut fours = board.forcing_points(us).iter();
    let first = fours.find(|&point| four_three_reply(board, point, us).is_some());
    first.or_else(|| double_three(board)).map(|first| Win { first, plies: 5 })
}

/// If `attacker`, given the move, would win by a four-three on `point`: the forced reply.
pub fn four_three_reply(board: &mut Board, point: Point, attacker: Colour) -> Option<Point> {
    // A caro four may have a second block, so the search has to decide.
    if board.threat(point, attacker) != Threat::FourThree || board.rule().is_caro() {
        return None;
    }
    let direction = board.classes(point, attacker).iter().position(|&c| c == Class::Four)?;
    let fives =
        board.points_that_make((point, direction), attacker, attacker, |c| c == Class::Five);
    let reply = *fives.first()?;
    // The attacker's stone can turn a foul on the reply into a legal four.
    let counter = board.threat(reply, !attacker);
    if counter.is_forcing() || counter == Threat::Foul {
        return None;
    }
    let is_real = !board.rule().restricts(attacker) || leaves_open_four(board, point);
    is_real.then_some(reply)
}

/// Whether Black's three through `point` can become an open four that is clear of all suspicion.
fn leaves_open_four(board: &mut Board, point: Point) -> bool {
    let black = Colour::Black;
    let Some(three) = board.classes(point, black).iter().position(|&c| c == Class::OpenThree)
    else {
        return false;
    };
    let ends = board.points_that_make((point, three), black, black, |c| c == Class::OpenFour);
    board.with_stone(point, black, |board| {
        ends.iter().any(|&end| board.threat(end, black) == Threat::OpenFour)
    })
}

fn double_three(board: &mut Board) -> Option<Point> {
    let us = board.to_move();
    if board.count(us, Threat::DoubleThree) == 0 || !board.forcing_points(!us).is_empty() {
        return None;
    }
    let mut empty = board.empty_points().iter();
    let point = empty.find(|&point| board.threat(point, us) == Threat::DoubleThree)?;
    // White's stone can turn Black's forbidden double four into a legal four.
    let frees_a_four = board.rule() == Rule::Renju
        && board.with_stone(point, us, |board| !board.forcing_points(!us).is_empty());
    (!frees_a_four).then_some(point)
}
