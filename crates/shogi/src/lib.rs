//! Shogi: the rules, game records, and the training formats of dlshogi and YaneuraOu.
//!
//! A [`Setup`] is what some input said. A [`Position`] is one that has been checked, and a [`Game`]
//! adds the moves that led to it.
//!
//! ```
//! use kifune_shogi::{Game, Packing, Position};
//!
//! let mut game = Game::new(Position::start());
//! game.play("7g7f".parse()?)?;
//! assert_eq!(game.position().legal_moves().len(), 30);
//! let hcp = Packing::Hcp.pack(game.position())?;
//! assert!(Packing::Hcp.unpack(&hcp)?.repeats(game.position()));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod attacks;
pub mod bitboard;
mod declaration;
pub mod dlshogi;
pub mod files;
mod flaws;
mod game;
mod hand;
mod legality;
mod mate;
mod movegen;
mod moves;
mod packed;
mod piece;
mod position;
pub mod record;
mod screening;
mod setup;
mod sfen;
mod square;
mod svg;
mod usi;
mod zobrist;

pub use declaration::{DeclarationRule, Entry};
pub use flaws::Flaw;
pub use game::{Game, Repetition};
pub use hand::{Hand, HandError};
pub use kifune_core::{ByColour, Colour, Outcome};
pub use legality::{Foul, IllegalMove};
pub use movegen::MoveList;
pub use moves::{Action, Move, UsiError};
pub use packed::{Annotation, Layout, PackError, Packing};
pub use piece::{Kind, Piece};
pub use position::{Position, PositionError};
pub use setup::Setup;
pub use sfen::SfenError;
pub use square::Square;
pub use svg::Style;
pub use usi::CommandError;
