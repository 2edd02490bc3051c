//! The network's layers, from line shapes to value and policy.

use kifune_gomoku::Colour;
use kifune_gomoku::patterns::LineId;

use super::Weights;
use super::features::REGIONS;
use crate::network::kernel::Arithmetic;
use crate::network::layer::{Block, CELL_CEILING, Layer, Pair};

/// A row for every possible id, so that look-ups need no bounds check.
pub type LineRows = [Pair; 1 << LineId::BITS];

/// The sum of the cells in each ninth of the board.
pub type Regions = [Pair; REGIONS];

/// What the value layers make of a position, in activation units.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Heads {
    pub hidden: [Block; 2],
    /// The log-odds of the mover's expected result.
    pub advantage: i16,
    pub draw_logit: i16,
}

/// One colour's view of a line.
#[inline(always)]
pub fn line_view<A: Arithmetic>(math: A, weights: &Weights, features: [usize; 5]) -> Block {
    let mut embedded = [[0; 16]; 4];
    for (i, block) in embedded.iter_mut().enumerate() {
        let mut sum = math.splat(0);
        for feature in features {
            sum = math.add(sum, math.load(&weights.line_features[feature][i]));
        }
        *block = math.store(math.relu(sum));
    }
    let hidden = rectified(math, &weights.line_hidden, embedded.each_ref());
    math.store(math.apply(&weights.line_view, hidden.each_ref())[0])
}

/// One view of an empty point's four lines together, before clipping.
#[inline(always)]
pub fn line_sum<A: Arithmetic>(
    math: A,
    rows: &LineRows,
    lines: [LineId; 4],
    view: usize,
) -> A::Lanes {
    let mut sum = math.load(&rows[usize::from(lines[0])].0[view]);
    for &line in &lines[1..] {
        sum = math.add(sum, math.load(&rows[usize::from(line)].0[view]));
    }
    sum
}

#[inline(always)]
pub fn clip<A: Arithmetic>(math: A, sum: A::Lanes) -> A::Lanes {
    math.min(math.relu(sum), math.splat(CELL_CEILING))
}

#[inline(always)]
pub fn heads<A: Arithmetic>(
    math: A,
    weights: &Weights,
    regions: &Regions,
    mover: Colour,
    situation: [usize; 2],
) -> Heads {
    let [mut ours, mut theirs, mut local_sum, mut local_max] = [math.splat(0); 4];
    for region in regions {
        let views = [&region.0[mover as usize], &region.0[!mover as usize]];
        ours = math.saturating_add(ours, math.load(views[0]));
        theirs = math.saturating_add(theirs, math.load(views[1]));
        let local = math.relu(math.apply(&weights.local, views)[0]);
        local_sum = math.saturating_add(local_sum, local);
        local_max = math.max(local_max, local);
    }
    let pooled =
        [math.store(ours), math.store(theirs), math.store(local_sum), math.store(local_max)];
    let mut first = [[0; 16]; 2];
    for (i, mut sum) in math.apply(&weights.first, pooled.each_ref()).into_iter().enumerate() {
        for feature in situation {
            sum = math.saturating_add(sum, math.load(&weights.situations[feature][i]));
        }
        first[i] = math.store(math.relu(sum));
    }
    let hidden = rectified(math, &weights.second, first.each_ref());
    let [advantage, draw_logit, ..] = math.store(math.apply(&weights.value, hidden.each_ref())[0]);
    Heads { hidden, advantage, draw_logit }
}

#[inline(always)]
fn rectified<A: Arithmetic, const IN: usize, const OUT: usize>(
    math: A,
    layer: &Layer<IN, OUT>,
    input: [&Block; IN],
) -> [Block; OUT] {
    let mut output = [[0; 16]; OUT];
    for (block, lanes) in output.iter_mut().zip(math.apply(layer, input)) {
        *block = math.store(math.relu(lanes));
    }
    output
}
