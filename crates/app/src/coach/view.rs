//! A set of puzzles as clients see it. It gives no answer away.

use chrono::NaiveDate;
use kifune_character::Key;
use kifune_puzzles::Kind;
use serde::Serialize;
use utoipa::ToSchema;

use super::attempt::{AttemptResult, Feedback, PuzzleHint, TryVerdict};
use super::{Attempt, Deck, PuzzleSet, Track};
use crate::app::App;
use crate::error::ApiError;
use crate::game::RemarkView;
use crate::names::PuzzleKind;
use crate::position::Scene;
use crate::store::Transaction;
use crate::text::Side;

#[derive(Serialize, ToSchema)]
pub struct PuzzlesView {
    pub track: Track,
    pub set: PuzzleSet,
    /// Rises with every change. A request to change the set must quote it.
    pub revision: u32,
    /// The puzzle last set. Null before the first, and when there was none to set.
    pub attempt: Option<AttemptView>,
    pub progress: ProgressView,
}

#[derive(Serialize, ToSchema)]
pub struct AttemptView {
    /// The puzzle's.
    pub id: String,
    #[schema(value_type = PuzzleKind)]
    pub kind: Kind,
    /// The player's.
    pub colour: Side,
    /// With the right moves so far. It lists no forbidden points while they are to be marked.
    pub scene: Scene,
    pub hint: Option<PuzzleHint>,
    pub feedback: Option<Feedback>,
    /// After a wrong try it is `failed`, and the player may still go on to the end.
    pub result: Option<AttemptResult>,
    pub finished: bool,
    /// The puzzle's, once it is finished.
    pub rating: Option<u16>,
    /// What the result did to the player's rating.
    pub rating_change: Option<i32>,
    /// When one of the player's own puzzles comes back.
    #[schema(value_type = Option<String>)]
    pub due: Option<NaiveDate>,
    pub remark: Option<RemarkView>,
}

/// The player's standing in a track.
#[derive(Serialize, ToSchema)]
pub struct ProgressView {
    pub rating: i32,
    /// Whether there are too few results to trust it.
    pub provisional: bool,
    /// The rating before and after each of the last 100 results, oldest first.
    pub ratings: Vec<i32>,
    /// Rated puzzles solved since the last failure.
    pub streak: u32,
    pub best_streak: u32,
    pub solved: u32,
    pub failed: u32,
    pub mistakes: DueCount,
    pub imported: DueCount,
}

#[derive(Serialize, ToSchema)]
pub struct DueCount {
    pub total: usize,
    /// Today or earlier.
    pub due: usize,
    /// The first later day on which any is due.
    #[schema(value_type = Option<String>)]
    pub next_due: Option<NaiveDate>,
}

impl App {
    pub(super) fn puzzles_view(
        &self,
        store: &dyn Transaction,
        deck @ Deck { track, set }: Deck,
        today: NaiveDate,
    ) -> Result<PuzzlesView, ApiError> {
        let count = |set| {
            store.due_dates(Deck { track, set }).map(|cards| DueCount {
                total: cards.len(),
                due: cards.iter().filter(|(_, due)| *due <= today).count(),
                next_due: cards.iter().map(|&(_, due)| due).filter(|&due| due > today).min(),
            })
        };
        let rating = store.load_progress(Deck { track, set: PuzzleSet::Rated })?.rating;
        let progress = ProgressView {
            rating: rating.rounded(),
            provisional: rating.is_provisional(),
            streak: rating.streak,
            best_streak: rating.best_streak,
            solved: rating.solved,
            failed: rating.failed,
            ratings: rating.history.into(),
            mistakes: count(PuzzleSet::Mistakes)?,
            imported: count(PuzzleSet::Imported)?,
        };
        let super::Progress { revision, attempt, .. } = store.load_progress(deck)?;
        let attempt = attempt.map(|attempt| self.attempt_view(attempt, revision)).transpose()?;
        Ok(PuzzlesView { track, set, revision, attempt, progress })
    }

    fn attempt_view(&self, attempt: Attempt, revision: u32) -> Result<AttemptView, ApiError> {
        let record = attempt.diagram()?.record();
        let mut scene = Scene::new(&record, record.tree.end());
        let Attempt { puzzle, finished, result, feedback, hint, rating_change, due, .. } = attempt;
        if puzzle.kind == Kind::Forbidden {
            scene.forbidden.clear();
        }
        let key = match feedback.as_ref().map(|feedback| feedback.verdict) {
            None => hint.is_none().then_some(Key::Puzzle),
            Some(TryVerdict::Right) => Some(Key::RightMove),
            Some(TryVerdict::Solved) => Some(Key::Solved),
            Some(TryVerdict::Wrong) => Some(Key::WrongMove),
            Some(TryVerdict::Slower | TryVerdict::Unknown | TryVerdict::Shown) => None,
        };
        Ok(AttemptView {
            remark: key.and_then(|key| {
                super::coach_remark(
                    self.voice.default_character(),
                    key,
                    revision.into(),
                    scene.stones.len(),
                )
            }),
            id: puzzle.id,
            kind: puzzle.kind,
            colour: puzzle.diagram.to_move().into(),
            rating: finished.then_some(puzzle.rating),
            scene,
            hint,
            feedback,
            result,
            finished,
            rating_change,
            due,
        })
    }
}
