//! Words shared by Kifune's games, engines and protocols.

mod analysis;
mod colour;
mod limits;
mod score;

pub use analysis::{Analysis, Line, Progress};
pub use colour::{ByColour, Colour, Outcome};
pub use limits::{Clock, Limits, StopFlag};
pub use score::Score;
