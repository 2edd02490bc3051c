//! What is known of gomoku and renju positions: scores, proofs, comments and games.
//!
//! A book holds positions, not moves. A move is known if the position after it is, so transpositions
//! and mirror images need no care. Everything works on a [`Storage`]: [`Memory`], or with the
//! feature `file` a SQLite file.
//!
//! ```
//! use kifune_book::{Importer, Memory, explore};
//! use kifune_gomoku::{Position, Rule, Size};
//!
//! let mut book = Memory::default();
//! Importer::new(&mut book, Default::default()).add("games.txt", &b"h8h9i9\nh8g8g9\nh8i9j9\n"[..])?;
//! let known = explore(&book, &Position::from_moves(Rule::Freestyle, Size::STANDARD, "h8")?)?;
//! assert_eq!((known.moves[0].point.to_string(), known.moves[0].games.total), ("h9".into(), 2));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#[cfg(feature = "file")]
mod builder;
pub mod edit;
mod entry;
mod error;
mod explore;
mod export;
#[cfg(feature = "file")]
mod file;
#[cfg(feature = "file")]
mod frontier;
mod graph;
mod import;
mod keep;
mod memory;
mod merge;
mod shared;
mod shipped;
mod storage;

#[cfg(feature = "file")]
pub use builder::{Build, BuildEnd, BuildReport};
pub use entry::{Claim, ClaimedResult, Entry, Finding, Rest, one_ply_later};
pub use error::BookError;
pub use explore::{Assessment, Exploration, KnownMove, explore, explore_with_shipped};
pub use export::{ExportFormat, Exported, Selection, export};
#[cfg(feature = "file")]
pub use file::BookFile;
pub use import::{ImportReport, Importer};
pub use keep::{keep, keep_moves};
pub use memory::Memory;
pub use merge::merge;
pub use shared::SharedBook;
#[cfg(feature = "file")]
pub use shared::SharedFile;
pub use shipped::{Shipped, shipped};
pub use storage::{Contents, GameInfo, GameResults, Storage};
