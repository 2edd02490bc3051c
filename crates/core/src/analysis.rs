use std::time::Duration;

use crate::Score;

/// One move at the root, and the play expected after it.
#[derive(Clone, Debug, PartialEq)]
pub struct Line<M> {
    /// Starts with the move itself.
    pub moves: Vec<M>,
    pub score: Score,
    pub depth: u32,
    /// The furthest ply looked at.
    pub selective_depth: u32,
    /// Only from a Monte Carlo search.
    pub visits: Option<Visits>,
}

/// What the visits to one move have shown, beside its score.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Visits {
    pub count: u64,
    /// The chance of a draw.
    pub draw: f32,
    /// The standard deviation of the visits' values, on a scale from -1 to 1.
    pub deviation: f32,
}

/// What a search has found.
#[derive(Clone, Debug, PartialEq)]
pub struct Analysis<M> {
    /// Best first; never empty.
    pub lines: Vec<Line<M>>,
    pub nodes: u64,
    pub elapsed: Duration,
}

impl<M: Copy> Analysis<M> {
    pub fn best_move(&self) -> M {
        self.lines[0].moves[0]
    }

    pub fn score(&self) -> Score {
        self.lines[0].score
    }

    pub fn nodes_per_second(&self) -> u64 {
        (self.nodes as f64 / self.elapsed.as_secs_f64().max(1e-6)) as u64
    }
}

/// News from a running search.
#[derive(Clone, Copy, Debug)]
pub enum Progress<'a, M> {
    /// A timed search starts: it aims to take `optimum` and never passes `maximum`.
    Budget { optimum: Duration, maximum: Duration },
    /// Another depth is complete, or more visits are. The last one reported has the lines of the result.
    Iteration(&'a Analysis<M>),
}
