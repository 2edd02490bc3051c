//! Games and studies through the app alone, as a front end without a server has them.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use kifune_app::game::{Action, Cause, GameView, MoveAction, Voice};
use kifune_app::store::MemoryStore;
use kifune_app::study::{Import, Place, Undo};
use kifune_app::{ApiError, App, Code, Environment};
use kifune_character::Key;
use kifune_core::StopFlag;
use kifune_records::Format;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

struct Scripted {
    now_ms: Arc<AtomicU64>,
    draws: AtomicU64,
}

impl Environment for Scripted {
    fn now_ms(&self) -> u64 {
        self.now_ms.load(Relaxed)
    }

    fn random(&self) -> Result<u128, ApiError> {
        Ok(self.draws.fetch_add(1, Relaxed).into())
    }
}

fn start(now_ms: Arc<AtomicU64>) -> App {
    let environment = Scripted { now_ms, draws: AtomicU64::new(0) };
    App::new(Arc::new(MemoryStore::default()), environment, Voice::default(), Arc::default())
}

fn request<T: DeserializeOwned>(value: Value) -> T {
    serde_json::from_value(value).unwrap()
}

fn play(app: &App, game: &GameView, point: &str) -> Result<GameView, ApiError> {
    app.play(&game.id, MoveAction { point: point.into(), revision: game.revision, language: None })
}

/// The person takes the first free point, which loses to any level.
fn play_out(app: &App, settings: Value) -> GameView {
    let mut game = app.create_game(request(settings)).unwrap();
    while let Some(turn) = &game.turn {
        game = if turn.engine {
            let action = Action { revision: game.revision, language: None };
            app.reply(&game.id, action, &StopFlag::new()).unwrap()
        } else {
            let points = (1..=9).flat_map(|row| "aceg".chars().map(move |c| format!("{c}{row}")));
            points.into_iter().find_map(|point| play(app, &game, &point).ok()).unwrap()
        };
    }
    game
}

#[test]
fn a_whole_game_has_the_characters_lines_and_is_the_same_each_time() {
    let gomoku = json!({"size": 9, "level": "casual", "colour": "white"});
    let hex =
        json!({"game": "hex", "size": 5, "level": "casual", "colour": "white", "opening": "free"});
    for (settings, cause) in [(gomoku, Cause::Five), (hex, Cause::Connection)] {
        let app = start(Arc::default());
        let game = play_out(&app, settings.clone());
        assert_eq!(game.result.as_ref().unwrap().cause, cause);
        let said = Vec::from_iter(game.remarks.iter().map(|remark| remark.key));
        assert_eq!((said[0], said[said.len() - 1]), (Key::Greet, Key::Win));
        assert_eq!(json!(app.game(&game.id).unwrap()), json!(game));
        assert_eq!(json!(play_out(&start(Arc::default()), settings)), json!(game));
    }
}

#[test]
fn a_flag_falls_by_the_front_ends_clock() {
    let now_ms = Arc::new(AtomicU64::new(0));
    let app = start(Arc::clone(&now_ms));
    let settings = json!({"opponent": "person", "clock": {"initial_ms": 1_000}});
    let game = play(&app, &app.create_game(request(settings)).unwrap(), "h8").unwrap();
    now_ms.store(1_000, Relaxed);
    assert_eq!(play(&app, &game, "h9").err().unwrap().error, Code::GameOver);
    assert_eq!(app.game(&game.id).unwrap().result.unwrap().cause, Cause::Time);
}

#[test]
fn a_study_is_edited_reviewed_and_exported() {
    let app = start(Arc::default());
    let id = app.import_study(Import::default(), b"h8 h9").unwrap().id;
    let edits = |revision, moves| {
        request(
            json!({"revision": revision, "edits": [{"type": "play", "node": 2, "moves": moves}]}),
        )
    };
    app.edit_study(&id, edits(0, "a1")).unwrap();
    assert_eq!(app.edit_study(&id, edits(0, "a2")).err().unwrap().error, Code::Stale);
    app.undo_edits(&id, Undo { revision: 1 }).unwrap();
    let node = app.edit_study(&id, edits(2, "i9")).unwrap().node;
    let file = app.export_study(&id, Format::Moves).unwrap().bytes;
    assert_eq!(String::from_utf8(file).unwrap().replace(' ', "").trim(), "h8h9i9");

    let review = json!({"question": "review", "study": {"id": id, "node": node}, "nodes": 200});
    let answer = app.ask(request(review), &StopFlag::new(), &drop).unwrap();
    assert_eq!(json!(app.kept_review(&id, Place::default()).unwrap())["report"], json!(answer));
}
