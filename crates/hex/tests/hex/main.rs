//! The crate through its public interface.

mod analysis;
mod brute;
mod knowledge;
mod lines;
mod network;
mod reasons;
mod search;
mod solver;

use kifune_core::Colour;
use kifune_hex::{Move, Position, Setup, Size};

fn game(side: usize, moves: &str) -> Position {
    Position::from_moves(Size::square(side).unwrap(), true, moves).unwrap()
}

fn rows(text: &str, to_move: Colour) -> Position {
    Position::from_setup(&Setup::from_rows(text, to_move).unwrap()).unwrap()
}

fn a_move(text: &str) -> Move {
    text.parse().unwrap()
}

/// Rows of the side, a first move and the winner, by our own solver.
fn solved_openings() -> Vec<Vec<String>> {
    kifune_test_data::table(kifune_test_data::own("hex/solved-openings.tsv"))
}

/// The same from the Benzene project, which also has 8x8.
fn published_openings() -> Option<Vec<Vec<String>>> {
    kifune_test_data::corpus("hex/solved-openings.tsv").map(kifune_test_data::table)
}
