//! Words shared by Kifune's games, engines and protocols.

mod analysis;
mod budget;
mod colour;
mod coordinates;
mod finding;
mod key;
mod level;
mod limits;
mod mark;
mod named;
mod review;
mod score;
mod search_kind;
mod shipped_file;
mod value;
mod why_not;

pub use analysis::{Analysis, GameMove, Line, Progress, Visits};
pub use budget::Budget;
pub use colour::{ByColour, Colour, Outcome};
pub use coordinates::write_coordinates;
pub use finding::{Cause, Finding, FindingWords};
pub use key::{PositionKey, zobrist};
pub use level::{Level, Strength, UnknownStrength};
pub use limits::{Clock, Limits, StopFlag};
pub use mark::{HOPELESS, Mark};
pub use named::UnknownName;
pub use review::{BestPlay, Review, ReviewedMove};
pub use score::Score;
pub use search_kind::SearchKind;
#[cfg(target_arch = "wasm32")]
pub use shipped_file::READ_SHIPPED_FILE;
pub use value::{Value, WinRate};
pub use why_not::{Objection, WhyNot};
