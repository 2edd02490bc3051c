//! The widths of a line network. Its file states them, by the shapes of its tensors.

/// The most blocks that each width may have, which lets the layers work on the stack.
pub const MAX_BANKS: usize = 4;
pub const MAX_LOCAL: usize = 4;
pub const MAX_HIDDEN: usize = 8;

/// Every width is counted in blocks of 16 channels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    /// The blocks in one colour's view of a line or a cell. Banks meet only in the heads.
    pub banks: usize,
    /// How many of the banks, from the first, mix their cells along the board's lines.
    pub mixed: usize,
    /// The output of the layer that reads one region.
    pub local: usize,
    /// As `local` if the trunk reads the board's quarters, else 0.
    pub quarters: usize,
    /// The two layers of the trunk.
    pub hidden: usize,
}

impl Shape {
    /// What the trunk reads: the sum of all cells, the sum and the maximum of the local outputs,
    /// the maximum over the quarters, and the squares of the mixed lines.
    pub const fn pooled(self) -> usize {
        2 * self.banks + 2 * self.local + self.quarters + 2 * self.mixed
    }

    pub const LARGEST: Shape = Shape {
        banks: MAX_BANKS,
        mixed: MAX_BANKS,
        local: MAX_LOCAL,
        quarters: MAX_LOCAL,
        hidden: MAX_HIDDEN,
    };
}
