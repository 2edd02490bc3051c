//! A store and a book over rows of text, for a front end that has no SQL, such as a browser.
//!
//! A key is a table's name, a slash and the row's name. A request reads only the rows that it needs,
//! so that its cost does not grow with the number of games. `js/src/storage/database.js` states the
//! version of this layout, and changing what a row means needs a migration there.

mod book;
mod characters;
mod games;
mod puzzles;
mod studies;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Mutex, PoisonError};

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Store, StoreFault, Stored, Transaction, Work};

/// A read may fail because its row has not been fetched yet. The front end then drops all that the
/// request has written, fetches the row, and makes the request again.
pub trait Rows: Send + Sync {
    fn get(&self, key: &str) -> Stored<Option<String>>;

    /// The keys that start with `prefix`, in any order.
    fn list(&self, prefix: &str) -> Stored<Vec<String>>;

    fn put(&self, key: &str, value: &str);

    fn delete(&self, key: &str);
}

impl Rows for Mutex<BTreeMap<String, String>> {
    fn get(&self, key: &str) -> Stored<Option<String>> {
        Ok(self.lock()?.get(key).cloned())
    }

    fn list(&self, prefix: &str) -> Stored<Vec<String>> {
        Ok(self.lock()?.keys().filter(|key| key.starts_with(prefix)).cloned().collect())
    }

    fn put(&self, key: &str, value: &str) {
        self.lock().unwrap_or_else(PoisonError::into_inner).insert(key.into(), value.into());
    }

    fn delete(&self, key: &str) {
        self.lock().unwrap_or_else(PoisonError::into_inner).remove(key);
    }
}

/// It is both a [`Store`] and a [`SharedBook`](kifune_book::SharedBook).
pub struct RowStore(Mutex<Box<dyn Rows>>);

impl RowStore {
    pub fn new(rows: impl Rows + 'static) -> RowStore {
        RowStore(Mutex::new(Box::new(rows)))
    }

    /// Writes what `work` has drafted, if it returns true.
    fn draft(&self, work: impl FnOnce(&mut Draft<'_>) -> bool) {
        let rows = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let mut draft = Draft { rows: &**rows, written: BTreeMap::new() };
        if work(&mut draft) {
            for (key, value) in draft.written {
                value.map_or_else(|| rows.delete(&key), |value| rows.put(&key, &value));
            }
        }
    }
}

impl Store for RowStore {
    fn transact(&self, work: Work<'_>) -> Stored<()> {
        self.draft(|draft| work(draft));
        Ok(())
    }
}

/// The rows as one transaction sees them.
struct Draft<'a> {
    rows: &'a dyn Rows,
    /// `None` for a deleted row.
    written: BTreeMap<String, Option<String>>,
}

impl Transaction for Draft<'_> {}

impl Draft<'_> {
    fn text(&self, key: &str) -> Stored<Option<String>> {
        self.written.get(key).map_or_else(|| self.rows.get(key), |value| Ok(value.clone()))
    }

    fn json<T: DeserializeOwned>(&self, key: &str) -> Stored<Option<T>> {
        let decode = |text: String| serde_json::from_str(&text).map_err(|e| damaged(key, e));
        self.text(key)?.map(decode).transpose()
    }

    fn required<T: DeserializeOwned>(&self, key: &str) -> Stored<T> {
        self.json(key)?.ok_or_else(|| damaged(key, "it is missing"))
    }

    fn keys(&self, prefix: &str) -> Stored<BTreeSet<String>> {
        let mut keys = BTreeSet::from_iter(self.rows.list(prefix)?);
        let written = self.written.range(prefix.to_owned()..);
        for (key, value) in written.take_while(|(key, _)| key.starts_with(prefix)) {
            _ = if value.is_some() { keys.insert(key.clone()) } else { keys.remove(key) };
        }
        Ok(keys)
    }

    /// In the order of their keys.
    fn all<T: DeserializeOwned>(&self, prefix: &str) -> Stored<Vec<T>> {
        self.keys(prefix)?.iter().map(|key| self.required(key)).collect()
    }

    /// As [`Draft::all`], where a damaged row must not hide the others.
    fn undamaged<T: DeserializeOwned>(&self, prefix: &str) -> Stored<Vec<T>> {
        let texts = self.texts(self.keys(prefix)?)?;
        Ok(texts.iter().filter_map(|text| serde_json::from_str(text).ok()).collect())
    }

    /// It asks for every row before it fails, so that those that are missing are fetched together.
    fn texts(&self, keys: impl IntoIterator<Item = String>) -> Stored<Vec<String>> {
        let found = Vec::from_iter(keys.into_iter().map(|key| self.text(&key)));
        found.into_iter().filter_map(Result::transpose).collect()
    }

    fn put(&mut self, key: String, value: &impl Serialize) -> Stored<()> {
        self.written.insert(key, Some(serde_json::to_string(value)?));
        Ok(())
    }

    /// Whether there was such a row.
    fn delete(&mut self, key: String) -> Stored<bool> {
        let existed = self.text(&key)?.is_some();
        self.written.extend(existed.then_some((key, None)));
        Ok(existed)
    }

    /// The counter's next number, from 1.
    fn count(&mut self, counter: &str) -> Stored<i64> {
        let key = format!("counter/{counter}");
        let number = self.json(&key)?.unwrap_or(0) + 1;
        self.put(key, &number).map(|()| number)
    }
}

fn damaged(key: &str, cause: impl std::fmt::Display) -> StoreFault {
    StoreFault::new(format!("{key} is damaged: {cause}"))
}
