//! Draws from beta distributions, many at a time.
//!
//! An exact sampler branches and takes logarithms for each move. This one divides two gamma draws
//! made by the Wilson-Hilferty transform, which needs neither.

use rand::RngCore;

use super::{Lanes, Random, lanes};

/// One xorshift generator a lane.
#[derive(Clone)]
pub struct BetaSampler(Lanes<u32>);

impl BetaSampler {
    pub fn new(random: &mut Random) -> BetaSampler {
        BetaSampler(lanes(|_| random.next_u32().max(1)))
    }

    /// Both shapes must be 1 or more.
    #[inline(always)]
    pub fn draw(&mut self, wins: Lanes<f32>, losses: Lanes<f32>) -> Lanes<f32> {
        let (won, lost) = (self.gamma(wins), self.gamma(losses));
        lanes(|lane| won[lane] / (won[lane] + lost[lane]))
    }

    #[inline(always)]
    fn gamma(&mut self, shape: Lanes<f32>) -> Lanes<f32> {
        let normal = self.normal();
        lanes(|lane| {
            let variance = (1.0 / 9.0) / shape[lane];
            let cube_root = 1.0 - variance + normal[lane] * variance.sqrt();
            let cube_root = if cube_root > 0.01 { cube_root } else { 0.01 };
            shape[lane] * cube_root * cube_root * cube_root
        })
    }

    /// The sum of four random bytes is close to normal.
    #[inline(always)]
    fn normal(&mut self) -> Lanes<f32> {
        const MEAN: f32 = 510.0;
        const DEVIATION: f32 = 147.8;
        self.0 = lanes(|lane| {
            let state = self.0[lane] ^ self.0[lane] << 13;
            let state = state ^ state >> 17;
            state ^ state << 5
        });
        lanes(|lane| {
            let pairs = (self.0[lane] & 0x00ff_00ff) + (self.0[lane] >> 8 & 0x00ff_00ff);
            let sum = ((pairs & 0xffff) + (pairs >> 16)) as i32;
            (sum as f32 - MEAN) * (1.0 / DEVIATION)
        })
    }
}
