//! Corrects the logits of the likeliest moves, by what lies along their lines.
//!
//! A move is worth much where it joins up with other threats, and the policy's cells cannot see
//! that. Looking along the lines of every point would take too long, but few moves matter.

use arrayvec::ArrayVec;
use kifune_gomoku::patterns::{AROUND, Board};

use super::both::Both;
use super::features;
use super::forward::Heads;
use super::neighbours::{self, ACROSS_ROWS, IDLE, MOST_MOVES, Rows};
use crate::network::Rated;
use crate::network::kernel::Arithmetic;
use crate::network::layer::{ACTIVATION_UNIT, Layer, Pair};

/// Between them, these bring a product from `mul_high` to activation units.
const ALONG_SCALE: i16 = 8;
const ACROSS_SCALE: i16 = 16;

/// The rows across a line follow those along it, and the one of zeros for an idle neighbour.
const FIRST_ACROSS: usize = IDLE as usize + 1;
const ROW_BYTES: u16 = size_of::<Pair>() as u16;

/// Has room for a row at any 16-bit offset, so that look-ups need no bounds check.
type Table = [Pair; (1 << u16::BITS) / ROW_BYTES as usize + 1];

pub struct Reranking {
    table: Box<Table>,
    move_features: Vec<Pair>,
    /// From the trunk: what every move's sum starts from, and what it is multiplied by.
    query: Layer,
}

/// What the reranking has made of each move that it looked at.
#[derive(Default)]
pub struct Look {
    pub moves: ArrayVec<Pair, MOST_MOVES>,
    /// Their new logits, less the best of the old ones.
    pub gains: ArrayVec<i32, MOST_MOVES>,
    /// Room for each move's neighbours, and for the offsets of their rows.
    around: [[[u32; AROUND.len()]; 4]; MOST_MOVES],
    offsets: [[Rows; 4]; MOST_MOVES],
}

impl Reranking {
    /// The tables are in activation units.
    pub fn new([along, across, move_features]: [Vec<Pair>; 3], query: Layer) -> Reranking {
        let mut table: Box<Table> = bytemuck::zeroed_box();
        for (first, rows, scale) in [(0, along, ALONG_SCALE), (FIRST_ACROSS, across, ACROSS_SCALE)]
        {
            for (row, Pair(blocks)) in table[first..].iter_mut().zip(rows) {
                *row = Pair(blocks.map(|block| block.map(|value| value.saturating_mul(scale))));
            }
        }
        Reranking { table, move_features, query }
    }

    /// Each step is taken for all moves before the next. A step that read what was just stored, in
    /// pieces of another width, would stall.
    #[inline(always)]
    pub fn apply<A: Arithmetic>(
        &self,
        math: A,
        heads: &Heads,
        board: &Board,
        rated: &mut [Rated],
        look: &mut Look,
    ) {
        let (floor, best) =
            neighbours::reranked(rated.iter().map(|entry| entry.logit)).into_inner();
        let (mut chosen, mut count) = ([0; MOST_MOVES + 1], 0);
        for (i, entry) in rated.iter().enumerate() {
            chosen[count] = i;
            count += usize::from(entry.logit >= floor);
        }
        let chosen = &chosen[..count];
        for (around, &i) in look.around.iter_mut().zip(chosen) {
            *around = board.classes_around(rated[i].point);
        }

        let mut asked = [Pair::default(); 2];
        self.query.apply(math, &heads.hidden, bytemuck::cast_slice_mut(&mut asked));
        let restriction = features::restriction(features::situation(board));
        let first_across = (FIRST_ACROSS + restriction * ACROSS_ROWS) as u16;
        for ((offsets, around), &i) in look.offsets.iter_mut().zip(&look.around).zip(chosen) {
            let lines = neighbours::rows(board.packed_classes(rated[i].point), *around);
            for (offsets, rows) in offsets.iter_mut().zip(lines) {
                for lane in 0..16 {
                    offsets.along[lane] = rows.along[lane] * ROW_BYTES;
                    offsets.across[lane] = (first_across + rows.across[lane]) * ROW_BYTES;
                }
            }
        }

        look.moves.clear();
        look.gains.clear();
        let ([start, query], table) = (&asked, &*self.table);
        for (offsets, &i) in look.offsets.iter().zip(chosen) {
            let (Rated { point, logit }, mut sum) = (&mut rated[i], Both::load(math, start));
            let threats = features::threat_pair(board, *point);
            for feature in neighbours::move_features(threats, best - *logit) {
                sum = sum.add(Both::load(math, &self.move_features[feature]));
            }
            for Rows { along, across } in offsets {
                for lane in (0..16).step_by(2) {
                    let both = row(math, table, along[lane]).add(row(math, table, along[lane + 1]));
                    sum = sum.add(both.mul_high(row(math, table, across[lane])));
                }
            }
            let found = sum.rectified();
            *logit += found.dot(Both::load(math, query)) >> ACTIVATION_UNIT.ilog2();
            look.moves.push(found.store());
            look.gains.push(*logit - best);
        }
    }
}

/// An offset in bytes, unlike an index, needs no arithmetic before the load.
#[inline(always)]
fn row<A: Arithmetic>(math: A, table: &Table, offset: u16) -> Both<A> {
    let bytes = &bytemuck::cast_slice(table)[offset.into()..][..ROW_BYTES.into()];
    Both::load(math, &bytemuck::pod_read_unaligned(bytes))
}
