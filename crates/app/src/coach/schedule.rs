//! When one of the player's own puzzles comes back, by FSRS. Time is counted in the player's days.

use chrono::{DateTime, Datelike, NaiveDate, NaiveTime, Utc};
use kifune_puzzles::Puzzle;
use rs_fsrs::{FSRS, Parameters, Rating, State};
use serde::{Deserialize, Serialize};

use super::attempt::AttemptResult;
use crate::app::App;
use crate::error::ApiError;

/// It is stored, so changing it needs a migration.
#[derive(Clone, Serialize, Deserialize)]
pub struct Card {
    pub puzzle: Puzzle,
    pub due: NaiveDate,
    /// `None` until the first attempt.
    memory: Option<Memory>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Memory {
    /// The days that it takes for the chance of recall to fall to 90%.
    stability: f64,
    difficulty: f64,
    reviewed: NaiveDate,
}

impl Card {
    pub(super) fn new(puzzle: Puzzle, today: NaiveDate) -> Card {
        Card { puzzle, due: today, memory: None }
    }

    pub(super) fn reviewed(&self) -> Option<NaiveDate> {
        self.memory.map(|memory| memory.reviewed)
    }

    /// Whether one from a file is fit to go on with.
    pub(super) fn is_sound(&self) -> bool {
        self.memory.is_none_or(|Memory { stability, difficulty, .. }| {
            (0.001..=1e9).contains(&stability) && (1.0..=10.0).contains(&difficulty)
        })
    }

    pub(super) fn review(&mut self, result: AttemptResult, today: NaiveDate) {
        let rating = match result {
            AttemptResult::Failed => Rating::Again,
            AttemptResult::Hinted => Rating::Hard,
            AttemptResult::Solved => Rating::Good,
        };
        let known = |Memory { stability, difficulty, reviewed }| rs_fsrs::Card {
            stability,
            difficulty,
            state: State::Review,
            // A traveller's date may go back.
            last_review: midnight(reviewed.min(today)),
            ..rs_fsrs::Card::default()
        };
        // A puzzle that came again within minutes would test only the memory of its picture.
        let scheduler = FSRS::new(Parameters { enable_short_term: false, ..Parameters::default() });
        let before = self.memory.map(known).unwrap_or_default();
        let rs_fsrs::Card { due, stability, difficulty, .. } =
            scheduler.next(before, midnight(today), rating).card;
        self.due = due.date_naive();
        self.memory = Some(Memory { stability, difficulty, reviewed: today });
    }
}

fn midnight(day: NaiveDate) -> DateTime<Utc> {
    day.and_time(NaiveTime::MIN).and_utc()
}

impl App {
    /// The day that a request names, or else the one in UTC.
    pub(super) fn today(&self, named: Option<NaiveDate>) -> Result<NaiveDate, ApiError> {
        let now = DateTime::from_timestamp_millis(self.now().ms as i64).unwrap_or_default();
        check_day(named.unwrap_or(now.date_naive()))
    }
}

pub(super) fn check_day(day: NaiveDate) -> Result<NaiveDate, ApiError> {
    let outside = || ApiError::field("today", format!("{day} is not from 1970 to 2999"));
    (1970..3000).contains(&day.year()).then_some(day).ok_or_else(outside)
}
