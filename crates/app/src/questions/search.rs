//! A request within the bounds that a service sets its clients.

use std::time::Duration;

use kifune_core::StopFlag;

use super::answers::Answer;
use super::request::{FULL_STRENGTH, within};
use super::{AnalysisRequest, Control, Question, REVIEW_MS};
use crate::engines::Engines;
use crate::error::ApiError;
use crate::position::read_moves;

const USUAL_MS: f64 = 1_000.0;
const MAX_MS: usize = 60_000;
const MAX_REVIEW_MS: usize = 300_000;
const MAX_LINES: usize = 32;
/// How long past its own time limit a search may run before it is stopped from outside.
const GRACE: Duration = Duration::from_secs(1);

/// A checked request.
pub struct Search {
    /// The most that it means to take.
    pub time: Duration,
    /// After this long, a front end that has timers should stop it.
    pub deadline: Duration,
    request: AnalysisRequest,
}

impl AnalysisRequest {
    /// `route` is the question that the address asks, if it asks one.
    pub fn set_route(&mut self, route: Option<Question>) -> Result<(), ApiError> {
        if route.zip(self.question).is_some_and(|(route, own)| route != own) {
            return Err(ApiError::field("question", "the route asks another"));
        }
        self.question = route.or(self.question);
        Ok(())
    }

    /// Refuses what it can before the request waits for an engine.
    pub fn check(mut self) -> Result<Search, ApiError> {
        // The service's own bounds come first, so that a refusal names those.
        within("lines", self.lines, 1, MAX_LINES)?;
        within("time_ms", self.time_ms, 0.0, MAX_MS as f64)?;
        self.check_on(&*self.position().board()?)?;
        let (searches, usual_ms) = match self.question() {
            // The position after the last move is judged too.
            Question::Review => {
                let moves = read_moves(self.game, &self.moves)?.len();
                (moves.saturating_sub(self.skip.unwrap_or(0)) + 1, REVIEW_MS)
            }
            Question::Eval | Question::Forbidden | Question::Connections => (0, USUAL_MS),
            _ => (1, USUAL_MS),
        };
        let most_ms = MAX_MS.min(MAX_REVIEW_MS / searches.max(1)) as f64;
        let is_limited = self.has_other_limit() || self.strength() < FULL_STRENGTH;
        let time_ms = *self.time_ms.get_or_insert(if is_limited { most_ms } else { usual_ms });
        within("time_ms", self.time_ms, 0.0, most_ms)?;
        let time = Duration::from_secs_f64(time_ms * searches as f64 / 1000.0);
        // A review or a proof's check that is stopped has nothing to show, so they get longer.
        let grace = match self.question() {
            Question::Review | Question::Solve => time + 30 * GRACE,
            _ => GRACE,
        };
        Ok(Search { time, deadline: time + grace, request: self })
    }
}

impl Search {
    pub fn run(
        self,
        engines: &Engines,
        stop: &StopFlag,
        progress: &dyn Fn(Answer),
    ) -> Result<Answer, ApiError> {
        self.request.ask(engines, Control { stop, progress: Some(progress) })
    }
}
