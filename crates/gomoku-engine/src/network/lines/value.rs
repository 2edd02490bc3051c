//! What the value layers put out.

use kifune_core::Score;

use crate::network::layer::{ACTIVATION_UNIT, Block};
use crate::network::{Estimate, Wdl};

/// In activation units of the advantage.
pub const USUAL_SPREAD: i32 = 224;

/// In activation units.
#[derive(Clone, Copy, bytemuck::Zeroable)]
pub struct Value {
    /// The log-odds of the mover's expected result.
    advantage: i16,
    draw_logit: i16,
    /// How far below and above the advantage a search ends one time in ten.
    spread: [i16; 2],
}

impl Value {
    #[inline(always)]
    pub fn new([advantage, draw_logit, fall, rise, ..]: Block) -> Value {
        Value { advantage, draw_logit, spread: [fall, rise] }
    }

    #[inline(always)]
    pub fn plus(self, other: Value) -> Value {
        Value {
            advantage: self.advantage.saturating_add(other.advantage),
            draw_logit: self.draw_logit.saturating_add(other.draw_logit),
            spread: [0, 1].map(|i| self.spread[i].saturating_add(other.spread[i])),
        }
    }

    #[inline]
    pub fn estimate(self) -> Estimate {
        let percent =
            |distance: i16| (i32::from(distance) * 100 / USUAL_SPREAD).clamp(0, 255) as u8;
        let [fall, rise] = self.spread.map(percent);
        Estimate { score: self.score(), fall, rise }
    }

    pub fn wdl(self) -> Wdl {
        let advantage = f64::from(self.score().0) / f64::from(Score::SCALE);
        Wdl::from_logits(advantage, f64::from(self.draw_logit) / f64::from(ACTIVATION_UNIT))
    }

    #[inline]
    fn score(self) -> Score {
        Score::estimate(i32::from(self.advantage) * Score::SCALE / ACTIVATION_UNIT)
    }
}
