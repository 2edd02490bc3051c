//! What a player can do with a set of puzzles.

use chrono::NaiveDate;
use kifune_core::StopFlag;
use kifune_puzzles::{Kind, Puzzle, shipped};
use serde::{Deserialize, Serialize};

use super::{
    Attempt, Day, Deck, NextPuzzle, Progress, PuzzleAction, PuzzleMarks, PuzzleMove, PuzzleSet,
    PuzzlesView, Track,
};
use crate::app::{App, check_revision};
use crate::error::{ApiError, Code};
use crate::store::Transaction;

type Shown = Result<PuzzlesView, ApiError>;

/// What a player does in the open puzzle.
#[derive(Serialize, Deserialize)]
pub enum PuzzleStep {
    Move(String),
    Marks(Vec<String>),
    Hint,
    Solution,
}

/// A step in hand. Judging it may search, and needs no `App`, so any thread may do that.
#[derive(Serialize, Deserialize)]
pub struct PuzzleTurn {
    deck: Deck,
    request: PuzzleAction,
    step: PuzzleStep,
    attempt: Attempt,
    had_result: bool,
}

impl PuzzleTurn {
    pub fn judge(mut self, stop: &StopFlag) -> Result<PuzzleTurn, ApiError> {
        match &self.step {
            PuzzleStep::Move(point) => self.attempt.play(point, stop),
            PuzzleStep::Marks(points) => self.attempt.mark(points),
            PuzzleStep::Hint => self.attempt.give_hint(stop),
            PuzzleStep::Solution => self.attempt.give_up(stop),
        }?;
        Ok(self)
    }
}

impl App {
    pub fn puzzles(&self, deck: Deck, Day { today }: Day) -> Shown {
        let today = self.today(today)?;
        self.transact(|store| self.puzzles_view(store, deck, today))
    }

    /// Sets a puzzle near the player's rating, or the one of their own that has been due longest.
    pub fn next_puzzle(&self, deck: Deck, request: NextPuzzle) -> Shown {
        let NextPuzzle { kind, seed, revision, today } = request;
        if kind.is_some() && deck.set != PuzzleSet::Rated {
            return Err(ApiError::field("kind", "only the rated set can be narrowed"));
        }
        // The first call unpacks the shipped puzzles, which no game should have to wait for.
        let rated = (deck.set == PuzzleSet::Rated).then(|| rated_puzzles(deck.track, kind));
        let seed = seed.map_or_else(|| self.random_seed(), Ok)?;
        self.change_deck(deck, PuzzleAction { revision, today }, |store, progress, today| {
            let puzzle = match rated {
                Some(puzzles) => progress.rating.pick(puzzles, seed).cloned(),
                None => longest_due(store, deck, today)?,
            };
            progress.attempt = puzzle.map(Attempt::new);
            Ok(())
        })
    }

    pub fn try_puzzle_move(&self, deck: Deck, request: PuzzleMove, stop: &StopFlag) -> Shown {
        let PuzzleMove { point, revision, today } = request;
        self.change_attempt(deck, PuzzleAction { revision, today }, PuzzleStep::Move(point), stop)
    }

    pub fn try_puzzle_marks(&self, deck: Deck, request: PuzzleMarks) -> Shown {
        let PuzzleMarks { points, revision, today } = request;
        let step = PuzzleStep::Marks(points);
        self.change_attempt(deck, PuzzleAction { revision, today }, step, &StopFlag::new())
    }

    pub fn puzzle_hint(&self, deck: Deck, request: PuzzleAction, stop: &StopFlag) -> Shown {
        self.change_attempt(deck, request, PuzzleStep::Hint, stop)
    }

    pub fn puzzle_solution(&self, deck: Deck, request: PuzzleAction, stop: &StopFlag) -> Shown {
        self.change_attempt(deck, request, PuzzleStep::Solution, stop)
    }

    /// Drops the player's own puzzle that was last set, and sets the next.
    pub fn remove_puzzle(&self, deck: Deck, request: PuzzleAction) -> Shown {
        check_own(deck)?;
        self.change_deck(deck, request, |store, progress, today| {
            store.delete_card(deck, &progress.attempt.as_ref().ok_or_else(none_open)?.puzzle.id)?;
            progress.attempt = longest_due(store, deck, today)?.map(Attempt::new);
            Ok(())
        })
    }

