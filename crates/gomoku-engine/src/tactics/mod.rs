//! Exact reasoning about fives, fours and threes. Whatever these modules claim is proven.

pub mod defences;
pub mod stencil;
#[cfg(test)]
mod tests;
pub mod vcf;
pub mod wins;

use kifune_gomoku::patterns::{Board, Threat};
use kifune_gomoku::{Colour, Point};

/// Whether the side to move may not play the empty `point`.
#[inline]
pub fn is_foul(board: &mut Board, point: Point) -> bool {
    board.rule().restricts(board.to_move()) && board.is_forbidden(point)
}

/// Whether the opponent of the side to move threatens an open four, or two fours.
#[inline]
pub fn faces_three(board: &Board) -> bool {
    board.count(!board.to_move(), Threat::OpenFour) > 0
}

/// The points where `colour` would make `threat`, which must be a four or a five.
#[inline]
fn points_with(board: &Board, colour: Colour, threat: Threat) -> impl Iterator<Item = Point> {
    let points = board.forcing_points(colour).iter();
    points.filter(move |&p| board.threat(p, colour) == threat).take(board.count(colour, threat))
}
