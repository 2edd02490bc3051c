//! Which points have caused cut-offs in this search.

use kifune_gomoku::{ByColour, Colour, Point};

use super::depth::Depth;

const LIMIT: i32 = 1 << 13;
const STEP_PER_PLY: i32 = 256;

pub struct History(ByColour<[i16; Point::SLOTS]>);

impl History {
    pub fn new() -> History {
        History(ByColour::from_fn(|_| [0; Point::SLOTS]))
    }

    /// From `-weight` to `weight`.
    #[inline]
    pub fn bonus(&self, colour: Colour, point: Point, weight: i32) -> i32 {
        (i32::from(self.0[colour][point.index()]) * weight) >> LIMIT.ilog2()
    }

    /// `best` caused a cut-off after `tried` had failed to.
    pub fn record(&mut self, colour: Colour, best: Point, tried: &[Point], depth: Depth) {
        let step = depth.times(STEP_PER_PLY).clamp(STEP_PER_PLY, LIMIT / 4);
        self.nudge(colour, best, step);
        tried.iter().for_each(|&point| self.nudge(colour, point, -step));
    }

    fn nudge(&mut self, colour: Colour, point: Point, step: i32) {
        let value = &mut self.0[colour][point.index()];
        *value += (step - i32::from(*value) * step.abs() / LIMIT) as i16;
    }
}