    /// The player's own puzzles as one SGF file.
    pub fn export_puzzles(&self, deck: Deck) -> Result<Vec<u8>, ApiError> {
        check_own(deck)?;
        let cards = self.transact(|store| Ok(deck.cards(store)?))?;
        let puzzles = Vec::from_iter(cards.into_iter().map(|card| card.puzzle));
        let none = || Code::NotFound.because("the set has no puzzles");
        (!puzzles.is_empty()).then(|| kifune_puzzles::export(&puzzles)).ok_or_else(none)
    }

    fn change_attempt(
        &self,
        deck: Deck,
        request: PuzzleAction,
        step: PuzzleStep,
        stop: &StopFlag,
    ) -> Shown {
        self.finish_puzzle_turn(self.begin_puzzle_turn(deck, request, step)?.judge(stop)?)
    }

    pub fn begin_puzzle_turn(
        &self,
        deck: Deck,
        request: PuzzleAction,
        step: PuzzleStep,
    ) -> Result<PuzzleTurn, ApiError> {
        let attempt = self.transact(|store| current(store, deck, request))?.attempt;
        let attempt = attempt.filter(|attempt| !attempt.finished).ok_or_else(none_open)?;
        Ok(PuzzleTurn { deck, request, step, had_result: attempt.result.is_some(), attempt })
    }

    /// Stores a turn that has been judged. It is refused if the set has changed meanwhile.
    pub fn finish_puzzle_turn(&self, turn: PuzzleTurn) -> Shown {
        let PuzzleTurn { deck, request, mut attempt, had_result, .. } = turn;
        self.change_deck(deck, request, |store, progress, today| {
            match attempt.result.filter(|_| !had_result) {
                Some(result) if deck.set == PuzzleSet::Rated => {
                    attempt.rating_change = progress.rating.record(&attempt.puzzle, result);
                }
                Some(result) => {
                    if let Some(mut card) = store.load_card(deck, &attempt.puzzle.id)? {
                        card.review(result, today);
                        attempt.due = Some(card.due);
                        store.save_card(deck, &card)?;
                    }
                }
                None => {}
            }
            progress.attempt = Some(attempt);
            Ok(())
        })
    }

    fn change_deck(
        &self,
        deck: Deck,
        request: PuzzleAction,
        action: impl FnOnce(&mut dyn Transaction, &mut Progress, NaiveDate) -> Result<(), ApiError>,
    ) -> Shown {
        let today = self.today(request.today)?;
        self.transact(|store| {
            let mut progress = current(store, deck, request)?;
            action(store, &mut progress, today)?;
            progress.revision += 1;
            store.save_progress(deck, &progress)?;
            self.puzzles_view(store, deck, today)
        })
    }
}

fn rated_puzzles(track: Track, kind: Option<Kind>) -> Vec<&'static Puzzle> {
    let fits = |puzzle: &&Puzzle| {
        Track::of(puzzle.diagram.game()) == track && kind.is_none_or(|kind| kind == puzzle.kind)
    };
    shipped().iter().filter(fits).collect()
}

fn longest_due(
    store: &dyn Transaction,
    deck: Deck,
    today: NaiveDate,
) -> Result<Option<Puzzle>, ApiError> {
    let due = store.due_dates(deck)?.into_iter().filter(|(_, due)| *due <= today);
    let Some((id, _)) = due.min_by_key(|&(_, due)| due) else { return Ok(None) };
    Ok(store.load_card(deck, &id)?.map(|card| card.puzzle))
}

fn current(
    store: &dyn Transaction,
    deck: Deck,
    request: PuzzleAction,
) -> Result<Progress, ApiError> {
    let progress = store.load_progress(deck)?;
    check_revision("set", request.revision, progress.revision)?;
    Ok(progress)
}

fn check_own(deck: Deck) -> Result<(), ApiError> {
    let shipped = || ApiError::field("set", "use mistakes or imported");
    (deck.set != PuzzleSet::Rated).then_some(()).ok_or_else(shipped)
}

fn none_open() -> ApiError {
    Code::OutOfTurn.because("no puzzle is open: ask for the next")
}
