use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use kifune_core::StopFlag;
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg32;
use serde_json::{Value, json};

use super::RestoreReport;
use crate::book::Outbox;
use crate::coach::{Day, Deck, PuzzleSet, Track};
use crate::game::{Selection, Voice};
use crate::store::{MemoryStore, RowStore};
use crate::study::Place;
use crate::{ApiError, App, Code, Engines, Environment};

macro_rules! request {
    ($($json:tt)*) => { serde_json::from_value(json!({$($json)*})).unwrap() };
}

const RATED: Deck = Deck { track: Track::Gomoku, set: PuzzleSet::Rated };
const MISTAKES: Deck = Deck { track: Track::Gomoku, set: PuzzleSet::Mistakes };
/// The first game is there twice.
const BOOK_GAMES: &str = "(;GM[4]SZ[15]PB[黒]RE[B+R];B[hh];W[hg];B[ig])
    (;GM[4]SZ[15]PB[黒]RE[B+R];B[hh];W[hg];B[ig])(;GM[4]SZ[15]RE[0];B[hh];W[ig](;B[gg])(;B[ii]C[Here]))";

struct Spaced(AtomicU64);

impl Environment for Spaced {
    fn now_ms(&self) -> u64 {
        1_798_804_800_000
    }

    fn random(&self) -> Result<u128, ApiError> {
        Ok(self.0.fetch_add(1_000, Relaxed).into())
    }
}

fn start(store: Arc<dyn crate::store::Store>, engines: Engines) -> App {
    let voice = Voice::default();
    App::new(store, Spaced(AtomicU64::new(0)), voice, Arc::new(engines))
}

fn in_memory() -> App {
    start(Arc::new(MemoryStore::default()), Engines::default())
}

fn in_rows() -> App {
    let (store, mut engines) =
        (Arc::new(RowStore::new(Mutex::new(BTreeMap::new()))), Engines::default());
    engines.book = store.clone();
    start(store, engines)
}

fn play(app: &App, id: &str, point: &str) {
    app.play(id, request!("point": point, "revision": app.game(id).unwrap().revision)).unwrap();
}

fn comment(app: &App, id: &str, text: &str) {
    let revision = app.study(id, Place::default()).unwrap().revision;
    let edit = json!({"type": "add_comment", "node": 0, "text": text});
    app.edit_study(id, request!("revision": revision, "edits": [edit])).unwrap();
}

fn give_up(app: &App, deck: Deck, seed: u32) {
    let revision = app.puzzles(deck, Day::default()).unwrap().revision;
    let seed = (deck == RATED).then_some(seed);
    app.next_puzzle(deck, request!("revision": revision, "seed": seed)).unwrap();
    app.puzzle_solution(deck, request!("revision": revision + 1), &StopFlag::new()).unwrap();
}

fn search(app: &App, moves: &str) {
    let request = request!("moves": moves, "nodes": 3_000, "lines": 2, "keep": true);
    app.ask(request, &StopFlag::new(), &drop).unwrap();
}

/// Something of every kind. Returns the ids of the game and the study.
fn fill(app: &App) -> (String, String) {
    let game = app.create_game(request!("opponent": "person", "name": "하나")).unwrap().id;
    play(app, &game, "h8");
    app.create_game(request!("game": "hex", "clock": {"initial_ms": 9_000})).unwrap();
    app.create_game(request!("opening": "swap2", "moves": "h8 h9 i9")).unwrap();
    let study = app.create_study(request!("position": {"moves": "h8 h9 i8"})).unwrap().id;
    let edit = json!({"type": "play", "node": 1, "moves": "a1 a2"});
    app.edit_study(&study, request!("revision": 0, "edits": [edit])).unwrap();
    app.undo_edits(&study, request!("revision": 1)).unwrap();
    comment(app, &study, "first");
    let review = request!("question": "review", "study": {"id": study, "node": 3}, "nodes": 1);
    app.ask(review, &StopFlag::new(), &drop).unwrap();
    let missed = json!({"moves": "h8 h9 i8 i9 j8 a1 a15"});
    app.add_mistake(request!("position": missed, "cause": "misses_win"), &StopFlag::new()).unwrap();
    give_up(app, MISTAKES, 0);
    give_up(app, RATED, 0);
    app.import_to_book(&request!(), BOOK_GAMES.as_bytes()).unwrap();
    app.comment_in_book(&request!("position": {"moves": "h8"}, "comment": "Centre")).unwrap();
    search(app, "h8 h9");
    (game, study)
}

