use std::fmt;
use std::str::FromStr;

/// Named strengths, for people to choose from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Level {
    Beginner,
    Novice,
    Casual,
    Club,
    Expert,
    /// Full strength. It has no limit of its own.
    Master,
}

impl Level {
    /// Weakest first.
    pub const ALL: [Level; 6] =
        [Level::Beginner, Level::Novice, Level::Casual, Level::Club, Level::Expert, Level::Master];

    pub const fn name(self) -> &'static str {
        match self {
            Level::Beginner => "beginner",
            Level::Novice => "novice",
            Level::Casual => "casual",
            Level::Club => "club",
            Level::Expert => "expert",
            Level::Master => "master",
        }
    }

    /// The value for [`Request::strength`](crate::Request::strength).
    pub const fn strength(self) -> u8 {
        20 * self as u8
    }
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("unknown level {0:?}: use beginner, novice, casual, club, expert or master")]
pub struct UnknownLevel(String);

impl FromStr for Level {
    type Err = UnknownLevel;

    fn from_str(text: &str) -> Result<Level, UnknownLevel> {
        let mut levels = Level::ALL.into_iter();
        let level = levels.find(|level| level.name().eq_ignore_ascii_case(text.trim()));
        level.ok_or_else(|| UnknownLevel(text.to_owned()))
    }
}
