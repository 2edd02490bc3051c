//! Goes over a game and marks its mistakes, missed wins and turning point.

pub use kifune_core::{Cause, Mark};
use kifune_core::{FindingWords, HOPELESS, Limits, StopFlag, Value, WinRate};

use crate::analysis::analyzer::{Analyzer, BestPlay};
use crate::analysis::{Flaw, Line};
use crate::{
    Cell, Engine, IllegalMove, Move, Options, Policy, Position, Reason, ReasonKind, explain,
};

/// The default engine's iterations a second on a slow core or in a browser, times the cells of the board.
const CELLS_PER_SECOND: f64 = 100_000.0;
/// Smaller boards are hardly quicker.
const LEAST_CELLS: usize = 49;

pub type Review = kifune_core::Review<Move, WinRate, Detail>;
pub type ReviewedMove = kifune_core::ReviewedMove<Move, WinRate, Detail>;
pub type Finding = kifune_core::Finding<Move, WinRate, Detail>;

#[derive(Clone, Debug, PartialEq)]
pub struct Detail {
    pub flaw: Option<Flaw>,
    /// What the better move does.
    pub reason: Reason,
    /// The cells that the missed or allowed win needs, if the solver has found them.
    pub carrier: Vec<Cell>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ReviewError {
    #[error("the review was stopped")]
    Stopped,
    #[error("move {number}: {cause}")]
    Move { number: usize, cause: IllegalMove },
}

impl Engine {
    /// Judges `moves`, played from `start`, but for the first `skipped`. `limits` are for each
    /// move, as for [`Engine::why_not`]. `progress` hears how many moves are done, and of how many.
    ///
    /// The default engine counts a move time in iterations, so that the same game always gets the
    /// same marks.
    pub fn review(
        &mut self,
        start: &Position,
        moves: &[Move],
        skipped: usize,
        limits: Limits,
        stop: &StopFlag,
        progress: &mut dyn FnMut(usize, usize),
    ) -> Result<Review, ReviewError> {
        let at = |number| move |cause| ReviewError::Move { number, cause };
        let (mut end, mut positions) = (start.clone(), Vec::new());
        for (number, &played) in (1..).zip(moves) {
            positions.push(end.clone());
            end.play(played).map_err(at(number))?;
        }
        let Options { policy, network, workers, .. } = self.options();
        let has_known_speed = (*policy, *workers) == (Policy::Network, 1) && network.is_none();
        let speed = CELLS_PER_SECOND / start.size().area().max(LEAST_CELLS) as f64;
        let limits = if has_known_speed { limits.counted(speed) } else { limits };
        self.clear();
        let mut analyzer = Analyzer::new(self, limits, stop);
        let end = analyzer.best_play(&end, 1).map_err(at(moves.len()))?;
        let judge = |index: usize, actual: &BestPlay| {
            judge(&mut analyzer, &positions[index], actual).map_err(at(index + 1))
        };
        let moves = Vec::from_iter(positions.iter().zip(moves).map(|(p, &m)| (p.to_move(), m)));
        Review::backwards(&moves, skipped, end, stop, progress, judge)?.ok_or(ReviewError::Stopped)
    }
}

fn judge(
    analyzer: &mut Analyzer,
    position: &Position,
    actual: &BestPlay,
) -> Result<(BestPlay, Option<Finding>), IllegalMove> {
    analyzer.budget.renew();
    let best = analyzer.best_beside(position, &actual.line)?;
    let mut finding = by_cost(position, actual, &best);
    if finding.is_none() && best.line.score.rate < HOPELESS {
        let stouter = analyzer.stouter(position, &actual.line)?;
        finding = stouter.and_then(|line| in_lost_game(position, actual, line, best.line.score));
    }
    Ok((best, finding))
}

fn by_cost(position: &Position, actual: &BestPlay, best: &BestPlay) -> Option<Finding> {
    let (before, after) = (best.line.score, actual.line.score);
    let is_best = best.line.moves[0] == actual.line.moves[0];
    let by_cost = Mark::for_cost(before.rate - after.rate).filter(|_| !is_best)?;
    let (mark, cause, carrier) = if before.is_win() {
        (Mark::MissedWin, Cause::MissesWin, best.proof.clone())
    } else if after.is_loss() {
        (by_cost, Cause::AllowsWin, actual.proof.clone())
    } else {
        (by_cost, Cause::LosesGround, Vec::new())
    };
    finding(position, mark, cause, [actual.line.clone(), best.line.clone()], carrier)
}

fn in_lost_game(
    position: &Position,
    actual: &BestPlay,
    mut stouter: Line,
    best: WinRate,
) -> Option<Finding> {
    let mut played = actual.line.clone();
    if best.is_loss() {
        (played.score, stouter.score) = (best, best);
    } else if stouter.score.is_loss() && !played.score.is_loss() {
        return None;
    }
    finding(position, Mark::Inaccuracy, Cause::ResistsLess, [played, stouter], Vec::new())
}

fn finding(
    position: &Position,
    mark: Mark,
    cause: Cause,
    [played, better]: [Line; 2],
    carrier: Vec<Cell>,
) -> Option<Finding> {
    let reason = explain(position, better.moves[0]).ok()?;
    let detail = Detail { flaw: Flaw::of(position, played.moves[0]), reason, carrier };
    Some(Finding { colour: position.to_move(), mark, cause, played, better, detail })
}

impl FindingWords for Detail {
    fn win(&self) -> (&'static str, &'static str) {
        ("by force", "with")
    }

    fn flaw(&self) -> Option<String> {
        self.flaw.map(|flaw| flaw.to_string())
    }

    fn purpose(&self) -> Option<&'static str> {
        Some(match self.reason.kind {
            ReasonKind::Swaps => "takes over the first stone",
            ReasonKind::Connects => "joins the edges",
            ReasonKind::Blocks => "blocks the winning move",
            ReasonKind::SavesBridge => "saves the bridge",
            ReasonKind::Threatens => "threatens to win",
            ReasonKind::Cuts => "cuts the opponent's stones apart",
            ReasonKind::Joins => "joins up",
            ReasonKind::MakesBridge => "makes a bridge",
            ReasonKind::Intrudes => "intrudes into a bridge",
            ReasonKind::Obstructs => "stands in the opponent's way",
            ReasonKind::Opens | ReasonKind::Extends | ReasonKind::Develops => return None,
        })
    }
}
