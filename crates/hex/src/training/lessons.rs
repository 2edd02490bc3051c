//! Turns games into the arrays that the network learns from.

use std::collections::BTreeMap;

use kifune_core::Colour;

use super::POLICY_CELLS;
use super::shard::{Game, Shard};
use crate::board::{Board, Frame};
use crate::network::View;

/// The part of a position's value target that comes from the positions after it (TD's λ).
const HINDSIGHT: f32 = 0.85;
/// One game in this many is for validation.
const HELD_OUT: u64 = 40;

/// Positions of one board size, each as its mover sees it. Row-major shapes are in brackets.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Lessons {
    pub side: usize,
    pub is_held_out: bool,
    /// `[positions, side, side]`
    pub kinds: Vec<u8>,
    /// `[positions, POLICY_CELLS]`: the places of the search's best moves, best first.
    pub places: Vec<i16>,
    /// `[positions, POLICY_CELLS]`: their shares of its policy. Padding has none.
    pub shares: Vec<f32>,
    pub win_rates: Vec<f32>,
}

impl Shard {
    /// Every searched position, sorted into sets by its board size and by its use.
    pub fn lessons(&self) -> Vec<Lessons> {
        let mut sets = BTreeMap::new();
        for game in &self.games {
            let (side, is_held_out) = (game.size.width(), game.seed % HELD_OUT == HELD_OUT - 1);
            let new = || Lessons { side, is_held_out, ..Lessons::default() };
            sets.entry((side, is_held_out)).or_insert_with(new).add(game);
        }
        sets.into_values().collect()
    }
}

impl Lessons {
    fn add(&mut self, game: &Game) {
        let frame = Frame::new(game.size);
        let (mut board, mut mover) = (Board::new(&frame), Colour::Black);
        for &cell in &game.opening {
            board.stones[mover].insert(cell);
            mover = !mover;
        }
        for turn in &game.turns {
            let (view, start) = (View::new(game.size, mover), self.kinds.len());
            self.kinds.resize(start + game.size.area(), 0);
            view.encode(&frame, &board, &mut self.kinds[start..]);
            let policy = turn.policy().map(|(cell, share)| (view.place(cell) as i16, share));
            for (place, share) in policy.chain(std::iter::repeat((0, 0.0))).take(POLICY_CELLS) {
                self.places.push(place);
                self.shares.push(share);
            }
            self.win_rates.push(turn.win_rate());
            board.stones[mover].insert(turn.cell);
            mover = !mover;
        }
        let mut later = f32::from(u8::from(game.winner == mover));
        for target in self.win_rates.iter_mut().rev().take(game.turns.len()) {
            later = HINDSIGHT * (1.0 - later) + (1.0 - HINDSIGHT) * *target;
            *target = later;
        }
    }
}
