//! Corrects the logits of the likeliest moves, by what lies along their lines.
//!
//! A move is worth much where it joins up with other threats, and the policy's cells cannot see
//! that. Looking along the lines of every point would take too long, but few moves matter.

use arrayvec::ArrayVec;
use kifune_gomoku::patterns::Board;

use super::both::Both;
use super::features;
use super::forward::Heads;
use super::neighbours::{self, ACROSS_ROWS, ALONG_ROWS, MOST_MOVES, RESTRICTIONS};
use crate::network::Rated;
use crate::network::kernel::Arithmetic;
use crate::network::layer::{ACTIVATION_UNIT, Layer, Pair};

/// Between them, these bring a product from `mul_high` to activation units.
const ALONG_SCALE: i16 = 8;
const ACROSS_SCALE: i16 = 16;

/// The tables have room for any index that is masked, so that look-ups need no bounds check.
pub struct Reranking {
    along: Box<[Pair; 2 * ALONG_ROWS]>,
    across: Box<[[Pair; ACROSS_ROWS]; RESTRICTIONS]>,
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
}

impl Reranking {
    /// The tables are in activation units.
    pub fn new([along, across, move_features]: [Vec<Pair>; 3], query: Layer) -> Reranking {
        let fill = |table: &mut [Pair], rows: Vec<Pair>, scale| {
            for (row, Pair(blocks)) in table.iter_mut().zip(rows) {
                *row = Pair(blocks.map(|block| block.map(|value| value.saturating_mul(scale))));
            }
        };
        let mut reranking = Reranking {
            along: bytemuck::zeroed_box(),
            across: bytemuck::zeroed_box(),
            move_features,
            query,
        };
        fill(&mut *reranking.along, along, ALONG_SCALE);
        fill(reranking.across.as_flattened_mut(), across, ACROSS_SCALE);
        reranking
    }

    #[inline(always)]
    pub fn apply<A: Arithmetic>(
        &self,
        math: A,
        heads: &Heads,
        board: &Board,
        rated: &mut [Rated],
        look: &mut Look,
    ) {
        look.moves.clear();
        look.gains.clear();
        let across = &self.across[features::restriction(features::situation(board))];
        let mut asked = [Pair::default(); 2];
        self.query.apply(math, &heads.hidden, bytemuck::cast_slice_mut(&mut asked));
        let [start, query] = &asked;
        let (floor, best) =
            neighbours::reranked(rated.iter().map(|entry| entry.logit)).into_inner();
        for Rated { point, logit } in rated.iter_mut().filter(|entry| entry.logit >= floor) {
            let mut sum = Both::load(math, start);
            let threats = features::threat_pair(board, *point);
            for feature in neighbours::move_features(threats, best - *logit) {
                sum = sum.add(Both::load(math, &self.move_features[feature]));
            }
            for rows in
                &neighbours::rows(board.packed_classes(*point), board.classes_around(*point))
            {
                for lane in (0..16).step_by(2) {
                    let ours = row(math, &self.along, rows.along[lane]);
                    let theirs = row(math, &self.along, rows.along[lane + 1]);
                    sum = sum.add(ours.add(theirs).mul_high(row(math, across, rows.across[lane])));
                }
            }
            let found = sum.rectified();
            *logit += found.dot(Both::load(math, query)) >> ACTIVATION_UNIT.ilog2();
            look.moves.push(found.store());
            look.gains.push(*logit - best);
        }
    }
}

#[inline(always)]
fn row<A: Arithmetic, const N: usize>(math: A, table: &[Pair; N], index: u16) -> Both<A> {
    Both::load(math, &table[usize::from(index) % N])
}
