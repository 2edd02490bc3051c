//! Rates points, from their cells and what the heads ask for.

use kifune_gomoku::patterns::Board;
use kifune_gomoku::{Point, PointSet};

use super::both::Both;
use super::features::{self, REGIONS};
use super::forward::Heads;
use super::shape::{MAX_BANKS, MAX_LOCAL};
use super::sums::{Sums, cell};
use super::{Table, Weights};
use crate::network::Rated;
use crate::network::kernel::Arithmetic;
use crate::network::layer::{ACTIVATION_UNIT, Block};

/// Brings a cell to the top of 16 bits, where a product's high half keeps its precision.
const CELL_TO_TOP: i16 = 64;

/// What the position asks of its points. Each bank has the mover's view first.
#[derive(bytemuck::Zeroable)]
#[repr(C, align(64))]
pub struct Queries {
    /// Of the cell, in each region.
    cells: [[Block; 2 * MAX_BANKS]; REGIONS],
    /// For each mixed bank: of what the cell takes from its lines times the cell, and of that alone.
    lines: [Block; 4 * MAX_BANKS],
}

impl Queries {
    #[inline(always)]
    pub fn compute<A: Arithmetic>(&mut self, math: A, weights: &Weights, heads: &Heads) {
        let mut common = [[0; 16]; 2 * MAX_BANKS];
        weights.query.apply(math, &heads.hidden, &mut common);
        let blocks = weights.query.outputs();
        for (region, query) in self.cells.iter_mut().enumerate() {
            let Some(layer) = &weights.region_query else {
                query[..blocks].copy_from_slice(&common[..blocks]);
                continue;
            };
            let mut local = [[0; 16]; MAX_LOCAL];
            for (block, outputs) in local.iter_mut().zip(&heads.local[..layer.inputs()]) {
                *block = outputs[region];
            }
            layer.apply(math, &local, query);
            for (block, common) in query.iter_mut().zip(&common[..blocks]) {
                *block = math.store(math.saturating_add(math.load(block), math.load(common)));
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
        let (us, first) = (board.to_move() as usize, rated.len());
        rated.reserve(Point::SLOTS);
        points.iter().for_each(|point| {
            let logit = weights.threat_logits[features::threat_pair(board, point)].into();
            rated.push(Rated { point, logit });
        });
        let gates = weights.mixing.as_ref().map_or(&[][..], |mixing| &mixing.gates);
        for (bank, rows) in table.rows.iter().enumerate() {
            let (slots, receive) =
                (sums.bank(bank), gates.get(bank).map(|gates| &gates.receive[us]));
            let joint = by_colour(math, &self.lines[4 * bank..], us);
            let alone = by_colour(math, &self.lines[4 * bank + 2..], us);
            for Rated { point, logit } in &mut rated[first..] {
                let (lines, [region, line_slots @ ..]) =
                    (board.lines(*point), sums.layout.slots[point.index()]);
                let cell = cell(math, rows, lines);
                let query = by_colour(math, &self.cells[usize::from(region)][2 * bank..], us);
                let mut total = cell.dot(query);
                if let Some(receive) = receive {
                    let mut taken = Both::splat(math, 0);
                    for (slot, line) in line_slots.into_iter().zip(lines) {
                        let gate = &receive[usize::from(table.class_pairs[usize::from(line)])];
                        let sum = Both::load(math, &slots[usize::from(slot)]);
                        taken = taken.saturating_add(sum.mul_high(Both::load(math, gate)));
                    }
                    let top = cell.mul(Both::splat(math, CELL_TO_TOP));
                    total =
                        total.wrapping_add(taken.dot(top.mul_high(joint).saturating_add(alone)));
                }
                *logit += total >> ACTIVATION_UNIT.ilog2();
            }
        }
    }
}

/// The first two of `views`, which are the mover's and the opponent's.
#[inline(always)]
fn by_colour<A: Arithmetic>(math: A, views: &[Block], mover: usize) -> Both<A> {
    Both::new(math, [math.load(&views[mover]), math.load(&views[mover ^ 1])])
}