fn looked_up(app: &App, moves: &str) -> Value {
    let games = app.book_games(&request!("position": {"moves": moves})).unwrap();
    json!([app.look_up(&request!("moves": moves)).unwrap(), games])
}

/// All that a player can see.
fn seen(app: &App) -> Result<Value, ApiError> {
    let mut seen = Vec::new();
    for game in json!(app.games(&Selection::default())?)["games"].as_array().unwrap() {
        seen.push(json!(app.game(game["id"].as_str().unwrap())?));
    }
    for summary in app.studies(request!())?.studies {
        let id = &summary.id;
        seen.push(json!([
            app.study(id, Place::default())?,
            app.kept_review(id, Place::default())?
        ]));
        seen.push(json!(summary));
    }
    seen.push(json!(app.puzzles(RATED, Day::default())?)["progress"].take());
    seen.extend(["", "h8", "h8 h9", "h8 i9"].map(|moves| looked_up(app, moves)));
    Ok(seen.into())
}

fn copy(from: &App, to: &App) -> RestoreReport {
    to.restore(&from.backup().unwrap()).unwrap()
}

#[test]
fn a_backup_carries_everything_from_one_kind_of_store_to_another() {
    for (from, to) in [(in_memory(), in_rows()), (in_rows(), in_memory())] {
        let (_, study) = fill(&from);
        let RestoreReport { games, studies, copies, puzzles, ratings, book_games, .. } =
            copy(&from, &to);
        assert_eq!([games, studies, copies, puzzles, ratings, book_games], [3, 1, 0, 1, 1, 3]);
        assert_eq!(seen(&to).unwrap(), seen(&from).unwrap());
        assert_eq!(
            to.engines.book.read(|book| book.contents()).unwrap(),
            from.engines.book.read(|book| book.contents()).unwrap()
        );
        assert_eq!(copy(&from, &to), RestoreReport::default());
        assert_eq!(seen(&to).unwrap(), seen(&from).unwrap());
        assert_eq!(to.undo_edits(&study, request!("revision": 3)).unwrap().comment, "");
    }
}

#[test]
fn what_has_gone_on_elsewhere_is_brought_up_to_date_and_an_old_file_takes_nothing_back() {
    let (there, here) = (in_memory(), in_rows());
    let (game, study) = fill(&there);
    let old = there.backup().unwrap();
    here.restore(&old).unwrap();
    play(&there, &game, "a1");
    comment(&there, &study, "second");
    give_up(&there, RATED, 1);
    let expected = RestoreReport { games: 1, studies: 1, ratings: 1, ..RestoreReport::default() };
    assert_eq!(copy(&there, &here), expected);
    assert_eq!(here.restore(&old).unwrap(), RestoreReport::default());
    assert_eq!(seen(&here).unwrap(), seen(&there).unwrap());
}

#[test]
fn what_has_gone_two_ways_is_kept_twice() {
    let (there, here) = (in_memory(), in_rows());
    let (game, study) = fill(&there);
    copy(&there, &here);
    for (app, word, seed) in [(&there, "a1", 23), (&here, "b2", 0)] {
        play(app, &game, word);
        comment(app, &study, word);
        give_up(app, RATED, seed);
        app.comment_in_book(&request!("position": {"moves": "h8"}, "comment": word)).unwrap();
    }
    let before = json!([here.game(&game).unwrap(), here.puzzles(RATED, Day::default()).unwrap()]);
    let left_out = || RestoreReport { ratings_left_out: 1, ..RestoreReport::default() };
    assert_eq!(
        copy(&there, &here),
        RestoreReport { games: 1, studies: 1, copies: 2, ..left_out() }
    );
    assert_eq!(copy(&there, &here), left_out());
    let after = json!([here.game(&game).unwrap(), here.puzzles(RATED, Day::default()).unwrap()]);
    assert_eq!(after, before);
    assert_eq!(here.game(&super::next_id(&game)).unwrap().moves[1].point, "a1");
    let text = |id: &str| here.study(id, Place::default()).unwrap().comment;
    assert_eq!([text(&study), text(&super::next_id(&study))], ["first\nb2", "first\na1"]);
    assert_eq!(looked_up(&here, "h8")[0]["comment"], "b2\na1");
}

