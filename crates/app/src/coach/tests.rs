use std::collections::HashSet;
use std::sync::Arc;

use kifune_core::StopFlag;
use kifune_gomoku_engine::Level;
use kifune_puzzles::{Kind, Puzzle, Verdict};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::attempt::{AttemptResult, TryVerdict};
use super::level::Direction::{self, Down, Up};
use super::teaching::{Warning, WarningCause};
use super::view::AttemptView;
use super::*;
use crate::App;
use crate::game::{Action, Decision, Reply, Voice};
use crate::store::MemoryStore;
use crate::{ApiError, Code, Environment};

const RATED: Deck = Deck { track: Track::Renju, set: PuzzleSet::Rated };
const MISTAKES: Deck = Deck { track: Track::Gomoku, set: PuzzleSet::Mistakes };
/// Black has an open three, and plays in a corner. `k8` would have won.
const MISSED_WIN: &str = "h8 h9 i8 i9 j8 a1 a15";

/// Noon on 1 January 2027, and no chance.
struct Still;

impl Environment for Still {
    fn now_ms(&self) -> u64 {
        1_798_804_800_000
    }

    fn random(&self) -> Result<u128, ApiError> {
        Ok(7)
    }
}

fn start() -> App {
    App::new(Arc::new(MemoryStore::default()), Still, Voice::default(), Arc::default())
}

fn request<T: DeserializeOwned>(value: Value) -> T {
    serde_json::from_value(value).unwrap()
}

/// A player at one deck, on one day.
struct Player<'a> {
    app: &'a App,
    deck: Deck,
    today: &'a str,
}

impl<'a> Player<'a> {
    fn new(app: &'a App, deck: Deck) -> Player<'a> {
        Player { app, deck, today: "2027-01-01" }
    }

    fn view(&self) -> PuzzlesView {
        self.app.puzzles(self.deck, request(json!({"today": self.today}))).unwrap()
    }

    fn ask<T: DeserializeOwned>(&self, mut fields: Value) -> T {
        (fields["revision"], fields["today"]) = (json!(self.view().revision), json!(self.today));
        request(fields)
    }

    fn next(&self, kind: Option<Kind>) -> Option<AttemptView> {
        self.app.next_puzzle(self.deck, self.ask(json!({"kind": kind}))).unwrap().attempt
    }

    fn shipped(&self, kind: Kind) -> &'static Puzzle {
        kifune_puzzles::find(&self.next(Some(kind)).unwrap().id).unwrap()
    }

    fn play(&self, point: impl ToString) -> AttemptView {
        let request = self.ask(json!({"point": point.to_string()}));
        self.app.try_puzzle_move(self.deck, request, &StopFlag::new()).unwrap().attempt.unwrap()
    }

    fn solve(&self, puzzle: &Puzzle) -> AttemptView {
        let mut attempts = puzzle.line.iter().step_by(2).map(|point| self.play(point));
        attempts.find(|attempt| attempt.finished).unwrap()
    }

    fn hint(&self) -> AttemptView {
        let view = self.app.puzzle_hint(self.deck, self.ask(json!({})), &StopFlag::new());
        view.unwrap().attempt.unwrap()
    }
}

fn add_mistake(app: &App, moves: &str, cause: &str) -> Result<MistakeReport, ApiError> {
    let mistake = request(json!({"position": {"moves": moves}, "cause": cause}));
    app.add_mistake(mistake, &StopFlag::new())
}

#[test]
fn only_the_first_result_of_a_puzzle_moves_the_rating_and_the_streak() {
    let app = start();
    let player = Player::new(&app, RATED);
    let first = player.view().progress.rating;
    let gain = player.solve(player.shipped(Kind::Vcf)).rating_change.unwrap();
    assert!(gain > 0);
    assert_eq!(player.view().progress.streak, 1);

    let puzzle = player.shipped(Kind::Vct);
    let failed = player.play(puzzle.refutations[0].0);
    assert_eq!((failed.result, failed.finished), (Some(AttemptResult::Failed), false));
    assert_eq!(failed.feedback.unwrap().line[0], puzzle.refutations[0].1[0].to_string());
    let loss = failed.rating_change.unwrap();
    assert!(loss < 0);
    player.play(puzzle.refutations[0].0);
    assert_eq!(player.solve(puzzle).result, Some(AttemptResult::Failed));

    let progress = player.view().progress;
    assert_eq!(progress.ratings, [first, first + gain, first + gain + loss]);
    assert_eq!(
        [progress.streak, progress.best_streak, progress.solved, progress.failed],
        [0, 1, 1, 1]
    );
    let hex = Player::new(&app, Deck { track: Track::Hex, ..RATED });
    assert_eq!(hex.view().progress.ratings, [first]);
}

