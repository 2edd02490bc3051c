//! The best lines, and "why not here?": what happens after a move, against the best one.

pub(crate) mod analyzer;
mod lines;

use std::fmt;

pub use kifune_core::Objection;
use kifune_core::{Colour, Limits, StopFlag, Value, WinRate};

pub(crate) use self::lines::RootMoves;
pub use self::lines::{Lines, LinesError, Selection};
use crate::analysis::analyzer::Analyzer;
use crate::{Cell, Engine, IllegalMove, Move, Position, assess};

pub type Line = kifune_core::Line<Move, WinRate>;
pub type WhyNot = kifune_core::WhyNot<Move, WinRate, WhyNotDetail>;

/// What can be held against a cell without search. Its `Display` goes on from the cell's name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Flaw {
    /// It lies outside the must-play region.
    IgnoresThreat,
    Dead,
    /// It is as good as this colour's already.
    Captured(Colour),
    /// This answer makes it dead.
    Vulnerable(Cell),
    /// This move is at least as good.
    Dominated(Cell),
}

impl Flaw {
    pub const fn name(self) -> &'static str {
        match self {
            Flaw::IgnoresThreat => "ignores_threat",
            Flaw::Dead => "dead",
            Flaw::Captured(_) => "captured",
            Flaw::Vulnerable(_) => "vulnerable",
            Flaw::Dominated(_) => "dominated",
        }
    }

    /// The answer to a vulnerable move, or the move that dominates.
    pub const fn cell(self) -> Option<Cell> {
        match self {
            Flaw::Vulnerable(cell) | Flaw::Dominated(cell) => Some(cell),
            _ => None,
        }
    }

    pub(crate) fn of(position: &Position, played: Move) -> Option<Flaw> {
        let Move::Place(cell) = played else { return None };
        let known = assess(position);
        let partner = |pairs: &[(Cell, Cell)]| Some(pairs.iter().find(|pair| pair.0 == cell)?.1);
        let captor = Colour::ALL.into_iter().find(|&colour| known.captured[colour].contains(&cell));
        let region = known.must_play.as_deref().filter(|region| !region.is_empty());
        (known.dead.contains(&cell).then_some(Flaw::Dead))
            .or(captor.map(Flaw::Captured))
            .or(region.filter(|region| !region.contains(&cell)).map(|_| Flaw::IgnoresThreat))
            .or(partner(&known.vulnerable).map(Flaw::Vulnerable))
            .or(partner(&known.dominated).map(Flaw::Dominated))
    }
}

impl fmt::Display for Flaw {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Flaw::IgnoresThreat => f.write_str("does not stop the threat to connect"),
            Flaw::Dead => f.write_str("is a dead cell, of no use to either side"),
            Flaw::Captured(Colour::Black) => f.write_str("is as good as Black's already"),
            Flaw::Captured(Colour::White) => f.write_str("is as good as White's already"),
            Flaw::Vulnerable(answer) => write!(f, "is made useless by {answer}"),
            Flaw::Dominated(better) => write!(f, "does nothing that {better} does not"),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct WhyNotDetail {
    /// Given only with an objection.
    pub flaw: Option<Flaw>,
    /// Where the solver has proven the line, the empty cells that the winner needs after the move.
    pub carrier: Vec<Cell>,
}

impl Engine {
    /// What happens after `played`, against the best move. The limits cover the whole question,
    /// and `nodes` counts iterations; with none it takes two seconds. A stop hastens the answer,
    /// and still gives one.
    ///
    /// ```
    /// use kifune_core::{Limits, StopFlag};
    /// use kifune_hex::analysis::Objection;
    /// use kifune_hex::{Engine, Options, Position, Size};
    ///
    /// let empty = Position::new(Size::square(4)?, false);
    /// let mut engine = Engine::new(Options::default())?;
    /// let limits = Limits { nodes: Some(1000), ..Limits::default() };
    /// let answer = engine.why_not(&empty, "a1".parse()?, limits, &StopFlag::new())?;
    /// assert_eq!(answer.objection, Some(Objection::Loses));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn why_not(
        &mut self,
        position: &Position,
        played: Move,
        limits: Limits,
        stop: &StopFlag,
    ) -> Result<WhyNot, IllegalMove> {
        let mut after = position.clone();
        after.play(played)?;
        let mut analyzer = Analyzer::new(self, limits, stop);
        let sequel = analyzer.best_play(&after, 3)?;
        let mut line = sequel.line.preceded(played);
        let best = analyzer.best_beside(position, &line)?.line;
        if best.score.is_loss() {
            line.score = best.score;
        }
        let objection = Objection::to(line.score, best.score).filter(|_| best.moves[0] != played);
        let flaw = objection.and_then(|_| Flaw::of(position, played));
        let (nodes, elapsed) = (analyzer.budget.spent_nodes, analyzer.budget.elapsed());
        let detail = WhyNotDetail { flaw, carrier: sequel.proof };
        Ok(WhyNot { objection, line, best, nodes, elapsed, detail })
    }
}
