//! The server's routes, a line each. `js/tests/` holds the two to the same list and answers.

use std::borrow::Cow;

use kifune_app::characters::CharacterFiles;
use kifune_app::coach::{Deck, PuzzleAction, PuzzleMove, PuzzleStep};
use kifune_app::http::{
    Export, MAX_BOOK_BYTES, MAX_STUDY_BYTES, game_number, no_route, path_is_no_text, read_body,
    read_segments, wrong_method,
};
use kifune_app::position::PositionText;
use kifune_app::questions::Question;
use kifune_app::{ApiError, App, backup};
use percent_encoding::percent_decode_str;
use serde_json::{Value, json};

use crate::outcome::{Outcome, Step, created, download, file, no_content, ok};
use crate::request::Request;
use crate::search::Job;

type Handler = fn(&App, &Call) -> Step;

#[rustfmt::skip]
const ROUTES: &[(&str, &str, Handler)] = &[
    ("GET", "/api/health", health),
    ("GET", "/api/backup", |app, _| app.backup().map(file)),
    ("POST", "/api/backup", |app, call| ok(app.restore(call.file(backup::MAX_BYTES)?)?)),

    ("GET", "/api/character", |app, _| ok(app.character(None)?)),
    ("GET", "/api/characters", |app, _| ok(app.characters()?)),
    ("POST", "/api/characters", |app, call| created(app.add_character(read_body(call.file(CharacterFiles::MAX_BYTES)?)?)?)),
    ("GET", "/api/characters/{id}", |app, call| ok(app.character(Some(call.id()))?)),
    ("DELETE", "/api/characters/{id}", |app, call| app.remove_character(call.id()).map(|()| no_content())),

    ("POST", "/api/games", |app, call| created(app.create_game(call.json()?)?)),
    ("GET", "/api/games", |app, call| ok(app.games(&call.query()?)?)),
    ("GET", "/api/games/export", |app, call| app.export_games(call.query()?).map(file)),
    ("GET", "/api/games/{id}", |app, call| ok(app.game(call.id())?)),
    ("DELETE", "/api/games/{id}", |app, call| app.delete_game(call.id()).map(|()| no_content())),
    ("GET", "/api/games/{id}/export", |app, call| app.export_game(call.id(), call.query::<Export>()?.format()).map(download)),
    ("POST", "/api/games/{id}/moves", |app, call| ok(app.play(call.id(), call.json()?)?)),
    ("POST", "/api/games/{id}/reply", |app, call| Job::Reply(app.begin_reply(call.id(), call.json()?)?).queue()),
    ("POST", "/api/games/{id}/choice", |app, call| ok(app.choose(call.id(), call.json()?)?)),
    ("POST", "/api/games/{id}/take-back", |app, call| ok(app.take_back(call.id(), call.json()?)?)),
    ("POST", "/api/games/{id}/resign", |app, call| ok(app.resign(call.id(), call.json()?)?)),
    ("POST", "/api/games/{id}/rematch", |app, call| created(app.rematch(call.id(), call.json()?)?)),
    ("POST", "/api/games/{id}/check", |app, call| Job::Check(app.game_to_check(call.id(), &call.json()?)?).queue()),
    ("GET", "/api/games/{id}/level", |app, call| ok(app.level_advice(call.id())?)),

    ("POST", "/api/analysis", |app, call| Job::ask(app, call, Question::Lines)),
    ("POST", "/api/analysis/why-not", |app, call| Job::ask(app, call, Question::WhyNot)),
    ("POST", "/api/analysis/defences", |app, call| Job::ask(app, call, Question::Defences)),
    ("POST", "/api/analysis/fifth-moves", |app, call| Job::ask(app, call, Question::FifthMoves)),
    ("POST", "/api/analysis/balance", |app, call| Job::ask(app, call, Question::Balance)),
    ("POST", "/api/analysis/solve", |app, call| Job::ask(app, call, Question::Solve)),
    ("POST", "/api/analysis/eval", |app, call| Job::ask(app, call, Question::Eval)),
    ("POST", "/api/analysis/forbidden", |app, call| Job::ask(app, call, Question::Forbidden)),
    ("POST", "/api/analysis/connections", |app, call| Job::ask(app, call, Question::Connections)),
    ("POST", "/api/analysis/review", |app, call| Job::ask(app, call, Question::Review)),
    ("POST", "/api/position", |_, call| ok(call.json::<PositionText>()?.scene()?)),

    ("POST", "/api/book", |app, call| ok(app.look_up(&call.json()?)?)),
    ("POST", "/api/book/comment", |app, call| ok(app.comment_in_book(&call.json()?)?)),
    ("POST", "/api/book/games", |app, call| ok(app.book_games(&call.json()?)?)),
    ("GET", "/api/book/games/{id}", |app, call| app.book_game(game_number(call.id())?).map(download)),
    ("POST", "/api/book/games/{id}/study", study_book_game),
    ("POST", "/api/book/import", |app, call| ok(app.import_to_book(&call.query()?, call.file(MAX_BOOK_BYTES)?)?)),

    ("GET", "/api/puzzles/{track}/{set}", |app, call| ok(app.puzzles(call.deck()?, call.query()?)?)),
    ("POST", "/api/puzzles/{track}/{set}/next", |app, call| ok(app.next_puzzle(call.deck()?, call.json()?)?)),
    ("POST", "/api/puzzles/{track}/{set}/moves", try_puzzle_move),
    ("POST", "/api/puzzles/{track}/{set}/marks", |app, call| ok(app.try_puzzle_marks(call.deck()?, call.json()?)?)),
    ("POST", "/api/puzzles/{track}/{set}/hint", |app, call| Job::Puzzle(app.begin_puzzle_turn(call.deck()?, call.json()?, PuzzleStep::Hint)?).queue()),
    ("POST", "/api/puzzles/{track}/{set}/solution", |app, call| Job::Puzzle(app.begin_puzzle_turn(call.deck()?, call.json()?, PuzzleStep::Solution)?).queue()),
    ("POST", "/api/puzzles/{track}/{set}/remove", |app, call| ok(app.remove_puzzle(call.deck()?, call.json()?)?)),
    ("GET", "/api/puzzles/{track}/{set}/export", |app, call| app.export_puzzles(call.deck()?).map(file)),
    ("POST", "/api/puzzles/mistakes", |_, _| Job::Mistake.queue()),
    ("POST", "/api/puzzles/import", |_, _| Job::Problems.queue()),

    ("POST", "/api/studies", |app, call| created(app.create_study(call.json()?)?)),
    ("GET", "/api/studies", |app, call| ok(app.studies(call.query()?)?)),
    ("POST", "/api/studies/import", |app, call| created(app.import_study(call.query()?, call.file(MAX_STUDY_BYTES)?)?)),
    ("GET", "/api/studies/{id}", |app, call| ok(app.study(call.id(), call.query()?)?)),
    ("DELETE", "/api/studies/{id}", |app, call| app.delete_study(call.id()).map(|()| no_content())),
    ("POST", "/api/studies/{id}/edits", |app, call| ok(app.edit_study(call.id(), call.json()?)?)),
    ("POST", "/api/studies/{id}/undo", |app, call| ok(app.undo_edits(call.id(), call.json()?)?)),
    ("GET", "/api/studies/{id}/review", |app, call| ok(app.kept_review(call.id(), call.query()?)?)),
    ("GET", "/api/studies/{id}/export", |app, call| app.export_study(call.id(), call.query::<Export>()?.format()).map(download)),
];

