//! A position as the network's input, and the way back from its output to the board's cells.

use kifune_core::Colour;
use kifune_hex_rules::{Board, Cell, Frame};

use super::View;

/// What each kind of cell becomes when the board is given half a turn.
const TURNED_KINDS: [u8; super::view::KINDS] = [0, 1, 3, 2, 4, 6, 5];

#[derive(Clone, Debug)]
pub struct Query {
    pub(super) view: View,
    pub(super) kinds: Vec<u8>,
    is_turned: bool,
    /// A hash of the input, the same on every machine.
    pub key: u64,
}

/// The network's answer to a [`Query`].
#[derive(Debug, PartialEq)]
pub struct Output {
    /// The mover's.
    pub win_rate: f32,
    /// The policy by place, with 0 for a stone.
    pub(super) shares: Vec<f32>,
}

impl Query {
    /// For a game that is not over.
    pub fn upright(frame: &Frame, board: &Board, mover: Colour) -> Query {
        let view = View::new(frame.size, mover);
        let mut kinds = vec![0; frame.size.area()];
        view.encode(frame, board, &mut kinds);
        Query::new(view, kinds, false)
    }

    /// Upright or after half a turn, whichever has the lower key. A position and its image then
    /// share one evaluation, and the network's errors differ more among neighbours in a tree.
    pub fn canonical(frame: &Frame, board: &Board, mover: Colour) -> Query {
        let upright = Query::upright(frame, board, mover);
        let kinds = upright.kinds.iter().rev().map(|&kind| TURNED_KINDS[usize::from(kind)]);
        let turned = Query::new(upright.view, kinds.collect(), true);
        if turned.key < upright.key { turned } else { upright }
    }

    fn new(view: View, kinds: Vec<u8>, is_turned: bool) -> Query {
        let mix = |hash: u64, word: &[u8]| {
            let word = word.iter().fold(0, |word, &kind| word << 3 | u64::from(kind));
            let product = u128::from(hash ^ word) * 0x9e37_79b9_7f4a_7c15;
            (product >> 64) as u64 ^ product as u64
        };
        let shape = mix(!0, &[view.rows as u8, 0, view.columns as u8]);
        Query { key: kinds.chunks(21).fold(shape, mix), view, kinds, is_turned }
    }

    /// Each of these empty cells with its share of the policy.
    pub fn policy(
        &self,
        output: &Output,
        cells: impl Iterator<Item = Cell>,
    ) -> impl Iterator<Item = (Cell, f32)> {
        cells.map(|cell| {
            let place = self.view.place(cell);
            (cell, output.shares[if self.is_turned { self.kinds.len() - 1 - place } else { place }])
        })
    }
}
