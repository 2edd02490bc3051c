//! Turns games into the positions that the network learns from.

use kifune_core::{Colour, Outcome};
use kifune_envs::hex::action;
use kifune_files::sampling::is_held_out;
use kifune_hex::network::View;
use kifune_hex_rules::{Board, Frame, Move};

use super::POLICY_CELLS;
use super::shard::{Game, Turn};
use crate::arrays::{Row, result_for, value_of};

/// The part of a position's value target that comes from the positions after it (TD's λ).
const HINDSIGHT: f32 = 0.85;

/// A position as its mover sees it.
#[derive(Debug)]
#[non_exhaustive]
pub struct Sample {
    pub side: usize,
    /// Row by row.
    pub kinds: Vec<u8>,
    /// Of the search's best moves, best first.
    pub places: [i16; POLICY_CELLS],
    /// Their shares of its policy. Padding has none.
    pub shares: [f32; POLICY_CELLS],
    pub win_rate: f32,
}

impl Game {
    /// Whether the game is for validation.
    pub fn is_held_out(&self) -> bool {
        is_held_out(self.seed)
    }

    /// Each turn, with the board before it and its mover.
    fn positions(&self, frame: &Frame) -> impl Iterator<Item = (&Turn, Board, Colour)> {
        let (mut board, mut mover) = (Board::new(frame), Colour::Black);
        for &cell in &self.opening {
            board.stones[mover].insert(cell);
            mover = !mover;
        }
        self.turns.iter().map(move |turn| {
            let before = (turn, board, mover);
            board.stones[mover].insert(turn.cell);
            mover = !mover;
            before
        })
    }

    /// One for each searched position, for any network.
    pub fn rows(&self) -> Vec<Row> {
        let (frame, number) = (Frame::new(self.size), |cell| action(self.size, Move::Place(cell)));
        let row = |(turn, board, mover): (&Turn, Board, Colour)| Row {
            rule: None,
            shape: self.size.into(),
            view: kifune_envs::View::of_hex_board(&frame, &board, mover, false),
            policy: turn.policy().map(|(cell, share)| (number(cell) as u16, share)).collect(),
            action: number(turn.cell),
            result: result_for(mover, Outcome::Win(self.winner)),
            search_value: value_of(turn.win_rate()),
        };
        self.positions(&frame).map(row).collect()
    }

    /// One for each searched position, for the built-in network.
    pub fn samples(&self) -> Vec<Sample> {
        let (frame, mut samples) = (Frame::new(self.size), Vec::new());
        for (turn, board, mover) in self.positions(&frame) {
            let (view, mut kinds) = (View::new(self.size, mover), vec![0; self.size.area()]);
            view.encode(&frame, &board, &mut kinds);
            let (mut places, mut shares) = ([0; POLICY_CELLS], [0.0; POLICY_CELLS]);
            for (rank, (cell, share)) in turn.policy().enumerate() {
                (places[rank], shares[rank]) = (view.place(cell) as i16, share);
            }
            let (side, win_rate) = (self.size.width(), turn.win_rate());
            samples.push(Sample { side, kinds, places, shares, win_rate });
        }
        let next_mover = Colour::ALL[(self.opening.len() + self.turns.len()) % 2];
        let mut later = f32::from(u8::from(self.winner == next_mover));
        for sample in samples.iter_mut().rev() {
            later = HINDSIGHT * (1.0 - later) + (1.0 - HINDSIGHT) * sample.win_rate;
            sample.win_rate = later;
        }
        samples
    }
}
