//! The trainer's sums over features, cells and moves, and their gradients, without large tensors
//! between. `kifune.train.lines.plain` has the PyTorch twin, and `docs/network.md` the arithmetic.

mod backward;
mod bags;
mod cells;
mod look;
mod policy;
mod softmax;
mod wide;

pub use backward::{Gradients, Incoming};
pub use bags::bags_backward;
pub use cells::{Cells, Pooled};
pub use look::{Look, Looked, Moves};
pub use policy::{Policy, PolicyLoss};

/// One bank of a line as one colour sees it.
pub type View = [f32; 16];
/// The mover's view, then the opponent's.
pub type Pair = [View; 2];

const ZERO: Pair = [[0.0; 16]; 2];
