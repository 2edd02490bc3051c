//! Seeded requests get the same answers from SQLite and from rows as from the plain store in memory.

use std::collections::BTreeMap;

use kifune_app::game::Voice;
use kifune_app::store::{MemoryStore, RowStore};
use kifune_app::study::Place;
use kifune_app::{ApiError, App, Environment};
use kifune_core::StopFlag;
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg32;
use serde_json::{Value, json};

use super::*;

/// Few ids and few moments, so that requests find their games and times tie.
struct Counter(AtomicUsize, Arc<AtomicUsize>);

impl Environment for Counter {
    fn now_ms(&self) -> u64 {
        self.1.load(Ordering::SeqCst) as u64 / 8 * 100
    }

    fn random(&self) -> Result<u128, ApiError> {
        Ok(self.0.fetch_add(1, Ordering::SeqCst) as u128)
    }
}

fn answers(store: Arc<dyn Store>) -> Vec<Value> {
    let (step, mut random) = (Arc::new(AtomicUsize::new(0)), Pcg32::seed_from_u64(1));
    let voice = Voice::default();
    let app = App::new(store, Counter(AtomicUsize::new(0), step.clone()), voice, Arc::default());
    let (mut games, mut studies) = (vec![json!({"id": ""})], vec![json!({"id": ""})]);
    let mut answers = Vec::new();
    while step.fetch_add(1, Ordering::SeqCst) < 400 {
        let kind = random.random_range(0..16);
        let known = if kind < 8 { &mut games } else { &mut studies };
        let id = known.choose(&mut random).unwrap()["id"].as_str().unwrap().to_owned();
        let answer = ask(&app, kind, &id, &mut random);
        known.extend(answer.get("Ok").filter(|ok| ok["id"].is_string()).cloned());
        answers.push(answer);
    }
    for name in ["b", "a", "b", "c"] {
        let file = kifune_app::text::Base64(format!("version = 2\nname.en = '{name}'").into());
        let files = serde_json::from_value(json!({"files": {"own.toml": file}})).unwrap();
        answers.push(json!(app.add_character(files)));
    }
    answers.extend(["c", "c"].map(|id| json!(app.remove_character(id))));
    answers.push(json!(app.characters()));
    // A review's report says how long it took.
    let mut backup: Value = serde_json::from_slice(&app.backup().unwrap()).unwrap();
    for study in backup["studies"].as_array_mut().unwrap() {
        for review in study["reviews"].as_array_mut().unwrap() {
            review["report"] = review["report"]["moves"].as_array().unwrap().len().into();
        }
    }
    answers.push(backup);
    answers
}

fn ask(app: &App, kind: u8, id: &str, random: &mut Pcg32) -> Value {
    macro_rules! request {
        ($($json:tt)*) => { serde_json::from_value(json!({$($json)*})).unwrap() };
    }
    let mut any = |values: Value| values.as_array().unwrap().choose(random).unwrap().clone();
    let (game, point) = (any(json!(["gomoku", "hex"])), any(json!(["a1", "b2", "c3", "d4"])));
    let (before, node) = (any(json!([null, null, id])), any(json!([0, 1, 2])));
    let revision = app.game(id).map(|game| game.revision);
    let revision =
        revision.or_else(|_| Ok::<_, ApiError>(app.study(id, Place::default())?.revision));
    let revision = revision.unwrap_or(0);
    match kind {
        0 | 1 => json!(app.create_game(request!(
            "game": game,
            "opponent": any(json!(["engine", "person"])),
            "clock": any(json!([null, {"initial_ms": 300}])),
        ))),
        2 | 3 => json!(app.play(id, request!("revision": revision, "point": point))),
        4 => json!(app.resign(id, request!("revision": revision))),
        5 | 6 => json!(app.games(&request!(
            "before": before,
            "game": any(json!([null, game])),
            "result": any(json!([null, "unfinished", "finished", "won", "lost", "drawn"])),
            "played": any(json!([null, null, true, false])),
            "order": any(json!(["created", "moved"])),
            "limit": 5,
        ))),
        7 => json!(app.delete_game(id)),
        8 => {
            json!(app.create_study(
                request!("position": {"moves": "e5"}, "key": any(json!([null, point])))
            ))
        }
        9 | 10 => json!(app.edit_study(
            id,
            request!(
                "revision": revision,
                "edits": [{"type": "play", "node": node, "moves": point}],
            )
        )),
        11 => json!(app.undo_edits(id, request!("revision": revision))),
        12 => json!(app.studies(request!("before": before, "limit": 5))),
        13 => {
            let review =
                request!("question": "review", "study": {"id": id, "node": node}, "nodes": 1);
            json!(app.ask(review, &StopFlag::new(), &drop).map(drop))
        }
        14 => json!(app.kept_review(id, Place::default()).map(|kept| json!(kept)["places"].take())),
        _ => json!(app.delete_study(if node == 0 { id } else { "" })),
    }
}

fn assert_answers_as_memory(store: Arc<dyn Store>) {
    let (real, plain) = (answers(store), answers(Arc::new(MemoryStore::default())));
    assert!(plain.iter().filter(|answer| answer.get("Ok").is_some()).count() > 200);
    for (step, (real, plain)) in real.iter().zip(&plain).enumerate() {
        assert_eq!(real, plain, "step {step}");
    }
}

#[test]
fn sqlite_answers_as_the_store_in_memory_does() {
    assert_answers_as_memory(Arc::new(Database::open(Path::new(":memory:")).unwrap()));
}

#[test]
fn rows_answer_as_the_store_in_memory_does() {
    assert_answers_as_memory(Arc::new(RowStore::new(Mutex::new(BTreeMap::new()))));
}
