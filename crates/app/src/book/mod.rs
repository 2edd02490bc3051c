//! The book: what is known of a position, the games that reached it, and adding to both.

mod actions;
mod keeper;
mod outbox;
mod stored;
mod view;

pub use actions::{BookComment, BookFileName, BookGamesRequest, BookStudy};
pub(crate) use keeper::Keeper;
pub use outbox::Outbox;
pub(crate) use stored::StoredEntry;
pub use view::{BookFacts, BookGame, BookGames, BookImport, BookMove, BookView, ClaimView};

use kifune_book::BookError;

use crate::error::{ApiError, Code};

impl From<BookError> for ApiError {
    fn from(error: BookError) -> ApiError {
        match error {
            BookError::Busy => Code::Busy.because(error),
            _ => ApiError::internal(format!("the book failed: {error}")),
        }
    }
}
