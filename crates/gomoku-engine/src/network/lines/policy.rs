//! Rates points, from their cells and what the heads ask for.

use kifune_gomoku::patterns::Board;
use kifune_gomoku::{Point, PointSet};

use super::both::Both;
use super::features::{self, REGIONS};
use super::forward::{Heads, REGIONS_AT_ONCE};
use super::shape::{MAX_BANKS, MAX_LOCAL};
use super::sums::{Sums, cell};
use super::{Mixing, Table, Weights};
use crate::network::Rated;
use crate::network::kernel::Arithmetic;
use crate::network::layer::{ACTIVATION_UNIT, Block, Pair};

/// Brings a cell to the top of 16 bits, where a product's high half keeps its precision.
const CELL_TO_TOP: i16 = 64;

/// What the position asks of its points.
#[derive(bytemuck::Zeroable)]
#[repr(C, align(64))]
pub struct Queries {
    /// Of the cell, by bank and region. A power of two spares the look-up its bounds check.
    cells: [[Pair; REGIONS.next_power_of_two()]; MAX_BANKS],
    /// For each mixed bank: of what the cell takes from its lines times the cell, and of that alone.
    /// Each has the mover's view first.
    lines: [Block; 4 * MAX_BANKS],
}

impl Queries {
    #[inline(always)]
    pub fn compute<A: Arithmetic>(&mut self, math: A, weights: &Weights, heads: &Heads, us: usize) {
        let mut locals = [[[0; 16]; MAX_LOCAL]; REGIONS];
        for (block, outputs) in heads.local[..weights.shape.local].iter().enumerate() {
            locals.iter_mut().zip(outputs).for_each(|(local, output)| local[block] = *output);
        }
        for (bank, cells) in self.cells[..weights.shape.banks].iter_mut().enumerate() {
            let [common] = math.dense::<2, 1>(&weights.query, 2 * bank, [&heads.hidden]);
            let cells = cells.as_chunks_mut::<REGIONS_AT_ONCE>().0;
            for (cells, [a, b, c]) in cells.iter_mut().zip(locals.as_chunks().0) {
                let own = match &weights.region_query {
                    Some(layer) => math.dense(layer, 2 * bank, [a, b, c]),
                    None => [[math.splat(0); 2]; REGIONS_AT_ONCE],
                };
                for (cell, own) in cells.iter_mut().zip(own) {
                    for side in 0..2 {
                        cell.0[(us ^ side) % 2] =
                            math.store(math.saturating_add(own[side], common[side]));
                    }
                }
            }
        }
        if let Some(mixing) = &weights.mixing {
            mixing.query.apply(math, &heads.hidden, &mut self.lines);
        }
    }

    /// Appends `points` to `rated`.
    #[inline(always)]
    pub fn rate<A: Arithmetic>(
        &self,
        math: A,
        (weights, table, sums): (&Weights, &Table, &Sums),
        (board, points): (&Board, PointSet),
        rated: &mut Vec<Rated>,
    ) {
        let first = rated.len();
        rated.reserve(Point::SLOTS);
        points.iter().for_each(|point| {
            let logit = weights.threat_logits[features::threat_pair(board, point)].into();
            rated.push(Rated { point, logit });
        });
        let rated = &mut rated[first..];
        for (rows, queries) in table.rows.iter().zip(&self.cells) {
            for Rated { point, logit } in rated.iter_mut() {
                let region = usize::from(sums.layout.slots[point.index()][0]);
                let query = Both::load(math, &queries[region % queries.len()]);
                *logit +=
                    cell(math, rows, board.lines(*point)).dot(query) >> ACTIVATION_UNIT.ilog2();
            }
        }
        if let Some(mixing) = &weights.mixing {
            self.add_mixing(math, (mixing, table, sums), board, rated);
        }
    }

    /// Adds what each of `rated` takes from the sums along its lines.
    #[inline(always)]
    fn add_mixing<A: Arithmetic>(
        &self,
        math: A,
        (mixing, table, sums): (&Mixing, &Table, &Sums),
        board: &Board,
        rated: &mut [Rated],
    ) {
        let us = board.to_move() as usize;
        for (bank, (rows, gates)) in table.rows.iter().zip(&mixing.gates).enumerate() {
            let joint = by_colour(math, &self.lines[4 * bank..], us);
            let alone = by_colour(math, &self.lines[4 * bank + 2..], us);
            for Rated { point, logit } in rated.iter_mut() {
                let (lines, [_, slots @ ..]) =
                    (board.lines(*point), sums.layout.slots[point.index()]);
                let mut taken = Both::splat(math, 0);
                for (slot, line) in slots.into_iter().zip(lines) {
                    let gate =
                        &gates.receive[us][usize::from(table.class_pairs[usize::from(line)])];
                    let sum = Both::load(math, &sums.bank(bank)[usize::from(slot)]);
                    taken = taken.saturating_add(sum.mul_high(Both::load(math, gate)));
                }
                let top = cell(math, rows, lines).mul(Both::splat(math, CELL_TO_TOP));
                let query = top.mul_high(joint).saturating_add(alone);
                *logit += taken.dot(query) >> ACTIVATION_UNIT.ilog2();
            }
        }
    }
}

/// The first two of `views`, which are the mover's and the opponent's.
#[inline(always)]
fn by_colour<A: Arithmetic>(math: A, views: &[Block], mover: usize) -> Both<A> {
    Both::new(math, [math.load(&views[mover]), math.load(&views[mover ^ 1])])
}