#[test]
fn hints_narrow_to_the_move_and_leave_the_rating_alone() {
    let app = start();
    let player = Player::new(&app, RATED);
    let puzzle = player.shipped(Kind::Defend);
    let (first, second) = (player.hint().hint.unwrap(), player.hint().hint.unwrap());
    let answer = puzzle.line[0].to_string();
    assert!(first.area.contains(&answer));
    assert_eq!((first.point, second.point), (None, Some(answer)));
    let solved = player.solve(puzzle);
    assert_eq!((solved.result, solved.rating_change), (Some(AttemptResult::Hinted), None));
    assert_eq!(player.view().progress.ratings.len(), 1);
}

#[test]
fn a_try_that_the_solver_cannot_settle_costs_nothing() {
    let app = start();
    let player = Player::new(&app, Deck { track: Track::Hex, ..RATED });
    let stop = StopFlag::new();
    stop.stop();
    // As in a player's own puzzle, one move is left unsettled, and it takes a search to settle it.
    let unsettled = |puzzle: &Puzzle| {
        let mut puzzle = puzzle.clone();
        let (point, _) = puzzle.refutations.remove(0);
        puzzle.unsettled.push(point);
        (puzzle.judge(&[], point, &stop) == Ok(Verdict::Unknown)).then_some((puzzle, point))
    };
    let hex = kifune_puzzles::shipped().iter().filter(|puzzle| puzzle.kind == Kind::Connect);
    let (puzzle, point) = hex.rev().find_map(unsettled).unwrap();
    let progress = Progress { attempt: Some(Attempt::new(puzzle)), ..Progress::default() };
    app.transact(|store| Ok(store.save_progress(player.deck, &progress)?)).unwrap();
    let request = player.ask(json!({"point": point.to_string()}));
    let view = app.try_puzzle_move(player.deck, request, &stop).unwrap();
    let attempt = view.attempt.unwrap();
    assert_eq!(attempt.feedback.unwrap().verdict, TryVerdict::Unknown);
    assert_eq!((attempt.result, attempt.finished, view.progress.ratings.len()), (None, false, 1));
}

#[test]
fn puzzles_follow_the_rating_and_do_not_repeat() {
    let (all, mut seen) = (Vec::from_iter(kifune_puzzles::shipped()), HashSet::new());
    let mut after = |result| {
        let mut rating = Rating::default();
        let picks = (0..12).map(|seed| {
            let puzzle = rating.pick(all.clone(), seed).unwrap();
            rating.record(puzzle, result);
            puzzle
        });
        let picks = Vec::from_iter(picks);
        seen.clear();
        assert!(picks.iter().all(|puzzle| seen.insert(&puzzle.id)));
        picks[11].rating
    };
    let (lost, level) = (after(AttemptResult::Failed), after(AttemptResult::Hinted));
    assert!(lost + 200 < level && level + 200 < after(AttemptResult::Solved));
}

#[test]
fn a_pool_that_is_used_up_brings_no_puzzle_straight_back() {
    let (pool, mut rating) = (Vec::from_iter(&kifune_puzzles::shipped()[..8]), Rating::default());
    let picks = Vec::from_iter((0..40).map(|_| &rating.pick(pool.clone(), 0).unwrap().id));
    assert!(picks.windows(7).all(|run| run.iter().collect::<HashSet<_>>().len() == 7));
}

#[test]
fn a_view_gives_no_forbidden_point_away() {
    let app = start();
    let player = Player::new(&app, RATED);
    let puzzle = player.shipped(Kind::Forbidden);
    let text = json!(player.view()).to_string();
    assert!(puzzle.solutions.iter().all(|point| !text.contains(&format!("\"{point}\""))), "{text}");
}

#[test]
fn a_mistake_comes_back_after_longer_and_longer_and_soon_after_a_failure() {
    let app = start();
    assert!(add_mistake(&app, MISSED_WIN, "misses_win").unwrap().added);
    let (mut today, mut gaps) = (NaiveDate::from_ymd_opt(2027, 1, 1).unwrap(), Vec::new());
    for point in ["k8", "k8", "k8", "a15"] {
        let date = today.to_string();
        let player = Player { today: &date, ..Player::new(&app, MISTAKES) };
        assert!(player.next(None).is_some());
        let due = player.play(point).due.unwrap();
        // The same game, reviewed again, leaves the schedule as it is.
        assert!(!add_mistake(&app, MISSED_WIN, "misses_win").unwrap().added);
        let eve = due.pred_opt().unwrap().to_string();
        let early = Player { today: &eve, ..player };
        assert!(early.next(None).is_none());
        assert_eq!(early.view().progress.mistakes.next_due, Some(due));
        gaps.push((due - std::mem::replace(&mut today, due)).num_days());
    }
    assert_eq!((gaps[0], gaps[3]), (3, 4));
    assert!(2 * gaps[0] < gaps[1] && 2 * gaps[1] < gaps[2], "{gaps:?}");
    assert_eq!(Player::new(&app, MISTAKES).view().progress.ratings.len(), 1);
}

