//! Picks each sample's likeliest moves, and gives what the line network reranks them by.

use kifune_gomoku::DIRECTIONS;
use kifune_gomoku::patterns::AROUND;
use kifune_gomoku_engine::network::ACTIVATION_UNIT;
use kifune_gomoku_engine::network::features::{self, REGIONS};
use kifune_gomoku_engine::network::neighbours::{
    self, ACROSS_ROWS, IDLE, MOST_MOVES, MOVE_FEATURES, RESTRICTIONS, Rows,
};

/// The place, and the logit, where a sample has fewer moves than the most.
const PADDING: (i64, f32) = (-1, -1e4);
const UNSEEN: i32 = -1;
const ACROSS_TOTAL: usize = RESTRICTIONS * ACROSS_ROWS;
/// Room for any row and column slot, and for the neighbours past the edges.
const STRIDE: usize = 64;

/// Parts of a [`Batch`](super::samples::Batch), with the policy's logit for each cell.
pub struct Ranking<'a> {
    pub logits: &'a [f32],
    pub classes: &'a [u32],
    pub slots: &'a [[u8; 5]],
    pub threats: &'a [u8],
    pub cell_counts: &'a [i64],
    pub situations: &'a [[i64; 2]],
}

#[derive(Default)]
pub struct Likeliest {
    /// For each sample, the places of the moves among its cells.
    pub places: Vec<[i64; MOST_MOVES]>,
    /// Their logits less the best, and then the logit of all other moves together.
    pub logits: Vec<[f32; MOST_MOVES + 1]>,
    /// Each pair of a row along a line and a row across it that occurs.
    pub products: Vec<[i64; 2]>,
    /// What the moves sum: their own features, and numbered on from those, `products`.
    pub rows: Vec<i32>,
    /// Where each move's part of `rows` starts.
    pub starts: Vec<i32>,
}

impl Ranking<'_> {
    pub fn likeliest(&self) -> Likeliest {
        let mut found = Likeliest::default();
        found.rows.reserve(self.cell_counts.len() * MOST_MOVES * 32);
        let mut numbers = vec![UNSEEN; (usize::from(IDLE) + 1) * ACROSS_TOTAL];
        numbers[usize::from(IDLE) * ACROSS_TOTAL..].fill(0);
        let mut grid = [0; STRIDE * STRIDE / 2];
        let mut end = 0;
        for (&count, situation) in self.cell_counts.iter().zip(self.situations) {
            // The last cell stands for many points, each with other neighbours, so it is left out.
            let cells = end..end + count as usize - 1;
            end += count as usize;
            let restriction = features::restriction(situation.map(|feature| feature as usize));
            let logits = &self.logits[cells.start..end];
            let best = logits[..cells.len()].iter().copied().fold(PADDING.1, f32::max);
            let wholes = logits[..cells.len()].iter().copied().map(whole);
            let (floor, highest) = neighbours::reranked(wholes).into_inner();

            cells.clone().for_each(|cell| grid[self.square(cell)] = self.classes[cell]);
            let (mut places, mut kept) = ([PADDING.0; MOST_MOVES], [PADDING.1; MOST_MOVES + 1]);
            let (mut moves, mut others) = (0, f32::MIN_POSITIVE);
            for (place, &logit) in logits.iter().enumerate() {
                if place == cells.len() || whole(logit) < floor {
                    others += (logit - best).clamp(-30.0, 30.0).exp();
                    continue;
                }
                (places[moves], kept[moves]) = (place as i64, logit - best);
                moves += 1;
                let cell = cells.start + place;
                let own =
                    neighbours::move_features(self.threats[cell].into(), highest - whole(logit));
                found.starts.push(found.rows.len() as i32);
                found.rows.extend(own.map(|feature| feature as i32));
                found.add_rows(self.rows(cell, &grid), restriction, &mut numbers);
            }
            cells.for_each(|cell| grid[self.square(cell)] = 0);

            kept[MOST_MOVES] = others.ln();
            found.starts.extend((moves..MOST_MOVES).map(|_| found.rows.len() as i32));
            found.places.push(places);
            found.logits.push(kept);
        }
        found
    }

    fn square(&self, cell: usize) -> usize {
        let [_, row, column, ..] = self.slots[cell].map(usize::from);
        (row + AROUND.len() / 2 - REGIONS) * STRIDE + column
    }

    fn rows(&self, cell: usize, grid: &[u32]) -> [Rows; 4] {
        let square = self.square(cell) as i32;
        let mut around = [[0; AROUND.len()]; 4];
        for (line, (dx, dy)) in around.iter_mut().zip(DIRECTIONS) {
            *line =
                AROUND.map(|offset| grid[(square + offset * (dy * STRIDE as i32 + dx)) as usize]);
        }
        neighbours::rows(self.classes[cell], around)
    }
}

impl Likeliest {
    fn add_rows(&mut self, lines: [Rows; 4], restriction: usize, numbers: &mut [i32]) {
        let (mut kept, mut count) = ([0; 64], 0);
        for rows in &lines {
            for (lane, along) in rows.along.into_iter().enumerate() {
                let across = restriction * ACROSS_ROWS + usize::from(rows.across[lane & !1]);
                let number = &mut numbers[usize::from(along) * ACROSS_TOTAL + across];
                if *number == UNSEEN {
                    *number = (MOVE_FEATURES + self.products.len()) as i32;
                    self.products.push([along.into(), across as i64]);
                }
                // A branch here would often be mispredicted.
                kept[count] = *number;
                count += usize::from(along != IDLE);
            }
        }
        self.rows.extend(&kept[..count]);
    }
}

/// In activation units. A fit that diverges has logits of any size, and must go on to report that.
fn whole(logit: f32) -> i32 {
    ((logit * ACTIVATION_UNIT as f32) as i32).clamp(i32::MIN / 4, i32::MAX / 4)
}
