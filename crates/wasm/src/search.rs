//! The searches, which run away from the store, and the storing of what they find.

use std::time::Duration;

use kifune_app::coach::{
    Blunder, Mistake, ProblemImport, PuzzleTurn, SolvedMistake, SolvedProblems,
};
use kifune_app::game::{EngineTurn, Game, Reply};
use kifune_app::http::{MAX_PROBLEMS_BYTES, Purpose};
use kifune_app::questions::{AnalysisRequest, Question};
use kifune_app::study::{FinishedReview, ReviewedLine};
use kifune_app::{ApiError, App, Engines};
use kifune_core::StopFlag;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::outcome::{Next, Outcome, Step, ok, to_json};
use crate::request::Request;

/// What a search needs beside its request.
#[derive(Serialize, Deserialize)]
pub enum Job {
    Question(Question, Option<ReviewedLine>),
    Reply(EngineTurn),
    Check(Game),
    Puzzle(PuzzleTurn),
    Mistake,
    Problems,
}

#[derive(Serialize, Deserialize)]
enum Found {
    /// With its answer as JSON.
    Review(FinishedReview, String),
    Reply(EngineTurn, Reply),
    Check(Game, Option<Blunder>),
    Puzzle(PuzzleTurn),
    Mistake(SolvedMistake),
    Problems(SolvedProblems),
}

impl Job {
    pub fn ask(app: &App, request: &Request, route: Question) -> Step {
        let (search, line) = app.begin_question(question(request, route)?)?;
        Job::Question(route, line).queue_as(Purpose::of(&search), search.deadline)
    }

    pub fn queue(self) -> Step {
        let purpose = match self {
            Job::Reply(_) => return self.queue_as(Purpose::Play, EngineTurn::DEADLINE),
            Job::Check(_) | Job::Puzzle(_) => Purpose::Brief,
            _ => Purpose::Long,
        };
        self.queue_as(purpose, purpose.coach_deadline())
    }

    fn queue_as(self, purpose: Purpose, deadline: Duration) -> Step {
        let next = Next::Search { purpose, deadline_ms: deadline.as_secs_f64() * 1e3 };
        Ok(Outcome { next, bytes: to_json(&self).into_bytes() })
    }
}

/// `progress` gets each report as JSON.
pub fn search(
    engines: &Engines,
    request: Request,
    state: &[u8],
    stop: &StopFlag,
    progress: fn(&str),
) -> Outcome {
    let run = || {
        let found = match read_state(state)? {
            Job::Question(route, line) => {
                let mut asked = question(&request, route)?;
                line.as_ref().map(|line| asked.set_line(line)).transpose()?;
                let answer = asked.check()?.run(engines, stop, &|now| progress(&to_json(&now)))?;
                match line.and_then(|line| line.reviewed(&answer)) {
                    Some(review) => Found::Review(review, to_json(&answer)),
                    None => return ok(answer),
                }
            }
            Job::Reply(turn) => {
                turn.search(engines, stop).map(|reply| Found::Reply(turn, reply))?
            }
            Job::Check(game) => {
                Blunder::find(engines, &game, stop).map(|blunder| Found::Check(game, blunder))?
            }
            Job::Puzzle(turn) => Found::Puzzle(turn.judge(stop)?),
            Job::Mistake => Found::Mistake(request.json::<Mistake>()?.solve(stop)?),
            Job::Problems => {
                let import: ProblemImport = request.query()?;
                Found::Problems(import.solve(request.file(MAX_PROBLEMS_BYTES)?, stop)?)
            }
        };
        Ok(Outcome { next: Next::Finish, bytes: to_json(&found).into_bytes() })
    };
    run().unwrap_or_else(Outcome::from)
}

pub fn finish(app: &App, state: &[u8]) -> Outcome {
    let run = || match read_state(state)? {
        Found::Review(review, json) => app.keep_review(review).map(|()| Outcome::json(200, json)),
        Found::Reply(turn, reply) => ok(app.finish_reply(&turn, reply)?),
        Found::Check(game, blunder) => ok(app.warn(&game, blunder)?),
        Found::Puzzle(turn) => ok(app.finish_puzzle_turn(turn)?),
        Found::Mistake(solved) => ok(app.keep_mistake(solved)?),
        Found::Problems(solved) => ok(app.keep_problems(solved)?),
    };
    run().unwrap_or_else(Outcome::from)
}

fn question(request: &Request, route: Question) -> Result<AnalysisRequest, ApiError> {
    let mut asked: AnalysisRequest = request.json()?;
    asked.set_route(Some(route))?;
    Ok(asked)
}

fn read_state<T: DeserializeOwned>(state: &[u8]) -> Result<T, ApiError> {
    // Reading bytes would compile every stored type's reader a second time.
    serde_json::from_str(str::from_utf8(state).map_err(ApiError::internal)?)
        .map_err(ApiError::internal)
}
