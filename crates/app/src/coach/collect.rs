//! How puzzles become the player's own: from a mistake, or from a file.

use chrono::NaiveDate;
use kifune_core::StopFlag;
use kifune_puzzles::{Diagram, Puzzle, Slip};
use kifune_records::ReadOptions;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::schedule::check_day;
use super::{Card, Deck, Mistake, ProblemImport, PuzzleSet, Track};
use crate::app::App;
use crate::error::{ApiError, Code};

/// A problem may take the solver seconds, so a request checks only so many.
const PROBLEMS_A_REQUEST: usize = 5;

#[derive(Serialize, ToSchema)]
pub struct MistakeReport {
    /// The puzzle's id. Null unless the solver proves the move wrong, and another one right.
    pub puzzle: Option<String>,
    pub track: Track,
    /// False if the player had it already.
    pub added: bool,
}

#[derive(Serialize, ToSchema)]
pub struct ImportReport {
    /// The problems in the whole file.
    pub total: usize,
    /// The next five at most. Send the file again, with a higher `skip`, for the others.
    pub problems: Vec<ImportedProblem>,
}

#[derive(Serialize, ToSchema)]
pub struct ImportedProblem {
    /// From 1.
    pub number: usize,
    pub title: Option<String>,
    /// Null if it has a flaw.
    pub track: Option<Track>,
    /// False if it has a flaw, or if the player had it already.
    pub added: bool,
    pub flaw: Option<ProblemFlaw>,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct ProblemFlaw {
    /// `position`, `game_over`, `unplayable`, `kind`, `no_solution`, `wrong_answer` or `unsettled`.
    pub kind: String,
    pub message: String,
}

/// What the solver has made of a mistake, before it is kept.
#[derive(Serialize, Deserialize)]
pub struct SolvedMistake {
    puzzle: Option<Puzzle>,
    track: Track,
    today: Option<NaiveDate>,
}

/// The same for some of a file's problems.
#[derive(Serialize, Deserialize)]
pub struct SolvedProblems {
    total: usize,
    /// Each with its number and title.
    problems: Vec<(usize, Option<String>, Result<Puzzle, ProblemFlaw>)>,
    today: Option<NaiveDate>,
}

impl Mistake {
    pub fn solve(self, stop: &StopFlag) -> Result<SolvedMistake, ApiError> {
        let (today, record) = (self.today.map(check_day).transpose()?, self.position.record()?);
        let slip = Slip::of_cause(&self.cause)
            .ok_or_else(|| ApiError::field("cause", "use misses_win or allows_win"))?;
        let [.., before, last] = record.tree.path(record.tree.end())[..] else {
            return Err(ApiError::field("position", "its last move must be the mistake"));
        };
        let before = Diagram::of_record(&record, before);
        let before = before.map_err(|cause| ApiError::field("position", cause))?;
        let played = record.tree.turn(last).and_then(|turn| turn.action.spot());
        let puzzle = played.and_then(|played| Puzzle::of_mistake(&before, slip, played, stop));
        check_running(stop)?;
        Ok(SolvedMistake { puzzle, track: Track::of(before.game()), today })
    }
}

impl ProblemImport {
    /// Solves the next few problems of a file.
    pub fn solve(self, file: &[u8], stop: &StopFlag) -> Result<SolvedProblems, ApiError> {
        let today = self.today.map(check_day).transpose()?;
        let default_rule = Some(self.rule.map(|rule| rule.0).unwrap_or_default());
        let options = ReadOptions { default_rule, ..ReadOptions::default() };
        let records = kifune_records::read(file, &options)?.records;
        let mut problems = Vec::new();
        for (number, record) in (1..).zip(&records).skip(self.skip).take(PROBLEMS_A_REQUEST) {
            let checked = check_problem(record, stop);
            check_running(stop)?;
            problems.push((number, kifune_puzzles::title(record).map(str::to_owned), checked));
        }
        Ok(SolvedProblems { total: records.len(), problems, today })
    }
}

impl App {
    pub fn add_mistake(
        &self,
        mistake: Mistake,
        stop: &StopFlag,
    ) -> Result<MistakeReport, ApiError> {
        self.keep_mistake(mistake.solve(stop)?)
    }

    pub fn keep_mistake(&self, solved: SolvedMistake) -> Result<MistakeReport, ApiError> {
        let SolvedMistake { puzzle, track, today } = solved;
        let (id, today) = (puzzle.as_ref().map(|puzzle| puzzle.id.clone()), self.today(today)?);
        let added = puzzle.map(|puzzle| self.keep_puzzle(puzzle, PuzzleSet::Mistakes, today));
        Ok(MistakeReport { puzzle: id, track, added: added.transpose()?.unwrap_or(false) })
    }

    /// Solves the next few problems of a file, and keeps the sound ones.
    pub fn import_problems(
        &self,
        request: ProblemImport,
        file: &[u8],
        stop: &StopFlag,
    ) -> Result<ImportReport, ApiError> {
        self.keep_problems(request.solve(file, stop)?)
    }

    pub fn keep_problems(&self, solved: SolvedProblems) -> Result<ImportReport, ApiError> {
        let (today, mut problems) = (self.today(solved.today)?, Vec::new());
        for (number, title, checked) in solved.problems {
            let mut problem =
                ImportedProblem { number, title, track: None, added: false, flaw: None };
            match checked {
                Ok(puzzle) => {
                    problem.track = Some(Track::of(puzzle.diagram.game()));
                    problem.added = self.keep_puzzle(puzzle, PuzzleSet::Imported, today)?;
                }
                Err(flaw) => problem.flaw = Some(flaw),
            }
            problems.push(problem);
        }
        Ok(ImportReport { total: solved.total, problems })
    }

    /// Whether it is new. One that the player has already keeps its schedule.
    fn keep_puzzle(
        &self,
        puzzle: Puzzle,
        set: PuzzleSet,
        today: NaiveDate,
    ) -> Result<bool, ApiError> {
        let deck = Deck { track: Track::of(puzzle.diagram.game()), set };
        self.transact(|store| {
            let is_new = store.load_card(deck, &puzzle.id)?.is_none();
            if is_new {
                store.save_card(deck, &Card::new(puzzle, today))?;
            }
            Ok(is_new)
        })
    }
}

fn check_problem(record: &kifune_records::Record, stop: &StopFlag) -> Result<Puzzle, ProblemFlaw> {
    kifune_puzzles::import(record, stop)
        .map_err(|flaw| ProblemFlaw { kind: flaw.name().to_owned(), message: flaw.to_string() })
}

/// What a stopped solver has failed to prove says nothing of the problem.
fn check_running(stop: &StopFlag) -> Result<(), ApiError> {
    let stopped = || Code::Stopped.because("the solver was stopped before it had finished");
    (!stop.is_stopped()).then_some(()).ok_or_else(stopped)
}
