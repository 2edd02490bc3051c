//! A game character: when it speaks, what it says, and how it looks.
//!
//! The first two are pure functions of the game's seed, the ply and the [`Key`], so a replayed game says
//! the same things. The `llm` feature adds `llm`, which can change a line's words and nothing else.
//!
//! ```
//! use kifune_character::{Character, Cue, Game, Key};
//!
//! let (game, key) = (Game::Gomoku, Key::Greet);
//! let cue = Cue { game, seed: 7, ply: 0, key, language: "ko", point: None };
//! let remark = Character::shipped().remark(&cue, &[]).expect("it always greets");
//! assert_eq!((remark.pose.as_str(), remark.language.as_str()), ("happy", "ko"));
//! ```

mod character;
mod error;
mod file;
mod folder;
mod key;
#[cfg(feature = "llm")]
pub mod llm;
mod picture;
mod reword;
mod speech;

pub use character::{Character, language_among};
pub use error::CharacterError;
pub use key::{Game, Key};
pub use reword::{Advantage, Reword};
pub use speech::{Cue, Remark};
