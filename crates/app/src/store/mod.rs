//! What the app needs of the place where games and studies are kept.

mod characters;
mod games;
mod listing;
mod memory;
mod puzzles;
mod rows;
mod studies;

pub use characters::{CharacterStore, StoredCharacter};
pub use games::GameStore;
pub use memory::MemoryStore;
pub use puzzles::PuzzleStore;
pub use rows::{RowStore, Rows};
pub use studies::{
    AddedStudy, JournalChange, MAX_UNLISTED, SEEN_WITHIN_MS, StoredReview, StoredStudy, StudyStore,
    UNLISTED_MS,
};

use crate::error::ApiError;

const DEFAULT_PAGE: u32 = 50;
pub(crate) const LARGEST_PAGE: u32 = 200;

/// It returns whether to keep what it has written.
pub type Work<'a> = Box<dyn FnOnce(&mut dyn Transaction) -> bool + 'a>;

pub trait Store: Send + Sync {
    /// Runs `work` apart from all other work, and returns once its writes are safe. They are only
    /// given up after a fault, so a store that cannot fail has nothing to undo.
    fn transact(&self, work: Work<'_>) -> Stored<()>;
}

/// Reads and writes that take effect together. Each kind of thing that is kept has its own trait.
pub trait Transaction: CharacterStore + GameStore + PuzzleStore + StudyStore {}

/// Any error of a store, in words.
#[derive(Debug)]
pub struct StoreFault(String);

pub type Stored<T> = Result<T, StoreFault>;

impl StoreFault {
    pub fn new(cause: impl Into<String>) -> StoreFault {
        StoreFault(cause.into())
    }
}

impl<E: std::error::Error> From<E> for StoreFault {
    fn from(cause: E) -> StoreFault {
        StoreFault(cause.to_string())
    }
}

impl From<StoreFault> for ApiError {
    fn from(StoreFault(cause): StoreFault) -> ApiError {
        ApiError::internal(format!("the database failed: {cause}"))
    }
}

/// How many entries of a list a request may have.
pub(crate) fn page_size(limit: Option<u32>) -> Result<u32, ApiError> {
    let limit = limit.unwrap_or(DEFAULT_PAGE);
    let outside = || ApiError::field("limit", format!("{limit} is not from 1 to {LARGEST_PAGE}"));
    (1..=LARGEST_PAGE).contains(&limit).then_some(limit).ok_or_else(outside)
}