#[test]
fn a_bad_file_is_refused_by_its_place_and_changes_nothing() {
    let (from, to) = (in_memory(), in_rows());
    fill(&from);
    let (file, empty) = (from.backup().unwrap(), to.backup().unwrap());
    let refusal = |file: &[u8]| {
        let refusal = to.restore(file).unwrap_err();
        assert_eq!((refusal.error, to.backup().unwrap()), (Code::BadFile, empty.clone()));
        refusal.message
    };
    for (pointer, value, words) in [
        ("/format", json!("other"), "not a Kifune backup"),
        ("/version", json!(2), "version 2, from a later release"),
        ("/games/0/moves/0/point", json!("z99"), "at games[0]: "),
        ("/games/1/settings/size", json!("big"), "at games[1].settings.size: invalid type"),
        ("/games/2/id", json!("../x"), "at games[2]: its id"),
        ("/studies/0/file", json!("!"), "at studies[0].file: "),
        ("/studies/0/journal/0/skipped", json!(1_u32 << 31), "at studies[0]: journal[0]: it skips"),
        ("/studies/0/reviews/0/report", json!(7), "at studies[0]: reviews[0]"),
        ("/puzzles/0/rating/deviation", json!(-1), "at puzzles[0]: its rating"),
        ("/book/positions/0/black", json!(["p1"]), "at book.positions[0]: p1 is outside"),
        ("/book/games/2", json!("(;B["), "at book.games[2]: "),
    ] {
        let mut changed: Value = serde_json::from_slice(&file).unwrap();
        *changed.pointer_mut(pointer).unwrap() = value;
        let message = refusal(changed.to_string().as_bytes());
        assert!(message.contains(words), "{pointer}: {message}");
    }
    assert!(refusal(&file[..100]).contains("at games[0]"));
    assert!(refusal(&[&file[..], b"\n{}"].concat()).contains("at line 2: trailing"));
    assert!(refusal(b"(;GM[4])").contains("not a Kifune backup"));

    let text = format!("\u{feff}{:#}", serde_json::from_slice::<Value>(&file).unwrap());
    let wide = Vec::from_iter(text.replace('\n', "\r\n").encode_utf16().flat_map(u16::to_le_bytes));
    to.restore(&wide).unwrap();
    assert_eq!(seen(&to).unwrap(), seen(&from).unwrap());
}

fn pointers(value: &Value, at: String, all: &mut Vec<String>) {
    match value {
        Value::Array(items) => {
            (0..)
                .zip(items.iter().take(2))
                .for_each(|(n, v)| pointers(v, format!("{at}/{n}"), all));
        }
        Value::Object(fields) => {
            let fields = fields.iter().filter(|field| field.0 != "report");
            fields.for_each(|(name, v)| pointers(v, format!("{at}/{name}"), all));
        }
        _ => {}
    }
    all.push(at);
}

#[test]
fn whatever_changed_file_is_taken_can_be_shown() {
    let from = in_memory();
    fill(&from);
    let file: Value = serde_json::from_slice(&from.backup().unwrap()).unwrap();
    let (mut places, mut random, mut taken) = (Vec::new(), Pcg32::seed_from_u64(1), 0);
    pointers(&file, String::new(), &mut places);
    for _ in 0..150 {
        let (mut changed, place) = (file.clone(), places.choose(&mut random).unwrap());
        let old = changed.pointer_mut(place).unwrap();
        *old = match &*old {
            Value::Number(_) => {
                [0, 99, u32::MAX.into(), u64::MAX][random.random_range(0..4)].into()
            }
            Value::String(_) => ["", "a1", "white", "hex"][random.random_range(0..4)].into(),
            Value::Array(_) => json!([]),
            Value::Bool(was) => json!(!was),
            _ => Value::Null,
        };
        let app = in_memory();
        match app.restore(changed.to_string().as_bytes()) {
            Ok(_) => taken += usize::from(seen(&app).expect(place).is_array()),
            Err(refusal) => assert_eq!(refusal.error, Code::BadFile, "{place}"),
        }
    }
    assert!((30..140).contains(&taken), "{taken}");
}

#[test]
fn searches_that_come_through_an_outbox_make_the_same_book() {
    let (direct, home, mut engines) = (in_memory(), Arc::new(in_rows()), Engines::default());
    let receiver = home.clone();
    engines.book = Arc::new(Outbox::new(move |text| receiver.add_to_book(&text).unwrap()));
    let searcher = start(Arc::new(MemoryStore::default()), engines);
    // The last is a win, which goes back through the positions before it.
    let lines = ["h8 h9 i8", "h8 h9", "h8 h9 i8 a1 j8", "h8 h9 i8 a1", "h8 h9 i8 a1 j8 a15"];
    for moves in lines {
        search(&direct, moves);
        search(&searcher, moves);
        for moves in lines {
            assert_eq!(looked_up(&home, moves), looked_up(&direct, moves), "{moves}");
        }
    }
    assert_eq!(looked_up(&home, lines[0])[0]["moves"].as_array().unwrap().len(), 3);
}
