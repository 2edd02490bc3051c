//! Carrying what a search has found to a book that is elsewhere, such as in another worker.

use kifune_book::{BookError, Memory, SharedBook, Storage, merge};

use super::StoredEntry;
use crate::app::App;
use crate::error::ApiError;

/// A book that reads as empty, and sends each write on as text for [`App::add_to_book`].
pub struct Outbox(Box<dyn Fn(String) + Send + Sync>);

impl Outbox {
    pub fn new(send: impl Fn(String) + Send + Sync + 'static) -> Outbox {
        Outbox(Box::new(send))
    }
}

impl SharedBook for Outbox {
    fn run_reading(
        &self,
        work: Box<dyn FnOnce(&dyn Storage) -> Result<(), BookError> + '_>,
    ) -> Result<(), BookError> {
        work(&Memory::default())
    }

    fn run_writing(
        &self,
        work: Box<dyn FnOnce(&mut dyn Storage) -> Result<(), BookError> + '_>,
    ) -> Result<(), BookError> {
        let mut book = Memory::default();
        work(&mut book)?;
        let text = serde_json::to_string(&StoredEntry::all(&book)?);
        (self.0)(text.map_err(|cause| BookError::Storage(cause.to_string()))?);
        Ok(())
    }
}

impl App {
    /// Takes what an [`Outbox`] has sent.
    pub fn add_to_book(&self, text: &str) -> Result<(), ApiError> {
        let entries: Vec<StoredEntry> = serde_json::from_str(text).map_err(ApiError::internal)?;
        let entries = entries.into_iter().map(StoredEntry::with_position);
        let entries = entries.collect::<Result<_, _>>().map_err(ApiError::internal)?;
        Ok(self.engines.book.write(|book| merge(book, entries)).map(drop)?)
    }
}
