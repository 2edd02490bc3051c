//! The network's dense layers: from a line's features to its views, and from the sums to the value.

use kifune_gomoku::Colour;

use super::Weights;
use super::features::REGIONS;
use super::shape::{MAX_BANKS, MAX_HIDDEN, MAX_LOCAL, Shape};
use super::sums::Sums;
use super::value::Value;
use crate::network::kernel::Arithmetic;
use crate::network::layer::Block;

/// Regions go through a layer this many at a time, and share the loads of its weights.
pub const REGIONS_AT_ONCE: usize = 3;

/// What the value layers make of a position, in activation units.
#[derive(Clone, Copy, bytemuck::Zeroable)]
#[repr(C, align(64))]
pub struct Heads {
    pub hidden: [Block; MAX_HIDDEN],
    /// By block and then region, so that a narrow network touches few cache lines.
    pub local: [[Block; REGIONS]; MAX_LOCAL],
    pub value: Value,
}

/// Room for what lies between the layers.
#[derive(bytemuck::Zeroable)]
#[repr(C, align(64))]
pub struct Scratch {
    views: [[Block; 2 * MAX_BANKS]; REGIONS],
    pooled: [Block; Shape::LARGEST.pooled()],
    first: [Block; MAX_HIDDEN],
}

/// Turns the features of a line into one colour's view of it.
pub struct Generator<'a> {
    weights: &'a Weights,
    embedded: Vec<Block>,
    hidden: Vec<Block>,
}

impl Generator<'_> {
    pub fn new(weights: &Weights) -> Generator<'_> {
        let blocks = vec![[0; 16]; weights.line_hidden.outputs()];
        Generator { weights, embedded: blocks.clone(), hidden: blocks }
    }

    /// A block for each bank.
    #[inline(always)]
    pub fn view<A: Arithmetic>(&mut self, math: A, features: [usize; 5]) -> [Block; MAX_BANKS] {
        let (weights, width) = (self.weights, self.embedded.len());
        self.embedded.fill([0; 16]);
        add_rows_and_rectify(math, &mut self.embedded, &weights.line_features, &features);
        weights.line_hidden.apply(math, &self.embedded, &mut self.hidden[..width]);
        add_rows_and_rectify(math, &mut self.hidden, &[], &[]);
        let mut view = [[0; 16]; MAX_BANKS];
        weights.line_view.apply(math, &self.hidden, &mut view);
        view
    }
}

impl Heads {
    #[inline(always)]
    pub fn compute<A: Arithmetic>(
        &mut self,
        math: A,
        (weights, scratch): (&Weights, &mut Scratch),
        sums: &Sums,
        (mover, situation): (Colour, [usize; 2]),
    ) {
        let Shape { banks, mixed, local, quarters, hidden } = weights.shape;
        let Scratch { views, pooled, first } = scratch;
        let order = [mover as usize, !mover as usize];
        for bank in 0..banks {
            let regions = sums.regions(bank);
            for (side, view) in order.into_iter().enumerate() {
                let mut total = math.splat(0);
                for (views, region) in views.iter_mut().zip(regions) {
                    views[2 * bank + side] = region.0[view];
                    total = math.saturating_add(total, math.load(&region.0[view]));
                }
                pooled[2 * bank + side] = math.store(total);
            }
        }
        for block in 0..local {
            let mut unrectified = [math.splat(0); REGIONS];
            let chunks = unrectified.as_chunks_mut::<REGIONS_AT_ONCE>().0;
            for ([a, b, c], unrectified) in views.as_chunks().0.iter().zip(chunks) {
                let [[a], [b], [c]] = math.dense(&weights.local, block, [a, b, c]);
                *unrectified = [a, b, c];
            }
            let (mut total, mut highest) = (math.splat(0), math.splat(0));
            for (output, lanes) in self.local[block].iter_mut().zip(unrectified) {
                let lanes = math.relu(lanes);
                (total, highest) = (math.saturating_add(total, lanes), math.max(highest, lanes));
                *output = math.store(lanes);
            }
            pooled[2 * banks + block] = math.store(total);
            pooled[2 * banks + local + block] = math.store(highest);
            if let Some(offset) = weights.quarter_offsets.get(block) {
                let highest =
                    math.saturating_add(highest_quarter(math, unrectified), math.load(offset));
                pooled[2 * (banks + local) + block] = math.store(math.relu(highest));
            }
        }
        for bank in 0..mixed {
            let squares = sums.squares(math, bank);
            for (side, view) in order.into_iter().enumerate() {
                pooled[2 * (banks + local + bank) + quarters + side] = squares[view];
            }
        }
        weights.first.apply(math, pooled, first);
        add_rows_and_rectify(math, &mut first[..hidden], &weights.situations, &situation);
        weights.second.apply(math, first, &mut self.hidden);
        add_rows_and_rectify(math, &mut self.hidden[..hidden], &[], &[]);
        let [[value]] = math.dense(&weights.value, 0, [&self.hidden]);
        self.value = Value::new(math.store(value));
    }
}

/// The highest sum over a square of four regions. These overlap, so one of them holds a fight that
/// the borders of the regions cut apart.
#[inline(always)]
fn highest_quarter<A: Arithmetic>(math: A, regions: [A::Lanes; REGIONS]) -> A::Lanes {
    let mut highest = math.splat(i16::MIN);
    for [corner, a, b] in [[0, 1, 3], [2, 1, 5], [6, 7, 3], [8, 7, 5]] {
        // In this order, even sums that saturate are the same under every symmetry.
        let diagonal = math.saturating_add(regions[corner], regions[REGIONS / 2]);
        let sides = math.saturating_add(regions[a], regions[b]);
        highest = math.max(highest, math.saturating_add(diagonal, sides));
    }
    highest
}

/// The rows of `table` are as wide as `blocks`.
#[inline(always)]
fn add_rows_and_rectify<A: Arithmetic>(
    math: A,
    blocks: &mut [Block],
    table: &[Block],
    rows: &[usize],
) {
    let width = blocks.len();
    for (i, block) in blocks.iter_mut().enumerate() {
        let mut sum = math.load(block);
        for row in rows {
            sum = math.saturating_add(sum, math.load(&table[row * width + i]));
        }
        *block = math.store(math.relu(sum));
    }
}
