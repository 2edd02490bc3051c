//! For tests: random positions, and a search that tries every move.

use kifune_gomoku::patterns::{Board, Threat};
use kifune_gomoku::{Move, Point, Position, Rule, Size};
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64Mcg;

use crate::tactics::is_foul;

/// An unfinished game under any rule, full of threes and fours but without a five to play.
pub fn sharp_position(seed: u64, sides: std::ops::RangeInclusive<u32>) -> Position {
    let mut random = Pcg64Mcg::seed_from_u64(seed);
    let rule = Rule::ALL[seed as usize % Rule::ALL.len()];
    let size = Size::new(random.random_range(sides) as usize).unwrap();
    let points: Vec<Point> = size.points().collect();
    let mut position = Position::new(rule, size);
    let mut board = Board::new(&position);
    for _ in 0..random.random_range(points.len() as u32 / 4..points.len() as u32) {
        let point = *points.choose(&mut random).unwrap();
        if position.is_legal(point) && !board.threat(point, board.to_move()).is_forcing() {
            position.play(Move::Place(point)).unwrap();
            board.make(point);
        }
    }
    position
}

pub fn legal_moves(board: &mut Board) -> Vec<Point> {
    let empty = board.empty_points().iter();
    empty.filter(|&point| !is_foul(board, point)).collect()
}

/// Whether the side to move can force a five within `plies`.
pub fn wins_within(board: &mut Board, plies: usize) -> bool {
    let us = board.to_move();
    if plies == 0 || board.count(us, Threat::Five) > 0 {
        return plies > 0;
    }
    if plies < 3 {
        return false;
    }
    // The order only saves time. With two moves left, the first has to be a four.
    let mut moves = legal_moves(board);
    moves.retain(|&point| plies > 4 || board.threat(point, us).is_forcing());
    moves.sort_by_key(|&point| std::cmp::Reverse(board.threat(point, us)));
    moves
        .into_iter()
        .any(|point| board.with_stone(point, us, |board| loses_within(board, plies - 1)))
}

/// Whether the opponent can force a five within `plies`, whatever the side to move plays.
pub fn loses_within(board: &mut Board, plies: usize) -> bool {
    let us = board.to_move();
    if plies < 2 || board.count(us, Threat::Five) > 0 || board.empty_points().is_empty() {
        return false;
    }
    let mut moves = legal_moves(board);
    if moves.is_empty() {
        return board.count(!us, Threat::Five) > 0;
    }
    moves.sort_by_key(|&point| std::cmp::Reverse(board.threat(point, !us)));
    moves
        .into_iter()
        .all(|point| board.with_stone(point, us, |board| wins_within(board, plies - 1)))
}
