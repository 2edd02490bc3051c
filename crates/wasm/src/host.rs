//! What the module asks of its worker. `js/src/worker/serve.js` answers.

use kifune_app::store::{Rows, StoreFault, Stored};
use kifune_app::{ApiError, Environment};
use wasm_bindgen::prelude::*;

#[wasm_bindgen(js_namespace = host)]
extern "C" {
    #[wasm_bindgen(js_name = nowMs)]
    fn now_ms() -> f64;

    fn random(bytes: &mut [u8]);

    #[wasm_bindgen(js_name = isStopped)]
    pub fn is_stopped() -> bool;

    pub fn progress(json: &str);

    /// Until the file has been downloaded, it throws the instance away.
    #[wasm_bindgen(js_name = shippedFile)]
    pub fn shipped_file(name: &str) -> Vec<u8>;

    #[wasm_bindgen(js_name = forBook)]
    pub fn for_book(text: &str);

    pub fn panicked(message: &str);

    #[wasm_bindgen(catch, js_name = getRow)]
    fn get_row(key: &str) -> Result<Option<String>, JsValue>;

    #[wasm_bindgen(catch, js_name = listRows)]
    fn list_rows(prefix: &str) -> Result<Vec<String>, JsValue>;

    #[wasm_bindgen(js_name = putRow)]
    fn put_row(key: &str, value: &str);

    #[wasm_bindgen(js_name = deleteRow)]
    fn delete_row(key: &str);
}

pub struct Host;

impl Rows for Host {
    fn get(&self, key: &str) -> Stored<Option<String>> {
        get_row(key).map_err(fault)
    }

    fn list(&self, prefix: &str) -> Stored<Vec<String>> {
        list_rows(prefix).map_err(fault)
    }

    fn put(&self, key: &str, value: &str) {
        put_row(key, value);
    }

    fn delete(&self, key: &str) {
        delete_row(key);
    }
}

fn fault(thrown: JsValue) -> StoreFault {
    StoreFault::new(thrown.as_string().unwrap_or_default())
}

impl Environment for Host {
    fn now_ms(&self) -> u64 {
        now_ms() as u64
    }

    fn random(&self) -> Result<u128, ApiError> {
        let mut bytes = [0; 16];
        random(&mut bytes);
        Ok(u128::from_be_bytes(bytes))
    }
}
