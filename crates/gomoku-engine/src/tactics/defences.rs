//! The moves that can answer a threat. Every move left out loses by force.

use arrayvec::ArrayVec;
use kifune_gomoku::patterns::{Board, Class, Threat};
use kifune_gomoku::{Point, PointSet};

use super::wins::four_three_reply;
use super::{faces_three, is_foul, points_with};

/// The legal moves that stop every five of the opponent, who must have one. Only caro has more
/// than one: there, closing both ends of a row spoils it too.
pub fn five_blocks(board: &mut Board) -> ArrayVec<Point, 3> {
    let them = !board.to_move();
    if board.rule().is_caro() {
        let fives = points_with(board, them, Threat::Five);
        let blocks = fives.map(|five| spoilers(board, five, Class::Five)).reduce(|a, b| a & b);
        let candidates = blocks.unwrap_or_default().iter();
        let mover = board.to_move();
        // One point can make fives in two lines, and closing one line then leaves the other.
        return candidates
            .filter(|&p| board.with_stone(p, mover, |board| board.count(them, Threat::Five) == 0))
            .collect();
    }
    let five = points_with(board, them, Threat::Five).next();
    let block = five.filter(|&p| board.count(them, Threat::Five) == 1 && !is_foul(board, p));
    block.into_iter().collect()
}

/// The answers to a threatened open four or four-three, with the plies in which any other move
/// loses. They may include forbidden points. The opponent must have no five.
pub fn answers(board: &mut Board) -> Option<(PointSet, usize)> {
    let (us, them) = (board.to_move(), !board.to_move());
    let (blocks, plies) = if faces_three(board) {
        let threats = points_with(board, them, Threat::OpenFour);
        (threats.map(|point| spoilers(board, point, Class::Four)).reduce(|a, b| a & b)?, 4)
    } else if board.count(them, Threat::FourThree) > 0 {
        let threats = board.forcing_points(them).iter();
        (threats.filter_map(|point| four_three_answers(board, point)).reduce(|a, b| a & b)?, 6)
    } else {
        return None;
    };
    Some((blocks | board.forcing_points(us), plies))
}

/// `point`, and the points that weaken one of the opponent's lines of `least` or more through it.
fn spoilers(board: &Board, point: Point, least: Class) -> PointSet {
    let (us, them) = (board.to_move(), !board.to_move());
    let mut found = PointSet::EMPTY;
    found.insert(point);
    for (direction, class) in board.classes(point, them).into_iter().enumerate() {
        if class >= least {
            found.extend(board.points_that_make((point, direction), us, them, |left| left < class));
        }
    }
    found
}

fn four_three_answers(board: &mut Board, point: Point) -> Option<PointSet> {
    let (us, them) = (board.to_move(), !board.to_move());
    let reply = four_three_reply(board, point, them)?;
    let mut found = spoilers(board, point, Class::OpenThree);
    for (direction, class) in board.classes(point, them).into_iter().enumerate() {
        // These stones make the forced reply a four.
        found.extend(board.points_that_make((reply, direction), us, us, |c| c >= Class::Four));
        // Spoiling one end of Black's three is enough when the other end is forbidden.
        if class == Class::OpenThree && board.rule().restricts(them) {
            found.extend(board.points_that_make((point, direction), us, them, |_| true));
        }
    }
    Some(found)
}
