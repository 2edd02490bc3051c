//! A player's Glicko-2 rating and streak, and the choice of a puzzle that suits them.

use std::collections::{HashSet, VecDeque};

use kifune_puzzles::Puzzle;
use serde::{Deserialize, Serialize};
use skillratings::Outcomes;
use skillratings::glicko2::{Glicko2Config, Glicko2Rating, glicko2};

use super::attempt::AttemptResult;

/// Below the middle of the puzzles' range, so that a newcomer starts with one that can be solved.
const FIRST_RATING: f64 = 1_100.0;
/// A puzzle's rating is an estimate from engines, and so is never taken as exact.
const PUZZLE_DEVIATION: f64 = 100.0;
const PROVISIONAL_DEVIATION: f64 = 110.0;
/// The plot shows this many results.
const PLOTTED: usize = 100;
/// A puzzle comes again only after this many others, or after most of a smaller pool.
const REMEMBERED: usize = 500;
/// The next puzzle is one of so many that are nearest to the player's rating.
const CHOICES: usize = 24;

#[derive(Clone, Serialize, Deserialize)]
pub struct Rating {
    value: f64,
    deviation: f64,
    volatility: f64,
    pub streak: u32,
    pub best_streak: u32,
    pub solved: u32,
    pub failed: u32,
    /// Oldest first, and ending with the present one.
    pub history: VecDeque<i32>,
    /// The ids of the puzzles last set, oldest first.
    recent: VecDeque<String>,
}

impl Default for Rating {
    fn default() -> Rating {
        let Glicko2Rating { deviation, volatility, .. } = Glicko2Rating::new();
        Rating {
            value: FIRST_RATING,
            deviation,
            volatility,
            streak: 0,
            best_streak: 0,
            solved: 0,
            failed: 0,
            history: [FIRST_RATING as i32].into(),
            recent: VecDeque::new(),
        }
    }
}

impl Rating {
    pub fn rounded(&self) -> i32 {
        self.value.round() as i32
    }

    pub fn is_provisional(&self) -> bool {
        self.deviation > PROVISIONAL_DEVIATION
    }

    pub fn results(&self) -> u64 {
        u64::from(self.solved) + u64::from(self.failed)
    }

    /// Whether `later` has come of this one, as far back as its history goes.
    pub fn leads_to(&self, later: &Rating) -> bool {
        let Some(since) = later.results().checked_sub(self.results()) else { return false };
        let then = later.history.iter().rev().skip(since as usize);
        self.solved <= later.solved
            && self.failed <= later.failed
            && then.zip(self.history.iter().rev()).all(|(theirs, ours)| theirs == ours)
    }

    /// Whether one from a file is fit to go on with.
    pub fn is_sound(&self) -> bool {
        (-10_000.0..=10_000.0).contains(&self.value)
            && (1.0..=1_000.0).contains(&self.deviation)
            && (0.001..=10.0).contains(&self.volatility)
            && self.results().max(self.streak.into()) <= i32::MAX as u64
    }

    /// Returns the change, if the result counts.
    pub fn record(&mut self, puzzle: &Puzzle, result: AttemptResult) -> Option<i32> {
        let outcome = match result {
            AttemptResult::Hinted => return None,
            AttemptResult::Solved => {
                (self.solved, self.streak) = (self.solved + 1, self.streak + 1);
                Outcomes::WIN
            }
            AttemptResult::Failed => {
                (self.failed, self.streak) = (self.failed + 1, 0);
                Outcomes::LOSS
            }
        };
        self.best_streak = self.best_streak.max(self.streak);
        let (before, Rating { value, deviation, volatility, .. }) = (self.rounded(), &*self);
        let own = Glicko2Rating { rating: *value, deviation: *deviation, volatility: *volatility };
        let theirs =
            Glicko2Rating { rating: puzzle.rating.into(), deviation: PUZZLE_DEVIATION, ..own };
        let (after, _) = glicko2(&own, &theirs, &outcome, &Glicko2Config::new());
        (self.value, self.deviation, self.volatility) =
            (after.rating, after.deviation, after.volatility);
        let rating = self.rounded();
        push_within(&mut self.history, rating, PLOTTED + 1);
        Some(rating - before)
    }

    pub fn pick<'a>(&mut self, mut puzzles: Vec<&'a Puzzle>, seed: u32) -> Option<&'a Puzzle> {
        let ids: HashSet<_> = puzzles.iter().map(|puzzle| &puzzle.id).collect();
        // A quarter of a small pool stays open, so that the rating still has a say.
        let latest = self.recent.iter().rev().filter(|id| ids.contains(id));
        let recent: HashSet<_> = latest.take(puzzles.len() * 3 / 4).collect();
        puzzles.retain(|puzzle| !recent.contains(&puzzle.id));
        puzzles.sort_by_key(|puzzle| i32::from(puzzle.rating).abs_diff(self.rounded()));
        let picked = puzzles[(seed as usize).checked_rem(puzzles.len().min(CHOICES))?];
        push_within(&mut self.recent, picked.id.clone(), REMEMBERED);
        Some(picked)
    }
}

fn push_within<T>(queue: &mut VecDeque<T>, value: T, most: usize) {
    queue.push_back(value);
    queue.drain(..queue.len().saturating_sub(most));
}