/// A request, with what its route names in the path.
struct Call<'a> {
    request: Request<'a>,
    segments: Vec<(&'a str, Cow<'a, str>)>,
    load: &'a str,
}

impl<'a> std::ops::Deref for Call<'a> {
    type Target = Request<'a>;

    fn deref(&self) -> &Request<'a> {
        &self.request
    }
}

impl Call<'_> {
    fn id(&self) -> &str {
        &self.segments[0].1
    }

    fn deck(&self) -> Result<Deck, ApiError> {
        read_segments(self.segments.iter().map(|(name, value)| (*name, &**value)))
    }
}

/// The server's own matcher, so that the same paths fit.
pub struct Routes(matchit::Router<&'static str>);

impl Default for Routes {
    fn default() -> Routes {
        let (mut router, mut paths) = (matchit::Router::new(), Vec::new());
        for &(_, path, _) in ROUTES {
            if !paths.contains(&path) {
                paths.push(path);
                router.insert(path, path).expect("no two routes are in conflict");
            }
        }
        Routes(router)
    }
}

impl Routes {
    /// `load` is the state of the search pool, as JSON.
    pub fn begin(&self, app: &App, request: Request, load: &str) -> Outcome {
        self.dispatch(app, request, load).unwrap_or_else(Outcome::from)
    }

    fn dispatch(&self, app: &App, request: Request, load: &str) -> Step {
        let Request { method, path, .. } = request;
        let found = self.0.at(path).map_err(|_| no_route(method, path))?;
        let sought = (if method == "HEAD" { "GET" } else { method }, *found.value);
        let route = ROUTES.iter().find(|route| (route.0, route.1) == sought);
        let (.., handler) = route.ok_or_else(|| wrong_method(method, path))?;
        let decode = |(name, value)| Some((name, percent_decode_str(value).decode_utf8().ok()?));
        let segments = found.params.iter().map(decode).collect::<Option<_>>();
        handler(app, &Call { request, segments: segments.ok_or_else(path_is_no_text)?, load })
    }
}

fn health(_: &App, call: &Call) -> Step {
    let searches: Value = serde_json::from_str(call.load).map_err(ApiError::internal)?;
    let version = env!("CARGO_PKG_VERSION");
    ok(json!({ "status": "ok", "version": version, "searches": searches, "llm": null }))
}

fn study_book_game(app: &App, call: &Call) -> Step {
    let request = call.json()?;
    created(app.study_book_game(game_number(call.id())?, &request)?)
}

fn try_puzzle_move(app: &App, call: &Call) -> Step {
    let (deck, PuzzleMove { point, revision, today }) = (call.deck()?, call.json()?);
    let (request, step) = (PuzzleAction { revision, today }, PuzzleStep::Move(point));
    Job::Puzzle(app.begin_puzzle_turn(deck, request, step)?).queue()
}
