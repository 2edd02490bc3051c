//! Proof numbers: how they start from the network's word, and how they add up.

/// The numbers of a node's first move in an even position.
const UNIT: f32 = 256.0;
/// Log odds beyond these say little more of a proof's size.
const SUREST: f32 = 8.0;
// What one unit of the mover's log odds, and of a move's doubt, does to the logarithm of a number.
const PER_OUTLOOK: f32 = 0.15;
const REFUTATION_PER_DOUBT: f32 = 0.1;
const PROOF_PER_DOUBT: f32 = 0.5;
/// Refutations share work, so all but the hardest count at this percentage.
const SHARED_PERCENT: u64 = 60;
/// A candidate outside the focus counts as this percentage of a first move.
const UNFOCUSED_PERCENT: u64 = 25;

/// Guesses at the work left to prove a win for the mover, and a loss. 0 means that it is proven.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Numbers {
    pub win: u32,
    pub loss: u32,
}

impl Numbers {
    pub const WON: Numbers = Numbers { win: 0, loss: u32::MAX };
    pub const LOST: Numbers = Numbers { win: u32::MAX, loss: 0 };

    pub fn is_solved(self) -> bool {
        self.win == 0 || self.loss == 0
    }

    /// For the position after a move that has not been assessed. `outlook` is the log odds of the
    /// side that makes it.
    pub fn unseen(outlook: f32, doubt: f32) -> Numbers {
        let number = |log: f32| ((UNIT * libm::expf(log)) as u32).clamp(1, 1 << 26);
        let lead = PER_OUTLOOK * outlook.clamp(-SUREST, SUREST);
        Numbers {
            win: number(lead - REFUTATION_PER_DOUBT * doubt),
            loss: number(PROOF_PER_DOUBT * doubt - lead),
        }
    }

    /// From the children in `focus`. A win takes one lost child, and a loss takes all of them won.
    pub fn above(focus: impl Iterator<Item = Numbers>, unfocused: usize, outlook: f32) -> Numbers {
        let (mut win, mut hardest, mut sum) = (u32::MAX - 1, 1, 0);
        for child in focus {
            win = win.min(child.loss);
            (hardest, sum) = (hardest.max(u64::from(child.win)), sum + u64::from(child.win));
        }
        let unfocused = unfocused as u64 * u64::from(Numbers::unseen(outlook, 0.0).win);
        let rest = sum.saturating_sub(hardest) * SHARED_PERCENT + unfocused * UNFOCUSED_PERCENT;
        Numbers { win, loss: (hardest + rest / 100).min(u64::from(u32::MAX - 1)) as u32 }
    }
}
