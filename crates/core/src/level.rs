//! How well an engine is asked to play.

use std::fmt;
use std::str::FromStr;

use crate::named;

named! {
    /// Named strengths, for people to choose from. The weakest is first.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
    pub enum Level parsed as "level" {
        Beginner = "beginner",
        Novice = "novice",
        Casual = "casual",
        Club = "club",
        Expert = "expert",
        /// Full strength. It has no limit of its own.
        Master = "master",
    }
}

impl Level {
    /// The `strength` of a request to the gomoku engine.
    pub const fn strength(self) -> u8 {
        20 * self as u8
    }

    /// The `strength` of a request to the Hex engine.
    pub const fn hex_strength(self) -> u8 {
        [0, 20, 40, 60, 80, 100][self as usize]
    }
}

/// A level as a user gives it. The number that a name stands for depends on the game.
///
/// ```
/// use kifune_core::Strength;
///
/// let numbers = [" Club", "37"].map(|text| text.parse().map(Strength::in_gomoku));
/// assert_eq!(numbers, [Ok(60), Ok(37)]);
/// assert!("101".parse::<Strength>().is_err());
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Strength {
    Level(Level),
    /// From 0 to 100.
    Number(u8),
}

impl Strength {
    pub fn in_gomoku(self) -> u8 {
        self.number(Level::strength)
    }

    pub fn in_hex(self) -> u8 {
        self.number(Level::hex_strength)
    }

    fn number(self, of: fn(Level) -> u8) -> u8 {
        match self {
            Strength::Level(level) => of(level),
            Strength::Number(number) => number,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}, or a number from 0 to 100")]
pub struct UnknownStrength(crate::UnknownName);

impl FromStr for Strength {
    type Err = UnknownStrength;

    fn from_str(text: &str) -> Result<Strength, UnknownStrength> {
        match text.trim().parse() {
            Ok(number @ 0..=100) => Ok(Strength::Number(number)),
            _ => text.parse().map(Strength::Level).map_err(UnknownStrength),
        }
    }
}

impl fmt::Display for Strength {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Strength::Level(level) => level.fmt(f),
            Strength::Number(number) => number.fmt(f),
        }
    }
}
