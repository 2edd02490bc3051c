//! The module's functions. `js/src/module.d.ts` has their types.

use std::sync::{Arc, LazyLock};

use js_sys::Uint8Array;
use kifune_app::book::Outbox;
use kifune_app::game::Voice;
use kifune_app::store::RowStore;
use kifune_app::{ApiError, App, Engines};
use kifune_core::StopFlag;
use kifune_gomoku_engine::{Config, bench};
use serde_json::json;
use wasm_bindgen::prelude::*;

use crate::host::{self, Host};
use crate::outcome::{no_content, ok, to_json};
use crate::{Outcome, Request, Routes};

const DEEPEST_BENCH: f64 = 60.0;

// A worker has an instance to itself, and uses either the first two of these or the third.
static ROUTES: LazyLock<Routes> = LazyLock::new(Routes::default);
static APP: LazyLock<App> = LazyLock::new(|| {
    let (store, mut engines) = (Arc::new(RowStore::new(Host)), Engines::default());
    engines.book = store.clone();
    App::new(store, Host, Voice::default(), Arc::new(engines))
});
static ENGINES: LazyLock<Engines> = LazyLock::new(|| {
    let mut engines = Engines::default();
    engines.book = Arc::new(Outbox::new(|text| host::for_book(&text)));
    engines
});

#[wasm_bindgen(start)]
fn start() {
    std::panic::set_hook(Box::new(|panic| host::panicked(&panic.to_string())));
    kifune_core::READ_SHIPPED_FILE.get_or_init(|| host::shipped_file);
}

#[wasm_bindgen]
pub fn begin(method: &str, address: &str, body: &[u8], load: &str) -> Vec<JsValue> {
    pack(ROUTES.begin(&APP, Request::new(method, address, body), load))
}

#[wasm_bindgen]
pub fn search(method: &str, address: &str, body: &[u8], state: &[u8]) -> Vec<JsValue> {
    let (request, stop) =
        (Request::new(method, address, body), StopFlag::polling(host::is_stopped));
    pack(crate::search(&ENGINES, request, state, &stop, host::progress))
}

#[wasm_bindgen]
pub fn finish(state: &[u8]) -> Vec<JsValue> {
    pack(crate::finish(&APP, state))
}

/// Adds to the book what a search has sent.
#[wasm_bindgen]
pub fn keep(text: &str) -> Vec<JsValue> {
    pack(APP.add_to_book(text).map_or_else(Outcome::from, |()| no_content()))
}

/// For when the last step's writes were not stored.
#[wasm_bindgen]
pub fn forget() {
    APP.close_studies();
}

#[wasm_bindgen(js_name = bench)]
pub fn run_bench(depth: Option<f64>) -> Vec<JsValue> {
    let depth = depth.unwrap_or(bench::DEFAULT_DEPTH.into());
    if !(1.0..=DEEPEST_BENCH).contains(&depth) {
        let cause = format!("{depth} is not from 1 to {DEEPEST_BENCH}");
        return pack(ApiError::field("depth", cause).into());
    }
    let (config, depth) = (Config::default(), depth as u32);
    let report = bench::run(&config, depth);
    let report = json!({
        "network": config.network.name(),
        "depth": depth,
        "nodes": report.nodes,
        "nodes_per_second": report.nodes_per_second,
        "signature": report.signature,
    });
    pack(ok(report).unwrap_or_else(Outcome::from))
}

fn pack(Outcome { next, bytes }: Outcome) -> Vec<JsValue> {
    vec![to_json(&next).into(), Uint8Array::from(&bytes[..]).into()]
}