#[test]
fn a_good_move_makes_no_puzzle_and_a_bad_request_is_refused() {
    let app = start();
    assert_eq!(add_mistake(&app, "h8 h9 i8 i9 j8 a1 k8", "misses_win").unwrap().puzzle, None);
    for (moves, cause, field) in [("", "misses_win", "position"), (MISSED_WIN, "tired", "cause")] {
        assert!(add_mistake(&app, moves, cause).err().unwrap().message.starts_with(field));
    }
    let player = Player::new(&app, RATED);
    let code = |request| app.try_puzzle_move(RATED, request, &StopFlag::new()).err().unwrap().error;
    assert_eq!(code(player.ask(json!({"point": "h8"}))), Code::OutOfTurn);
    let taken = player.shipped(Kind::Vcf).diagram.stones().next().unwrap().0.to_string();
    assert_eq!(code(player.ask(json!({"point": taken}))), Code::IllegalMove);
    assert_eq!(code(player.ask(json!({"point": "a1 a2"}))), Code::BadRequest);
    assert_eq!(code(request(json!({"point": "a1", "revision": 0}))), Code::Stale);
    assert!(app.puzzles(RATED, request(json!({"today": "+262142-12-31"}))).is_err());
    assert_eq!(player.view().attempt.unwrap().result, None);
}

/// The warning after `moves`, of which the last is the person's.
fn warning_after(mut settings: Value, moves: &str) -> Option<Warning> {
    let (app, moves) = (start(), Vec::from_iter(moves.split(' ')));
    settings["colour"] = json!(if moves.len() % 2 == 1 { "black" } else { "white" });
    let mut view = app.create_game(request(settings)).unwrap();
    for next in moves {
        let seen = Action { revision: view.revision, language: None };
        let changed = app.change_game(&view.id, &seen, |game, now| {
            let decision = Decision::Move { next: next.to_owned(), win_rate: 0.5 };
            match game.check_engine_acts() {
                Ok(()) => game.reply(Reply { decision, elapsed: Default::default() }, now),
                Err(_) => game.play(next, now),
            }
        });
        view = changed.unwrap();
    }
    let seen = Action { revision: view.revision, language: None };
    app.check_move(&view.id, &seen, &StopFlag::new()).unwrap().warning
}

#[test]
fn a_teaching_game_stops_for_what_the_level_can_be_expected_to_see() {
    let verdict = |level, moves| {
        let warning = warning_after(json!({"level": level}), moves)?;
        Some((warning.cause, warning.moves_to_win, warning.line.len()))
    };
    let ignores_three = "h8 h9 i8 i9 j8 a1";
    assert_eq!(verdict("beginner", ignores_three), Some((WarningCause::AllowsWin, Some(2), 3)));
    assert_eq!(verdict("beginner", "h8 h9 i8 i9 j8 k8"), None);
    assert_eq!(verdict("beginner", MISSED_WIN), Some((WarningCause::MissesWin, Some(2), 0)));
    assert_eq!(verdict("beginner", "h8 h9 i8 i9 j8 a1 k8"), None);
    // An open four cannot be stopped, so no move is worse than another.
    assert_eq!(verdict("beginner", "h8 h9 i8 i9 j8 a1 k8 a3"), None);
    // A four-three wins anyway, but its four is to be blocked.
    let four_three = "h8 g8 i8 a1 j8 a3 k9 a15 k10 o1 k8 o15";
    assert_eq!(verdict("beginner", four_three), Some((WarningCause::AllowsWin, Some(1), 1)));
    // A wasted move in the opening only loses ground.
    assert_eq!(verdict("beginner", "h8 h9 a1"), None);
    assert_eq!(verdict("expert", "h8 h9 a1").unwrap().0, WarningCause::LosesGround);

    let hex = json!({"game": "hex", "size": 5, "opening": "free", "level": "beginner"});
    assert_eq!(warning_after(hex.clone(), "c3 c2 a5").unwrap().point, "a5");
    assert!(warning_after(hex, "c3 c2 d2").is_none());
}

#[test]
fn a_run_of_results_suggests_the_next_level_if_there_is_one() {
    let step = |level, results: &str| {
        let result = |letter| [('w', Up), ('l', Down)].into_iter().find(|own| own.0 == letter);
        let results: Vec<Option<Direction>> = results.chars().map(|c| Some(result(c)?.1)).collect();
        level::step(crate::board::GameKind::Gomoku, crate::Strength::from(level), &results)
            .map(|step| (step.level.0, step.count, step.games))
    };
    assert_eq!(step(Level::Casual, "www"), Some((Level::Club, 3, 3)));
    assert_eq!(step(Level::Casual, "llwll"), Some((Level::Novice, 4, 5)));
    for results in ["", "ww", "wwdw", "wlwlw", "lwwww"] {
        assert_eq!(step(Level::Casual, results), None, "{results}");
    }
    assert_eq!((step(Level::Master, "www"), step(Level::Beginner, "lll")), (None, None));
}
